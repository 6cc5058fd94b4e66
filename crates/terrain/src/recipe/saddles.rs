//! Saddles: the cells whose higher neighbours fall into separate groups.
//!
//! Lower a water level through the clearance field, and islands join at exactly these cells. They are about one
//! cell in 200, so the later stages never have to sort or flood the others.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fieldcraft_raster::{Cell, Rect};

use crate::field::{Field, Rank, centrality};

/// A way from one basin to another. A cell where three basins meet gives two of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Saddle {
    pub rank: Rank,
    /// The first cell of the ascent on each side.
    pub sides: [Cell; 2],
    /// Where the ascents end.
    pub peaks: [Rank; 2],
    /// Holds both ascents.
    pub footprint: Rect,
}

impl Saddle {
    fn new(field: &Field, rank: Rank, sides: [Cell; 2]) -> Self {
        let (mut least, mut most) = (sides[0], sides[0]);
        let peaks = sides.map(|side| {
            field.ascent(side).fold(rank, |_, (cell, rank)| {
                least = Cell::new(least.x.min(cell.x), least.y.min(cell.y));
                most = Cell::new(most.x.max(cell.x), most.y.max(cell.y));
                rank
            })
        });
        Self { rank, sides, peaks, footprint: Rect::around([least, most]) }
    }

    /// The same saddle, after the field has changed on its ascents.
    pub fn climbed_again(self, field: &Field) -> Self {
        Self::new(field, self.rank, self.sides)
    }
}

/// The saddles of `area`, row by row.
pub(super) fn saddles_in(field: &Field, area: Rect) -> impl Iterator<Item = Saddle> {
    dispatch!(Level::new(), simd => candidates(simd, field, area))
        .into_iter()
        .flat_map(|cell| saddles_at(field, cell))
}

/// The saddles at one cell, if it is any. This is the definition; [`candidates`] only saves time.
pub(super) fn saddles_at(field: &Field, cell: Cell) -> impl Iterator<Item = Saddle> {
    let (rank, around) = (field.rank(cell), field.ranks_around(cell));
    let higher = |index: usize| rank.squared_clearance() > 0 && around[index % 8] > rank;
    // Only a lower cell that shares an edge parts two groups, since higher ones join across a corner.
    let mut tops = [0, 2, 4, 6].map(|gap| {
        let group = (gap + 1..gap + 8).take_while(|&index| index % 2 == 1 || higher(index));
        group.filter(|&index| !higher(gap) && higher(index)).map(|index| around[index % 8]).max()
    });
    tops.sort_unstable_by(|a, b| b.cmp(a));
    (1..4).filter_map(move |other| {
        Some(Saddle::new(field, rank, [tops[0]?, tops[other]?].map(|top| field.cell_of(top))))
    })
}

/// Cells of `area` among which are all its saddles.
#[inline(always)]
fn candidates<S: Simd>(simd: S, field: &Field, area: Rect) -> Vec<Cell> {
    let lanes = S::u32s::LEN;
    let Rect { width, height, .. } = field.bounds();
    // Adding 1 to a neighbour lets it win a tie.
    let wins_tie = |from: i32, step: i32, length: i32| {
        u32::from(centrality(from + step, length) > centrality(from, length))
    };
    let column_bonus =
        |step: i32| (area.x..area.right() + lanes as i32).map(|x| wins_tie(x, step, width)).collect();
    let (left_bonus, right_bonus): (Vec<u32>, Vec<u32>) = (column_bonus(-1), column_bonus(1));
    let mut cells = Vec::new();
    for y in area.y..area.bottom() {
        let (above, level, below) = (field.ringed_row(y - 1), field.ringed_row(y), field.ringed_row(y + 1));
        let (up_bonus, down_bonus) = (wins_tie(y, -1, height), wins_tie(y, 1, height));
        let mut x = area.x as usize;
        while x < area.right() as usize && x + lanes <= width as usize {
            let own = load(simd, level, x + 1);
            let ground = own.simd_gt(0);
            if ground.any_true() {
                let bonus_at = x - area.x as usize;
                let higher = [
                    (load(simd, above, x + 1) + up_bonus).simd_gt(own),
                    (load(simd, above, x + 2) + up_bonus).simd_gt(own),
                    (load(simd, level, x + 2) + load(simd, &right_bonus, bonus_at)).simd_gt(own),
                    (load(simd, below, x + 2) + down_bonus).simd_gt(own),
                    (load(simd, below, x + 1) + down_bonus).simd_gt(own),
                    (load(simd, below, x) + down_bonus).simd_gt(own),
                    (load(simd, level, x) + load(simd, &left_bonus, bonus_at)).simd_gt(own),
                    (load(simd, above, x) + up_bonus).simd_gt(own),
                ];
                let mut found = (ground & has_two_groups::<S>(higher)).to_bitmask();
                while found != 0 {
                    cells.push(Cell::new(x as i32 + found.trailing_zeros() as i32, y));
                    found &= found - 1;
                }
            }
            x += lanes;
        }
        cells.extend((x as i32..area.right()).map(|x| Cell::new(x, y)));
    }
    cells.retain(|&cell| cell.x < area.right() && field.squared(cell) > 0);
    cells
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[u32], start: usize) -> S::u32s {
    S::u32s::from_slice(simd, &values[start..start + S::u32s::LEN])
}

/// `higher` runs clockwise from the neighbour above.
#[inline(always)]
fn has_two_groups<S: Simd>(higher: [S::mask32s; 8]) -> S::mask32s {
    let after_up = !higher[0] & (higher[1] | higher[2]);
    let after_right = !higher[2] & (higher[3] | higher[4]);
    let after_down = !higher[4] & (higher[5] | higher[6]);
    let after_left = !higher[6] & (higher[7] | higher[0]);
    ((after_up | after_right) & (after_down | after_left))
        | (after_up & after_right)
        | (after_down & after_left)
}
