//! Merges basins into regions, from the highest saddle down. The saddles that stay open are passes.

use fieldcraft_raster::{Cell, DisjointSets, Rect};
use rustc_hash::FxHashMap;

use super::Scene;
use super::saddles::Saddle;
use super::slots::is_slot;
use crate::field::{Field, Rank};

/// A basin is a region if its clearance is this many scales.
const LEAST_REGION: f64 = 1.15;
/// A basin with this share of that clearance is still a region, if its pass is tighter by the same share.
const NEARLY: f64 = 0.75;
/// The least clearance of a room that stays apart behind its door, however large the scale.
const LEAST_ROOM: f64 = 4.0;
/// The door of such a room has at most this share of its clearance.
const DOOR_RATIO: f64 = 0.5;
/// Resources part two regions only if the lesser has a clearance of this many scales.
const LEAST_BEHIND_RESOURCES: f64 = 1.5;
/// And only by a gap whose ratio to that clearance is this share of the merge ratio.
const SLOT_TIGHTNESS: f64 = 0.5;
/// A small room's door is looked for this many cells along the ridge.
const LONGEST_DOORWAY: usize = 256;

/// A saddle that parts two regions, or that closes a loop within one and may be a door.
pub(super) struct Pass {
    pub saddle: usize,
    pub within_one_region: bool,
}

/// The way out of a basin towards its region's peak: over this saddle, from this side of it.
#[derive(Clone, Copy)]
struct Exit {
    saddle: u32,
    side: u8,
}

/// Each region as a tree of basins, rooted at its highest peak.
pub(super) struct Basins<'a> {
    pub saddles: &'a [Saddle],
    pub passes: Vec<Pass>,
    /// For each saddle, the cells off its regions' ridges that were looked at.
    pub reads: Vec<Rect>,
    /// The highest peak of each basin's region.
    tops: Vec<Rank>,
    /// The basins on the two sides of each saddle.
    joined: Vec<[u32; 2]>,
    exits: Vec<Option<Exit>>,
}

impl<'a> Basins<'a> {
    /// The `saddles` come highest first.
    pub fn merge(saddles: &'a [Saddle], scene: Scene, merge_ratio: f64) -> Self {
        let field = scene.field;
        let least_region = LEAST_REGION * field.scale();
        let (joined, mut peaks) = number_basins(saddles);
        let (reads, exits) = (Vec::with_capacity(saddles.len()), vec![None; peaks.len()]);
        let mut basins = Self { saddles, passes: Vec::new(), reads, tops: Vec::new(), joined, exits };
        let mut regions = DisjointSets::new(peaks.len());
        for (index, saddle) in saddles.iter().enumerate() {
            let [a, b] = basins.joined[index].map(|basin| regions.find(basin));
            let tops = [peaks[a as usize], peaks[b as usize]];
            let lower_side = usize::from(tops[1] < tops[0]);
            let (pass, peak) = (saddle.rank.clearance(), tops[lower_side].clearance());
            let narrows = pass < merge_ratio * peak;
            let is_nearly_large = peak >= NEARLY * least_region && pass < NEARLY * merge_ratio * peak;
            let is_large = peak >= least_region || is_nearly_large;
            let mut reads = Rect::default();
            let mut is_slot =
                || is_slot(scene, field.cell_of(saddle.rank), 2.0 * merge_ratio * peak, &mut reads);
            let parts_in_any_case =
                peak >= LEAST_BEHIND_RESOURCES * field.scale() && pass < SLOT_TIGHTNESS * merge_ratio * peak;
            if a == b {
                if narrows && peak >= LEAST_ROOM && !is_slot() {
                    basins.passes.push(Pass { saddle: index, within_one_region: true });
                }
            } else if narrows
                && (is_large || basins.is_door_of_room(field, index, peak))
                && (parts_in_any_case || !is_slot())
            {
                basins.passes.push(Pass { saddle: index, within_one_region: false });
            } else {
                peaks[regions.join(a, b) as usize] = tops[1 - lower_side];
                basins.hang(Exit { saddle: index as u32, side: lower_side as u8 });
            }
            basins.reads.push(reads);
        }
        basins.tops = (0..peaks.len() as u32).map(|basin| peaks[regions.find(basin) as usize]).collect();
        basins
    }

