//! The driver for engines in which units are discs that move freely, block each other and fire on the move.
//!
//! Each tick has three stages. Every unit's task becomes a wish (`march`, `gather`, `produce`, `fight`, which find
//! their way with `trip`); `traffic` turns the wishes into steps that meet nothing; and `fire` shares out the
//! shots, knowing where everyone will be.

mod agent;
mod buckets;
mod detour;
mod fight;
mod fire;
mod gather;
mod map;
mod march;
mod produce;
mod scene;
mod shape;
mod steer;
mod tasks;
mod traffic;
mod trip;

use fieldcraft_game::{Action, Kind, Observation, Order, Report, Start, Status, Step, Task, Unit};
use fieldcraft_raster::{Grid, Point};
use serde::{Deserialize, Serialize};

use self::agent::{Agent, Progress, Wish};
use self::fire::Volley;
use self::map::Map;
use self::scene::Scene;
use self::shape::SLACK;
use crate::Driver;

/// Carries out orders where movement is continuous: routing, traffic, gathering, building and combat.
///
/// A unit gets at most two steps a tick, one for its legs and one for its weapon. The engine is expected to move
/// units before it fires their shots, and to drop a blocked move without complaint. A driver that is saved with
/// serde and loaded again goes on exactly as it would have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ContinuousDriver {
    /// Without the ground and the disclosed units, which are in `map`.
    start: Start,
    /// The kinds with the first `upgrades` of the player's upgrades applied.
    own_kinds: Vec<Kind>,
    upgrades: usize,
    map: Map,
    /// One for each of the player's units, in order of id.
    agents: Vec<Agent>,
    /// The tick that was taken in last.
    tick: Option<fieldcraft_game::Tick>,
}

impl ContinuousDriver {
    /// A driver for the player that `start` names.
    pub fn new(start: &Start) -> Self {
        let mut brief =
            Start::new(start.rules.clone(), Grid::from_fn(0, 0, |cell| start.ground[cell]), start.player, 0);
        brief.teams.clone_from(&start.teams);
        let own_kinds = start.rules.kinds.clone();
        Self { start: brief, own_kinds, upgrades: 0, map: Map::new(start), agents: Vec::new(), tick: None }
    }

    fn take_in(&mut self, seen: &Observation) {
        if self.tick.replace(seen.tick) == Some(seen.tick) && self.is_in_step(seen) {
            return;
        }
        self.map.update(&self.start.rules, self.start.player, seen);
        if self.upgrades != seen.upgrades.len() {
            self.apply_upgrades(seen);
        }
        let player = Some(self.start.player);
        self.agents.retain(|agent| seen.unit(agent.id).is_some_and(|unit| unit.owner == player));
        for (number, (index, unit)) in
            seen.units.iter().enumerate().filter(|(_, unit)| unit.owner == player).enumerate()
        {
            if self.agents.get(number).is_none_or(|agent| agent.id != unit.id) {
                self.agents.insert(number, Agent { id: unit.id, ..Agent::default() });
            }
            let agent = &mut self.agents[number];
            let dropped = is_doing(unit, |action| matches!(action, Action::Move { .. }))
                && unit.velocity == Point::default();
            agent.bumps = if dropped { agent.bumps + 1 } else { 0 };
            agent.index = index;
        }
    }

    fn is_in_step(&self, seen: &Observation) -> bool {
        self.agents.iter().all(|agent| seen.units.get(agent.index).is_some_and(|unit| unit.id == agent.id))
    }

    fn apply_upgrades(&mut self, seen: &Observation) {
        self.upgrades = seen.upgrades.len();
        self.own_kinds.clone_from(&self.start.rules.kinds);
        for upgrade in seen.upgrades.iter().filter_map(|id| self.start.rules.upgrades.get(id.0)) {
            for kind in &upgrade.applies_to {
                let Kind { weapon, modes, .. } = &mut self.own_kinds[kind.0];
                for weapon in modes.iter_mut().map(|mode| &mut mode.weapon).chain([weapon]).flatten() {
                    weapon.min_damage += upgrade.damage;
                    weapon.max_damage += upgrade.damage;
                    weapon.range += upgrade.range;
                }
            }
        }
    }
}

impl Driver for ContinuousDriver {
    fn review(&mut self, observation: &Observation) -> Vec<Report> {
        self.take_in(observation);
        let mut reports = Vec::with_capacity(self.agents.len());
        for agent in &mut self.agents {
            let status = match (agent.progress.outcome, &agent.task) {
                (Some(outcome), _) => outcome,
                (None, Some(task)) if agent.progress.paid => {
                    produce::status_when_paid(task, &observation.units[agent.index], observation)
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
        reports
    }

    fn act(&mut self, observation: &Observation, orders: &[Order]) -> Vec<Step> {
        self.take_in(observation);
        for order in orders {
            if let Ok(number) = self.agents.binary_search_by_key(&order.unit, |agent| agent.id) {
                self.agents[number].assign(&order.task);
            }
        }
        let scene = Scene::new(&self.start, &self.own_kinds, &self.map, observation);
        let wishes = tasks::wishes(&mut self.agents, &scene);
        let moves = traffic::choose_steps(&mut self.agents, &wishes, &scene);
        let shots = choose_shots(&mut self.agents, &wishes, &moves, &scene);
        let mut steps = Vec::with_capacity(self.agents.len());
        for ((agent, wish), shot) in self.agents.iter().zip(wishes).zip(shots) {
            let legs = step_for_legs(&scene.units[agent.index], wish, moves[agent.index], shot.is_some());
            steps.extend(legs.into_iter().chain(shot).map(|action| Step::new(agent.id, action)));
        }
        steps
    }
}

fn is_doing(unit: &Unit, test: impl Fn(&Action) -> bool) -> bool {
    unit.activity.as_ref().is_some_and(|activity| test(&activity.action))
}

/// Each agent's shot. Splash is placed first, so that single shots can finish off what it leaves.
fn choose_shots(
    agents: &mut [Agent],
    wishes: &[Wish],
    moves: &[Point],
    scene: &Scene,
) -> Vec<Option<Action>> {
    let mut volley = Volley::new(scene, moves);
    let mut shots = vec![None; agents.len()];
    for splash in [true, false] {
        for ((agent, wish), shot) in agents.iter_mut().zip(wishes).zip(&mut shots) {
            let unit = &scene.units[agent.index];
            let Some(weapon) = scene.weapon(agent.index).filter(|weapon| (weapon.splash > 0.0) == splash)
            else {
                continue;
            };
            if unit.cooldown > 0 || produce::is_occupied(unit) || matches!(wish, Wish::Do(_)) {
                continue;
            }
            let ordered = match agent.task {
                Some(Task::Attack { target }) => scene.index_of(target),
                _ => None,
            };
            *shot = volley.aim(agent.index, weapon, ordered);
            if shot.is_some() {
                agent.last_target = scene.tick;
            }
        }
    }
    shots
}

fn step_for_legs(unit: &Unit, wish: Wish, step: Point, fires: bool) -> Option<Action> {
    // The engine keeps to its last step until it is told otherwise.
    let stale = |action: &Action| match action {
        Action::Move { .. } | Action::Gather { .. } => true,
        Action::AttackGround { .. } => !fires,
        _ => false,
    };
    match wish {
        Wish::Do(action) => Some(action),
        Wish::Busy => None,
        _ if step.length() > SLACK => Some(Action::Move { to: unit.position + step }),
        _ => is_doing(unit, stale).then_some(Action::Stop),
    }
}
