//! What never moves: the walls seen so far, and the buildings and deposits last seen among them.
//!
//! Unknown ground counts as open until it is seen. The router sees structures as whole cells, which is good enough
//! to choose a way; every test of a straight walk uses their true shapes.

use fieldcraft_game::{Ground, KindId, Observation, PlayerId, Rules, Start, Tick, Unit, UnitId};
use fieldcraft_raster::{Cell, Grid, Point};
use fieldcraft_routes::{Query, Router};
use serde::{Deserialize, Serialize};

use super::shape::{SLACK, Shape};

/// Distances to walls are kept up to this many cells.
const FAR: u8 = 6;
/// The router's tables are rebuilt once the map has not changed for this many ticks.
const SETTLING_TIME: Tick = 200;
/// The share of its sight within which a unit is trusted to see a structure that is still there.
const SURE_SIGHT: f64 = 0.5;

/// A building or deposit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Structure {
    pub id: UnitId,
    pub kind: KindId,
    pub owner: Option<PlayerId>,
    pub shape: Shape,
}

impl Structure {
    /// Whether the router is to treat `cell` as a wall. A disc leaves room in the corners of the cells it touches.
    fn fills(&self, cell: Cell) -> bool {
        if self.shape.is_disc() {
            self.shape.gap(cell.centre()) <= 0.0
        } else {
            self.shape.cells().any(|covered| covered == cell)
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Map {
    ground: Grid<Ground>,
    /// King's moves from each cell to the nearest wall or the outside, up to `FAR`.
    room: Grid<u8>,
    /// In order of id.
    structures: Vec<Structure>,
    router: Router,
    /// The last tick at which a way may have opened or closed.
    pub changed: Tick,
}

impl Map {
    pub fn new(start: &Start) -> Self {
        let (width, height) = (start.ground.width(), start.ground.height());
        let room = Grid::from_fn(width, height, |Cell { x, y }| {
            (x + 1).min(y + 1).min(width as i32 - x).min(height as i32 - y).min(FAR.into()) as u8
        });
        let router = Router::new(&start.ground.map(|ground| *ground != Ground::Wall));
        let mut map = Self { ground: start.ground.clone(), room, structures: Vec::new(), router, changed: 0 };
        for cell in start.ground.cells().filter(|cell| start.ground[*cell] == Ground::Wall) {
            map.note_wall(cell);
        }
        let mut touched = Vec::new();
        map.note_structures(&start.rules, &start.disclosed, &mut touched);
        map.tell_router(&touched);
        map
    }

    /// Takes in what `player` sees now.
    pub fn update(&mut self, rules: &Rules, player: PlayerId, seen: &Observation) {
        let mut touched = Vec::new();
        for &(cell, ground) in &seen.revealed {
            let Some(known) = self.ground.get_mut(cell) else { continue };
            if (std::mem::replace(known, ground) == Ground::Wall) != (ground == Ground::Wall) {
                touched.push(cell);
            }
            if ground == Ground::Wall {
                self.note_wall(cell);
            }
        }
        self.note_structures(rules, &seen.units, &mut touched);
        for index in (0..self.structures.len()).rev() {
            if self.is_gone(&self.structures[index], rules, player, seen) {
                touched.extend(self.structures.remove(index).shape.cells());
            }
        }
        if !touched.is_empty() {
            self.tell_router(&touched);
            self.changed = seen.tick;
        } else if seen.tick == self.changed.saturating_add(SETTLING_TIME) {
            self.router.refresh();
        }
    }

    fn note_wall(&mut self, wall: Cell) {
        let buried = wall.neighbours8().into_iter().all(|next| self.is_wall(next));
        let reach = if buried { 0 } else { i32::from(FAR) - 1 };
        for dy in -reach..=reach {
            for dx in -reach..=reach {
                if let Some(room) = self.room.get_mut(wall.offset(dx, dy)) {
                    *room = (*room).min(dx.abs().max(dy.abs()) as u8);
                }
            }
        }
    }

    fn note_structures(&mut self, rules: &Rules, units: &[Unit], touched: &mut Vec<Cell>) {
        for unit in units.iter().filter(|unit| !rules.kind(unit.kind).is_mobile()) {
            if let Err(index) = self.structures.binary_search_by_key(&unit.id, |known| known.id) {
                let shape = Shape::of(rules.kind(unit.kind).footprint, unit.position);
                touched.extend(shape.cells());
                self.structures
                    .insert(index, Structure { id: unit.id, kind: unit.kind, owner: unit.owner, shape });
            }
        }
    }

    fn is_gone(&self, structure: &Structure, rules: &Rules, player: PlayerId, seen: &Observation) -> bool {
        if seen.unit(structure.id).is_some() {
            return false;
        }
        let would_see = |unit: &Unit| {
            unit.owner == Some(player)
                && !unit.absent
                && structure.shape.gap(unit.position) < rules.kind(unit.kind).sight * SURE_SIGHT
                && (!rules.walls_block_sight || self.misses_walls(unit.position, structure.shape.centre, 0.5))
        };
        let its_turn = (u64::from(seen.tick) ^ structure.id.0).is_multiple_of(8);
        !rules.fog || structure.owner == Some(player) || (its_turn && seen.units.iter().any(would_see))
    }

    fn tell_router(&mut self, cells: &[Cell]) {
        let filled = |cell: Cell| {
            self.structures.iter().any(|known| known.shape.gap(cell.centre()) < 1.0 && known.fills(cell))
        };
        let edits: Vec<_> = cells.iter().map(|&cell| (cell, !self.is_wall(cell) && !filled(cell))).collect();
        self.router.edit(edits);
    }

    pub fn structures(&self) -> &[Structure] {
        &self.structures
    }

    pub fn structure(&self, id: UnitId) -> Option<&Structure> {
        self.structures.binary_search_by_key(&id, |known| known.id).ok().map(|index| &self.structures[index])
    }

    /// What is known of `cell`. Outside the map is wall.
    #[inline]
    pub fn ground(&self, cell: Cell) -> Ground {
        self.ground.get(cell).copied().unwrap_or(Ground::Wall)
    }

    #[inline]
    fn is_wall(&self, cell: Cell) -> bool {
        self.ground(cell) == Ground::Wall
    }

    /// `point`, or the nearest point to it on the map.
    pub fn clamp(&self, point: Point) -> Point {
        let onto = |value: f64, cells: usize| value.min(cells as f64 - 0.5).max(-0.5);
        Point::new(onto(point.x, self.ground.width()), onto(point.y, self.ground.height()))
    }

    /// No wall is nearer to `point` than this.
    #[inline]
    fn room_at(&self, point: Point) -> f64 {
        self.room.get(point.cell()).map_or(-1.0, |room| f64::from(*room) - 1.0)
    }

    /// Visits the wall cells that may be within `distance` of `point` and can be touched from open ground.
    #[inline]
    pub fn walls_near(&self, point: Point, distance: f64, mut visit: impl FnMut(Shape)) {
        if self.room_at(point) >= distance {
            return;
        }
        let corner = Point::new(distance, distance);
        let (low, high) = ((point - corner).cell(), (point + corner).cell());
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                let cell = Cell::new(x, y);
                let exposed = |dx, dy| !self.is_wall(cell.offset(dx, dy));
                if self.is_wall(cell) && (exposed(1, 0) || exposed(-1, 0) || exposed(0, 1) || exposed(0, -1))
                {
                    visit(Shape::cell(cell));
                }
            }
        }
    }

    /// Whether a disc can stand at `point`.
    pub fn fits(&self, point: Point, radius: f64) -> bool {
        let mut fits = !self.is_wall(point.cell());
        self.walls_near(point, radius, |wall| fits &= wall.gap(point) >= radius);
        fits && self.structures.iter().all(|known| known.shape.gap(point) >= radius)
    }

    /// Whether a disc can slide from `from` to `to` without meeting a wall.
    pub fn misses_walls(&self, from: Point, to: Point, radius: f64) -> bool {
        let (length, direction) = (from.distance(to), (to - from).direction());
        let mut walked = 0.0;
        while walked < length {
            let here = from + direction * walked;
            let spare = self.room_at(here) - radius;
            if spare < 1.0 {
                let mut blocked = walked > 0.0 && self.is_wall(here.cell());
                self.walls_near(here + direction * 0.5, radius + 0.5, |wall| {
                    blocked |= wall.grown(radius).hit(from, direction, length).is_some();
                });
                if blocked {
                    return false;
                }
            }
            walked += spare.max(1.0);
        }
        true
    }

    /// Whether a disc can slide from `from` to `to` without meeting a wall or a structure.
    pub fn is_clear(&self, from: Point, to: Point, radius: f64) -> bool {
        let (length, direction) = (from.distance(to), (to - from).direction());
        self.structures.iter().all(|known| known.shape.grown(radius).hit(from, direction, length).is_none())
            && self.misses_walls(from, to, radius)
    }

    /// The corners of a way from `from` to as near `to` as can be reached.
    pub fn route(&self, from: Point, to: Point, radius: f64) -> Vec<Point> {
        let query = Query::new(self.clamp(from), to).radius(radius + 3.0 * SLACK).nearest();
        self.router.find(&query).ok().flatten().map_or_else(Vec::new, |route| route.points)
    }
}
