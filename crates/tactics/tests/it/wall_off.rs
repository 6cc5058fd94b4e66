use fieldcraft_raster::{Cell, Connectivity, Grid, Rect, label_components};
use fieldcraft_routes::{Query, Router};
use fieldcraft_tactics::{Setting, WallRules, wall_off};
use fieldcraft_terrain::{Analysis, Map, Profile, Settings};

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

/// Noise, smoothed by majority into caves with many nooks.
fn caves(dice: &mut Dice) -> Grid<bool> {
    let mut open = Grid::from_fn(64, 64, |_| dice.roll(0..100) >= 44);
    for _ in 0..3 {
        let count = |cell| {
            Rect::of_cell(cell).grown(1).cells().filter(|&near| open.get(near) != Some(&false)).count()
        };
        open = Grid::from_fn(64, 64, |cell| count(cell) >= 5);
    }
    open
}

#[test]
fn a_wall_parts_the_two_places_of_a_cave_mouth() {
    let (mut dice, mut walls, mut refusals) = (Dice::new(1), 0, 0);
    for round in 0..24 {
        let passable = caves(&mut dice);
        let field = Field::new(&passable);
        let all = field.analysis.chokepoints();
        let rules = WallRules::new([vec![[2, 2]], vec![[1, 1], [3, 2]]][round % 2].clone(), 0.4);
        for door in
            all.iter().filter(|door| all.iter().filter(|other| other.places == door.places).count() == 1)
        {
            let [first, second] = door.places.map(|id| field.analysis.place(id).unwrap().centre);
            let wall = wall_off(&field.ground(), door.id, &rules).unwrap();
            if !wall.found || first == second {
                refusals += usize::from(!wall.found);
                continue;
            }
            let is_left = |cell: Cell| {
                field.analysis.place_at(cell).is_some_and(|place| door.places.contains(&place))
                    && !wall.buildings.iter().any(|building| building.contains(cell))
            };
            let pieces = label_components(&Grid::from_fn(64, 64, is_left), Connectivity::Four).labels;
            let [first, second] = [pieces[first], pieces[second]];
            assert!(first != second && first != 0 && second != 0, "round {round}, {door:?}: {wall}");
            walls += 1;
        }
    }
    assert!(walls > 100 && refusals * 10 < walls, "{walls} walls and {refusals} refusals");
}

/// A plateau in the west, and a ramp on columns 26 to 33 that is narrowest at its foot. Nothing can be built on it.
fn plateau() -> Setting {
    let ramp = 26..34;
    let rows = |x: i32| if x < 32 { 22..28 } else { 23..26 };
    let passable = Grid::from_fn(60, 50, |cell| !ramp.contains(&cell.x) || rows(cell.x).contains(&cell.y));
    let mut map = Map::from_passable(&passable);
    map.set_heights(Grid::from_fn(60, 50, |cell| (34 - cell.x).clamp(0, 8) as f32 / 4.0)).unwrap();
    map.set_buildable(Grid::from_fn(60, 50, |cell| !ramp.contains(&cell.x))).unwrap();
    Setting::new(Analysis::new(map, &Profile::default(), &Settings::default()).unwrap(), &[]).unwrap()
}

#[test]
fn a_ramp_is_walled_at_its_top_unless_the_other_side_is_asked_for() {
    let setting = plateau();
    let (ground, mut rules) = (setting.ground(), WallRules::new(vec![[2, 2], [3, 3]], 0.4));
    let (analysis, passable) = (ground.analysis(), ground.router().passable());
    let ramp = &analysis.chokepoints()[0];
    for (side, columns) in [(None, 0..26), (analysis.place_at(Cell::new(55, 25)), 34..60)] {
        rules.side = side;
        let wall = wall_off(&ground, ramp.id, &rules).unwrap();
        assert!(!can_cross(passable, &wall.buildings, 0.4), "{wall}");
        assert!(wall.buildings.iter().all(|building| columns.contains(&building.x)), "{wall}");
    }
    rules.side = Some(fieldcraft_terrain::PlaceId(99));
    assert!(wall_off(&ground, ramp.id, &rules).unwrap_err().to_string().contains("place 99"));
}

#[test]
fn a_wall_reaches_the_real_walls_under_a_profile_with_a_radius() {
    let passable = leaning_ridge(0, 4, 10);
    let profile = Profile::built_in("tracked").unwrap();
    let analysis = Analysis::new(Map::from_passable(&passable), &profile, &Settings::default()).unwrap();
    let (door, setting) = (analysis.chokepoints()[0].id, Setting::new(analysis, &[]).unwrap());
    let wall = wall_off(&setting.ground(), door, &WallRules::new(vec![[2, 2]], 0.4)).unwrap();
    assert!(wall.found && !can_cross(&passable, &wall.buildings, 0.4), "{wall}");
}

#[test]
fn a_half_built_wall_is_finished() {
    let passable = leaning_ridge(0, 4, 10);
    let (mut field, standing) = (Field::new(&passable), Rect::new(29, 18, 2, 8));
    field.router.edit(standing.cells().map(|cell| (cell, false)));
    let door = field.analysis.chokepoints()[0].id;
    let wall = wall_off(&field.ground(), door, &WallRules::new(vec![[2, 2]], 0.4)).unwrap();
    assert_eq!(wall.buildings.len(), 1, "{wall}");
    assert!(!can_cross(&passable, &[standing, wall.buildings[0]], 0.4), "{wall}");
}
