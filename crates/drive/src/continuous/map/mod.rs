//! What is remembered of the land: the ground seen so far, and the buildings and deposits last seen on it.
//!
//! Unknown ground counts as open until it is seen. Routers see landmarks as whole cells, which is good enough to
//! choose a way; every test of a straight walk uses their true shapes. A tick costs in proportion to what is in
//! sight, whatever is remembered.

mod barriers;
mod going;
mod landmarks;
mod lookout;

use fieldcraft_game::{Ground, KindId, Observation, PlayerId, Rules, Start, Tick, UnitId};
use fieldcraft_raster::{Cell, Grid, Point};
use fieldcraft_routes::Router;
use serde::{Deserialize, Serialize};

use self::barriers::Barriers;
pub(super) use self::going::Going;
use self::going::Obstacles;
pub(super) use self::landmarks::Landmark;
use self::landmarks::Tiles;
pub(super) use self::lookout::Watch;
use super::scale::Scale;

/// The routers' tables are rebuilt once the map has not changed for this many beats.
const SETTLING_TIME: Tick = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Map {
    ground: Grid<Ground>,
    /// Whose each cell is, once any is somebody's.
    #[serde(default)]
    territory: Option<Grid<Option<PlayerId>>>,
    /// In order of id.
    #[serde(rename = "structures")]
    landmarks: Vec<Landmark>,
    /// Those that were in sight at the last tick, in order of id. `None` stands for all.
    #[serde(default)]
    in_sight: Option<Vec<Landmark>>,
    /// For ordinary walkers.
    router: Router,
    /// For the player's kinds that are barred from other ground than those, with the first kind that needed each.
    #[serde(default)]
    other_routers: Vec<(KindId, Router)>,
    /// The last tick at which a way may have opened or closed.
    pub changed: Tick,
    #[serde(skip)]
    index: Index,
}

/// What can be worked out again from the rest of a [`Map`].
#[derive(Clone, Debug, Default)]
struct Index {
    tiles: Tiles,
    /// The walls that stop sight and shots, and then the barriers that go with each router.
    barriers: Vec<Barriers>,
    /// How each kind that the player has had gets about.
    gaits: Vec<Option<Gait>>,
}

#[derive(Clone, Copy, Debug)]
enum Gait {
    Flight,
    /// By the router with this number, where 0 is that of ordinary walkers.
    Walk(usize),
}

/// Whether `ground` bars `kind`, or else an ordinary walker.
fn bars(rules: &Rules, kind: Option<KindId>, ground: Ground) -> bool {
    kind.map_or_else(|| rules.walking_speed(ground), |kind| rules.speed_on(kind, ground)) == 0.0
}

impl Map {
    pub fn new(start: &Start) -> Self {
        let rules = &start.rules;
        let known = start.disclosed.iter().filter(|unit| lookout::is_landmark(unit, rules));
        let mut landmarks: Vec<_> = known.map(|unit| Landmark::of(unit, rules)).collect();
        landmarks.sort_by_key(|landmark| landmark.id);
        landmarks.dedup_by_key(|landmark| landmark.id);
        Self {
            router: router_for(rules, None, &start.ground, &landmarks),
            ground: start.ground.clone(),
            territory: None,
            landmarks,
            in_sight: None,
            other_routers: Vec::new(),
            changed: 0,
            index: Index::default(),
        }
    }

    /// Takes in what is seen now.
    pub fn update(&mut self, watch: &Watch, seen: &Observation) {
        let Watch { rules, scale, .. } = *watch;
        if self.index.barriers.is_empty() {
            self.build_index(rules, scale);
        }
        let mut touched = Vec::new();
        self.note_ground(rules, scale, seen, &mut touched);
        self.note_landmarks(watch, seen, &mut touched);
        if !touched.is_empty() {
            self.tell_routers(&touched);
            self.changed = seen.tick;
        } else if seen.tick == self.changed.saturating_add(SETTLING_TIME * scale.beat) {
            self.router.refresh();
            self.other_routers.iter_mut().for_each(|(_, router)| router.refresh());
        }
        for unit in watch.own() {
            if self.index.gaits[unit.kind.0].is_none() {
                self.index.gaits[unit.kind.0] = Some(self.gait_for(rules, scale, unit.kind));
            }
        }
    }

    /// The kind that each router is for.
    fn walkers(&self) -> impl Iterator<Item = Option<KindId>> {
        std::iter::once(None).chain(self.other_routers.iter().map(|&(kind, _)| Some(kind)))
    }

    fn build_index(&mut self, rules: &Rules, scale: Scale) {
        let mut tiles = Tiles::new(self.ground.width(), self.ground.height(), scale.body);
        self.landmarks.iter().for_each(|&landmark| tiles.insert(landmark));
        let barred = self.walkers().map(|kind| self.ground.map(|&ground| bars(rules, kind, ground)));
        let walls = std::iter::once(self.ground.map(|&ground| ground == Ground::Wall)).chain(barred);
        let barriers = walls.map(|walls| Barriers::new(&walls, scale.body)).collect();
        self.index = Index { tiles, barriers, gaits: vec![None; rules.kinds.len()] };
    }

