//! Quick estimates of walking distance: straight within a place, and from chokepoint to chokepoint between places.

use std::sync::OnceLock;

use fieldcraft_raster::Point;
use fieldcraft_terrain::{Analysis, Place};

use crate::world::situation::least;

#[derive(Clone, Debug)]
pub(super) struct Distances {
    /// From each chokepoint to every other, in the analysis's order, worked out when first asked for.
    rows: Vec<OnceLock<Vec<f64>>>,
}

impl Distances {
    pub fn new(analysis: &Analysis) -> Self {
        Self { rows: vec![OnceLock::new(); analysis.chokepoints().len()] }
    }

    /// `None` if the two points are on separate pieces of ground.
    pub fn between(&self, analysis: &Analysis, from: Point, to: Point) -> Option<f64> {
        let places = place_near(analysis, from).zip(place_near(analysis, to));
        let Some((start, end)) = places.filter(|(start, end)| start.id != end.id) else {
            return Some(from.distance(to));
        };
        let mut shortest = f64::INFINITY;
        for (exit, exit_at) in gates(analysis, start) {
            let row = self.rows[exit].get_or_init(|| spread_from(analysis, exit));
            for (entrance, entrance_at) in gates(analysis, end) {
                shortest = shortest.min(from.distance(exit_at) + row[entrance] + entrance_at.distance(to));
            }
        }
        shortest.is_finite().then_some(shortest)
    }
}

/// The place that holds `point`, or one beside it.
pub(crate) fn place_near(analysis: &Analysis, point: Point) -> Option<&Place> {
    let cell = point.cell();
    let place = std::iter::once(cell).chain(cell.neighbours8()).find_map(|cell| analysis.place_at(cell))?;
    analysis.place(place)
}

/// The index and the centre of each chokepoint of `place`.
fn gates<'a>(analysis: &'a Analysis, place: &'a Place) -> impl Iterator<Item = (usize, Point)> + 'a {
    let all = analysis.chokepoints();
    let indices = place.chokepoints.iter().filter_map(|id| all.binary_search_by_key(id, |gate| gate.id).ok());
    indices.map(|index| (index, all[index].centre.centre()))
}

fn spread_from(analysis: &Analysis, source: usize) -> Vec<f64> {
    let all = analysis.chokepoints();
    let mut distances = vec![f64::INFINITY; all.len()];
    distances[source] = 0.0;
    let mut open = vec![source];
    while let Some(slot) = least(0..open.len(), |&slot| distances[open[slot]]) {
        let index = open.swap_remove(slot);
        let places = all[index].places.iter().filter_map(|&id| analysis.place(id));
        for (next, at) in places.flat_map(|place| gates(analysis, place)) {
            if distances[next].is_infinite() {
                open.push(next);
            }
            distances[next] = distances[next].min(distances[index] + all[index].centre.centre().distance(at));
        }
    }
    distances
}
