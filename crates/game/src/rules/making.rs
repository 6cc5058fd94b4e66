//! Who makes what, how many at once, and how long that takes.

use serde::{Deserialize, Serialize};

use super::Rules;
use crate::{ClassId, KindId, Tick};

/// What becomes of the unit that makes another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MakerFate {
    /// It works until the product is finished.
    #[default]
    Busy,
    /// It is free once it has begun, and the product finishes by itself.
    Freed,
    /// It turns into the product. A building is told to do so with [`Task::Train`](crate::Task::Train).
    UsedUp,
}

/// How something grows with the number that take part: `n` count as `n` to the power of `exponent`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scaling {
    /// The most that can take part.
    pub most: u32,
    /// From 0, where any number count as one, to 1, where each counts in full.
    pub exponent: f64,
}

impl Default for Scaling {
    fn default() -> Self {
        Self::new(u32::MAX, 1.0)
    }
}

impl Scaling {
    /// Up to `most` take part, and `n` count as `n` to the power of `exponent`.
    pub fn new(most: u32, exponent: f64) -> Self {
        Self { most, exponent }
    }

    /// What `count` count as.
    pub fn factor(self, count: u32) -> f64 {
        if count == 0 { 0.0 } else { libm::pow(f64::from(count.min(self.most)), self.exponent) }
    }
}

/// How many of something a player may have, those being made included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Limit {
    /// The greatest number.
    pub most: u32,
    /// The class that shares the limit. Without it, the kind alone counts.
    #[serde(default)]
    pub class: Option<ClassId>,
    /// The kind for each of which, finished or not, the player may have that many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub for_each: Option<KindId>,
}

impl Limit {
    /// No more than `most` of one kind.
    pub fn new(most: u32) -> Self {
        Self { most, class: None, for_each: None }
    }
}

/// How a damaged unit is mended. Several menders add up as its [`Kind::crew`](super::Kind::crew) says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Repair {
    /// The kinds that can mend it.
    pub by: Vec<KindId>,
    /// Ticks for one mender to restore all its hit points.
    pub time: Tick,
    /// The amount of each resource that restoring them all takes.
    pub cost: Vec<u32>,
}

impl Repair {
    /// Free repair `by` some kinds, which takes `time` ticks from ruin to new.
    pub fn new(by: Vec<KindId>, time: Tick) -> Self {
        Self { by, time, cost: Vec::new() }
    }
}

impl Rules {
    /// The most of `product` that one order can ask of a `maker`: a batch, or a full queue.
    pub fn most_in_one_order(&self, maker: KindId, product: KindId) -> u32 {
        let queued = self.kind(maker).queue.saturating_add(1);
        self.kind(product).batch.map_or(queued, |batch| batch.most)
    }

    /// Ticks for one maker to train `count` of `product`.
    pub fn training_time(&self, product: KindId, count: u32) -> Tick {
        let kind = self.kind(product);
        let factor = kind.batch.map_or(f64::from(count), |batch| batch.factor(count));
        (f64::from(kind.build_time) * factor).ceil() as Tick
    }

    /// How many times as fast as one builder so many `builders` put up or mend `product`.
    pub fn building_pace(&self, product: KindId, builders: u32) -> f64 {
        self.kind(product).crew.map_or(f64::from(builders.min(1)), |crew| crew.factor(builders))
    }
}
