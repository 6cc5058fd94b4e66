//! Sends a gatherer to look for a resource of which too little is known.

use fieldcraft_game::{Ground, Stance, Task, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::books::Books;
use super::work::all_items;
use crate::blackboard::Blackboard;
use crate::journal::Decision;
use crate::pick::least;
use crate::roster::Owner;
use crate::world::situation::Situation;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Prospecting {
    errand: Option<(UnitId, Point)>,
    /// The lookouts that it has set out for.
    tried: Vec<Point>,
}

impl Prospecting {
    pub fn command(&mut self, situation: &Situation, books: &Books, board: &mut Blackboard) {
        let rules = situation.rules;
        let is_scarce = |&resource: &usize| {
            let dearest = all_items(rules)
                .filter_map(|item| item.cost(rules).get(resource).copied())
                .max()
                .unwrap_or(0);
            let is_found_wild = rules.kinds.iter().any(|it| {
                it.made_by.is_empty() && it.deposit.as_ref().is_some_and(|it| it.resource == resource)
            });
            is_found_wild
                && books.income.reserves(resource)
                    < situation.doctrine.gathering.least_reserves_ratio * f64::from(dearest)
        };
        let scarce = (0..rules.resources.len())
            .find(|it| rules.fog && situation.doctrine.motivations && is_scarce(it));
        let out = self.errand.filter(|&(unit, _)| board.roster.owner(unit) == Some(Owner::Prospecting));
        if scarce.is_some()
            && out.is_some_and(|(unit, at)| {
                board.roster.task(unit).is_some() && situation.memory.last_seen(at).is_none()
            })
        {
            return;
        }
        // The last few gatherers are spared only when they have nothing to do.
        let spare = if books.income.mines.is_empty() {
            0
        } else {
            situation.doctrine.economy.few_gatherer_units as usize
        };
        let idle = || situation.own_where(|kind| situation.roles.is_worker(kind)).map(|it| it.id);
        let free = || idle().filter(|&it| board.roster.is_open_to(it, Owner::Prospecting)).nth(spare);
        let unit = out
            .map(|(unit, _)| unit)
            .or_else(|| scarce.and_then(|_| free()))
            .and_then(|id| situation.unit(id));
        self.errand = unit
            .filter(|_| scarce.is_some())
            .and_then(|unit| Some((unit.id, self.lookout(situation, unit.position)?)));
        match self.errand.zip(scarce) {
            Some(((unit, at), resource)) => {
                if out.is_none() {
                    let what = format!("Sends a gatherer to look for {}", rules.resources[resource]);
                    board.decide(Decision::Scout, what, "too little of it is known").about([unit]).at(at);
                }
                self.tried.push(at);
                board.roster.lease(unit, Owner::Prospecting);
                board
                    .roster
                    .order(unit, Task::Go { route: vec![at], arrive_at: None, stance: Stance::Press });
            }
            None => out.into_iter().for_each(|(unit, _)| board.roster.release(unit)),
        }
    }

    fn lookout(&self, situation: &Situation, from: Point) -> Option<Point> {
        let survey = situation.survey;
        let unseen = situation.memory.sectors().filter(|&(at, seen)| {
            seen.is_none()
                && survey.ground().get(at.cell()).is_some_and(|&it| it != Ground::Wall)
                && survey.joins(from, at)
        });
        let untried = unseen.map(|(at, _)| at).filter(|at| !self.tried.contains(at));
        least(untried, |at| {
            at.distance(from) + situation.doctrine.gathering.home_weight * at.distance(situation.home)
        })
    }
}
