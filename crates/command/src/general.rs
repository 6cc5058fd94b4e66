//! The top of the chain of command: owns every part, and runs them in order each tick.

use fieldcraft_game::{Kind, Observation, Order, Player, Start, Tick, UnitId};
use fieldcraft_planner::Plan;
use fieldcraft_tactics::{Orders, TacticsError};
use serde::{Deserialize, Serialize};

use crate::checks::{StartError, check_start};
use crate::doctrine::Doctrine;
use crate::economy::{Form, Goal, PlanningError, Problem};
use crate::headquarters::{self, Headquarters};
use crate::instruction::{Instruction, InstructionError, MOST_STANDING};
use crate::journal::Entry;
use crate::judge::{Force, learning};
use crate::missions::assignment::{Assignment, Request};
use crate::world::World;
use crate::world::situation::Situation;

/// fieldcraft's AI for one side of one game.
///
/// It can be serialised between any two ticks. The same build then resumes to the same end, and any later one plays on
/// with all that it knew and was told.
#[derive(Clone, Debug)]
pub struct General {
    pub(crate) start: Start,
    pub(crate) doctrine: Doctrine,
    pub(crate) mind: Mind,
}

/// All that changes in a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mind {
    pub world: World,
    /// Never empty. Goals, plans and orders from outside go to the first.
    pub headquarters: Vec<Headquarters>,
    next_thought: Tick,
}

impl General {
    /// A general for the game that `start` describes, or what is wrong with that start.
    pub fn new(start: Start, doctrine: Doctrine) -> Result<Self, StartError> {
        check_start(&start)?;
        let mind =
            Mind { world: World::new(&start), headquarters: vec![Headquarters::default()], next_thought: 0 };
        Ok(Self { start, doctrine, mind })
    }

    /// Sets the economy to work on `goal`, in place of what the general's desires ask, until it is reached.
    pub fn pursue(&mut self, goal: Goal) -> Result<(), PlanningError> {
        goal.check(&self.start.rules)?;
        self.mind.headquarters[0].economy.pursue(goal);
        Ok(())
    }

    /// The planning problem of reaching `goal` from `observation`, the latest that this general decided on.
    pub fn problem(
        &self,
        observation: &Observation,
        goal: Goal,
        form: Form,
    ) -> Result<Problem, PlanningError> {
        goal.check(&self.start.rules)?;
        let situation = Situation::new(&self.start, &self.doctrine, &self.mind.world, observation);
        Ok(self.mind.headquarters[0].economy.problem(&situation, goal, form))
    }

    /// Carries out a plan for `problem` from any planner, from the next tick on.
    pub fn execute(&mut self, problem: Problem, plan: &Plan) -> Result<(), PlanningError> {
        self.mind.headquarters[0].economy.execute(&self.start.rules, problem, plan)
    }

    /// Has the army carry out a person's `orders`, in place of any earlier ones.
    ///
    /// Their times are ticks, counted from when the groups are formed. Units that they do not need stay under the
    /// general's command. Orders that are malformed or name a point off the map are refused, and change nothing.
    pub fn give_orders(&mut self, orders: Orders) -> Result<(), TacticsError> {
        self.mind.headquarters[0].army.give_orders(orders, &self.mind.world.survey, &self.start.rules)
    }

