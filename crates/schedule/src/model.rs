//! A problem in the form that the search works on: what can be bought, where resources come from, and who gathers them.

mod reach;

use fieldcraft_game::{Holdings, Kind, KindId, Need, Rules, Stat, Tick};

use crate::outlook::Appraiser;
use crate::problem::{Goal, Item, Patch, ScheduleError, State};

/// Says that something can never be had.
pub(crate) const NEVER: u32 = u32::MAX;

/// One purchase in a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Purchase {
    /// An index into [`Model::offers`].
    pub offer: u32,
    /// The units in a batch, or the builders on a site.
    pub size: u32,
}

/// One thing that can be bought.
#[derive(Clone)]
pub(crate) struct Offer {
    pub item: Item,
    /// For a depot, the source that it is put beside.
    pub beside: Option<usize>,
    /// Who can make it, those that are least missed first.
    pub makers: Vec<KindId>,
    /// All that must hold first, but for a maker.
    pub needs: Vec<Need>,
    /// The greatest size of a purchase.
    pub largest: u32,
    /// Whether a size is of a batch, and not of a crew.
    pub is_batched: bool,
    /// The round in which it comes within reach, or [`NEVER`]. What it needs is in earlier rounds.
    pub tier: u32,
    /// The most that the state allows.
    pub most: u32,
}

/// A patch, or all the deposits of one kind that the player builds.
#[derive(Clone)]
pub(crate) struct Source {
    pub kind: KindId,
    pub resource: usize,
    /// `None` for built ones.
    pub patch: Option<Patch>,
    /// The index of that patch in the state, unless it is only assumed.
    pub listed: Option<usize>,
    /// Cells to a depot, until one is put beside it.
    pub walk: f64,
    /// An index into [`Model::trades`].
    pub trade: usize,
}

#[derive(Clone)]
pub(crate) struct Model {
    pub rules: Rules,
    pub state: State,
    pub goal: Goal,
    /// Each kind, then each upgrade, then each depot beside each far source.
    pub offers: Vec<Offer>,
    pub sources: Vec<Source>,
    /// The gatherers in whose ticks work is counted. Most games have one, who can gather everything.
    pub trades: Vec<KindId>,
    /// The short walk, in cells.
    pub walk: f64,
    /// What the player has at the start, without the work under way.
    pub holdings: Holdings,
    /// For each resource, the round in which more of it comes within reach, or [`NEVER`].
    pub resource_tiers: Vec<u32>,
    /// For each offer, how many the goal asks for, or what one is worth to it.
    pub wanted: Vec<f64>,
    pub outlook: Option<Appraiser>,
}

pub(crate) fn changes_economy(stat: Stat) -> bool {
    use Stat::*;
    matches!(
        stat,
        Cost | BuildTime | Population | Housing | Income | Load | GatherRate | Speed | Slots | Amount | Limit
    )
}

fn total(cost: &[u32]) -> u64 {
    cost.iter().map(|&amount| u64::from(amount)).sum()
}

impl Model {
    pub fn new(rules: &Rules, state: &State, goal: &Goal) -> Result<Self, ScheduleError> {
        crate::problem::check(rules, state, goal)?;
        let mut holdings = Holdings::new(rules, &[]);
        for &(item, count) in state.have.iter().filter(|it| it.1 > 0) {
            match item {
                Item::Kind(kind) => (0..count).for_each(|_| holdings.add(rules, kind)),
                Item::Upgrade(upgrade) => holdings.research(upgrade),
            }
        }
        let depots = rules.kinds.iter().filter(|kind| kind.depot).map(|kind| kind.footprint.half_size().x);
        let mut model = Self {
            rules: rules.clone(),
            state: state.clone(),
            goal: goal.clone(),
            offers: offers(rules),
            sources: Vec::new(),
            trades: Vec::new(),
            walk: state.walk.unwrap_or_else(|| depots.fold(0.0, f64::max)),
            holdings,
            resource_tiers: Vec::new(),
            wanted: Vec::new(),
            outlook: None,
        };
        for &(item, most) in &state.limits {
            let offer = model.offer_of(item) as usize;
            model.offers[offer].most = model.offers[offer].most.min(most);
        }
        // Who gathers depends on what can be made, and what can be paid for on who gathers.
        model.find_tiers(false);
        model.find_sources();
        model.find_tiers(true);
        model.offer_depots();
        model.wanted = vec![0.0; model.offers.len()];
        let wanted: Vec<_> = match goal {
            Goal::Have(wanted) => wanted.iter().map(|&(item, count)| (item, f64::from(count))).collect(),
            Goal::Army { worth, .. } => {
                worth.iter().map(|&(kind, worth)| (Item::Kind(kind), worth)).collect()
            }
        };
        for (item, amount) in wanted {
            let offer = model.offer_of(item) as usize;
            model.wanted[offer] = model.wanted[offer].max(amount);
        }
        Ok(model)
    }

