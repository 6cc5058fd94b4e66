//! Reads which places face each other across a cut, and which of them is high ground.

use fieldcraft_raster::{Cell, Grid, Rect};

use super::Land;
use super::survey::nearest_to;
use crate::layout::{Cut, Opening};
use crate::{ChokepointId, PlaceId};

/// Heights are sampled on a lattice with this many points on each side of the chokepoint.
const HEIGHT_SAMPLES: i32 = 12;

/// The stretch of a cut along which two places meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Crossing {
    pub places: [PlaceId; 2],
    pub centre: Cell,
    pub ends: [Cell; 2],
    /// From end to end.
    pub width: f64,
    pub opening: Opening,
    pub high_ground: Option<PlaceId>,
    /// Whether the two merely brush, as where two cuts leave the same corner.
    pub slight: bool,
    pub cut_bounds: Rect,
    /// Whether it is slight, and yet the only way between its places.
    pub is_needed: bool,
    pub chokepoint: Option<ChokepointId>,
}

impl Crossing {
    /// As it was read from its cut.
    pub fn unlinked(self) -> Self {
        Self { is_needed: false, chokepoint: None, ..self }
    }

    /// Row by row, in an order that owes nothing to ids or to past edits.
    pub fn order(&self) -> impl Ord + use<> {
        (self.centre.y, self.centre.x, self.ends, self.cut_bounds)
    }
}

/// How far from a crossing's centre heights are read, in cells.
pub(super) fn sampled_radius(width: f64, scale: f64) -> i32 {
    (width + 2.0 * scale) as i32
}

pub(super) fn over(cut: &Cut, land: Land, place_at: impl Fn(Cell) -> Option<PlaceId>) -> Vec<Crossing> {
    let facing = |sides: [Cell; 2]| {
        let (a, b) = (place_at(sides[0])?, place_at(sides[1])?);
        Some(([a.min(b), a.max(b)], sides))
    };
    let mut borders: Vec<_> = cut.borders.iter().filter_map(|border| facing(border.sides())).collect();
    borders.sort_by_key(|&(places, _)| places);
    let stretches = || borders.chunk_by(|a, b| a.0 == b.0);
    let longest = stretches().map(<[_]>::len).max().unwrap_or(0);
    let crossing = |stretch: &[([PlaceId; 2], [Cell; 2])]| {
        let is_offcut = !cut.gap.is_narrowing && (stretch.len() as f64) < 2.0 * land.field.scale();
        let (places, slight) = (stretch[0].0, is_offcut || 2 * stretch.len() <= longest);
        if places[0] == places[1] && (slight || !cut.door) {
            return None;
        }
        let centre = nearest_to(cut.middle, stretch.iter().flat_map(|&(_, sides)| sides), land.field)?;
        let radius = sampled_radius(cut.gap.width, land.field.scale());
        let high_ground =
            land.map.heights().and_then(|heights| higher(places, centre, radius, heights, &place_at));
        Some(Crossing {
            places,
            centre,
            ends: cut.gap.ends,
            width: cut.gap.width,
            opening: cut.opening,
            high_ground,
            slight,
            cut_bounds: cut.bounds,
            is_needed: false,
            chokepoint: None,
        })
    };
    stretches().filter_map(crossing).collect()
}

/// The place that is higher near `centre` by more than the ground there varies. So heights need no unit.
fn higher(
    places: [PlaceId; 2],
    centre: Cell,
    radius: i32,
    heights: &Grid<f32>,
    place_at: impl Fn(Cell) -> Option<PlaceId>,
) -> Option<PlaceId> {
    let spacing = radius / HEIGHT_SAMPLES + 1;
    let lattice = Rect::new(0, 0, 1, 1).grown(radius / spacing).cells();
    let cells = lattice.map(|step| centre.offset(step.x * spacing, step.y * spacing));
    let [(first, first_variance), (second, second_variance)] = places.map(|place| {
        let own = cells.clone().filter(|&cell| place_at(cell) == Some(place));
        mean_and_variance(&own.map(|cell| f64::from(heights[cell] - heights[centre])).collect::<Vec<_>>())
    });
    // A side without a sample has a mean that is not a number, and fails this test.
    ((first - second).powi(2) > first_variance + second_variance).then(|| places[usize::from(second > first)])
}

fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (mean, values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count)
}
