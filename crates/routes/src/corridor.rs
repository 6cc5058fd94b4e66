//! Dijkstra's search from spot to spot, within a few chosen blocks.
//!
//! Every step costs at least 1, so spots whose costs share a whole part cannot improve each other. A ring of buckets
//! therefore serves as the queue, and steps too dear for the ring wait in a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fieldcraft_raster::Cell;

use crate::astar::{Budget, Paused};
use crate::bits::ones;
use crate::blocks::{Layout, SIDE, cell_at};
use crate::costs::Rates;
use crate::lattice::{STEPS, allowed_steps};

const CELLS_PER_BLOCK: usize = 64;
const BUCKETS: usize = 32;
/// Spots searched for each unit of budget. A spot takes much less time than a node of the other searches.
const SPOTS_PER_UNIT: usize = 4;

#[derive(Clone, Copy, Debug)]
struct Spot {
    /// Half the rate here, or 0 where the unit may not go.
    half_rate: f32,
    cost: f32,
}

const CLOSED: Spot = Spot { half_rate: 0.0, cost: 0.0 };
/// A spot that a diagonal step may pass, but that no step ends on.
const BRUSHED: Spot = Spot { half_rate: 0.5, cost: 0.0 };
const PLAIN: Spot = Spot { half_rate: 0.5, cost: f32::INFINITY };

/// A block of the corridor, the cells to search there, and those where the unit fits.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chosen {
    pub block: u32,
    pub cells: u64,
    pub fitting: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Corridor {
    /// The top left cell of each block. The first block is closed, and stands for all that were not chosen.
    top_lefts: Vec<Cell>,
    /// For each block, the first spot of each of the nine blocks round it, row by row.
    around: Vec<[u32; 9]>,
    spots: Vec<Spot>,
    /// The step that reached each spot, with `EXPANDED` added once it has been.
    arrivals: Vec<u8>,
    ring: [Vec<u32>; BUCKETS],
    waiting: usize,
    distant: BinaryHeap<Reverse<(u64, u32)>>,
    /// The whole part of the costs being expanded.
    level: u64,
    ends: [u32; 2],
}

const EXPANDED: u8 = 8;

/// For each spot of a block and each step, which of the nine blocks it ends in and on which spot.
const LANDINGS: [[(u8, u8); 8]; CELLS_PER_BLOCK] = {
    let mut landings = [[(0, 0); 8]; CELLS_PER_BLOCK];
    let mut index = 0;
    while index < CELLS_PER_BLOCK * 8 {
        let (bit, step) = (index / 8, index % 8);
        let (x, y) = (bit as i32 % SIDE + STEPS[step].0 + SIDE, bit as i32 / SIDE + STEPS[step].1 + SIDE);
        landings[bit][step] = ((y / SIDE * 3 + x / SIDE) as u8, (y % SIDE * SIDE + x % SIDE) as u8);
        index += 1;
    }
    landings
};

impl Corridor {
    /// `blocks` are sorted, and hold both `ends`.
    pub fn new(layout: Layout, blocks: &[Chosen], rates: Option<&Rates>, ends: [Cell; 2]) -> Self {
        let mut places = vec![0_u32; layout.count()];
        (1..).zip(blocks).for_each(|(place, chosen)| places[chosen.block as usize] = place);
        let first_spot = |block: u32| places[block as usize] * CELLS_PER_BLOCK as u32;
        let mut spots = vec![CLOSED; (blocks.len() + 1) * CELLS_PER_BLOCK];
        let mut top_lefts = vec![Cell::default()];
        top_lefts.extend(blocks.iter().map(|chosen| layout.top_left(chosen.block)));
        for (place, &Chosen { block, cells, fitting }) in (1..).zip(blocks) {
            let spots = &mut spots[place * CELLS_PER_BLOCK..][..CELLS_PER_BLOCK];
            for (bit, spot) in spots.iter_mut().enumerate() {
                *spot =
                    [CLOSED, BRUSHED, CLOSED, PLAIN][(fitting >> bit & 1 | (cells >> bit & 1) << 1) as usize];
            }
            let Some(rates) = rates.filter(|rates| !rates.is_plain(block)) else { continue };
            let mut hazardous = 0;
            rates.for_each_border(block, |inside| hazardous |= inside);
            for bit in ones(cells & hazardous) {
                spots[bit as usize].half_rate = rates.at(cell_at(top_lefts[place], bit)) / 2.0;
            }
        }
        let mut around = vec![[0; 9]];
        around.extend(blocks.iter().map(|chosen| {
            let first = chosen.block - layout.per_row - 1;
            std::array::from_fn(|index| {
                first_spot(first + index as u32 / 3 * layout.per_row + index as u32 % 3)
            })
        }));
        let ends = ends.map(|cell| layout.locate(cell)).map(|(block, bit)| first_spot(block) + bit);
        spots[ends[0] as usize].cost = 0.0;
        let mut ring: [Vec<u32>; BUCKETS] = std::array::from_fn(|_| Vec::with_capacity(32));
        ring[0].push(ends[0]);
        let arrivals = vec![0; spots.len()];
        Self {
            top_lefts,
            around,
            spots,
            arrivals,
            ring,
            waiting: 1,
            distant: BinaryHeap::new(),
            level: 0,
            ends,
        }
    }

