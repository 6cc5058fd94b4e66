//! What the default method finds in small scenes.

use fieldcraft_raster::{Cell, Grid, Rect, polygon_cells};
use fieldcraft_terrain::{Map, PlaceKind, analyze};

use crate::support::{Dice, dug, walled, with_defaults};

#[test]
fn a_thick_door_is_cut_in_its_middle() {
    let analysis = analyze(&dug(61, 27, &[[1, 1, 25, 25], [33, 1, 25, 25], [26, 11, 7, 5]]));
    let [door] = analysis.chokepoints() else { panic!("{:?}", analysis.chokepoints()) };
    assert_eq!(
        (door.centre, door.ends, door.width),
        (Cell::new(29, 13), [Cell::new(29, 10), Cell::new(29, 16)], 5.0)
    );
    assert_eq!(analysis.places()[0].centre, Cell::new(13, 13));
}

#[test]
fn a_long_passage_is_a_corridor_with_two_mouths() {
    let analysis = analyze(&dug(92, 27, &[[1, 1, 25, 25], [66, 1, 25, 25], [26, 11, 40, 5]]));
    let corridor = analysis.place(analysis.place_at(Cell::new(45, 13)).unwrap()).unwrap();
    assert_eq!(
        (corridor.kind, corridor.bounds.height, corridor.neighbours.len()),
        (PlaceKind::Corridor, 5, 2)
    );
    assert!(corridor.area.abs_diff(200) <= 10, "{corridor:?}");
    assert_eq!(analysis.chokepoints().iter().map(|mouth| mouth.width).collect::<Vec<_>>(), [5.0, 5.0]);
}

#[test]
fn a_small_room_beside_a_wide_field_keeps_its_door() {
    for (side, door) in [(7, 1), (7, 3), (8, 2), (9, 3), (11, 1), (11, 3), (11, 5), (15, 4), (21, 7)] {
        for (wall, offset) in [(1, (side - door) / 2), (2, 0), (4, side - door)] {
            let rooms = [[1, 1, 104, 126], [105 + wall, 50, side, side], [105, 50 + offset, wall, door]];
            let analysis = analyze(&dug(132, 128, &rooms));
            let widths: Vec<f64> = analysis.chokepoints().iter().map(|found| found.width).collect();
            assert!(analysis.scale() > 15.0);
            assert_eq!((analysis.places().len(), widths), (2, vec![f64::from(door)]), "{rooms:?}");
        }
    }
}

#[test]
fn small_rooms_in_a_row_or_down_a_passage_stay_apart() {
    let in_a_row = [[1, 1, 104, 126], [106, 50, 11, 11], [118, 50, 11, 11], [105, 54, 13, 3]];
    assert_eq!(analyze(&dug(150, 128, &in_a_row)).places().len(), 3);
    let down_a_passage = analyze(&dug(150, 128, &[[1, 1, 104, 126], [135, 50, 11, 11], [105, 54, 30, 3]]));
    let kinds: Vec<PlaceKind> = down_a_passage.places().iter().map(|place| place.kind).collect();
    assert_eq!(kinds, [PlaceKind::Region, PlaceKind::Region, PlaceKind::Corridor]);
}

#[test]
fn a_ledge_that_widens_by_degrees_is_no_row_of_rooms() {
    let on_ledge = |cell: Cell| (cell.y - 60).abs() <= 1 + (cell.x % 32 - 16).abs() / 4;
    let analysis = analyze(&Grid::from_fn(220, 128, |cell| cell.x < 104 || on_ledge(cell)));
    assert_eq!(analysis.places().len(), 1);
}

#[test]
fn short_walls_on_a_wide_field_keep_their_gap() {
    let analysis = analyze(&walled(128, 128, &[[63, 44, 2, 17], [63, 66, 2, 18]]));
    let gap = analysis.chokepoints().iter().find(|found| Rect::new(62, 61, 4, 5).contains(found.centre));
    assert_eq!(gap.map(|gap| gap.width), Some(5.0), "{:?}", analysis.chokepoints());
}

#[test]
fn a_door_across_a_ring_names_one_region_twice() {
    let ring = walled(80, 80, &[[20, 20, 40, 40], [39, 0, 2, 8], [39, 12, 2, 8]]);
    let analysis = analyze(&ring);
    let [door] = analysis.chokepoints() else { panic!("{:?}", analysis.chokepoints()) };
    assert_eq!((analysis.places().len(), door.places[0], door.width), (1, door.places[1], 4.0));
    assert!(analyze(&walled(80, 80, &[[20, 20, 40, 40]])).chokepoints().is_empty());
}

#[test]
fn a_boulder_in_a_gap_does_not_make_two_chokepoints() {
    let analysis = analyze(&walled(101, 50, &[[50, 0, 2, 18], [50, 31, 2, 19], [49, 23, 3, 3]]));
    let [gap] = analysis.chokepoints() else { panic!("{:?}", analysis.chokepoints()) };
    assert_eq!((gap.ends.map(|end| end.y), gap.width, gap.frontage), ([17, 31], 5.0, 10.0));
}

#[test]
fn high_ground_is_the_upper_side_of_a_ramp() {
    let passable = dug(55, 27, &[[1, 1, 25, 25], [29, 1, 25, 25], [26, 11, 3, 5]]);
    let high_ground = |height: fn(Cell) -> f32| {
        let mut map = Map::from_passable(&passable);
        map.set_heights(Grid::from_fn(55, 27, height)).unwrap();
        let analysis = with_defaults(map);
        analysis.chokepoints()[0].high_ground.map(|id| analysis.place(id).unwrap().centre.x)
    };
    assert_eq!(high_ground(|cell| (cell.x - 25).clamp(0, 4) as f32), Some(41));
    assert_eq!(high_ground(|cell| 900.0 - cell.x as f32 / 64.0), Some(13));
    assert_eq!(high_ground(|_| 0.1), None);
    assert_eq!(high_ground(|cell| ((cell.x * 7 + cell.y * 13) % 5) as f32), None);
}

#[test]
fn a_sealed_nook_is_a_scrap_but_a_tiny_map_is_not() {
    let scraps = |passable: &Grid<bool>| {
        analyze(passable).places().iter().map(|place| place.scrap).collect::<Vec<_>>()
    };
    assert_eq!(scraps(&dug(40, 30, &[[1, 1, 28, 28], [33, 5, 2, 2]])), [false, true]);
    assert_eq!(scraps(&Grid::filled(3, 3, true)), [false]);
}

#[test]
fn outlines_enclose_exactly_their_places() {
    for seed in 0..40 {
        let analysis = analyze(&Dice::new(seed).map(60));
        for place in analysis.places() {
            assert_eq!(
                polygon_cells(&analysis.outline(place.id), analysis.map().bounds()),
                analysis.cells_of(place.id)
            );
        }
    }
}

#[test]
fn the_report_has_the_fields_that_scripts_read() {
    let report = serde_json::to_value(analyze(&walled(41, 21, &[[20, 0, 1, 9], [20, 12, 1, 9]]))).unwrap();
    assert_eq!((&report["width"], &report["components"]), (&41.into(), &1.into()));
    assert_eq!(report["places"][1]["kind"], "region");
    let door = serde_json::json!({
        "id": 0, "centre": [20, 10], "ends": [[20, 8], [20, 12]], "width": 3.0, "frontage": 3.0,
        "places": [0, 1], "high_ground": null
    });
    assert_eq!(report["chokepoints"][0], door);
}
