//! One set of commanders for each landmass on which we have a depot.
//!
//! Most games have one headquarters. Where no way leads from one depot to another, each must raise and lead its own
//! army; they share only the stock. When a way opens, the older takes the other's units over.

use fieldcraft_game::{Tick, Unit};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::blackboard::Blackboard;
use crate::desires::{Desire, Desires};
use crate::economy::Economy;
use crate::journal::Topic;
use crate::judge::Enemy;
use crate::missions::Army;
use crate::supervisor::Supervisor;
use crate::world::limits::Scope;
use crate::world::situation::Situation;

/// More depots than this, all cut off from one another, share the first headquarters.
const MOST_HEADQUARTERS: usize = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Headquarters {
    /// A point on its ground, once it has a depot.
    seat: Option<Point>,
    desires: Desires,
    pub economy: Economy,
    pub army: Army,
    supervisor: Supervisor,
    last_tick: Tick,
    pub board: Blackboard,
}

impl Headquarters {
    /// Plays one tick. The army and the desires move only when it `thinks`.
    pub fn play(&mut self, situation: &Situation, thinks: bool, is_busy: bool) {
        let Self { desires, economy, army, supervisor, board, last_tick, .. } = self;
        let (enemy, scope) = (thinks.then(|| Enemy::assess(situation)), situation.limits.scope);
        board.begin_tick(situation);
        // The economy does its long sums on ticks that neither the commanders nor the survey take, if there are any.
        let has_leisure = !thinks && !is_busy
            || situation.ticks(situation.doctrine.army.reaction_beats)
                <= situation.tick.saturating_sub(*last_tick);
        *last_tick = situation.tick;
        economy.take_stock(situation, has_leisure, board);
        if let Some(enemy) = &enemy {
            army.assess(situation, enemy, economy.owes_siege(situation), board);
            if situation.doctrine.motivations {
                desires.update(situation, board, |desire| match desire {
                    Desire::Defend | Desire::Attack | Desire::Explore => army.urge(situation, desire),
                    _ => economy.urge(situation, desire),
                });
            }
        }
        if scope != Scope::Army {
            if let Some(enemy) = &enemy {
                supervisor.review_economy(situation, enemy, economy, board);
                economy.review(situation, desires, board);
            }
            if has_leisure || situation.tick == 0 {
                economy.think(situation, board);
            }
            economy.work(situation, army.is_mobilised && scope == Scope::All, board);
        }
        if let Some(enemy) = &enemy {
            if scope != Scope::Economy {
                army.command(situation, enemy, desires, economy.muster_point(), board);
                supervisor.review_army(situation, enemy, army, desires, board);
                army.lead(situation, enemy, board);
            }
            supervisor.protect_gatherers(situation, enemy, army, board);
        }
    }

    fn piece(&self, situation: &Situation) -> Option<u32> {
        self.seat.map(|seat| situation.survey.piece_at(seat))
    }
}

/// Joins the headquarters between which a way has opened, and opens one for each depot that none can reach.
pub(crate) fn redraw(all: &mut Vec<Headquarters>, situation: &Situation) {
    for later in (1..all.len()).rev() {
        let piece = all[later].piece(situation);
        if let Some(earlier) = (0..later).find(|&earlier| all[earlier].piece(situation) == piece) {
            let journal = all.remove(later).board.take_journal();
            let board = &mut all[earlier].board;
            board.adopt_journal(journal);
            board.record(Topic::Supervisor, "Joins two headquarters", "a way has opened between them");
        }
    }
    for depot in situation.own_where(|kind| kind.depot) {
        let piece = situation.survey.piece_at(depot.position);
        all[0].seat.get_or_insert(depot.position);
        if all.len() < MOST_HEADQUARTERS && all.iter().all(|it| it.piece(situation) != Some(piece)) {
            let board = &mut all
                .push_mut(Headquarters { seat: Some(depot.position), ..Headquarters::default() })
                .board;
            board.begin_tick(situation);
            let what = format!("Opens a headquarters at {}", depot.position.cell());
            board
                .record(Topic::Supervisor, what, "no way leads there from our other depots")
                .at(depot.position);
        }
    }
}

/// `whole` without what is another's concern. A headquarters with no enemy of its own sees them all.
pub(crate) fn view<'a>(all: &[Headquarters], index: usize, whole: Situation<'a>) -> Situation<'a> {
    if all.len() == 1 {
        return whole;
    }
    let pieces: Vec<Option<u32>> = all.iter().map(|it| it.piece(&whole)).collect();
    let index_of = |unit: &Unit| {
        let piece = Some(whole.survey.piece_at(unit.position));
        pieces.iter().position(|&other| other == piece)
    };
    let own = whole.own.iter().copied().filter(|unit| index_of(unit).unwrap_or(0) != index);
    let enemies = || whole.enemies_where(|_| true).map(|seen| &seen.unit);
    let has_enemy = enemies().any(|unit| index_of(unit) == Some(index));
    let enemies = enemies().filter(|unit| has_enemy && index_of(unit).is_some_and(|other| other != index));
    let elsewhere = own.chain(enemies).map(|unit| unit.id).collect();
    whole.without(elsewhere)
}
