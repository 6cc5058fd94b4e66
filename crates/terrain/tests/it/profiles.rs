//! Maps, profiles and the combined obstacle overlay.

use fieldcraft_raster::{Cell, Grid, Rect};
use fieldcraft_terrain::Going::{Restricted, SeverelyRestricted, Unrestricted};
use fieldcraft_terrain::*;

use crate::support::{Dice, dug};

const SAMPLE: &str = include_str!("../samples/profile-1.toml");

fn overlay(map: &Map, profile: &str) -> Trafficability {
    trafficability(map, &Profile::built_in(profile).unwrap()).unwrap()
}

#[test]
fn built_in_profiles_load_and_round_trip() {
    for name in Profile::built_in_names() {
        let profile = Profile::built_in(name).unwrap();
        assert_eq!(
            (profile.name.as_str(), Profile::from_toml(&profile.to_toml())),
            (name, Ok(profile.clone()))
        );
    }
    assert_eq!(Profile::built_in("default"), Some(Profile::default()));
}

#[test]
fn each_profile_takes_a_swamp_its_own_way() {
    let kinds = Grid::from_fn(40, 20, |cell| u8::from(cell.x >= 20));
    let map = Map::from_kinds(kinds, vec!["ground".into(), "Swamp".into()]).unwrap();
    let swamp = Cell::new(30, 10);
    let going = ["infantry", "wheeled", "flying"].map(|name| overlay(&map, name).going[swamp]);
    assert_eq!(going, [Restricted, SeverelyRestricted, Unrestricted]);
    let analysis = Analysis::new(map, &Profile::built_in("infantry").unwrap(), &Settings::default()).unwrap();
    assert_eq!(
        [swamp, Cell::new(5, 5), Cell::new(-1, 0)].map(|cell| analysis.speed_at(cell)),
        [0.4, 1.0, 0.0]
    );
}

#[test]
fn a_slope_slows_tracks_and_stops_wheels() {
    let mut map = Map::from_passable(&Grid::filled(30, 30, true));
    map.set_heights(Grid::from_fn(30, 30, |cell| cell.x as f32 * 0.4)).unwrap();
    let speeds = ["infantry", "tracked", "wheeled"].map(|name| overlay(&map, name).speed[Cell::new(15, 15)]);
    assert_eq!(speeds, [1.0, 0.6, 0.0]);
}

#[test]
fn ground_narrower_than_the_frontage_is_restricted() {
    let map =
        Map::from_passable(&dug(60, 22, &[[1, 1, 20, 20], [39, 1, 20, 20], [21, 4, 18, 3], [21, 12, 18, 5]]));
    let mut profile = Profile::default();
    profile.frontage = 5.0;
    let going = trafficability(&map, &profile).unwrap().going;
    assert_eq!(
        [(30, 5), (30, 12), (1, 1)].map(|(x, y)| going[Cell::new(x, y)]),
        [Restricted, Unrestricted, Unrestricted]
    );
}

#[test]
fn a_unit_fits_exactly_where_its_disc_overlaps_no_wall() {
    for (seed, radius) in (0..40).zip([0.5, 0.6, 1.0, 1.5, 2.3, 4.0].into_iter().cycle()) {
        let open = Dice::new(seed).map(40);
        let mut profile = Profile::default();
        profile.radius = radius;
        let speed = trafficability(&Map::from_passable(&open), &profile).unwrap().speed;
        for cell in open.cells() {
            let gap = |a: i32, b: i32| (f64::from((a - b).abs()) - 0.5).max(0.0);
            let mut walls =
                Rect::of_cell(cell).grown(5).cells().filter(|&near| open.get(near) != Some(&true));
            let fits = walls.all(|wall| gap(wall.x, cell.x).hypot(gap(wall.y, cell.y)) >= radius);
            assert_eq!(speed[cell] > 0.0, fits, "seed {seed}, {cell}");
        }
    }
}

#[test]
fn version_1_files_open() {
    let profile = Profile::from_toml(SAMPLE).unwrap();
    assert_eq!((profile.radius, profile.ground("lava")), (1.0, Ok(Ground::new(0.5, 4.0))));
    let text = include_str!("../samples/map-1.json");
    let map: Map = serde_json::from_str(text).unwrap();
    assert_eq!(map.objects().map(|(id, object)| (id.0, object.amount)).collect::<Vec<_>>(), [(1, 500)]);
    assert_eq!(serde_json::from_value::<Map>(serde_json::to_value(&map).unwrap()).unwrap(), map);
    assert!(serde_json::from_str::<Map>(&text.replace("[0, 1, 1, 1]", "[0, 1, 1, 9]")).is_err());
}

#[test]
fn a_profile_reads_the_same_however_it_was_saved() {
    let saved = format!("\u{feff}{}\r\n", SAMPLE.replace('\n', "  \r\n"));
    assert_eq!(Profile::from_toml(&saved).unwrap(), Profile::from_toml(SAMPLE).unwrap());
}

#[test]
fn mistakes_are_named() {
    let message =
        |from: &str, to: &str| Profile::from_toml(&SAMPLE.replace(from, to)).unwrap_err().to_string();
    assert!(message("radius", "radios").starts_with("line 3: unknown field `radios`"));
    assert_eq!(message("radius = 1.0", "radius = nan"), "radius must be from 0 to 1000, not NaN");
    assert_eq!(message("speed = 0.5,", "speed = 2,"), "lava.speed must be from 0 to 1, not 2");
    assert!(message("version = 1", "version = 2").starts_with("version 2"));

    let mut map = Map::from_kinds(Grid::filled(2, 2, 0), vec!["ice".into()]).unwrap();
    assert!(
        trafficability(&map, &Profile::default()).unwrap_err().to_string().contains("no terrain kind `ice`")
    );
    let error = map.set_heights(Grid::filled(3, 2, 0.0)).unwrap_err();
    assert_eq!(error.to_string(), "the height layer is 3x2, but the map is 2x2");
    assert!(map.set_heights(Grid::filled(2, 2, f32::NAN)).is_err());
    assert!(
        check_size(8192, 8192).is_ok()
            && check_size(8193, 8192).is_err()
            && check_size(usize::MAX, 2).is_err()
    );
}

#[test]
fn a_damaged_profile_never_panics() {
    let map = Map::from_passable(&Grid::filled(4, 4, true));
    let (mut dice, mut accepted) = (Dice::new(3), 0);
    for _ in 0..2000 {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        let at = dice.below(bytes.len() as i32) as usize;
        bytes[at] = b"09-.e=\n{\"\xff"[dice.below(10) as usize];
        if let Ok(profile) = Profile::from_toml(&String::from_utf8_lossy(&bytes)) {
            assert!(Analysis::new(map.clone(), &profile, &Settings::default()).is_ok());
            accepted += 1;
        }
    }
    assert!((1..2000).contains(&accepted));
}
