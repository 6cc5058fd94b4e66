//! The driver for engines in which units are discs that move freely, block each other and fire on the move.
//!
//! Each tick has three stages. Every unit's task becomes a wish (`tasks` hands it to `march`, `gather`, `build`,
//! `produce`, `support` or `fight`, which find their way with `trip`); `traffic` turns the wishes into steps that
//! meet nothing; and `fire` shares out the shots, knowing where everyone will be.
//!
//! Lengths are in bodies and times in beats, which `scale` takes from the rules.

mod agent;
mod berth;
mod build;
mod cruise;
mod detour;
mod fight;
mod fire;
mod foe;
mod gather;
mod lore;
mod map;
mod march;
mod produce;
mod scale;
mod scene;
mod shape;
mod siege;
mod steer;
mod support;
mod tasks;
mod traffic;
mod trip;

use fieldcraft_game::{
    Action, Observation, Order, Report, Skills, Start, Status, Step, Task, Tick, Unit, UnitId,
};
use fieldcraft_raster::{Grid, Point};
use serde::{Deserialize, Serialize};

use self::agent::{Agent, Progress, Wish};
use self::fire::Volley;
use self::lore::Lore;
use self::map::{Map, Watch};
use self::scene::Scene;
use self::shape::SLACK;
use crate::Driver;

/// How much a [`ContinuousDriver`] does for its player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Conduct {
    /// All that it can.
    #[default]
    Skilled,
    /// What an ordinary engine does. Units find their way, work, and fire at the nearest enemy. They do not kite,
    /// share out targets, keep time or change mode to suit a fight.
    Plain,
}

impl Conduct {
    /// What units then do by themselves.
    pub fn skills(self) -> Skills {
        let (mut skills, is_skilled) = (Skills::default(), self == Self::Skilled);
        (skills.finds_paths, skills.picks_targets) = (true, true);
        (skills.finds_next_deposit, skills.heals) = (true, true);
        (skills.keeps_time, skills.focuses_fire, skills.kites) = (is_skilled, is_skilled, is_skilled);
        skills
    }
}

/// Carries out orders where movement is continuous: routing, traffic, gathering, building and combat.
///
/// A unit gets at most two steps a tick, one for its legs and one for its weapon. The engine is expected to move
/// units before it fires their shots, and to drop a blocked move without complaint. A driver that is saved with
/// serde and loaded again goes on exactly as it would have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ContinuousDriver {
    /// Without the ground and the disclosed units, which are in `map`.
    start: Start,
    #[serde(default)]
    conduct: Conduct,
    map: Map,
    /// One for each of the player's units, in order of id.
    agents: Vec<Agent>,
    /// The units that have turned into what they were told to make, until that has been reported.
    #[serde(default)]
    used_up: Vec<UnitId>,
    /// The tick that was taken in last.
    tick: Option<Tick>,
    #[serde(skip)]
    lore: Option<Lore>,
    /// Where each unit of that tick's scene is in its observation, and how long the observation is.
    #[serde(skip)]
    cast: (Vec<usize>, usize),
}

impl ContinuousDriver {
    /// A skilled driver for the player that `start` names.
    pub fn new(start: &Start) -> Self {
        Self::with_conduct(start, Conduct::Skilled)
    }

    /// A driver whose units behave as `conduct` says.
    pub fn with_conduct(start: &Start, conduct: Conduct) -> Self {
        let mut brief =
            Start::new(start.rules.clone(), Grid::from_fn(0, 0, |cell| start.ground[cell]), start.player, 0);
        brief.teams.clone_from(&start.teams);
        Self {
            start: brief,
            conduct,
            map: Map::new(start),
            agents: Vec::new(),
            used_up: Vec::new(),
            tick: None,
            lore: None,
            cast: Default::default(),
        }
    }

