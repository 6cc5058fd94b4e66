//! Exact Euclidean distance transforms, vectorised for the CPU found at run time.
//!
//! Two sweeps give each cell's gap to the nearest site in its column. A row then needs the least of
//! step² + gap² over all sideways steps. Walls are near on game maps, so a vector of cells tries steps 1, 2, …
//! in 16 bits until no step can win. A row with a cell too far from any site takes the scalar lower envelope
//! instead, which keeps the time linear. Both ways give the same numbers.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::Grid;
use crate::nearest::Envelope;

/// The longest sideways step of the vector search.
const REACH: usize = 128;
/// Steps tried between two checks for the end.
const STRIDE: usize = 4;
/// The most 16-bit lanes in two vectors of any instruction set.
const MAX_LANES: usize = 64;
/// Gaps from this size on stand for a column without a site.
const NO_SITE: u32 = 1 << 30;

/// The squared distance from each cell to the nearest true cell.
///
/// It is `u32::MAX` if no cell is true, and from a distance of 65,536 on.
pub fn squared_distance(foreground: &Grid<bool>) -> Grid<u32> {
    let mut distances = Grid::filled(foreground.width(), foreground.height(), 0);
    dispatch!(Level::new(), simd => transform(simd, foreground, Sites::True, &mut distances));
    distances
}

/// The squared distance from each cell to the nearest impassable one. Outside the grid is impassable.
pub fn squared_clearance(passable: &Grid<bool>) -> Grid<u32> {
    let mut distances = Grid::filled(passable.width(), passable.height(), 0);
    write_squared_clearance(passable, &mut distances);
    distances
}

/// As [`squared_clearance`], into a grid that is there already.
///
/// # Panics
/// If the grids differ in size.
pub fn write_squared_clearance(passable: &Grid<bool>, distances: &mut Grid<u32>) {
    assert_eq!(passable.bounds(), distances.bounds(), "the grids differ in size");
    dispatch!(Level::new(), simd => transform(simd, passable, Sites::FalseOrOutside, distances));
}

/// The cells that distances are measured to.
#[derive(Clone, Copy, PartialEq)]
enum Sites {
    True,
    FalseOrOutside,
}

#[inline(always)]
fn transform<S: Simd>(simd: S, grid: &Grid<bool>, sites: Sites, distances: &mut Grid<u32>) {
    let width = grid.width();
    let outside = if sites == Sites::True { NO_SITE } else { 0 };
    write_gaps_above(grid, sites == Sites::True, outside, distances);
    let mut gaps = vec![outside; width];
    let mut squares = vec![short_square(outside); REACH + width + MAX_LANES + REACH];
    let mut least = vec![0; width + MAX_LANES];
    let mut envelope = Envelope::default();
    let mut walls_are_near = true;
    for y in (0..grid.height()).rev() {
        let row = distances.row_mut(y);
        for ((gap, square), &above) in gaps.iter_mut().zip(&mut squares[REACH..]).zip(&*row) {
            *gap = above.min(*gap + 1);
            *square = short_square(*gap);
        }
        if walls_are_near && search_sideways(simd, &squares, &mut least, width) {
            row.iter_mut().zip(&least).for_each(|(distance, &least)| *distance = least.into());
        } else {
            take_envelope(&mut envelope, &gaps, sites, row);
            walls_are_near =
                row.iter().fold(0, |most, &distance| distance.max(most)) as usize <= REACH * REACH;
        }
    }
}

/// The square of a gap, or of the greatest that fits 16 bits.
#[inline(always)]
fn short_square(gap: u32) -> u16 {
    let gap = gap.min(255) as u16;
    gap * gap
}

/// Writes the gap from each cell up to the nearest site in its column.
#[inline(always)]
fn write_gaps_above(grid: &Grid<bool>, site: bool, outside: u32, all: &mut Grid<u32>) {
    let mut gaps = vec![outside; grid.width()];
    for y in 0..grid.height() {
        for ((gap, kept), &value) in gaps.iter_mut().zip(all.row_mut(y)).zip(grid.row(y)) {
            *gap = if value == site { 0 } else { *gap + 1 };
            *kept = *gap;
        }
    }
}

/// Fills `least` from a row's squared gaps, padded by `REACH`. Gives up if a site is farther than that.
#[inline(always)]
fn search_sideways<S: Simd>(simd: S, squares: &[u16], least: &mut [u16], width: usize) -> bool {
    let lanes = S::u16s::LEN;
    let lane_numbers = S::u16s::from_fn(simd, |lane| lane as u16);
    for x in (0..width).step_by(2 * lanes) {
        let window = &squares[x..][..REACH + 2 * lanes + REACH];
        // Lanes past the end of the row start at 0, so that they never prolong the search.
        let mut best = [S::u16s::splat(simd, 0); 2];
        for (half, best) in best.iter_mut().enumerate() {
            let on_row = lane_numbers.simd_lt(width.saturating_sub(x + half * lanes).min(lanes) as u16);
            *best = on_row.select(load(simd, window, REACH + half * lanes), *best);
        }
        // The square of the next step, and what it grows by. Adding is cheaper than filling a vector.
        let (mut square, mut growth) = (S::u16s::splat(simd, 1), S::u16s::splat(simd, 3));
        let mut tried = 0;
        while best[0].max(best[1]).simd_gt(square).any_true() {
            if tried > REACH - STRIDE {
                return false;
            }
            for step in tried + 1..tried + 1 + STRIDE {
                for (half, best) in best.iter_mut().enumerate() {
                    let own = REACH + half * lanes;
                    let nearer = load(simd, window, own - step).min(load(simd, window, own + step));
                    *best = best.min(nearer.saturating_add(square));
                }
                (square, growth) = (square + growth, growth + 2);
            }
            tried += STRIDE;
        }
        best[0].store_slice(&mut least[x..][..lanes]);
        best[1].store_slice(&mut least[x + lanes..][..lanes]);
    }
    true
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[u16], start: usize) -> S::u16s {
    S::u16s::from_slice(simd, &values[start..][..S::u16s::LEN])
}

/// The scalar twin of [`search_sideways`], for any distance.
fn take_envelope(envelope: &mut Envelope, gaps: &[u32], sites: Sites, row: &mut [u32]) {
    row.fill(u32::MAX);
    envelope.visit(gaps.iter().map(|&gap| (gap < NO_SITE).then_some(gap.into())), |x, column| {
        let step = x.abs_diff(column) as u64;
        let to_edge =
            if sites == Sites::True { u64::MAX } else { ((x + 1).min(gaps.len() - x) as u64).pow(2) };
        row[x] = (step * step + u64::from(gaps[column]).pow(2)).min(to_edge).try_into().unwrap_or(u32::MAX);
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_baseline_instruction_set_agrees_with_the_best() {
        let grid = Grid::from_fn(301, 77, |cell| (cell.x * 31 + cell.y * cell.y * 17) % 997 == 0);
        let mut baseline = grid.map(|_| 0);
        dispatch!(Level::baseline(), simd => transform(simd, &grid, Sites::True, &mut baseline));
        assert_eq!(baseline, squared_distance(&grid));
    }
}
