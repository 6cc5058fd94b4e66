//! One group of a person's orders, on its way to its task or at it.

use fieldcraft_game::{self as game, Stance, Tick};
use fieldcraft_raster::Point;
use fieldcraft_tactics::{ResolvedGroup, Task};
use serde::{Deserialize, Serialize};

use super::axes::Column;
use super::bands::Band;
use super::contact::Contact;
use super::drill::Drill;
use super::position::Position;
use super::squad::{Squad, go, send};
use super::ways;
use crate::journal::counted;
use crate::roster::Owner;
use crate::staff::Staff;
use crate::world::situation::{Situation, nearest};
use crate::{Detail, Topic};

/// Marches take longer than on paper, so a group leaves when this share of its wait is over.
const EARLY_START: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Marching,
    InPosition,
    /// Since this tick, timed to end with an assault of this many ticks.
    Assaulting(Tick, f64),
    Succeeded,
    /// Destroyed, or unable to get there.
    Failed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Detachment {
    plan: ResolvedGroup,
    column: Column,
    depart: Tick,
    /// When it is to be in position, if it has an hour to keep.
    hour: Option<Tick>,
    stage: Stage,
    drill: Drill,
    has_warned: bool,
}

impl Detachment {
    pub fn new(
        situation: &Situation,
        squad: u32,
        plan: ResolvedGroup,
        is_timed: bool,
        staff: &mut Staff,
    ) -> Self {
        let column = Column { squad, march: plan.points.clone(), assault: plan.onward.clone() };
        let units: Vec<_> = staff.roster.held_by(Owner::Squad(squad)).collect();
        let what = format!(
            "Orders {} ({}) to {} {}",
            plan.name,
            counted(units.len(), "unit"),
            plan.task,
            plan.objective.cell()
        );
        let why = match (plan.contingency, plan.purpose.trim_end_matches('.')) {
            _ if !plan.reachable => "the orders say so, though no way leads there".to_owned(),
            (Some(number), _) => format!("the enemy holds the point that contingency {} names", number + 1),
            (None, "") => "the orders say so".to_owned(),
            (None, purpose) => format!("its purpose is: {purpose}"),
        };
        let route = if plan.task == Task::Seize {
            [&plan.points[..], &plan.onward[1..]].concat()
        } else {
            plan.points.clone()
        };
        staff.record(Topic::Orders, what, why).about(units).at(plan.position).with(Detail::Route(route));
        let after = |ticks: f64| situation.tick.saturating_add(ticks as Tick);
        let (depart, hour) = (after(plan.depart * EARLY_START), is_timed.then(|| after(plan.arrive)));
        Self {
            plan,
            column,
            depart,
            hour,
            stage: Stage::Marching,
            drill: Drill::default(),
            has_warned: false,
        }
    }

    pub fn squad(&self) -> u32 {
        self.column.squad
    }

    pub fn task(&self) -> Task {
        self.plan.task
    }

    pub fn objective(&self) -> Point {
        self.plan.objective
    }

    pub fn hour(&self) -> Option<Tick> {
        self.hour
    }

