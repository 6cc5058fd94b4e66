//! Writes a model as PDDL text.

use std::collections::BTreeSet;
use std::iter::once;

use super::{
    Action, Arithmetic, Binding, Condition, Derivation, DurationBound, Effect, Expr, Fluent, Metric, Model,
    ObjectId, Signature, Term, TypeId, Update, Variable,
};

impl Model {
    /// The domain as PDDL. Objects that its actions name become `:constants`.
    pub fn domain_pddl(&self) -> String {
        let mut text = format!(
            "(define (domain {})\n  {}",
            self.domain_name,
            list(":requirements", self.requirements())
        );
        text += &section(":types", self.type_lines());
        text += &section(":constants", self.object_lines(true));
        text +=
            &section(":predicates", self.predicates.iter().map(|predicate| self.signature_text(predicate)));
        text += &section(":functions", self.functions.iter().map(|function| self.signature_text(function)));
        text.extend(self.derivations.iter().map(|rule| self.derivation_text(rule)));
        text.extend(self.actions.iter().map(|action| self.action_text(action)));
        text + ")\n"
    }

    /// The problem as PDDL, to go with [`domain_pddl`](Self::domain_pddl).
    pub fn problem_pddl(&self) -> String {
        let binding = Binding::default();
        let writer = Writer::new(self, &binding);
        let facts = self.facts.iter().map(|key| self.key_text(&self.predicates, key));
        let values = self.fluents.iter().zip(&self.values);
        let values =
            values.map(|(key, value)| format!("(= {} {value})", self.key_text(&self.functions, key)));
        let mut text = format!("(define (problem {})\n  (:domain {})", self.problem_name, self.domain_name);
        text += &section(":objects", self.object_lines(false));
        text += &format!("\n  (:init{})", indented(facts.chain(values)));
        text +=
            &format!("\n  (:goal (and{}))", indented(self.goals.iter().map(|goal| writer.condition(goal))));
        if let Some(metric) = &self.metric {
            let direction = if metric.maximize { "maximize" } else { "minimize" };
            text += &format!("\n  (:metric {direction} {})", writer.expr(&metric.expr));
        }
        text + ")\n"
    }

    /// Only what the model uses, since some planners refuse a requirement that they lack.
    fn requirements(&self) -> impl Iterator<Item = String> {
        let mut needs = BTreeSet::from([":strips", ":typing"]);
        let mut conditions: Vec<&Condition> = self.goals.iter().collect();
        conditions.extend(self.derivations.iter().map(|rule| &rule.body));
        needs.extend(self.derivations.first().map(|_| ":derived-predicates"));
        for action in &self.actions {
            conditions.extend(&action.preconditions);
            if let Some(span) = &action.span {
                conditions.extend(span.invariants.iter().chain(&span.end_conditions));
                let is_fixed =
                    matches!(&span.bounds[..], [only] if only.comparison == super::Comparison::Equal);
                needs
                    .extend(once(":durative-actions").chain((!is_fixed).then_some(":duration-inequalities")));
            }
            for effect in action.effects.iter().chain(action.end_effects()) {
                effect.visit(&mut |effect| {
                    if let Effect::When(condition, _) = effect {
                        conditions.push(condition);
                    }
                    needs.extend(
                        matches!(effect, Effect::When(..) | Effect::ForAll(..))
                            .then_some(":conditional-effects"),
                    );
                });
            }
        }
        while let Some(condition) = conditions.pop() {
            let (need, parts) = match condition {
                Condition::Atom(_) => continue,
                Condition::Compare(..) => (":fluents", &[][..]),
                Condition::Same(..) => (":equality", &[][..]),
                Condition::All(parts) => (":strips", &parts[..]),
                Condition::Not(inner) if matches!(**inner, Condition::Atom(_) | Condition::Same(..)) => {
                    (":negative-preconditions", std::slice::from_ref(&**inner))
                }
                Condition::Any(parts) => (":adl", &parts[..]),
                Condition::Not(body) | Condition::ForAll(_, body) | Condition::Exists(_, body) => {
                    (":adl", std::slice::from_ref(&**body))
                }
            };
            needs.insert(need);
            conditions.extend(parts);
        }
        if !self.functions.is_empty() && !needs.contains(":fluents") {
            needs.insert(if self.only_counts_costs() { ":action-costs" } else { ":fluents" });
        }
        needs.into_iter().map(str::to_owned)
    }

