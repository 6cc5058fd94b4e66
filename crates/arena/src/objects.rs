//! Everything on the map, found by id or by place in constant time.

use fieldcraft_game::{Action, Activity, Footprint, Kind, KindId, PlayerId, Rules, Tick, Unit, UnitId};
use fieldcraft_raster::{Bounds, LiveHash, Point};
use serde::{Deserialize, Serialize};

use crate::gathering::{ENDLESS, ROUNDING};

/// The side of a bucket, in cells.
const BUCKET: f64 = 3.0;
const NOWHERE: u32 = u32::MAX;

/// A unit, building, site, deposit or animal. `unit.activity` is what its body is doing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Object {
    pub unit: Unit,
    /// Its kind's, kept here because every collision test needs it.
    pub footprint: Footprint,
    /// What its weapon is doing.
    pub aim: Option<Activity>,
    /// For a site, the worker inside.
    pub builder: Option<UnitId>,
    /// One bit for each team that sees it.
    pub seen_by: u8,
    /// The steps that it has taken this tick.
    pub stepped: Stepped,
    /// The part of its last hit point that it has lost.
    #[serde(default)]
    pub scratch: f64,
    /// While it holds a slot at a deposit, the part of the next unit that it has gathered.
    #[serde(default)]
    pub effort: Option<f64>,
    /// The ticks that it has stood by a depot with a load.
    #[serde(default)]
    pub unloading: Tick,
    /// How many of the units that it has finished together have come out.
    #[serde(default)]
    pub delivered: u32,
    /// Set in the tick in which a step put it on the map, when no other player could have seen it.
    #[serde(default)]
    pub appeared: Option<Tick>,
    #[serde(skip)]
    pub body: Body,
    /// Whether it is nobody's for good and never moves, as a tree. A tick passes such things over.
    #[serde(skip)]
    pub is_scenery: bool,
}

/// What an object can share its ground with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Body {
    #[default]
    Solid,
    /// It never moves, and is walked over.
    Flat,
    Walker,
    Flier,
}

impl Body {
    pub fn of(kind: &Kind) -> Self {
        match kind.is_mobile() {
            true if kind.movement.flies => Self::Flier,
            true => Self::Walker,
            false if kind.walkable => Self::Flat,
            false => Self::Solid,
        }
    }

