//! JSON, GeoJSON, SVG and PNG output.

use fieldcraft_formats::draw::{Colour, Fill, Key, Pen, Scene, Symbol};
use fieldcraft_formats::{Report, bundled, pictures};
use fieldcraft_raster::{Frame, Grid, Point};
use fieldcraft_terrain::{Analysis, Method, Profile, Settings, analyze};
use serde_json::{Value, json};

/// Two rooms with a door at (20, 6), and a pillar in the left one.
fn two_rooms() -> Analysis {
    analyze(&Grid::from_fn(41, 21, |at| (at.x != 20 || (5..8).contains(&at.y)) && (at.x, at.y) != (3, 3)))
}

fn metres() -> Frame {
    Frame::new(2.0, Point::new(100.0, 0.0), true, 21).unwrap()
}

#[test]
fn json_gives_world_positions_lengths_and_areas() {
    let analysis = two_rooms();
    let cells = json!(Report::new(&analysis).with_cells(true));
    assert_eq!(cells["chokepoints"][0]["centre"], json!([20, 6]));
    assert_eq!(
        [&cells["cells"][3][3], &cells["cells"][3][4]],
        [-1, analysis.place_at([4, 3].into()).unwrap().0 as i64]
    );
    let world = json!(Report::new(&analysis).in_frame(metres()));
    assert_eq!(world["chokepoints"][0]["centre"], json!([141.0, 29.0]));
    assert_eq!(world["chokepoints"][0]["width"], 6.0);
    assert_eq!(world["places"][0]["area"], 4.0 * analysis.places()[0].area as f64);
    assert_eq!(world["frame"], json!({"cell_size": 2.0, "origin": [100.0, 0.0], "y_up": true}));
}

#[test]
fn geojson_rings_are_closed_wind_the_right_way_and_enclose_the_stated_area() {
    let analysis = two_rooms();
    for frame in [Frame::default(), metres()] {
        let geojson: Value =
            serde_json::from_str(&Report::new(&analysis).in_frame(frame).to_geojson()).unwrap();
        let features = geojson["features"].as_array().unwrap();
        assert_eq!(
            features.iter().map(|one| &one["properties"]["feature"]).collect::<Vec<_>>(),
            ["place", "place", "chokepoint"]
        );
        for place in &features[..2] {
            let rings: Vec<Vec<Point>> =
                serde_json::from_value(place["geometry"]["coordinates"].clone()).unwrap();
            assert!(rings.iter().all(|ring| ring.first() == ring.last()));
            let twice_area: f64 =
                rings.iter().flat_map(|ring| ring.windows(2)).map(|leg| leg[0].cross(leg[1])).sum();
            assert_eq!(Some(twice_area / 2.0), place["properties"]["area"].as_f64());
        }
    }
}

fn pixels(file: &[u8]) -> Vec<[u8; 4]> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.to_vec()
}

#[test]
fn a_png_shows_marks_at_their_size_and_text() {
    let count = |scene: &Scene, colour: [u8; 4]| {
        pixels(&scene.to_png()).into_iter().filter(|&pixel| pixel == colour).count()
    };
    let mut scene = Scene::new(100, 20);
    let square = [[9.5, 4.5], [19.5, 4.5], [19.5, 9.5], [9.5, 9.5]].map(Point::from).to_vec();
    scene.polygon(&[square], Fill::Solid(Colour::rgb(255, 0, 0)), None);
    assert_eq!(count(&scene, [255, 0, 0, 255]), 100 * 50);
    assert_eq!(count(&scene, [0, 0, 255, 255]), 0);
    scene.label(Point::new(50.0, 10.0), "HILL 112", Colour::rgb(0, 0, 255));
    assert!(count(&scene, [0, 0, 255, 255]) > 10);
}

#[test]
fn text_stays_text_and_bad_positions_are_left_out() {
    let name = "</text><script>&\u{1}";
    let mut scene = Scene::new(0, 5);
    scene.title(name);
    scene.legend(Key::Symbol(Symbol::Star, Colour::INK), name);
    for bad in [f64::NAN, f64::INFINITY, 1e300] {
        let points = [Point::new(0.0, 0.0), Point::new(bad, 1.0)];
        scene.arrow(&points, Pen::new(Colour::INK, 2.0).dashed().cased());
        scene.circle(points[0], bad, Fill::Hatched(Colour::INK), Some(Pen::new(Colour::INK, bad)));
        scene.label(points[1], name, Colour::INK);
    }
    let svg = scene.to_svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert_eq!(
        document
            .descendants()
            .filter(|node| node.has_tag_name("text")
                && node.text().is_some_and(|text| text.starts_with("</text><script>&")))
            .count(),
        2
    );
    assert!(!svg.contains("NaN") && !svg.contains("inf"));
    assert!(scene.to_png().starts_with(b"\x89PNG"));
}

#[test]
fn the_legend_names_what_each_method_draws() {
    let map = bundled::load("river").unwrap().map;
    for &method in Method::ALL {
        let mut settings = Settings::default();
        settings.method = method;
        let analysis = Analysis::new(map.clone(), &Profile::built_in("wheeled").unwrap(), &settings).unwrap();
        let svg = pictures::places(&analysis).to_svg();
        for entry in [">Water<", ">Restricted<", ">Severely restricted<", ">Start location<"] {
            assert!(svg.contains(entry), "{method} lacks {entry}");
        }
        assert_eq!(
            svg.contains(">Voronoi edge<"),
            analysis.skeleton().is_some_and(|graph| !graph.edges.is_empty())
        );
    }
}
