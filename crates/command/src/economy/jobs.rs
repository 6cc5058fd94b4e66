//! The commanders that build, train and research: each job holds one unit, or a crew, until its order ends.

use fieldcraft_game::{Action, Failure, KindId, MakerFate, Status, Task, Tick, Unit, UnitId};
use fieldcraft_raster::Point;
use fieldcraft_schedule::{self as schedule, Item};
use serde::{Deserialize, Serialize};

use super::work::{Making, Work};
use crate::blackboard::Blackboard;
use crate::pick::nearest;
use crate::roster::Owner;
use crate::sites::{BadSites, site_for};
use crate::world::situation::Situation;

/// A plan's number and an index into its steps.
pub(super) type StepRef = (u32, usize);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Job {
    pub work: Work,
    pub unit: UnitId,
    pub site: Option<Point>,
    pub step: Option<StepRef>,
    pub is_paid: bool,
    /// When it should be paid for.
    pub begins: Tick,
    /// When it should be done.
    pub due: Tick,
    /// How often it has been begun again at another site.
    moves: u32,
}

/// Why a job came to nothing.
#[derive(Clone, Copy, Debug)]
pub(super) enum Setback {
    UnitLost,
    Overdue,
    Refused(Failure),
}

pub(super) struct Ended {
    pub job: Job,
    pub setback: Option<Setback>,
}

/// The ledger's leave to start a piece of work.
pub(super) struct Grant<'a> {
    pub work: Work,
    pub unit: &'a Unit,
    pub site: Option<Point>,
    /// Ticks until the unit is there.
    pub walk: Tick,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Jobs {
    running: Vec<Job>,
    /// Each builder that helps on a site, and that site.
    helpers: Vec<(UnitId, UnitId)>,
    /// Sites at which a helper failed, and when.
    shunned: Vec<(UnitId, Tick)>,
}

impl Job {
    /// The unfinished building that it works on, once there is one.
    fn site_unit<'a>(&self, situation: &Situation<'a>) -> Option<&'a Unit> {
        situation.own.iter().copied().find(|unit| unit.unfinished && self.raises(unit))
    }

    fn raises(&self, unit: &Unit) -> bool {
        self.work.item() == Some(Item::Kind(unit.kind))
            && self.site.is_some_and(|site| site.distance(unit.position) <= 1.0)
    }

    fn uses_up_its_unit(&self, situation: &Situation) -> bool {
        matches!(self.work.item(), Some(Item::Kind(kind)) if situation.rules.kind(kind).maker == MakerFate::UsedUp)
    }
}

impl Jobs {
    pub fn iter(&self) -> impl Iterator<Item = &Job> {
        self.running.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.running.is_empty()
    }

    /// The buildings that are ordered, and where.
    pub fn plots(&self) -> impl Iterator<Item = (KindId, Point)> {
        self.iter().filter_map(|job| match job.work.item()? {
            Item::Kind(kind) => Some((kind, job.site?)),
            Item::Upgrade(_) => None,
        })
    }

    pub fn unpaid(&self) -> impl Iterator<Item = (&Job, Making)> {
        self.iter().filter(|job| !job.is_paid).filter_map(|job| Some((job, job.work.making()?)))
    }

    /// All that is ordered or paid for and not finished: our jobs, and what goes on without one.
    pub fn under_way(&self, situation: &Situation) -> Vec<schedule::Work> {
        let work = |item, count, maker, ends: Tick| {
            let mut work = schedule::Work::new(item, maker, ends.saturating_sub(situation.tick).max(1));
            work.count = count;
            work
        };
        let ours = self.iter().filter_map(|job| {
            let (making, maker) = (job.work.making()?, situation.unit(job.unit).map(|unit| unit.kind));
            Some(work(making.item, making.count, maker, job.due))
        });
        let others = situation.own.iter().filter_map(|unit| {
            if unit.unfinished {
                let left = (1.0 - unit.progress) * f64::from(situation.kind(unit).build_time);
                let ends = situation.tick.saturating_add(left as Tick);
                return self
                    .iter()
                    .all(|job| !job.raises(unit))
                    .then(|| work(Item::Kind(unit.kind), 1, None, ends));
            }
            let (item, count) = product_of(unit).filter(|it| !is_building(it.0, situation))?;
            let ends = unit.activity.as_ref()?.ends.unwrap_or(situation.tick);
            self.iter().all(|job| job.unit != unit.id).then(|| work(item, count, Some(unit.kind), ends))
        });
        ours.chain(others).collect()
    }

