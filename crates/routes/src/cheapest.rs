//! The cheapest route over soft costs: coarsely over zones, then spot by spot within the blocks along that way, and
//! then straightened.

use fieldcraft_raster::{Cell, Point};

use crate::Router;
use crate::astar::{AStar, Budget, Graph, Paused};
use crate::blocks::Layout;
use crate::corridor::Corridor;
use crate::costs::Rates;
use crate::lattice::Lattice;
use crate::straighten::Straightener;
use crate::zones::{ZoneGraph, Zones};

/// A way over this few zones is short enough for their size to mislead, and gets a wider corridor.
const FEW_ZONES: usize = 12;

#[derive(Clone, Debug)]
pub(crate) struct CheapestSearch {
    ends: [Point; 2],
    /// The spots that the ends step onto.
    entrances: [Cell; 2],
    zones: Zones,
    astar: AStar,
    corridor: Option<Corridor>,
}

impl CheapestSearch {
    /// `None` if an end has no spot within a step.
    pub fn new(router: &Router, rates: Option<&Rates>, ends: [Point; 2], radius: f64) -> Option<Self> {
        let (walls, lattice) = (&router.walls, Lattice::new(radius));
        let [from, to] = ends.map(|end| lattice.entrances(walls, end).first().copied());
        let entrances = [from?, to?];
        let mut zones = Zones::new(Layout::of(&router.passable), lattice);
        let mut astar = AStar::new(ends[0], ends[1], f64::INFINITY);
        for (end, cell) in entrances.into_iter().enumerate() {
            let index = ZoneGraph { zones: &mut zones, walls, rates }.zone_of(cell)?;
            let zone = zones.zones[index as usize];
            astar.join(end, index, zone.centre, zone.centre.distance(ends[end]));
        }
        Some(Self { ends, entrances, zones, astar, corridor: None })
    }

    pub fn advance(
        &mut self,
        router: &Router,
        rates: Option<&Rates>,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Point>>, Paused> {
        let (walls, layout, lattice) = (&router.walls, self.zones.layout, self.zones.lattice);
        let corridor = match &mut self.corridor {
            Some(corridor) => corridor,
            unmade => {
                let mut graph = ZoneGraph { zones: &mut self.zones, walls, rates };
                let Some(way) = self.astar.advance(&mut graph, budget)? else { return Ok(None) };
                unmade.insert(Corridor::new(layout, &blocks_along(&mut graph, &way), rates, self.entrances))
            }
        };
        let Some(cells) = corridor.advance(budget)? else { return Ok(None) };
        let spots = cells.into_iter().map(|cell| lattice.spot(cell));
        let walk: Vec<Point> = [self.ends[0]].into_iter().chain(spots).chain([self.ends[1]]).collect();
        let rate = rates.map(|rates| |cell| rates.at(cell));
        Ok(Some(Straightener { walls, radius: lattice.radius, rate }.straighten(&walk)))
    }
}

/// The blocks that the fine search may use, sorted, each with the cells that it may use there.
fn blocks_along(graph: &mut ZoneGraph, way: &[u32]) -> Vec<(u32, u64)> {
    let layout = graph.zones.layout;
    let mut zones = way.to_vec();
    let widenings = if way.len() <= FEW_ZONES { 1 } else { 0 };
    for _ in 0..widenings {
        for zone in zones.clone() {
            graph.neighbours(zone, |neighbour, _, _| zones.push(neighbour));
        }
    }
    let block_of = |zone: u32| graph.zones.zones[zone as usize].block;
    let mut blocks: Vec<u32> = zones.into_iter().map(block_of).collect();
    for pair in way.windows(2) {
        // A diagonal step needs the blocks on either side of it.
        let [from, to] = [pair[0], pair[1]].map(|zone| layout.top_left(block_of(zone)));
        if from.x != to.x && from.y != to.y {
            blocks
                .extend([Cell::new(from.x, to.y), Cell::new(to.x, from.y)].map(|cell| layout.locate(cell).0));
        }
    }
    blocks.sort_unstable();
    blocks.dedup();
    blocks.into_iter().map(|block| (block, graph.fitting(block))).collect()
}