    /// Whether the effects and the metric keep to `:action-costs`: steps add numbers or constant fluents, none
    /// negative, to `(total-cost)`, and nothing else is minimised.
    fn only_counts_costs(&self) -> bool {
        let is_cost = |fluent: &Fluent| {
            fluent.terms.is_empty() && self.functions[fluent.function.index()].name == "total-cost"
        };
        let mut fits = !self.is_temporal() && self.values.iter().all(|&value| value >= 0.0);
        for effect in self.actions.iter().flat_map(|action| &action.effects) {
            effect.visit(&mut |effect| {
                let Effect::Update(update, fluent, amount) = effect else { return };
                let is_fixed = match amount {
                    Expr::Number(number) => *number >= 0.0,
                    Expr::Fluent(price) => !is_cost(price),
                    Expr::Apply(..) | Expr::TotalTime | Expr::Duration => false,
                };
                fits &= *update == Update::Increase && is_cost(fluent) && is_fixed;
            });
        }
        let minimises_cost =
            |metric: &Metric| !metric.maximize && matches!(&metric.expr, Expr::Fluent(cost) if is_cost(cost));
        fits && self.metric.as_ref().is_none_or(minimises_cost)
    }

    fn type_lines(&self) -> impl Iterator<Item = String> {
        self.types.ids().skip(1).filter(|&kind| !self.types.is_union(kind)).flat_map(move |kind| {
            let parents = self.types.parents(kind);
            let parents = if parents.is_empty() { &[TypeId::OBJECT] } else { parents };
            parents.iter().map(move |&parent| self.typed(self.types.name(kind), parent))
        })
    }

    fn object_lines(&self, constant: bool) -> impl Iterator<Item = String> {
        let objects = self.objects.iter().zip(self.constants()).filter(move |(_, named)| *named == constant);
        objects.flat_map(|(object, _)| object.types.iter().map(|&kind| self.typed(&object.name, kind)))
    }

    fn typed(&self, name: &str, kind: TypeId) -> String {
        format!("{name} - {}", self.types.name(kind))
    }

    pub(crate) fn signature_text(&self, signature: &Signature) -> String {
        let parameters = signature.parameters.iter().enumerate();
        list(&signature.name, parameters.map(|(index, &kind)| self.typed(&format!("?x{}", index + 1), kind)))
    }

    pub(crate) fn parameters_text(&self, parameters: &[(String, TypeId)]) -> String {
        let parameters = parameters.iter().map(|(name, kind)| self.typed(&format!("?{name}"), *kind));
        parameters.collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn key_text(&self, signatures: &[Signature], key: &[u32]) -> String {
        let objects = key[1..].iter().map(|&object| self.object_name(ObjectId(object)).to_owned());
        list(&signatures[key[0] as usize].name, objects)
    }

    fn derivation_text(&self, rule: &Derivation) -> String {
        let binding = Binding::default();
        let writer = Writer { model: self, binding: &binding, parameters: &rule.parameters };
        let (name, parameters) =
            (&self.predicates[rule.predicate.index()].name, self.parameters_text(&rule.parameters));
        format!("\n  (:derived ({name} {parameters})\n    {})", writer.condition(&rule.body))
    }

    fn action_text(&self, action: &Action) -> String {
        let binding = Binding::default();
        let writer = Writer { model: self, binding: &binding, parameters: &action.parameters };
        if let Some(span) = &action.span {
            let conditions = [
                ("at start", &action.preconditions),
                ("over all", &span.invariants),
                ("at end", &span.end_conditions),
            ];
            let conditions =
                conditions.into_iter().flat_map(|(moment, all)| all.iter().map(move |one| (moment, one)));
            let effects = [("at start", &action.effects), ("at end", &span.end_effects)];
            let effects =
                effects.into_iter().flat_map(|(moment, all)| all.iter().map(move |one| (moment, one)));
            return format!(
                "\n  (:durative-action {}\n    :parameters ({})\n    :duration {}\n    :condition {}\n    :effect {})",
                action.name,
                self.parameters_text(&action.parameters),
                writer.bounds(&span.bounds),
                list(
                    "and",
                    conditions.map(|(moment, condition)| list(moment, [writer.condition(condition)]))
                ),
                list("and", effects.map(|(moment, effect)| list(moment, [writer.effect(effect)]))),
            );
        }
        format!(
            "\n  (:action {}\n    :parameters ({})\n    :precondition {}\n    :effect {})",
            action.name,
            self.parameters_text(&action.parameters),
            list("and", action.preconditions.iter().map(|condition| writer.condition(condition))),
            writer.effects(&action.effects),
        )
    }
}

/// Writes formulas, with the objects of `binding` in place of what it binds.
pub(crate) struct Writer<'a> {
    model: &'a Model,
    binding: &'a Binding,
    parameters: &'a [(String, TypeId)],
}

