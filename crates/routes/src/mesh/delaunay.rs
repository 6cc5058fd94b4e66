//! A Delaunay triangulation of cell corners, in exact integers, that takes insertions and removals.
//!
//! No corner lies in the circle that has a cell's side as its diameter. So with every corner of the outline present,
//! every side on the outline is an edge, and no edge has to be forced.

use super::corner::{Corner, in_circle, turn};
use super::slices::Pace;

pub(super) const NOTHING: u32 = u32::MAX;

/// A triangle's index times four, plus which of its sides. Side `i` runs from corner `i` to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge(u32);

/// Beyond the frame.
const OUTSIDE: Edge = Edge(NOTHING);

#[inline]
pub(super) fn after(side: usize) -> usize {
    [1, 2, 0, 0][side & 3]
}

#[inline]
pub(super) fn before(side: usize) -> usize {
    [2, 0, 1, 0][side & 3]
}

impl Edge {
    #[inline]
    pub fn new(triangle: u32, side: usize) -> Self {
        Self(triangle << 2 | side as u32)
    }

    #[inline]
    pub fn triangle(self) -> u32 {
        self.0 >> 2
    }

    #[inline]
    pub fn side(self) -> usize {
        self.0 as usize & 3
    }

    #[inline]
    pub fn next(self) -> Self {
        Self::new(self.triangle(), after(self.side()))
    }

    #[inline]
    pub fn previous(self) -> Self {
        Self::new(self.triangle(), before(self.side()))
    }
}

/// Its corners turn right, so a unit that leaves by a side has that side's first corner on its left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub corners: [Corner; 3],
    pub twins: [Edge; 3],
}

/// What a removed triangle's corners become. Its first twin then leads to a triangle that took its place.
const REMOVED: [Corner; 3] = [Corner { x: i16::MIN, y: i16::MIN }; 3];

#[derive(Clone, Debug)]
pub(super) struct Delaunay {
    pub triangles: Vec<Triangle>,
    /// The triangles that the last insertion or removal replaced or made.
    pub changed: Vec<u32>,
    /// The border of the hole being filled: where each edge starts, and the edge outside it.
    rim: Vec<(Corner, Edge)>,
    pending: Vec<Edge>,
    /// Removed triangles, whose slots are used again.
    spare: Vec<u32>,
}

impl Delaunay {
    /// Triangulates `corners` inside a frame one cell outside the map.
    pub async fn new(corners: &[Corner], width: i32, height: i32, pace: &mut Pace) -> Self {
        let [a, b, c, d] = [(-1, -1), (width + 1, -1), (width + 1, height + 1), (-1, height + 1)]
            .map(|(x, y)| Corner::new(x, y));
        let mut triangles = Vec::with_capacity(2 * corners.len() + 2);
        triangles.push(Triangle { corners: [a, b, c], twins: [OUTSIDE, OUTSIDE, Edge::new(1, 0)] });
        triangles.push(Triangle { corners: [a, c, d], twins: [Edge::new(0, 2), OUTSIDE, OUTSIDE] });
        let mut delaunay =
            Self { triangles, changed: vec![0], rim: Vec::new(), pending: Vec::new(), spare: Vec::new() };
        for batch in coarse_to_fine(corners).chunks(64) {
            pace.spend(12 * batch.len()).await;
            batch
                .iter()
                .for_each(|&corner| delaunay.insert(corner, delaunay.locate(corner, delaunay.changed[0])));
        }
        delaunay
    }

    #[inline]
    pub fn start(&self, edge: Edge) -> Corner {
        self.triangles[edge.triangle() as usize].corners[edge.side()]
    }

    /// The same edge, as the triangle on its other side has it.
    #[inline]
    pub fn twin(&self, edge: Edge) -> Edge {
        self.triangles[edge.triangle() as usize].twins[edge.side()]
    }

    #[inline]
    pub fn squared_length(&self, edge: Edge) -> u32 {
        self.start(edge).squared_distance(self.start(edge.next()))
    }

    pub fn is_removed(&self, triangle: u32) -> bool {
        self.triangles[triangle as usize].corners[0] == REMOVED[0]
    }

    /// Walks from `triangle` across every side that `is_beyond` says the target lies past.
    #[inline]
    pub fn walk(&self, mut triangle: u32, is_beyond: impl Fn(Corner, Corner) -> bool) -> u32 {
        loop {
            let Triangle { corners: [a, b, c], twins } = self.triangles[triangle as usize];
            triangle = if a == REMOVED[0] || is_beyond(a, b) {
                twins[0].triangle()
            } else if is_beyond(b, c) {
                twins[1].triangle()
            } else if is_beyond(c, a) {
                twins[2].triangle()
            } else {
                return triangle;
            };
        }
    }

    /// A triangle that holds or touches `corner`.
    #[inline]
    pub fn locate(&self, corner: Corner, near: u32) -> u32 {
        self.walk(near, |a, b| turn(a, b, corner) < 0)
    }

    /// The side of `triangle` that starts at `corner`, if one does.
    pub fn edge_from(&self, corner: Corner, triangle: u32) -> Option<Edge> {
        let side = self.triangles[triangle as usize].corners.iter().position(|&own| own == corner)?;
        Some(Edge::new(triangle, side))
    }

