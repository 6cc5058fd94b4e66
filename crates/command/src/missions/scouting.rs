//! The commander of the scouts. They find the enemy's home, look at it again when the news is old, go over the rest of
//! the map, and keep out of fights.

use fieldcraft_game::{Aim, Tick, Unit};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::mission::{Manner, Mission, Phase};
use crate::blackboard::Blackboard;
use crate::desires::Urge;
use crate::journal::Decision;
use crate::judge::{Enemy, EnemyGroup, Squad};
use crate::pick::least;
use crate::roster::Owner;
use crate::sites::{lookout, refuge};
use crate::world::roles::{is_armed, worth};
use crate::world::situation::Situation;
use crate::world::ways;

/// How many lookouts are remembered as tried.
const MOST_SHUNNED: usize = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Scouting {
    pub scouts: Vec<Mission>,
    last_out: Option<Tick>,
    /// Whether a worker has been sent. Its work is missed, so only one ever is.
    has_sent_worker: bool,
    /// Lookouts that a scout failed to reach or was chased from, the latest last.
    shunned: Vec<Point>,
}

impl Scouting {
    pub fn urge(&self, situation: &Situation) -> Urge {
        if !situation.rules.fog || situation.rules.aim == Aim::Gather {
            return Urge::new(0.0, "nothing is hidden");
        }
        if situation.enemy_home().is_none() {
            return Urge::new(1.0, "the enemy has not been found");
        }
        let settings = &situation.doctrine.scouting;
        let age = situation.staleness(situation.enemy_seat().and_then(|at| situation.memory.last_seen(at)));
        if age >= settings.revisit_share {
            return Urge::new(1.0, "the news of the enemy's home is old");
        }
        let sectors = situation.memory.sectors().map(|(_, seen)| situation.staleness(seen));
        let (stale, all) = sectors.fold((0.0, 0.0), |(stale, all), staleness| (stale + staleness, all + 1.0));
        Urge::new(stale / all, format!("{:.0}% of the map is unseen or out of date", 100.0 * stale / all))
    }

    /// Keeps as many scouts out as are wanted: one if we `explore`, or several if the army is `hunting`.
    pub fn command(
        &mut self,
        situation: &Situation,
        enemy: &Enemy,
        explores: bool,
        hunting: bool,
        board: &mut Blackboard,
    ) {
        let settings = &situation.doctrine.scouting;
        let hunters = (settings.hunter_share * situation.soldiers().count() as f64)
            .min(settings.most_hunter_units.into());
        let fans_out = hunting && situation.memory.last_seen(situation.opposite_home()).is_some();
        let wanted = if fans_out { hunters as usize } else { 0 }.max(explores.into());
        let mut scouts = std::mem::take(&mut self.scouts);
        scouts.drain(wanted.min(scouts.len())..).for_each(|scout| board.roster.disband(scout.owner));
        if scouts.len() < wanted {
            scouts.extend(self.recruit(situation, fans_out, board));
        }
        let taken: Vec<Point> = scouts.iter().filter_map(Mission::goal).collect();
        scouts.retain_mut(|scout| self.steer(situation, scout, enemy, &taken, board));
        self.scouts = scouts;
    }

