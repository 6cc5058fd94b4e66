//! The task without its deletions, as rules between conditions.
//!
//! An operator has one rule for its unconditional effects and one for each condition of the others. A compound
//! condition has free rules from its parts, and a derived fact has all but free ones from its body and its refutation.

use std::ops::Range;

use crate::ground::direction;
use crate::lists::Lists;
use crate::meter::Meter;
use crate::model::Update;
use crate::task::{Change, GroundEffect, NONE, Task, Test};

/// What a rule does to a quantity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gain {
    Fixed(f64),
    Sets(f64),
    /// Depends on the state.
    Varies,
}

impl Gain {
    pub fn may_raise(self) -> bool {
        !matches!(self, Self::Fixed(amount) if amount <= 0.0)
    }
}

/// A precondition that its own rule uses up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spend {
    pub quantity: u32,
    pub amount: f64,
    /// The least that the quantity can be after the rule.
    pub floor: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    /// By rule: its operator, or [`NONE`].
    pub operators: Vec<u32>,
    pub needs: Lists<u32>,
    pub gives: Lists<u32>,
    pub gains: Lists<(u32, Gain)>,
    pub spends: Lists<Spend>,
    /// By operator, and one more: its first rule, which is the unconditional one.
    first_rules: Vec<u32>,
    /// By condition: the rules that need it, and those that give it.
    pub users: Lists<u32>,
    pub givers: Lists<u32>,
    /// By quantity: the conditions on it with their bounds, and the rules that may raise it.
    pub thresholds: Lists<(u32, f64)>,
    pub raisers: Lists<(u32, Gain)>,
    pub free_rules: Vec<u32>,
    /// The rules of the axioms, which come last.
    first_axiom_rule: usize,
}

/// For each variable, the quantities that read it, with its coefficient in each.
type Readers = Lists<(u32, f64)>;

impl Graph {
    pub async fn new(task: &Task, meter: &Meter) -> Self {
        let mut read = Vec::new();
        for (quantity, formula) in (0..).zip(&task.quantities) {
            formula.visit_variables(&mut |variable, factor| read.push((variable, (quantity, factor))));
            meter.spend(2).await;
        }
        let readers = Lists::grouped(task.variable_count(), &read, meter).await;
        let mut graph = Self::default();
        let mut draft = RuleDraft::default();
        for operator in task.operator_ids() {
            graph.first_rules.push(graph.rule_count());
            draft.add_operator(&mut graph, task, &readers, operator);
            meter.spend(4 * task.work_of(operator)).await;
        }
        graph.first_rules.push(graph.rule_count());
        let mut bounds = Vec::new();
        for (condition, test) in (0..).zip(&task.tests) {
            match *test {
                Test::Fact { .. } => {}
                Test::AtLeast { quantity, bound } => bounds.push((quantity, (condition, bound))),
                Test::All(parts) => graph.push(NONE, &task.parts[parts], &[condition], &[], &[]),
                Test::Any(parts) => task.parts[parts]
                    .iter()
                    .for_each(|&part| graph.push(NONE, &[part], &[condition], &[], &[])),
            }
            meter.spend(2).await;
        }
        graph.first_axiom_rule = graph.operators.len();
        for axiom in &task.axioms {
            for (value, reason) in [(true, axiom.body), (false, axiom.refutation)] {
                task.fact_test(axiom.fact, value)
                    .into_iter()
                    .for_each(|test| graph.push(NONE, &[reason], &[test], &[], &[]));
            }
            meter.spend(4).await;
        }
        graph.thresholds = Lists::grouped(task.quantities.len(), &bounds, meter).await;
        graph.invert(task, meter).await;
        graph
    }

    fn push(&mut self, operator: u32, needs: &[u32], gives: &[u32], gains: &[(u32, Gain)], spends: &[Spend]) {
        self.free_rules.extend(needs.is_empty().then_some(self.rule_count()));
        self.operators.push(operator);
        self.needs.push(needs);
        self.gives.push(gives);
        self.gains.push(gains);
        self.spends.push(spends);
    }

    async fn invert(&mut self, task: &Task, meter: &Meter) {
        let (mut uses, mut gifts, mut raises) = (Vec::new(), Vec::new(), Vec::new());
        for rule in 0..self.rule_count() {
            uses.extend(self.needs[rule].iter().map(|&condition| (condition, rule)));
            gifts.extend(self.gives[rule].iter().map(|&condition| (condition, rule)));
            let raising = self.gains[rule].iter().filter(|(_, gain)| gain.may_raise());
            raises.extend(raising.map(|&(quantity, gain)| (quantity, (rule, gain))));
            meter.spend(3).await;
        }
        self.users = Lists::grouped(task.tests.len(), &uses, meter).await;
        self.givers = Lists::grouped(task.tests.len(), &gifts, meter).await;
        self.raisers = Lists::grouped(task.quantities.len(), &raises, meter).await;
    }

    pub fn rule_count(&self) -> u32 {
        self.operators.len() as u32
    }

    pub fn rules_of(&self, operator: u32) -> Range<u32> {
        self.first_rules[operator as usize]..self.first_rules[operator as usize + 1]
    }

