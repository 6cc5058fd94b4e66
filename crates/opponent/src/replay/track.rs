//! Values over time, stored only where they change.

use std::fmt;
use std::marker::PhantomData;

use fieldcraft_game::Tick;
use fieldcraft_raster::Point;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// Path coordinates are whole numbers of this many to a cell.
const STEPS_PER_CELL: f64 = 64.0;
/// How far a path may stray from the truth on each axis, in those steps.
const TOLERANCE: f64 = 3.5;

/// A value that changes in jumps. It serialises as `[[tick, value], ...]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Track<T>(Vec<(Tick, T)>);

impl<'de, T: Deserialize<'de> + PartialEq> Deserialize<'de> for Track<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Changes(PhantomData))
    }
}

/// Reads a track entry by entry, so that only changes take memory.
struct Changes<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + PartialEq> Visitor<'de> for Changes<T> {
    type Value = Track<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of [tick, value]")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<Track<T>, A::Error> {
        let mut changes: Vec<(Tick, T)> = Vec::new();
        while let Some((tick, value)) = entries.next_element()? {
            match changes.last() {
                Some(last) if tick <= last.0 => return Err(de::Error::custom("a track's ticks must rise")),
                Some(last) if value == last.1 => {}
                _ => changes.push((tick, value)),
            }
        }
        changes.shrink_to_fit();
        Ok(Track(changes))
    }
}

impl<T: Clone + Default + PartialEq> Track<T> {
    /// The value at `tick`, which is the default before the first change.
    pub fn at(&self, tick: Tick) -> T {
        let changes = &self.0[..self.0.partition_point(|change| change.0 <= tick)];
        changes.last().map_or_else(T::default, |change| change.1.clone())
    }

    /// Each change, in order of tick.
    pub fn changes(&self) -> &[(Tick, T)] {
        &self.0
    }

    /// Whether it has its default value throughout.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Sets the value from `tick` on, replacing one set for the same tick.
    pub(super) fn set(&mut self, tick: Tick, value: T) {
        self.0.pop_if(|last| last.0 >= tick);
        if self.0.last().map_or(value != T::default(), |last| last.1 != value) {
            self.0.push((tick, value));
        }
    }
}

/// A position that moves in straight lines, true to 1/16 cell on each axis. It serialises as
/// `[[tick, x, y], ...]` in 64ths of a cell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Path(Vec<(Tick, i32, i32)>);

/// For each axis, the least and greatest slope of a last leg that keeps close to every sample that it replaces.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Leeway([(f64, f64); 2]);

impl Path {
    /// The position at `tick`. Before the first point and after the last, it stands still.
    pub fn at(&self, tick: Tick) -> Point {
        let position =
            |key: &(Tick, i32, i32)| Point::new(key.1.into(), key.2.into()) * (1.0 / STEPS_PER_CELL);
        let (past, future) = self.0.split_at(self.0.partition_point(|key| key.0 <= tick));
        match (past.last(), future.first()) {
            (Some(from), Some(to)) if from.0 < tick && tick < to.0 => {
                let share = f64::from(tick - from.0) / f64::from(to.0 - from.0);
                position(from) + (position(to) - position(from)) * share
            }
            (from, to) => from.or(to).map_or_else(Point::default, position),
        }
    }

    /// Adds a sample, where the one before was taken at `previous`. Standing still adds nothing until it ends.
    pub(super) fn extend(&mut self, previous: Tick, tick: Tick, at: Point, leeway: &mut Leeway) {
        let [x, y] = [at.x, at.y].map(|value| (value * STEPS_PER_CELL).round() as i32);
        if let Some(&(_, last_x, last_y)) = self.0.last() {
            if (x, y) == (last_x, last_y) {
                return;
            }
            self.add((previous, last_x, last_y), leeway);
        }
        self.add((tick, x, y), leeway);
    }

    /// Adds a key, by stretching the last leg if `leeway` allows.
    fn add(&mut self, key: (Tick, i32, i32), leeway: &mut Leeway) {
        let tick = key.0;
        if self.0.last().is_some_and(|last| last.0 >= tick) {
            return;
        }
        let slopes_from = |from: (Tick, i32, i32), slack: f64| {
            let time = f64::from(tick) - f64::from(from.0);
            [(from.1, key.1), (from.2, key.2)]
                .map(|(from, to)| (f64::from(to) - f64::from(from) + slack) / time)
        };
        let stretches = self.0.iter().nth_back(1).is_some_and(|&from| {
            slopes_from(from, 0.0)
                .iter()
                .zip(leeway.0)
                .all(|(slope, (low, high))| (low..=high).contains(slope))
        });
        if stretches {
            self.0.pop();
        }
        if let Some(&from) = self.0.last() {
            let (lows, highs) = (slopes_from(from, -TOLERANCE), slopes_from(from, TOLERANCE));
            for (axis, (low, high)) in leeway.0.iter_mut().enumerate() {
                (*low, *high) = if stretches {
                    (low.max(lows[axis]), high.min(highs[axis]))
                } else {
                    (lows[axis], highs[axis])
                };
            }
        }
        self.0.push(key);
    }
}
