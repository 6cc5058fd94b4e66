//! A fixed build order: gatherers, then the buildings for one kind of fighter, then fighters without pause.

use std::collections::BTreeMap;

use fieldcraft_game::{Aim, Footprint, Ground, Kind, KindId, Rules, Task, Unit, UnitId};
use fieldcraft_raster::{Cell, Point};
use serde::{Deserialize, Serialize};

use super::{Baseline, Turn, is_fighter, nearest};

/// Cells left free around a new building, and between it and a deposit.
const ALLEY: f64 = 2.5;
const MINE_CLEARANCE: f64 = 9.0;
/// How far from the depot a site is sought, in cells.
const BASE_RADIUS: i32 = 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Economy {
    /// The deposits seen and not yet found spent or out of reach.
    deposits: BTreeMap<UnitId, Unit>,
    bad_sites: Vec<Point>,
}

impl Economy {
    pub fn note_failure(&mut self, task: &Task) {
        match task {
            Task::Build { site, .. } => self.bad_sites.push(*site),
            Task::Gather { deposit } => drop(self.deposits.remove(deposit)),
            _ => {}
        }
    }

    pub fn run(&mut self, turn: &mut Turn) {
        let deposits = turn.seen.units.iter().filter(|unit| turn.kind(unit).deposit.is_some());
        self.deposits.extend(deposits.map(|unit| (unit.id, unit.clone())));
        let Some(&depot) = turn.own.iter().find(|unit| turn.kind(unit).depot) else { return };
        let gatherers: Vec<_> =
            turn.own.iter().copied().filter(|unit| turn.kind(unit).gathering.is_some()).collect();
        for gatherer in &gatherers {
            if turn.task(gatherer).is_none()
                && let Some(deposit) = self.best_deposit(gatherer, depot, turn)
            {
                turn.give(gatherer, Task::Gather { deposit });
            }
        }
        if turn.start.rules.aim != Aim::Gather {
            self.spend(depot, &gatherers, turn);
        }
    }

    /// The deposit where one more gatherer has the shortest round trip, counting the wait for a slot.
    fn best_deposit(&self, gatherer: &Unit, depot: &Unit, turn: &Turn) -> Option<UnitId> {
        let kind = turn.kind(gatherer);
        let load_time = f64::from(kind.gathering.as_ref()?.load_time);
        let round_trip = |deposit: &Unit| {
            let source = turn.kind(deposit);
            let gap = source.footprint.gap(deposit.position, turn.kind(depot).footprint, depot.position);
            let task = Task::Gather { deposit: deposit.id };
            let crew = turn.tasks.values().filter(|(other, _)| *other == task).count() as f64 + 1.0;
            let slots = source.deposit.as_ref().map_or(1.0, |deposit| f64::from(deposit.slots));
            let walking = load_time + 2.0 * gap / kind.speed;
            let queueing = (crew * load_time / slots - walking).max(0.0) * crew;
            walking + queueing + crew
        };
        self.deposits
            .values()
            .min_by(|a, b| round_trip(a).total_cmp(&round_trip(b)))
            .map(|deposit| deposit.id)
    }

    fn spend(&self, depot: &Unit, gatherers: &[&Unit], turn: &mut Turn) {
        let rules = &turn.start.rules;
        let Some(fighter) = favourite_fighter(turn.style, rules) else { return };
        let (most_gatherers, most_makers) = match turn.style {
            Baseline::Rush => (10, 3),
            Baseline::Kite => (14, 2),
            _ => (18, 2),
        };
        let mut stock = unpromised_stock(turn);
        if let Some(gatherer) = gatherers.first().filter(|_| gatherers.len() < most_gatherers) {
            train(gatherer.kind, &mut stock, turn);
        }
        // Until its favourite can be made it makes the cheapest, so that it is never unarmed for long.
        let stopgap = favourite_fighter(Baseline::Rush, rules).filter(|kind| count(*kind, turn) < 4);
        let can_make = train(fighter, &mut stock, turn);
        stopgap.filter(|_| !can_make).map(|kind| train(kind, &mut stock, turn));

        let Some(&maker) = rules.kind(fighter).made_by.first() else { return };
        let mode_needs = rules.kind(fighter).modes.iter().flat_map(|mode| &mode.needs);
        let mut essentials = [&maker].into_iter().chain(&rules.kind(fighter).needs).chain(mode_needs);
        let missing = essentials.find(|kind| count(**kind, turn) == 0).copied();
        let Some(wanted) = missing.or((count(maker, turn) < most_makers).then_some(maker)) else { return };
        let wanted = first_need(wanted, turn);
        let is_ready = |need: &KindId| turn.own.iter().any(|unit| unit.kind == *need && !unit.unfinished);
        let free =
            gatherers.iter().copied().filter(|unit| !matches!(turn.task(unit), Some(Task::Build { .. })));
        if rules.kind(wanted).needs.iter().all(is_ready)
            && pay(&mut stock, rules.kind(wanted))
            && let Some(site) = self.find_site(rules.kind(wanted).footprint, depot, turn)
            && let Some(builder) = nearest(free, site)
        {
            turn.give(builder, Task::Build { kind: wanted, site });
        }
    }

