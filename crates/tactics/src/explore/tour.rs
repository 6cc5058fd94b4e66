//! Plays a whole exploration out, for a scout that knows nothing of the map but what it has seen.

use std::fmt;

use fieldcraft_raster::{Cell, Connectivity, Flood, Grid, Point, label_components};
use fieldcraft_routes::sight::SightMap;
use serde::{Deserialize, Serialize};

use super::{keeps_to, next_lookout};
use crate::error::{Result, TacticsError, check_range};
use crate::ground::check_on_grid;
use crate::polyline;

/// How a scout picks where to go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TourRule {
    /// By [`next_lookout`].
    #[default]
    BestLookout,
    /// Always to the nearest explored cell beside an unexplored one: the usual rule, for comparison.
    NearestFrontier,
}

/// The walk of a scout that explored a map.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tour {
    /// Where it walked.
    pub points: Vec<Point>,
    /// How far, in cells.
    pub length: f64,
    /// The share of the reachable ground that it saw.
    pub share: f64,
    /// The cells that it saw.
    #[serde(skip)]
    pub explored: Grid<bool>,
}

impl fmt::Display for Tour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "The scout sees {:.1}% of the reachable ground by walking {:.0} cells.",
            100.0 * self.share,
            self.length
        )
    }
}

/// A scout keeps to its choice of lookout for this share of its sight, while it sees anything new.
const COMMITMENT: f64 = 0.2;

/// It sees nothing new if this many steps running each show fewer cells than this share of its sight.
const BARREN_STEPS: u32 = 2;
const BARREN_GAIN: f64 = 0.1;

/// Walks a scout from `from` until it has seen `share` (0 to 1) of the ground it can reach. Walls block its sight.
pub fn tour(passable: &Grid<bool>, from: Point, sight: f64, share: f64, rule: TourRule) -> Result<Tour> {
    check_on_grid(passable, "the start", from)?;
    check_range("the sight", sight, 1.0, 1e5)?;
    check_range("the share to explore", share, 0.0, 1.0)?;
    if !passable[from.cell()] {
        return Err(TacticsError::InWall { what: "the start".to_owned(), at: from });
    }
    let mut scout = Scout::new(passable, from.cell(), sight);
    let mut points = vec![from.cell().centre()];
    while scout.share() < share {
        let here = polyline::end(&points);
        let (way, commitment) = match rule {
            TourRule::NearestFrontier => (scout.nearest_frontier(here.cell()), 0.0),
            TourRule::BestLookout => (
                next_lookout(&scout.believed, &scout.explored, here, sight)?.map(|to| to.points),
                COMMITMENT * sight,
            ),
        };
        let Some(mut way) = way else { break };
        // The way starts at the centre of the scout's cell, which it need not go back to.
        if way.len() > 1 && keeps_to(here, way[1], |cell| passable[cell]) {
            way[0] = here;
        } else {
            way.insert(0, here);
        }
        let (goal, mut barren) = (polyline::end(&way).cell(), 0);
        for (walked, point) in polyline::samples(&way, 1.0).into_iter().skip(1) {
            points.push(point);
            barren = if f64::from(scout.look(point)) < BARREN_GAIN * sight { barren + 1 } else { 0 };
            let may_turn = walked >= commitment || barren >= BARREN_STEPS;
            if scout.share() >= share || (may_turn && !scout.is_frontier(goal)) {
                break;
            }
        }
    }
    points.dedup();
    let points = polyline::without_straight_corners(&points);
    Ok(Tour { length: polyline::length(&points), points, share: scout.share(), explored: scout.explored })
}

struct Scout {
    truth: SightMap,
    sight: f64,
    reachable: Grid<bool>,
    reachable_count: usize,
    seen_count: usize,
    believed: Grid<bool>,
    explored: Grid<bool>,
}

impl Scout {
    fn new(passable: &Grid<bool>, start: Cell, sight: f64) -> Self {
        let labels = label_components(passable, Connectivity::Four).labels;
        let reachable = labels.map(|&label| label == labels[start]);
        let mut scout = Self {
            truth: SightMap::new(passable),
            sight,
            reachable_count: reachable.values().iter().filter(|&&is_reachable| is_reachable).count(),
            reachable,
            seen_count: 0,
            believed: passable.map(|_| true),
            explored: passable.map(|_| false),
        };
        scout.look(start.centre());
        scout
    }

    fn share(&self) -> f64 {
        self.seen_count as f64 / self.reachable_count as f64
    }

    /// Returns how many open cells came into view.
    fn look(&mut self, from: Point) -> u32 {
        let mut gain = 0;
        self.truth.for_each_visible(from, self.sight, |cell| {
            let is_new = !std::mem::replace(&mut self.explored[cell], true);
            if is_new {
                self.believed[cell] = self.truth.transparent()[cell];
                self.seen_count += usize::from(self.reachable[cell]);
            }
            // The face of a wall shows with the ground before it, though its centre may be hidden by the next.
            if is_new && self.believed[cell] {
                gain += 1;
                for wall in cell.neighbours4() {
                    if self.truth.transparent().get(wall) == Some(&false) {
                        (self.explored[wall], self.believed[wall]) = (true, false);
                    }
                }
            }
        });
        gain
    }

    fn is_frontier(&self, cell: Cell) -> bool {
        cell.neighbours4().into_iter().any(|next| self.explored.get(next) == Some(&false))
    }

    fn nearest_frontier(&self, from: Cell) -> Option<Vec<Point>> {
        let is_walkable = |cell: Cell| self.explored[cell] && self.believed[cell];
        let mut flood = Flood::new(self.explored.bounds(), [from], |cell| is_walkable(cell).then_some(1.0));
        let (goal, _) = flood.find(|&(cell, _)| self.is_frontier(cell))?;
        Some(polyline::pulled(&flood.path_to(goal), |a, b| keeps_to(a, b, is_walkable)))
    }
}
