//! A patch: a small tree of triangles, so a piece of ground with no obstacle inside and one taut way between any two
//! of its points. It knows the distances between the nodes on its doors, and the corners that matter between them.

use std::ops::Range;

use fieldcraft_raster::Point;

use super::corner::Corner;
use super::delaunay::after;
use super::funnel::{Hand, Post, pull_taut};
use super::spreader::Spreader;

pub(super) const MOST_TILES: usize = 128;
pub(super) const MOST_DOORS: usize = 6;
pub(super) const MOST_NODES_PER_DOOR: usize = 8;
pub(super) const NO_TILE: u8 = u8::MAX;

/// Cells between the nodes of a gate, unless it is very wide.
const NODE_SPACING: f64 = 16.0;

/// Added to each crossing of a patch, so that distances fall strictly along a way even where gates share an end.
const CROSSING_TOLL: f32 = 0.02;

/// The distance to each node of a patch, or infinity.
pub(super) type Distances = [f32; MOST_DOORS * MOST_NODES_PER_DOOR];

/// One triangle of a patch. Tiles come parents first, and side 0 faces the parent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    pub corners: [Corner; 3],
    /// The tile across each side, or `NO_TILE` at a wall or a door.
    pub next: [u8; 3],
    /// Which side of that tile it is.
    pub entry: [u8; 3],
    /// A bit for each door that lies past each side.
    pub doors_beyond: [u8; 3],
}

impl Tile {
    /// The left and right ends of a side, for a unit that leaves by it.
    #[inline]
    pub fn ends(&self, side: usize) -> [Corner; 2] {
        [self.corners[side], self.corners[after(side)]]
    }

    #[inline]
    pub fn squared_width(&self, side: usize) -> u32 {
        self.corners[side].squared_distance(self.corners[after(side)])
    }
}

/// One face of a gate: the gate's index times two, plus which face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Face(pub u32);

impl Face {
    pub fn gate(self) -> usize {
        self.0 as usize / 2
    }

    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A side of a tile that leads out of the patch.
#[derive(Clone, Debug)]
pub(super) struct Door {
    pub face: Face,
    pub tile: u8,
    pub side: u8,
    nodes: Range<u8>,
}

impl Door {
    /// Its nodes' places in the patch. The gate's other face lists the same nodes in the same order.
    #[inline]
    pub fn nodes(&self) -> Range<usize> {
        usize::from(self.nodes.start)..usize::from(self.nodes.end)
    }

    #[inline]
    pub fn middle_node(&self) -> usize {
        usize::from(self.nodes.start + self.nodes.end) / 2
    }
}

/// Where a node is among the doors, and in the table of distances while there is one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub door: u8,
    pub place: u8,
    pub row: u16,
}

/// The way from one door to another.
#[derive(Clone, Debug, Default)]
struct Passage {
    posts: Range<u16>,
    squared_width: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Patch {
    pub tiles: Vec<Tile>,
    /// The triangle that each tile is.
    pub triangles: Vec<u32>,
    pub doors: Vec<Door>,
    pub nodes: Vec<Point>,
    /// One for each node.
    pub stops: Vec<Stop>,
    /// A square table over `nodes`. Two nodes of one door are infinitely far apart.
    distances: Vec<f32>,
    /// A square table over `doors`.
    passages: Vec<Passage>,
    posts: Vec<Post>,
}

impl Patch {
    pub fn add_door(&mut self, face: Face, tile: usize, side: usize) {
        let ends = self.tiles[tile].ends(side);
        let (first, last) = (ends[0].min(ends[1]).point(), ends[0].max(ends[1]).point());
        let (start, width) = (self.nodes.len() as u8, first.distance(last));
        if width <= 2.0 {
            self.nodes.push((first + last) * 0.5);
        } else {
            let gaps = (1 + (width / NODE_SPACING) as usize).min(MOST_NODES_PER_DOOR - 1);
            self.nodes.extend((0..=gaps).map(|node| first + (last - first) * (node as f64 / gaps as f64)));
        }
        let door = self.doors.len() as u8;
        self.stops.extend((0..self.nodes.len() as u8 - start).map(|place| Stop { door, place, row: 0 }));
        self.tiles[tile].doors_beyond[side] = 1 << self.doors.len();
        self.doors.push(Door {
            face,
            tile: tile as u8,
            side: side as u8,
            nodes: start..self.nodes.len() as u8,
        });
    }

    /// Fills in everything that follows from the tiles and doors.
    pub fn survey(&mut self) {
        let all_doors = ((1_u32 << self.doors.len()) - 1) as u8;
        for child in (1..self.tiles.len()).rev() {
            let Tile { next: [parent, ..], entry: [side, ..], doors_beyond: [_, first, second], .. } =
                self.tiles[child];
            self.tiles[usize::from(parent)].doors_beyond[usize::from(side)] = first | second;
            self.tiles[child].doors_beyond[0] = all_doors & !(first | second);
        }
        self.measure_distances();
        let count = self.doors.len();
        self.passages = vec![Passage::default(); count * count];
        let mut posts = Vec::with_capacity(self.tiles.len() + 2);
        for (entrance, exit) in (0..count).flat_map(|entrance| (0..count).map(move |exit| (entrance, exit))) {
            if entrance != exit {
                self.passages[entrance * count + exit] = self.map_passage(entrance, exit, &mut posts);
            }
        }
    }

