//! Carries out a person's orders: forms the groups, keeps their timetable, and applies contingencies and intent.

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_game::{Rules, Tick, Unit, UnitId};
use fieldcraft_raster::Point;
use fieldcraft_routes::sight::Layers;
use fieldcraft_tactics::{Arms, Force, Ground, Orders, ResolvedGroup, TacticsError, Task};
use serde::{Deserialize, Serialize};

use super::axes;
use super::detachment::Detachment;
use super::mission::Mission;
use crate::blackboard::Blackboard;
use crate::journal::{Decision, counted};
use crate::judge::{Enemy, Squad};
use crate::pick::sorted_by_distance;
use crate::roster::Owner;
use crate::world::situation::Situation;
use crate::world::survey::Survey;
use crate::world::ways;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Directive {
    /// With each contingency that has applied written into its group.
    orders: Orders,
    /// One for each group, once they are formed.
    detachments: Vec<Detachment>,
    /// Since when it has waited for units, or the tick from which the orders' times count.
    began: Option<Tick>,
    watched: Tick,
    /// The groups that go on from the last orders, each with its index in these.
    carried_over: Vec<(usize, Detachment)>,
}

impl Directive {
    /// Checks `orders` against the map.
    pub fn new(orders: Orders, survey: &Survey, rules: &Rules) -> Result<Self, TacticsError> {
        let mut trial = orders.clone();
        trial.start.get_or_insert(survey.ground().bounds().centre());
        let layers = Layers::new(survey.sight(rules));
        let ground = Ground::new(survey.analysis(), survey.router(), &layers);
        trial.resolve(&ground, &Force::new(1, 1.0, 1.0), Arms::new(1.0, 1.0))?;
        Ok(Self { orders, detachments: Vec::new(), began: None, watched: 0, carried_over: Vec::new() })
    }

    pub fn orders(&self) -> &Orders {
        &self.orders
    }

    /// Whether it is still waiting for enough units.
    pub fn is_waiting(&self) -> bool {
        self.detachments.is_empty()
    }

    /// Takes the place of `old`. A group with the same members and orders goes on, and the other units are free again.
    pub fn succeed(&mut self, old: Self, board: &mut Blackboard) {
        old.carried_over.iter().for_each(|(_, it)| board.roster.transfer(it.owner(), Owner::Reserve));
        for (group, detachment) in old.orders.groups.iter().zip(old.detachments) {
            let same = self.orders.groups.iter().position(|it| it == group && !it.members.is_empty());
            match same {
                Some(index) => self.carried_over.push((index, detachment)),
                None => board.roster.transfer(detachment.owner(), Owner::Reserve),
            }
        }
    }

    pub fn missions(&mut self) -> impl Iterator<Item = &mut Mission> {
        self.detachments.iter_mut().map(Detachment::mission)
    }

    /// Keeps each group's mission in step, and says whether any has work left.
    pub fn command(&mut self, situation: &Situation, enemy: &Enemy, board: &mut Blackboard) -> bool {
        if self.is_waiting() {
            match self.form(situation, board) {
                Ok(()) if self.is_waiting() => return self.began.is_some(),
                Ok(()) => {}
                Err(error) => {
                    board.decide(Decision::Fail, "Cannot carry out the orders", error.to_string());
                    return false;
                }
            }
        }
        self.watch_contingencies(situation, board);
        self.keep_intent(situation, board);
        for index in 0..self.detachments.len() {
            let signal = self.signal(index, situation, board);
            self.detachments[index].command(situation, enemy, signal, board);
        }
        let goes_on = self.detachments.iter().any(|detachment| !detachment.is_finished());
        if !goes_on {
            let taken = self.detachments.iter().any(Detachment::has_succeeded);
            let why = if taken { "the objective is taken" } else { "no group is left to carry them out" };
            board.decide(Decision::End, "Ends the orders and takes command again", why);
        }
        goes_on
    }

