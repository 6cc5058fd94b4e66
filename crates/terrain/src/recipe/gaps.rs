//! Remembers the gap at each cell where it was measured, since every layout asks about the same cells.

use std::collections::BTreeMap;

use fieldcraft_raster::{Cell, Rect};

use crate::field::Field;
use crate::layout::Gap;

#[derive(Clone, Debug, Default)]
pub(super) struct Gaps {
    known: BTreeMap<Cell, Gap>,
    /// None so far has had a wider footprint.
    widest: i32,
}

impl Gaps {
    pub fn at(&mut self, field: &Field, cell: Cell) -> Gap {
        let gap = *self.known.entry(cell).or_insert_with(|| Gap::at(field, cell));
        self.widest = self.widest.max(gap.footprint.width);
        gap
    }

    /// Follows a change of the field within `changed`.
    pub fn forget(&mut self, changed: Rect) {
        let [first, last] = [changed.x - self.widest, changed.right() + self.widest].map(|x| Cell::new(x, 0));
        self.known.extract_if(first..=last, |_, gap| gap.footprint.overlaps(changed)).for_each(drop);
    }
}
