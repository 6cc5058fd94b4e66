//! Recognises object pools by their structure, and counts those whose objects nothing else cares about.
//!
//! PDDL cannot create objects, so a model lists spare ones in a chain. An action *takes* from such a pool
//! when it needs `(head ?x)` and a static `(link ?x ?y)`, and moves `head` from `?x` to `?y`. Where nothing
//! reads what else it says of `?x`, one ground action and a counter stand for the whole chain, and the
//! objects are named again when the plan is written.

use rustc_hash::FxHashMap;

use super::Job;
use super::relevance::Relevance;
use crate::model::{Action, ActionId, Atom, Condition, Effect, Model, ObjectId, PredicateId, Term};
use crate::plan::Step;

#[derive(Debug, PartialEq)]
struct Pool {
    head: PredicateId,
    /// The objects that can be taken, in order, and the one after them.
    chain: Vec<ObjectId>,
}

/// How one action takes from a pool.
#[derive(Clone, Copy, Debug)]
pub(super) struct Taker {
    pub pool: usize,
    pub head: PredicateId,
    taken: usize,
    next: usize,
}

#[derive(Debug, Default)]
pub(super) struct Pools {
    pools: Vec<Pool>,
    /// By action.
    takers: Vec<Option<Taker>>,
}

impl Pools {
    /// Also narrows each taker's ranges to the first two objects of its chain.
    pub async fn find(job: &Job<'_>, relevance: &mut Relevance<'_>) -> Self {
        let model = job.model;
        let mut found = Self::default();
        for (action, ranges) in model.actions.iter().zip(&relevance.actions) {
            let shape = ranges.as_ref().and_then(|_| shape(job, action));
            let taker = shape.and_then(|(taker, link)| found.admit(model, relevance, action, taker, link));
            found.takers.push(taker);
            job.meter.spend(if shape.is_some() { 50 + model.facts.len() as usize } else { 5 }).await;
        }
        for pool in 0..found.pools.len() {
            if found.is_watched(model, pool) {
                found.takers.iter_mut().for_each(|taker| *taker = taker.filter(|taker| taker.pool != pool));
            }
            job.meter.spend(10 * model.actions.len() + model.goals.len()).await;
        }
        for (taker, ranges) in found.takers.iter().zip(&mut relevance.actions) {
            let (Some(taker), Some(ranges)) = (taker, ranges) else { continue };
            for (parameter, object) in
                [taker.taken, taker.next].into_iter().zip(&found.pools[taker.pool].chain)
            {
                ranges[parameter].clear();
                ranges[parameter].insert(object.index());
            }
        }
        found
    }

    fn admit(
        &mut self,
        model: &Model,
        relevance: &Relevance,
        action: &Action,
        taker: Taker,
        link: PredicateId,
    ) -> Option<Taker> {
        let pool = Pool { head: taker.head, chain: chain(model, action, taker, link)? };
        let is_read = |atom: &Atom| {
            let mut positions =
                (0..atom.terms.len()).filter(|&at| atom.terms[at] == Term::Parameter(taker.taken));
            positions.any(|at| pool.chain.iter().any(|object| relevance.is_read(atom, at, object.index())))
        };
        if action.effects.iter().any(|effect| matches!(effect, Effect::Set(atom) if is_read(atom))) {
            return None;
        }
        let known = self.pools.iter().position(|known| *known == pool);
        let index = known.unwrap_or(self.pools.len());
        self.pools.extend(known.is_none().then_some(pool));
        Some(Taker { pool: index, ..taker })
    }

    /// Whether anything but its takers may test or move the head of this pool.
    fn is_watched(&self, model: &Model, index: usize) -> bool {
        let Pool { head, chain } = &self.pools[index];
        let may_name = |term: Term, action: Option<&Action>| match (term, action) {
            (Term::Object(object), _) => chain.contains(&object),
            (Term::Variable(variable), _) => chain.iter().any(|&object| model.is_a(object, variable.kind)),
            (Term::Parameter(at), action) => action
                .is_none_or(|action| chain.iter().any(|&object| model.is_a(object, action.parameters[at].1))),
        };
        let watches = |atoms: Vec<&Atom>, action| {
            atoms.iter().any(|atom| atom.predicate == *head && may_name(atom.terms[0], action))
        };
        let mut others = model
            .actions
            .iter()
            .zip(&self.takers)
            .filter(|(_, taker)| taker.is_none_or(|taker| taker.pool != index));
        watches(atoms(&model.goals, &[]), None)
            || others.any(|(action, _)| watches(atoms(&action.preconditions, &action.effects), Some(action)))
    }

    pub fn taker(&self, action: ActionId) -> Option<Taker> {
        self.takers.get(action.index()).copied().flatten()
    }

    pub fn capacity(&self, pool: usize) -> usize {
        self.pools[pool].chain.len() - 1
    }

    pub fn none_taken(&self) -> Vec<usize> {
        vec![0; self.pools.len()]
    }

