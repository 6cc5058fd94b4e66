//! A squad on a route, with the time at which it should arrive. With `massing`, its head waits for its tail.

use fieldcraft_game::{Stance, Tick, Unit};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::blackboard::Blackboard;
use crate::judge::Squad;
use crate::world::situation::Situation;
use crate::world::ways;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct March {
    /// Never empty.
    pub route: Vec<Point>,
    /// The estimate: when it should be at the end, if it walked on from the last tick at which it was as far as it should be.
    pub due: Tick,
    /// How far along the route anyone may go for now.
    bound: f64,
}

impl March {
    pub fn new(situation: &Situation, squad: &Squad, mut route: Vec<Point>) -> Self {
        route.extend(route.is_empty().then_some(squad.centre));
        let mut march = Self { route, due: 0, bound: 0.0 };
        march.due = march.arrival(situation, squad);
        march
    }

    /// When it would be at the end, if it walked on from now.
    pub fn arrival(&self, situation: &Situation, squad: &Squad) -> Tick {
        let walk = ways::left_of(&self.route, squad.centre) + ways::distance_to(&self.route, squad.centre);
        situation.tick.saturating_add((walk / squad.speed) as Tick)
    }

    pub fn has_arrived(&self, situation: &Situation, squad: &Squad) -> bool {
        let near = 2.0 * (squad.crowd_radius + situation.roles.body);
        squad.share_near(self.route[self.route.len() - 1], near) >= situation.doctrine.formation.arrived_share
    }

    /// Sends each unit on in `stance`: to the end, or if they `keep_together`, a bound beyond the slower ones.
    pub fn advance(
        &mut self,
        situation: &Situation,
        squad: &Squad,
        stance: Stance,
        keeps_together: bool,
        board: &mut Blackboard,
    ) {
        let (settings, length) = (&situation.doctrine.formation, ways::length(&self.route));
        let mut lefts: Vec<f64> =
            squad.present().map(|unit| ways::left_of(&self.route, unit.position)).collect();
        lefts.sort_by(f64::total_cmp);
        let tail =
            length - lefts[((lefts.len() as f64 * settings.arrived_share) as usize).min(lefts.len() - 1)];
        let stride = if keeps_together && situation.doctrine.massing {
            settings.bound_extents * squad.extent
        } else {
            f64::MAX
        };
        if tail + stride / 2.0 >= self.bound {
            self.bound = (tail + stride).min(length);
        }
        let part = ways::first_part(&self.route, self.bound);
        for unit in &squad.members {
            self.send(situation, unit, &part, stance, squad.crowd_radius, board);
        }
    }

    /// Sends each unit to the end, and past whatever it meets.
    pub fn hurry(&self, situation: &Situation, squad: &Squad, board: &mut Blackboard) {
        for unit in &squad.members {
            self.send(situation, unit, &self.route, Stance::Press, squad.crowd_radius, board);
        }
    }

    /// A unit is told only the points that it has yet to pass, and nothing once it is `near` the end and idle.
    fn send(
        &self,
        situation: &Situation,
        unit: &Unit,
        route: &[Point],
        stance: Stance,
        near: f64,
        board: &mut Blackboard,
    ) {
        let (end, body) = (route[route.len() - 1], situation.roles.body);
        if board.roster.task(unit.id).is_some() || unit.position.distance(end) > near + body {
            let mut ahead = ways::ahead_of(route, unit.position);
            ahead.drain(..usize::from(ahead.len() > 1));
            board.roster.send(unit.id, ahead, stance, 0.0);
        }
    }
}
