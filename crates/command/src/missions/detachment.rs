//! One group of a person's orders, on its way to its task or at it.

use fieldcraft_game::Tick;
use fieldcraft_raster::Point;
use fieldcraft_tactics::{ResolvedGroup, Task};
use serde::{Deserialize, Serialize};

use super::axes::Column;
use super::mission::{Manner, Mission, Phase};
use crate::blackboard::Blackboard;
use crate::journal::{Decision, Detail, counted};
use crate::judge::{Contact, Enemy, Squad};
use crate::pick::nearest;
use crate::roster::Owner;
use crate::sites::Post;
use crate::world::situation::Situation;
use crate::world::ways;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Progress {
    Waiting,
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
    pub hour: Option<Tick>,
    progress: Progress,
    has_warned: bool,
    /// Whether it is leaving a fight, and so heeds no enemy.
    is_breaking_off: bool,
}

impl Detachment {
    pub fn new(
        situation: &Situation,
        owner: Owner,
        plan: ResolvedGroup,
        is_timed: bool,
        board: &mut Blackboard,
    ) -> Self {
        let units: Vec<_> = board.roster.held_by(owner).collect();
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
        let onward = if plan.task == Task::Seize { plan.onward.get(1..).unwrap_or_default() } else { &[] };
        let decision = if plan.contingency.is_some() { Decision::Contingency } else { Decision::Obey };
        board
            .decide(decision, what, why)
            .about(units)
            .at(plan.position)
            .with(Detail::Route([&plan.points, onward].concat()));
        let after = |ticks: f64| situation.tick.saturating_add(ticks as Tick);
        let (depart, hour) = (
            after(plan.depart / situation.doctrine.attack.march_ratio),
            is_timed.then(|| after(plan.arrive)),
        );
        let mut mission = Mission::new(owner, Manner::Hasty);
        mission.stand(Post::facing(
            situation,
            plan.points.first().copied().unwrap_or(plan.position),
            plan.position,
            "",
        ));
        let column = Column { mission, assault: plan.onward.clone() };
        Self {
            plan,
            column,
            depart,
            hour,
            progress: Progress::Waiting,
            has_warned: false,
            is_breaking_off: false,
        }
    }

    pub fn owner(&self) -> Owner {
        self.column.mission.owner
    }

    pub fn mission(&mut self) -> &mut Mission {
        &mut self.column.mission
    }

    pub fn task(&self) -> Task {
        self.plan.task
    }

