//! Keeps each saddle with the regions on its sides and the cuts that it asks for, so that an edit merges again only the
//! regions that it touches.
//!
//! Invariant: whether a saddle is a pass depends on the regions on its two sides alone. So if the stale regions still
//! stay apart from their neighbours, nothing changes beyond those.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use fieldcraft_raster::{Cell, Rect};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Scene;
use super::corridors::Cutting;
use super::gaps::Gaps;
use super::passes::Basins;
use super::saddles::{Saddle, saddles_in};
use crate::field::{Field, Rank};
use crate::layout::band;

/// A region is named by its highest peak.
type Region = Rank;

#[derive(Clone, Debug)]
struct Junction {
    saddle: Saddle,
    cell: Cell,
    /// The default rank until it has been merged.
    regions: [Region; 2],
    /// Holds every cell that was read to judge it, but for those that other saddles of its regions answer for.
    reads: Rect,
    cutting: Option<Arc<Cutting>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Junctions {
    /// Row by row.
    all: Vec<Junction>,
    /// No junction so far has read or cut across more rows than this.
    reach: i32,
    region_of_peak: FxHashMap<Rank, Region>,
    /// Holds the junctions of each region.
    extents: FxHashMap<Region, Rect>,
}

/// What an update has yet to do.
struct Stale {
    regions: FxHashSet<Region>,
    /// Holds the junctions that have not been merged.
    unmerged: Rect,
    /// Holds the seats and marks that may have changed.
    redrawn: Rect,
}

impl Junctions {
    /// Follows a change of the clearance or the resources within `changed`. Returns where seats and marks may differ.
    pub fn update(&mut self, scene: Scene, merge_ratio: f64, changed: Rect, gaps: &mut Gaps) -> Rect {
        let mut stale = self.find_saddles(scene.field, changed.grown(1).intersection(scene.field.bounds()));
        loop {
            let (involved, neighbours) = self.involved(&stale);
            let saddles: Vec<Saddle> = involved.iter().map(|&index| self.all[index].saddle).collect();
            let basins = Basins::merge(&saddles, scene, merge_ratio);
            let sides = involved.iter().enumerate().filter(|_| !neighbours.is_empty());
            let sides = sides
                .flat_map(|(saddle, &index)| self.all[index].regions.into_iter().zip(basins.regions(saddle)));
            let merged = sides.filter(|(old, new)| old != new).flat_map(|(old, new)| [old, new]);
            let count = stale.regions.len();
            stale.regions.extend(merged.filter(|region| neighbours.contains(region)));
            if stale.regions.len() == count {
                return self.record(scene.field, &involved, &basins, stale, gaps);
            }
        }
    }

    /// The cuttings that overlap `area`, the widest pass first.
    pub fn cuttings(&self, area: Rect) -> Vec<&Cutting> {
        let near = self.all[self.rows(area, self.reach)].iter();
        let mut found: Vec<_> =
            near.filter_map(|junction| Some((junction.saddle.rank, junction.cutting.as_deref()?))).collect();
        found.retain(|(_, cutting)| cutting.bounds.overlaps(area));
        found.sort_by_key(|&(rank, _)| Reverse(rank));
        found.into_iter().map(|(_, cutting)| cutting).collect()
    }

    fn rows(&self, area: Rect, reach: i32) -> Range<usize> {
        band(&self.all, |junction| junction.cell.y, area.y..area.bottom(), reach)
    }

