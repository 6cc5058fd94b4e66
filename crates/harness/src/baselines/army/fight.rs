//! What one unit does in a fight.

use fieldcraft_game::{Kind, Stance, Task, Unit};

use crate::baselines::pick::{is_within, nearest};
use crate::baselines::roles::{is_armed, longest_range};
use crate::baselines::turn::Turn;

pub(super) fn is_healer(kind: &Kind) -> bool {
    kind.is_mobile() && kind.healing.is_some() && !is_armed(kind)
}

/// Has `unit` fight `foe`, or whichever near it the engine finds better.
pub(super) fn engage(unit: &Unit, foe: &Unit, turn: &mut Turn) {
    if turn.style.steps_back && step_back(unit, foe, turn) {
        return;
    }
    let reach = longest_range(turn.kind(unit)) + turn.roles.alley;
    let gap = turn.gap(unit, foe);
    if turn.start.skills.picks_targets
        && turn.roles.is_soldier[foe.kind.0]
        && turn.roles.is_soldier[unit.kind.0]
    {
        let is_fighting =
            gap <= reach && matches!(turn.task(unit), Some(Task::Go { stance: Stance::Engage, .. }));
        if !is_fighting {
            turn.send(unit, foe.position, Stance::Engage);
        }
        return;
    }
    let present = match turn.task(unit) {
        Some(&Task::Attack { target }) => turn.seen.unit(target).filter(|it| turn.kind(it).is_mobile()),
        _ => None,
    };
    if present.is_none_or(|target| turn.gap(unit, target) > 1.5 * gap.max(reach)) {
        turn.give(unit, Task::Attack { target: foe.id });
    }
}

/// Takes `unit` away from `foe` for the first half of its reloading. Says whether it did.
fn step_back(unit: &Unit, foe: &Unit, turn: &mut Turn) -> bool {
    let kind = turn.kind(unit);
    let (Some(weapon), None) = (&kind.weapon, unit.mode) else { return false };
    let Some(theirs) = turn.kind(foe).weapon_in(foe.mode).map(|weapon| weapon.range) else { return false };
    let helps = unit.cooldown > weapon.cooldown / 2
        && theirs <= weapon.range
        && turn.gap(unit, foe) < theirs + kind.speed;
    if helps {
        let back = unit.position.towards(foe.position, -kind.speed * f64::from(weapon.cooldown) / 2.0);
        turn.send(unit, back, Stance::Press);
    }
    helps
}

/// Has `healer` tend the nearest of `friends` that is wounded. Says whether there is one.
pub(super) fn tend(healer: &Unit, friends: &[&Unit], turn: &mut Turn) -> bool {
    if matches!(turn.task(healer), Some(Task::Heal { .. })) {
        return true;
    }
    let needs_care = |friend: &&Unit| {
        friend.id != healer.id
            && turn.health(friend) < 0.9
            && is_within(friend.position, healer.position, turn.roles.span)
            && turn.kind(healer).can_heal(turn.kind(friend))
    };
    let patient = nearest(friends.iter().copied().filter(needs_care), healer.position);
    patient.inspect(|patient| turn.give(healer, Task::Heal { target: patient.id })).is_some()
}
