//! Gathering under the rules of an ordinary RTS.

use fieldcraft_game::{Failure, Status, Task, UnitId};

use super::{BLUE, Field, RED, go, kind_mut};

const FOOD: usize = 0;
const WOOD: usize = 1;

/// A block of trees with `wood` in each, column by column from its top left one at `corner`.
fn forest(field: &mut Field, corner: [f64; 2], (columns, rows): (u32, u32), wood: u32) -> Vec<UnitId> {
    let mut trees = Vec::new();
    for (x, y) in (0..columns).flat_map(|x| (0..rows).map(move |y| (f64::from(x), f64::from(y)))) {
        trees.extend(field.place("tree", None, [corner[0] + 2.0 * x, corner[1] + 2.0 * y], 1));
    }
    trees.iter().for_each(|&tree| assert!(field.arena.set_amount(tree, wood)));
    trees
}

#[test]
fn one_order_fells_a_whole_forest_from_its_edge() {
    for friends_pass in [true, false] {
        let mut field = Field::town(|rules| rules.friends_pass = friends_pass);
        let trees = forest(&mut field, [20.5, 20.5], (4, 5), 45);
        let villagers = field.place("villager", BLUE, [16.0, 24.0], 10);
        field.order(&villagers, &Task::Gather { deposit: trees[7] });
        field.run_until(&villagers, Status::Done, 1700);
        assert_eq!((field.all("tree"), field.arena.stocks(BLUE)[WOOD]), (vec![], 20 * 45));
    }
}

#[test]
fn gatherers_beyond_a_trees_slots_take_its_neighbours() {
    let mut field = Field::town(|_| {});
    let trees = forest(&mut field, [20.5, 20.5], (1, 5), 200);
    let villagers = field.place("villager", BLUE, [16.0, 24.0], 12);
    field.order(&villagers, &Task::Gather { deposit: trees[2] });
    field.run(80);
    assert!(villagers.iter().all(|&it| field.arena.unit(it).unwrap().amount > 0));
}

#[test]
fn a_load_goes_past_a_depot_that_does_not_take_it() {
    let mut field = Field::town(|_| {});
    let tree = forest(&mut field, [40.5, 24.5], (1, 1), 15)[0];
    field.place("granary", BLUE, [36.0, 24.0], 1);
    field.place("storehouse", BLUE, [40.0, 36.0], 1);
    let villager = field.place("villager", BLUE, [40.0, 28.0], 1);
    field.order(&villager, &Task::Gather { deposit: tree });
    field.run_until(&villager, Status::Done, 170);
    assert_eq!(field.arena.stocks(BLUE)[WOOD], 15);
    assert!(field.at(villager[0]).y > 33.0);
}

#[test]
fn hunters_kill_and_eat_a_herd() {
    let mut field = Field::town(|_| {});
    let herd = field.place("deer", None, [24.0, 24.0], 3);
    let hunters = [("villager", 20.0), ("archer", 28.0)]
        .map(|(kind, y)| field.place(kind, BLUE, [18.0, y], 3))
        .concat();
    field.order(&hunters, &Task::Gather { deposit: herd[0] });
    field.run_until(&hunters, Status::Done, 1600);
    assert_eq!(field.arena.stocks(BLUE)[FOOD], 3 * 150);
}

#[test]
fn a_field_is_built_by_its_farmers_and_yields_to_its_owner_alone() {
    let mut field = Field::town(|_| {});
    field.arena.set_stock(BLUE, 70);
    let farmers = field.place("villager", BLUE, [16.0, 24.0], 2);
    let thief = field.place("villager", RED, [26.0, 24.0], 1);
    field.order(&farmers[..1], &Task::Build { kind: field.kind("field"), site: [17.5, 24.5].into() });
    field.run_until(&farmers[..1], Status::Paid, 20);
    let deposit = field.all("field")[0];
    field.order(&[farmers.clone(), thief.clone()].concat(), &Task::Gather { deposit });
    field.run_until(&thief, Status::Failed(Failure::NotAllowed), 3);
    field.run(400);
    assert!(field.arena.stocks(BLUE)[FOOD] >= 70 + 60, "{:?}", field.arena.stocks(BLUE));
}

#[test]
fn gatherers_who_never_leave_give_up_on_a_full_deposit() {
    let mut field =
        Field::town(|rules| kind_mut(rules, "villager").gathering.as_mut().unwrap().straight_to_stock = true);
    let deposit = field.place("berries", None, [22.0, 24.0], 1)[0];
    field.arena.set_amount(deposit, 1000);
    let villagers = field.place("villager", BLUE, [18.0, 24.0], 4);
    field.order(&villagers, &Task::Gather { deposit });
    field.run(400);
    let count = |status| villagers.iter().filter(|&&it| field.status(it) == Some(status)).count();
    assert_eq!((count(Status::Running), count(Status::Failed(Failure::NoRoom))), (3, 1));
}

#[test]
fn a_tree_in_fog_is_walked_to_and_its_neighbour_taken_if_it_has_gone() {
    let mut field = Field::town(|_| {});
    let trees = forest(&mut field, [50.5, 24.5], (1, 2), 15);
    let scout = field.place("scout", BLUE, [44.0, 24.0], 1);
    let villager = field.place("villager", BLUE, [16.0, 24.0], 1);
    field.order(&scout, &go([15.0, 10.0]));
    field.run_until(&scout, Status::Done, 100);
    field.arena.remove(trees[0]);
    field.order(&villager, &Task::Gather { deposit: trees[0] });
    field.run_until(&villager, Status::Done, 500);
    assert_eq!(field.arena.stocks(BLUE)[WOOD], 15);
}

#[test]
fn a_forest_bars_walkers_until_it_is_felled_and_fliers_never() {
    let mut field = Field::town(|rules| rules.fog = false);
    let trees = forest(&mut field, [30.5, 0.5], (2, 24), 200);
    let (walker, flier) =
        (field.place("spearman", BLUE, [20.0, 10.0], 1), field.place("griffin", BLUE, [20.0, 12.0], 1));
    field.order(&[walker[0], flier[0]], &go([50.0, 12.0]));
    field.run_until(&flier, Status::Done, 63);
    field.run_until(&walker, Status::Failed(Failure::NoRoute), 50);
    for tree in [trees[10], trees[34]] {
        field.arena.remove(tree);
    }
    field.order(&walker, &go([50.0, 12.0]));
    field.run_until(&walker, Status::Done, 150);
}
