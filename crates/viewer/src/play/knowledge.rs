//! What the person has seen so far: the ground, who holds it, and what stands still on it.

use std::collections::BTreeMap;

use fieldcraft::arena::Arena;
use fieldcraft::game::{Footprint, Ground, KindId, Observation, PlayerId, Rules, Unit, UnitId};
use fieldcraft::raster::{Rect, line_cells};
use fieldcraft::{Grid, Point};
use serde::{Deserialize, Serialize};

use super::{OURS, PERSON};

/// Seeds in a sunflower lie this many radians apart, and these many radii times the root of their number from its middle.
const GOLDEN_ANGLE: f64 = 2.399_963;
const SPREAD: f64 = 1.4;

#[derive(Serialize, Deserialize)]
pub struct Knowledge {
    ground: Grid<Ground>,
    holders: Grid<Option<PlayerId>>,
    /// The deposits and buildings of others, as they were last seen.
    pub landmarks: BTreeMap<UnitId, Unit>,
    /// These count the changes to the first two, and to which landmarks there are.
    pub ground_revision: u64,
    pub landmark_revision: u64,
}

impl Knowledge {
    pub fn new(arena: &Arena) -> Self {
        let ground = arena.start(PERSON).ground;
        let holders = ground.map(|_| None);
        let mut knowledge =
            Self { ground, holders, landmarks: BTreeMap::new(), ground_revision: 0, landmark_revision: 0 };
        knowledge.take_in(arena, &arena.observe(PERSON));
        knowledge
    }

    pub fn take_in(&mut self, arena: &Arena, seen: &Observation) {
        let (rules, teams) = (arena.rules(), arena.teams());
        seen.revealed.iter().for_each(|&(cell, ground)| self.ground[cell] = ground);
        seen.territory.iter().for_each(|&(cell, holder)| self.holders[cell] = holder);
        self.ground_revision += u64::from(!seen.revealed.is_empty() || !seen.territory.is_empty());
        let is_friend = |unit: &Unit| unit.owner.is_some_and(|owner| teams[owner.0] == OURS);
        for unit in seen.units.iter().filter(|unit| !rules.kind(unit.kind).is_mobile() && !is_friend(unit)) {
            self.landmark_revision += u64::from(self.landmarks.insert(unit.id, unit.clone()).is_none());
        }
        let is_watched = |at: Point| {
            let mut friends = seen.units.iter().filter(|unit| is_friend(unit) && !unit.absent);
            friends.any(|unit| unit.position.distance(at) < rules.kind(unit.kind).sight - 1.0)
        };
        let count = self.landmarks.len();
        self.landmarks.retain(|&id, old| match seen.unit(id) {
            Some(now) => !is_friend(now),
            None => arena.unit(id).is_some() || !is_watched(old.position),
        });
        self.landmark_revision += u64::from(self.landmarks.len() < count);
    }

    pub fn covers(&self, at: Point) -> bool {
        self.ground.contains(at.cell())
    }

    /// The `index`th of the spots, in rings round `at`, on which a crowd of `kind` stands without overlapping.
    /// It is `at` itself if the ground between is known to be closed.
    pub fn spot_round(&self, at: Point, index: usize, rules: &Rules, kind: KindId) -> Point {
        let (turn, reach) = (GOLDEN_ANGLE * index as f64, SPREAD * (index as f64).sqrt());
        let spot =
            at + Point::new(libm::cos(turn), libm::sin(turn)) * (reach * rules.kind(kind).footprint.radius());
        let is_open = |ground| ground == Ground::Unknown || rules.speed_on(kind, ground) > 0.0;
        let way = line_cells(at, spot, self.ground.bounds());
        if self.covers(spot) && way.into_iter().all(|cell| is_open(self.ground[cell])) { spot } else { at }
    }

    /// For each cell: 0 if it was never seen, 1 if nobody holds it, and else 2 more than its holder's number.
    pub fn plane(&self) -> Vec<u8> {
        let code = |(ground, holder): (&Ground, &Option<PlayerId>)| match ground {
            Ground::Unknown => 0,
            _ => holder.map_or(1, |holder| 2 + holder.0 as u8),
        };
        self.ground.values().iter().zip(self.holders.values()).map(code).collect()
    }

    /// What is known to speak against a `kind` at `at`; empty if nothing does.
    pub fn site_fault(&self, arena: &Arena, seen: &Observation, kind: KindId, at: Point) -> &'static str {
        let rules = arena.rules();
        let Some(building) = rules.kinds.get(kind.0).filter(|_| self.covers(at)) else {
            return "that is off the map";
        };
        let cell = Footprint::Rectangle { width: 1.0, height: 1.0 };
        let half = building.footprint.half_size();
        let mut under = Rect::around([(at - half).cell(), (at + half).cell()])
            .cells()
            .filter(|it| building.footprint.gap(at, cell, it.centre()) < 0.0)
            .map(|it| self.ground.get(it).copied().unwrap_or(Ground::Wall));
        let known = seen.units.iter().chain(self.landmarks.values());
        let is_in_the_way = |unit: &Unit| {
            let other = rules.kind(unit.kind);
            !other.is_mobile()
                && !building.site.on.contains(&unit.kind)
                && building.footprint.gap(at, other.footprint, unit.position) < 0.0
        };
        if let Some(ground) = under.find(|&it| it == Ground::Unknown || !rules.may_build_on(kind, it)) {
            if ground == Ground::Unknown {
                "that ground is unexplored"
            } else {
                "the ground does not suit it"
            }
        } else if known.clone().any(is_in_the_way) {
            "something stands there"
        } else if !building.site.territory.allows(PERSON, self.holders[at.cell()]) {
            "it may not stand on that side of the border"
        } else if !rules.suits_neighbours(kind, at, PERSON, known) {
            "it is too near to its like, or too far from what it needs"
        } else {
            ""
        }
    }
}
