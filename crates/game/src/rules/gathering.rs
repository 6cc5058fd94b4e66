//! Gatherers, deposits and depots, and the income that follows from them.

use serde::{Deserialize, Serialize};

use super::{Kind, Rules};
use crate::{KindId, Tick, is_default};

/// How a unit gathers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Gathering {
    /// The amount it carries on one trip.
    pub load: u32,
    /// Ticks to fill a load at any deposit, unless there are [`Gathering::rates`].
    pub load_time: Tick,
    /// Ticks at a depot to hand a load in.
    pub unload_time: Tick,
    /// How fast it works each kind of deposit. If any are listed, it can work no other.
    #[serde(skip_serializing_if = "is_default")]
    pub rates: Vec<GatherRate>,
    /// Whether what it gathers joins the stock at once, with no trip to a depot.
    #[serde(skip_serializing_if = "is_default")]
    pub straight_to_stock: bool,
}

impl Gathering {
    /// Gathering that fills a `load` in `load_time` ticks and unloads at once.
    pub fn new(load: u32, load_time: Tick) -> Self {
        Self { load, load_time, ..Self::default() }
    }

    /// The amount a tick that it takes from a deposit of the kind `deposit`.
    pub fn rate(&self, deposit: KindId) -> f64 {
        if self.rates.is_empty() {
            return f64::from(self.load) / f64::from(self.load_time.max(1));
        }
        self.rates.iter().find(|entry| entry.deposit == deposit).map_or(0.0, |entry| entry.rate)
    }
}

/// How fast a gatherer works one kind of deposit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GatherRate {
    /// The deposit's kind.
    pub deposit: KindId,
    /// The amount a tick.
    pub rate: f64,
}

impl GatherRate {
    /// So much a tick from a kind of `deposit`.
    pub fn new(deposit: KindId, rate: f64) -> Self {
        Self { deposit, rate }
    }
}

/// What a deposit yields. One with an owner yields only to that player.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Deposit {
    /// An index into [`Rules::resources`].
    pub resource: usize,
    /// How many gatherers can work it at once.
    pub slots: u32,
    /// What one holds when it is built. Without it, a built one never runs out.
    #[serde(skip_serializing_if = "is_default")]
    pub amount: Option<u32>,
    /// The share by which each further gatherer adds less than the one before, from 0 to 1.
    #[serde(skip_serializing_if = "is_default")]
    pub crowding: f64,
    /// Whether the engine fills its slots with gatherers as soon as it is built, and keeps them there.
    #[serde(skip_serializing_if = "is_default")]
    pub keeps_gatherers: bool,
}

impl Deposit {
    /// A deposit of the resource with index `resource` that `slots` gatherers can work at once.
    pub fn new(resource: usize, slots: u32) -> Self {
        Self { resource, slots, ..Self::default() }
    }

    /// The share of its own rate at which each of so many `gatherers` works here.
    pub fn efficiency(&self, gatherers: u32) -> f64 {
        if self.crowding == 0.0 || gatherers <= 1 {
            return 1.0;
        }
        let count = f64::from(gatherers);
        (1.0 - libm::pow(1.0 - self.crowding, count)) / (self.crowding * count)
    }
}

impl Kind {
    /// Whether gatherers can hand in the resource with index `resource` here.
    #[inline]
    pub fn accepts(&self, resource: usize) -> bool {
        self.depot && (self.depot_for.is_empty() || self.depot_for.contains(&resource))
    }
}

impl Rules {
    /// The amount a tick that a `gatherer` takes while it works at a `deposit`; 0 if it cannot.
    pub fn gather_rate(&self, gatherer: KindId, deposit: KindId) -> f64 {
        match (&self.kind(gatherer).gathering, &self.kind(deposit).deposit) {
            (Some(gathering), Some(_)) => gathering.rate(deposit),
            _ => 0.0,
        }
    }

    /// The amount a tick that a `gatherer` brings in from a `deposit`, with a `walk` of so many cells to the depot.
    pub fn income(&self, gatherer: KindId, deposit: KindId, walk: f64) -> f64 {
        let (kind, rate) = (self.kind(gatherer), self.gather_rate(gatherer, deposit));
        match &kind.gathering {
            Some(gathering) if rate > 0.0 && !gathering.straight_to_stock => {
                let load = f64::from(gathering.load.max(1));
                let walking = if walk > 0.0 { 2.0 * walk / kind.speed } else { 0.0 };
                load / (load / rate + walking + f64::from(gathering.unload_time))
            }
            _ => rate,
        }
    }
}
