//! The commander of the gatherers. It never waits for a plan, but gathers what the plan will need.
//!
//! Each resource has a price: its share of the work that is wanted, over what comes in of it. A gatherer goes where its
//! loads fetch most, which shares the work as wanted and gives each kind of gatherer what it is best at.

use std::collections::BTreeMap;

use fieldcraft_game::{Failure, Status, Task, Tick, Unit, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::books::Books;
use super::income::{Income, Mine};
use crate::blackboard::Blackboard;
use crate::journal::Decision;
use crate::pick::least;
use crate::roster::Owner;
use crate::world::roles::is_gatherer;
use crate::world::situation::Situation;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Post {
    deposit: UnitId,
    resource: usize,
    /// When it was last asked whether another deposit is better.
    weighed: Option<Tick>,
    /// When it was sent to this resource.
    since: Tick,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Gathering {
    /// Where each gatherer was last sent.
    posts: BTreeMap<UnitId, Post>,
    /// When a gatherer last failed at each deposit, and for how many beats it is left alone.
    shunned: BTreeMap<UnitId, (Tick, f64)>,
    /// The deposits that enemy soldiers can shoot at, in order of id.
    raided: Vec<UnitId>,
    /// What the gatherers should bring in a tick, by resource.
    pub rates: Vec<f64>,
}

/// Who works where, and what that brings in.
struct Crews<'a> {
    mines: &'a [Mine],
    at_mine: Vec<usize>,
    rates: Vec<f64>,
}

impl Crews<'_> {
    fn income(situation: &Situation, unit: &Unit, mine: &Mine) -> f64 {
        situation.own_rules.income(unit.kind, mine.kind, mine.cells)
    }

    fn sit(&mut self, situation: &Situation, unit: &Unit, index: usize) {
        let mine = &self.mines[index];
        self.rates[mine.resource] +=
            Self::income(situation, unit, mine) * mine.seat_share(self.at_mine[index]);
        self.at_mine[index] += 1;
    }

    fn leave(&mut self, situation: &Situation, unit: &Unit, index: usize) {
        let mine = &self.mines[index];
        self.at_mine[index] -= 1;
        let income = Self::income(situation, unit, mine) * mine.seat_share(self.at_mine[index]);
        self.rates[mine.resource] = (self.rates[mine.resource] - income).max(0.0);
    }
}

impl Gathering {
    /// Has gatherers leave the deposits that lie in `dangers`.
    pub fn heed_raids(&mut self, dangers: &[(Point, f64)], income: &Income, board: &mut Blackboard) {
        let is_raided =
            |mine: &&Mine| dangers.iter().any(|&(centre, radius)| centre.distance(mine.at) <= radius);
        let (raided, safe): (Vec<&Mine>, Vec<&Mine>) = income.mines.iter().partition(is_raided);
        let is_worked = |mine: &Mine| self.posts.values().any(|post| post.deposit == mine.id);
        let fresh = raided.iter().find(|mine| !self.raided.contains(&mine.id) && is_worked(mine));
        if let Some(mine) = fresh.filter(|_| !safe.is_empty()) {
            let what = format!("Pulls the gatherers back from {}", mine.at.cell());
            board.decide(Decision::Evacuate, what, "enemy soldiers outweigh ours there").at(mine.at);
            self.reconsider();
        }
        self.raided = raided.iter().map(|mine| mine.id).collect();
    }

    /// Has each gatherer weigh its place again as soon as its hands are empty.
    pub fn reconsider(&mut self) {
        self.posts.values_mut().for_each(|post| post.weighed = None);
    }

    /// The gatherers that have only just been sent to work, or not yet.
    pub fn unsettled(&self, situation: &Situation) -> Vec<UnitId> {
        let is_new =
            |id: &UnitId| self.posts.get(id).is_none_or(|post| !situation.has_passed(0.5, post.since));
        situation.own_where(is_gatherer).map(|unit| unit.id).filter(is_new).collect()
    }

    /// Keeps every gatherer at work. `shares` gives the share of the work that each resource should get.
    pub fn command(
        &mut self,
        situation: &Situation,
        books: &Books,
        shares: &[f64],
        is_mobilised: bool,
        board: &mut Blackboard,
    ) {
        self.note_failures(situation, board);
        let (crew, mines) = (hire(situation, books, is_mobilised, board), &books.income.mines);
        let is_due = |unit: &Unit| {
            self.posts.get(&unit.id).filter(|_| board.roster.task(unit.id).is_some()).is_none_or(|post| {
                post.weighed.is_none_or(|then| situation.has_passed(1.0, then))
                    && (unit.amount == 0 || self.raided.contains(&post.deposit))
            })
        };
        let is_due: Vec<bool> = crew.iter().map(|unit| is_due(unit)).collect();
        if !is_due.contains(&true) && !crew.is_empty() && self.rates.len() == shares.len() {
            return;
        }
        let mut crews = Crews { mines, at_mine: vec![0; mines.len()], rates: vec![0.0; shares.len()] };
        let seats: Vec<Option<usize>> = crew.iter().map(|unit| seat_of(unit, mines, board)).collect();
        for (unit, seat) in crew.iter().zip(&seats) {
            seat.iter().for_each(|&mine| crews.sit(situation, unit, mine));
        }
        let least_rates: Vec<f64> = (0..shares.len()).map(|it| books.income.best_rate(it) / 2.0).collect();
        for ((unit, seat), _) in crew.into_iter().zip(seats).zip(is_due).filter(|&(_, is_due)| is_due) {
            seat.into_iter().for_each(|mine| crews.leave(situation, unit, mine));
            let prices: Vec<f64> =
                (0..shares.len()).map(|it| shares[it] / (crews.rates[it] + least_rates[it])).collect();
            let Some(best) = self.best_mine(situation, unit, seat, &crews, &prices) else {
                board.roster.release(unit.id);
                board.roster.lease(unit.id, Owner::Reserve);
                continue;
            };
            crews.sit(situation, unit, best);
            self.send(situation, unit, &mines[best], shares, board);
        }
        self.rates = crews.rates;
    }

