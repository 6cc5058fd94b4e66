//! Works back from the goal, before grounding, to the objects that each action's parameters need to range over.
//!
//! Invariant: a binding outside these ranges changes nothing that the goal or a binding inside them reads.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use super::{Aim, Job};
use crate::lists::Lists;
use crate::meter::Meter;
use crate::model::{Action, Atom, Condition, Effect, Expr, Fluent, Model, Term, Update};

/// One set of objects for each parameter or argument position.
pub(super) type Ranges = Vec<FixedBitSet>;

pub(super) struct Relevance<'a> {
    model: &'a Model,
    type_members: Vec<FixedBitSet>,
    /// For each predicate as false, then as true, then for each function: the arguments with which it is wanted.
    wanted: Vec<Option<Ranges>>,
    /// The slots of `wanted` that have grown since the actions that change them were last looked at.
    grown: BTreeSet<usize>,
    assigned_functions: Vec<bool>,
    /// None for an action that is of no use.
    pub actions: Vec<Option<Ranges>>,
}

impl<'a> Relevance<'a> {
    pub async fn find(job: &Job<'a>) -> Self {
        let model = job.model;
        let mut relevance = Self::new(model);
        model.goals.iter().for_each(|goal| relevance.want_condition(goal, true, &[]));
        if let Some(metric) = model.metric.as_ref().filter(|_| job.aim == Aim::Metric) {
            relevance.want_expr(&metric.expr, &[]);
            if metric.may_reward_delay() {
                relevance.want_every_action();
            }
        }
        job.meter.spend(model.objects.len() + 10 * model.goals.len()).await;
        let writers = relevance.writers(job.meter).await;
        while !relevance.grown.is_empty() {
            let slots = std::mem::take(&mut relevance.grown);
            let affected: BTreeSet<usize> =
                slots.into_iter().flat_map(|slot| &writers[slot as u32]).copied().collect();
            for index in affected {
                let action = &model.actions[index];
                if let Some(ranges) = relevance.widened(action, relevance.actions[index].clone()) {
                    relevance.want_inputs(action, &ranges);
                    relevance.actions[index] = Some(ranges);
                }
                job.meter.spend(action.effects.len() * (10 + model.objects.len() / 64)).await;
            }
        }
        relevance
    }

    fn new(model: &'a Model) -> Self {
        let members = |kind| {
            let mut set = FixedBitSet::with_capacity(model.objects.len());
            set.extend(model.types.members(kind).iter().map(|object| object.index()));
            set
        };
        let mut assigned_functions = vec![false; model.functions.len()];
        for effect in model.actions.iter().flat_map(|action| &action.effects) {
            effect.visit(&mut |effect| {
                if let Effect::Update(Update::Assign, fluent, _) = effect {
                    assigned_functions[fluent.function.index()] = true;
                }
            });
        }
        Self {
            model,
            type_members: model.types.ids().map(members).collect(),
            wanted: vec![None; 2 * model.predicates.len() + model.functions.len()],
            grown: BTreeSet::new(),
            assigned_functions,
            actions: vec![None; model.actions.len()],
        }
    }

    fn want_every_action(&mut self) {
        for (index, action) in self.model.actions.iter().enumerate() {
            if let Some(ranges) = self.matching(action, &[], &Ranges::new()) {
                self.want_inputs(action, &ranges);
                self.actions[index] = Some(ranges);
            }
        }
    }

    /// By slot of `wanted`: the actions that change it.
    async fn writers(&self, meter: &Meter) -> Lists<usize> {
        let mut writes = Vec::new();
        for (index, action) in self.model.actions.iter().enumerate() {
            let mut note =
                |effect: &Effect| writes.extend(self.target(effect).map(|(slot, _)| (slot as u32, index)));
            action.effects.iter().for_each(|effect| effect.visit(&mut note));
            meter.spend(action.effects.len()).await;
        }
        Lists::grouped(self.wanted.len(), &writes, meter).await
    }

