//! Follows specks that come or go well inside one place, which then changes in nothing but its area and mean height.
//!
//! Invariant: it ends as a rebuild would, or changes nothing and leaves the edit to one.

use fieldcraft_raster::{Cell, Connectivity, Grid, Rect, Run, label_components};

use super::crossings::{Crossing, sampled_radius};
use super::graph::{is_scrap, scrap_area};
use super::survey::{grains, touches};
use super::{Land, Partition, index_of};
use crate::{Delta, PlaceId};

/// The ground round the change must hang together within this many cells of it.
const MARGIN: i32 = 4;

impl Partition {
    /// Neither the clearance, the cuts nor the fog may have changed with the `flipped` cells.
    pub fn follow_specks(&mut self, land: Land, flipped: &[Cell]) -> Option<Delta<PlaceId>> {
        if flipped.is_empty() {
            return Some(Delta::default());
        }
        let near = Rect::around(flipped.iter().copied()).grown(1);
        let id = self.place_round(land, flipped, near.grown(MARGIN - 1))?;
        let index = index_of(&self.places, id)?;
        let (place, tally) = (&self.places[index], self.tallies.get(&id)?);
        let opened = flipped.iter().filter(|&&cell| land.passable.get(cell)).count();
        let changed = |count: usize| (count + opened).checked_sub(flipped.len() - opened);
        let (area, ground, spare) = (changed(place.area)?, changed(self.ground)?, changed(tally.spare)?);

        let least_area = scrap_area(land.field.scale(), ground);
        let keeps_scraps = least_area == self.scrap_area && place.scrap == is_scrap(place, area, least_area);
        let keeps_centre = flipped.iter().all(|&cell| {
            land.field.squared(cell) < tally.peak
                && self.layout.marks.binary_search_by_key(&cell, |mark| mark.cell).is_err()
        });
        let keeps_outline = place.bounds.union(near) == place.bounds
            && !tally.slivers.iter().any(|sliver| sliver.overlaps(near));
        let is_by_fog = |cell: &Cell| {
            let run = Run { y: cell.y, start: cell.x, end: cell.x + 1 };
            land.map.unknown().is_some_and(|unknown| touches(run, unknown, land.reach))
        };
        let reads_it = |crossing: &Crossing| {
            Rect::of_cell(crossing.centre)
                .grown(sampled_radius(crossing.width, land.field.scale()))
                .overlaps(near)
        };
        let keeps_high_ground = land.map.heights().is_none() || !self.crossings.iter().any(reads_it);
        if !(keeps_scraps && keeps_centre && keeps_outline && keeps_high_ground)
            || flipped.iter().any(is_by_fog)
        {
            return None;
        }

        let (place, tally) = (&mut self.places[index], self.tallies.get_mut(&id)?);
        for &cell in flipped {
            let (label, sign) = if land.passable.get(cell) { (id.0 + 1, 1) } else { (0, -1) };
            self.labels[cell] = label;
            tally.total_height += land.map.heights().map_or(0, |heights| sign * grains(heights[cell]));
        }
        (place.area, tally.spare, self.ground) = (area, spare, ground);
        place.height = place.height.map(|_| tally.mean_height(area));
        Some(Delta { changed: vec![id], ..Delta::default() })
    }

    /// The place round the `flipped` cells, if no cut is in `window` and they neither part nor join any ground there.
    fn place_round(&self, land: Land, flipped: &[Cell], window: Rect) -> Option<PlaceId> {
        // Cells that are far apart come to about as much as a rebuild.
        if window.area() > 256 * flipped.len() || self.fences.any_within(window) {
            return None;
        }
        let affected = || flipped.iter().flat_map(|&cell| cell.neighbours4().into_iter().chain([cell]));
        let is_one_piece = |is_open: &dyn Fn(Cell) -> bool| {
            let open = Grid::from_fn(window.width as usize, window.height as usize, |at| {
                is_open(at.offset(window.x, window.y))
            });
            let labels = label_components(&open, Connectivity::Four).labels;
            let mut pieces =
                affected().map(|cell| labels[cell.offset(-window.x, -window.y)]).filter(|&label| label > 0);
            pieces.next().is_some_and(|first| pieces.all(|label| label == first))
        };
        let kept = affected().filter(|&cell| land.passable.get(cell)).find_map(|cell| self.place_at(cell));
        kept.filter(|_| {
            is_one_piece(&|cell| self.place_at(cell).is_some())
                && is_one_piece(&|cell| land.passable.get(cell))
        })
    }
}
