//! Turns a model into a ground [`Task`] that holds only what can matter to the goal.
//!
//! Stages: `relevance` narrows each action's parameters to objects that the goal depends on; `pools` turns
//! pools of objects that are only counted into counters; `reach` finds the bindings whose preconditions can
//! be reached; `instantiate` makes a draft task; `prune` finds what in it is useful; and `instantiate` runs
//! again on that alone. `symmetry` then finds the objects that are interchangeable.
//!
//! All but `instantiate` see the model's `outline`. A temporal model has no pools, and is not pruned.

mod conditions;
mod instantiate;
mod join;
mod layout;
mod outline;
mod pools;
mod prune;
mod rates;
mod reach;
mod relevance;
mod symmetry;

pub(crate) use conditions::Conditions;
use instantiate::Instantiator;
use layout::Layout;
use pools::Pools;
pub(crate) use rates::{direction, split_rates};
use relevance::Relevance;
pub(crate) use symmetry::{Symmetry, Twins};

use crate::lists::Lists;
use crate::meter::{Limit, Meter};
use crate::model::{ActionId, Effect, Model, ObjectId};
use crate::plan::{Plan, Step};
use crate::search::Settings;
use crate::task::Task;

/// A task, and the way back from its operators to the model's steps.
pub(crate) struct Ground {
    pub task: Task,
    pub symmetry: Symmetry,
    /// Each an action followed by its arguments.
    bindings: Lists<u32>,
    pools: Pools,
}

/// Which predicates and functions some effect changes.
struct Changeable {
    predicates: Vec<bool>,
    functions: Vec<bool>,
}

impl Changeable {
    fn of(model: &Model) -> Self {
        let mut found = Self {
            predicates: vec![false; model.predicates.len()],
            functions: vec![false; model.functions.len()],
        };
        for effect in model.actions.iter().flat_map(|action| &action.effects) {
            effect.visit(&mut |effect| match effect {
                Effect::Set(atom) | Effect::Clear(atom) => found.predicates[atom.predicate.index()] = true,
                Effect::Update(_, fluent, _) => found.functions[fluent.function.index()] = true,
                Effect::When(..) | Effect::ForAll(..) => {}
            });
        }
        found
    }
}

/// What a task must keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    /// All that can matter to the goal.
    Goal,
    /// All that can matter to the metric as well.
    Metric,
}

/// What every stage reads.
struct Job<'a> {
    /// The outline of `source`.
    model: &'a Model,
    source: &'a Model,
    aim: Aim,
    settings: &'a Settings,
    meter: &'a Meter,
    changeable: Changeable,
}

impl Job<'_> {
    /// The tables that are later built from a ground structure take a few times its own size.
    fn check_memory(&self, bytes: usize) -> Result<(), Limit> {
        if bytes.saturating_mul(4) <= self.settings.memory_limit { Ok(()) } else { Err(Limit::Memory) }
    }
}

/// None where grounding alone shows that the goal cannot be reached.
pub(crate) async fn ground(
    model: &Model,
    aim: Aim,
    settings: &Settings,
    meter: &Meter,
) -> Result<Option<Ground>, Limit> {
    let outline = outline::outline(model);
    let job =
        Job { model: &outline, source: model, aim, settings, meter, changeable: Changeable::of(&outline) };
    let mut relevance = Relevance::find(&job).await;
    let pools = if model.is_temporal() { Pools::default() } else { Pools::find(&job, &mut relevance).await };
    let (atoms, bindings) = reach::explore(&job, &relevance).await?;

    let mut layout = Layout::of_everything(&job, atoms).await;
    let actions =
        (0..bindings.len()).filter(|&binding| (bindings[binding][0] as usize) < model.actions.len());
    let everything = actions.map(|binding| (binding, 1.0)).collect();
    let Some(mut task) = Instantiator::new(&job, &pools, &mut layout).run(&bindings, everything).await?
    else {
        return Ok(None);
    };
    if !model.is_temporal() {
        let useful = prune::narrow(task, &mut layout, meter).await;
        let Some(narrowed) = Instantiator::new(&job, &pools, &mut layout).run(&bindings, useful).await?
        else {
            return Ok(None);
        };
        task = narrowed;
        split_rates(&mut task, meter).await;
    }
    let symmetry = Symmetry::find(&job, &layout).await;
    Ok(Some(Ground { task, symmetry, bindings, pools }))
}

impl Ground {
    /// The same grounding with other operators over the same facts and variables. It must have no pools.
    pub fn with_task(&self, task: Task) -> Self {
        Self {
            task,
            symmetry: self.symmetry.clone(),
            bindings: self.bindings.clone(),
            pools: Pools::default(),
        }
    }

    /// The operator's action followed by its arguments. A counted pool's arguments are always its first two objects.
    pub fn binding(&self, operator: u32) -> &[u32] {
        &self.bindings[self.task.operators[operator as usize].binding]
    }

    /// The step in the form of [`binding`](Self::binding).
    pub fn binding_of(&self, step: &Step) -> Vec<u32> {
        let mut step = step.clone();
        self.pools.unbind(&mut step);
        std::iter::once(step.action.0).chain(step.arguments.iter().map(|object| object.0)).collect()
    }

    pub async fn plan(&self, path: &[u32], meter: &Meter) -> Plan {
        let mut taken = self.pools.none_taken();
        let mut steps = Vec::with_capacity(path.len());
        for &operator in path {
            let binding = self.binding(operator);
            let mut step = Step {
                action: ActionId(binding[0]),
                arguments: binding[1..].iter().copied().map(ObjectId).collect(),
            };
            self.pools.bind(&mut step, &mut taken);
            steps.push(step);
            meter.spend(5).await;
        }
        steps.into()
    }

    pub fn bytes(&self) -> usize {
        self.task.bytes() + self.bindings.bytes()
    }
}
