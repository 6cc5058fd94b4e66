//! Gives each condition its additive cost from a state, and its cheapest supporter.
//!
//! A numeric condition costs its supporter's preconditions, plus the supporter as many times as it takes to
//! make up the shortfall.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::add_costs;
use super::graph::{Gain, Graph};
use crate::meter::Meter;
use crate::task::{NONE, Task, Test};

/// The repetitions assumed of an effect that does not help now but may in another state.
const UNKNOWN_REPEATS: u32 = 3;
const MAX_REPEATS: f64 = 1e6;
/// The work between two looks at the meter.
const SLICE: usize = 1024;

#[derive(Clone, Copy)]
struct Progress {
    unmet: u32,
    cost: u32,
}

#[derive(Clone, Copy)]
struct Support {
    cost: u32,
    rule: u32,
}

pub(super) struct Explorer<'a> {
    pub task: &'a Task,
    pub graph: &'a Graph,
    pub weights: Vec<u32>,
    /// By quantity, what one more unit costs. Only a thrifty estimate has them.
    pub prices: Option<Vec<f64>>,
    /// By quantity, with 0 for undefined.
    pub values: Vec<f64>,
    pub applicable: Vec<u32>,
    state: Vec<u64>,
    at_start: Vec<Progress>,
    rules: Vec<Progress>,
    supports: Vec<Support>,
    is_goal: Vec<bool>,
    goals_left: usize,
    /// The conditions that hold, which come before all in `queue`.
    holding: Vec<u32>,
    queue: BinaryHeap<Reverse<u64>>,
    work: usize,
}

/// How many times `gain` makes up `shortfall`.
pub(super) fn repeats(shortfall: f64, gain: f64) -> u32 {
    if gain > 0.0 { (shortfall / gain).ceil().clamp(1.0, MAX_REPEATS) as u32 } else { UNKNOWN_REPEATS }
}

impl<'a> Explorer<'a> {
    pub fn new(task: &'a Task, graph: &'a Graph, weights: Vec<u32>, prices: Option<Vec<f64>>) -> Self {
        let at_start: Vec<_> =
            graph.needs.iter().map(|needs| Progress { unmet: needs.len() as u32, cost: 0 }).collect();
        let mut is_goal = vec![false; task.tests.len()];
        task.goal.iter().for_each(|&goal| is_goal[goal as usize] = true);
        Self {
            task,
            graph,
            weights,
            prices,
            values: vec![0.0; task.quantities.len()],
            applicable: Vec::new(),
            state: task.initial.clone(),
            rules: at_start.clone(),
            at_start,
            supports: vec![Support { cost: NONE, rule: NONE }; task.tests.len()],
            is_goal,
            goals_left: 0,
            holding: Vec::new(),
            queue: BinaryHeap::new(),
            work: 0,
        }
    }

    pub fn cost(&self, condition: u32) -> u32 {
        self.supports[condition as usize].cost
    }

    pub fn supporter(&self, condition: u32) -> u32 {
        self.supports[condition as usize].rule
    }

    /// The cost of the rule's preconditions, or [`NONE`] if they were not reached.
    pub fn readiness(&self, rule: u32) -> u32 {
        let progress = self.rules[rule as usize];
        if progress.unmet == 0 { progress.cost } else { NONE }
    }

    /// Whether the goal can be reached, with the `paid` operators all but free and the `barred` ones left out.
    pub async fn explore(&mut self, state: &[u64], paid: &[u32], barred: &[u32], meter: &Meter) -> bool {
        let graph = self.graph;
        let paid_rules = || paid.iter().flat_map(|&operator| graph.rules_of(operator));
        let full_weights: Vec<u32> = paid_rules().map(|rule| self.weights[rule as usize]).collect();
        paid_rules().for_each(|rule| self.weights[rule as usize] = 1);
        self.start(state, barred);
        while !self.settle_some() {
            meter.spend(std::mem::take(&mut self.work)).await;
        }
        meter.spend(std::mem::take(&mut self.work)).await;
        paid_rules().zip(full_weights).for_each(|(rule, weight)| self.weights[rule as usize] = weight);
        self.goals_left == 0
    }

