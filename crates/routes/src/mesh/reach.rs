//! What a unit of any width can reach, without searching for a route.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fieldcraft_raster::{Cell, Point};

use super::corner::Corner;
use super::delaunay::Edge;
use super::patch::NO_TILE;
use super::{Mesh, Site, least_squared_width};
use crate::lattice::{Lattice, Nearest, within_range};
use crate::links::Hop;
use crate::walls::Walls;

/// Gates united by ever narrower passages. Paths are never compressed, so each union remembers its width.
#[derive(Clone, Debug)]
pub(super) struct Bottlenecks {
    /// Each gate's parent and the squared width that joined them, which is 0 for a root.
    parents: Vec<(u32, u32)>,
}

impl Bottlenecks {
    fn new(mesh: &Mesh) -> Self {
        let mut passages = Vec::new();
        for patch in &mesh.patches {
            for (first, door) in patch.doors.iter().enumerate() {
                let gates = |second: usize| [door.face.gate(), patch.doors[second].face.gate()];
                passages.extend((0..first).map(|second| (patch.squared_width(first, second), gates(second))));
            }
        }
        passages.sort_by_key(|&(squared_width, _)| Reverse(squared_width));
        let mut forest = Self { parents: vec![(0, 0); mesh.faces.len() / 2] };
        let mut sizes = vec![1_u32; forest.parents.len()];
        for (squared_width, gates) in passages {
            let [a, b] = gates.map(|gate| forest.leader(gate, 1));
            if a != b {
                let (small, large) = if sizes[a] < sizes[b] { (a, b) } else { (b, a) };
                forest.parents[small] = (large as u32, squared_width);
                sizes[large] += sizes[small];
            }
        }
        forest
    }

    fn leader(&self, mut gate: usize, least_squared_width: u32) -> usize {
        while self.parents[gate].1 >= least_squared_width {
            gate = self.parents[gate].0 as usize;
        }
        gate
    }
}

/// Names a piece of ground that a unit can roam, for one width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Piece {
    WithGate(usize),
    Enclosed { patch: u32, first_tile: u8 },
}

/// Everywhere that a unit can get to from one start.
pub(crate) struct Reach<'a> {
    mesh: &'a Mesh,
    walls: &'a Walls,
    radius: f64,
    /// Each piece reached, and where it is entered.
    pieces: Vec<(Piece, Site)>,
}

impl Mesh {
    pub(super) fn bottlenecks(&self) -> &Bottlenecks {
        self.bottlenecks.get_or_init(|| Bottlenecks::new(self))
    }

    /// Whether two sites are known to be cut off from each other. After an edit, finding out costs the whole map.
    pub(super) fn are_known_apart(&self, [from, to]: [&Site; 2], least_squared_width: u32) -> bool {
        self.bottlenecks.get().is_some()
            && self.piece(from, least_squared_width) != self.piece(to, least_squared_width)
    }

    pub(super) fn piece(&self, site: &Site, least_squared_width: u32) -> Piece {
        let patch = &self.patches[site.patch as usize];
        let with_door = |door: usize| {
            Piece::WithGate(self.bottlenecks().leader(patch.doors[door].face.gate(), least_squared_width))
        };
        if least_squared_width <= 1 {
            return if patch.doors.is_empty() {
                Piece::Enclosed { patch: site.patch, first_tile: 0 }
            } else {
                with_door(0)
            };
        }
        let mut first_tile = site.tile;
        let mut pending = vec![(site.tile, None)];
        while let Some((index, entry)) = pending.pop() {
            first_tile = first_tile.min(index);
            let tile = &patch.tiles[usize::from(index)];
            for side in
                (0..3).filter(|&side| Some(side) != entry && tile.squared_width(side) >= least_squared_width)
            {
                if tile.next[side] == NO_TILE {
                    // Only a door can be this wide: a wall's edges are one cell long.
                    return with_door(tile.doors_beyond[side].trailing_zeros() as usize);
                }
                pending.push((tile.next[side], Some(tile.entry[side].into())));
            }
        }
        Piece::Enclosed { patch: site.patch, first_tile }
    }

    /// The unit must fit at `from`, and at the ends of `hops`.
    pub fn reach<'a>(&'a self, walls: &'a Walls, from: Point, radius: f64, hops: &[Hop]) -> Reach<'a> {
        let mut reach = Reach { mesh: self, walls, radius, pieces: Vec::new() };
        let hops: Vec<_> =
            hops.iter().filter_map(|hop| Some((reach.place(hop.from)?.0, reach.place(hop.to)?))).collect();
        reach.pieces.extend(reach.place(from));
        let mut done = 0;
        while let Some(&(piece, _)) = reach.pieces.get(done) {
            for &(_, exit) in hops.iter().filter(|(entrance, _)| *entrance == piece) {
                if !reach.has(exit.0) {
                    reach.pieces.push(exit);
                }
            }
            done += 1;
        }
        reach
    }
}

