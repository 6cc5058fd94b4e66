//! What can exist in a game, as numbers. Roles are derived from the numbers, never from names.

use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::{KindId, Tick, UpgradeId};

mod check;

pub use check::RulesError;

/// Everything about a game that is the same on every map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
}

impl Rules {
    /// The kind that `id` names. Panics if these rules have no such kind.
    #[inline]
    pub fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[id.0]
    }

    /// Every kind with its id.
    pub fn all_kinds(&self) -> impl Iterator<Item = (KindId, &Kind)> {
        self.kinds.iter().enumerate().map(|(index, kind)| (KindId(index), kind))
    }

    /// The kind called `name`, for engines and files. An AI has no use for it.
    pub fn kind_named(&self, name: &str) -> Option<KindId> {
        self.all_kinds().find(|(_, kind)| kind.name.eq_ignore_ascii_case(name)).map(|(id, _)| id)
    }
}

/// What wins a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
}

/// One kind of unit, building or deposit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Kind {
    /// For people only.
    pub name: String,
    /// The amount of each resource that making one takes. Amounts left out are 0.
    pub cost: Vec<u32>,
    /// Ticks to make one.
    pub build_time: Tick,
    /// The kinds that can make one. A maker that moves builds it on a site; any other trains it.
    pub made_by: Vec<KindId>,
    /// The kinds that the player must own first.
    pub needs: Vec<KindId>,
    /// Cells a tick; 0 for what never moves.
    pub speed: f64,
    /// The ground that one covers.
    pub footprint: Footprint,
    /// Hit points when new.
    pub hit_points: u32,
    /// How far it sees, in cells.
    pub sight: f64,
    /// How near it must be to gather, unload or start a building, in cells.
    pub reach: f64,
    /// Its weapon in its ordinary mode.
    pub weapon: Option<Weapon>,
    /// How it gathers, if it can.
    pub gathering: Option<Gathering>,
    /// Whether gatherers unload here.
    pub depot: bool,
    /// What it yields, if it is a deposit.
    pub deposit: Option<Deposit>,
    /// The modes it can switch to from its ordinary one.
    pub modes: Vec<Mode>,
}

impl Kind {
    /// A kind called `name` that can do nothing until its fields are set.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), hit_points: 1, ..Self::default() }
    }

    /// Whether it can move.
    #[inline]
    pub fn is_mobile(&self) -> bool {
        self.speed > 0.0
    }

    /// Whether it stands still for ever and is no deposit.
    #[inline]
    pub fn is_building(&self) -> bool {
        !self.is_mobile() && self.deposit.is_none()
    }

    /// Its weapon in `mode`, which is an index into [`Kind::modes`] or `None` for the ordinary one.
    #[inline]
    pub fn weapon_in(&self, mode: Option<usize>) -> Option<&Weapon> {
        mode.and_then(|index| self.modes.get(index)).map_or(&self.weapon, |mode| &mode.weapon).as_ref()
    }

    /// Its speed in `mode`.
    #[inline]
    pub fn speed_in(&self, mode: Option<usize>) -> f64 {
        mode.and_then(|index| self.modes.get(index)).map_or(self.speed, |mode| mode.speed)
    }
}

/// The ground that a unit covers, around its position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Footprint {
    /// A disc. A unit that fills one cell of a grid game is a disc of radius 0.5.
    Circle {
        /// In cells.
        radius: f64,
    },
    /// An upright rectangle.
    Rectangle {
        /// In cells.
        width: f64,
        /// In cells.
        height: f64,
    },
}

impl Default for Footprint {
    fn default() -> Self {
        Self::Circle { radius: 0.5 }
    }
}

impl Footprint {
    /// Half the width and half the height.
    #[inline]
    pub fn half_size(self) -> Point {
        let (core, rounding) = self.rounded_box();
        core + Point::new(rounding, rounding)
    }

    /// The radius of the smallest disc that holds it.
    #[inline]
    pub fn radius(self) -> f64 {
        let (core, rounding) = self.rounded_box();
        core.length() + rounding
    }

