//! Tells the slots among and behind a line of resources from the passes of the terrain.

use fieldcraft_raster::{Cell, Rect};

use super::Scene;
use crate::layout::{Gap, ray, width_between};

/// A gap that would be this many times wider without resources is of their making.
const WIDENING: f64 = 3.0;

/// Whether resources make the gap at `seat`. They do if the walls behind them stand much farther apart, or
/// farther than `widest_pass`. `reads` grows to hold the cells that were looked at.
pub(super) fn is_slot(scene: Scene, seat: Cell, widest_pass: f64, reads: &mut Rect) -> bool {
    let Some(resources) = scene.resources else { return false };
    let gap = Gap::at(scene.field, seat);
    *reads = reads.union(gap.footprint);
    if !gap.ends.iter().any(|&end| resources.get(end)) {
        return false;
    }
    let most = widest_pass.min(WIDENING * gap.width);
    *reads = reads.union(Rect::around(gap.ends).grown(most as i32 + 1));
    let wall_behind = |end: Cell| {
        let mut onward = std::iter::once(end).chain(ray(seat, end)).take(most as usize + 1);
        onward.find(|&cell| scene.field.squared(cell) == 0 && !resources.get(cell))
    };
    !matches!(gap.ends.map(wall_behind), [Some(a), Some(b)] if width_between(a, b) < most)
}