    /// Cuts the groups from the reserve, unless they name their members. An army that still grows is given time to reach the numbers.
    fn form(&mut self, situation: &Situation, board: &mut Blackboard) -> Result<(), TacticsError> {
        let groups = &self.orders.groups;
        let named: BTreeSet<u64> = groups.iter().flat_map(|group| group.members.iter().copied()).collect();
        let mut free: Vec<&Unit> =
            board.units(Owner::Reserve, situation).filter(|unit| !named.contains(&unit.id.0)).collect();
        let unnamed = groups.iter().filter(|group| group.members.is_empty());
        let mut wanted: usize = unnamed.map(|group| group.units as usize).sum();
        let is_first = self.began.is_none();
        let patient = !situation
            .has_passed(situation.doctrine.army.patience_beats, *self.began.get_or_insert(situation.tick));
        if free.is_empty() && named.is_empty() || free.len() < wanted && patient && situation.can_grow() {
            if is_first {
                let why = format!("they need {}, and {} can be spared", counted(wanted, "unit"), free.len());
                board.decide(Decision::Wait, "Waits to carry out the orders", why);
            }
            return Ok(());
        }
        self.began = Some(situation.tick);
        let mut squads = Vec::new();
        let mut carried_over: BTreeMap<_, _> = self.carried_over.drain(..).collect();
        for (index, group) in self.orders.groups.iter().enumerate() {
            if !group.members.is_empty() {
                let is_ours =
                    |unit: &Unit| unit.owner == Some(situation.player) && situation.kind(unit).is_mobile();
                let members = group.members.iter().map(|&id| UnitId(id));
                let members = members.filter(|&id| situation.unit(id).is_some_and(is_ours));
                squads.push(
                    carried_over.get(&index).map_or_else(|| board.roster.form(members), Detachment::owner),
                );
                continue;
            }
            let share = (group.units as usize * free.len()).div_ceil(wanted).min(group.units as usize);
            let near = group.at.or(group.axis.first().copied()).or(self.orders.start).or(group.objective);
            free = sorted_by_distance(free, near.unwrap_or(situation.home));
            squads.push(board.roster.form(free.drain(..share.min(free.len())).map(|unit| unit.id)));
            wanted -= group.units as usize;
        }
        board.decide(Decision::Obey, "Takes a person's orders", self.orders.purpose.trim_end_matches('.'));
        let resolved = self.resolve(situation, &squads, board);
        if resolved.is_err() {
            squads.iter().for_each(|&squad| board.roster.transfer(squad, Owner::Reserve));
        }
        // With none of the named units left, there is nobody to wait for.
        self.began.take_if(|_| resolved.as_ref().is_ok_and(Vec::is_empty));
        for (index, (squad, plan)) in squads.into_iter().zip(resolved?).enumerate() {
            self.latch(index, &plan);
            let is_timed = self.is_timed(index);
            let fresh = || Detachment::new(situation, squad, plan, is_timed, board);
            self.detachments.push(carried_over.remove(&index).unwrap_or_else(fresh));
        }
        Ok(())
    }

    /// Reads the orders against the map, with each group starting from where its squad is now.
    fn resolve(
        &self,
        situation: &Situation,
        squads: &[Owner],
        board: &Blackboard,
    ) -> Result<Vec<ResolvedGroup>, TacticsError> {
        let mut orders = self.orders.clone();
        let elapsed = f64::from(situation.tick.saturating_sub(self.began.unwrap_or(situation.tick)));
        let mut everyone = Vec::new();
        for (group, &owner) in orders.groups.iter_mut().zip(squads) {
            group.in_position_at = group.in_position_at.map(|hour| (hour - elapsed).max(0.0));
            group.at = Some(situation.home);
            if let Some(squad) = board.squad(owner, situation) {
                (group.at, group.units, group.speed) =
                    (Some(squad.centre), squad.members.len() as u32, Some(squad.speed));
                everyone.extend(squad.members);
            }
        }
        let sight = everyone.iter().map(|unit| situation.kind(unit).sight).fold(0.0, f64::max);
        let Some(all) = Squad::new(everyone, situation) else { return Ok(Vec::new()) };
        let layers = ways::enemy_layers(situation, |_| true);
        let arms = Arms::new(all.reach, sight.max(all.reach));
        Ok(orders.resolve(&ways::ground(situation, &layers), &all.marching(situation), arms)?.groups)
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.orders.groups.iter().position(|group| group.name.trim().eq_ignore_ascii_case(name.trim()))
    }

    /// Whether the group at `index` has an hour to keep, of its own or with another.
    fn is_timed(&self, index: usize) -> bool {
        let groups = &self.orders.groups;
        let partners = |other: usize| {
            groups[other].with.iter().chain(&groups[other].supports).filter_map(|name| self.index_of(name))
        };
        groups[index].in_position_at.is_some()
            || partners(index).next().is_some()
            || (0..groups.len()).flat_map(partners).any(|partner| partner == index)
    }

