//! What one decision works from, and the orders that it has given so far.

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_game::{Kind, Observation, Order, Rules, Stance, Start, Task, Unit, UnitId};
use fieldcraft_raster::Point;

use super::atlas::Atlas;
use super::roles::Roles;
use super::style::Style;

/// The orders that are running, and whether each has been paid for.
pub(super) type Tasks = BTreeMap<UnitId, (Task, bool)>;

/// The population that a script plans for in a game with no cap, and the most that it plans for in any.
const UNCAPPED_POPULATION: u32 = 80;
const MOST_POPULATION: u32 = 200;
/// The length of a game with no time limit, in horizons.
const ENDLESS_GAME: f64 = 40.0;

pub(super) struct Turn<'a> {
    pub style: &'a Style,
    pub start: &'a Start,
    /// With the player's upgrades. The enemy is taken to have kept up.
    pub rules: &'a Rules,
    pub roles: &'a Roles,
    pub atlas: &'a Atlas,
    pub seen: &'a Observation,
    pub own: Vec<&'a Unit>,
    /// The enemies in sight that can move.
    pub foes: Vec<&'a Unit>,
    pub tasks: &'a mut Tasks,
    /// The units that the army has a use for.
    drafted: BTreeSet<UnitId>,
    orders: BTreeMap<UnitId, Task>,
}

impl<'a> Turn<'a> {
    pub fn new(
        style: &'a Style,
        start: &'a Start,
        rules: &'a Rules,
        roles: &'a Roles,
        atlas: &'a Atlas,
        seen: &'a Observation,
        tasks: &'a mut Tasks,
    ) -> Self {
        let own = seen.units.iter().filter(|unit| unit.owner == Some(start.player)).collect();
        let is_foe = |unit: &&Unit| start.is_enemy(unit.owner) && rules.kind(unit.kind).is_mobile();
        let foes = seen.units.iter().filter(is_foe).collect();
        let (drafted, orders) = (BTreeSet::new(), BTreeMap::new());
        Self { style, start, rules, roles, atlas, seen, own, foes, tasks, drafted, orders }
    }

    pub fn into_orders(self) -> Vec<Order> {
        self.orders.into_iter().map(|(unit, task)| Order::new(unit, task)).collect()
    }

    pub fn kind(&self, unit: &Unit) -> &'a Kind {
        self.rules.kind(unit.kind)
    }

    pub fn task(&self, unit: &Unit) -> Option<&Task> {
        self.tasks.get(&unit.id).map(|(task, _)| task)
    }

    pub fn give(&mut self, unit: &Unit, task: Task) {
        if self.task(unit) != Some(&task) {
            self.orders.insert(unit.id, task.clone());
            self.tasks.insert(unit.id, (task, false));
        }
    }

    /// Sends `unit` to `point`, unless it is there or on its way to somewhere near.
    pub fn send(&mut self, unit: &Unit, point: Point, stance: Stance) {
        let slack = (self.roles.span / 3.0).min(unit.position.distance(point) / 2.0 + self.roles.alley);
        let is_settled = match self.task(unit) {
            Some(Task::Go { route, stance: old, .. }) => {
                *old == stance && route.last().is_some_and(|end| end.distance(point) < slack)
            }
            Some(_) => false,
            None => unit.position.distance(point) < self.roles.alley,
        };
        if !is_settled {
            self.give(unit, Task::Go { route: vec![self.atlas.on_map(point)], arrive_at: None, stance });
        }
    }

    pub fn draft(&mut self, unit: &Unit) {
        self.drafted.insert(unit.id);
    }

    /// The units on the map that can move and that nothing has drafted.
    pub fn free_units(&self) -> Vec<&'a Unit> {
        let is_free = |unit: &&Unit| {
            self.kind(unit).is_mobile()
                && !unit.absent
                && !unit.unfinished
                && !self.drafted.contains(&unit.id)
        };
        self.own.iter().copied().filter(is_free).collect()
    }

    /// The player's buildings and sites.
    pub fn buildings(&self) -> impl Iterator<Item = &'a Unit> + Clone {
        self.own.iter().copied().filter(|unit| self.kind(unit).is_building())
    }

    pub fn gap(&self, one: &Unit, other: &Unit) -> f64 {
        self.kind(one).footprint.gap(one.position, self.kind(other).footprint, other.position)
    }

    /// The share of its hit points that `unit` has left.
    pub fn health(&self, unit: &Unit) -> f64 {
        (f64::from(unit.hit_points) / f64::from(self.kind(unit).hit_points.max(1))).min(1.0)
    }

    /// What `units` count for in a fight.
    pub fn power<'u>(&self, units: impl IntoIterator<Item = &'u Unit>) -> f64 {
        units.into_iter().map(|unit| self.roles.power[unit.kind.0] * self.health(unit).sqrt()).sum()
    }

    pub fn can_hit(&self, unit: &Unit, target: &Unit) -> bool {
        self.kind(unit).weapons_in(unit.mode).any(|weapon| weapon.can_hit(self.kind(target)))
    }

    /// Whether this game lets the player make soldiers.
    pub fn can_recruit(&self) -> bool {
        self.roles.makeable.iter().any(|kind| self.roles.is_soldier[kind.0])
    }

    /// The population that the style's shares are shares of.
    pub fn planned_population(&self) -> f64 {
        f64::from(self.rules.population_cap.unwrap_or(UNCAPPED_POPULATION).min(MOST_POPULATION))
    }

    /// The room that `units` take up, where each takes at least 1.
    pub fn head_count<'u>(&self, units: impl IntoIterator<Item = &'u Unit>) -> f64 {
        units.into_iter().map(|unit| f64::from(self.kind(unit).population.max(1))).sum()
    }

    /// The share of the population cap that is in use; 0 if there is none.
    pub fn fullness(&self) -> f64 {
        let used: f64 = self.own.iter().map(|unit| f64::from(self.kind(unit).population)).sum();
        self.rules.population_cap.map_or(0.0, |cap| used / f64::from(cap.max(1)))
    }

    /// The share of the game that has been played.
    pub fn elapsed(&self) -> f64 {
        let length = self.rules.time_limit.map_or(ENDLESS_GAME * self.roles.horizon, f64::from);
        f64::from(self.seen.tick) / length.max(1.0)
    }
}
