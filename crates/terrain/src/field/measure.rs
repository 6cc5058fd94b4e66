//! Measures a whole field, and finds the scale of its map.

use fieldcraft_raster::{Grid, Rect, Run, write_squared_clearance};

use super::Field;
use crate::bits::Bits;
use crate::specks::{Obstacles, Specks};

const LEAST_SCALE: f64 = 2.0;
/// Squared clearances below this are counted in a histogram to find the median.
const HISTOGRAM_BINS: usize = 4096;
/// Mending a cell of the field costs about as much as measuring this many from scratch.
const MENDING_COST: usize = 6;

impl Field {
    /// Measures the field. Without a `scale`, it takes the median clearance, with and then without specks.
    pub fn new(passable: &Grid<bool>, bits: &Bits, scale: Option<f64>) -> Self {
        let bounds = passable.bounds();
        let obstacles = Obstacles::find(bits, bounds);
        let ringed = Grid::filled(passable.width() + 2, passable.height() + 2, 0);
        let mut field = Self { ringed, bounds, specks: Specks::default() };
        field.specks.rescale(&obstacles, scale.unwrap_or(0.0));
        field.measure(passable, &obstacles.runs_of(&field.specks.among(&obstacles)));
        if scale.is_none() {
            for _ in 0..2 {
                field.rescale(field.median(bits), passable, &obstacles);
            }
        }
        field
    }

    fn measure(&mut self, passable: &Grid<bool>, specks: &[Run]) {
        write_squared_clearance(&ground(passable, specks, self.bounds.grown(1)), &mut self.ringed);
    }

    /// Changes the scale, and so the specks. If few come or go, the field is mended around them.
    fn rescale(&mut self, scale: f64, passable: &Grid<bool>, obstacles: &Obstacles) {
        let before = self.specks.among(obstacles);
        self.specks.rescale(obstacles, scale);
        let after = self.specks.among(obstacles);
        let compared = obstacles.bounds().zip(before.iter().zip(&after));
        let changing: Vec<Rect> =
            compared.filter(|(_, (was, is))| was != is).map(|(bounds, _)| bounds).collect();
        if changing.is_empty() {
            return;
        }
        let specks = obstacles.runs_of(&after);
        let mut budget = self.bounds.area() / MENDING_COST;
        let typical_reach = (2.0 * scale) as i32;
        if changing.iter().map(|bounds| bounds.grown(typical_reach).area()).sum::<usize>() > budget {
            return self.measure(passable, &specks);
        }
        for bounds in changing {
            let flipped = self.redraw(bounds, &ground(passable, &specks, bounds));
            let area = self.influence_of(flipped);
            let Some(left) = budget.checked_sub(area.area()) else { return self.measure(passable, &specks) };
            budget = left;
            self.remeasure(area);
        }
    }

    /// The median clearance of the passable cells, or the least scale if that is more.
    fn median(&self, passable: &Bits) -> f64 {
        let visit_all = |visit: &mut dyn FnMut(&[u32])| {
            for y in 0..self.bounds.height {
                passable.visit_runs(y, self.bounds.columns(), true, None, |run| visit(self.along(run)));
            }
        };
        let mut counts = [0_u32; HISTOGRAM_BINS];
        visit_all(&mut |values| {
            values.iter().for_each(|&value| counts[(value as usize).min(HISTOGRAM_BINS - 1)] += 1)
        });
        let mut skip = counts.iter().sum::<u32>() / 2;
        for (squared, &count) in (0_u32..).zip(&counts[..HISTOGRAM_BINS - 1]) {
            if count > skip {
                return f64::from(squared).sqrt().max(LEAST_SCALE);
            }
            skip -= count;
        }
        let mut large = Vec::with_capacity(counts[HISTOGRAM_BINS - 1] as usize);
        visit_all(&mut |values| {
            large.extend(values.iter().filter(|&&value| value as usize >= HISTOGRAM_BINS - 1))
        });
        if large.is_empty() {
            return LEAST_SCALE;
        }
        let (_, &mut median, _): (_, &mut u32, _) = large.select_nth_unstable(skip as usize);
        f64::from(median).sqrt()
    }
}

/// The cells of `window` that are passable or under `specks`. The window may reach off the map.
pub(super) fn ground(passable: &Grid<bool>, specks: &[Run], window: Rect) -> Grid<bool> {
    let mut ground = Grid::filled(window.width as usize, window.height as usize, false);
    let local = |rect: Rect| Rect { x: rect.x - window.x, y: rect.y - window.y, ..rect };
    let on_map = window.intersection(passable.bounds());
    for (from, to) in on_map.rows().zip(local(on_map).rows()) {
        ground.row_mut(to)[local(on_map).columns()].copy_from_slice(&passable.row(from)[on_map.columns()]);
    }
    let from_top = &specks[specks.partition_point(|speck| speck.y < window.y)..];
    let in_rows = from_top.iter().take_while(|speck| speck.y < window.bottom());
    for speck in in_rows.filter(|speck| speck.rect().overlaps(window)) {
        let part = local(speck.rect().intersection(window));
        ground.row_mut(part.y as usize)[part.columns()].fill(true);
    }
    ground
}
