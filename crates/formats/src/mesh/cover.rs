//! The cells that a floor fills, and the triangles that lie in each.
//!
//! A cell that no unshared side crosses is wholly on the floor or wholly off it. Only the others, at its rim, need work.

use std::collections::BTreeSet;

use fieldcraft_raster::{Cell, Connectivity, Frame, Grid, Point, Rect, label_components, line_cells};
use fieldcraft_terrain::check_size;

use super::floor::Floor;
use super::triangle::{Triangle, bounds_of, part_within};

/// A crack this many cells wide is rounding error: meshes are stored as 32-bit numbers.
const CRACK: f64 = 0.002;
/// Triangles this near to each other meet.
const CONTACT: f64 = 4.0 * CRACK;
/// Two that meet along less than this only touch at a point.
const LEAST_CONTACT: f64 = 0.04;
/// One floor is over another if it reaches this many cells across it, at this many steps above it.
const OVERHANG: f64 = 0.05;
const STOREY: f64 = 5.0;
/// A patch of open ground with fewer cells than this is only the chance of where cells fall.
const LEAST_PATCH: usize = 9;
/// The most parts of triangles in cells, and the most work on them at the rim.
const MOST_PARTS: usize = 1 << 26;
const MOST_WORK: usize = 1 << 27;

/// Two triangles that a unit can walk between, and where.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seam {
    pub triangles: [u32; 2],
    pub along: [Point; 2],
}

/// Positions are in cells, and heights in the mesh's units.
#[derive(Debug)]
pub(super) struct Cover {
    pub frame: Frame,
    pub open: Grid<bool>,
    triangles: Vec<Triangle>,
    /// For each cell, where its triangles end in `parts`.
    ends: Grid<u32>,
    parts: Vec<u32>,
    /// Each both ways round, in order of their triangles.
    seams: Vec<Seam>,
}

impl Cover {
    pub fn new(floor: &Floor, cell_size: f64) -> Result<Self, String> {
        Frame::new(cell_size, Point::default(), false, 1).map_err(|error| error.to_string())?;
        // Cells lie on whole multiples of their size, as the walls of most levels do.
        let [low, high] = floor.bounds.map(|corner| Point::new(corner.x / cell_size, corner.y / cell_size));
        let first = Point::new((low.x + CRACK).floor(), (low.y + CRACK).floor());
        let [width, height] = [high.x - first.x, high.y - first.y]
            .map(|cells| ((cells - CRACK).ceil() as usize).clamp(1, 1 << 30));
        check_size(width, height).map_err(|error| format!("with --cell-size {cell_size}, {error}"))?;
        let frame = Frame::new(cell_size, first * cell_size, floor.y_up, height)
            .map_err(|error| error.to_string())?;

        // Turning the map over turns each triangle round, and its sides with it.
        let (corners, sides) = if floor.y_up { ([0, 2, 1], [2, 1, 0]) } else { ([0, 1, 2], [0, 1, 2]) };
        let in_cells = |it: &Triangle| Triangle {
            corners: corners.map(|corner| frame.to_cells(it.corners[corner])),
            heights: corners.map(|corner| it.heights[corner]),
        };
        let (open, ends) = (Grid::filled(width, height, false), Grid::filled(width, height, 0));
        let triangles = floor.triangles.iter().map(in_cells).collect();
        let mut cover = Self { frame, open, triangles, ends, parts: Vec::new(), seams: Vec::new() };
        cover.sort_into_cells()?;

        let (mut rim, mut work) = (BTreeSet::new(), 0);
        for (index, neighbours) in (0..).zip(&floor.neighbours) {
            for (side, neighbour) in sides.map(|side| neighbours[side]).into_iter().enumerate() {
                let along = cover.triangles[index as usize].side(side);
                match neighbour {
                    Some(other) => cover.seams.push(Seam { triangles: [index, other], along }),
                    None => cover.follow_rim(floor, (index, along), &mut rim, &mut work)?,
                }
            }
        }
        for cell in rim {
            cover.open[cell] = cover.open[cell] && cover.fills(cell, &mut work)?;
        }
        let reversed = |seam: &Seam| Seam { triangles: [seam.triangles[1], seam.triangles[0]], ..*seam };
        cover.seams.extend(cover.seams.iter().map(reversed).collect::<Vec<_>>());
        cover.seams.sort_by_key(|seam| seam.triangles);
        cover.close_small_patches();
        Ok(cover)
    }

