//! Watches the plan against its estimates, and escalates: try again, try elsewhere, plan afresh.
//!
//! Switched off, it only tries again, until the plan is finished or has plainly stopped.

use fieldcraft_game::{Failure, Kind, KindId, Tick, UnitId};
use fieldcraft_raster::Point;
use fieldcraft_schedule::Item;
use serde::{Deserialize, Serialize};

use super::agenda::Agenda;
use super::books::Books;
use super::jobs::{Ended, Jobs, Setback};
use crate::sites::{BadSites, is_stood_on};
use crate::staff::Staff;
use crate::world::roles::is_gatherer;
use crate::world::situation::Situation;
use crate::{Detail, StepState, Topic};

/// What has no site at home is not planned again for this long.
const NO_SITE_BEATS: f64 = 12.0;
/// Losing this share of the gatherers voids the plan's estimates.
const HEAVY_LOSS_SHARE: f64 = 0.25;

/// Why a new plan is made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Cause {
    pub why: String,
    pub is_repair: bool,
}

impl Cause {
    pub fn routine(why: &str) -> Self {
        Self { why: why.into(), is_repair: false }
    }

    fn repair(why: impl Into<String>) -> Self {
        Self { why: why.into(), is_repair: true }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Supervisor {
    bad_sites: BadSites,
    /// What the plan counts on, with the buildings raised since it was made.
    buildings: Vec<UnitId>,
    gatherers: usize,
    mines: usize,
    /// What the engine would not make, each with the count of our buildings and upgrades at the time.
    refusals: Vec<(Item, usize)>,
    /// What no site was found for at home, and when.
    unplaced: Vec<(KindId, Tick)>,
    /// A step that retrying has not mended.
    dead_end: Option<String>,
}

impl Supervisor {
    pub fn bad_sites(&self) -> &BadSites {
        &self.bad_sites
    }

    pub fn forget_old_refusals(&mut self, situation: &Situation) {
        self.refusals.retain(|&(_, then)| then == standing(situation));
        self.unplaced.retain(|&(_, then)| !situation.has_passed(NO_SITE_BEATS, then));
    }

    /// What is not to be ordered again until something has changed.
    pub fn refused(&self) -> Vec<Item> {
        self.refusals.iter().map(|it| it.0).chain(self.unplaced.iter().map(|it| Item::Kind(it.0))).collect()
    }

    pub fn note_no_site(&mut self, situation: &Situation, kind: KindId, near: Point) {
        if !self.bad_sites.bars(kind, near, 0.0) {
            self.bad_sites.add_area(situation, kind, near);
            self.unplaced.extend((near == situation.home).then_some((kind, situation.tick)));
            let name = &situation.rules.kind(kind).name;
            self.dead_end = Some(format!("there is no room for {name} near {}", near.cell()));
        }
    }

    /// Notes what a new plan counts on.
    pub fn watch(&mut self, situation: &Situation, books: &Books) {
        self.buildings = situation.own_where(Kind::is_building).map(|unit| unit.id).collect();
        self.gatherers = situation.own_where(is_gatherer).count();
        self.mines = books.income.mines.len();
        self.dead_end = None;
        self.bad_sites.forget_old(situation);
    }

    pub fn note(
        &mut self,
        situation: &Situation,
        ended: &Ended,
        agenda: Option<&mut Agenda>,
        staff: &mut Staff,
    ) {
        let Ended { job, setback } = ended;
        let failures = agenda
            .zip(job.step)
            .and_then(|(agenda, step)| agenda.settle(situation.tick, step, setback.is_none()));
        let raised = situation.own_where(Kind::is_building).map(|unit| unit.id);
        let raised: Vec<UnitId> = raised.filter(|id| !self.buildings.contains(id)).collect();
        self.buildings.extend(raised);
        let label = job.work.label(situation.rules);
        let (entry, state) = match setback {
            None => (staff.record(Topic::Step, format!("Done: {label}"), ""), StepState::Done),
            Some(setback) => {
                let why = match setback {
                    Setback::UnitLost => format!("unit {} was lost", job.unit),
                    Setback::Overdue => "it is long overdue".to_owned(),
                    Setback::Refused(failure) => failure.to_string(),
                };
                let is_hopeless = failures.is_some_and(|count| count > situation.doctrine.economy.retries);
                let is_site_at_fault = match (setback, job.work.item().zip(job.site)) {
                    (Setback::Refused(Failure::CannotPay | Failure::NoRoom), _) => false,
                    (Setback::Refused(Failure::SiteBlocked), Some((Item::Kind(kind), site))) => {
                        !is_stood_on(situation, kind, site)
                    }
                    _ => true,
                };
                if let Some(site) =
                    job.site.filter(|_| is_hopeless || (situation.doctrine.supervisor && is_site_at_fault))
                {
                    self.bad_sites.add(situation, site);
                }
                let is_refused = matches!(setback, Setback::Refused(Failure::NotAllowed));
                if let Some(item) =
                    job.work.item().filter(|_| is_refused && (job.site.is_none() || is_hopeless))
                {
                    self.refusals.push((item, standing(situation)));
                    self.dead_end = Some(format!("it is not allowed to {label}"));
                } else if is_hopeless {
                    self.dead_end = Some(format!("it has failed too often to {label}"));
                }
                (
                    staff.record(Topic::Supervisor, format!("Must try again to {label}"), why),
                    StepState::Failed,
                )
            }
        };
        entry.about([job.unit]).detail = job.step.map(|(plan, step)| Detail::Step { plan, step, state });
    }

    /// The reason to replace `agenda`, if there is one. A `rolling` goal moves on with time, and so must its plan.
    pub fn judge(
        &self,
        situation: &Situation,
        agenda: &Agenda,
        (books, jobs): (&Books, &Jobs),
        rolling: bool,
    ) -> Option<Cause> {
        let settings = &situation.doctrine.economy;
        let Some(next_start) = agenda.waiting().next().map(|step| step.start) else {
            let is_over = if rolling { situation.has_passed(0.5, agenda.adopted) } else { jobs.is_empty() };
            return is_over.then(|| Cause::routine("the last plan is carried out"));
        };
        if jobs.is_empty()
            && situation.has_passed(2.0 * settings.patience_beats, agenda.last_progress.max(next_start))
        {
            return Some(Cause::repair("the last plan has stopped"));
        }
        if !situation.doctrine.supervisor {
            return None;
        }
        if let Some(why) = self.dead_end.clone().or_else(|| self.loss(situation, books)) {
            return Some(Cause::repair(why));
        }
        if situation.has_passed(settings.patience_beats, next_start) {
            return Some(Cause::repair("the last plan has fallen behind"));
        }
        let is_stale = rolling
            && f64::from(situation.tick.saturating_sub(agenda.adopted))
                >= situation.long_ticks(settings.review_share * settings.horizon_beats);
        is_stale.then(|| Cause::routine("the horizon has moved on"))
    }

    fn loss(&self, situation: &Situation, books: &Books) -> Option<String> {
        if let Some(lost) = self.buildings.iter().find(|&&id| situation.unit(id).is_none()) {
            return Some(format!("building {lost} was lost"));
        }
        let gatherers = situation.own_where(is_gatherer).count();
        if (gatherers as f64) < (1.0 - HEAVY_LOSS_SHARE) * self.gatherers as f64 {
            return Some(format!("only {gatherers} of {} gatherers are left", self.gatherers));
        }
        let is_spent = 2 * books.income.mines.len() <= self.mines && self.mines > 0;
        is_spent.then(|| "half of what there was to gather is spent".to_owned())
    }
}

/// A number that changes when a building or an upgrade is finished or lost.
fn standing(situation: &Situation) -> usize {
    situation.own_where(Kind::is_building).count() + situation.observation.upgrades.len()
}