    /// The cells of the cheapest way, from the first end to the second.
    pub fn advance(&mut self, budget: &mut Budget) -> Result<Option<Vec<Cell>>, Paused> {
        while self.arrivals[self.ends[1] as usize] < EXPANDED {
            if self.waiting == 0 {
                let Some(&Reverse((level, _))) = self.distant.peek() else { return Ok(None) };
                self.level = level;
            }
            let bucket = self.level as usize % BUCKETS;
            while let Some(&Reverse((_, spot))) = self.distant.peek().filter(|next| next.0.0 <= self.level) {
                self.distant.pop();
                self.ring[bucket].push(spot);
                self.waiting += 1;
            }
            budget.spend(self.ring[bucket].len().div_ceil(SPOTS_PER_UNIT) as u64)?;
            while let Some(spot) = self.ring[bucket].pop() {
                self.waiting -= 1;
                if self.arrivals[spot as usize] < EXPANDED {
                    self.expand(spot as usize);
                }
            }
            self.level += 1;
        }
        Ok(Some(self.path()))
    }

    #[inline]
    fn neighbours(&self, spot: usize) -> [usize; 8] {
        let around = &self.around[spot / CELLS_PER_BLOCK];
        let landings = &LANDINGS[spot % CELLS_PER_BLOCK];
        std::array::from_fn(|step| {
            around[usize::from(landings[step].0)] as usize + usize::from(landings[step].1)
        })
    }

    #[inline]
    fn expand(&mut self, index: usize) {
        self.arrivals[index] += EXPANDED;
        let (here, neighbours) = (self.spots[index], self.neighbours(index));
        let (mut costs, mut open, mut cheaper) = ([0.0; 8], 0, 0);
        for step in 0..8 {
            let next = self.spots[neighbours[step]];
            costs[step] = here.cost + STEPS[step].2 * (here.half_rate + next.half_rate);
            open |= u8::from(next.half_rate > 0.0) << step;
            cheaper |= u8::from(costs[step] < next.cost) << step;
        }
        for step in ones((allowed_steps(open) & cheaper).into()).map(|step| step as usize) {
            let next = neighbours[step];
            if self.arrivals[next] >= EXPANDED {
                continue;
            }
            self.spots[next].cost = costs[step];
            self.arrivals[next] = step as u8;
            let level = (costs[step] as i64 as u64).max(self.level);
            if level - self.level < BUCKETS as u64 {
                self.ring[level as usize % BUCKETS].push(next as u32);
                self.waiting += 1;
            } else {
                self.distant.push(Reverse((level, next as u32)));
            }
        }
    }

    fn path(&self) -> Vec<Cell> {
        let back = |&spot: &usize| {
            (spot != self.ends[0] as usize)
                .then(|| self.neighbours(spot)[usize::from(self.arrivals[spot] + 4) % 8])
        };
        let cell =
            |spot: usize| cell_at(self.top_lefts[spot / CELLS_PER_BLOCK], (spot % CELLS_PER_BLOCK) as u32);
        let mut cells: Vec<Cell> =
            std::iter::successors(Some(self.ends[1] as usize), back).map(cell).collect();
        cells.reverse();
        cells
    }
}
