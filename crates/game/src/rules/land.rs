//! The ground: who can cross it, how fast, and what can be built where.

use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::Rules;
use crate::{KindId, PlayerId, Unit};

/// What a player knows of one cell, leaving aside what stands on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ground {
    /// Not seen yet.
    Unknown,
    /// Units can walk and build here.
    Open,
    /// Only fliers pass.
    Wall,
    /// An index into [`Rules::terrains`].
    Terrain(u8),
}

impl Ground {
    /// As the bindings take it in an array: 0 is wall, 1 open and 2 unknown, and the terrains follow.
    pub fn from_code(code: u8) -> Self {
        match code {
            0 => Self::Wall,
            1 => Self::Open,
            2 => Self::Unknown,
            _ => Self::Terrain(code - 3),
        }
    }
}

/// A sort of ground that is neither open nor wall.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Terrain {
    /// For people only.
    pub name: String,
    /// The share of its speed that a unit keeps here, unless its [`Movement`] says otherwise. 0 bars it.
    pub speed: f64,
    /// Whether ordinary buildings can stand here.
    pub buildable: bool,
}

impl Terrain {
    /// Ground that is crossed at a share of one's `speed`, and not built on.
    pub fn new(name: impl Into<String>, speed: f64) -> Self {
        Self { name: name.into(), speed, buildable: false }
    }
}

/// How a kind's movement differs from an ordinary walker's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Movement {
    /// Whether it passes over all ground, buildings and walkers at full speed.
    pub flies: bool,
    /// Its own speeds on some ground. A ship has 0 on open ground and 1 on water.
    pub speeds: Vec<GroundSpeed>,
}

/// The share of its speed that a kind keeps on one sort of ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GroundSpeed {
    /// Where.
    pub ground: Ground,
    /// The share; 0 bars it.
    pub speed: f64,
}

impl GroundSpeed {
    /// A share of one's `speed` on some `ground`.
    pub fn new(ground: Ground, speed: f64) -> Self {
        Self { ground, speed }
    }
}

/// Where a kind may be built. Its footprint must also be clear of all else that never moves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Site {
    /// The only ground that it stands on. With none, any that is buildable.
    pub ground: Vec<Ground>,
    /// Whose ground its centre may be on.
    pub territory: Territory,
    /// It must be centred on one of these kinds, as a refinery is on a geyser.
    pub on: Vec<KindId>,
    /// It must be within this gap of one of these kinds that is finished, and is its builder's or nobody's.
    pub beside: Option<Spacing>,
    /// It must be at least this gap from all of these kinds that are its builder's or nobody's.
    pub apart: Option<Spacing>,
}

/// Whose ground a building may stand on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Territory {
    /// Anyone's.
    #[default]
    Anywhere,
    /// Its builder's.
    Own,
    /// Its builder's or nobody's.
    OwnOrNeutral,
}

impl Territory {
    /// Whether `builder` may build on ground that `holder` holds.
    #[inline]
    pub fn allows(self, builder: PlayerId, holder: Option<PlayerId>) -> bool {
        match self {
            Self::Anywhere => true,
            Self::Own => holder == Some(builder),
            Self::OwnOrNeutral => holder.is_none_or(|holder| holder == builder),
        }
    }
}

/// A gap to some kinds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Spacing {
    /// To which kinds.
    pub kinds: Vec<KindId>,
    /// In cells, between footprints.
    pub gap: f64,
}

impl Spacing {
    /// A `gap` of so many cells to some `kinds`.
    pub fn new(kinds: Vec<KindId>, gap: f64) -> Self {
        Self { kinds, gap }
    }
}

/// How far a centre may be from another and still be on it, in cells.
const CENTRED: f64 = 0.5;

impl Rules {
    /// The share of its speed that `kind` keeps on `ground`; 0 where it cannot go. Unknown ground is hoped to be good.
    pub fn speed_on(&self, kind: KindId, ground: Ground) -> f64 {
        let movement = &self.kind(kind).movement;
        match movement.speeds.iter().find(|entry| entry.ground == ground) {
            Some(entry) => entry.speed,
            None if movement.flies => 1.0,
            None => self.walking_speed(ground),
        }
    }

    /// The share of its speed that an ordinary walker keeps on `ground`.
    pub fn walking_speed(&self, ground: Ground) -> f64 {
        match ground {
            Ground::Unknown | Ground::Open => 1.0,
            Ground::Wall => 0.0,
            Ground::Terrain(index) => self.terrains.get(usize::from(index)).map_or(0.0, |it| it.speed),
        }
    }

    /// Whether `kind` may stand on `ground`.
    pub fn may_build_on(&self, kind: KindId, ground: Ground) -> bool {
        match (self.kind(kind).site.ground.as_slice(), ground) {
            ([], Ground::Terrain(index)) => {
                self.terrains.get(usize::from(index)).is_some_and(|it| it.buildable)
            }
            ([], _) => ground == Ground::Open,
            (listed, _) => listed.contains(&ground),
        }
    }

    /// Whether `kind`, put up by `builder` at `centre`, is on, beside and apart from the `units` that its [`Site`] names.
    pub fn suits_neighbours<'a>(
        &self,
        kind: KindId,
        centre: Point,
        builder: PlayerId,
        units: impl Iterator<Item = &'a Unit> + Clone,
    ) -> bool {
        let (site, footprint) = (&self.kind(kind).site, self.kind(kind).footprint);
        let among = |kinds: &[KindId], test: &dyn Fn(&Unit) -> bool| {
            units.clone().any(|unit| {
                kinds.contains(&unit.kind) && unit.owner.is_none_or(|owner| owner == builder) && test(unit)
            })
        };
        let gap = |unit: &Unit| footprint.gap(centre, self.kind(unit.kind).footprint, unit.position);
        (site.on.is_empty() || among(&site.on, &|unit| unit.position.distance(centre) <= CENTRED))
            && site.beside.iter().all(|it| among(&it.kinds, &|unit| !unit.unfinished && gap(unit) <= it.gap))
            && !site.apart.iter().any(|it| among(&it.kinds, &|unit| gap(unit) < it.gap))
    }
}
