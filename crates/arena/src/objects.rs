//! Everything on the map, found by id or by place in constant time.

use fieldcraft_game::{Action, Activity, Footprint, PlayerId, Unit, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

/// The side of a bucket, in cells.
const BUCKET: f64 = 3.0;
const NOWHERE: u32 = u32::MAX;

/// A unit, building, site, patch or sheep. `unit.activity` is what its body is doing.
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
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stepped {
    pub body: bool,
    pub weapon: bool,
}

impl Object {
    pub fn action(&self) -> Option<&Action> {
        self.unit.activity.as_ref().map(|activity| &activity.action)
    }

    pub fn is_switching(&self) -> bool {
        matches!(self.action(), Some(Action::SwitchMode { .. }))
    }

    /// Whether it is on the map and finished.
    pub fn is_active(&self) -> bool {
        !self.unit.absent && !self.unit.unfinished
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

/// The objects in order of id. Each that is on the map is listed in every bucket that its bounding box meets.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Objects {
    pub list: Vec<Object>,
    #[serde(skip)]
    index_by_id: Vec<u32>,
    #[serde(skip)]
    buckets: Vec<Vec<u32>>,
    #[serde(skip)]
    last_bucket: [usize; 2],
}

/// The first and last column and row of some buckets.
#[derive(Clone, Copy, PartialEq)]
struct Span {
    columns: (usize, usize),
    rows: (usize, usize),
}

impl Objects {
    /// Builds the indexes for a map of this size.
    pub fn index(&mut self, width: usize, height: usize) {
        self.last_bucket = [width, height].map(|cells| (cells as f64 / BUCKET) as usize);
        self.buckets = vec![Vec::new(); (self.last_bucket[0] + 1) * (self.last_bucket[1] + 1)];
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

    pub fn insert(&mut self, object: Object) {
        let index = self.list.partition_point(|other| other.unit.id < object.unit.id);
        self.list.insert(index, object);
        self.renumber(index);
        self.enlist(index);
    }

    pub fn remove(&mut self, id: UnitId) -> Option<Object> {
        let index = self.index_of(id)?;
        self.delist(index);
        self.index_by_id[id.0 as usize] = NOWHERE;
        let object = self.list.remove(index);
        self.renumber(index);
        Some(object)
    }

    pub fn shift(&mut self, index: usize, to: Point) {
        let object = &self.list[index];
        let half = object.footprint.half_size();
        let changes_buckets = self.span_of(object) != self.span(to - half, to + half);
        if changes_buckets {
            self.delist(index);
        }
        self.list[index].unit.position = to;
        if changes_buckets {
            self.enlist(index);
        }
    }

    pub fn take_off_map(&mut self, index: usize) {
        self.delist(index);
        self.list[index].unit.absent = true;
    }

    pub fn put_on_map(&mut self, index: usize, at: Point) {
        let unit = &mut self.list[index].unit;
        (unit.absent, unit.position) = (false, at);
        self.enlist(index);
    }

    /// Whether `test` holds for an object on the map near the box. It may be asked about one object more than
    /// once, in an order that a saved game does not keep.
    #[inline]
    pub fn any_near(&self, low: Point, high: Point, mut test: impl FnMut(&Object) -> bool) -> bool {
        let Span { columns, rows } = self.span(low, high);
        for row in rows.0..=rows.1 {
            let first = row * (self.last_bucket[0] + 1);
            for bucket in &self.buckets[first + columns.0..=first + columns.1] {
                if bucket.iter().any(|&id| test(&self.list[self.index_by_id[id as usize] as usize])) {
                    return true;
                }
            }
        }
        false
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

    fn renumber(&mut self, first: usize) {
        let ids = self.list.last().map_or(0, |object| object.unit.id.0 as usize + 1);
        self.index_by_id.resize(ids.max(self.index_by_id.len()), NOWHERE);
        for (index, object) in self.list.iter().enumerate().skip(first) {
            self.index_by_id[object.unit.id.0 as usize] = index as u32;
        }
    }

    fn enlist(&mut self, index: usize) {
        self.edit_buckets(index, |bucket, id| bucket.push(id));
    }

    fn delist(&mut self, index: usize) {
        self.edit_buckets(index, |bucket, id| bucket.retain(|&other| other != id));
    }

    fn edit_buckets(&mut self, index: usize, edit: impl Fn(&mut Vec<u32>, u32)) {
        let Span { columns, rows } = self.span_of(&self.list[index]);
        let id = self.list[index].unit.id.0 as u32;
        for row in rows.0..=rows.1 {
            for column in columns.0..=columns.1 {
                edit(&mut self.buckets[row * (self.last_bucket[0] + 1) + column], id);
            }
        }
    }

    #[inline]
    fn span_of(&self, object: &Object) -> Span {
        let half = object.footprint.half_size();
        self.span(object.unit.position - half, object.unit.position + half)
    }

    #[inline]
    fn span(&self, low: Point, high: Point) -> Span {
        let bucket =
            |value: f64, axis: usize| ((value * (1.0 / BUCKET)) as u32 as usize).min(self.last_bucket[axis]);
        Span { columns: (bucket(low.x, 0), bucket(high.x, 0)), rows: (bucket(low.y, 1), bucket(high.y, 1)) }
    }
}