    pub fn offer_of(&self, item: Item) -> u32 {
        match item {
            Item::Kind(kind) => kind.0 as u32,
            Item::Upgrade(upgrade) => (self.rules.kinds.len() + upgrade.0) as u32,
        }
    }

    pub fn offer(&self, offer: u32) -> &Offer {
        &self.offers[offer as usize]
    }

    pub fn tier(&self, item: Item) -> u32 {
        self.offer(self.offer_of(item)).tier
    }

    pub fn cost(&self, item: Item) -> &[u32] {
        item.cost(&self.rules)
    }

    /// The sum of the amounts that `item` costs.
    pub fn price(&self, item: Item) -> u64 {
        total(self.cost(item))
    }

    /// How many units `purchase` pays for.
    pub fn count(&self, purchase: Purchase) -> u32 {
        if self.offer(purchase.offer).is_batched { purchase.size } else { 1 }
    }

    /// The tick after which nothing counts, if the goal has one.
    pub fn deadline(&self) -> Option<Tick> {
        if let Goal::Army { by, .. } = self.goal { Some(by) } else { None }
    }

    /// How many of `item` the player has at the start, or has paid for.
    pub fn at_start(&self, item: Item) -> u32 {
        let litter = item.litter(&self.rules);
        let coming = self.state.under_way.iter().map(|work| (work.item, work.count.saturating_mul(litter)));
        let all = self.state.have.iter().copied().chain(coming);
        all.filter(|it| it.0 == item).fold(0, |sum, it| sum.saturating_add(it.1))
    }

    /// How many things the goal names.
    pub fn goal_size(&self) -> usize {
        if let Goal::Have(wanted) = &self.goal { wanted.iter().map(|it| it.1 as usize).sum() } else { 0 }
    }

    /// The kinds that can be made.
    pub fn makeable(&self) -> impl Iterator<Item = (KindId, &Kind)> + Clone {
        self.rules.all_kinds().filter(|(id, _)| self.offers[id.0].tier != NEVER)
    }

    /// Whether loads from `source` must be carried to a depot.
    pub fn is_carried(&self, source: &Source) -> bool {
        self.rules.kind(self.trades[source.trade]).gathering.as_ref().is_some_and(|it| !it.straight_to_stock)
    }
}

fn offers(rules: &Rules) -> Vec<Offer> {
    let trains_gatherers = |maker: KindId| {
        rules.kinds.iter().any(|kind| kind.gathering.is_some() && kind.made_by.first() == Some(&maker))
    };
    let is_missed: Vec<_> =
        rules.all_kinds().map(|(id, kind)| kind.gathering.is_some() || trains_gatherers(id)).collect();
    let offer = |item: Item| {
        let mut makers = item.makers(rules);
        makers.sort_by_key(|maker| is_missed[maker.0]);
        let needs = item.needs(rules);
        Offer {
            item,
            beside: None,
            makers,
            needs,
            largest: 1,
            is_batched: false,
            tier: NEVER,
            most: u32::MAX,
        }
    };
    let kinds = rules.all_kinds().map(|(id, kind)| {
        let is_built = kind.made_by.iter().any(|&maker| rules.kind(maker).is_mobile());
        let scaling = if is_built { kind.crew } else { kind.batch };
        Offer {
            largest: scaling.map_or(1, |scaling| scaling.most.min(64)),
            is_batched: !is_built,
            ..offer(Item::Kind(id))
        }
    });
    kinds.chain(rules.all_upgrades().map(|(id, _)| offer(Item::Upgrade(id)))).collect()
}
