//! How long a column gets where the ground narrows, alone or beside others that are due at the same time.
//!
//! The constants were fitted to rehearsals. Queues are in cells of walking.

use std::ops::Range;

use fieldcraft_raster::Point;
use fieldcraft_routes::march::{Force, going};

use crate::column::{Column, Rank};
use crate::formation::StagingArea;
use crate::{Ground, polyline};

/// Units in single file pass a point this many spacings apart.
const HEADWAY: f64 = 1.57;

/// Each further spacing of width lets through this share of another file.
const FILE_WORTH: f64 = 0.58;

/// Near either end part of a group never passes a given point. Its queue is at most this many times as long
/// as the way to that end, plus [`Crowding::at_ends`].
const END_QUEUE: f64 = 3.55;

/// A turn is measured over this many ranks either side, and a right angle takes this share of the width.
const TURN_REACH: usize = 4;
const PINCH: f64 = 0.7;

/// How much of a possible queue is reckoned with.
#[derive(Clone, Copy)]
pub(crate) struct Crowding {
    /// Another group in the same passage counts for this share of itself, less the more their times differ.
    pub sharing: f64,
    /// The share of the full queue that forms even at an end of the route.
    pub at_ends: f64,
    /// How long the column is already when it sets out.
    pub strung_out: f64,
}

/// One group on its route.
pub(crate) struct Marcher<'a> {
    pub force: &'a Force,
    pub route: &'a [Point],
    pub length: f64,
    column: Column,
    /// How many ranks lead up to where its march is timed.
    timed_ranks: usize,
    /// How far that is along the route.
    timed_length: f64,
}

impl<'a> Marcher<'a> {
    /// A group that is timed at the end of its route.
    pub fn new(ground: &Ground, route: &'a [Point], force: &'a Force) -> Self {
        let (column, length) = (Column::new(ground, route, force), polyline::length(route));
        Self { force, route, length, timed_ranks: column.ranks.len(), timed_length: length, column }
    }

    /// The same, timed where it enters its staging area.
    pub fn timed_at_entrance(self, ground: &Ground) -> Self {
        let area = StagingArea::new(ground, &self.column, polyline::end(self.route), self.force);
        let last = area.entrance.min(self.column.ranks.len() - 1);
        Self { timed_ranks: last + 1, timed_length: self.column.ranks[last].along, ..self }
    }

    /// The same, with less width where it turns, since units cut a corner and so crowd into its inner files.
    pub fn pinched_at_turns(mut self) -> Self {
        let ranks = &mut self.column.ranks;
        for index in 0..ranks.len() {
            let [behind, here, ahead] =
                [index.saturating_sub(TURN_REACH), index, (index + TURN_REACH).min(ranks.len() - 1)]
                    .map(|at| ranks[at].centre);
            let (before, after) = ((here - behind).direction(), (ahead - here).direction());
            let turn = if behind == here || ahead == here { 0.0 } else { 1.0 - before.dot(after) };
            ranks[index].usable *= (1.0 - PINCH * turn).max(0.0);
        }
        self
    }

    /// Half way between the length of the middle file and that of the longer flank.
    pub fn walk(&self) -> f64 {
        // Units look ahead, and so cut across the jitter from one rank to the next.
        let length = |share: f64| {
            let file = &self.column.file(share)[..self.timed_ranks];
            polyline::length(
                &file.iter().copied().step_by(3).chain([polyline::end(file)]).collect::<Vec<_>>(),
            )
        };
        (length(0.5) + length(0.0).max(length(1.0))) / 2.0
    }

    /// Its longest queue, where the other `marchers` may be in its way.
    pub fn longest_queue(&self, ground: &Ground, marchers: &[Marcher], crowding: Crowding) -> f64 {
        let (mut strung_out, mut longest) = (crowding.strung_out, 0.0_f64);
        for rank in &self.column.ranks {
            let own = self.passing(rank.usable);
            strung_out = strung_out.max(own);
            let to_go = self.timed_length - rank.along;
            let others = marchers.iter().filter(|&other| !std::ptr::eq(other, self));
            let queue = own
                + others.map(|other| other.hindrance(rank, to_go, strung_out, crowding.sharing)).sum::<f64>();
            let to_an_end = rank.along.min(self.length - rank.along);
            let queue = queue.min(END_QUEUE * to_an_end + crowding.at_ends * queue);
            longest = longest.max(queue / going(ground.analysis, rank.centre));
        }
        longest
    }

    fn passing(&self, width: f64) -> f64 {
        let Force { units, spacing, .. } = *self.force;
        f64::from(units) * HEADWAY * spacing / (1.0 + FILE_WORTH * width / spacing)
    }

    /// What it adds to the queue of another group, `strung_out` cells long, at a `rank` with `to_go` cells left.
    fn hindrance(&self, rank: &Rank, to_go: f64, strung_out: f64, sharing: f64) -> f64 {
        let (ranks, level) = (&self.column.ranks, self.timed_length - to_go);
        let reach = sharing * (strung_out + self.passing(rank.usable));
        let [first, end] =
            [level - reach, level + reach].map(|along| ranks.partition_point(|own| own.along < along));
        let Some(own) = self.rank_beside(rank, first..end) else { return 0.0 };
        let passing = self.passing(own.usable.max(rank.usable));
        (sharing * passing - passing * (own.along - level).abs() / (strung_out + passing)).max(0.0)
    }

    /// Of the ranks `among`, the nearest to another column's `rank`, if it is near enough to be in its way.
    fn rank_beside(&self, rank: &Rank, among: Range<usize>) -> Option<&Rank> {
        let in_the_way = |width: f64| self.force.spacing + (width + rank.width) / 4.0;
        let (mut nearest, mut least) = (None, in_the_way(self.column.full_width).next_up());
        let mut index = among.start;
        while index < among.end {
            let own = &self.column.ranks[index];
            let off = own.centre.distance(rank.centre);
            if off < least {
                (nearest, least) = (Some(own), off);
            }
            // No rank within this many steps can be nearer.
            index += 1 + ((off - least) / self.column.step) as usize;
        }
        nearest.filter(|own| least <= in_the_way(own.width))
    }
}
