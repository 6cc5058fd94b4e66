//! Turns written orders into routes, positions and a timetable.

use std::fmt;

use fieldcraft_raster::{DisjointSets, Point};
use fieldcraft_routes::march::Force;
use fieldcraft_terrain::{ChokepointId, PlaceId};
use serde::{Deserialize, Serialize};

use super::{Contingency, Orders, Task, sketch};
use crate::attack::staging_distance;
use crate::error::{Result, TacticsError};
use crate::islands::Islands;
use crate::timetable::hasty;
use crate::words::{count, listed};
use crate::{Arms, Ground, ambush_at, polyline};

/// Orders as they apply to one map and what is known of the enemy. Times count from the start of the plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ResolvedOrders {
    /// What the plan as a whole is for.
    pub purpose: String,
    /// The groups, in the order written.
    pub groups: Vec<ResolvedGroup>,
}

/// One group's route, position and times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ResolvedGroup {
    /// Its name.
    pub name: String,
    /// How many units it has.
    pub units: u32,
    /// Its task, after any contingency.
    pub task: Task,
    /// Its objective, after any contingency.
    pub objective: Point,
    /// What its task is for.
    pub purpose: String,
    /// The index of the contingency in force, if one is.
    pub contingency: Option<usize>,
    /// False if there is no way to the objective. The group then stays where it is.
    pub reachable: bool,
    /// Where it is "in position": the staging point, firing position or lookout that its task calls for.
    pub position: Point,
    /// Its route from the start to `position`.
    pub points: Vec<Point>,
    /// The rest of the way to the objective. Only a group that seizes walks it.
    pub onward: Vec<Point>,
    /// For an ambush, where each unit stands.
    pub posts: Vec<Point>,
    /// The places on the whole way, in order.
    pub places: Vec<PlaceId>,
    /// The chokepoints on the whole way, in order.
    pub chokepoints: Vec<ChokepointId>,
    /// When it sets out.
    pub depart: f64,
    /// When its last unit is in position.
    pub arrive: f64,
    /// The soonest that this could be.
    pub earliest: f64,
    /// The hour that was ordered, if it cannot be met. `arrive` is then the earliest that can.
    pub missed_hour: Option<f64>,
    /// All of this as sentences.
    pub reason: String,
}

impl ResolvedOrders {
    /// Whether every group can reach its objective, and by its hour.
    pub fn is_feasible(&self) -> bool {
        self.groups.iter().all(|group| group.reachable && group.missed_hour.is_none())
    }
}

impl fmt::Display for ResolvedOrders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let purpose = (!self.purpose.is_empty()).then(|| format!("Purpose: {}", self.purpose));
        let lines: Vec<String> =
            purpose.into_iter().chain(self.groups.iter().map(ToString::to_string)).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl fmt::Display for ResolvedGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}): {}", self.name, count(self.units as usize, "unit"), self.reason)
    }
}

impl Orders {
    /// Works out each group's route, position and times. `force` gives the speed and spacing; its `units` is unused.
    ///
    /// Contingencies are judged from the enemies known to `ground`, so resolve again when those change.
    pub fn resolve(&self, ground: &Ground, force: &Force, arms: Arms) -> Result<ResolvedOrders> {
        self.check()?;
        self.check_points(ground)?;
        arms.check()?;
        let islands = Islands::new(ground.analysis);
        let resolver = Resolver { orders: self, ground, islands: &islands, force, arms };
        let mut groups =
            (0..self.groups.len()).map(|index| resolver.route(index)).collect::<Result<Vec<_>>>()?;
        self.set_times(&mut groups)?;
        for group in &mut groups {
            group.reason = self.reason(group);
        }
        Ok(ResolvedOrders { purpose: self.purpose.clone(), groups })
    }

    fn check_points(&self, ground: &Ground) -> Result<()> {
        let check = |owner: &str, what: &str, points: &[Point]| {
            points.iter().try_for_each(|&point| ground.check_on_map(&format!("{owner}: the {what}"), point))
        };
        check("the orders", "start", self.start.as_slice())?;
        for group in &self.groups {
            let owner = format!("group {:?}", group.name);
            check(&owner, "start", group.at.as_slice())?;
            check(&owner, "objective", group.objective.as_slice())?;
            check(&owner, "axis point", &group.axis)?;
        }
        for (index, contingency) in self.contingencies.iter().enumerate() {
            let owner = format!("contingency {}", index + 1);
            check(&owner, "point", &[contingency.if_held])?;
            check(&owner, "objective", contingency.objective.as_slice())?;
            check(&owner, "axis point", contingency.axis.as_deref().unwrap_or_default())?;
        }
        Ok(())
    }

