//! Follows a way that was found with small obstacles left out, and steps round each one that it runs into.
//!
//! It is a greedy A* over the corners of the obstacles that are met. From each bend a ray goes to the way's next corner.
//! Where a ray is stopped, the obstacle's outline is followed to its edge on either hand, and rays go there. It reads only
//! the walls' bits, so it is right at once after an edit. It may give up though there is a route.

use std::collections::BinaryHeap;

use fieldcraft_raster::{Cell, Point};
use rustc_hash::FxHashMap;

use super::corner::Corner;
use super::funnel::{Hand, Post};
use crate::queue::{key_and_node, queue_entry};
use crate::walls::Walls;

/// What is left to go counts this many times, so that a search seldom goes back for a slightly better way.
const GREED: f64 = 1.03;
/// An outline is followed for this many cells.
const LONGEST_OUTLINE: usize = 128;
/// The rays that may be tried: so many, and so many more for each cell of the way.
const RAYS: (f64, f64) = (32.0, 0.75);

#[derive(Clone, Copy)]
struct Bend {
    at: Point,
    /// The diagonal into its wall, or nothing at an end.
    wall: Point,
    walked: f64,
    before: Option<u32>,
}

/// A ray that is yet to be tried.
#[derive(Clone, Copy)]
struct Aim {
    from: u32,
    corner: Corner,
    /// The waypoint that comes next.
    stage: u32,
}

struct Dodge<'a> {
    walls: &'a Walls,
    /// Each with the length of the way on from it. The last is the goal.
    waypoints: Vec<(Point, f64)>,
    longest: f64,
    bends: Vec<Bend>,
    aims: Vec<Aim>,
    queue: BinaryHeap<std::cmp::Reverse<u64>>,
    /// For each corner aimed at, the last bend to aim at it and the walk by that ray, unless the ray was stopped.
    aimed_at: FxHashMap<Corner, (u32, f64)>,
}

/// The bends of a point's route that keeps close to `way` and is no longer than `longest`, if one is soon found.
pub(super) fn dodge(walls: &Walls, [from, to]: [Point; 2], way: &[Post], longest: f64) -> Option<Vec<Post>> {
    // An edit may have covered a corner, or taken its wall away.
    let standing = way.iter().rev().filter(|post| post.corner.into_lone_wall(&walls.rows).is_some());
    let mut waypoints = Vec::with_capacity(way.len() + 1);
    waypoints.push((to, 0.0));
    for at in standing.map(|post| post.corner.point()) {
        let (next, rest) = waypoints[waypoints.len() - 1];
        waypoints.push((at, rest + at.distance(next)));
    }
    waypoints.reverse();
    let mut dodge = Dodge {
        walls,
        waypoints,
        longest,
        bends: Vec::with_capacity(32),
        aims: Vec::with_capacity(64),
        queue: BinaryHeap::with_capacity(64),
        aimed_at: FxHashMap::with_capacity_and_hasher(56, Default::default()),
    };
    dodge.bends.push(Bend { at: from, wall: Point::default(), walked: 0.0, before: None });
    let last = dodge.run()?;
    Some(dodge.posts_before(last))
}

