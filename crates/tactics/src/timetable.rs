//! How long groups that are to arrive together each take: the walk of their files, and the longest queue.
//!
//! The constants were fitted to rehearsals. Delays are in cells of walking until the last step.

use fieldcraft_raster::Point;
use fieldcraft_routes::march::{Force, going};

use crate::column::{Column, Rank};
use crate::error::Result;
use crate::{Ground, polyline};

/// Units in single file pass a point this many spacings apart.
const HEADWAY: f64 = 1.57;

/// Each further spacing of width lets through this share of another file.
const FILE_WORTH: f64 = 0.58;

/// In depths of the gathered group: the delay of forming up, and how much of a queue gathering again hides.
const FORMING_UP: f64 = 0.47;
const QUEUE_HIDDEN: f64 = 1.78;

/// A group stands on its own side of the force, which starts it this share of the rest's depth ahead.
const HEAD_START: f64 = 0.73;

/// Another group in the same passage counts for this share of itself, less the more their times differ.
const SHARING: f64 = 0.73;

/// Near either end part of a group never passes a given point. Its queue is at most this many times as long
/// as the way to that end, and this share of the full queue.
const END_QUEUE: [f64; 2] = [3.55, 0.1];

struct Marcher<'a> {
    force: &'a Force,
    column: Column,
    length: f64,
}

/// How long each force takes to get its tail to the end of its route, if all are to get there together.
pub(crate) fn durations(ground: &Ground, groups: &[(&[Point], Force)]) -> Result<Vec<f64>> {
    let marcher = |index: usize| {
        let (route, force) = &groups[index];
        Marcher { force, column: Column::new(ground, route, force), length: polyline::length(route) }
    };
    let marchers: Vec<Marcher> = (0..groups.len()).map(marcher).collect();
    let all: f64 = groups.iter().map(|(_, force)| f64::from(force.units)).sum();
    let duration = |(own, (route, force)): (&Marcher, &(&[Point], Force))| {
        if own.length == 0.0 {
            return Ok(0.0);
        }
        let depth = |units: f64| force.spacing * units.sqrt();
        let own_depth = depth(f64::from(force.units));
        let queue = own.longest_queue(ground, &marchers) - QUEUE_HIDDEN * own_depth;
        let delay = queue.max(FORMING_UP * own_depth) - HEAD_START * (depth(all) - own_depth);
        let walk = (own.walk() + delay).max(own.length / 2.0);
        Ok(ground.march(route, force)?.head * walk / own.length)
    };
    marchers.iter().zip(groups).map(duration).collect()
}

impl Marcher<'_> {
    /// Half way between the length of the middle file and that of the longer flank.
    fn walk(&self) -> f64 {
        // Units look ahead, and so cut across the jitter from one rank to the next.
        let length = |share: f64| {
            let file = self.column.file(share);
            polyline::length(
                &file.iter().copied().step_by(3).chain([polyline::end(&file)]).collect::<Vec<_>>(),
            )
        };
        (length(0.5) + length(0.0).max(length(1.0))) / 2.0
    }

    fn passing(&self, width: f64) -> f64 {
        let Force { units, spacing, .. } = *self.force;
        f64::from(units) * HEADWAY * spacing / (1.0 + FILE_WORTH * width / spacing)
    }

    fn longest_queue(&self, ground: &Ground, marchers: &[Marcher]) -> f64 {
        let (mut strung_out, mut longest) = (0.0_f64, 0.0_f64);
        for rank in &self.column.ranks {
            let own = self.passing(rank.width);
            strung_out = strung_out.max(own);
            let to_go = self.length - rank.along;
            let others = marchers.iter().filter(|&other| !std::ptr::eq(other, self));
            let queue = own + others.map(|other| other.hindrance(rank, to_go, strung_out)).sum::<f64>();
            let queue = queue.min(END_QUEUE[0] * rank.along.min(to_go) + END_QUEUE[1] * queue);
            longest = longest.max(queue / going(ground.analysis, rank.centre));
        }
        longest
    }

    /// What it adds to the queue of another group, `strung_out` cells long, at a `rank` with `to_go` cells left.
    fn hindrance(&self, rank: &Rank, to_go: f64, strung_out: f64) -> f64 {
        let (ranks, level) = (&self.column.ranks, self.length - to_go);
        let reach = SHARING * (strung_out + self.passing(rank.width));
        let [first, end] =
            [level - reach, level + reach].map(|along| ranks.partition_point(|own| own.along < along));
        let off = |own: &Rank| (own.centre - rank.centre).dot(own.centre - rank.centre);
        let Some(own) = ranks[first..end].iter().min_by(|a, b| off(a).total_cmp(&off(b))) else { return 0.0 };
        if off(own).sqrt() > self.force.spacing + (own.width + rank.width) / 4.0 {
            return 0.0;
        }
        let passing = self.passing(own.width.max(rank.width));
        (SHARING * passing - passing * (own.along - level).abs() / (strung_out + passing)).max(0.0)
    }
}
