//! What a build order starts from and aims at.

use fieldcraft_game::{Kind, KindId, Rules, RulesError, Tick};
use serde::{Deserialize, Serialize};

pub(crate) use crate::Item;

/// The most units that a goal may ask for, or a state hold of one kind.
const MOST_WANTED: u64 = 2000;
const MOST_OWNED: u32 = 1_000_000;
/// The most patches or pieces of work in a state.
const MOST_ENTRIES: usize = 1000;
/// The latest tick that is planned for.
pub(crate) const LAST_TICK: Tick = 1 << 30;

/// One player's economy at the tick from which the order counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct State {
    /// The amount of each resource. Amounts left out are 0.
    pub stock: Vec<u32>,
    /// The finished units and upgrades, and how many of each. List what can be built on, such as geysers, here too: if
    /// there is none, there is taken to be no lack of them.
    pub have: Vec<(Item, u32)>,
    /// What is paid for and not finished.
    pub under_way: Vec<Work>,
    /// The wild deposits. A resource with none listed has an endless patch of its first wild kind, by the depot.
    pub patches: Vec<Patch>,
    /// The short walks, in cells: to a building site, and from a depot to a deposit beside it. Without it, they are
    /// half as long as the widest depot is wide.
    pub walk: Option<f64>,
    /// The walk to a building site, where that is not the short walk.
    pub site_walk: Option<f64>,
    /// The most of some things that the order may lead to, counting those had and under way.
    pub limits: Vec<(Item, u32)>,
    /// Depots that cannot be put beside a patch: each a kind, and an index into `patches`.
    pub barred_depots: Vec<(KindId, usize)>,
    /// Those among `have` that take up room but do no work, such as scouts.
    pub away: Vec<(KindId, u32)>,
    /// The share of their income that gatherers lose to traffic and idling, from 0 to 0.9.
    pub waste: f64,
    /// The ticks that a new gatherer loses in walking to work, and to its loads coming in lumps.
    pub settling_time: Tick,
    /// How many of the gatherers in `have` are as yet like new ones.
    pub unsettled: u32,
}

impl State {
    /// A player with this `stock`, that has these things, and nothing under way.
    pub fn new(stock: Vec<u32>, have: Vec<(Item, u32)>) -> Self {
        Self { stock, have, ..Self::default() }
    }
}

/// Something that is paid for and not finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Work {
    /// What is being made.
    pub item: Item,
    /// How many are paid for.
    pub count: u32,
    /// The kind of the unit that is busy with it, if one is. That unit is among those that the player has.
    pub maker: Option<KindId>,
    /// Ticks until it is finished.
    pub ticks_left: Tick,
}

impl Work {
    /// One `item`, which keeps a `maker` busy for `ticks_left`.
    pub fn new(item: Item, maker: Option<KindId>, ticks_left: Tick) -> Self {
        Self { item, count: 1, maker, ticks_left }
    }
}

/// Wild deposits of one kind that lie together, such as a forest or a mineral line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Patch {
    /// Their kind.
    pub kind: KindId,
    /// How many there are, which sets how many can gather at once. Without it, any number can.
    pub count: Option<u32>,
    /// What they hold in all. Without it, they never run out.
    pub amount: Option<u32>,
    /// Cells to the nearest depot that the player has. Without it, that is a short walk.
    pub walk: Option<f64>,
}

impl Patch {
    /// So many deposits of a `kind`, as full as the rules say that they are when new, a short walk from a depot.
    pub fn new(rules: &Rules, kind: KindId, count: u32) -> Self {
        let each = rules.kinds.get(kind.0).and_then(|kind| kind.deposit.as_ref()?.amount);
        Self { kind, count: Some(count), amount: each.map(|each| each.saturating_mul(count)), walk: None }
    }
}

/// What a build order is for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Goal {
    /// To have at least so many of each, those at the start included, as soon as can be.
    Have(Vec<(Item, u32)>),
    /// To have made the army that is worth most by a tick.
    Army {
        /// The tick by which a soldier must be finished to count.
        by: Tick,
        /// What one of each kind is worth. Other kinds are worth nothing.
        worth: Vec<(KindId, f64)>,
    },
}