impl Dodge<'_> {
    fn bend(&self, index: u32) -> Bend {
        self.bends[index as usize]
    }

    /// The bend that stands for the goal.
    fn run(&mut self) -> Option<u32> {
        let mut goal = self.press_on(0, 0);
        for _ in 0..(RAYS.0 + RAYS.1 * self.longest) as usize {
            if goal.is_some() {
                break;
            }
            let Aim { from, corner, stage } = self.aims[key_and_node(self.queue.pop()?).1 as usize];
            if self.aimed_at[&corner].0 != from {
                continue;
            }
            if let Some(obstacle) = self.walls.first_obstacle(self.bend(from).at, corner.point()) {
                self.aimed_at.insert(corner, (from, f64::INFINITY));
                self.aim_round(from, corner.point(), obstacle, stage);
            } else {
                let bend = self.arrive(from, corner.point());
                goal = self.press_on(bend, stage);
            }
        }
        goal
    }

    /// Goes from waypoint to waypoint until something is in the way. Returns the last bend if nothing is.
    fn press_on(&mut self, mut bend: u32, first_stage: u32) -> Option<u32> {
        for stage in first_stage..self.waypoints.len() as u32 {
            let target = self.waypoints[stage as usize].0;
            if let Some(obstacle) = self.walls.first_obstacle(self.bend(bend).at, target) {
                self.aim_round(bend, target, obstacle, stage);
                return None;
            }
            bend = self.arrive(bend, target);
        }
        (self.bend(bend).walked <= self.longest).then_some(bend)
    }

    fn aim_round(&mut self, from: u32, target: Point, obstacle: Cell, stage: u32) {
        let (bend, (waypoint, rest)) = (self.bend(from), self.waypoints[stage as usize]);
        for corner in
            [-1, 1].into_iter().filter_map(|side| edge_of(self.walls, obstacle, [bend.at, target], side))
        {
            let (walked, left) =
                (bend.walked + bend.at.distance(corner.point()), corner.point().distance(waypoint) + rest);
            let is_new = |&(other, least): &(u32, f64)| other != from && walked < least - 1e-6;
            if walked + left <= self.longest && self.aimed_at.get(&corner).is_none_or(is_new) {
                self.aimed_at.insert(corner, (from, walked));
                self.queue.push(queue_entry((walked + GREED * left) as f32, self.aims.len() as u32));
                self.aims.push(Aim { from, corner, stage });
            }
        }
    }

    /// Adds a bend at `at`, which `from` sees. Bends that the route has come away from are dropped or moved in.
    fn arrive(&mut self, mut from: u32, at: Point) -> u32 {
        while let Bend { at: middle, wall, before: Some(before), .. } = self.bend(from) {
            let start = self.bend(before).at;
            let (heading, onward) = (middle - start, at - middle);
            if heading.cross(onward) * heading.cross(wall) > 0.0 {
                break;
            }
            let Some(obstacle) = self.walls.first_obstacle(start, at) else {
                from = before;
                continue;
            };
            let side = if (at - start).cross(heading) > 0.0 { 1 } else { -1 };
            let is_better = |inner: &Point| {
                start.distance(*inner) + inner.distance(at) < heading.length() + onward.length() - 1e-6
                    && self.walls.first_obstacle(start, *inner).is_none()
                    && self.walls.first_obstacle(*inner, at).is_none()
            };
            match edge_of(self.walls, obstacle, [start, at], side).map(Corner::point).filter(is_better) {
                Some(inner) => from = self.arrive(before, inner),
                None => break,
            }
        }
        let (last, wall) =
            (self.bend(from), Corner::at(at).into_lone_wall(&self.walls.rows).unwrap_or_default());
        self.bends.push(Bend { at, wall, walked: last.walked + last.at.distance(at), before: Some(from) });
        self.bends.len() as u32 - 1
    }

    fn posts_before(&self, last: u32) -> Vec<Post> {
        let (mut posts, mut next) = (Vec::with_capacity(16), self.bend(last));
        while let Some(bend) = next.before.map(|index| self.bend(index))
            && let Some(before) = bend.before.map(|index| self.bend(index))
        {
            let hand = if (bend.at - before.at).cross(bend.wall) > 0.0 { Hand::Right } else { Hand::Left };
            posts.push(Post { corner: Corner::at(bend.at), hand });
            next = bend;
        }
        posts.reverse();
        posts
    }
}

/// The corner where the obstacle that stops a ray ends, as seen from the ray's start: to the right if `side` is 1, and
/// to the left if it is -1.
#[inline]
fn edge_of(walls: &Walls, obstacle: Cell, [from, to]: [Point; 2], side: i32) -> Option<Corner> {
    let (rows, offset) = (&walls.rows, from - obstacle.centre());
    let faces = [(offset.x, (1, 0)), (-offset.x, (-1, 0)), (offset.y, (0, 1)), (-offset.y, (0, -1))];
    let is_shown =
        |&(beyond, (x, y)): &(f64, (i32, i32))| beyond >= 0.5 && !rows.get(obstacle.x + x, obstacle.y + y);
    let (_, outward) = faces.into_iter().find(is_shown)?;
    let (mut ahead, mut inward) = ((side * outward.1, -side * outward.0), (-outward.0, -outward.1));
    let mut x = obstacle.x + (outward.0 + ahead.0 + 1) / 2;
    let mut y = obstacle.y + (outward.1 + ahead.1 + 1) / 2;
    let (mut widest, sign) = (to - from, f64::from(side));
    for _ in 0..LONGEST_OUTLINE {
        let seen = Corner::new(x, y).point() - from;
        let is_widest = sign * widest.cross(seen) >= 0.0;
        if is_widest {
            widest = seen;
        }
        let is_wall =
            |way: i32| rows.get(x + ((ahead.0 + way * inward.0) >> 1), y + ((ahead.1 + way * inward.1) >> 1));
        if is_wall(-1) {
            (ahead, inward) = ((-inward.0, -inward.1), ahead);
        } else if !is_wall(1) {
            (ahead, inward) = (inward, (-ahead.0, -ahead.1));
            if is_widest && sign * seen.cross(Point::new(ahead.0.into(), ahead.1.into())) < 0.0 {
                return Some(Corner::new(x, y));
            }
        }
        (x, y) = (x + ahead.0, y + ahead.1);
    }
    None
}
