//! The colour of the land itself: each terrain kind's own, with rock shaded as if lit from the north-west.

use fieldcraft_raster::{Cell, Grid, squared_distance};
use fieldcraft_terrain::Map;

use crate::draw::Colour;

pub(super) const OPEN: Colour = Colour::rgb(0xfa, 0xf6, 0xe6);
pub(super) const ROCK: Colour = Colour::rgb(0x9c, 0x91, 0x7f);
pub(super) const UNKNOWN: Colour = Colour::rgb(0x45, 0x48, 0x52);
const LIT: Colour = Colour::rgb(0xd2, 0xc9, 0xb6);
const SHADE: Colour = Colour::rgb(0x62, 0x5a, 0x50);

/// The colour of a terrain kind, and whether it looks like something that cannot be crossed.
pub(super) fn look_of(kind: &str) -> (Colour, bool) {
    match kind {
        "ground" => (OPEN, false),
        "road" => (Colour::rgb(0xe6, 0xcd, 0xa2), false),
        "sand" => (Colour::rgb(0xf3, 0xe3, 0xb0), false),
        "mud" => (Colour::rgb(0xd3, 0xbd, 0xa0), false),
        "swamp" => (Colour::rgb(0xbf, 0xd3, 0xc6), false),
        "forest" => (Colour::rgb(0xb9, 0xd3, 0x9f), false),
        "rubble" => (Colour::rgb(0xd4, 0xcd, 0xc3), false),
        "shallows" => (Colour::rgb(0xc5, 0xe2, 0xf0), false),
        "lava" => (Colour::rgb(0xe0, 0x8a, 0x5c), false),
        "water" => (Colour::rgb(0x7d, 0xb0, 0xd2), true),
        "trees" => (Colour::rgb(0x76, 0x8f, 0x6c), true),
        "void" => (Colour::rgb(0x58, 0x54, 0x4e), true),
        "wall" | "cliff" => (ROCK, true),
        _ => (Colour::rgb(0xe2, 0xd9, 0xe8), false),
    }
}

/// The colour that pictures give a terrain kind.
pub fn kind_colour(kind: &str) -> Colour {
    look_of(kind).0
}

/// Whether a terrain kind is coloured as something that cannot be crossed, and so needs no hatching.
pub fn looks_impassable(kind: &str) -> bool {
    look_of(kind).1
}

/// One colour for each cell of `map`, whoever is to cross it.
pub fn land_colours(map: &Map) -> Grid<Colour> {
    let palette: Vec<Colour> = map.kind_names().iter().map(|kind| look_of(kind).0).collect();
    let mut colours = map.kinds().map(|&kind| palette[usize::from(kind)]);
    let depth = squared_distance(&colours.map(|&colour| colour != ROCK));
    let rock_height = |cell: Cell, near: Cell| f64::from(*depth.get(cell).unwrap_or(&depth[near])).sqrt();
    let heights = map.heights().and_then(|heights| Some((heights, span(heights)?)));
    for cell in colours.cells() {
        if map.unknown().is_some_and(|unknown| unknown[cell]) {
            colours[cell] = UNKNOWN;
        } else if colours[cell] == ROCK {
            let rise = |dx: i32, dy: i32| {
                rock_height(cell.offset(dx, dy), cell) - rock_height(cell.offset(-dx, -dy), cell)
            };
            let light = (rise(1, 0) + rise(0, 1) + rise(1, 1)) / 8.0;
            // Thin and ragged rock is shaded gently, or it would look like noise.
            let boldness = (0.25 + rock_height(cell, cell) / 6.0).min(1.0);
            colours[cell] = ROCK.mixed(if light > 0.0 { LIT } else { SHADE }, light.abs() * boldness);
        } else if let Some((heights, (lowest, highest))) = heights {
            colours[cell] =
                colours[cell].mixed(SHADE, 0.25 * f64::from((highest - heights[cell]) / (highest - lowest)));
        }
    }
    colours
}

/// The least and the greatest height, if they differ.
fn span(heights: &Grid<f32>) -> Option<(f32, f32)> {
    let values = heights.values().iter().copied();
    let (lowest, highest) = (values.clone().reduce(f32::min)?, values.reduce(f32::max)?);
    (lowest < highest).then_some((lowest, highest))
}
