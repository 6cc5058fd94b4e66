//! Makes chokepoints of the crossings, keeps their ids, and links the places.

use std::ops::Range;

use fieldcraft_raster::Rect;

use super::crossings::Crossing;
use super::{Partition, index_of};
use crate::layout::{Opening, band};
use crate::{Changes, Chokepoint, ChokepointId, Delta, Place, PlaceId};

/// An isolated place is a scrap if it is smaller than a square with this many scales on a side.
const SCRAP_SIDE: f64 = 2.0;
/// Nor is it a scrap if it holds this share of the ground, as the only room of a tiny map does.
const SCRAP_SHARE: f64 = 0.05;

pub(super) fn scrap_area(scale: f64, ground: usize) -> f64 {
    (SCRAP_SIDE * scale * SCRAP_SIDE * scale).min(SCRAP_SHARE * ground as f64)
}

/// Whether `place` would be a scrap with this `area`.
pub(super) fn is_scrap(place: &Place, area: usize, scrap_area: f64) -> bool {
    place.neighbours.is_empty() && (area as f64) < scrap_area
}

impl Partition {
    /// Replaces the crossings of the cuts that overlap `area`, and follows them and the `changes` to places.
    pub(super) fn replace_crossings(
        &mut self,
        area: Rect,
        mut new: Vec<Crossing>,
        scale: f64,
        changes: &mut Changes,
    ) {
        new.sort_by_key(Crossing::order);
        let near = self.crossings_near(area);
        let (old, mut kept): (Vec<Crossing>, Vec<Crossing>) =
            self.crossings[near.clone()].iter().partition(|crossing| crossing.cut_bounds.overlaps(area));
        let keeps_places = changes.places.added.is_empty() && changes.places.removed.is_empty();
        if !keeps_places || !old.iter().map(|old| old.unlinked()).eq(new.iter().copied()) {
            let is_local = self.keep_components(&old, &mut new, &changes.places);
            kept.extend(&new);
            kept.sort_by_key(Crossing::order);
            self.crossings.splice(near, kept);
            let scope = if is_local {
                self.between(old.iter().chain(&new).map(|crossing| crossing.places).collect())
            } else {
                self.find_components();
                (0..self.crossings.len()).collect()
            };
            self.relink(&old, &scope, changes);
        }
        self.mark_scraps(scrap_area(scale, self.ground), &mut changes.places);
        let Delta { added, changed, .. } = &mut changes.places;
        changed.retain(|id| added.binary_search(id).is_err());
        changed.sort_unstable();
        changed.dedup();
    }

    /// Crossings among which are those of all the cuts that overlap `area`.
    pub(super) fn crossings_near(&self, area: Rect) -> Range<usize> {
        band(&self.crossings, |crossing| crossing.centre.y, area.y..area.bottom(), self.longest_cut)
    }

    /// All the crossings between any of these `pairs` of places.
    fn between(&self, mut pairs: Vec<[PlaceId; 2]>) -> Vec<usize> {
        pairs.sort_unstable();
        pairs.dedup();
        let shared = pairs.iter().filter_map(|&[a, b]| {
            Some(self.place(a)?.bounds.grown(1).intersection(self.place(b)?.bounds.grown(1)))
        });
        let area = shared.fold(Rect::default(), Rect::union);
        let is_wanted = |crossing: &Crossing| {
            area.contains(crossing.centre) && pairs.binary_search(&crossing.places).is_ok()
        };
        self.crossings_near(area).filter(|&index| is_wanted(&self.crossings[index])).collect()
    }

    /// Makes chokepoints of the crossings in `scope`, in place of those that they and the `gone` ones had.
    fn relink(&mut self, gone: &[Crossing], scope: &[usize], changes: &mut Changes) {
        let mut former: Vec<ChokepointId> = gone.iter().filter_map(|crossing| crossing.chokepoint).collect();
        former.extend(scope.iter().filter_map(|&index| self.crossings[index].chokepoint.take()));
        former.sort_unstable();
        let old: Vec<Chokepoint> =
            former.iter().map(|&id| self.chokepoints[self.index_of_chokepoint(id)].clone()).collect();
        // Each place of an old chokepoint is listed with none, in case it has no new one.
        let mut links: Vec<(PlaceId, Option<ChokepointId>)> =
            old.iter().flat_map(|old| old.places).map(|id| (id, None)).collect();
        let chosen = self.choose_crossings(scope);
        changes.chokepoints = self.replace_chokepoints(old, &chosen);
        for crossing in chosen.into_iter().map(|index| self.crossings[index]) {
            links.extend(crossing.places.map(|id| (id, crossing.chokepoint)));
        }
        links.sort_unstable();
        links.dedup();
        for own in links.chunk_by(|a, b| a.0 == b.0) {
            let Some(index) = index_of(&self.places, own[0].0) else { continue };
            let place = &self.places[index];
            let others = place.chokepoints.iter().copied().filter(|id| former.binary_search(id).is_err());
            let mut chokepoints: Vec<ChokepointId> =
                others.chain(own.iter().filter_map(|link| link.1)).collect();
            chokepoints.sort_unstable();
            let sides =
                chokepoints.iter().flat_map(|&id| self.chokepoints[self.index_of_chokepoint(id)].places);
            let mut neighbours: Vec<PlaceId> = sides.filter(|&other| other != place.id).collect();
            neighbours.sort_unstable();
            neighbours.dedup();
            if place.neighbours != neighbours || place.chokepoints != chokepoints {
                changes.places.changed.push(place.id);
                (self.places[index].neighbours, self.places[index].chokepoints) = (neighbours, chokepoints);
            }
        }
    }

