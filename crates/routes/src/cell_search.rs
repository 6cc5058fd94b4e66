//! A search from spot to spot over the whole lattice. It is slow, and needs nothing prepared.

use fieldcraft_raster::{Cell, Point};

use crate::astar::{AStar, Budget, Graph, Paused};
use crate::bits::ones;
use crate::costs::Rates;
use crate::lattice::{Lattice, STEPS, allowed_steps};
use crate::straighten::Straightener;
use crate::walls::Walls;

#[derive(Clone, Debug)]
pub(crate) struct CellSearch {
    ends: [Point; 2],
    lattice: Lattice,
    astar: AStar,
}

struct Spots<'a> {
    walls: &'a Walls,
    lattice: Lattice,
    rates: Option<&'a Rates>,
}

fn node_of(walls: &Walls, cell: Cell) -> u32 {
    (cell.y * walls.width + cell.x) as u32
}

fn cell_of(walls: &Walls, node: u32) -> Cell {
    Cell::new(node as i32 % walls.width, node as i32 / walls.width)
}

impl Graph for Spots<'_> {
    fn neighbours(&mut self, node: u32, mut visit: impl FnMut(u32, Point, f64)) {
        let cell = cell_of(self.walls, node);
        let rate = |cell| self.rates.map_or(1.0, |rates| rates.at(cell));
        let around = cell.neighbours8().into_iter().rev();
        let fitting = around.fold(0, |bits, next| bits << 1 | u8::from(self.lattice.fits(self.walls, next)));
        for step in ones(allowed_steps(fitting).into()) {
            let (dx, dy, length) = STEPS[step as usize];
            let next = cell.offset(dx, dy);
            let cost = length * (rate(cell) + rate(next)) / 2.0;
            visit(node_of(self.walls, next), self.lattice.spot(next), cost.into());
        }
    }
}

impl CellSearch {
    pub fn new(walls: &Walls, ends: [Point; 2], radius: f64) -> Self {
        let lattice = Lattice::new(radius);
        let mut astar = AStar::new(ends[0], ends[1], f64::INFINITY);
        for (end, at) in ends.into_iter().enumerate() {
            if let Some(&cell) = lattice.entrances(walls, at).first() {
                astar.join(end, node_of(walls, cell), lattice.spot(cell), lattice.spot(cell).distance(at));
            }
        }
        Self { ends, lattice, astar }
    }

    pub fn advance(
        &mut self,
        walls: &Walls,
        rates: Option<&Rates>,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Point>>, Paused> {
        let lattice = self.lattice;
        let Some(nodes) = self.astar.advance(&mut Spots { walls, lattice, rates }, budget)? else {
            return Ok(None);
        };
        let mut walk = vec![self.ends[0]];
        walk.extend(nodes.into_iter().map(|node| lattice.spot(cell_of(walls, node))));
        walk.push(self.ends[1]);
        let rate = rates.map(|rates| |cell| rates.at(cell));
        Ok(Some(Straightener { walls, radius: lattice.radius, rate }.straighten(&walk)))
    }
}
