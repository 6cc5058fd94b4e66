//! Blocked passages and bases.

use std::collections::BTreeSet;

use fieldcraft_raster::{Cell, Grid, Rect};
use fieldcraft_terrain::*;

use crate::support::{Dice, dug, with_defaults};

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
