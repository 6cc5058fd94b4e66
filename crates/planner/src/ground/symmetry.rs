//! Finds interchangeable objects, so that the search tries one of them where it could try them all.
//!
//! Objects form a *class* when swapping any two leaves the types, the initial state and the goal as they
//! were. In a given state, two of a class are *twins* when the same is true of that state. An operator that
//! names an object, but not that object's earlier twin, has a mirror image that is tried instead.

use rustc_hash::FxHashMap;

use super::Job;
use super::layout::Layout;
use crate::lists::{Lists, mix};
use crate::model::{Binding, Condition};
use crate::task::{NONE, Task};

#[derive(Clone, Debug, Default)]
pub(crate) struct Symmetry {
    /// Each object that has a class, in order, with its class as a hash.
    members: Vec<(u32, u64)>,
    object_count: usize,
    /// For each fact, then each variable: the members that it names, and a hash of what it says about each.
    mentions: Lists<(u32, u64)>,
}

/// For one state, the nearest earlier twin of each object.
#[derive(Debug, Default)]
pub(crate) struct Twins {
    earlier: Vec<u32>,
    traits: Vec<u64>,
    latest: FxHashMap<u64, u32>,
}

/// What an atom or fluent says about each of its objects: a hash of its key with that object left blank.
fn statements(salt: u64, key: &[u32]) -> impl Iterator<Item = (u32, u64)> {
    key[1..].iter().map(move |&subject| {
        let blanked = key[1..].iter().map(|&object| if object == subject { NONE } else { object });
        (
            subject,
            blanked.fold(mix(salt.wrapping_add(u64::from(key[0]) << 8)), |hash, object| {
                mix(hash ^ u64::from(object))
            }),
        )
    })
}

const ATOM: u64 = 1;
const FLUENT: u64 = 2;
const GOAL: u64 = 3;

impl Symmetry {
    pub(super) async fn find(job: &Job<'_>, layout: &Layout) -> Self {
        let classes = classes(job).await;
        let mut sizes: FxHashMap<u64, usize> = FxHashMap::default();
        classes.iter().flatten().for_each(|&class| *sizes.entry(class).or_default() += 1);
        let class_of = |object: u32| classes[object as usize].filter(|class| sizes[class] > 1);
        let members: Vec<_> =
            (0..classes.len() as u32).filter_map(|object| Some((object, class_of(object)?))).collect();
        job.meter.spend(4 * classes.len()).await;

        let mut mentions = Lists::default();
        let facts = layout.facts.iter().map(|&atom| (ATOM, &layout.atoms[atom]));
        let variables = layout.variables.iter().map(|&(fluent, _)| (FLUENT, &layout.fluents[fluent]));
        let keys: Vec<_> = if members.is_empty() { Vec::new() } else { facts.chain(variables).collect() };
        for (salt, key) in keys {
            mentions
                .push(&statements(salt, key).filter(|said| class_of(said.0).is_some()).collect::<Vec<_>>());
            job.meter.spend(4 * key.len()).await;
        }
        Self { members, object_count: classes.len(), mentions }
    }

    /// Returns the work done.
    pub fn find_twins(&self, task: &Task, state: &[u64], twins: &mut Twins) -> usize {
        if self.members.is_empty() {
            return 0;
        }
        twins.earlier.resize(self.object_count, NONE);
        twins.traits.resize(self.object_count, 0);
        self.members.iter().for_each(|&(object, class)| twins.traits[object as usize] = class);
        let facts = task.true_facts(state).map(|fact| (fact, 0));
        let variables = (task.fact_count as u32..).zip(state[task.fact_words()..].iter().copied());
        let mut work = 2 * self.members.len();
        for (item, value) in facts.chain(variables) {
            for &(object, statement) in &self.mentions[item] {
                let traits = &mut twins.traits[object as usize];
                *traits = traits.wrapping_add(mix(statement ^ value));
            }
            work += 1;
        }
        twins.latest.clear();
        for &(object, _) in &self.members {
            twins.earlier[object as usize] =
                twins.latest.insert(twins.traits[object as usize], object).unwrap_or(NONE);
        }
        work
    }
}

impl Twins {
    pub fn has_mirror_image(&self, arguments: &[u32]) -> bool {
        let earlier = arguments.iter().filter_map(|&object| self.earlier.get(object as usize));
        earlier.into_iter().any(|twin| *twin != NONE && !arguments.contains(twin))
    }
}

/// For each object, a hash of all that the problem says about it. None where it is named in an action, in the
/// metric or in a goal that is not a plain atom.
async fn classes(job: &Job<'_>) -> Vec<Option<u64>> {
    let model = job.model;
    let class = |(object, constant): (&crate::model::Object, bool)| {
        (!constant).then(|| object.types.iter().fold(0, |hash, kind| mix(hash ^ u64::from(kind.0 + 1))))
    };
    let mut classes: Vec<Option<u64>> = model.objects.iter().zip(model.constants()).map(class).collect();
    for key in model.facts.iter() {
        describe(&mut classes, ATOM, key, 0.0);
        job.meter.spend(2 * key.len()).await;
    }
    for (key, &value) in model.fluents.iter().zip(&model.values) {
        describe(&mut classes, FLUENT, key, value);
        job.meter.spend(2 * key.len()).await;
    }
    let mut binding = Binding::default();
    let mut named = Vec::new();
    for goal in &model.goals {
        match goal {
            Condition::Atom(atom) => describe(&mut classes, GOAL, binding.atom_key(atom), 0.0),
            other => other.visit_terms(&mut |terms| named.extend_from_slice(terms)),
        }
        job.meter.spend(5).await;
    }
    model
        .metric
        .iter()
        .for_each(|metric| metric.expr.visit_fluents(&mut |fluent| named.extend_from_slice(&fluent.terms)));
    named.iter().filter_map(|term| term.object()).for_each(|object| classes[object.index()] = None);
    classes
}

fn describe(classes: &mut [Option<u64>], salt: u64, key: &[u32], value: f64) {
    for (object, statement) in statements(salt, key) {
        if let Some(class) = &mut classes[object as usize] {
            *class = class.wrapping_add(mix(statement ^ value.to_bits()));
        }
    }
}
