//! The ground actions of a temporal task, and what each of their starts and ends reads and changes.

use crate::lists::Lists;
use crate::meter::Meter;
use crate::model::Comparison;
use crate::task::{Change, Formula, NONE, Task, Test};

/// The time left between a start or an end and one that depends on it.
pub(super) const SEPARATION: f64 = 0.001;

/// Reads commute with each other, and so do shifts. Any other two uses of one subject must keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Read,
    Shift,
    Write,
}

/// A *subject* is a fact or, numbered after the facts, a variable.
pub(super) type Use = (u32, Access);

pub(super) fn start_of(activity: u32) -> u32 {
    3 * activity
}

pub(super) fn invariant_of(activity: u32) -> u32 {
    3 * activity + 1
}

pub(super) fn end_of(activity: u32) -> u32 {
    3 * activity + 2
}

pub(super) struct Activities<'a> {
    pub task: &'a Task,
    /// By operator, sorted. A start and an end both count as reading their invariants.
    pub uses: Lists<Use>,
    /// By operator: the subjects that it uses and those that it changes, each hashed to a bit. Most pairs share none.
    signatures: Vec<[u128; 2]>,
    /// By activity: whether a condition or an effect depends on how long it lasts.
    reads_duration: Vec<bool>,
    /// By subject: whether the goal or some activity reads it.
    pub is_read: Vec<bool>,
}

impl<'a> Activities<'a> {
    pub async fn new(task: &'a Task, meter: &Meter) -> Self {
        let mut reader = Reader::new(task);
        let (mut uses, mut reads_duration) = (Lists::default(), Vec::new());
        let duration = task.clock.duration.map(|variable| task.fact_count as u32 + variable);
        let mut is_read = vec![false; task.fact_count + task.variable_count()];
        for activity in 0..task.clock.bounds.len() {
            let mut reads = false;
            for operator in start_of(activity)..=end_of(activity) {
                reader.operator(operator);
                reader.operator(invariant_of(activity));
                for &(_, limit) in &task.clock.bounds[activity] {
                    if operator == start_of(activity) {
                        reader.formula(&task.amounts[limit as usize]);
                    }
                }
                let mut found = reader.take();
                reads |= found.iter().any(|used| Some(used.0) == duration);
                found.retain(|used| Some(used.0) != duration);
                found.iter().for_each(|used| is_read[used.0 as usize] |= used.1 == Access::Read);
                uses.push(&found);
                meter.spend(5 + 3 * found.len()).await;
            }
            reads_duration.push(reads);
        }
        task.goal.iter().for_each(|&goal| reader.condition(goal));
        reader.take().iter().for_each(|used| is_read[used.0 as usize] = true);
        let signatures = uses.iter().map(signature).collect();
        Self { task, uses, signatures, reads_duration, is_read }
    }

    pub fn bytes(&self) -> usize {
        self.uses.bytes() + size_of_val(&self.signatures[..])
    }

    pub fn ids(&self) -> std::ops::Range<u32> {
        0..self.reads_duration.len() as u32
    }

    pub fn is_durative(&self, activity: u32) -> bool {
        self.task.clock.is_durative[activity as usize]
    }

    pub fn reads_duration(&self, activity: u32) -> bool {
        self.reads_duration[activity as usize]
    }

    pub fn bounds(&self, activity: u32) -> impl Iterator<Item = (Comparison, &'a Formula)> + use<'a> {
        let task = self.task;
        task.clock.bounds[activity]
            .iter()
            .map(|&(comparison, limit)| (comparison, &task.amounts[limit as usize]))
    }

    /// Whether its effects depend on a duration that the plan may choose.
    pub fn has_choice(&self, activity: u32) -> bool {
        self.reads_duration(activity) && self.bounds(activity).all(|bound| bound.0 != Comparison::Equal)
    }

    /// The durations worth asking for: the shortest and, where that makes a difference, the longest.
    pub fn wishes(&self, activity: u32) -> &'static [f64] {
        let has_longest = self.bounds(activity).any(|bound| bound.0 == Comparison::AtMost);
        if self.has_choice(activity) && has_longest { &[0.0, f64::INFINITY] } else { &[0.0] }
    }

    /// The least and the most that it may last if it starts in `state`. None where no duration will do.
    pub fn duration_range(&self, activity: u32, state: &[u64]) -> Option<(f64, f64)> {
        if !self.is_durative(activity) {
            return Some((0.0, 0.0));
        }
        let (mut least, mut most) = (0.0_f64, f64::INFINITY);
        for (comparison, limit) in self.bounds(activity) {
            let limit = Some(self.task.value(limit, state)).filter(|limit| !limit.is_nan())?;
            if comparison != Comparison::AtMost {
                least = least.max(limit);
            }
            if comparison != Comparison::AtLeast {
                most = most.min(limit);
            }
        }
        (least <= most).then(|| (least.max(SEPARATION).min(most), most))
    }