    /// A weight for each rule: that of its operator, or zero. An axiom's is 1, since a refutation that holds does not
    /// show that its fact is false, and only what is so may cost nothing.
    pub fn weights(&self, of_operator: impl Fn(u32) -> u32) -> Vec<u32> {
        self.operators
            .iter()
            .enumerate()
            .map(|(rule, &operator)| {
                if operator == NONE {
                    u32::from(rule >= self.first_axiom_rule)
                } else {
                    of_operator(operator)
                }
            })
            .collect()
    }

    /// The rules that may make the condition true.
    pub fn achievers<'a>(&'a self, task: &Task, condition: u32) -> impl Iterator<Item = u32> + use<'a> {
        self.givers[condition]
            .iter()
            .copied()
            .chain(self.raisers_of(task, condition).iter().map(|raiser| raiser.0))
    }

    pub fn achiever_count(&self, task: &Task, condition: u32) -> usize {
        self.givers[condition].len() + self.raisers_of(task, condition).len()
    }

    fn raisers_of(&self, task: &Task, condition: u32) -> &[(u32, Gain)] {
        if let Test::AtLeast { quantity, .. } = task.tests[condition as usize] {
            &self.raisers[quantity]
        } else {
            &[]
        }
    }

    pub fn bytes(&self) -> usize {
        let conditions = self.needs.bytes() + self.gives.bytes() + self.users.bytes() + self.givers.bytes();
        conditions + self.gains.bytes() + self.spends.bytes() + self.raisers.bytes()
    }
}

#[derive(Default)]
struct RuleDraft {
    effects: Vec<GroundEffect>,
    needs: Vec<u32>,
    gives: Vec<u32>,
    gains: Vec<(u32, Gain)>,
    spends: Vec<Spend>,
}

impl RuleDraft {
    fn add_operator(&mut self, graph: &mut Graph, task: &Task, readers: &Readers, operator: u32) {
        let mut effects = std::mem::take(&mut self.effects);
        effects.clear();
        effects.extend_from_slice(&task.effects[operator]);
        effects.sort_by_key(|effect| std::cmp::Reverse(effect.when));
        let (plain, conditional) = effects.split_at(effects.partition_point(|effect| effect.when == NONE));
        for group in std::iter::once(plain).chain(conditional.chunk_by(|a, b| a.when == b.when)) {
            self.needs.clear();
            self.needs.extend_from_slice(&task.preconditions[operator]);
            let when = group.first().map(|effect| effect.when);
            self.needs
                .extend(when.filter(|when| *when != NONE && !task.preconditions[operator].contains(when)));
            self.describe(task, readers, group);
            graph.push(operator, &self.needs, &self.gives, &self.gains, &self.spends);
        }
        self.effects = effects;
    }

    fn describe(&mut self, task: &Task, readers: &Readers, effects: &[GroundEffect]) {
        self.gives.clear();
        self.gains.clear();
        for effect in effects {
            match effect.change {
                Change::Add(fact) => self.gives.extend(task.fact_test(fact, true)),
                Change::Delete(fact) => self.gives.extend(task.fact_test(fact, false)),
                Change::Shift { variable, .. } | Change::Update { variable, .. } => {
                    let direction = direction(task, effect);
                    let gains = readers[variable].iter().map(|&(quantity, factor)| {
                        let is_loss = direction.is_some_and(|direction| direction * factor < 0.0);
                        (
                            quantity,
                            if is_loss {
                                Gain::Fixed(0.0)
                            } else {
                                gain(task, effect.change, quantity, factor)
                            },
                        )
                    });
                    self.gains.extend(gains);
                }
            }
        }
        self.gains.sort_by_key(|gain| gain.0);
        self.gains.dedup_by(|later, earlier| {
            if later.0 == earlier.0 {
                earlier.1 = if let (Gain::Fixed(a), Gain::Fixed(b)) = (earlier.1, later.1) {
                    Gain::Fixed(a + b)
                } else {
                    Gain::Varies
                };
            }
            later.0 == earlier.0
        });
        self.spends.clear();
        for &condition in &self.needs {
            if let Test::AtLeast { quantity, bound } = task.tests[condition as usize]
                && let Ok(found) = self.gains.binary_search_by_key(&quantity, |gain| gain.0)
                && let Gain::Fixed(gain) = self.gains[found].1
                && gain < 0.0
                && bound > f64::MIN
            {
                self.spends.push(Spend { quantity, amount: -gain, floor: bound + gain });
            }
        }
    }
}

/// What `change` does to a quantity in which its variable has the coefficient `factor`.
fn gain(task: &Task, change: Change, quantity: u32, factor: f64) -> Gain {
    match change {
        _ if factor.is_nan() => Gain::Varies,
        Change::Shift { amount, .. } => Gain::Fixed(factor * amount),
        Change::Update { update: Update::Assign, amount, .. } => {
            let mut variables = 0;
            task.quantities[quantity as usize].visit_variables(&mut |_, _| variables += 1);
            let value = task.amounts[amount as usize].as_constant().filter(|_| variables == 1);
            value.map_or(Gain::Varies, |value| Gain::Sets(factor * value))
        }
        _ => Gain::Varies,
    }
}