    /// The stock less all that running jobs have yet to pay, which may be negative.
    pub fn free_stock(&self, situation: &Situation) -> Vec<f64> {
        let mut stock: Vec<f64> = situation.stock().collect();
        stock.resize(situation.rules.resources.len(), 0.0);
        for (_, making) in self.unpaid() {
            stock.iter_mut().zip(making.cost(situation.own_rules)).for_each(|(stock, due)| *stock -= due);
        }
        stock
    }

    pub fn start(
        &mut self,
        situation: &Situation,
        grant: Grant,
        step: Option<StepRef>,
        board: &mut Blackboard,
    ) {
        let (Grant { work, unit, site, walk }, rules) = (grant, situation.own_rules);
        let (task, time) = match work {
            Work::Move { to, .. } => {
                (Task::Go { route: vec![to], arrive_at: None, stance: Default::default() }, 0)
            }
            Work::Make(Making { item, count, crew, .. }) => match (item, site) {
                (Item::Upgrade(upgrade), _) => (Task::Research { upgrade }, item.time(rules)),
                (Item::Kind(kind), Some(site)) => {
                    let time = f64::from(item.time(rules)) / rules.building_pace(kind, crew);
                    (Task::Build { kind, site }, time as Tick)
                }
                (Item::Kind(kind), None) if count == 1 => (Task::Train { kind }, item.time(rules)),
                (Item::Kind(kind), None) => {
                    (Task::TrainMany { kind, count }, rules.training_time(kind, count))
                }
            },
        };
        board.roster.lease(unit.id, Owner::Job);
        board.roster.order(unit.id, task);
        let begins = situation.tick.saturating_add(walk);
        let due = begins.saturating_add(time);
        self.running.push(Job { work, unit: unit.id, site, step, is_paid: false, begins, due, moves: 0 });
    }

    /// Has the builder of a `job` whose site was blocked begin again at the best site that is left, if there is one.
    pub fn move_site(
        &mut self,
        situation: &Situation,
        job: &Job,
        bad_sites: &BadSites,
        board: &mut Blackboard,
    ) {
        let (Some(unit), Some(Making { item: Item::Kind(kind), near, .. })) =
            (situation.unit(job.unit), job.work.making())
        else {
            return;
        };
        if job.site.is_none() || job.is_paid || job.moves >= situation.doctrine.economy.retries {
            return;
        }
        let plots: Vec<_> = self.plots().collect();
        if let Some(site) = site_for(situation, kind, (near, unit.position), &plots, bad_sites) {
            let walk = walk_time(situation, unit, site);
            self.start(situation, Grant { work: job.work, unit, site: Some(site), walk }, None, board);
            self.running.last_mut().into_iter().for_each(|moved| moved.moves = job.moves + 1);
        }
    }

