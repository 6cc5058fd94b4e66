//! Measures one place from its runs.

use fieldcraft_raster::{Cell, Grid, Point, Rect, Run};

use super::Land;
use super::pieces::Piece;
use crate::field::Field;
use crate::layout::{Mark, band};
use crate::{Place, PlaceId, PlaceKind};

/// The marks that lie on each piece.
pub(super) fn marks_by_piece(marks: &[Mark], pieces: &[Piece], area: Rect) -> Vec<Vec<Mark>> {
    let marks = &marks[band(marks, |mark| mark.cell.x, area.x..area.right(), 0)];
    let mut by_row: Vec<Mark> = marks.iter().copied().filter(|mark| area.contains(mark.cell)).collect();
    by_row.sort_by_key(|mark| mark.cell.y);
    let on_piece = |Piece { runs, .. }: &Piece| {
        let first = by_row.partition_point(|mark| mark.cell.y < runs[0].y);
        let in_rows = by_row[first..].iter().take_while(|mark| mark.cell.y <= runs[runs.len() - 1].y);
        let holds = |cell: Cell| {
            let index = runs.partition_point(|run| (run.y, run.end) <= (cell.y, cell.x));
            runs.get(index).is_some_and(|run| run.rect().contains(cell))
        };
        in_rows.copied().filter(|mark| holds(mark.cell)).collect()
    };
    pieces.iter().map(on_piece).collect()
}

/// What it takes to follow a small change to a place, without measuring all of it again.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    /// As in [`Piece`].
    pub slivers: Vec<Rect>,
    pub spare: usize,
    /// The greatest squared clearance of its cells.
    pub peak: u32,
    /// The sum of its heights, in [`HEIGHT_GRAIN`]s.
    pub total_height: i128,
}

/// Heights are summed as whole multiples of this, so that the order of summing makes no difference.
const HEIGHT_GRAIN: f64 = 1.0 / (1_u64 << 24) as f64;

pub(super) fn grains(height: f32) -> i128 {
    ((f64::from(height) / HEIGHT_GRAIN) as i64).into()
}

impl Tally {
    pub fn mean_height(&self, area: usize) -> f64 {
        self.total_height as f64 * HEIGHT_GRAIN / area as f64
    }
}

/// The place of this piece, not yet linked to any other.
pub(super) fn place(id: PlaceId, piece: &Piece, marks: &[Mark], land: Land) -> (Place, Tally) {
    let runs = &piece.runs;
    let area = runs.iter().map(|run| run.area()).sum();
    let most_open = most_open(runs, land.field);
    let fitting = marks.iter().filter(|mark| land.field.squared(most_open) <= mark.most_squared_clearance);
    let corridor_middle = fitting.min_by_key(|mark| (mark.off_centre, land.field.rank(mark.cell)));
    let centre = corridor_middle.map_or(most_open, |mark| mark.cell);
    let heights =
        land.map.heights().into_iter().flat_map(|heights| runs.iter().flat_map(|run| run.of(heights)));
    let tally = Tally {
        slivers: piece.slivers.clone(),
        spare: piece.spare,
        peak: land.field.squared(most_open),
        total_height: heights.map(|&height| grains(height)).sum(),
    };
    let place = Place {
        id,
        kind: if corridor_middle.is_some() { PlaceKind::Corridor } else { PlaceKind::Region },
        area,
        centre,
        clearance: land.field.clearance(centre),
        bounds: runs.iter().map(|run| run.rect()).fold(Rect::default(), Rect::union),
        component: 0,
        neighbours: Vec::new(),
        chokepoints: Vec::new(),
        height: land.map.heights().map(|_| tally.mean_height(area)),
        scrap: false,
        touches_unknown: land
            .map
            .unknown()
            .is_some_and(|unknown| runs.iter().any(|&run| touches(run, unknown, land.reach))),
    };
    (place, tally)
}

/// Of the cells of greatest clearance, the one nearest to their middle.
fn most_open(runs: &[Run], field: &Field) -> Cell {
    // As signed numbers, because the baseline instruction set compares those in vectors.
    let top = |run: &Run| field.along(*run).iter().fold(0, |top, &squared| top.max(squared as i32)) as u32;
    let tops: Vec<u32> = runs.iter().map(top).collect();
    let peak = tops.iter().copied().fold(0, u32::max);
    let highest_runs = runs.iter().zip(&tops).filter(|&(_, &top)| top == peak);
    let cells: Vec<Cell> = highest_runs
        .flat_map(|(run, _)| run.rect().cells())
        .filter(|&cell| field.squared(cell) == peak)
        .collect();
    nearest_to(Rect::around(cells.iter().copied()).centre(), cells, field).expect("a place has cells")
}

/// The nearest of `cells` to a point on whole or half coordinates. The higher in rank wins a tie.
pub(super) fn nearest_to(point: Point, cells: impl IntoIterator<Item = Cell>, field: &Field) -> Option<Cell> {
    cells.into_iter().max_by_key(|&cell| {
        let offset = (cell.centre() - point) * 2.0;
        (-offset.dot(offset) as i64, field.rank(cell))
    })
}

/// Whether a unit on `run` has an unknown cell just beyond its reach.
pub(super) fn touches(run: Run, unknown: &Grid<bool>, reach: i32) -> bool {
    let near = run.rect().grown(reach);
    let wider = Rect { x: near.x - 1, width: near.width + 2, ..near };
    let taller = Rect { y: near.y - 1, height: near.height + 2, ..near };
    [wider, taller].into_iter().any(|rect| {
        let rect = rect.intersection(unknown.bounds());
        rect.rows().any(|y| unknown.row(y)[rect.columns()].contains(&true))
    })
}
