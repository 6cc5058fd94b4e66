//! One tick's observation, arranged for quick questions about what is near.

use fieldcraft_game::{Kind, KindId, Observation, PlayerId, Rules, Start, Tick, Unit, UnitId, Weapon};
use fieldcraft_raster::Point;

use super::buckets::Buckets;
use super::map::Map;
use super::shape::Shape;

/// The side of a bucket for finding what a walker may bump into, in cells.
const TRAFFIC_BUCKET: f64 = 4.0;
/// The side of a bucket for finding what is in range, in cells.
const FIRE_BUCKET: f64 = 8.0;

/// Units are named by their index in the observation throughout.
pub(super) struct Scene<'a> {
    pub tick: Tick,
    pub seen: &'a Observation,
    pub units: &'a [Unit],
    pub rules: &'a Rules,
    pub player: PlayerId,
    pub map: &'a Map,
    pub shapes: Vec<Shape>,
    /// The player's finished depots.
    pub depots: Vec<usize>,
    /// The kinds with the player's upgrades applied.
    own_kinds: &'a [Kind],
    start: &'a Start,
    /// Whether the player has a finished one of each kind.
    owned: Vec<bool>,
    movers: Group,
    enemies: Group,
    structures: Group,
}

/// Some shapes, found by the distance to their edges.
struct Group {
    buckets: Buckets,
    widest: f64,
}

impl Group {
    fn new<'s>(members: impl Iterator<Item = (usize, &'s Shape)>, side: f64) -> Self {
        let mut widest = 0.0_f64;
        let centres: Vec<_> = members
            .inspect(|(_, shape)| widest = widest.max(shape.half.length() + shape.rounding))
            .map(|(index, shape)| (index, shape.centre))
            .collect();
        Self { buckets: Buckets::new(&centres, side), widest }
    }

    #[inline]
    fn near(&self, point: Point, distance: f64, visit: impl FnMut(usize)) {
        self.buckets.near(point, distance + self.widest, visit);
    }
}

impl<'a> Scene<'a> {
    pub fn new(start: &'a Start, own_kinds: &'a [Kind], map: &'a Map, seen: &'a Observation) -> Self {
        let (rules, units) = (&start.rules, &seen.units[..]);
        let shapes: Vec<_> =
            units.iter().map(|unit| Shape::of(rules.kind(unit.kind).footprint, unit.position)).collect();
        let (mut owned, mut depots) = (vec![false; rules.kinds.len()], Vec::new());
        for (index, unit) in units.iter().enumerate() {
            if unit.owner == Some(start.player) && !unit.unfinished {
                owned[unit.kind.0] = true;
                if rules.kind(unit.kind).depot {
                    depots.push(index);
                }
            }
        }
        let present = || shapes.iter().enumerate().filter(|(index, _)| !units[*index].absent);
        let movers = present().filter(|(index, _)| rules.kind(units[*index].kind).is_mobile());
        let enemies = present().filter(|(index, _)| start.is_enemy(units[*index].owner));
        Self {
            movers: Group::new(movers, TRAFFIC_BUCKET),
            enemies: Group::new(enemies, FIRE_BUCKET),
            structures: Group::new(
                map.structures().iter().map(|known| &known.shape).enumerate(),
                FIRE_BUCKET,
            ),
            tick: seen.tick,
            player: start.player,
            seen,
            units,
            rules,
            map,
            shapes,
            depots,
            own_kinds,
            start,
            owned,
        }
    }

    #[inline]
    pub fn index_of(&self, id: UnitId) -> Option<usize> {
        self.units.binary_search_by_key(&id, |unit| unit.id).ok()
    }

    #[inline]
    pub fn kind(&self, index: usize) -> &'a Kind {
        let unit = &self.units[index];
        if unit.owner == Some(self.player) {
            &self.own_kinds[unit.kind.0]
        } else {
            self.rules.kind(unit.kind)
        }
    }

    #[inline]
    pub fn weapon(&self, index: usize) -> Option<&'a Weapon> {
        let unit = &self.units[index];
        self.kind(index).weapon_in(unit.mode).filter(|_| !unit.unfinished)
    }

    #[inline]
    pub fn speed(&self, index: usize) -> f64 {
        self.kind(index).speed_in(self.units[index].mode)
    }

    #[inline]
    pub fn radius(&self, index: usize) -> f64 {
        let shape = &self.shapes[index];
        if shape.is_disc() { shape.rounding } else { shape.half.length() }
    }

    #[inline]
    pub fn gap(&self, one: usize, other: usize) -> f64 {
        self.shapes[one].gap_to(&self.shapes[other])
    }

    #[inline]
    pub fn is_enemy(&self, index: usize) -> bool {
        self.start.is_enemy(self.units[index].owner)
    }

    /// Whether it is the turn of unit `index` for a chore that each unit does once in `period` ticks.
    #[inline]
    pub fn is_turn(&self, index: usize, period: u64) -> bool {
        self.units[index].id.0.wrapping_add(self.tick.into()).is_multiple_of(period)
    }

    pub fn owns_all(&self, kinds: &[KindId]) -> bool {
        kinds.iter().all(|kind| self.owned[kind.0])
    }

    pub fn has_line_of_fire(&self, from: Point, to: Point) -> bool {
        !self.rules.walls_block_fire || self.map.misses_walls(from, to, 0.0)
    }

    /// Visits at least every mobile unit whose edge is within `distance` of `point`.
    #[inline]
    pub fn movers_near(&self, point: Point, distance: f64, visit: impl FnMut(usize)) {
        self.movers.near(point, distance, visit);
    }

    /// Visits at least every enemy whose edge is within `distance` of `point`.
    #[inline]
    pub fn enemies_near(&self, point: Point, distance: f64, visit: impl FnMut(usize)) {
        self.enemies.near(point, distance, visit);
    }

    /// Visits every wall cell and structure whose edge is within `distance` of `point`.
    #[inline]
    pub fn fixtures_near(&self, point: Point, distance: f64, mut visit: impl FnMut(Shape)) {
        let mut offer = |shape: Shape| {
            if shape.gap(point) < distance {
                visit(shape);
            }
        };
        self.structures.near(point, distance, |index| offer(self.map.structures()[index].shape));
        self.map.walls_near(point, distance, offer);
    }
}
