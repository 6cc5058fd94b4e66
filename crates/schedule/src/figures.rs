//! The numbers that upgrades change, worked out once for each set of upgrades that a plan comes to.

use std::collections::BTreeMap;
use std::sync::Arc;

use fieldcraft_game::{Rules, UpgradeId};

use crate::model::{Model, changes_economy};

/// How many sets are kept before they are all forgotten.
const MOST_KEPT: usize = 64;
/// The most that a gatherer counts for against the one that its trade is counted in.
const GREATEST_SKILL: f64 = 2.0;

pub(crate) struct Figures {
    /// Those among the finished ones that matter, in order.
    pub upgrades: Vec<UpgradeId>,
    /// With only what [`economy_of`] keeps.
    pub rules: Rules,
    /// For each source, as it is and with a depot beside it.
    pub yields: Vec<[Yield; 2]>,
    /// For each kind that gathers, its trade and how many of that trade's gatherers it counts for.
    pub skills: Vec<Option<(usize, f64)>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Yield {
    /// What one gatherer brings in a tick.
    pub income: f64,
    /// How many gatherers one deposit keeps busy. Those who are walking leave room for others.
    pub places: f64,
}

#[derive(Clone)]
pub(crate) struct Library {
    economy: Arc<Rules>,
    kept: BTreeMap<Vec<UpgradeId>, Arc<Figures>>,
}

pub(crate) fn matters(model: &Model, upgrade: UpgradeId) -> bool {
    model.rules.upgrade(upgrade).changes.iter().any(|change| changes_economy(change.stat))
}

/// `rules` without the names, arms and tech tree, which are most of what there is to copy.
fn economy_of(rules: &Rules) -> Rules {
    let mut rules = rules.clone();
    for it in &mut rules.kinds {
        (it.name, it.made_by, it.needs, it.requires, it.site) = Default::default();
        (it.weapon, it.other_weapons, it.modes, it.armour) = Default::default();
        (it.healing, it.capturing, it.garrison) = Default::default();
    }
    for it in &mut rules.upgrades {
        (it.name, it.needs, it.requires, it.also_researched_by, it.applies_to) = Default::default();
        it.changes.retain(|change| changes_economy(change.stat));
    }
    rules
}

impl Library {
    pub fn new(model: &Model) -> Self {
        Self { economy: economy_of(&model.rules).into(), kept: BTreeMap::new() }
    }

    pub fn figures(&mut self, model: &Model, mut upgrades: Vec<UpgradeId>) -> Arc<Figures> {
        upgrades.sort();
        if self.kept.len() >= MOST_KEPT && !self.kept.contains_key(&upgrades) {
            self.kept.clear();
        }
        let work_out = |it: &Vec<_>| Arc::new(Figures::new(model, self.economy.upgraded(it), it.clone()));
        self.kept.entry(upgrades).or_insert_with_key(work_out).clone()
    }
}

impl Figures {
    fn new(model: &Model, rules: Rules, upgrades: Vec<UpgradeId>) -> Self {
        let yields: Vec<_> = (model.sources.iter())
            .map(|source| {
                let gatherer = model.trades[source.trade];
                let Some(deposit) = &rules.kind(source.kind).deposit else { return Default::default() };
                [source.walk, source.walk.min(model.walk)].map(|walk| {
                    let (income, slots) =
                        (rules.income(gatherer, source.kind, walk), f64::from(deposit.slots));
                    let kept = 1.0 - model.state.waste;
                    match source.patch {
                        _ if income <= 0.0 => Yield::default(),
                        Some(_) => Yield {
                            income: kept * income,
                            places: slots * rules.gather_rate(gatherer, source.kind) / income,
                        },
                        None => {
                            Yield { income: kept * income * deposit.efficiency(deposit.slots), places: slots }
                        }
                    }
                })
            })
            .collect();
        let skills = (rules.all_kinds())
            .map(|(id, kind)| {
                kind.gathering.as_ref()?;
                let skill_in = |trade: usize| {
                    let sources = model.sources.iter().filter(|source| source.trade == trade);
                    let ratios = sources.clone().map(|source| {
                        let [own, usual] =
                            [id, model.trades[trade]].map(|it| rules.income(it, source.kind, model.walk));
                        if usual > 0.0 { (own / usual).min(GREATEST_SKILL) } else { 0.0 }
                    });
                    (trade, ratios.sum::<f64>() / sources.count() as f64)
                };
                let own_trade =
                    model.trades.iter().position(|&gatherer| gatherer == id).map(|trade| (trade, 1.0));
                own_trade.or_else(|| (0..model.trades.len()).map(skill_in).max_by(|a, b| a.1.total_cmp(&b.1)))
            })
            .collect();
        Self { upgrades, rules, yields, skills }
    }
}