    /// Brings the map and the agents up to date, unless they are, and gives the units of the scene.
    fn take_in<'a>(&mut self, seen: &'a Observation) -> Vec<&'a Unit> {
        if self.tick.replace(seen.tick) == Some(seen.tick) && self.is_in_step(seen) {
            return self.cast.0.iter().map(|&index| &seen.units[index]).collect();
        }
        let (rules, player) = (&self.start.rules, self.start.player);
        self.lore.take_if(|lore| lore.upgrades != seen.upgrades.len());
        let lore = self.lore.get_or_insert_with(|| Lore::new(rules, &seen.upgrades));
        let is_in_scene = |unit: &Unit| unit.owner.is_some() || rules.kind(unit.kind).is_mobile();
        self.cast.0.clear();
        self.cast.0.extend((0..seen.units.len()).filter(|&index| is_in_scene(&seen.units[index])));
        self.cast.1 = seen.units.len();
        let units: Vec<_> = self.cast.0.iter().map(|&index| &seen.units[index]).collect();
        self.map.update(&Watch { rules: &lore.own, scale: lore.scale, player, units: &units }, seen);
        self.muster(&units);
        units
    }

    fn is_in_step(&self, seen: &Observation) -> bool {
        let (cast, length) = &self.cast;
        self.lore.is_some()
            && *length == seen.units.len()
            && self.agents.iter().all(|agent| seen.units[cast[agent.index]].id == agent.id)
    }

    /// Makes the agents match the player's own among `units`.
    fn muster(&mut self, units: &[&Unit]) {
        let player = Some(self.start.player);
        let mut number = 0;
        for (index, unit) in units.iter().enumerate().filter(|(_, unit)| unit.owner == player) {
            while self.agents.get(number).is_some_and(|agent| agent.id < unit.id) {
                self.dismiss(number);
            }
            if self.agents.get(number).is_none_or(|agent| agent.id != unit.id) {
                self.agents.insert(number, Agent { id: unit.id, ..Agent::default() });
            }
            let agent = &mut self.agents[number];
            let dropped = is_doing(unit, |action| matches!(action, Action::Move { .. }))
                && unit.velocity == Point::default();
            agent.bumps = if dropped { agent.bumps + 1 } else { 0 };
            agent.index = index;
            number += 1;
        }
        while number < self.agents.len() {
            self.dismiss(number);
        }
    }

    fn dismiss(&mut self, number: usize) {
        let agent = self.agents.remove(number);
        self.used_up.extend(produce::is_used_up(&agent, &self.start.rules).then_some(agent.id));
    }
}

impl Driver for ContinuousDriver {
    fn skills(&self) -> Skills {
        self.conduct.skills()
    }

    fn review(&mut self, observation: &Observation) -> Vec<Report> {
        let units = self.take_in(observation);
        let mut reports = Vec::with_capacity(self.agents.len());
        for agent in &mut self.agents {
            let status = match (agent.progress.outcome, &agent.task) {
                (Some(outcome), _) => outcome,
                (None, Some(_)) if agent.progress.paid => {
                    produce::status_when_paid(agent, units[agent.index], &self.start.rules, observation)
                }
                (None, Some(_)) => Status::Running,
                (None, None) => continue,
            };
            if !matches!(status, Status::Running | Status::Paid) {
                (agent.task, agent.trip) = (None, None);
                agent.progress = Progress { rest: agent.progress.rest, ..Progress::default() };
            }
            reports.push(Report::new(agent.id, status));
        }
        for unit in self.used_up.drain(..) {
            reports.insert(
                reports.partition_point(|report| report.unit < unit),
                Report::new(unit, Status::Done),
            );
        }
        reports
    }

