//! Holds the economy's plan against what it counted on, and calls for a new one when the world departs from it.

use fieldcraft_game::{Kind, UnitId};
use serde::{Deserialize, Serialize};

use crate::economy::{Agenda, Cause, Economy};
use crate::world::roles::is_gatherer;
use crate::world::situation::Situation;

/// What a plan counts on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct PlanWatch {
    plan: u32,
    /// In order of id, with those raised since it was made.
    buildings: Vec<UnitId>,
    gatherers: usize,
    deposits: usize,
}

impl PlanWatch {
    pub fn review(&mut self, situation: &Situation, economy: &mut Economy) {
        let Some(agenda) = economy.agenda().filter(|_| situation.doctrine.supervises(|it| it.replan)) else {
            return;
        };
        let buildings: Vec<UnitId> = situation.own_where(Kind::is_building).map(|unit| unit.id).collect();
        let (gatherers, deposits) = (situation.own_where(is_gatherer).count(), economy.deposits_worked());
        if agenda.number != self.plan {
            *self = Self { plan: agenda.number, buildings: Vec::new(), gatherers, deposits };
        }
        let lost = self.buildings.iter().find(|id| buildings.binary_search(id).is_err());
        let cause = if let Some(why) = economy.dead_end() {
            Some(Cause::repair(why))
        } else if let Some(lost) = lost {
            Some(Cause::repair(format!("building {lost} was lost")))
        } else if (gatherers as f64)
            < (1.0 - situation.doctrine.supervision.heavy_loss_share) * self.gatherers as f64
        {
            Some(Cause::repair(format!("only {gatherers} of {} gatherers are left", self.gatherers)))
        } else if 2 * deposits <= self.deposits && self.deposits > 0 {
            Some(Cause::repair("half of what there was to gather is spent"))
        } else {
            slip(situation, agenda, economy.is_open_ended())
        };
        self.buildings = buildings;
        cause.into_iter().for_each(|cause| economy.replan(cause));
    }
}

/// Whether `agenda` is behind its times. One that is `rolling` has a goal that moves on with time, and so must it.
fn slip(situation: &Situation, agenda: &Agenda, rolling: bool) -> Option<Cause> {
    let settings = &situation.doctrine.economy;
    if situation.has_passed(settings.patience_beats, agenda.next_start()?) {
        return Some(Cause::repair("the last plan has fallen behind"));
    }
    let age = f64::from(situation.tick.saturating_sub(agenda.adopted));
    let is_stale = rolling && age >= situation.long_ticks(settings.review_share * settings.horizon_beats);
    is_stale.then(|| Cause::routine("the horizon has moved on"))
}
