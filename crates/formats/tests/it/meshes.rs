//! Navigation meshes: small ones by hand, and those that Recast makes against the routes that Detour finds on them.

use std::io::Write;
use std::process::{Command, Stdio};

use base64::Engine;
use fieldcraft_formats::{LoadedMap, MapError, read_mesh};
use fieldcraft_raster::{Grid, Point, Rect};
use fieldcraft_routes::Router;
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use crate::{assert_refused, drawn, options, read, read_sample, sample_text};

/// From (x, z) to (x, z), at these heights on its left and its right.
type Slab = ([f64; 4], [f64; 2]);

fn slabs(slabs: &[Slab], fields: Value) -> Result<LoadedMap, MapError> {
    let corners = |&([left, top, right, bottom], [low, high]): &Slab| {
        [[left, low, top], [right, high, top], [right, high, bottom], [left, low, bottom]]
    };
    let triangles =
        (0..slabs.len() as u32).flat_map(|slab| [[0, 1, 2], [0, 2, 3]].map(|it| it.map(|it| 4 * slab + it)));
    read_mesh(
        &slabs.iter().flat_map(corners).collect::<Vec<_>>(),
        &triangles.collect::<Vec<_>>(),
        &options(fields),
    )
}

fn router(level: &LoadedMap) -> Router {
    Router::new(&level.map.kinds().map(|&kind| level.map.kind_names()[usize::from(kind)] == "ground"))
}

/// The length of the route between two points, each given as x and z.
fn walk(level: &LoadedMap, router: &Router, ends: [[f64; 2]; 2]) -> Option<f64> {
    let [from, to] = ends.map(|[x, z]| level.mesh.as_ref().unwrap().to_cells([x, 0.0, z]));
    Some(level.frame.length_to_world(router.route(from?, to?).unwrap()?.length))
}

const WEST: Slab = ([0.0, 0.0, 10.0, 10.0], [0.0; 2]);

#[test]
fn slabs_join_only_where_they_meet_at_one_height() {
    let joins = |east: Slab| {
        let level = slabs(&[WEST, east], json!({"cell_size": 1})).unwrap();
        walk(&level, &router(&level), [[1.0, 5.0], [19.0, 5.0]]).is_some()
    };
    assert!(joins(([10.0, 0.0, 20.0, 10.0], [0.0, 4.0])), "a shared side");
    assert!(joins(([10.0, 2.0, 20.0, 7.5], [0.05; 2])), "corners in the middle of a side");
    assert!(joins(([8.5, 3.0, 20.0, 9.0], [0.0; 2])), "an overlap at one height");
    assert!(!joins(([10.0, 0.0, 20.0, 10.0], [0.3; 2])), "a ledge");
    assert!(!joins(([10.02, 0.0, 20.0, 10.0], [0.0; 2])), "a wall far thinner than a cell");
}

#[test]
fn a_slab_that_is_listed_twice_covers_no_more() {
    let slab = ([0.0, 0.0, 4.5, 3.0], [0.0; 2]);
    assert_eq!(drawn(&slabs(&[slab, slab], json!({"cell_size": 1})).unwrap()), "....#/....#/....#");
}

#[test]
fn a_lost_passage_is_named_with_the_cell_size_that_keeps_it() {
    // The short way is a narrow door, and there is a long way too.
    let rooms = [
        ([0.0, 0.0, 10.0, 300.0], [0.0; 2]),
        ([12.0, 0.0, 22.0, 300.0], [0.0; 2]),
        ([10.0, 4.3, 12.0, 4.8], [0.0; 2]),
        ([10.0, 290.0, 12.0, 300.0], [0.0; 2]),
    ];
    let notes = slabs(&rooms, json!({"cell_size": 1})).unwrap().notes;
    assert!(
        notes[0].starts_with("cells of 1 close the passage at (1")
            && notes[0].ends_with("4.5); --cell-size 0.25 keeps all"),
        "{notes:?}"
    );
    let level = slabs(&rooms, json!({})).unwrap();
    assert_eq!(level.notes, ["read with cells of 0.25, which --cell-size changes"]);
    assert_eq!(walk(&level, &router(&level), [[1.0, 4.625], [21.0, 4.625]]), Some(20.0));
}

