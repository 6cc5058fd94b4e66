//! The commander of the reserve. It waits where the enemy must come, sends pickets after small raids, goes out against
//! those that it can beat, and keeps out of the way of the others until it can.

use fieldcraft_game::{Tick, Unit};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::call_up;
use super::mission::{Manner, Mission};
use crate::blackboard::Blackboard;
use crate::desires::{Desire, Desires, Urge};
use crate::journal::{Decision, counted};
use crate::judge::{
    Contact, Enemy, EnemyGroup, Errand, Force, Squad, Term, Threat, Verdict, combined, funnel_between,
    odds_at,
};
use crate::pick::{least, nearest, sorted_by_distance};
use crate::roster::Owner;
use crate::sites::Post;
use crate::world::situation::Situation;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Defence {
    reserve: Mission,
    /// Where the reserve waits when it is not out, and when that was chosen.
    post: Option<(Post, Tick)>,
    pickets: Vec<Mission>,
    /// Parts of the reserve that are cut off from it.
    pub outposts: Vec<Mission>,
    /// The defenders' odds against every threat together, and the number of raiders.
    pub danger: Option<(f64, usize)>,
    is_alarmed: bool,
    /// Whether a strong enemy is coming at the reserve itself.
    is_pressed: bool,
}

impl Default for Defence {
    fn default() -> Self {
        let (reserve, pickets, outposts) =
            (Mission::new(Owner::Reserve, Manner::Deliberate), Vec::new(), Vec::new());
        Self { reserve, post: None, pickets, outposts, danger: None, is_alarmed: false, is_pressed: false }
    }
}

impl Defence {
    pub fn missions(&mut self) -> impl Iterator<Item = &mut Mission> {
        std::iter::once(&mut self.reserve).chain(&mut self.pickets).chain(&mut self.outposts)
    }

    /// Whether the reserve is needed where it is.
    pub fn is_engaged(&self, situation: &Situation) -> bool {
        let is_tight = self.danger.is_some_and(|(odds, _)| odds < situation.doctrine.defence.picket_odds);
        self.is_pressed || self.reserve.march.is_some() || is_tight
    }

    pub fn is_outmatched(&self) -> bool {
        self.danger.is_some_and(|(odds, _)| odds < 1.0)
    }

    pub fn holds_funnel(&self) -> bool {
        self.post.as_ref().is_some_and(|(post, _)| post.funnel)
    }

    /// Where those who come home should make for.
    pub fn rally_point(&self, situation: &Situation) -> Point {
        self.post.as_ref().map_or(situation.home, |(post, _)| post.anchor)
    }

    pub fn assess(&mut self, situation: &Situation, enemy: &Enemy, board: &Blackboard) {
        let threats = Threat::all(situation, enemy);
        self.danger = least(threats.iter(), |threat| -threat.group.worth).map(|worst| {
            let owners = self.pickets.iter().map(|picket| picket.owner).chain([Owner::Reserve]);
            let soldiers =
                owners.flat_map(|it| board.units(it, situation)).chain(call_up::at_work(situation, board));
            let mut ours = Force::of(situation.rules, soldiers);
            let workers = call_up::volunteers(situation, worst, board).into_iter();
            let workers = Force::of(
                situation.rules,
                workers.filter(|it| situation.roles.is_worker(situation.kind(it))),
            );
            let is_fair = threats.iter().all(|threat| !threat.group.has_soldiers);
            ours.merge(&workers, if is_fair { 1.0 } else { situation.doctrine.defence.worker_share });
            let theirs = combined(threats.iter().map(|threat| threat.group));
            let odds = enemy
                .odds_under_forts(situation, ours, worst.group.centre, |ours| ours.odds(&theirs, situation));
            (odds, threats.iter().map(|threat| threat.group.units).sum())
        });
    }

    pub fn urge(&self, situation: &Situation) -> Urge {
        let Some((odds, raiders)) = self.danger else {
            return Urge::new(0.0, "no enemy is near our buildings");
        };
        let why = format!("the odds against {} are {odds:.1} to 1", counted(raiders, "raider"));
        Urge::new(situation.doctrine.desires.even_defence_level / odds, why)
    }

