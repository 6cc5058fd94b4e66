//! Edits equal a fresh analysis, keep ids, and report exactly what changed.

use std::collections::BTreeMap;

use fieldcraft_raster::{Cell, Grid, Point, Rect};
use fieldcraft_terrain::*;

use crate::invariants;
use crate::support::{Dice, dug, with_defaults};

/// Everything in an analysis, with each place named by its centre in place of its id.
pub fn without_ids(analysis: &Analysis) -> Vec<String> {
    let name = |id: PlaceId| analysis.place(id).unwrap().centre;
    let places = analysis.places().iter().map(|place| {
        let Place { kind, area, centre, clearance, bounds, height, scrap, touches_unknown, .. } = place;
        format!("{:?}", (centre, kind, area, clearance, bounds, height, scrap, touches_unknown))
    });
    let chokepoints = analysis.chokepoints().iter().map(|chokepoint| {
        let [a, b] = chokepoint.places.map(name);
        let Chokepoint { centre, ends, width, frontage, high_ground, .. } = chokepoint;
        format!("{:?}", (centre, ends, width, frontage, a.min(b), a.max(b), high_ground.map(name)))
    });
    let mut lines: Vec<String> = places.chain(chokepoints).collect();
    lines.sort();
    lines
}

pub fn check_equals_fresh(edited: &Analysis, name: &str) {
    let fresh = Analysis::new(edited.map().clone(), edited.profile(), &edited.settings()).unwrap();
    let at = |analysis: &Analysis, cell: Cell| {
        (analysis.clearance(cell), analysis.place_at(cell).map(|id| analysis.place(id).unwrap().centre))
    };
    for cell in fresh.passable().cells() {
        assert_eq!(at(edited, cell), at(&fresh, cell), "{name}: {cell}");
    }
    assert_eq!(without_ids(edited), without_ids(&fresh), "{name}");
    invariants::check(edited, name);
}

fn delta<Id: Ord + Copy, T: PartialEq>(before: &BTreeMap<Id, T>, after: &BTreeMap<Id, T>) -> Delta<Id> {
    Delta {
        added: after.keys().copied().filter(|id| !before.contains_key(id)).collect(),
        removed: before.keys().copied().filter(|id| !after.contains_key(id)).collect(),
        changed: after
            .keys()
            .copied()
            .filter(|id| before.get(id).is_some_and(|old| *old != after[id]))
            .collect(),
    }
}

fn check_report(before: &Analysis, after: &Analysis, changes: &Changes, name: &str) {
    let places = |analysis: &Analysis| -> BTreeMap<_, _> {
        let described = analysis.places().iter().cloned().map(|mut place| {
            place.component = 0;
            (place.id, (analysis.cells_of(place.id), place))
        });
        described.collect()
    };
    let chokepoints =
        |analysis: &Analysis| analysis.chokepoints().iter().map(|found| (found.id, found.clone())).collect();
    let (old, new) = (places(before), places(after));
    assert_eq!(changes.places, delta(&old, &new), "{name}");
    assert_eq!(changes.chokepoints, delta(&chokepoints(before), &chokepoints(after)), "{name}");
    let flipped = before.passable().cells().filter(|&cell| before.passable()[cell] != after.passable()[cell]);
    assert_eq!(changes.cells, flipped.collect::<Vec<_>>(), "{name}");
    for (id, (cells, _)) in &old {
        let successor = after.place_at(cells[0]).filter(|successor| new[successor].0 == *cells);
        assert!(successor.is_none_or(|successor| successor == *id), "{name}: place {id} was renamed");
    }
}

