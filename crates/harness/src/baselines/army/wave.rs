//! One body of attackers. It marches in bounds so as to arrive together, fights what it meets, and takes buildings.

use std::collections::BTreeSet;

use fieldcraft_game::{Stance, Tick, Unit, UnitId};
use fieldcraft_raster::Point;
use fieldcraft_routes::Router;
use serde::{Deserialize, Serialize};

use super::fight::{engage, is_healer, tend};
use super::search;
use super::siege::{self, Objective};
use crate::baselines::pick::{is_within, nearest};
use crate::baselines::turn::Turn;

/// A wave withdraws from an enemy that is so many times as strong.
const HOPELESS_ODDS: f64 = 1.5;
/// The length of one bound of a march, in spans.
const BOUND: f64 = 2.0;
/// The share of a wave that must have come up before the next bound.
const QUORUM: f64 = 0.75;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Wave {
    units: BTreeSet<UnitId>,
    /// The position of its middle member.
    core: Point,
    march: Option<March>,
    withdrawal: Option<Withdrawal>,
    /// Where it last saw an enemy that it has not caught.
    trail: Option<Point>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct March {
    goal: Point,
    /// Where each bound ends, the present one last.
    halts: Vec<Point>,
    /// When stragglers are no longer waited for.
    deadline: Option<Tick>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Withdrawal {
    to: Point,
    deadline: Tick,
    is_beaten: bool,
}

pub(super) enum Fate {
    Out,
    Home,
    Beaten,
}

impl Wave {
    pub fn new(units: BTreeSet<UnitId>) -> Self {
        Self { units, core: Point::default(), march: None, withdrawal: None, trail: None }
    }

    pub fn is_attacking(&self) -> bool {
        self.withdrawal.is_none()
    }

    pub fn can_absorb(&self, other: &Self, turn: &Turn) -> bool {
        self.is_attacking() && other.is_attacking() && is_within(self.core, other.core, 1.5 * turn.roles.span)
    }

    pub fn absorb(&mut self, mut other: Self) {
        self.units.append(&mut other.units);
    }

    /// Turns back to a `breach` at home, unless the enemy's home is nearer.
    pub fn consider_recall(&mut self, breach: Point, turn: &Turn) {
        if self.is_attacking() && self.core.distance(breach) < self.core.distance(turn.atlas.enemy_home()) {
            self.withdraw(breach, false, turn);
        }
    }

    fn withdraw(&mut self, to: Point, is_beaten: bool, turn: &Turn) {
        let deadline = turn.seen.tick + (2.0 * turn.roles.horizon) as Tick;
        self.withdrawal = Some(Withdrawal { to, deadline, is_beaten });
    }

    /// A wave that `is_desperate` will not be joined by a larger one, so it takes any odds.
    pub fn run(&mut self, turn: &mut Turn, is_desperate: bool) -> Fate {
        let members: Vec<_> = turn.own.iter().copied().filter(|unit| self.units.contains(&unit.id)).collect();
        self.units = members.iter().map(|unit| unit.id).collect();
        let Some(core) =
            middle(&members).filter(|_| members.iter().any(|it| turn.roles.is_soldier[it.kind.0]))
        else {
            return Fate::Beaten;
        };
        self.core = core;
        let home = turn.atlas.home.unwrap_or(core);
        if self.is_attacking() && !is_desperate && self.is_outmatched(home, turn) {
            self.withdraw(home, true, turn);
        }
        match self.withdrawal {
            Some(it) if is_within(core, it.to, 1.5 * turn.roles.span) || turn.seen.tick > it.deadline => {
                return if it.is_beaten { Fate::Beaten } else { Fate::Home };
            }
            Some(it) => {
                let stance = if it.is_beaten { Stance::Press } else { Stance::Engage };
                members.iter().for_each(|unit| turn.send(unit, it.to, stance));
            }
            None => self.attack(&members, is_desperate, turn),
        }
        members.iter().for_each(|unit| turn.draft(unit));
        Fate::Out
    }

    fn is_outmatched(&self, home: Point, turn: &Turn) -> bool {
        let is_here = |unit: &&Unit| {
            turn.roles.is_soldier[unit.kind.0] && is_within(unit.position, self.core, 2.0 * turn.roles.span)
        };
        let [ours, theirs] =
            [&turn.own, &turn.foes].map(|side| turn.power(side.iter().copied().filter(is_here)));
        theirs > HOPELESS_ODDS * ours && !is_within(self.core, home, 2.0 * turn.roles.span)
    }

    fn attack(&mut self, members: &[&Unit], is_desperate: bool, turn: &mut Turn) {
        let mut objective = siege::choose(members, self.core, turn);
        objective.iter_mut().for_each(|objective| objective.is_feasible |= is_desperate);
        let keeps_clear = objective.as_ref().is_some_and(|objective| !objective.is_feasible);
        let foes: Vec<_> = (turn.foes.iter().copied())
            .filter(|foe| {
                !turn.atlas.is_shunned(foe.id) && members.iter().any(|unit| turn.can_hit(unit, foe))
            })
            .filter(|foe| !keeps_clear || !turn.atlas.is_under_guns(turn.rules, foe.position, 0.0))
            .collect();
        let free: Vec<_> = members
            .iter()
            .copied()
            .filter(|unit| !self.fight(unit, members, &foes, &objective, turn))
            .collect();

        let quarry = foes.iter().copied().filter(|foe| turn.rules.aim.is_vital(turn.kind(foe)));
        let lost_trail = self.trail.filter(|&at| turn.atlas.last_look(at) != Some(turn.seen.tick));
        self.trail = nearest(quarry, self.core).map(|foe| foe.position).or(lost_trail);
        let goal = match &objective {
            Some(it) if it.is_feasible => Some(it.building.position),
            Some(it) => Some(it.building.position.towards(self.core, it.standoff(turn))),
            None => self.trail.or_else(|| search::likely_home(turn)),
        };
        match goal {
            Some(goal) => {
                let halt = self.next_halt(goal, members, turn);
                for unit in free {
                    let is_escort = is_healer(turn.kind(unit)) && halt == goal;
                    turn.send(unit, if is_escort { self.core } else { halt }, Stance::Engage);
                }
            }
            None => search::sweep(&free, turn),
        }
    }

    /// Gives `unit` something to fight, if there is anything near. Says whether it did.
    fn fight(
        &self,
        unit: &Unit,
        members: &[&Unit],
        foes: &[&Unit],
        objective: &Option<Objective>,
        turn: &mut Turn,
    ) -> bool {
        if is_healer(turn.kind(unit)) {
            return tend(unit, members, turn);
        }
        let (span, objective) = (turn.roles.span, objective.as_ref().filter(|it| it.is_feasible));
        if turn.roles.is_siege[unit.kind.0] && objective.is_some_and(|it| it.assault(unit, turn)) {
            return true;
        }
        let is_worth_a_fight = |foe: &&Unit| {
            let is_soldier = turn.roles.is_soldier[foe.kind.0];
            let reach = if is_soldier || objective.is_none() { span } else { span / 2.0 };
            (is_within(foe.position, unit.position, reach)
                || (is_soldier && is_within(foe.position, self.core, span)))
                && turn.can_hit(unit, foe)
        };
        let near = || foes.iter().copied().filter(is_worth_a_fight);
        let soldier = nearest(near().filter(|foe| turn.roles.is_soldier[foe.kind.0]), unit.position);
        match soldier.or_else(|| nearest(near(), unit.position)) {
            Some(foe) => {
                engage(unit, foe, turn);
                true
            }
            None => objective.is_some_and(|it| it.assault(unit, turn)),
        }
    }

    /// Where the present bound towards `goal` ends.
    fn next_halt(&mut self, goal: Point, members: &[&Unit], turn: &Turn) -> Point {
        let span = turn.roles.span;
        if is_within(goal, self.core, BOUND * span) {
            self.march = None;
            return goal;
        }
        let is_astray = |march: &March| {
            let is_blocked = march.halts.last().is_some_and(|halt| !turn.atlas.reachable[halt.cell()]);
            is_blocked || !is_within(march.goal, goal, BOUND * span)
        };
        self.march.take_if(|march| is_astray(march));
        let march = self.march.get_or_insert_with(|| March::plan(self.core, goal, turn));
        let Some(&halt) = march.halts.last() else { return goal };
        let slowest = members.iter().map(|unit| turn.kind(unit).speed).fold(f64::MAX, f64::min);
        let patience = (1.5 * (self.core.distance(halt) + span) / slowest).min(4.0 * turn.roles.horizon);
        let deadline = *march.deadline.get_or_insert(turn.seen.tick + patience as Tick);
        let spread = span / 2.0 + turn.roles.alley * (members.len() as f64).sqrt() / 3.0;
        let arrived = members.iter().filter(|unit| is_within(unit.position, halt, spread)).count();
        if arrived as f64 >= QUORUM * members.len() as f64 || turn.seen.tick > deadline {
            march.halts.pop();
            march.deadline = None;
        }
        march.halts.last().copied().unwrap_or(goal)
    }
}

impl March {
    /// With no known way there are no halts, and each unit tries for itself.
    fn plan(from: Point, goal: Point, turn: &Turn) -> Self {
        let (atlas, span) = (turn.atlas, turn.roles.span);
        let route = Router::new(&atlas.reachable).route(atlas.footing(from, span), atlas.footing(goal, span));
        let points = route.ok().flatten().map(|route| route.points).unwrap_or_default();
        let (mut halts, mut to_next) = (Vec::new(), span);
        for leg in points.windows(2) {
            let length = leg[0].distance(leg[1]);
            while to_next < length {
                halts.push(atlas.footing(leg[0].towards(leg[1], to_next), span));
                to_next += BOUND * span;
            }
            to_next -= length;
        }
        halts.retain(|&halt| atlas.reachable[halt.cell()] && !is_within(halt, goal, span));
        halts.reverse();
        Self { goal, halts, deadline: None }
    }
}

/// The position of the one of `units` that is nearest to their median.
fn middle(units: &[&Unit]) -> Option<Point> {
    let median = |axis: fn(&Point) -> f64| {
        let mut values: Vec<_> = units.iter().map(|unit| axis(&unit.position)).collect();
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    };
    let centre = Point::new(median(|point| point.x)?, median(|point| point.y)?);
    nearest(units.iter().copied(), centre).map(|unit| unit.position)
}
