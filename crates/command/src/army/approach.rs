//! How to get at a target: by the shortest way, round the enemy, or on several axes with a common hour.

use fieldcraft_raster::Point;
use fieldcraft_tactics::{Arms, Attack, Avenue, avenues, plan_attack};

use super::bands::{Band, combined, fight_scale};
use super::squad::Squad;
use super::ways;
use crate::forecast::{Force, OPEN_GROUND};
use crate::world::situation::{Situation, least};

/// How many different ways are compared.
const AVENUES: usize = 3;
/// Another way is taken if it is this many times better.
const WORTHWHILE_GAIN: f64 = 1.15;
/// Defenders can shift to a chokepoint this many fights' widths away before a column is through it.
const COVERING_SCALES: f64 = 2.5;
/// A force splits only against a band that is this share of all the enemy known.
const MAIN_BODY_SHARE: f64 = 0.7;
/// The fewest units that go on an axis of their own.
const SMALLEST_COLUMN: u32 = 3;

pub(super) enum Approach {
    /// One way for all, and why.
    Single(Vec<Point>, String),
    Converging(Attack),
}

/// What stands in the way of a force on one route.
pub(super) struct Opposition<'a> {
    pub odds: f64,
    pub strongest: Option<&'a Band>,
    /// Whether it holds a funnel on the route.
    pub at_funnel: bool,
}

impl<'a> Opposition<'a> {
    pub fn on(situation: &Situation, force: &Force, route: &[Point], bands: &'a [Band]) -> Self {
        let from = route[0];
        let scale = fight_scale(situation);
        let meets = |band: &&Band| band.covers(route, if band.is_closing_on(from) { scale } else { 1.0 });
        let met: Vec<&Band> = bands.iter().filter(meets).collect();
        let strongest = least(met.iter().copied(), |band| -band.worth);
        let funnels = strongest.into_iter().flat_map(|band| ways::funnels_held(situation, band, from));
        let width =
            funnels.filter(|gate| ways::passes(route, gate)).map(|gate| gate.frontage).reduce(f64::min);
        let odds = force.odds_through(&combined(met), situation.rules, width.unwrap_or(OPEN_GROUND));
        Self { odds, strongest, at_funnel: width.is_some() }
    }
}

/// A better approach to `target` than `present`, if the ground offers one.
pub(super) fn better(
    situation: &Situation,
    squad: &Squad,
    present: &[Point],
    target: Point,
    bands: &[Band],
) -> Option<Approach> {
    let (force, rout) = (squad.force(situation).packed(), situation.doctrine.army.rout_odds);
    let opposed = Opposition::on(situation, &force, present, bands);
    let enemy = opposed.strongest.filter(|_| situation.doctrine.terrain && opposed.odds < rout)?;
    let scale = fight_scale(situation);
    let guards_target = situation.survey.distance(enemy.centre, target) <= COVERING_SCALES * scale;
    if guards_target && !opposed.at_funnel {
        return None;
    }
    let layers = ways::enemy_layers(situation);
    let (ground, marching) = (ways::ground(situation, &layers), squad.marching());
    let objective = if guards_target { enemy.centre } else { target };
    let found = avenues(&ground, squad.centre, objective, &marching, AVENUES).ok()?;
    let shortest = found.iter().map(|avenue| avenue.length).reduce(f64::min)?.max(1.0);
    let merit = |avenue: &Avenue| {
        Opposition::on(situation, &force, &avenue.points, bands).odds.min(rout)
            / (avenue.length / shortest).sqrt().sqrt()
    };
    let best = least(found.iter(), |avenue| -merit(avenue))?;
    let gains = merit(best) >= WORTHWHILE_GAIN * opposed.odds;
    // Columns that are apart can each be caught by any other band, and gain nothing where the odds are good.
    let can_split = situation.doctrine.massing
        && opposed.odds < situation.doctrine.army.attack_odds
        && enemy.worth >= MAIN_BODY_SHARE * bands.iter().map(|band| band.worth).sum::<f64>();
    if guards_target && can_split && (!gains || can_be_covered(situation, best, enemy)) {
        let attack =
            plan_attack(&ground, &found, &marching, Arms::new(enemy.reach, enemy.reach + 2.0), None).ok()?;
        if attack.groups.len() > 1 && attack.groups.iter().all(|group| group.units >= SMALLEST_COLUMN) {
            return Some(Approach::Converging(attack));
        }
    }
    let obstacle = if opposed.at_funnel { "holds a funnel on the other way" } else { "bars the other way" };
    let why = format!("the enemy at {} {obstacle}, at odds of {:.1} to 1", enemy.centre.cell(), opposed.odds);
    gains.then(|| Approach::Single(best.points.clone(), why))
}

/// Whether `avenue` ends in a chokepoint that `enemy` could shift to in time.
fn can_be_covered(situation: &Situation, avenue: &Avenue, enemy: &Band) -> bool {
    let entrance = avenue.chokepoints.last().and_then(|&id| situation.survey.analysis().chokepoint(id));
    entrance.is_some_and(|gate| {
        gate.frontage <= enemy.reach
            && gate.centre.centre().distance(enemy.centre) <= COVERING_SCALES * fight_scale(situation)
    })
}