    pub fn command(
        &mut self,
        situation: &Situation,
        enemy: &Enemy,
        muster: Option<Point>,
        desires: &mut Desires,
        board: &mut Blackboard,
    ) {
        if self.is_outmatched() && !self.is_alarmed && situation.doctrine.motivations {
            desires.jolt(Desire::Defend, situation.doctrine.desires.alarm_jolt);
        }
        self.is_alarmed = self.is_outmatched();
        let mut threats = Threat::all(situation, enemy);
        call_up::militia(situation, enemy, &threats, board);
        self.pickets.retain_mut(|picket| follow_quarry(situation, picket, &mut threats, enemy, board));
        threats.retain(|threat| !self.send_picket(situation, threat, enemy, board));
        let Some(reserve) = board.squad(Owner::Reserve, situation) else {
            return (self.reserve.march, self.is_pressed) = (None, false);
        };
        let contact = Contact::of(situation, &reserve, enemy);
        self.is_pressed =
            contact.as_ref().is_some_and(|it| it.closing && it.odds < situation.doctrine.defence.picket_odds);
        if self.sally(situation, &reserve, &threats, enemy, board) {
            return;
        }
        let is_pinned =
            |it: &Contact| it.firing && !funnel_between(situation, reserve.centre, it, reserve.reach);
        let is_due = self
            .post
            .as_ref()
            .is_none_or(|it| situation.has_passed(situation.doctrine.posts.siting_beats, it.1));
        let raiders =
            least(threats.iter().map(|it| it.group), |it| -it.worth).filter(|_| self.is_hopeless(situation));
        if self.post.is_none() || is_due && (raiders.is_some() || !contact.as_ref().is_some_and(is_pinned)) {
            self.site(situation, &reserve, enemy, raiders, board);
        }
        let mustered = muster
            .filter(|_| contact.is_none())
            .map(|at| Post::facing(situation, at, situation.opposite_home(), ""));
        mustered.or(self.post.clone().map(|it| it.0)).into_iter().for_each(|post| self.reserve.stand(post));
    }

    /// Whether the reserve had better keep out of the raiders' way while more soldiers are trained.
    fn is_hopeless(&self, situation: &Situation) -> bool {
        situation.can_grow()
            && self.danger.is_some_and(|(odds, _)| odds < situation.doctrine.defence.shelter_odds)
    }

    fn site(
        &mut self,
        situation: &Situation,
        reserve: &Squad,
        enemy: &Enemy,
        raiders: Option<&EnemyGroup>,
        board: &mut Blackboard,
    ) {
        let old = self.post.take().map(|it| it.0);
        let post = match raiders {
            Some(raiders) => Post::sheltered(situation, reserve, enemy, raiders),
            None => Post::choose(situation, reserve, &enemy.groups, old.as_ref()),
        };
        if let Some(old) = old.filter(|old| post.is_much_like(old, situation.roles.span / 3.0)) {
            return self.post = Some((old, situation.tick));
        }
        let units = counted(reserve.members.len(), "unit");
        let (decision, what) = match post.funnel {
            true => (Decision::Ambush, format!("Lays an ambush of {units} at {}", post.focus.cell())),
            false => (Decision::Post, format!("Posts {units} at {}", post.anchor.cell())),
        };
        board.decide(decision, what, post.why.clone()).about(reserve.ids()).at(post.anchor);
        self.post = Some((post, situation.tick));
    }

    /// Sends the reserve at the threat that it can least afford to leave alone, or the nearest that it can beat.
    fn sally(
        &mut self,
        situation: &Situation,
        reserve: &Squad,
        threats: &[Threat],
        enemy: &Enemy,
        board: &mut Blackboard,
    ) -> bool {
        let awaits =
            |it: &Threat| self.holds_funnel() && !it.is_striking() && it.group.is_closing_on(reserve.centre);
        let judged = threats.iter().filter(|it| !awaits(it)).filter_map(|threat| {
            let (verdict, is_vital) = self.judge_sally(situation, reserve, threat, enemy, board);
            let is_ready = (reserve.is_gathered(situation) || self.reserve.march.is_some())
                && !reserve.is_scattered(situation);
            let goes = verdict.says_fight()
                && (is_vital || is_ready && threat.leaves_time(situation, reserve, enemy));
            goes.then_some((threat, verdict, is_vital))
        });
        let bound_for = self.reserve.goal().unwrap_or(reserve.centre);
        let choice =
            least(
                judged,
                |(it, _, is_vital)| {
                    if *is_vital { -it.group.worth } else { bound_for.distance(it.group.centre) }
                },
            );
        let Some((threat, verdict, is_vital)) = choice else { return false };
        let (raiders, building) = (threat.group.centre, threat.building.position);
        if self.reserve.march.is_none() {
            let what = format!("Defends {} with {}", building.cell(), counted(reserve.members.len(), "unit"));
            let why = format!("{} came near, {verdict}", counted(threat.group.units, "raider"));
            board.decide(Decision::Defend, what, why).about(reserve.ids()).at(raiders);
        }
        // Raiders on the move are met at the building, if that is the nearer.
        let walk = |goal: Point| situation.survey.distance(reserve.centre, goal).max(reserve.extent);
        let goal = if threat.is_striking() || walk(raiders) <= walk(building) { raiders } else { building };
        // Nothing else may hold the reserve up while what we cannot lose is at stake.
        let is_far = reserve.centre.distance(raiders) > situation.spans(2.0) + reserve.extent;
        self.reserve.manner = if is_vital && is_far { Manner::Pressing } else { Manner::Deliberate };
        self.reserve.head_for(situation, reserve, goal);
        true
    }

