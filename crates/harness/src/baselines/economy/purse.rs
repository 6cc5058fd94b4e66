//! Pays for things in the order that they are asked for. What it cannot pay for yet, it saves for.

use fieldcraft_game::{Holdings, KindId, MakerFate, Population, Task, Tick, Unit, UpgradeId};
use fieldcraft_raster::Point;

use super::sites::Plots;
use super::sources::Sources;
use super::tech::{Item, Next, Tech};
use crate::baselines::pick::least;
use crate::baselines::turn::Turn;

/// The stock that gathering aims at, as a share of what will be spent in a horizon.
const CUSHION: f64 = 0.6;

pub(super) struct Purse<'a> {
    pub sources: &'a Sources,
    /// With all that has been ordered.
    pub holdings: Holdings,
    /// With all that has been ordered, if the game counts it.
    pub population: Option<Population>,
    paused: &'a mut Vec<(Item, Tick)>,
    /// What is neither spent nor promised.
    stock: Vec<f64>,
    /// What is being saved.
    saved: Vec<f64>,
    /// What the makers will use in the next horizon.
    foreseen: Vec<f64>,
    /// For each resource, whether more can be had.
    yields: Vec<bool>,
}

fn add(amounts: &mut [f64], cost: &[u32], times: f64) {
    amounts.iter_mut().zip(cost).for_each(|(amount, &due)| *amount += times * f64::from(due));
}

impl<'a> Purse<'a> {
    pub fn new(turn: &Turn, sources: &'a Sources, paused: &'a mut Vec<(Item, Tick)>) -> Self {
        let (rules, resources) = (turn.rules, turn.rules.resources.len());
        let mut holdings = Holdings::new(rules, &turn.seen.upgrades);
        for unit in &turn.own {
            if unit.unfinished { holdings.begin(rules, unit.kind, 1) } else { holdings.add(rules, unit.kind) }
        }
        let mut stock = vec![0.0; resources];
        add(&mut stock, &turn.seen.stock, 1.0);
        for (task, paid) in turn.tasks.values() {
            let Some((item, count)) = Item::ordered_by(task) else { continue };
            if !paid {
                add(&mut stock, item.cost(turn), -f64::from(count));
            }
            // A building that is paid for is on the map already.
            if let Item::Kind(kind) = item
                && !(*paid && matches!(task, Task::Build { .. }))
            {
                holdings.begin(rules, kind, count);
            }
        }
        let population = match (holdings.population(rules), turn.seen.population) {
            (Some(ours), Some(told)) => Some(Population::new(ours.used.max(told.used), told.room)),
            (ours, told) => told.or(ours),
        };
        let (saved, foreseen) = (vec![0.0; resources], vec![0.0; resources]);
        let yields = (0..resources).map(|resource| sources.yields(resource, turn)).collect();
        Self { sources, holdings, population, paused, stock, saved, foreseen, yields }
    }

    /// How much of each resource is lacking. If none is, it is what goes fastest.
    pub fn into_demand(self) -> Vec<f64> {
        let lack = |resource: usize| {
            let (due, stock) =
                (self.saved[resource] + CUSHION * self.foreseen[resource], self.stock[resource]);
            (due - stock).max(0.0) + 0.05 * due * due / (due + stock.max(0.0) + 1.0)
        };
        (0..self.stock.len()).map(lack).collect()
    }

    /// Notes that so many of something will be bought in the next horizon.
    pub fn foresee(&mut self, cost: &[u32], count: f64) {
        add(&mut self.foreseen, cost, count);
    }

    pub fn next_towards(&self, item: Item, turn: &Turn) -> Next {
        Tech::new(turn, &self.holdings, self.paused).towards(item)
    }

    /// Whether nothing but its cost stands before `kind`.
    pub fn is_open(&self, kind: KindId, turn: &Turn) -> bool {
        self.next_towards(Item::Kind(kind), turn) == Next::Buy(Item::Kind(kind))
    }

    /// Whether `cost` can be paid now or some day.
    pub fn can_ever_pay(&self, cost: &[u32]) -> bool {
        cost.iter().enumerate().all(|(index, &due)| self.yields[index] || self.stock[index] >= f64::from(due))
    }

    /// Whether the stock of `resource` would not pay for the dearest thing that costs it.
    pub fn is_short_of(&self, resource: usize, turn: &Turn) -> bool {
        let kinds = turn.roles.makeable.iter().map(|&kind| Item::Kind(kind));
        let items = kinds.chain(turn.roles.researchable.iter().map(|&upgrade| Item::Upgrade(upgrade)));
        items
            .filter_map(|item| item.cost(turn).get(resource))
            .any(|&due| f64::from(due) > self.stock[resource])
    }

    /// The ticks that one gatherer took to earn the stock of `resource`.
    pub fn wealth_in(&self, resource: usize, turn: &Turn) -> f64 {
        self.stock[resource] / turn.roles.rates[resource]
    }

    /// How many times `cost` can be paid from what is not being saved.
    pub fn affords(&self, cost: &[u32]) -> u32 {
        let due = cost.iter().enumerate().filter(|(_, due)| **due > 0);
        let times =
            due.map(|(index, &due)| ((self.stock[index] - self.saved[index]) / f64::from(due)) as u32);
        times.min().unwrap_or(u32::MAX)
    }

