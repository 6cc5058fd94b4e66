//! The mesh that has the table of distances. It is never edited, and on a map with too many obstacles for a table it
//! leaves out the small ones.
//!
//! Invariant: every wall of the guide is a wall of the map, or lies in one of its dents or breaches. So no route that
//! keeps clear of the breaches is much shorter than the guide's, whatever has been built since.

use std::cmp::Reverse;
use std::sync::Arc;

use fieldcraft_raster::{Cell, Connectivity, Grid, LabelledRuns, Point, Rect};

use super::Mesh;
use super::funnel::Post;
use super::gate_search::{bends_by_table, length_round};
use super::table::{Table, most_rows};
use crate::walls::Walls;

/// An obstacle of fewer cells than this is always left out, if any is.
const LEAST_AREA: usize = 20;
/// About how many rows of the table an obstacle takes, and a second guess for when those are too few.
const ROWS_PER_OBSTACLE: [usize; 2] = [10, 40];
/// An opening in one face of a wall is only a dent up to this many cells a side.
const DEEPEST_DENT: i32 = 4;
/// With more openings than this, the guide is not worth keeping up.
const MOST_OPENINGS: usize = 1 << 14;

#[derive(Clone, Debug, Default)]
pub(crate) struct Guide {
    chart: Option<Arc<(Mesh, Walls)>>,
    /// Whether its walls are just the map's.
    is_exact: bool,
    /// Where its walls have been opened, and no route gains much. No opening touches another.
    dents: Vec<Rect>,
    /// Where they have been opened right through, or deeply.
    breaches: Vec<Rect>,
}

/// A way to follow, and about the least length that any route has.
pub(super) struct Advice {
    pub way: Vec<Post>,
    pub least: f64,
}

impl Guide {
    /// `mesh` must be new. It shares its patches with the guide if it is small enough to be one.
    pub fn new(passable: &Grid<bool>, walls: &Walls, mesh: &mut Mesh) -> Self {
        let cells = passable.values().len();
        if let table @ Some(_) = Table::new(mesh, cells) {
            let chart = Some(Arc::new((Mesh { table, ..mesh.clone() }, walls.clone())));
            return Self { chart, is_exact: true, ..Self::default() };
        }
        let obstacles = LabelledRuns::of(passable, false, Connectivity::Eight);
        let mut areas = vec![0; obstacles.count()];
        obstacles.iter().for_each(|(run, obstacle)| areas[obstacle as usize] += run.area());
        let mut largest = areas.clone();
        largest.sort_unstable_by_key(|&area| Reverse(area));
        let chart = ROWS_PER_OBSTACLE.into_iter().find_map(|rows| {
            let least = largest.get(most_rows(cells) / rows).map_or(0, |area| area + 1).max(LEAST_AREA);
            largest.last().filter(|&&smallest| smallest < least)?;
            let mut cleared = passable.clone();
            for (run, _) in obstacles.iter().filter(|&(_, obstacle)| areas[obstacle as usize] < least) {
                cleared.row_mut(run.y as usize)[run.rect().columns()].fill(true);
            }
            let walls = Walls::new(&cleared);
            let mut mesh = Mesh::new(&walls);
            mesh.table = Some(Table::new(&mut mesh, cells)?);
            Some(Arc::new((mesh, walls)))
        });
        Self { chart, ..Self::default() }
    }

    /// Its mesh, while that is the map's own.
    pub(super) fn exact(&self) -> Option<&Mesh> {
        self.chart.as_ref().filter(|_| self.is_exact).map(|chart| &chart.0)
    }

    /// Takes note of an edit, which has `opened` these cells.
    pub fn edit(&mut self, opened: impl Iterator<Item = Cell>) {
        self.is_exact = false;
        let Some((_, walls)) = self.chart.as_deref() else { return };
        for cell in opened.filter(|cell| walls.rows.get(cell.x, cell.y)) {
            let (mut opening, mut before) = (Rect::of_cell(cell), Rect::default());
            while opening != before {
                before = opening;
                for known in [&mut self.dents, &mut self.breaches] {
                    opening = known
                        .extract_if(.., |other| other.overlaps(before.grown(1)))
                        .fold(opening, Rect::union);
                }
            }
            if is_dent(walls, opening) { &mut self.dents } else { &mut self.breaches }.push(opening);
            if self.dents.len() + self.breaches.len() > MOST_OPENINGS {
                return *self = Self::default();
            }
        }
    }

    /// The guide's own way, unless a breach might be a short cut. Failing that it is the straight line.
    pub(super) fn advise(&self, ends @ [from, to]: [Point; 2], radius: f64, tolerance: f64) -> Advice {
        let straight = Advice { way: Vec::new(), least: from.distance(to) };
        let way = self.chart.as_deref().and_then(|(mesh, walls)| bends_by_table(mesh, walls, ends, radius));
        let Some(way) = way else { return straight };
        let length = length_round(from, &way, to);
        let by_breach = self.breaches.iter().map(|&breach| gap(from, breach) + gap(to, breach));
        let least = by_breach.fold(length, f64::min).max(straight.least);
        Advice { way: if length <= tolerance * least { way } else { Vec::new() }, least }
    }
}

fn gap(at: Point, rect: Rect) -> f64 {
    let outside = |offset: f64, cells: i32| (offset.abs() - f64::from(cells) / 2.0).max(0.0);
    let offset = at - rect.centre();
    Point::new(outside(offset.x, rect.width), outside(offset.y, rect.height)).length()
}

/// Whether `opening` is shut in by `walls`, or is small and has open ground along one stretch of its rim only.
fn is_dent(walls: &Walls, opening: Rect) -> bool {
    let [left, top, right, bottom] = [opening.x - 1, opening.y - 1, opening.right(), opening.bottom()];
    let rim = (left..right).map(|x| (x, top)).chain((top..bottom).map(|y| (right, y)));
    let rim = rim
        .chain((left + 1..=right).rev().map(|x| (x, bottom)))
        .chain((top + 1..=bottom).rev().map(|y| (left, y)));
    let rim: Vec<bool> = rim.map(|(x, y)| walls.rows.get(x, y)).collect();
    let changes = rim.iter().zip(rim.iter().cycle().skip(1)).filter(|(here, next)| here != next).count();
    !rim.contains(&false) || changes <= 2 && opening.width.max(opening.height) <= DEEPEST_DENT
}
