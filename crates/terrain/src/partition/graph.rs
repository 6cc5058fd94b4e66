//! Makes chokepoints of the crossings, keeps their ids, and links the places.

use fieldcraft_raster::{DisjointSets, Rect};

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
        let is_stale = |crossing: &Crossing| crossing.cut_bounds.overlaps(area);
        let near =
            band(&self.crossings, |crossing| crossing.centre.y, area.y..area.bottom(), self.longest_cut);
        let Delta { added, removed, changed } = &mut changes.places;
        let keeps_scrap = |place: &Place| {
            place.scrap == (place.neighbours.is_empty() && (place.area as f64) < self.scrap_area)
        };
        let keeps_graph = added.is_empty()
            && removed.is_empty()
            && self.crossings[near].iter().filter(|crossing| is_stale(crossing)).eq(&new)
            && self.scrap_area == scrap_area(scale, self.ground)
            && changed.iter().filter_map(|&id| self.place(id)).all(keeps_scrap);
        if keeps_graph {
            changed.sort_unstable();
        } else {
            self.crossings.retain(|crossing| !is_stale(crossing));
            self.crossings.extend(new);
            self.relink(scale, changes);
        }
    }

    /// Brings chokepoints, neighbours and components up to date with the crossings.
    fn relink(&mut self, scale: f64, changes: &mut Changes) {
        self.crossings.sort_by_key(Crossing::order);
        let mut connected = DisjointSets::new(self.places.len());
        let chosen = self.choose_crossings(&mut connected);
        changes.chokepoints = self.replace_chokepoints(chosen);
        let (components, count) = connected.numbered();
        self.components = count;

        let mut links: Vec<(PlaceId, ChokepointId, PlaceId)> = Vec::with_capacity(2 * self.chokepoints.len());
        for &Chokepoint { id, places: [a, b], .. } in &self.chokepoints {
            links.extend([(a, id, b), (b, id, a)]);
        }
        links.sort_unstable();
        links.dedup();
        self.scrap_area = scrap_area(scale, self.ground);
        let (mut rest, mut neighbours) = (&links[..], Vec::new());
        for (place, component) in self.places.iter_mut().zip(components) {
            let own;
            (own, rest) = rest.split_at(rest.iter().take_while(|link| link.0 == place.id).count());
            neighbours.clear();
            neighbours.extend(own.iter().map(|link| link.2).filter(|&other| other != place.id));
            neighbours.sort_unstable();
            neighbours.dedup();
            let chokepoints = own.iter().map(|link| link.1);
            let scrap = neighbours.is_empty() && (place.area as f64) < self.scrap_area;
            place.component = component;
            if place.neighbours != neighbours
                || place.scrap != scrap
                || !chokepoints.clone().eq(place.chokepoints.iter().copied())
            {
                (place.neighbours, place.chokepoints, place.scrap) =
                    (neighbours.clone(), chokepoints.collect(), scrap);
                changes.places.changed.push(place.id);
            }
        }
        let Delta { added, changed, .. } = &mut changes.places;
        changed.retain(|id| added.binary_search(id).is_err());
        changed.sort_unstable();
        changed.dedup();
    }

    /// The crossings worth reporting: one for each opening, and enough of them to join all places that touch.
    fn choose_crossings(&self, connected: &mut DisjointSets) -> Vec<Crossing> {
        let mut by_places: Vec<usize> = (0..self.crossings.len()).collect();
        by_places.sort_by_key(|&index| (self.crossings[index].slight, self.crossings[index].places));
        let mut chosen: Vec<usize> = Vec::new();
        let member = |id: PlaceId| index_of(&self.places, id).expect("crossings name living places") as u32;
        let (clear, slight) =
            by_places.split_at(by_places.partition_point(|&index| !self.crossings[index].slight));
        for &index in clear {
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
                connected.join(member(crossing.places[0]), member(crossing.places[1]));
                chosen.push(index);
            }
        }
        let mut slight = slight.to_vec();
        slight.sort_unstable();
        for index in slight {
            let [a, b] = self.crossings[index].places.map(|id| connected.find(member(id)));
            if a != b {
                connected.join(a, b);
                chosen.push(index);
            }
        }
        chosen.sort_unstable();
        chosen.into_iter().map(|index| self.crossings[index].clone()).collect()
    }

    /// A chokepoint keeps its id if it stays where it was, or shifts a little between the same places.
    fn replace_chokepoints(&mut self, crossings: Vec<Crossing>) -> Delta<ChokepointId> {
        let mut old = std::mem::take(&mut self.chokepoints);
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
        for (Crossing { places, centre, ends, opening, high_ground, .. }, heir) in
            crossings.into_iter().zip(heirs)
        {
            let id = heir.map_or(ChokepointId(self.next_chokepoint), |index| old[index].id);
            let Opening { width, frontage } = opening;
            let chokepoint = Chokepoint { id, centre, ends, width, frontage, places, high_ground };
            match heir {
                Some(index) if old[index] == chokepoint => {}
                Some(_) => delta.changed.push(id),
                None => {
                    self.next_chokepoint += 1;
                    delta.added.push(id);
                }
            }
            self.chokepoints.push(chokepoint);
        }
        self.chokepoints.sort_unstable_by_key(|chokepoint| chokepoint.id);
        delta.removed.extend(old.iter().zip(taken).filter(|(_, taken)| !taken).map(|(old, _)| old.id));
        delta.removed.sort_unstable();
        delta.changed.sort_unstable();
        delta
    }
}