    /// Gives `scout` its next lookout when it needs one, and says whether it stays out.
    fn steer(
        &mut self,
        situation: &Situation,
        scout: &mut Mission,
        enemy: &Enemy,
        taken: &[Point],
        board: &mut Blackboard,
    ) -> bool {
        let Some(squad) = board.squad(scout.owner, situation) else { return false };
        let (unit, goal) = (squad.members[0], scout.goal());
        self.last_out = Some(situation.tick);
        let is_worker = situation.roles.is_worker(situation.kind(unit));
        let is_danger = |it: &&EnemyGroup| {
            it.has_soldiers
                && it.seen == situation.tick
                && it.covers(&[unit.position], situation.roles.span / 2.0)
        };
        let danger = enemy.groups.iter().find(is_danger);
        if is_worker
            && (danger.is_some()
                || situation.enemy_seat().is_some()
                || situation.memory.last_seen(situation.opposite_home()).is_some())
        {
            board.roster.disband(scout.owner);
            return false;
        }
        let is_walking = board.roster.task(unit.id).is_some();
        if let Some(group) = danger.filter(|_| scout.phase != Phase::Withdraw || !is_walking) {
            if scout.phase != Phase::Withdraw {
                self.shun(goal);
                board
                    .decide(Decision::Withdraw, "Pulls a scout back", "it has met soldiers")
                    .about([unit.id])
                    .at(group.centre);
            }
            scout.withdraw(situation, &squad, refuge(situation, unit.position, group, situation.home));
            return true;
        }
        let is_seen = goal.is_some_and(|goal| situation.memory.last_seen(goal) == Some(situation.tick));
        if is_walking && (scout.phase == Phase::Withdraw || !is_seen) {
            return true;
        }
        self.shun(goal.filter(|_| !is_seen));
        let guarded = enemy
            .groups
            .iter()
            .filter(|it| it.has_soldiers)
            .map(|it| it.centre)
            .chain(enemy.forts.iter().map(|it| it.at));
        let avoided: Vec<Point> = self.shunned.iter().chain(taken).copied().chain(guarded).collect();
        if let Some(at) = lookout::for_enemy(situation, unit, unit.position, &avoided) {
            let route = if squad.flies {
                vec![at]
            } else {
                ways::cautious(situation, (unit.position, at), squad.radius, |_| true)
            };
            scout.march(situation, &squad, route);
        }
        true
    }

    fn shun(&mut self, lookout: Option<Point>) {
        self.shunned.extend(lookout);
        self.shunned.drain(..self.shunned.len().saturating_sub(MOST_SHUNNED));
    }

    /// One who is good for nothing else, or else the soldier who is quickest for its price, or else a worker.
    fn recruit(&mut self, situation: &Situation, fans_out: bool, board: &mut Blackboard) -> Option<Mission> {
        let (settings, roles) = (&situation.doctrine.scouting, situation.roles);
        if !fans_out && self.last_out.is_some_and(|then| !situation.has_passed(settings.mourning_beats, then))
        {
            return None;
        }
        let is_free = |unit: &&Unit| match board.roster.owner(unit.id) {
            Some(Owner::Reserve) => true,
            Some(owner @ Owner::Squad(_)) => fans_out && board.roster.held_by(owner).nth(1).is_some(),
            _ => false,
        };
        let free: Vec<&Unit> =
            situation.own_where(|kind| kind.is_mobile() && kind.healing.is_none()).filter(is_free).collect();
        let pace = roles.gatherer.map_or(f64::MAX, |id| situation.rules.kind(id).speed);
        let can_be_spared = |unit: &&&Unit| {
            let kind = situation.kind(unit);
            free.len() >= settings.spare_from_units as usize
                || !is_armed(kind)
                || kind.speed >= situation.doctrine.raids.speed_ratio * pace
        };
        let price =
            |unit: &&&Unit| if is_armed(situation.kind(unit)) { worth(situation.kind(unit)) } else { 1.0 };
        let soldier =
            least(free.iter().filter(can_be_spared), |unit| price(unit) / situation.kind(unit).speed.powi(2))
                .copied();
        let worker = || {
            let mut crew = board
                .units(Owner::Gathering, situation)
                .filter(|_| !self.has_sent_worker && situation.enemy_seat().is_none());
            crew.nth(situation.doctrine.army.scout_from_gatherers.saturating_sub(1) as usize)
        };
        let scout = Squad::new(vec![soldier.or_else(worker)?], situation)?;
        self.has_sent_worker |= soldier.is_none();
        let why =
            if fans_out { "the last of the enemy is still to be found" } else { "much of the map is unseen" };
        board.decide(Decision::Scout, "Sends a scout", why).about(scout.ids());
        Some(Mission::new(board.roster.form(scout.ids()), Manner::Evasive))
    }
}
