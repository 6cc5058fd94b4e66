//! Starts and ends durative steps, and tests what must hold between.

use super::{Observer, World};
use crate::model::{Comparison, Condition, DurationBound, Expr, Span};
use crate::plan::Step;

/// How far a duration may be from its bound, so that plans written to three decimals pass. It is the tolerance with
/// which the competitions run VAL.
const DURATION_TOLERANCE: f64 = 0.001;

impl<'a> World<'a> {
    fn span_of(&mut self, step: &Step, duration: f64) -> Option<&'a Span> {
        self.duration = duration;
        self.binding.reset(&step.arguments);
        self.model.actions[step.action.index()].span.as_deref()
    }

    /// Starts a step, or takes one that is not durative, and shows `observer` all that it could read.
    pub fn start(&mut self, step: &Step, duration: f64, observer: &mut impl Observer) -> Result<(), String> {
        self.check_arguments(step)?;
        if let Some(span) = self.span_of(step, duration) {
            self.check_duration(span.bounds.iter().filter(|bound| !bound.at_end), observer)?;
        }
        self.take(step, observer)?;
        self.read_every_condition(step, observer);
        Ok(())
    }

    /// Ends a step that has started.
    pub fn end(&mut self, step: &Step, duration: f64, observer: &mut impl Observer) -> Result<(), String> {
        let Some(span) = self.span_of(step, duration) else { return Ok(()) };
        self.check_duration(span.bounds.iter().filter(|bound| bound.at_end), observer)?;
        span.end_conditions.iter().for_each(|condition| self.read_whole(condition, observer));
        self.read_conditions_of(&span.end_effects, observer);
        self.happen(&span.end_conditions, &span.end_effects, observer)
    }

    /// Tests the `over all` conditions of a step that has started, and shows `observer` all that they could read.
    pub fn sustain(
        &mut self,
        step: &Step,
        duration: f64,
        observer: &mut impl Observer,
    ) -> Result<(), String> {
        let Some(span) = self.span_of(step, duration) else { return Ok(()) };
        span.invariants.iter().for_each(|condition| self.read_whole(condition, observer));
        self.require(&span.invariants, &mut ()).map_err(|unmet| format!("over all it needs {unmet}"))
    }

    fn check_duration<'b>(
        &mut self,
        bounds: impl Iterator<Item = &'b DurationBound>,
        observer: &mut impl Observer,
    ) -> Result<(), String> {
        for DurationBound { comparison, limit, .. } in bounds {
            observer.computes(self, limit);
            let (value, duration) = (self.value(limit), self.duration);
            if value.is_nan() {
                let unmet = self.explain(&Condition::Compare(*comparison, Expr::Duration, limit.clone()));
                return Err(format!("it needs {unmet}"));
            }
            let (excess, wording) = match comparison {
                Comparison::AtLeast | Comparison::Above => (value - duration, "at least "),
                Comparison::AtMost | Comparison::Below => (duration - value, "at most "),
                Comparison::Equal => ((duration - value).abs(), ""),
            };
            if excess > DURATION_TOLERANCE {
                return Err(format!("its duration must be {wording}{value}, but is {duration}"));
            }
        }
        Ok(())
    }
}