    /// Buys `item`, or else the next thing on the way to it.
    pub fn pursue(&mut self, item: Item, turn: &mut Turn) -> Next {
        let next = self.next_towards(item, turn);
        match next {
            Next::Buy(step) if !self.can_ever_pay(step.cost(turn)) => return Next::Never,
            Next::Buy(step) => drop(self.buy(step, 1, None, turn)),
            _ => {}
        }
        next
    }

    /// Orders up to `most` of an `item` that lacks nothing, `near` a point if it is built. Says how many it ordered.
    pub fn buy(&mut self, item: Item, most: u32, near: Option<Point>, turn: &mut Turn) -> u32 {
        let cost = item.cost(turn);
        let wanted = most.min(self.room_for(item, turn));
        let order = match (wanted.min(self.affords(cost)), item) {
            (0, _) => None,
            (_, Item::Upgrade(upgrade)) => {
                idle_researcher(upgrade, turn).map(|it| (it, Task::Research { upgrade }))
            }
            (count, Item::Kind(kind)) => train(kind, count, turn).or_else(|| self.build(kind, near, turn)),
        };
        let Some((maker, task)) = order else {
            if wanted > 0 && self.can_ever_pay(cost) && !self.paused.iter().any(|it| it.0 == item) {
                add(&mut self.saved, cost, 1.0);
            }
            return 0;
        };
        let count = Item::ordered_by(&task).map_or(1, |(_, count)| count);
        add(&mut self.stock, cost, -f64::from(count));
        if let Item::Kind(kind) = item {
            self.holdings.begin(turn.rules, kind, count);
            let room = room_taken(kind, turn).saturating_mul(count);
            self.population.iter_mut().for_each(|it| it.used = it.used.saturating_add(room));
        }
        turn.give(maker, task);
        count
    }

    /// How many of `item` the population and its limit allow.
    fn room_for(&self, item: Item, turn: &Turn) -> u32 {
        let Item::Kind(kind) = item else { return 1 };
        let by_room = self.population.and_then(|it| it.free().checked_div(room_taken(kind, turn)));
        let by_limit =
            self.holdings.left_of_limit(turn.rules, kind) / turn.rules.kind(kind).siblings.saturating_add(1);
        by_room.unwrap_or(u32::MAX).min(by_limit)
    }

    fn build<'t>(&mut self, id: KindId, near: Option<Point>, turn: &Turn<'t>) -> Option<(&'t Unit, Task)> {
        let kind = turn.rules.kind(id);
        let builders = free_builders(&kind.made_by, turn);
        if builders.is_empty() {
            return None;
        }
        let plots = Plots::new(self.sources, turn);
        let site =
            near.map_or_else(|| plots.usual_site(id), |near| plots.site_near(id, near, turn.roles.span));
        let Some(site) = site else {
            self.paused.push((Item::Kind(id), turn.seen.tick + (turn.roles.horizon / 2.0) as Tick));
            return None;
        };
        Some((nearest_builder(builders, site, turn)?, Task::Build { kind: id, site }))
    }
}

fn room_taken(kind: KindId, turn: &Turn) -> u32 {
    let kind = turn.rules.kind(kind);
    kind.population.saturating_mul(kind.siblings.saturating_add(1))
}

/// The finished buildings that have nothing to do.
pub(super) fn idle_makers<'a>(turn: &Turn<'a>) -> impl Iterator<Item = &'a Unit> {
    turn.own
        .iter()
        .copied()
        .filter(|unit| !turn.kind(unit).is_mobile() && !unit.unfinished && turn.task(unit).is_none())
}

pub(super) fn idle_researcher<'t>(upgrade: UpgradeId, turn: &Turn<'t>) -> Option<&'t Unit> {
    let researches = |unit: &&Unit| turn.rules.upgrade(upgrade).researchers().any(|kind| kind == unit.kind);
    idle_makers(turn).chain(turn.free_units()).find(researches)
}

/// Gives the work to a maker that is not needed for workers, if there is one.
fn train<'t>(id: KindId, count: u32, turn: &Turn<'t>) -> Option<(&'t Unit, Task)> {
    let kind = turn.rules.kind(id);
    let makes_workers =
        |unit: &Unit| turn.roles.worker.is_some_and(|it| turn.rules.kind(it).made_by.contains(&unit.kind));
    let maker = idle_makers(turn)
        .filter(|unit| kind.made_by.contains(&unit.kind))
        .min_by_key(|it| makes_workers(it))?;
    let batch =
        kind.batch.filter(|_| kind.maker != MakerFate::UsedUp).map_or(1, |batch| batch.most).min(count);
    Some((
        maker,
        if batch > 1 { Task::TrainMany { kind: id, count: batch } } else { Task::Train { kind: id } },
    ))
}

/// The free units of some `kinds` that are not building or mending.
pub(super) fn free_builders<'t>(kinds: &[KindId], turn: &Turn<'t>) -> Vec<&'t Unit> {
    let is_free = |unit: &&Unit| !matches!(turn.task(unit), Some(Task::Build { .. } | Task::Repair { .. }));
    turn.free_units().into_iter().filter(|unit| kinds.contains(&unit.kind)).filter(is_free).collect()
}

/// One with nothing to do counts as nearer.
pub(super) fn nearest_builder<'t>(builders: Vec<&'t Unit>, site: Point, turn: &Turn) -> Option<&'t Unit> {
    least(builders, |unit| {
        unit.position.distance(site) + if turn.task(unit).is_some() { turn.roles.span } else { 0.0 }
    })
}
