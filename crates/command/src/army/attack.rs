//! The commander of attacks: decides when the army is strong enough, and leads squads from objective to objective.

use fieldcraft_game::{Aim, Kind, Stance, Task, Tick};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::scouting::stalest_sector;
use super::squad::{Squad, go};
use crate::forecast::{Force, OPEN_GROUND};
use crate::journal::counted;
use crate::memory::Sighting;
use crate::motivations::{Desire, Motivations, Urge};
use crate::roles::{is_fighter, is_soldier};
use crate::situation::{Situation, nearest};
use crate::staff::{Owner, Staff};
use crate::{Detail, Topic};

/// Enemy gatherers join a fight late and badly.
const GATHERER_SHARE: f64 = 0.3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Offensive {
    raids: Vec<Raid>,
    last_squad: u32,
    /// The whole army's odds against all that is known of the enemy's.
    odds: f64,
    fighters: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Raid {
    squad: u32,
    objective: Option<Point>,
    route: Vec<Point>,
    outmatched_since: Option<Tick>,
}

impl Offensive {
    pub fn assess(&mut self, situation: &Situation, staff: &Staff) {
        let rules = situation.rules;
        let in_army = |id| matches!(staff.owner(id), Some(Owner::Reserve | Owner::Squad(_)));
        let army: Vec<_> = situation.own_where(is_fighter).filter(|unit| in_army(unit.id)).collect();
        self.fighters = army.len();
        let ours = Force::of(rules, army).with_upgrades(&situation.observation.upgrades);
        self.odds = ours.odds(&weigh(situation, situation.memory.enemies()), rules, OPEN_GROUND);
    }

    pub fn urge(&self, situation: &Situation) -> Urge {
        let (rules, settings) = (situation.rules, &situation.doctrine.army);
        if self.fighters == 0 || rules.aim == Aim::Gather {
            return Urge::new(0.0, "there is no army to send");
        }
        if rules
            .time_limit
            .is_some_and(|limit| f64::from(situation.tick) > settings.last_push_share * f64::from(limit))
        {
            return Urge::new(2.0, "time is running out");
        }
        if rules.kinds.iter().all(|kind| kind.made_by.iter().all(|&maker| situation.count(maker) == 0)) {
            return Urge::new(1.0, "waiting brings no more units");
        }
        let size = self.fighters as f64 / f64::from(settings.blind_attack_units.max(1));
        let confidence = self.odds / settings.attack_odds;
        let level = 0.6 * if rules.fog { confidence.min(size) } else { confidence };
        Urge::new(level, format!("{} would fight at {:.1} to 1", counted(self.fighters, "unit"), self.odds))
    }

    pub fn command(
        &mut self,
        situation: &Situation,
        motivations: &mut Motivations,
        staff: &mut Staff,
        besieged: bool,
    ) {
        if motivations.wants(Desire::Attack)
            && !besieged
            && let Some(reserve) = Squad::of(Owner::Reserve, situation, staff)
        {
            self.last_squad += 1;
            reserve.join(Owner::Squad(self.last_squad), staff);
            self.raids.push(Raid {
                squad: self.last_squad,
                objective: None,
                route: Vec::new(),
                outmatched_since: None,
            });
        }
        self.raids.retain_mut(|raid| raid.lead(situation, motivations, staff));
    }
}

impl Raid {
    /// Gives the squad its orders, and says whether the raid goes on.
    fn lead(&mut self, situation: &Situation, motivations: &mut Motivations, staff: &mut Staff) -> bool {
        let Some(squad) = Squad::of(Owner::Squad(self.squad), situation, staff) else { return false };
        if let Some(odds) =
            self.hopeless_odds(situation, &squad).filter(|_| !motivations.wants(Desire::Attack))
        {
            let why = format!("its odds have fallen to {odds:.1} to 1");
            staff
                .record(Topic::Supervisor, format!("Withdraws squad {}", self.squad), why)
                .about(squad.ids());
            squad.join(Owner::Reserve, staff);
            motivations.jolt(Desire::Guns, 0.3);
            return false;
        }
        let target = |fits: fn(&Kind) -> bool| {
            nearest(squad.centre, situation.enemies_where(fits), |seen| seen.unit.position)
        };
        let target = target(Kind::is_building).or_else(|| target(Kind::is_mobile));
        if let Some(seen) = target.filter(|seen| seen.tick == situation.tick)
            && seen.unit.position.distance(squad.centre) <= squad.fight_radius(situation)
        {
            self.objective = None;
            squad.order(&Task::Attack { target: seen.unit.id }, staff);
            return true;
        }
        let under_way = squad.ids().any(|id| staff.task(id).is_some());
        let objective = match (target, self.objective) {
            (Some(seen), _) => Some(seen.unit.position),
            (None, Some(objective)) if under_way => Some(objective),
            (None, _) => stalest_sector(situation, squad.centre),
        };
        let Some(objective) = objective else { return true };
        if !under_way
            || self.objective.is_none_or(|old| old.distance(objective) > squad.fight_radius(situation) / 2.0)
        {
            let route = situation.survey.route(squad.centre, objective, squad.radius);
            self.route = route.map_or(vec![objective], |route| route.points);
            if self.objective != Some(objective) {
                let what = format!(
                    "Sends squad {} of {} to {objective}",
                    self.squad,
                    counted(squad.members.len(), "unit")
                );
                let why = if target.is_some() { "it is the nearest target" } else { "no enemy is known" };
                staff
                    .record(Topic::Squad, what, why)
                    .about(squad.ids())
                    .at(objective)
                    .with(Detail::Route(self.route.clone()));
            }
            self.objective = Some(objective);
            squad.order(&go(self.route.clone(), Stance::Engage), staff);
        }
        true
    }

    /// The local odds, once they have been too bad for long enough.
    fn hopeless_odds(&mut self, situation: &Situation, squad: &Squad) -> Option<f64> {
        let (settings, radius) = (&situation.doctrine.army, squad.fight_radius(situation));
        let near = situation
            .enemies_where(|_| true)
            .filter(|seen| seen.unit.position.distance(squad.centre) <= radius);
        let odds = squad.force(situation).odds(&weigh(situation, near), situation.rules, OPEN_GROUND);
        if odds >= settings.withdraw_odds || !situation.doctrine.supervisor {
            self.outmatched_since = None;
            return None;
        }
        situation
            .has_passed(settings.withdraw_beats, *self.outmatched_since.get_or_insert(situation.tick))
            .then_some(odds)
    }
}

fn weigh<'a>(situation: &Situation, enemies: impl Iterator<Item = &'a Sighting>) -> Force {
    let (soldiers, others): (Vec<_>, Vec<_>) = enemies
        .map(|seen| &seen.unit)
        .partition(|unit| is_soldier(situation.kind(unit)) || !situation.kind(unit).is_mobile());
    let mut force = Force::of(situation.rules, soldiers);
    others
        .iter()
        .filter(|unit| is_fighter(situation.kind(unit)))
        .for_each(|unit| force.add(unit.kind, GATHERER_SHARE));
    force
}