    #[inline]
    pub fn clashes_with(self, other: Self) -> bool {
        !matches!(
            (self, other),
            (Self::Flier, _) | (_, Self::Flier) | (Self::Flat, Self::Walker) | (Self::Walker, Self::Flat)
        )
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stepped {
    pub body: bool,
    pub weapon: bool,
}

impl Object {
    /// A new one of the kind `id`, whose numbers are `kind`.
    pub fn new(name: UnitId, id: KindId, kind: &Kind, owner: Option<PlayerId>, at: Point) -> Self {
        let mut unit = Unit::new(name, id, owner, at, kind.hit_points.max(1));
        unit.amount = kind.deposit.as_ref().map_or(0, |deposit| deposit.amount.unwrap_or(ENDLESS));
        Self {
            unit,
            footprint: kind.footprint,
            aim: None,
            builder: None,
            seen_by: 0,
            stepped: Stepped::default(),
            scratch: 0.0,
            effort: None,
            unloading: 0,
            delivered: 0,
            appeared: None,
            body: Body::of(kind),
            is_scenery: is_scenery(kind, owner),
        }
    }

    #[inline]
    fn bounds(&self) -> Bounds {
        let half = self.footprint.half_size();
        [self.unit.position - half, self.unit.position + half]
    }

    /// Whether it is game that has been killed.
    #[inline]
    pub fn is_carcass(&self) -> bool {
        self.unit.hit_points == 0
    }

    /// Its exact hit points, which players are told rounded up.
    #[inline]
    pub fn health(&self) -> f64 {
        f64::from(self.unit.hit_points) - self.scratch
    }

    pub fn set_health(&mut self, health: f64) {
        self.unit.hit_points = (health - ROUNDING).ceil() as u32;
        let scratch = f64::from(self.unit.hit_points) - health;
        self.scratch = if self.is_carcass() { 0.0 } else { scratch.clamp(0.0, 1.0) };
    }

    /// Gives back hit points up to `full`, and says whether it is now whole.
    pub fn mend(&mut self, hit_points: f64, full: f64) -> bool {
        let health = (self.health() + hit_points).min(full.max(1.0));
        self.set_health(health);
        health >= full
    }

    pub fn action(&self) -> Option<&Action> {
        self.unit.activity.as_ref().map(|activity| &activity.action)
    }

    pub fn is_switching(&self) -> bool {
        matches!(self.action(), Some(Action::SwitchMode { .. }))
    }

    /// Whether it is on the map and finished.
    pub fn is_present(&self) -> bool {
        !self.unit.absent && !self.unit.unfinished
    }

    /// Whether it is on the map, finished and alive.
    pub fn is_active(&self) -> bool {
        self.is_present() && !self.is_carcass()
    }

    /// Whether the gap to `other` is at most `range`. Far things are ruled out quickly.
    #[inline]
    pub fn is_within(&self, range: f64, other: &Self) -> bool {
        let (offset, half) = (
            self.unit.position - other.unit.position,
            self.footprint.half_size() + other.footprint.half_size(),
        );
        offset.x.abs() <= half.x + range + 1.0
            && offset.y.abs() <= half.y + range + 1.0
            && self.gap(other) <= range
    }

    pub fn serves(&self, player: PlayerId) -> bool {
        self.unit.owner == Some(player) && self.is_active()
    }

    #[inline]
    pub fn gap(&self, other: &Self) -> f64 {
        self.gap_to(other.footprint, other.unit.position)
    }

    #[inline]
    pub fn gap_to(&self, footprint: Footprint, at: Point) -> f64 {
        self.footprint.gap(self.unit.position, footprint, at)
    }
}

fn is_scenery(kind: &Kind, owner: Option<PlayerId>) -> bool {
    owner.is_none() && !kind.is_mobile() && kind.capture_points.is_none()
}

/// The objects in order of id. Each that is on the map is listed in every bucket that its bounding box meets.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Objects {
    pub list: Vec<Object>,
    #[serde(skip)]
    index_by_id: Vec<u32>,
    /// The indexes of all but the scenery, in order.
    #[serde(skip)]
    actors: Vec<u32>,
    /// Counts the changes to what scenery there is.
    #[serde(skip)]
    pub scenery_version: u64,
    #[serde(skip)]
    nearby: LiveHash<u32>,
}

impl Objects {
    /// Builds the indexes for a map of this size.
    pub fn index(&mut self, rules: &Rules, width: usize, height: usize) {
        for (index, object) in self.list.iter_mut().enumerate() {
            let kind = rules.kind(object.unit.kind);
            (object.body, object.is_scenery) = (Body::of(kind), is_scenery(kind, object.unit.owner));
            self.actors.extend((!object.is_scenery).then_some(index as u32));
        }
        self.nearby = LiveHash::new(width, height, BUCKET);
        self.renumber(0);
        for index in 0..self.list.len() {
            if !self.list[index].unit.absent {
                self.enlist(index);
            }
        }
    }

    #[inline]
    pub fn index_of(&self, id: UnitId) -> Option<usize> {
        let index = *self.index_by_id.get(usize::try_from(id.0).ok()?)?;
        (index != NOWHERE).then_some(index as usize)
    }

    #[inline]
    pub fn get(&self, id: UnitId) -> Option<&Object> {
        self.index_of(id).map(|index| &self.list[index])
    }

    pub fn get_mut(&mut self, id: UnitId) -> Option<&mut Object> {
        self.index_of(id).map(|index| &mut self.list[index])
    }

