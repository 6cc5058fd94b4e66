//! What nobody owns and is worth knowing of: deposits, game, and what can be built on. It changes by events.

use std::collections::BTreeMap;

use fieldcraft_game::{Observation, Start, Unit, UnitId};
use serde::{Deserialize, Serialize};

use super::memory::{Memory, eyes};
use super::survey::Survey;

/// Engines differ on what is seen at the edge of sight, so only within this share of it is absence a proof.
const SURE_SIGHT_SHARE: f64 = 0.8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Deposits {
    /// As each was last seen.
    known: BTreeMap<UnitId, Unit>,
    /// How many have been found, so that others can tell when there are new ones.
    found: u32,
}

impl Deposits {
    pub fn new(start: &Start) -> Self {
        let wild = start.disclosed.iter().filter(|unit| is_wild(start, unit));
        Self { known: wild.map(|unit| (unit.id, unit.clone())).collect(), found: 0 }
    }

    /// In order of id.
    pub fn iter(&self) -> impl Iterator<Item = &Unit> + Clone {
        self.known.values()
    }

    pub fn get(&self, id: UnitId) -> Option<&Unit> {
        self.known.get(&id)
    }

    pub fn found(&self) -> u32 {
        self.found
    }

    /// Notes what is new and what is gone, and tells the `survey` of each.
    pub fn update(&mut self, start: &Start, observation: &Observation, memory: &Memory, survey: &mut Survey) {
        let (rules, eyes) = (&start.rules, eyes(start, observation));
        let mut in_sight = observation.units.iter().filter(|unit| is_wild(start, unit)).peekable();
        let mut new: Vec<&Unit> = Vec::new();
        self.known.retain(|&id, known| {
            new.extend(std::iter::from_fn(|| in_sight.next_if(|unit| unit.id < id)));
            let is_kept = match in_sight.next_if(|unit| unit.id == id) {
                Some(unit) if unit.kind == known.kind => {
                    (known.position, known.amount) = (unit.position, unit.amount);
                    true
                }
                Some(changed) => {
                    new.push(changed);
                    false
                }
                None => {
                    let radius = rules.kind(known.kind).footprint.radius();
                    let is_in_view = |&(eye, sight): &(_, f64)| {
                        let edge = known.position.towards(eye, radius + 1.0);
                        known.position.distance(eye) <= SURE_SIGHT_SHARE * sight + radius
                            && (!rules.walls_block_sight || survey.router().is_clear(eye, edge, 0.0))
                    };
                    rules.fog && !(memory.is_watched(known.position) && eyes.iter().any(is_in_view))
                }
            };
            if !is_kept {
                survey.cover(rules, known, -1);
            }
            is_kept
        });
        for unit in new.into_iter().chain(in_sight) {
            self.known.insert(unit.id, unit.clone());
            self.found = self.found.wrapping_add(1);
            survey.cover(rules, unit, 1);
        }
    }
}

fn is_wild(start: &Start, unit: &Unit) -> bool {
    let kind = start.rules.kind(unit.kind);
    unit.owner.is_none() && (kind.deposit.is_some() || !kind.is_mobile())
}