    fn act(&mut self, observation: &Observation, orders: &[Order]) -> Vec<Step> {
        let units = self.take_in(observation);
        let Some(lore) = &self.lore else { return Vec::new() };
        for order in orders {
            if let Ok(number) = self.agents.binary_search_by_key(&order.unit, |agent| agent.id) {
                self.agents[number].assign(&order.task);
            }
        }
        let scene =
            Scene::new((&self.start, lore, &self.map), observation, &units, self.conduct == Conduct::Plain);
        let prizes = prizes(&self.agents);
        let wishes = tasks::wishes(&mut self.agents, &prizes, &scene);
        let moves = traffic::choose_steps(&mut self.agents, &wishes, &scene);
        let shots = choose_shots(&mut self.agents, &wishes, Volley::new(&scene, &moves, &prizes), &scene);
        let mut steps = Vec::with_capacity(self.agents.len());
        for ((agent, wish), shot) in self.agents.iter().zip(wishes).zip(shots) {
            let legs = match (wish, agent.progress.cruise) {
                (Wish::Walk(_), Some(to)) => Some(Action::Move { to }),
                (wish, _) => {
                    step_for_legs(units[agent.index], wish, moves[agent.index], shot.is_some(), &prizes)
                }
            };
            if let Some(action) = legs {
                steps.push(Step::new(agent.id, action));
            }
            if let Some(action) = shot {
                steps.push(Step::new(agent.id, action));
            }
        }
        // These two move units, which must not spoil a step that was chosen for where they stood.
        let lateness = |step: &Step| match step.action {
            Action::Produce { at: Some(_), .. } => 1,
            Action::Leave => 2,
            _ => 0,
        };
        if !steps.is_sorted_by_key(lateness) {
            steps.sort_by_key(lateness);
        }
        steps
    }
}

#[inline]
fn is_doing(unit: &Unit, test: impl Fn(&Action) -> bool) -> bool {
    unit.activity.as_ref().is_some_and(|activity| test(&activity.action))
}

/// What `agents` have been told to capture.
fn prizes(agents: &[Agent]) -> Vec<UnitId> {
    let mut prizes = Vec::new();
    for agent in agents {
        if let Some(Task::Capture { target }) = agent.task
            && !prizes.contains(&target)
        {
            prizes.push(target);
        }
    }
    prizes
}

/// Each agent's shot. Splash is placed first, so that single shots can finish off what it leaves.
fn choose_shots(
    agents: &mut [Agent],
    wishes: &[Wish],
    mut volley: Volley,
    scene: &Scene,
) -> Vec<Option<Action>> {
    let is_ready = |&number: &usize| {
        let (agent, unit) = (&agents[number], scene.units[agents[number].index]);
        unit.cooldown == 0
            && !matches!(wishes[number], Wish::Do(_))
            && !unit.absent
            && scene.weapons(agent.index).next().is_some()
            && !produce::is_occupied(unit)
    };
    let mut ready: Vec<_> = (0..agents.len()).filter(is_ready).collect();
    ready.sort_by_key(|&number| volley.mortar(agents[number].index).is_none());
    let mut shots = vec![None; agents.len()];
    for number in ready {
        let agent = &mut agents[number];
        let ordered = match (&agent.task, agent.progress.source) {
            (&Some(Task::Attack { target }), _) => scene.index_of(target),
            (_, Some(source)) if !matches!(wishes[number], Wish::Busy) => source.as_prey(scene),
            _ => None,
        };
        shots[number] = volley.aim(agent.index, ordered);
        if shots[number].is_some() {
            agent.last_target = scene.tick;
        }
    }
    shots
}

fn step_for_legs(unit: &Unit, wish: Wish, step: Point, fires: bool, prizes: &[UnitId]) -> Option<Action> {
    // The engine keeps to its last step until it is told otherwise.
    let is_stale = |action: &Action| match action {
        Action::Move { .. } | Action::Gather { .. } => true,
        Action::Repair { .. } | Action::Heal { .. } | Action::Capture { .. } => true,
        Action::AttackGround { .. } => !fires,
        Action::Attack { target } => !fires && prizes.contains(target),
        _ => false,
    };
    match wish {
        Wish::Do(action) => Some(action),
        Wish::Busy | Wish::Cruise => None,
        _ if step.dot(step) > SLACK * SLACK => Some(Action::Move { to: unit.position + step }),
        _ => is_doing(unit, is_stale).then_some(Action::Stop),
    }
}
