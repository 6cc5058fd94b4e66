//! The record of what the AI decided and why, as data that also prints as sentences.

use std::fmt;

use fieldcraft_game::{Tick, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

/// One decision. Prints as: `Attacks (40, 12) with 9 units, because the odds are 1.8 to 1.`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// When it was taken.
    pub tick: Tick,
    /// Which part of the AI took it.
    pub topic: Topic,
    /// The units that it concerns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub units: Vec<UnitId>,
    /// What was decided.
    pub what: String,
    /// The reason; empty for a plain record.
    pub why: String,
    /// Where on the map.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Point>,
    /// Figures to draw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Detail>,
    /// What sort of decision it is. A desire's rise or fall has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
}

impl Entry {
    pub(crate) fn about(&mut self, units: impl IntoIterator<Item = UnitId>) -> &mut Self {
        self.units.extend(units);
        self
    }

    pub(crate) fn at(&mut self, point: Point) -> &mut Self {
        self.at = Some(point);
        self
    }

    pub(crate) fn with(&mut self, detail: Detail) -> &mut Self {
        self.detail = Some(detail);
        self
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.why.is_empty() {
            write!(f, "{}.", self.what)
        } else {
            write!(f, "{}, because {}.", self.what, self.why)
        }
    }
}

/// The part of the AI that took a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Topic {
    /// A reading of every desire.
    Desire,
    /// A desire passed a threshold, or a goal was set or reached.
    Goal,
    /// A plan was made.
    Plan,
    /// A step of a plan, or other work of the economy.
    Step,
    /// A squad was formed, joined, left or sent.
    Squad,
    /// Something went wrong and was answered.
    Supervisor,
    /// A scout was sent.
    Scouting,
    /// A person's orders were taken or carried out.
    Orders,
}

/// What a commander decided, for programs to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Decision {
    /// The economy adopts a plan.
    Plan,
    /// It finds none for its goal.
    Abandon,
    /// It sets a unit to build, train or research, or sends one where a plan says.
    Begin,
    /// That work is done.
    Finish,
    /// That work has failed, and is to be done again.
    Redo,
    /// A gatherer is put on another resource.
    Gather,
    /// The goal that it was given is reached.
    Reach,
    /// The reserve takes up a post.
    Post,
    /// It takes up one that covers a chokepoint.
    Ambush,
    /// It goes out against raiders.
    Defend,
    /// A few of it do.
    Picket,
    /// Soldiers are called from their work.
    CallUp,
    /// Workers are called to arms.
    Militia,
    /// Gatherers run from raiders.
    Evacuate,
    /// Units go into a building.
    Garrison,
    /// A squad goes for a target.
    Attack,
    /// It is sent on an axis of its own, to go in with others.
    Flank,
    /// It goes for the enemy's gatherers.
    Raid,
    /// It goes in from where it has formed up.
    Charge,
    /// It breaks off a fight for better ground.
    FallBack,
    /// It is late, and is marched on afresh.
    Retry,
    /// It takes another way.
    Reroute,
    /// It waits for help.
    Halt,
    /// It goes on after a halt.
    Resume,
    /// It gets more units.
    Reinforce,
    /// It gives its target up.
    Drop,
    /// It goes home.
    Withdraw,
    /// It is cut off, and makes its own stand.
    Stand,
    /// A scout or a search is sent out.
    Scout,
    /// Orders or an instruction are taken, or a group is given its part in them.
    Obey,
    /// They wait for units.
    Wait,
    /// A group follows a contingency.
    Contingency,
    /// It is in position.
    Arrive,
    /// It sees the enemy that it screens against.
    Warn,
    /// It takes over the objective of one that is lost.
    TakeOver,
    /// It has done its task.
    Succeed,
    /// It cannot.
    Fail,
    /// The orders are at an end.
    End,
}

impl Decision {
    /// The part of the AI that usually takes it.
    pub(crate) fn topic(self) -> Topic {
        use Decision::*;
        match self {
            Plan => Topic::Plan,
            Begin | Finish | Gather => Topic::Step,
            Abandon | Redo => Topic::Supervisor,
            Reach => Topic::Goal,
            Post | Ambush | Defend | Picket | CallUp | Militia | Attack | Flank | Raid | Charge
            | FallBack => Topic::Squad,
            Evacuate | Garrison | Retry | Reroute | Halt | Resume | Reinforce | Drop | Withdraw | Stand => {
                Topic::Supervisor
            }
            Scout => Topic::Scouting,
            Obey | Wait | Contingency | Arrive | Warn | TakeOver | Succeed | Fail | End => Topic::Orders,
        }
    }
}

/// The figures behind an entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Detail {
    /// Each desire's name and level, from 0 to 1.
    Desires(Vec<(String, f64)>),
    /// A new plan.
    #[non_exhaustive]
    Plan {
        /// The plan's number.
        plan: u32,
        /// Whether it replaces one that went wrong.
        repair: bool,
        /// Its steps, in order of starting.
        steps: Vec<PlannedStep>,
    },
    /// News of one step.
    #[non_exhaustive]
    Step {
        /// The plan's number.
        plan: u32,
        /// An index into that plan's steps.
        step: usize,
        /// What happened.
        state: StepState,
    },
    /// The way that a squad or scout was sent.
    Route(Vec<Point>),
    /// How many entries are gone from this point of the journal, because nobody took them.
    Dropped(u64),
}

/// One bar of a plan's chart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PlannedStep {
    /// What the step does.
    pub label: String,
    /// When it should start.
    pub start: Tick,
    /// When it should end.
    pub end: Tick,
    /// Why it is in the plan.
    #[serde(default)]
    pub purpose: Purpose,
    /// The part of the goal that it serves, such as `9 × marine`. An investment serves the whole.
    #[serde(default)]
    pub goal: String,
    /// The desire that asked for that part. A goal that was given has none.
    #[serde(default)]
    pub desire: Option<String>,
}

/// Why a step is in a plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Purpose {
    /// The goal names what it makes.
    #[default]
    Goal,
    /// The planner found that the goal needs it first.
    Prerequisite,
    /// The scheduler added it, for room or for speed.
    Investment,
}

/// What happened to a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StepState {
    /// A unit was set to work on it.
    Started,
    /// It is finished.
    Done,
    /// The attempt failed.
    Failed,
}

/// `1 unit`, `2 units`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