impl Goal {
    /// The strongest army `by` a tick, where a soldier is worth the root of its hit points times its mean damage a tick
    /// to the game's soldiers. The cheapest gatherer is no soldier, though it may be armed.
    pub fn strongest_army(rules: &Rules, by: Tick) -> Self {
        let price = |kind: &Kind| kind.cost.iter().map(|&amount| u64::from(amount)).sum::<u64>();
        let gatherers =
            rules.all_kinds().filter(|(_, kind)| kind.gathering.is_some() && !kind.made_by.is_empty());
        let worker = gatherers.min_by_key(|(_, kind)| price(kind)).map(|(id, _)| id);
        let fights = |kind: &Kind| {
            kind.is_mobile() && !kind.made_by.is_empty() && kind.weapons_in(None).next().is_some()
        };
        let soldiers: Vec<_> =
            rules.all_kinds().filter(|&(id, kind)| fights(kind) && Some(id) != worker).collect();
        let worth = soldiers.iter().map(|&(id, kind)| {
            let damage =
                soldiers.iter().filter_map(|(_, foe)| rules.best_weapon(kind, None, foe)).map(|best| best.1);
            (id, (f64::from(kind.hit_points) * damage.sum::<f64>() / soldiers.len() as f64).sqrt())
        });
        Self::Army { by, worth: worth.filter(|&(_, worth)| worth > 0.0).collect() }
    }
}

/// Why there is no build order.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScheduleError {
    /// The rules are malformed.
    #[error("bad rules: {0}")]
    Rules(#[from] RulesError),
    /// The state or the goal does not fit the rules, or is over a limit.
    #[error("{0}")]
    Input(String),
    /// It is proved that no order reaches the goal.
    #[error("the goal cannot be reached: {0}")]
    Impossible(String),
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), ScheduleError> {
    if holds { Ok(()) } else { Err(ScheduleError::Input(fault())) }
}

pub(crate) fn check(rules: &Rules, state: &State, goal: &Goal) -> Result<(), ScheduleError> {
    rules.check()?;
    let (amounts, resources) = (state.stock.len(), rules.resources.len());
    require(amounts <= resources, || format!("the stock has {amounts} amounts for {resources} resources"))?;
    let entries =
        [state.have.len(), state.under_way.len(), state.patches.len(), state.limits.len(), state.away.len()];
    require(entries.iter().all(|&count| count <= MOST_ENTRIES), || {
        format!("a state lists at most {MOST_ENTRIES} kinds, pieces of work or patches")
    })?;
    let wanted = match goal {
        Goal::Have(wanted) => wanted.clone(),
        Goal::Army { by, worth } => {
            require(*by <= LAST_TICK, || format!("tick {by} is over the limit of {LAST_TICK}"))?;
            require(worth.iter().all(|it| (0.0..=1e9).contains(&it.1)), || {
                "a worth must be from 0 to 1e9".into()
            })?;
            worth.iter().map(|&(kind, _)| (Item::Kind(kind), 0)).collect()
        }
    };
    let total: u64 = wanted.iter().map(|&(_, count)| u64::from(count)).sum();
    require(total <= MOST_WANTED, || format!("a goal asks for at most {MOST_WANTED} things, not {total}"))?;
    let work = state.under_way.iter().map(|work| (work.item, work.count));
    let makers = state.under_way.iter().filter_map(|work| work.maker);
    let kinds =
        makers.clone().chain(state.patches.iter().map(|patch| patch.kind)).map(|it| (Item::Kind(it), 0));
    let away = state.away.iter().map(|&(kind, count)| (Item::Kind(kind), count));
    let kinds = kinds.chain(away).chain(state.limits.iter().map(|&(item, _)| (item, 0)));
    require((0.0..=0.9).contains(&state.waste), || "waste must be from 0 to 0.9".into())?;
    for (item, count) in state.have.iter().copied().chain(wanted).chain(work).chain(kinds) {
        require(item.is_in(rules), || format!("the rules have no {item:?}"))?;
        let most = if let Item::Upgrade(_) = item { 1 } else { MOST_OWNED };
        require(count <= most, || format!("there can be at most {most} of {}", item.name(rules)))?;
    }
    for maker in makers.clone() {
        let owned: u32 = state.have.iter().filter(|it| it.0 == Item::Kind(maker)).map(|it| it.1).sum();
        require(makers.clone().filter(|&it| it == maker).count() <= owned as usize, || {
            format!("more of {} are busy than the player has", rules.kind(maker).name)
        })?;
    }
    require(state.under_way.iter().all(|work| work.ticks_left <= LAST_TICK), || {
        format!("work under way has at most {LAST_TICK} ticks left")
    })?;
    for patch in &state.patches {
        let kind = rules.kind(patch.kind);
        require(kind.deposit.is_some(), || format!("{} is no deposit", kind.name))?;
    }
    let mut walks =
        state.patches.iter().filter_map(|patch| patch.walk).chain(state.walk).chain(state.site_walk);
    require(walks.all(|walk| (0.0..=65_536.0).contains(&walk)), || {
        "a walk must be from 0 to 65536 cells".into()
    })
}
