//! Where the reserve waits: before the building that the enemy would reach first, and at a funnel if there is one.

use fieldcraft_game::{Kind, Unit, UnitId};
use fieldcraft_raster::{Cell, Point};
use fieldcraft_routes::Route;
use fieldcraft_routes::sight::Layers;
use fieldcraft_tactics::ambush_at;
use fieldcraft_terrain::Chokepoint;
use serde::{Deserialize, Serialize};

use super::bands::{Band, combined, fight_scale, reach_of};
use super::squad::Squad;
use super::ways;
use crate::forecast::OPEN_GROUND;
use crate::roles::worth;
use crate::situation::{Situation, least};

/// A band worth less than this share of the reserve does not decide where it stands.
const MENACE_SHARE: f64 = 0.15;
/// The share of the reserve that must be able to get to a position before the enemy does.
const PUNCTUAL_SHARE: f64 = 0.8;
/// What a cell of a scattered squad's walk counts for, against a cell of being late.
const HASTE: f64 = 0.1;
/// What a cell of the enemy's walk counts for to a squad that is beset, against a cell of being late.
const SHELTER: f64 = 0.3;
/// The building that is covered already is kept unless it is this many fights' widths later to reach.
const LOYALTY: f64 = 1.5;
/// The most buildings that are weighed as the one to cover.
const MOST_WARDS: usize = 12;
/// A funnel is worth holding if this many more can fire on it than come through it abreast.
const LEAST_ADVANTAGE: f64 = 2.0;
/// The first rank stands this many times its reach from the mouth, so that the enemy comes right out to fire.
const STANDOFF: f64 = 1.25;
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
        let wards = wards(situation, &menaces);
        let is_covered = |ward: &Ward| present.is_some_and(|present| present.ward == Some(ward.building.id));
        let loyalty = |ward: &Ward| if is_covered(ward) { LOYALTY * fight_scale(situation) } else { 0.0 };
        let has_edge = situation.rules.fog
            || squad.force(situation).odds(&combined(bands), situation.rules, OPEN_GROUND)
                > situation.doctrine.army.attack_odds;
        // An enemy who comes from several sides is met by the safest building, where he must come from one.
        let coming = bands.iter().filter(|band| {
            band.has_soldiers && wards.iter().any(|ward| band.is_closing_on(ward.building.position))
        });
        let is_beset =
            !has_edge && (coming.count() > 1 || !squad.is_gathered() || squad.is_scattered(situation));
        let cost = |ward: &&Ward| {
            let exposure = if is_beset { -SHELTER * ward.walk } else { 0.0 };
            let late = lateness(situation, squad, ward) - loyalty(ward);
            if is_beset { late + exposure } else { late.max(0.0) }
        };
        let Some(ward) = least(wards.iter(), cost) else {
            let enemy =
                least(menaces.iter().copied(), |at| at.distance(squad.centre)).unwrap_or(squad.centre);
            let anchor = present.map_or_else(|| middle(situation, squad), |present| present.anchor);
            return Self::facing(situation, anchor, enemy, "it has nothing to guard but itself");
        };
        let can_spare = if has_edge { 0.0 } else { situation.doctrine.army.forfeit_share };
        let mut affordable = wards.iter().filter(|other| {
            situation.doctrine.terrain
                && if squad.is_gathered() && !is_beset {
                    other.forfeit <= ward.forfeit.max(can_spare)
                } else {
                    other.forfeit == ward.forfeit
                }
        });
        affordable.find_map(|ward| funnel(situation, squad, ward, present)).unwrap_or_else(|| {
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
        points.push(situation.enemy_home().unwrap_or(situation.map_centre() * 2.0 - situation.home));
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

/// One of our buildings, with the menace that is nearest to it.
struct Ward<'a> {
    building: &'a Unit,
    enemy: Point,
    /// The enemy's walk to it.
    walk: f64,
    /// The share of our buildings' worth that is more exposed, and so is given up by standing here.
    forfeit: f64,
}

/// Our buildings, the most exposed first.
fn wards<'a>(situation: &Situation<'a>, menaces: &[Point]) -> Vec<Ward<'a>> {
    let ward = |building: &'a Unit| {
        let walks = menaces.iter().map(|&enemy| (situation.survey.distance(enemy, building.position), enemy));
        least(walks, |&(walk, _)| walk).map(|(walk, enemy)| Ward { building, enemy, walk, forfeit: 0.0 })
    };
    let mut wards: Vec<Ward> = situation.own_where(Kind::is_building).filter_map(ward).collect();
    wards.sort_by(|a, b| a.walk.total_cmp(&b.walk));
    let all: f64 = wards.iter().map(|ward| worth(situation.kind(ward.building))).sum();
    for index in 1..wards.len() {
        wards[index].forfeit =
            wards[index - 1].forfeit + worth(situation.kind(wards[index - 1].building)) / all;
    }
    let step = wards.len().div_ceil(MOST_WARDS).max(1);
    wards.into_iter().step_by(step).collect()
}