    fn start(&mut self, state: &[u64], barred: &[u32]) {
        let (task, graph) = (self.task, self.graph);
        self.state.copy_from_slice(state);
        self.rules.copy_from_slice(&self.at_start);
        for rule in barred.iter().flat_map(|&operator| graph.rules_of(operator)) {
            self.rules[rule as usize].unmet = NONE;
        }
        self.applicable.clear();
        self.holding.clear();
        self.queue.clear();
        self.goals_left = task.goal.len();
        self.values
            .iter_mut()
            .zip(&task.quantities)
            .for_each(|(value, formula)| *value = task.value(formula, state));
        for ((condition, test), support) in (0..).zip(&task.tests).zip(&mut self.supports) {
            let holds = match *test {
                Test::Fact { fact, value } => Task::is_true(state, fact) == value,
                Test::AtLeast { quantity, bound } => self.values[quantity as usize] >= bound,
                Test::All(_) | Test::Any(_) => false,
            };
            *support = Support { cost: if holds { 0 } else { NONE }, rule: NONE };
            if holds {
                self.holding.push(condition);
            }
        }
        self.values.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = 0.0);
        graph.free_rules.iter().for_each(|&rule| self.fire(rule, 0));
        self.work += 10 + self.rules.len() / 16 + task.tests.len() / 3 + self.values.len() + barred.len() / 2;
    }

    /// Whether the exploration is complete.
    fn settle_some(&mut self) -> bool {
        while self.work < SLICE {
            if let Some(condition) = self.holding.pop() {
                self.settle(condition, 0);
                continue;
            }
            // Balancing may call on any rule, so a thrifty estimate explores past the goal.
            if self.goals_left == 0 && (self.prices.is_none() || self.values.is_empty()) {
                return true;
            }
            let Some(Reverse(entry)) = self.queue.pop() else { return true };
            let (cost, condition) = ((entry >> 32) as u32, entry as u32);
            self.work += 4;
            if cost == self.cost(condition) {
                self.settle(condition, cost);
            }
        }
        false
    }

    #[inline]
    fn settle(&mut self, condition: u32, cost: u32) {
        self.goals_left -= usize::from(self.is_goal[condition as usize]);
        let users = &self.graph.users[condition];
        self.work += 1 + users.len() / 3;
        for &rule in users {
            let progress = &mut self.rules[rule as usize];
            *progress = Progress { unmet: progress.unmet - 1, cost: add_costs(progress.cost, cost) };
            if progress.unmet == 0 {
                let ready = progress.cost;
                self.fire(rule, ready);
            }
        }
    }

    #[inline]
    fn fire(&mut self, rule: u32, ready: u32) {
        let graph = self.graph;
        if ready == 0 {
            let operator = graph.operators[rule as usize];
            if operator != NONE && graph.rules_of(operator).start == rule {
                self.applicable.push(operator);
            }
        }
        let cost = add_costs(ready, self.weights[rule as usize]);
        graph.gives[rule].iter().for_each(|&condition| self.offer(condition, cost, rule));
        for &(quantity, gain) in graph.gains[rule].iter().filter(|(_, gain)| gain.may_raise()) {
            self.raise(rule, ready, quantity, gain);
        }
        self.work += 1;
    }

    fn raise(&mut self, rule: u32, ready: u32, quantity: u32, gain: Gain) {
        let (weight, value) = (self.weights[rule as usize], self.values[quantity as usize]);
        let mut amount = None;
        let thresholds = &self.graph.thresholds[quantity];
        self.work += 1 + thresholds.len() / 4;
        for &(condition, bound) in thresholds {
            if self.cost(condition) < add_costs(ready, weight) {
                continue;
            }
            let count = match gain {
                Gain::Sets(result) if result >= bound => 1,
                Gain::Sets(_) => continue,
                _ => repeats(bound - value, *amount.get_or_insert_with(|| self.amount(rule, quantity, gain))),
            };
            let upkeep = if count > 1 {
                self.upkeep(rule, count, |quantity| self.values[quantity as usize])
            } else {
                0
            };
            self.offer(condition, add_costs(add_costs(ready, weight.saturating_mul(count)), upkeep), rule);
            self.work += if gain == Gain::Varies { 5 + self.task.state_work() } else { 1 };
        }
    }

    /// What one use of the rule would add to the quantity in this state.
    pub fn amount(&self, rule: u32, quantity: u32, gain: Gain) -> f64 {
        let before = self.values[quantity as usize];
        match gain {
            Gain::Fixed(amount) => amount,
            Gain::Sets(result) => result - before,
            Gain::Varies => {
                let mut after = self.state.clone();
                self.task.apply(self.graph.operators[rule as usize], &mut after, &mut Vec::new());
                let amount = self.task.quantity(quantity, &after) - before;
                let first_rate = if amount <= 0.0 { self.first_rate(rule) } else { 0.0 };
                if first_rate > 0.0 { first_rate } else { amount }
            }
        }
    }

    /// For an effect that waits for a quantity to rise, the most that one step raises it by. Otherwise zero.
    fn first_rate(&self, rule: u32) -> f64 {
        let graph = self.graph;
        let is_conditional = graph.rules_of(graph.operators[rule as usize]).start != rule;
        match graph.needs[rule].last().map(|&when| self.task.tests[when as usize]) {
            Some(Test::AtLeast { quantity, bound })
                if is_conditional && self.values[quantity as usize] < bound =>
            {
                let rise = |raiser: &(u32, Gain)| match raiser.1 {
                    Gain::Fixed(amount) | Gain::Sets(amount) => amount,
                    Gain::Varies => 0.0,
                };
                graph.raisers[quantity].iter().map(rise).fold(0.0, f64::max)
            }
            _ => 0.0,
        }
    }

    /// The price of what `count` uses of the rule spend beyond `stock`. The first use is left out, as the cost
    /// of the preconditions covers it.
    pub fn upkeep(&self, rule: u32, count: u32, stock: impl Fn(u32) -> f64) -> u32 {
        let Some(prices) = &self.prices else { return 0 };
        let price = |spend: &super::graph::Spend| {
            let spare = (stock(spend.quantity) - spend.floor).max(spend.amount);
            (f64::from(count) * spend.amount - spare).max(0.0) * prices[spend.quantity as usize]
        };
        self.graph.spends[rule].iter().map(price).sum::<f64>().round() as u32
    }

    /// Ties go to the lowest rule, so that like subgoals get like supporters.
    #[inline]
    fn offer(&mut self, condition: u32, cost: u32, rule: u32) {
        let support = &mut self.supports[condition as usize];
        if cost < support.cost {
            *support = Support { cost, rule };
            if cost == 0 {
                self.holding.push(condition);
            } else {
                self.queue.push(Reverse(u64::from(cost) << 32 | u64::from(condition)));
            }
        } else if cost == support.cost && rule < support.rule && cost < NONE - 1 {
            support.rule = rule;
        }
    }
}