    /// Names the next free object of the step's pool, if it takes one.
    pub fn bind(&self, step: &mut Step, taken: &mut [usize]) {
        if let Some(taker) = self.taker(step.action) {
            self.name(step, taker, taken[taker.pool]);
            taken[taker.pool] += 1;
        }
    }

    pub fn unbind(&self, step: &mut Step) {
        if let Some(taker) =
            self.taker(step.action).filter(|taker| taker.taken.max(taker.next) < step.arguments.len())
        {
            self.name(step, taker, 0);
        }
    }

    fn name(&self, step: &mut Step, taker: Taker, position: usize) {
        let chain = &self.pools[taker.pool].chain;
        (step.arguments[taker.taken], step.arguments[taker.next]) = (chain[position], chain[position + 1]);
    }
}

/// The action as a taker, with its link predicate, if it has that shape and uses its two objects for nothing else
/// than to make atoms true of the one it takes.
fn shape(job: &Job, action: &Action) -> Option<(Taker, PredicateId)> {
    let needed = || {
        action
            .preconditions
            .iter()
            .filter_map(|condition| if let Condition::Atom(atom) = condition { Some(atom) } else { None })
    };
    let pairs = needed().flat_map(|head| needed().map(move |link| (head, link)));
    pairs.into_iter().find_map(|(head, link)| {
        let (&[Term::Parameter(taken)], &[Term::Parameter(a), Term::Parameter(b)]) =
            (&head.terms[..], &link.terms[..])
        else {
            return None;
        };
        let next = if a == taken { b } else { a };
        let moves = [head.clone().clear(), head.predicate.of([Term::Parameter(next)]).set()];
        let fits = a != b
            && (a == taken || b == taken)
            && !job.changeable.predicates[link.predicate.index()]
            && moves.iter().all(|effect| action.effects.contains(effect));
        let taker = Taker { pool: 0, head: head.predicate, taken, next };
        (fits && uses_nothing_else(action, taker)).then_some((taker, link.predicate))
    })
}

fn uses_nothing_else(action: &Action, taker: Taker) -> bool {
    let (mut taken, mut next) = (0, 0);
    let mut count = |terms: &[Term], counts_taken: bool| {
        taken += terms.iter().filter(|&&term| counts_taken && term == Term::Parameter(taker.taken)).count();
        next += terms.iter().filter(|&&term| term == Term::Parameter(taker.next)).count();
    };
    action.preconditions.iter().for_each(|condition| condition.visit_terms(&mut |terms| count(terms, true)));
    for effect in &action.effects {
        effect.visit_terms(&mut |terms| count(terms, !matches!(effect, Effect::Set(_))));
    }
    let heads =
        atoms(&action.preconditions, &action.effects).into_iter().filter(|atom| atom.predicate == taker.head);
    // `taken`: the head, the link and the deletion. `next`: the link and the new head.
    (taken, next, heads.count()) == (3, 2, 3)
}

/// None unless exactly one chain starts at a head, and it neither forks nor loops.
fn chain(model: &Model, action: &Action, taker: Taker, link: PredicateId) -> Option<Vec<ObjectId>> {
    let (taken_type, next_type) = (action.parameters[taker.taken].1, action.parameters[taker.next].1);
    let forwards =
        action.preconditions.contains(&link.of([taker.taken, taker.next].map(Term::Parameter)).into());
    let mut successors: FxHashMap<ObjectId, ObjectId> = FxHashMap::default();
    for key in model.facts.iter().filter(|key| key[0] == link.0) {
        let (from, to) = if forwards {
            (ObjectId(key[1]), ObjectId(key[2]))
        } else {
            (ObjectId(key[2]), ObjectId(key[1]))
        };
        if model.is_a(from, taken_type) && model.is_a(to, next_type) && successors.insert(from, to).is_some()
        {
            return None;
        }
    }
    let is_head = |object: &ObjectId| model.facts.find(&[taker.head.0, object.0]).is_some();
    let mut chain: Vec<ObjectId> = model.types.members(taken_type).iter().copied().filter(is_head).collect();
    if chain.len() != 1 {
        return None;
    }
    while let Some(&next) = successors.get(&chain[chain.len() - 1]) {
        if chain.len() > successors.len() {
            return None;
        }
        chain.push(next);
    }
    (chain.len() > 1).then_some(chain)
}

fn atoms<'a>(conditions: &'a [Condition], effects: &'a [Effect]) -> Vec<&'a Atom> {
    let mut conditions: Vec<&Condition> = conditions.iter().collect();
    let mut atoms = Vec::new();
    for effect in effects {
        effect.visit(&mut |effect| match effect {
            Effect::Set(atom) | Effect::Clear(atom) => atoms.push(atom),
            Effect::When(condition, _) => conditions.push(condition),
            _ => {}
        });
    }
    for condition in conditions {
        condition.visit_leaves(true, &mut |leaf, _| {
            atoms.extend(if let Condition::Atom(atom) = leaf { Some(atom) } else { None })
        });
    }
    atoms
}
