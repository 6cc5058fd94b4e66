//! Holds the attack against the time and the odds that it set out with.
//!
//! One that is late is marched on afresh, and then drops its target. One whose way is too strongly held is sent round,
//! or else halts for help, or else withdraws.

use fieldcraft_game::Tick;
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::blackboard::Blackboard;
use crate::desires::{Desire, Desires};
use crate::journal::Decision;
use crate::judge::{
    Contact, Enemy, EnemyGroup, Force, Opposition, Squad, Term, Threat, Verdict, targets, would_lose_race,
};
use crate::missions::Army;
use crate::missions::attack::Attack;
use crate::missions::mission::{Manner, Phase};
use crate::roster::Owner;
use crate::sites::Post;
use crate::world::situation::Situation;
use crate::world::ways;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct AttackWatch {
    /// The squad that the rest is about.
    squad: Option<Owner>,
    retargeted: Tick,
    rerouted: Tick,
    outmatched_since: Option<Tick>,
    /// When it last fought or was as far as it should be, and how often it has been marched on since it last fought.
    headway: Tick,
    retries: u32,
    /// While it waits for help: the way that it was on, and since when.
    halt: Option<(Vec<Point>, Tick)>,
}

/// What the supervisor looks at.
struct Scene<'a> {
    situation: &'a Situation<'a>,
    enemy: &'a Enemy,
    squad: Squad<'a>,
    /// The odds that an attack needs now.
    needed: f64,
}

impl AttackWatch {
    pub fn review(
        &mut self,
        situation: &Situation,
        enemy: &Enemy,
        army: &mut Army,
        desires: &mut Desires,
        board: &mut Blackboard,
    ) {
        let Some(attack) = &mut army.offensive.attack else { return };
        let (now, doctrine, owner) = (situation.tick, situation.doctrine, attack.mission.owner);
        if self.squad != Some(owner) {
            *self =
                Self { squad: Some(owner), retargeted: now, rerouted: now, headway: now, ..Self::default() };
        }
        self.halt.take_if(|_| attack.mission.march.is_some());
        if doctrine.supervises(|it| it.reinforce) && !army.defence.is_engaged(situation) {
            self.reinforce(situation, attack, desires.wants(Desire::Attack), board);
        }
        let Some(squad) = Squad::new(attack.members(situation, board), situation) else { return };
        let scene = Scene { situation, enemy, squad, needed: army.offensive.needed };
        let is_outbid = army.defence.is_outmatched() && desires.outbids(Desire::Defend, Desire::Attack);
        let recall = (doctrine.supervises(|it| it.recall) && is_outbid && scene.is_losing_race())
            .then(|| "the enemy would raze our buildings before we raze his".to_owned());
        let was_halted = self.halt.is_some();
        let why = recall.or_else(|| attack.axes.is_none().then(|| self.mend(&scene, attack, board))?);
        if self.halt.is_some() && !was_halted {
            desires.jolt(Desire::Guns, doctrine.desires.help_jolt);
        }
        if let Some(why) = why {
            board.decide(Decision::Withdraw, format!("Withdraws {owner}"), why).about(scene.squad.ids());
            attack.close_up(board);
            attack.mission.withdraw(situation, &scene.squad, army.defence.rally_point(situation));
            army.offensive.returning.extend(army.offensive.attack.take().map(|attack| attack.mission));
            army.offensive.ended = Some(now);
            desires.jolt(Desire::Attack, -1.0);
        }
    }

    /// Sends fresh units after it in batches, or at once if it has asked for them.
    fn reinforce(&self, situation: &Situation, attack: &mut Attack, is_wanted: bool, board: &mut Blackboard) {
        let (settings, Some(reserve)) =
            (&situation.doctrine.supervision, board.squad(Owner::Reserve, situation))
        else {
            return;
        };
        let share = if situation.rules.fog { settings.fog_batch_share } else { settings.batch_share };
        let batch = if situation.doctrine.massing {
            share * attack.members(situation, board).len() as f64
        } else {
            0.0
        };
        if self.halt.is_some() {
            attack.reinforce(&reserve, "its commander asked for more", board);
        } else if is_wanted && reserve.members.len() as f64 >= batch {
            attack.reinforce(&reserve, "they are not needed at home", board);
        }
    }

