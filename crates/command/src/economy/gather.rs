//! The commander of the gatherers. It never waits for a plan.

use std::collections::BTreeMap;

use fieldcraft_game::{Status, Task, Tick, Unit, UnitId};
use serde::{Deserialize, Serialize};

use super::income::{Mine, Seating};
use super::needs::Books;
use crate::Topic;
use crate::roles::{is_gatherer, is_soldier, worth};
use crate::situation::{Situation, least};
use crate::staff::{Owner, Staff};

/// A gatherer changes deposit for one that is this many times better.
const SWITCH_GAIN: f64 = 1.25;
/// The walk to a deposit is set against this much work there.
const SHIFT_BEATS: f64 = 12.0;
/// How long a deposit is left alone after a gatherer failed at it.
const SHUN_BEATS: f64 = 1.0;
/// A raided deposit is worked only when the others are this many times worse.
const RAID_AVERSION: f64 = 20.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Gathering {
    /// The deposit that each gatherer was last sent to.
    posts: BTreeMap<UnitId, UnitId>,
    shunned: BTreeMap<UnitId, Tick>,
    last_shuffle: Tick,
    /// The deposits that enemy soldiers can shoot at, in order of id.
    raided: Vec<UnitId>,
}

impl Gathering {
    /// Has gatherers leave the deposits at which enemy soldiers outweigh ours.
    pub fn heed_raids(&mut self, situation: &Situation, books: &Books, staff: &mut Staff) {
        let enemies: Vec<&Unit> = situation.enemies_where(is_soldier).map(|seen| &seen.unit).collect();
        let worth_near = |mine: &Mine, soldiers: &mut dyn Iterator<Item = &Unit>| {
            let near = soldiers.filter(|unit| unit.position.distance(mine.at) <= situation.kind(unit).sight);
            near.map(|unit| worth(situation.kind(unit))).sum::<f64>()
        };
        let is_raided = |mine: &&Mine| {
            let theirs = worth_near(mine, &mut enemies.iter().copied());
            theirs > 0.0 && theirs > worth_near(mine, &mut situation.own_where(is_soldier))
        };
        let (raided, safe): (Vec<&Mine>, Vec<&Mine>) = books.income.mines.iter().partition(is_raided);
        let fresh = raided.iter().find(|mine| !self.raided.contains(&mine.id));
        if let Some(mine) = fresh.filter(|_| !safe.is_empty()) {
            let what = format!("Pulls the gatherers back from {}", mine.at.cell());
            staff.record(Topic::Supervisor, what, "enemy soldiers outweigh ours there").at(mine.at);
            self.last_shuffle = 0;
        }
        self.raided = raided.iter().map(|mine| mine.id).collect();
    }

    pub fn command(&mut self, situation: &Situation, books: &Books, staff: &mut Staff) {
        self.note_failures(situation, staff);
        let crew = hire(situation, books, staff);
        let shuffles = situation.has_passed(1.0, self.last_shuffle);
        if !shuffles && crew.iter().all(|unit| staff.task(unit.id).is_some()) {
            return;
        }
        if shuffles {
            self.last_shuffle = situation.tick;
        }
        let mines = &books.income.mines;
        let mut seating = Seating::new(mines, situation.rules.resources.len());
        let seats: Vec<Option<usize>> = crew.iter().map(|unit| seat_of(unit, mines, staff)).collect();
        seats.iter().flatten().for_each(|&mine| seating.sit(mine));
        for (unit, seat) in crew.into_iter().zip(seats) {
            if seat
                .is_some_and(|mine| !shuffles || (unit.amount > 0 && !self.raided.contains(&mines[mine].id)))
            {
                continue;
            }
            seat.into_iter().for_each(|mine| seating.leave(mine));
            let Some(best) = self.best_mine(situation, unit, seat, mines, &seating) else {
                staff.lease(unit.id, Owner::Reserve);
                continue;
            };
            seating.sit(best);
            staff.order(unit.id, Task::Gather { deposit: mines[best].id });
            if self.posts.insert(unit.id, mines[best].id) != Some(mines[best].id) {
                let what = format!(
                    "Sends {} {} to gather at {}",
                    situation.kind(unit).name,
                    unit.id,
                    mines[best].at.cell()
                );
                staff.record(Topic::Step, what, "it yields most there").about([unit.id]).at(mines[best].at);
            }
        }
    }

    fn note_failures(&mut self, situation: &Situation, staff: &Staff) {
        self.shunned.retain(|_, &mut since| !situation.has_passed(SHUN_BEATS, since));
        self.posts.retain(|&unit, &mut deposit| {
            let gathers = staff.owner(unit) == Some(Owner::Gathering);
            if gathers && matches!(situation.status(unit), Some(Status::Failed(_) | Status::Done)) {
                self.shunned.insert(deposit, situation.tick);
            }
            gathers
        });
    }

    fn best_mine(
        &self,
        situation: &Situation,
        unit: &Unit,
        present: Option<usize>,
        mines: &[Mine],
        seating: &Seating,
    ) -> Option<usize> {
        let shift_length = situation.kind(unit).speed * f64::from(situation.ticks(SHIFT_BEATS));
        let open = (0..mines.len()).filter(|&index| {
            present == Some(index)
                || (!self.shunned.contains_key(&mines[index].id) && reaches(situation, unit, &mines[index]))
        });
        least(open, |&index| {
            let walk = unit.position.distance(mines[index].at) / shift_length;
            let danger = if self.raided.contains(&mines[index].id) { RAID_AVERSION } else { 1.0 };
            -(seating.appeal(index) + f64::EPSILON) / danger
                * if present == Some(index) { SWITCH_GAIN } else { 1.0 / (1.0 + walk) }
        })
    }
}

/// Takes on free gatherers up to the number that should gather, and gives the whole crew.
fn hire<'a>(situation: &Situation<'a>, books: &Books, staff: &mut Staff) -> Vec<&'a Unit> {
    let gatherers = || situation.own_where(is_gatherer).filter(|unit| !unit.absent);
    let mut crew: Vec<&Unit> =
        gatherers().filter(|unit| staff.owner(unit.id) == Some(Owner::Gathering)).collect();
    let places = books.crew_limit();
    for unit in crew.split_off(places.min(crew.len())) {
        staff.release(unit.id);
    }
    for unit in gatherers() {
        let is_free = matches!(staff.owner(unit.id), None | Some(Owner::Reserve));
        if is_free
            && crew.len() < places
            && books.income.mines.iter().any(|mine| reaches(situation, unit, mine))
        {
            staff.lease(unit.id, Owner::Gathering);
            crew.push(unit);
        }
    }
    crew
}

fn seat_of(unit: &Unit, mines: &[Mine], staff: &Staff) -> Option<usize> {
    let Some(Task::Gather { deposit }) = staff.task(unit.id) else { return None };
    mines.binary_search_by_key(deposit, |mine| mine.id).ok()
}

fn reaches(situation: &Situation, unit: &Unit, mine: &Mine) -> bool {
    let router = situation.survey.router();
    router.nearest_fit(unit.position, 0.0).is_some_and(|start| router.connected(start, mine.stand))
}