    /// The triangles that reach into `cell`.
    pub fn parts(&self, cell: Cell) -> &[u32] {
        let Some(&end) = self.ends.get(cell) else { return &[] };
        let index = cell.y as usize * self.ends.width() + cell.x as usize;
        &self.parts
            [index.checked_sub(1).map_or(0, |before| self.ends.values()[before]) as usize..end as usize]
    }

    pub fn seams_of(&self, triangle: u32) -> &[Seam] {
        let from = &self.seams[self.seams.partition_point(|seam| seam.triangles[0] < triangle)..];
        &from[..from.partition_point(|seam| seam.triangles[0] == triangle)]
    }

    /// The triangle that holds or touches `at`, and the cell that it does so in.
    pub fn locate(&self, at: Point) -> Option<(Cell, u32)> {
        self.nearest_part(at)
            .filter(|&(depth, ..)| depth >= -CONTACT)
            .map(|(_, cell, triangle)| (cell, triangle))
    }

    /// `None` more than a cell or so off the mesh.
    pub fn height_at(&self, at: Point) -> Option<f64> {
        self.nearest_part(at).map(|(.., triangle)| self.triangles[triangle as usize].height_at(at))
    }

    fn nearest_part(&self, at: Point) -> Option<(f64, Cell, u32)> {
        let in_cell = |cell: Cell| {
            self.parts(cell)
                .iter()
                .map(move |&part| (self.triangles[part as usize].least_depth(at), cell, part))
        };
        let own = Some(at.cell())
            .filter(|&cell| (at.x + at.y).is_finite() && self.open.bounds().grown(1).contains(cell))?;
        let around = || own.neighbours8().into_iter().chain([own]).flat_map(in_cell);
        in_cell(own).find(|&(depth, ..)| depth >= 0.0).or_else(|| around().max_by(|a, b| a.0.total_cmp(&b.0)))
    }

    /// Lists each cell's triangles, and opens each cell that has any.
    fn sort_into_cells(&mut self) -> Result<(), String> {
        let (bounds, mut total) = (self.open.bounds(), 0);
        for row in self.triangles.iter().flat_map(|triangle| rows_under(triangle, bounds)) {
            total += row.area().max(1);
            if total > MOST_PARTS {
                return Err("its triangles cross too many cells; give a larger --cell-size".into());
            }
            row.cells().for_each(|cell| self.ends[cell] += 1);
        }
        self.open = self.ends.map(|&count| count > 0);
        let mut start = 0;
        self.ends.values_mut().iter_mut().for_each(|count| start += std::mem::replace(count, start));
        self.parts = vec![0; start as usize];
        for (index, triangle) in (0..).zip(&self.triangles) {
            for cell in rows_under(triangle, bounds).flat_map(Rect::cells) {
                self.parts[self.ends[cell] as usize] = index;
                self.ends[cell] += 1;
            }
        }
        Ok(())
    }

