//! What each kind is good for, and the game's scales of length and time, worked out once from the rules.

use fieldcraft_game::{Ground, Kind, KindId, Need, Rules, Tick, UpgradeId, Weapon};

use super::pick::{least, most};

/// The share of its time that a gatherer is taken to work rather than walk.
const DILIGENCE: f64 = 0.75;
/// How many times as strong as a worker a gatherer must be to count as a soldier too.
const SOLDIERLY: f64 = 1.8;
/// What a long range adds to a kind's power, as a share, since all such units can fire at once.
const RANGE_EDGE: f64 = 0.5;
/// However few of its foes can hurt a kind, it is taken to suffer this share of their fire.
const LEAST_EXPOSURE: f64 = 0.2;

#[derive(Clone, Debug)]
pub(super) struct Roles {
    pub founders: Vec<KindId>,
    /// The kinds that the player can come to make, those with the fewest steps before them first.
    pub makeable: Vec<KindId>,
    pub researchable: Vec<UpgradeId>,
    /// How many steps stand before each makeable kind.
    pub tier: Vec<u32>,
    /// The ordinary gatherer.
    pub worker: Option<KindId>,
    /// For each resource, the worker or else some other kind that gathers it.
    pub gatherer_of: Vec<Option<KindId>>,
    /// For each resource, what its gatherer brings in a tick.
    pub rates: Vec<f64>,
    /// For each kind, whether it fights by trade.
    pub is_soldier: Vec<bool>,
    /// For each kind, whether it is of use only against buildings.
    pub is_siege: Vec<bool>,
    /// What each kind counts for in a fight. The powers of a group add up.
    pub power: Vec<f64>,
    /// About how far a soldier sees, in cells. Other distances are multiples of it.
    pub span: f64,
    /// The width that every walker fits through, in cells.
    pub alley: f64,
    /// About how long a worker takes to pay for itself, in ticks. Other times are multiples of it.
    pub horizon: f64,
    /// Ticks between decisions.
    pub beat: Tick,
    /// Half the shortest time between a soldier's shots, in ticks.
    pub reload: Tick,
}

impl Roles {
    pub fn new(rules: &Rules, founders: &[KindId]) -> Self {
        let (makeable, tier, researchable) = grow_tree(rules, founders);
        let ours = || founders.iter().chain(&makeable).copied();
        let on_land = |id: &KindId| rules.kind(*id).is_mobile() && rules.speed_on(*id, Ground::Open) > 0.0;
        let walkers: Vec<_> = ours().filter(on_land).collect();
        let (worker, gatherer_of) = choose_gatherers(rules, &walkers, &tier);
        let mut rates: Vec<_> = (gatherer_of.iter().enumerate())
            .map(|(resource, kind)| kind.map_or(0.0, |kind| DILIGENCE * mean_rate(rules, kind, resource)))
            .collect();
        let usual_rate = mean(rates.iter().copied().filter(|&rate| rate > 0.0)).unwrap_or(1.0);
        rates.iter_mut().filter(|rate| **rate == 0.0).for_each(|rate| *rate = usual_rate);

        let armed: Vec<_> = walkers.iter().copied().filter(|&id| is_armed(rules.kind(id))).collect();
        let first_tier = armed.iter().filter(|&&id| Some(id) != worker).map(|id| tier[id.0]).min();
        let is_usual = |id: &KindId| first_tier.is_none_or(|first| tier[id.0] <= first.saturating_add(1));
        let usual_foes: Vec<_> = armed.iter().copied().filter(is_usual).map(|id| (id, 1.0)).collect();

        let of_walkers = |number: fn(&Kind) -> f64| walkers.iter().map(move |&id| number(rules.kind(id)));
        let alley = 2.8 * of_walkers(|kind| kind.footprint.radius()).reduce(f64::max).unwrap_or(0.5);
        let views =
            usual_foes.iter().map(|&(id, _)| rules.kind(id).sight.max(1.5 * longest_range(rules.kind(id))));
        let span = views.fold(4.0 * alley, f64::max).max(1.0);
        let reach = |kind: &Kind| 1.0 + RANGE_EDGE * (1.5 * longest_range(kind) / span).min(1.0);
        let power: Vec<_> =
            rules.kinds.iter().map(|it| reach(it) * worth_against(rules, it, &usual_foes)).collect();
        let has_regulars = armed.iter().any(|&id| rules.kind(id).gathering.is_none());
        let least_soldier = worker.filter(|_| has_regulars).map_or(0.0, |id| SOLDIERLY * power[id.0]);
        let is_soldier = (rules.all_kinds())
            .map(|(id, kind)| {
                let is_fit = kind.gathering.is_none() || power[id.0] >= least_soldier;
                kind.is_mobile() && is_armed(kind) && is_fit
            })
            .collect();
        let walls: Vec<_> = ours().filter(|&id| rules.kind(id).is_building()).map(|id| (id, 1.0)).collect();
        let is_siege = (rules.kinds.iter())
            .map(|kind| damage_to(rules, kind, &walls) > 2.0 * damage_to(rules, kind, &usual_foes))
            .collect();

        let reloads = armed.iter().filter_map(|&id| rules.kind(id).weapon.as_ref()).map(|it| it.cooldown / 2);
        let reload = reloads.min().unwrap_or(1).max(1);
        let crossing = span / mean(of_walkers(|kind| kind.speed)).unwrap_or(1.0);
        let mut roles = Self {
            founders: founders.to_vec(),
            makeable,
            researchable,
            tier,
            worker,
            gatherer_of,
            rates,
            is_soldier,
            is_siege,
            power,
            span,
            alley,
            horizon: 8.0 * crossing,
            beat: ((crossing / 8.0) as Tick).clamp(1, 1 << 16),
            reload,
        };
        if let Some(kind) = worker.map(|id| rules.kind(id)).filter(|kind| kind.build_time > 0) {
            let payback = (roles.price(&kind.cost) + 8.0 * f64::from(kind.build_time)) / 2.0;
            roles.horizon = payback.max(4.0 * crossing);
            roles.beat = roles.beat.min(kind.build_time / 8).max(1);
        }
        roles.horizon = roles.horizon.clamp(1.0, f64::from(1 << 24));
        roles
    }