    /// Groups tied by `with` or `supports` are in position together: at their latest hour, or as soon as all can be.
    fn set_times(&self, groups: &mut [ResolvedGroup]) -> Result<()> {
        let mut teams = DisjointSets::new(groups.len());
        for (index, group) in self.groups.iter().enumerate() {
            let supported = group.supports.as_ref().filter(|_| group.in_position_at.is_none());
            if let Some(partner) = group.with.as_ref().or(supported) {
                teams.join(index as u32, self.index_of(partner, &group.name)? as u32);
            }
        }
        let (teams, count) = teams.numbered();
        let mut hours = vec![0.0_f64; count];
        for ((written, group), &team) in self.groups.iter().zip(groups.iter()).zip(&teams) {
            let hour = &mut hours[team as usize];
            *hour = hour.max(group.earliest).max(written.in_position_at.unwrap_or(0.0));
        }
        for ((written, group), &team) in self.groups.iter().zip(groups).zip(&teams) {
            group.arrive = hours[team as usize];
            group.depart = group.arrive - group.earliest;
            group.missed_hour = written.in_position_at.filter(|&hour| hour < group.arrive);
        }
        Ok(())
    }

    fn reason(&self, group: &ResolvedGroup) -> String {
        let ResolvedGroup { objective, depart, arrive, .. } = group;
        let position = group.position.cell();
        let mut sentences = Vec::new();
        if let Some(index) = group.contingency {
            let held = self.contingencies[index].if_held;
            sentences.push(format!("The enemy holds {held}, so contingency {} applies.", index + 1));
        }
        if !group.reachable {
            sentences
                .push(format!("No way wide enough leads from {position} to {objective}, so it stays put."));
            return sentences.join(" ");
        }
        let job = match group.task {
            Task::Seize => format!("Stage at {position}, then seize {objective}"),
            Task::Hold => format!("Hold {objective}"),
            Task::Withdraw => format!("Break off and withdraw to {objective}"),
            Task::Screen => format!("Watch {objective} from {position}"),
            Task::Support => format!("Fire on {objective} from {position}"),
            Task::Ambush => format!("Lie in wait at {position} for whoever passes {objective}"),
            Task::Feint => format!("Show at {position} as if to attack {objective}"),
        };
        sentences.push(format!("{job}, by way of {}.", listed("chokepoint", &group.chokepoints)));
        sentences.push(format!("Leave at {depart:.0} to be in position at {arrive:.0}."));
        if let Some(hour) = group.missed_hour {
            sentences.push(format!("Time {hour} cannot be met; {arrive:.1} is the earliest that can."));
        }
        if !group.purpose.is_empty() {
            sentences.push(format!("Purpose: {}", group.purpose));
        }
        sentences.join(" ")
    }
}

struct Resolver<'a> {
    orders: &'a Orders,
    ground: &'a Ground<'a>,
    islands: &'a Islands,
    force: &'a Force,
    arms: Arms,
}