    /// Finds the saddles in `area` again, and the peaks of those that lead through it.
    fn find_saddles(&mut self, field: &Field, area: Rect) -> Stale {
        let regions = FxHashSet::from_iter([Region::default()]);
        let mut stale = Stale { regions, unmerged: area, redrawn: Rect::default() };
        let near = self.rows(area, self.reach);
        for junction in self.all[near].iter_mut().filter(|junction| junction.reads.overlaps(area)) {
            stale.regions.extend(junction.regions);
            stale.redrawn =
                junction.cutting.iter().fold(stale.redrawn, |all, cutting| all.union(cutting.bounds));
            junction.saddle.peaks.iter().for_each(|peak| _ = self.region_of_peak.remove(peak));
            if !area.contains(junction.cell) {
                (junction.saddle, junction.regions) =
                    (junction.saddle.climbed_again(field), Default::default());
                stale
                    .regions
                    .extend(junction.saddle.peaks.iter().filter_map(|peak| self.region_of_peak.get(peak)));
                stale.unmerged = stale.unmerged.union(Rect::of_cell(junction.cell));
            }
        }
        let rows = self.rows(area, 0);
        let mut kept: Vec<Junction> =
            self.all[rows.clone()].iter().filter(|old| !area.contains(old.cell)).cloned().collect();
        for saddle in saddles_in(field, area) {
            stale.regions.extend(saddle.peaks.iter().filter_map(|peak| self.region_of_peak.get(peak)));
            let cell = field.cell_of(saddle.rank);
            kept.push(Junction {
                saddle,
                cell,
                regions: Default::default(),
                reads: Rect::default(),
                cutting: None,
            });
        }
        kept.sort_by_key(|junction| (junction.cell.y, junction.cell.x));
        self.all.splice(rows, kept);
        stale
    }

    /// The junctions of the stale regions and those inside their neighbours, highest first, and the neighbours.
    fn involved(&self, stale: &Stale) -> (Vec<usize>, FxHashSet<Region>) {
        let within = |regions: &FxHashSet<Region>, area: Rect| {
            let area =
                regions.iter().filter_map(|region| self.extents.get(region)).copied().fold(area, Rect::union);
            self.rows(area, 0).filter(move |&index| area.contains(self.all[index].cell))
        };
        let is_stale = |region: &Region| stale.regions.contains(region);
        let mut involved: Vec<usize> = within(&stale.regions, stale.unmerged)
            .filter(|&index| self.all[index].regions.iter().any(is_stale))
            .collect();
        let neighbours: FxHashSet<Region> = involved
            .iter()
            .flat_map(|&index| self.all[index].regions)
            .filter(|region| !is_stale(region))
            .collect();
        involved.extend(within(&neighbours, Rect::default()).filter(|&index| {
            let [a, b] = self.all[index].regions;
            a == b && neighbours.contains(&a)
        }));
        involved.sort_unstable_by_key(|&index| (Reverse(self.all[index].saddle.rank), index));
        (involved, neighbours)
    }

    fn record(
        &mut self,
        field: &Field,
        involved: &[usize],
        basins: &Basins,
        stale: Stale,
        gaps: &mut Gaps,
    ) -> Rect {
        let Stale { regions: stale, mut redrawn, .. } = stale;
        stale.iter().for_each(|region| _ = self.extents.remove(region));
        self.region_of_peak.reserve(involved.len());
        let mut passes = basins.passes.iter().peekable();
        for (saddle, &index) in involved.iter().enumerate() {
            let (junction, pass) = (&mut self.all[index], passes.next_if(|pass| pass.saddle == saddle));
            if !junction.regions.iter().any(|region| stale.contains(region)) {
                continue;
            }
            let mut reads =
                basins.reads[saddle].union(junction.saddle.footprint).union(Rect::of_cell(junction.cell));
            let cutting = pass.and_then(|pass| Cutting::of(field, basins, pass, gaps, &mut reads));
            let bounds = cutting.as_ref().map(|cutting| cutting.bounds).unwrap_or_default();
            if cutting.as_ref() != junction.cutting.as_deref() {
                let old = std::mem::replace(&mut junction.cutting, cutting.map(Arc::new));
                redrawn = old.iter().fold(redrawn.union(bounds), |all, old| all.union(old.bounds));
            }
            (junction.regions, junction.reads) = (basins.regions(saddle), reads);
            self.reach = self.reach.max(reads.union(bounds).height);
            for (peak, region) in junction.saddle.peaks.into_iter().zip(junction.regions) {
                self.region_of_peak.insert(peak, region);
                let extent = self.extents.entry(region).or_default();
                *extent = extent.union(Rect::of_cell(junction.cell));
            }
        }
        redrawn
    }
}
