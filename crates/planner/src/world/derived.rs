//! Works out the derived atoms of a state.

use rustc_hash::FxHashSet;

use super::{Observer, World};
use crate::model::{Derivation, ObjectId};

impl World<'_> {
    /// Makes true just the derived atoms that follow from the rest of the state.
    pub(super) fn derive(&mut self) {
        let model = self.model;
        self.derived.drain(..).for_each(|fact| self.truths[fact as usize] = false);
        for stratum in model.derivations.chunk_by(|a, b| a.stratum == b.stratum) {
            for pass in 0.. {
                let known = self.derived.len();
                // Sweeping both ways follows a chain in few passes, whichever way it was declared.
                stratum.iter().for_each(|rule| self.sweep(rule, pass % 2 == 1));
                if self.derived.len() == known {
                    break;
                }
            }
        }
    }

    fn sweep(&mut self, rule: &Derivation, backwards: bool) {
        let types = &self.model.types;
        let ranges: Vec<&[ObjectId]> = rule.parameters.iter().map(|(_, kind)| types.members(*kind)).collect();
        let count = ranges.iter().fold(1, |count: usize, range| count.saturating_mul(range.len()));
        let (head, mut arguments) = (rule.head(), Vec::new());
        for index in 0..count {
            let mut rest = if backwards { count - 1 - index } else { index };
            arguments.clear();
            for range in &ranges {
                arguments.push(range[rest % range.len()]);
                rest /= range.len();
            }
            self.binding.reset(&arguments);
            let fact = self.fact(&head);
            if !self.truths[fact as usize] && self.comes_out(&rule.body, true, &mut ()) {
                self.truths[fact as usize] = true;
                self.derived.push(fact);
            }
        }
    }

    /// Shows `observer` the fact or, if it is derived, all that it could rest on.
    pub(super) fn show<O: Observer>(&mut self, fact: u32, observer: &mut O) {
        let model = self.model;
        if !O::WATCHES || model.derivations_of(self.facts[fact][0]).is_empty() {
            return observer.reads_fact(fact);
        }
        if let Some(open) = &mut self.unshown {
            return open.push(fact);
        }
        let (outer, mut shown) = (std::mem::take(&mut self.binding), FxHashSet::default());
        self.unshown = Some(vec![fact]);
        while let Some(fact) = self.unshown.as_mut().and_then(Vec::pop) {
            if shown.insert(fact) {
                let key = self.facts[fact].to_vec();
                self.binding.reset(&key[1..].iter().copied().map(ObjectId).collect::<Vec<_>>());
                model.derivations_of(key[0]).iter().for_each(|rule| self.read_whole(&rule.body, observer));
            }
        }
        (self.binding, self.unshown) = (outer, None);
    }
}
