//! Finding the enemy under fog: remembered buildings first, then a sweep of the map.

use std::collections::BTreeMap;

use fieldcraft_game::{Ground, Unit, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::Turn;

/// Cells between the points of a sweep.
const SWEEP_SPACING: i32 = 14;
/// A point has been looked at once a unit is within this many cells.
const LOOKING_DISTANCE: f64 = 7.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Search {
    pub buildings: BTreeMap<UnitId, Unit>,
    /// The points still to look at, the next one last.
    sweep: Vec<Point>,
}

impl Search {
    pub fn update(&mut self, home: Point, turn: &Turn) {
        let visited =
            |point: Point| turn.own.iter().any(|unit| unit.position.distance(point) < LOOKING_DISTANCE);
        self.buildings.retain(|_, building| turn.start.rules.fog && !visited(building.position));
        let seen = turn
            .seen
            .units
            .iter()
            .filter(|unit| turn.start.is_enemy(unit.owner) && turn.kind(unit).is_building());
        self.buildings.extend(seen.map(|unit| (unit.id, unit.clone())));
        if !turn.start.rules.fog {
            return;
        }
        let ground = &turn.start.ground;
        self.sweep.retain(|point| ground[point.cell()] != Ground::Wall && !visited(*point));
        if self.sweep.is_empty() {
            let on_lattice = |value: i32| value % SWEEP_SPACING == SWEEP_SPACING / 2;
            let cells = ground.cells().filter(|cell| on_lattice(cell.x) && on_lattice(cell.y));
            self.sweep = cells.map(|cell| cell.centre()).collect();
            let opposite = Point::new(ground.width() as f64, ground.height() as f64) - home;
            self.sweep.sort_by(|a, b| b.distance(opposite).total_cmp(&a.distance(opposite)));
        }
    }

    /// Where to look next, when no enemy is known.
    pub fn next_point(&self) -> Option<Point> {
        self.sweep.last().copied()
    }

    pub fn give_up_on(&mut self, point: Point) {
        self.sweep.retain(|other| *other != point);
    }
}