    /// Applies the mildest remedy that will do. Gives the reason to withdraw, if none will.
    fn mend(&mut self, scene: &Scene, attack: &mut Attack, board: &mut Blackboard) -> Option<String> {
        let (Scene { situation, enemy, squad, .. }, doctrine) = (scene, scene.situation.doctrine);
        let contact = Contact::of(situation, squad, enemy);
        // An assault that has begun has paid for the way in, and goes on while it is about even.
        let enough = if attack.mission.phase == Phase::Fight { scene.needed.min(1.0) } else { scene.needed };
        let least_odds = doctrine.attack.hysteresis_share * attack.accepted_odds.min(enough);
        if let Some(contact) = contact.as_ref().filter(|it| it.firing && it.has_soldiers()) {
            let verdict = Verdict::new(contact.odds, doctrine.army.withdraw_odds)
                .with(Term::Deadline, least_odds <= 0.0, 0.0)
                .with(Term::Cornered, contact.outruns(squad), doctrine.defence.cornered_share)
                .with(Term::Cornered, squad.stands_fast(situation), 0.0);
            self.note_headway(scene, attack);
            let is_lost =
                self.has_held(situation, !verdict.says_fight()) && doctrine.supervises(|it| it.withdraw);
            return is_lost.then(|| verdict.to_string());
        }
        self.retry(scene, attack, board);
        self.retarget(scene, attack, board);
        let route = self.halt.as_ref().map_or(attack.mission.route(), |halt| &halt.0).to_vec();
        let ahead =
            (!route.is_empty() && attack.axes.is_none()).then(|| ways::ahead_of(&route, squad.centre))?;
        let may_reroute =
            doctrine.supervises(|it| it.reroute) && attack.reroutes < doctrine.supervision.most_reroutes;
        if may_reroute && situation.has_passed(doctrine.supervision.review_beats, self.rerouted) {
            self.rerouted = situation.tick;
            if attack.seek_better_way(situation, squad, &ahead, enemy, board) {
                (self.halt, self.outmatched_since) = (None, None);
                return None;
            }
        }
        doctrine
            .supervises(|it| it.withdraw)
            .then(|| self.judge_way(scene, attack, ahead, least_odds, board))?
    }

    fn note_headway(&mut self, scene: &Scene, attack: &mut Attack) {
        (self.headway, self.retries, attack.mission.manner) = (scene.situation.tick, 0, Manner::Deliberate);
        attack
            .mission
            .march
            .iter_mut()
            .for_each(|march| march.due = march.arrival(scene.situation, &scene.squad));
    }

    /// Marches on a squad that has fallen far behind its estimate. This goes on with the supervisor off.
    fn retry(&mut self, scene: &Scene, attack: &mut Attack, board: &mut Blackboard) {
        let (Scene { situation, squad, .. }, doctrine) = (scene, scene.situation.doctrine);
        let Some(march) = &attack.mission.march else { return self.headway = situation.tick };
        let (slip, lost) = (
            march.arrival(situation, squad).saturating_sub(march.due),
            situation.tick.saturating_sub(self.headway),
        );
        let is_working = squad
            .members
            .iter()
            .any(|unit| unit.cooldown > 0 || unit.activity.is_some() && attack.mission.phase == Phase::Fight);
        if is_working || f64::from(lost.saturating_sub(slip)) * squad.speed >= squad.extent {
            return self.note_headway(scene, attack);
        }
        if !situation.has_passed(doctrine.supervision.stall_beats + doctrine.army.forming_beats, self.headway)
            || slip < lost / 2
        {
            return;
        }
        (self.headway, self.retries) = (situation.tick, self.retries + 1);
        let (owner, goal) = (attack.mission.owner, march.route[march.route.len() - 1]);
        if self.retries > doctrine.economy.retries {
            attack.shunned.extend(attack.target.take().map(|target| target.id));
            board
                .decide(Decision::Drop, format!("Has {owner} give up {}", goal.cell()), "it cannot get there")
                .about(squad.ids());
            (attack.mission.march, self.retries) = (None, 0);
        } else {
            board
                .decide(Decision::Retry, format!("Hurries {owner} on"), "it has made no headway")
                .about(squad.ids());
            attack.mission.march(
                situation,
                squad,
                ways::shortest(situation, squad.centre, goal, squad.radius),
            );
            attack.mission.manner = Manner::Pressing;
        }
    }

    /// Turns it to a target that is much nearer, or that it can beat when it cannot beat its own.
    fn retarget(&mut self, scene: &Scene, attack: &mut Attack, board: &mut Blackboard) {
        let (Scene { situation, enemy, squad, needed }, doctrine) = (scene, scene.situation.doctrine);
        let is_due = situation.has_passed(doctrine.supervision.retarget_beats, self.retargeted);
        let Some(old) = attack
            .target
            .clone()
            .filter(|_| doctrine.supervises(|it| it.retarget) && is_due && attack.reroutes == 0)
        else {
            return;
        };
        self.retargeted = situation.tick;
        let walk = |at: Point| situation.survey.distance(squad.centre, at);
        let new =
            targets::choose(situation, squad, enemy, *needed, &attack.shunned).filter(|new| new.id != old.id);
        let is_stopped = self.halt.is_some();
        if let Some(new) = new.filter(|new| {
            walk(new.at) <= doctrine.attack.hysteresis_share * walk(old.at)
                || is_stopped && new.odds >= *needed
        }) {
            attack.turn_to(situation, squad, new, enemy, board);
        }
    }