impl<'a> Writer<'a> {
    pub fn new(model: &'a Model, binding: &'a Binding) -> Self {
        Self { model, binding, parameters: &[] }
    }

    pub fn condition(&self, condition: &Condition) -> String {
        match condition {
            Condition::Atom(atom) => {
                self.call(&self.model.predicates[atom.predicate.index()].name, &atom.terms)
            }
            Condition::Same(a, b) => self.call("=", &[*a, *b]),
            Condition::Compare(comparison, left, right) => {
                list(comparison.word(), [self.expr(left), self.expr(right)])
            }
            Condition::Not(inner) => list("not", [self.condition(inner)]),
            Condition::All(parts) => list("and", parts.iter().map(|part| self.condition(part))),
            Condition::Any(parts) => list("or", parts.iter().map(|part| self.condition(part))),
            Condition::ForAll(variable, body) => {
                list("forall", [self.declared(*variable), self.condition(body)])
            }
            Condition::Exists(variable, body) => {
                list("exists", [self.declared(*variable), self.condition(body)])
            }
        }
    }

    fn bounds(&self, bounds: &[DurationBound]) -> String {
        let text = |bound: &DurationBound| {
            let text = self.condition(&bound.condition());
            if bound.at_end { list("at end", [text]) } else { text }
        };
        if let [only] = bounds { text(only) } else { list("and", bounds.iter().map(text)) }
    }

    fn effects(&self, effects: &[Effect]) -> String {
        list("and", effects.iter().map(|effect| self.effect(effect)))
    }

    pub fn effect(&self, effect: &Effect) -> String {
        match effect {
            Effect::Set(atom) => self.condition(&atom.clone().into()),
            Effect::Clear(atom) => self.condition(&!atom.clone()),
            Effect::Update(update, fluent, amount) => {
                list(update.word(), [self.fluent(fluent), self.expr(amount)])
            }
            Effect::When(condition, inner) => list("when", [self.condition(condition), self.effects(inner)]),
            Effect::ForAll(variable, inner) => {
                list("forall", [self.declared(*variable), self.effects(inner)])
            }
        }
    }

    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Number(number) => number.to_string(),
            Expr::Fluent(fluent) => self.fluent(fluent),
            Expr::Apply(arithmetic, operands) => self.pairwise(*arithmetic, operands),
            Expr::TotalTime => "(total-time)".to_owned(),
            Expr::Duration => "?duration".to_owned(),
        }
    }

    /// PDDL2.1 operators take two operands. Halving keeps a long sum shallow.
    fn pairwise(&self, arithmetic: Arithmetic, operands: &[Expr]) -> String {
        if let [only] = operands {
            return self.expr(only);
        }
        let (left, right) = operands.split_at(operands.len().div_ceil(2));
        list(arithmetic.word(), [self.pairwise(arithmetic, left), self.pairwise(arithmetic, right)])
    }

    pub fn fluent(&self, fluent: &Fluent) -> String {
        self.call(&self.model.functions[fluent.function.index()].name, &fluent.terms)
    }

    fn call(&self, name: &str, terms: &[Term]) -> String {
        list(name, terms.iter().map(|&term| self.term(term)))
    }

    fn term(&self, term: Term) -> String {
        match self.binding.find(term).map_or(term, Term::Object) {
            Term::Object(object) => self.model.object_name(object).to_owned(),
            Term::Parameter(index) => format!("?{}", self.parameters[index].0),
            Term::Variable(variable) => {
                let mut name = format!("v{}", variable.id);
                while self.parameters.iter().any(|parameter| parameter.0 == name) {
                    name.push('_');
                }
                format!("?{name}")
            }
        }
    }

    fn declared(&self, variable: Variable) -> String {
        format!("({})", self.model.typed(&self.term(variable.into()), variable.kind))
    }
}

fn list(head: &str, items: impl IntoIterator<Item = String>) -> String {
    format!("({})", once(head.to_owned()).chain(items).collect::<Vec<_>>().join(" "))
}

fn indented(lines: impl Iterator<Item = String>) -> String {
    lines.flat_map(|line| ["\n    ".to_owned(), line]).collect()
}

/// Nothing where there are no lines, since some readers refuse an empty section.
fn section(keyword: &str, lines: impl Iterator<Item = String>) -> String {
    let body = indented(lines);
    if body.is_empty() { body } else { format!("\n  ({keyword}{body})") }
}