    /// Looks at what lies beyond a side that no triangle shares: nothing, a seam, a ledge, or another floor.
    fn follow_rim(
        &mut self,
        floor: &Floor,
        (index, side): (u32, [Point; 2]),
        rim: &mut BTreeSet<Cell>,
        work: &mut usize,
    ) -> Result<(), String> {
        let (own, heading) = (self.triangles[index as usize], (side[1] - side[0]).direction());
        let inward = Point::new(-heading.y, heading.x);
        let shifted = |by: f64| line_cells(side[0] + inward * by, side[1] + inward * by, self.open.bounds());
        let cells: BTreeSet<Cell> = [-CONTACT, 0.0, CONTACT].into_iter().flat_map(shifted).collect();
        for &cell in &cells {
            let Some(part) = part_within(side, cell.centre(), Point::new(0.5 + CONTACT, 0.5 + CONTACT))
            else {
                continue;
            };
            let near = cell.neighbours4().into_iter().filter(|next| cells.contains(next)).chain([cell]);
            let others: BTreeSet<u32> =
                near.flat_map(|near| self.parts(near)).copied().filter(|&it| it != index).collect();
            spend(work, 1 + others.len())?;
            for other in others {
                let triangle = self.triangles[other as usize];
                let along =
                    triangle.part_of(part, CONTACT).filter(|[from, to]| from.distance(*to) >= LEAST_CONTACT);
                let Some(along) = along else { continue };
                let gap = |at: Point| (own.height_at(at) - triangle.height_at(at)).abs();
                let under = (along[0] + along[1]) * 0.5 + inward * OVERHANG;
                if gap(under) > STOREY * floor.step
                    && [own, triangle].iter().all(|it| it.least_depth(under) > 0.0)
                {
                    return Err(self.overlap(floor, under, [own, triangle]));
                }
                if along.iter().any(|&end| gap(end) <= floor.step) {
                    self.seams.push(Seam { triangles: [index, other], along });
                }
                if along.iter().any(|&end| gap(end) > floor.step) {
                    self.open[cell] = false;
                }
            }
        }
        rim.extend(cells);
        Ok(())
    }

    fn overlap(&self, floor: &Floor, at: Point, triangles: [Triangle; 2]) -> String {
        let rounded = |value: f64| (value * 100.0).round() / 100.0;
        let [a, b] = triangles.map(|triangle| triangle.height_at(at));
        let [x, y, z] = floor.up.join(self.frame.to_world(at), a.min(b)).map(rounded);
        let (low, high) = (rounded(a.min(b)), rounded(a.max(b)));
        format!(
            "floors at heights {low} and {high} overlap at ({x}, {y}, {z}); pick one with --height-range LOW,HIGH"
        )
    }

    /// Whether the triangles of `cell` leave none of it bare.
    fn fills(&self, cell: Cell, work: &mut usize) -> Result<bool, String> {
        let corner = |(x, y): (f64, f64)| cell.centre() + Point::new(x, y) * (0.5 - CRACK);
        let mut bare = vec![[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner).to_vec()];
        for &part in self.parts(cell) {
            spend(work, bare.len())?;
            for piece in std::mem::take(&mut bare) {
                self.triangles[part as usize].take_from(piece, CRACK / 2.0, &mut bare);
            }
        }
        Ok(bare.is_empty())
    }

    fn close_small_patches(&mut self) {
        let patches = label_components(&self.open, Connectivity::Four);
        let areas = patches.areas();
        let least = areas.iter().copied().fold(1, usize::max).min(LEAST_PATCH);
        self.open = patches.labels.map(|&label| areas[label as usize] >= least);
    }
}

fn spend(work: &mut usize, more: usize) -> Result<(), String> {
    *work += more;
    if *work > MOST_WORK {
        Err("too many of its triangles meet in one cell; give a smaller --cell-size".into())
    } else {
        Ok(())
    }
}

/// Row by row, the cells of `bounds` that a triangle reaches into by more than a crack.
fn rows_under(triangle: &Triangle, bounds: Rect) -> impl Iterator<Item = Rect> {
    let entered =
        |low: f64, high: f64| (low + 0.5 + CRACK).floor() as i32..(high + 0.5 - CRACK).ceil() as i32;
    let [low, high] = triangle.bounds();
    entered(low.y, high.y).map(move |y| {
        let (centre, half) = (Point::new(low.x, y.into()), Point::new(f64::MAX, 0.5 - CRACK));
        let [left, right] =
            bounds_of((0..3).filter_map(|side| part_within(triangle.side(side), centre, half)).flatten());
        let columns = entered(left.x, right.x);
        Rect::new(columns.start, y, columns.len() as i32, 1).intersection(bounds)
    })
}
