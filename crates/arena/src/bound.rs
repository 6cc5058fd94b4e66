//! An upper bound on the score of a gathering game.
//!
//! A mineral costs its mining time and its share of a round trip, out of a fixed supply of worker-ticks, and a
//! patch yields no faster than its slots allow. Filling the nearest patches first solves that exactly. Walks are
//! the shortest any-angle ones for a point, so they are never too long.

use fieldcraft_game::{Footprint, PlayerId};
use fieldcraft_raster::{Cell, Point};

use crate::Terrain;
use crate::arena::World;
use crate::movement::GRAIN;
use crate::objects::Object;
use crate::rule_book::Score;

/// How many hill corners, nearest first, a walk may bend round. Any longer walk is put at the next one's distance.
const MAX_CORNERS: usize = 1500;

impl World {
    /// The bound for a lone player with one depot and workers of one kind.
    pub fn gathering_bound(&self) -> Option<u64> {
        let own = self.objects.list.iter().filter(|object| object.serves(PlayerId(0)));
        let workers: Vec<&Object> =
            own.clone().filter(|object| self.kind_of(object).gathering.is_some()).collect();
        let depots: Vec<&Object> = own.filter(|object| self.kind_of(object).depot).collect();
        let (&[depot], Score::Minerals, 1) = (&depots[..], self.score, self.sides.len()) else { return None };
        let first = *workers.first()?;
        let kind = self.kind_of(first);
        if workers.iter().any(|worker| worker.unit.kind != first.unit.kind) || !kind.made_by.is_empty() {
            return None;
        }
        let (mining, ticks) = (kind.gathering.as_ref()?, f64::from(self.rules.time_limit?));
        let (load, time_per_mineral) = (f64::from(mining.load), f64::from(mining.load_time / mining.load));
        let walks = Walks::to(depot, &self.terrain);
        let arm = kind.footprint.radius() + kind.reach;
        let walk_time = |from: Point, spared: f64| ((walks.from(from) - spared).max(0.0) / kind.speed).ceil();

        let mut patches: Vec<(f64, f64)> = Vec::new();
        for patch in &self.objects.list {
            if let Some(deposit) = &self.kind_of(patch).deposit {
                let trip = walk_time(patch.unit.position, patch.footprint.radius() + 2.0 * arm);
                let most =
                    (f64::from(deposit.slots) * ticks / time_per_mineral).min(patch.unit.amount.into());
                patches.push((time_per_mineral + 2.0 * trip / load, most));
            }
        }
        patches.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A worker that starts on its way to a patch saves at most its walk to the depot.
        let mut time_left: f64 =
            workers.iter().map(|worker| ticks + walk_time(worker.unit.position, arm)).sum();
        let mut total = 0.0;
        for (cost, most) in patches {
            let mined = most.min(time_left / cost);
            time_left -= mined * cost;
            total += mined;
        }
        Some(total as u64)
    }
}

/// The length of the shortest walk to a depot's edge from each corner of the hills.
struct Walks<'a> {
    depot: &'a Object,
    terrain: &'a Terrain,
    corners: Vec<(Point, f64)>,
    /// No walk round a corner that was left out is shorter than this.
    horizon: f64,
}

impl<'a> Walks<'a> {
    fn to(depot: &'a Object, terrain: &'a Terrain) -> Self {
        let gap = |point: Point| depot.gap_to(Footprint::Circle { radius: 0.0 }, point);
        let mut corners: Vec<Point> =
            terrain.shapes.cells().filter_map(|cell| outer_corner(terrain, cell)).collect();
        corners.sort_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        let horizon = corners.get(MAX_CORNERS).map_or(f64::INFINITY, |&corner| gap(corner));
        corners.truncate(MAX_CORNERS);
        let mut walks = Self { depot, terrain, corners: Vec::new(), horizon };
        let mut open: Vec<(Point, f64)> =
            corners.into_iter().map(|corner| (corner, walks.straight(corner))).collect();
        while let Some(nearest) = (0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1)) {
            let (corner, length) = open.swap_remove(nearest);
            for (other, best) in &mut open {
                let through = length + corner.distance(*other);
                if through < *best && terrain.is_clear_line(corner, *other) {
                    *best = through;
                }
            }
            walks.corners.push((corner, length));
        }
        walks
    }

    fn straight(&self, from: Point) -> f64 {
        let (centre, half) = (self.depot.unit.position, self.depot.footprint.half_size());
        let (low, high) = (centre - half, centre + half);
        let edge = Point::new(from.x.clamp(low.x, high.x), from.y.clamp(low.y, high.y));
        if self.terrain.is_clear_line(from, edge) { from.distance(edge) } else { f64::INFINITY }
    }

    fn from(&self, from: Point) -> f64 {
        let in_view = self.corners.iter().filter(|(corner, _)| self.terrain.is_clear_line(from, *corner));
        let bent = in_view.map(|&(corner, length)| length + from.distance(corner));
        bent.fold(self.straight(from), f64::min).min(self.horizon)
    }
}

/// A point just outside the top left corner of `cell`, if a hill juts out there.
fn outer_corner(terrain: &Terrain, cell: Cell) -> Option<Point> {
    let corner = cell.centre() - Point::new(0.5, 0.5);
    let octants = [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)];
    let probes = octants.into_iter().map(|(x, y)| Point::new(x.into(), y.into()) * 0.1);
    let in_hill = probes.filter(|&probe| {
        let cell = (corner + probe).cell();
        terrain.shape(cell).covers(corner + probe - cell.centre())
    });
    let (count, inward) = in_hill.fold((0, Point::default()), |(count, sum), probe| (count + 1, sum + probe));
    (1..4).contains(&count).then(|| corner - inward.direction() * GRAIN)
}
