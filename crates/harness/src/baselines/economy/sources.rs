//! The deposits that are worth working, and what one more gatherer would bring in from each.

use std::collections::BTreeMap;

use fieldcraft_game::{Kind, KindId, Task, Tick, Unit, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::baselines::pick::{is_within, least};
use crate::baselines::turn::Turn;

/// The nearest deposits of a resource are listed until there are this many, with room for so many gatherers.
const FEWEST_LISTED: usize = 24;
const FEWEST_SLOTS: u32 = 120;
/// For how many turns the lists stand.
const SHELF_LIFE: Tick = 6;
/// What game yields against a deposit that stands still, since it must be chased.
const HUNTING_YIELD: f64 = 0.6;
/// How much slower a full deposit is worked, as its gatherers get in each other's way.
const JOSTLING: f64 = 0.25;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sources {
    /// For each resource, the nearest to a depot first.
    lists: Vec<Vec<Source>>,
    /// For each resource, whether it can be handed in.
    has_depot: Vec<bool>,
    /// Whether some resource that only the map can yield is nowhere to be seen.
    pub is_lacking: bool,
    stale_at: Tick,
    /// How many finished things the player had that never move.
    fixtures: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Source {
    pub id: UnitId,
    pub kind: KindId,
    pub position: Point,
    pub amount: u32,
    /// The nearest depot, or else home.
    pub depot: Point,
    /// The gap to that, in cells.
    pub walk: f64,
}

impl Sources {
    pub fn refresh(&mut self, turn: &Turn) {
        let fixtures =
            turn.own.iter().filter(|unit| !unit.unfinished && !turn.kind(unit).is_mobile()).count();
        if turn.seen.tick < self.stale_at && fixtures == self.fixtures {
            return;
        }
        (self.stale_at, self.fixtures) = (turn.seen.tick + SHELF_LIFE * turn.roles.beat, fixtures);
        (self.lists, self.has_depot) =
            (0..turn.rules.resources.len()).map(|resource| list(resource, turn)).unzip();
        self.is_lacking = (0..self.lists.len()).any(|resource| {
            turn.roles.gatherer_of[resource].is_some()
                && self.lists[resource].is_empty()
                && farms_of(resource, turn).all(|farm| !turn.rules.kind(farm).site.on.is_empty())
        });
    }

    /// The deposits of `resource`, with or without a depot.
    pub fn known(&self, resource: usize) -> &[Source] {
        &self.lists[resource]
    }

    /// Those that can be worked now.
    pub fn workable(&self, resource: usize) -> &[Source] {
        if self.has_depot[resource] { &self.lists[resource] } else { &[] }
    }

    pub fn all(&self) -> impl Iterator<Item = &Source> {
        self.lists.iter().flatten()
    }

    /// Whether more of `resource` can be had at all.
    pub fn yields(&self, resource: usize, turn: &Turn) -> bool {
        let mut kinds = turn.roles.makeable.iter().chain(turn.own.iter().map(|unit| &unit.kind));
        !self.lists[resource].is_empty()
            || farms_of(resource, turn).next().is_some()
            || kinds.any(|&kind| earns(turn.rules.kind(kind), resource) > 0.0)
    }
}

pub(super) fn earns(kind: &Kind, resource: usize) -> f64 {
    kind.income.get(resource).copied().unwrap_or(0.0)
}

pub(super) fn resource_of(kind: &Kind) -> Option<usize> {
    kind.deposit.as_ref().map(|deposit| deposit.resource)
}

/// The deposits of `resource` that the player can make and work.
pub(super) fn farms_of(resource: usize, turn: &Turn) -> impl Iterator<Item = KindId> {
    turn.roles.makeable.iter().copied().filter(move |&farm| {
        resource_of(turn.rules.kind(farm)) == Some(resource)
            && turn.roles.gatherer_of[resource].is_some_and(|kind| turn.rules.gather_rate(kind, farm) > 0.0)
    })
}

/// The sources of `resource`, and whether it can be handed in.
fn list(resource: usize, turn: &Turn) -> (Vec<Source>, bool) {
    let Some(gatherer) = turn.roles.gatherer_of[resource] else { return (Vec::new(), false) };
    let (rules, home) = (turn.rules, turn.atlas.home.unwrap_or_default());
    let depots: Vec<_> =
        turn.own.iter().filter(|it| !it.unfinished && turn.kind(it).accepts(resource)).collect();
    let is_workable: Vec<_> = (rules.all_kinds())
        .map(|(id, kind)| {
            kind.deposit.as_ref().is_some_and(|it| it.resource == resource && it.slots > 0)
                && rules.gather_rate(gatherer, id) > 0.0
                && (!kind.is_mobile() || turn.roles.power[id.0] < turn.roles.power[gatherer.0])
        })
        .collect();
    let is_game_or_ours = |unit: &&Unit| match unit.owner {
        Some(owner) => owner == turn.start.player && !unit.unfinished,
        None => turn.kind(unit).is_mobile(),
    };
    let wild = turn.atlas.landmarks().filter(|unit| is_workable[unit.kind.0] && unit.owner.is_none());
    let others = turn.seen.units.iter().filter(|unit| is_workable[unit.kind.0]).filter(is_game_or_ours);
    let mut found: Vec<_> = (wild.chain(others))
        .map(|unit| {
            let nearest =
                least(depots.iter().map(|it| (turn.gap(it, unit).max(0.0), it.position)), |it| it.0);
            (nearest.unwrap_or((home.distance(unit.position), home)), unit)
        })
        .collect();
    found.sort_by(|one, other| one.0.0.total_cmp(&other.0.0));
    let (mut sources, mut slots) = (Vec::new(), 0u32);
    for ((walk, depot), unit) in found {
        if sources.len() >= FEWEST_LISTED && slots >= FEWEST_SLOTS {
            break;
        }
        if !turn.atlas.is_shunned(unit.id)
            && turn.atlas.can_approach(turn.kind(unit).footprint, unit.position)
            && !turn.atlas.is_under_guns(rules, unit.position, turn.roles.alley)
        {
            slots = slots.saturating_add(turn.kind(unit).deposit.as_ref().map_or(0, |deposit| deposit.slots));
            let Unit { id, kind, position, amount, .. } = *unit;
            sources.push(Source { id, kind, position, amount, depot, walk });
        }
    }
    let carries = rules.kind(gatherer).gathering.as_ref().is_some_and(|it| !it.straight_to_stock);
    (sources, !depots.is_empty() || !carries)
}

/// How many gatherers each deposit has.
pub(super) fn crews(turn: &Turn) -> BTreeMap<UnitId, u32> {
    let mut crews = BTreeMap::new();
    for (task, _) in turn.tasks.values() {
        if let Task::Gather { deposit } = task {
            *crews.entry(*deposit).or_default() += 1;
        }
    }
    crews
}

impl Source {
    /// What a lone `gatherer` brings in from it a tick.
    pub fn income(&self, gatherer: KindId, turn: &Turn) -> f64 {
        let chase = if turn.rules.kind(self.kind).is_mobile() { HUNTING_YIELD } else { 1.0 };
        chase * turn.rules.income(gatherer, self.kind, self.walk)
    }

    /// What a `gatherer` adds to a `crew` that is already there.
    pub fn marginal_income(&self, gatherer: KindId, crew: u32, turn: &Turn) -> f64 {
        let kind = turn.rules.kind(self.kind);
        let (Some(deposit), Some(gathering)) = (&kind.deposit, &turn.rules.kind(gatherer).gathering) else {
            return 0.0;
        };
        if crew >= deposit.slots && !kind.made_by.is_empty() {
            return 0.0;
        }
        let (alone, slots) = (self.income(gatherer, turn), f64::from(deposit.slots));
        let most = slots * gathering.rate(self.kind);
        let total = |count: u32| (f64::from(count) * alone).min(most) * deposit.efficiency(count);
        let loads_left = f64::from(self.amount) / f64::from(gathering.load.max(1));
        (total(crew + 1) - total(crew)) * (loads_left / f64::from(crew + 1)).min(1.0)
            / (1.0 + JOSTLING * f64::from(crew) / slots)
    }

    /// Whether it is still there, with no enemy soldier near.
    pub fn is_open(&self, turn: &Turn) -> bool {
        let is_near = |foe: &&Unit| {
            turn.roles.is_soldier[foe.kind.0] && is_within(foe.position, self.position, 0.7 * turn.roles.span)
        };
        exists(self.id, turn) && !turn.atlas.is_shunned(self.id) && !turn.foes.iter().any(is_near)
    }
}

pub(super) fn exists(deposit: UnitId, turn: &Turn) -> bool {
    turn.seen.unit(deposit).or_else(|| turn.atlas.landmark(deposit)).is_some()
}