    fn measure_distances(&mut self) {
        let count = self.nodes.len();
        let mut table = vec![f32::INFINITY; count * count];
        let mut spreader = Spreader::new(self.tiles.len());
        for (index, door) in self.doors.iter().enumerate().skip(1) {
            for from in door.nodes() {
                let distances = spreader.spread(self, self.nodes[from], door.tile, (1 << index) - 1, 0);
                for to in 0..door.nodes().start {
                    table[from * count + to] = distances[to] + CROSSING_TOLL;
                    table[to * count + from] = distances[to] + CROSSING_TOLL;
                }
            }
        }
        self.distances = table;
    }

    /// Keeps only the corners on the taut ways between the doors' left ends and between their right ends.
    /// Every other taut way runs between those two.
    fn map_passage(&mut self, entrance: usize, exit: usize, posts: &mut Vec<Post>) -> Passage {
        posts.clear();
        self.enter(entrance, posts);
        let squared_width = self.trace(self.sides_to_door(self.doors[entrance].tile, exit), posts);
        let mut uses = [0_u8; MOST_TILES + 2];
        let mut ends = [0, 1];
        for hand in [Hand::Left, Hand::Right] {
            let first = hand as usize;
            ends[first] = posts.iter().rposition(|post| post.hand == hand).unwrap_or(first);
            let (from, to) = (posts[first].corner.point(), posts[ends[first]].corner.point());
            pull_taut(from, posts, to, |bend| uses[bend] |= 1 << first);
            uses[ends[first]] |= 1 << first;
            uses[first] |= 1 << first;
        }
        let start = self.posts.len() as u16;
        for (index, &post) in posts.iter().enumerate() {
            if index >= 2 && uses[index] != 0 {
                self.posts.push(post);
            }
            // Every way bends here. Closing the funnel stands in for the far wall, however long that winds on.
            if uses[index] == 3 {
                let hand = if post.hand == Hand::Left { Hand::Right } else { Hand::Left };
                self.posts.push(Post { hand, ..post });
            }
        }
        Passage {
            posts: start..self.posts.len() as u16,
            squared_width: squared_width.min(self.door_width(entrance)),
        }
    }

    fn enter(&self, door: usize, posts: &mut Vec<Post>) {
        let Door { tile, side, .. } = self.doors[door];
        let [right, left] = self.tiles[usize::from(tile)].ends(side.into());
        posts.extend([Post { corner: left, hand: Hand::Left }, Post { corner: right, hand: Hand::Right }]);
    }

    fn door_width(&self, door: usize) -> u32 {
        self.tiles[usize::from(self.doors[door].tile)].squared_width(self.doors[door].side.into())
    }

    /// The distances from one node to the others.
    #[inline]
    pub fn distances_from(&self, node: usize) -> &[f32] {
        &self.distances[node * self.nodes.len()..][..self.nodes.len()]
    }

    /// The square of the narrowest edge between two doors, or 0 from a door to itself.
    #[inline]
    pub fn squared_width(&self, entrance: usize, exit: usize) -> u32 {
        self.passages[entrance * self.doors.len() + exit].squared_width
    }

    /// The corners that a route can bend round after one door and up to another.
    #[inline]
    pub fn posts_between(&self, entrance: usize, exit: usize) -> &[Post] {
        let posts = &self.passages[entrance * self.doors.len() + exit].posts;
        &self.posts[usize::from(posts.start)..usize::from(posts.end)]
    }

    /// Each tile and the side it is left by, from `tile` out through `door`.
    pub fn sides_to_door(&self, tile: u8, door: usize) -> impl Iterator<Item = (u8, usize)> {
        let mut next = tile;
        std::iter::from_fn(move || {
            let (index, tile) = (next, self.tiles.get(usize::from(next))?);
            let side = usize::from(tile.doors_beyond[1] >> door & 1)
                + 2 * usize::from(tile.doors_beyond[2] >> door & 1);
            next = tile.next[side];
            Some((index, side))
        })
    }

    /// Each tile and the side it is left by, from one tile up to their common ancestor and down to another.
    pub fn sides_between(&self, mut from: u8, mut to: u8) -> impl Iterator<Item = (u8, usize)> {
        let mut sides = [(0_u8, 0_u8); MOST_TILES];
        let (mut climbed, mut descent) = (0, MOST_TILES);
        while from != to {
            if from > to {
                sides[climbed] = (from, 0);
                climbed += 1;
                from = self.tiles[usize::from(from)].next[0];
            } else {
                let tile = &self.tiles[usize::from(to)];
                descent -= 1;
                sides[descent] = (tile.next[0], tile.entry[0]);
                to = tile.next[0];
            }
        }
        (0..climbed)
            .chain(descent..MOST_TILES)
            .map(move |index| (sides[index].0, usize::from(sides[index].1)))
    }

    /// Adds a post for each side crossed, and returns the square of the narrowest.
    #[inline(always)]
    pub fn trace(&self, sides: impl Iterator<Item = (u8, usize)>, posts: &mut Vec<Post>) -> u32 {
        let mut last_left = posts.iter().rfind(|post| post.hand == Hand::Left).map(|post| post.corner);
        sides.fold(
            u32::MAX,
            #[inline(always)]
            |narrowest, (tile, side)| {
                let [left, right] = self.tiles[usize::from(tile)].ends(side);
                if last_left.is_none() {
                    posts.push(Post { corner: left, hand: Hand::Left });
                }
                posts.push(if last_left.replace(left).is_some_and(|last| last != left) {
                    Post { corner: left, hand: Hand::Left }
                } else {
                    Post { corner: right, hand: Hand::Right }
                });
                narrowest.min(left.squared_distance(right))
            },
        )
    }
}
