//! Chooses the order in which an action's preconditions are matched against known atoms.

use super::Changeable;
use crate::model::{Action, Atom, Condition, Term};

/// What one argument of a precondition does when it meets an atom.
#[derive(Clone, Copy, Debug)]
pub(super) enum Slot {
    /// Must be this object.
    Object(u32),
    /// Must be what an earlier stage bound this parameter to.
    Known(usize),
    /// Binds the parameter.
    Binds(usize),
    /// Must be what an earlier argument of the same atom bound this parameter to.
    Repeats(usize),
}

#[derive(Debug)]
pub(super) enum Stage {
    Match {
        predicate: u32,
        slots: Vec<Slot>,
        /// Set on preconditions before the trigger, so that an atom that fits two gives its bindings once.
        skips_trigger: bool,
    },
    /// Tries each object in the range of a parameter that no precondition binds.
    Choose(usize),
}

#[derive(Debug)]
pub(super) struct Join {
    pub action: usize,
    /// A new atom of this predicate starts the join at its first stage. None for a join that runs once.
    pub trigger: Option<u32>,
    pub stages: Vec<Stage>,
}

/// The atoms that an action needs outright.
pub(super) fn needed_atoms(action: &Action) -> Vec<&Atom> {
    let atoms = action
        .preconditions
        .iter()
        .filter_map(|condition| if let Condition::Atom(atom) = condition { Some(atom) } else { None });
    // Further atoms are still tested on each ground action. Leaving them out here only lets more bindings through.
    atoms.take(MAX_JOINED_ATOMS).collect()
}

const MAX_JOINED_ATOMS: usize = 32;

/// One join for each needed atom that can change, or a single one if there is none.
pub(super) fn joins(index: usize, action: &Action, changeable: &Changeable) -> Vec<Join> {
    let atoms = needed_atoms(action);
    let triggers = (0..atoms.len()).filter(|&at| changeable.predicates[atoms[at].predicate.index()]);
    let mut triggers: Vec<Option<usize>> = triggers.map(Some).collect();
    triggers.extend(triggers.is_empty().then_some(None));
    let join = |trigger: Option<usize>| Join {
        action: index,
        trigger: trigger.map(|at| atoms[at].predicate.0),
        stages: stages(action, &atoms, trigger, changeable),
    };
    triggers.into_iter().map(join).collect()
}

fn stages(action: &Action, atoms: &[&Atom], trigger: Option<usize>, changeable: &Changeable) -> Vec<Stage> {
    let mut bound = vec![false; action.parameters.len()];
    let mut left: Vec<usize> = (0..atoms.len()).collect();
    let mut stages = Vec::new();
    loop {
        // The trigger, then mere tests, then atoms tied to what is bound, with the fewest unknowns first.
        let rank = |&at: &usize| {
            let terms = &atoms[at].terms;
            let unknown =
                terms.iter().filter(|term| matches!(term, Term::Parameter(index) if !bound[*index])).count();
            (
                Some(at) != trigger,
                unknown > 0,
                unknown == terms.len(),
                unknown,
                changeable.predicates[atoms[at].predicate.index()],
            )
        };
        let Some(at) = left.iter().copied().min_by_key(rank) else { break };
        left.retain(|&other| other != at);
        let skips_trigger = trigger.is_some_and(|trigger| at < trigger);
        stages.push(Stage::Match {
            predicate: atoms[at].predicate.0,
            slots: slots(atoms[at], &mut bound),
            skips_trigger,
        });
    }
    stages.extend((0..bound.len()).filter(|&parameter| !bound[parameter]).map(Stage::Choose));
    stages
}

fn slots(atom: &Atom, bound: &mut [bool]) -> Vec<Slot> {
    let known = bound.to_vec();
    let slot = |term: &Term| match *term {
        Term::Parameter(index) if known[index] => Slot::Known(index),
        Term::Parameter(index) if std::mem::replace(&mut bound[index], true) => Slot::Repeats(index),
        Term::Parameter(index) => Slot::Binds(index),
        Term::Object(object) => Slot::Object(object.0),
        Term::Variable(_) => unreachable!("a variable lies inside a quantifier"),
    };
    atom.terms.iter().map(slot).collect()
}
