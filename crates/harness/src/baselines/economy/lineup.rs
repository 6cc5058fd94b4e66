//! Which soldiers to make, against what has been seen of the enemy.

use std::collections::BTreeMap;

use fieldcraft_game::KindId;
use serde::{Deserialize, Serialize};

use super::purse::Purse;
use super::tech::{Item, Next};
use crate::baselines::pick::most;
use crate::baselines::roles::{damage_rate, is_armed, longest_range, worth_against};
use crate::baselines::turn::Turn;

/// The share of a sighting that is still believed after each review.
const MEMORY: f64 = 0.97;
/// Until more are seen, the enemy is taken to have this many of the player's own first soldiers.
const GUESSED_FOES: f64 = 4.0;
/// A kind of which a player may have fewer than this is no backbone for an army.
const FEWEST_OF_A_KIND: u32 = 8;
/// A second kind joins the best if it is worth this share as much.
const RUNNER_UP: f64 = 0.6;
/// What a soldier who gathers while it waits is worth against one who does not.
const DOUBLE_DUTY: f64 = 1.5;
/// A kind is worth working towards if it is so many times as good as the best that can be made.
const WORTH_ADVANCING: f64 = 1.1;
/// A specialist is one that hurts a hard target so many times as fast, for its cost, as the others do.
const SPECIAL: f64 = 2.5;
/// The shares of the army's cost that go on each specialist, and on healers.
const SPECIALIST_SHARE: f64 = 0.15;
const HEALER_SHARE: f64 = 0.04;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lineup {
    /// The most of each kind that the enemy has been seen with, fading.
    sightings: BTreeMap<KindId, f64>,
    /// What can be made now, the best first.
    pub places: Vec<Place>,
    /// What it should work towards, the most pressing first.
    pub ambitions: Vec<KindId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Place {
    pub kind: KindId,
    /// Its share of the army's cost.
    pub share: f64,
    /// Whether more than that share would be wasted.
    pub is_special: bool,
}

impl Lineup {
    pub fn note_foes(&mut self, turn: &Turn) {
        let mut counts = BTreeMap::new();
        turn.foes.iter().for_each(|foe| *counts.entry(foe.kind).or_insert(0.0) += 1.0);
        for (kind, count) in counts {
            let believed = self.sightings.entry(kind).or_default();
            *believed = believed.max(count);
        }
    }

    pub fn seen_soldiers(&self, turn: &Turn) -> impl Iterator<Item = (KindId, f64)> {
        self.sightings
            .iter()
            .filter(|(kind, _)| turn.roles.is_soldier[kind.0])
            .map(|(&kind, &count)| (kind, count))
    }

    /// The kinds of soldier that the enemy is taken to have, and how many of each.
    pub fn foes(&self, turn: &Turn) -> Vec<(KindId, f64)> {
        let roles = turn.roles;
        let ours =
            roles.makeable.iter().copied().filter(|kind| roles.is_soldier[kind.0] && !roles.is_siege[kind.0]);
        let first = ours.clone().next().map_or(0, |kind| roles.tier[kind.0]);
        let guessed: Vec<_> = ours.filter(|kind| roles.tier[kind.0] <= first + 1).collect();
        self.seen_soldiers(turn)
            .chain(guessed.iter().map(|&kind| (kind, GUESSED_FOES / guessed.len() as f64)))
            .collect()
    }

    pub fn review(&mut self, purse: &Purse, turn: &Turn) {
        self.sightings.values_mut().for_each(|count| *count *= MEMORY);
        let (rules, roles, foes) = (turn.rules, turn.roles, self.foes(turn));
        let candidates: Vec<_> = (roles.makeable.iter().copied())
            .filter(|&id| {
                let kind = rules.kind(id);
                kind.is_mobile()
                    && rules.speed_on(id, fieldcraft_game::Ground::Open) > 0.0
                    && purse.can_ever_pay(&kind.cost)
                    && (purse.holdings.begun(id) > 0
                        || purse.next_towards(Item::Kind(id), turn) != Next::Never)
            })
            .collect();
        let soldiers: Vec<_> = candidates.iter().copied().filter(|id| roles.is_soldier[id.0]).collect();
        let is_ready = |id: &KindId| purse.is_open(*id, turn);
        let longest =
            soldiers.iter().filter(|id| !roles.is_siege[id.0]).map(|&id| longest_range(rules.kind(id)));
        let longest = longest.fold(1e-9, f64::max);
        let worth = |id: &KindId| {
            let kind = rules.kind(*id);
            let reach = 1.0 + turn.style.love_of_range * (longest_range(kind) / longest).min(1.0);
            let double_duty =
                if kind.gathering.is_some() && roles.worker.is_some() { DOUBLE_DUTY } else { 1.0 };
            worth_against(rules, kind, &foes) * reach * double_duty / burden(*id, turn)
        };
        let is_common =
            |id: &KindId| rules.kind(*id).limit.is_none_or(|limit| limit.most >= FEWEST_OF_A_KIND);
        let line: Vec<_> = soldiers.iter().copied().filter(is_common).collect();
        let ready: Vec<_> = line.iter().copied().filter(is_ready).collect();

        (self.places, self.ambitions) = (Vec::new(), Vec::new());
        let Some(best) = most(ready.iter().copied(), worth) else {
            let first = line.first().map(|id| roles.tier[id.0]);
            self.ambitions
                .extend(most(line.iter().copied().filter(|id| Some(roles.tier[id.0]) == first), worth));
            return;
        };
        // One kind stands in front and one shoots from behind, if the game has both.
        let shoots = |id: KindId| longest_range(rules.kind(id)) > longest / 2.0;
        let others = ready.iter().copied().filter(|&id| id != best && worth(&id) > RUNNER_UP * worth(&best));
        let partner = most(others.clone().filter(|&id| shoots(id) != shoots(best)), worth);
        let third = most(others.filter(|&id| Some(id) != partner), worth);
        let chosen: Vec<_> = [Some(best), partner, third].into_iter().flatten().collect();
        let weight =
            |id: &KindId| (worth(id) * worth(id)).max(1e-18) * if Some(*id) == third { 0.5 } else { 1.0 };
        let total: f64 = chosen.iter().map(weight).sum();
        self.places.extend(chosen.iter().map(|&kind| Place {
            kind,
            share: weight(&kind) / total,
            is_special: false,
        }));

        for target in self.hard_targets(turn) {
            let harm =
                |id: &KindId| damage_rate(rules, rules.kind(*id), rules.kind(target)) / burden(*id, turn);
            let usual = self.places.iter().map(|place| harm(&place.kind)).fold(0.0, f64::max);
            let bar = if rules.kind(target).is_mobile() && usual > 0.0 { f64::MAX } else { SPECIAL * usual };
            let specialists = || soldiers.iter().copied().filter(|id| harm(id) > bar);
            let at_hand = most(specialists().filter(is_ready), harm);
            self.places.extend(at_hand.map(|kind| Place { kind, share: SPECIALIST_SHARE, is_special: true }));
            self.ambitions.extend(
                most(specialists(), harm)
                    .filter(|it| harm(it) > SPECIAL * at_hand.as_ref().map_or(0.0, harm)),
            );
        }
        self.ambitions.extend(most(line, worth).filter(|id| worth(id) > WORTH_ADVANCING * worth(&best)));
        let heals = |id: &KindId| !is_armed(rules.kind(*id)) && rules.kind(*id).can_heal(rules.kind(best));
        let healer = candidates.iter().copied().filter(heals).filter(is_common).find(is_ready);
        self.places.extend(healer.map(|kind| Place { kind, share: HEALER_SHARE, is_special: true }));
    }

    /// The toughest building that the enemy is taken to have, and every kind that it was seen to move.
    fn hard_targets(&self, turn: &Turn) -> Vec<KindId> {
        let (rules, soldier) = (turn.rules, turn.rules.kind(self.places[0].kind));
        let known = turn
            .atlas
            .enemy_buildings
            .iter()
            .map(|unit| unit.kind)
            .chain(turn.roles.founders.iter().copied());
        let toughest = most(known.filter(|&id| rules.kind(id).is_building()), |&id| {
            f64::from(rules.kind(id).hit_points) / damage_rate(rules, soldier, rules.kind(id)).max(1e-9)
        });
        toughest.into_iter().chain(self.sightings.keys().copied()).collect()
    }
}

/// The price of `kind`, and of its room, which grows dear as the cap comes near.
fn burden(id: KindId, turn: &Turn) -> f64 {
    let (kind, fullness) = (turn.rules.kind(id), turn.fullness());
    let room = turn.roles.worker.map_or(0.0, |worker| turn.roles.price(&turn.rules.kind(worker).cost));
    turn.roles.price(&kind.cost) / f64::from(kind.siblings.saturating_add(1))
        + f64::from(kind.population) * room * (0.2 + 3.0 * fullness * fullness)
}
