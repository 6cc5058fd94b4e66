//! Finds the distances from a point to the nodes of its patch, with one funnel that forks where the ways do.

use fieldcraft_raster::Point;

use super::delaunay::{after, before};
use super::funnel::{Funnel, Hand, Span};
use super::patch::{Distances, NO_TILE, Patch, Tile};

pub(super) struct Spreader {
    funnel: Funnel<f32>,
    /// The funnel's slots at each fork still to be returned to.
    saved: Vec<(Point, f32)>,
    distances: Distances,
    wanted_doors: u8,
    least_squared_width: u32,
}

impl Spreader {
    pub fn new(most_tiles: usize) -> Self {
        let distances = [f32::INFINITY; _];
        Self {
            funnel: Funnel::new(most_tiles, most_tiles),
            saved: Vec::with_capacity(32),
            distances,
            wanted_doors: 0,
            least_squared_width: 0,
        }
    }

    pub fn spread(
        &mut self,
        patch: &Patch,
        from: Point,
        tile: u8,
        wanted_doors: u8,
        least_squared_width: u32,
    ) -> Distances {
        (self.wanted_doors, self.least_squared_width) = (wanted_doors, least_squared_width);
        self.distances.fill(f32::INFINITY);
        let tile = &patch.tiles[usize::from(tile)];
        for side in 0..3 {
            if self.leads_on(tile, side) {
                let slot = |end: Point| (end, end.distance(from) as f32);
                let [left, right] = tile.ends(side);
                let span = self.funnel.open([slot(left.point()), (from, 0.0), slot(right.point())]);
                self.cross(patch, tile, side, span);
            }
        }
        self.distances
    }

    #[inline]
    fn leads_on(&self, tile: &Tile, side: usize) -> bool {
        tile.doors_beyond[side] & self.wanted_doors != 0
            && (self.least_squared_width <= 1 || tile.squared_width(side) >= self.least_squared_width)
    }

    #[inline]
    fn distance_via(&self, bend: usize, target: Point) -> f32 {
        let (at, walked) = self.funnel.slots[bend];
        walked + ((target - at).dot(target - at) as f32).sqrt()
    }

    #[inline(always)]
    fn step(&mut self, span: Span, hand: Hand, end: Point) -> Span {
        let bend = self.funnel.last_bend(span, hand, end);
        self.funnel.attach(span, hand, bend, (end, self.distance_via(bend, end)))
    }

    /// Carries on from a funnel that ends on `side` of `tile`.
    fn cross<'a>(&mut self, patch: &'a Patch, mut tile: &'a Tile, mut side: usize, mut span: Span) {
        while tile.next[side] != NO_TILE {
            let entry = usize::from(tile.entry[side]);
            tile = &patch.tiles[usize::from(tile.next[side])];
            let (left_side, right_side) = (after(entry), before(entry));
            let far = tile.corners[right_side].point();
            (side, span) = match (self.leads_on(tile, left_side), self.leads_on(tile, right_side)) {
                (false, false) => return,
                (true, false) => (left_side, self.step(span, Hand::Right, far)),
                (left_too, true) => {
                    if left_too {
                        self.fork(patch, tile, left_side, span, far);
                    }
                    (right_side, self.step(span, Hand::Left, far))
                }
            };
        }
        for node in patch.doors[tile.doors_beyond[side].trailing_zeros() as usize].nodes() {
            let at = patch.nodes[node];
            self.distances[node] = self.distance_via(self.funnel.last_bend(span, Hand::Left, at), at);
        }
    }

    /// Follows the left way out of a tile, then puts the funnel back as it was.
    fn fork(&mut self, patch: &Patch, tile: &Tile, left_side: usize, span: Span, far: Point) {
        let mark = self.saved.len();
        self.saved.extend_from_slice(&self.funnel.slots[span.left..=span.right]);
        let left_span = self.step(span, Hand::Right, far);
        self.cross(patch, tile, left_side, left_span);
        self.funnel.slots[span.left..=span.right].copy_from_slice(&self.saved[mark..]);
        self.saved.truncate(mark);
    }
}
