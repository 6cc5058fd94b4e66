//! Generated Tiled maps block what Tiled's own renderer draws.
//!
//! Each tile's image is a picture of its collision shape, so `tmxrasterizer` shows where every shape lands. A red
//! marker at a known position says where the map lies in the picture.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use fieldcraft_formats::{LoadedMap, read_map};
use fieldcraft_raster::{Cell, Grid, Point, Rect};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::json;

use crate::{drawn, options};

const MAPS: u64 = 100;
/// Tiles on a side.
const SIDE: i32 = 12;
const ORIENTATIONS: [&str; 4] = ["orthogonal", "isometric", "staggered", "hexagonal"];
const ALIGNMENTS: [&str; 10] = [
    "unspecified",
    "topleft",
    "top",
    "topright",
    "left",
    "center",
    "right",
    "bottomleft",
    "bottom",
    "bottomright",
];
const RED: [u8; 4] = [255, 0, 0, 255];
/// Pixels by which the renderer's rounding, outlines and shadows may move an edge.
const BLUR: i32 = 3;

struct Generator {
    random: Pcg32,
    folder: PathBuf,
    orientation: &'static str,
    tile: Cell,
    /// The first column and row. Only an infinite map has others than 0.
    first: i32,
}

impl Generator {
    fn new(seed: u64, folder: &Path) -> Self {
        let orientation = ORIENTATIONS[seed as usize % ORIENTATIONS.len()];
        let random = Pcg32::seed_from_u64(seed);
        let mut generator =
            Self { random, folder: folder.into(), orientation, tile: Cell::new(0, 0), first: 0 };
        generator.tile = Cell::new(generator.among(28..56), generator.among(24..40));
        generator.first = [0, 0, -7, -2][generator.among(0..4) as usize];
        generator
    }

