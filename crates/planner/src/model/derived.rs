//! Predicates that follow from others.

use super::{Atom, Condition, Model, PredicateId, Term, TypeId};

/// The predicate holds of any objects for which the body does. Where no rule makes it hold, it is false.
#[derive(Clone, Debug)]
pub(crate) struct Derivation {
    pub predicate: PredicateId,
    pub parameters: Vec<(String, TypeId)>,
    pub body: Condition,
    /// Predicates that depend on each other share a stratum. Any other that a body reads has a lower one.
    pub stratum: usize,
}

impl Derivation {
    pub fn head(&self) -> Atom {
        self.predicate.of((0..self.parameters.len()).map(Term::Parameter))
    }

    /// Each predicate that the body reads, and whether it helps by being true.
    fn inputs(&self) -> Vec<(usize, bool)> {
        let mut inputs = Vec::new();
        self.body.visit_leaves(true, &mut |leaf, value| {
            if let Condition::Atom(atom) = leaf {
                inputs.push((atom.predicate.index(), value));
            }
        });
        inputs
    }
}

impl Model {
    /// The rules for a predicate: none unless it is derived.
    pub(crate) fn derivations_of(&self, predicate: u32) -> &[Derivation] {
        self.derivation_ranges.get(predicate as usize).map_or(&[], |range| &self.derivations[range.clone()])
    }

    /// Sorts the rules by stratum. Fails with the index of a rule that depends on the negation of its own result.
    pub(crate) fn stratify(&mut self) -> Result<(), usize> {
        let mut inputs = vec![Vec::new(); self.predicates.len()];
        self.derivations.iter().for_each(|rule| inputs[rule.predicate.index()].extend(rule.inputs()));
        // What a predicate rests on, itself included, is the same within a circle and larger above it.
        let supports: Vec<Vec<usize>> =
            self.derivations.iter().map(|rule| derived_beneath(rule.predicate.index(), &inputs)).collect();
        let mut ranked: Vec<&Vec<usize>> = supports.iter().collect();
        ranked.sort_by_key(|support| (support.len(), *support));
        ranked.dedup();
        let mut strata = vec![None; self.predicates.len()];
        for (rule, support) in self.derivations.iter_mut().zip(&supports) {
            rule.stratum = ranked.partition_point(|other| (other.len(), *other) < (support.len(), support));
            strata[rule.predicate.index()] = Some(rule.stratum);
        }
        let negates_itself = |rule: &Derivation| {
            rule.inputs().iter().any(|&(input, value)| !value && strata[input] == Some(rule.stratum))
        };
        self.derivations.iter().position(negates_itself).map_or(Ok(()), Err)?;
        self.derivations.sort_by_key(|rule| (rule.stratum, rule.predicate));
        self.derivation_ranges = vec![0..0; self.predicates.len()];
        let mut start = 0;
        for rules in self.derivations.chunk_by(|a, b| a.predicate == b.predicate) {
            self.derivation_ranges[rules[0].predicate.index()] = start..start + rules.len();
            start += rules.len();
        }
        Ok(())
    }
}

/// `predicate`, and the predicates with inputs of their own that it depends on, in rising order.
fn derived_beneath(predicate: usize, inputs: &[Vec<(usize, bool)>]) -> Vec<usize> {
    let mut seen = vec![false; inputs.len()];
    let mut open = vec![predicate];
    while let Some(next) = open.pop() {
        if !std::mem::replace(&mut seen[next], true) {
            open.extend(inputs[next].iter().map(|input| input.0).filter(|&input| !inputs[input].is_empty()));
        }
    }
    (0..inputs.len()).filter(|&index| seen[index]).collect()
}
