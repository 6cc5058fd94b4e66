//! The default method: cut the ground wherever the clearance field dips between two peaks.
//!
//! Stages: `saddles` finds where the field's basins meet, `passes` keeps the saddles that part regions,
//! `corridors` follows the ridge from each pass to tell a door from a corridor, and `throats` measures the room
//! that specks leave there. Only the first reads every cell, and an edit repeats it only near the change.

mod corridors;
mod gaps;
mod passes;
mod saddles;
mod slots;
#[cfg(test)]
mod tests;
mod throats;

use fieldcraft_raster::Rect;

use crate::bits::Bits;
use crate::field::Field;
use crate::layout::{Cut, Layout, band};
use crate::specks::longest_side;
use gaps::Gaps;
use passes::Basins;
use saddles::Saddles;
use throats::Throat;

/// What the recipe reads.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub field: &'a Field,
    pub passable: &'a Bits,
    /// The cells that resources keep the unit from, if there are any.
    pub resources: Option<&'a Bits>,
}

/// Where a scene has changed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Change {
    pub clearance: Rect,
    pub passable: Rect,
    pub resources: bool,
}

impl Change {
    pub fn everywhere(bounds: Rect) -> Self {
        Self { clearance: bounds, passable: bounds, resources: true }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Recipe {
    saddles: Saddles,
    gaps: Gaps,
    /// One for each cut of the last layout, in the same order.
    throats: Vec<Throat>,
    /// No throat so far has had a wider footprint.
    widest_throat: i32,
}

impl Recipe {
    /// The layout after a change, or `None` if the last one, `old`, still holds. Distant cuts are reused.
    pub fn update(&mut self, scene: Scene, merge_ratio: f64, change: Change, old: &Layout) -> Option<Layout> {
        let is_stale = |throat: &Throat| {
            throat.footprint.overlaps(change.clearance) || throat.heeds(scene.field, change.passable)
        };
        if !change.clearance.is_empty() {
            self.saddles.update(scene.field, change.clearance);
            self.gaps.forget(change.clearance);
        } else if !change.resources {
            return self.follow_specks(scene, change.passable, old);
        }
        let basins = Basins::merge(self.saddles.highest_first(), scene, merge_ratio);
        let (seats, marks) = corridors::seats_and_marks(scene.field, &basins, &mut self.gaps);
        let (mut cuts, old_throats) = (Vec::with_capacity(seats.len()), std::mem::take(&mut self.throats));
        for seat in seats {
            let known = old.cuts.binary_search_by_key(&seat.cell, |cut| cut.seat).ok();
            let cut =
                known.map(|at| &old.cuts[at]).filter(|cut| !cut.gap.footprint.overlaps(change.clearance));
            let cut = cut
                .cloned()
                .unwrap_or_else(|| Cut::across(scene.field, seat.cell, self.gaps.at(scene.field, seat.cell)));
            if !cut.gap.is_narrowing {
                continue;
            }
            let throat = match known.map(|at| &old_throats[at]) {
                Some(old) if old.seat == seat && !is_stale(old) => old.clone(),
                _ => Throat::measure(scene, seat, cut.gap, &mut self.gaps),
            };
            cuts.push(Cut { door: throat.seat.door, opening: throat.opening, ..cut });
            self.widest_throat = self.widest_throat.max(throat.footprint.width);
            self.throats.push(throat);
        }
        Some(Layout { cuts, marks })
    }

    /// The layout after only specks have changed, which moves no cut. `None` if it narrows or widens none either.
    fn follow_specks(&mut self, scene: Scene, changed: Rect, old: &Layout) -> Option<Layout> {
        let mut layout = None;
        let reach = self.widest_throat + longest_side(scene.field.scale()) + 1;
        for index in band(&old.cuts, |cut| cut.seat.x, changed.x..changed.right(), reach) {
            let (throat, cut) = (&mut self.throats[index], &old.cuts[index]);
            if throat.heeds(scene.field, changed) {
                *throat = Throat::measure(scene, throat.seat.clone(), cut.gap, &mut self.gaps);
                self.widest_throat = self.widest_throat.max(throat.footprint.width);
                if throat.opening != cut.opening {
                    layout.get_or_insert_with(|| old.clone()).cuts[index].opening = throat.opening;
                }
            }
        }
        layout
    }
}
