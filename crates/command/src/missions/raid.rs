//! The commander of raids. Soldiers who can outrun the enemy's, or fly, go for his gatherers where no fort covers them,
//! and leave when his army comes.

use fieldcraft_game::{Tick, Unit};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::mission::{Manner, Mission, Phase};
use crate::blackboard::Blackboard;
use crate::journal::{Decision, Detail, counted};
use crate::judge::{Contact, Enemy, EnemyGroup, Squad, Verdict, combined};
use crate::pick::nearest;
use crate::roster::Owner;
use crate::world::situation::Situation;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Raids {
    pub mission: Option<Mission>,
    /// When the last one ended, or was last thought of.
    rested: Option<Tick>,
}

impl Raids {
    /// Keeps a raid going if it is `allowed`, and starts one if the reserve has units `to_spare`.
    pub fn command(
        &mut self,
        situation: &Situation,
        enemy: &Enemy,
        allowed: bool,
        to_spare: bool,
        board: &mut Blackboard,
    ) {
        let settings = &situation.doctrine.raids;
        if let Some(done) =
            self.mission.take_if(|mission| !goes_on(situation, mission, enemy, allowed, board))
        {
            board.roster.transfer(done.owner, Owner::Reserve);
            self.rested = Some(situation.tick);
        }
        let is_rested = self.rested.is_none_or(|then| situation.has_passed(settings.rest_beats, then));
        if self.mission.is_some()
            || !(allowed && to_spare && is_rested)
            || situation.doctrine.desires.attack == 0.0
        {
            return;
        }
        let (count, speeds) = enemy.army().kinds().fold((0.0, 0.0), |(all, sum), (kind, count)| {
            (all + count, sum + count * situation.rules.kind(kind).speed)
        });
        let pace = situation
            .roles
            .gatherer
            .map_or(f64::MAX, |id| situation.rules.kind(id).speed)
            .max(speeds / f64::max(count, 1.0));
        let can_get_away = |unit: &&Unit| {
            let kind = situation.kind(unit);
            situation.roles.fights_in_the_field(situation.rules, kind)
                && (kind.movement.flies || kind.speed >= settings.speed_ratio * pace)
        };
        let mut riders: Vec<&Unit> = board.units(Owner::Reserve, situation).filter(can_get_away).collect();
        let fliers = riders.iter().filter(|unit| situation.kind(unit).movement.flies).count();
        riders.retain(|unit| fliers < settings.least_units as usize || situation.kind(unit).movement.flies);
        riders.truncate(settings.most_units as usize);
        let Some(squad) =
            Squad::new(riders, situation).filter(|it| it.members.len() >= settings.least_units as usize)
        else {
            return;
        };
        let Some(at) = prey(situation, &squad, enemy) else { return };
        let mission = self.mission.insert(Mission::new(board.roster.form(squad.ids()), Manner::Hasty));
        go_for(situation, mission, &squad, at);
        let what = format!(
            "Raids the gatherers at {} with {} of {}",
            at.cell(),
            mission.owner,
            counted(squad.members.len(), "unit")
        );
        let route = Detail::Route(mission.route().to_vec());
        board
            .decide(Decision::Raid, what, "nothing guards them that it could not beat or outrun")
            .about(squad.ids())
            .at(at)
            .with(route);
    }
}

fn go_for(situation: &Situation, mission: &mut Mission, squad: &Squad, at: Point) {
    let route = squad.cautious_way(situation, at, |_| true);
    mission.march(situation, squad, route);
}

fn goes_on(
    situation: &Situation,
    mission: &mut Mission,
    enemy: &Enemy,
    allowed: bool,
    board: &mut Blackboard,
) -> bool {
    let Some(squad) = board.squad(mission.owner, situation) else { return false };
    let contact = Contact::of(situation, &squad, enemy);
    if mission.phase == Phase::Withdraw {
        return contact.is_some() && squad.centre.distance(situation.home) > squad.extent;
    }
    let verdict = contact.map(|contact| Verdict::new(contact.odds, situation.doctrine.army.attack_odds));
    let is_late = mission.phase == Phase::March
        && mission
            .march
            .as_ref()
            .is_some_and(|it| situation.has_passed(situation.doctrine.raids.rest_beats, it.due));
    let why = match (verdict.filter(|it| !it.says_fight()), prey(situation, &squad, enemy)) {
        (Some(verdict), _) => verdict.to_string(),
        _ if !allowed => "it is needed at home".to_owned(),
        _ if is_late => "it is long overdue".to_owned(),
        (_, None) => "no gatherers are left unguarded".to_owned(),
        (_, Some(at)) => {
            if mission.goal().is_none_or(|goal| goal.distance(at) > situation.roles.span / 2.0) {
                go_for(situation, mission, &squad, at);
            }
            return true;
        }
    };
    board.decide(Decision::Withdraw, format!("Ends the raid of {}", mission.owner), why).about(squad.ids());
    mission.withdraw(situation, &squad, situation.home);
    true
}

/// The nearest of the enemy's gatherers whom `squad` could kill before help came.
fn prey(situation: &Situation, squad: &Squad, enemy: &Enemy) -> Option<Point> {
    let (force, near) = (squad.force(situation), situation.spans(situation.doctrine.attack.present_spans));
    let is_uncovered = |at: &Point| {
        enemy.forts.iter().all(|it| it.at.distance(*at) > it.reach) && !situation.limits.forbids(*at)
    };
    let is_far = |at: &Point| {
        enemy.groups.iter().all(|it| {
            !it.has_soldiers
                || it.worth < force.worth(situation.rules) / 2.0
                || it.centre.distance(*at) > near
        })
    };
    let workers =
        situation.enemies_where(|kind| situation.roles.is_worker(kind)).map(|seen| seen.unit.position);
    let at = nearest(squad.centre, workers.filter(is_uncovered).filter(is_far), |&at| at)?;
    let guards = enemy.groups.iter().filter(|it: &&EnemyGroup| it.centre.distance(at) <= near);
    (force.odds(&combined(guards), situation) >= situation.doctrine.raids.odds).then_some(at)
}
