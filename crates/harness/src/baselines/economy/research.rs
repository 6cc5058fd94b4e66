//! Decides which upgrades would give back more than they cost.

use std::collections::BTreeMap;

use fieldcraft_game::{KindId, Task, UpgradeId};

use super::lineup::Lineup;
use super::purse::Purse;
use super::sources::{Source, Sources};
use super::tech::{Item, Next};
use crate::baselines::roles::worth_against;
use crate::baselines::turn::Turn;

/// The horizons within which better gathering must pay for itself.
const PAYBACK: f64 = 5.0;
/// The soldiers that will gain from an upgrade, for each that there is now.
const SOLDIERS_TO_COME: f64 = 2.0;
/// How many times its price an upgrade must be worth if something else must be bought first.
const DETOUR: f64 = 2.5;
/// How many are pursued at once.
const AT_ONCE: usize = 2;

/// The best upgrades to work towards.
pub(super) fn worthwhile(sources: &Sources, lineup: &Lineup, purse: &Purse, turn: &Turn) -> Vec<UpgradeId> {
    let (rules, roles) = (turn.rules, turn.roles);
    let open: Vec<_> =
        roles.researchable.iter().copied().filter(|&id| !purse.holdings.has_researched(id)).collect();
    if open.is_empty() {
        return open;
    }
    let mut staff: BTreeMap<KindId, (f64, Vec<&Source>)> = BTreeMap::new();
    for unit in turn.own.iter().filter(|unit| turn.kind(unit).is_mobile()) {
        let (count, worked) = staff.entry(unit.kind).or_default();
        *count += 1.0;
        if let Some(Task::Gather { deposit }) = turn.task(unit) {
            worked.extend(sources.all().find(|source| source.id == *deposit));
        }
    }
    let (foes, mut trial) = (lineup.foes(turn), rules.clone());
    let mut worth_of = |upgrade: UpgradeId| -> f64 {
        let (research, done) = (rules.upgrade(upgrade), [&turn.seen.upgrades[..], &[upgrade]].concat());
        let is_changed = |id: KindId| {
            research.applies_to.contains(&id)
                || research.changes.iter().any(|it| it.applies_to(id, rules.kind(id)))
        };
        let gains = staff.iter().filter(|(id, _)| is_changed(**id)).map(|(&id, (count, worked))| {
            trial.kinds[id.0] = turn.start.rules.upgraded_kind(id, &done);
            let gain = |after: f64, before: f64| if before > 0.0 { after / before - 1.0 } else { 0.0 };
            let gathering: f64 = worked
                .iter()
                .map(|it| gain(trial.income(id, it.kind, it.walk), rules.income(id, it.kind, it.walk)))
                .sum();
            let fighting = gain(
                worth_against(rules, trial.kind(id), &foes),
                worth_against(rules, rules.kind(id), &foes),
            );
            let soldiers = if roles.is_soldier[id.0] { SOLDIERS_TO_COME * count } else { 0.0 };
            gathering * PAYBACK * roles.horizon + fighting * soldiers * roles.price(&rules.kind(id).cost)
        });
        gains.sum()
    };
    // With no room for more units, the stock has no better use.
    let bar = if turn.fullness() > 0.85 { 0.1 } else { 1.0 };
    let mut ranked = Vec::new();
    for id in open.into_iter().filter(|&id| purse.can_ever_pay(&rules.upgrade(id).cost)) {
        let ratio = worth_of(id) / roles.price(&rules.upgrade(id).cost);
        if ratio > bar
            && let Next::Buy(step) = purse.next_towards(Item::Upgrade(id), turn)
        {
            let detour = roles.price(step.cost(turn)) / roles.price(&rules.upgrade(id).cost);
            ranked
                .push((if step == Item::Upgrade(id) { ratio } else { ratio / DETOUR.max(1.0 + detour) }, id));
        }
    }
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    ranked.into_iter().filter(|&(ratio, _)| ratio > bar).take(AT_ONCE).map(|(_, id)| id).collect()
}