    /// The slot and the arguments that a simple effect changes.
    fn target<'e>(&self, effect: &'e Effect) -> Option<(usize, &'e [Term])> {
        match effect {
            Effect::Set(atom) => Some((self.atom_slot(atom, true), &atom.terms)),
            Effect::Clear(atom) => Some((self.atom_slot(atom, false), &atom.terms)),
            Effect::Update(_, fluent, _) => Some((self.fluent_slot(fluent), &fluent.terms)),
            Effect::When(..) | Effect::ForAll(..) => None,
        }
    }

    fn atom_slot(&self, atom: &Atom, value: bool) -> usize {
        usize::from(value) * self.model.predicates.len() + atom.predicate.index()
    }

    fn fluent_slot(&self, fluent: &Fluent) -> usize {
        2 * self.model.predicates.len() + fluent.function.index()
    }

    /// Whether anything may read this predicate, either way, with `object` at `position`.
    pub fn is_read(&self, atom: &Atom, position: usize, object: usize) -> bool {
        let reads = |value| {
            self.wanted[self.atom_slot(atom, value)].as_ref().is_some_and(|ranges| ranges[position][object])
        };
        reads(true) || reads(false)
    }

    /// `known` together with the bindings for which some effect is wanted, or None if that adds nothing.
    fn widened(&self, action: &Action, mut known: Option<Ranges>) -> Option<Ranges> {
        let mut grew = false;
        let mut widen = |effect: &Effect| {
            let Some((slot, terms)) = self.target(effect) else { return };
            let Some(ranges) =
                self.wanted[slot].as_ref().and_then(|wanted| self.matching(action, terms, wanted))
            else {
                return;
            };
            grew |= known.is_none();
            for (known, found) in known.get_or_insert_with(|| ranges.clone()).iter_mut().zip(&ranges) {
                grew |= !found.is_subset(known);
                known.union_with(found);
            }
        };
        action.effects.iter().for_each(|effect| effect.visit(&mut widen));
        known.filter(|_| grew)
    }

    /// The parameter ranges within which `terms` can fall inside `wanted`.
    fn matching(&self, action: &Action, terms: &[Term], wanted: &Ranges) -> Option<Ranges> {
        let mut ranges: Ranges =
            action.parameters.iter().map(|(_, kind)| self.type_members[kind.index()].clone()).collect();
        for (term, wanted) in terms.iter().zip(wanted) {
            match term {
                Term::Parameter(index) => ranges[*index].intersect_with(wanted),
                Term::Object(object) if wanted[object.index()] => {}
                Term::Variable(variable)
                    if !wanted.is_disjoint(&self.type_members[variable.kind.index()]) => {}
                _ => return None,
            }
        }
        ranges.iter().all(|range| !range.is_clear()).then_some(ranges)
    }

    fn want_inputs(&mut self, action: &Action, ranges: &[FixedBitSet]) {
        action.preconditions.iter().for_each(|condition| self.want_condition(condition, true, ranges));
        let mut want = |effect: &Effect| match effect {
            // A plan may need the effect to happen, or need to prevent it.
            Effect::When(condition, _) => {
                [true, false].into_iter().for_each(|value| self.want_condition(condition, value, ranges))
            }
            Effect::Update(update, fluent, amount) => {
                self.want_expr(amount, ranges);
                // The fluent may have to be given a value before it can be changed.
                if *update != Update::Assign && self.assigned_functions[fluent.function.index()] {
                    self.want(self.fluent_slot(fluent), &fluent.terms, ranges);
                }
            }
            _ => {}
        };
        action.effects.iter().for_each(|effect| effect.visit(&mut want));
    }

    fn want_condition(&mut self, condition: &Condition, value: bool, ranges: &[FixedBitSet]) {
        condition.visit_leaves(value, &mut |leaf, value| match leaf {
            Condition::Atom(atom) => self.want(self.atom_slot(atom, value), &atom.terms, ranges),
            Condition::Compare(_, left, right) => {
                [left, right].into_iter().for_each(|side| self.want_expr(side, ranges))
            }
            _ => {}
        });
    }

    fn want_expr(&mut self, expr: &Expr, ranges: &[FixedBitSet]) {
        expr.visit_fluents(&mut |fluent| self.want(self.fluent_slot(fluent), &fluent.terms, ranges));
    }

    fn want(&mut self, slot: usize, terms: &[Term], ranges: &[FixedBitSet]) {
        let nothing = || vec![FixedBitSet::with_capacity(self.model.objects.len()); terms.len()];
        let mut grew = self.wanted[slot].is_none();
        for (wanted, term) in self.wanted[slot].get_or_insert_with(nothing).iter_mut().zip(terms) {
            let objects = match term {
                Term::Object(object) => {
                    grew |= !wanted.put(object.index());
                    continue;
                }
                Term::Parameter(index) => &ranges[*index],
                Term::Variable(variable) => &self.type_members[variable.kind.index()],
            };
            grew |= !objects.is_subset(wanted);
            wanted.union_with(objects);
        }
        self.grown.extend(grew.then_some(slot));
    }
}
