//! What each known deposit would yield, and so what any number of gatherers would bring in.

use fieldcraft_game::{Gathering, Kind, KindId, Unit, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::roles::{is_gatherer, worth};
use crate::situation::{Situation, least, nearest};

/// A gatherer is worth training if it repays its cost this many times in a deposit's life.
const LEAST_RETURN: f64 = 2.0;
/// However long the walk, traffic limits a deposit to this many gatherers for each slot.
const MOST_PER_SLOT: f64 = 4.0;
/// A seat that would empty its deposit too soon is filled after the others.
const SURPLUS_APPEAL: f64 = 0.75;
/// The gatherers that dig through a deposit, and an appeal beyond any yield.
const DIGGERS: usize = 2;
const DIGGING_APPEAL: f64 = 1e9;
/// The gatherers that are added to a crew for the sake of a new field, up to the size at which one is not missed.
const PIONEERS: usize = 2;
const SMALL_CREW: usize = 7;
const MAX_SEATS: usize = 400;

/// A deposit from which loads can be carried to one of our depots.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Mine {
    pub id: UnitId,
    pub at: Point,
    /// An open point beside it, on the depot's side.
    pub stand: Point,
    pub resource: usize,
    pub amount: f64,
    /// Ticks to walk from the depot.
    pub walk: f64,
    /// What a lone gatherer brings in a tick.
    rate: f64,
    /// The gatherers that it can keep busy.
    seats: usize,
    /// The gatherers that are worth training for it.
    useful_seats: f64,
    crowding: f64,
    /// Whether it is to be emptied whatever it yields, to open a way.
    pub is_in_the_way: bool,
}

impl Mine {
    /// What one more gatherer brings in a tick, when `taken` are there already.
    fn seat_rate(&self, taken: usize) -> f64 {
        let crowded = self.crowding * taken as f64 / self.seats as f64;
        if taken < self.seats { self.rate * (1.0 - crowded).max(0.1) } else { 0.0 }
    }

