//! One lazy best-first search, with its own heuristic and its own record of states.

use super::frontier::{Frontier, Move, Queue};
use super::lookahead::Lookahead;
use super::novelty::Novelty;
use crate::ground::{Ground, Twins};
use crate::heuristic::{Estimate, Heuristic, Relaxation};
use crate::lists::Interner;
use crate::meter::Meter;
use crate::task::NONE;

#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub estimate: Estimate,
    /// Whether to jump ahead by running the relaxed plan.
    pub looks_ahead: bool,
    /// None to go by the estimate alone. Otherwise its weight against the cost so far.
    pub greed: Option<f64>,
}

pub(super) enum Turn {
    Going,
    /// The operators of a plan whose score is below the bound.
    Reached(Vec<u32>),
    Exhausted,
}

struct Node {
    reached_by: Move,
    cost: f64,
}

pub(super) struct Lane<'a> {
    ground: &'a Ground,
    style: Style,
    /// Only plans that score below this are wanted.
    pub bound: f64,
    heuristic: Heuristic<'a>,
    lookahead: Lookahead<'a>,
    states: Interner<u64>,
    /// By state.
    nodes: Vec<Node>,
    /// The move that makes the initial state, until it is taken.
    root: Option<Move>,
    frontier: Frontier,
    novelty: Novelty,
    twins: Twins,
    best_estimate: f64,
    state: Vec<u64>,
    scratch: Vec<u64>,
}

impl<'a> Lane<'a> {
    /// `opening` is a path from the initial state that is tried first.
    pub async fn new(
        ground: &'a Ground,
        relaxation: &'a Relaxation<'a>,
        style: Style,
        opening: &[u32],
        meter: &Meter,
    ) -> Self {
        let mut frontier = Frontier::default();
        let opening = frontier.store(opening.iter().copied());
        frontier.push_jump(0.0, 0, &opening);
        Self {
            ground,
            style,
            bound: f64::INFINITY,
            heuristic: Heuristic::new(relaxation, style.estimate, meter).await,
            lookahead: Lookahead::new(relaxation),
            states: Interner::default(),
            nodes: Vec::new(),
            root: Some(Move { parent: NONE, operators: 0..0 }),
            frontier,
            novelty: Novelty::new(&ground.task),
            twins: Twins::default(),
            best_estimate: f64::INFINITY,
            state: ground.task.initial.clone(),
            scratch: Vec::new(),
        }
    }

    /// Makes the estimate go by these costs of the operators.
    pub fn reweigh(&mut self, cost: impl Fn(u32) -> f64) {
        self.heuristic.reweigh(cost);
    }

    /// Takes one move from the frontier.
    pub async fn take_turn(&mut self, meter: &Meter) -> Turn {
        let task = &self.ground.task;
        let Some(next) = self.root.take().or_else(|| self.frontier.pop()) else { return Turn::Exhausted };
        let work = self
            .frontier
            .operators(&next.operators)
            .iter()
            .map(|&operator| task.work_of(operator))
            .sum::<usize>();
        meter.spend(20 + 4 * task.state_work() + work).await;
        let Some(node) = self.arrive(next) else { return Turn::Going };

        let is_goal = task.is_goal(&self.state);
        // Only a metric that is read from the state can improve beyond the goal.
        if !is_goal || (task.metric.is_some() && self.style.greed.is_some()) {
            self.expand(node, meter).await;
        }
        let beats_bound = self.style.greed.is_none()
            || task.metric.as_ref().is_none_or(|metric| task.value(metric, &self.state) < self.bound);
        if is_goal && beats_bound { Turn::Reached(self.path_to(node)) } else { Turn::Going }
    }

    /// Makes the move's state, and returns its number if it is worth a visit.
    fn arrive(&mut self, next: Move) -> Option<u32> {
        let task = &self.ground.task;
        let mut cost = 0.0;
        if let Some(parent) = self.nodes.get(next.parent as usize) {
            self.state.copy_from_slice(&self.states[next.parent]);
            cost = parent.cost;
        }
        for &operator in self.frontier.operators(&next.operators) {
            task.apply(operator, &mut self.state, &mut self.scratch).then_some(())?;
            cost += task.operators[operator as usize].cost;
        }
        if task.metric.is_none() && cost >= self.bound {
            return None;
        }
        let node = Node { reached_by: next, cost };
        match self.states.intern(&self.state) {
            (id, true) => {
                self.nodes.push(node);
                Some(id)
            }
            (id, false) if self.style.greed.is_some() && cost < self.nodes[id as usize].cost => {
                self.nodes[id as usize] = node;
                Some(id)
            }
            _ => None,
        }
    }

    async fn expand(&mut self, node: u32, meter: &Meter) {
        let (ground, task) = (self.ground, &self.ground.task);
        let Some(estimate) = self.heuristic.evaluate(&self.state, meter).await else { return };
        let priority =
            self.style.greed.map_or(estimate, |greed| self.nodes[node as usize].cost + greed * estimate);
        if estimate < self.best_estimate {
            self.best_estimate = estimate;
            self.frontier.boost();
        }
        let work = ground.symmetry.find_twins(task, &self.state, &mut self.twins);
        let suggested =
            self.heuristic.steps.iter().take_while(|step| step.readiness == 0).map(|step| step.operator);
        let preferred = self.frontier.store(suggested);
        let is_original = |operator: &u32| !self.twins.has_mirror_image(&ground.binding(*operator)[1..]);
        let all = self.frontier.store(self.heuristic.applicable.iter().copied().filter(is_original));
        self.frontier.push_choices(Queue::Preferred, priority, node, &preferred);
        self.frontier.push_choices(Queue::All, priority, node, &all);
        if self.style.greed.is_none() && self.novelty.record(task, &self.state, estimate) {
            self.frontier.push_choices(Queue::Novel, priority, node, &(preferred.start..all.end));
        }
        meter.spend(20 + work + self.heuristic.applicable.len() + 2 * self.state.len()).await;

        if self.style.looks_ahead {
            let path = self.lookahead.run(&self.state, &self.heuristic.steps, meter).await;
            if path.len() > 1 {
                let jump = self.frontier.store(path.iter().copied());
                self.frontier.push_jump(priority, node, &jump);
            }
        }
    }

    fn path_to(&self, node: u32) -> Vec<u32> {
        let moves = std::iter::successors(self.nodes.get(node as usize), |node| {
            self.nodes.get(node.reached_by.parent as usize)
        });
        let backwards =
            moves.flat_map(|node| self.frontier.operators(&node.reached_by.operators).iter().rev());
        let mut path: Vec<u32> = backwards.copied().collect();
        path.reverse();
        path
    }

    pub fn bytes(&self) -> usize {
        self.states.bytes() + size_of_val(&self.nodes[..]) + self.frontier.bytes() + self.novelty.bytes()
    }
}
