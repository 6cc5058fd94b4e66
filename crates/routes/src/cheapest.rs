//! The cheapest route over soft costs: coarsely over zones, then spot by spot within the blocks along that way, and
//! then straightened.
//!
//! The zones' costs are hopeful. If the route costs clearly more than they promised, the fine search is run again
//! over every zone that could still give a better one.

use fieldcraft_raster::{Cell, Point};

use crate::Router;
use crate::astar::{AStar, Budget, Graph, Metric, NO_NODE, NodeSet, Paused};
use crate::bits::ones;
use crate::blocks::{self, Layout};
use crate::corridor::{Chosen, Corridor};
use crate::costs::Rates;
use crate::lattice::Lattice;
use crate::route::length_of;
use crate::straighten::Straightener;
use crate::zones::{ZoneGraph, Zones};

/// A way over this few zones is short enough for their size to mislead, and gets a wider corridor.
const FEW_ZONES: usize = 12;
/// On a way over this few spots, a fraction of a cell in a hazard is a large share of the cost.
const FEW_SPOTS: usize = 96;
/// The search ends once no way over the zones promises to beat the route in hand by this factor.
const GOOD_ENOUGH: f32 = 1.06;
/// A second fine search must better the first by this factor for its way to be worth straightening.
const CLEARLY_CHEAPER: f32 = 1.003;
/// Going by the zones' centres can add this much to a short way.
const DETOUR: f32 = 20.0;

/// A route and its cost.
#[derive(Clone, Debug)]
pub(crate) struct Priced {
    pub points: Vec<Point>,
    pub cost: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct CheapestSearch {
    ends: [Point; 2],
    /// The spots that the ends step onto.
    entrances: [Cell; 2],
    zones: Zones,
    astar: AStar,
    /// The blocks of the last fine search.
    chosen: Vec<Chosen>,
    /// The cost of its way before straightening.
    fine_cost: f32,
    best: Option<Priced>,
    stage: Stage,
}

#[derive(Clone, Debug)]
enum Stage {
    Coarse,
    Fine { corridor: Box<Corridor>, is_last: bool },
    Survey { slack: f32 },
    Over,
}

impl CheapestSearch {
    /// Sets out to better the route that is `known`, if one is.
    pub fn new(
        router: &Router,
        rates: Option<&Rates>,
        ends: [Point; 2],
        radius: f64,
        known: Option<Priced>,
    ) -> Self {
        let (walls, lattice) = (&router.walls, Lattice::new(radius));
        let mut zones = Zones::new(Layout::of(&router.passable), lattice);
        let bound = known.as_ref().map_or(f32::INFINITY, |known| known.cost as f32 + DETOUR);
        let mut astar = AStar::new(ends, Metric::Octile, bound);
        // An end with no spot within a step joins nothing, and the search is over at once.
        let entrances = [0, 1].map(|end| {
            let cell = lattice.entrances(walls, ends[end]).first().copied()?;
            join(&mut astar, &mut ZoneGraph { zones: &mut zones, walls, rates }, end, cell).map(|()| cell)
        });
        let entrances = entrances.map(Option::unwrap_or_default);
        Self {
            ends,
            entrances,
            zones,
            astar,
            chosen: Vec::new(),
            fine_cost: f32::INFINITY,
            best: known,
            stage: Stage::Coarse,
        }
    }

