//! The exact nearest-feature transform: a scan of each column, then a lower envelope along each row.

use crate::{Cell, Grid};

/// The nearest true cell to each cell, or `None` everywhere if no cell is true.
///
/// Of equally near cells the leftmost wins, then the upper one.
pub fn nearest(foreground: &Grid<bool>) -> Grid<Option<Cell>> {
    let rows = nearest_rows(foreground);
    let mut links = Grid::filled(foreground.width(), foreground.height(), None);
    let mut envelope = Envelope::default();
    for y in 0..foreground.height() {
        let (rows, links) = (rows.row(y), links.row_mut(y));
        let gaps = rows.iter().map(|row| row.map(|row| (i64::from(row) - y as i64).abs()));
        envelope.visit(gaps, |x, column| links[x] = rows[column].map(|row| Cell::new(column as i32, row)));
    }
    links
}

/// For each cell, the row of the nearest true cell in its column.
fn nearest_rows(foreground: &Grid<bool>) -> Grid<Option<i32>> {
    let (width, height) = (foreground.width(), foreground.height());
    let mut rows = Grid::filled(width, height, None);
    let mut latest = vec![None; width];
    let note = |latest: &mut [Option<i32>], y: usize| {
        for (latest, _) in latest.iter_mut().zip(foreground.row(y)).filter(|(_, set)| **set) {
            *latest = Some(y as i32);
        }
    };
    for y in 0..height {
        note(&mut latest, y);
        rows.row_mut(y).copy_from_slice(&latest);
    }
    latest.fill(None);
    for y in (0..height).rev() {
        note(&mut latest, y);
        let gap = |row: Option<i32>| row.map_or(i32::MAX, |row| (row - y as i32).abs());
        for (above, &below) in rows.row_mut(y).iter_mut().zip(&latest) {
            if gap(below) < gap(*above) {
                *above = below;
            }
        }
    }
    rows
}

/// The lower envelope of the parabolas (x − column)² + gap², in time linear in the row's length.
#[derive(Default)]
pub(crate) struct Envelope {
    parabolas: Vec<Parabola>,
}

struct Parabola {
    column: i64,
    /// Its value at x = 0.
    intercept: i64,
    /// The first x at which it is the lowest.
    start: i64,
}

impl Envelope {
    /// Calls `found(x, column)` with the lowest parabola at each x, unless every gap is `None`.
    pub(crate) fn visit(
        &mut self,
        gaps: impl ExactSizeIterator<Item = Option<i64>>,
        mut found: impl FnMut(usize, usize),
    ) {
        let mut end = gaps.len();
        self.parabolas.clear();
        for (column, gap) in (0..).zip(gaps) {
            if let Some(gap) = gap {
                self.add(column, column * column + gap * gap, end as i64);
            }
        }
        for parabola in self.parabolas.iter().rev() {
            (parabola.start as usize..end).for_each(|x| found(x, parabola.column as usize));
            end = parabola.start as usize;
        }
    }

    fn add(&mut self, column: i64, intercept: i64, width: i64) {
        let mut start = 0;
        while let Some(last) = self.parabolas.last() {
            let (rise, run) = (intercept - last.intercept, 2 * (column - last.column));
            if rise >= run * last.start {
                start = rise / run + 1;
                break;
            }
            self.parabolas.pop();
        }
        if start < width {
            self.parabolas.push(Parabola { column, intercept, start });
        }
    }
}
