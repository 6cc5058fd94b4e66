//! Time and distance: when a whole force can be somewhere, and where it can be in a given time.
//!
//! Time has whatever unit the force's speed is given in. The head of a force is slowed by bad going; its
//! tail also waits at the passage that takes longest to file through.

mod reach;
#[cfg(test)]
mod tests;
mod width;

use std::fmt;

use fieldcraft_raster::Point;
use fieldcraft_terrain::{Analysis, ChokepointId};
use serde::{Deserialize, Serialize};

use crate::{Route, RouteError};
pub use reach::{Reach, ReachedPlace, reach};

/// Why a march cannot be worked out.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MarchError {
    /// A number is outside its range, or is not a number.
    #[error("{name} must be from {least} to {most}, not {value}")]
    OutOfRange {
        /// Which number.
        name: &'static str,
        /// What was given.
        value: f64,
        /// The least allowed.
        least: f64,
        /// The most allowed.
        most: f64,
    },
    /// The start is off the map or in a wall.
    #[error(transparent)]
    Route(#[from] RouteError),
}

impl MarchError {
    /// Passes a `value` from `least` to `most`, and refuses any other under its `name`.
    #[doc(hidden)]
    pub fn check(name: &'static str, value: f64, least: f64, most: f64) -> Result<(), Self> {
        if (least..=most).contains(&value) {
            Ok(())
        } else {
            Err(Self::OutOfRange { name, value, least, most })
        }
    }
}

/// Units that move together. Lengths are in cells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Force {
    /// How many there are, from 1 to 100,000.
    pub units: u32,
    /// Cells covered in a unit of time, fresh and on good going.
    pub speed: f64,
    /// From the centre of one unit to that of the next.
    pub spacing: f64,
    /// How far a unit's centre stays from walls, unless the radius of the map's profile is greater.
    pub radius: f64,
    /// The narrowest passage that it is willing to use. At 0 it will go in single file.
    pub frontage: f64,
    /// From 0, fresh, to 1, spent. A spent force has 70% of its speed.
    pub fatigue: f64,
    /// The length of forced march that leaves a fresh force spent.
    pub endurance: f64,
}

/// The share of its speed that a spent force has lost.
const SPENT_SLOWING: f64 = 0.3;

/// How much faster a forced march is.
const FORCED_SPEED: f64 = 1.5;

/// Units that steer for themselves jostle at a passage, and take this much longer than ranks on parade.
const JOSTLING: f64 = 1.5;

/// The longest time that any question may name.
pub const MAX_TIME: f64 = 1e12;

impl Default for Force {
    /// Twenty units, two cells apart, that cover one cell in a unit of time.
    fn default() -> Self {
        Self::new(20, 1.0, 2.0)
    }
}

impl Force {
    /// A fresh force of units small enough for a one-cell door, with an endurance of 200 cells.
    pub fn new(units: u32, speed: f64, spacing: f64) -> Self {
        let radius = (0.2 * spacing).min(0.4);
        Self { units, speed, spacing, radius, frontage: 0.0, fatigue: 0.0, endurance: 200.0 }
    }

    /// The same kind of force with another number of units.
    pub fn with_units(self, units: u32) -> Self {
        Self { units, ..self }
    }

    /// Refuses numbers that are out of range.
    pub fn check(&self) -> Result<(), MarchError> {
        MarchError::check("the number of units", f64::from(self.units), 1.0, 1e5)?;
        MarchError::check("the speed", self.speed, 1e-6, 1e6)?;
        MarchError::check("the spacing", self.spacing, 0.01, 1e3)?;
        MarchError::check("the radius", self.radius, 0.0, 1e3)?;
        MarchError::check("the frontage", self.frontage, 0.0, 1e6)?;
        MarchError::check("the fatigue", self.fatigue, 0.0, 1.0)?;
        MarchError::check("the endurance", self.endurance, 1e-6, 1e9)
    }

    /// How many units pass side by side through `width` cells; at least 1.
    pub fn abreast(&self, width: f64) -> u32 {
        ((width / self.spacing) as u32).max(1)
    }

    /// How many units a passage of `width` cells lets through in a unit of time, on good going.
    pub fn flow(&self, width: f64) -> f64 {
        (width / self.spacing).max(1.0) * self.walking_speed() / (JOSTLING * self.spacing)
    }

    /// How long after the first unit the last one clears a passage of `width` cells, on good going.
    pub fn passing_time(&self, width: f64) -> f64 {
        f64::from(self.units.saturating_sub(self.abreast(width))) / self.flow(width)
    }

    /// The force after resting for `time`. Rest takes as long as walking the forced distance would have.
    pub fn rested(self, time: f64) -> Self {
        Self { fatigue: (self.fatigue - time.max(0.0) * self.speed / self.endurance).max(0.0), ..self }
    }

