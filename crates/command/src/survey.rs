//! The general's map: the ground as far as it is known, with its places and routes.
//!
//! Unknown ground counts as open, and deposits as walls. Buildings are left to the driver.

mod distances;

use std::sync::OnceLock;

use fieldcraft_game::{Footprint, Ground, Rules, Tick, Unit};
use fieldcraft_raster::{Cell, Connectivity, Grid, Point, Rect, label_components};
use fieldcraft_routes::sight::SightMap;
use fieldcraft_routes::{Query, Route, Router};
use fieldcraft_terrain::{Analysis, analyze};
use serde::{Deserialize, Serialize};

use self::distances::Distances;
pub(crate) use self::distances::place_near;

/// Ground that cannot be walked to counts as this many times as far as it lies.
const CUT_OFF_DETOUR: f64 = 4.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Survey {
    /// Always up to date, where the places and routes may lag.
    ground: Grid<Ground>,
    passable: Grid<bool>,
    drawn_at: Option<Tick>,
    /// Counts redrawings, so that others can tell when what they derived is out of date.
    edition: u32,
    #[serde(skip)]
    router: OnceLock<Router>,
    #[serde(skip)]
    analysis: OnceLock<Analysis>,
    #[serde(skip)]
    distances: OnceLock<Distances>,
    #[serde(skip)]
    pieces: OnceLock<Grid<u32>>,
}

impl Survey {
    pub fn new(ground: Grid<Ground>) -> Self {
        let passable = ground.map(|&ground| ground != Ground::Wall);
        Self {
            ground,
            passable,
            drawn_at: None,
            edition: 0,
            router: OnceLock::new(),
            analysis: OnceLock::new(),
            distances: OnceLock::new(),
            pieces: OnceLock::new(),
        }
    }

    pub fn reveal(&mut self, cells: &[(Cell, Ground)]) {
        for &(cell, ground) in cells {
            if let Some(known) = self.ground.get_mut(cell) {
                *known = ground;
            }
        }
    }

    /// Brings places and routes up to date, if the last time was `interval` ticks ago or more.
    pub fn redraw<'a>(
        &mut self,
        tick: Tick,
        interval: Tick,
        rules: &Rules,
        deposits: impl Iterator<Item = &'a Unit>,
    ) {
        if self.drawn_at.is_some_and(|drawn| tick.saturating_sub(drawn) < interval) {
            return;
        }
        self.drawn_at = Some(tick);
        let mut passable = self.ground.map(|&ground| ground != Ground::Wall);
        for deposit in deposits {
            let covered = cells_under(rules.kind(deposit.kind).footprint, deposit.position.cell());
            covered.intersection(passable.bounds()).cells().for_each(|cell| passable[cell] = false);
        }
        if passable != self.passable {
            self.passable = passable;
            self.edition += 1;
            self.router = OnceLock::new();
            self.analysis = OnceLock::new();
            self.distances = OnceLock::new();
            self.pieces = OnceLock::new();
        }
    }

    pub fn ground(&self) -> &Grid<Ground> {
        &self.ground
    }

    pub fn edition(&self) -> u32 {
        self.edition
    }

    pub fn router(&self) -> &Router {
        self.router.get_or_init(|| Router::new(&self.passable))
    }

    pub fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| analyze(&self.passable))
    }

    /// A number for the connected ground at or nearest to `point`, which holds for this edition.
    pub fn piece_at(&self, point: Point) -> u32 {
        let pieces = self.pieces.get_or_init(|| label_components(&self.passable, Connectivity::Four).labels);
        let piece = |point: Point| pieces.get(point.cell()).copied().filter(|&piece| piece > 0);
        piece(point).or_else(|| piece(self.router().nearest_fit(point, 0.5)?)).unwrap_or(0)
    }

    /// Whether a way leads from `from` to `to`.
    pub fn joins(&self, from: Point, to: Point) -> bool {
        self.piece_at(from) == self.piece_at(to)
    }

    /// What blocks the view under `rules`.
    pub fn sight(&self, rules: &Rules) -> SightMap {
        if rules.walls_block_sight {
            SightMap::new(&self.passable)
        } else {
            SightMap::open(self.passable.width(), self.passable.height())
        }
    }

    /// An estimate of the walk between two points, cheap enough to ask for by the hundred.
    pub fn distance(&self, from: Point, to: Point) -> f64 {
        if self.router().is_clear(from, to, 0.0) {
            return from.distance(to);
        }
        let distances = self.distances.get_or_init(|| Distances::new(self.analysis()));
        distances.between(self.analysis(), from, to).unwrap_or(CUT_OFF_DETOUR * from.distance(to))
    }

    /// The shortest way for a unit of `radius`, or the way to the nearest point that it can reach.
    pub fn route(&self, from: Point, to: Point, radius: f64) -> Option<Route> {
        self.router().find(&Query::new(from, to).radius(radius).nearest()).ok().flatten()
    }

    /// The length of the walk from `from` to within `slack` cells of `to`, if there is one.
    pub fn walk(&self, from: Point, to: Point, slack: f64) -> Option<f64> {
        let route = self.route(from, to, 0.0)?;
        let short_by = route.end().distance(to);
        (short_by <= slack).then_some(route.length + short_by)
    }
}

/// The cells that a footprint covers when it is centred on `centre`.
pub(crate) fn cells_under(footprint: Footprint, centre: Cell) -> Rect {
    let half = footprint.half_size();
    let (across, down) = ((half.x - 0.5).ceil() as i32, (half.y - 0.5).ceil() as i32);
    Rect::new(centre.x - across, centre.y - down, 2 * across + 1, 2 * down + 1)
}
