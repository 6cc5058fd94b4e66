//! Records what each step of a valid plan reads and writes.

use rustc_hash::FxHashSet;

use crate::model::{Arithmetic, Expr, Model, TOLERANCE, Update};
use crate::plan::Plan;
use crate::validate::Invalid;
use crate::world::{Observer, Test, World};

#[derive(Clone, Copy, Debug)]
pub(super) struct FactUse {
    pub step: usize,
    /// None for a read. A step's reads come before its writes.
    pub writes: Option<bool>,
}

/// All that one step does with one fluent.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FluentUse {
    pub step: usize,
    /// The least that the value, and the least that its negation, may be before the step.
    pub at_least: [Option<f64>; 2],
    pub reads_exactly: bool,
    pub shift: Option<f64>,
    pub overwrites: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct FluentHistory {
    pub uses: Vec<FluentUse>,
    /// The value before the first step. Known only where some step has a threshold.
    pub initial: f64,
    shifted_by: f64,
}

#[derive(Default)]
pub(super) struct Trace {
    pub facts: Vec<Vec<FactUse>>,
    pub fluents: Vec<FluentHistory>,
    changing: Changing,
    step: usize,
}

/// The fluents that the plan changes. All others count as constants.
#[derive(Default)]
struct Changing(FxHashSet<u32>);

impl Observer for Changing {
    fn updates(&mut self, fluent: u32, _: Update, _: f64) {
        self.0.insert(fluent);
    }
}

pub(super) fn record(model: &Model, plan: &Plan) -> Result<Trace, Invalid> {
    let mut trace = Trace::default();
    model.observe(plan, &mut trace.changing, |_| {})?;
    model.observe(plan, &mut trace, |trace| trace.step += 1)?;
    Ok(trace)
}

/// How an expression depends on the changing fluents.
#[derive(Clone, Copy)]
enum Dependence {
    Constant(f64),
    Line { fluent: u32, now: f64, slope: f64, offset: f64 },
    Other,
}

impl Dependence {
    fn combine(self, arithmetic: Arithmetic, other: Self) -> Self {
        use Arithmetic::{Add, Divide, Multiply, Subtract};
        match (self, arithmetic, other) {
            (Self::Constant(a), _, Self::Constant(b)) => Self::Constant(arithmetic.apply(a, b)),
            (Self::Line { fluent, now, slope, offset }, _, Self::Constant(b)) => {
                let slope =
                    if matches!(arithmetic, Multiply | Divide) { arithmetic.apply(slope, b) } else { slope };
                Self::Line { fluent, now, slope, offset: arithmetic.apply(offset, b) }
            }
            (Self::Constant(_), Add | Multiply, Self::Line { .. }) => other.combine(arithmetic, self),
            (Self::Constant(_), Subtract, Self::Line { .. }) => {
                other.combine(Multiply, Self::Constant(-1.0)).combine(Add, self)
            }
            _ => Self::Other,
        }
    }
}

impl Trace {
    fn dependence(&self, world: &mut World, expr: &Expr) -> Dependence {
        match expr {
            Expr::Fluent(fluent) if self.changing.0.contains(&world.fluent(fluent)) => Dependence::Line {
                fluent: world.fluent(fluent),
                now: world.value(expr),
                slope: 1.0,
                offset: 0.0,
            },
            Expr::Apply(arithmetic, operands) => {
                let parts = operands.iter().map(|operand| self.dependence(world, operand));
                parts.reduce(|left, right| left.combine(*arithmetic, right)).unwrap_or(Dependence::Other)
            }
            _ => Dependence::Constant(world.value(expr)),
        }
    }

    fn use_of(&mut self, fluent: u32) -> &mut FluentUse {
        let step = self.step;
        let uses = &mut grown(&mut self.fluents, fluent).uses;
        if uses.last().is_none_or(|last| last.step != step) {
            uses.push(FluentUse { step, ..FluentUse::default() });
        }
        uses.last_mut().expect("just pushed")
    }
}

impl Observer for Trace {
    fn reads_fact(&mut self, fact: u32) {
        grown(&mut self.facts, fact).push(FactUse { step: self.step, writes: None });
    }

    fn writes_fact(&mut self, fact: u32, value: bool) {
        grown(&mut self.facts, fact).push(FactUse { step: self.step, writes: Some(value) });
    }

    fn compares(&mut self, world: &mut World, test: Test, passed: bool) {
        let difference = self
            .dependence(world, test.left)
            .combine(Arithmetic::Subtract, self.dependence(world, test.right));
        match difference {
            Dependence::Line { fluent, now, slope, offset }
                if slope.is_normal() && (now + offset).is_finite() =>
            {
                // Keep whichever side of each bound the value is on.
                let bounds = test.comparison.bounds(test.wanted == passed).iter();
                for &(sign, bound) in bounds.filter(|(sign, bound)| sign * (slope * now + offset) >= *bound) {
                    let rate = sign * slope;
                    let least = (bound + TOLERANCE) / rate.abs().min(1.0) - sign * offset / rate.abs();
                    let known = &mut self.use_of(fluent).at_least[usize::from(rate < 0.0)];
                    *known = Some(known.map_or(least, |known| known.max(least)));
                }
                let history = grown(&mut self.fluents, fluent);
                history.initial = now - history.shifted_by;
            }
            _ => [test.left, test.right].into_iter().for_each(|side| self.computes(world, side)),
        }
    }

    fn computes(&mut self, world: &mut World, expr: &Expr) {
        expr.visit_fluents(&mut |fluent| {
            let fluent = world.fluent(fluent);
            if self.changing.0.contains(&fluent) {
                self.use_of(fluent).reads_exactly = true;
            }
        });
    }

    fn updates(&mut self, fluent: u32, update: Update, amount: f64) {
        match update.sign() {
            Some(sign) => {
                *self.use_of(fluent).shift.get_or_insert(0.0) += sign * amount;
                self.fluents[fluent as usize].shifted_by += sign * amount;
            }
            None => self.use_of(fluent).overwrites = true,
        }
    }
}

fn grown<T: Default>(items: &mut Vec<T>, index: u32) -> &mut T {
    items.resize_with(items.len().max(index as usize + 1), T::default);
    &mut items[index as usize]
}