    /// The highest peaks of the regions on the two sides of a saddle.
    pub fn regions(&self, saddle: usize) -> [Rank; 2] {
        self.joined[saddle].map(|basin| self.tops[basin as usize])
    }

    /// Whether the ground opens out at once on both sides of a saddle, as it does behind a door in a wall.
    /// There each step adds a cell of clearance. A ragged ledge widens as much, but by degrees.
    fn is_door_of_room(&self, field: &Field, saddle: usize, room_clearance: f64) -> bool {
        let door = self.saddles[saddle].rank.clearance();
        let open = (door / DOOR_RATIO).max(LEAST_ROOM);
        let opens_at_once = |side: usize| {
            let ridge = self.ridge(field, saddle, side, (open * open).ceil() as u32 - 1, LONGEST_DOORWAY);
            let widening = ridge.iter().rev().take_while(|step| step.1.clearance() > door).count();
            ridge.last().is_some_and(|step| step.1.clearance() >= open) && widening as f64 <= open.ceil()
        };
        room_clearance >= open && opens_at_once(0) && opens_at_once(1)
    }

    /// Turns the tree on the near side of `exit` round, so that all its basins lead out that way.
    fn hang(&mut self, mut exit: Exit) {
        while let Some(old) =
            self.exits[self.joined[exit.saddle as usize][usize::from(exit.side)] as usize].replace(exit)
        {
            exit = Exit { saddle: old.saddle, side: 1 - old.side };
        }
    }

    /// The ridge from one side of a saddle towards its region's peak. It ends there, or at the first cell whose
    /// squared clearance is over `ceiling`, or soon after `most_cells`.
    pub fn ridge(
        &self,
        field: &Field,
        saddle: usize,
        side: usize,
        ceiling: u32,
        most_cells: usize,
    ) -> Vec<(Cell, Rank)> {
        let (mut saddle, mut side) = (saddle, side);
        let mut ridge = Vec::with_capacity(64);
        let mut descent = Vec::new();
        loop {
            for step in field.ascent(self.saddles[saddle].sides[side]) {
                ridge.push(step);
                if step.1.squared_clearance() > ceiling {
                    return ridge;
                }
            }
            let exit = self.exits[self.joined[saddle][side] as usize];
            let Some(exit) = exit.filter(|_| ridge.len() < most_cells) else { return ridge };
            (saddle, side) = (exit.saddle as usize, 1 - usize::from(exit.side));
            let Saddle { rank, sides, .. } = self.saddles[saddle];
            descent.clear();
            descent.push((field.cell_of(rank), rank));
            descent.extend(field.ascent(sides[1 - side]));
            // The ways up and down meet at the peak or before it; what they share is a dead end.
            let mut fork = None;
            while !ridge.is_empty() && ridge.last() == descent.last() {
                fork = ridge.pop();
                descent.pop();
            }
            ridge.extend(fork.into_iter().chain(descent.iter().rev().copied()));
        }
    }
}

/// The numbers of the basins beside each saddle, and the peak of each basin.
fn number_basins(saddles: &[Saddle]) -> (Vec<[u32; 2]>, Vec<Rank>) {
    let mut numbers = FxHashMap::with_capacity_and_hasher(saddles.len() + 1, Default::default());
    let mut peaks = Vec::with_capacity(saddles.len() + 1);
    let mut number = |peak: Rank| {
        *numbers.entry(peak).or_insert_with(|| {
            peaks.push(peak);
            peaks.len() as u32 - 1
        })
    };
    let joined = saddles.iter().map(|saddle| [number(saddle.peaks[0]), number(saddle.peaks[1])]).collect();
    (joined, peaks)
}
