//! What a script remembers of the map: what stands on it, whose it is, where it can walk and when it last looked.

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_game::{Failure, Footprint, Observation, PlayerId, Rules, Start, Task, Tick, Unit, UnitId};
use fieldcraft_raster::{Cell, Connectivity, Grid, Point, Rect, label_components};
use serde::{Deserialize, Serialize};

use super::pick::{is_within, least};
use super::roles::{Roles, is_armed, longest_range};

/// How often in a horizon the walkable ground is worked out again.
const SURVEYS: f64 = 4.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Atlas {
    /// Where the player began.
    pub home: Option<Point>,
    /// What never moves and is not the player's, in order of id, and when each was last seen.
    landmarks: Vec<(Unit, Tick)>,
    /// The enemy's buildings among them.
    pub enemy_buildings: Vec<Unit>,
    pub territory: Grid<Option<PlayerId>>,
    /// The cells that the player's walkers can get to, if unknown ground is open.
    pub reachable: Grid<bool>,
    next_survey: Tick,
    /// For each square block of cells, one more than the tick at which it was last in sight; 0 for never.
    looked: Grid<Tick>,
    /// The side of a block, in cells.
    block: i32,
    /// Units that an order could not get at, and until when they are left alone.
    shunned: BTreeMap<UnitId, Tick>,
    pub bad_sites: Vec<Point>,
}

impl Default for Atlas {
    fn default() -> Self {
        Self::blank(0, 0)
    }
}

/// The cells that `footprint` at `centre` touches once it is grown by `margin`.
pub(super) fn cells_under(footprint: Footprint, centre: Point, margin: f64) -> Rect {
    // A footprint that ends exactly on a cell's edge does not touch the next cell.
    let half = footprint.half_size() + Point::new(margin - 1e-6, margin - 1e-6);
    Rect::around([(centre - half).cell(), (centre + half).cell()])
}

impl Atlas {
    fn blank(width: usize, height: usize) -> Self {
        Self {
            home: None,
            landmarks: Vec::new(),
            enemy_buildings: Vec::new(),
            territory: Grid::filled(width, height, None),
            reachable: Grid::filled(width, height, true),
            next_survey: 0,
            looked: Grid::filled(0, 0, 0),
            block: 1,
            shunned: BTreeMap::new(),
            bad_sites: Vec::new(),
        }
    }

    pub fn new(start: &Start) -> Self {
        let mut atlas = Self::blank(start.ground.width(), start.ground.height());
        atlas
            .remember(start.disclosed.iter().filter(|it| !start.rules.kind(it.kind).is_mobile()).cloned(), 0);
        atlas
    }

    /// Adds landmarks that are not known yet.
    pub fn remember(&mut self, units: impl Iterator<Item = Unit>, tick: Tick) {
        self.landmarks.extend(units.map(|unit| (unit, tick)));
        self.landmarks.sort_by_key(|(unit, _)| unit.id);
        self.landmarks.dedup_by_key(|(unit, _)| unit.id);
    }

    /// Takes in what is told only once.
    pub fn take_news(&mut self, start: &mut Start, seen: &Observation) {
        for &(cell, ground) in &seen.revealed {
            start.ground.get_mut(cell).into_iter().for_each(|known| *known = ground);
        }
        for &(cell, holder) in &seen.territory {
            self.territory.get_mut(cell).into_iter().for_each(|known| *known = holder);
        }
    }

    pub fn note_failure(&mut self, task: &Task, failure: Failure, tick: Tick, until: Tick) {
        match *task {
            Task::Build { site, .. } if failure != Failure::CannotPay => self.bad_sites.push(site),
            Task::Go { ref route, .. } => route.iter().for_each(|&point| self.mark_looked(point, 0.0, tick)),
            Task::Attack { .. } | Task::Capture { .. } if failure == Failure::TargetLost => {}
            Task::Gather { deposit: target }
            | Task::Attack { target }
            | Task::Capture { target }
            | Task::Repair { target }
            | Task::Garrison { host: target } => drop(self.shunned.insert(target, until)),
            _ => {}
        }
    }

    pub fn look(&mut self, start: &Start, rules: &Rules, roles: &Roles, seen: &Observation) {
        let own = || seen.units.iter().filter(|unit| unit.owner == Some(start.player) && !unit.absent);
        if self.looked.values().is_empty() {
            let sights =
                own().map(|unit| rules.kind(unit.kind)).filter(|it| it.is_mobile()).map(|it| it.sight);
            self.block = (sights.fold(roles.span, f64::min) / 2.0).max(1.0) as i32;
            let blocks = |cells: usize| cells.div_ceil(self.block as usize);
            self.looked = Grid::filled(blocks(start.ground.width()), blocks(start.ground.height()), 0);
        }
        if self.home.is_none() {
            let hall = own().find(|unit| rules.kind(unit.kind).depot);
            self.home = hall.or_else(|| own().next()).map(|unit| unit.position);
        }
        if rules.fog {
            for unit in own().filter(|unit| !unit.unfinished) {
                self.mark_looked(unit.position, rules.kind(unit.kind).sight, seen.tick);
            }
        } else {
            self.looked.values_mut().fill(seen.tick + 1);
        }
        self.update_landmarks(start, seen);
        self.shunned.retain(|_, until| *until > seen.tick);
        if seen.tick >= self.next_survey {
            self.next_survey = seen.tick + (roles.horizon / SURVEYS) as Tick;
            self.survey(start, own().filter(|unit| !rules.kind(unit.kind).movement.flies));
        }
    }

    fn block_of(&self, point: Point) -> Cell {
        Cell::new(point.cell().x / self.block, point.cell().y / self.block)
    }

    fn cells_of(&self, block: Cell) -> Rect {
        Rect::new(block.x * self.block, block.y * self.block, self.block, self.block)
    }