fn random_edit(dice: &mut Dice, map: &Map) -> Edit {
    let bounds = map.bounds();
    let shape = match dice.below(4) {
        0 => Shape::Cells(vec![dice.cell(bounds), dice.cell(bounds.grown(2))]),
        1 => Shape::Polygon(vec![(0..3).map(|_| dice.cell(bounds.grown(3)).centre()).collect()]),
        _ => Shape::Rect(dice.rect(bounds, 6)),
    };
    match (dice.below(12), map.objects().next()) {
        (0, _) => Edit::Hide(shape),
        (1, _) => Edit::Uncover(shape),
        (2, _) => Edit::Reveal(dice.rect(bounds, 20).cells().map(|cell| (cell, dice.below(9) > 0)).collect()),
        (3, _) => {
            let kind = [ObjectKind::Blocker, ObjectKind::Resource][dice.below(2) as usize];
            Edit::AddObject(Object::new(kind, dice.rect(bounds, 6)))
        }
        (4, Some((id, _))) => Edit::RemoveObject(id),
        (5, _) => Edit::Paint(shape, "water".to_owned()),
        (6..9, _) => Edit::Block(shape),
        _ => Edit::Free(shape),
    }
}

#[test]
fn trees_that_come_and_go_in_a_wood_equal_a_fresh_analysis() {
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let mut map =
            Map::from_passable(&Grid::from_fn(100, 64, |cell| cell.x != 60 || (28..34).contains(&cell.y)));
        if seed % 2 == 0 {
            map.set_heights(Grid::from_fn(100, 64, |cell| (cell.x * cell.y) as f32 / 770.0)).unwrap();
        }
        let mut analysis = Analysis::new(map, &Profile::default(), &Settings::default()).unwrap();
        let mut trees: Vec<Rect> = Vec::new();
        for step in 0..100 {
            let edit = if step % 4 == 3 {
                Edit::Free(Shape::Rect(trees.swap_remove(dice.below(trees.len() as i32) as usize)))
            } else {
                trees.push(dice.rect(Rect::new(4, 4, 30 + 5 * seed as i32, 40), 3));
                Edit::Block(Shape::Rect(trees[trees.len() - 1]))
            };
            let (before, name) = (analysis.clone(), format!("seed {seed}, step {step}"));
            let changes = analysis.edit(&edit).unwrap();
            check_equals_fresh(&analysis, &name);
            check_report(&before, &analysis, &changes, &name);
        }
    }
}

#[test]
fn edits_among_many_rooms_equal_a_fresh_analysis() {
    for seed in 0..10 {
        let (mut dice, side) = (Dice::new(seed), 11 + seed as i32);
        let is_wall =
            |along: i32, across: i32| along % side == side - 1 && !(4..7).contains(&(across % side));
        let mut analysis =
            analyze(&Grid::from_fn(90, 80, |cell| !is_wall(cell.x, cell.y) && !is_wall(cell.y, cell.x)));
        for step in 0..60 {
            let rect = dice.rect(analysis.map().bounds(), 6);
            let edit = match dice.below(5) {
                0 => Edit::AddObject(Object::new(ObjectKind::Resource, rect)),
                1 | 2 => Edit::Free(Shape::Rect(rect)),
                _ => Edit::Block(Shape::Rect(rect)),
            };
            let (before, name) = (analysis.clone(), format!("seed {seed}, step {step}"));
            let changes = analysis.edit(&edit).unwrap();
            check_equals_fresh(&analysis, &name);
            check_report(&before, &analysis, &changes, &name);
        }
    }
}

#[test]
fn random_edits_equal_a_fresh_analysis() {
    let seeds = std::env::var("FIELDCRAFT_EDIT_SEEDS").map_or(120, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let mut dice = Dice::new(seed);
        let mut map = Map::from_passable(&dice.map(90));
        map.set_heights(Grid::from_fn(map.width(), map.height(), |cell| (cell.x / 16) as f32)).unwrap();
        let (mut profile, mut settings) = (Profile::default(), Settings::default());
        profile.radius = [0.0, 0.0, 0.0, 1.0, 2.2][dice.below(5) as usize];
        settings.method = Method::ALL[(dice.below(16) - 13).max(0) as usize];
        let mut analysis = Analysis::new(map, &profile, &settings).unwrap();
        for step in 0..12 {
            let (before, edit) = (analysis.clone(), random_edit(&mut dice, analysis.map()));
            let changes = analysis.edit(&edit).unwrap();
            let name = format!("seed {seed}, step {step}");
            check_equals_fresh(&analysis, &name);
            check_report(&before, &analysis, &changes, &name);
        }
    }
}