    fn walking_speed(&self) -> f64 {
        self.speed * (1.0 - SPENT_SLOWING * self.fatigue)
    }

    /// How far it can still go at `pace` beyond its walking speed.
    fn reserve(&self, pace: Pace) -> f64 {
        match pace {
            Pace::Normal => 0.0,
            Pace::Forced => (1.0 - self.fatigue) * self.endurance,
        }
    }

    /// The time that one unit takes over `effort` cells of good going. Slow ground counts as more cells.
    pub fn time_for(&self, effort: f64, pace: Pace) -> f64 {
        let forced = effort.min(self.reserve(pace));
        (effort - forced + forced / FORCED_SPEED) / self.walking_speed()
    }

    fn effort_in(&self, time: f64, pace: Pace) -> f64 {
        let walked = time * self.walking_speed();
        let forced = (walked * FORCED_SPEED).min(self.reserve(pace));
        walked + forced - forced / FORCED_SPEED
    }
}

/// How hard a force pushes itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pace {
    /// A pace that it can keep up.
    #[default]
    Normal,
    /// Half as fast again over as much of the end of the march as its endurance allows.
    Forced,
}

/// When a force gets to the end of a route, counted from when it sets out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct March {
    /// The length of the route, in cells.
    pub length: f64,
    /// When the first unit arrives.
    pub head: f64,
    /// When the last unit arrives.
    pub tail: f64,
    /// The width of the narrowest chokepoint on the way, or of the ground itself if there is none.
    pub bottleneck: f64,
    /// The chokepoint that holds up the tail longest.
    pub queue_at: Option<ChokepointId>,
    /// The force's fatigue on arrival.
    pub fatigue: f64,
}

impl fmt::Display for March {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { length, head, tail, bottleneck, .. } = self;
        write!(f, "The head covers {length:.0} cells by time {head:.1} and the tail by {tail:.1}")?;
        match self.queue_at {
            Some(chokepoint) if tail > head => write!(f, ", after filing through chokepoint {chokepoint}.")?,
            _ => write!(f, ".")?,
        }
        write!(f, " The way is {bottleneck:.0} wide at its narrowest.")?;
        if self.fatigue > 0.0 {
            write!(f, " The force arrives {:.0}% spent.", 100.0 * self.fatigue)?;
        }
        Ok(())
    }
}

/// Times `force` along `route`.
pub fn estimate(analysis: &Analysis, route: &Route, force: &Force, pace: Pace) -> Result<March, MarchError> {
    force.check()?;
    let effort = effort(analysis, route);
    let head = force.time_for(effort, pace);
    let itinerary = route.itinerary(analysis);
    let passed = || itinerary.chokepoints.iter().filter_map(|&id| analysis.chokepoint(id));
    let bottleneck = passed().map(|chokepoint| chokepoint.frontage).reduce(f64::min);
    let bottleneck = bottleneck.unwrap_or_else(|| width::narrowest(analysis, route));
    let waits =
        passed().map(|at| (force.passing_time(at.frontage) / going(analysis, at.centre.centre()), at.id));
    let longest = waits.max_by(|a, b| a.0.total_cmp(&b.0));
    let wait = longest.map_or_else(|| force.passing_time(bottleneck), |(wait, _)| wait);
    let haste = if effort > 0.0 { head / force.time_for(effort, Pace::Normal) } else { 0.0 };
    Ok(March {
        length: route.length,
        head,
        tail: head + wait * haste,
        bottleneck,
        queue_at: longest.map(|(_, id)| id),
        fatigue: force.fatigue + effort.min(force.reserve(pace)) / force.endurance,
    })
}

/// The speed factor at `point`. A route may touch a wall's corner, which does not slow it.
pub fn going(analysis: &Analysis, point: Point) -> f64 {
    let (map, cell) = (analysis.map(), point.cell());
    // A disc's centre also crosses cells on whose own centres it has no room.
    let of_kind = || analysis.profile().ground(&map.kind_names()[usize::from(*map.kinds().get(cell)?)]).ok();
    match f64::from(analysis.speed_at(cell)) {
        0.0 => of_kind().map(|ground| ground.speed).filter(|&speed| speed > 0.0).unwrap_or(1.0),
        factor => factor,
    }
}

/// The length of `route`, with what slow ground adds to it, and the cost of its jumps.
fn effort(analysis: &Analysis, route: &Route) -> f64 {
    let cells = route.cells();
    let slowness: f64 = cells.iter().map(|cell| 1.0 / going(analysis, cell.centre())).sum();
    let walking =
        if cells.is_empty() { route.length } else { route.length * (slowness / cells.len() as f64) };
    route.jumps.iter().fold(walking, |sum, jump| sum + jump.cost)
}