    /// Marks the block of `eye`, and those that lie wholly within `sight` of it.
    fn mark_looked(&mut self, eye: Point, sight: f64, tick: Tick) {
        let (middle, reach) = (self.block_of(eye), sight - f64::from(self.block) * 0.71);
        let around = Rect::of_cell(middle).grown((sight / f64::from(self.block)) as i32);
        for block in around.intersection(self.looked.bounds()).cells() {
            if block == middle || (reach > 0.0 && is_within(self.cells_of(block).centre(), eye, reach)) {
                self.looked[block] = tick + 1;
            }
        }
    }

    fn update_landmarks(&mut self, start: &Start, seen: &Observation) {
        let (mut fresh, mut index) = (Vec::new(), 0);
        for unit in seen.units.iter().filter(|unit| !start.rules.kind(unit.kind).is_mobile()) {
            index += self.landmarks[index..].iter().take_while(|(known, _)| known.id < unit.id).count();
            match self.landmarks.get_mut(index) {
                Some(known) if known.0.id == unit.id => *known = (unit.clone(), seen.tick),
                _ if unit.owner != Some(start.player) => fresh.push(unit.clone()),
                _ => {}
            }
        }
        let mut landmarks = std::mem::take(&mut self.landmarks);
        landmarks.retain(|(unit, last_seen)| {
            let is_gone = *last_seen != seen.tick && self.last_look(unit.position) == Some(seen.tick);
            !is_gone && unit.owner != Some(start.player)
        });
        self.landmarks = landmarks;
        if !fresh.is_empty() {
            self.remember(fresh.into_iter(), seen.tick);
        }
        self.enemy_buildings = self.landmarks().filter(|unit| start.is_enemy(unit.owner)).cloned().collect();
    }

    fn survey<'a>(&mut self, start: &Start, own: impl Iterator<Item = &'a Unit>) {
        let mut open = start.ground.map(|&ground| start.rules.walking_speed(ground) > 0.0);
        for unit in self.landmarks().filter(|unit| unit.owner.is_none()) {
            let kind = start.rules.kind(unit.kind);
            // Only cells whose centres it covers, or else the one that it stands in.
            let covered = cells_under(kind.footprint, unit.position, -kind.footprint.radius().min(0.5));
            if !kind.walkable {
                covered.intersection(open.bounds()).cells().for_each(|cell| open[cell] = false);
            }
        }
        let labels = label_components(&open, Connectivity::Four).labels;
        let pieces: BTreeSet<_> = own.filter_map(|unit| labels.get(unit.position.cell())).collect();
        self.reachable = labels.map(|label| *label != 0 && pieces.contains(label));
    }

    pub fn landmarks(&self) -> impl Iterator<Item = &Unit> + Clone {
        self.landmarks.iter().map(|(unit, _)| unit)
    }

    pub fn landmark(&self, id: UnitId) -> Option<&Unit> {
        let index = self.landmarks.binary_search_by_key(&id, |(unit, _)| unit.id).ok()?;
        Some(&self.landmarks[index].0)
    }

    pub fn is_shunned(&self, id: UnitId) -> bool {
        self.shunned.contains_key(&id)
    }

    /// Whether a walker can get to the edge of `footprint` at `centre`.
    pub fn can_approach(&self, footprint: Footprint, centre: Point) -> bool {
        cells_under(footprint, centre, 1.0).cells().any(|cell| self.reachable.get(cell) == Some(&true))
    }

    /// Whether `point` is within `margin` of the range of an enemy building.
    pub fn is_under_guns(&self, rules: &Rules, point: Point, margin: f64) -> bool {
        self.enemy_buildings.iter().any(|unit| {
            let kind = rules.kind(unit.kind);
            is_armed(kind)
                && is_within(unit.position, point, kind.footprint.radius() + longest_range(kind) + margin)
        })
    }

    /// When `point` was last in sight.
    pub fn last_look(&self, point: Point) -> Option<Tick> {
        self.looked.get(self.block_of(point))?.checked_sub(1)
    }

    /// A point to walk to in each block that has one, and when the block was last in sight.
    pub fn lookouts(&self) -> impl Iterator<Item = (Point, Option<Tick>)> {
        self.looked.cells().filter_map(|block| {
            let cells = self.cells_of(block);
            let mut spots = std::iter::once(cells.centre().cell()).chain(cells.cells());
            let spot = spots.find(|&cell| self.reachable.get(cell) == Some(&true))?;
            Some((spot.centre(), self.looked[block].checked_sub(1)))
        })
    }

    /// Where the enemy most likely lives: at a known building, or else across the map from home.
    pub fn enemy_home(&self) -> Point {
        let corner = Point::new(self.reachable.width() as f64 - 1.0, self.reachable.height() as f64 - 1.0);
        self.enemy_buildings.first().map_or(corner - self.home.unwrap_or_default(), |unit| unit.position)
    }

    pub fn on_map(&self, point: Point) -> Point {
        let last = |cells: usize| cells.saturating_sub(1) as f64;
        let (right, bottom) = (last(self.reachable.width()), last(self.reachable.height()));
        Point::new(point.x.clamp(0.0, right), point.y.clamp(0.0, bottom))
    }

    /// `point`, or the nearest place within `distance` of it that a walker can get to.
    pub fn footing(&self, point: Point, distance: f64) -> Point {
        let point = self.on_map(point);
        if self.reachable.get(point.cell()) == Some(&true) {
            return point;
        }
        let around = Rect::of_cell(point.cell()).grown(distance as i32).intersection(self.reachable.bounds());
        let spots = around.cells().filter(|&cell| self.reachable[cell]).map(Cell::centre);
        least(spots, |spot| spot.distance(point)).unwrap_or(point)
    }
}
