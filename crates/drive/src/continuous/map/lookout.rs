//! Keeps the landmarks in step with what is seen: those that are new, have changed, or are found to be gone.

use fieldcraft_game::{Observation, PlayerId, Rules, Unit, UnitId};
use fieldcraft_raster::{Cell, Point};

use super::{Landmark, Map};
use crate::continuous::scale::Scale;
use crate::continuous::shape::Shape;

/// The share of its sight within which a unit is trusted to see a landmark that is still there.
const SURE_SIGHT: f64 = 0.5;
/// Beats between a unit's looks for landmarks that went while they were in fog, as it walks and as it stands.
const LOOK_PERIODS: (u64, u64) = (8, 128);

/// Who is looking.
pub(in crate::continuous) struct Watch<'a> {
    /// With the player's upgrades applied.
    pub rules: &'a Rules,
    pub scale: Scale,
    pub player: PlayerId,
    /// The units in sight, of which at least the player's own.
    pub units: &'a [&'a Unit],
}

impl<'a> Watch<'a> {
    pub(super) fn own(&self) -> impl Iterator<Item = &'a Unit> {
        self.units.iter().copied().filter(|unit| unit.owner == Some(self.player))
    }

    fn sure_sight(&self, unit: &Unit) -> f64 {
        if unit.absent || unit.unfinished { f64::MIN } else { self.rules.kind(unit.kind).sight * SURE_SIGHT }
    }
}

pub(super) fn is_landmark(unit: &Unit, rules: &Rules) -> bool {
    let kind = rules.kind(unit.kind);
    (!kind.is_mobile() || kind.deposit.is_some()) && !unit.absent
}

impl Landmark {
    #[inline]
    fn shows(&self, unit: &Unit) -> bool {
        (self.id, self.kind, self.owner, self.unfinished) == (unit.id, unit.kind, unit.owner, unit.unfinished)
            && self.shape.centre == unit.position
    }
}

impl Map {
    /// Adds to `touched` the cells that may have opened or closed.
    pub(super) fn note_landmarks(&mut self, watch: &Watch, seen: &Observation, touched: &mut Vec<Cell>) {
        let before = self.in_sight.take().unwrap_or_else(|| self.landmarks.clone());
        let (mut now, mut lost) = (Vec::with_capacity(before.len() + 8), Vec::new());
        let mut earlier = before.iter().peekable();
        for unit in seen.units.iter().filter(|unit| is_landmark(unit, watch.rules)) {
            while let Some(landmark) = earlier.next_if(|landmark| landmark.id < unit.id) {
                lost.push(landmark);
            }
            match earlier.next_if(|landmark| landmark.id == unit.id).filter(|landmark| landmark.shows(unit)) {
                Some(&unchanged) => now.push(unchanged),
                None => now.push(self.remember(Landmark::of(unit, watch.rules), touched)),
            }
        }
        let is_gone = |landmark: &&Landmark| {
            !watch.rules.fog
                || landmark.owner == Some(watch.player)
                || seen.unit(landmark.id).is_some()
                || watch.own().any(|unit| self.would_see(watch, unit, landmark.shape))
        };
        let mut gone: Vec<UnitId> = lost.into_iter().chain(earlier).filter(is_gone).map(|it| it.id).collect();
        if watch.rules.fog {
            self.look_round(watch, seen, &now, &mut gone);
        }
        gone.into_iter().for_each(|id| self.forget(id, touched));
        self.in_sight = Some(now);
    }

    fn look_round(&self, watch: &Watch, seen: &Observation, in_sight: &[Landmark], gone: &mut Vec<UnitId>) {
        for unit in watch.own() {
            let beats = if unit.velocity == Point::default() { LOOK_PERIODS.1 } else { LOOK_PERIODS.0 };
            if unit.id.0.wrapping_add(seen.tick.into()).is_multiple_of(beats * u64::from(watch.scale.beat)) {
                self.landmarks_near(unit.position, watch.sure_sight(unit).max(0.0), |landmark| {
                    if self.would_see(watch, unit, landmark.shape)
                        && in_sight.binary_search_by_key(&landmark.id, |it| it.id).is_err()
                    {
                        gone.push(landmark.id);
                    }
                });
            }
        }
    }

    #[inline]
    fn would_see(&self, watch: &Watch, unit: &Unit, shape: Shape) -> bool {
        shape.is_within(unit.position, watch.sure_sight(unit))
            && (!watch.rules.walls_block_sight || self.misses_walls(unit.position, shape.centre, 0.5))
    }

    fn remember(&mut self, landmark: Landmark, touched: &mut Vec<Cell>) -> Landmark {
        match self.landmarks.binary_search_by_key(&landmark.id, |known| known.id) {
            Ok(index) if self.landmarks[index] == landmark => return landmark,
            Ok(index) => {
                let old = std::mem::replace(&mut self.landmarks[index], landmark);
                self.index.tiles.remove(&old);
                if (old.shape, old.passable) != (landmark.shape, landmark.passable) {
                    self.touch(&old, touched);
                    self.touch(&landmark, touched);
                }
            }
            Err(index) => {
                self.landmarks.insert(index, landmark);
                self.touch(&landmark, touched);
            }
        }
        self.index.tiles.insert(landmark);
        landmark
    }

    fn forget(&mut self, id: UnitId, touched: &mut Vec<Cell>) {
        if let Ok(index) = self.landmarks.binary_search_by_key(&id, |known| known.id) {
            let landmark = self.landmarks.remove(index);
            self.index.tiles.remove(&landmark);
            self.touch(&landmark, touched);
        }
    }

    fn touch(&self, landmark: &Landmark, touched: &mut Vec<Cell>) {
        if !landmark.passable {
            touched.extend(landmark.shape.bounds().intersection(self.ground.bounds()).cells());
        }
    }
}
