use fieldcraft_game::Status::{Done, Failed, Paid, Running};
use fieldcraft_game::{Action, Failure, Stance};

use super::*;

fn go(goal: Point, stance: Stance) -> Task {
    Task::Go { route: vec![goal], arrive_at: None, stance }
}

#[test]
#[ignore = "needs 0 A.D."]
fn a_town_gathers_builds_trains_and_researches() {
    let mut table = Table::new(small_setup(), "enrich()");
    let (women, centre) = (table.own("female"), table.own("civil_centre")[0]);
    let (house, field) = (table.kind("structures/athen/house"), table.kind("structures/athen/field"));
    let woman = table.seen.unit(women[0]).unwrap().kind;
    assert_eq!(table.seen.population, Some(Population::new(9, 20)));

    // A gatherer moves on from a spent tree under the same order.
    let wood = table.rules().resources.iter().position(|name| name == "wood").unwrap();
    let trees = table.units(None, |kind| kind.deposit.as_ref().is_some_and(|it| it.resource == wood));
    let tree = trees.iter().min_by_key(|tree| tree.position.distance(table.home()) as u32).unwrap().id;
    let entity = table.game.view.get(tree).unwrap().entity();
    table.run(&format!("Engine.QueryInterface({entity}, IID_ResourceSupply).SetAmount(4)"));
    table.order(women[3], Task::Gather { deposit: tree });
    // An animal keeps its id as a carcass.
    let (rider, prey) = (table.own("cavalry")[0], table.units(None, |kind| kind.name.contains("gaia/fauna")));
    let prey = prey.iter().min_by_key(|it| it.position.distance(table.home()) as u32).unwrap().clone();
    table.order(rider, Task::Gather { deposit: prey.id });
    table.wait(40);
    let carcass = table.seen.unit(prey.id).unwrap();
    assert!(carcass.amount < prey.amount && !table.rules().kind(carcass.kind).is_mobile(), "{carcass:?}");
    assert_eq!(
        table.seen.unit(rider).unwrap().carrying,
        table.rules().resources.iter().position(|it| it == "food")
    );

    let site = table.site_for(house);
    table.order(women[0], Task::Build { kind: house, site });
    assert_eq!(table.outcome_of(women[1], Task::Build { kind: house, site }), [Running, Paid, Done]);
    assert_eq!(table.status(women[0]), Some(Done));
    let houses: Vec<_> = table.standing.values().filter(|unit| unit.kind == house).collect();
    assert!(matches!(houses[..], [built] if !built.unfinished && built.position == site), "{houses:?}");
    assert_eq!(table.seen.population, Some(Population::new(9, 30)));
    assert_eq!((table.seen.unit(tree), table.status(women[3])), (None, Some(Running)));

    let (site, began) = (table.site_for(field), table.seen.tick);
    table.order(women[0], Task::Build { kind: field, site });
    table.order(centre, Task::TrainMany { kind: woman, count: 3 });
    table.step();
    let activity = table.seen.unit(centre).unwrap().activity.clone().unwrap();
    assert_eq!(activity.action, Action::ProduceMany { kind: woman, count: 3 });
    assert_eq!((table.status(centre), table.seen.population.unwrap().used), (Some(Paid), 12));
    let plot = table.own("field")[0];
    table.order(women[1], Task::Repair { target: plot });
    while table.status(centre) == Some(Paid) {
        table.step();
    }
    assert_eq!((table.status(centre), table.own("female").len()), (Some(Done), 7));
    assert!((table.seen.tick - began).abs_diff(table.rules().training_time(woman, 3)) <= 5);
    assert!(table.seen.tick.abs_diff(activity.ends.unwrap()) <= 1);
    assert!((0.01..0.99).contains(&table.seen.unit(plot).unwrap().progress));
    assert_eq!(table.outcome_of(women[2], Task::Repair { target: plot }), [Running, Done]);
    assert_eq!(table.seen.unit(plot).unwrap().amount, u32::MAX);
    table.order(women[2], Task::Gather { deposit: plot });

    assert_eq!(table.outcome_of(women[0], Task::Garrison { host: centre }).last(), Some(&Done));
    let inside = table.seen.unit(women[0]).unwrap();
    assert_eq!((inside.absent, inside.inside, inside.position), (true, Some(centre), table.home()));
    assert_eq!(table.outcome_of(women[0], Task::Ungarrison), [Done]);
    assert_eq!(table.game.order_count().illegal(), 0);

    let (phase, _) = table.rules().all_upgrades().find(|(_, it)| it.name.starts_with("phase_town")).unwrap();
    assert_eq!(table.outcome_of(centre, Task::Research { upgrade: phase }), [Failed(Failure::NotAllowed)]);
    let on_the_centre = Task::Build { kind: house, site: table.home() };
    assert_eq!(table.outcome_of(women[0], on_the_centre), [Failed(Failure::SiteBlocked)]);
    assert_eq!(table.game.scoreboard().illegal_orders, [2, 0]);
    for _ in 0..4 {
        table.run(&format!("put('structures/athen/house', 1, {})", table.world(table.site_for(house))));
        table.step();
    }
    let held = |table: &Table| table.territory.values().filter(|&&holder| holder == Some(US)).count();
    let before = held(&table);
    assert_eq!(table.outcome_of(centre, Task::Research { upgrade: phase }), [Paid, Done]);
    assert_eq!(table.seen.upgrades, [phase]);
    assert_eq!(table.status(women[2]), Some(Running));
    assert_eq!(table.outcome_of(rider, go(table.inland(36.0), Stance::Press)), [Running, Done]);
    assert!(held(&table) > before);
}

