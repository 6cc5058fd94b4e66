//! Everything that a commander may read on one tick.

use fieldcraft_game::{
    Kind, KindId, Observation, PlayerId, Rules, Skills, Start, Status, Tick, Unit, UnitId,
};
use fieldcraft_raster::Point;

use crate::doctrine::Doctrine;
use crate::pick::nearest;
use crate::world::World;
use crate::world::deposits::Deposits;
use crate::world::experience::Experience;
use crate::world::limits::Limits;
use crate::world::memory::{Memory, Sighting};
use crate::world::roles::Roles;
use crate::world::survey::Survey;

pub(crate) struct Situation<'a> {
    pub tick: Tick,
    pub player: PlayerId,
    pub rules: &'a Rules,
    /// The same, after our research.
    pub own_rules: &'a Rules,
    pub roles: &'a Roles,
    pub doctrine: &'a Doctrine,
    pub survey: &'a Survey,
    pub memory: &'a Memory,
    pub deposits: &'a Deposits,
    pub experience: &'a Experience,
    pub limits: &'a Limits,
    pub skills: Skills,
    pub observation: &'a Observation,
    /// The player's own units and buildings, in order of id.
    pub own: Vec<&'a Unit>,
    /// The oldest depot, or else the oldest building or unit.
    pub home: Point,
    /// In order of unit.
    statuses: Vec<(UnitId, Status)>,
    /// The units of either side that are on other landmasses, in order of id.
    elsewhere: Vec<UnitId>,
}

impl<'a> Situation<'a> {
    pub fn new(
        start: &'a Start,
        doctrine: &'a Doctrine,
        world: &'a World,
        observation: &'a Observation,
    ) -> Self {
        let World { roles, survey, memory, deposits, experience, limits, .. } = world;
        let rules = &start.rules;
        let own: Vec<&Unit> =
            observation.units.iter().filter(|unit| unit.owner == Some(start.player)).collect();
        let home = home_of(&own, rules);
        let mut statuses: Vec<_> =
            observation.reports.iter().map(|report| (report.unit, report.status)).collect();
        statuses.sort_by_key(|&(unit, _)| unit);
        Self {
            tick: observation.tick,
            player: start.player,
            rules,
            own_rules: world.own_rules(rules),
            deposits,
            experience,
            limits,
            skills: start.skills,
            roles,
            doctrine,
            survey,
            memory,
            observation,
            own,
            home,
            statuses,
            elsewhere: Vec::new(),
        }
    }

    /// The same, as if the units called `elsewhere` did not exist.
    pub fn without(mut self, mut elsewhere: Vec<UnitId>) -> Self {
        elsewhere.sort_unstable();
        self.own.retain(|unit| elsewhere.binary_search(&unit.id).is_err());
        Self { home: home_of(&self.own, self.rules), elsewhere, ..self }
    }

    fn is_here(&self, id: UnitId) -> bool {
        self.elsewhere.binary_search(&id).is_err()
    }

