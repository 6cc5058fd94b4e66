//! Which ground atoms and fluents are part of the state, and which are constants.

use super::{Aim, Job};
use crate::lists::Interner;

#[derive(Clone, Copy, Debug)]
pub(super) enum Role<T> {
    /// Never changes, or is never read.
    Constant(T),
    /// The fact or variable with this number.
    State(u32),
}

pub(super) struct Layout {
    pub atoms: Interner<u32>,
    pub atom_roles: Vec<Role<bool>>,
    /// The atom behind each fact.
    pub facts: Vec<u32>,
    initial_atoms: u32,
    /// Keys past the model's functions are the planner's own: pool counters, and the step count.
    pub fluents: Interner<u32>,
    pub fluent_roles: Vec<Role<f64>>,
    /// The fluent behind each variable, and its initial value.
    pub variables: Vec<(u32, f64)>,
    /// Whether the task must be able to compute the metric from a state.
    pub tracks_metric: bool,
}

impl Layout {
    /// Every reached atom of a changeable predicate is a fact. Variables are added as they are met.
    pub async fn of_everything(job: &Job<'_>, atoms: Interner<u32>) -> Self {
        let (mut atom_roles, mut facts) = (Vec::new(), Vec::new());
        for atom in 0..atoms.len() {
            let changes = job.changeable.predicates[atoms[atom][0] as usize];
            atom_roles.push(if changes { Role::State(facts.len() as u32) } else { Role::Constant(true) });
            facts.extend(changes.then_some(atom));
            job.meter.spend(1).await;
        }
        let (fluents, fluent_roles, variables) = Default::default();
        let (initial_atoms, tracks_metric) = (job.model.facts.len(), job.aim == Aim::Metric);
        Self { atoms, atom_roles, facts, initial_atoms, fluents, fluent_roles, variables, tracks_metric }
    }

    pub fn atom(&self, key: &[u32]) -> Role<bool> {
        self.atoms.find(key).map_or(Role::Constant(false), |atom| self.atom_roles[atom as usize])
    }

    pub fn fluent(&mut self, key: &[u32], initial: impl FnOnce() -> f64) -> Role<f64> {
        let (fluent, is_new) = self.fluents.intern(key);
        if is_new {
            self.fluent_roles.push(Role::State(self.variables.len() as u32));
            self.variables.push((fluent, initial() + 0.0));
        }
        self.fluent_roles[fluent as usize]
    }

    /// Keeps the facts and variables that pass the tests, renumbers them, and freezes the rest as they start.
    pub fn retain(&mut self, keeps_fact: impl Fn(usize) -> bool, keeps_variable: impl Fn(usize) -> bool) {
        for (fact, atom) in std::mem::take(&mut self.facts).into_iter().enumerate() {
            let keeps = keeps_fact(fact);
            self.atom_roles[atom as usize] = if keeps {
                Role::State(self.facts.len() as u32)
            } else {
                Role::Constant(atom < self.initial_atoms)
            };
            self.facts.extend(keeps.then_some(atom));
        }
        for (variable, (fluent, value)) in std::mem::take(&mut self.variables).into_iter().enumerate() {
            let keeps = keeps_variable(variable);
            self.fluent_roles[fluent as usize] =
                if keeps { Role::State(self.variables.len() as u32) } else { Role::Constant(value) };
            self.variables.extend(keeps.then_some((fluent, value)));
        }
    }

    pub fn initial_state(&self) -> Vec<u64> {
        let word = |atoms: &[u32]| {
            atoms.iter().rfold(0, |word, &atom| word << 1 | u64::from(atom < self.initial_atoms))
        };
        self.facts
            .chunks(64)
            .map(word)
            .chain(self.variables.iter().map(|variable| variable.1.to_bits()))
            .collect()
    }
}
