//! The ground that a force can reach in a given time.

use std::fmt;

use fieldcraft_raster::{Grid, Point};
use fieldcraft_terrain::{Analysis, PlaceId};
use serde::Serialize;

use super::{Force, MAX_TIME, March, MarchError, Pace, estimate};
use crate::{CostMap, Layer, Options, Personality, Router};

/// Where a force can be by a given time.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reach {
    /// The time allowed.
    pub time: f64,
    /// How many cells its head can reach.
    pub area: usize,
    /// The places that its head can enter, soonest first.
    pub places: Vec<ReachedPlace>,
    /// When its head can be on each cell; infinite on those out of reach.
    #[serde(skip)]
    pub arrivals: Grid<f32>,
}

/// A place that can be entered in time.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReachedPlace {
    /// Which place.
    pub place: PlaceId,
    /// When the first unit can enter it.
    pub head: f64,
    /// When the last unit can; this may be past the time allowed.
    pub tail: f64,
}

impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = self.places.iter().filter(|place| place.tail <= self.time).count();
        let Self { time, area, places, .. } = self;
        write!(f, "By time {time} the head of the force can reach {area} cells. ")?;
        write!(f, "Places it can enter: {}; with its tail: {whole}.", places.len())
    }
}

/// Finds what `force` can reach from `from` within `time`.
///
/// Cells are timed by steps in eight directions, which errs by up to 8% on the late side.
pub fn reach(
    analysis: &Analysis,
    router: &Router,
    from: Point,
    force: &Force,
    pace: Pace,
    time: f64,
) -> Result<Reach, MarchError> {
    force.check()?;
    MarchError::check("the time", time, 0.0, MAX_TIME)?;
    let mut options = Options::default().radius(router.beyond_base(force.radius));
    if let Some(speeds) = CostMap::speeds_of(analysis) {
        let costs = CostMap::new(analysis.width(), analysis.height()).with(Layer::Speed, &speeds)?;
        options = options.costs(&costs, Personality::DIRECT);
    }
    let field = router.flow_field_from(from, &options)?;
    let most_effort = force.effort_in(time, pace);
    let arrivals = Grid::from_fn(analysis.width(), analysis.height(), |cell| {
        let effort = field.cost(cell).filter(|&effort| effort <= most_effort);
        effort.map_or(f32::INFINITY, |effort| force.time_for(effort, pace) as f32)
    });
    let mut entries = std::collections::BTreeMap::new();
    let mut area = 0;
    for cell in arrivals.cells().filter(|&cell| arrivals[cell].is_finite()) {
        area += 1;
        if let Some(place) = analysis.place_at(cell) {
            let entry = entries.entry(place).or_insert(cell);
            if arrivals[cell] < arrivals[*entry] {
                *entry = cell;
            }
        }
    }
    let mut places = Vec::new();
    for (place, entry) in entries {
        if let Some(route) = field.standing_point(entry).and_then(|at| field.route(router, at)) {
            let March { head, tail, .. } = estimate(analysis, &route, force, pace)?;
            places.push(ReachedPlace { place, head, tail });
        }
    }
    places.sort_by(|a, b| a.head.total_cmp(&b.head));
    Ok(Reach { time, area, places, arrivals })
}