impl Reach<'_> {
    fn place(&self, at: Point) -> Option<(Piece, Site)> {
        let site = self.mesh.site(self.walls, at)?;
        Some((self.mesh.piece(&site, least_squared_width(self.radius)), site))
    }

    fn has(&self, piece: Piece) -> bool {
        self.pieces.iter().any(|&(reached, _)| reached == piece)
    }

    pub fn includes(&self, at: Point) -> bool {
        self.walls.fits(at, self.radius) && self.place(at).is_some_and(|(piece, _)| self.has(piece))
    }

    /// `goal` if it is reached, or else the nearest spots to it that are, if any is nearer than `start`.
    pub fn nearest(&self, start: Point, goal: Point) -> Vec<Point> {
        /// Most goals that cannot be reached are just inside a wall, and a look around is enough.
        const LOOK_AROUND: i32 = 8;
        if self.includes(goal) {
            return vec![goal];
        }
        let (lattice, goal) = (Lattice::new(self.radius), within_range(goal));
        let mut spots = lattice.nearest(self.walls, goal, LOOK_AROUND, |spot| self.includes(spot));
        if spots.is_empty() {
            spots = self.nearest_by_triangles(lattice, start, goal);
        }
        if spots[0].distance(goal) < start.distance(goal) { spots } else { vec![start] }
    }

    fn nearest_by_triangles(&self, lattice: Lattice, start: Point, goal: Point) -> Vec<Point> {
        let corners =
            |triangle: u32| self.mesh.delaunay.triangles[triangle as usize].corners.map(Corner::point);
        let gap = |triangle: u32| {
            let (low, high) = bounds(corners(triangle));
            goal.distance(Point::new(goal.x.clamp(low.x, high.x), goal.y.clamp(low.y, high.y)))
        };
        let mut queue: BinaryHeap<_> = self
            .triangles()
            .into_iter()
            .map(|triangle| Reverse((gap(triangle).to_bits(), triangle)))
            .collect();
        let mut nearest = Nearest::to(goal);
        nearest.add(start);
        while let Some(Reverse((_, triangle))) =
            queue.pop().filter(|next| nearest.admits(f64::from_bits(next.0.0)))
        {
            for cell in cells_in(lattice, corners(triangle)) {
                let spot = lattice.spot(cell);
                if nearest.admits(spot.distance(goal)) && lattice.fits(self.walls, cell) {
                    nearest.add(spot);
                }
            }
        }
        nearest.spots
    }

    fn triangles(&self) -> Vec<u32> {
        let Mesh { delaunay, owners, .. } = self.mesh;
        let least_squared_width = least_squared_width(self.radius);
        let mut triangles: Vec<u32> = self.pieces.iter().map(|(_, site)| site.triangle).collect();
        let mut seen = vec![false; owners.len()];
        let mut done = 0;
        while let Some(&triangle) = triangles.get(done) {
            for edge in [0, 1, 2].map(|side| Edge::new(triangle, side)) {
                let next = delaunay.twin(edge).triangle() as usize;
                if !seen[next]
                    && owners[next].is_open()
                    && delaunay.squared_length(edge) >= least_squared_width
                {
                    seen[next] = true;
                    triangles.push(next as u32);
                }
            }
            done += 1;
        }
        triangles
    }
}

fn bounds([a, b, c]: [Point; 3]) -> (Point, Point) {
    (
        Point::new(a.x.min(b.x).min(c.x), a.y.min(b.y).min(c.y)),
        Point::new(a.x.max(b.x).max(c.x), a.y.max(b.y).max(c.y)),
    )
}

/// The cells whose spots lie in a triangle or on its edges.
fn cells_in(lattice: Lattice, corners: [Point; 3]) -> impl Iterator<Item = Cell> {
    let [a, b, c] = corners.map(|corner| corner - lattice.spot(Cell::new(0, 0)));
    let (low, high) = bounds([a, b, c]);
    (low.y.ceil() as i32..=high.y.floor() as i32).flat_map(move |row| {
        let y = f64::from(row);
        let crossings = [(a, b), (b, c), (c, a)]
            .into_iter()
            .filter(|(from, to)| from.y != to.y && from.y.min(to.y) <= y && y <= from.y.max(to.y))
            .map(|(from, to)| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y));
        let (left, right) = crossings.fold((high.x, low.x), |(left, right), x| (left.min(x), right.max(x)));
        (left.ceil() as i32..=right.floor() as i32).map(move |column| Cell::new(column, row))
    })
}
