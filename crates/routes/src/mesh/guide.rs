//! The chart that routes are read from, and what is known of how the map has come to differ from it. A chart is never
//! edited. Once edits have worn it, each later edit does a slice of the work of drawing the next.
//!
//! Invariant: every wall of the chart is a wall of the map, or lies in one of its openings. So no route that keeps
//! clear of those is much shorter than the chart's, whatever has been built since.

use std::sync::Arc;

use fieldcraft_raster::{Cell, Grid, Point};

use super::Mesh;
use super::chart::{Chart, LEAST_AREA};
use super::funnel::Post;
use super::gate_search::{bends_by_table, length_round};
use super::openings::Openings;
use super::slices::{Pace, Sliced, at_once};
use super::table::{Table, most_rows, rows_by_gate};
use crate::walls::Walls;

/// A chart is worn after so many edits that shape routes, and one more for each so many cells of the map.
const WEAR: (usize, usize) = (16, 1 << 14);

#[derive(Clone, Debug, Default)]
pub(crate) struct Guide {
    chart: Option<Arc<Chart>>,
    /// Whether the chart's walls are just the map's.
    is_exact: bool,
    openings: Openings,
    /// The edits that shape routes, since the last chart was begun.
    wear: usize,
    draft: Option<Draft>,
    /// The freeing of the last chart.
    scrapping: Option<Sliced<()>>,
}

/// The next chart.
#[derive(Clone, Debug)]
struct Draft {
    chart: Sliced<Option<Arc<Chart>>>,
    /// Since it was begun.
    opened: Vec<Cell>,
}

/// A way to follow, and about the least length that any route has.
pub(super) struct Advice {
    pub way: Vec<Post>,
    pub least: f64,
}

impl Guide {
    /// `mesh` must be new. It shares its patches with the guide if it is small enough to be one.
    pub fn new(passable: &Grid<bool>, walls: &Walls, mesh: &mut Mesh) -> Self {
        let pace = &mut Pace::default();
        if let table @ Some(_) = at_once(Table::new(mesh, passable.values().len(), pace)) {
            let chart = Chart { mesh: Mesh { table, ..mesh.clone() }, walls: walls.clone() };
            return Self { chart: Some(Arc::new(chart)), is_exact: true, ..Self::default() };
        }
        Self { chart: at_once(Chart::sifted(passable.clone(), pace)), ..Self::default() }
    }

    /// Its mesh, while that is the map's own.
    pub(super) fn exact(&self) -> Option<&Mesh> {
        self.chart.as_ref().filter(|_| self.is_exact).map(|chart| &chart.mesh)
    }

    /// Takes note of the `flipped` cells, which `passable` and its `mesh` already show.
    pub fn edit(&mut self, passable: &Grid<bool>, mesh: &Mesh, flipped: &[Cell]) {
        self.is_exact = false;
        let opened = || flipped.iter().copied().filter(|&cell| passable[cell]);
        self.wear += usize::from(self.is_worn_by(passable, flipped));
        self.open(opened());
        self.scrapping.take_if(|scrapping| scrapping.advance().is_some());
        let Some(draft) = &mut self.draft else {
            if self.wear >= WEAR.0 + passable.values().len() / WEAR.1 {
                (self.wear, self.draft) = (0, Some(Draft::new(passable.clone(), mesh)));
            }
            return;
        };
        draft.opened.extend(opened());
        if let Some(chart) = draft.chart.advance()
            && let Some(Draft { opened, .. }) = self.draft.take()
            && chart.is_some()
        {
            let old = self.chart.take().and_then(Arc::into_inner);
            let scrapping = old.map(|old| Sliced::new(async { old.scrap(&mut Pace::default()).await }));
            *self = Self { chart, wear: self.wear, scrapping, ..Self::default() };
            self.open(opened.into_iter());
        }
    }

    /// A small obstacle that stands alone is dodged, so the chart need not know of it.
    fn is_worn_by(&self, passable: &Grid<bool>, flipped: &[Cell]) -> bool {
        let Some(chart) = self.chart.as_deref() else { return false };
        let is_old_wall = |cell: &Cell| passable.get(*cell) == Some(&false) && !flipped.contains(cell);
        let shapes_routes = |&cell: &Cell| {
            if passable[cell] {
                chart.walls.rows.get(cell.x, cell.y)
            } else {
                cell.neighbours8().iter().any(is_old_wall)
            }
        };
        flipped.len() >= LEAST_AREA || flipped.iter().any(shapes_routes)
    }

    fn open(&mut self, opened: impl Iterator<Item = Cell>) {
        let Some(chart) = self.chart.as_deref() else { return };
        if self.openings.add(chart, opened).is_err() {
            *self = Self { wear: usize::MAX / 2, draft: self.draft.take(), ..Self::default() };
        }
    }

    /// The guide's own way, unless a breach might be a short cut. Failing that it is the straight line.
    pub(super) fn advise(&self, ends @ [from, to]: [Point; 2], radius: f64, tolerance: f64) -> Advice {
        let straight = Advice { way: Vec::new(), least: from.distance(to) };
        let Some(chart) = self.chart.as_deref().filter(|chart| !chart.walls.is_clear(from, to, 0.0)) else {
            return straight;
        };
        let Some((way, ends)) = bends_by_table(chart, ends, radius) else { return straight };
        let length = length_round(from, &way, to);
        let least = self.openings.least_by_breaches(chart, &ends).min(length).max(straight.least);
        Advice { way: if length <= tolerance * least { way } else { Vec::new() }, least }
    }
}

impl Draft {
    fn new(passable: Grid<bool>, mesh: &Mesh) -> Self {
        // A mesh that has been edited has more gates than a new one.
        let may_fit = rows_by_gate(mesh).sum::<usize>() <= most_rows(passable.values().len()) * 3 / 2;
        let chart = Sliced::new(async move {
            let pace = &mut Pace::default();
            if may_fit && let chart @ Some(_) = Chart::whole(&passable, pace).await {
                return chart;
            }
            Chart::sifted(passable, pace).await
        });
        Self { chart, opened: Vec::new() }
    }
}
