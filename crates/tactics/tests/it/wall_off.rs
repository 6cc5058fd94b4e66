use fieldcraft_raster::{Grid, Rect};
use fieldcraft_routes::{Query, Router};
use fieldcraft_tactics::{WallRules, wall_off};

use crate::fixtures::*;

fn can_cross(passable: &Grid<bool>, closed: &[Rect], radius: f64) -> bool {
    let open = Grid::from_fn(60, 50, |cell| passable[cell] && !closed.iter().any(|rect| rect.contains(cell)));
    Router::new(&open).find(&Query::new(at(4, 25), at(55, 25)).radius(radius)).unwrap().is_some()
}

/// A ridge that leans by `lean` tenths of a cell a row, with one pass.
fn leaning_ridge(lean: i32, thickness: i32, pass: i32) -> Grid<bool> {
    Grid::from_fn(60, 50, |cell| {
        !(0..thickness).contains(&(cell.x - 28 - (cell.y - 25) * lean / 10))
            || (18..18 + pass).contains(&cell.y)
    })
}

#[test]
fn a_wall_stops_its_radius_and_a_gap_is_the_only_way_through() {
    let mut dice = Dice::new(9);
    for round in 0..30 {
        let passable = leaning_ridge(dice.roll(-5..6), dice.roll(3..8), dice.roll(7..14));
        let field = Field::new(&passable);
        let chokepoint = field.analysis.chokepoints()[0].id;
        let mut rules = WallRules::new(vec![[2, 2], [3, 2], [4, 3]], [0.0, 0.4, 0.75, 1.2][round % 4]);
        let wall = wall_off(&field.ground(), chokepoint, &rules).unwrap();
        assert!(wall.found && !can_cross(&passable, &wall.buildings, rules.radius), "round {round}: {wall}");
        for (index, building) in wall.buildings.iter().enumerate() {
            assert!(building.cells().all(|cell| passable[cell]));
            assert!(!wall.buildings[..index].iter().any(|other| other.overlaps(*building)));
        }

        rules.gap = Some(3.0);
        let gated = wall_off(&field.ground(), chokepoint, &rules).unwrap();
        assert!(can_cross(&passable, &gated.buildings, 1.4), "round {round}: {gated}");
        let plugged = [&gated.buildings[..], &[Rect::of_cell(gated.gap.unwrap().cell()).grown(2)]].concat();
        assert!(!can_cross(&passable, &plugged, rules.radius), "round {round}: {gated}");
    }
}

#[test]
fn larger_units_are_stopped_by_fewer_buildings() {
    let field = Field::new(&leaning_ridge(0, 4, 9));
    let chokepoint = field.analysis.chokepoints()[0].id;
    let needed = |radius| {
        wall_off(&field.ground(), chokepoint, &WallRules::new(vec![[3, 3]], radius)).unwrap().buildings.len()
    };
    assert_eq!([0.4, 0.6, 1.6, 5.0].map(needed), [3, 2, 1, 0]);
}
