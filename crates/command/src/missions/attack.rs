//! The commander of attacks: judges when the army is strong enough, and takes it from target to target.

use fieldcraft_game::{Aim, Holdings, Kind, Tick, Unit, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::axes::{self, Approach, Axes};
use super::call_up;
use super::mission::{Manner, Mission};
use crate::blackboard::Blackboard;
use crate::desires::Urge;
use crate::journal::{Decision, Detail, counted};
use crate::judge::targets::{self, Target};
use crate::judge::{Contact, Enemy, EnemyGroup, Squad, Term, Verdict, is_on_their_ground};
use crate::roster::Owner;
use crate::sites::lookout;
use crate::world::roles::worth;
use crate::world::situation::Situation;
use crate::world::ways;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Offensive {
    pub attack: Option<Attack>,
    /// Squads on their way home.
    pub returning: Vec<Mission>,
    /// The whole army's odds against the best target, if one is known; those that are needed now; and why.
    odds: Option<f64>,
    pub needed: f64,
    why: String,
    /// How near the army is to the size that may attack what it cannot see; 1 is enough.
    readiness: f64,
    /// The most that our units have been worth since they last shrank much.
    peak_worth: f64,
    /// When that last rose or, for an army that cannot grow, when the enemy last came to it.
    stirred: Tick,
    /// When the last attack ended.
    pub ended: Option<Tick>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Attack {
    pub mission: Mission,
    /// The attack on several axes that it is split up for.
    pub axes: Option<Axes>,
    /// The estimate: the odds that it was sent out at, or that were needed then if those were lower.
    pub accepted_odds: f64,
    /// `None` while it searches.
    pub target: Option<Target>,
    /// Those that it could not get at.
    pub shunned: Vec<UnitId>,
    /// How often it has changed its way to this target.
    pub reroutes: u32,
}

impl Offensive {
    /// It `awaits_siege` while engines are on their way from the economy.
    pub fn assess(
        &mut self,
        situation: &Situation,
        enemy: &Enemy,
        holds_funnel: bool,
        awaits_siege: bool,
        board: &Blackboard,
    ) {
        let owners = self.attack.iter().flat_map(Attack::owners).chain([Owner::Reserve]);
        let mut army: Vec<&Unit> = owners.flat_map(|owner| board.units(owner, situation)).collect();
        let serving = army.len();
        army.extend(call_up::at_work(situation, board));
        let fighters = army.iter().filter(|unit| situation.kind(unit).weapon.is_some()).count();
        let size: f64 = situation.own_where(Kind::is_mobile).map(|unit| worth(situation.kind(unit))).sum();
        let is_fighting =
            !situation.can_grow() && self.attack.is_none() && army.iter().any(|unit| unit.cooldown > 0);
        if size > self.peak_worth && situation.can_grow()
            || size < self.peak_worth * situation.doctrine.attack.hysteresis_share
            || is_fighting
        {
            (self.peak_worth, self.stirred) = (size, situation.tick);
        }
        let Some(army) =
            Squad::new(army, situation).filter(|_| fighters > 0 && situation.rules.aim != Aim::Gather)
        else {
            return (self.odds, self.readiness, self.why) = (None, 0.0, "there is no army to send".into());
        };
        let (is_full, doctrine) = (is_full(situation), situation.doctrine);
        let patience =
            if is_full { doctrine.attack.full_patience_beats } else { doctrine.army.patience_beats };
        let is_stalled = situation.has_passed(patience, self.stirred);
        let working =
            army.members.iter().filter(|it| situation.roles.is_reservist(situation.kind(it))).count();
        let working = working.max(army.members.len() - serving) as f64 / army.members.len() as f64;
        let mut verdict =
            self.terms(situation, &army, is_stalled, holds_funnel && !is_full, awaits_siege).with(
                Term::LostWork,
                !is_stalled && !is_full,
                1.0 + situation.doctrine.attack.lost_work_share * working,
            );
        self.needed = verdict.needed();
        self.odds = targets::choose(situation, &army, enemy, self.needed, &[]).map(|target| target.odds);
        verdict.odds = self.odds.unwrap_or_else(|| army.force(situation).odds(&enemy.army(), situation));
        let units = counted(fighters, "unit");
        self.why = if self.odds.is_some() {
            format!("for {units} {verdict}")
        } else {
            format!("{units} could search for the enemy")
        };
        // Fog may hide more than is thought, so size must make up for what the odds leave out.
        let cap = situation.rules.population_cap.map(f64::from);
        let fewest = f64::from(doctrine.army.blind_attack_units)
            .min(cap.map_or(f64::MAX, |cap| doctrine.attack.blind_cap_share * cap))
            .max(cap.map_or(1.0, |cap| doctrine.attack.working_cap_share * cap * working));
        let size = match (situation.rules.fog && !is_stalled, situation.can_grow()) {
            (true, true) => fighters as f64 / fewest.max(1.0),
            (true, false) if self.odds.is_none() => 0.0,
            _ => f64::MAX,
        };
        self.readiness = if self.needed > 0.0 { (verdict.odds / self.needed).min(size) } else { f64::MAX };
    }

    fn terms(
        &self,
        situation: &Situation,
        army: &Squad,
        is_stalled: bool,
        holds_funnel: bool,
        awaits_siege: bool,
    ) -> Verdict {
        let (settings, attack, can_grow) =
            (&situation.doctrine.army, &situation.doctrine.attack, situation.can_grow());
        let has_used = |share: f64| {
            situation.rules.time_limit.map(|limit| f64::from(situation.tick) > share * f64::from(limit))
        };
        let is_late =
            has_used(if can_grow { settings.last_push_share } else { settings.fixed_army_push_share })
                .unwrap_or(situation.has_passed(attack.endless_patience_beats, self.stirred));
        // Where losses cannot be made good, there may still be time for the enemy to come to us.
        let bides_time =
            holds_funnel || !can_grow && has_used(settings.fixed_army_patience_share) == Some(false);
        let is_impatient = is_stalled && !bides_time;
        // A column that walks up to a waiting line of shooters fights with its head alone.
        Verdict::new(0.0, settings.attack_odds)
            .with(
                Term::Irreplaceable,
                !can_grow && !is_impatient,
                1.0 + attack.irreplaceable_share * army.ranged_share(situation),
            )
            .with(
                Term::Impatience,
                is_impatient,
                settings.stalemate_odds / settings.attack_odds.max(f64::EPSILON),
            )
            .with(Term::Siege, awaits_siege && !is_stalled && self.attack.is_none(), attack.siege_wait_ratio)
            .with(Term::Deadline, is_late, 0.0)
    }

    pub fn urge(&self, situation: &Situation) -> Urge {
        Urge::new(situation.doctrine.desires.even_attack_level * self.readiness.min(4.0), self.why.clone())
    }

    /// Whether the army is out looking for an enemy of whom nothing is known.
    pub fn is_hunting(&self) -> bool {
        self.attack.as_ref().is_some_and(|attack| attack.target.is_none() && attack.axes.is_none())
    }

    /// Keeps the attack going. One begins, or gets the next wave, only if the reserve is `wanted` for that.
    pub fn command(&mut self, situation: &Situation, enemy: &Enemy, wanted: bool, board: &mut Blackboard) {
        self.returning.retain(|mission| is_still_out(situation, mission, enemy, board));
        let reserve = board.squad(Owner::Reserve, situation).filter(|_| wanted);
        match (&mut self.attack, reserve) {
            (None, Some(reserve)) => {
                let is_rested = self
                    .ended
                    .is_none_or(|then| situation.has_passed(situation.doctrine.attack.rest_beats, then));
                let is_free = reserve.is_gathered(situation) && !awaits_invaders(situation, &reserve, enemy);
                if is_rested && self.returning.is_empty() && (is_free || self.needed <= 0.0) {
                    let mission = Mission::new(board.roster.form(reserve.ids()), Manner::Deliberate);
                    let accepted_odds = self.needed.min(self.odds.unwrap_or(f64::MAX));
                    self.attack = Some(Attack {
                        mission,
                        axes: None,
                        accepted_odds,
                        target: None,
                        shunned: Vec::new(),
                        reroutes: 0,
                    });
                }
            }
            (Some(attack), Some(reserve))
                if reserve.members.len() >= attack.members(situation, board).len() =>
            {
                attack.reinforce(&reserve, "the next wave is as large", board);
            }
            _ => {}
        }
        if self.attack.take_if(|attack| !attack.command(situation, enemy, self.needed, board)).is_some() {
            self.ended = Some(situation.tick);
        }
    }

    /// Gives the attack's units back to the reserve, if there is one.
    pub fn stand_down(&mut self, why: &str, board: &mut Blackboard) {
        if let Some(attack) = self.attack.take() {
            attack.owners().for_each(|owner| board.roster.transfer(owner, Owner::Reserve));
            board.decide(
                Decision::Withdraw,
                format!("Calls off the attack of {}", attack.mission.owner),
                why,
            );
        }
    }
}

impl Attack {
    pub fn owners(&self) -> impl Iterator<Item = Owner> {
        self.axes.iter().flat_map(|axes| &axes.columns).map(|it| it.mission.owner).chain([self.mission.owner])
    }

    pub fn missions(&mut self) -> impl Iterator<Item = &mut Mission> {
        self.axes
            .iter_mut()
            .flat_map(|axes| &mut axes.columns)
            .map(|it| &mut it.mission)
            .chain([&mut self.mission])
    }

    pub fn members<'a>(&self, situation: &Situation<'a>, board: &Blackboard) -> Vec<&'a Unit> {
        self.owners().flat_map(|owner| board.units(owner, situation)).collect()
    }

    pub fn reinforce(&mut self, fresh: &Squad, why: &str, board: &mut Blackboard) {
        fresh.ids().for_each(|id| board.roster.lease(id, self.mission.owner));
        let what = format!("Reinforces {} with {}", self.mission.owner, counted(fresh.members.len(), "unit"));
        board.decide(Decision::Reinforce, what, why).about(fresh.ids());
    }

    /// Makes one squad of it again.
    pub fn close_up(&mut self, board: &mut Blackboard) {
        self.owners().for_each(|owner| board.roster.transfer(owner, self.mission.owner));
        (self.axes, self.target) = (None, None);
    }

    /// Gives it a new target once the old one is gone, and says whether it goes on.
    fn command(&mut self, situation: &Situation, enemy: &Enemy, needed: f64, board: &mut Blackboard) -> bool {
        match self.axes.as_mut().map(|axes| axes.command(situation, enemy, board)) {
            Some(true) => return true,
            Some(false) => self.close_up(board),
            None => {}
        }
        let is_armed = |squad: &Squad| squad.members.iter().any(|unit| situation.kind(unit).weapon.is_some());
        let Some(squad) = board.squad(self.mission.owner, situation).filter(is_armed) else {
            board.roster.transfer(self.mission.owner, Owner::Reserve);
            return false;
        };
        let stands = |target: &Target| {
            let seen = situation.memory.enemy(target.id).filter(|seen| !seen.moved_on);
            seen.is_some_and(|seen| seen.unit.position.distance(target.at) <= situation.roles.span / 2.0)
        };
        if !self.target.as_ref().is_some_and(stands) {
            match targets::choose(situation, &squad, enemy, needed, &self.shunned) {
                Some(target) if is_rash(situation, &squad, &target, needed) => {
                    let why = format!("the best target is far off, at odds of only {:.1} to 1", target.odds);
                    let what = format!("Calls off the attack of {}", self.mission.owner);
                    board.decide(Decision::Withdraw, what, why).about(squad.ids());
                    board.roster.transfer(self.mission.owner, Owner::Reserve);
                    return false;
                }
                Some(target) => self.turn_to(situation, &squad, target, enemy, board),
                None => self.search(situation, &squad, board),
            }
        }
        true
    }

    pub fn turn_to(
        &mut self,
        situation: &Situation,
        squad: &Squad,
        target: Target,
        enemy: &Enemy,
        board: &mut Blackboard,
    ) {
        let span = situation.roles.span;
        let is_fort =
            |at: Point| at.distance(target.at) > 2.0 * span && enemy.forts.iter().any(|fort| fort.at == at);
        let route = squad.cautious_way(situation, target.at, is_fort);
        let is_new = self.target.as_ref().is_none_or(|old| old.at.distance(target.at) > span);
        let halt = self.mission.post.clone().filter(|_| !is_new);
        self.mission.march(situation, squad, route);
        self.mission.target = Some(target.id);
        halt.into_iter().for_each(|post| self.mission.stand(post));
        let (at, odds) = (target.at, target.odds);
        self.target = Some(target);
        if is_new {
            let what = format!(
                "Attacks {} with {} of {}",
                at.cell(),
                self.mission.owner,
                counted(squad.members.len(), "unit")
            );
            let why = format!("it is the best target at hand, at odds of {odds:.1} to 1");
            board
                .decide(Decision::Attack, what, why)
                .about(squad.ids())
                .at(at)
                .with(Detail::Route(self.mission.route().to_vec()));
            self.reroutes = 0;
            if Contact::of(situation, squad, enemy).is_none_or(|contact| !contact.firing) {
                let route = self.mission.route().to_vec();
                self.seek_better_way(situation, squad, &route, enemy, board);
            }
        }
    }

    /// Looks for a way round what stands on the way `ahead`, or for several, and says whether it took one.
    pub fn seek_better_way(
        &mut self,
        situation: &Situation,
        squad: &Squad,
        ahead: &[Point],
        enemy: &Enemy,
        board: &mut Blackboard,
    ) -> bool {
        let Some(target) = self.target.clone() else { return false };
        match axes::better(situation, squad, ahead, target.at, enemy) {
            None => return false,
            Some(Approach::Single(route, why)) => {
                let what = format!("Sends {} round another way", self.mission.owner);
                board
                    .decide(Decision::Reroute, what, why)
                    .about(squad.ids())
                    .at(target.at)
                    .with(Detail::Route(route.clone()));
                self.mission.march(situation, squad, route);
                self.mission.target = Some(target.id);
            }
            Some(Approach::Converging(attack)) => {
                self.axes = Some(Axes::new(situation, squad, &attack, board))
            }
        }
        self.reroutes += 1;
        true
    }

    /// Heads for where the enemy is likeliest to be hiding.
    fn search(&mut self, situation: &Situation, squad: &Squad, board: &mut Blackboard) {
        let is_unseen = |goal: Point| situation.memory.last_seen(goal) != Some(situation.tick);
        let is_walking = squad.ids().any(|id| board.roster.task(id).is_some());
        if self.target.take().is_none() && is_walking && self.mission.goal().is_some_and(is_unseen) {
            return;
        }
        let tried: Vec<Point> = self.mission.goal().into_iter().collect();
        let Some(at) = lookout::for_enemy(situation, squad.members[0], squad.centre, &tried) else {
            return self.shunned.clear();
        };
        self.mission.march(situation, squad, ways::shortest(situation, squad.centre, at, squad.radius));
        self.mission.target = None;
        let what = format!("Sends {} to search {}", self.mission.owner, at.cell());
        board
            .decide(Decision::Scout, what, "no enemy is known")
            .about(squad.ids())
            .at(at)
            .with(Detail::Route(self.mission.route().to_vec()));
    }
}

