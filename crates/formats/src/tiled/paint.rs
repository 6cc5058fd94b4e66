//! Draws a Tiled map on cells. Floors come first, then terrain kinds in layer order, then walls over all.

use std::collections::BTreeMap;

use fieldcraft_raster::{Cell, Grid, Point, Rect};
use fieldcraft_terrain::{Map, check_size};

use super::document::{Document, Layer};
use super::object::Object;
use super::rules::Rules;
use super::tileset::{ID_BITS, Tile};
use crate::stencil::{Figure, Stencil};
use crate::tiling::Lattice;
use crate::{LoadedMap, Tiling};

const GROUND: u8 = 0;
const WALL: u8 = 1;
const VOID: u8 = 2;
/// Cells across a hexagon or a diamond: the usual number, and the least that keeps neighbours joined.
const STAGGERED_CELLS: u32 = 8;
const LEAST_STAGGERED_CELLS: u32 = 6;
const MOST_CELLS_PER_TILE: u32 = 64;
/// A cell is part of every staggered tile under one of these points, so that walls which touch leave no gap.
const STAGGERED_PROBES: [[f64; 2]; 6] =
    [[-0.4, -0.3], [0.0, -0.3], [0.4, -0.3], [-0.4, 0.3], [0.0, 0.3], [0.4, 0.3]];

pub fn paint(document: &Document, rules: &Rules, cells_per_tile: Option<u32>) -> Result<LoadedMap, String> {
    let tiles = document.bounds.map_or_else(|| used_tiles(document), Ok)?;
    let (tiling, width, height) = fit(document.lattice, tiles, cells_per_tile)?;
    let blank = if rules.has_floors() { VOID } else { GROUND };
    let kinds = Grid::filled(width, height, blank);
    let names = ["ground", "wall", "void"].map(String::from).to_vec();
    let mut painter =
        Painter { document, rules, tiling, stencil: Stencil::new(kinds.bounds()), kinds, names };
    for pass in [Pass::Floors, Pass::Kinds, Pass::Walls] {
        for layer in &document.layers {
            painter
                .paint_layer(layer, pass)
                .map_err(|cause| format!("layer {:?}: {cause}", layer.names.join("/")))?;
        }
    }
    let Painter { mut kinds, names, .. } = painter;
    if document.lattice.stagger.is_some() {
        let is_outside = |cell: &Cell| {
            STAGGERED_PROBES
                .iter()
                .any(|&probe| !tiles.contains(tiling.tile_at(cell.centre() + probe.into())))
        };
        for cell in kinds.cells().filter(is_outside) {
            kinds[cell] = VOID;
        }
    }
    let cells_are_tiles = tiling.corner == Point::default() && tiling.cell == document.lattice.tile;
    let map = Map::from_kinds(kinds, names).map_err(|error| error.to_string())?;
    Ok(LoadedMap { tiling: (!cells_are_tiles).then_some(tiling), ..LoadedMap::of(map) })
}

/// The smallest box around the tiles of an infinite map.
fn used_tiles(document: &Document) -> Result<Rect, String> {
    let tiles = document.layers.iter().flat_map(Layer::tiles).map(|(at, _)| Rect::new(at.x, at.y, 1, 1));
    tiles
        .reduce(|all, one| all.union(one))
        .ok_or_else(|| "the map is infinite and has no tiles, so it has no size".into())
}

/// Lays cells over `tiles`, and counts their columns and rows.
fn fit(lattice: Lattice, tiles: Rect, cells_per_tile: Option<u32>) -> Result<(Tiling, usize, usize), String> {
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    Floors,
    Kinds,
    Walls,
}

struct Painter<'a> {
    document: &'a Document,
    rules: &'a Rules,
    tiling: Tiling,
    stencil: Stencil,
    kinds: Grid<u8>,
    names: Vec<String>,
}

