//! What can exist in a game, as numbers. Roles are derived from the numbers, never from names.
//!
//! A field left out means that the game has no such thing. Each submodule holds one subject: its data, and the sums
//! that follow from it, so that engines and players work them out alike.

use serde::{Deserialize, Serialize};

use crate::{ClassId, KindId, Tick, UpgradeId, is_default};

mod check;
mod fighting;
mod footprint;
mod gathering;
mod kind;
mod land;
mod making;
mod needs;
mod upgrade;

pub use check::RulesError;
pub use fighting::{Ability, ArmourRule, Bonus, CapturePoints, Garrison, Weapon};
pub use footprint::Footprint;
pub use gathering::{Deposit, GatherRate, Gathering};
pub use kind::{Kind, Mode};
pub use land::{Ground, GroundSpeed, Movement, Site, Spacing, Terrain, Territory};
pub use making::{Limit, MakerFate, Repair, Scaling};
pub use needs::{Holdings, Need};
pub use upgrade::{Change, Stat, Upgrade};

/// Everything about a game that is the same on every map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// Names of the resources. Costs and stocks list amounts in this order.
    pub resources: Vec<String>,
    /// Every kind of unit, building and deposit.
    pub kinds: Vec<Kind>,
    /// Everything that can be researched.
    pub upgrades: Vec<Upgrade>,
    /// What wins the game.
    pub aim: Aim,
    /// The tick at which the game ends, if the engine says.
    pub time_limit: Option<Tick>,
    /// Whether a player sees only what its team's units see.
    pub fog: bool,
    /// Whether a wall hides what is behind it.
    pub walls_block_sight: bool,
    /// Whether a wall stops shots.
    pub walls_block_fire: bool,
    /// Ticks in a second of play at the ordinary speed.
    #[serde(skip_serializing_if = "is_default")]
    pub ticks_per_second: Option<f64>,
    /// The most room that a player can have, whatever [`Kind::housing`] it owns.
    #[serde(skip_serializing_if = "is_default")]
    pub population_cap: Option<u32>,
    /// Names of the classes that kinds belong to, such as cavalry.
    #[serde(skip_serializing_if = "is_default")]
    pub classes: Vec<String>,
    /// Names of the damage types. Damage and armour list amounts in this order. With none there is one type.
    #[serde(skip_serializing_if = "is_default")]
    pub damage_types: Vec<String>,
    /// What armour does to damage.
    #[serde(skip_serializing_if = "is_default")]
    pub armour_rule: ArmourRule,
    /// The sorts of ground that are neither open nor wall, such as marsh or water.
    #[serde(skip_serializing_if = "is_default")]
    pub terrains: Vec<Terrain>,
    /// Whether a walker is blocked only by enemies and by what never moves. It walks through friends and wildlife,
    /// they are moved off a new building site, and friends left standing on each other drift apart.
    #[serde(skip_serializing_if = "is_default")]
    pub friends_pass: bool,
    /// In a game on cells, whether one of two units that step for the same cell on one tick gets it. If not, both wait.
    #[serde(skip_serializing_if = "is_default")]
    pub one_wins_a_cell: bool,
    /// Where an editor finds the schema of a JSON file.
    #[serde(rename = "$schema", skip_serializing)]
    schema: Option<String>,
}

impl Rules {
    /// The kind that `id` names. Panics if these rules have no such kind.
    #[inline]
    pub fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[id.0]
    }

    /// The upgrade that `id` names. Panics if these rules have no such upgrade.
    #[inline]
    pub fn upgrade(&self, id: UpgradeId) -> &Upgrade {
        &self.upgrades[id.0]
    }

    /// Every kind with its id.
    pub fn all_kinds(&self) -> impl Iterator<Item = (KindId, &Kind)> + Clone {
        self.kinds.iter().enumerate().map(|(index, kind)| (KindId(index), kind))
    }

    /// Every upgrade with its id.
    pub fn all_upgrades(&self) -> impl Iterator<Item = (UpgradeId, &Upgrade)> + Clone {
        self.upgrades.iter().enumerate().map(|(index, upgrade)| (UpgradeId(index), upgrade))
    }

    /// The kind called `name`, for engines and files. An AI has no use for it.
    pub fn kind_named(&self, name: &str) -> Option<KindId> {
        self.all_kinds().find(|(_, kind)| kind.name.eq_ignore_ascii_case(name)).map(|(id, _)| id)
    }
}

/// What wins a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Aim {
    /// Destroy every enemy unit and building.
    #[default]
    DestroyAll,
    /// Destroy the enemy's buildings.
    DestroyBuildings,
    /// Bring in as much of the resources as possible.
    Gather,
    /// Destroy or capture all that the enemy has of one class.
    DestroyClass(ClassId),
}

impl Aim {
    /// Whether a player that owns one of `kind` is still in the game.
    pub fn is_vital(self, kind: &Kind) -> bool {
        match self {
            Self::DestroyAll | Self::Gather => kind.deposit.is_none(),
            Self::DestroyBuildings => kind.is_building(),
            Self::DestroyClass(class) => kind.is(class),
        }
    }
}
