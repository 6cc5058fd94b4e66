//! The rules' numbers at one point of an order, with the upgrades that are finished by then.

use fieldcraft_game::{Holdings, Kind, KindId, Rules, UpgradeId};
use fieldcraft_schedule::{Item, State, Step};

/// What a stock or the banked work may fall short by, since validators round sums of rates in different ways.
pub(super) const GRACE: f64 = 0.001;

pub(super) struct Figures {
    pub rules: Rules,
    /// The finished upgrades that change the economy.
    pub upgrades: Vec<UpgradeId>,
}

/// A kind of deposit, and what the best gatherer brings from it in a tick.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub kind: KindId,
    pub income: f64,
    /// Whether the player must have one, as it is not found wild.
    pub is_built: bool,
}

impl Figures {
    pub fn new(rules: &Rules, holdings: &Holdings) -> Self {
        let matters = |&upgrade: &UpgradeId| {
            let is_changed = |(id, kind)| !is_same_economy(kind, &rules.upgraded_kind(id, &[upgrade]));
            holdings.has_researched(upgrade) && rules.all_kinds().any(is_changed)
        };
        let upgrades: Vec<_> = rules.all_upgrades().map(|(id, _)| id).filter(matters).collect();
        Self { rules: rules.upgraded(&upgrades), upgrades }
    }

    /// By resource.
    pub fn cost(&self, step: &Step) -> Vec<f64> {
        let each = match step.item {
            Item::Kind(kind) => &self.rules.kind(kind).cost,
            Item::Upgrade(upgrade) => &self.rules.upgrade(upgrade).cost,
        };
        each.iter().map(|&amount| f64::from(amount) * f64::from(step.count)).collect()
    }

    pub fn has_mixed_gatherers(&self) -> bool {
        self.rules.kinds.iter().filter(|kind| kind.gathering.is_some()).count() > 1
    }

    /// Among the wild deposits of the `state` and the built ones of the `holdings`, as if each were beside a depot.
    pub fn best_source(&self, resource: usize, state: &State, holdings: &Holdings) -> Option<Source> {
        let rules = &self.rules;
        let depots = rules.kinds.iter().filter(|kind| kind.depot).map(|kind| kind.footprint.half_size().x);
        let short_walk = state.walk.unwrap_or_else(|| depots.fold(0.0, f64::max));
        let yields =
            |kind: KindId| rules.kind(kind).deposit.as_ref().is_some_and(|it| it.resource == resource);
        let is_listed = state.patches.iter().any(|patch| yields(patch.kind));
        let source = |(id, kind): (KindId, &Kind)| {
            let patches = state.patches.iter().filter(|patch| patch.kind == id);
            let walk = patches.clone().filter_map(|patch| patch.walk).fold(short_walk, f64::min);
            let is_wild = patches.count() > 0 || (kind.made_by.is_empty() && !is_listed);
            let incomes = rules.all_kinds().map(|(gatherer, _)| rules.income(gatherer, id, walk));
            let source = Source { kind: id, income: incomes.fold(0.0, f64::max), is_built: !is_wild };
            (is_wild || holdings.finished(id) > 0).then_some(source)
        };
        let sources = rules.all_kinds().filter(|&(id, _)| yields(id)).filter_map(source);
        sources.filter(|source| source.income > 0.0).max_by(|one, other| one.income.total_cmp(&other.income))
    }
}

fn is_same_economy(one: &Kind, other: &Kind) -> bool {
    let [one, other] = [one, other].map(|kind| {
        (
            &kind.cost,
            kind.build_time,
            kind.population,
            kind.housing,
            &kind.income,
            &kind.gathering,
            kind.speed,
        )
    });
    one == other
}