    /// Every edge that starts where `first` does, turning right. That must not be a corner of the frame.
    pub fn spokes(&self, first: Edge) -> impl Iterator<Item = Edge> {
        std::iter::successors(Some(first), move |edge| {
            Some(self.twin(edge.previous())).filter(|&next| next != first)
        })
    }

    /// Adds a corner that lies in `triangle`: clears the triangles whose circles hold it, and joins it to the rim.
    pub fn insert(&mut self, corner: Corner, triangle: u32) {
        self.rim.clear();
        self.changed.clear();
        self.changed.push(triangle);
        self.pending.extend([2, 1, 0].map(|side| Edge::new(triangle, side)));
        while let Some(mut edge) = self.pending.pop() {
            let mut twin = self.twin(edge);
            while twin != OUTSIDE && in_circle(self.triangles[twin.triangle() as usize].corners, corner) {
                self.changed.push(twin.triangle());
                self.pending.push(twin.previous());
                edge = twin.next();
                twin = self.twin(edge);
            }
            self.rim.push((self.start(edge), twin));
        }
        if self.spare.is_empty() {
            let count = self.triangles.len() as u32;
            self.changed.extend([count, count + 1]);
            self.triangles.extend([Triangle { corners: REMOVED, twins: [OUTSIDE; 3] }; 2]);
        } else {
            self.changed.extend(self.spare.drain(self.spare.len() - 2..));
        }
        let last = self.rim.len() - 1;
        for (index, &(start, outer)) in self.rim.iter().enumerate() {
            let next = if index == last { 0 } else { index + 1 };
            let previous = if index == 0 { last } else { index - 1 };
            let twins = [outer, Edge::new(self.changed[next], 2), Edge::new(self.changed[previous], 1)];
            let slot = self.changed[index];
            self.triangles[slot as usize] = Triangle { corners: [start, self.rim[next].0, corner], twins };
            if outer != OUTSIDE {
                self.triangles[outer.triangle() as usize].twins[outer.side()] = Edge::new(slot, 0);
            }
        }
    }

    /// Removes the corner where `spoke` starts, and fills the hole one ear at a time.
    pub fn remove(&mut self, spoke: Edge) {
        let spokes: Vec<Edge> = self.spokes(spoke).collect();
        let mut rim: Vec<_> =
            spokes.iter().map(|spoke| (self.start(spoke.next()), self.twin(spoke.next()))).collect();
        let slots: Vec<u32> = spokes.iter().map(|spoke| spoke.triangle()).collect();
        let (kept, spare) = slots.split_at(slots.len() - 2);
        let mut first = 0;
        for &slot in kept {
            let count = rim.len();
            let ear_at = |first: usize| [0, 1, 2].map(|step| rim[(first + step) % count].0);
            let is_delaunay = |ear: [Corner; 3]| {
                turn(ear[0], ear[1], ear[2]) > 0 && !rim.iter().any(|&(other, _)| in_circle(ear, other))
            };
            first =
                (first..first + count).find(|&first| is_delaunay(ear_at(first))).expect("a hole has an ear")
                    % count;
            let outer = [0, 1, 2].map(|step| rim[(first + step) % count].1);
            let twins = if count == 3 { outer } else { [outer[0], outer[1], OUTSIDE] };
            self.triangles[slot as usize] = Triangle { corners: ear_at(first), twins };
            for (side, twin) in twins.into_iter().enumerate().filter(|&(_, twin)| twin != OUTSIDE) {
                self.triangles[twin.triangle() as usize].twins[twin.side()] = Edge::new(slot, side);
            }
            rim[first].1 = Edge::new(slot, 2);
            rim.remove((first + 1) % count);
        }
        for &slot in spare {
            self.triangles[slot as usize] = Triangle { corners: REMOVED, twins: [Edge::new(kept[0], 0); 3] };
        }
        self.spare.extend(spare);
        self.changed = slots;
    }
}

/// Ever denser samples along a Z curve. Each corner is near the one before, and disturbs few triangles.
fn coarse_to_fine(corners: &[Corner]) -> Vec<Corner> {
    const THINNING: usize = 4;
    let spread = |value: i16| {
        [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)]
            .into_iter()
            .fold(value as u64, |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    let key = |corner: &Corner| {
        (spread(corner.x) | spread(corner.y) << 1) << 32 | (corner.x as u64) << 16 | corner.y as u64
    };
    let mut keys: Vec<u64> = corners.iter().map(key).collect();
    keys.sort_unstable();
    let unpack = |key: u64| Corner { x: (key >> 16) as i16, y: key as i16 };
    let mut ordered: Vec<Corner> = keys.first().copied().map(unpack).into_iter().collect();
    let mut stride = THINNING.pow(keys.len().max(1).ilog(THINNING));
    while stride > 0 {
        let sample = keys.iter().step_by(stride).enumerate().filter(|(index, _)| index % THINNING != 0);
        ordered.extend(sample.map(|(_, &key)| unpack(key)));
        stride /= THINNING;
    }
    ordered
}
