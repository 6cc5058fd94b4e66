//! Runs as much of a relaxed plan as really works, so that one estimate can yield hundreds of steps.
//!
//! Steps that spoil no other step go first: everyone joins the squad before it moves.

use crate::heuristic::{Relaxation, RelaxedStep};
use crate::lists::mix;
use crate::meter::Meter;
use crate::task::Change;

/// The longest jump.
const MAX_STEPS: usize = 1 << 16;

pub(super) struct Lookahead<'a> {
    relaxation: &'a Relaxation<'a>,
    /// The goals that nothing can restore, such as the upper half of "exactly nine marines".
    fragile_goals: Vec<u32>,
    /// By condition: how many pending steps need it.
    demand: Vec<u32>,
    pending: Vec<RelaxedStep>,
    /// The pending steps that are possible now but would spoil another.
    harmful: Vec<usize>,
    /// Picks among `harmful`. Zero always picks the soonest.
    variation: u64,
    path: Vec<u32>,
    state: Vec<u64>,
    trial: Vec<u64>,
    scratch: Vec<u64>,
}

impl<'a> Lookahead<'a> {
    pub fn new(relaxation: &'a Relaxation<'a>) -> Self {
        let Relaxation { task, graph, .. } = relaxation;
        let fragile_goals =
            task.goal.iter().copied().filter(|&goal| graph.achiever_count(task, goal) == 0).collect();
        let (pending, path, scratch) = Default::default();
        let (state, trial) = (task.initial.clone(), task.initial.clone());
        Self {
            relaxation,
            fragile_goals,
            demand: vec![0; task.tests.len()],
            pending,
            harmful: Vec::new(),
            variation: 0,
            path,
            state,
            trial,
            scratch,
        }
    }

    /// Makes later runs choose differently among steps that spoil each other.
    pub fn vary(&mut self, variation: u64) {
        self.variation = variation;
    }

    /// Operators that can be applied in order from `state`.
    pub async fn run(&mut self, state: &[u64], steps: &[RelaxedStep], meter: &Meter) -> &[u32] {
        self.state.copy_from_slice(state);
        self.path.clear();
        self.pending.extend_from_slice(steps);
        steps.iter().for_each(|step| self.change_demand(step.operator, 1));
        while self.path.len() < MAX_STEPS && !self.relaxation.task.is_goal(&self.state) {
            let before = self.path.len();
            self.harmful.clear();
            for index in 0..self.pending.len() {
                if self.repeat_while_harmless(index, meter).await {
                    self.harmful.push(index);
                }
            }
            if self.path.len() == before {
                let Some(index) =
                    self.pick_harmful().filter(|&index| self.try_out(self.pending[index].operator))
                else {
                    break;
                };
                self.accept(index);
            }
            self.pending.retain(|step| step.count > 0);
        }
        while let Some(step) = self.pending.pop() {
            self.change_demand(step.operator, -1);
        }
        &self.path
    }

    fn pick_harmful(&mut self) -> Option<usize> {
        self.variation = mix(self.variation);
        Some(self.harmful[self.variation.checked_rem(self.harmful.len() as u64)? as usize])
    }

    /// Whether it stopped at a use that is possible but would spoil another step.
    async fn repeat_while_harmless(&mut self, index: usize, meter: &Meter) -> bool {
        let (task, operator) = (self.relaxation.task, self.pending[index].operator);
        while self.pending[index].count > 0 && self.path.len() < MAX_STEPS {
            if !self.try_out(operator) {
                meter.spend(2).await;
                return false;
            }
            meter.spend(2 * task.work_of(operator) + task.state_work() + self.fragile_goals.len()).await;
            if self.spoils_another(operator) {
                return true;
            }
            self.accept(index);
        }
        false
    }

    /// Leaves the result in `trial`.
    fn try_out(&mut self, operator: u32) -> bool {
        let task = self.relaxation.task;
        if !task.is_applicable(operator, &self.state) {
            return false;
        }
        self.trial.copy_from_slice(&self.state);
        task.apply(operator, &mut self.trial, &mut self.scratch)
            && task.all_hold(&self.fragile_goals, &self.trial)
    }

    fn spoils_another(&self, operator: u32) -> bool {
        let Relaxation { task, graph, .. } = self.relaxation;
        let is_spoilt = |condition: u32| {
            let demand = self.demand[condition as usize];
            demand > 0
                && demand > u32::from(task.preconditions[operator].contains(&condition))
                && task.holds(condition, &self.state)
                && !task.holds(condition, &self.trial)
        };
        let facts = task.effects[operator].iter().filter_map(|effect| match effect.change {
            Change::Delete(fact) => task.fact_test(fact, true),
            Change::Add(fact) => task.fact_test(fact, false),
            _ => None,
        });
        let quantities = graph.rules_of(operator).flat_map(|rule| &graph.gains[rule]);
        let thresholds =
            quantities.flat_map(|(quantity, _)| &graph.thresholds[*quantity]).map(|threshold| threshold.0);
        facts.chain(thresholds).any(is_spoilt)
    }

    fn accept(&mut self, index: usize) {
        std::mem::swap(&mut self.state, &mut self.trial);
        let step = &mut self.pending[index];
        step.count -= 1;
        let RelaxedStep { operator, count, .. } = *step;
        self.path.push(operator);
        if count == 0 {
            self.change_demand(operator, -1);
        }
    }

    fn change_demand(&mut self, operator: u32, change: i32) {
        for &condition in &self.relaxation.task.preconditions[operator] {
            let demand = &mut self.demand[condition as usize];
            *demand = demand.saturating_add_signed(change);
        }
    }
}
