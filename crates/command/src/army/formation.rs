//! Lays out a line: a post for each unit, all about as far from the enemy, so that all come into range together.
//!
//! The line grows outwards from an anchor over ground that can be walked, so it bends round the enemy in the open,
//! and deepens where walls leave no room. Short-ranged kinds stand in front, unless both sides have guns that dig in:
//! then the guns do, so that the enemy's cannot shell anything without coming into their range. They stand in a
//! straight line, since guns cannot go to the help of a wing that sticks out.

use std::collections::{BTreeMap, VecDeque};

use fieldcraft_game::{Kind, KindId, Unit, UnitId};
use fieldcraft_raster::{Cell, Grid, Point, Rect};

use super::bands::{fight_scale, reach_of};
use super::squad::{ELBOW_ROOM, Squad};
use super::ways::distance_to;
use crate::world::situation::{Situation, centre_of, nearest};

/// The most enemy positions that a line is fitted to.
const MOST_MARKS: usize = 24;
/// The farthest that a line reaches to either side, in cells, beyond the room that its units need as a crowd.
const LONGEST_WING: f64 = 28.0;

/// The share of the ground that posts can be counted on to fill.
const PACKING: f64 = 0.5;
/// How far behind a line of guns the others stand, in fights' widths.
const SHELTER_SCALES: f64 = 0.75;
/// How many times more readily than others guns stand in a second rank, so that more of them reach one point.
const GUN_DEPTH: f64 = 1.5;

/// What a line is to be fitted to.
pub(super) struct Front<'a> {
    /// Where the middle of the first rank stands.
    pub anchor: Point,
    /// Where the enemy is, or is expected. Never empty.
    pub marks: &'a [Point],
    /// Other points that the line must keep as far from.
    pub shunned: &'a [Point],
    /// Posts to fill first, with units that reach a mark from them.
    pub chosen: &'a [Point],
}

/// A cell that a unit might stand on.
struct Spot {
    at: Point,
    /// How much further from the enemy it is than the anchor.
    depth: f64,
    walk: f64,
}

pub(super) fn lay_out(situation: &Situation, squad: &Squad, front: &Front) -> BTreeMap<UnitId, Point> {
    let settings = &situation.doctrine.army;
    let apart = settings.splash_spacing * enemy_splash(situation);
    let (count, widest) = (squad.members.len() as f64, 2.0 * squad.radius * ELBOW_ROOM + apart);
    let wing = (count * widest / 3.0).min(LONGEST_WING) + widest * (count.sqrt() / 2.0 + 1.0) + 2.0;
    let window = Rect::of_cell(front.anchor.cell()).grown(wing as i32);
    let mut spots = spots(situation, front, window);
    // Where the ground is too small for that, ranks close up: a unit with no post would jostle the others for ever.
    let mean_width =
        squad.members.iter().map(|unit| 2.0 * situation.kind(unit).footprint.radius()).sum::<f64>() / count;
    let apart = apart.min((PACKING * spots.len() as f64 / count).sqrt() - mean_width * ELBOW_ROOM).max(0.0);
    let spacing = |kind: &Kind| 2.0 * kind.footprint.radius() * ELBOW_ROOM + apart;
    let mut room = Room::new(situation, window);
    let focus = nearest(front.anchor, front.marks.iter().copied(), |&at| at).unwrap_or(front.anchor);

    let mut kinds: BTreeMap<KindId, Vec<&Unit>> = BTreeMap::new();
    squad.members.iter().for_each(|unit| kinds.entry(unit.kind).or_default().push(unit));
    let mut kinds: Vec<(&Kind, Vec<&Unit>)> =
        kinds.into_iter().map(|(id, units)| (situation.rules.kind(id), units)).collect();
    kinds.sort_by(|a, b| reach_of(b.0, None).total_cmp(&reach_of(a.0, None)));
    let shortest = kinds.last().map_or(0.0, |(kind, _)| reach_of(kind, None));

    let is_gun_line = apart > 0.0 && kinds.iter().any(|(kind, _)| !kind.modes.is_empty());
    if is_gun_line {
        straighten(&mut spots, front);
    }
    let line_depth = settings.line_depth * if is_gun_line { GUN_DEPTH } else { 1.0 };
    let mut posts = BTreeMap::new();
    for (kind, mut units) in kinds {
        let rank = match kind.modes.is_empty() {
            _ if !is_gun_line => (reach_of(kind, None) - shortest).min(spacing(kind)),
            true => SHELTER_SCALES * fight_scale(situation),
            false => 0.0,
        };
        let cost = |spot: &Spot| (spot.depth - rank).abs() + line_depth * spot.walk;
        spots.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        let chosen =
            front.chosen.iter().copied().filter(|at| at.distance(focus) <= reach_of(kind, None) + 1.0);
        let offered = chosen.chain(spots.iter().map(|spot| spot.at));
        let mut taken: Vec<Point> =
            offered.filter(|&at| room.claim(at, kind, spacing(kind))).take(units.len()).collect();
        taken.resize(units.len(), front.anchor);
        // Matching both from left to right keeps units from crossing each other's paths.
        let bearing = |at: Point| bearing(front.anchor - focus, at - focus);
        taken.sort_by(|a, b| bearing(*a).total_cmp(&bearing(*b)));
        units.sort_by(|a, b| bearing(a.position).total_cmp(&bearing(b.position)));
        posts.extend(units.iter().map(|unit| unit.id).zip(taken));
    }
    posts
}