    pub fn advance(
        &mut self,
        router: &Router,
        rates: Option<&Rates>,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Point>>, Paused> {
        loop {
            let mut graph = ZoneGraph { zones: &mut self.zones, walls: &router.walls, rates };
            self.stage = match &mut self.stage {
                Stage::Coarse => match self.astar.advance(&mut graph, budget)? {
                    None => Stage::Over,
                    Some(way) => {
                        let [first, last] = self.entrances.map(|cell| graph.zone_of(cell));
                        let way: Vec<u32> = first.into_iter().chain(way).chain(last).collect();
                        let parts = parts_along(&mut graph, &way);
                        self.chosen = choose(&mut graph, parts);
                        self.fine_search(rates, false)
                    }
                },
                Stage::Fine { corridor, is_last } => {
                    let (is_last, cells) = (*is_last, corridor.advance(budget)?);
                    let before = std::mem::replace(&mut self.fine_cost, corridor.cost());
                    if let Some(cells) = cells.filter(|_| self.fine_cost * CLEARLY_CHEAPER < before) {
                        self.consider(router, rates, &cells);
                    }
                    let slack = self.slack();
                    if is_last || slack <= 0.0 { Stage::Over } else { Stage::Survey { slack } }
                }
                Stage::Survey { slack } => {
                    let rivals = self.astar.survey(&mut graph, *slack, budget)?;
                    let rivals =
                        rivals.iter().map(|&rival| (graph.zones.zones[rival as usize].block, u64::MAX));
                    let parts = rivals.chain(self.chosen.iter().map(|old| (old.block, old.cells))).collect();
                    let before = std::mem::replace(&mut self.chosen, choose(&mut graph, parts));
                    if before == self.chosen { Stage::Over } else { self.fine_search(rates, true) }
                }
                Stage::Over => return Ok(self.best.take().map(|best| best.points)),
            };
        }
    }

    fn fine_search(&self, rates: Option<&Rates>, is_last: bool) -> Stage {
        let corridor = Corridor::new(self.zones.layout, &self.chosen, rates, self.entrances);
        Stage::Fine { corridor: Box::new(corridor), is_last }
    }

    /// Straightens a way from spot to spot, and keeps it if it is the best so far.
    fn consider(&mut self, router: &Router, rates: Option<&Rates>, cells: &[Cell]) {
        let lattice = self.zones.lattice;
        let spots = cells.iter().map(|&cell| lattice.spot(cell));
        let walk: Vec<Point> = [self.ends[0]].into_iter().chain(spots).chain([self.ends[1]]).collect();
        let price = rates.map(|rates| |from, to| rates.cost_of_leg(from, to));
        let straightener = Straightener { walls: &router.walls, radius: lattice.radius, price };
        let mut points = straightener.straighten(&walk);
        straightener.tighten(&mut points);
        if walk.len() <= FEW_SPOTS {
            straightener.nudge(&mut points);
            points.dedup();
        }
        let cost = rates.map_or_else(|| length_of(&points), |rates| rates.cost_of(&points));
        if self.best.as_ref().is_none_or(|best| cost < best.cost) {
            self.best = Some(Priced { points, cost });
        }
    }

    /// How much dearer than the most hopeful way another may seem, and still be worth a look.
    fn slack(&self) -> f32 {
        let Some(cost) = self.best.as_ref().map(|best| best.cost as f32) else { return 0.0 };
        let allowance = (DETOUR - cost * (1.0 - 1.0 / GOOD_ENOUGH)).max(0.0);
        cost / GOOD_ENOUGH + allowance - self.astar.best_cost()
    }
}

/// Joins an end to its zone, and to the nearest cell of each neighbour.
fn join(astar: &mut AStar, graph: &mut ZoneGraph, end: usize, cell: Cell) -> Option<()> {
    let mut near = vec![graph.zone_of(cell)?];
    graph.neighbours(near[0], NO_NODE, &NodeSet::default(), |next, _, _| near.push(next));
    let Zones { layout, lattice, zones, .. } = &*graph.zones;
    let (at, rate) = (lattice.spot(cell), zones[near[0] as usize].rate);
    for index in near {
        let zone = &zones[index as usize];
        let (top_left, centre) = (layout.top_left(zone.block), zone.centre());
        let cells = ones(zone.cells).map(|bit| blocks::cell_at(top_left, bit));
        let gap = cells.map(|other| (other.x - cell.x).pow(2) + (other.y - cell.y).pow(2)).min()?;
        astar.join(end, index, centre, at.distance(centre) as f32 + (gap as f32).sqrt() * (rate - 1.0));
    }
    Some(())
}

/// The cells that the fine search needs along `way`, as parts of blocks.
fn parts_along(graph: &mut ZoneGraph, way: &[u32]) -> Vec<(u32, u64)> {
    let mut whole = vec![way[0], way[way.len() - 1]];
    if way.len() <= FEW_ZONES {
        way.iter().for_each(|&zone| {
            graph.neighbours(zone, NO_NODE, &NodeSet::default(), |next, _, _| whole.push(next))
        });
    }
    let Zones { layout, zones, .. } = &*graph.zones;
    let mut parts: Vec<_> = whole.iter().map(|&zone| (zones[zone as usize].block, u64::MAX)).collect();
    for pair in way.windows(2) {
        let pair = [pair[0], pair[1]].map(|zone| &zones[zone as usize]);
        let [from, to] = pair.map(|zone| layout.top_left(zone.block));
        let (across, down) = ((to.x - from.x).signum(), (to.y - from.y).signum());
        let lanes = [blocks::lane(across, down), blocks::lane(-across, -down)];
        let alike = pair[0].rate == pair[1].rate;
        // Straightening does the fine search's work on even ground, so a thin lane is enough there.
        let is_even = alike && lanes[0] & !pair[0].cells == 0 && lanes[1] & !pair[1].cells == 0;
        let cells = if is_even { lanes } else { [u64::MAX; 2] };
        parts.extend([(pair[0].block, cells[0]), (pair[1].block, cells[1])]);
        if across != 0 && down != 0 {
            // A diagonal step brushes the blocks on either side of it.
            let beside = [Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
            parts.extend(beside.map(|cell| (layout.locate(cell).0, if alike { 0 } else { u64::MAX })));
        }
    }
    parts
}

/// Unites the parts of each block.
fn choose(graph: &mut ZoneGraph, mut parts: Vec<(u32, u64)>) -> Vec<Chosen> {
    parts.sort_unstable_by_key(|&(block, _)| block);
    let unite = |parts: &[(u32, u64)]| {
        let (block, fitting) = (parts[0].0, graph.fitting(parts[0].0));
        Chosen { block, cells: parts.iter().fold(0, |cells, part| cells | part.1) & fitting, fitting }
    };
    parts.chunk_by(|one, other| one.0 == other.0).map(unite).collect()
}
