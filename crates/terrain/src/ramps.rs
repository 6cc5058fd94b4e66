//! Ramps: slopes between walls, by which units get from one level to another.

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_raster::{Cell, Connectivity, Grid, Point, label_components};
use serde::Serialize;

use crate::{Analysis, ChokepointId, PlaceId};

/// Ground slopes if it is this many times as steep as the map's usual ground. So heights need no unit.
const STEEPNESS: f32 = 3.0;
/// And this share as steep as its usual slope, which leaves out the rounding of heights.
const LEAST_SLOPE: f32 = 0.05;
/// A level has at least this many cells, and the square of the scale.
const LEAST_LEVEL: f64 = 9.0;
/// A ramp rises by at least this share of the usual ramp's rise.
const LEAST_RISE: f64 = 0.25;

/// A way up from one level of ground to another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ramp {
    /// The level cell in the middle of its upper edge.
    pub top: Cell,
    /// The same at its lower edge.
    pub bottom: Cell,
    /// The length of the shorter of those edges, in cells.
    pub width: f64,
    /// How much higher the top is, in the unit of the map's heights.
    pub rise: f64,
    /// The place at the top, unless the unit cannot stand there.
    pub upper: Option<PlaceId>,
    /// The place at the bottom.
    pub lower: Option<PlaceId>,
    /// The nearest chokepoint, if one lies on it or at either end.
    pub chokepoint: Option<ChokepointId>,
}

impl Ramp {
    /// Half way from the bottom to the top.
    pub fn centre(&self) -> Point {
        (self.top.centre() + self.bottom.centre()) * 0.5
    }

    /// Whether `at` is on it, or about as near as it is wide.
    pub fn is_by(&self, at: Point) -> bool {
        at.distance(self.centre()) <= self.top.centre().distance(self.bottom.centre()) / 2.0 + self.width
    }
}

/// What lies round one slope.
#[derive(Default)]
struct Surroundings {
    /// The cells of each level that it touches.
    edges: BTreeMap<u32, BTreeSet<Cell>>,
    has_wall: bool,
}

/// In the order of their first cells, row by row. Objects make no difference, so a ramp with rocks on it is a ramp.
pub(crate) fn find(analysis: &Analysis) -> Vec<Ramp> {
    let Some(heights) = analysis.map().heights() else { return Vec::new() };
    let open = analysis.mover().open_terrain(heights.bounds());
    let sloping = sloping(&open, heights);
    let slopes = label_components(&sloping, Connectivity::Eight);
    let levels =
        label_components(&open.zip(&sloping, |&open, &sloping| open && !sloping), Connectivity::Four);
    let areas = levels.areas();
    let least_area = LEAST_LEVEL.max(analysis.scale() * analysis.scale());

    let mut around: Vec<Surroundings> =
        std::iter::repeat_with(Surroundings::default).take(slopes.count).collect();
    for cell in sloping.cells().filter(|&cell| sloping[cell]) {
        let around = &mut around[slopes.labels[cell] as usize - 1];
        for next in cell.neighbours4() {
            around.has_wall |= open.get(next) != Some(&true);
            if let Some(&level) =
                levels.labels.get(next).filter(|&&level| areas[level as usize] as f64 >= least_area)
            {
                around.edges.entry(level).or_default().insert(next);
            }
        }
    }
    let between_walls = around.into_iter().filter(|around| around.has_wall);
    let mut ramps: Vec<Ramp> = between_walls.filter_map(|around| ramp(analysis, heights, &around)).collect();
    let usual_rise = median(ramps.iter().map(|ramp| ramp.rise as f32).collect());
    ramps.retain(|ramp| ramp.rise >= LEAST_RISE * f64::from(usual_rise));
    ramps
}

fn sloping(open: &Grid<bool>, heights: &Grid<f32>) -> Grid<bool> {
    let slopes = Grid::from_fn(open.width(), open.height(), |cell| {
        let beside =
            cell.neighbours4().into_iter().filter(|&next| open[cell] && open.get(next) == Some(&true));
        beside.map(|next| (heights[next] - heights[cell]).abs()).fold(0.0, f32::max)
    });
    let on_ground =
        open.values().iter().zip(slopes.values()).filter_map(|(&open, &slope)| open.then_some(slope));
    let rough = STEEPNESS * median(on_ground.collect());
    // Taken by height climbed and not by cells, so that no number of tiny steps outvotes the ramps.
    let steep = slopes.values().iter().filter(|&&slope| slope > rough).map(|&slope| f64::from(slope));
    let usual =
        steep.clone().map(|slope| slope * slope).sum::<f64>() / steep.sum::<f64>().max(f64::MIN_POSITIVE);
    slopes.map(|&slope| slope > rough.max(LEAST_SLOPE * usual as f32))
}

fn median(mut values: Vec<f32>) -> f32 {
    let middle = values.len() / 2;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f32::total_cmp).1 }
}

fn ramp(analysis: &Analysis, heights: &Grid<f32>, around: &Surroundings) -> Option<Ramp> {
    let height = |edge: &BTreeSet<Cell>| {
        edge.iter().map(|&cell| f64::from(heights[cell])).sum::<f64>() / edge.len() as f64
    };
    let edges: Vec<(f64, &BTreeSet<Cell>)> = around.edges.values().map(|edge| (height(edge), edge)).collect();
    let (low, high) =
        (edges.iter().min_by(|a, b| a.0.total_cmp(&b.0))?, edges.iter().max_by(|a, b| a.0.total_cmp(&b.0))?);
    let [(bottom, lower_width), (top, upper_width)] = [middle_and_length(low.1)?, middle_and_length(high.1)?];
    let (upper, lower, width) =
        (analysis.place_at(top), analysis.place_at(bottom), lower_width.min(upper_width));
    let mut ramp = Ramp { top, bottom, width, rise: high.0 - low.0, upper, lower, chokepoint: None };
    let doors = [upper, lower]
        .into_iter()
        .filter_map(|place| analysis.place(place?))
        .flat_map(|place| &place.chokepoints);
    let near = doors.filter_map(|&id| analysis.chokepoint(id)).filter(|it| ramp.is_by(it.centre.centre()));
    let off = |cell: Cell| cell.centre().distance(ramp.centre());
    ramp.chokepoint = near.min_by(|a, b| off(a.centre).total_cmp(&off(b.centre))).map(|it| it.id);
    (ramp.rise > 0.0).then_some(ramp)
}

fn middle_and_length(edge: &BTreeSet<Cell>) -> Option<(Cell, f64)> {
    let by_distance = |from: Point| {
        move |a: &&Cell, b: &&Cell| a.centre().distance(from).total_cmp(&b.centre().distance(from))
    };
    let first = edge.iter().max_by(by_distance(edge.first()?.centre()))?.centre();
    let last = edge.iter().max_by(by_distance(first))?.centre();
    Some((*edge.iter().min_by(by_distance((first + last) * 0.5))?, first.distance(last) + 1.0))
}
