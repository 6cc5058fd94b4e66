//! Blocked passages and bases.

use std::collections::BTreeSet;

use fieldcraft_raster::{Cell, DisjointSets, Grid, Rect};
use fieldcraft_terrain::*;

use crate::edits::check_equals_fresh;
use crate::support::{Dice, dug, walled, with_defaults};

fn add(map: &mut Map, kind: ObjectKind, rect: [i32; 4], amount: u32) -> ObjectId {
    map.add_object(Object::new(kind, rect.into()).with_amount(amount)).unwrap()
}

fn two_rooms() -> Map {
    Map::from_passable(&dug(55, 27, &[[1, 1, 25, 25], [29, 1, 25, 25], [26, 11, 3, 6]]))
}

#[test]
fn rocks_in_a_door_are_a_passage_that_opens_when_one_is_removed() {
    let mut map = two_rooms();
    let rocks = [[26, 11, 3, 3], [26, 14, 3, 3]].map(|rect| add(&mut map, ObjectKind::Blocker, rect, 0));
    add(&mut map, ObjectKind::Blocker, [8, 8, 3, 3], 0);
    add(&mut map, ObjectKind::Resource, [40, 1, 3, 3], 0);
    let mut analysis = with_defaults(map);
    let [passage] = analysis.blocked_passages() else { panic!("{:?}", analysis.blocked_passages()) };
    assert_eq!((&passage.objects[..], &passage.places[..]), (&rocks[..], &[PlaceId(0), PlaceId(1)][..]));
    assert_eq!(analysis.components(), 2);

    analysis.edit(&Edit::RemoveObject(rocks[0])).unwrap();
    assert_eq!((analysis.components(), analysis.blocked_passages()), (1, &[][..]));
}

#[test]
fn a_rock_that_leaves_a_crack_blocks_only_wide_units() {
    let mut map = two_rooms();
    add(&mut map, ObjectKind::Blocker, [26, 12, 3, 4], 0);
    let blocked = |name: &str| {
        let analysis =
            Analysis::new(map.clone(), &Profile::built_in(name).unwrap(), &Settings::default()).unwrap();
        analysis.blocked_passages().len()
    };
    assert_eq!(["infantry", "tracked", "flying"].map(blocked), [0, 1, 0]);
}

/// Two lines of five deposits at opposite ends of a field.
fn mining_field() -> Map {
    let mut map = Map::from_passable(&Grid::filled(120, 40, true));
    for (x, y) in [2, 116].into_iter().flat_map(|x| (0..5).map(move |row| (x, 15 + 2 * row))) {
        add(&mut map, ObjectKind::Resource, [x, y, 2, 2], 1000);
    }
    map
}

#[test]
fn each_line_of_resources_gets_a_base_as_near_as_the_rules_allow() {
    let mut map = mining_field();
    add(&mut map, ObjectKind::Resource, [60, 20, 2, 2], 8);
    map.set_base_rules(BaseRules::new(4, 4, 3, 10)).unwrap();
    let analysis = with_defaults(map);
    let sites: Vec<_> = analysis.bases().iter().map(|base| (base.footprint, base.resources.len())).collect();
    assert_eq!(sites, [(Rect::new(7, 18, 4, 4), 5), (Rect::new(109, 18, 4, 4), 5)]);
}

#[test]
fn a_base_stands_on_its_start_or_else_on_buildable_ground() {
    let mut map = mining_field();
    add(&mut map, ObjectKind::Start, [9, 16, 4, 4], 0);
    map.set_buildable(Grid::from_fn(120, 40, |cell| cell.x < 110)).unwrap();
    let analysis = with_defaults(map);
    let sites: Vec<_> = analysis.bases().iter().map(|base| (base.footprint.x, base.start)).collect();
    assert_eq!(sites, [(9, true), (106, false)]);
}

#[test]
fn bases_are_found_without_rules_or_starts() {
    assert_eq!(with_defaults(mining_field()).bases().len(), 2);
    assert!(with_defaults(two_rooms()).bases().is_empty());
}

#[test]
fn a_base_moves_off_buildable_ground_that_an_edit_blocks() {
    let mut map = mining_field();
    map.set_buildable(Grid::filled(120, 40, true)).unwrap();
    let mut analysis = with_defaults(map);
    let site = analysis.bases()[0].footprint;
    analysis.edit(&Edit::Block(Shape::Rect(site))).unwrap();
    assert_eq!(analysis.bases().len(), 2);
    assert!(analysis.bases().iter().all(|base| !base.footprint.overlaps(site)));
}

#[test]
fn bases_among_scattered_resources_keep_the_rules_and_share_nothing() {
    let mut bases = 0;
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        let mut map = Map::from_passable(&dice.map(120));
        for _ in 0..dice.below(60) {
            let Cell { x, y } = dice.cell(map.bounds());
            add(&mut map, ObjectKind::Resource, [x, y, 1, 1], 500);
        }
        map.set_base_rules(BaseRules::new(3, 2, 2, 7)).unwrap();
        let analysis = with_defaults(map);
        let mut claimed = BTreeSet::new();
        for base in analysis.bases() {
            assert!(base.footprint.cells().all(|cell| analysis.passable()[cell]), "seed {seed}");
            assert!(
                analysis.map().objects().all(|(_, object)| !object.rect.overlaps(base.footprint.grown(2)))
            );
            assert_eq!(
                analysis.bases().iter().filter(|other| other.footprint.overlaps(base.footprint)).count(),
                1
            );
            for &id in &base.resources {
                let in_reach = analysis.map().object(id).unwrap().rect.overlaps(base.footprint.grown(8));
                assert!(in_reach && claimed.insert(id), "seed {seed}");
            }
            bases += 1;
        }
    }
    assert!(bases > 40);
}