#[test]
#[ignore = "needs 0 A.D."]
fn soldiers_destroy_capture_heal_and_win() {
    // An open field, with no woods for a ram to be stuck in and no soldiers to join the fight.
    let clear = "[...Engine.GetEntitiesWithInterface(IID_ResourceSupply), ...Engine.GetEntitiesWithInterface(IID_UnitAI)]
        .filter(it => Engine.QueryInterface(it, IID_Ownership).GetOwner() != 1).forEach(it => Engine.DestroyEntity(it));
        QueryPlayerIDInterface(2).SetResourceCounts({ food: 0, wood: 0, stone: 0, metal: 0 })";
    let mut table = Table::new(small_setup(), clear);
    let (home, map) = (table.home(), &table.game.whole_map);
    let is_level = |point: Point| {
        Rect::of_cell(point.cell()).grown(2).cells().all(|it| map.get(it) == Some(&Ground::Open))
    };
    let mut headings =
        (0..63).map(|step| Point::new(libm::cos(f64::from(step) / 10.0), libm::sin(f64::from(step) / 10.0)));
    let heading =
        headings.find(|&heading| (0..46).all(|cells| is_level(home + heading * cells.into()))).unwrap();
    let out = |cells: f64| home + heading * cells;
    let (near, far) = (table.world(out(10.0)), out(44.0));
    // An outpost, since other buildings change hands by themselves outside their owner's territory.
    let outpost = |table: &Table| format!("put('structures/gaul/outpost', 2, {})", table.world(far));
    table.run(&format!(
        "put('units/athen/siege_ram', 1, {near}); put('units/athen/support_healer_b', 1, {near})"
    ));
    table.run(&outpost(&table));
    table.step();
    let (ram, healer, rider) = (table.own("siege_ram")[0], table.own("healer")[0], table.own("cavalry")[0]);
    let (spearman, woman) = (table.own("spearman")[0], table.own("female")[0]);
    let theirs = |table: &Table| table.units(Some(PlayerId(1)), |kind| kind.name.contains("outpost"));

    // A remembered building can be named.
    assert_eq!(table.outcome_of(rider, go(out(28.0), Stance::Press)), [Running, Done]);
    let target = theirs(&table)[0].id;
    assert_eq!(table.outcome_of(rider, go(out(8.0), Stance::Press)), [Running, Done]);
    assert_eq!(table.seen.unit(target), None);
    assert_eq!(table.outcome_of(ram, Task::Attack { target }), [Running, Done]);
    assert_eq!(table.seen.unit(target), None);

    table.run(&outpost(&table));
    table.wait(2);
    assert_eq!(theirs(&table).len(), 1);
    assert_eq!(table.outcome_of(ram, go(out(36.0), Stance::Engage)), [Running, Done]);
    assert_eq!(theirs(&table), []);
    table.order(ram, Task::Hold { post: out(36.0), leash: 0.0 });
    table.wait(2);

    // Petra pulls down what she is about to lose, so this one is nature's.
    let entity: u32 = table.ask(&outpost(&table).replace(", 2,", ", 0,"));
    table.run(&format!("Engine.QueryInterface({entity}, IID_Health).SetHitpoints(10)"));
    table.wait(2);
    let target = table.units(None, |kind| kind.name.contains("outpost"))[0].id;
    assert_eq!(table.outcome_of(spearman, Task::Capture { target }), [Running, Done]);
    assert_eq!(table.seen.unit(target).unwrap().owner, Some(US));
    assert_eq!(table.status(ram), Some(Running));

    // A promoted soldier keeps its id.
    let (rank, entity) =
        (table.seen.unit(spearman).unwrap().kind, table.game.view.get(spearman).unwrap().entity());
    table.order(spearman, go(out(30.0), Stance::Press));
    table.step();
    table.run(&format!("Engine.QueryInterface({entity}, IID_Promotion).IncreaseXp(100)"));
    table.wait(2);
    assert_ne!(table.seen.unit(spearman).unwrap().kind, rank);
    assert_eq!(table.status(spearman), Some(Running));

    let entity = table.game.view.get(woman).unwrap().entity();
    table.run(&format!("Engine.QueryInterface({entity}, IID_Health).SetHitpoints(5)"));
    table.step();
    assert_eq!(table.outcome_of(healer, Task::Heal { target: woman }), [Running, Done]);
    assert_eq!(table.game.order_count().illegal(), 0);

    table.run("Engine.QueryInterface(SYSTEM_ENTITY, IID_RangeManager).GetEntitiesByPlayer(2).forEach(it => Engine.DestroyEntity(it))");
    table.wait(10);
    assert_eq!(table.game.outcome(), Some(Outcome::by_conquest(Some(TeamId(0)))));
}
