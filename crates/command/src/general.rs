//! The top of the chain of command: owns every part, and runs them in order each tick.

use fieldcraft_game::{Observation, Order, Player, Start, Tick};
use fieldcraft_planner::Plan;
use fieldcraft_tactics::{Orders, TacticsError};
use serde::{Deserialize, Serialize};

use crate::memory::Memory;
use crate::roles::Roles;
use crate::situation::Situation;
use crate::survey::Survey;
use crate::theatre::{self, Theatre};
use crate::{Doctrine, Entry, Form, Goal, PlanningError, Problem, StartError, check_start};

/// How often places and routes catch up with newly seen ground and spent deposits.
const REDRAW_BEATS: f64 = 2.0;

/// fieldcraft's AI for one side of one game.
///
/// It can be serialised between any two ticks, and then resumes to the same end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct General {
    knowledge: Knowledge,
    /// Never empty. Goals, plans and orders from outside go to the first.
    theatres: Vec<Theatre>,
    next_thought: Tick,
}

/// What commanders read but do not change.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Knowledge {
    #[serde(deserialize_with = "crate::deserialize_start")]
    start: Start,
    doctrine: Doctrine,
    roles: Roles,
    survey: Survey,
    memory: Memory,
}

impl Knowledge {
    fn take_in(&mut self, observation: &Observation, look_round: bool) {
        self.survey.reveal(&observation.revealed);
        self.memory.update(&self.start, &self.survey, observation, look_round);
        let interval = (REDRAW_BEATS * self.roles.beat) as Tick;
        self.survey.redraw(observation.tick, interval, &self.start.rules, self.memory.deposits());
    }

    fn situation<'a>(&'a self, observation: &'a Observation) -> Situation<'a> {
        Situation::new(&self.start, &self.roles, &self.doctrine, &self.survey, &self.memory, observation)
    }
}

impl General {
    /// A general for the game that `start` describes, or what is wrong with that start.
    pub fn new(start: Start, doctrine: Doctrine) -> Result<Self, StartError> {
        check_start(&start)?;
        let (roles, memory) = (Roles::new(&start.rules), Memory::new(&start));
        let survey = Survey::new(start.ground.clone());
        Ok(Self {
            knowledge: Knowledge { start, doctrine, roles, survey, memory },
            theatres: vec![Theatre::default()],
            next_thought: 0,
        })
    }

    /// Sets the economy to work on `goal`, in place of what the general's desires ask, until it is reached.
    pub fn pursue(&mut self, goal: Goal) -> Result<(), PlanningError> {
        goal.check(&self.knowledge.start.rules)?;
        self.theatres[0].economy.pursue(goal);
        Ok(())
    }

    /// The planning problem of reaching `goal` from `observation`, the latest that this general decided on.
    pub fn problem(
        &self,
        observation: &Observation,
        goal: Goal,
        form: Form,
    ) -> Result<Problem, PlanningError> {
        goal.check(&self.knowledge.start.rules)?;
        Ok(self.theatres[0].economy.problem(&self.knowledge.situation(observation), goal, form))
    }

    /// Carries out a plan for `problem` from any planner, from the next tick on.
    pub fn execute(&mut self, problem: Problem, plan: &Plan) -> Result<(), PlanningError> {
        self.theatres[0].economy.execute(&self.knowledge.start.rules, problem, plan)
    }

    /// Has the army carry out a person's `orders`, in place of any earlier ones.
    ///
    /// Their times are ticks, counted from when the groups are formed. Units that they do not need stay under the
    /// general's command. Orders that are malformed or name a point off the map are refused, and change nothing.
    pub fn give_orders(&mut self, orders: Orders) -> Result<(), TacticsError> {
        self.theatres[0].army.give_orders(orders, &self.knowledge.survey, &self.knowledge.start.rules)
    }

    /// The journal's entries since the last call. Of over 20,000 that wait to be taken, the older half makes way
    /// for one entry that [counts them](crate::Detail::Dropped).
    pub fn take_journal(&mut self) -> Vec<Entry> {
        let mut entries: Vec<Entry> =
            self.theatres.iter_mut().flat_map(|it| it.staff.take_journal()).collect();
        entries.sort_by_key(|entry| entry.tick);
        entries
    }
}

impl Player for General {
    fn decide(&mut self, observation: &Observation) -> Vec<Order> {
        let thinks = observation.tick >= self.next_thought;
        self.knowledge.take_in(observation, thinks);
        if thinks {
            let situation = self.knowledge.situation(observation);
            let pause = situation.ticks(situation.doctrine.army.reaction_beats);
            self.next_thought = observation.tick.saturating_add(pause);
            theatre::redraw(&mut self.theatres, &situation);
        }
        let mut orders = Vec::new();
        for index in 0..self.theatres.len() {
            let situation = theatre::view(&self.theatres, index, self.knowledge.situation(observation));
            if !situation.own.is_empty() {
                self.theatres[index].play(&situation, thinks);
                orders.extend(self.theatres[index].staff.take_orders());
            }
        }
        orders
    }
}
