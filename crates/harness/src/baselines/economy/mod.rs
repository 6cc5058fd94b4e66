//! What a script does with its stock and its gatherers.
//!
//! `wants` goes down a fixed list and pays from the [`Purse`]. What it could not pay for, and what the makers will soon
//! use, is the demand by which `labour` shares out the gatherers.

mod depots;
mod labour;
mod lineup;
mod purse;
mod research;
mod sites;
mod sources;
mod tech;
mod wants;
mod works;

use fieldcraft_game::{Failure, KindId, Task, Tick, UpgradeId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use self::labour::Labour;
use self::lineup::Lineup;
use self::purse::Purse;
use self::sources::Sources;
use self::tech::Item;
use self::wants::Wants;
use super::army::Outlook;
use super::turn::Turn;

/// How often in a horizon the slower choices are made again.
const REVIEWS: f64 = 4.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Economy {
    sources: Sources,
    labour: Labour,
    lineup: Lineup,
    /// The depot that would pay for itself, and where.
    depot: Option<(KindId, Point)>,
    /// The upgrades that would, the best first.
    research: Vec<UpgradeId>,
    next_review: Tick,
    /// What was refused or found no site, and until when it is not tried again.
    paused: Vec<(Item, Tick)>,
}

impl Economy {
    pub fn needs_scouting(&self) -> bool {
        self.sources.is_lacking || self.labour.is_saturated
    }

    pub fn note_failure(&mut self, task: &Task, failure: Failure, until: Tick) {
        if failure == Failure::NotAllowed {
            self.paused.extend(Item::ordered_by(task).map(|(item, _)| (item, until)));
        }
    }

    pub fn run(&mut self, turn: &mut Turn, outlook: Outlook) {
        let tick = turn.seen.tick;
        self.paused.retain(|&(_, until)| until > tick);
        self.sources.refresh(turn);
        self.lineup.note_foes(turn);
        let mut purse = Purse::new(turn, &self.sources, &mut self.paused);
        if tick >= self.next_review {
            self.next_review = tick + (turn.roles.horizon / REVIEWS) as Tick;
            self.lineup.review(&purse, turn);
            self.depot = depots::best_depot(&self.sources, &self.labour, &purse, turn);
            self.research = research::worthwhile(&self.sources, &self.lineup, &purse, turn);
        }
        let (labour, lineup, research) = (&self.labour, &self.lineup, &self.research);
        Wants { purse: &mut purse, turn, labour, lineup, outlook }.buy_all(&mut self.depot, research);
        let demand = purse.into_demand();
        works::staff(turn);
        self.labour.assign(&demand, &self.sources, turn);
    }
}
