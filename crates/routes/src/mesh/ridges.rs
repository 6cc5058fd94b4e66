//! The lines down the middle of tight places: parts of the Voronoi diagram of the walls' corners.
//!
//! Each edge of the triangulation has a ridge at right angles to it, between the circumcentres of its two triangles.
//! A disc that can get somewhere at all can get there along ridges, since they keep it furthest from the walls.

use fieldcraft_raster::Point;

use super::Mesh;
use super::corner::{Corner, turn};
use super::delaunay::Edge;

impl Mesh {
    /// Visits the stretches of ridge whose nearest corners are from `radius` to `roomy` away. Stretches that meet have
    /// the very same end.
    pub fn for_each_tight_ridge(&self, radius: f64, roomy: f64, mut visit: impl FnMut([Point; 2])) {
        let Self { delaunay, owners, .. } = self;
        let is_open = |triangle: u32| owners[triangle as usize].is_open() && !delaunay.is_removed(triangle);
        for triangle in (0..owners.len() as u32).filter(|&triangle| is_open(triangle)) {
            for edge in [0, 1, 2].map(|side| Edge::new(triangle, side)) {
                let (other, squared_half) =
                    (delaunay.twin(edge).triangle(), f64::from(delaunay.squared_length(edge)) / 4.0);
                // Corners closer than this leave the disc a right angle to back out in, so a straight step will do.
                let is_blunt = 2.0 * squared_half <= radius * radius;
                if other < triangle || is_blunt || squared_half >= roomy * roomy || !is_open(other) {
                    continue;
                }
                let [start, end] = [edge, edge.next()].map(|edge| delaunay.start(edge).point());
                let middle = (start + end) * 0.5;
                let along = Point::new(start.y - end.y, end.x - start.x).direction();
                let mut centres = [triangle, other].map(|triangle| {
                    let centre = circumcentre(delaunay.triangles[triangle as usize].corners);
                    ((centre - middle).dot(along), centre)
                });
                centres.sort_by(|a, b| a.0.total_cmp(&b.0));
                let mut visit_part = |from: f64, to: f64| {
                    let [first, last] = centres;
                    let at = |offset: f64| middle + along * offset;
                    if from <= last.0 && to >= first.0 {
                        visit([
                            if from <= first.0 { first.1 } else { at(from) },
                            if to >= last.0 { last.1 } else { at(to) },
                        ]);
                    }
                };
                let [near, far] = [radius, roomy].map(|gap| (gap * gap - squared_half).max(0.0).sqrt());
                if delaunay.squared_length(edge) >= super::least_squared_width(radius) {
                    visit_part(-far, far);
                } else {
                    visit_part(-far, -near);
                    visit_part(near, far);
                }
            }
        }
    }
}

/// One division of exact integers, so triangles on the same circle give the same bits.
fn circumcentre([a, b, c]: [Corner; 3]) -> Point {
    let ((bx, by), (cx, cy), divisor) = (a.to(b), a.to(c), 2 * turn(a, b, c));
    let (to_b, to_c) = (bx * bx + by * by, cx * cx + cy * cy);
    let place =
        |origin: i16, offset: i64| (i64::from(origin) * divisor + offset) as f64 / divisor as f64 - 0.5;
    Point::new(place(a.x, cy * to_b - by * to_c), place(a.y, bx * to_c - cx * to_b))
}
