//! Dijkstra's search from spot to spot, within a few chosen blocks.
//!
//! Every step costs at least 1, so spots whose costs share a whole part cannot improve each other. A ring of buckets
//! therefore serves as the queue, and steps too dear for the ring wait in a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::SQRT_2;

use fieldcraft_raster::Cell;

use crate::astar::{Budget, Paused};
use crate::bits::ones;
use crate::blocks::{Layout, SIDE, cell_at};
use crate::costs::Rates;
use crate::lattice::STEPS;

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
            let even_rate = rates.map_or(Some(1.0), |rates| rates.all_over(block));
            let open = Spot { half_rate: even_rate.unwrap_or(1.0) / 2.0, cost: f32::INFINITY };
            if cells == u64::MAX {
                spots.fill(open);
            } else {
                ones(cells).for_each(|bit| spots[bit as usize] = open);
                ones(fitting & !cells).for_each(|bit| spots[bit as usize] = BRUSHED);
            }
            let Some(rates) = rates.filter(|_| even_rate.is_none()) else { continue };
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
        let mut corridor = Self {
            top_lefts,
            around,
            arrivals: vec![0; spots.len()],
            spots,
            ring: std::array::from_fn(|_| Vec::with_capacity(32)),
            waiting: 0,
            distant: BinaryHeap::new(),
            level: 0,
            ends,
        };
        // The start has no step behind it, so it looks both up and down.
        [0, 4].into_iter().for_each(|arrival| corridor.expand(ends[0] as usize, arrival));
        corridor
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
                let arrival = self.arrivals[spot as usize];
                if arrival < EXPANDED {
                    self.expand(spot as usize, arrival);
                }
            }
            self.level += 1;
        }
        Ok(Some(self.path()))
    }

    /// The cost of the way that [`Self::advance`] found.
    pub fn cost(&self) -> f32 {
        self.spots[self.ends[1] as usize].cost
    }

    #[inline(always)]
    fn neighbour(&self, spot: usize, step: u8) -> usize {
        let (block, bit) = LANDINGS[spot % CELLS_PER_BLOCK][usize::from(step % 8)];
        self.around[spot / CELLS_PER_BLOCK][usize::from(block)] as usize + usize::from(bit)
    }

    /// Takes the five steps that do not turn back. The other three spots are nearer to the one before.
    #[inline(always)]
    fn expand(&mut self, index: usize, arrival: u8) {
        self.arrivals[index] = arrival + EXPANDED;
        let here = self.spots[index];
        let look = |turn: u8| {
            let step = (arrival + turn) % 8;
            let next = self.neighbour(index, step);
            (step, next, self.spots[next])
        };
        let [left, half_left, ahead, half_right, right] = [look(6), look(7), look(0), look(1), look(2)];
        let is_open = |(_, _, spot): (u8, usize, Spot)| spot.half_rate > 0.0;
        // A diagonal step needs the spots on both sides of it. Those beside a diagonal arrival are known to be open.
        let is_straight = arrival.is_multiple_of(2);
        let (length, half_turn_length) = if is_straight { (1.0, SQRT_2) } else { (SQRT_2, 1.0) };
        if is_straight || is_open(half_left) {
            self.take(here, left, length);
        }
        if !is_straight || is_open(left) && is_open(ahead) {
            self.take(here, half_left, half_turn_length);
        }
        if is_straight || is_open(half_left) && is_open(half_right) {
            self.take(here, ahead, length);
        }
        if !is_straight || is_open(right) && is_open(ahead) {
            self.take(here, half_right, half_turn_length);
        }
        if is_straight || is_open(half_right) {
            self.take(here, right, length);
        }
    }

    #[inline(always)]
    fn take(&mut self, from: Spot, (step, spot, to): (u8, usize, Spot), length: f32) {
        let cost = from.cost + length * (from.half_rate + to.half_rate);
        if cost >= to.cost || self.arrivals[spot] >= EXPANDED {
            return;
        }
        (self.spots[spot].cost, self.arrivals[spot]) = (cost, step);
        let level = (cost as i64 as u64).max(self.level);
        if level - self.level < BUCKETS as u64 {
            self.ring[level as usize % BUCKETS].push(spot as u32);
            self.waiting += 1;
        } else {
            self.distant.push(Reverse((level, spot as u32)));
        }
    }

    fn path(&self) -> Vec<Cell> {
        let back = |&spot: &usize| {
            (spot != self.ends[0] as usize).then(|| self.neighbour(spot, self.arrivals[spot] + 4))
        };
        let cell =
            |spot: usize| cell_at(self.top_lefts[spot / CELLS_PER_BLOCK], (spot % CELLS_PER_BLOCK) as u32);
        let mut cells: Vec<Cell> =
            std::iter::successors(Some(self.ends[1] as usize), back).map(cell).collect();
        cells.reverse();
        cells
    }
}