    /// The verdict on going out against `threat`, and whether most of what we must keep is at stake.
    fn judge_sally(
        &self,
        situation: &Situation,
        reserve: &Squad,
        threat: &Threat,
        enemy: &Enemy,
        board: &Blackboard,
    ) -> (Verdict, bool) {
        let (army, settings, at) =
            (&situation.doctrine.army, &situation.doctrine.defence, threat.group.centre);
        let helpers =
            board.units(Owner::Militia, situation).filter(|it| call_up::is_at_hand(situation, it, threat));
        let ours = reserve.force(situation).packed().scaled(reserve.share_at_hand());
        let ours = ours.with(&Force::of(situation.rules, helpers));
        let odds = enemy.odds_under_forts(situation, ours, at, |ours| {
            odds_at(situation, ours, (reserve.centre, at), Errand::Defend, enemy)
        });
        let is_mortal = threat.is_mortal(situation);
        let is_vital = is_mortal
            || threat.stake(situation, Some(reserve)) > settings.vital_share
                && !reserve.is_scattered(situation);
        let stake = match () {
            () if is_mortal || is_vital && !situation.doctrine.supervisor => 0.0,
            () if is_vital && !situation.can_grow() => army.withdraw_odds / army.sally_odds,
            () if is_vital || threat.is_striking() && situation.can_grow() => settings.stake_share,
            () => 1.0,
        };
        let verdict = Verdict::new(odds, army.sally_odds)
            .with(Term::Hysteresis, self.reserve.march.is_some(), situation.doctrine.attack.hysteresis_share)
            .with(Term::Stake, true, stake);
        (verdict, is_vital)
    }

    /// Sends a few units after `threat` if they are enough, and says whether it did.
    fn send_picket(
        &mut self,
        situation: &Situation,
        threat: &Threat,
        enemy: &Enemy,
        board: &mut Blackboard,
    ) -> bool {
        let (settings, quarry) = (&situation.doctrine.defence, threat.group.centre);
        let fights =
            |unit: &&Unit| situation.roles.fights_in_the_field(situation.rules, situation.kind(unit));
        let mut near =
            sorted_by_distance(board.units(Owner::Reserve, situation).filter(fights).collect(), quarry);
        near.truncate((settings.picket_share * near.len() as f64) as usize);
        near.truncate(call_up::enough(
            situation,
            Force::default(),
            &near,
            &threat.group.force,
            settings.picket_odds,
        ));
        let is_enough = |squad: &Squad| {
            squad.force(situation).worth(situation.rules) * situation.doctrine.army.rout_odds
                >= threat.group.worth * settings.picket_odds
                && odds_at(
                    situation,
                    &squad.force(situation).packed(),
                    (squad.centre, quarry),
                    Errand::Defend,
                    enemy,
                ) >= settings.picket_odds
        };
        let Some(squad) = Squad::new(near, situation).filter(is_enough) else { return false };
        let picket = self.pickets.push_mut(Mission::new(board.roster.form(squad.ids()), Manner::Hasty));
        picket.head_for(situation, &squad, quarry);
        let units = counted(squad.members.len(), "unit");
        let what = format!("Sends {} of {units} to guard {}", picket.owner, threat.building.position.cell());
        let why = format!("that is enough for {}", counted(threat.group.units, "raider"));
        board.decide(Decision::Picket, what, why).about(squad.ids()).at(quarry);
        true
    }
}

/// Keeps `picket` after its quarry, which it takes off `threats`. Says whether it still has one that it can beat.
fn follow_quarry(
    situation: &Situation,
    picket: &mut Mission,
    threats: &mut Vec<Threat>,
    enemy: &Enemy,
    board: &mut Blackboard,
) -> bool {
    let Some((squad, last)) = board.squad(picket.owner, situation).zip(picket.goal()) else { return false };
    let (span, force) = (situation.roles.span, squad.force(situation));
    let index = nearest(last, 0..threats.len(), |&index| threats[index].group.centre).filter(|&index| {
        let group = threats[index].group;
        group.centre.distance(last) <= 2.0 * span && force.odds(&group.force, situation) >= 1.0
    });
    // Raiders who stop to fight are closing on no building, but are not to be left at that moment.
    let is_engaged = |group: &&EnemyGroup| {
        group.seen == situation.tick
            && group.centre.distance(last) <= span
            && group.centre.distance(squad.centre) <= squad.reach + span / 2.0
            && force.odds(&group.force, situation) >= situation.doctrine.defence.picket_odds
    };
    let quarry =
        index.map(|index| threats.remove(index).group).or_else(|| enemy.groups.iter().find(is_engaged));
    match quarry {
        Some(group) => picket.head_for(situation, &squad, group.centre),
        None => board.roster.transfer(picket.owner, Owner::Reserve),
    }
    quarry.is_some()
}
