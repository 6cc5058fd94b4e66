//! Finds the durable part of a general in version 1, which held the whole of its inner state.

use fieldcraft_game::{Ground, Start, Tick, Unit};
use fieldcraft_raster::Grid;
use fieldcraft_tactics::Orders;
use serde::{Deserialize, Serialize};

use super::Durable;
use crate::doctrine::Doctrine;
use crate::economy::Goal;
use crate::journal::Entry;

#[derive(Serialize, Deserialize)]
pub(super) struct Knowledge {
    start: Start,
    doctrine: Doctrine,
    survey: Survey,
    memory: Memory,
}

#[derive(Serialize, Deserialize)]
struct Survey {
    ground: Grid<Ground>,
}

#[derive(Serialize, Deserialize)]
struct Memory {
    sightings: Vec<Sighting>,
}

#[derive(Serialize, Deserialize)]
struct Sighting {
    unit: Unit,
    tick: Tick,
    moved_on: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Theatre {
    economy: Economy,
    army: Army,
    staff: Staff,
}

#[derive(Serialize, Deserialize)]
struct Economy {
    given: Option<Goal>,
}

#[derive(Serialize, Deserialize)]
struct Army {
    directive: Option<Directive>,
    incoming: Option<Directive>,
}

#[derive(Serialize, Deserialize)]
struct Directive {
    orders: Orders,
}

#[derive(Serialize, Deserialize)]
struct Staff {
    journal: Vec<Entry>,
}

pub(super) fn migrate(knowledge: Knowledge, theatres: Vec<Theatre>) -> Durable {
    let Knowledge { mut start, doctrine, survey, memory } = knowledge;
    let (enemies, deposits): (Vec<_>, Vec<_>) =
        memory.sightings.into_iter().partition(|it| it.unit.owner.is_some());
    (start.ground, start.disclosed) = (survey.ground, deposits.into_iter().map(|it| it.unit).collect());
    let enemies = enemies.into_iter().map(|it| (it.unit, it.tick, it.moved_on)).collect();
    let mut durable = Durable {
        start,
        doctrine,
        territory: None,
        enemies,
        goal: None,
        orders: None,
        journal: Vec::new(),
        instructions: Vec::new(),
        exchanges: Vec::new(),
        losses: [0.0; 2],
    };
    for Theatre { economy, army, staff } in theatres {
        durable.goal = durable.goal.or(economy.given);
        durable.orders = durable.orders.or(army.incoming.or(army.directive).map(|it| it.orders));
        durable.journal.extend(staff.journal);
    }
    durable
}