#[test]
fn floors_that_overlap_are_refused_unless_a_range_picks_one() {
    for upper in [([4.0, -3.0, 6.0, 13.0], [3.0; 2]), (WEST.0, [3.0; 2])] {
        assert_refused(slabs(&[WEST, upper], json!({})), "floors at heights 0 and 3 overlap at (");
        let level = slabs(&[WEST, upper], json!({"height_range": [2, 9]})).unwrap();
        let space = level.mesh.unwrap();
        assert_eq!(space.to_mesh(space.to_cells([5.0, 0.0, 5.0]).unwrap()), [5.0, 3.0, 5.0]);
    }
    let slope = slabs(&[([0.0, 0.0, 8.0, 3.0], [0.0, 8.0])], json!({"cell_size": 1, "height_range": [0, 4]}))
        .unwrap();
    assert_eq!(drawn(&slope), "..../..../....");
}

#[test]
fn each_up_axis_gives_the_same_ground() {
    for (up, place) in [("x", [2, 0, 1]), ("y", [0, 2, 1]), ("Z", [0, 1, 2])] {
        let turned = |point: [f64; 3]| place.map(|axis: usize| point[axis]);
        let vertices = [[0.0, 0.0, 1.0], [16.0, 0.0, 5.0], [0.0, 8.0, 1.0]].map(turned);
        let space = read_mesh(&vertices, &[[0, 1, 2]], &options(json!({"up": up}))).unwrap().mesh.unwrap();
        assert_eq!(space.to_mesh(space.to_cells(turned([4.0, 2.0, 0.0])).unwrap()), turned([4.0, 2.0, 2.0]));
        assert_eq!(space.to_cells(turned([12.0, 6.0, 0.0])), None);
    }
}

#[test]
fn obj_and_gltf_files_are_read_where_their_nodes_put_them() {
    let (fields, expected) = (json!({"cell_size": 1}), "....../....../...###/...###");
    assert_eq!(drawn(&read_sample("corner.obj", fields.clone()).unwrap()), expected);
    for ending in ["\r\n", "\r"] {
        let text = sample_text("corner.obj").replace('\n', ending);
        assert_eq!(drawn(&read("corner.obj", text, fields.clone()).unwrap()), expected);
    }
    let level = read_sample("corner.gltf", fields.clone()).unwrap();
    assert_eq!(drawn(&level), expected);
    assert_eq!(level.mesh.unwrap().to_mesh(Point::new(0.0, 0.0)), [100.5, 7.0, 0.5]);

    let mut document: Value = serde_json::from_str(&sample_text("corner.gltf")).unwrap();
    let uri = document["buffers"][0].as_object_mut().unwrap().remove("uri").unwrap();
    let bytes = base64::engine::general_purpose::STANDARD
        .decode(uri.as_str().unwrap().split_once(',').unwrap().1)
        .unwrap();
    let chunk = |name: &[u8], content: &[u8]| [&(content.len() as u32).to_le_bytes(), name, content].concat();
    let chunks =
        [chunk(b"JSON", format!("{:4000}", document.to_string()).as_bytes()), chunk(b"BIN\0", &bytes)]
            .concat();
    let binary = [b"glTF\x02\0\0\0", &(12 + chunks.len() as u32).to_le_bytes()[..], &chunks].concat();
    assert_eq!(drawn(&read("corner.glb", binary, fields.clone()).unwrap()), expected);

    document["buffers"][0]["uri"] = json!("the%20floor.bin");
    let files =
        [("corner.gltf".to_owned(), document.to_string().into_bytes()), ("the floor.bin".to_owned(), bytes)];
    let beside = fieldcraft_formats::parse_map("corner.gltf", &crate::Folder::from(files), &options(fields));
    assert_eq!(drawn(&beside.unwrap()), expected);
}