    fn find_site(&self, footprint: Footprint, depot: &Unit, turn: &Turn) -> Option<Point> {
        let offsets = (-BASE_RADIUS..=BASE_RADIUS).step_by(2);
        let mut spots: Vec<_> =
            offsets.clone().flat_map(|dy| offsets.clone().map(move |dx| (dx, dy))).collect();
        spots.sort_by_key(|(dx, dy)| dx * dx + dy * dy);
        let planned = turn.tasks.values().filter_map(|(task, _)| match task {
            Task::Build { kind, site } => Some((turn.start.rules.kind(*kind).footprint, *site, ALLEY)),
            _ => None,
        });
        let buildings = turn.seen.units.iter().filter(|unit| turn.kind(unit).is_building());
        let others: Vec<_> = (buildings.map(|unit| (unit, ALLEY)))
            .chain(self.deposits.values().map(|unit| (unit, MINE_CLEARANCE)))
            .map(|(unit, gap)| (turn.kind(unit).footprint, unit.position, gap))
            .chain(planned)
            .collect();
        let half = footprint.half_size() + Point::new(ALLEY, ALLEY);
        let is_free = |site: &Point| {
            let (low, high) = ((*site - half).cell(), (*site + half).cell());
            let mut cells = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Cell::new(x, y)));
            !self.bad_sites.contains(site)
                && others.iter().all(|(other, at, gap)| footprint.gap(*site, *other, *at) >= *gap)
                && cells.all(|cell| turn.start.ground.get(cell).is_some_and(|ground| *ground != Ground::Wall))
        };
        spots.into_iter().map(|(dx, dy)| depot.position.cell().offset(dx, dy).centre()).find(is_free)
    }
}

fn favourite_fighter(style: Baseline, rules: &Rules) -> Option<KindId> {
    let liking = |kind: &Kind| match style {
        Baseline::Rush => -f64::from(kind.cost.iter().sum::<u32>()),
        Baseline::Kite => kind.weapon.as_ref().map_or(0.0, |weapon| weapon.range),
        _ => f64::from(kind.hit_points) * kind.weapon.as_ref().map_or(0.0, |weapon| weapon.damage_rate()),
    };
    let makeable = rules.all_kinds().filter(|(_, kind)| is_fighter(kind) && !kind.made_by.is_empty());
    makeable.max_by(|a, b| liking(a.1).total_cmp(&liking(b.1))).map(|(id, _)| id)
}

/// How many of `kind` the player has or is walking to build.
fn count(kind: KindId, turn: &Turn) -> usize {
    let on_its_way =
        |(task, paid): &&(Task, bool)| !paid && matches!(task, Task::Build { kind: new, .. } if *new == kind);
    turn.own.iter().filter(|unit| unit.kind == kind).count() + turn.tasks.values().filter(on_its_way).count()
}

/// `kind`, or the first thing that it needs and the player lacks.
fn first_need(kind: KindId, turn: &Turn) -> KindId {
    let rules = &turn.start.rules;
    let lacking =
        |kind: &KindId| rules.kind(*kind).needs.iter().copied().find(|need| count(*need, turn) == 0);
    std::iter::successors(Some(kind), lacking).take(rules.kinds.len()).last().unwrap_or(kind)
}

fn unpromised_stock(turn: &Turn) -> Vec<u32> {
    let mut stock = turn.seen.stock.clone();
    for (task, paid) in turn.tasks.values() {
        if let (Task::Build { kind, .. } | Task::Train { kind }, false) = (task, paid) {
            let cost = &turn.start.rules.kind(*kind).cost;
            stock.iter_mut().zip(cost).for_each(|(held, due)| *held = held.saturating_sub(*due));
        }
    }
    stock
}

fn pay(stock: &mut [u32], kind: &Kind) -> bool {
    let enough = kind.cost.iter().enumerate().all(|(resource, due)| stock.get(resource).unwrap_or(&0) >= due);
    if enough {
        stock.iter_mut().zip(&kind.cost).for_each(|(held, due)| *held -= due);
    }
    enough
}

/// Sets every idle maker of `kind` to work while the stock lasts, and says whether there is any maker.
fn train(kind: KindId, stock: &mut [u32], turn: &mut Turn) -> bool {
    let made = turn.start.rules.kind(kind);
    let makers: Vec<_> = turn
        .own
        .iter()
        .copied()
        .filter(|unit| made.made_by.contains(&unit.kind) && !unit.unfinished)
        .collect();
    for maker in &makers {
        if turn.task(maker).is_none() && pay(stock, made) {
            turn.give(maker, Task::Train { kind });
        }
    }
    !makers.is_empty()
}
