//! Finds the atoms and action bindings that can be reached if nothing is ever deleted.
//!
//! Atoms are taken from a queue one by one, and each is joined with those taken before it. So every binding
//! is found exactly once, when the last of its preconditions arrives.

use rustc_hash::FxHashMap;

use super::Job;
use super::join::{self, Join, Slot, Stage};
use super::relevance::{Ranges, Relevance};
use crate::lists::{Interner, Lists};
use crate::meter::Limit;
use crate::model::{Binding, Effect, ObjectId};
use crate::task::NONE;

/// The atoms taken so far, chained by predicate and by each argument, newest first.
#[derive(Default)]
struct Index {
    /// `(predicate, position, object)` to its newest link and the length of its chain.
    chains: FxHashMap<(u32, u32, u32), (u32, u32)>,
    /// An atom and the link after it.
    links: Vec<(u32, u32)>,
}

impl Index {
    fn insert(&mut self, atom: u32, key: &[u32]) {
        for (position, object) in (0..).zip(key[1..].iter().copied()).chain([(NONE, NONE)]) {
            let (newest, length) = self.chains.entry((key[0], position, object)).or_insert((NONE, 0));
            self.links.push((atom, *newest));
            (*newest, *length) = (self.links.len() as u32 - 1, *length + 1);
        }
    }

    fn chain(&self, predicate: u32, position: u32, object: u32) -> (u32, u32) {
        self.chains.get(&(predicate, position, object)).copied().unwrap_or((NONE, 0))
    }
}

/// The candidates that a stage has still to try.
#[derive(Clone, Copy)]
enum Cursor {
    Only(Option<u32>),
    Link(u32),
    Member(usize),
}

struct Explorer<'a> {
    job: &'a Job<'a>,
    atoms: Interner<u32>,
    index: Index,
    bindings: Lists<u32>,
    /// The atom being joined. Changeable atoms after it have not been taken yet.
    current: u32,
    arguments: Vec<ObjectId>,
    cursors: Vec<Cursor>,
    binding: Binding,
    key: Vec<u32>,
}

/// The reached atoms, with the initial ones first, and the bindings.
pub(super) async fn explore(
    job: &Job<'_>,
    relevance: &Relevance<'_>,
) -> Result<(Interner<u32>, Lists<u32>), Limit> {
    let model = job.model;
    let mut by_trigger: Vec<Vec<(Join, &Ranges)>> =
        (0..=model.predicates.len()).map(|_| Vec::new()).collect();
    for (index, (action, ranges)) in model.actions.iter().zip(&relevance.actions).enumerate() {
        let Some(ranges) = ranges else { continue };
        for join in join::joins(index, action, &job.changeable) {
            job.meter.spend(20 * join.stages.len()).await;
            by_trigger[join.trigger.map_or(model.predicates.len(), |trigger| trigger as usize)]
                .push((join, ranges));
        }
    }
    let mut explorer = Explorer::new(job);
    for (atom, key) in (0..).zip(model.facts.iter()) {
        if !job.changeable.predicates[key[0] as usize] {
            explorer.index.insert(atom, key);
        }
        job.meter.spend(3 * key.len()).await;
    }
    for (join, ranges) in &by_trigger[model.predicates.len()] {
        explorer.run(join, ranges).await?;
    }
    while explorer.current < explorer.atoms.len() {
        let key = &explorer.atoms[explorer.current];
        let joins = &by_trigger[key[0] as usize];
        if !joins.is_empty() {
            explorer.index.insert(explorer.current, key);
        }
        job.meter.spend(3 * key.len()).await;
        for (join, ranges) in joins {
            explorer.run(join, ranges).await?;
        }
        explorer.current += 1;
    }
    Ok((explorer.atoms, explorer.bindings))
}

impl<'a> Explorer<'a> {
    fn new(job: &'a Job<'a>) -> Self {
        let (index, bindings, arguments, cursors, binding, key) = Default::default();
        Self {
            job,
            atoms: job.model.facts.clone(),
            index,
            bindings,
            current: 0,
            arguments,
            cursors,
            binding,
            key,
        }
    }

