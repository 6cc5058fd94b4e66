//! Where to look next. The map is taken a sector at a time, so the answer costs little however large it is.

use fieldcraft_game::{Ground, Unit};
use fieldcraft_raster::{Grid, Point};
use fieldcraft_tactics::next_lookout;

use crate::pick::least;
use crate::world::situation::Situation;

/// The spot that best repays a walk from `from` by someone who sees `sight` cells, away from the `avoided` points.
fn next(situation: &Situation, from: Point, sight: f64, avoided: &[Point]) -> Option<Point> {
    let (memory, survey, span) = (situation.memory, situation.survey, situation.roles.span);
    let (side, seen) = memory.sector_grid();
    let is_open = |at: Point| {
        survey.ground().get(at.cell()).is_some_and(|&it| it != Ground::Wall)
            && survey.joins(from, at)
            && !situation.limits.forbids(at)
    };
    let is_avoided = |at: Point| avoided.iter().any(|point| point.distance(at) <= span.max(side));
    let grid = |fits: &dyn Fn(Point, _) -> bool| {
        Grid::from_fn(seen.width(), seen.height(), |it| fits(memory.middle_of(it), seen[it]))
    };
    let is_known = grid(&|at, seen| seen.is_some() || !is_open(at) || is_avoided(at));
    let start = memory.sector_of(from).centre();
    let lookout = next_lookout(&grid(&|_, _| true), &is_known, start, (sight / side).max(1.0)).ok().flatten();
    // From its lookout the nearest unseen sector is in view, or all but.
    let unseen = || memory.sectors().zip(is_known.values()).filter(|it| !it.1).map(|it| it.0.0);
    let fresh = lookout.and_then(|it| least(unseen(), |at| at.distance(memory.middle_of(it.at.cell()))));
    fresh.or_else(|| {
        let diagonal = 2.0 * situation.map_centre().length();
        let stale = memory.sectors().filter(|&(at, seen)| seen != Some(situation.tick) && is_open(at));
        let walk = |at: Point| situation.doctrine.scouting.walk_weight * at.distance(from) / diagonal;
        least(stale, |&(at, seen)| walk(at) - situation.staleness(seen) + f64::from(u8::from(is_avoided(at))))
            .map(|it| it.0)
    })
}

/// Where `scout` should look for the enemy: where he is likeliest to live, or at his home if the news of it is old.
pub(crate) fn for_enemy(
    situation: &Situation,
    scout: &Unit,
    from: Point,
    avoided: &[Point],
) -> Option<Point> {
    let (home, sight) =
        (situation.enemy_seat().unwrap_or(situation.opposite_home()), situation.kind(scout).sight);
    let is_old =
        situation.staleness(situation.memory.last_seen(home)) >= situation.doctrine.scouting.revisit_share;
    let is_open =
        avoided.iter().all(|at| at.distance(home) > situation.roles.span) && !situation.limits.forbids(home);
    (is_old && is_open && situation.survey.joins(from, home))
        .then_some(home)
        .or_else(|| next(situation, from, sight, avoided))
}
