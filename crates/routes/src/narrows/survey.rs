//! Finds the narrows of a whole map, in time proportional to the length of its walls.

use fieldcraft_raster::{Cell, Point, Rect};

use super::{Narrows, Node, Waypoint, order};
use crate::Router;
use crate::blocks::{self, Layout, SIDE};
use crate::lattice::Lattice;
use crate::walls::Walls;

/// No point is further than this from a spot. With this much room to spare, the nearest spot fits too.
const SPARE: f64 = 0.71;

pub(super) fn chart(router: &Router, lattice: Lattice) -> Narrows {
    let (walls, layout, radius) = (&router.walls, Layout::of(&router.passable), lattice.radius);
    let mut spots = Spots { walls, lattice, layout, fitting: vec![None; layout.count()] };
    let (mut links, mut landings) = (Vec::new(), Vec::new());
    // A wall's side is a little nearer than its corners.
    let roomy = ((radius + SPARE) * (radius + SPARE) + 0.25).sqrt();
    router.mesh.for_each_tight_ridge(radius, roomy, |[from, to]| {
        let parts = from.distance(to).ceil().max(1.0) as u32;
        let mut last = (from, spots.seen_from(from).next());
        for part in 1..=parts {
            let at =
                if part == parts { to } else { from + (to - from) * (f64::from(part) / f64::from(parts)) };
            let next = (at, spots.seen_from(at).next());
            match (last, next) {
                ((a, Some(first)), (b, Some(second))) if spots.hang_together([a, b]) => {
                    landings.extend(
                        [(a, first), (b, second)].map(|(at, spot)| (lattice.cell_near(at), at, spot)),
                    );
                }
                ((a, _), (b, _)) if walls.is_clear(a, b, radius) => links.push([a, b]),
                _ => {}
            }
            last = next;
        }
    });
    let key = |at: Point| (order(lattice.cell_near(at)), at.x.to_bits(), at.y.to_bits());
    landings.sort_unstable_by_key(|&(_, at, _)| key(at));
    landings.dedup();
    let mut points = links.concat();
    points.sort_unstable_by_key(|&at| key(at));
    points.dedup();

    let (mut waypoints, mut doors) = (Vec::new(), Vec::new());
    for (index, &at) in (0..).zip(&points) {
        let seen: Vec<Cell> = spots.seen_from(at).collect();
        doors.extend(seen.iter().map(|&cell| (cell, index)));
        let neighbours = seen.into_iter().map(Node::Spot).collect();
        waypoints.push(Waypoint { at, cell: lattice.cell_near(at), neighbours });
    }
    doors.sort_unstable_by_key(|&(cell, index)| (order(cell), index));
    for link in links.into_iter().filter(|[a, b]| a != b) {
        let [a, b] = link.map(|end| points.partition_point(|&at| key(at) < key(end)));
        waypoints[a].neighbours.push(Node::Waypoint(b as u32));
        waypoints[b].neighbours.push(Node::Waypoint(a as u32));
    }
    Narrows { lattice, waypoints, doors, landings }
}

/// Where the unit fits, worked out a block at a time.
struct Spots<'a> {
    walls: &'a Walls,
    lattice: Lattice,
    layout: Layout,
    fitting: Vec<Option<u64>>,
}

impl Spots<'_> {
    fn fits(&mut self, cell: Cell) -> bool {
        let (block, bit) = self.layout.locate(cell);
        let work_out = || blocks::fitting(self.walls, self.lattice, block, self.layout.top_left(block));
        *self.fitting[block as usize].get_or_insert_with(work_out) >> bit & 1 == 1
    }

    /// The spots within a step of `at` that the unit can walk straight to.
    fn seen_from(&mut self, at: Point) -> impl Iterator<Item = Cell> {
        let (walls, lattice) = (self.walls, self.lattice);
        let own = walls.encloses(at, lattice.radius).then(|| lattice.cell_near(at));
        let cells = own.into_iter().flat_map(|own| [own].into_iter().chain(own.neighbours8()));
        cells.filter(move |&cell| self.fits(cell) && walls.is_clear(at, lattice.spot(cell), lattice.radius))
    }

    /// Whether steps among the spots round two close points lead from each of those spots to all the others.
    fn hang_together(&mut self, points: [Point; 2]) -> bool {
        let window = Rect::around(points.map(|at| self.lattice.cell_near(at))).grown(1);
        let bit = |cell: Cell| 1 << ((cell.y - window.y) * SIDE + cell.x - window.x);
        let fitting = window.cells().filter(|&cell| self.fits(cell)).fold(0, |bits, cell| bits | bit(cell));
        blocks::first_part(fitting, fitting) == fitting
    }
}
