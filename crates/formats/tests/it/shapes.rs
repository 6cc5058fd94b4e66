//! Drawn shapes become cells, by way of GeoJSON. Tiled's shapes go through the same stencil.

use fieldcraft_formats::{LoadedMap, MapError, movingai, parse_map};
use fieldcraft_raster::{Connectivity, Grid, Point, label_components};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use crate::{Folder, assert_refused, drawn, options};

fn on_open_ground(side: usize, shapes: &Value) -> Result<LoadedMap, MapError> {
    let map = movingai::write(&Grid::filled(side, side, true));
    let files = Folder::from([("a.map".into(), map.into()), ("shapes".into(), shapes.to_string().into())]);
    parse_map("a.map", &files, &options(json!({"obstacles": ["shapes"]})))
}

fn polygon(ring: &[Point]) -> Value {
    json!({"type": "Polygon", "coordinates": [ring]})
}

fn crosses([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let apart = |from: Point, to: Point, one: Point, other: Point| {
        (to - from).cross(one - from) * (to - from).cross(other - from) < 0.0
    };
    apart(a, b, c, d) && apart(c, d, a, b)
}

#[test]
fn no_step_crosses_a_polygon_and_no_wall_stands_clear_of_it() {
    let mut random = Pcg32::seed_from_u64(5);
    let mut within = |span: f64| f64::from(random.next_u32()) / f64::from(u32::MAX) * span;
    for round in 0..400 {
        // Every third corner doubles back to the one before last, which makes spikes and slits.
        let mut ring = vec![Point::new(1.0 + within(13.0), 1.0 + within(13.0))];
        for index in 1..3 + round % 9 {
            let near = (index % 3 == 2).then(|| ring[index - 2] + Point::new(within(0.4), within(0.4)));
            ring.push(near.unwrap_or_else(|| Point::new(within(18.0) - 1.0, within(18.0) - 1.0)));
        }
        let edges: Vec<_> =
            (0..ring.len()).map(|index| [ring[index], ring[(index + 1) % ring.len()]]).collect();
        let crossings =
            |from: Point, to: Point| edges.iter().filter(|&&edge| crosses([from, to], edge)).count();
        let loaded = on_open_ground(16, &polygon(&ring)).unwrap();
        let kinds = loaded.map.kinds();
        for cell in kinds.cells() {
            let centre = cell.centre();
            let is_inside = crossings(centre, Point::new(-77.7, -31.3)) % 2 == 1;
            if kinds[cell] == 0 {
                let mut steps = cell.neighbours4().into_iter().filter(|&next| kinds.get(next) == Some(&0));
                assert!(
                    !is_inside && steps.all(|next| crossings(centre, next.centre()) == 0),
                    "{round}: {cell}"
                );
            } else {
                let is_touched = cell
                    .neighbours4()
                    .iter()
                    .any(|next| crossings(centre, centre.towards(next.centre(), 0.501)) > 0);
                let is_speck = ring.iter().all(|corner| corner.distance(centre) < 1.5);
                assert!(is_inside || is_touched || is_speck, "{round}: {cell}");
            }
        }
    }
}

#[test]
fn a_thin_arm_blocks_and_a_thick_body_does_not_grow() {
    let ring =
        [[-0.5, -0.5], [2.4, -0.5], [2.4, 1.4], [1.4, 1.4], [1.4, 3.5], [1.2, 3.5], [1.2, 1.4], [-0.5, 1.4]];
    assert_eq!(drawn(&on_open_ground(4, &polygon(&ring.map(Point::from))).unwrap()), "###./###./.#../.#..");
    let post = [[1.1, 1.1], [1.3, 1.1], [1.2, 1.3]].map(Point::from);
    assert_eq!(drawn(&on_open_ground(2, &polygon(&post)).unwrap()), "../.#");
}

#[test]
fn a_thin_road_can_be_walked_at_any_slant() {
    for degrees in 0..180 {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        for width in [0.05, 0.4, 0.72, 0.95] {
            let corner = |along: f64, across: f64| {
                Point::new(10.2 + along * cos - across * sin, 9.7 + along * sin + across * cos)
            };
            let ring = [corner(-8.0, 0.0), corner(8.0, 0.0), corner(8.0, width), corner(-8.0, width)];
            let road =
                json!({"type": "Feature", "properties": {"terrain": "road"}, "geometry": polygon(&ring)});
            let is_road = on_open_ground(20, &road).unwrap().map.kinds().map(|&kind| kind != 0);
            let labels = label_components(&is_road, Connectivity::Four).labels;
            assert_eq!(labels.values().iter().max(), Some(&1), "{degrees} degrees, {width} wide");
        }
    }
}

#[test]
fn empty_geometries_are_passed_over() {
    let forms = ["Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon"];
    for (form, coordinates) in
        forms.iter().flat_map(|form| [json!([]), json!([[]])].map(|empty| (form, empty)))
    {
        let empty = json!({"type": form, "coordinates": coordinates});
        assert_eq!(drawn(&on_open_ground(2, &empty).unwrap()), "../..");
    }
    let some = json!({"type": "MultiPoint", "coordinates": [[], [1, 0]]});
    assert_eq!(drawn(&on_open_ground(2, &some).unwrap()), ".#/..");
    assert_refused(on_open_ground(2, &json!({"type": "Point"})), "this Point has no coordinates");
}

#[test]
fn keys_may_be_in_any_case_but_not_misspelt() {
    let feature = |key: &str, kind: &str| json!({"Type": "FEATURE", "properties": {key: kind, "name": 7}, "GEOMETRY": {"type": "point", "coordinates": [0, 0]}});
    assert_eq!(drawn(&on_open_ground(1, &feature("TERRAIN", "Mud")).unwrap()), "m");
    assert_eq!(drawn(&on_open_ground(1, &feature("terrain", "")).unwrap()), "#");
    assert_refused(on_open_ground(1, &feature("terain", "mud")), "did you mean `terrain`?");
    assert_refused(
        on_open_ground(1, &json!({"type": "Feature", "geomtry": null})),
        "did you mean `geometry`?",
    );
}