    /// The distance between the edges of this footprint at `here` and `other` at `there`; 0 or less if they meet.
    #[inline]
    pub fn gap(self, here: Point, other: Self, there: Point) -> f64 {
        let ((core, rounding), (other_core, other_rounding)) = (self.rounded_box(), other.rounded_box());
        let dx = (there.x - here.x).abs() - core.x - other_core.x;
        let dy = (there.y - here.y).abs() - core.y - other_core.y;
        Point::new(dx.max(0.0), dy.max(0.0)).length() + dx.max(dy).min(0.0) - rounding - other_rounding
    }

    /// Both shapes are a box (given by its half size) grown by a radius.
    #[inline]
    fn rounded_box(self) -> (Point, f64) {
        match self {
            Self::Circle { radius } => (Point::default(), radius),
            Self::Rectangle { width, height } => (Point::new(width / 2.0, height / 2.0), 0.0),
        }
    }
}

/// How a unit does damage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Weapon {
    /// The least damage of a shot, in hit points.
    pub min_damage: u32,
    /// The greatest damage of a shot.
    pub max_damage: u32,
    /// Ticks from one shot to the next.
    pub cooldown: Tick,
    /// Ticks from starting a shot until it lands.
    pub delay: Tick,
    /// The least gap to a target, in cells.
    pub min_range: f64,
    /// The greatest gap to a target, in cells.
    pub range: f64,
    /// The radius in cells around the point of impact in which friend and foe are hit; 0 for none.
    pub splash: f64,
}

impl Weapon {
    /// A weapon that does `damage` every `cooldown` ticks across a gap of up to `range` cells.
    pub fn new(damage: u32, cooldown: Tick, range: f64) -> Self {
        Self { min_damage: damage, max_damage: damage, cooldown, range, ..Self::default() }
    }

    /// The mean damage of a shot.
    #[inline]
    pub fn mean_damage(&self) -> f64 {
        (f64::from(self.min_damage) + f64::from(self.max_damage)) / 2.0
    }

    /// The mean damage a tick while it keeps firing.
    #[inline]
    pub fn damage_rate(&self) -> f64 {
        self.mean_damage() / f64::from(self.cooldown.max(1))
    }
}

/// How a unit gathers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Gathering {
    /// The amount it carries on one trip.
    pub load: u32,
    /// Ticks at a deposit to fill a load.
    pub load_time: Tick,
    /// Ticks at a depot to hand a load in.
    pub unload_time: Tick,
}

impl Gathering {
    /// Gathering that fills a `load` in `load_time` ticks and unloads at once.
    pub fn new(load: u32, load_time: Tick) -> Self {
        Self { load, load_time, unload_time: 0 }
    }
}

/// What a deposit yields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Deposit {
    /// An index into [`Rules::resources`].
    pub resource: usize,
    /// How many gatherers can work it at once.
    pub slots: u32,
}

impl Deposit {
    /// A deposit of the resource with index `resource` that `slots` gatherers can work at once.
    pub fn new(resource: usize, slots: u32) -> Self {
        Self { resource, slots }
    }
}

/// Another way for a unit to move and fight, such as dug in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Mode {
    /// For people only.
    pub name: String,
    /// Cells a tick.
    pub speed: f64,
    /// Its weapon in this mode.
    pub weapon: Option<Weapon>,
    /// Ticks to switch in or out, during which it neither moves nor fires.
    pub switch_time: Tick,
    /// The kinds that the player must own to switch in.
    pub needs: Vec<KindId>,
}

/// Research that improves some kinds for the rest of the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Upgrade {
    /// For people only.
    pub name: String,
    /// The amount of each resource that it takes.
    pub cost: Vec<u32>,
    /// Ticks to research it.
    pub research_time: Tick,
    /// The kind that researches it.
    pub researched_by: KindId,
    /// The upgrades that must be done first.
    pub needs: Vec<UpgradeId>,
    /// The kinds that it improves.
    pub applies_to: Vec<KindId>,
    /// Hit points added to each shot.
    pub damage: u32,
    /// Cells added to the greatest range.
    pub range: f64,
}
