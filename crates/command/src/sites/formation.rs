//! Lays out a line: a place for each unit, all about as far from the enemy, so that all come into range together.
//!
//! Places are taken from a lattice round an anchor, over ground that can be walked, so the line bends round the enemy
//! in the open and deepens where walls leave no room. Short weapons stand in front and healers behind, unless both
//! sides have guns that dig in: then the guns stand first, so that the enemy's cannot shell anything without coming
//! into their range. They stand in a straight line, since guns cannot go to the help of a wing that sticks out.

use std::collections::BTreeMap;

use fieldcraft_game::{Kind, KindId, Unit, UnitId};
use fieldcraft_raster::{Cell, Connectivity, Grid, Point, Rect, label_components};

use crate::judge::Squad;
use crate::pick::{centre_of, nearest};
use crate::world::roles::reach_of;
use crate::world::situation::Situation;
use crate::world::ways::distance_to;

/// The most enemy positions that a line is fitted to, and the most steps of the lattice to either side.
const MOST_MARKS: usize = 12;
const MOST_STEPS: f64 = 100.0;

/// What a line is to be fitted to.
pub(crate) struct Front<'a> {
    /// Where the middle of the first rank stands.
    pub anchor: Point,
    /// Where the enemy is, or is expected. Never empty.
    pub marks: &'a [Point],
    /// Other points that the line must keep as far from.
    pub shunned: &'a [Point],
    /// Places to fill first, with units that reach a mark from them.
    pub chosen: &'a [Point],
}

/// A point that a unit might stand on.
struct Spot {
    at: Point,
    /// How much further from the enemy it is than the anchor.
    depth: f64,
    walk: f64,
}

/// Points `step` apart, with `origin` in the middle of so many to each side.
#[derive(Clone, Copy)]
struct Lattice {
    origin: Point,
    step: f64,
    half: i32,
}

impl Lattice {
    fn grid<T>(self, value: impl Fn(Point) -> T) -> Grid<T> {
        let side = 2 * self.half as usize + 1;
        Grid::from_fn(side, side, |node| value(self.point(node)))
    }

    fn point(self, node: Cell) -> Point {
        self.origin + node.offset(-self.half, -self.half).centre() * self.step
    }

    fn node(self, point: Point) -> Cell {
        ((point - self.origin) * (1.0 / self.step)).cell().offset(self.half, self.half)
    }
}

