//! Navigation meshes: walkable triangles, laid on cells.
//!
//! Stages: `obj` or `gltf` gives the triangles, `floor` looks down on them, `cover` finds the cells that they fill, and
//! `passages` finds the ways that those cells lose.
//!
//! Invariant: a cell is open only if the mesh covers all of it with no ledge, so no route leaves the mesh.

mod cover;
mod floor;
mod gltf;
mod obj;
mod passages;
mod triangle;

use std::collections::BTreeMap;
use std::sync::Arc;

use fieldcraft_raster::{Cell, Frame, Grid, Point, line_cells, nearest};
use fieldcraft_terrain::Map;

use self::cover::Cover;
use self::floor::Floor;
use crate::files::Source;
use crate::{Files, LoadedMap, MapError, ReadOptions, Up};

const MAX_TRIANGLES: usize = 1 << 22;
/// With no cell size given, the first one tried puts at least this many cells along the mesh.
const USUAL_CELLS_ALONG: f64 = 256.0;
/// A smaller cell size is tried only while the map stays within this many cells.
const MOST_CELLS_TRIED: usize = 1 << 22;

/// Three corners, each as x, y and z.
type Corners = [[f64; 3]; 3];

/// Converts between a map's cells and the coordinates of the mesh that it was read from.
#[derive(Clone, Debug)]
pub struct MeshSpace(Arc<Laid>);

/// A mesh on cells of one size.
#[derive(Debug)]
struct Laid {
    up: Up,
    cover: Cover,
    /// For a triangle's part in a closed cell, the open cell close by that it leads to.
    landings: BTreeMap<(Cell, u32), Cell>,
    /// A point in each passage that the cells close.
    lost: Vec<Point>,
}

/// Lays walkable triangles on cells. Each of `triangles` is three indices into `vertices`.
///
/// Of `options` it takes `up`, `cell_size`, `y_up`, `height_range` and `step`.
///
/// ```
/// use fieldcraft_formats::{ReadOptions, read_mesh};
///
/// // A slope, with y up.
/// let vertices = [[0.0, 0.0, 0.0], [8.0, 2.0, 0.0], [8.0, 2.0, 4.0], [0.0, 0.0, 4.0]];
/// let level = read_mesh(&vertices, &[[0, 1, 2], [0, 2, 3]], &ReadOptions::default())?;
/// let space = level.mesh.expect("it is a mesh");
/// let cells = space.to_cells([4.0, 1.0, 2.0]).expect("it is on the mesh");
/// assert_eq!(space.to_mesh(cells), [4.0, 1.0, 2.0]);
/// # Ok::<(), fieldcraft_formats::MapError>(())
/// ```
pub fn read_mesh(
    vertices: &[[f64; 3]],
    triangles: &[[u32; 3]],
    options: &ReadOptions,
) -> Result<LoadedMap, MapError> {
    let corners = triangles.iter().enumerate().map(|(index, corners)| {
        match corners.map(|it| vertices.get(it as usize)) {
            [Some(&a), Some(&b), Some(&c)] => Ok([a, b, c]),
            _ => Err(format!("triangle {index} is {corners:?}, but there are {} vertices", vertices.len())),
        }
    });
    let corners: Result<Vec<Corners>, String> = corners.collect();
    corners.and_then(|corners| load(&corners, options)).map_err(|cause| MapError::new("the mesh", cause))
}

pub(crate) fn read_obj(source: &Source, options: &ReadOptions) -> Result<LoadedMap, MapError> {
    load(&obj::triangles(&source.text()?, options.up.unwrap_or_default())?, options)
        .map_err(|cause| source.fault(cause))
}

pub(crate) fn read_gltf(
    source: &Source,
    files: &dyn Files,
    options: &ReadOptions,
) -> Result<LoadedMap, MapError> {
    load(&gltf::triangles(source, files)?, options).map_err(|cause| source.fault(cause))
}

fn too_many_triangles() -> String {
    format!("it has over {MAX_TRIANGLES} triangles, which is the limit")
}

