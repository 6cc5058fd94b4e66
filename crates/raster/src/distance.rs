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
/// The most 16-bit lanes of any instruction set.
const MAX_LANES: usize = 32;
/// The gap in a column without a site.
const NO_SITE: u16 = u16::MAX;

/// The squared distance from each cell to the nearest true cell.
///
/// It is `u32::MAX` if no cell is true, and may be from a distance of 65,535 on.
pub fn squared_distance(foreground: &Grid<bool>) -> Grid<u32> {
    dispatch!(Level::new(), simd => transform(simd, foreground, Sites::True))
}

/// The squared distance from each cell to the nearest impassable one. Outside the grid is impassable.
pub fn squared_clearance(passable: &Grid<bool>) -> Grid<u32> {
    dispatch!(Level::new(), simd => transform(simd, passable, Sites::FalseOrOutside))
}

/// The cells that distances are measured to.
#[derive(Clone, Copy, PartialEq)]
enum Sites {
    True,
    FalseOrOutside,
}

#[inline(always)]
fn transform<S: Simd>(simd: S, grid: &Grid<bool>, sites: Sites) -> Grid<u32> {
    let (width, height) = (grid.width(), grid.height());
    let outside = if sites == Sites::True { NO_SITE } else { 0 };
    let gaps_above = gaps_above(grid, sites == Sites::True, outside);
    let mut distances = Grid::filled(width, height, 0);
    let mut gaps = vec![outside; width];
    let mut squares = vec![outside; REACH + width + MAX_LANES + REACH];
    let mut least = vec![0; width + MAX_LANES];
    let mut envelope = Envelope::default();
    let mut walls_are_near = true;
    for y in (0..height).rev() {
        for ((gap, square), &above) in gaps.iter_mut().zip(&mut squares[REACH..]).zip(gaps_above.row(y)) {
            *gap = above.min(gap.saturating_add(1));
            *square = (*gap).min(255) * (*gap).min(255);
        }
        let row = distances.row_mut(y);
        if walls_are_near && search_sideways(simd, &squares, &mut least, width) {
            row.iter_mut().zip(&least).for_each(|(distance, &least)| *distance = least.into());
        } else {
            take_envelope(&mut envelope, &gaps, outside, row);
            walls_are_near = row.iter().all(|&distance| distance as usize <= REACH * REACH);
        }
    }
    distances
}

/// The gap from each cell up to the nearest site in its column.
#[inline(always)]
fn gaps_above(grid: &Grid<bool>, site: bool, outside: u16) -> Grid<u16> {
    let mut all = Vec::with_capacity(grid.values().len());
    let mut gaps = vec![outside; grid.width()];
    for y in 0..grid.height() {
        for (gap, &value) in gaps.iter_mut().zip(grid.row(y)) {
            *gap = if value == site { 0 } else { gap.saturating_add(1) };
        }
        all.extend_from_slice(&gaps);
    }
    Grid::from_vec(grid.width(), grid.height(), all).expect("one gap for each cell")
}

/// Fills `least` from a row's squared gaps, padded by `REACH`. Gives up if a site is farther than that.
#[inline(always)]
fn search_sideways<S: Simd>(simd: S, squares: &[u16], least: &mut [u16], width: usize) -> bool {
    let lanes = S::u16s::LEN;
    let lane_numbers = S::u16s::from_fn(simd, |lane| lane as u16);
    for x in (0..width).step_by(lanes) {
        let window = &squares[x..][..REACH + lanes + REACH];
        // Lanes past the end of the row start at 0, so that they never prolong the search.
        let on_row = lane_numbers.simd_lt((width - x).min(lanes) as u16);
        let own = S::u16s::from_slice(simd, &window[REACH..][..lanes]);
        let mut best = on_row.select(own, S::u16s::splat(simd, 0));
        let mut tried = 0;
        while best.simd_gt(((tried + 1) * (tried + 1)) as u16).any_true() {
            if tried > REACH - STRIDE {
                return false;
            }
            for step in tried + 1..tried + 1 + STRIDE {
                let left = S::u16s::from_slice(simd, &window[REACH - step..][..lanes]);
                let right = S::u16s::from_slice(simd, &window[REACH + step..][..lanes]);
                best = best.min(left.min(right).saturating_add((step * step) as u16));
            }
            tried += STRIDE;
        }
        best.store_slice(&mut least[x..][..lanes]);
    }
    true
}

/// The scalar twin of [`search_sideways`], for any distance.
fn take_envelope(envelope: &mut Envelope, gaps: &[u16], outside: u16, row: &mut [u32]) {
    row.fill(u32::MAX);
    envelope.visit(gaps.iter().map(|&gap| (gap != NO_SITE).then_some(gap.into())), |x, column| {
        let step = x.abs_diff(column) as u64;
        let to_edge = if outside == NO_SITE { u64::MAX } else { ((x + 1).min(gaps.len() - x) as u64).pow(2) };
        row[x] = (step * step + u64::from(gaps[column]).pow(2)).min(to_edge).try_into().unwrap_or(u32::MAX);
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_baseline_instruction_set_agrees_with_the_best() {
        let grid = Grid::from_fn(301, 77, |cell| (cell.x * 31 + cell.y * cell.y * 17) % 997 == 0);
        let baseline = dispatch!(Level::baseline(), simd => transform(simd, &grid, Sites::True));
        assert_eq!(baseline, squared_distance(&grid));
    }
}
