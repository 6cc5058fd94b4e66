//! Shadow casting in whole numbers: every cell that `is_in_sight` accepts, in time linear in their count.

use fieldcraft_raster::{Cell, Grid};

/// The direction `across / along` within an octant.
#[derive(Clone, Copy)]
struct Slope {
    across: i64,
    along: i64,
}

impl Slope {
    fn new(across: i64, along: i64) -> Self {
        Self { across, along }
    }

    fn is_below(self, other: Self) -> bool {
        self.across * other.along < other.across * self.along
    }
}

/// Light between two slopes, both included, about to fall on one row of an octant.
struct Beam {
    row: i64,
    low: Slope,
    high: Slope,
}

struct Caster<'a, Visit> {
    transparent: &'a Grid<bool>,
    eye: Cell,
    squared_radius: i64,
    visit: Visit,
    waiting: Vec<Beam>,
}

/// Visits each cell within `radius` of `eye` that it sees, once. `eye` must be on the grid.
pub fn cast(transparent: &Grid<bool>, eye: Cell, radius: f64, visit: impl FnMut(Cell)) {
    let radius = radius.min((transparent.width() + transparent.height()) as f64);
    let squared_radius = (radius * radius) as i64;
    let mut caster = Caster { transparent, eye, squared_radius, visit, waiting: Vec::new() };
    (caster.visit)(eye);
    for direction in Cell::new(0, 0).neighbours8() {
        caster.spoke(direction);
    }
    for forward in Cell::new(0, 0).neighbours4() {
        caster.octant(forward, Cell::new(forward.y, forward.x));
        caster.octant(forward, Cell::new(-forward.y, -forward.x));
    }
}

impl<Visit: FnMut(Cell)> Caster<'_, Visit> {
    /// Walks an axis or a diagonal, which two octants would otherwise both report.
    fn spoke(&mut self, step: Cell) {
        let squared_step = i64::from(step.x * step.x + step.y * step.y);
        let (mut grazed_beside, mut grazed_below) = (false, false);
        let mut cell = self.eye;
        for _ in (1..).take_while(|steps| steps * steps * squared_step <= self.squared_radius) {
            let next = cell.offset(step.x, step.y);
            let Some(&transparent) = self.transparent.get(next) else { return };
            if squared_step == 2 {
                grazed_beside |= !self.transparent[cell.offset(step.x, 0)];
                grazed_below |= !self.transparent[cell.offset(0, step.y)];
                if grazed_beside && grazed_below {
                    return;
                }
            }
            (self.visit)(next);
            if !transparent {
                return;
            }
            cell = next;
        }
    }

    fn octant(&mut self, forward: Cell, sideways: Cell) {
        self.waiting.push(Beam { row: 1, low: Slope::new(0, 1), high: Slope::new(1, 1) });
        while let Some(beam) = self.waiting.pop() {
            if beam.row * beam.row <= self.squared_radius {
                self.light_row(beam, forward, sideways);
            }
        }
    }

    /// Reports the centres that `beam` falls on, and queues what the row's walls leave of it.
    fn light_row(&mut self, Beam { row, low, high }: Beam, forward: Cell, sideways: Cell) {
        let first_touched = (low.across * (2 * row - 1) + low.along) / (2 * low.along);
        let last_touched = ((high.across * (2 * row + 1) + high.along) / (2 * high.along)).min(row);
        let first_lit = ((low.across * row + low.along - 1) / low.along).max(1);
        let in_radius = ((self.squared_radius - row * row) as f64).sqrt() as i64;
        let last_lit = (high.across * row / high.along).min(row - 1).min(in_radius);
        let row_start = self.eye.offset(forward.x * row as i32, forward.y * row as i32);
        let mut lit_from = low;
        for column in first_touched..=last_touched {
            let cell = row_start.offset(sideways.x * column as i32, sideways.y * column as i32);
            let transparent = self.transparent.get(cell);
            if transparent.is_some() && (first_lit..=last_lit).contains(&column) {
                (self.visit)(cell);
            }
            if transparent == Some(&true) {
                continue;
            }
            let shadow_from = Slope::new(2 * column - 1, 2 * row + 1);
            let shadow_to = Slope::new(2 * column + 1, 2 * row - 1);
            self.pass_on(row, lit_from, if shadow_from.is_below(high) { shadow_from } else { high });
            if lit_from.is_below(shadow_to) {
                lit_from = shadow_to;
            }
        }
        self.pass_on(row, lit_from, high);
    }

    fn pass_on(&mut self, row: i64, low: Slope, high: Slope) {
        if low.is_below(high) {
            self.waiting.push(Beam { row: row + 1, low, high });
        }
    }
}