    /// Reads the reports, frees the units of jobs that have ended, and gives those jobs.
    pub fn review(&mut self, situation: &Situation, board: &mut Blackboard) -> Vec<Ended> {
        let patience = situation.ticks(situation.doctrine.economy.patience_beats);
        let mut ended = Vec::new();
        self.running.retain_mut(|job| {
            let is_overdue =
                situation.doctrine.supervisor && situation.tick > job.due.saturating_add(patience);
            let is_lost = board.roster.owner(job.unit) != Some(Owner::Job);
            let setback = match situation.status(job.unit) {
                Some(Status::Done) => None,
                _ if is_lost
                    && (job.site_unit(situation).is_some()
                        || job.uses_up_its_unit(situation) && job.is_paid) =>
                {
                    None
                }
                _ if is_lost => Some(Setback::UnitLost),
                Some(Status::Failed(failure)) => Some(Setback::Refused(failure)),
                Some(Status::Paid) if !job.is_paid => {
                    // An engine may charge when the order is given, with the walk still to come.
                    let begins =
                        if job.site.is_some() { job.begins.max(situation.tick) } else { situation.tick };
                    (job.is_paid, job.due, job.begins) =
                        (true, begins.saturating_add(job.due - job.begins), begins);
                    return true;
                }
                _ if is_overdue && !job.is_paid => Some(Setback::Overdue),
                _ => return true,
            };
            if !is_lost {
                board.roster.release(job.unit);
            }
            ended.push(Ended { job: job.clone(), setback });
            false
        });
        self.shunned.retain(|&(_, then)| situation.tick < then.saturating_add(patience));
        self.helpers.retain(|&(helper, site)| {
            let is_ours = board.roster.owner(helper) == Some(Owner::Job);
            let is_rising = situation.unit(site).is_some_and(|site| site.unfinished);
            let is_working = is_ours && is_rising && board.roster.task(helper).is_some();
            self.shunned.extend((is_rising && !is_working).then_some((site, situation.tick)));
            if is_ours && !is_working {
                board.roster.release(helper);
            }
            is_working
        });
        ended
    }

    /// Sends helpers to the sites that are planned for a crew, and a builder to any that has lost its own.
    pub fn man_sites(&mut self, situation: &Situation, board: &mut Blackboard) {
        for site in situation.own.iter().filter(|unit| unit.unfinished) {
            let kind = situation.kind(site);
            let lead = self.iter().find(|job| job.raises(site)).and_then(|job| job.work.making());
            let wanted = lead.map_or(u32::from(kind.crew.is_some()), |making| making.crew - 1);
            let helping = self.helpers.iter().filter(|&&(_, at)| at == site.id).count() as u32;
            if kind.maker != MakerFate::Busy || self.shunned.iter().any(|&(at, _)| at == site.id) {
                continue;
            }
            for _ in helping..wanted {
                let free = free_units(situation, &kind.made_by, board);
                let Some(helper) = nearest(site.position, free, |unit| unit.position) else { break };
                board.roster.lease(helper.id, Owner::Job);
                board.roster.order(helper.id, Task::Repair { target: site.id });
                self.helpers.push((helper.id, site.id));
            }
        }
    }
}

/// What `unit` is seen to be making, and how many.
fn product_of(unit: &Unit) -> Option<(Item, u32)> {
    match unit.activity.as_ref()?.action {
        Action::Produce { kind, .. } => Some((Item::Kind(kind), 1)),
        Action::ProduceMany { kind, count } => Some((Item::Kind(kind), count)),
        Action::Research { upgrade } => Some((Item::Upgrade(upgrade), 1)),
        _ => None,
    }
}

fn is_building(item: Item, situation: &Situation) -> bool {
    matches!(item, Item::Kind(kind) if !situation.rules.kind(kind).is_mobile())
}

/// Our units of some `kinds` that a job may take.
pub(super) fn free_units<'a>(
    situation: &Situation<'a>,
    kinds: &[KindId],
    board: &Blackboard,
) -> impl Iterator<Item = &'a Unit> {
    situation.own.iter().copied().filter(move |unit| {
        kinds.contains(&unit.kind)
            && !unit.unfinished
            && !unit.absent
            && product_of(unit).is_none()
            && board.roster.is_open_to(unit.id, Owner::Job)
    })
}

pub(super) fn walk_time(situation: &Situation, unit: &Unit, to: Point) -> Tick {
    let length = situation
        .survey
        .route(unit.position, to, 0.0)
        .map_or(unit.position.distance(to), |route| route.length);
    (length / situation.kind(unit).speed) as Tick
}
