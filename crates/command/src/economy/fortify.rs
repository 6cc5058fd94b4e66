//! Chooses what to fortify the base with: a wall across its gate if the game has walls, and a tower.

use fieldcraft_game::{Kind, KindId};
use fieldcraft_schedule::Item;

use super::tech::Tech;
use crate::desires::Urge;
use crate::judge::Force;
use crate::pick::least;
use crate::sites::defences;
use crate::world::roles::{is_tower, worth};
use crate::world::situation::Situation;

/// The kinds of soldier that a tower is tried against.
const MOST_FOES: usize = 8;

/// The tower that can be built now and does best for its price, if it does better than soldiers.
pub(super) fn best_tower(situation: &Situation, tech: &Tech) -> Option<KindId> {
    let (rules, soldiers) = (situation.own_rules, &situation.roles.soldiers);
    // Each kind is met alone, since one that outranges the tower would decide any mixed fight.
    let odds = |&(id, kind): &(KindId, &Kind)| {
        let foes = soldiers.iter().filter(|&&it| situation.roles.fights_in_the_field(rules, rules.kind(it)));
        let against = |&soldier: &KindId| {
            let (mut tower, mut raiders) = (Force::default(), Force::default());
            tower.add(id, 1.0);
            raiders.add(soldier, worth(kind) / worth(rules.kind(soldier)));
            tower.odds(&raiders, situation)
        };
        let mut odds: Vec<f64> = foes.take(MOST_FOES).map(against).collect();
        odds.sort_by(f64::total_cmp);
        odds.get(odds.len() / 2).copied().unwrap_or(0.0)
    };
    let towers = rules.all_kinds().filter(|&(id, kind)| is_tower(kind) && tech.is_open(Item::Kind(id)));
    least(towers, |it| -odds(it)).filter(|it| odds(it) >= 1.0).map(|(id, _)| id)
}

/// Rises as the enemy's known army outgrows ours and our towers, and as stock lies idle.
pub(super) fn urge(situation: &Situation, tower: Option<KindId>) -> Urge {
    let (rules, settings) = (situation.rules, &situation.doctrine.defence);
    let towers = situation.own.iter().filter(|unit| is_tower(situation.kind(unit))).count();
    let Some(kind) = tower
        .or(situation.roles.wall)
        .map(|id| rules.kind(id))
        .filter(|_| towers < settings.most_towers as usize)
    else {
        return Urge::new(0.0, "there is nothing more to fortify with");
    };
    let theirs = Force::of(rules, situation.remembered_enemy_soldiers()).worth(rules);
    let ours = Force::of(rules, situation.soldiers()).worth(rules)
        + (towers + 1) as f64 * settings.tower_worth_ratio * worth(kind);
    let affordable = situation
        .stock()
        .zip(&kind.cost)
        .map(|(stock, &due)| stock / f64::from(due))
        .fold(f64::MAX, f64::min);
    let (need, wealth) = (theirs / ours, affordable / (settings.idle_tower_units * (towers + 1) as f64));
    match need >= wealth {
        true => Urge::new(
            settings.even_fortify_level * need,
            format!("what is known of their army is worth {theirs:.0}, and our defence {ours:.0}"),
        ),
        false => Urge::new(settings.even_fortify_level * wealth, "stock is lying idle"),
    }
}

/// How many more of which kinds to build.
pub(super) fn works(situation: &Situation, tech: &Tech, tower: Option<KindId>) -> Vec<(KindId, u32)> {
    let is_rising = |id: KindId| tech.count(Item::Kind(id)) as usize > situation.count(id);
    let wall = situation.roles.wall.filter(|&id| tech.is_open(Item::Kind(id)) && !is_rising(id));
    let pieces = wall.map(|id| (id, defences::for_wall(situation, id).len() as u32));
    pieces.into_iter().chain(tower.filter(|&id| !is_rising(id)).map(|id| (id, 1))).collect()
}