    pub fn objective(&self) -> Point {
        self.plan.objective
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.progress, Progress::Succeeded | Progress::Failed)
    }

    pub fn has_succeeded(&self) -> bool {
        self.progress == Progress::Succeeded
    }

    /// Whether a contingency may still apply. Only one ever does.
    pub fn can_change(&self) -> bool {
        self.plan.contingency.is_none() && !self.is_finished()
    }

    pub fn is_in_position(&self) -> bool {
        !matches!(self.progress, Progress::Waiting | Progress::Marching)
    }

    /// The ticks that its assault takes; 0 if it makes none.
    pub fn assault_time(&self, situation: &Situation, board: &Blackboard) -> f64 {
        let squad = board.squad(self.owner(), situation).filter(|_| self.task() == Task::Seize);
        squad.map_or(0.0, |squad| self.column.assault_time(&squad))
    }

    pub fn finish(&mut self, why: &str, board: &mut Blackboard) {
        self.progress = Progress::Succeeded;
        self.report(Decision::Succeed, "has done its task", why, board);
        board.roster.transfer(self.owner(), Owner::Reserve);
    }

    /// Goes for the objective that `main` died for.
    pub fn take_over(&mut self, situation: &Situation, main: &Self, board: &mut Blackboard) {
        let Some(squad) = board.squad(self.owner(), situation) else { return };
        (self.plan.task, self.plan.objective, self.hour) = (Task::Seize, main.objective(), None);
        self.mission().march(
            situation,
            &squad,
            ways::shortest(situation, squad.centre, main.objective(), squad.radius),
        );
        self.progress = Progress::Assaulting(situation.tick, 0.0);
        let why = format!("{} cannot take it, and the intent stands", main.plan.name);
        self.report(Decision::TakeOver, "takes the objective over", &why, board);
    }

    fn report(&self, decision: Decision, what: &str, why: &str, board: &mut Blackboard) {
        let units: Vec<_> = board.roster.held_by(self.owner()).collect();
        board.decide(decision, format!("{} {what}", self.plan.name), why).about(units).at(self.plan.position);
    }

    /// Keeps its mission in step. `signal` is given once it may go in, and is the longest assault of its team.
    pub fn command(
        &mut self,
        situation: &Situation,
        enemy: &Enemy,
        signal: Option<f64>,
        board: &mut Blackboard,
    ) {
        if self.is_finished() {
            return;
        }
        let Some(squad) = board.squad(self.owner(), situation).filter(|_| self.plan.reachable) else {
            self.progress = Progress::Failed;
            let why =
                if self.plan.reachable { "it has no units left" } else { "no way leads to its objective" };
            self.report(Decision::Fail, "is out of the plan", why, board);
            return board.roster.transfer(self.owner(), Owner::Reserve);
        };
        let goes_in = signal.filter(|_| self.task() == Task::Seize);
        if self.progress == Progress::Waiting && self.must_break_off(situation, &squad, enemy) {
            self.is_breaking_off = true;
            self.report(Decision::Withdraw, "breaks off", "its orders lead away from the enemy", board);
        }
        let leaves = situation.tick >= self.depart || goes_in.is_some() || self.is_breaking_off;
        if self.progress == Progress::Waiting && leaves {
            self.column =
                Column::new(situation, (self.owner(), &squad), &self.plan.points, &self.plan.onward);
            self.progress = Progress::Marching;
        }
        if self.is_breaking_off {
            let has_arrived =
                self.column.mission.march.as_ref().is_none_or(|it| it.has_arrived(situation, &squad));
            let is_clear = self.task() != Task::Withdraw && Contact::of(situation, &squad, enemy).is_none();
            self.is_breaking_off = !has_arrived && !is_clear;
            self.mission().manner = if self.is_breaking_off { Manner::Evasive } else { Manner::Hasty };
        }
        if self.progress == Progress::Marching && self.column.is_staged() {
            self.progress = Progress::InPosition;
            self.report(Decision::Arrive, "is in position", "", board);
        }
        if let (Progress::Marching | Progress::InPosition, Some(longest)) = (self.progress, goes_in) {
            self.progress = Progress::Assaulting(situation.tick, longest);
            let why = if self.hour.is_some() { "the hour has come" } else { "it has no hour to keep" };
            self.report(Decision::Charge, "goes in", why, board);
        }
        match self.progress {
            Progress::Assaulting(since, longest) => {
                self.seize(situation, &squad, (situation.tick.saturating_sub(since), longest), board)
            }
            Progress::InPosition if self.task() != Task::Seize => {
                self.keep_position(situation, &squad, enemy, board)
            }
            _ => {}
        }
    }

    /// Whether it is told to withdraw, or is in a fight and its way leads out of it.
    fn must_break_off(&self, situation: &Situation, squad: &Squad, enemy: &Enemy) -> bool {
        let leads_away = |contact: Contact| {
            let gap = |at: Point| contact.marks.iter().map(|it| it.distance(at)).fold(f64::MAX, f64::min);
            let soon = ways::point_at(&self.plan.points, contact.reach);
            contact.firing && gap(soon) > gap(squad.centre) + contact.reach / 3.0
        };
        self.task() == Task::Withdraw || Contact::of(situation, squad, enemy).is_some_and(leads_away)
    }

    fn seize(&mut self, situation: &Situation, squad: &Squad, timing: (Tick, f64), board: &mut Blackboard) {
        let (objective, near) = (self.objective(), squad.reach + squad.crowd_radius);
        let holders = situation
            .enemies_where(|_| true)
            .map(|seen| &seen.unit)
            .filter(|it| it.position.distance(objective) <= near);
        let is_storming = self.mission().target.is_some();
        let has_come = squad.centre.distance(objective)
            <= if is_storming { 2.0 * near } else { near - squad.reach / 2.0 };
        match nearest(squad.centre, holders, |it| it.position) {
            None if has_come => self.finish("the objective is clear of the enemy", board),
            Some(holder) if has_come => {
                self.mission().head_for(situation, squad, holder.position);
                self.mission().target = Some(holder.id);
            }
            _ => self.column.go_in(situation, squad, timing),
        }
    }

    fn keep_position(&mut self, situation: &Situation, squad: &Squad, enemy: &Enemy, board: &mut Blackboard) {
        let (at, objective) = (self.plan.position, self.objective());
        let mut post = Post::facing(situation, at, objective, "");
        if self.task() == Task::Ambush {
            (post.anchor, post.focus, post.funnel, post.hides) =
                (at, objective, true, self.plan.posts.clone());
        }
        if matches!(self.task(), Task::Screen | Task::Feint) {
            let seen =
                enemy.groups.iter().find(|it| it.seen == situation.tick && it.covers(&[objective, at], 0.0));
            if let Some(group) = seen.filter(|_| self.task() == Task::Screen && !self.has_warned) {
                let why =
                    format!("it sees {} at {}", counted(group.units, "enemy unit"), group.centre.cell());
                self.report(Decision::Warn, "gives warning", &why, board);
            }
            self.has_warned = seen.is_some();
            if Contact::of(situation, squad, enemy)
                .is_some_and(|it| it.odds < 1.0 && (it.firing || it.closing))
            {
                if let Some(&start) =
                    self.plan.points.first().filter(|_| self.column.mission.phase != Phase::Withdraw)
                {
                    self.mission().withdraw(situation, squad, start);
                }
                return;
            }
        }
        self.mission().stand(post);
    }
}