pub(crate) fn lay_out(situation: &Situation, squad: &Squad, front: &Front) -> BTreeMap<UnitId, Point> {
    let (army, settings, roles) = (&situation.doctrine.army, &situation.doctrine.formation, situation.roles);
    let width = |kind: &Kind| (2.0 * kind.footprint.radius()).max(roles.body) * settings.spacing_ratio;
    let widths = || squad.members.iter().map(|unit| width(situation.kind(unit)));
    let (count, apart) = (squad.members.len() as f64, army.splash_spacing * enemy_splash(situation));
    let widest = widths().fold(0.0, f64::max) + apart;
    let wing = (count * widest / 3.0).min(situation.spans(settings.wing_spans))
        + widest * (count.sqrt() / 2.0 + 2.0);
    let step = (widths().fold(f64::MAX, f64::min) * 0.52).max(roles.body).max(wing / MOST_STEPS);
    let origin =
        situation.survey.router().nearest_fit(front.anchor, 0.0).unwrap_or(front.anchor).cell().centre();
    let lattice = Lattice { origin, step, half: (wing / step) as i32 + 1 };
    let mut spots = spots(situation, front, lattice);
    // Where the ground is too small for that, ranks close up: a unit with no place would jostle the others for ever.
    let elbow_room = step * (settings.packing_share * spots.len() as f64 / count).sqrt();
    let apart = apart.min(elbow_room - widths().sum::<f64>() / count).max(0.0);
    let mut room = Room::new(situation, lattice);
    let focus = nearest(front.anchor, front.marks.iter().copied(), |&at| at).unwrap_or(front.anchor);

    let mut kinds: BTreeMap<KindId, Vec<&Unit>> = BTreeMap::new();
    squad.members.iter().for_each(|unit| kinds.entry(unit.kind).or_default().push(unit));
    let mut kinds: Vec<(&Kind, Vec<&Unit>)> =
        kinds.into_iter().map(|(id, units)| (situation.rules.kind(id), units)).collect();
    kinds.sort_by(|a, b| reach_of(b.0, None).total_cmp(&reach_of(a.0, None)));
    let fighters = kinds.iter().filter(|it| roles.fights_in_the_field(situation.rules, it.0));
    let shortest = fighters.map(|it| reach_of(it.0, None)).fold(f64::MAX, f64::min);
    let is_gun_line = apart > 0.0 && kinds.iter().any(|(kind, _)| !kind.modes.is_empty());
    if is_gun_line {
        straighten(&mut spots, front);
    }
    let line_depth = army.line_depth * if is_gun_line { settings.gun_depth_ratio } else { 1.0 };
    let mut places = BTreeMap::new();
    for (kind, mut units) in kinds {
        let spacing = width(kind) + apart;
        let rank = match kind.modes.is_empty() {
            _ if !roles.fights_in_the_field(situation.rules, kind) => settings.rear_ranks * spacing,
            _ if !is_gun_line => (reach_of(kind, None) - shortest).min(spacing),
            true => situation.spans(settings.gun_shelter_spans),
            false => 0.0,
        };
        let cost = |spot: &Spot| (spot.depth - rank).abs() + line_depth * spot.walk;
        spots.sort_unstable_by(|a, b| cost(a).total_cmp(&cost(b)));
        let chosen =
            front.chosen.iter().copied().filter(|at| at.distance(focus) <= reach_of(kind, None) + roles.body);
        let offered = chosen.chain(spots.iter().map(|spot| spot.at));
        let mut taken: Vec<Point> =
            offered.filter(|&at| room.claim(at, kind, spacing)).take(units.len()).collect();
        taken.resize(units.len(), front.anchor);
        // Matching both from left to right keeps units from crossing each other's paths.
        let bearing = |at: Point| bearing(front.anchor - focus, at - focus);
        taken.sort_by(|a, b| bearing(*a).total_cmp(&bearing(*b)));
        units.sort_by(|a, b| bearing(a.position).total_cmp(&bearing(b.position)));
        places.extend(units.iter().map(|unit| unit.id).zip(taken));
    }
    places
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

/// The points of `lattice` that can be walked to from the anchor without going nearer to the enemy.
fn spots(situation: &Situation, front: &Front, lattice: Lattice) -> Vec<Spot> {
    let (router, body) = (situation.survey.router(), situation.roles.body);
    let foremost = nearest(front.anchor, front.marks.iter().copied(), |&at| at);
    let every = front.marks.len().div_ceil(MOST_MARKS).max(1);
    let marks: Vec<Point> = front.marks.iter().copied().step_by(every).chain(foremost).collect();
    let from_enemy =
        |at: Point| marks.iter().map(|&mark| (mark - at).dot(mark - at)).fold(f64::MAX, f64::min).sqrt();
    let standoff = from_enemy(front.anchor);
    let clearance = |at: Point| front.shunned.iter().map(|point| point.distance(at)).fold(standoff, f64::min);
    let least_clearance = clearance(front.anchor) - body;
    let is_open = |at: Point| {
        router.passable().get(at.cell()) == Some(&true)
            && (at.distance(lattice.origin) <= lattice.step
                || from_enemy(at) >= standoff - body && clearance(at) >= least_clearance)
    };
    let pieces = label_components(&lattice.grid(is_open), Connectivity::Four).labels;
    let ours = pieces[lattice.node(lattice.origin)].max(1);
    let spot = |node: Cell| {
        let at = lattice.point(node);
        let straight = at.distance(front.anchor);
        let is_round_a_corner = straight > body && !router.is_clear(lattice.origin, at, 0.0);
        let detour =
            if is_round_a_corner { situation.doctrine.formation.corner_share * straight } else { 0.0 };
        Spot { at, depth: from_enemy(at) - standoff + detour, walk: straight + detour }
    };
    pieces.cells().filter(|&node| pieces[node] == ours).map(spot).collect()
}

/// The standing room that is left: not on a place, by a building, or where gatherers walk.
struct Room<'a> {
    situation: &'a Situation<'a>,
    lattice: Lattice,
    taken: Grid<bool>,
    buildings: Vec<&'a Unit>,
    lanes: Vec<[Point; 2]>,
}

impl<'a> Room<'a> {
    fn new(situation: &'a Situation<'a>, lattice: Lattice) -> Self {
        let is_near = |unit: &&Unit| {
            unit.position.distance(lattice.origin) <= 2.0 * f64::from(lattice.half) * lattice.step
        };
        let units = situation.observation.units.iter();
        let buildings = units.filter(|unit| situation.kind(unit).is_building()).filter(is_near).collect();
        let mut lanes = Vec::new();
        for depot in situation.own_where(|kind| kind.depot && !situation.rules.friends_pass).filter(is_near) {
            let worked = |at: &Point| at.distance(depot.position) <= situation.kind(depot).sight;
            let deposits = situation.deposits.iter().map(|deposit| deposit.position);
            lanes.extend(deposits.filter(worked).map(|at| [depot.position, at]));
        }
        Self { situation, lattice, taken: lattice.grid(|_| false), buildings, lanes }
    }

    /// Takes `at` for a unit of `kind`, if it is free, and says whether it was.
    fn claim(&mut self, at: Point, kind: &Kind, spacing: f64) -> bool {
        let (radius, lattice) = (kind.footprint.radius(), self.lattice);
        let crowds = |building: &&Unit| {
            kind.footprint.gap(at, self.situation.kind(building).footprint, building.position) < radius
        };
        let is_free = self.taken.get(lattice.node(at)) != Some(&true)
            && self.situation.survey.router().fits(at, radius)
            && !self.buildings.iter().any(crowds)
            && self.lanes.iter().all(|lane| distance_to(lane, at) > 2.0 * radius);
        if is_free {
            let around =
                Rect::of_cell(lattice.node(at)).grown((spacing / lattice.step).min(MOST_STEPS) as i32);
            for node in around.intersection(self.taken.bounds()).cells() {
                self.taken[node] |= lattice.point(node).distance(at) < spacing;
            }
        }
        is_free
    }
}