/// Measures depth from a straight line through the anchor, square to the enemy.
fn straighten(spots: &mut [Spot], front: &Front) {
    let enemy = centre_of(front.marks.iter().copied()).unwrap_or(front.anchor);
    let back = (front.anchor - enemy).direction();
    for spot in spots {
        let offset = spot.at - front.anchor;
        spot.depth = offset.dot(back) + (spot.walk - offset.length());
    }
}

/// A number that grows with the angle from `axis` to `offset`, from -2 to 2.
fn bearing(axis: Point, offset: Point) -> f64 {
    (1.0 - axis.direction().dot(offset.direction())).copysign(axis.cross(offset))
}

/// The widest splash of any known enemy, in any mode.
fn enemy_splash(situation: &Situation) -> f64 {
    let splash = |kind: &Kind| {
        let weapons = kind.modes.iter().map(|mode| &mode.weapon).chain([&kind.weapon]).flatten();
        weapons.map(|weapon| weapon.splash).fold(0.0, f64::max)
    };
    situation.memory.enemies().map(|seen| splash(situation.kind(&seen.unit))).fold(0.0, f64::max)
}

/// The cells of `window` that can be walked to from the anchor without going nearer to the enemy.
fn spots(situation: &Situation, front: &Front, window: Rect) -> Vec<Spot> {
    let router = situation.survey.router();
    let step = front.marks.len().div_ceil(MOST_MARKS).max(1);
    let foremost = nearest(front.anchor, front.marks.iter().copied(), |&at| at);
    let marks: Vec<Point> = front.marks.iter().copied().step_by(step).chain(foremost).collect();
    let from_enemy =
        |at: Point| marks.iter().map(|&mark| (mark - at).dot(mark - at)).fold(f64::MAX, f64::min).sqrt();

    let mut unvisited = router.passable().crop(window.intersection(router.passable().bounds()));
    let corner = Cell::new(window.x.max(0), window.y.max(0));
    let start = router.nearest_fit(front.anchor, 0.0).unwrap_or(front.anchor).cell();
    let standoff = from_enemy(front.anchor);
    let clearance = |at: Point| front.shunned.iter().map(|point| point.distance(at)).fold(standoff, f64::min);
    let least_clearance = clearance(front.anchor) - 1.0;
    let (mut spots, mut frontier) = (Vec::new(), VecDeque::from([(start, 0.0)]));
    while let Some((cell, steps)) = frontier.pop_front() {
        let (at, depth) = (cell.centre(), from_enemy(cell.centre()) - standoff);
        if (depth < -1.0 || clearance(at) < least_clearance) && steps > 1.0 {
            continue;
        }
        // Steps along the grid overstate a slanting walk by up to this much.
        let walk = at.distance(front.anchor).max(steps / std::f64::consts::SQRT_2);
        spots.push(Spot { at, depth: depth + (walk - at.distance(front.anchor)), walk });
        for next in cell.neighbours4() {
            if unvisited.get_mut(next.offset(-corner.x, -corner.y)).is_some_and(std::mem::take) {
                frontier.push_back((next, steps + 1.0));
            }
        }
    }
    spots
}

/// The standing room left in a window: not on a post, by a building, or where gatherers walk.
struct Room<'a> {
    situation: &'a Situation<'a>,
    window: Rect,
    taken: Grid<bool>,
    buildings: Vec<&'a Unit>,
    lanes: Vec<[Point; 2]>,
}

impl<'a> Room<'a> {
    fn new(situation: &'a Situation<'a>, window: Rect) -> Self {
        let is_near = |unit: &&Unit| window.grown(window.width / 2).contains(unit.position.cell());
        let units = situation.observation.units.iter();
        let buildings = units.filter(|unit| situation.kind(unit).is_building()).filter(is_near).collect();
        let mut lanes = Vec::new();
        for depot in situation.own_where(|kind| kind.depot).filter(is_near) {
            let worked = |at: &Point| at.distance(depot.position) <= situation.kind(depot).sight;
            let deposits = situation.deposits.iter().map(|deposit| deposit.position);
            lanes.extend(deposits.filter(worked).map(|at| [depot.position, at]));
        }
        let taken = Grid::filled(window.width as usize, window.height as usize, false);
        Self { situation, window, taken, buildings, lanes }
    }

    /// Takes `at` for a unit of `kind`, if it is free, and says whether it was.
    fn claim(&mut self, at: Point, kind: &Kind, spacing: f64) -> bool {
        let (radius, local) =
            (kind.footprint.radius(), |cell: Cell| cell.offset(-self.window.x, -self.window.y));
        let crowds = |building: &&Unit| {
            kind.footprint.gap(at, self.situation.kind(building).footprint, building.position) < radius
        };
        let is_free = self.taken.get(local(at.cell())) != Some(&true)
            && self.situation.survey.router().fits(at, radius)
            && !self.buildings.iter().any(crowds)
            && self.lanes.iter().all(|lane| distance_to(lane, at) > 2.0 * radius);
        if is_free {
            let around = Rect::of_cell(at.cell()).grown(spacing as i32).intersection(self.window);
            for cell in around.cells().filter(|cell| cell.centre().distance(at) < spacing) {
                self.taken[local(cell)] = true;
            }
        }
        is_free
    }
}
