//! What has gone wrong with jobs, so that it is not tried again in the same way: bad sites, refusals and dead ends.

use fieldcraft_game::{Failure, Kind, KindId, Tick};
use fieldcraft_raster::Point;
use fieldcraft_schedule::Item;
use serde::{Deserialize, Serialize};

use super::jobs::{Ended, Setback};
use crate::blackboard::Blackboard;
use crate::journal::{Decision, Detail, StepState};
use crate::sites::{BadSites, is_stood_on};
use crate::world::situation::Situation;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Setbacks {
    bad_sites: BadSites,
    /// What the engine would not make, each with the count of our buildings and upgrades at the time.
    refusals: Vec<(Item, usize)>,
    /// What no site was found for at home, and when.
    unplaced: Vec<(KindId, Tick)>,
    /// A step that retrying has not mended.
    pub dead_end: Option<String>,
}

impl Setbacks {
    pub fn bad_sites(&self) -> &BadSites {
        &self.bad_sites
    }

    pub fn forget_old_refusals(&mut self, situation: &Situation) {
        self.refusals.retain(|&(_, then)| then == standing(situation));
        self.unplaced
            .retain(|&(_, then)| !situation.has_passed(situation.doctrine.building.no_site_beats, then));
    }

    /// What is not to be ordered again until something has changed.
    pub fn refused(&self, situation: &Situation) -> Vec<Item> {
        let barred = self.unplaced.iter().map(|it| &it.0).chain(&situation.limits.forbidden_kinds);
        self.refusals.iter().map(|it| it.0).chain(barred.map(|&kind| Item::Kind(kind))).collect()
    }

    pub fn note_no_site(&mut self, situation: &Situation, kind: KindId, near: Point) {
        if !self.bad_sites.bars(kind, near, 0.0) {
            self.bad_sites.add_area(situation, kind, near);
            self.unplaced.extend((near == situation.home).then_some((kind, situation.tick)));
            let name = &situation.rules.kind(kind).name;
            self.dead_end = Some(format!("there is no room for {name} near {}", near.cell()));
        }
    }

    pub fn begin_plan(&mut self, situation: &Situation) {
        self.dead_end = None;
        self.bad_sites.forget_old(situation);
    }

    /// Takes in a job that has ended, whose step of the plan has had so many `failures`.
    pub fn note(
        &mut self,
        situation: &Situation,
        ended: &Ended,
        failures: Option<u32>,
        board: &mut Blackboard,
    ) {
        let Ended { job, setback } = ended;
        let label = job.work.label(situation.rules);
        // Research may have widened our borders.
        if setback.is_none() && matches!(job.work.item(), Some(Item::Upgrade(_))) {
            self.unplaced.clear();
            self.bad_sites.forget_areas();
        }
        let (entry, state) = match setback {
            None => (board.decide(Decision::Finish, format!("Done: {label}"), ""), StepState::Done),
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
                (board.decide(Decision::Redo, format!("Must try again to {label}"), why), StepState::Failed)
            }
        };
        entry.about([job.unit]).detail = job.step.map(|(plan, step)| Detail::Step { plan, step, state });
    }
}

/// A number that changes when a building or an upgrade is finished or lost.
fn standing(situation: &Situation) -> usize {
    situation.own_where(Kind::is_building).count() + situation.observation.upgrades.len()
}
