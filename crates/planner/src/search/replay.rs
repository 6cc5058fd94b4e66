//! Runs an imperfect plan, and finds a stand-in for each step that fails.
//!
//! A stand-in is an applicable operator of the same action that keeps as many arguments as it can: the same
//! training at another barracks, or the same building under the pool's next free name.

use crate::ground::Ground;
use crate::heuristic::Graph;
use crate::lists::{Interner, Lists};
use crate::meter::Meter;
use crate::plan::Plan;
use crate::task::{NONE, Task};

pub(super) struct Replayer<'a> {
    ground: &'a Ground,
    graph: &'a Graph,
    /// By action: one precondition of each of its operators, or [`NONE`], with a list in `guarded`.
    guards: Lists<(u32, u32)>,
    guarded: Lists<u32>,
    scratch: Vec<u64>,
    work: usize,
}

impl<'a> Replayer<'a> {
    pub async fn new(ground: &'a Ground, graph: &'a Graph, meter: &Meter) -> Self {
        let task = &ground.task;
        let mut groups = Interner::default();
        let (mut guards, mut guarded, mut action_count) = (Vec::new(), Vec::new(), 0);
        for operator in task.operator_ids() {
            let rarest = task.preconditions[operator]
                .iter()
                .copied()
                .min_by_key(|&condition| graph.users[condition].len());
            let (action, guard) = (ground.binding(operator)[0], rarest.unwrap_or(NONE));
            let (group, is_new) = groups.intern(&[action, guard]);
            guards.extend(is_new.then_some((action, (guard, group))));
            guarded.push((group, operator));
            action_count = action_count.max(action as usize + 1);
            meter.spend(5).await;
        }
        let guarded = Lists::grouped(guards.len(), &guarded, meter).await;
        Self {
            ground,
            graph,
            guards: Lists::grouped(action_count, &guards, meter).await,
            guarded,
            scratch: Vec::new(),
            work: 0,
        }
    }

    pub fn task(&self) -> &'a Task {
        &self.ground.task
    }

    /// The work done since the last call.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    pub fn try_apply(&mut self, operator: u32, state: &mut [u64]) -> bool {
        self.work += self.task().work_of(operator);
        self.ground.task.try_apply(operator, state, &mut self.scratch)
    }

    /// Applies and returns a stand-in for `operator`, if there is one.
    pub fn substitute(&mut self, operator: u32, state: &mut [u64]) -> Option<u32> {
        self.apply_nearest(self.ground.binding(operator), state)
    }

    /// Applies and returns a stand-in for `operator` that makes the same facts true, if there is one: a journey to the
    /// same place from somewhere else.
    pub fn redirect(&mut self, operator: u32, state: &mut [u64]) -> Option<u32> {
        let (task, graph) = (self.task(), self.graph);
        let gives = |operator: u32| &graph.gives[graph.rules_of(operator).start];
        let rules =
            gives(operator).iter().map(|&gift| &graph.givers[gift]).min_by_key(|rules| rules.len())?;
        self.work += 1 + rules.len();
        let candidates = rules.iter().map(|&rule| graph.operators[rule as usize]).filter(|&other| {
            other != NONE && task.is_applicable(other, state) && gives(other) == gives(operator)
        });
        let cost = |operator: u32| task.operators[operator as usize].cost;
        let cheapest = candidates.min_by(|&a, &b| cost(a).total_cmp(&cost(b)))?;
        self.try_apply(cheapest, state).then_some(cheapest)
    }

    /// `binding` is an action followed by its arguments.
    fn apply_nearest(&mut self, binding: &[u32], state: &mut [u64]) -> Option<u32> {
        let task = self.task();
        let guards = if binding[0] < self.guards.len() { &self.guards[binding[0]] } else { &[] };
        self.work += 1 + guards.len() / 2;
        let mut nearest = None;
        for &(_, group) in guards.iter().filter(|(guard, _)| *guard == NONE || task.holds(*guard, state)) {
            self.work += self.guarded[group].len();
            for &candidate in
                self.guarded[group].iter().filter(|&&candidate| task.is_applicable(candidate, state))
            {
                let differences =
                    self.ground.binding(candidate).iter().zip(binding).filter(|(a, b)| a != b).count();
                nearest = Some(nearest.unwrap_or((differences, candidate)).min((differences, candidate)));
            }
        }
        nearest.map(|(_, operator)| operator).filter(|&operator| self.try_apply(operator, state))
    }

    /// The steps of an earlier plan, or their stand-ins, that work from the initial state.
    pub async fn salvage(&mut self, plan: &Plan, meter: &Meter) -> Vec<u32> {
        let mut state = self.task().initial.clone();
        let mut path = Vec::new();
        for step in &plan.steps {
            if self.task().is_goal(&state) {
                break;
            }
            path.extend(self.apply_nearest(&self.ground.binding_of(step), &mut state));
            meter.spend(10 + self.take_work()).await;
        }
        path
    }

    /// The state after a path that works.
    pub async fn end_of(&mut self, path: &[u32], meter: &Meter) -> Vec<u64> {
        let mut state = self.task().initial.clone();
        for &operator in path {
            self.try_apply(operator, &mut state);
            meter.spend(self.take_work()).await;
        }
        state
    }
}