    /// A cost as the ticks that one gatherer takes to earn it.
    pub fn price(&self, cost: &[u32]) -> f64 {
        cost.iter().zip(&self.rates).map(|(&amount, rate)| f64::from(amount) / rate).sum::<f64>().max(1.0)
    }
}

pub(super) fn is_armed(kind: &Kind) -> bool {
    kind.weapons_in(None).next().is_some()
}

pub(super) fn longest_range(kind: &Kind) -> f64 {
    kind.weapons_in(None).map(|weapon| weapon.range).fold(0.0, f64::max)
}

pub(super) fn damage_rate(rules: &Rules, attacker: &Kind, target: &Kind) -> f64 {
    rules.best_weapon(attacker, None, target).map_or(0.0, |(_, rate)| rate)
}

fn weighted_mean(rules: &Rules, kinds: &[(KindId, f64)], number: impl Fn(&Kind) -> f64) -> f64 {
    let total: f64 = kinds.iter().map(|(_, weight)| weight).sum();
    kinds.iter().map(|&(id, weight)| weight / total * number(rules.kind(id))).sum()
}

fn damage_to(rules: &Rules, kind: &Kind, targets: &[(KindId, f64)]) -> f64 {
    weighted_mean(rules, targets, |target| damage_rate(rules, kind, target))
}

/// The root of the damage that `kind` does to a weighted mix of `foes` before they kill it, as in Lanchester's law.
pub(super) fn worth_against(rules: &Rules, kind: &Kind, foes: &[(KindId, f64)]) -> f64 {
    let fire =
        weighted_mean(rules, foes, |foe| foe.weapons_in(None).map(Weapon::damage_rate).fold(0.0, f64::max));
    let taken = weighted_mean(rules, foes, |foe| damage_rate(rules, foe, kind));
    let exposure = if fire > 0.0 { (taken / fire).max(LEAST_EXPOSURE) } else { 1.0 };
    (damage_to(rules, kind, foes) * f64::from(kind.hit_points) / exposure).sqrt()
}

