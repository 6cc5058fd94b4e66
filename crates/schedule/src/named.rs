//! A question and its answer in names, for people, the command line and other languages.

use std::collections::BTreeMap;
use std::fmt;

use fieldcraft_game::{KindId, Rules, Tick};
use serde::{Deserialize, Serialize};

use crate::{BuildOrder, Goal, Item, Patch, ScheduleError, Scheduler, Shift, State, Work};

/// A [`State`] and a [`Goal`], with kinds and upgrades by name.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Request {
    /// What the player has. Wild deposits named here are beside its depot.
    pub have: BTreeMap<String, u32>,
    /// The amount of each resource.
    pub stock: Vec<u32>,
    /// What is paid for and not finished, and the ticks that each has left. Each keeps its first maker busy.
    pub under_way: Vec<(String, Tick)>,
    /// Wild deposits further off: their kind, how many, and the cells to the nearest depot.
    pub patches: Vec<(String, u32, f64)>,
    /// As [`State::walk`].
    pub walk: Option<f64>,
    /// What to have.
    pub goal: BTreeMap<String, u32>,
    /// In place of a goal, the tick by which to have the [strongest army](Goal::strongest_army).
    pub army_by: Option<Tick>,
}

fn item(rules: &Rules, name: &str) -> Result<Item, ScheduleError> {
    Item::named(rules, name).ok_or_else(|| {
        let known = rules.kinds.iter().map(|it| &it.name).chain(rules.upgrades.iter().map(|it| &it.name));
        let likeness = |known: &&String| strsim::jaro_winkler(&known.to_lowercase(), &name.to_lowercase());
        let nearest = known.max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
        let hint = nearest.map_or(String::new(), |nearest| format!("; the nearest is {nearest:?}"));
        ScheduleError::Input(format!("the rules have no kind or upgrade called {name:?}{hint}"))
    })
}

impl Request {
    /// The search that answers it.
    pub fn scheduler(&self, rules: &Rules) -> Result<Scheduler, ScheduleError> {
        let (state, goal) = self.problem(rules)?;
        Scheduler::new(rules, &state, &goal)
    }

    /// The state and the goal that it names.
    pub fn problem(&self, rules: &Rules) -> Result<(State, Goal), ScheduleError> {
        rules.check()?;
        let items = |named: &BTreeMap<String, u32>| -> Result<Vec<_>, ScheduleError> {
            named.iter().map(|(name, &count)| Ok((item(rules, name)?, count))).collect()
        };
        let goal = match (self.army_by, self.goal.is_empty()) {
            (None, false) => Goal::Have(items(&self.goal)?),
            (Some(by), true) => Goal::strongest_army(rules, by),
            _ => {
                return Err(ScheduleError::Input(
                    "give either a goal or a time for the strongest army".into(),
                ));
            }
        };
        let mut state = State::new(self.stock.clone(), items(&self.have)?);
        state.walk = self.walk;
        for (name, count, walk) in &self.patches {
            let Item::Kind(kind) = item(rules, name)? else {
                return Err(ScheduleError::Input(format!("{name} is no deposit")));
            };
            state.patches.push(Patch { walk: Some(*walk), ..Patch::new(rules, kind, *count) });
        }
        let is_wild =
            |kind: KindId| rules.kind(kind).deposit.is_some() && rules.kind(kind).made_by.is_empty();
        state.have.retain(|&(item, count)| match item {
            Item::Kind(kind) if is_wild(kind) => {
                state.patches.push(Patch::new(rules, kind, count));
                // What can be built on is counted among what the player has, too.
                rules.kinds.iter().any(|other| other.site.on.contains(&kind))
            }
            _ => true,
        });
        for (name, ticks_left) in &self.under_way {
            let item = item(rules, name)?;
            let makers: Vec<_> = match item {
                Item::Kind(kind) if rules.kind(kind).maker != fieldcraft_game::MakerFate::Busy => Vec::new(),
                Item::Kind(kind) => rules.kind(kind).made_by.clone(),
                Item::Upgrade(upgrade) => rules.upgrade(upgrade).researchers().collect(),
            };
            let is_free = |maker: &KindId| {
                let busy = state.under_way.iter().filter(|work| work.maker == Some(*maker)).count();
                state.have.iter().any(|&(item, count)| item == Item::Kind(*maker) && count as usize > busy)
            };
            let maker = makers.iter().copied().find(is_free).or(makers.first().copied());
            state.under_way.push(Work::new(item, maker, *ticks_left));
        }
        Ok((state, goal))
    }