    /// How good the next seat is.
    pub fn appeal(&self, taken: usize) -> f64 {
        if self.is_in_the_way && taken < DIGGERS && (taken as f64) < self.amount {
            return DIGGING_APPEAL;
        }
        self.seat_rate(taken) * if (taken as f64) < self.useful_seats.round() { 1.0 } else { SURPLUS_APPEAL }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Income {
    pub mines: Vec<Mine>,
    /// The gatherers that are worth having.
    pub wanted: usize,
    /// The gatherers that there are.
    pub gatherers: usize,
    /// For each number of gatherers from 0, what they bring in a tick of each resource.
    curve: Vec<Vec<f64>>,
}

impl Income {
    /// The income from the depots that stand, and from one more at `new_depot`.
    pub fn survey(situation: &Situation, new_depot: Option<Point>) -> Self {
        let gatherers = situation.own_where(is_gatherer).count();
        let standing = situation.own_where(|kind| kind.depot).map(|unit| (unit.kind, unit.position));
        let depots: Vec<(KindId, Point)> = standing.chain(situation.roles.depot.zip(new_depot)).collect();
        let rivals: Vec<Point> =
            situation.enemies_where(|kind| kind.depot).map(|seen| seen.unit.position).collect();
        let gatherer = situation.roles.gatherer.map(|id| situation.rules.kind(id));
        let mine = |deposit: &Unit| {
            let &depot = nearest(deposit.position, depots.iter(), |(_, at)| *at)?;
            let distance = depot.1.distance(deposit.position);
            let is_theirs = rivals.iter().any(|rival| 2.0 * rival.distance(deposit.position) < distance);
            if is_theirs { None } else { assay(situation, gatherer?, depot, deposit) }
        };
        let mines: Vec<Mine> = situation.memory.deposits().filter_map(mine).collect();
        // Deposits too small for a gatherer each may be worth one between them.
        let seats = || mines.iter().map(|mine| mine.useful_seats);
        let useful = seats().sum::<f64>().max(seats().map(f64::round).sum()).min(MAX_SEATS as f64);
        let wanted = (useful * situation.doctrine.economy.effort.min(1.0)).round() as usize;
        let wanted = wanted.max(usize::from(!mines.is_empty()));
        // A plan may train gatherers ahead of need.
        let most = (2 * wanted).max(gatherers).max(mines.len()).min(MAX_SEATS);
        let curve = fill_seats(&mines, situation.rules.resources.len(), most);
        Self { mines, wanted, gatherers, curve }
    }

    /// Lets a small crew grow beyond what its deposits need, since one will go far to build and a new field waits.
    pub fn allow_pioneers(&mut self, resources: usize) {
        if self.wanted < SMALL_CREW {
            self.wanted = (self.wanted + PIONEERS).min(SMALL_CREW);
            self.curve = fill_seats(&self.mines, resources, self.wanted.max(self.curve.len()));
        }
    }

    /// What `gatherers` bring in of `resource` in a tick.
    pub fn rate(&self, gatherers: usize, resource: usize) -> f64 {
        self.curve.get(gatherers).or(self.curve.last()).map_or(0.0, |rates| rates[resource])
    }

    pub fn total_rate(&self, gatherers: usize) -> f64 {
        self.curve.get(gatherers).or(self.curve.last()).map_or(0.0, |rates| rates.iter().sum())
    }

    /// All that `gatherers` bring in within `ticks`, if each stops when its deposit is empty.
    pub fn yield_within(&self, gatherers: usize, ticks: f64) -> f64 {
        let mut seating = Seating::new(&self.mines, self.curve.first().map_or(0, Vec::len));
        let mut rates = vec![0.0; self.mines.len()];
        for _ in 0..gatherers.min(MAX_SEATS) {
            let Some(best) = least(0..self.mines.len(), |&index| -seating.appeal(index)) else { break };
            rates[best] += self.mines[best].seat_rate(seating.at_mine[best]);
            seating.sit(best);
        }
        self.mines.iter().zip(rates).map(|(mine, rate)| mine.amount.min(rate * ticks)).sum()
    }

    /// The ticks in which the present gatherers would empty the mines no more than `walk` ticks from a depot.
    pub fn life_within(&self, walk: f64) -> f64 {
        let near = self.mines.iter().filter(|mine| mine.walk <= walk);
        near.map(|mine| mine.amount).sum::<f64>() / self.total_rate(self.gatherers).max(f64::MIN_POSITIVE)
    }

    /// What is left of `resource` in the mines.
    pub fn reserves(&self, resource: usize) -> f64 {
        self.mines.iter().filter(|mine| mine.resource == resource).map(|mine| mine.amount).sum()
    }
}

fn assay(
    situation: &Situation,
    gatherer: &Kind,
    (depot, home): (KindId, Point),
    deposit: &Unit,
) -> Option<Mine> {
    let (kind, settings) = (situation.kind(deposit), &situation.doctrine.economy);
    let (yields, &Gathering { load, load_time, unload_time, .. }) =
        (kind.deposit.as_ref()?, gatherer.gathering.as_ref()?);
    let beside = deposit.position.towards(home, 0.25);
    let route = situation.survey.route(home, beside, 0.0)?;
    let short_by = route.end().distance(deposit.position);
    if short_by > kind.footprint.radius() + gatherer.reach + 2.0 * gatherer.footprint.radius() + 1.0 {
        return None;
    }
    let gap = kind.footprint.gap(deposit.position, situation.rules.kind(depot).footprint, home);
    let detour = (route.length + short_by - home.distance(deposit.position)).max(0.0);
    let walk =
        (gap + detour - 2.0 * (gatherer.reach + gatherer.footprint.radius())).max(0.0) / gatherer.speed;
    let filling = f64::from(load_time.max(1));
    let trip = filling + f64::from(unload_time) + 2.0 * walk;
    let rate = f64::from(load) / trip;
    let seats = (f64::from(yields.slots.max(1)) * (trip / filling).min(MOST_PER_SLOT)).ceil() as usize;
    let lifetime_yield = rate * f64::from(situation.ticks(settings.deposit_life_beats));
    let amount = f64::from(deposit.amount);
    let useful = if lifetime_yield >= LEAST_RETURN * worth(gatherer) { amount / lifetime_yield } else { 0.0 };
    Some(Mine {
        id: deposit.id,
        at: deposit.position,
        stand: route.end(),
        resource: yields.resource,
        amount,
        walk,
        rate,
        seats,
        useful_seats: useful.min(seats as f64),
        crowding: settings.crowding_share,
        is_in_the_way: false,
    })
}

/// Seats gatherers one by one where they do most good, and notes the income after each.
fn fill_seats(mines: &[Mine], resources: usize, gatherers: usize) -> Vec<Vec<f64>> {
    let mut seating = Seating::new(mines, resources);
    let mut rates = vec![0.0; resources];
    let mut curve = vec![rates.clone()];
    for _ in 0..gatherers {
        let Some(best) = least(0..mines.len(), |&index| -seating.appeal(index)) else { break };
        rates[mines[best].resource] += mines[best].seat_rate(seating.at_mine[best]);
        seating.sit(best);
        curve.push(rates.clone());
    }
    curve
}

/// How many gatherers work each mine.
pub(super) struct Seating<'a> {
    mines: &'a [Mine],
    at_mine: Vec<usize>,
    on_resource: Vec<usize>,
}

impl<'a> Seating<'a> {
    pub fn new(mines: &'a [Mine], resources: usize) -> Self {
        Self { mines, at_mine: vec![0; mines.len()], on_resource: vec![0; resources] }
    }

    /// How good the next seat at a mine is. A resource that few are gathering comes first.
    pub fn appeal(&self, mine: usize) -> f64 {
        self.mines[mine].appeal(self.at_mine[mine]) / (1 + self.on_resource[self.mines[mine].resource]) as f64
    }

    pub fn sit(&mut self, mine: usize) {
        self.at_mine[mine] += 1;
        self.on_resource[self.mines[mine].resource] += 1;
    }

    pub fn leave(&mut self, mine: usize) {
        self.at_mine[mine] -= 1;
        self.on_resource[self.mines[mine].resource] -= 1;
    }
}
