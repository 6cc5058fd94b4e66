//! Where the reserve waits: before the building that the enemy would reach first, and at a funnel if there is one.

mod funnel;
mod ward;

use fieldcraft_game::UnitId;
use fieldcraft_raster::{Cell, Point};
use fieldcraft_routes::Route;
use serde::{Deserialize, Serialize};

use self::funnel::funnel;
use self::ward::Guard;
use super::bands::{Band, SKIRMISH_REACH, fight_scale};
use super::squad::Squad;
use super::ways;
use crate::world::situation::{Situation, least};

/// A band worth less than this share of the reserve does not decide where it stands.
const MENACE_SHARE: f64 = 0.15;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Position {
    /// The middle of the line.
    pub anchor: Point,
    /// Where the enemy is expected to come under fire.
    pub focus: Point,
    /// Whether that is the mouth of a chokepoint.
    pub funnel: bool,
    /// Posts that cover the mouth, hidden ones if there are any.
    pub posts: Vec<Point>,
    /// Ground that the enemy can fire from without coming through. The line keeps out of its reach.
    pub far_side: Vec<Point>,
    /// The building that it covers.
    pub ward: Option<UnitId>,
    pub why: String,
}

impl Position {
    /// A line through `anchor` that faces `towards`.
    pub fn facing(situation: &Situation, anchor: Point, towards: Point, why: impl Into<String>) -> Self {
        let (anchor, focus) = (anchor.cell().centre(), anchor.towards(towards, 2.0 * fight_scale(situation)));
        Self {
            anchor,
            focus: focus.cell().centre(),
            funnel: false,
            posts: Vec::new(),
            far_side: Vec::new(),
            ward: None,
            why: why.into(),
        }
    }

    pub fn choose(situation: &Situation, squad: &Squad, bands: &[Band], present: Option<&Self>) -> Self {
        let menaces = menaces(situation, squad, bands);
        let guard = Guard::new(situation, squad, bands, &menaces);
        let Some(ward) = guard.best(present.and_then(|present| present.ward)) else {
            let enemy =
                least(menaces.iter().copied(), |at| at.distance(squad.centre)).unwrap_or(squad.centre);
            let anchor = present.map_or_else(|| middle(situation, squad), |present| present.anchor);
            return Self::facing(situation, anchor, enemy, "it has nothing to guard but itself");
        };
        let affordable = guard.alternatives(ward).filter(|_| situation.doctrine.terrain);
        let mut funnels = affordable.filter_map(|ward| funnel(situation, squad, ward, present));
        // A line that moves from one funnel to another is caught on the way.
        let manned = present.filter(|present| present.funnel && squad.reach >= SKIRMISH_REACH);
        let first = funnels.next();
        let kept = manned.and_then(|manned| {
            first.iter().cloned().chain(funnels).find(|funnel| manned.is_at(funnel.focus))
        });
        kept.or(first).unwrap_or_else(|| {
            let (enemy, ward) = (ward.enemy, ward.building);
            let road = Route::through(ways::shortest(situation, ward.position, enemy, squad.radius), 0.0);
            let clear = situation.kind(ward).footprint.radius() + squad.crowd_radius() / 2.0 + 2.0;
            let ahead = clear.min(road.length / 3.0);
            let why = format!("the enemy's way to {} leads past it", ward.position.cell());
            let towards = road.point_at(ahead + 1.5 * fight_scale(situation));
            let anchor = roomiest(situation, road.point_at(ahead), ward.position, towards);
            Self { ward: Some(ward.id), ..Self::facing(situation, anchor, towards, why) }
        })
    }

    fn is_at(&self, mouth: Point) -> bool {
        self.funnel && self.focus.distance(mouth) <= 2.0
    }

    /// Whether moving from `other` to this would change little.
    pub fn is_much_like(&self, other: &Self, slack: f64) -> bool {
        self.funnel == other.funnel
            && self.anchor.distance(other.anchor).max(self.focus.distance(other.focus) / 2.0) <= slack
    }
}

/// With `terrain`, the ground near `spot` that has most room for a line between `ward` and `enemy`.
pub(super) fn roomiest(situation: &Situation, spot: Point, ward: Point, enemy: Point) -> Point {
    let (survey, scale) = (situation.survey, fight_scale(situation));
    if !situation.doctrine.terrain {
        return spot;
    }
    let around = Cell::new(0, 0).neighbours8().map(|cell| cell.centre().direction());
    let others = [0.4, 0.8, 1.2].into_iter().flat_map(|share| around.map(|way| spot + way * (share * scale)));
    let room = |at: Point| survey.analysis().clearance(at.cell()).min(0.75 * scale);
    let merit = |&at: &Point| {
        let astray = survey.distance(at, ward) + survey.distance(at, enemy) + survey.distance(at, spot) / 2.0;
        room(at) + room(at.towards(enemy, scale / 3.0)) / 2.0 - astray / 4.0
    };
    least(std::iter::once(spot).chain(others.filter(|&at| survey.router().fits(at, 0.5))), |at| -merit(at))
        .unwrap_or(spot)
}

fn middle(situation: &Situation, squad: &Squad) -> Point {
    let mean = crate::world::situation::centre_of(squad.members.iter().map(|unit| unit.position))
        .unwrap_or(squad.centre);
    situation.survey.router().nearest_fit(mean, squad.radius).unwrap_or(squad.centre)
}

/// The points from which an attack may come. Never empty.
fn menaces(situation: &Situation, squad: &Squad, bands: &[Band]) -> Vec<Point> {
    let strongest = bands.iter().map(|band| band.worth).fold(0.0, f64::max);
    let least_worth = (MENACE_SHARE * squad.force(situation).worth(situation.rules)).max(strongest / 3.0);
    let counts = |band: &&Band| {
        band.has_soldiers
            && band.worth >= least_worth
            && band.spread(situation.tick) < 4.0 * fight_scale(situation)
    };
    let mut points: Vec<Point> = bands.iter().filter(counts).map(|band| band.centre).collect();
    if points.is_empty() {
        points.push(situation.enemy_home().unwrap_or(situation.opposite_home()));
    }
    points
}