    async fn run(&mut self, join: &Join, ranges: &Ranges) -> Result<(), Limit> {
        self.arguments.resize(ranges.len(), ObjectId(0));
        let Some(first) = join.stages.first() else { return self.emit(join.action).await };
        let start = if join.trigger.is_some() { Cursor::Only(Some(self.current)) } else { self.open(first) };
        self.cursors.push(start);
        while let Some(depth) = self.cursors.len().checked_sub(1) {
            match self.try_next(join, depth, ranges) {
                None => drop(self.cursors.pop()),
                Some(false) => {}
                Some(true) => match join.stages.get(depth + 1) {
                    Some(stage) => {
                        let cursor = self.open(stage);
                        self.cursors.push(cursor);
                    }
                    None => self.emit(join.action).await?,
                },
            }
            self.job.meter.spend(2).await;
        }
        Ok(())
    }

    fn open(&mut self, stage: &Stage) -> Cursor {
        let Stage::Match { predicate, slots, .. } = stage else { return Cursor::Member(0) };
        let known = |slot: &Slot| match *slot {
            Slot::Object(object) => Some(object),
            Slot::Known(parameter) => Some(self.arguments[parameter].0),
            Slot::Binds(_) | Slot::Repeats(_) => None,
        };
        self.key.clear();
        self.key.push(*predicate);
        self.key.extend(slots.iter().filter_map(known));
        if self.key.len() > slots.len() {
            let is_static = !self.job.changeable.predicates[*predicate as usize];
            return Cursor::Only(
                self.atoms.find(&self.key).filter(|&atom| is_static || atom <= self.current),
            );
        }
        let chains = (0..)
            .zip(slots)
            .filter_map(|(position, slot)| Some(self.index.chain(*predicate, position, known(slot)?)));
        Cursor::Link(
            chains.min_by_key(|chain| chain.1).unwrap_or_else(|| self.index.chain(*predicate, NONE, NONE)).0,
        )
    }

    /// Whether the stage's next candidate fits. None when it has no more.
    fn try_next(&mut self, join: &Join, depth: usize, ranges: &Ranges) -> Option<bool> {
        let model = self.job.model;
        match (&join.stages[depth], &mut self.cursors[depth]) {
            (&Stage::Choose(parameter), Cursor::Member(next)) => {
                let object =
                    *model.types.members(model.actions[join.action].parameters[parameter].1).get(*next)?;
                *next += 1;
                self.arguments[parameter] = object;
                Some(ranges[parameter][object.index()])
            }
            (Stage::Match { slots, skips_trigger, .. }, cursor) => {
                let atom = match cursor {
                    Cursor::Link(link) => {
                        let &(atom, after) = self.index.links.get(*link as usize)?;
                        *link = after;
                        Some(atom)
                    }
                    Cursor::Only(atom) => atom.take(),
                    Cursor::Member(_) => None,
                }?;
                Some(!(*skips_trigger && atom == self.current) && self.unify(slots, atom, ranges))
            }
            (Stage::Choose(_), _) => None,
        }
    }

    fn unify(&mut self, slots: &[Slot], atom: u32, ranges: &Ranges) -> bool {
        slots.iter().zip(&self.atoms[atom][1..]).all(|(slot, &object)| match *slot {
            Slot::Object(wanted) => object == wanted,
            Slot::Known(parameter) | Slot::Repeats(parameter) => object == self.arguments[parameter].0,
            Slot::Binds(parameter) => {
                self.arguments[parameter] = ObjectId(object);
                ranges[parameter][object as usize]
            }
        })
    }

    async fn emit(&mut self, action: usize) -> Result<(), Limit> {
        if self.bindings.len() as usize >= self.job.settings.max_ground_actions.min(i32::MAX as usize) {
            return Err(Limit::GroundActions);
        }
        self.key.clear();
        self.key.push(action as u32);
        self.key.extend(self.arguments.iter().map(|object| object.0));
        self.bindings.push(&self.key);
        self.binding.reset(&self.arguments);
        let work = self.reach_effects(&self.job.model.actions[action].effects);
        self.job.meter.spend(3 + work).await;
        self.job.check_memory(self.atoms.bytes() + self.bindings.bytes() + size_of_val(&self.index.links[..]))
    }

    /// Returns the work done.
    fn reach_effects(&mut self, effects: &[Effect]) -> usize {
        let mut work = 0;
        for effect in effects {
            match effect {
                Effect::Set(atom) => {
                    self.atoms.intern(self.binding.atom_key(atom));
                    work += 4;
                }
                Effect::When(_, inner) => work += self.reach_effects(inner),
                Effect::ForAll(variable, inner) => {
                    for &object in self.job.model.types.members(variable.kind) {
                        self.binding.push(*variable, object);
                        work += 1 + self.reach_effects(inner);
                        self.binding.pop();
                    }
                }
                Effect::Clear(_) | Effect::Update(..) => {}
            }
        }
        work
    }
}
