//! Pairs the player's groups with those of a reference solution.

use fieldcraft_raster::Point;
use fieldcraft_routes::march::Force;

use super::Pairing;
use crate::error::Result;
use crate::islands::Islands;
use crate::{Arms, Ground, Orders, ResolvedGroup, ResolvedOrders, polyline};

pub(super) struct Plan {
    pub written: Orders,
    pub resolved: ResolvedOrders,
}

impl Plan {
    pub fn new(written: Orders, ground: &Ground, force: &Force, arms: Arms) -> Result<Self> {
        Ok(Self { resolved: written.resolve(ground, force, arms)?, written })
    }
}

pub(super) struct Comparison<'a> {
    pub ground: &'a Ground<'a>,
    pub islands: &'a Islands,
    pub force: &'a Force,
    pub arms: Arms,
    pub player: &'a Plan,
    pub solution: &'a Plan,
}

pub(super) struct Alignment {
    /// For each of the player's groups, the reference's group whose job it does or shares.
    pub partners: Vec<Option<usize>>,
    pub cost: f64,
}

/// What each difference adds to the cost of a pair.
const TASK_COST: f64 = 2.0;
const OBJECTIVE_COST: f64 = 2.25;
const AXIS_COST: f64 = 1.5;
const STRENGTH_COST: f64 = 0.5;
const TIMING_COST: f64 = 0.1;

/// The cost of a group with no partner. Two such are cheaper than a pair that differs in task and objective.
const UNPAIRED_COST: f64 = 2.1;

impl Comparison<'_> {
    pub fn align(&self) -> Alignment {
        let (own, theirs) = (&self.player.resolved.groups, &self.solution.resolved.groups);
        let costs: Vec<Vec<f64>> =
            own.iter().map(|a| theirs.iter().map(|b| self.cost(a, b)).collect()).collect();
        let mut pairs: Vec<(usize, usize)> =
            (0..own.len()).flat_map(|a| (0..theirs.len()).map(move |b| (a, b))).collect();
        pairs.sort_by(|&(a, b), &(c, d)| costs[a][b].total_cmp(&costs[c][d]));
        let mut partners = vec![None; own.len()];
        let mut cost = UNPAIRED_COST * (own.len() + theirs.len()) as f64;
        for &(a, b) in &pairs {
            if costs[a][b] < 2.0 * UNPAIRED_COST && partners[a].is_none() && !partners.contains(&Some(b)) {
                partners[a] = Some(b);
                cost += costs[a][b] - 2.0 * UNPAIRED_COST;
            }
        }
        // A job that the player gives to two groups is still one job.
        for &(a, b) in &pairs {
            if costs[a][b] < AXIS_COST && partners[a].is_none() {
                partners[a] = Some(b);
                cost -= UNPAIRED_COST;
            }
        }
        Alignment { partners, cost }
    }

    pub fn pairings(&self, partners: &[Option<usize>]) -> Vec<Pairing> {
        let pairing = |(group, partner): (&ResolvedGroup, &Option<usize>)| {
            Some(Pairing {
                group: group.name.clone(),
                reference: self.solution.resolved.groups[(*partner)?].name.clone(),
            })
        };
        self.player.resolved.groups.iter().zip(partners).filter_map(pairing).collect()
    }

    fn cost(&self, own: &ResolvedGroup, theirs: &ResolvedGroup) -> f64 {
        let differing = |a: f64, b: f64| (a - b).abs() / a.max(b).max(1e-9);
        let mut cost = STRENGTH_COST * differing(f64::from(own.units), f64::from(theirs.units));
        cost += TIMING_COST * differing(own.arrive, theirs.arrive);
        if own.task != theirs.task {
            cost += TASK_COST;
        }
        if !self.is_same_spot(own.objective, theirs.objective) {
            cost += OBJECTIVE_COST;
        } else if !self.is_same_axis(own, theirs) {
            cost += AXIS_COST;
        }
        cost
    }

    /// Whether a short walk joins the two points: no more than a weapon's range, or four cells.
    pub fn is_same_spot(&self, a: Point, b: Point) -> bool {
        let most = self.arms.range.max(4.0);
        let walk = || self.ground.through(&[a, b].map(|point| self.ground.footing(point, 0.0)), 0.0);
        a.distance(b) <= most && walk().is_some_and(|points| polyline::length(&points) <= most)
    }

    /// Whether the two ways, joined at their ends, enclose no obstacle.
    pub fn is_same_axis(&self, own: &ResolvedGroup, theirs: &ResolvedGroup) -> bool {
        let [out, mut back] = [own, theirs].map(|group| [&group.points[..], &group.onward].concat());
        back.reverse();
        let join = |from: &[Point], to: &[Point]| self.ground.leg(polyline::end(from), to[0], 0.0);
        let (Some(across), Some(home)) = (join(&out, &back), join(&back, &out)) else { return false };
        self.islands.winding(&[out, across, back, home].concat()) == self.islands.winding(&[])
    }
}
