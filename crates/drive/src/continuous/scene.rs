//! One tick's observation, arranged for quick questions about what is near.

use std::cell::OnceCell;

use fieldcraft_game::{
    Holdings, Kind, KindId, Observation, PlayerId, Rules, Start, Tick, Unit, UnitId, Weapon,
};
use fieldcraft_raster::Point;

use super::lore::Lore;
use super::map::{Going, Landmark, Map};
use super::scale::Scale;
use super::shape::Shape;
use fieldcraft_raster::SpatialHash;

/// The side of a bucket for finding what a walker may bump into, in bodies.
const TRAFFIC_BUCKET: f64 = 4.0;
/// The side of a bucket for finding what is in range, in bodies.
const FIRE_BUCKET: f64 = 8.0;

/// Units are named by their index in `units` throughout.
pub(super) struct Scene<'a> {
    pub tick: Tick,
    /// The time in beats.
    pub beats: Tick,
    pub scale: Scale,
    /// Whether units are to show no more skill than those of a plain engine.
    pub plain: bool,
    pub seen: &'a Observation,
    /// What is in sight, in order of id, but for what has no owner and never moves. That is only in `map`.
    pub units: &'a [&'a Unit],
    /// With the player's upgrades applied.
    pub rules: &'a Rules,
    pub player: PlayerId,
    pub map: &'a Map,
    pub shapes: Vec<Shape>,
    /// The player's finished depots.
    pub depots: Vec<usize>,
    kinds: Vec<&'a Kind>,
    start: &'a Start,
    lore: &'a Lore,
    holdings: OnceCell<Holdings>,
    wounded: OnceCell<Group>,
    friends: OnceCell<Group>,
    movers: Group,
    enemies: Group,
}

/// Some shapes, found by the distance to their edges.
struct Group {
    buckets: SpatialHash,
    widest: f64,
}

impl Group {
    fn new(shapes: &[Shape], side: f64, is_member: impl Fn(usize) -> bool) -> Self {
        let (mut widest, mut centres) = (0.0_f64, Vec::with_capacity(shapes.len()));
        for (index, shape) in shapes.iter().enumerate().filter(|&(index, _)| is_member(index)) {
            widest = widest.max(shape.radius());
            centres.push((index, shape.centre));
        }
        Self { buckets: SpatialHash::new(&centres, side), widest }
    }

    #[inline]
    fn near(&self, point: Point, distance: f64, visit: impl FnMut(usize)) {
        self.buckets.near(point, distance + self.widest, visit);
    }
}

impl<'a> Scene<'a> {
    pub fn new(
        (start, lore, map): (&'a Start, &'a Lore, &'a Map),
        seen: &'a Observation,
        units: &'a [&'a Unit],
        plain: bool,
    ) -> Self {
        let (scale, is_own) = (lore.scale, |unit: &Unit| unit.owner == Some(start.player));
        let kind_of = |unit: &&Unit| if is_own(unit) { &lore.own } else { &start.rules }.kind(unit.kind);
        let kinds: Vec<_> = units.iter().map(kind_of).collect();
        let shapes: Vec<_> =
            units.iter().zip(&kinds).map(|(unit, kind)| Shape::of(kind.footprint, unit.position)).collect();
        let is_depot =
            |&index: &usize| kinds[index].depot && is_own(units[index]) && !units[index].unfinished;
        let is_enemy = |index: usize| {
            let unit = units[index];
            start.is_enemy(unit.owner)
                && !unit.absent
                && (unit.hit_points > 0 || kinds[index].deposit.is_none())
        };
        let is_mover = |index: usize| {
            let kind = kinds[index];
            (!start.rules.friends_pass || is_enemy(index))
                && kind.is_mobile()
                && !kind.movement.flies
                && !kind.walkable
                && !units[index].absent
        };
        Self {
            movers: Group::new(&shapes, TRAFFIC_BUCKET * scale.body, is_mover),
            enemies: Group::new(&shapes, FIRE_BUCKET * scale.body, is_enemy),
            depots: (0..units.len()).filter(is_depot).collect(),
            tick: seen.tick,
            beats: seen.tick / scale.beat,
            player: start.player,
            rules: &lore.own,
            holdings: OnceCell::new(),
            wounded: OnceCell::new(),
            friends: OnceCell::new(),
            scale,
            plain,
            seen,
            units,
            map,
            shapes,
            kinds,
            start,
            lore,
        }
    }