/// By how many cells the enemy would have `ward` in range before most of the squad is there.
fn lateness(situation: &Situation, squad: &Squad, ward: &Ward) -> f64 {
    let (to_walk, warning) =
        (walk_of_most(situation, squad, ward.building.position), ward.walk - fight_scale(situation));
    if squad.is_gathered() {
        (to_walk - squad.extent / 2.0 - warning.max(0.0)).max(0.0)
    } else {
        // A scattered squad needs time to spare, and above all to come together.
        (to_walk + fight_scale(situation) - warning).max(0.0) + HASTE * to_walk
    }
}

/// An ambush at the last funnel on the enemy's way to `ward` that the squad can man in time.
fn funnel(situation: &Situation, squad: &Squad, ward: &Ward, present: Option<&Position>) -> Option<Position> {
    let (survey, force, home) = (situation.survey, squad.marching(), ward.building.position);
    let reach = squad.members.iter().map(|unit| reach_of(situation.kind(unit), None)).fold(0.0, f64::max);
    let suits = |gate: &&Chokepoint| {
        let mouth = gate.centre.centre();
        let is_manned = present.is_some_and(|present| present.funnel && present.focus.distance(mouth) <= 2.0);
        let head_start = if is_manned { 1.5 * reach } else { 0.0 };
        gate.width <= reach + 2.0
            && f64::from(force.units) >= LEAST_ADVANTAGE * f64::from(force.abreast(gate.width))
            && (situation.rules.walls_block_fire || mouth.distance(home) >= reach)
            && (!situation.rules.fog || survey.distance(home, mouth) <= FOG_TETHER * fight_scale(situation))
            && ways::is_on_the_way(situation, gate, ward.enemy, home)
            && walk_of_most(situation, squad, mouth) <= survey.distance(ward.enemy, mouth) + head_start
    };
    let gates = survey.analysis().chokepoints().iter().filter(suits);
    let gate = least(gates, |gate| survey.distance(home, gate.centre.centre()))?;
    let layers = Layers::new(survey.sight(situation.rules));
    let ambush = ambush_at(&ways::ground(situation, &layers), gate.id, ward.enemy, &force, reach).ok()??;
    let (mouth, bar) = (ambush.centre, (gate.ends[1].centre() - gate.ends[0].centre()).direction());
    let onward =
        Route::through(ways::shortest(situation, mouth, home, squad.radius), 0.0).point_at(reach / 2.0);
    let inward = Point::new(-bar.y, bar.x) * bar.cross(onward - mouth).signum();
    let anchor = survey.router().nearest_fit(mouth + inward * (reach * STANDOFF), squad.radius);
    let anchor = anchor
        .filter(|&anchor| survey.distance(mouth, anchor) <= (STANDOFF + 0.5) * reach + 1.0)
        .unwrap_or(onward);
    let far_side =
        if situation.rules.walls_block_fire { Vec::new() } else { far_side(situation, mouth, anchor, reach) };
    let why =
        format!("the enemy's way to {} narrows there to {} abreast", home.cell(), force.abreast(gate.width));
    let posts = if ambush.hidden { ambush.posts } else { Vec::new() };
    Some(Position { anchor, focus: mouth, funnel: true, posts, far_side, ward: Some(ward.building.id), why })
}

/// Points round `mouth` that lie behind the walls, for someone at `anchor`.
fn far_side(situation: &Situation, mouth: Point, anchor: Point, reach: f64) -> Vec<Point> {
    let (router, forward) = (situation.survey.router(), (mouth - anchor).direction());
    let across = Point::new(-forward.y, forward.x);
    let behind_wall = |offset: f64| {
        let start = mouth + across * offset;
        let ray = (-(reach as i32) / 2..reach as i32).map(|step| start + forward * f64::from(step));
        ray.skip_while(|&at| router.fits(at, 0.0)).find(|&at| router.fits(at, 0.5))
    };
    (-8..=8).filter_map(|step| behind_wall(f64::from(step) * reach / 4.0)).collect()
}
