//! Wall-offs: buildings that close a chokepoint to units of a given radius, or leave one gap in it.

mod site;
mod way;

use std::fmt;

use fieldcraft_raster::{Point, Rect};
use fieldcraft_terrain::{ChokepointId, PlaceId};
use serde::{Deserialize, Serialize};

use self::site::{Site, Wall};
use crate::Ground;
use crate::ambush::find_chokepoint;
use crate::error::{Result, TacticsError, check_range};
use crate::words::count;

/// What a wall is built of, and what it must stop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WallRules {
    /// The width and height in cells of each kind of building: up to 8 kinds, with sides from 1 to 32.
    pub footprints: Vec<[u32; 2]>,
    /// Units of this radius or more cannot pass; at most 16.
    pub radius: f64,
    /// The width of the one opening to leave, if any. It comes out less than a cell wider.
    pub gap: Option<f64>,
    /// Which of the chokepoint's two places to build in. By default a ramp is walled at its top if that can be done,
    /// and any other chokepoint where it takes the fewest buildings.
    pub side: Option<PlaceId>,
}

impl WallRules {
    /// A wall with no gap.
    pub fn new(footprints: Vec<[u32; 2]>, radius: f64) -> Self {
        Self { footprints, radius, gap: None, side: None }
    }

    fn check(&self) -> Result<()> {
        check_range("the number of footprints", self.footprints.len() as f64, 1.0, 8.0)?;
        for &side in self.footprints.iter().flatten() {
            check_range("the side of a footprint", f64::from(side), 1.0, 32.0)?;
        }
        check_range("the radius", self.radius, 0.0, 16.0)?;
        check_range("the gap", self.gap.unwrap_or(1.0), 1.0, 64.0)
    }
}

/// Where to build.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WallOff {
    /// The chokepoint.
    pub chokepoint: ChokepointId,
    /// Whether a wall was found. It has no buildings if the chokepoint is narrow enough already.
    pub found: bool,
    /// The footprints, in order from one side to the other.
    pub buildings: Vec<Rect>,
    /// The middle of the gap, if one was left.
    pub gap: Option<Point>,
    /// The answer as a sentence.
    pub reason: String,
}

impl fmt::Display for WallOff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)?;
        self.buildings.iter().try_for_each(|at| {
            write!(f, "\n  {} by {} with its top left cell at ({}, {})", at.width, at.height, at.x, at.y)
        })
    }
}

/// Finds buildings that wall off `chokepoint`. They stand on passable ground that the map allows building on, and
/// leave the centres of its two places on opposite sides.
pub fn wall_off(ground: &Ground, chokepoint: ChokepointId, rules: &WallRules) -> Result<WallOff> {
    rules.check()?;
    let door = find_chokepoint(ground, chokepoint)?;
    let build_in = |side: Option<PlaceId>| Site::new(ground, door, rules, side).wall();
    let best = match (rules.side, door.high_ground) {
        (Some(side), _) if !door.places.contains(&side) => {
            let [first, second] = door.places;
            return Err(TacticsError::Invalid(format!(
                "chokepoint {chokepoint} joins places {first} and {second}, so a wall there cannot be in place {side}"
            )));
        }
        (None, Some(high)) => {
            let is_ramp = ground.analysis.map().buildable().is_some_and(|grid| !grid[door.centre]);
            match (build_in(Some(high)), build_in(None)) {
                (Some(above), Some(any)) if !is_ramp && any.buildings.len() < above.buildings.len() => {
                    Some(any)
                }
                (above, any) => above.or(any),
            }
        }
        (side, _) => build_in(side),
    };
    let Some(Wall { buildings, gap }) = best else {
        let side = rules.side.map_or(String::new(), |side| format!(" in place {side}"));
        let wish = if rules.gap.is_some() { " and leaves such a gap" } else { "" };
        let reason =
            format!("No wall of these buildings was found that fits chokepoint {chokepoint}{side}{wish}.");
        return Ok(WallOff { chokepoint, found: false, buildings: Vec::new(), gap: None, reason });
    };
    let number = count(buildings.len(), "building");
    let mut reason =
        format!("Chokepoint {chokepoint} takes {number} to close to units of radius {}", rules.radius);
    reason += &gap.map_or(".".to_owned(), |gap| format!(", but for one gap at {gap}."));
    Ok(WallOff { chokepoint, found: true, buildings, gap, reason })
}
