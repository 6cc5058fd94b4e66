//! Growth before soldiers, where gatherers are slow to train.
//!
//! Such an economy repays a depot only after the horizon of any one plan, so the timeline alone would never buy it.

use fieldcraft_raster::Point;

use super::needs::{Books, army_lead};
use super::opening::LEAST_CREW;
use crate::roles::worth;
use crate::situation::Situation;

/// What a plan invests in before it buys anything else.
#[derive(Clone, Copy, Debug)]
pub(super) struct Boom {
    /// How many gatherers to have.
    pub gatherers: u32,
    /// Where to build a depot.
    pub field: Option<Point>,
}

impl Boom {
    pub fn judge(situation: &Situation, books: &Books) -> Option<Self> {
        let (rules, settings) = (situation.rules, &situation.doctrine.economy);
        let (gatherer, depot) = (rules.kind(situation.roles.gatherer?), rules.kind(situation.roles.depot?));
        let depots = situation.own_where(|kind| kind.depot).count();
        let seats = books.income.wanted as f64;
        let filling = seats * f64::from(gatherer.build_time) / depots.max(1) as f64;
        if filling < f64::from(situation.ticks(settings.boom_beats)) || books.opening.militia_crew.is_some() {
            return None;
        }
        // Distant deposits have many seats only because each brings in so little.
        if books.income.wanted_within(situation.roles.beat) <= LEAST_CREW as f64 {
            return None;
        }
        let field = books.field.filter(|&field| {
            depots < settings.boom_depots as usize
                && situation.doctrine.desires.expand > 0.0
                && army_lead(situation) > -worth(depot) / 2.0
                && is_on_our_side(situation, field)
        });
        let new_seats =
            books.prospect.as_ref().map_or(0.0, |prospect| prospect.wanted as f64 - seats).max(0.0);
        let is_coming = field.is_some() || books.field.is_none();
        let share = if is_coming { 1.0 } else { settings.boom_ahead_share.min(1.0) };
        Some(Self { gatherers: (seats + share * new_seats) as u32, field })
    }
}

fn is_on_our_side(situation: &Situation, field: Point) -> bool {
    let (home, centre) = (situation.home, situation.map_centre());
    let is_found = situation.enemies_where(|kind| kind.depot).next().is_some();
    let across_the_map = Point::new(2.0 * centre.x - home.x, 2.0 * centre.y - home.y);
    let enemy = situation.enemy_home().filter(|_| is_found).unwrap_or(across_the_map);
    home.distance(field) <= situation.doctrine.economy.boom_distance_share * enemy.distance(field)
}
