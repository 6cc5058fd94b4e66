//! An exact search for short routes. The gaps between a gate's nodes can hide a few cells, which matters only there.
//!
//! It is A* over the corners that routes bend round. A corner's successors are found by sweeping its view through the
//! triangles, only as far as a route that is shorter than the one in hand could go.

use fieldcraft_raster::{BestFirst, Point};

use super::Mesh;
use super::corner::Corner;
use super::delaunay::Edge;
use crate::route::length_of;
use crate::walls::Walls;

/// Routes up to this many cells long are checked.
const LONGEST: f64 = 80.0;
/// A checked route is never longer than the shortest by more than this factor.
const TOLERANCE: f64 = 1.035;

/// A point that views are swept from: the start, or a bend.
#[derive(Clone, Copy)]
struct Root {
    at: Point,
    walked: f64,
    /// `None` at the start.
    corner: Option<Corner>,
}

/// What is seen of an edge, between two directions from the root.
#[derive(Clone, Copy)]
struct View {
    edge: Edge,
    left: Point,
    right: Point,
}

struct Sweep<'a> {
    mesh: &'a Mesh,
    walls: &'a Walls,
    goal: Point,
    bound: f64,
    start: Point,
    /// Each key is the bits of an estimate, and an edge that starts at the corner.
    search: BestFirst<Corner, (u64, Edge)>,
    views: Vec<View>,
}

/// The shortest route, if `points` is short and that is clearly shorter.
pub(super) fn improve(mesh: &Mesh, walls: &Walls, points: &[Point]) -> Option<Vec<Point>> {
    let (from, goal) = (points[0], points[points.len() - 1]);
    if from.distance(goal) > LONGEST {
        return None;
    }
    let length = length_of(points);
    if length > LONGEST || length <= from.distance(goal) * TOLERANCE {
        return None;
    }
    let start = mesh.site(walls, from)?;
    let root = Root { at: start.at, walked: 0.0, corner: None };
    let (search, views) = (BestFirst::default(), Vec::with_capacity(16));
    let mut sweep = Sweep { mesh, walls, goal, bound: length / TOLERANCE, start: start.at, search, views };
    for edge in [0, 1, 2].map(|side| Edge::new(start.triangle, side)) {
        sweep.sight(root, edge);
        sweep.views.push(sweep.whole_view(start.at, edge));
    }
    sweep.look(root);
    let last = sweep.run()?;
    Some(
        [from]
            .into_iter()
            .chain(sweep.search.way_to(last).into_iter().map(Corner::point))
            .chain([goal])
            .collect(),
    )
}

impl Sweep<'_> {
    /// The first root to see the goal.
    fn run(&mut self) -> Option<Corner> {
        loop {
            let (corner, walked, (_, spoke)) = self.search.pop()?;
            let root = Root { at: corner.point(), walked, corner: Some(corner) };
            if self.walls.is_clear(root.at, self.goal, 0.0) {
                return Some(corner);
            }
            let heading = root.at - self.search.way_back(corner).nth(1).map_or(self.start, Corner::point);
            let wall = corner.into_lone_wall(&self.walls.rows)?;
            self.look_round(root, spoke, heading, heading.cross(wall) > 0.0);
        }
    }

    /// Sweeps the shadow behind a corner: from straight on, round towards its wall.
    fn look_round(&mut self, root: Root, spoke: Edge, heading: Point, wall_on_right: bool) {
        let Mesh { delaunay, owners, .. } = self.mesh;
        for spoke in delaunay.spokes(spoke).filter(|spoke| owners[spoke.triangle() as usize].is_open()) {
            let mut view = self.whole_view(root.at, spoke.next());
            let in_shadow = |direction: Point| {
                let aside = heading.cross(direction);
                heading.dot(direction) >= 0.0 && if wall_on_right { aside >= 0.0 } else { aside <= 0.0 }
            };
            let ends = [in_shadow(view.left), in_shadow(view.right)];
            if ends[0] {
                self.sight(root, spoke.next());
            }
            if ends[1] {
                self.sight(root, spoke.previous());
            }
            match (ends, wall_on_right) {
                ([true, true], _) => {}
                ([false, true], true) => view.left = heading,
                ([true, false], false) => view.right = heading,
                _ => continue,
            }
            self.views.push(view);
        }
        self.look(root);
    }

    fn whole_view(&self, from: Point, edge: Edge) -> View {
        let towards = |edge: Edge| self.mesh.delaunay.start(edge).point() - from;
        View { edge, left: towards(edge), right: towards(edge.next()) }
    }

    /// Carries every waiting view on through the triangles.
    fn look(&mut self, root: Root) {
        let Root { at, walked, .. } = root;
        while let Some(View { edge, left, right }) = self.views.pop() {
            let entry = self.mesh.delaunay.twin(edge);
            if !self.mesh.owners[entry.triangle() as usize].is_open()
                || walked + self.least_across(at, edge) >= self.bound
            {
                continue;
            }
            let far = self.mesh.delaunay.start(entry.previous()).point() - at;
            // A view from one end of its edge has no direction on that hand, and is open there.
            let past_left = if left == Point::default() { 1.0 } else { left.cross(far) };
            let past_right = if right == Point::default() { 1.0 } else { far.cross(right) };
            if past_left >= 0.0 && past_right >= 0.0 {
                self.sight(root, entry.previous());
            }
            if past_left > 0.0 {
                self.views.push(View {
                    edge: entry.next(),
                    left,
                    right: if past_right > 0.0 { far } else { right },
                });
            }
            if past_right > 0.0 {
                self.views.push(View {
                    edge: entry.previous(),
                    left: if past_left > 0.0 { far } else { left },
                    right,
                });
            }
        }
    }

    /// A lower bound on the way from `from` across `edge` to the goal.
    fn least_across(&self, from: Point, edge: Edge) -> f64 {
        let View { left, right, .. } = self.whole_view(from, edge);
        let (along, mut goal) = (right - left, self.goal - from);
        let behind = along.cross(goal - left);
        if behind > 0.0 {
            goal = goal + Point::new(along.y, -along.x) * (2.0 * behind / along.dot(along));
        }
        let via = |end: Point| end.length() + end.distance(goal);
        match (left.cross(goal) < 0.0, goal.cross(right) < 0.0) {
            (false, false) => goal.length(),
            _ => via(left).min(via(right)),
        }
    }

    /// Queues the corner where `spoke` starts, which `root` sees, if a route from there could bend round it.
    fn sight(&mut self, root: Root, spoke: Edge) {
        let corner = self.mesh.delaunay.start(spoke);
        let Some(wall) = corner.into_lone_wall(&self.walls.rows) else { return };
        let (at, from) = (corner.point(), root);
        let heading = at - from.at;
        if at == from.at || (heading.x * wall.x) * (heading.y * wall.y) > 0.0 {
            return;
        }
        let walked = from.walked + heading.length();
        let estimate = walked + at.distance(self.goal);
        if estimate < self.bound {
            self.search.offer(corner, from.corner, walked, || (estimate.to_bits(), spoke));
        }
    }
}
