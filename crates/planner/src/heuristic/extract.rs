//! Chains back from the goal to a relaxed plan, reusing the steps it already has where it can.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::balance::Ledger;
use super::explore::{Explorer, repeats};
use super::graph::{Gain, Graph};
use crate::meter::Meter;
use crate::task::{NONE, Task, Test};

/// How many supporters are followed to learn whether a step depends on a subgoal.
const MAX_DEPENDENCY_STEPS: usize = 256;

/// An operator of a relaxed plan.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RelaxedStep {
    pub operator: u32,
    pub count: u32,
    /// The cost of its preconditions: 0 if it can be applied now.
    pub readiness: u32,
    /// The readiness of the soonest step that needs it.
    pub needed_at: u32,
}

struct Chosen {
    rule: u32,
    count: u32,
    /// The subgoal that it was first chosen for, or [`NONE`].
    purpose: u32,
}

#[derive(Clone, Copy)]
struct Subgoal {
    is_queued: bool,
    needed_at: u32,
    /// The soonest chosen rule that gives it.
    provider: u32,
}

const UNTOUCHED: Subgoal = Subgoal { is_queued: false, needed_at: NONE, provider: NONE };

pub(super) struct Extractor {
    chosen: Vec<Chosen>,
    /// By rule: its place in `chosen`, or [`NONE`].
    places: Vec<u32>,
    subgoals: Vec<Subgoal>,
    /// The dearest first, and among those the one with the fewest achievers, whose supporter may serve the others.
    agenda: BinaryHeap<(u32, Reverse<usize>, u32)>,
    ledger: Ledger,
    trail: Vec<u32>,
    work: usize,
}

impl Extractor {
    pub fn new(task: &Task, graph: &Graph) -> Self {
        Self {
            chosen: Vec::new(),
            places: vec![NONE; graph.rule_count() as usize],
            subgoals: vec![UNTOUCHED; task.tests.len()],
            agenda: BinaryHeap::new(),
            ledger: Ledger::default(),
            trail: Vec::new(),
            work: 0,
        }
    }

    /// Puts the relaxed plan in `steps`, soonest first.
    pub async fn extract(&mut self, explorer: &Explorer<'_>, steps: &mut Vec<RelaxedStep>, meter: &Meter) {
        self.chosen.drain(..).for_each(|chosen| self.places[chosen.rule as usize] = NONE);
        self.subgoals.fill(UNTOUCHED);
        self.ledger.open(explorer);
        self.work += self.subgoals.len() / 8 + explorer.task.goal.len();
        explorer.task.goal.iter().for_each(|&goal| self.enqueue(explorer, goal, NONE));
        loop {
            if let Some((_, _, subgoal)) = self.agenda.pop() {
                self.support(explorer, subgoal);
            } else if let Some((rule, count)) =
                self.ledger.next_top_up(explorer, &self.places, &mut self.work)
            {
                self.choose(explorer, rule, count, NONE);
            } else {
                break;
            }
            meter.spend(8 + std::mem::take(&mut self.work)).await;
        }
        self.list_steps(explorer, steps);
        meter.spend(3 * steps.len() + std::mem::take(&mut self.work)).await;
    }

    fn enqueue(&mut self, explorer: &Explorer, condition: u32, needed_at: u32) {
        let (cost, subgoal) = (explorer.cost(condition), &mut self.subgoals[condition as usize]);
        subgoal.needed_at = subgoal.needed_at.min(needed_at);
        if cost > 0 && !std::mem::replace(&mut subgoal.is_queued, true) {
            self.agenda.push((
                cost,
                Reverse(explorer.graph.achiever_count(explorer.task, condition)),
                condition,
            ));
        }
    }