fn three_rooms() -> Grid<bool> {
    dug(67, 23, &[[1, 1, 21, 21], [23, 1, 21, 21], [45, 1, 21, 21], [22, 10, 1, 3], [44, 10, 1, 3]])
}

#[test]
fn closing_a_door_leaves_the_far_room_alone() {
    let mut analysis = analyze(&three_rooms());
    let far_door = analysis.chokepoints()[1].clone();
    let changes = analysis.edit(&Edit::Block(Shape::Rect(Rect::new(22, 10, 1, 3)))).unwrap();
    assert_eq!(changes.places.changed, [PlaceId(0), PlaceId(1)]);
    assert_eq!(changes.chokepoints.removed, [ChokepointId(0)]);
    assert_eq!((analysis.chokepoints(), analysis.components()), (&[far_door][..], 2));

    let changes = analysis.edit(&Edit::Free(Shape::Rect(Rect::new(22, 10, 1, 3)))).unwrap();
    assert_eq!(changes.chokepoints.added, [ChokepointId(2)], "ids are not reused");
}

#[test]
fn a_place_touches_the_unknown_until_it_is_revealed() {
    let mut map = Map::from_passable(&three_rooms());
    map.set_unknown(Grid::from_fn(67, 23, |cell| cell.x > 35)).unwrap();
    let mut analysis = with_defaults(map);
    let flags =
        |analysis: &Analysis| analysis.places().iter().map(|place| place.touches_unknown).collect::<Vec<_>>();
    assert_eq!(flags(&analysis), [false, true]);
    let changes = analysis.edit(&Edit::Uncover(Shape::Rect(Rect::new(0, 0, 67, 23)))).unwrap();
    assert_eq!((flags(&analysis), changes.places.added), (vec![false; 3], vec![PlaceId(2)]));
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut analysis = analyze(&three_rooms());
    let before = analysis.map().clone();
    for edit in [
        Edit::Paint(Shape::Rect(Rect::new(2, 2, 3, 3)), "custard".to_owned()),
        Edit::Block(Shape::Polygon(vec![vec![Point::new(f64::NAN, 0.0); 3]])),
        Edit::AddObject(Object::new(ObjectKind::Blocker, Rect::new(i32::MAX, 0, 5, 5))),
        Edit::RemoveObject(ObjectId(7)),
    ] {
        assert!(analysis.edit(&edit).is_err(), "{edit:?}");
        assert_eq!(*analysis.map(), before);
    }
}

#[test]
fn huge_shapes_are_clipped_to_the_map() {
    let mut analysis = analyze(&three_rooms());
    let far = [(-1e300, -1e300), (1e300, -1e300), (0.0, 1e300)].map(|(x, y)| Point::new(x, y));
    for edit in [
        Edit::Block(Shape::Polygon(vec![far.to_vec()])),
        Edit::Free(Shape::Rect(Rect::new(-5, -5, i32::MAX, i32::MAX))),
        Edit::Block(Shape::Rect(Rect::new(i32::MIN, 3, -7, 2))),
        Edit::Reveal(vec![(Cell::new(i32::MIN, i32::MAX), false)]),
    ] {
        analysis.edit(&edit).unwrap();
    }
    assert_eq!(analysis.places().iter().map(|place| place.area).collect::<Vec<_>>(), [67 * 23]);
}

#[test]
fn a_wall_thinner_than_a_cell_still_parts_the_map() {
    for slant in [0.0, 3.0, 11.0] {
        let mut map = Map::from_passable(&Grid::filled(20, 12, true));
        let corners = [(4.3, -1.0), (4.5, -1.0), (4.5 + slant, 13.0), (4.3 + slant, 13.0)];
        map.apply(&Edit::Block(Shape::Polygon(vec![corners.map(|(x, y)| Point::new(x, y)).to_vec()])))
            .unwrap();
        assert_eq!(
            Analysis::new(map, &Profile::default(), &Settings::default()).unwrap().components(),
            2,
            "{slant}"
        );
    }
}