    #[inline]
    pub fn index_of(&self, id: UnitId) -> Option<usize> {
        self.units.binary_search_by_key(&id, |unit| unit.id).ok()
    }

    /// The unit called `id` as it is seen now, or else as it is remembered.
    pub fn locate(&self, id: UnitId) -> Option<Landmark> {
        match self.index_of(id).map(|index| self.units[index]) {
            Some(unit) => (!unit.absent).then(|| Landmark::of(unit, self.rules)),
            None => self.map.landmark(id).copied(),
        }
    }

    #[inline]
    pub fn kind(&self, index: usize) -> &'a Kind {
        self.kinds[index]
    }

    #[inline]
    pub fn going(&self, index: usize) -> Going<'a> {
        self.map.going(self.units[index].kind)
    }

    /// The weapons that unit `index` can use now.
    #[inline]
    pub fn weapons(&self, index: usize) -> impl Iterator<Item = &'a Weapon> + Clone + use<'a> {
        let unit = self.units[index];
        self.kinds[index].weapons_in(unit.mode).filter(|_| !unit.unfinished)
    }

    /// The weapon of unit `index` that is best against a `target`, if any can hit it.
    #[inline]
    pub fn weapon_against(&self, index: usize, target: &Kind) -> Option<&'a Weapon> {
        let (kind, unit) = (self.kinds[index], self.units[index]);
        if unit.unfinished {
            None
        } else if kind.other_weapons.is_empty() {
            kind.weapon_in(unit.mode).filter(|weapon| weapon.can_hit(target))
        } else {
            self.rules.best_weapon(kind, unit.mode, target).map(|(weapon, _)| weapon)
        }
    }

    /// The weapon with which `foe` threatens unit `index`, if it is there to fight and can hit it.
    #[inline]
    pub fn threat(&self, foe: usize, index: usize) -> Option<&'a Weapon> {
        self.weapon_against(foe, self.kinds[index]).filter(|_| self.lore.is_fighter(self.units[foe].kind))
    }

    /// What armour and bonuses multiply the damage of the player's unit `index` by, against `target`.
    #[inline]
    pub fn effect(&self, index: usize, target: usize) -> f64 {
        self.lore.effect(&self.start.rules, self.units[index].kind, self.units[target].kind)
    }

    /// Cells a tick, in its present mode and on the ground under it.
    #[inline]
    pub fn speed(&self, index: usize) -> f64 {
        self.kinds[index].speed_in(self.units[index].mode) * self.footing(index)
    }

    /// Cells a tick in its ordinary mode, on the ground under it.
    #[inline]
    pub fn walking_speed(&self, index: usize) -> f64 {
        self.kinds[index].speed * self.footing(index)
    }

    /// The cells that it walks in a beat.
    #[inline]
    pub fn stride(&self, index: usize) -> f64 {
        self.walking_speed(index) * f64::from(self.scale.beat)
    }

    #[inline]
    fn footing(&self, index: usize) -> f64 {
        if self.rules.terrains.is_empty() && self.kinds[index].movement.speeds.is_empty() {
            return 1.0;
        }
        let unit = self.units[index];
        let share = self.rules.speed_on(unit.kind, self.map.ground(unit.position.cell()));
        if share > 0.0 { share } else { 1.0 }
    }

    #[inline]
    pub fn radius(&self, index: usize) -> f64 {
        self.shapes[index].radius()
    }

    /// The length of so many `bodies`, in cells.
    #[inline]
    pub fn cells(&self, bodies: f64) -> f64 {
        bodies * self.scale.body
    }

    #[inline]
    pub fn gap(&self, one: usize, other: usize) -> f64 {
        self.shapes[one].gap_to(&self.shapes[other])
    }

    #[inline]
    pub fn is_enemy(&self, owner: Option<PlayerId>) -> bool {
        self.start.is_enemy(owner)
    }

    #[inline]
    pub fn is_friend(&self, owner: Option<PlayerId>) -> bool {
        owner.is_some() && !self.start.is_enemy(owner)
    }

    /// Whether unit `index` is game that has yet to be killed.
    pub fn is_prey(&self, index: usize) -> bool {
        let (kind, unit) = (self.kinds[index], self.units[index]);
        kind.is_mobile() && kind.deposit.is_some() && unit.hit_points > 0
    }

    pub fn is_wounded(&self, index: usize) -> bool {
        self.units[index].hit_points < self.kinds[index].hit_points
    }

    /// Whether a beat begins at this tick.
    #[inline]
    pub fn is_beat(&self) -> bool {
        self.beats * self.scale.beat == self.tick
    }

    /// Whether it is the turn of unit `index` for a chore that each unit does once in so many `beats`.
    #[inline]
    pub fn is_turn(&self, index: usize, beats: u64) -> bool {
        self.is_beat() && self.units[index].id.0.wrapping_add(self.beats.into()).is_multiple_of(beats)
    }

    /// What the player has as this tick begins.
    pub fn holdings(&self) -> &Holdings {
        self.holdings.get_or_init(|| Holdings::observed(self.rules, self.player, self.seen))
    }

    pub fn owns_all(&self, kinds: &[KindId]) -> bool {
        kinds.iter().all(|&kind| self.holdings().finished(kind) > 0)
    }

    pub fn has_line_of_fire(&self, from: Point, to: Point) -> bool {
        !self.rules.walls_block_fire || self.map.misses_walls(from, to, 0.0)
    }

    /// Visits at least every unit that walks and blocks the player's, and whose edge is within `distance` of `point`.
    #[inline]
    pub fn movers_near(&self, point: Point, distance: f64, visit: impl FnMut(usize)) {
        self.movers.near(point, distance, visit);
    }

    /// Visits at least every enemy whose edge is within `distance` of `point`.
    #[inline]
    pub fn enemies_near(&self, point: Point, distance: f64, visit: impl FnMut(usize)) {
        self.enemies.near(point, distance, visit);
    }

    /// Visits at least every friend that moves, and whose edge is within `distance` of `point`.
    pub fn friends_near(&self, point: Point, distance: f64, visit: impl FnMut(usize)) {
        let is_member = |index: usize| {
            self.is_friend(self.units[index].owner)
                && !self.units[index].absent
                && self.kinds[index].is_mobile()
        };
        let group = || Group::new(&self.shapes, self.cells(TRAFFIC_BUCKET), is_member);
        self.friends.get_or_init(group).near(point, distance, visit);
    }

    /// Whether unit `index` passes through its friends.
    #[inline]
    pub fn passes_friends(&self, index: usize) -> bool {
        self.rules.friends_pass || self.kinds[index].movement.flies
    }

    /// Visits at least every wounded unit of the player's that moves, and whose edge is within `distance` of `point`.
    pub fn wounded_near(&self, point: Point, distance: f64, visit: impl FnMut(usize)) {
        let is_patient = |index: usize| {
            let unit = self.units[index];
            unit.owner == Some(self.player)
                && !unit.absent
                && self.kinds[index].is_mobile()
                && self.is_wounded(index)
        };
        let group = || Group::new(&self.shapes, self.cells(FIRE_BUCKET), is_patient);
        self.wounded.get_or_init(group).near(point, distance, visit);
    }
}