    pub fn set_hour(&mut self, hour: Option<Tick>) {
        self.hour = hour;
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::Succeeded | Stage::Failed)
    }

    pub fn has_succeeded(&self) -> bool {
        self.stage == Stage::Succeeded
    }

    /// Whether a contingency may still apply. Only one ever does.
    pub fn can_change(&self) -> bool {
        self.plan.contingency.is_none() && !self.is_finished()
    }

    pub fn is_in_position(&self) -> bool {
        self.stage != Stage::Marching
    }

    /// The ticks that its assault takes; 0 if it makes none.
    pub fn assault_time(&self, situation: &Situation, staff: &Staff) -> f64 {
        let squad =
            Squad::of(Owner::Squad(self.squad()), situation, staff).filter(|_| self.task() == Task::Seize);
        squad.map_or(0.0, |squad| self.column.assault_time(&squad))
    }

    pub fn dismiss(&self, situation: &Situation, staff: &mut Staff) {
        dismiss(self.squad(), situation, staff);
    }

    pub fn finish(&mut self, situation: &Situation, why: &str, staff: &mut Staff) {
        self.stage = Stage::Succeeded;
        self.report("has done its task", why, staff);
        self.dismiss(situation, staff);
    }

    /// Goes for the objective that `main` died for.
    pub fn take_over(&mut self, situation: &Situation, main: &Self, staff: &mut Staff) {
        let Some(squad) = Squad::of(Owner::Squad(self.squad()), situation, staff) else { return };
        (self.plan.task, self.plan.objective, self.hour) = (Task::Seize, main.objective(), None);
        self.column.march = vec![squad.centre];
        self.column.assault = ways::shortest(situation, squad.centre, main.objective(), squad.radius);
        self.stage = Stage::Assaulting(situation.tick, 0.0);
        self.report(
            "takes the objective over",
            &format!("{} cannot take it, and the intent stands", main.plan.name),
            staff,
        );
    }

    fn report(&self, what: &str, why: &str, staff: &mut Staff) {
        let units: Vec<_> = staff.roster.held_by(Owner::Squad(self.squad())).collect();
        staff
            .record(Topic::Orders, format!("{} {what}", self.plan.name), why)
            .about(units)
            .at(self.plan.position);
    }

    /// Gives the squad its orders. `signal` is given once it may go in, and is the longest assault of its team.
    pub fn lead(&mut self, situation: &Situation, bands: &[Band], signal: Option<f64>, staff: &mut Staff) {
        if self.is_finished() {
            return;
        }
        let squad = Squad::of(Owner::Squad(self.squad()), situation, staff);
        let Some(squad) = squad.filter(|_| self.plan.reachable) else {
            self.stage = Stage::Failed;
            self.report(
                "is out of the plan",
                if self.plan.reachable { "it has no units left" } else { "no way leads to its objective" },
                staff,
            );
            return self.dismiss(situation, staff);
        };
        if self.stage == Stage::Marching && self.column.is_staged(&squad) {
            self.stage = Stage::InPosition;
            self.report("is in position", "", staff);
        }
        if let (Task::Seize, Stage::Marching | Stage::InPosition, Some(longest)) =
            (self.task(), self.stage, signal)
        {
            self.stage = Stage::Assaulting(situation.tick, longest);
            self.report(
                "goes in",
                if self.hour.is_some() { "the hour has come" } else { "it has no hour to keep" },
                staff,
            );
        }
        match self.stage {
            Stage::Assaulting(since, longest) => {
                self.seize(situation, &squad, (situation.tick.saturating_sub(since), longest), staff)
            }
            Stage::Marching if situation.tick < self.depart => {
                squad
                    .order(&game::Task::Hold { post: self.column.march[0], leash: squad.reach / 2.0 }, staff);
            }
            Stage::InPosition if self.task() != Task::Seize => {
                self.keep_position(situation, &squad, bands, staff)
            }
            _ => self.column.stage(&squad, 2.0 * squad.radius, staff),
        }
    }

    fn seize(&mut self, situation: &Situation, squad: &Squad, timing: (Tick, f64), staff: &mut Staff) {
        let (objective, near) = (self.objective(), squad.reach + squad.crowd_radius());
        let holders = situation
            .enemies_where(|_| true)
            .map(|seen| seen.unit.position)
            .filter(|at| at.distance(objective) <= near);
        let has_come = squad.centre.distance(objective) <= squad.reach / 2.0 + squad.crowd_radius();
        match nearest(squad.centre, holders, |&at| at) {
            None if has_come => self.finish(situation, "the objective is clear of the enemy", staff),
            Some(holder) if has_come => squad.ids().for_each(|unit| send(unit, holder, 1.0, staff)),
            _ => self.column.assault(squad, timing, staff),
        }
    }

    fn keep_position(&mut self, situation: &Situation, squad: &Squad, bands: &[Band], staff: &mut Staff) {
        let (post, objective) = (self.plan.position, self.objective());
        let contact = Contact::of(situation, squad, bands);
        match self.task() {
            Task::Ambush => {
                let posts = self.plan.posts.clone();
                let position = Position {
                    anchor: post,
                    focus: objective,
                    funnel: true,
                    posts,
                    far_side: Vec::new(),
                    ward: None,
                    why: String::new(),
                };
                self.drill.stand(situation, squad, contact.as_ref(), &position, staff);
            }
            Task::Screen | Task::Feint => {
                let seen = bands
                    .iter()
                    .find(|band| band.seen == situation.tick && band.covers(&[objective, post], 0.0));
                if let Some(band) = seen.filter(|_| self.task() == Task::Screen && !self.has_warned) {
                    self.report(
                        "gives warning",
                        &format!("it sees {} at {}", counted(band.units, "enemy unit"), band.centre.cell()),
                        staff,
                    );
                }
                self.has_warned = seen.is_some();
                if contact.is_some_and(|contact| contact.odds < 1.0 && (contact.firing || contact.closing)) {
                    squad.order(&go(vec![self.column.march[0]], Stance::Press), staff);
                } else {
                    squad.order(&game::Task::Hold { post, leash: 0.0 }, staff);
                }
            }
            _ => squad
                .order(&game::Task::Hold { post, leash: squad.crowd_radius() + squad.reach / 2.0 }, staff),
        }
    }
}

/// Sends the members of squad `number` back to the reserve.
pub(super) fn dismiss(number: u32, situation: &Situation, staff: &mut Staff) {
    if let Some(squad) = Squad::of(Owner::Squad(number), situation, staff) {
        squad.join(Owner::Reserve, staff);
    }
}