    /// Makes the contingency that `plan` follows the group's own orders, so that it holds once the enemy has left.
    fn latch(&mut self, index: usize, plan: &ResolvedGroup) {
        let Some(change) = plan.contingency.and_then(|number| self.orders.contingencies.get(number)).cloned()
        else {
            return;
        };
        let group = &mut self.orders.groups[index];
        group.task = plan.task;
        group.objective = change.objective.or(group.objective);
        if let Some(axis) = change.axis {
            group.axis = axis;
        }
    }

    fn watch_contingencies(&mut self, situation: &Situation, board: &mut Blackboard) {
        let is_open = |index: usize| self.detachments.get(index).is_some_and(Detachment::can_change);
        let near = situation.spans(situation.doctrine.attack.present_spans);
        let may_apply = self.orders.contingencies.iter().any(|contingency| {
            let is_near =
                |at: Point| at.distance(contingency.if_held) <= contingency.within.unwrap_or(0.0).max(near);
            self.index_of(&contingency.group).is_some_and(is_open)
                && situation
                    .enemies_where(|kind| kind.weapon.is_some())
                    .any(|seen| is_near(seen.unit.position))
        });
        if !may_apply || !situation.has_passed(situation.doctrine.supervision.review_beats, self.watched) {
            return;
        }
        self.watched = situation.tick;
        let squads: Vec<Owner> = self.detachments.iter().map(Detachment::owner).collect();
        for (index, plan) in
            self.resolve(situation, &squads, board).unwrap_or_default().into_iter().enumerate()
        {
            let old = &self.detachments[index];
            let applies = plan.contingency.is_some() && old.can_change();
            let follows = self.orders.groups[index].objective.is_none()
                && plan.objective != old.objective()
                && !old.is_finished();
            if applies || follows {
                self.latch(index, &plan);
                self.replace(index, plan, situation, board);
            }
        }
    }

    /// Gives a group a new plan. Those who shared its hour wait for its new one.
    fn replace(&mut self, index: usize, plan: ResolvedGroup, situation: &Situation, board: &mut Blackboard) {
        let old = self.detachments[index].hour;
        let fresh = Detachment::new(situation, self.detachments[index].owner(), plan, old.is_some(), board);
        let hour = fresh.hour.max(old);
        self.detachments[index] = fresh;
        for (other, detachment) in self.detachments.iter_mut().enumerate() {
            if other == index || detachment.hour == old {
                detachment.hour = hour;
            }
        }
    }

    /// A group that helps another is done when that one is, and takes its objective over if it is destroyed.
    fn keep_intent(&mut self, situation: &Situation, board: &mut Blackboard) {
        for index in 0..self.detachments.len() {
            let helped = self.orders.groups[index].supports.as_ref().and_then(|name| self.index_of(name));
            let helped = helped.or_else(|| {
                let serves = matches!(self.detachments[index].task(), Task::Support | Task::Feint);
                let mut seizers = (0..self.detachments.len())
                    .filter(|&other| self.detachments[other].task() == Task::Seize);
                let first = seizers.clone().next();
                seizers.find(|&other| !self.detachments[other].is_finished()).or(first).filter(|_| serves)
            });
            let Some(main) =
                helped.map(|helped| self.detachments[helped].clone()).filter(Detachment::is_finished)
            else {
                continue;
            };
            let helper = &mut self.detachments[index];
            if helper.is_finished() || helper.task() == Task::Seize || main.task() != Task::Seize {
                continue;
            }
            if main.has_succeeded() {
                helper.finish("the group that it helped has taken its objective", board);
            } else {
                helper.take_over(situation, &main, board);
            }
        }
    }

    /// Once the group at `index` may go in: the longest assault among those who share its hour, in ticks.
    fn signal(&self, index: usize, situation: &Situation, board: &Blackboard) -> Option<f64> {
        let Some(hour) = self.detachments[index].hour else { return Some(0.0) };
        let team = || self.detachments.iter().filter(|other| other.hour == Some(hour));
        let is_written = self
            .orders
            .groups
            .iter()
            .zip(&self.detachments)
            .any(|(group, other)| other.hour == Some(hour) && group.in_position_at.is_some());
        let is_time = situation.tick >= hour || !is_written;
        let goes = axes::is_overdue(situation, hour) || is_time && team().all(|other| other.is_in_position());
        goes.then(|| team().map(|other| other.assault_time(situation, board)).fold(0.0, f64::max))
    }
}
