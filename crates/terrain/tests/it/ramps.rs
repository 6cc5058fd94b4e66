//! Ramps, and passages that are long but pinched.

use fieldcraft_raster::{Cell, Grid, Rect};
use fieldcraft_terrain::*;

/// A cliff down columns 30 to 35, with a way through it in rows 10 to 14.
fn cliff(height: impl Fn(Cell) -> f32) -> Analysis {
    let is_open = |cell: Cell| !(30..36).contains(&cell.x) || (10..15).contains(&cell.y);
    let mut map = Map::from_passable(&Grid::from_fn(66, 40, is_open));
    map.set_heights(Grid::from_fn(66, 40, height)).unwrap();
    Analysis::new(map, &Profile::default(), &Settings::default()).unwrap()
}

#[test]
fn a_ramp_has_its_top_and_bottom_in_any_unit_of_height_and_on_rough_ground() {
    let slope = |cell: Cell| (cell.x - 29).clamp(0, 7) as f32;
    let rough = |cell: Cell| ((cell.x * 7 + cell.y * 13) % 5) as f32 / 50.0;
    for (unit, roughness) in [(1.0, 0.0), (1e-3, 0.0), (300.0, 0.0), (1.0, 1.0), (-1.0, 0.0)] {
        let analysis = cliff(|cell| unit * (slope(cell) + roughness * rough(cell)));
        let [ramp] = analysis.ramps() else { panic!("{:?}", analysis.ramps()) };
        let (west, east) = if unit > 0.0 { (ramp.bottom, ramp.top) } else { (ramp.top, ramp.bottom) };
        assert!(
            (28..=29).contains(&west.x) && (36..=37).contains(&east.x) && west.y == 12 && east.y == 12,
            "{ramp:?}"
        );
        assert!(
            (ramp.rise / f64::from(unit.abs()) - 7.0).abs() < 0.1 && (5.0..=7.0).contains(&ramp.width),
            "{ramp:?}"
        );
        assert_eq!(analysis.chokepoint(ramp.chokepoint.unwrap()).unwrap().high_ground, ramp.upper);
        assert_ne!(ramp.upper, ramp.lower);
    }
}

#[test]
fn a_step_is_a_ramp_but_a_level_door_and_a_hillock_are_none() {
    assert_eq!(cliff(|cell| f32::from(cell.x > 32)).ramps().len(), 1);
    assert_eq!(cliff(|_| 3.0).ramps(), []);
    assert_eq!(
        cliff(|cell| (10.0 - cell.centre().distance([14.0, 20.0].into()) as f32).clamp(0.0, 3.0)).ramps(),
        []
    );
}

#[test]
fn a_ramp_stays_under_rocks_and_goes_with_its_ground() {
    let (mut analysis, across) = (cliff(|cell| (cell.x - 29).clamp(0, 7) as f32), Rect::new(32, 10, 2, 5));
    analysis.edit(&Edit::AddObject(Object::new(ObjectKind::Blocker, across))).unwrap();
    assert_eq!(analysis.ramps().len(), 1);
    analysis.edit(&Edit::Block(Shape::Rect(across))).unwrap();
    assert_eq!(analysis.ramps(), []);
}

#[test]
fn a_long_pass_that_is_pinched_at_one_mouth_is_a_corridor() {
    let half_width = |x: i32| match x {
        40..43 => 2,
        43..80 => 4,
        _ => 30,
    };
    let analysis = analyze(&Grid::from_fn(120, 50, |cell| (cell.y - 25).abs() <= half_width(cell.x)));
    let place = analysis.place(analysis.place_at(Cell::new(60, 25)).unwrap()).unwrap();
    assert_eq!((place.kind, analysis.chokepoints().len()), (PlaceKind::Corridor, 2));
}