    fn among(&mut self, range: Range<i32>) -> i32 {
        range.start + (self.random.next_u32() % range.len() as u32) as i32
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.among(0..words.len() as i32) as usize]
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.folder.join(name), content).unwrap();
    }

    fn image(&self, name: &str, size: Cell, colour: impl Fn(Cell) -> [u8; 4]) -> String {
        let row = |y| (0..size.x).flat_map(|x| colour(Cell::new(x, y))).collect();
        let rows: Vec<Vec<u8>> = (0..size.y).map(row).collect();
        let rows: Vec<&[u8]> = rows.iter().map(Vec::as_slice).collect();
        self.write(name, crate::png(size.x as u32, png::ColorType::Rgba, png::BitDepth::Eight, &rows));
        format!(r#"<image source="{name}" width="{}" height="{}"/>"#, size.x, size.y)
    }

    /// Two tiles of different sizes with a lopsided shape each, and a filled one with no shape.
    fn write_tileset(&mut self) {
        let mut tiles = String::new();
        for id in 0..3 {
            let size = Cell::new(self.among(30..70), self.among(30..70));
            let part = Rect::new(self.among(0..8), self.among(0..8), self.among(12..22), self.among(12..22));
            let is_ink = |at| id == 2 || part.contains(at);
            let image = self.image(&format!("{id}.png"), size, |at| [255 * u8::from(is_ink(at)); 4]);
            let Rect { x, y, width, height } = part;
            let shape = format!(
                r#"<objectgroup><object x="{x}" y="{y}" width="{width}" height="{height}"/></objectgroup>"#
            );
            tiles += &format!(r#"<tile id="{id}">{image}{}</tile>"#, if id == 2 { "" } else { &shape });
        }
        let (alignment, x, y) = (self.pick(&ALIGNMENTS), self.among(-12..12), self.among(-12..12));
        let head = format!(
            r#"name="things" tilewidth="70" tileheight="70" columns="0" objectalignment="{alignment}""#
        );
        self.write(
            "things.tsx",
            format!(r#"<tileset {head}><tileoffset x="{x}" y="{y}"/>{tiles}</tileset>"#),
        );
    }

    /// The pixel that lies so many tiles from the first.
    fn pixel(&self, tiles: Cell) -> Cell {
        let Cell { x: width, y: height } = self.tile;
        let pitch = match self.orientation {
            "orthogonal" => self.tile,
            "isometric" => Cell::new(height, height),
            _ => Cell::new(width * 3 / 4, height * 3 / 4),
        };
        Cell::new((self.first + tiles.x) * pitch.x, (self.first + tiles.y) * pitch.y)
    }

    fn layer(&mut self, head: &str, gid: impl Fn(&mut Self, Cell) -> u32) -> String {
        let gids: Vec<_> = Rect::new(0, 0, SIDE, SIDE).cells().map(|at| gid(self, at).to_string()).collect();
        let (gids, size) = (gids.join(","), format!(r#"width="{SIDE}" height="{SIDE}""#));
        let data = match self.first {
            0 => gids,
            first => format!(r#"<chunk x="{first}" y="{first}" {size}>{gids}</chunk>"#),
        };
        format!(r#"<layer {head} {size}><data encoding="csv">{data}</data></layer>"#)
    }

    fn offset(&mut self) -> String {
        format!(r#"offsetx="{}" offsety="{}""#, self.among(-20..20), self.among(-20..20))
    }

    fn object(&mut self, id: u32) -> String {
        let tiles = Cell::new(self.among(2..SIDE - 2), self.among(2..SIDE - 2));
        let Cell { x, y } = self.pixel(tiles).offset(self.among(0..20), self.among(0..20));
        let rotation = [0, 90, self.among(-180..180)][self.among(0..3) as usize];
        let size = format!(r#"width="{}" height="{}""#, self.among(25..90), self.among(25..90));
        let gid = (self.among(0..4) as u32) << 30 | self.among(10..13) as u32;
        let (attributes, inside) = match self.among(0..8) {
            0 => (size, ""),
            // On an isometric map this rasterizer draws the box around an ellipse.
            1 if self.orientation != "isometric" => (size, "<ellipse/>"),
            // The editor draws a blob on the first corner, so that one lies inside.
            2 => (String::new(), r#"<polygon points="12,22 0,0 70,-10 30,20 60,60 -10,45 0,0"/>"#),
            3 => (format!(r#"gid="{gid}""#), ""),
            4 => (r#"template="thing.tx""#.into(), ""),
            5 => {
                (format!(r#"template="thing.tx" {}"#, [size, format!(r#"gid="{gid}""#)][id as usize % 2]), "")
            }
            _ => (format!(r#"gid="{gid}" {size}"#), ""),
        };
        format!(r#"<object id="{id}" x="{x}" y="{y}" rotation="{rotation}" {attributes}>{inside}</object>"#)
    }

    /// Writes `map.tmx` and its files, and gives the marker's position.
    fn write_map(&mut self) -> Cell {
        self.write_tileset();
        let shown = format!(r#"gid="{}" width="50" height="36""#, 1_u32 << 31 | 2);
        self.write(
            "thing.tx",
            format!(r#"<template><tileset firstgid="1" source="things.tsx"/><object {shown}/></template>"#),
        );
        let aids = format!(
            r#"<tileset firstgid="1" name="aids" tilewidth="4" tileheight="4" columns="0" objectalignment="center">
                <tile id="0">{}</tile><tile id="1">{}</tile></tileset>"#,
            self.image("blank.png", Cell::new(4, 4), |_| [0; 4]),
            self.image("marker.png", Cell::new(4, 4), |_| RED),
        );
        let ground = self.layer(r#"name="Ground""#, |_, _| 1);
        let (of_group, of_tiles, of_objects) = (self.offset(), self.offset(), self.offset());
        let tiles = self.layer(&format!(r#"name="Tiles" {of_tiles}"#), |this, at| {
            let is_placed = Rect::new(2, 2, SIDE - 4, SIDE - 4).contains(at) && this.among(0..6) == 0;
            if is_placed { (this.among(0..16) as u32) << 28 | this.among(10..12) as u32 } else { 0 }
        });
        let objects: String = (1..6).map(|id| self.object(id)).collect();
        let (axis, index) = (self.pick(&["x", "y"]), self.pick(&["odd", "even"]));
        // Whatever the stagger, this lies within the map.
        let marker = match self.orientation {
            "orthogonal" | "isometric" => self.pixel(Cell::new(1, 1)),
            _ => {
                let (along, across) = (self.first + SIDE / 2, self.first + SIDE / 2);
                let [x, y] = if axis == "x" { [across * 6, along * 10] } else { [along * 10, across * 6] };
                Cell::new(x * self.tile.x / 10, y * self.tile.y / 10)
            }
        };
        // With columns shifted and an odd side, this release draws tiles that drift off its own grid.
        let side = if axis == "x" { 2 * self.among(2..6) } else { self.among(4..12) };
        let (orientation, infinite, Cell { x: width, y: height }) =
            (self.orientation, u8::from(self.first != 0), self.tile);
        let map = format!(
            r##"<map version="1.8" orientation="{orientation}" width="{SIDE}" height="{SIDE}" infinite="{infinite}"
                tilewidth="{width}" tileheight="{height}" staggeraxis="{axis}" staggerindex="{index}" hexsidelength="{side}">
            {aids}<tileset firstgid="10" source="things.tsx"/>{ground}
            <group name="Walls" {of_group}>{tiles}<objectgroup name="Objects" color="#ffffff" {of_objects}>{objects}</objectgroup></group>
            <objectgroup name="Marker"><object id="9" gid="2" x="{}" y="{}" width="4" height="4"/></objectgroup></map>"##,
            marker.x, marker.y,
        );
        self.write("map.tmx", map);
        marker
    }

    fn on_screen(&self, pixels: Point) -> Point {
        let aspect = f64::from(self.tile.x) / f64::from(self.tile.y);
        match self.orientation {
            "isometric" => Point::new((pixels.x - pixels.y) * aspect, pixels.x + pixels.y) * 0.5,
            _ => pixels,
        }
    }
}

fn run(folder: &Path, program: &str, arguments: &[&str]) {
    let mut command = Command::new(program);
    command.current_dir(folder).env("QT_QPA_PLATFORM", "offscreen").env("HOME", folder).args(arguments);
    let output = command.output().unwrap_or_else(|error| panic!("{program}: {error}"));
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
}

fn render(folder: &Path) -> Grid<[u8; 4]> {
    // The rasterizer reads no templates, so the editor fills them in first.
    run(folder, "tiled", &["--detach-templates", "--export-map", "tmx", "map.tmx", "flat.tmx"]);
    run(folder, "tmxrasterizer", &["--no-smoothing", "flat.tmx", "map.png"]);
    let file = std::io::Cursor::new(std::fs::read(folder.join("map.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    Grid::from_vec(frame.width as usize, frame.height as usize, bytes.as_chunks().0.to_vec()).unwrap()
}

fn read(path: &Path) -> LoadedMap {
    read_map(path, &options(json!({"layers": ["Walls"], "tile_shapes": true, "cells_per_tile": 16}))).unwrap()
}

/// Generates a map in `folder`, and compares its cells with its picture.
fn compare(seed: u64, folder: &Path) -> Result<(), String> {
    let mut generator = Generator::new(seed, folder);
    let marker = generator.write_map().centre();
    let (picture, loaded) = (render(folder), read(&folder.join("map.tmx")));
    let marked = Rect::around(picture.cells().filter(|&at| picture[at] == RED));
    let tiling = loaded.tiling.unwrap();
    let in_picture = |at: Point| marked.centre() + generator.on_screen(tiling.to_pixels(at) - marker);
    let step = |by: Point| in_picture(by).distance(in_picture(Point::default()));
    let half_cell = (step(Point::new(0.5, 0.0)).max(step(Point::new(0.0, 0.5)))).ceil() as i32;
    let kind_at =
        |at: Cell| Some(loaded.map.kind_names()[usize::from(*loaded.map.kinds().get(at)?)].as_str());
    let is_ink = |at: Cell| picture[at][3] > 0;
    // Outlines fill a narrow gap between two shapes.
    let is_by_a_wall = |cell| Rect::of_cell(cell).grown(2).cells().any(|at| kind_at(at) == Some("wall"));
    let (mut walls, mut grounds) = (0, 0);
    for cell in loaded.map.kinds().cells() {
        let kind = kind_at(cell).unwrap();
        let spot = Rect::of_cell(in_picture(cell.centre()).cell());
        let around = spot.grown(BLUR + half_cell);
        if around.overlaps(marked) || around.intersection(picture.bounds()) != around {
            continue;
        }
        match kind {
            "void" => {}
            "wall" if around.cells().any(is_ink) => walls += 1,
            "ground" if !spot.grown(BLUR).cells().all(is_ink) || is_by_a_wall(cell) => grounds += 1,
            _ => return Err(format!("cell {cell} is {kind}, unlike pixel {} of map.png", spot.centre())),
        }
    }
    if marked.is_empty() || walls < 100 || grounds < 1000 {
        return Err(format!("no marker, or only {walls} and {grounds} cells to compare"));
    }
    if seed.is_multiple_of(5) {
        run(folder, "tiled", &["--export-map", "json", "map.tmx", "map.json"]);
        if drawn(&read(&folder.join("map.json"))) != drawn(&loaded) {
            return Err("map.json, as Tiled exports it, reads differently".into());
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs Tiled"]
fn generated_maps_block_what_tiled_draws() {
    let mismatch = |seed: u64| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("tiled-oracle/{seed}"));
        std::fs::create_dir_all(&folder).unwrap();
        compare(seed, &folder).err().map(|cause| format!("{}: {cause}", folder.display()))
    };
    let mismatches: Vec<_> = (0..MAPS).filter_map(mismatch).take(8).collect();
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}