    fn support(&mut self, explorer: &Explorer, subgoal: u32) {
        let rule = explorer.supporter(subgoal);
        let Test::AtLeast { quantity, bound } = explorer.task.tests[subgoal as usize] else {
            let provider = self.subgoals[subgoal as usize].provider;
            let is_chosen = self.places[rule as usize] != NONE;
            if !is_chosen && (provider == NONE || !self.can_precede(explorer, provider, subgoal)) {
                self.choose(explorer, rule, 1, subgoal);
            }
            return;
        };
        let (mut level, mut is_served) = (explorer.values[quantity as usize], false);
        self.work += self.chosen.len();
        for index in 0..self.chosen.len() {
            let Chosen { rule: earlier, count, .. } = self.chosen[index];
            let Some(gain) = gain_of(explorer.graph, earlier, quantity) else { continue };
            if earlier == rule || self.can_precede(explorer, earlier, subgoal) {
                let amount = explorer.amount(earlier, quantity, gain).max(0.0);
                level += if matches!(gain, Gain::Sets(_)) { amount } else { amount * f64::from(count) };
                is_served = true;
            }
        }
        if !is_served || level < bound {
            let gain = gain_of(explorer.graph, rule, quantity).filter(|gain| !matches!(gain, Gain::Sets(_)));
            let count = gain.map_or(1, |gain| repeats(bound - level, explorer.amount(rule, quantity, gain)));
            self.choose(explorer, rule, count, subgoal);
        }
    }

    /// Whether the rule can be applied before `subgoal` holds, going by the cheapest supporters.
    fn can_precede(&mut self, explorer: &Explorer, rule: u32, subgoal: u32) -> bool {
        let cost = explorer.cost(subgoal);
        if explorer.readiness(rule) < cost || explorer.prices.is_none() {
            return explorer.readiness(rule) < cost;
        }
        self.trail.clear();
        self.trail.push(rule);
        for _ in 0..MAX_DEPENDENCY_STEPS {
            let Some(rule) = self.trail.pop() else { return true };
            let needs = &explorer.graph.needs[rule];
            if needs.contains(&subgoal) {
                return false;
            }
            self.trail.extend(
                needs
                    .iter()
                    .filter(|&&need| explorer.cost(need) >= cost)
                    .map(|&need| explorer.supporter(need)),
            );
            self.work += 1;
        }
        false
    }

    fn choose(&mut self, explorer: &Explorer, rule: u32, count: u32, purpose: u32) {
        self.ledger.enter(explorer, rule, count);
        if let Some(chosen) = self.chosen.get_mut(self.places[rule as usize] as usize) {
            chosen.count = chosen.count.saturating_add(count);
            return;
        }
        self.places[rule as usize] = self.chosen.len() as u32;
        self.chosen.push(Chosen { rule, count, purpose });
        let readiness = explorer.readiness(rule);
        explorer.graph.needs[rule].iter().for_each(|&need| self.enqueue(explorer, need, readiness));
        for &gift in &explorer.graph.gives[rule] {
            let provider = &mut self.subgoals[gift as usize].provider;
            if *provider == NONE || readiness < explorer.readiness(*provider) {
                *provider = rule;
            }
        }
    }

    fn list_steps(&self, explorer: &Explorer, steps: &mut Vec<RelaxedStep>) {
        steps.clear();
        steps.extend(self.chosen.iter().map(|chosen| RelaxedStep {
            operator: explorer.graph.operators[chosen.rule as usize],
            count: chosen.count,
            readiness: explorer.readiness(chosen.rule),
            needed_at: self.subgoals.get(chosen.purpose as usize).map_or(NONE, |subgoal| subgoal.needed_at),
        }));
        steps.retain(|step| step.operator != NONE);
        // One use of an operator has all of its conditional effects.
        steps.sort_unstable_by_key(|step| (step.operator, step.readiness, step.needed_at, step.count));
        steps.dedup_by(|later, earlier| {
            earlier.count =
                earlier.count.max(if later.operator == earlier.operator { later.count } else { 0 });
            later.operator == earlier.operator
        });
        steps.sort_unstable_by_key(|step| (step.readiness, step.operator));
    }
}

/// None unless the rule may raise the quantity.
fn gain_of(graph: &Graph, rule: u32, quantity: u32) -> Option<Gain> {
    graph.gains[rule]
        .iter()
        .find(|(raised, gain)| *raised == quantity && gain.may_raise())
        .map(|found| found.1)
}
