//! Turns a person's clicks into orders: what a right click means, each unit's queue, and rally points.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use anyhow::{Context, ensure};
use fieldcraft::Point;
use fieldcraft::arena::Arena;
use fieldcraft::game::{
    Failure, KindId, Observation, Order, Rules, Stance, Status, Task, TeamId, Unit, UnitId, UpgradeId,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::knowledge::Knowledge;
use super::{OURS, PERSON};

const LONGEST_QUEUE: usize = 50;
const RALLY_SPOTS: usize = 24;
/// How far from a rally point whose deposit is spent another is looked for, in cells.
const RALLY_REACH: f64 = 12.0;
/// How far a unit that holds its ground may go to fight, in cells.
const LEASH: f64 = 2.0;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Request {
    /// A right click. For a building it is the rally point.
    Point(Mark),
    Build {
        kind: KindId,
        site: Point,
    },
    Train {
        kind: KindId,
    },
    Research {
        upgrade: UpgradeId,
    },
    Cancel {
        index: usize,
    },
    Mode {
        mode: Option<usize>,
    },
    Hold,
    Stop,
    Unload,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Mark {
    at: Point,
    target: Option<UnitId>,
    /// Whether to fight whatever is met on the way.
    fights: bool,
}

impl Mark {
    /// Where friends pass through one another, those sent to one spot would all stand on it.
    fn spread(self, index: usize, unit: &Unit, rules: &Rules, knowledge: &Knowledge) -> Self {
        let index = if rules.friends_pass { index } else { 0 };
        Self { at: knowledge.spot_round(self.at, index, rules, unit.kind), ..self }
    }

    /// If what it was set on is gone, it passes to the nearest deposit that `unit` can work.
    fn renewed(self, unit: &Unit, rules: &Rules, seen: &Observation, knowledge: &Knowledge) -> Self {
        let is_gone = |id| seen.unit(id).is_none() && !knowledge.landmarks.contains_key(&id);
        if !self.target.is_some_and(is_gone) {
            return self;
        }
        let gap = |deposit: &Unit| deposit.position.distance(self.at);
        let deposits = knowledge.landmarks.values().filter(|it| it.owner.is_none() && gap(it) < RALLY_REACH);
        let workable = deposits.filter(|it| rules.gather_rate(unit.kind, it.kind) > 0.0);
        Self { target: workable.min_by(|a, b| gap(a).total_cmp(&gap(b))).map(|it| it.id), ..self }
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Errand {
    Task(Task),
    /// Work on the building that another is to begin here.
    Help(Point),
}

#[derive(Default, Serialize, Deserialize)]
struct Queue {
    errands: VecDeque<Errand>,
    /// How the first stands, once it is ordered.
    status: Option<Status>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Desk {
    queues: BTreeMap<UnitId, Queue>,
    rallies: BTreeMap<UnitId, Mark>,
    /// The person's units at the last tick.
    veterans: BTreeSet<UnitId>,
    /// What has gone wrong since the page was last told.
    #[serde(skip)]
    pub complaints: Vec<String>,
}

impl Desk {
    /// Does as `request` says for those of `units` that can, and gives the ones that it has ordered.
    pub fn take(
        &mut self,
        units: &[&Unit],
        request: &Request,
        queued: bool,
        (arena, seen, knowledge): (&Arena, &Observation, &Knowledge),
    ) -> anyhow::Result<Vec<UnitId>> {
        let (rules, teams) = (arena.rules(), arena.teams());
        let mobile = || units.iter().copied().filter(|unit| rules.kind(unit.kind).is_mobile());
        let each =
            |task: &dyn Fn(&Unit) -> Task| mobile().map(|it| (it.id, Errand::Task(task(it)))).collect();
        let errands: Vec<(UnitId, Errand)> = match *request {
            Request::Point(mark) => {
                ensure!(knowledge.covers(mark.at), "That is off the map.");
                let makers = units.iter().filter(|unit| !rules.kind(unit.kind).is_mobile());
                self.rallies.extend(makers.map(|unit| (unit.id, mark)));
                let task = |(index, unit): (usize, &Unit)| {
                    let mark = mark.spread(index, unit, rules, knowledge);
                    (unit.id, Errand::Task(meaning(unit, mark, rules, &teams, seen, knowledge)))
                };
                mobile().enumerate().map(task).collect()
            }
            Request::Build { kind, site } => {
                let fault = knowledge.site_fault(arena, seen, kind, site);
                ensure!(fault.is_empty(), "Cannot build there: {fault}.");
                let mut crew: Vec<&Unit> =
                    mobile().filter(|it| rules.kind(kind).made_by.contains(&it.kind)).collect();
                crew.sort_by(|a, b| a.position.distance(site).total_cmp(&b.position.distance(site)));
                let lead = (
                    crew.first().context("None of them can build that.")?.id,
                    Errand::Task(Task::Build { kind, site }),
                );
                let helpers = crew[1..].iter().filter(|_| rules.kind(kind).crew.is_some());
                helpers.map(|unit| (unit.id, Errand::Help(site))).chain([lead]).collect()
            }
            Request::Train { kind } => {
                let makers = &rules.kinds.get(kind.0).context("There is no such kind.")?.made_by;
                return self.line_up(units, makers, Task::Train { kind });
            }
            Request::Research { upgrade } => {
                let makers: Vec<_> = rules
                    .upgrades
                    .get(upgrade.0)
                    .context("There is no such upgrade.")?
                    .researchers()
                    .collect();
                let task = Task::Research { upgrade };
                let mut errands = self.queues.values().flat_map(|queue| &queue.errands);
                ensure!(
                    !errands.any(|it| matches!(it, Errand::Task(old) if *old == task)),
                    "That is queued already."
                );
                return self.line_up(units, &makers, task);
            }
            Request::Cancel { index } => {
                return units.iter().try_for_each(|it| self.cancel(it.id, index)).map(|()| Vec::new());
            }
            Request::Mode { mode } => {
                let has_it = |unit: &&Unit| mode.unwrap_or(0) < rules.kind(unit.kind).modes.len();
                mobile()
                    .filter(has_it)
                    .map(|unit| (unit.id, Errand::Task(Task::SwitchMode { mode })))
                    .collect()
            }
            Request::Hold => each(&|unit| Task::Hold { post: unit.position, leash: LEASH }),
            Request::Stop => each(&|_| Task::Stop),
            Request::Unload => {
                let is_guest = |it: &&Unit| {
                    it.owner == Some(PERSON) && units.iter().any(|host| it.inside == Some(host.id))
                };
                seen.units.iter().filter(is_guest).map(|it| (it.id, Errand::Task(Task::Ungarrison))).collect()
            }
        };
        for (unit, errand) in &errands {
            let queue = self.queues.entry(*unit).or_default();
            // Gathering and holding never end, so nothing can wait behind them.
            let is_endless =
                matches!(queue.errands.back(), Some(Errand::Task(Task::Gather { .. } | Task::Hold { .. })));
            if !queued || is_endless {
                *queue = Queue::default();
            }
            let stays = matches!(errand, Errand::Task(Task::Stop | Task::Ungarrison));
            if queue.errands.is_empty() && !stays && seen.unit(*unit).is_some_and(|it| it.inside.is_some()) {
                queue.errands.push_back(Errand::Task(Task::Ungarrison));
            }
            queue.errands.extend((queue.errands.len() < LONGEST_QUEUE).then(|| errand.clone()));
        }
        Ok(errands.into_iter().map(|(unit, _)| unit).collect())
    }

    /// Adds `task` to the shortest queue among the `units` that are `makers`.
    fn line_up(&mut self, units: &[&Unit], makers: &[KindId], task: Task) -> anyhow::Result<Vec<UnitId>> {
        let able = units.iter().filter(|unit| makers.contains(&unit.kind) && !unit.unfinished);
        let maker = able.min_by_key(|unit| self.queues.get(&unit.id).map_or(0, |queue| queue.errands.len()));
        let maker = maker.context("None of them can make that yet.")?.id;
        let queue = self.queues.entry(maker).or_default();
        ensure!(queue.errands.len() < LONGEST_QUEUE, "A queue holds {LONGEST_QUEUE} orders.");
        queue.errands.push_back(Errand::Task(task));
        Ok(vec![maker])
    }

    fn cancel(&mut self, unit: UnitId, index: usize) -> anyhow::Result<()> {
        let Some(queue) = self.queues.get_mut(&unit) else { return Ok(()) };
        ensure!(index > 0 || queue.status != Some(Status::Paid), "That is paid for and under way.");
        queue.errands.remove(index);
        if index == 0 && queue.status.take().is_some() {
            queue.errands.push_front(Errand::Task(Task::Stop));
        }
        Ok(())
    }

    pub fn forget(&mut self, units: impl IntoIterator<Item = UnitId>) {
        units.into_iter().for_each(|unit| drop(self.queues.remove(&unit)));
    }

    pub fn is_busy(&self, unit: UnitId) -> bool {
        self.queues.contains_key(&unit)
    }

    /// By resource, the cost of the orders that have begun and are not yet paid for.
    pub fn owed(&self, rules: &Rules) -> Vec<u32> {
        let mut owed = vec![0; rules.resources.len()];
        for queue in self.queues.values().filter(|queue| queue.status != Some(Status::Paid)) {
            let cost = match queue.errands.front() {
                Some(&Errand::Task(Task::Train { kind } | Task::Build { kind, .. })) => {
                    &rules.kind(kind).cost
                }
                Some(&Errand::Task(Task::Research { upgrade })) => &rules.upgrades[upgrade.0].cost,
                _ => continue,
            };
            owed.iter_mut().zip(cost).for_each(|(owed, cost)| *owed += cost);
        }
        owed
    }

    pub fn describe(&self) -> Value {
        json!({"queues": self.queues, "rallies": self.rallies})
    }

    /// The orders that begin at this tick.
    pub fn orders(
        &mut self,
        rules: &Rules,
        teams: &[TeamId],
        seen: &Observation,
        knowledge: &Knowledge,
    ) -> Vec<Order> {
        self.read_reports(rules, seen);
        for (unit, mark) in self.recruits(rules, seen) {
            let mark = mark.renewed(unit, rules, seen, knowledge);
            let mark = mark.spread(self.veterans.len() % RALLY_SPOTS, unit, rules, knowledge);
            let errands = [Errand::Task(meaning(unit, mark, rules, teams, seen, knowledge))].into();
            self.queues.insert(unit.id, Queue { errands, status: None });
        }
        let is_ours = |id: &UnitId| seen.unit(*id).is_some_and(|unit| unit.owner == Some(PERSON));
        self.queues.retain(|id, queue| is_ours(id) && !queue.errands.is_empty());
        self.rallies.retain(|id, _| is_ours(id));
        let planned: Vec<Point> = (self.queues.values().flat_map(|queue| &queue.errands))
            .filter_map(|it| if let Errand::Task(Task::Build { site, .. }) = it { Some(*site) } else { None })
            .collect();
        let mut orders = Vec::new();
        for (&unit, queue) in self.queues.iter_mut().filter(|(_, queue)| queue.status.is_none()) {
            let task = match queue.errands[0].clone() {
                Errand::Task(task) => task,
                Errand::Help(site) => {
                    match seen.units.iter().find(|it| it.unfinished && it.position.distance(site) < 1.0) {
                        Some(rising) => Task::Repair { target: rising.id },
                        None if planned.contains(&site) => continue,
                        None => Task::Stop,
                    }
                }
            };
            // Nothing is reported of a stop.
            if task == Task::Stop {
                queue.errands.pop_front();
            } else {
                queue.status = Some(Status::Running);
            }
            orders.push(Order::new(unit, task));
        }
        orders
    }

    fn read_reports(&mut self, rules: &Rules, seen: &Observation) {
        for report in &seen.reports {
            let Some(queue) = self.queues.get_mut(&report.unit).filter(|it| it.status.is_some()) else {
                continue;
            };
            let is_making =
                matches!(queue.errands[0], Errand::Task(Task::Train { .. } | Task::Research { .. }));
            match report.status {
                Status::Failed(Failure::CannotPay | Failure::NoRoom) if is_making => queue.status = None,
                Status::Done | Status::Failed(_) => {
                    queue.errands.pop_front();
                    queue.status = None;
                    if let (Status::Failed(failure), Some(unit)) = (report.status, seen.unit(report.unit))
                        && failure != Failure::TargetLost
                    {
                        let name = rules.kind(unit.kind).name.replace('_', " ");
                        self.complaints.push(format!("Your {name} gave its order up: {failure}."));
                    }
                }
                status => queue.status = Some(status),
            }
        }
    }

    /// The units that are new at this tick, each with the rally point of the nearest building that makes it.
    fn recruits<'a>(&mut self, rules: &Rules, seen: &'a Observation) -> Vec<(&'a Unit, Mark)> {
        let own = || seen.units.iter().filter(|unit| unit.owner == Some(PERSON));
        let rally = |unit: &'a Unit| {
            let kind = rules.kind(unit.kind);
            let makers = own().filter(|it| kind.is_mobile() && kind.made_by.contains(&it.kind));
            let gap = |it: &Unit| it.position.distance(unit.position);
            Some((unit, *self.rallies.get(&makers.min_by(|a, b| gap(a).total_cmp(&gap(b)))?.id)?))
        };
        let is_new = |unit: &&Unit| !self.veterans.is_empty() && !self.veterans.contains(&unit.id);
        let recruits = own().filter(is_new).filter_map(rally).collect();
        self.veterans = own().map(|unit| unit.id).collect();
        recruits
    }
}

/// What a right click on `mark` asks of `unit`.
fn meaning(
    unit: &Unit,
    mark: Mark,
    rules: &Rules,
    teams: &[TeamId],
    seen: &Observation,
    knowledge: &Knowledge,
) -> Task {
    let go = |fights: bool| Task::Go {
        route: vec![mark.at],
        arrive_at: None,
        stance: if fights { Stance::Engage } else { Stance::Press },
    };
    let other =
        mark.target.filter(|&id| id != unit.id).and_then(|id| seen.unit(id).or(knowledge.landmarks.get(&id)));
    let Some(other) = other else { return go(mark.fights) };
    let (kind, its, target) = (rules.kind(unit.kind), rules.kind(other.kind), other.id);
    let (is_enemy, is_hurt) =
        (other.owner.is_some_and(|it| teams[it.0] != OURS), other.hit_points < its.hit_points);
    if is_enemy {
        match seen.unit(target) {
            Some(_) if kind.weapons_in(unit.mode).any(|weapon| weapon.can_hit(its)) => {
                Task::Attack { target }
            }
            Some(_) if kind.can_capture(its) => Task::Capture { target },
            _ => go(true),
        }
    } else if mark.fights {
        go(true)
    } else if other.unfinished && its.made_by.contains(&unit.kind) {
        Task::Repair { target }
    } else if its.deposit.is_some()
        && kind.gathering.is_some()
        && rules.gather_rate(unit.kind, other.kind) > 0.0
    {
        Task::Gather { deposit: target }
    } else if other.owner.is_some()
        && is_hurt
        && its.repair.as_ref().is_some_and(|it| it.by.contains(&unit.kind))
    {
        Task::Repair { target }
    } else if other.owner.is_some() && is_hurt && kind.can_heal(its) {
        Task::Heal { target }
    } else if other.owner == Some(PERSON) && its.admits(kind) {
        Task::Garrison { host: target }
    } else {
        go(false)
    }
}
