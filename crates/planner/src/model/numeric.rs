//! Numeric expressions, comparisons and updates.

use std::ops;

use super::{Condition, Fluent, TOLERANCE};

/// An arithmetic operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arithmetic {
    /// `+`, of two or more operands.
    Add,
    /// `-`, of two operands.
    Subtract,
    /// `*`, of two or more operands.
    Multiply,
    /// `/`, of two operands.
    Divide,
}

/// A numeric expression. Build one from numbers and [`Fluent`]s with `+`, `-`, `*` and `/`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Expr {
    /// A constant.
    Number(f64),
    /// The current value of a fluent.
    Fluent(Fluent),
    /// An operation on its operands, from left to right.
    Apply(Arithmetic, Vec<Expr>),
    /// The number of steps in the plan or, with durative actions, its makespan. Only a metric may use it.
    TotalTime,
    /// How long the enclosing durative action lasts.
    Duration,
}

/// How two numbers must compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Comparison {
    /// `<`
    Below,
    /// `<=`
    AtMost,
    /// `=`
    Equal,
    /// `>=`
    AtLeast,
    /// `>`
    Above,
}

/// How an effect changes a fluent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Update {
    /// `assign`
    Assign,
    /// `increase`
    Increase,
    /// `decrease`
    Decrease,
    /// `scale-up`
    ScaleUp,
    /// `scale-down`
    ScaleDown,
}

macro_rules! numeric_operators {
    ($kind:ty) => {
        impl $kind {
            numeric_operators!(compare: below Below "<", at_most AtMost "<=", equals Equal "=",
                at_least AtLeast ">=", above Above ">");
        }
        numeric_operators!($kind: Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);
    };
    (compare: $($method:ident $comparison:ident $sign:literal),*) => {$(
        #[doc = concat!("The condition `self ", $sign, " other`.")]
        pub fn $method(self, other: impl Into<Expr>) -> Condition {
            Condition::Compare(Comparison::$comparison, self.into(), other.into())
        }
    )*};
    ($kind:ty: $($operator:ident $method:ident $arithmetic:ident),*) => {$(
        impl<T: Into<Expr>> ops::$operator<T> for $kind {
            type Output = Expr;

            fn $method(self, other: T) -> Expr {
                Expr::combine(Arithmetic::$arithmetic, self.into(), other.into())
            }
        }
    )*};
}

numeric_operators!(Fluent);
numeric_operators!(Expr);

impl From<f64> for Expr {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<Fluent> for Expr {
    fn from(fluent: Fluent) -> Self {
        Self::Fluent(fluent)
    }
}

impl Expr {
    /// Long sums and products stay flat, so that they do not count as nesting.
    fn combine(arithmetic: Arithmetic, left: Self, right: Self) -> Self {
        match left {
            Self::Apply(inner, mut operands) if inner == arithmetic && arithmetic.is_associative() => {
                operands.push(right);
                Self::Apply(arithmetic, operands)
            }
            left => Self::Apply(arithmetic, vec![left, right]),
        }
    }

    /// Whether `factor` times this can fall as `total-time` rises. A factor of unknown sign is NaN.
    pub(crate) fn may_fall_with_time(&self, factor: f64) -> bool {
        let Self::Apply(arithmetic, operands) = self else {
            return *self == Self::TotalTime && (factor < 0.0 || factor.is_nan());
        };
        let weight = |index: usize| match (arithmetic, index, &operands[..]) {
            (Arithmetic::Add, ..) | (Arithmetic::Subtract, 0, _) => 1.0,
            (Arithmetic::Subtract, ..) => -1.0,
            (Arithmetic::Multiply | Arithmetic::Divide, 0, [_, Self::Number(number)])
            | (Arithmetic::Multiply, 1, [Self::Number(number), _]) => *number,
            _ => f64::NAN,
        };
        operands.iter().enumerate().any(|(index, operand)| operand.may_fall_with_time(factor * weight(index)))
    }

    pub(crate) fn visit_fluents<'a>(&'a self, visit: &mut impl FnMut(&'a Fluent)) {
        match self {
            Self::Fluent(fluent) => visit(fluent),
            Self::Apply(_, operands) => operands.iter().for_each(|operand| operand.visit_fluents(visit)),
            Self::Number(_) | Self::TotalTime | Self::Duration => {}
        }
    }
}

impl Arithmetic {
    pub(crate) const ALL: [Self; 4] = [Self::Add, Self::Subtract, Self::Multiply, Self::Divide];

    pub(crate) fn word(self) -> &'static str {
        ["+", "-", "*", "/"][self as usize]
    }

    pub(crate) fn is_associative(self) -> bool {
        matches!(self, Self::Add | Self::Multiply)
    }

    /// NaN, which stands for undefined, on overflow and on division by zero.
    pub(crate) fn apply(self, left: f64, right: f64) -> f64 {
        let result = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
        };
        if result.is_finite() { result } else { f64::NAN }
    }
}

impl Update {
    pub(crate) const ALL: [Self; 5] =
        [Self::Assign, Self::Increase, Self::Decrease, Self::ScaleUp, Self::ScaleDown];

    pub(crate) fn word(self) -> &'static str {
        ["assign", "increase", "decrease", "scale-up", "scale-down"][self as usize]
    }

    pub(crate) fn apply(self, old: f64, amount: f64) -> f64 {
        match self {
            Self::Assign => amount,
            Self::Increase => Arithmetic::Add.apply(old, amount),
            Self::Decrease => Arithmetic::Subtract.apply(old, amount),
            Self::ScaleUp => Arithmetic::Multiply.apply(old, amount),
            Self::ScaleDown => Arithmetic::Divide.apply(old, amount),
        }
    }

    /// +1 or -1 for the updates that commute with each other.
    pub(crate) fn sign(self) -> Option<f64> {
        match self {
            Self::Increase => Some(1.0),
            Self::Decrease => Some(-1.0),
            _ => None,
        }
    }
}

impl Comparison {
    pub(crate) const ALL: [Self; 5] = [Self::Below, Self::AtMost, Self::Equal, Self::AtLeast, Self::Above];

    pub(crate) fn word(self) -> &'static str {
        ["<", "<=", "=", ">=", ">"][self as usize]
    }

    /// The tests `sign * (left - right) >= bound`, as `(sign, bound)`, that make this comparison come out as
    /// `wanted`. There are two for `Equal`: it needs both, and its negation either.
    pub(crate) fn bounds(self, wanted: bool) -> &'static [(f64, f64)] {
        match (self, wanted) {
            (Self::AtLeast, true) | (Self::Below, false) => &[(1.0, -TOLERANCE)],
            (Self::Above, true) | (Self::AtMost, false) => &[(1.0, TOLERANCE)],
            (Self::AtMost, true) | (Self::Above, false) => &[(-1.0, -TOLERANCE)],
            (Self::Below, true) | (Self::AtLeast, false) => &[(-1.0, TOLERANCE)],
            (Self::Equal, true) => &[(1.0, -TOLERANCE), (-1.0, -TOLERANCE)],
            (Self::Equal, false) => &[(1.0, TOLERANCE), (-1.0, TOLERANCE)],
        }
    }

    pub(crate) fn comes_out(self, wanted: bool, difference: f64) -> bool {
        let mut passes = self.bounds(wanted).iter().map(|&(sign, bound)| sign * difference >= bound);
        if wanted { passes.all(|passed| passed) } else { passes.any(|passed| passed) }
    }
}
