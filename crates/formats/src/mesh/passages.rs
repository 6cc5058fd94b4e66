//! Finds the passages of a mesh that its cells close.
//!
//! A flood spreads from the open cells into the closed ones, along the mesh alone. Where it meets itself from two cells
//! that have no short way between them, there is such a passage.

use std::collections::{BTreeMap, VecDeque};

use fieldcraft_raster::{Cell, Flood, Point, Rect};

use super::cover::Cover;
use super::triangle::part_within;

/// A passage is lost if the way round is this many times as long, and this many cells more.
const DETOUR: (i32, i32) = (3, 12);
/// A point of the mesh is moved to an open cell that is up to this many steps away.
const FARTHEST_LANDING: i32 = 4;

/// One triangle's part of one cell.
type Part = (Cell, u32);

/// The open cell that each part of a closed cell near by leads to, and a point in each lost passage.
pub(super) fn trace(cover: &Cover) -> (BTreeMap<Part, Cell>, Vec<Point>) {
    let open = &cover.open;
    let is_fringe = |cell: Cell| !cover.parts(cell).is_empty() && !open[cell];
    let shore = open.cells().filter(|&cell| open[cell] && cell.neighbours4().into_iter().any(is_fringe));
    let parts = shore.flat_map(|cell| cover.parts(cell).iter().map(move |&triangle| (cell, triangle)));
    let mut queue: VecDeque<Part> = parts.collect();
    let mut reached: BTreeMap<Part, (Cell, i32)> = queue.iter().map(|&part| (part, (part.0, 0))).collect();
    let mut lost: Vec<(Point, i32)> = Vec::new();
    while let Some(part) = queue.pop_front() {
        let (source, steps) = reached[&part];
        for next in onward(cover, part).filter(|next| !open[next.0]) {
            let Some(&(other, other_steps)) = reached.get(&next) else {
                reached.insert(next, (source, steps + i32::from(next.0 != part.0)));
                queue.push_back(next);
                continue;
            };
            let (at, through) = (next.0.centre(), steps + other_steps + 1);
            let is_known = || lost.iter().any(|&(known, reach)| known.distance(at) <= reach.into());
            if !has_way(cover, [source, other], DETOUR.0 * through + DETOUR.1) && !is_known() {
                lost.push((at, through + DETOUR.1));
            }
        }
    }
    let near = reached.into_iter().filter(|&(_, (_, steps))| (1..=FARTHEST_LANDING).contains(&steps));
    (near.map(|(part, (source, _))| (part, source)).collect(), lost.into_iter().map(|(at, _)| at).collect())
}

/// The parts of this cell and of the four beside it that the mesh joins to `part`.
fn onward(cover: &Cover, (cell, triangle): Part) -> impl Iterator<Item = Part> {
    let is_close = move |along| part_within(along, cell.centre(), Point::new(1.0, 1.0)).is_some();
    let joined = cover
        .seams_of(triangle)
        .iter()
        .filter(move |seam| is_close(seam.along))
        .map(|seam| seam.triangles[1]);
    joined.chain([triangle]).flat_map(move |other| {
        let cells = cell.neighbours4().into_iter().chain([cell]);
        cells
            .filter(move |&near| cover.parts(near).binary_search(&other).is_ok())
            .map(move |near| (near, other))
    })
}

fn has_way(cover: &Cover, [from, to]: [Cell; 2], longest: i32) -> bool {
    let is_open = |cell: Cell| cover.open.get(cell) == Some(&true);
    let between = Rect::around([from, to]);
    let is_next_door = between.width.max(between.height) <= 2
        && (is_open(Cell::new(from.x, to.y)) || is_open(Cell::new(to.x, from.y)));
    let flood = || {
        Flood::new(between.grown(longest).intersection(cover.open.bounds()), [from], |cell| {
            is_open(cell).then_some(1.0)
        })
    };
    is_next_door || flood().take_while(|&(_, length)| length <= longest.into()).any(|(cell, _)| cell == to)
}
