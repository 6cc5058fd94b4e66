//! The top of the chain of command: owns every part, and runs them in order each tick.

use fieldcraft_game::{Observation, Order, Player, Start, Tick};
use fieldcraft_planner::Plan;
use fieldcraft_tactics::{Orders, TacticsError};
use serde::{Deserialize, Serialize};

use crate::theatre::{self, Theatre};
use crate::world::World;
use crate::world::situation::Situation;
use crate::{Doctrine, Entry, Form, Goal, PlanningError, Problem, StartError, check_start};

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
    pub theatres: Vec<Theatre>,
    next_thought: Tick,
}

impl General {
    /// A general for the game that `start` describes, or what is wrong with that start.
    pub fn new(start: Start, doctrine: Doctrine) -> Result<Self, StartError> {
        check_start(&start)?;
        let mind = Mind { world: World::new(&start), theatres: vec![Theatre::default()], next_thought: 0 };
        Ok(Self { start, doctrine, mind })
    }

    /// Sets the economy to work on `goal`, in place of what the general's desires ask, until it is reached.
    pub fn pursue(&mut self, goal: Goal) -> Result<(), PlanningError> {
        goal.check(&self.start.rules)?;
        self.mind.theatres[0].economy.pursue(goal);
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
        Ok(self.mind.theatres[0].economy.problem(&situation, goal, form))
    }

    /// Carries out a plan for `problem` from any planner, from the next tick on.
    pub fn execute(&mut self, problem: Problem, plan: &Plan) -> Result<(), PlanningError> {
        self.mind.theatres[0].economy.execute(&self.start.rules, problem, plan)
    }

    /// Has the army carry out a person's `orders`, in place of any earlier ones.
    ///
    /// Their times are ticks, counted from when the groups are formed. Units that they do not need stay under the
    /// general's command. Orders that are malformed or name a point off the map are refused, and change nothing.
    pub fn give_orders(&mut self, orders: Orders) -> Result<(), TacticsError> {
        self.mind.theatres[0].army.give_orders(orders, &self.mind.world.survey, &self.start.rules)
    }

    /// The journal's entries since the last call. Of over 20,000 that wait to be taken, the older half makes way
    /// for one entry that [counts them](crate::Detail::Dropped).
    pub fn take_journal(&mut self) -> Vec<Entry> {
        let mut entries: Vec<Entry> =
            self.mind.theatres.iter_mut().flat_map(|it| it.staff.take_journal()).collect();
        entries.sort_by_key(|entry| entry.tick);
        entries
    }
}

impl Player for General {
    fn decide(&mut self, observation: &Observation) -> Vec<Order> {
        let Mind { world, theatres, next_thought } = &mut self.mind;
        let thinks = observation.tick >= *next_thought;
        world.take_in(&self.start, observation, thinks);
        let whole = || Situation::new(&self.start, &self.doctrine, world, observation);
        if thinks {
            let situation = whole();
            *next_thought =
                observation.tick.saturating_add(situation.ticks(self.doctrine.army.reaction_beats));
            theatre::redraw(theatres, &situation);
        }
        let mut orders = Vec::new();
        for index in 0..theatres.len() {
            let situation = theatre::view(theatres, index, whole());
            if !situation.own.is_empty() {
                theatres[index].play(&situation, thinks);
                orders.extend(theatres[index].staff.roster.take_orders());
            }
        }
        orders
    }
}
