//! A force on the march: files side by side that close up where the ground narrows and swing wide of corners.

use fieldcraft_raster::Point;
use fieldcraft_routes::march::Force;

use crate::{Ground, polyline};

/// The heading at a point is taken over this many spacings either side.
const HEADING_REACH: usize = 3;

/// A file moves sideways by at most this much for each cell forward.
const TAPER: f64 = 0.4;

/// The ground that a force covers along a route.
pub(crate) struct Column {
    pub ranks: Vec<Rank>,
    /// The most that one rank is from the next.
    pub step: f64,
    /// Its width on open ground.
    pub full_width: f64,
}

/// A cross-section of a column.
#[derive(Clone, Copy)]
pub(crate) struct Rank {
    /// How far along the route it is.
    pub along: f64,
    /// The point of the route.
    pub centre: Point,
    /// The direction of the right hand.
    pub right: Point,
    /// How far a unit can stand to the left of the route and to the right.
    room: [f64; 2],
    /// The width between the outermost files.
    pub width: f64,
    /// How much of that width carries traffic.
    pub usable: f64,
}

impl Rank {
    /// Where the file stands that is `share` of the way from the left flank to the right.
    pub fn file(&self, share: f64) -> Point {
        let left = (self.width / 2.0).max(self.width - self.room[1]).min(self.room[0]);
        self.centre + self.right * (share * self.width - left)
    }
}

impl Column {
    /// On open ground the force marches as wide as it is deep.
    pub fn new(ground: &Ground, route: &[Point], force: &Force) -> Self {
        let full_width = (f64::from(force.units).sqrt() - 1.0).max(0.0) * force.spacing;
        let step = force.spacing.max(1.0);
        let samples = polyline::samples(route, step);
        let rank = |(index, &(along, centre)): (usize, &(f64, Point))| {
            let behind = samples[index.saturating_sub(HEADING_REACH)].1;
            let heading = (samples[(index + HEADING_REACH).min(samples.len() - 1)].1 - behind).direction();
            let right = Point::new(-heading.y, heading.x);
            let room = [-1.0, 1.0].map(|side| room(ground, centre, right * side, full_width, force.radius));
            Rank { along, centre, right, room, width: 0.0, usable: 0.0 }
        };
        let mut ranks: Vec<Rank> = samples.iter().enumerate().map(rank).collect();
        for _ in 0..2 {
            for index in 1..ranks.len() {
                let last = ranks[index - 1];
                let widening = TAPER * (ranks[index].along - last.along).abs();
                ranks[index].room =
                    [0, 1].map(|side| ranks[index].room[side].min(last.room[side] + widening));
            }
            ranks.reverse();
        }
        for rank in &mut ranks {
            rank.width = full_width.min(rank.room[0] + rank.room[1]);
            rank.usable = rank.width;
        }
        Self { ranks, step, full_width }
    }

    /// The line walked by the file that is `share` of the way from the left flank to the right.
    pub fn file(&self, share: f64) -> Vec<Point> {
        self.ranks.iter().map(|rank| rank.file(share)).collect()
    }
}

/// How far a unit of `radius` can step from `from` in `direction`, up to `most`.
fn room(ground: &Ground, from: Point, direction: Point, most: f64, radius: f64) -> f64 {
    const STEP: f64 = 0.25;
    let farthest = ((most + STEP) / STEP).floor() * STEP;
    if ground.router.is_clear(from, from + direction * (farthest + radius), 0.0) {
        return farthest;
    }
    let steps = (1..).map(|steps| f64::from(steps) * STEP);
    let is_free = |&out: &f64| {
        out <= most + STEP && ground.is_bare((from + direction * (out + ground.clearance(radius))).cell())
    };
    steps.take_while(is_free).last().unwrap_or(0.0)
}