    /// All but the scenery, with their indexes.
    #[inline]
    pub fn actors(&self) -> impl Iterator<Item = (usize, &Object)> + Clone {
        self.actors.iter().map(|&index| (index as usize, &self.list[index as usize]))
    }

    #[inline]
    pub fn change_actors(&mut self, mut change: impl FnMut(&mut Object)) {
        self.actors.iter().for_each(|&index| change(&mut self.list[index as usize]));
    }

    pub fn insert(&mut self, object: Object) {
        let index = self.list.partition_point(|other| other.unit.id < object.unit.id);
        let slot = self.actors.partition_point(|&actor| (actor as usize) < index);
        self.actors[slot..].iter_mut().for_each(|actor| *actor += 1);
        if object.is_scenery {
            self.scenery_version += 1;
        } else {
            self.actors.insert(slot, index as u32);
        }
        self.list.insert(index, object);
        self.renumber(index);
        self.enlist(index);
    }

    pub fn remove(&mut self, id: UnitId) -> Option<Object> {
        let index = self.index_of(id)?;
        self.delist(index);
        self.index_by_id[id.0 as usize] = NOWHERE;
        let object = self.list.remove(index);
        let slot = self.actors.partition_point(|&actor| (actor as usize) < index);
        if object.is_scenery {
            self.scenery_version += 1;
        } else {
            self.actors.remove(slot);
        }
        self.actors[slot..].iter_mut().for_each(|actor| *actor -= 1);
        self.renumber(index);
        Some(object)
    }

    pub fn shift(&mut self, index: usize, to: Point) {
        let object = &mut self.list[index];
        let from = object.bounds();
        object.unit.position = to;
        self.nearby.shift(object.unit.id.0, object.unit.id.0 as u32, from, object.bounds());
    }

    pub fn take_off_map(&mut self, index: usize) {
        self.delist(index);
        self.list[index].unit.absent = true;
    }

    pub fn put_on_map(&mut self, index: usize, at: Point) {
        let unit = &mut self.list[index].unit;
        (unit.absent, unit.inside, unit.position) = (false, None, at);
        self.enlist(index);
    }

    /// Whether `test` holds for an object on the map near the box.
    #[inline]
    pub fn any_near<'a>(&'a self, low: Point, high: Point, mut test: impl FnMut(&'a Object) -> bool) -> bool {
        self.nearby.any_within([low, high], |&id| test(&self.list[self.index_by_id[id as usize] as usize]))
    }

    /// Whether `test` holds for an object whose gap to `footprint` at `at` is less than `margin`.
    pub fn any_within(
        &self,
        footprint: Footprint,
        at: Point,
        margin: f64,
        mut test: impl FnMut(&Object) -> bool,
    ) -> bool {
        let half = footprint.half_size() + Point::new(margin, margin);
        self.any_near(at - half, at + half, |other| other.gap_to(footprint, at) < margin && test(other))
    }

    /// Those that [`Self::any_within`] would find, in order of id.
    pub fn all_within(
        &self,
        footprint: Footprint,
        at: Point,
        margin: f64,
        test: impl Fn(&Object) -> bool,
    ) -> Vec<UnitId> {
        let mut found = Vec::new();
        self.any_within(footprint, at, margin, |object| {
            found.extend(test(object).then_some(object.unit.id));
            false
        });
        found.sort_unstable();
        found
    }

    fn renumber(&mut self, first: usize) {
        let ids = self.list.last().map_or(0, |object| object.unit.id.0 as usize + 1);
        self.index_by_id.resize(ids.max(self.index_by_id.len()), NOWHERE);
        for (index, object) in self.list.iter().enumerate().skip(first) {
            self.index_by_id[object.unit.id.0 as usize] = index as u32;
        }
    }

    fn enlist(&mut self, index: usize) {
        let object = &self.list[index];
        self.nearby.insert(object.unit.id.0, object.unit.id.0 as u32, object.bounds());
    }

    fn delist(&mut self, index: usize) {
        self.nearby.remove(self.list[index].unit.id.0, self.list[index].bounds());
    }
}
