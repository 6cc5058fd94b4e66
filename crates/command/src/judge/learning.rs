//! Holds the forecast against what happens. Under the square law the enemy loses, as a share of his force, the square
//! of the odds times what we lose of ours; whatever differs from that is put down to the kinds that we had there.

use fieldcraft_game::{KindId, Unit, UnitId};
use fieldcraft_raster::Point;

use super::force::Force;
use super::forecast::OPEN_GROUND;
use super::{census, siege};
use crate::pick::centre_of;
use crate::world::experience::Experience;
use crate::world::roles::worth;
use crate::world::situation::Situation;

/// What one side's soldiers have suffered since the last look.
#[derive(Default)]
struct Harm {
    /// The worth of the hit points that are gone, and of the dead.
    taken: f64,
    dead: f64,
    wounded: Vec<Point>,
}

/// The experience, with all that has happened since it was last brought up to date.
pub(crate) fn take_in(situation: &Situation) -> Experience {
    let (rules, old) = (situation.rules, situation.experience);
    let is_soldier = |unit: &&Unit| situation.roles.is_soldier(situation.kind(unit));
    let ours: Vec<&Unit> = situation.soldiers().collect();
    let theirs: Vec<&Unit> = situation.memory.enemies().map(|seen| &seen.unit).filter(is_soldier).collect();
    let harm = [harm(situation, &old.soldiers[0], &ours), harm(situation, &old.soldiers[1], &theirs)];
    let mut new = Experience {
        exchanges: old.exchanges.clone(),
        losses: [0, 1].map(|side| old.losses[side] + harm[side].dead),
        soldiers: [&ours, &theirs]
            .map(|side| side.iter().map(|it| (it.id, it.kind, it.hit_points)).collect()),
        guests: old.guests.clone(),
        census: old.census,
        ..Experience::default()
    };
    census::take(situation, &mut new);
    siege::sound_garrisons(situation, &mut new);
    let Some(scene) = centre_of(harm.iter().flat_map(|it| &it.wounded).copied()) else { return new };
    let settings = &situation.doctrine.forecast;
    let is_there = |unit: &&Unit| unit.position.distance(scene) <= situation.spans(settings.fight_spans);
    let is_fort = |unit: &&Unit| situation.kind(unit).weapon.is_some() && !situation.kind(unit).is_mobile();
    let sides = [&ours, &theirs].map(|side| Force::of(rules, side.iter().copied().filter(is_there)));
    let worths = sides.each_ref().map(|force| force.worth(rules));
    // A building's fire is no credit to the soldiers beside it.
    if worths.contains(&0.0) || situation.observation.units.iter().filter(is_there).any(|unit| is_fort(&unit))
    {
        return new;
    }
    let odds = sides[0].odds_on_paper(&sides[1], situation, OPEN_GROUND);
    // A rout says little, and neither does a fight of a few.
    let weight = odds.min(1.0 / odds) * worths[0] / Force::of(rules, ours).worth(rules);
    let exchange = [harm[1].taken / worths[1] / odds, harm[0].taken / worths[0] * odds];
    for (kind, count) in sides[0].kinds() {
        let share = weight * count * worth(rules.kind(kind)) / worths[0];
        let sums = new.exchanges.entry(kind).or_default();
        *sums = [0, 1].map(|index| sums[index] + share * exchange[index].min(1.0));
    }
    new
}

fn harm(situation: &Situation, before: &[(UnitId, KindId, u32)], now: &[&Unit]) -> Harm {
    let mut harm = Harm::default();
    for &(id, kind, hit_points) in before {
        let kind = situation.rules.kind(kind);
        let unit = now.binary_search_by_key(&id, |unit| unit.id).ok().map(|index| now[index]);
        let lost = hit_points.saturating_sub(unit.map_or(0, |unit| unit.hit_points));
        harm.taken += worth(kind) * f64::from(lost) / f64::from(kind.hit_points.max(1));
        harm.dead += if unit.is_none() { worth(kind) } else { 0.0 };
        harm.wounded.extend(unit.filter(|_| lost > 0).map(|unit| unit.position));
    }
    harm
}
