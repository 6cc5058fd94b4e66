//! The commanders that build, train and research: each job holds one unit until its order ends.

use fieldcraft_game::{Failure, Rules, Status, Task, Tick, Unit, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::goal::owned;
use super::product::{Product, Work};
use crate::situation::Situation;
use crate::staff::{Owner, Staff};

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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Jobs {
    running: Vec<Job>,
}

impl Jobs {
    pub fn iter(&self) -> impl Iterator<Item = &Job> {
        self.running.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.running.is_empty()
    }

    pub fn making(&self, product: Product) -> u32 {
        self.iter().filter(|job| job.work.product() == Some(product)).count() as u32
    }

    /// How many of `product` are owned or being made.
    pub fn with_owned(&self, situation: &Situation, product: Product) -> u32 {
        owned(situation, product) + self.making(product)
    }

    pub fn unpaid(&self) -> impl Iterator<Item = (&Job, Product)> {
        self.iter().filter(|job| !job.is_paid).filter_map(|job| Some((job, job.work.product()?)))
    }

    pub fn unpaid_worth(&self, rules: &Rules) -> f64 {
        self.unpaid().map(|(_, product)| product.worth(rules)).sum()
    }

    /// The stock less all that running jobs have yet to pay, which may be negative.
    pub fn free_stock(&self, situation: &Situation) -> Vec<f64> {
        let amount =
            |resource| situation.observation.stock.get(resource).map_or(0.0, |&amount| f64::from(amount));
        let mut stock: Vec<f64> = (0..situation.rules.resources.len()).map(amount).collect();
        for (_, product) in self.unpaid() {
            product.cost(situation.rules).for_each(|(resource, amount)| stock[resource] -= amount);
        }
        stock
    }

    pub fn start(&mut self, situation: &Situation, grant: Grant, step: Option<StepRef>, staff: &mut Staff) {
        let Grant { work, unit, site, walk } = grant;
        let task = match (work, site) {
            (Work::Move { to, .. }, _) => {
                Task::Go { route: vec![to], arrive_at: None, stance: Default::default() }
            }
            (Work::Make { product: Product::Upgrade(upgrade), .. }, _) => Task::Research { upgrade },
            (Work::Make { product: Product::Kind(kind), .. }, Some(site)) => Task::Build { kind, site },
            (Work::Make { product: Product::Kind(kind), .. }, None) => Task::Train { kind },
        };
        staff.lease(unit.id, Owner::Job);
        staff.order(unit.id, task);
        let begins = situation.tick.saturating_add(walk);
        let due = begins.saturating_add(work.product().map_or(0, |product| product.time(situation.rules)));
        self.running.push(Job { work, unit: unit.id, site, step, is_paid: false, begins, due });
    }

    /// Reads the reports, frees the units of jobs that have ended, and gives those jobs.
    pub fn review(&mut self, situation: &Situation, staff: &mut Staff) -> Vec<Ended> {
        let patience = situation.ticks(situation.doctrine.economy.patience_beats);
        let mut ended = Vec::new();
        self.running.retain_mut(|job| {
            let is_overdue =
                situation.doctrine.supervisor && situation.tick > job.due.saturating_add(patience);
            let setback = match situation.status(job.unit) {
                Some(Status::Done) => None,
                _ if staff.owner(job.unit) != Some(Owner::Job) => Some(Setback::UnitLost),
                Some(Status::Failed(failure)) => Some(Setback::Refused(failure)),
                Some(Status::Paid) if !job.is_paid => {
                    job.is_paid = true;
                    job.due = situation.tick.saturating_add(job.due - job.begins);
                    job.begins = situation.tick;
                    return true;
                }
                _ if is_overdue && !job.is_paid => Some(Setback::Overdue),
                _ => return true,
            };
            if staff.owner(job.unit) == Some(Owner::Job) {
                staff.release(job.unit);
            }
            ended.push(Ended { job: job.clone(), setback });
            false
        });
        ended
    }
}

/// The ledger's leave to start a piece of work.
pub(super) struct Grant<'a> {
    pub work: Work,
    pub unit: &'a Unit,
    pub site: Option<Point>,
    /// Ticks until the unit is there.
    pub walk: Tick,
}