fn mean(numbers: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = numbers.fold((0.0, 0.0), |(sum, count), number| (sum + number, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// How fast `gatherer` works the deposits of `resource` that it can work.
fn mean_rate(rules: &Rules, gatherer: KindId, resource: usize) -> f64 {
    let yields = |kind: &Kind| kind.deposit.as_ref().is_some_and(|deposit| deposit.resource == resource);
    let rates =
        rules.all_kinds().filter(|(_, kind)| yields(kind)).map(|(id, _)| rules.gather_rate(gatherer, id));
    mean(rates.filter(|&rate| rate > 0.0)).unwrap_or(0.0)
}

/// The worker, and the gatherer of each resource.
fn choose_gatherers(
    rules: &Rules,
    walkers: &[KindId],
    tier: &[u32],
) -> (Option<KindId>, Vec<Option<KindId>>) {
    let resources = 0..rules.resources.len();
    let gatherers = || walkers.iter().copied().filter(|&id| rules.kind(id).gathering.is_some());
    let first_tier = gatherers().map(|id| tier[id.0]).min();
    let worker = most(gatherers().filter(|id| Some(tier[id.0]) == first_tier), |&id| {
        let trades = resources.clone().filter(|&resource| mean_rate(rules, id, resource) > 0.0).count();
        trades as f64 / (1.0 + rules.kind(id).cost.iter().copied().map(f64::from).sum::<f64>())
    });
    let gatherer_of = resources.clone().map(|resource| {
        let can_gather = |id: &KindId| mean_rate(rules, *id, resource) > 0.0;
        worker
            .filter(can_gather)
            .or_else(|| least(gatherers().filter(can_gather), |id| f64::from(tier[id.0])))
    });
    (worker, gatherer_of.collect())
}

/// The kinds that `founders` lead to, the step at which each opens, and the upgrades that they lead to.
fn grow_tree(rules: &Rules, founders: &[KindId]) -> (Vec<KindId>, Vec<u32>, Vec<UpgradeId>) {
    let (mut makeable, mut researchable) = (Vec::new(), Vec::new());
    let mut tier = vec![u32::MAX; rules.kinds.len()];
    let mut tree =
        Tree { rules, kinds: vec![false; tier.len()], upgrades: vec![false; rules.upgrades.len()] };
    founders.iter().for_each(|id| tree.kinds[id.0] = true);
    for step in 0.. {
        let kinds: Vec<_> = (rules.all_kinds())
            .filter(|(id, kind)| {
                tier[id.0] == u32::MAX
                    && kind.made_by.iter().any(|maker| tree.kinds[maker.0])
                    && kind.needs.iter().all(|need| tree.kinds[need.0])
                    && kind.requires.iter().all(|need| tree.allows(need))
            })
            .collect();
        let upgrades: Vec<_> = (rules.all_upgrades())
            .filter(|(id, upgrade)| {
                !tree.upgrades[id.0]
                    && upgrade.researchers().any(|kind| tree.kinds[kind.0])
                    && upgrade.needs.iter().all(|need| tree.upgrades[need.0])
                    && upgrade.requires.iter().all(|need| tree.allows(need))
            })
            .collect();
        if kinds.is_empty() && upgrades.is_empty() {
            break;
        }
        for (id, _) in kinds {
            (tree.kinds[id.0], tier[id.0]) = (true, step);
            makeable.push(id);
        }
        for (id, _) in upgrades {
            tree.upgrades[id.0] = true;
            researchable.push(id);
        }
    }
    (makeable, tier, researchable)
}

/// What has been found to be within reach.
struct Tree<'a> {
    rules: &'a Rules,
    kinds: Vec<bool>,
    upgrades: Vec<bool>,
}

impl Tree<'_> {
    fn allows(&self, need: &Need) -> bool {
        match need {
            Need::Kind(kind) => self.kinds[kind.0],
            Need::Upgrade(upgrade) => self.upgrades[upgrade.0],
            Need::Count { class, count } => {
                *count == 0 || self.rules.all_kinds().any(|(id, kind)| self.kinds[id.0] && kind.is(*class))
            }
            Need::Any(needs) => needs.iter().any(|need| self.allows(need)),
            Need::All(needs) => needs.iter().all(|need| self.allows(need)),
            _ => true,
        }
    }
}
