//! Does by orders what the engine's units will not do by themselves: pick targets, focus fire, and step back from a
//! shorter weapon while they reload.

use fieldcraft_game::{Stance, Task, Unit, UnitId, Weapon};
use fieldcraft_raster::{Point, SpatialHash};

use crate::blackboard::Blackboard;
use crate::judge::{Contact, Squad, share_on_the_move};
use crate::pick::least;
use crate::world::situation::Situation;

/// The most enemies that one unit chooses among.
const MOST_CHOICES: usize = 32;

/// An enemy near one of ours.
struct Foe<'a> {
    index: usize,
    unit: &'a Unit,
    gap: f64,
    /// Our unit's best weapon against it with its damage a tick, and the like the other way.
    ours: Option<(&'a Weapon, f64)>,
    theirs: Option<(&'a Weapon, f64)>,
}

/// Overrides the orders of those in `squad` who are in a fight.
pub(super) fn direct(situation: &Situation, squad: &Squad, contact: &Contact, board: &mut Blackboard) {
    let (skills, settings, rules) = (situation.skills, &situation.doctrine.skirmish, situation.own_rules);
    let (aims, steps_back) =
        (!skills.picks_targets || settings.focus && !skills.focuses_fire, settings.kite && !skills.kites);
    if !aims && !steps_back {
        return;
    }
    let in_sight =
        situation.enemies_where(|kind| kind.is_mobile()).filter(|seen| seen.tick == situation.tick);
    let enemies: Vec<&Unit> = in_sight.map(|seen| &seen.unit).collect();
    let near = SpatialHash::new(
        &enemies.iter().map(|it| it.position).enumerate().collect::<Vec<_>>(),
        contact.reach,
    );
    // What each enemy will have left once the shots that are given out have landed.
    let mut health: Vec<f64> = enemies.iter().map(|unit| unit.hit_points.into()).collect();
    let mut indices = Vec::new();
    for unit in &squad.members {
        let kind = rules.kind(unit.kind);
        let Some(range) = kind.weapons_in(unit.mode).map(|weapon| weapon.range).reduce(f64::max) else {
            continue;
        };
        let notice = if skills.picks_targets {
            range + 2.0 * squad.radius + situation.roles.body
        } else {
            range + situation.roles.span
        };
        indices.clear();
        near.near(unit.position, notice, |index| indices.push(index));
        if indices.len() > MOST_CHOICES {
            let distance = |&index: &usize| enemies[index].position.distance(unit.position);
            indices.select_nth_unstable_by(MOST_CHOICES, |a, b| distance(a).total_cmp(&distance(b)));
        }
        let foe = |&index: &usize| {
            let (other, its) = (enemies[index], situation.kind(enemies[index]));
            let gap = kind.footprint.gap(unit.position, its.footprint, other.position);
            Foe {
                index,
                unit: other,
                gap,
                ours: rules.best_weapon(kind, unit.mode, its),
                theirs: rules.best_weapon(its, other.mode, kind),
            }
        };
        let foes: Vec<Foe> = indices.iter().take(MOST_CHOICES).map(foe).collect();
        if let Some(spot) = step_back(situation, unit, &foes).filter(|_| steps_back) {
            board
                .roster
                .order(unit.id, Task::Go { route: vec![spot], arrive_at: None, stance: Stance::Press });
        } else if let Some(target) = aims.then(|| aim(situation, unit, &foes, &mut health, board)).flatten() {
            board.roster.order(unit.id, Task::Attack { target });
        }
    }
}

/// The enemy in range whose death takes most fire off us for the shots that it costs, and who is not doomed already.
fn aim(
    situation: &Situation,
    unit: &Unit,
    foes: &[Foe],
    health: &mut [f64],
    board: &Blackboard,
) -> Option<UnitId> {
    let settings = &situation.doctrine.skirmish;
    let armed = || foes.iter().filter_map(|foe| Some((foe, foe.ours?)));
    let in_range = armed().filter(|(foe, (weapon, _))| {
        (weapon.min_range..=weapon.range).contains(&foe.gap.max(0.0))
            && situation.can_fire(unit.position, foe.unit.position)
    });
    let merit = |&(foe, (_, rate)): &(&Foe, (&Weapon, f64))| {
        let its = situation.kind(foe.unit);
        let danger = its.weapon_in(foe.unit.mode).map_or(0.0, Weapon::damage_rate)
            + its.healing.as_ref().map_or(0.0, |it| it.rate);
        let is_present = board.roster.task(unit.id) == Some(&Task::Attack { target: foe.unit.id });
        let loyalty = if is_present { settings.loyalty_ratio } else { 1.0 };
        if health[foe.index] > 0.0 {
            -loyalty * (danger + f64::EPSILON) * rate / health[foe.index]
        } else {
            foe.gap
        }
    };
    let chased = || least(armed().filter(|_| !situation.skills.picks_targets), |it| it.0.gap);
    let (foe, (weapon, rate)) = least(in_range, merit).or_else(chased)?;
    health[foe.index] -= settings.sure_share * rate * f64::from(weapon.cooldown);
    Some(foe.unit.id)
}

/// Where to go while it reloads, if one that it outranges is about to reach it.
fn step_back(situation: &Situation, unit: &Unit, foes: &[Foe]) -> Option<Point> {
    let (kind, settings) = (situation.own_rules.kind(unit.kind), &situation.doctrine.skirmish);
    let (speed, round) =
        (kind.speed_in(unit.mode), f64::from(situation.ticks(situation.doctrine.army.reaction_beats)));
    let weapon = kind.weapon_in(unit.mode).filter(|weapon| share_on_the_move(weapon) > 0.0 && speed > 0.0)?;
    let is_closing_in = |foe: &&Foe| {
        let pace = situation.kind(foe.unit).speed_in(foe.unit.mode);
        foe.theirs.is_some_and(|(theirs, _)| {
            let safe = theirs.range
                + pace * (round + f64::from(unit.cooldown))
                + settings.margin_share * (weapon.range - theirs.range);
            theirs.range + situation.roles.body < weapon.range
                && foe.gap < safe.min(weapon.range - speed * round / 2.0)
        })
    };
    // An engine that reports no reloading may not let a unit fire as it walks.
    let chaser = least(foes.iter().filter(is_closing_in).filter(|_| unit.cooldown > 0), |foe| foe.gap)?;
    let away =
        (unit.position - chaser.unit.position).direction() * (2.0 * speed * round + situation.roles.body);
    let across = Point::new(-away.y, away.x);
    let ways = [away, (away + across) * 0.7, (away - across) * 0.7, across, across * -1.0];
    let is_open =
        |&spot: &Point| kind.movement.flies || situation.survey.router().is_clear(unit.position, spot, 0.0);
    ways.into_iter()
        .map(|way| unit.position + way)
        .filter(|spot| situation.survey.ground().contains(spot.cell()))
        .find(is_open)
}
