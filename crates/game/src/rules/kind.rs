//! One kind of unit, building or deposit: all its numbers in one place.

use serde::{Deserialize, Serialize};

use super::{
    Ability, CapturePoints, Deposit, Footprint, Garrison, Gathering, Limit, MakerFate, Movement, Need,
    Repair, Scaling, Site, Weapon,
};
use crate::{ClassId, KindId, Tick, is_default};

/// One kind of unit, building or deposit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    /// How near it must be to gather, unload, build, repair or enter, in cells.
    pub reach: f64,
    /// Its weapon in its ordinary mode.
    pub weapon: Option<Weapon>,
    /// How it gathers, if it can.
    pub gathering: Option<Gathering>,
    /// Whether gatherers unload here.
    pub depot: bool,
    /// What it yields, if it is a deposit. One that moves is game, which gatherers kill first.
    pub deposit: Option<Deposit>,
    /// The modes it can switch to from its ordinary one.
    pub modes: Vec<Mode>,
    /// The classes that it belongs to.
    #[serde(skip_serializing_if = "is_default")]
    pub classes: Vec<ClassId>,

    /// The room that one takes up, from when its making begins.
    #[serde(skip_serializing_if = "is_default")]
    pub population: u32,
    /// The room that a finished one gives.
    #[serde(skip_serializing_if = "is_default")]
    pub housing: u32,
    /// The only resources that this depot takes. With none it takes all.
    #[serde(skip_serializing_if = "is_default")]
    pub depot_for: Vec<usize>,
    /// The amount of each resource that a finished one earns a tick, with no gatherer.
    #[serde(skip_serializing_if = "is_default")]
    pub income: Vec<f64>,

    /// What else must hold before one is begun, beside [`Kind::needs`].
    #[serde(skip_serializing_if = "is_default")]
    pub requires: Vec<Need>,
    /// How many a player may have.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: Option<Limit>,
    /// What becomes of the unit that makes one.
    #[serde(skip_serializing_if = "is_default")]
    pub maker: MakerFate,
    /// How many times as fast several builders put one up. Without it, one builder works on a site.
    #[serde(skip_serializing_if = "is_default")]
    pub crew: Option<Scaling>,
    /// How many times as long several take to train together. Without it, they are trained one by one.
    #[serde(skip_serializing_if = "is_default")]
    pub batch: Option<Scaling>,
    /// How many more come with each one that is paid for, as when an egg hatches twins.
    #[serde(skip_serializing_if = "is_default")]
    pub siblings: u32,
    /// How many units can wait, paid for, behind the one that this maker is training.
    #[serde(skip_serializing_if = "is_default")]
    pub queue: u32,
    /// Who can mend one, and at what cost.
    #[serde(skip_serializing_if = "is_default")]
    pub repair: Option<Repair>,

    /// Its armour against each damage type. Amounts left out are 0.
    #[serde(skip_serializing_if = "is_default")]
    pub armour: Vec<f64>,
    /// Weapons that it has in every mode, beside [`Kind::weapon`]. It uses the best one for its target.
    #[serde(skip_serializing_if = "is_default")]
    pub other_weapons: Vec<Weapon>,
    /// Hit points that it regains a tick by itself.
    #[serde(skip_serializing_if = "is_default")]
    pub regeneration: f64,
    /// How it gives hit points back to friends that move.
    #[serde(skip_serializing_if = "is_default")]
    pub healing: Option<Ability>,
    /// How it takes capture points from enemies.
    #[serde(skip_serializing_if = "is_default")]
    pub capturing: Option<Ability>,
    /// How hard it is to capture. Without them it cannot be.
    #[serde(skip_serializing_if = "is_default")]
    pub capture_points: Option<CapturePoints>,
    /// Whom it shelters or carries.
    #[serde(skip_serializing_if = "is_default")]
    pub garrison: Option<Garrison>,

    /// Where it can go, and how fast.
    #[serde(skip_serializing_if = "is_default")]
    pub movement: Movement,
    /// Whether units walk over it, as over a field. Nothing can be built on it even so.
    #[serde(skip_serializing_if = "is_default")]
    pub walkable: bool,
    /// Where one may be built.
    #[serde(skip_serializing_if = "is_default")]
    pub site: Site,
    /// How far from its centre a finished one claims ground for its owner, in cells.
    #[serde(skip_serializing_if = "is_default")]
    pub territory: f64,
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

    /// Whether it belongs to `class`.
    #[inline]
    pub fn is(&self, class: ClassId) -> bool {
        self.classes.contains(&class)
    }

    /// Whether it belongs to one of `classes`.
    #[inline]
    pub fn is_any(&self, classes: &[ClassId]) -> bool {
        classes.iter().any(|&class| self.is(class))
    }

    /// Whether it passes a list of `classes` that lets everything through when it is empty.
    #[inline]
    pub(crate) fn passes(&self, classes: &[ClassId]) -> bool {
        classes.is_empty() || self.is_any(classes)
    }

    /// Its main weapon in `mode`, which is an index into [`Kind::modes`] or `None` for the ordinary one.
    #[inline]
    pub fn weapon_in(&self, mode: Option<usize>) -> Option<&Weapon> {
        mode.and_then(|index| self.modes.get(index)).map_or(&self.weapon, |mode| &mode.weapon).as_ref()
    }

    /// All its weapons in `mode`, the main one first.
    #[inline]
    pub fn weapons_in(&self, mode: Option<usize>) -> impl Iterator<Item = &Weapon> + Clone {
        self.weapon_in(mode).into_iter().chain(&self.other_weapons)
    }

    /// Its speed in `mode`.
    #[inline]
    pub fn speed_in(&self, mode: Option<usize>) -> f64 {
        mode.and_then(|index| self.modes.get(index)).map_or(self.speed, |mode| mode.speed)
    }
}

/// Another way for a unit to move and fight, such as dug in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