    fn gait_for(&mut self, rules: &Rules, scale: Scale, kind: KindId) -> Gait {
        if rules.kind(kind).movement.flies {
            return Gait::Flight;
        }
        let terrains = (0..=u8::MAX).take(rules.terrains.len()).map(Ground::Terrain);
        let grounds = terrains.chain([Ground::Unknown, Ground::Open, Ground::Wall]);
        let is_alike =
            |other| grounds.clone().all(|it| bars(rules, other, it) == bars(rules, Some(kind), it));
        let known = self.walkers().position(is_alike);
        Gait::Walk(known.unwrap_or_else(|| {
            let barred = self.ground.map(|&ground| bars(rules, Some(kind), ground));
            self.index.barriers.push(Barriers::new(&barred, scale.body));
            self.other_routers.push((kind, router_for(rules, Some(kind), &self.ground, &self.landmarks)));
            self.other_routers.len()
        }))
    }

    fn note_ground(&mut self, rules: &Rules, scale: Scale, seen: &Observation, touched: &mut Vec<Cell>) {
        let mut has_opened = false;
        for &(cell, ground) in &seen.revealed {
            let Some(known) = self.ground.get_mut(cell) else { continue };
            *known = ground;
            let others = self.other_routers.iter().map(|&(kind, _)| bars(rules, Some(kind), ground));
            let closed = [ground == Ground::Wall, bars(rules, None, ground)].into_iter().chain(others);
            let mut has_changed = false;
            for (barriers, is_closed) in self.index.barriers.iter_mut().zip(closed) {
                if is_closed != barriers.is_wall(cell) {
                    has_changed = true;
                    has_opened |= !is_closed;
                    if is_closed {
                        barriers.close(cell);
                    }
                }
            }
            touched.extend(has_changed.then_some(cell));
        }
        if has_opened {
            self.build_index(rules, scale);
        }
        for &(cell, holder) in &seen.territory {
            let territory = self.territory.get_or_insert_with(|| self.ground.map(|_| None));
            territory.get_mut(cell).into_iter().for_each(|known| *known = holder);
        }
    }

    fn tell_routers(&mut self, cells: &[Cell]) {
        let Index { tiles, barriers, .. } = &self.index;
        let is_filled = |cell: Cell| {
            let mut filled = false;
            tiles.near(cell.centre(), 0.5, |landmark| filled |= landmark.fills(cell));
            filled
        };
        let others = self.other_routers.iter_mut().map(|(_, router)| router);
        for (router, barriers) in std::iter::once(&mut self.router).chain(others).zip(&barriers[1..]) {
            router.edit(cells.iter().map(|&cell| (cell, !barriers.is_wall(cell) && !is_filled(cell))));
        }
    }

    /// The map as one of the player's units of `kind` meets it.
    #[inline]
    pub fn going(&self, kind: KindId) -> Going<'_> {
        let number = match self.index.gaits[kind.0] {
            Some(Gait::Flight) => return Going(None),
            Some(Gait::Walk(number)) => number,
            None => 0,
        };
        let router = number.checked_sub(1).map_or(&self.router, |other| &self.other_routers[other].1);
        Going(Some(Obstacles {
            barriers: &self.index.barriers[number + 1],
            tiles: &self.index.tiles,
            router,
        }))
    }

    pub fn landmarks(&self) -> &[Landmark] {
        &self.landmarks
    }

    pub fn landmark(&self, id: UnitId) -> Option<&Landmark> {
        self.landmarks.binary_search_by_key(&id, |known| known.id).ok().map(|index| &self.landmarks[index])
    }

    /// Visits, once each, at least every landmark whose edge is within `distance` of `point`.
    #[inline]
    pub fn landmarks_near<'a>(&'a self, point: Point, distance: f64, visit: impl FnMut(&'a Landmark)) {
        self.index.tiles.near(point, distance, visit);
    }

    /// What is known of `cell`. Outside the map is wall.
    #[inline]
    pub fn ground(&self, cell: Cell) -> Ground {
        self.ground.get(cell).copied().unwrap_or(Ground::Wall)
    }

    /// Whose `cell` was when it was last seen.
    pub fn holder(&self, cell: Cell) -> Option<PlayerId> {
        *self.territory.as_ref()?.get(cell)?
    }

    /// `point`, or the nearest point to it on the map.
    pub fn clamp(&self, point: Point) -> Point {
        let onto = |value: f64, cells: usize| value.min(cells as f64 - 0.5).max(-0.5);
        Point::new(onto(point.x, self.ground.width()), onto(point.y, self.ground.height()))
    }

    /// Whether no wall comes within `margin` of the line from `from` to `to`.
    pub fn misses_walls(&self, from: Point, to: Point, margin: f64) -> bool {
        self.index.barriers[0].is_clear(from, to, margin)
    }
}

fn router_for(rules: &Rules, kind: Option<KindId>, ground: &Grid<Ground>, landmarks: &[Landmark]) -> Router {
    let mut open = ground.map(|&ground| !bars(rules, kind, ground));
    for landmark in landmarks {
        let cells = landmark.shape.bounds().intersection(ground.bounds()).cells();
        cells.filter(|&cell| landmark.fills(cell)).for_each(|cell| open[cell] = false);
    }
    Router::new(&open)
}
