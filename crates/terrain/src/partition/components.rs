//! Says which places can be walked between, and which slight crossings that takes.

use fieldcraft_raster::DisjointSets;

use super::crossings::Crossing;
use super::{Partition, index_of};
use crate::{Delta, PlaceId};

impl Partition {
    /// Numbers the components of the whole map. A slight crossing is needed if no other way joins its places.
    pub(super) fn find_components(&mut self) {
        let mut connected = DisjointSets::new(self.places.len());
        let member = |id: PlaceId| index_of(&self.places, id).expect("crossings name living places") as u32;
        for slight in [false, true] {
            for crossing in self.crossings.iter_mut().filter(|crossing| crossing.slight == slight) {
                let [a, b] = crossing.places.map(|id| connected.find(member(id)));
                crossing.is_needed = slight && a != b;
                connected.join(a, b);
            }
        }
        let (components, count) = connected.numbered();
        self.places.iter_mut().zip(components).for_each(|(place, component)| place.component = component);
        self.components = count;
    }

    /// Carries the components over from the `old` crossings of some cuts to the `new`, if those join the same places
    /// that outlive the change, and says whether they do.
    pub(super) fn keep_components(
        &mut self,
        old: &[Crossing],
        new: &mut [Crossing],
        places: &Delta<PlaceId>,
    ) -> bool {
        let mut lasting: Vec<PlaceId> =
            old.iter().chain(&*new).flat_map(|crossing| crossing.places).collect();
        lasting.retain(|id| {
            places.added.binary_search(id).is_err() && places.removed.binary_search(id).is_err()
        });
        lasting.sort_unstable();
        lasting.dedup();
        let slight = |crossings: &[Crossing]| -> Vec<_> {
            crossings
                .iter()
                .filter(|crossing| crossing.slight)
                .map(|crossing| (crossing.order(), crossing.places))
                .collect()
        };
        let (Some(before), Some(after)) =
            (leaders(old, &lasting, &places.removed), leaders(new, &lasting, &places.added))
        else {
            return false;
        };
        if before[..lasting.len()] != after[..lasting.len()] || slight(old) != slight(new) {
            return false;
        }
        let needed = old.iter().filter(|old| old.slight).map(|old| old.is_needed);
        new.iter_mut()
            .filter(|new| new.slight)
            .zip(needed)
            .for_each(|(new, is_needed)| new.is_needed = is_needed);
        for (&id, &leader) in places.added.iter().zip(&after[lasting.len()..]) {
            let [own, leader] =
                [id, lasting[leader]].map(|id| index_of(&self.places, id).expect("a living place"));
            self.places[own].component = self.places[leader].component;
        }
        true
    }
}

/// For each of the `lasting` places and then of the `passing` ones, the first that clear crossings join it to. `None`
/// unless that is always a lasting one.
fn leaders(crossings: &[Crossing], lasting: &[PlaceId], passing: &[PlaceId]) -> Option<Vec<usize>> {
    let mut joined = DisjointSets::new(lasting.len() + passing.len());
    let member = |id: PlaceId| {
        lasting.binary_search(&id).or_else(|_| passing.binary_search(&id).map(|at| lasting.len() + at))
    };
    for crossing in crossings.iter().filter(|crossing| !crossing.slight) {
        joined.join(member(crossing.places[0]).ok()? as u32, member(crossing.places[1]).ok()? as u32);
    }
    let leader =
        |member: usize| Some(joined.find(member as u32) as usize).filter(|&leader| leader < lasting.len());
    (0..lasting.len() + passing.len()).map(leader).collect()
}
