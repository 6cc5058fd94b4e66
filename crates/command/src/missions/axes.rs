//! How to get at a target: by the shortest way, round the enemy, or on several axes with a common hour.

use fieldcraft_game::Tick;
use fieldcraft_raster::Point;
use fieldcraft_tactics::{Arms, Attack, Avenue, avenues, plan_attack};
use serde::{Deserialize, Serialize};

use super::mission::{Manner, Mission};
use crate::blackboard::Blackboard;
use crate::journal::{Decision, Detail, counted};
use crate::judge::{Contact, Enemy, EnemyGroup, Opposition, Squad};
use crate::pick::{least, sorted_by_distance};
use crate::roster::Owner;
use crate::sites::Post;
use crate::world::situation::Situation;
use crate::world::ways;

/// How many different ways are compared.
const AVENUES: usize = 3;

pub(super) enum Approach {
    /// One way for all, and why.
    Single(Vec<Point>, String),
    Converging(Attack),
}

/// A better approach to `target` than `present`, if the ground offers one.
pub(super) fn better(
    situation: &Situation,
    squad: &Squad,
    present: &[Point],
    target: Point,
    enemy: &Enemy,
) -> Option<Approach> {
    let (army, settings) = (&situation.doctrine.army, &situation.doctrine.attack);
    let force = squad.force(situation).packed();
    let opposed = Opposition::on(situation, &force, present, enemy);
    let blocker = opposed
        .strongest
        .filter(|_| situation.doctrine.terrain && opposed.odds < army.rout_odds && !squad.flies)?;
    let guards_target =
        situation.survey.distance(blocker.centre, target) <= situation.spans(settings.fight_spans);
    if guards_target && !opposed.at_funnel {
        return None;
    }
    let layers = ways::enemy_layers(situation, |_| true);
    let (ground, marching) = (ways::ground(situation, &layers), squad.marching(situation));
    let found = avenues(
        &ground,
        squad.centre,
        if guards_target { blocker.centre } else { target },
        &marching,
        AVENUES,
    )
    .ok()?;
    let shortest = found.iter().map(|avenue| avenue.length).reduce(f64::min)?.max(situation.roles.body);
    let merit = |avenue: &Avenue| {
        Opposition::on(situation, &force, &avenue.points, enemy).odds.min(army.rout_odds)
            / (avenue.length / shortest).sqrt().sqrt()
    };
    let best = least(found.iter(), |avenue| -merit(avenue))?;
    let gains = merit(best) >= settings.detour_ratio * opposed.odds;
    // Columns that are apart can each be caught by any other group, and gain nothing where the odds are good.
    let can_split = situation.doctrine.massing
        && opposed.odds < army.attack_odds
        && blocker.worth
            >= settings.main_body_share * enemy.groups.iter().map(|group| group.worth).sum::<f64>();
    if guards_target && can_split && (!gains || can_be_covered(situation, best, blocker)) {
        let arms = Arms::new(blocker.reach, blocker.reach + 2.0 * situation.roles.body);
        let attack = plan_attack(&ground, &found, &marching, arms, None).ok()?;
        if attack.groups.len() > 1
            && attack.groups.iter().all(|it| it.units >= settings.smallest_column_units)
        {
            return Some(Approach::Converging(attack));
        }
    }
    let obstacle = if opposed.at_funnel { "holds a funnel on the other way" } else { "bars the other way" };
    let why =
        format!("the enemy at {} {obstacle}, at odds of {:.1} to 1", blocker.centre.cell(), opposed.odds);
    gains.then(|| Approach::Single(best.points.clone(), why))
}

/// Whether `avenue` ends in a chokepoint that `blocker` could shift to in time.
fn can_be_covered(situation: &Situation, avenue: &Avenue, blocker: &EnemyGroup) -> bool {
    let entrance = avenue.chokepoints.last().and_then(|&id| situation.survey.analysis().chokepoint(id));
    let near = situation.spans(situation.doctrine.attack.fight_spans);
    entrance.is_some_and(|gate| {
        gate.frontage <= blocker.reach && gate.centre.centre().distance(blocker.centre) <= near
    })
}

/// One squad's part in an attack with a common hour.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Column {
    pub mission: Mission,
    /// Its way from the staging point to the objective.
    pub assault: Vec<Point>,
}