    fn mark_scraps(&mut self, scrap_area: f64, delta: &mut Delta<PlaceId>) {
        let doubtful: Vec<usize> = if std::mem::replace(&mut self.scrap_area, scrap_area) == scrap_area {
            delta.added.iter().chain(&delta.changed).filter_map(|&id| index_of(&self.places, id)).collect()
        } else {
            (0..self.places.len()).collect()
        };
        for index in doubtful {
            let place = &mut self.places[index];
            if place.scrap != is_scrap(place, place.area, scrap_area) {
                place.scrap ^= true;
                delta.changed.push(place.id);
            }
        }
    }

    fn index_of_chokepoint(&self, id: ChokepointId) -> usize {
        self.chokepoints.binary_search_by_key(&id, |chokepoint| chokepoint.id).expect("a living chokepoint")
    }

    /// The crossings worth reporting: one for each opening, and enough of them to join all places that touch.
    fn choose_crossings(&self, scope: &[usize]) -> Vec<usize> {
        let mut clear: Vec<usize> =
            scope.iter().copied().filter(|&index| !self.crossings[index].slight).collect();
        clear.sort_by_key(|&index| self.crossings[index].places);
        let mut chosen: Vec<usize> = Vec::new();
        for index in clear {
            let crossing = &self.crossings[index];
            let earlier = chosen.iter().rev().map(|&other| &self.crossings[other]);
            let mut rivals = earlier.take_while(|other| {
                other.places == crossing.places
                    && f64::from(crossing.centre.y - other.centre.y) < crossing.width
            });
            if !rivals.any(|other| {
                other.centre.centre().distance(crossing.centre.centre())
                    < other.width.min(crossing.width) / 2.0
            }) {
                chosen.push(index);
            }
        }
        chosen.extend(scope.iter().filter(|&&index| self.crossings[index].is_needed));
        chosen.sort_unstable();
        chosen
    }

    /// A chokepoint keeps its id if it stays where it was, or shifts a little between the same places.
    fn replace_chokepoints(&mut self, mut old: Vec<Chokepoint>, chosen: &[usize]) -> Delta<ChokepointId> {
        let crossings: Vec<Crossing> = chosen.iter().map(|&index| self.crossings[index]).collect();
        old.sort_by_key(|chokepoint| (chokepoint.centre, chokepoint.places));
        let mut taken = vec![false; old.len()];
        let mut claim = |index: usize| (!std::mem::replace(&mut taken[index], true)).then_some(index);
        let unmoved = |crossing: &Crossing| {
            old.binary_search_by_key(&(crossing.centre, crossing.places), |old| (old.centre, old.places))
        };
        let mut heirs: Vec<Option<usize>> =
            crossings.iter().map(|crossing| unmoved(crossing).ok().and_then(&mut claim)).collect();
        for (crossing, heir) in crossings.iter().zip(&mut heirs).filter(|(_, heir)| heir.is_none()) {
            let offset = |old: &Chokepoint| old.centre.centre() - crossing.centre.centre();
            let first = old.partition_point(|old| offset(old).x < -crossing.width);
            let near = (first..old.len()).take_while(|&index| offset(&old[index]).x <= crossing.width);
            let akin = |old: &Chokepoint| {
                old.centre == crossing.centre
                    || (old.places == crossing.places
                        && offset(old).length() <= crossing.width.max(old.frontage))
            };
            *heir = near.filter(|&index| akin(&old[index])).find_map(&mut claim);
        }
        let mut delta = Delta::default();
        for (&crossing, heir) in chosen.iter().zip(heirs) {
            let Crossing { places, centre, ends, opening, high_ground, .. } = self.crossings[crossing];
            let id = heir.map_or(ChokepointId(self.next_chokepoint), |index| old[index].id);
            let Opening { width, frontage } = opening;
            let chokepoint = Chokepoint { id, centre, ends, width, frontage, places, high_ground };
            match heir {
                Some(index) if old[index] == chokepoint => {}
                Some(_) => {
                    let index = self.index_of_chokepoint(id);
                    self.chokepoints[index] = chokepoint;
                    delta.changed.push(id);
                }
                None => {
                    self.next_chokepoint += 1;
                    self.chokepoints.push(chokepoint);
                    delta.added.push(id);
                }
            }
            self.crossings[crossing].chokepoint = Some(id);
        }
        delta.removed.extend(old.iter().zip(taken).filter(|(_, taken)| !taken).map(|(old, _)| old.id));
        delta.removed.sort_unstable();
        if !delta.removed.is_empty() {
            self.chokepoints.retain(|chokepoint| delta.removed.binary_search(&chokepoint.id).is_err());
        }
        delta.changed.sort_unstable();
        delta
    }
}
