//! Tests a leg against each wall cell near it, with no code from the router. The benchmark uses it too.

use fieldcraft_raster::{Cell, Grid, Point};

pub fn is_wall(map: &Grid<bool>, cell: Cell) -> bool {
    map.get(cell) != Some(&true)
}

fn distance_to_leg(point: Point, from: Point, to: Point) -> f64 {
    let along = to - from;
    let share = if from == to { 0.0 } else { ((point - from).dot(along) / along.dot(along)).clamp(0.0, 1.0) };
    point.distance(from + along * share)
}

/// Whether the leg meets the box that reaches `half` each way from `centre`.
fn meets_box(from: Point, to: Point, centre: Point, half: Point) -> bool {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for (start, end, half) in
        [(from.x - centre.x, to.x - centre.x, half.x), (from.y - centre.y, to.y - centre.y, half.y)]
    {
        if start == end {
            leaves = if start.abs() > half { -1.0 } else { leaves };
        } else {
            let (a, b) = ((-half - start) / (end - start), (half - start) / (end - start));
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
    }
    enters <= leaves
}

const SLACK: f64 = 1e-7;

pub fn leg_is_clear(map: &Grid<bool>, from: Point, to: Point, radius: f64) -> bool {
    let reach = radius.ceil() as i32 + 1;
    let low = Point::new(from.x.min(to.x), from.y.min(to.y)).cell().offset(-reach, -reach);
    let high = Point::new(from.x.max(to.x), from.y.max(to.y)).cell().offset(reach, reach);
    let columns = |y: i32| {
        if (to.y - from.y).abs() < 1.0 {
            return low.x..=high.x;
        }
        let x_at = |y: i32| (from.x + (to.x - from.x) * (f64::from(y) - from.y) / (to.y - from.y)) as i32;
        let (above, below) = (x_at(y - reach), x_at(y + reach));
        low.x.max(above.min(below) - reach - 1)..=high.x.min(above.max(below) + reach + 1)
    };
    let cells = (low.y..=high.y).flat_map(|y| columns(y).map(move |x| Cell::new(x, y)));
    !cells.filter(|&cell| is_wall(map, cell)).any(|wall| {
        if radius > 0.0 {
            disc_hits(wall.centre(), from, to, radius)
        } else {
            point_hits(map, wall, from, to)
        }
    })
}

fn disc_hits(centre: Point, from: Point, to: Point, radius: f64) -> bool {
    let corners =
        [(-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)].map(|(x, y)| centre + Point::new(x, y));
    let reach = radius - SLACK;
    corners.iter().any(|&corner| distance_to_leg(corner, from, to) < reach)
        || meets_box(from, to, centre, Point::new(0.5 + reach, 0.5))
        || meets_box(from, to, centre, Point::new(0.5, 0.5 + reach))
}

fn point_hits(map: &Grid<bool>, wall: Cell, from: Point, to: Point) -> bool {
    let enters = |dx: i32, dy: i32| {
        let reach = Point::new(f64::from(dx), f64::from(dy)) * 0.5;
        is_wall(map, wall.offset(dx, dy))
            && meets_box(from, to, wall.centre() + reach, reach + Point::new(0.5 - SLACK, 0.5 - SLACK))
    };
    let squeezes = |dx: i32| {
        let corner = wall.centre() + Point::new(f64::from(dx), 1.0) * 0.5;
        let through = distance_to_leg(corner, from, to) < SLACK && corner != from && corner != to;
        let buried = [(0, 1), (dx, 0)].iter().all(|&(dx, dy)| is_wall(map, wall.offset(dx, dy)))
            && from == to
            && corner == from;
        is_wall(map, wall.offset(dx, 1)) && (through || buried)
    };
    enters(0, 0) || enters(1, 0) || enters(0, 1) || squeezes(1) || squeezes(-1)
}
