//! Who would raze the other's buildings first, if neither turned back.

use fieldcraft_game::{Kind, Unit};
use fieldcraft_raster::Point;

use super::enemy::{EnemyGroup, combined};
use super::force::Force;
use super::squad::Squad;
use crate::pick::{least, nearest};
use crate::world::situation::Situation;

/// Whether `raiders` would raze all that we must keep before `squad` razes theirs, in `share` of their time.
///
/// A race that is lost even if the squad turns back is run to the end.
pub(crate) fn would_lose_race(
    situation: &Situation,
    squad: &Squad,
    raiders: &[&EnemyGroup],
    share: f64,
) -> bool {
    let is_vital = |kind: &Kind| situation.is_vital_building(kind);
    let ours: Vec<&Unit> = situation.own_where(is_vital).collect();
    let theirs: Vec<&Unit> = situation.enemies_where(is_vital).map(|seen| &seen.unit).collect();
    let Some(main) = least(raiders.iter(), |group| -group.worth).filter(|_| !ours.is_empty()) else {
        return false;
    };
    // Fog may hide as many buildings as we have.
    let hidden =
        if situation.rules.fog { (ours.len() as f64 / theirs.len().max(1) as f64).max(1.0) } else { 1.0 };
    let way_home =
        ours.iter().map(|it| situation.survey.distance(squad.centre, it.position)).reduce(f64::min);
    let deadline =
        razing_time(situation, (&combined(raiders.iter().copied()), main.speed), main.centre, ours);
    let is_slower = theirs.is_empty()
        || hidden * razing_time(situation, (&squad.force(situation), squad.speed), squad.centre, theirs)
            > share * deadline;
    is_slower && way_home.is_some_and(|walk| walk < deadline * squad.speed)
}

/// The ticks that `force` needs to walk from `from` to each of `buildings` in turn, nearest first, and raze it.
pub(super) fn razing_time(
    situation: &Situation,
    (force, speed): (&Force, f64),
    mut from: Point,
    mut buildings: Vec<&Unit>,
) -> f64 {
    let mut time = 0.0;
    while let Some(index) = nearest(from, 0..buildings.len(), |&index| buildings[index].position) {
        let building = buildings.swap_remove(index);
        time += situation.survey.distance(from, building.position) / speed
            + f64::from(building.hit_points) / force.damage_rate(situation.rules, situation.kind(building));
        from = building.position;
    }
    time
}
