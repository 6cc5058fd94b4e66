//! What fog would hide: the last sighting of each enemy, and when each part of the map was last seen.

use fieldcraft_game::{Observation, Rules, Start, Tick, Unit, UnitId};
use fieldcraft_raster::{Cell, Grid, Point};
use serde::{Deserialize, Serialize};

use crate::world::survey::Survey;

/// A heading is averaged over the time that it takes to walk this many of its own widths.
const HEADING_WIDTHS: f64 = 2.5;
/// A unit that has moved on is forgotten once it could have crossed the map this many times, as it may have died.
const FORGETTING_CROSSINGS: f64 = 8.0;

/// The last sighting of an enemy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub unit: Unit,
    pub tick: Tick,
    /// It still lives, but is no longer where it was seen.
    pub moved_on: bool,
    /// Its recent movement, smoothed, in cells a tick.
    pub heading: Point,
}

impl Sighting {
    pub fn new(unit: &Unit, tick: Tick) -> Self {
        Self { unit: unit.clone(), tick, moved_on: false, heading: Point::default() }
    }

    /// The sighting that follows this one.
    fn renewed(&self, unit: &Unit, tick: Tick, rules: &Rules) -> Self {
        let elapsed = f64::from(tick.saturating_sub(self.tick).max(1));
        let step = (unit.position - self.unit.position) * (1.0 / elapsed);
        let kind = rules.kind(unit.kind);
        let weight = (elapsed * kind.speed / (HEADING_WIDTHS * 2.0 * kind.footprint.radius())).min(1.0);
        Self { heading: self.heading + (step - self.heading) * weight, ..Self::new(unit, tick) }
    }

    /// How far from its last position it could be by `now`, in cells.
    pub fn spread(&self, rules: &Rules, now: Tick) -> f64 {
        rules.kind(self.unit.kind).speed * f64::from(now.saturating_sub(self.tick))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// In order of id.
    sightings: Vec<Sighting>,
    /// The side of a sector, in cells.
    sector_size: i32,
    /// When the middle of each sector was last in sight.
    sectors: Grid<Option<Tick>>,
    updated: Tick,
    looked: Tick,
}

/// A friendly unit's position and how far it sees.
type Eye = (Point, f64);

impl Memory {
    pub fn new(start: &Start) -> Self {
        let mobile = start.rules.kinds.iter().filter(|kind| kind.is_mobile() && kind.weapon.is_some());
        let shortest_sight = mobile.map(|kind| kind.sight).reduce(f64::min).unwrap_or(0.0);
        let sector_size = (shortest_sight * 0.7).clamp(2.0, 64.0) as usize;
        let (width, height) = (start.ground.width(), start.ground.height());
        let mut sightings: Vec<Sighting> = (start.disclosed.iter())
            .filter(|unit| start.is_enemy(unit.owner))
            .map(|unit| Sighting::new(unit, 0))
            .collect();
        sightings.sort_by_key(|sighting| sighting.unit.id);
        Self {
            sightings,
            sector_size: sector_size as i32,
            sectors: Grid::filled(width.div_ceil(sector_size), height.div_ceil(sector_size), None),
            updated: 0,
            looked: 0,
        }
    }

    /// Takes in an observation. With `look_round`, also goes over everything that is out of sight, which costs more.
    pub fn update(&mut self, start: &Start, survey: &Survey, observation: &Observation, look_round: bool) {
        let (rules, tick) = (&start.rules, observation.tick);
        let mut hidden = std::mem::take(&mut self.sightings);
        let sight = |unit: &Unit| match hidden.binary_search_by_key(&unit.id, |sighting| sighting.unit.id) {
            Ok(index) => hidden[index].renewed(unit, tick, rules),
            Err(_) => Sighting::new(unit, tick),
        };
        let seen: Vec<Sighting> =
            observation.units.iter().filter(|unit| start.is_enemy(unit.owner)).map(sight).collect();
        hidden.retain(|sighting| rules.fog && observation.unit(sighting.unit.id).is_none());
        if rules.fog && (look_round || hidden.iter().any(|sighting| sighting.tick == self.updated)) {
            let eyes = eyes(start, observation);
            hidden.retain_mut(|sighting| self.survives(sighting, rules, survey, &eyes, look_round));
            if look_round {
                self.looked = tick;
                eyes.iter().for_each(|&eye| self.mark_sectors(eye, tick));
            }
        }
        let longest_absence = FORGETTING_CROSSINGS * start.ground.width().max(start.ground.height()) as f64;
        hidden.retain(|sighting| !sighting.moved_on || sighting.spread(rules, tick) < longest_absence);
        hidden.extend(seen);
        hidden.sort_by_key(|sighting| sighting.unit.id);
        self.sightings = hidden;
        self.updated = tick;
    }