    fn send(
        &mut self,
        situation: &Situation,
        unit: &Unit,
        mine: &Mine,
        shares: &[f64],
        board: &mut Blackboard,
    ) {
        board.roster.order(unit.id, Task::Gather { deposit: mine.id });
        let old = self.posts.get(&unit.id).filter(|old| old.resource == mine.resource);
        let (is_new, since) = (old.is_none(), old.map_or(situation.tick, |old| old.since));
        self.posts.insert(
            unit.id,
            Post { deposit: mine.id, resource: mine.resource, weighed: Some(situation.tick), since },
        );
        if is_new {
            let (name, resource) = (&situation.kind(unit).name, &situation.rules.resources[mine.resource]);
            let what = format!("Sends {name} {} to gather {resource} at {}", unit.id, mine.at.cell());
            let why = format!("{resource} should get {:.0}% of the work", 100.0 * shares[mine.resource]);
            board.decide(Decision::Gather, what, why).about([unit.id]).at(mine.at);
        }
    }

    fn note_failures(&mut self, situation: &Situation, board: &Blackboard) {
        self.shunned.retain(|_, &mut (since, _)| {
            !situation.has_passed(2.0 * situation.doctrine.gathering.longest_shun_beats, since)
        });
        self.posts.retain(|&unit, post| {
            let gathers = board.roster.owner(unit) == Some(Owner::Gathering);
            let (since, beats) = self.shunned.get(&post.deposit).copied().unwrap_or((0, 0.5));
            let beats = match situation.status(unit).filter(|_| gathers) {
                Some(Status::Done | Status::Failed(Failure::NoRoom)) => 1.0,
                Some(Status::Failed(_)) if situation.has_passed(beats, since) => {
                    (2.0 * beats).min(situation.doctrine.gathering.longest_shun_beats)
                }
                Some(Status::Failed(_)) => beats.max(1.0),
                _ => return gathers,
            };
            self.shunned.insert(post.deposit, (situation.tick, beats));
            true
        });
    }

    fn best_mine(
        &self,
        situation: &Situation,
        unit: &Unit,
        present: Option<usize>,
        crews: &Crews,
        prices: &[f64],
    ) -> Option<usize> {
        let (mines, piece) = (crews.mines, situation.survey.piece_at(unit.position));
        let shift_length =
            situation.kind(unit).speed * situation.long_ticks(situation.doctrine.gathering.shift_beats);
        let is_shunned =
            |id| self.shunned.get(&id).is_some_and(|&(since, beats)| !situation.has_passed(beats, since));
        let rated = mines.iter().enumerate().filter_map(|(index, mine)| {
            let is_open = present == Some(index)
                || !is_shunned(mine.id) && situation.survey.piece_at(mine.stand) == piece;
            let income = Crews::income(situation, unit, mine);
            let danger = if self.raided.contains(&mine.id) {
                situation.doctrine.gathering.raid_aversion_ratio
            } else {
                1.0
            };
            let ease = if present == Some(index) {
                situation.doctrine.gathering.switch_ratio
            } else {
                1.0 / (1.0 + unit.position.distance(mine.at) / shift_length)
            };
            let value = prices[mine.resource] * income * mine.appeal(crews.at_mine[index]);
            (is_open && income > 0.0).then_some((index, (value + f64::EPSILON) * ease / danger))
        });
        least(rated, |&(_, value)| -value).map(|(index, _)| index)
    }
}

/// Takes on free gatherers up to the number that should gather, and gives the whole crew.
fn hire<'a>(
    situation: &Situation<'a>,
    books: &Books,
    is_mobilised: bool,
    board: &mut Blackboard,
) -> Vec<&'a Unit> {
    let (mut crew, mut free) = (Vec::new(), Vec::new());
    for unit in situation.own_where(is_gatherer).filter(|unit| !unit.absent) {
        match board.roster.owner(unit.id) {
            Some(Owner::Gathering) => crew.push(unit),
            _ if !board.roster.is_open_to(unit.id, Owner::Gathering) => {}
            _ if !is_mobilised || situation.roles.is_worker(situation.kind(unit)) => free.push(unit),
            _ => {}
        }
    }
    let most =
        situation.rules.population_cap.map(|cap| situation.doctrine.economy.crew_share * f64::from(cap));
    let places = books.crew_limit().min(most.map_or(usize::MAX, |most| most.ceil() as usize));
    for unit in crew.split_off(places.min(crew.len())) {
        board.roster.release(unit.id);
    }
    for unit in free {
        let can_work = |mine: &Mine| {
            situation.rules.gather_rate(unit.kind, mine.kind) > 0.0
                && situation.survey.joins(unit.position, mine.stand)
        };
        if crew.len() < places && books.income.mines.iter().any(can_work) {
            board.roster.lease(unit.id, Owner::Gathering);
            crew.push(unit);
        }
    }
    crew
}

fn seat_of(unit: &Unit, mines: &[Mine], board: &Blackboard) -> Option<usize> {
    let Some(Task::Gather { deposit }) = board.roster.task(unit.id) else { return None };
    mines.binary_search_by_key(deposit, |mine| mine.id).ok()
}