#[test]
fn damaged_meshes_are_refused_with_the_cause() {
    let obj = |text: &str| read("bad.obj", text, json!({}));
    assert_refused(obj("v 0 0 0\n\nv 1 zero 0\n"), "bad.obj:3: ");
    assert_refused(obj("v 0 0 0\nf 1 2 3\n"), "a face names a vertex");
    assert_refused(obj("v 0 0 0\n"), "no faces");
    assert_refused(obj("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), "is --up y right?");
    assert_refused(obj("v 0 0 0\nv 1 0 0\nv 1 0 nan\nv 0 0 1\nf 1 2 3 4\n"), "not a number");
    assert_refused(read("bad.glb", *b"glTF\x02\0\0\0\x01\0\0\0", json!({})), "header is damaged");
    assert_refused(read_sample("corner.obj", json!({"cell_size": 1e-7})), "too large");
    assert_refused(read_sample("corner.obj", json!({"cell_size": 50})), "smaller --cell-size");
    assert_refused(read("level.map", "", json!({"up": "z"})), "--up is only for meshes");
    for (path, value, cause) in [
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "accessor 9"),
        ("/accessors/0/count", json!(0), "damaged"),
        ("/accessors/0/count", json!(u64::MAX), "damaged"),
        ("/accessors/0/count", json!(3), "damaged"),
        ("/accessors/1/componentType", json!(5126), "damaged"),
        ("/nodes/0/children", json!([0]), "its own ancestor"),
        ("/buffers/0/uri", json!("https://example.com/floor.bin"), "neither in it nor a file"),
    ] {
        let mut document: Value = serde_json::from_str(&sample_text("corner.gltf")).unwrap();
        *document.pointer_mut(path).unwrap() = value;
        assert_refused(read("bad.gltf", document.to_string(), json!({})), cause);
    }
}

/// Rolling ground in tenths of a cell, with walls and a plateau that has one ramp.
fn landscape(dice: &mut Pcg32) -> Grid<i32> {
    let mut heights = Grid::from_fn(140, 110, |cell| {
        let plateau = if (50..62).contains(&cell.y) {
            3 * (cell.x - 88).clamp(0, 12)
        } else {
            36 * i32::from(cell.x >= 100)
        };
        plateau + (cell.x + cell.y / 2 - 60).abs().min(40) / 3
    });
    for _ in 0..25 {
        let [x, y, long, short] = [140, 110, 30, 6].map(|limit| (dice.next_u32() % limit) as i32);
        let wall = if dice.next_u32().is_multiple_of(2) {
            Rect::new(x, y, long, 1 + short)
        } else {
            Rect::new(x, y, 1 + short, long)
        };
        wall.intersection(heights.bounds()).cells().for_each(|cell| heights[cell] = -1);
    }
    heights
}

#[test]
#[ignore = "needs Recast and Detour, which tools/detour/build.sh builds"]
fn recast_meshes_give_the_routes_that_detour_finds() {
    for (seed, build) in (0..).zip(["solo", "tiled", "solo", "tiled"]) {
        let mut dice = Pcg32::seed_from_u64(seed);
        let heights = landscape(&mut dice);
        let mut input = format!("{build} 140 110 1\n");
        input.extend(heights.values().iter().map(|height| format!("{height} ")));
        let run = |commands: &str| {
            let mut detour = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/detour"));
            let mut child = detour.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            child.stdin.take().unwrap().write_all(format!("{input}{commands}").as_bytes()).unwrap();
            String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
        };
        // Recast joins what differs by no more than its agent can climb.
        let obj = run("mesh");
        let level = read("level.obj", obj.as_str(), json!({"step": 0.9})).unwrap();
        let (space, router) = (level.mesh.as_ref().unwrap(), router(&level));
        let points = std::iter::repeat_with(|| {
            [14_000, 11_000].map(|limit| f64::from(dice.next_u32() % limit) / 100.0)
        });
        let points: Vec<_> =
            points.filter(|&[x, z]| space.to_cells([x, 0.0, z]).is_some()).take(200).collect();
        let pairs = points.as_chunks::<2>().0;
        let replies =
            run(&pairs.iter().map(|[[a, b], [c, d]]| format!("route {a} {b} {c} {d}\n")).collect::<String>());
        assert_eq!(replies.lines().count(), pairs.len());

        let corners = obj.lines().filter_map(|line| line.strip_prefix("v ")).map(|line| {
            let numbers: Vec<f64> = line.split(' ').map(|word| word.parse().unwrap()).collect();
            Point::new(numbers[0], numbers[2])
        });
        let corners: Vec<Point> = corners.collect();
        let is_on_mesh = |at: Point| {
            corners.as_chunks().0.iter().any(|&[a, b, c]| {
                let sides =
                    [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).direction().cross(at - from));
                sides.iter().all(|&side| side >= -0.005) || sides.iter().all(|&side| side <= 0.005)
            })
        };
        for (&ends, reply) in pairs.iter().zip(replies.lines()) {
            let theirs = reply.split_once(' ').unwrap().1.parse().ok().filter(|&length: &f64| length >= 0.0);
            let ours = walk(&level, &router, ends);
            let context = format!("{build} {seed}, {ends:?}: {ours:?} against {theirs:?}, {:?}", level.notes);
            assert_eq!(ours.is_some(), theirs.is_some(), "{context}");
            assert!(ours.unwrap_or(0.0) <= 1.04 * theirs.unwrap_or(0.0) + 1.0, "{context}");
            let [from, to] = ends.map(|[x, z]| space.to_cells([x, 0.0, z]).unwrap());
            let Some(route) = router.route(from, to).unwrap() else { continue };
            let mut samples = (0..=60).map(|step| route.point_at(route.length * f64::from(step) / 60.0));
            assert!(samples.all(|at| is_on_mesh(level.frame.to_world(at))), "{context}");
        }
    }
}
