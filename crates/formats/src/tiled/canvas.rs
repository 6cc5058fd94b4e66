//! Which tiles of a Tiled map become cells, and how many.

use fieldcraft_raster::{Cell, Point, Rect};
use fieldcraft_terrain::check_size;

use super::document::{Document, FARTHEST_TILE, Layer};
use super::rules::Rules;
use crate::Tiling;
use crate::tiling::Lattice;

/// Cells across a hexagon or a diamond: the usual number, and the least that keeps neighbours joined.
const STAGGERED_CELLS: u32 = 8;
const LEAST_STAGGERED_CELLS: u32 = 6;
const MOST_CELLS_PER_TILE: u32 = 64;

/// The smallest box around the tiles of an infinite map, and around the objects that are its floor.
/// With neither, the box around all its objects.
pub fn used_tiles(document: &Document, rules: &Rules) -> Result<Rect, String> {
    /// Keeps a corner that lies on the edge of a tile from claiming the next one. In pixels.
    const INSET: f64 = 1e-3;
    let Document { view, layers, .. } = document;
    let tile_under = |pixel: Point| {
        let within = |value: f64, side: f64| {
            value.clamp(-side * f64::from(FARTHEST_TILE), side * f64::from(FARTHEST_TILE))
        };
        let size = view.lattice.tile;
        Rect::of_cell(view.lattice.tile_at(Point::new(within(pixel.x, size.x), within(pixel.y, size.y))))
    };
    let of_tiles = |layer: &Layer| {
        let shift = view.lattice.tile * 0.5 + layer.offset - Point::new(INSET, INSET);
        layer.tiles().map(|(at, _)| tile_under(view.lattice.corner_of(at) + shift)).reduce(Rect::union)
    };
    let of_objects = |layer: &Layer| {
        let figures = layer.objects.iter().flat_map(|object| view.figures(object, false));
        let boxes = figures.filter_map(|figure| figure.bounds()).map(|[least, most]| {
            let inset = Point::new(INSET, INSET);
            tile_under(least + layer.offset + inset).union(tile_under(most + layer.offset - inset))
        });
        boxes.reduce(Rect::union)
    };
    let floors = layers.iter().filter(|layer| rules.is_floor(layer)).filter_map(of_objects);
    let ground = layers.iter().filter_map(of_tiles).chain(floors).reduce(Rect::union);
    ground
        .or_else(|| layers.iter().filter_map(of_objects).reduce(Rect::union))
        .ok_or_else(|| "the map is infinite and empty, so it has no size".into())
}

/// Lays cells over `tiles`, and counts their columns and rows.
pub fn fit(
    lattice: Lattice,
    tiles: Rect,
    cells_per_tile: Option<u32>,
) -> Result<(Tiling, usize, usize), String> {
    let (usual, least) =
        if lattice.stagger.is_some() { (STAGGERED_CELLS, LEAST_STAGGERED_CELLS) } else { (1, 1) };
    let across = cells_per_tile.unwrap_or(usual);
    if !(least..=MOST_CELLS_PER_TILE).contains(&across) {
        return Err(format!("--cells-per-tile must be from {least} to {MOST_CELLS_PER_TILE} for this map"));
    }
    let (first, count) =
        (Cell::new(tiles.x, tiles.y).centre(), Cell::new(tiles.width, tiles.height).centre());
    let times = |one: Point, other: Point| Point::new(one.x * other.x, one.y * other.y);
    let (pitch, overhang, unit) = match lattice.stagger {
        None => (lattice.tile, Point::default(), lattice.tile),
        Some(stagger) => {
            let (tile, rows) = (stagger.upright(lattice.tile), stagger.pitch(lattice.tile));
            // Tiles drawn squashed become regular again, so that a step is as long in every direction.
            let regular_rows = if stagger.side > 0.0 { 3_f64.sqrt() / 2.0 } else { 0.5 };
            let upright = |x, y| stagger.upright(Point::new(x, y));
            (
                upright(tile.x, rows),
                upright(tile.x / 2.0, tile.y - rows),
                upright(tile.x, rows / regular_rows),
            )
        }
    };
    let cell = Point::new(unit.x / f64::from(across), unit.y / f64::from(across));
    let size = times(count, pitch) + overhang;
    let cells = |pixels: f64, cell: f64| (pixels / cell - 1e-6).ceil() as usize;
    let (width, height) = (cells(size.x, cell.x), cells(size.y, cell.y));
    if width == 0 || height == 0 {
        return Err("the map has no cells".into());
    }
    check_size(width, height).map_err(|error| format!("at {across} cells a tile, {error}"))?;
    Ok((Tiling { lattice, corner: times(first, pitch), cell }, width, height))
}