/// Places are joined by chokepoints and by blocked passages exactly if clearing every object would join them.
#[test]
fn blocked_passages_join_whatever_clearing_the_objects_would() {
    let mut in_series = 0;
    for seed in 0..150 {
        let mut dice = Dice::new(seed);
        let width = 1 + dice.below(8);
        let passable = dug(100, 30, &[[0, 0, 30, 30], [70, 0, 30, 30], [30, 10, 40, width]]);
        let mut map = Map::from_passable(&passable);
        for _ in 0..1 + dice.below(5) {
            let kind = [ObjectKind::Blocker, ObjectKind::Resource][dice.below(2) as usize];
            add(&mut map, kind, [30 + dice.below(38), 10 + dice.below(5) / 4, 1 + dice.below(3), width], 0);
        }
        let mut profile = Profile::default();
        profile.radius = if width > 4 { f64::from(dice.below(2)) } else { 0.0 };
        let analysis = Analysis::new(map, &profile, &Settings::default()).unwrap();
        let mut joined = DisjointSets::new(analysis.places().len());
        let passages = analysis.blocked_passages().iter().map(|passage| &passage.places[..]);
        for places in passages.chain(analysis.chokepoints().iter().map(|open| &open.places[..])) {
            places.iter().for_each(|place| _ = joined.join(places[0].0, place.0));
        }
        let [west, east] = [5, 95].map(|x| joined.find(analysis.place_at(Cell::new(x, 15)).unwrap().0));
        assert_eq!(west, east, "seed {seed}: {:?}", analysis.blocked_passages());
        in_series += usize::from(analysis.components() > 2);
    }
    assert!(in_series > 50);
}

#[test]
fn rocks_one_behind_another_are_one_passage() {
    let mut map = Map::from_passable(&dug(70, 30, &[[0, 0, 28, 30], [42, 0, 28, 30], [28, 12, 14, 6]]));
    let rocks = [29, 33, 37].map(|x| add(&mut map, ObjectKind::Blocker, [x, 12, 2, 6], 0));
    let analysis = with_defaults(map);
    let [passage] = analysis.blocked_passages() else { panic!("{:?}", analysis.blocked_passages()) };
    assert_eq!((&passage.objects[..], &passage.places[..]), (&rocks[..], &[PlaceId(0), PlaceId(1)][..]));
}

fn resources_of_bases(map: Map) -> Vec<usize> {
    with_defaults(map).bases().iter().map(|base| base.resources.len()).collect()
}

#[test]
fn no_number_of_tokens_makes_a_base() {
    for (count, amount, name) in [(3, 8, ""), (20, 8, ""), (120, 1, ""), (120, 40, ""), (25, 8, "rubble")] {
        let mut map = mining_field();
        for number in 0..count {
            let token =
                Object::new(ObjectKind::Resource, Rect::new(56 + number / 20 * 2, number % 20 * 2, 2, 2));
            map.add_object(token.with_amount(amount).named(name)).unwrap();
        }
        assert_eq!(resources_of_bases(map), [5, 5], "{count} of {amount}");
    }
}

#[test]
fn bottomless_deposits_do_not_make_tokens_of_the_rest() {
    for (name, columns) in [("", &[2][..]), ("well", &[2, 116])] {
        let mut map = mining_field();
        for &x in columns {
            let deposit = Object::new(ObjectKind::Resource, Rect::new(x, 25, 2, 2));
            map.add_object(deposit.with_amount(u32::MAX).named(name)).unwrap();
        }
        assert_eq!(resources_of_bases(map).iter().sum::<usize>(), 10 + columns.len());
    }
}

#[test]
fn resources_behind_a_cliff_get_a_base_of_their_own() {
    for (cliff, expected) in [(0, &[12][..]), (40, &[6, 6]), (60, &[6, 6]), (70, &[6, 6])] {
        let mut map = Map::from_passable(&walled(60, 70, &[[29, 0, 1, cliff]]));
        add(&mut map, ObjectKind::Start, [23, 8, 4, 3], 0);
        for (x, y) in [18, 31].into_iter().flat_map(|x| (6..12).map(move |y| (x, y))) {
            add(&mut map, ObjectKind::Resource, [x, y, 2, 1], 1500);
        }
        assert_eq!(resources_of_bases(map), expected, "a cliff of {cliff}");
    }
}

#[test]
fn a_line_of_resources_makes_no_chokepoint_wherever_it_stands_along_a_wall() {
    let rooms = dug(125, 62, &[[1, 1, 60, 60], [64, 1, 60, 60], [61, 27, 3, 8]]);
    for (slot, spacing) in (0..7).flat_map(|slot| [2, 3, 5].map(|spacing| (slot, spacing))) {
        let mut analysis = analyze(&rooms);
        for y in (18..44).step_by(spacing) {
            let patch = Object::new(ObjectKind::Resource, Rect::new(1 + slot, y, 4, 2));
            analysis.edit(&Edit::AddObject(patch)).unwrap();
        }
        let widths: Vec<f64> = analysis.chokepoints().iter().map(|found| found.width).collect();
        assert_eq!(widths, [8.0], "a slot of {slot}, patches every {spacing}");
        check_equals_fresh(&analysis, "resources");
    }
}

#[test]
fn a_gap_in_a_wall_of_resources_is_still_a_chokepoint() {
    let mut map = Map::from_passable(&Grid::filled(100, 40, true));
    for y in (0..18).chain(22..40) {
        add(&mut map, ObjectKind::Resource, [49, y, 2, 1], 100);
    }
    assert_eq!(with_defaults(map).chokepoints().iter().map(|gap| gap.width).collect::<Vec<_>>(), [4.0]);
}