impl Column {
    /// Marches `squad` along `route` to its staging point, where it waits.
    pub fn new(
        situation: &Situation,
        (owner, squad): (Owner, &Squad),
        route: &[Point],
        assault: &[Point],
    ) -> Self {
        let mut mission = Mission::new(owner, Manner::Hasty);
        mission.march(situation, squad, route.to_vec());
        let staging = mission.goal().unwrap_or(squad.centre);
        mission.post = Some(Post::facing(situation, staging, assault.get(1).copied().unwrap_or(staging), ""));
        Self { mission, assault: assault.to_vec() }
    }

    pub fn is_staged(&self) -> bool {
        self.mission.march.is_none()
    }

    /// The ticks from the staging point to the objective.
    pub fn assault_time(&self, squad: &Squad) -> f64 {
        ways::length(&self.assault) / squad.speed
    }

    /// Sends the squad in, if it has not gone. One that has less than `longest` ticks to go starts late, by the difference.
    pub fn go_in(&mut self, situation: &Situation, squad: &Squad, (elapsed, longest): (Tick, f64)) {
        if self.mission.post.is_some() && f64::from(elapsed) >= longest - self.assault_time(squad) {
            let route = [self.mission.route(), &self.assault].concat();
            self.mission.march(situation, squad, route);
        }
    }
}

/// Whether it is too late to wait any longer for an attack that was due at `hour`.
pub(super) fn is_overdue(situation: &Situation, hour: Tick) -> bool {
    situation.tick >= hour.saturating_add(situation.ticks(situation.doctrine.attack.grace_beats))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Axes {
    pub(super) columns: Vec<Column>,
    hour: Tick,
    /// When the assault began.
    launched: Option<Tick>,
}

impl Axes {
    /// Splits `squad` as `attack` says.
    pub(super) fn new(situation: &Situation, squad: &Squad, attack: &Attack, board: &mut Blackboard) -> Self {
        let hour = situation.tick.saturating_add(attack.time as Tick);
        let (mut left, mut columns) = (squad.members.clone(), Vec::new());
        for group in attack.groups.iter().rev() {
            left = sorted_by_distance(left, ways::point_at(&group.points, squad.extent));
            let rest = left.split_off(left.len().min(group.units as usize));
            let Some(part) = Squad::new(std::mem::replace(&mut left, rest), situation) else { continue };
            let (owner, units) = (board.roster.form(part.ids()), counted(part.members.len(), "unit"));
            let what =
                format!("Sends {owner} of {units} to be staged at {} by tick {hour}", group.staging.cell());
            let why = format!(
                "the enemy holds a funnel, and {} axes bring more into the fight at once",
                attack.groups.len()
            );
            let route = Detail::Route([&group.points[..], &group.assault[1..]].concat());
            board.decide(Decision::Flank, what, why).about(part.ids()).at(group.staging).with(route);
            columns.push(Column::new(situation, (owner, &part), &group.points, &group.assault));
        }
        Self { columns, hour, launched: None }
    }

    /// Keeps the columns to their timetable, and says whether they are still apart.
    pub(super) fn command(&mut self, situation: &Situation, enemy: &Enemy, board: &mut Blackboard) -> bool {
        let mut squads: Vec<(Squad, &mut Column)> = self
            .columns
            .iter_mut()
            .filter_map(|it| Some((board.squad(it.mission.owner, situation)?, it)))
            .collect();
        let Some(launched) = self.launched else {
            let is_serious =
                |contact: Contact| contact.firing && contact.odds < situation.doctrine.army.rout_odds;
            let is_attacked =
                squads.iter().any(|it| Contact::of(situation, &it.0, enemy).is_some_and(is_serious));
            let is_staged = squads.iter().all(|it| it.1.is_staged());
            if is_staged || is_attacked || is_overdue(situation, self.hour) {
                let why = if is_staged {
                    "every column is staged"
                } else {
                    "waiting longer would cost more than it gains"
                };
                let what = match squads.len() {
                    1 => "Attacks with the one column that is left".into(),
                    axes => format!("Attacks on {axes} axes at once"),
                };
                board.decide(Decision::Charge, what, why).about(squads.iter().flat_map(|it| it.0.ids()));
                self.launched = Some(situation.tick);
            }
            return squads.len() > 1 && !is_attacked;
        };
        let longest = squads.iter().map(|(squad, column)| column.assault_time(squad)).fold(0.0, f64::max);
        let elapsed = situation.tick.saturating_sub(launched);
        squads.iter_mut().for_each(|(squad, column)| column.go_in(situation, squad, (elapsed, longest)));
        squads.len() > 1 && f64::from(elapsed) < longest
    }
}
