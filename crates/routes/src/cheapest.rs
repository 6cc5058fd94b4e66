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
use crate::narrows::{Entrance, Node};
use crate::route::length_of;
use crate::straighten::Straightener;
use crate::threading::{Nodes, Threading};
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
    /// How the ends step onto the lattice.
    entrances: [Entrance; 2],
    zones: Zones,
    astar: AStar,
    /// The blocks of the last fine search.
    chosen: Vec<Chosen>,
    /// Whether it has to search the narrows too.
    has_waypoints: bool,
    /// The cost of its way before straightening.
    fine_cost: f32,
    best: Option<Priced>,
    stage: Stage,
}

#[derive(Clone, Debug)]
enum Stage {
    Coarse,
    Fine { search: Box<FineSearch>, is_last: bool },
    Survey { slack: f32 },
    Over,
}

#[derive(Clone, Debug)]
enum FineSearch {
    Spots(Box<Corridor>),
    Narrows(Threading),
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
        let walls = &router.walls;
        let mut zones = Zones::new(Layout::of(&router.passable), router.narrows(Lattice::centred(radius)));
        let bound = known.as_ref().map_or(f32::INFINITY, |known| known.cost as f32 + DETOUR);
        let mut astar = AStar::new(ends, Metric::Octile, bound);
        // An end with no entrance joins nothing, and the search is over at once.
        let entrances = [0, 1].map(|end| {
            let entrance = zones.narrows.entrances(walls, ends[end]).first().copied()?;
            join(&mut astar, &mut ZoneGraph { zones: &mut zones, walls, rates }, end, entrance.node)?;
            Some(entrance)
        });
        let nowhere = Entrance { via: None, node: Node::Spot(Cell::default()) };
        let entrances = entrances.map(|entrance| entrance.unwrap_or(nowhere));
        Self {
            ends,
            entrances,
            zones,
            astar,
            chosen: Vec::new(),
            has_waypoints: false,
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
                        let [first, last] = self.entrances.map(|entrance| graph.zone_of(entrance.node));
                        let way: Vec<u32> = first.into_iter().chain(way).chain(last).collect();
                        let parts = parts_along(&mut graph, &way);
                        self.has_waypoints = any_waypoint(graph.zones, &way);
                        self.chosen = choose(&mut graph, parts);
                        self.fine_search(rates, false)
                    }
                },
                Stage::Fine { search, is_last } => {
                    let (is_last, zones) = (*is_last, &*graph.zones);
                    let (way, cost) = match &mut **search {
                        FineSearch::Spots(corridor) => {
                            let spots = |cells: Vec<Cell>| cells.into_iter().map(Cell::centre).collect();
                            (corridor.advance(budget)?.map(spots), corridor.cost())
                        }
                        FineSearch::Narrows(threading) => (
                            threading.advance(&mut nodes(zones, &self.chosen, rates), budget)?,
                            threading.cost(),
                        ),
                    };
                    let before = std::mem::replace(&mut self.fine_cost, cost);
                    if let Some(way) = way.filter(|_| cost * CLEARLY_CHEAPER < before) {
                        self.consider(router, rates, way);
                    }
                    let slack = self.slack();
                    if is_last || slack <= 0.0 { Stage::Over } else { Stage::Survey { slack } }
                }
                Stage::Survey { slack } => {
                    let rivals = self.astar.survey(&mut graph, *slack, budget)?;
                    let had_waypoints = self.has_waypoints;
                    self.has_waypoints |= any_waypoint(graph.zones, &rivals);
                    let rivals =
                        rivals.iter().map(|&rival| (graph.zones.zones[rival as usize].block, u64::MAX));
                    let parts = rivals.chain(self.chosen.iter().map(|old| (old.block, old.cells))).collect();
                    let before = std::mem::replace(&mut self.chosen, choose(&mut graph, parts));
                    let is_same = before == self.chosen && had_waypoints == self.has_waypoints;
                    if is_same { Stage::Over } else { self.fine_search(rates, true) }
                }
                Stage::Over => return Ok(self.best.take().map(|best| best.points)),
            };
        }
    }

    fn fine_search(&self, rates: Option<&Rates>, is_last: bool) -> Stage {
        let search = match self.entrances.map(|entrance| entrance.node) {
            [Node::Spot(first), Node::Spot(last)] if !self.has_waypoints => FineSearch::Spots(Box::new(
                Corridor::new(self.zones.layout, &self.chosen, rates, [first, last]),
            )),
            ends => FineSearch::Narrows(Threading::new(&nodes(&self.zones, &self.chosen, rates), ends)),
        };
        Stage::Fine { search: Box::new(search), is_last }
    }

    /// Straightens a way from spot to spot, and keeps it if it is the best so far.
    fn consider(&mut self, router: &Router, rates: Option<&Rates>, way: Vec<Point>) {
        let lattice = self.zones.lattice;
        let ([start, goal], [first, last]) = (self.ends, self.entrances.map(|entrance| entrance.via));
        let walk: Vec<Point> =
            [start].into_iter().chain(first).chain(way).chain(last).chain([goal]).collect();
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

fn nodes<'a>(zones: &'a Zones, chosen: &'a [Chosen], rates: Option<&'a Rates>) -> Nodes<'a> {
    Nodes { narrows: &zones.narrows, layout: zones.layout, chosen, rates }
}

fn any_waypoint(zones: &Zones, among: &[u32]) -> bool {
    among.iter().any(|&zone| zones.zones[zone as usize].is_waypoint())
}

/// Joins an end to its zone, and to the nearest cell of each neighbour.
fn join(astar: &mut AStar, graph: &mut ZoneGraph, end: usize, node: Node) -> Option<()> {
    let mut near = vec![graph.zone_of(node)?];
    graph.neighbours(near[0], NO_NODE, &NodeSet::default(), |next, _, _| near.push(next));
    let Zones { layout, narrows, zones, .. } = &*graph.zones;
    let (at, rate) = (narrows.point(node), zones[near[0] as usize].rate);
    let cell = at.cell();
    for index in near {
        let zone = &zones[index as usize];
        let (top_left, centre) = (layout.top_left(zone.block), zone.centre());
        let cells = ones(zone.cells).map(|bit| blocks::cell_at(top_left, bit));
        let gap = cells.map(|other| (other.x - cell.x).pow(2) + (other.y - cell.y).pow(2)).min();
        let gap = gap.map_or(at.distance(centre) as f32, |squared| (squared as f32).sqrt());
        astar.join(end, index, centre, at.distance(centre) as f32 + gap * (rate - 1.0));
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
