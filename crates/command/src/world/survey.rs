//! The general's map: the ground as far as it is known, with its places and routes.
//!
//! Unknown ground counts as open, and deposits as walls. Buildings are left to the driver. A felled tree is an edit to
//! the router. Places are found again only when walls are found, a way opens, or much has been felled.

use std::sync::OnceLock;

use fieldcraft_game::{Footprint, Ground, Observation, PlayerId, Rules, Start, Tick, Unit};
use fieldcraft_raster::{Cell, Connectivity, Grid, Point, Rect, label_components, nearest};
use fieldcraft_routes::sight::SightMap;
use fieldcraft_routes::{Query, Route, Router};
use fieldcraft_terrain::{Analysis, analyze};
use serde::{Deserialize, Serialize};

/// Ground that cannot be walked to counts as this many times as far as it lies.
const CUT_OFF_DETOUR: f64 = 4.0;
/// Places are found again once this share of the map has been cleared.
const CLEARED_SHARE: f64 = 0.002;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Chore {
    Routes,
    Pieces,
    Places,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Survey {
    /// Always up to date, as are the next two, where the places and routes may lag.
    ground: Grid<Ground>,
    territory: Grid<Option<PlayerId>>,
    /// How many deposits and forbidden areas lie on each cell.
    covers: Grid<u16>,
    /// The cells that may have opened or closed since the router was told.
    changed: Vec<Cell>,
    drawn_at: Option<Tick>,
    router: Router,
    /// The open ground that the pieces and the places are of, and the cells opened since.
    pieced: Grid<bool>,
    charted: Grid<bool>,
    cleared: usize,
    /// What is still to be worked out again. One part is done on each tick, so that none is long.
    chores: Vec<Chore>,
    #[serde(skip)]
    analysis: OnceLock<Analysis>,
    #[serde(skip)]
    pieces: OnceLock<Grid<u32>>,
}

impl Survey {
    pub fn new<'a>(start: &Start, deposits: impl Iterator<Item = &'a Unit>) -> Self {
        let (rules, ground) = (&start.rules, start.ground.clone());
        let mut covers = ground.map(|_| 0u16);
        for cell in deposits.flat_map(|unit| blocked_by(rules, unit, ground.bounds()).cells()) {
            covers[cell] = covers[cell].saturating_add(1);
        }
        let is_open = |cell| covers[cell] == 0 && rules.walking_speed(ground[cell]) > 0.0;
        let charted = Grid::from_fn(ground.width(), ground.height(), is_open);
        Self {
            territory: ground.map(|_| None),
            ground,
            covers,
            changed: Vec::new(),
            drawn_at: None,
            router: Router::new(&charted),
            pieced: charted.clone(),
            charted,
            chores: Vec::new(),
            cleared: 0,
            analysis: OnceLock::new(),
            pieces: OnceLock::new(),
        }
    }

    pub fn reveal(&mut self, observation: &Observation) {
        for &(cell, ground) in &observation.revealed {
            if let Some(known) = self.ground.get_mut(cell) {
                let is_as_hoped = (*known, ground) == (Ground::Unknown, Ground::Open);
                self.changed.extend((!is_as_hoped).then_some(cell));
                *known = ground;
            }
        }
        for &(cell, holder) in &observation.territory {
            self.territory.get_mut(cell).into_iter().for_each(|known| *known = holder);
        }
    }

    /// Makes a disc a wall to routes and gatherers (1), or undoes that (-1).
    pub fn fence(&mut self, (centre, radius): (Point, f64), change: i16) {
        let around = Rect::of_cell(centre.cell()).grown(radius as i32 + 1).intersection(self.ground.bounds());
        self.pile(around.cells().filter(|cell| cell.centre().distance(centre) <= radius), change);
        self.drawn_at = None;
    }

    /// Notes that a `deposit` has been found (1) or is gone (-1).
    pub fn cover(&mut self, rules: &Rules, deposit: &Unit, change: i16) {
        self.pile(blocked_by(rules, deposit, self.ground.bounds()).cells(), change);
    }

    fn pile(&mut self, cells: impl Iterator<Item = Cell>, change: i16) {
        for cell in cells {
            self.covers[cell] = self.covers[cell].saturating_add_signed(change);
            self.changed.push(cell);
        }
    }

    /// Whether a walker could stand on `cell`, by all that is known now.
    pub fn is_open(&self, rules: &Rules, cell: Cell) -> bool {
        self.covers.get(cell) == Some(&0) && rules.walking_speed(self.ground[cell]) > 0.0
    }

    /// Does the next of what the last changes left to do, and says whether there was any.
    pub fn do_chore(&mut self) -> bool {
        let open = || self.router.passable().clone();
        match self.chores.pop() {
            Some(Chore::Routes) => self.router.refresh(),
            Some(Chore::Pieces) => {
                (self.pieced, self.pieces) = (open(), OnceLock::new());
                self.pieces();
            }
            Some(Chore::Places) => {
                (self.charted, self.analysis) = (open(), OnceLock::new());
                self.analysis();
            }
            None => return false,
        }
        true
    }

    /// Tells the router of changes, if the last time was `interval` ticks ago or more.
    pub fn redraw(&mut self, rules: &Rules, tick: Tick, interval: Tick) {
        if self.drawn_at.is_some_and(|drawn| tick.saturating_sub(drawn) < interval) {
            return;
        }
        self.drawn_at = Some(tick);
        let changed =
            std::mem::take(&mut self.changed).into_iter().map(|cell| (cell, self.is_open(rules, cell)));
        let flips: Vec<_> =
            changed.filter(|&(cell, is_open)| self.router.passable()[cell] != is_open).collect();
        if flips.is_empty() {
            return;
        }
        self.cleared += flips.len();
        let is_local = self.cleared as f64 <= CLEARED_SHARE * self.charted.values().len() as f64
            && flips.iter().all(|&(cell, is_open)| is_open && !self.lies_between_pieces(cell));
        self.router.edit(flips);
        if !is_local {
            (self.chores, self.cleared) = (vec![Chore::Places, Chore::Pieces, Chore::Routes], 0);
        }
    }

    fn lies_between_pieces(&self, cell: Cell) -> bool {
        let pieces = self.pieces();
        cell.neighbours4().into_iter().filter_map(|it| pieces.get(it)).any(|&piece| piece != pieces[cell])
    }

    pub fn ground(&self) -> &Grid<Ground> {
        &self.ground
    }

    /// Who was last seen to hold each cell.
    pub fn territory(&self) -> &Grid<Option<PlayerId>> {
        &self.territory
    }

    pub fn router(&self) -> &Router {
        &self.router
    }

    pub fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| analyze(&self.charted))
    }

    fn pieces(&self) -> &Grid<u32> {
        self.pieces.get_or_init(|| {
            let labels = label_components(&self.pieced, Connectivity::Four).labels;
            nearest(&self.pieced).map(|open| open.map_or(0, |cell| labels[cell]))
        })
    }

    /// A number for the connected ground at or nearest to `point`, which holds until the places are found again.
    pub fn piece_at(&self, point: Point) -> u32 {
        let Cell { x, y } = point.cell();
        let map = self.ground.bounds();
        self.pieces()[Cell::new(x.clamp(0, map.width - 1), y.clamp(0, map.height - 1))]
    }

    /// Whether a way leads from `from` to `to`.
    pub fn joins(&self, from: Point, to: Point) -> bool {
        self.piece_at(from) == self.piece_at(to)
    }

    /// What blocks the view under `rules`.
    pub fn sight(&self, rules: &Rules) -> SightMap {
        if rules.walls_block_sight {
            SightMap::new(self.router.passable())
        } else {
            SightMap::open(self.ground.width(), self.ground.height())
        }
    }

    /// The walk between two points, either of which may be inside an obstacle.
    pub fn distance(&self, from: Point, to: Point) -> f64 {
        if self.router.is_clear(from, to, 0.0) {
            return from.distance(to);
        }
        let route = self.joins(from, to).then(|| self.route(from, to, 0.0)).flatten();
        route.map_or(CUT_OFF_DETOUR * from.distance(to), |route| route.length + route.end().distance(to))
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

fn blocked_by(rules: &Rules, deposit: &Unit, map: Rect) -> Rect {
    let kind = rules.kind(deposit.kind);
    let is_solid = !kind.is_mobile() && !kind.walkable;
    if is_solid {
        cells_under(kind.footprint, deposit.position.cell()).intersection(map)
    } else {
        Rect::new(0, 0, 0, 0)
    }
}