    /// The `order` that its search gave, in names.
    pub fn report(&self, rules: &Rules, order: &BuildOrder) -> Report {
        let lines = order.steps.iter().map(|step| Line {
            make: step.item.name(rules).into(),
            start: step.start,
            end: step.end,
            count: step.count,
            by: rules.kind(step.maker).name.clone(),
            makers: step.makers,
            beside: step.patch.and_then(|patch| self.patches.get(patch)).map(|patch| patch.0.clone()),
            population: step.population,
        });
        Report {
            makespan: order.makespan,
            steps: lines.collect(),
            resources: rules.resources.clone(),
            shifts: order.shifts.clone(),
            worth: self.army_by.map(|_| order.worth),
            ticks_per_second: rules.ticks_per_second,
        }
    }
}

/// A [`BuildOrder`] in names. It prints as a player would read it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "BuildOrder"))]
#[non_exhaustive]
pub struct Report {
    /// The tick at which it is finished.
    pub makespan: Tick,
    /// In order of their start.
    pub steps: Vec<Line>,
    /// The names of the resources, in the order of a shift's gatherers.
    pub resources: Vec<String>,
    /// How many gather what.
    pub shifts: Vec<Shift>,
    /// What the army is worth, if that was the goal.
    pub worth: Option<f64>,
    /// As in the rules.
    pub ticks_per_second: Option<f64>,
}

/// A [`Step`](crate::Step) in names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Purchase"))]
#[non_exhaustive]
pub struct Line {
    /// What is made.
    pub make: String,
    /// The tick at which it is paid for.
    pub start: Tick,
    /// The tick from which it counts.
    pub end: Tick,
    /// How many are in the batch.
    pub count: u32,
    /// What makes it.
    pub by: String,
    /// How many of those work on it.
    pub makers: u32,
    /// For a depot, the kind of deposit that it is put beside.
    pub beside: Option<String>,
    /// The room in use before it.
    pub population: u32,
}

impl Report {
    /// `tick` in minutes and seconds, if the rules say how long a tick is.
    pub fn clock(&self, tick: Tick) -> String {
        self.ticks_per_second.map_or_else(
            || tick.to_string(),
            |rate| {
                let seconds = (f64::from(tick) / rate) as u64;
                format!("{}:{:02}", seconds / 60, seconds % 60)
            },
        )
    }

    /// One sentence on how it ends.
    pub fn summary(&self) -> String {
        let ticks =
            if self.ticks_per_second.is_some() { format!(", tick {}", self.makespan) } else { String::new() };
        let worth = self.worth.map_or(String::new(), |worth| format!(", with an army worth {worth:.0}"));
        let unit = if self.ticks_per_second.is_some() { "" } else { "tick " };
        format!("Finished at {unit}{}{ticks}{worth}", self.clock(self.makespan))
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.make)?;
        if self.count > 1 {
            write!(f, " × {}", self.count)?;
        }
        self.beside.iter().try_for_each(|deposit| write!(f, " beside the {deposit}"))?;
        if self.makers > 1 {
            write!(f, ", with {} builders", self.makers)?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let makes: Vec<_> = self.steps.iter().map(Line::to_string).collect();
        let width = makes.iter().map(|make| make.chars().count()).fold(4, usize::max);
        if !self.steps.is_empty() {
            writeln!(f, "{:>6}  {:>4}  {:width$}  Gatherers", "Time", "Pop", "Make")?;
        }
        let mut shown = None;
        for (step, make) in self.steps.iter().zip(makes) {
            let shift =
                self.shifts.iter().rfind(|shift| shift.start <= step.start).filter(|&it| shown != Some(it));
            shown = shift.or(shown);
            let crews = shift.iter().flat_map(|shift| shift.gatherers.iter().zip(&self.resources));
            let crews: Vec<_> =
                crews.filter(|it| *it.0 > 0).map(|(count, name)| format!("{count} {name}")).collect();
            let line = format!(
                "{:>6}  {:>4}  {make:width$}  {}",
                self.clock(step.start),
                step.population,
                crews.join(", ")
            );
            writeln!(f, "{}", line.trim_end())?;
        }
        write!(f, "{}.", self.summary())
    }
}