    pub fn kind(&self, unit: &Unit) -> &'a Kind {
        self.rules.kind(unit.kind)
    }

    /// A doctrine's time in ticks, and at least 1.
    pub fn ticks(&self, beats: f64) -> Tick {
        (beats * self.roles.beat).clamp(1.0, 1e9) as Tick
    }

    /// The same for the economy's long views.
    pub fn long_ticks(&self, beats: f64) -> f64 {
        (beats * self.roles.long_beat).clamp(1.0, 1e9).floor()
    }

    /// A doctrine's length in cells.
    pub fn spans(&self, spans: f64) -> f64 {
        spans * self.roles.span
    }

    /// From 0 for what is in sight to 1 for what was never `seen`.
    pub fn staleness(&self, seen: Option<Tick>) -> f64 {
        let settings = &self.doctrine.scouting;
        let age = |then: Tick| {
            f64::from(self.tick.saturating_sub(then)) / f64::from(self.ticks(settings.stale_beats))
        };
        seen.map_or(1.0, |then| settings.stale_share * age(then).min(1.0))
    }

    /// Whether no wall would stop a shot.
    pub fn can_fire(&self, from: Point, to: Point) -> bool {
        !self.rules.walls_block_fire || self.survey.router().is_clear(from, to, 0.0)
    }

    /// Whether we own anything that can make more units.
    pub fn can_grow(&self) -> bool {
        self.own.iter().any(|unit| self.roles.is_maker[unit.kind.0])
    }

    /// Whether it is a building that keeps its owner in the game.
    pub fn is_vital_building(&self, kind: &Kind) -> bool {
        kind.is_building() && self.rules.aim.is_vital(kind)
    }

    /// Whether one of our buildings will decay to the enemy, whoever guards it.
    pub fn is_forfeit(&self, building: &Unit) -> bool {
        let claims =
            |anchor: &Unit| anchor.position.distance(building.position) <= self.kind(anchor).territory;
        self.kind(building).decays()
            && self.enemies_where(Kind::is_anchor).any(|seen| claims(&seen.unit))
            && !self.own_where(Kind::is_anchor).any(claims)
    }

    /// All the enemy's soldiers that are not known to be dead, wherever they may be now.
    pub fn remembered_enemy_soldiers(&self) -> impl Iterator<Item = &'a Unit> {
        self.memory.enemies().map(|seen| &seen.unit).filter(|unit| self.roles.is_soldier(self.kind(unit)))
    }

    /// The stock that the host has left to us.
    pub fn stock(&self) -> impl Iterator<Item = f64> + Clone {
        let reserved = self.limits.reserved_stock.iter().chain(std::iter::repeat(&0));
        self.observation
            .stock
            .iter()
            .zip(reserved)
            .map(|(all, reserved)| f64::from(all.saturating_sub(*reserved)))
    }

    /// The known enemy building that is likeliest to be the middle of his base: the oldest that makes units.
    pub fn enemy_seat(&self) -> Option<Point> {
        let mut buildings = self.enemies_where(Kind::is_building).map(|seen| &seen.unit);
        buildings.find(|unit| self.roles.is_maker[unit.kind.0]).map(|unit| unit.position)
    }

    /// Whether `beats` have gone by since `then`.
    pub fn has_passed(&self, beats: f64, then: Tick) -> bool {
        self.tick.saturating_sub(then) >= self.ticks(beats)
    }

    pub fn unit(&self, id: UnitId) -> Option<&'a Unit> {
        self.observation.unit(id).filter(|_| self.is_here(id))
    }

    /// How the latest order of `unit` stands, if it has one.
    pub fn status(&self, unit: UnitId) -> Option<Status> {
        self.statuses.binary_search_by_key(&unit, |&(id, _)| id).ok().map(|index| self.statuses[index].1)
    }

    /// Own units and buildings that are finished and of a kind that `fits`.
    pub fn own_where(&self, fits: impl Fn(&Kind) -> bool) -> impl Iterator<Item = &'a Unit> {
        self.own.iter().copied().filter(move |unit| !unit.unfinished && fits(self.kind(unit)))
    }

    pub fn soldiers(&self) -> impl Iterator<Item = &'a Unit> {
        self.own_where(|kind| self.roles.is_soldier(kind))
    }

    /// As they were last seen, if they may still be there.
    pub fn enemy_soldiers(&self) -> impl Iterator<Item = &'a Unit> {
        self.enemies_where(|kind| self.roles.is_soldier(kind)).map(|seen| &seen.unit)
    }

    /// How many finished units of `kind` the player owns.
    pub fn count(&self, kind: KindId) -> usize {
        self.own.iter().filter(|unit| unit.kind == kind && !unit.unfinished).count()
    }

    /// Enemies of a kind that `fits`, and that may still be where they were last seen.
    pub fn enemies_where(&self, fits: impl Fn(&Kind) -> bool) -> impl Iterator<Item = &'a Sighting> {
        self.memory
            .enemies()
            .filter(move |seen| !seen.moved_on && fits(self.kind(&seen.unit)) && self.is_here(seen.unit.id))
    }

    /// The known enemy building nearest to home, or else the nearest known unit.
    pub fn enemy_home(&self) -> Option<Point> {
        let positions = |fits: fn(&Kind) -> bool| self.enemies_where(fits).map(|seen| seen.unit.position);
        nearest(self.home, positions(Kind::is_building), |&at| at)
            .or_else(|| nearest(self.home, positions(Kind::is_mobile), |&at| at))
    }

    /// Where an enemy who has not been found is likeliest to live.
    pub fn opposite_home(&self) -> Point {
        self.map_centre() * 2.0 - self.home
    }

    /// The middle of the map.
    pub fn map_centre(&self) -> Point {
        self.survey.ground().bounds().centre()
    }
}

fn home_of(own: &[&Unit], rules: &Rules) -> Point {
    let seat =
        own.iter().min_by_key(|unit| (!rules.kind(unit.kind).depot, rules.kind(unit.kind).is_mobile()));
    seat.map_or(Point::default(), |unit| unit.position)
}
