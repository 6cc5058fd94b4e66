//! Orders with intent: who does what, by which way, when, why, and what to do if things turn out otherwise.
//!
//! [`Orders`] is what a person writes. [`Orders::resolve`] reads it against a map and the known enemies, and
//! gives each group a route and a timetable.

mod resolve;
mod sketch;

use std::fmt;

use fieldcraft_raster::Point;
use fieldcraft_routes::march::MAX_TIME;
use serde::{Deserialize, Serialize};

use crate::error::{Result, TacticsError, check_range};
pub use resolve::{ResolvedGroup, ResolvedOrders};

/// The version of the orders format that this crate writes, and the newest that it reads.
const ORDERS_VERSION: u32 = 1;

const MAX_GROUPS: usize = 64;
const MAX_CONTINGENCIES: usize = 256;
const MAX_AXIS_POINTS: usize = 10_000;

/// A whole plan. It is stored as TOML or JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Orders {
    /// The version of the format.
    pub version: u32,
    /// What the plan as a whole is for.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub purpose: String,
    /// Where the groups start that do not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Point>,
    /// The groups, at most 64.
    pub groups: Vec<Group>,
    /// What changes if the enemy is found somewhere. For each group, the first that applies is used.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contingencies: Vec<Contingency>,
    /// The fight that they were drawn for. The map table sets it up again; nothing else heeds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forces: Option<Forces>,
}

/// Both sides of a fight at the map table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Forces {
    /// The arena's name for the kind of every unit.
    pub kind: String,
    /// The built-in player that leads the enemy. Without one he holds his posts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
    /// Where he is.
    #[serde(default)]
    pub enemies: Vec<EnemyPost>,
}

/// Some enemies at one spot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EnemyPost {
    /// Where.
    pub at: Point,
    /// How many.
    pub units: u32,
}

/// Some units with one task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Group {
    /// A name that is not blank and that no other group has, whatever the letter case.
    pub name: String,
    /// How many units it has.
    pub units: u32,
    /// Which they are, by the game's ids. Without them the AI takes the nearest that it can spare.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<u64>,
    /// Where it starts, if not at the orders' `start`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Point>,
    /// What it is to do.
    pub task: Task,
    /// Where. A group that `supports` another may leave it out, and takes that group's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objective: Option<Point>,
    /// A rough sketch of the way to go. It may clip walls. Without one the group takes the shortest way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub axis: Vec<Point>,
    /// When its last unit is to be in position.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_position_at: Option<f64>,
    /// A group to be in position together with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<String>,
    /// The group that it helps. With no timing of its own, it is in position together with that one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub supports: Option<String>,
    /// Its speed in cells to a unit of time, if not that of the force.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    /// What its task is for.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub purpose: String,
}

/// What a group does about its objective.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "GroupTask", !try_from))]
#[serde(rename_all = "snake_case", try_from = "String")]
#[non_exhaustive]
pub enum Task {
    /// Stage out of range and sight of it, then assault it.
    Seize,
    /// Stand on it and keep it.
    Hold,
    /// Watch it from as far off as sight allows, and give warning.
    Screen,
    /// Fire on it from the edge of range.
    Support,
    /// Lie in wait on the near side of the chokepoint closest to it.
    Ambush,
    /// Be seen from it while staying out of range, to draw the defence.
    Feint,
    /// Break off any fight, stop for nobody on the way to it, and then hold it.
    Withdraw,
}

impl Task {
    /// Every task.
    pub const ALL: &[Self] =
        &[Self::Seize, Self::Hold, Self::Screen, Self::Support, Self::Ambush, Self::Feint, Self::Withdraw];

    /// Its name in a file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Seize => "seize",
            Self::Hold => "hold",
            Self::Screen => "screen",
            Self::Support => "support",
            Self::Ambush => "ambush",
            Self::Feint => "feint",
            Self::Withdraw => "withdraw",
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl TryFrom<String> for Task {
    type Error = TacticsError;

    fn try_from(name: String) -> Result<Self> {
        Self::ALL.iter().copied().find(|task| task.name().eq_ignore_ascii_case(name.trim())).ok_or_else(
            || {
                let names: Vec<_> = Self::ALL.iter().map(|task| task.name()).collect();
                TacticsError::Invalid(format!(
                    "there is no task {name:?}; the tasks are {}",
                    names.join(", ")
                ))
            },
        )
    }
}

/// "If the enemy holds this point, that group does this instead."
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Contingency {
    /// The group that it applies to.
    pub group: String,
    /// The point. It is held if a known enemy can hit it, or stands `within` so many cells of it.
    pub if_held: Point,
    /// The default is the range of the force's weapons.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub within: Option<f64>,
    /// The axis to take instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub axis: Option<Vec<Point>>,
    /// The objective to go for instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objective: Option<Point>,
    /// The task to do instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<Task>,
}

impl Group {
    /// A group that leaves at once from the orders' `start` by the shortest way.
    pub fn new(name: impl Into<String>, units: u32, task: Task, objective: Point) -> Self {
        Self {
            name: name.into(),
            units,
            members: Vec::new(),
            at: None,
            task,
            objective: Some(objective),
            axis: Vec::new(),
            in_position_at: None,
            with: None,
            supports: None,
            speed: None,
            purpose: String::new(),
        }
    }
}

impl Contingency {
    /// A contingency that changes nothing until its `axis`, `objective` or `task` is set.
    pub fn new(group: impl Into<String>, if_held: Point) -> Self {
        Self { group: group.into(), if_held, within: None, axis: None, objective: None, task: None }
    }
}

impl Orders {
    /// Orders of the current version for `groups`.
    pub fn new(groups: Vec<Group>) -> Self {
        Self {
            version: ORDERS_VERSION,
            purpose: String::new(),
            start: None,
            groups,
            contingencies: Vec::new(),
            forces: None,
        }
    }

