//! Where the reserve waits: before the building that the enemy would reach first, and at a funnel if there is one.

use fieldcraft_game::{Kind, Unit};
use fieldcraft_raster::Point;
use fieldcraft_routes::Route;
use fieldcraft_routes::sight::Layers;
use fieldcraft_tactics::{Ambush, ambushes, avenues};
use serde::{Deserialize, Serialize};

use super::bands::{Band, fight_scale, reach_of};
use super::squad::Squad;
use super::ways;
use crate::situation::{Situation, least};

/// A band worth less than this share of the reserve does not decide where it stands.
const MENACE_SHARE: f64 = 0.15;
/// The share of the reserve that must be able to get to a position before the enemy does.
const PUNCTUAL_SHARE: f64 = 0.8;
/// The most buildings that are weighed as the one to cover.
const MOST_WARDS: usize = 12;
/// A funnel is worth holding if this many more can fire on it than come through it abreast.
const LEAST_ADVANTAGE: f64 = 2.0;
/// Under fog the enemy may come another way unseen, so a funnel is at most this many fights' widths from home.
const FOG_TETHER: f64 = 2.5;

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
    pub why: String,
}

impl Position {
    /// A line through `anchor` that faces `towards`.
    pub fn facing(situation: &Situation, anchor: Point, towards: Point, why: impl Into<String>) -> Self {
        let (anchor, focus) = (anchor.cell().centre(), anchor.towards(towards, 2.0 * fight_scale(situation)));
        Self { anchor, focus: focus.cell().centre(), funnel: false, posts: Vec::new(), why: why.into() }
    }

    pub fn choose(situation: &Situation, squad: &Squad, bands: &[Band], present: Option<&Self>) -> Self {
        let menaces = menaces(situation, squad, bands);
        let Some((ward, enemy)) = ward(situation, squad, &menaces) else {
            let enemy =
                least(menaces.iter().copied(), |at| at.distance(squad.centre)).unwrap_or(squad.centre);
            let anchor = present.map_or_else(|| middle(situation, squad), |present| present.anchor);
            return Self::facing(situation, anchor, enemy, "it has nothing to guard but itself");
        };
        let funnel =
            situation.doctrine.terrain.then(|| funnel(situation, squad, ward.position, enemy, present));
        funnel.flatten().unwrap_or_else(|| {
            let road = Route::through(ways::shortest(situation, ward.position, enemy, squad.radius), 0.0);
            let clear = situation.kind(ward).footprint.radius() + squad.crowd_radius() / 2.0 + 2.0;
            let ahead = clear.min(road.length / 3.0);
            let why = format!("the enemy's way to {} leads past it", ward.position.cell());
            Self::facing(situation, road.point_at(ahead), road.point_at(ahead + fight_scale(situation)), why)
        })
    }

    /// Whether moving from `other` to this would change little.
    pub fn is_much_like(&self, other: &Self, slack: f64) -> bool {
        self.funnel == other.funnel
            && self.anchor.distance(other.anchor).max(self.focus.distance(other.focus) / 2.0) <= slack
    }
}

fn middle(situation: &Situation, squad: &Squad) -> Point {
    let mean =
        crate::situation::centre_of(squad.members.iter().map(|unit| unit.position)).unwrap_or(squad.centre);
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
        points.push(situation.enemy_home().unwrap_or(situation.map_centre()));
    }
    points
}

/// The walk to `point` within which most of the squad is.
fn walk_of_most(situation: &Situation, squad: &Squad, point: Point) -> f64 {
    let sample = squad.members.iter().step_by(squad.members.len().div_ceil(12));
    let mut walks: Vec<f64> = sample.map(|unit| situation.survey.distance(unit.position, point)).collect();
    walks.sort_by(f64::total_cmp);
    walks[(walks.len() as f64 * PUNCTUAL_SHARE) as usize]
}

/// The most exposed building that the squad can get to first, or else the one it is least late for; and the
/// enemy nearest to it.
fn ward<'a>(situation: &Situation<'a>, squad: &Squad, menaces: &[Point]) -> Option<(&'a Unit, Point)> {
    let exposure = |building: &'a Unit| {
        let walks = menaces.iter().map(|&enemy| (situation.survey.distance(enemy, building.position), enemy));
        least(walks, |&(walk, _)| walk).map(|(walk, enemy)| (walk, building, enemy))
    };
    let mut wards: Vec<_> = situation.own_where(Kind::is_building).filter_map(exposure).collect();
    wards.sort_by(|a, b| a.0.total_cmp(&b.0));
    let wards = wards.iter().step_by(wards.len().div_ceil(MOST_WARDS).max(1));
    let lateness = |&&(walk, building, _): &&(f64, &Unit, Point)| {
        let to_walk = walk_of_most(situation, squad, building.position) - squad.extent / 2.0;
        (to_walk - (walk - fight_scale(situation)).max(0.0)).max(0.0)
    };
    least(wards, lateness).map(|&(_, building, enemy)| (building, enemy))
}

/// The best ambush on the enemy's way to `ward` that the squad can man in time.
fn funnel(
    situation: &Situation,
    squad: &Squad,
    ward: Point,
    enemy: Point,
    present: Option<&Position>,
) -> Option<Position> {
    let survey = situation.survey;
    let layers = Layers::new(survey.sight(situation.rules));
    let (ground, force) = (ways::ground(situation, &layers), squad.marching());
    let reach = squad.members.iter().map(|unit| reach_of(situation.kind(unit), None)).fold(0.0, f64::max);
    let ways_in = avenues(&ground, enemy, ward, &force, 1).ok()?;
    let road = Route::through(ways_in.first()?.points.clone(), 0.0);
    let is_manned = |ambush: &Ambush| {
        present.is_some_and(|present| present.funnel && present.focus.distance(ambush.centre) <= 2.0)
    };
    let suits = |ambush: &Ambush| {
        let (theirs, from_ward) =
            (survey.distance(enemy, ambush.centre), survey.distance(ward, ambush.centre));
        let ours = walk_of_most(situation, squad, ambush.centre);
        let width = survey.analysis().chokepoint(ambush.chokepoint).map_or(f64::MAX, |gate| gate.width);
        f64::from(force.units) >= LEAST_ADVANTAGE * f64::from(force.abreast(width))
            && width <= reach + 2.0
            && ours <= theirs + if is_manned(ambush) { 1.5 * reach } else { 0.0 }
            && (!situation.rules.fog || from_ward <= FOG_TETHER * fight_scale(situation))
    };
    let sites = ambushes(&ground, &ways_in, &force, reach).ok()?;
    let ambush = least(sites.into_iter().filter(suits), |ambush| survey.distance(ward, ambush.centre))?;
    let beyond = Route::through(ways::ahead_of(&road.points, ambush.centre), 0.0);
    let anchor = ambush.centre.towards(beyond.point_at(reach), reach - force.spacing / 2.0).cell().centre();
    let why =
        format!("the enemy's way to {} narrows there, and {}", ward.cell(), ambush.reason.split('.').next()?);
    Some(Position { anchor, focus: ambush.centre, funnel: true, posts: ambush.posts, why })
}