impl Painter<'_> {
    fn paint_layer(&mut self, layer: &Layer, pass: Pass) -> Result<(), String> {
        let (document, rules) = (self.document, self.rules);
        // An isometric layer's offset only lifts it on the screen.
        let offset = if document.diamond.is_some() { Point::default() } else { layer.offset };
        let blocks = rules.layer_blocks(layer);
        let shaped = |tile: &Tile| pass == Pass::Walls && rules.uses_shapes() && !tile.shapes.is_empty();
        let mut coats = BTreeMap::new();
        for (id, tile) in layer.used.iter().filter_map(|&id| Some((id, document.tilesets.tile(id)?))) {
            let is_wall = blocks || shaped(tile) || rules.tile_blocks(id, tile);
            if let Some(kind) = self.coat(layer, pass, rules.kind(&tile.properties, layer), is_wall)? {
                coats.insert(id, (kind, tile));
            }
        }
        for (at, gid) in layer.tiles().take_while(|_| !coats.is_empty()) {
            match coats.get(&(gid & ID_BITS)) {
                Some((_, tile)) if shaped(tile) => self.paint_shapes(at, gid, tile, offset)?,
                Some(&(kind, _)) => self.paint_tile(at, offset, kind),
                None => {}
            }
        }
        for object in &layer.objects {
            let picked = |(gid, tile): &(u32, std::rc::Rc<Tile>)| {
                shaped(tile) || rules.tile_blocks(gid & ID_BITS, tile)
            };
            let is_wall =
                blocks || rules.marks(&object.properties) || object.tile.as_ref().is_some_and(picked);
            if let Some(kind) = self.coat(layer, pass, rules.kind(&object.properties, layer), is_wall)? {
                self.paint_object(object, offset, kind)?;
            }
        }
        Ok(())
    }

    /// The kind that a tile or object paints in this pass, if any.
    fn coat(
        &mut self,
        layer: &Layer,
        pass: Pass,
        kind: Option<&str>,
        is_wall: bool,
    ) -> Result<Option<u8>, String> {
        let name = match (pass, kind) {
            (Pass::Floors, _) => return Ok(self.rules.is_floor(layer).then_some(GROUND)),
            (Pass::Walls, _) => return Ok(is_wall.then_some(WALL)),
            (Pass::Kinds, None) => return Ok(None),
            (Pass::Kinds, Some(name)) => name.to_lowercase(),
        };
        let index = self.names.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.names.push(name);
            self.names.len() - 1
        });
        u8::try_from(index).map(Some).map_err(|_| "there are more than 256 terrain kinds".into())
    }

    fn paint_tile(&mut self, at: Cell, offset: Point, kind: u8) {
        let Tiling { lattice, .. } = self.tiling;
        let corner = lattice.corner_of(at) + offset;
        let last_cell = Point::new(self.kinds.width() as f64 - 1.0, self.kinds.height() as f64 - 1.0);
        let [first, last] = [corner, corner + lattice.tile].map(|pixel| {
            let Point { x, y } = self.tiling.to_cells(pixel);
            Point::new(x.clamp(0.0, last_cell.x), y.clamp(0.0, last_cell.y)).cell()
        });
        let probes: &[[f64; 2]] =
            if lattice.stagger.is_some() && kind != GROUND { &STAGGERED_PROBES } else { &[[0.0; 2]] };
        for cell in Rect::new(first.x, first.y, last.x - first.x + 1, last.y - first.y + 1).cells() {
            let tile_under = |probe: [f64; 2]| {
                lattice.tile_at(self.tiling.to_pixels(cell.centre() + probe.into()) - offset)
            };
            if probes.iter().any(|&probe| tile_under(probe) == at) {
                self.kinds[cell] = kind;
            }
        }
    }

    /// A tile's image stands on the bottom left corner of the box around its place.
    fn paint_shapes(&mut self, at: Cell, gid: u32, tile: &Tile, offset: Point) -> Result<(), String> {
        let lattice = self.tiling.lattice;
        let middle = lattice.corner_of(at) + lattice.tile * 0.5 + offset;
        let on_screen = self.document.diamond.unwrap_or(lattice.tile);
        let image_corner = Point::new(-on_screen.x / 2.0, on_screen.y / 2.0 - tile.size.y);
        tile.shapes_at(gid, tile.size).try_for_each(|shape| {
            self.paint_figure(&shape.moved(|point| middle + self.off_screen(image_corner + point)), WALL)
        })
    }

    fn paint_object(&mut self, object: &Object, offset: Point, kind: u8) -> Result<(), String> {
        if object.tile.is_none() {
            return object
                .figure()
                .map_or(Ok(()), |figure| self.paint_figure(&figure.moved(|at| at + offset), kind));
        }
        let usual_anchor = Point::new(if self.document.diamond.is_some() { 0.5 } else { 0.0 }, 1.0);
        object.tile_figures(usual_anchor, kind == WALL && self.rules.uses_shapes()).iter().try_for_each(
            |figure| {
                self.paint_figure(
                    &figure.moved(|point| object.position + offset + self.off_screen(point)),
                    kind,
                )
            },
        )
    }

    /// A displacement on the screen, in the map's own pixels.
    fn off_screen(&self, screen: Point) -> Point {
        let Some(diamond) = self.document.diamond else { return screen };
        let across = screen.x * diamond.y / diamond.x;
        Point::new(screen.y + across, screen.y - across)
    }

    fn paint_figure(&mut self, in_pixels: &Figure, kind: u8) -> Result<(), String> {
        for cell in self.stencil.cut(&in_pixels.moved(|pixel| self.tiling.to_cells(pixel)))? {
            self.kinds[cell] = kind;
        }
        Ok(())
    }
}
