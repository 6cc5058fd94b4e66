//! Gives each distinct ground condition and quantity of a task one number.

use crate::lists::Interner;
use crate::task::{Formula, NONE, Task, Test};

#[derive(Default)]
pub(crate) struct Conditions {
    quantities: Interner<u64>,
    /// Every condition but those on one fact, and its number in the task.
    tests: Interner<u64>,
    test_ids: Vec<u32>,
    key: Vec<u64>,
}

impl Conditions {
    /// Those of a finished task, so that more can be added.
    pub fn of(task: &Task) -> Self {
        let mut known = Self::default();
        for formula in &task.quantities {
            known.key.clear();
            encode(formula, &mut known.key);
            known.quantities.intern(&known.key);
        }
        for (id, test) in (0..).zip(&task.tests) {
            match *test {
                Test::Fact { .. } => continue,
                Test::AtLeast { quantity, bound } => {
                    known.key = vec![0, u64::from(quantity), bound.to_bits()]
                }
                Test::All(parts) => known.compound_key(true, &task.parts[parts]),
                Test::Any(parts) => known.compound_key(false, &task.parts[parts]),
            }
            known.tests.intern(&known.key);
            known.test_ids.push(id);
        }
        known
    }

    pub fn fact(task: &mut Task, fact: u32, value: bool) -> u32 {
        let known = &mut task.fact_tests[2 * fact as usize + usize::from(value)];
        if *known == NONE {
            *known = task.tests.len() as u32;
            task.tests.push(Test::Fact { fact, value });
        }
        *known
    }

    /// The condition `formula >= bound`. Formulas that differ by a constant share a quantity.
    pub fn at_least(&mut self, task: &mut Task, mut formula: Formula, mut bound: f64) -> u32 {
        if let Formula::Linear { terms, constant } = &mut formula {
            bound -= std::mem::take(constant);
            terms.sort_by_key(|term| term.0);
            terms.dedup_by(|later, earlier| {
                earlier.1 += if later.0 == earlier.0 { later.1 } else { 0.0 };
                later.0 == earlier.0
            });
        }
        self.key.clear();
        encode(&formula, &mut self.key);
        let (quantity, is_new) = self.quantities.intern(&self.key);
        task.quantities.extend(is_new.then_some(formula));
        self.key.clear();
        self.key.extend([0, u64::from(quantity), bound.to_bits()]);
        self.intern(task, |_| Test::AtLeast { quantity, bound })
    }

    /// The condition that all, or else any, of `parts` hold.
    pub fn compound(&mut self, task: &mut Task, all: bool, parts: &mut Vec<u32>) -> u32 {
        parts.sort_unstable();
        parts.dedup();
        if let [only] = parts[..] {
            return only;
        }
        self.compound_key(all, parts);
        self.intern(task, |task| {
            if all { Test::All(task.parts.push(parts)) } else { Test::Any(task.parts.push(parts)) }
        })
    }

    fn compound_key(&mut self, all: bool, parts: &[u32]) {
        self.key.clear();
        self.key.push(1 + u64::from(all));
        self.key.extend(parts.iter().copied().map(u64::from));
    }

    fn intern(&mut self, task: &mut Task, make: impl FnOnce(&mut Task) -> Test) -> u32 {
        let (entry, is_new) = self.tests.intern(&self.key);
        if is_new {
            self.test_ids.push(task.tests.len() as u32);
            let test = make(task);
            task.tests.push(test);
        }
        self.test_ids[entry as usize]
    }

    pub fn bytes(&self) -> usize {
        self.quantities.bytes() + self.tests.bytes()
    }
}

fn encode(formula: &Formula, key: &mut Vec<u64>) {
    match formula {
        Formula::Linear { terms, constant } => {
            key.extend([0, terms.len() as u64, constant.to_bits()]);
            key.extend(terms.iter().flat_map(|&(variable, factor)| [u64::from(variable), factor.to_bits()]));
        }
        Formula::Apply(arithmetic, operands) => {
            key.extend([1 + *arithmetic as u64, operands.len() as u64]);
            operands.iter().for_each(|operand| encode(operand, key));
        }
    }
}