/// Whether `squad` is still at home, having beaten those who came there, and had better grow before it goes for `target`.
fn is_rash(situation: &Situation, squad: &Squad, target: &Target, needed: f64) -> bool {
    situation.rules.fog
        && situation.can_grow()
        && target.odds < situation.doctrine.attack.hysteresis_share * needed
        && squad.centre.distance(situation.home) < squad.centre.distance(target.at)
}

/// Whether the population is so near its cap that waiting would buy nothing.
fn is_full(situation: &Situation) -> bool {
    let (rules, share) = (situation.rules, situation.doctrine.attack.full_share);
    let used = || {
        Holdings::observed(rules, situation.player, situation.observation)
            .population(rules)
            .map_or(0, |it| it.used)
    };
    rules
        .population_cap
        .is_some_and(|cap| situation.can_grow() && f64::from(used()) >= share * f64::from(cap))
}

/// Whether a squad that withdraws has yet to get clear. If it has, it joins the reserve.
fn is_still_out(situation: &Situation, mission: &Mission, enemy: &Enemy, board: &mut Blackboard) -> bool {
    let is_chased = |squad: Squad| {
        mission.goal().is_some_and(|goal| goal.distance(squad.centre) > squad.extent)
            && mission.march.as_ref().is_some_and(|march| !axes::is_overdue(situation, march.due))
            && Contact::of(situation, &squad, enemy)
                .is_some_and(|it| it.odds < situation.doctrine.army.attack_odds)
    };
    let is_out = board.squad(mission.owner, situation).is_some_and(is_chased);
    if !is_out {
        board.roster.transfer(mission.owner, Owner::Reserve);
    }
    is_out
}

/// Whether a `reserve` that cannot be replaced does better to let an enemy who is on his way walk into its line.
fn awaits_invaders(situation: &Situation, reserve: &Squad, enemy: &Enemy) -> bool {
    let least_worth =
        situation.doctrine.attack.invader_share * reserve.force(situation).worth(situation.rules);
    let invades = |group: &EnemyGroup| {
        group.has_soldiers
            && group.seen == situation.tick
            && group.worth * reserve.ranged_share(situation) >= least_worth
            && (group.is_closing_on(reserve.centre) || !is_on_their_ground(situation, group.centre))
    };
    !situation.can_grow() && enemy.groups.iter().any(invades)
}
