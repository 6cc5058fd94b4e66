//! A mesh seen from above: its triangles within the chosen heights, and which of them share sides.

use fieldcraft_raster::Point;

use super::triangle::{Triangle, bounds_of, clip};
use super::{Corners, MAX_TRIANGLES, too_many_triangles};
use crate::{ReadOptions, Up};

/// The highest ledge that is walked over, unless the user says otherwise. Meshes are nearly always in metres.
const USUAL_STEP: f64 = 0.1;
const FARTHEST: f64 = 1e9;

/// Lengths are in the mesh's own units.
pub(super) struct Floor {
    pub up: Up,
    /// Whether the second axis that is not up runs up the map.
    pub y_up: bool,
    pub step: f64,
    pub triangles: Vec<Triangle>,
    /// For each side of each, the triangle that has the same side the other way round.
    pub neighbours: Vec<[Option<u32>; 3]>,
    pub bounds: [Point; 2],
}

impl Floor {
    pub fn new(mesh: &[Corners], options: &ReadOptions) -> Result<Self, String> {
        let (up, step) = (options.up.unwrap_or_default(), options.step.unwrap_or(USUAL_STEP));
        let [lowest, highest] = options.height_range.unwrap_or([f64::MIN, f64::MAX]);
        let is_far = |corners: &Corners| !corners.as_flattened().iter().all(|value| value.abs() <= FARTHEST);
        if mesh.len() > MAX_TRIANGLES {
            return Err(too_many_triangles());
        } else if let Some(index) = mesh.iter().position(is_far) {
            return Err(format!("triangle {index} has a coordinate that is not a number within ±{FARTHEST}"));
        } else if !(0.0..=FARTHEST).contains(&step) {
            return Err(format!("--step must be from 0 to {FARTHEST}, not {step}"));
        } else if !(lowest..=highest).contains(&lowest) {
            return Err(format!("--height-range must go from low to high, not from {lowest} to {highest}"));
        } else if options.origin.is_some() {
            return Err("--origin is not for a mesh, which has coordinates of its own".into());
        }
        let mut triangles = Vec::with_capacity(mesh.len());
        for corners in mesh {
            let between = |a: &(Point, f64), b: &(Point, f64), share| {
                (a.0 + (b.0 - a.0) * share, a.1 + (b.1 - a.1) * share)
            };
            let above = clip(&corners.map(|corner| up.split(corner)), |corner| corner.1 - lowest, between);
            let within = clip(&above, |corner| highest - corner.1, between);
            triangles.extend(
                (2..within.len()).filter_map(|last| from_above([within[0], within[last - 1], within[last]])),
            );
        }
        if triangles.is_empty() {
            let within = if options.height_range.is_some() { " within --height-range" } else { "" };
            return Err(format!("it has no triangle{within} that shows from above; is --up {up} right?"));
        }
        let bounds = bounds_of(triangles.iter().flat_map(|triangle| triangle.corners));
        let neighbours = neighbours(&triangles);
        Ok(Self { up, y_up: options.y_up || up != Up::Y, step, triangles, neighbours, bounds })
    }

    pub fn longer_side(&self) -> f64 {
        let size = self.bounds[1] - self.bounds[0];
        size.x.max(size.y)
    }

    /// About how many cells of this size it takes.
    pub fn cells_at(&self, cell_size: f64) -> f64 {
        let size = (self.bounds[1] - self.bounds[0]) * (1.0 / cell_size);
        if size.x.max(size.y) + 2.0 > fieldcraft_terrain::MAX_SIDE as f64 {
            f64::INFINITY
        } else {
            size.x * size.y
        }
    }
}

/// `None` for one that stands on edge.
fn from_above([a, b, c]: [(Point, f64); 3]) -> Option<Triangle> {
    let (first, second) = (b.0 - a.0, c.0 - a.0);
    let corners = if first.cross(second) > 0.0 { [a, b, c] } else { [a, c, b] };
    let triangle = Triangle { corners: corners.map(|it| it.0), heights: corners.map(|it| it.1) };
    (triangle.twice_area() > 1e-9 * first.length() * second.length()).then_some(triangle)
}

/// Corners are matched by position, since exporters repeat them for each normal.
fn neighbours(triangles: &[Triangle]) -> Vec<[Option<u32>; 3]> {
    let key = |triangle: &Triangle, corner: usize| {
        // Adding 0 makes -0 the same as 0.
        [triangle.corners[corner].x, triangle.corners[corner].y, triangle.heights[corner]]
            .map(|it| (it + 0.0).to_bits())
    };
    let side = |index: u32| {
        let (triangle, corner) = (&triangles[index as usize / 3], index as usize % 3);
        [key(triangle, corner), key(triangle, (corner + 1) % 3)]
    };
    let mut sides: Vec<u32> = (0..3 * triangles.len() as u32).collect();
    sides.sort_by_key(|&index| side(index));
    let beyond = |index: u32| {
        let [from, to] = side(index);
        let twin = sides.get(sides.partition_point(|&other| side(other) < [to, from]))?;
        (side(*twin) == [to, from]).then_some(twin / 3)
    };
    (0..triangles.len() as u32).map(|triangle| [0, 1, 2].map(|side| beyond(3 * triangle + side))).collect()
}
