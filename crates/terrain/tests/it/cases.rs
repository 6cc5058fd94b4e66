//! The maps of `tests/cases`, whose answers are known by construction.

use std::collections::BTreeMap;
use std::path::Path;

use fieldcraft_raster::{Cell, Grid, Point};
use fieldcraft_terrain::{Chokepoint, analyze};
use serde::Deserialize;

use crate::invariants;
use crate::support::read_map;

#[derive(Deserialize)]
struct Cases {
    maps: BTreeMap<String, Case>,
}

#[derive(Deserialize)]
struct Case {
    components: usize,
    chokepoints: Vec<Opening>,
    exhaustive: bool,
    apart: Vec<[Cell; 2]>,
    together: Vec<[Cell; 2]>,
}

#[derive(Debug, Deserialize)]
struct Opening {
    width: f64,
    span: Vec<Cell>,
    position_tolerance: f64,
    width_tolerance: f64,
}

impl Opening {
    fn matches(&self, found: &Chokepoint, turned: impl Fn(Cell) -> Cell) -> bool {
        let gap = |leg: &[Cell]| {
            gap_to_segment(found.centre.centre(), turned(leg[0]).centre(), turned(leg[1]).centre())
        };
        self.span.windows(2).any(|leg| gap(leg) <= self.position_tolerance)
            && (found.width - self.width).abs() <= self.width_tolerance
    }
}

fn gap_to_segment(point: Point, from: Point, to: Point) -> f64 {
    let along = (point - from).dot((to - from).direction()).clamp(0.0, from.distance(to));
    point.distance(from.towards(to, along))
}

fn check(name: &str, case: &Case, original: &Grid<bool>, turn: u8) {
    let (width, height) = (original.width(), original.height());
    let turned = |cell: Cell| {
        let x = if turn & 1 == 0 { cell.x } else { width as i32 - 1 - cell.x };
        let y = if turn & 2 == 0 { cell.y } else { height as i32 - 1 - cell.y };
        if turn & 4 == 0 { Cell::new(x, y) } else { Cell::new(y, x) }
    };
    let mut passable = if turn & 4 == 0 { original.clone() } else { Grid::filled(height, width, false) };
    original.cells().for_each(|cell| passable[turned(cell)] = original[cell]);
    let (analysis, name) = (analyze(&passable), format!("{name}, turn {turn}"));
    invariants::check(&analysis, &name);
    assert_eq!(analysis.components(), case.components, "{name}");
    let found = analysis.chokepoints();
    for opening in &case.chokepoints {
        assert!(
            found.iter().any(|found| opening.matches(found, turned)),
            "{name}: {opening:?} not in {found:?}"
        );
    }
    for found in found.iter().filter(|_| case.exhaustive) {
        assert!(
            case.chokepoints.iter().any(|opening| opening.matches(found, turned)),
            "{name}: extra {found:?}"
        );
    }
    let same =
        |[a, b]: [Cell; 2]| analysis.place_at(turned(a)).unwrap() == analysis.place_at(turned(b)).unwrap();
    assert!(case.together.iter().all(|&pair| same(pair)), "{name}: cells were parted");
    assert!(!case.apart.iter().any(|&pair| same(pair)), "{name}: cells were joined");
}

#[test]
fn every_case_passes_in_all_eight_orientations() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let cases: Cases = serde_json::from_str(include_str!("../cases/expected.json")).unwrap();
    assert_eq!(cases.maps.len(), 17);
    for (name, case) in &cases.maps {
        let passable = read_map(&folder.join(name).with_extension("map"));
        (0..8).for_each(|turn| check(name, case, &passable, turn));
    }
}
