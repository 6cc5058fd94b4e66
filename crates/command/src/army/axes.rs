//! An attack on several axes: each column goes to its staging point, and all go in at one hour.

use fieldcraft_game::{Stance, Task, Tick};
use fieldcraft_raster::Point;
use fieldcraft_routes::Route;
use fieldcraft_tactics::Attack;
use serde::{Deserialize, Serialize};

use super::bands::Band;
use super::contact::Contact;
use super::squad::{Squad, SquadNumbers, go, take_nearest};
use crate::journal::counted;
use crate::roster::Owner;
use crate::staff::Staff;
use crate::world::situation::Situation;
use crate::{Detail, Topic};

/// A column is staged once this share of it is there.
const STAGED_SHARE: f64 = 0.8;
/// How long past the hour the others wait for a late column.
const GRACE_BEATS: f64 = 2.0;

/// One squad's part in an attack with a common hour.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Column {
    pub squad: u32,
    /// Its way to the staging point, and from there to the objective.
    pub march: Vec<Point>,
    pub assault: Vec<Point>,
}

impl Column {
    fn staging(&self) -> Point {
        self.march.last().copied().unwrap_or_default()
    }

    pub fn is_staged(&self, squad: &Squad) -> bool {
        squad.share_near(self.staging(), 2.0 * squad.crowd_radius() + 2.0) >= STAGED_SHARE
    }

    /// Walks the squad to its staging point, and keeps it there.
    pub fn stage(&self, squad: &Squad, leash: f64, staff: &mut Staff) {
        let (post, near) = (self.staging(), squad.crowd_radius() + 2.0);
        for unit in &squad.members {
            let has_come =
                matches!(staff.roster.task(unit.id), Some(Task::Hold { post: held, .. }) if *held == post);
            if has_come || unit.position.distance(post) <= near {
                staff.roster.order(unit.id, Task::Hold { post, leash });
            } else {
                staff.roster.order(unit.id, go(self.march.clone(), Stance::Engage));
            }
        }
    }

    /// The ticks from the staging point to the objective.
    pub fn assault_time(&self, squad: &Squad) -> f64 {
        Route::through(self.assault.clone(), 0.0).length / squad.speed
    }

    /// Sends the squad in. One that has less than `longest` ticks to go starts late, by the difference.
    pub fn assault(&self, squad: &Squad, (elapsed, longest): (Tick, f64), staff: &mut Staff) {
        if f64::from(elapsed) >= longest - self.assault_time(squad) {
            squad.order(&go([&self.march[..], &self.assault[1..]].concat(), Stance::Engage), staff);
        }
    }
}

/// Whether it is too late to wait any longer for an attack that was due at `hour`.
pub(super) fn is_overdue(situation: &Situation, hour: Tick) -> bool {
    situation.tick >= hour.saturating_add(situation.ticks(GRACE_BEATS))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Axes {
    columns: Vec<Column>,
    hour: Tick,
    /// When the assault began.
    launched: Option<Tick>,
}

impl Axes {
    /// Splits squad `number` as `attack` says. The first column keeps the number.
    pub fn new(
        situation: &Situation,
        (number, squad): (u32, &Squad),
        attack: &Attack,
        squad_numbers: &mut SquadNumbers,
        staff: &mut Staff,
    ) -> Self {
        let hour = situation.tick.saturating_add(attack.time as Tick);
        let mut left = squad.members.clone();
        let mut columns = Vec::new();
        for (index, group) in attack.groups.iter().enumerate().rev() {
            let way_out = Route::through(group.points.clone(), 0.0).point_at(squad.extent);
            let units = take_nearest(&mut left, way_out, group.units as usize);
            let ids = || units.iter().map(|unit| unit.id);
            let number = if index == 0 { number } else { squad_numbers.form(ids(), staff) };
            let what = format!(
                "Sends squad {number} of {} to be staged at {} by tick {hour}",
                counted(units.len(), "unit"),
                group.staging.cell()
            );
            let why = format!(
                "the enemy holds a funnel, and {} axes bring more into the fight at once",
                attack.groups.len()
            );
            let route = [&group.points[..], &group.assault[1..]].concat();
            staff.record(Topic::Squad, what, why).about(ids()).at(group.staging).with(Detail::Route(route));
            columns.push(Column {
                squad: number,
                march: group.points.clone(),
                assault: group.assault.clone(),
            });
        }
        Self { columns, hour, launched: None }
    }

    pub fn squads(&self) -> impl Iterator<Item = u32> {
        self.columns.iter().map(|column| column.squad)
    }

    /// Gives each column its orders, and says whether they are still apart.
    pub fn lead(&mut self, situation: &Situation, bands: &[Band], staff: &mut Staff) -> bool {
        let squads: Vec<(&Column, Squad)> = (self.columns.iter())
            .filter_map(|column| Some((column, Squad::of(Owner::Squad(column.squad), situation, staff)?)))
            .collect();
        let is_attacked = |(_, squad): &(&Column, Squad)| {
            Contact::of(situation, squad, bands)
                .is_some_and(|contact| contact.firing && contact.odds < situation.doctrine.army.rout_odds)
        };
        let attacked = squads.iter().any(is_attacked);
        let Some(launched) = self.launched else {
            let staged = squads.iter().all(|(column, squad)| column.is_staged(squad));
            if staged || attacked || is_overdue(situation, self.hour) {
                let why = if staged {
                    "every column is staged"
                } else {
                    "waiting longer would cost more than it gains"
                };
                let units = squads.iter().flat_map(|(_, squad)| squad.ids());
                staff
                    .record(Topic::Squad, format!("Attacks on {} axes at once", squads.len()), why)
                    .about(units);
                self.launched = Some(situation.tick);
            }
            squads.iter().for_each(|(column, squad)| column.stage(squad, 2.0 * squad.radius, staff));
            return squads.len() > 1 && !attacked;
        };
        let longest = squads.iter().map(|(column, squad)| column.assault_time(squad)).fold(0.0, f64::max);
        let elapsed = situation.tick.saturating_sub(launched);
        squads.iter().for_each(|(column, squad)| column.assault(squad, (elapsed, longest), staff));
        squads.len() > 1 && f64::from(elapsed) < longest
    }
}
