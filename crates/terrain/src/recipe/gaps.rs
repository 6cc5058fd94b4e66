//! Remembers the gap at each cell where it was measured, since every layout asks about the same cells.

use fieldcraft_raster::{Cell, Rect};
use rustc_hash::FxHashMap;

use crate::field::Field;
use crate::layout::Gap;

#[derive(Clone, Debug, Default)]
pub(super) struct Gaps(FxHashMap<Cell, Gap>);

impl Gaps {
    pub fn at(&mut self, field: &Field, cell: Cell) -> Gap {
        *self.0.entry(cell).or_insert_with(|| Gap::at(field, cell))
    }

    /// Follows a change of the field within `changed`.
    pub fn forget(&mut self, changed: Rect) {
        self.0.retain(|_, gap| !gap.footprint.overlaps(changed));
    }
}
