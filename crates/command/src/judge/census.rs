//! The part of the enemy's army that fog hides.
//!
//! He is taken to raise a share of what we raise. An army of ours in his home counts what he really has, and from then
//! on he is taken to grow from that, at the pace that his gatherers allow.

use fieldcraft_game::Unit;

use super::force::Force;
use crate::world::experience::{Census, Experience};
use crate::world::roles::{is_gatherer, worth};
use crate::world::situation::Situation;

/// His soldiers who have left the place where they were seen, and those whom he has likely trained unseen.
pub(super) fn unplaced(situation: &Situation) -> Force {
    let (rules, settings) = (situation.rules, &situation.doctrine.forecast);
    let Experience { losses, census, .. } = situation.experience;
    let moved_on = situation.memory.enemies().filter(|seen| seen.moved_on).map(|seen| &seen.unit);
    let is_soldier = |unit: &&Unit| situation.roles.is_soldier(situation.kind(unit));
    let mut force = Force::of(rules, moved_on.filter(is_soldier));
    if rules.fog {
        let known = Force::of(rules, situation.enemy_soldiers()).with(&force).packed();
        let ours = Force::of(rules, situation.soldiers()).packed();
        let staleness =
            situation.staleness(situation.enemy_seat().and_then(|at| situation.memory.last_seen(at)));
        let share = settings.scouted_army_share
            + staleness * (settings.hidden_army_share - settings.scouted_army_share);
        let raised =
            census.raised[1] + share * census.pace * (ours.worth(rules) + losses[0] - census.raised[0]);
        let hidden = raised - settings.lasting_loss_share * losses[1] - known.worth(rules);
        let like = known.with(&ours.scaled(settings.mirror_share));
        force.merge(&like, hidden.max(0.0) / like.worth(rules).max(1.0));
    }
    force
}

/// Counts what he has, if an army of ours has been in his home for so long that all his soldiers would have come.
pub(super) fn take(situation: &Situation, experience: &mut Experience) {
    let (rules, doctrine, losses) = (situation.rules, situation.doctrine, experience.losses);
    let Some(seat) = situation.enemy_seat().filter(|_| rules.fog) else { return };
    let near = situation.spans(doctrine.attack.present_spans);
    let invaders = situation.soldiers().filter(|unit| unit.position.distance(seat) <= near).count();
    let since = situation.experience.invaded.unwrap_or(situation.tick);
    experience.invaded = (invaders >= doctrine.army.blind_attack_units as usize).then_some(since);
    if !experience.invaded.is_some_and(|since| situation.has_passed(doctrine.forecast.census_beats, since)) {
        return;
    }
    let hands =
        |unit: &Unit| if is_gatherer(situation.kind(unit)) { worth(situation.kind(unit)) } else { 0.0 };
    let his: f64 = situation.memory.enemies().map(|seen| hands(&seen.unit)).sum();
    let ours: f64 = situation.own.iter().map(|unit| hands(unit)).sum();
    experience.census = Census {
        raised: [
            Force::of(rules, situation.soldiers()).worth(rules) + losses[0],
            Force::of(rules, situation.remembered_enemy_soldiers()).worth(rules)
                + doctrine.forecast.lasting_loss_share * losses[1],
        ],
        pace: (his / ours.max(1.0) + doctrine.forecast.unseen_gatherer_share).min(1.0),
    };
}
