//! Draws a Tiled map on cells. Floors come first, then terrain kinds in layer order, then walls over all.

use std::collections::BTreeMap;

use fieldcraft_raster::{Cell, Grid, Point, Rect};
use fieldcraft_terrain::Map;

use super::canvas::{fit, used_tiles};
use super::document::{Document, Layer};
use super::properties::Properties;
use super::rules::Rules;
use super::tileset::{Flips, ID_BITS, Tile};
use crate::stencil::{Figure, Ink, Stencil};
use crate::{LoadedMap, Tiling};

const GROUND: u8 = 0;
const WALL: u8 = 1;
const VOID: u8 = 2;
/// A cell is part of every staggered tile under one of these points, so that walls which touch leave no gap.
const STAGGERED_PROBES: [[f64; 2]; 6] =
    [[-0.4, -0.3], [0.0, -0.3], [0.4, -0.3], [-0.4, 0.3], [0.0, 0.3], [0.4, 0.3]];

pub fn paint(document: &Document, rules: &Rules, cells_per_tile: Option<u32>) -> Result<LoadedMap, String> {
    let tiles = document.bounds.map_or_else(|| used_tiles(document, rules), Ok)?;
    let lattice = document.view.lattice;
    let (tiling, width, height) = fit(lattice, tiles, cells_per_tile)?;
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
    if lattice.stagger.is_some() {
        let is_outside = |cell: &Cell| {
            STAGGERED_PROBES
                .iter()
                .any(|&probe| !tiles.contains(tiling.tile_at(cell.centre() + probe.into())))
        };
        for cell in kinds.cells().filter(is_outside) {
            kinds[cell] = VOID;
        }
    }
    let cells_are_tiles = tiling.corner == Point::default() && tiling.cell == lattice.tile;
    let map = Map::from_kinds(kinds, names).map_err(|error| error.to_string())?;
    let mut loaded = LoadedMap { tiling: (!cells_are_tiles).then_some(tiling), ..LoadedMap::of(map) };
    if tiling.corner != Point::default() {
        let first = Cell::new(tiles.x, tiles.y);
        loaded
            .notes
            .push(format!("the map is infinite, and its cells are counted from the corner of tile {first}"));
    }
    Ok(loaded)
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
        let by_shapes = |tile: &Tile| pass == Pass::Walls && rules.uses_shapes() && !tile.shapes.is_empty();
        let mut coats = BTreeMap::new();
        for (id, tile) in layer.used.iter().filter_map(|&id| Some((id, document.tilesets.tile(id)?))) {
            if let Some(kind) = self.coat(layer, pass, Some(id), &tile.properties, by_shapes(tile))? {
                coats.insert(id, (kind, tile));
            }
        }
        for (at, gid) in layer.tiles().take_while(|_| !coats.is_empty()) {
            match coats.get(&(gid & ID_BITS)) {
                Some(&(kind, tile)) if by_shapes(tile) => {
                    let place = document.view.tile_in_layer(tile, Flips(gid), at).shifted(layer.offset);
                    for shape in &tile.shapes {
                        self.paint_figure(shape, |point| place.apply(point), kind)?;
                    }
                }
                Some(&(kind, _)) => self.paint_tile(at, layer.offset, kind),
                None => {}
            }
        }
        for object in &layer.objects {
            let by_shapes = object.tile.as_ref().is_some_and(|placed| by_shapes(&placed.tile));
            if let Some(kind) =
                self.coat(layer, pass, document.tile_id(object), &object.properties, by_shapes)?
            {
                for figure in document.view.figures(object, by_shapes) {
                    self.paint_figure(&figure, |point| point + layer.offset, kind)?;
                }
            }
        }
        Ok(())
    }

    /// The kind that a tile or object paints in this pass, if any.
    fn coat(
        &mut self,
        layer: &Layer,
        pass: Pass,
        tile_id: Option<u32>,
        properties: &Properties,
        by_shapes: bool,
    ) -> Result<Option<u8>, String> {
        let rules = self.rules;
        let name = match (pass, rules.kind(properties, layer)) {
            (Pass::Floors, _) => return Ok(rules.is_floor(layer).then_some(GROUND)),
            (Pass::Walls, _) => {
                return Ok((by_shapes || rules.blocks(tile_id, properties, layer)).then_some(WALL));
            }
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

    fn paint_figure(
        &mut self,
        figure: &Figure,
        to_pixels: impl Fn(Point) -> Point,
        kind: u8,
    ) -> Result<(), String> {
        let ink = if kind == WALL { Ink::Wall } else { Ink::Terrain };
        for cell in self.stencil.cut(&figure.moved(|point| self.tiling.to_cells(to_pixels(point))), ink)? {
            self.kinds[cell] = kind;
        }
        Ok(())
    }
}