    /// Whether something has been so for long enough to act on.
    fn has_held(&mut self, situation: &Situation, is_so: bool) -> bool {
        self.outmatched_since = is_so.then(|| self.outmatched_since.unwrap_or(situation.tick));
        self.outmatched_since
            .is_some_and(|since| situation.has_passed(situation.doctrine.army.withdraw_beats, since))
    }

    fn judge_way(
        &mut self,
        scene: &Scene,
        attack: &mut Attack,
        ahead: Vec<Point>,
        least_odds: f64,
        board: &mut Blackboard,
    ) -> Option<String> {
        let (Scene { situation, enemy, squad, .. }, owner) = (scene, attack.mission.owner);
        let whole = Opposition::on(situation, &squad.force(situation).packed(), &ahead, enemy);
        let (blocker, reach) = whole
            .strongest
            .map_or((ahead[ahead.len() - 1], situation.roles.span), |it| (it.centre, it.reach));
        let is_near =
            whole.strongest.map_or(blocker.distance(squad.centre), |it| it.distance_from(squad.centre))
                <= 2.0 * squad.extent + reach;
        let at_hand = || Force::of(situation.rules, squad.present()).packed();
        let odds =
            if is_near { Opposition::on(situation, &at_hand(), &ahead, enemy).odds } else { whole.odds };
        if !self.has_held(situation, odds < least_odds) {
            if self.halt.take().is_some() {
                attack.mission.march(situation, squad, ahead);
                attack.mission.target = attack.target.as_ref().map(|target| target.id);
                board
                    .decide(
                        Decision::Resume,
                        format!("Sends {owner} on"),
                        format!("its odds are now {odds:.1} to 1"),
                    )
                    .about(squad.ids());
            }
            return None;
        }
        let help_is_coming = whole.odds >= least_odds;
        let could_get_help =
            help_is_coming || situation.can_grow() || board.roster.held_by(Owner::Reserve).next().is_some();
        let is_chased =
            is_near && whole.strongest.is_some_and(|it| it.is_closing_on(squad.centre)) && odds < 1.0;
        let patience = situation.doctrine.army.help_beats * if help_is_coming { 3.0 } else { 1.0 };
        let is_overdue = self.halt.as_ref().is_some_and(|(_, since)| situation.has_passed(patience, *since));
        if (!could_get_help || is_chased || is_overdue) && !squad.stands_fast(situation) {
            return Some(format!("the odds ahead are {odds:.1} to 1, and no help can come in time"));
        }
        if self.halt.is_none() {
            let anchor = blocker.towards(squad.centre, blocker.distance(squad.centre).max(2.0 * reach));
            attack.mission.stand(Post::facing(situation, anchor, blocker, ""));
            self.halt = Some((ahead, situation.tick));
            let why = format!("the odds ahead are {odds:.1} to 1");
            board
                .decide(Decision::Halt, format!("Halts {owner} and asks for more units"), why)
                .about(squad.ids())
                .at(anchor);
        }
        None
    }
}

impl Scene<'_> {
    /// Whether the raiders at our buildings would finish their work before the squad does, and it is free to turn back.
    fn is_losing_race(&self) -> bool {
        let Self { situation, enemy, squad, .. } = self;
        let is_pinned = |contact: Contact| contact.firing && contact.odds < situation.doctrine.army.rout_odds;
        let raiders: Vec<&EnemyGroup> =
            Threat::all(situation, enemy).iter().map(|threat| threat.group).collect();
        let walk = |to| situation.survey.distance(squad.centre, to);
        // Raiders who have had time to form a line are not worth a longer walk than the target, if we cannot make losses good.
        let is_too_far = !situation.can_grow()
            && situation
                .enemy_home()
                .is_some_and(|target| raiders.iter().all(|it| walk(it.centre) >= walk(target)));
        let least_worth =
            situation.doctrine.supervision.recall_share * squad.force(situation).worth(situation.rules);
        let is_too_few = situation.can_grow() && raiders.iter().map(|it| it.worth).sum::<f64>() < least_worth;
        !is_too_far
            && !is_too_few
            && !Contact::of(situation, squad, enemy).is_some_and(is_pinned)
            && would_lose_race(situation, squad, &raiders, situation.doctrine.supervision.race_share)
    }
}