    /// Does as the host game says, from the next tick on. An instruction that does not fit the game changes nothing.
    pub fn instruct(&mut self, instruction: Instruction) -> Result<(), InstructionError> {
        let refuse = |cause: String| InstructionError { cause };
        instruction.fault(&self.start).map(refuse).map_or(Ok(()), Err)?;
        let (World { limits, survey, .. }, first) = (&mut self.mind.world, &mut self.mind.headquarters[0]);
        let is_full = |count: usize| {
            (count >= MOST_STANDING).then(|| refuse(format!("{count} of its sort stand already")))
        };
        let mut assign = |request: Request| {
            is_full(first.army.assignments.len()).map_or(Ok(()), Err)?;
            first.army.assignments.push(Assignment::new(request));
            Ok(())
        };
        match instruction {
            Instruction::ReserveUnits { units } => limits.reserved_units.extend(units),
            Instruction::ReleaseUnits { units } => {
                units.iter().for_each(|unit| _ = limits.reserved_units.remove(unit))
            }
            Instruction::ReserveStock { amounts } => limits.reserved_stock = amounts,
            Instruction::Goal { units, upgrades } => {
                let goal =
                    units.into_iter().fold(Goal::new(), |goal, (kind, total)| goal.with_units(kind, total));
                let goal = upgrades.into_iter().fold(goal, Goal::with_upgrade);
                return self.pursue(goal).map_err(|error| refuse(error.to_string()));
            }
            Instruction::ForbidKinds { kinds } => limits.forbidden_kinds.extend(kinds),
            Instruction::AllowKinds { kinds } => {
                kinds.iter().for_each(|kind| _ = limits.forbidden_kinds.remove(kind))
            }
            Instruction::ForbidArea { at, radius } => {
                is_full(limits.forbidden_areas.len()).map_or(Ok(()), Err)?;
                limits.forbidden_areas.push((at, radius));
                survey.fence((at, radius), 1);
            }
            Instruction::AllowArea { at } => {
                let lifted =
                    limits.forbidden_areas.extract_if(.., |(centre, radius)| centre.distance(at) <= *radius);
                lifted.for_each(|area| survey.fence(area, -1));
            }
            Instruction::Attack { at, by, units } => return assign(Request { at, holds: false, by, units }),
            Instruction::Hold { at, units } => return assign(Request { at, holds: true, by: None, units }),
            Instruction::CallOff { at } => {
                let ended = first
                    .army
                    .assignments
                    .extract_if(.., |it| at.is_none_or(|at| at.cell() == it.request.at.cell()));
                ended.for_each(|assignment| assignment.dismiss(&mut first.board));
                return Ok(());
            }
            Instruction::Difficulty { level } => {
                let names = Doctrine::built_in_names().collect::<Vec<_>>().join(", ");
                self.doctrine = Doctrine::built_in(&level)
                    .ok_or_else(|| refuse(format!("`{level}` is not one of {names}")))?;
            }
            Instruction::Run { scope } => limits.scope = scope,
        }
        self.mind.headquarters.iter_mut().for_each(|it| it.economy.heed_host());
        Ok(())
    }

    /// Whether it takes a `kind` for a worker, who belongs to the economy, and not for a soldier.
    pub fn is_worker(&self, kind: &Kind) -> bool {
        self.mind.world.roles.is_worker(kind)
    }

    /// Thinks by another `doctrine` from the next tick on.
    pub fn set_doctrine(&mut self, doctrine: Doctrine) {
        self.doctrine = doctrine;
    }

    /// The forecast of a fight in the open: how many times larger `theirs` would have to be for it to be even, from 0.1
    /// to 10. `observation` is the latest that this general decided on, and holds both.
    pub fn odds(&self, observation: &Observation, ours: &[UnitId], theirs: &[UnitId]) -> f64 {
        let situation = Situation::new(&self.start, &self.doctrine, &self.mind.world, observation);
        let force = |units: &[UnitId]| {
            Force::of(situation.rules, units.iter().filter_map(|&id| observation.unit(id)))
        };
        force(ours).odds(&force(theirs), &situation)
    }

    /// The entries from `tick` on that wait to be taken.
    pub fn journal_since(&self, tick: Tick) -> impl Iterator<Item = &Entry> {
        self.mind.headquarters.iter().map(|it| it.board.journal()).flat_map(move |journal| {
            &journal[journal.len() - journal.iter().rev().take_while(|entry| entry.tick >= tick).count()..]
        })
    }

    /// The journal's entries since the last call. Of over 20,000 that wait to be taken, the older half makes way
    /// for one entry that [counts them](crate::Detail::Dropped).
    pub fn take_journal(&mut self) -> Vec<Entry> {
        let mut entries: Vec<Entry> =
            self.mind.headquarters.iter_mut().flat_map(|it| it.board.take_journal()).collect();
        entries.sort_by_key(|entry| entry.tick);
        entries
    }
}

impl Player for General {
    fn decide(&mut self, observation: &Observation) -> Vec<Order> {
        let Mind { world, headquarters, next_thought } = &mut self.mind;
        let thinks = observation.tick >= *next_thought;
        let is_busy = world.take_in(&self.start, observation, thinks);
        if thinks {
            world.experience =
                learning::take_in(&Situation::new(&self.start, &self.doctrine, world, observation));
        }
        let whole = || Situation::new(&self.start, &self.doctrine, world, observation);
        if thinks {
            let situation = whole();
            *next_thought =
                observation.tick.saturating_add(situation.ticks(self.doctrine.army.reaction_beats));
            headquarters::redraw(headquarters, &situation);
        }
        let mut orders = Vec::new();
        for index in 0..headquarters.len() {
            let situation = headquarters::view(headquarters, index, whole());
            if !situation.own.is_empty() {
                headquarters[index].play(&situation, thinks, is_busy);
                orders.extend(headquarters[index].board.roster.take_orders(&situation));
            }
        }
        orders
    }
}
