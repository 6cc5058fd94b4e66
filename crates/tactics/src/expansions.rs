//! The bases of a map in order of the walk to them, and the way into each.

use std::fmt;

use fieldcraft_raster::Point;
use fieldcraft_terrain::{Base, ChokepointId};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::{Ground, polyline};

/// One base, as a player who starts somewhere sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Expansion {
    /// Its index among the analysis's bases.
    pub base: usize,
    /// The middle of its town hall.
    pub centre: Point,
    /// Whether a player starts there.
    pub start: bool,
    /// The shortest walk to it in cells, or `None` if there is none.
    pub walk: Option<f64>,
    /// The last chokepoint that an attacker passes on coming from the start that is farthest from it.
    pub way_in: Option<ChokepointId>,
    /// That chokepoint's centre.
    pub entrance: Option<Point>,
    /// The index of the ramp there, if there is one.
    pub ramp: Option<usize>,
}

impl fmt::Display for Expansion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} at {} ", if self.start { "Start" } else { "Base" }, self.base, self.centre)?;
        match self.walk {
            Some(walk) => write!(f, "is a walk of {walk:.0} cells")?,
            None => write!(f, "cannot be walked to")?,
        }
        if let Some((id, at)) = self.way_in.zip(self.entrance) {
            write!(f, "; its way in is chokepoint {id} at {at}")?;
        }
        self.ramp.map_or(Ok(()), |ramp| write!(f, ", on ramp {ramp}"))?;
        write!(f, ".")
    }
}

/// Every base, the nearest on foot from `from` first, and last those that cannot be walked to.
///
/// From a start, the first is that start and the second is its natural expansion. `from` may lie in a building.
pub fn expansions(ground: &Ground, from: Point) -> Result<Vec<Expansion>> {
    ground.check_on_map("the start", from)?;
    let (analysis, plain) = (ground.analysis, Ground::new(ground.analysis, ground.router, ground.layers));
    let route = |from: Point, to: Point| plain.leg(plain.footing(from, 0.0), plain.footing(to, 0.0), 0.0);
    let bases = analysis.bases();
    let has_rivals = bases.iter().filter(|base| base.start).count() >= 2;
    let expansion = |(index, base): (usize, &Base)| {
        let origins =
            bases.iter().filter(|other| other.start || !has_rivals).map(|other| other.centre).chain([from]);
        let joined = origins.filter(|&origin| {
            plain.router.connected(plain.footing(origin, 0.0), plain.footing(base.centre, 0.0))
        });
        let farthest = joined.max_by(|a, b| a.distance(base.centre).total_cmp(&b.distance(base.centre)));
        let attack = farthest.and_then(|origin| route(origin, base.centre));
        let way_in = attack.and_then(|points| plain.passed(&points).1.pop());
        let entrance = way_in.and_then(|id| analysis.chokepoint(id)).map(|it| it.centre.centre());
        let ramp = entrance.and_then(|at| {
            let near = analysis.ramps().iter().enumerate().filter(|(_, ramp)| ramp.is_by(at));
            near.min_by(|a, b| a.1.centre().distance(at).total_cmp(&b.1.centre().distance(at)))
                .map(|(index, _)| index)
        });
        let walk = route(from, base.centre).map(|points| polyline::length(&points));
        Expansion { base: index, centre: base.centre, start: base.start, walk, way_in, entrance, ramp }
    };
    let mut all: Vec<Expansion> = bases.iter().enumerate().map(expansion).collect();
    all.sort_by(|a, b| a.walk.unwrap_or(f64::INFINITY).total_cmp(&b.walk.unwrap_or(f64::INFINITY)));
    Ok(all)
}
