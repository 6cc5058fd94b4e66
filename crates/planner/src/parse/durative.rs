//! Reads durative actions.

use super::Reader;
use super::error::{ParseFault, Parsed};
use super::sections::action_parts;
use super::syntax::Node;
use crate::model::{Action, Comparison, Condition, DurationBound, Effect, Span};

const PARTS: [&str; 4] = [":parameters", ":duration", ":condition", ":effect"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Moment {
    Start,
    End,
    Throughout,
}

/// Splits `(at start X)`, `(at end X)` or `(over all X)`.
fn timed<'a, 'n>(node: &'n Node<'a>) -> Option<(Moment, &'n Node<'a>)> {
    let [first, second, inner] = node.as_list()? else { return None };
    inner.as_list()?;
    match (first.as_word()?, second.as_word()?) {
        ("at", "start") => Some((Moment::Start, inner)),
        ("at", "end") => Some((Moment::End, inner)),
        ("over", "all") => Some((Moment::Throughout, inner)),
        _ => None,
    }
}

/// The parts of `(and ...)` or `()`.
fn conjuncts<'a, 'n>(node: &'n Node<'a>) -> Option<&'n [Node<'a>]> {
    let items = node.as_list()?;
    if node.head() == Some("and") { Some(&items[1..]) } else { items.is_empty().then_some(items) }
}

fn mentions_elapsed_time(node: &Node) -> bool {
    node.as_word() == Some("#t")
        || node.as_list().is_some_and(|items| items.iter().any(mentions_elapsed_time))
}

impl<'a> Reader<'a> {
    pub(super) fn durative_action(&mut self, section: &Node<'a>, items: &[Node<'a>]) -> Parsed {
        let (name, parts) = self.action_name(section, items)?;
        let [parameters, duration, condition, effect] = action_parts(parts, PARTS)?;
        let mut action = self.action_with_parameters(name, parameters)?;
        let duration = duration.ok_or_else(|| {
            let problem = section.problem(ParseFault::Syntax, "this durative action has no :duration");
            problem.suggest("add :duration (= ?duration ...)")
        })?;
        let mut span = Span::default();
        self.duration_bounds(duration, false, &mut span.bounds)?;
        action.span = Some(Box::new(span));
        self.has_duration = true;
        if let Some(condition) = condition {
            self.add_timed_conditions(condition, &mut action)?;
        }
        if let Some(effect) = effect {
            let [at_start, at_end] = self.timed_effects(effect)?;
            action.effects = at_start;
            action.span.get_or_insert_default().end_effects = at_end;
        }
        self.has_duration = false;
        self.finish_action(section, action);
        Ok(())
    }

    fn duration_bounds(&self, node: &Node<'a>, at_end: bool, bounds: &mut Vec<DurationBound>) -> Parsed {
        if let Some(parts) = conjuncts(node) {
            return parts.iter().try_for_each(|part| self.duration_bounds(part, at_end, bounds));
        }
        if let Some((moment @ (Moment::Start | Moment::End), inner)) = timed(node) {
            return self.duration_bounds(inner, moment == Moment::End, bounds);
        }
        let misshapen = || {
            node.problem(
                ParseFault::Syntax,
                "expected (= ?duration ...), (<= ?duration ...) or (>= ?duration ...)",
            )
        };
        let [comparison, mirrored] = match node.head() {
            Some("=") => [Comparison::Equal; 2],
            Some("<=") => [Comparison::AtMost, Comparison::AtLeast],
            Some(">=") => [Comparison::AtLeast, Comparison::AtMost],
            _ => return Err(misshapen()),
        };
        let (comparison, limit) = match node.operands()? {
            [left, limit] if left.as_word() == Some("?duration") => (comparison, limit),
            [limit, right] if right.as_word() == Some("?duration") => (mirrored, limit),
            _ => return Err(misshapen()),
        };
        bounds.push(DurationBound { comparison, limit: self.expr(limit)?, at_end });
        Ok(())
    }

    fn add_timed_conditions(&mut self, node: &Node<'a>, action: &mut Action) -> Parsed {
        for (moment, condition) in self.timed_conditions(node)? {
            match moment {
                Moment::Start => action.requires(condition),
                Moment::Throughout => action.requires_throughout(condition),
                Moment::End => action.requires_at_end(condition),
            };
        }
        Ok(())
    }

    fn timed_conditions(&mut self, node: &Node<'a>) -> Parsed<Vec<(Moment, Condition)>> {
        if let Some(parts) = conjuncts(node) {
            let parts = parts.iter().map(|part| self.timed_conditions(part));
            return Ok(parts.collect::<Parsed<Vec<_>>>()?.into_iter().flatten().collect());
        }
        match (timed(node), node.head()) {
            (Some((moment, inner)), _) => Ok(vec![(moment, self.condition(inner)?)]),
            (_, Some("forall")) => {
                let (variables, parts) = self.quantified(node, Self::timed_conditions)?;
                let for_all = |body, variable: &_| Condition::ForAll(*variable, Box::new(body));
                Ok(parts
                    .into_iter()
                    .map(|(moment, body)| (moment, variables.iter().rfold(body, for_all)))
                    .collect())
            }
            (_, Some("preference")) => Err(node.unsupported("preferences")),
            _ => Err(node
                .problem(ParseFault::Syntax, "this condition does not say when it must hold")
                .suggest("put it in (at start ...), (over all ...) or (at end ...)")),
        }
    }

    /// Those of the start, and those of the end.
    fn timed_effects(&mut self, node: &Node<'a>) -> Parsed<[Vec<Effect>; 2]> {
        let mut effects = [Vec::new(), Vec::new()];
        if let Some(parts) = conjuncts(node) {
            for part in parts {
                effects.iter_mut().zip(self.timed_effects(part)?).for_each(|(all, more)| all.extend(more));
            }
            return Ok(effects);
        }
        match (timed(node), node.head()) {
            (Some((moment @ (Moment::Start | Moment::End), inner)), _) => {
                self.effect(inner, &mut effects[moment as usize])?;
            }
            (_, Some("forall")) => {
                let (variables, bodies) = self.quantified(node, Self::timed_effects)?;
                for (all, body) in effects.iter_mut().zip(bodies).filter(|(_, body)| !body.is_empty()) {
                    *all =
                        variables.iter().rfold(body, |body, variable| vec![Effect::ForAll(*variable, body)]);
                }
            }
            (_, Some("when")) => {
                let [condition, inner] = node.operands()?;
                let (moments, conditions): (Vec<_>, Vec<_>) =
                    self.timed_conditions(condition)?.into_iter().unzip();
                let bodies = [Moment::Start, Moment::End].into_iter().zip(self.timed_effects(inner)?);
                for (moment, body) in bodies.filter(|(_, body)| !body.is_empty()) {
                    if moments.iter().any(|&other| other != moment) {
                        let problem = node.unsupported("an effect whose condition is tested at another time");
                        return Err(problem.suggest("have the start record the condition in a predicate"));
                    }
                    effects[moment as usize].push(Effect::When(Condition::All(conditions.clone()), body));
                }
            }
            _ if mentions_elapsed_time(node) => return Err(node.unsupported("continuous effects")),
            _ => {
                let problem = node.problem(ParseFault::Syntax, "this effect does not say when it happens");
                return Err(problem.suggest("put it in (at start ...) or (at end ...)"));
            }
        }
        Ok(effects)
    }
}
