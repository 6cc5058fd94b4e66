//! Looking through fog: for deposits round home, for the enemy's home, and for the last of the enemy.

use fieldcraft_game::{Stance, Task, Tick, Unit};
use fieldcraft_raster::Point;

use crate::baselines::pick::{is_within, least};
use crate::baselines::turn::Turn;

/// How many searchers get a new goal in one turn.
const GOALS_A_TURN: usize = 6;

/// Where `unit` is going, unless that has come into sight.
fn open_goal(unit: &Unit, turn: &Turn) -> Option<Point> {
    let Some(Task::Go { route, .. }) = turn.task(unit) else { return None };
    route.last().copied().filter(|&goal| turn.atlas.last_look(goal) != Some(turn.seen.tick))
}

/// How much a look is worth at ground that was last in sight at `last_look`.
fn staleness(last_look: Option<Tick>, turn: &Turn) -> f64 {
    let now = f64::from(turn.seen.tick);
    last_look.map_or(2.0 * now + turn.roles.horizon, |tick| now - f64::from(tick))
}

/// Sends `unit` to unseen ground near home and itself, clear of the enemy's guns.
pub(super) fn scout(unit: &Unit, turn: &mut Turn) {
    let (home, span) = (turn.atlas.home.unwrap_or(unit.position), turn.roles.span);
    let is_safe = |point: Point| !turn.atlas.is_under_guns(turn.rules, point, span / 2.0);
    let goal = open_goal(unit, turn).filter(|&goal| is_safe(goal)).or_else(|| {
        let unseen =
            turn.atlas.lookouts().filter(|&(point, last_look)| last_look.is_none() && is_safe(point));
        least(unseen.map(|(point, _)| point), |point| {
            point.distance(unit.position) + 1.5 * point.distance(home)
        })
    });
    if let Some(goal) = goal {
        turn.draft(unit);
        turn.send(unit, goal, Stance::Press);
    }
}

/// Unseen ground where the enemy's home should be, if there is any left.
pub(super) fn likely_home(turn: &Turn) -> Option<Point> {
    let guess = turn.atlas.enemy_home();
    let unseen = turn.atlas.lookouts().filter(|(_, last_look)| last_look.is_none()).map(|(point, _)| point);
    least(unseen, |point| point.distance(guess)).filter(|&point| is_within(point, guess, turn.roles.span))
}

/// Spreads `units` over the ground that has been out of sight for longest.
pub(super) fn sweep(units: &[&Unit], turn: &mut Turn) {
    let span = turn.roles.span;
    let mut goals: Vec<_> = units.iter().filter_map(|unit| open_goal(unit, turn)).collect();
    let mut idle: Vec<_> = units.iter().filter(|unit| open_goal(unit, turn).is_none()).collect();
    if idle.is_empty() {
        return;
    }
    // Each gets its turn, however many have nowhere to go.
    let first = turn.seen.tick as usize * GOALS_A_TURN % idle.len();
    idle.rotate_left(first);
    let lookouts: Vec<_> =
        turn.atlas.lookouts().map(|(point, tick)| (point, staleness(tick, turn))).collect();
    for unit in idle.into_iter().take(GOALS_A_TURN) {
        let mut best = (0.0, None);
        for &(point, staleness) in &lookouts {
            let worth = staleness / (point.distance(unit.position) + 4.0 * span);
            if worth > best.0 && !goals.iter().any(|&goal| is_within(goal, point, span)) {
                best = (worth, Some(point));
            }
        }
        if let Some(goal) = best.1 {
            goals.push(goal);
            turn.give(unit, Task::Go { route: vec![goal], arrive_at: None, stance: Stance::Engage });
        }
    }
}
