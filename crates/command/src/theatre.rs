//! One set of commanders for each piece of ground on which we have a depot.
//!
//! Most games have one theatre. Where no way leads from one depot to another, each must raise and lead its own
//! army; they share only the stock. When a way opens, the older theatre takes the other's units over.

use fieldcraft_game::Unit;
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::Topic;
use crate::army::Army;
use crate::economy::Economy;
use crate::motivations::{Desire, Motivations};
use crate::staff::Staff;
use crate::world::situation::Situation;

/// More depots than this, all cut off from one another, share the first theatre.
const MOST_THEATRES: usize = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Theatre {
    /// A point on its ground, once it has a depot.
    seat: Option<Point>,
    motivations: Motivations,
    pub economy: Economy,
    pub army: Army,
    pub staff: Staff,
}

impl Theatre {
    /// Plays one tick. The army and the desires move only when it `thinks`.
    pub fn play(&mut self, situation: &Situation, thinks: bool) {
        let Self { motivations, economy, army, staff, .. } = self;
        staff.begin_tick(situation);
        economy.take_stock(situation, staff);
        if thinks {
            army.assess(situation, staff);
            if situation.doctrine.motivations {
                motivations.update(situation, staff, |desire| match desire {
                    Desire::Defend | Desire::Attack | Desire::Explore => army.urge(situation, desire),
                    _ => economy.urge(situation, desire),
                });
            }
            economy.review(situation, motivations, staff);
        }
        economy.work(situation, army.is_mobilised(), staff);
        if thinks {
            army.command(situation, motivations, staff, economy.muster_point());
        }
    }

    fn piece(&self, situation: &Situation) -> Option<u32> {
        self.seat.map(|seat| situation.survey.piece_at(seat))
    }
}

/// Joins the theatres between which a way has opened, and opens one for each depot that none can reach.
pub(crate) fn redraw(theatres: &mut Vec<Theatre>, situation: &Situation) {
    for later in (1..theatres.len()).rev() {
        let piece = theatres[later].piece(situation);
        if let Some(earlier) = (0..later).find(|&earlier| theatres[earlier].piece(situation) == piece) {
            let journal = theatres.remove(later).staff.take_journal();
            let staff = &mut theatres[earlier].staff;
            staff.adopt_journal(journal);
            staff.record(Topic::Supervisor, "Joins two theatres", "a way has opened between them");
        }
    }
    for depot in situation.own_where(|kind| kind.depot) {
        let piece = situation.survey.piece_at(depot.position);
        theatres[0].seat.get_or_insert(depot.position);
        if theatres.len() < MOST_THEATRES && theatres.iter().all(|it| it.piece(situation) != Some(piece)) {
            let staff =
                &mut theatres.push_mut(Theatre { seat: Some(depot.position), ..Theatre::default() }).staff;
            staff.begin_tick(situation);
            let what = format!("Opens a theatre at {}", depot.position.cell());
            staff
                .record(Topic::Supervisor, what, "no way leads there from our other depots")
                .at(depot.position);
        }
    }
}

/// `whole` without what is another theatre's concern. A theatre with no enemy of its own sees them all.
pub(crate) fn view<'a>(theatres: &[Theatre], index: usize, whole: Situation<'a>) -> Situation<'a> {
    if theatres.len() == 1 {
        return whole;
    }
    let pieces: Vec<Option<u32>> = theatres.iter().map(|theatre| theatre.piece(&whole)).collect();
    let theatre_of = |unit: &Unit| {
        let piece = Some(whole.survey.piece_at(unit.position));
        pieces.iter().position(|&other| other == piece)
    };
    let own = whole.own.iter().copied().filter(|unit| theatre_of(unit).unwrap_or(0) != index);
    let enemies = || whole.enemies_where(|_| true).map(|seen| &seen.unit);
    let has_enemy = enemies().any(|unit| theatre_of(unit) == Some(index));
    let enemies = enemies().filter(|unit| has_enemy && theatre_of(unit).is_some_and(|other| other != index));
    let elsewhere = own.chain(enemies).map(|unit| unit.id).collect();
    whole.without(elsewhere)
}
