//! Tests on the real engine, which is also their oracle. `.ci/steps/zeroad.sh` runs them.
//!
//! They set their scenes with scripts that change the game, as the adapter itself never does.

mod fog;
mod orders;
mod rules;

use std::collections::BTreeMap;

use fieldcraft_game::{Kind, KindId, Rules, Status, Task, Unit, UnitId};
use fieldcraft_raster::{Cell, Point, Rect};
use serde::de::DeserializeOwned;

use super::*;

const US: PlayerId = PlayerId(0);

/// A small game, and what a player would remember of it.
struct Table {
    game: ZeroAd,
    start: Start,
    seen: Observation,
    /// What never moves, as last seen.
    standing: BTreeMap<UnitId, Unit>,
    territory: BTreeMap<Cell, Option<PlayerId>>,
}

fn small_setup() -> Setup {
    Setup { size: 128, seed: 7, enemy_civ: "gaul".into(), difficulty: 0, ..Setup::default() }
}

impl Table {
    /// `script` is run before the adapter has seen anything.
    fn new(setup: Setup, script: &str) -> Self {
        let mut session = Session::open(&setup).unwrap();
        assert!(session.evaluate::<bool>(&format!("{SCENERY}; {{ {script} }}; true")).unwrap());
        let game = ZeroAd::join(session, setup).unwrap();
        let start = game.start(US);
        let standing = start.disclosed.iter().map(|unit| (unit.id, unit.clone())).collect();
        let mut table =
            Self { game, start, seen: Observation::default(), standing, territory: BTreeMap::new() };
        table.look();
        table
    }

    fn look(&mut self) {
        self.seen = self.game.observe(US).unwrap();
        self.seen.revealed.iter().for_each(|&(cell, ground)| self.start.ground[cell] = ground);
        self.territory.extend(self.seen.territory.iter().copied());
        let still = self.seen.units.iter().filter(|unit| !self.start.rules.kind(unit.kind).is_mobile());
        self.standing.extend(still.map(|unit| (unit.id, unit.clone())));
    }

    fn step(&mut self) {
        self.game.advance().unwrap();
        self.look();
    }

    fn wait(&mut self, ticks: Tick) {
        (0..ticks).for_each(|_| self.step());
    }

    fn order(&mut self, unit: UnitId, task: Task) {
        self.game.submit(US, &[Order::new(unit, task)]);
    }

    fn status(&self, unit: UnitId) -> Option<Status> {
        self.seen.reports.iter().find(|report| report.unit == unit).map(|report| report.status)
    }

    /// Plays until the order of `unit` ends, and gives each status that it had, once.
    fn outcome_of(&mut self, unit: UnitId, task: Task) -> Vec<Status> {
        self.order(unit, task.clone());
        let mut statuses = Vec::new();
        for _ in 0..900 {
            self.step();
            statuses.push(self.status(unit).expect("every order is reported"));
            statuses.dedup();
            if matches!(statuses.last(), Some(Status::Done | Status::Failed(_))) {
                return statuses;
            }
        }
        panic!("{task:?} never ended");
    }

    fn ask<T: DeserializeOwned>(&mut self, script: &str) -> T {
        self.game.session.evaluate(script).unwrap()
    }

    fn run(&mut self, script: &str) {
        assert!(self.ask::<bool>(&format!("{{ {script} }}; true")));
    }

    /// The engine's `x, z` for a point.
    fn world(&self, point: Point) -> String {
        let world = self.game.view.land.frame.to_world(point);
        format!("{}, {}", world.x, world.y)
    }

    fn rules(&self) -> &Rules {
        &self.start.rules
    }

    fn kind(&self, name: &str) -> KindId {
        self.rules().kind_named(name).unwrap_or_else(|| panic!("no kind {name}"))
    }

    fn units(&self, owner: Option<PlayerId>, test: impl Fn(&Kind) -> bool) -> Vec<Unit> {
        let fits = |unit: &&Unit| unit.owner == owner && test(self.rules().kind(unit.kind));
        self.seen.units.iter().filter(fits).cloned().collect()
    }

    fn own(&self, name: &str) -> Vec<UnitId> {
        self.units(Some(US), |kind| kind.name.contains(name)).iter().map(|unit| unit.id).collect()
    }

    fn home(&self) -> Point {
        self.units(Some(US), |kind| kind.depot && kind.territory > 20.0)[0].position
    }

    /// So many cells from our centre towards the middle of the map.
    fn inland(&self, cells: f64) -> Point {
        let middle = self.start.ground.bounds().centre();
        self.home() + (middle - self.home()).direction() * cells
    }

    /// Whether all that the seam says lets `kind` be built at `site`.
    fn fits(&self, kind: KindId, site: Point) -> bool {
        let (rules, footprint) = (self.rules(), self.rules().kind(kind).footprint);
        let under =
            Rect::around([site - footprint.half_size(), site + footprint.half_size()].map(Point::cell));
        let clear_of =
            |unit: &Unit| footprint.gap(site, rules.kind(unit.kind).footprint, unit.position) >= 0.0;
        under.cells().all(|cell| self.start.ground.get(cell).is_some_and(|&it| rules.may_build_on(kind, it)))
            && rules.kind(kind).site.territory.allows(US, self.territory.get(&site.cell()).copied().flatten())
            && rules.suits_neighbours(kind, site, US, self.standing.values())
            && self.standing.values().all(clear_of)
    }

    fn site_for(&self, kind: KindId) -> Point {
        let (sites, home) = (self.start.ground.cells().map(Cell::centre), self.home());
        let free = sites.filter(|&site| site.distance(home) < 20.0 && self.fits(kind, site));
        free.min_by(|a, b| a.distance(home).total_cmp(&b.distance(home))).unwrap()
    }
}

/// Helpers for the scripts that set scenes.
const SCENERY: &str = "
var put = (template, owner, x, z) => {
  const entity = Engine.AddEntity(template);
  Engine.QueryInterface(entity, IID_Position).JumpTo(x, z);
  Engine.QueryInterface(entity, IID_Ownership).SetOwner(owner);
  return entity;
};
var sightOf = entity => Engine.QueryInterface(SYSTEM_ENTITY, IID_RangeManager).GetLosVisibility(entity, 1);
var enrich = () => Resources.GetCodes().forEach(code => QueryPlayerIDInterface(1).AddResource(code, 5000));
";