impl Resolver<'_> {
    /// The first contingency of the group at `index` that the known enemies set off.
    fn contingency(&self, index: usize) -> Option<(usize, &Contingency)> {
        let layers = self.ground.layers;
        self.orders.contingencies.iter().enumerate().find(|(_, contingency)| {
            let (point, within) = (contingency.if_held, contingency.within.unwrap_or(self.arms.range));
            self.orders.index_of(&contingency.group, "") == Ok(index)
                && (layers.under_fire(point.cell())
                    || layers.enemies().any(|(_, enemy)| enemy.at.distance(point) <= within))
        })
    }

    /// A group that takes its objective from another follows that one's contingency too.
    fn objective(&self, index: usize) -> Result<Point> {
        let own = |index: usize| {
            self.contingency(index)
                .and_then(|(_, change)| change.objective)
                .or(self.orders.groups[index].objective)
        };
        self.orders.supported_chain(index).find_map(own).map_or_else(|| self.orders.objective_of(index), Ok)
    }

    fn route(&self, index: usize) -> Result<ResolvedGroup> {
        let written = &self.orders.groups[index];
        let mut force = self.force.with_units(written.units);
        force.speed = written.speed.unwrap_or(force.speed);
        force.check()?;
        let start = written.at.or(self.orders.start).ok_or_else(|| {
            TacticsError::Invalid(format!(
                "group {:?} needs `at`, or the orders need a `start`",
                written.name
            ))
        })?;
        let contingency = self.contingency(index);
        let task = contingency.and_then(|(_, change)| change.task).unwrap_or(written.task);
        let axis = contingency.and_then(|(_, change)| change.axis.as_ref()).unwrap_or(&written.axis);
        let objective = self.objective(index)?;
        let ends = [start, objective].map(|end| self.ground.footing(end, force.radius));
        let way = sketch::follow(self.ground, self.islands, ends, axis, force.radius);
        let reachable = way.is_some();
        let way = way.unwrap_or(vec![ends[0]]);
        let (mut points, mut onward) = polyline::split(&way, self.stopping_distance(task, &way, &force));
        let mut posts = Vec::new();
        if task == Task::Ambush && reachable {
            posts = self.posts(&way, &force)?;
            if let Some(&post) = posts.first() {
                points = self.divert(&way, post, force.radius).unwrap_or(points);
                onward =
                    self.ground.through(&[polyline::end(&points), ends[1]], force.radius).unwrap_or(onward);
            }
        }
        let (places, chokepoints) = self.ground.passed(&way);
        Ok(ResolvedGroup {
            name: written.name.clone(),
            units: written.units,
            task,
            objective,
            purpose: written.purpose.clone(),
            contingency: contingency.map(|(index, _)| index),
            reachable,
            position: polyline::end(&points),
            earliest: hasty(self.ground, &[(&points, force)])?[0].duration,
            points,
            onward,
            posts,
            places,
            chokepoints,
            depart: 0.0,
            arrive: 0.0,
            missed_hour: None,
            reason: String::new(),
        })
    }

    /// How far along `way` a group stops to do its `task`.
    fn stopping_distance(&self, task: Task, way: &[Point], force: &Force) -> f64 {
        let objective = polyline::end(way);
        let samples = polyline::samples(way, 0.5);
        let first_where = |is_there: &dyn Fn(Point) -> bool| {
            samples
                .iter()
                .find(|&&(_, point)| is_there(point))
                .map_or(f64::INFINITY, |&(distance, _)| distance)
        };
        let first_in_view = |within: f64| {
            first_where(&|point| {
                point.distance(objective) <= within && self.ground.layers.sight().can_see(point, objective)
            })
        };
        match task {
            Task::Seize => staging_distance(self.ground, way, force, self.arms).0,
            Task::Hold | Task::Withdraw => f64::INFINITY,
            Task::Screen => first_in_view(self.arms.sight),
            Task::Support | Task::Ambush => first_in_view(self.arms.range),
            Task::Feint => {
                let in_range = first_where(&|point| {
                    point.distance(objective) <= self.arms.range
                        || self.ground.layers.under_fire(point.cell())
                });
                first_in_view(self.arms.sight).min(in_range - 1.0)
            }
        }
    }

    /// Posts on the near side of the chokepoint at the end of `way`; none if there is no chokepoint within sight.
    fn posts(&self, way: &[Point], force: &Force) -> Result<Vec<Point>> {
        let objective = polyline::end(way);
        let off = |centre: fieldcraft_raster::Cell| centre.centre().distance(objective);
        let nearest =
            self.ground.analysis.chokepoints().iter().min_by(|a, b| off(a.centre).total_cmp(&off(b.centre)));
        let Some(chokepoint) = nearest.filter(|near| off(near.centre) <= self.arms.sight.max(near.frontage))
        else {
            return Ok(Vec::new());
        };
        let Some(near_side) =
            self.ground.passed(way).0.into_iter().find(|place| chokepoint.places.contains(place))
        else {
            return Ok(Vec::new());
        };
        let far_side =
            self.ground.analysis.place(chokepoint.places[usize::from(chokepoint.places[0] == near_side)]);
        let Some(enemy) = far_side.map(|place| place.centre.centre()) else { return Ok(Vec::new()) };
        let ambush = ambush_at(self.ground, chokepoint.id, enemy, force, self.arms.range)?;
        Ok(ambush.map(|ambush| ambush.posts).unwrap_or_default())
    }

    /// Follows `way` until it is about twice the range from its end, then turns off to `post`.
    fn divert(&self, way: &[Point], post: Point, radius: f64) -> Option<Vec<Point>> {
        let (mut points, _) = polyline::split(way, polyline::length(way) - 2.0 * self.arms.range);
        let turning = self.ground.footing(polyline::end(&points), radius);
        points.extend(self.ground.leg(turning, post, radius)?);
        points.dedup();
        Some(points)
    }
}