    /// Whether two operators must keep their order. With `counting` false, a shift and a read need not.
    pub fn conflict(&self, first: u32, second: u32, counting: bool) -> bool {
        let [[used, changed], [other_used, other_changed]] =
            [first, second].map(|it| self.signatures[it as usize]);
        if changed & other_used == 0 && other_changed & used == 0 {
            return false;
        }
        let others = &self.uses[second];
        self.uses[first].iter().any(|&(subject, access)| {
            let same = others[others.partition_point(|other| other.0 < subject)..].iter();
            same.take_while(|other| other.0 == subject).any(|&(_, other)| {
                access == Access::Write || other == Access::Write || (counting && access != other)
            })
        })
    }

    /// Whether its start draws on or adds to a count, so that several of it may well run at once.
    pub fn is_counted(&self, activity: u32) -> bool {
        self.uses[start_of(activity)].iter().any(|used| used.1 == Access::Shift)
    }

    /// Whether the end of `activity` is sure to falsify an invariant of `other`.
    pub fn end_spoils(&self, activity: u32, other: u32) -> bool {
        let task = self.task;
        task.effects[end_of(activity)].iter().filter(|effect| effect.when == NONE).any(|effect| {
            let spoilt = match effect.change {
                Change::Delete(fact) => task.fact_test(fact, true),
                Change::Add(fact) => task.fact_test(fact, false),
                Change::Shift { .. } | Change::Update { .. } => None,
            };
            spoilt.is_some_and(|test| task.preconditions[invariant_of(other)].contains(&test))
        })
    }
}

fn signature(uses: &[Use]) -> [u128; 2] {
    uses.iter().fold([0, 0], |[used, changed], &(subject, access)| {
        let bit = 1 << (subject % u128::BITS);
        [used | bit, if access == Access::Read { changed } else { changed | bit }]
    })
}

/// Gathers uses. A derived fact is read together with all that it rests on.
struct Reader<'a> {
    task: &'a Task,
    /// By fact: the body of its axiom, or [`NONE`].
    bodies: Vec<u32>,
    /// By condition: the last batch in which it was read.
    read_in: Vec<u32>,
    batch: u32,
    found: Vec<Use>,
}

impl<'a> Reader<'a> {
    fn new(task: &'a Task) -> Self {
        let mut bodies = vec![NONE; task.fact_count];
        task.axioms.iter().for_each(|axiom| bodies[axiom.fact as usize] = axiom.body);
        Self { task, bodies, read_in: vec![NONE; task.tests.len()], batch: 0, found: Vec::new() }
    }

    fn take(&mut self) -> Vec<Use> {
        self.batch += 1;
        self.found.sort_unstable();
        self.found.dedup();
        std::mem::take(&mut self.found)
    }

    fn operator(&mut self, operator: u32) {
        let (task, first_variable) = (self.task, self.task.fact_count as u32);
        task.preconditions[operator].iter().for_each(|&condition| self.condition(condition));
        for effect in &task.effects[operator] {
            if effect.when != NONE {
                self.condition(effect.when);
            }
            let used = match effect.change {
                Change::Add(fact) | Change::Delete(fact) => (fact, Access::Write),
                Change::Shift { variable, .. } => (first_variable + variable, Access::Shift),
                Change::Update { variable, update, amount } => {
                    self.formula(&task.amounts[amount as usize]);
                    (first_variable + variable, update.sign().map_or(Access::Write, |_| Access::Shift))
                }
            };
            self.found.push(used);
        }
    }

    fn formula(&mut self, formula: &Formula) {
        let first_variable = self.task.fact_count as u32;
        formula
            .visit_variables(&mut |variable, _| self.found.push((first_variable + variable, Access::Read)));
    }

    fn condition(&mut self, condition: u32) {
        let (task, mut open) = (self.task, vec![condition]);
        while let Some(condition) = open.pop() {
            if std::mem::replace(&mut self.read_in[condition as usize], self.batch) == self.batch {
                continue;
            }
            match task.tests[condition as usize] {
                Test::Fact { fact, .. } => {
                    self.found.push((fact, Access::Read));
                    open.extend(Some(self.bodies[fact as usize]).filter(|&body| body != NONE));
                }
                Test::AtLeast { quantity, .. } => self.formula(&task.quantities[quantity as usize]),
                Test::All(parts) | Test::Any(parts) => open.extend(&task.parts[parts]),
            }
        }
    }
}