fn load(triangles: &[Corners], options: &ReadOptions) -> Result<LoadedMap, String> {
    let floor = Floor::new(triangles, options)?;
    let usual = libm::exp2(libm::log2(floor.longer_side() / USUAL_CELLS_ALONG).floor());
    let given = options.cell_size;
    let mut best = Laid::new(&floor, given.unwrap_or(usual))?;
    let (mut size, mut enough) = (best.cell_size(), None);
    while !best.lost.is_empty() && enough.is_none() && floor.cells_at(size / 2.0) <= MOST_CELLS_TRIED as f64 {
        size /= 2.0;
        let finer = Laid::new(&floor, size)?;
        enough = finer.lost.is_empty().then_some(size);
        if given.is_none() && finer.lost.len() < best.lost.len() {
            best = finer;
        }
    }
    let mut notes = Vec::new();
    if given.is_none() {
        notes.push(format!("read with cells of {}, which --cell-size changes", best.cell_size()));
    }
    if let Some(&first) = best.lost.first() {
        let [x, y, z] = best.to_mesh(first).map(|value| (value * 100.0).round() / 100.0);
        let others =
            if best.lost.len() > 1 { format!(" and {} more", best.lost.len() - 1) } else { String::new() };
        let cure = enough.map_or(format!("even --cell-size {size} is too large"), |size| {
            format!("--cell-size {size} keeps all")
        });
        notes.push(format!(
            "cells of {} close the passage at ({x}, {y}, {z}){others}; {cure}",
            best.cell_size()
        ));
    }
    if !best.cover.open.values().contains(&true) {
        return Err(format!("no cell of {} lies wholly on it; give a smaller --cell-size", best.cell_size()));
    }
    let mut map = Map::from_passable(&best.cover.open);
    map.set_heights(best.heights()).map_err(|error| error.to_string())?;
    Ok(LoadedMap { frame: best.cover.frame, notes, mesh: Some(MeshSpace(best.into())), ..LoadedMap::of(map) })
}

impl Laid {
    fn new(floor: &Floor, cell_size: f64) -> Result<Self, String> {
        let cover = Cover::new(floor, cell_size)?;
        let (landings, lost) = passages::trace(&cover);
        Ok(Self { up: floor.up, cover, landings, lost })
    }

    fn cell_size(&self) -> f64 {
        self.cover.frame.length_to_world(1.0)
    }

    /// In cells. A closed cell has the height of the nearest open one.
    fn heights(&self) -> Grid<f32> {
        let open = &self.cover.open;
        let height = |cell: Cell| self.cover.height_at(cell.centre()).unwrap_or(0.0) / self.cell_size();
        let own =
            Grid::from_fn(
                open.width(),
                open.height(),
                |cell| if open[cell] { height(cell) as f32 } else { 0.0 },
            );
        nearest(open).map(|cell| cell.map_or(0.0, |cell| own[cell]))
    }

    fn to_mesh(&self, point: Point) -> [f64; 3] {
        self.up.join(self.cover.frame.to_world(point), self.cover.height_at(point).unwrap_or(0.0))
    }
}

impl MeshSpace {
    /// The axis that points up.
    pub fn up(&self) -> Up {
        self.0.up
    }

    /// Converts the other two axes, and lengths.
    pub fn frame(&self) -> Frame {
        self.0.cover.frame
    }

    /// The point of the mesh at a position in cells. Well off the mesh, its height is 0.
    pub fn to_mesh(&self, point: Point) -> [f64; 3] {
        self.0.to_mesh(point)
    }

    /// Where a unit that stands at `point` is on the map. Its height is not looked at.
    ///
    /// By the mesh's rim, where cells are closed, that is the centre of an open cell which the mesh joins it to. It is
    /// `None` off the mesh, and far along a part that is narrower than a cell.
    pub fn to_cells(&self, point: [f64; 3]) -> Option<Point> {
        let Laid { up, cover, landings, .. } = &*self.0;
        let at = cover.frame.to_cells(up.split(point).0);
        let (cell, triangle) = cover.locate(at)?;
        if cover.open[cell] && cell == at.cell() {
            return Some(at);
        }
        Some(if cover.open[cell] { cell } else { *landings.get(&(cell, triangle))? }.centre())
    }

    /// A walk through `points` as points of the mesh, with more between them wherever the ground bends.
    pub fn drape(&self, points: &[Point]) -> Vec<[f64; 3]> {
        /// The most cells that a leg may pass above or below the ground.
        const SAG: f64 = 0.25;
        let height = |at: Point| self.0.cover.height_at(at).unwrap_or(0.0) / self.0.cell_size();
        let (mut draped, mut ahead) = (Vec::new(), points.iter().rev().copied().collect::<Vec<_>>());
        while let Some(from) = ahead.pop() {
            draped.push(self.to_mesh(from));
            while let Some(&to) = ahead.last() {
                let (steps, low, rise) =
                    (line_cells(from, to, self.0.cover.open.bounds()).len(), height(from), height(to));
                let samples = (1..steps).map(|step| step as f64 / steps as f64).map(|share| {
                    let at = from + (to - from) * share;
                    ((height(at) - low - (rise - low) * share).abs(), at)
                });
                match samples.max_by(|a, b| a.0.total_cmp(&b.0)) {
                    Some((sag, at)) if sag > SAG && from.distance(to) > 1.0 => ahead.push(at),
                    _ => break,
                }
            }
        }
        draped
    }
}
