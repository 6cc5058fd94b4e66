//! The default method: cut the ground wherever the clearance field dips between two peaks.
//!
//! Stages: `saddles` finds where the field's basins meet, `passes` keeps the saddles that part regions,
//! `corridors` follows the ridge from each pass to tell a door from a corridor, and `throats` measures the room
//! that specks leave there. Only the first reads every cell. `junctions` keeps the results, so that an edit repeats
//! each stage only near the change.

mod corridors;
mod gaps;
mod junctions;
mod passes;
mod saddles;
mod slots;
#[cfg(test)]
mod tests;
mod throats;

use fieldcraft_raster::Rect;

use crate::bits::Bits;
use crate::field::Field;
use crate::layout::{Cut, Layout, Redrawing, band, replace_within, within};
use crate::specks::longest_side;
use gaps::Gaps;
use junctions::Junctions;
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
    pub resources: Rect,
}

impl Change {
    pub fn everywhere(bounds: Rect) -> Self {
        Self { clearance: bounds, passable: bounds, resources: bounds }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Recipe {
    junctions: Junctions,
    gaps: Gaps,
    /// One for each cut of the last layout, in the same order.
    throats: Vec<Throat>,
    /// No throat so far has had a wider footprint.
    widest_throat: i32,
}

impl Recipe {
    /// How the layout differs after a change, or `None` if the last one, `old`, still holds.
    pub fn update(
        &mut self,
        scene: Scene,
        merge_ratio: f64,
        change: Change,
        old: &Layout,
    ) -> Option<Redrawing> {
        let is_stale = |throat: &Throat| {
            throat.footprint.overlaps(change.clearance) || throat.heeds(scene.field, change.passable)
        };
        let (changed, reach) = (
            change.clearance.union(change.passable),
            self.widest_throat + longest_side(scene.field.scale()) + 1,
        );
        let near = &self.throats
            [band(&self.throats, |throat| throat.seat.cell.x, changed.x..changed.right(), reach)];
        let mut area =
            Rect::around(near.iter().filter(|throat| is_stale(throat)).map(|throat| throat.seat.cell));
        if !change.clearance.is_empty() {
            self.gaps.forget(change.clearance);
        }
        let reshaped = change.clearance.union(change.resources);
        if !reshaped.is_empty() {
            area = area.union(self.junctions.update(scene, merge_ratio, reshaped, &mut self.gaps));
        }
        if area.is_empty() {
            return None;
        }
        let (seats, marks) = corridors::seats_and_marks(&self.junctions.cuttings(area), area);
        let (mut cuts, mut throats) = (Vec::with_capacity(seats.len()), Vec::with_capacity(seats.len()));
        for seat in seats {
            let gap = self.gaps.at(scene.field, seat.cell);
            if !gap.is_narrowing {
                continue;
            }
            let known = old.cuts.binary_search_by_key(&seat.cell, |cut| cut.seat).ok();
            let cut = known.map(|at| &old.cuts[at]).filter(|cut| cut.gap == gap);
            let cut = cut.cloned().unwrap_or_else(|| Cut::across(scene.field, seat.cell, gap));
            let throat = match known.map(|at| &self.throats[at]) {
                Some(old) if old.seat == seat && !is_stale(old) => old.clone(),
                _ => Throat::measure(scene, seat, gap, &mut self.gaps),
            };
            cuts.push(Cut { door: throat.seat.door, opening: throat.opening, ..cut });
            self.widest_throat = self.widest_throat.max(throat.footprint.width);
            throats.push(throat);
        }
        replace_within(&mut self.throats, |throat| throat.seat.cell, area, throats);
        let holds = within(&old.cuts, |cut| cut.seat, area).eq(&cuts)
            && within(&old.marks, |mark| mark.cell, area).eq(&marks);
        (!holds).then_some(Redrawing { area, layout: Layout { cuts, marks } })
    }
}