    /// Judges something that is out of sight. What vanishes from plain view was destroyed or used up.
    fn survives(
        &self,
        sighting: &mut Sighting,
        rules: &Rules,
        survey: &Survey,
        eyes: &[Eye],
        look: bool,
    ) -> bool {
        let just_vanished = sighting.tick == self.updated;
        if !just_vanished && (!look || sighting.moved_on) {
            return true;
        }
        let (kind, at) = (rules.kind(sighting.unit.kind), sighting.unit.position);
        // An engine that reports no velocity may move a unit a whole cell at once.
        let Unit { mode, velocity, .. } = sighting.unit;
        let is_tracked =
            just_vanished && kind.is_mobile() && (kind.speed_in(mode) == 0.0 || velocity != Point::default());
        let doubt = if is_tracked { kind.speed_in(mode) - kind.footprint.radius() } else { 2.0 * kind.speed };
        let in_plain_view = eyes.iter().any(|&(eye, sight)| {
            let edge = at.towards(eye, kind.footprint.radius() + 1.0);
            eye.distance(at) <= sight - doubt
                && (!rules.walls_block_sight || survey.router().is_clear(eye, edge, 0.0))
        });
        sighting.moved_on = in_plain_view;
        !in_plain_view || (kind.is_mobile() && !just_vanished)
    }

    fn mark_sectors(&mut self, (eye, sight): Eye, tick: Tick) {
        let own = self.sector_of(eye);
        let reach = (sight / f64::from(self.sector_size)).ceil() as i32;
        let around = fieldcraft_raster::Rect::new(own.x, own.y, 1, 1).grown(reach);
        for sector in around.intersection(self.sectors.bounds()).cells() {
            if sector == own || self.middle_of(sector).distance(eye) <= sight {
                self.sectors[sector] = Some(tick);
            }
        }
    }

    pub fn sector_of(&self, point: Point) -> Cell {
        let cell = point.cell();
        Cell::new(cell.x / self.sector_size, cell.y / self.sector_size)
    }

    pub fn middle_of(&self, sector: Cell) -> Point {
        let size = self.sector_size;
        Cell::new(sector.x * size + size / 2, sector.y * size + size / 2).centre()
    }

    /// The middle of each sector of the map, and when it was last seen.
    pub fn sectors(&self) -> impl Iterator<Item = (Point, Option<Tick>)> {
        self.sectors.cells().map(|sector| (self.middle_of(sector), self.sectors[sector]))
    }

    /// The side of a sector, in cells, and when each was last seen.
    pub fn sector_grid(&self) -> (f64, &Grid<Option<Tick>>) {
        (self.sector_size.into(), &self.sectors)
    }

    /// When the sector that holds `point` was last seen.
    pub fn last_seen(&self, point: Point) -> Option<Tick> {
        *self.sectors.get(self.sector_of(point))?
    }

    /// Every enemy believed to live.
    pub fn enemies(&self) -> impl Iterator<Item = &Sighting> {
        self.sightings.iter()
    }

    pub fn enemy(&self, id: UnitId) -> Option<&Sighting> {
        self.sightings.binary_search_by_key(&id, |it| it.unit.id).ok().map(|index| &self.sightings[index])
    }

    /// Whether the sector that holds `point`, or one beside it, was in sight at the last look round.
    pub fn is_watched(&self, point: Point) -> bool {
        let sector = self.sector_of(point);
        let is_seen = |sector| self.sectors.get(sector) == Some(&Some(self.looked));
        is_seen(sector) || sector.neighbours4().into_iter().any(is_seen)
    }

    /// Takes back what an earlier build knew of the enemy.
    pub fn recall(&mut self, mut sightings: Vec<Sighting>) {
        sightings.sort_by_key(|sighting| sighting.unit.id);
        self.sightings = sightings;
    }
}

pub(super) fn eyes(start: &Start, observation: &Observation) -> Vec<Eye> {
    let watching = |unit: &&Unit| unit.owner.is_some() && !start.is_enemy(unit.owner) && !unit.absent;
    let eye = |unit: &Unit| {
        let kind = start.rules.kind(unit.kind);
        let half = kind.footprint.half_size();
        (unit.position, kind.sight + half.x.min(half.y))
    };
    observation.units.iter().filter(watching).filter(|unit| !unit.unfinished).map(eye).collect()
}