    /// Reads and [checks](Self::check) orders written as TOML.
    pub fn from_toml(text: &str) -> Result<Self> {
        let orders: Self = parse_toml(text)?;
        orders.check()?;
        Ok(orders)
    }

    /// The orders as TOML.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("orders hold only what TOML can")
    }

    /// Refuses what is wrong on any map: an unknown version or group, a repeated name, a number out of range.
    pub fn check(&self) -> Result<()> {
        check_version("orders", self.version, ORDERS_VERSION)?;
        check_range("the number of groups", self.groups.len() as f64, 1.0, MAX_GROUPS as f64)?;
        check_range(
            "the number of contingencies",
            self.contingencies.len() as f64,
            0.0,
            MAX_CONTINGENCIES as f64,
        )?;
        for (index, group) in self.groups.iter().enumerate() {
            if group.name.trim().is_empty() {
                let (number, all) = (index + 1, self.groups.len());
                return Err(TacticsError::Invalid(format!("group {number} of {all} has an empty `name`")));
            }
            let label = format!("group {:?}", group.name);
            if self.index_of(&group.name, &label)? != index {
                return Err(TacticsError::Invalid(format!("two groups are named {:?}", group.name)));
            }
            for other in group.with.iter().chain(&group.supports) {
                self.index_of(other, &label)?;
            }
            self.objective_of(index)?;
            check_numbers(group).map_err(|error| TacticsError::Invalid(format!("{label}: {error}")))?;
        }
        for (index, contingency) in self.contingencies.iter().enumerate() {
            self.index_of(&contingency.group, &format!("contingency {}", index + 1))?;
            check_range("a contingency's `within`", contingency.within.unwrap_or(0.0), 0.0, 1e5)?;
            check_axis(contingency.axis.as_deref().unwrap_or_default())?;
        }
        Ok(())
    }

    pub(crate) fn index_of(&self, name: &str, named_by: &str) -> Result<usize> {
        let is_named = |group: &Group| group.name.trim().eq_ignore_ascii_case(name.trim());
        self.groups.iter().position(is_named).ok_or_else(|| TacticsError::UnknownGroup {
            named_by: named_by.to_owned(),
            name: name.to_owned(),
            known: self.groups.iter().map(|group| group.name.clone()).collect(),
        })
    }

    /// The groups from the one at `index` on, each the one that the last supports.
    fn supported_chain(&self, index: usize) -> impl Iterator<Item = usize> {
        let supported = |&index: &usize| self.index_of(self.groups[index].supports.as_ref()?, "").ok();
        std::iter::successors(Some(index), supported).take(self.groups.len())
    }

    fn objective_of(&self, index: usize) -> Result<Point> {
        self.supported_chain(index).find_map(|index| self.groups[index].objective).ok_or_else(|| {
            let name = &self.groups[index].name;
            TacticsError::Invalid(format!(
                "group {name:?} needs an `objective`, or to support a group that has one"
            ))
        })
    }

    /// The same orders with every point moved by `transform`, for another side or a mirrored map.
    pub fn transformed(&self, transform: impl Fn(Point) -> Point) -> Self {
        let mut orders = self.clone();
        let groups = orders
            .groups
            .iter_mut()
            .flat_map(|group| group.at.iter_mut().chain(&mut group.objective).chain(&mut group.axis));
        let contingencies = orders.contingencies.iter_mut().flat_map(|contingency| {
            let axis = contingency.axis.iter_mut().flatten();
            axis.chain(&mut contingency.objective).chain([&mut contingency.if_held])
        });
        let posts = orders.forces.iter_mut().flat_map(|it| &mut it.enemies).map(|post| &mut post.at);
        for point in groups.chain(contingencies).chain(posts).chain(&mut orders.start) {
            *point = transform(*point);
        }
        orders
    }
}

fn check_numbers(group: &Group) -> Result<()> {
    check_range("`units`", f64::from(group.units), 1.0, 1e5)?;
    check_range("the number of `members`", group.members.len() as f64, 0.0, 1e5)?;
    check_range("`in_position_at`", group.in_position_at.unwrap_or(0.0), 0.0, MAX_TIME)?;
    check_range("`speed`", group.speed.unwrap_or(1.0), 1e-6, 1e6)?;
    check_axis(&group.axis)
}

fn check_axis(axis: &[Point]) -> Result<()> {
    check_range("the number of points in an axis", axis.len() as f64, 0.0, MAX_AXIS_POINTS as f64)
}

pub(crate) fn check_version(what: &str, version: u32, newest: u32) -> Result<()> {
    if (1..=newest).contains(&version) {
        return Ok(());
    }
    Err(TacticsError::Invalid(format!(
        "the {what} file has version {version}, but this fieldcraft reads 1 to {newest}"
    )))
}

pub(crate) fn parse_toml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    fieldcraft_text::from_toml(text).map_err(|error| TacticsError::Invalid(error.to_string()))
}
