//! Reads conditions, effects and expressions, and checks their names, arities and types.

use super::Reader;
use super::error::{ParseFault, Parsed, Problem, quoted, wrong_count};
use super::syntax::Node;
use crate::model::{
    Arithmetic, Atom, Comparison, Condition, Effect, Expr, Fluent, Model, ObjectId, Signature, Term, TypeId,
    Update, Variable,
};

const KEYWORDS: [&str; 9] = ["and", "or", "not", "imply", "forall", "exists", "when", "increase", "decrease"];

impl<'a> Reader<'a> {
    pub(super) fn condition(&mut self, node: &Node<'a>) -> Parsed<Condition> {
        if node.as_list().is_some_and(<[Node]>::is_empty) {
            return Ok(Condition::All(Vec::new()));
        }
        let (head, items) = node.call("a condition in brackets")?;
        if let Some(comparison) = Comparison::ALL.into_iter().find(|comparison| comparison.word() == head) {
            return self.comparison(comparison, node);
        }
        match head {
            "and" => {
                Ok(Condition::All(items.iter().map(|item| self.condition(item)).collect::<Parsed<_>>()?))
            }
            "or" => Ok(Condition::Any(items.iter().map(|item| self.condition(item)).collect::<Parsed<_>>()?)),
            "not" => Ok(!self.condition(&node.operands::<1>()?[0])?),
            "imply" => {
                let [premise, conclusion] = node.operands()?;
                Ok(Condition::Any(vec![!self.condition(premise)?, self.condition(conclusion)?]))
            }
            "forall" | "exists" => {
                let quantifier = if head == "forall" { Condition::ForAll } else { Condition::Exists };
                let (variables, body) = self.quantified(node, Self::condition)?;
                Ok(variables.into_iter().rfold(body, |body, variable| quantifier(variable, Box::new(body))))
            }
            "preference" if !self.predicates.contains_key(head) => Err(node.unsupported("preferences")),
            _ => self.atom(node).map(Condition::Atom),
        }
    }

    fn comparison(&self, comparison: Comparison, node: &Node<'a>) -> Parsed<Condition> {
        let [left, right] = node.operands()?;
        let is_term = |node: &Node| {
            node.as_word().is_some_and(|word| {
                !(self.functions.contains_key(word) || (self.has_duration && word == "?duration"))
            }) && matches!(number(node), Ok(None))
        };
        if comparison == Comparison::Equal && is_term(left) && is_term(right) {
            return Ok(Condition::Same(self.term(left)?.0, self.term(right)?.0));
        }
        Ok(Condition::Compare(comparison, self.expr(left)?, self.expr(right)?))
    }

    pub(super) fn quantified<T>(
        &mut self,
        node: &Node<'a>,
        read_body: impl FnOnce(&mut Self, &Node<'a>) -> Parsed<T>,
    ) -> Parsed<(Vec<Variable>, T)> {
        let [declared, body] = node.operands()?;
        let outer = self.variables.len();
        let mut variables = Vec::new();
        for (name, kind) in self.variable_list(declared.list("a list of variables")?)? {
            let variable = Variable { id: self.variables.len() as u32, kind };
            self.variables.push((name, variable.into(), kind));
            variables.push(variable);
        }
        let body = read_body(self, body)?;
        self.variables.truncate(outer);
        Ok((variables, body))
    }

    pub(super) fn effect(&mut self, node: &Node<'a>, effects: &mut Vec<Effect>) -> Parsed {
        if node.as_list().is_some_and(<[Node]>::is_empty) {
            return Ok(());
        }
        let (head, items) = node.call("an effect in brackets")?;
        let update = Update::ALL.into_iter().find(|update| update.word() == head);
        match (head, update) {
            ("and", _) => items.iter().try_for_each(|item| self.effect(item, effects))?,
            ("not", _) => effects.push(self.basic_atom(&node.operands::<1>()?[0])?.clear()),
            ("when", _) => {
                let [condition, inner] = node.operands()?;
                effects.push(Effect::When(self.condition(condition)?, self.effects(inner)?));
            }
            ("forall", _) => {
                let (variables, inner) = self.quantified(node, Self::effects)?;
                effects.extend(
                    variables
                        .into_iter()
                        .rfold(inner, |inner, variable| vec![Effect::ForAll(variable, inner)]),
                );
            }
            ("oneof" | "probabilistic", _) if !self.predicates.contains_key(head) => {
                return Err(node.unsupported("effects with uncertain outcomes"));
            }
            (_, Some(update)) if !self.predicates.contains_key(head) => {
                let [fluent, amount] = node.operands()?;
                effects.push(Effect::Update(update, self.fluent(fluent)?, self.expr(amount)?));
            }
            _ => effects.push(self.basic_atom(node)?.set()),
        }
        Ok(())
    }

    fn effects(&mut self, node: &Node<'a>) -> Parsed<Vec<Effect>> {
        let mut effects = Vec::new();
        self.effect(node, &mut effects)?;
        Ok(effects)
    }

    pub(super) fn expr(&self, node: &Node<'a>) -> Parsed<Expr> {
        if let Some(number) = number(node)? {
            return Ok(Expr::Number(number));
        }
        let head = node.head().or(node.as_word()).ok_or_else(|| node.expected("a numeric expression"))?;
        if let Some(arithmetic) = Arithmetic::ALL.into_iter().find(|arithmetic| arithmetic.word() == head) {
            return self.arithmetic(arithmetic, node);
        }
        match head {
            _ if self.functions.contains_key(head) => self.fluent(node).map(Expr::Fluent),
            "total-time" if self.in_metric => Ok(Expr::TotalTime),
            "?duration" if self.has_duration => Ok(Expr::Duration),
            "is-violated" => Err(node.unsupported("preferences")),
            "#t" => Err(node.unsupported("continuous effects")),
            "^" | "abs" | "sqrt" | "exp" | "log" | "sin" | "cos" => {
                Err(node.unsupported(&format!("the operator {head}")))
            }
            _ if head.starts_with('?') => Err(node.expected("a number or a function")),
            _ => self.fluent(node).map(Expr::Fluent),
        }
    }

    fn arithmetic(&self, arithmetic: Arithmetic, node: &Node<'a>) -> Parsed<Expr> {
        let operands = match node.call("a numeric expression")?.1 {
            [negated] if arithmetic == Arithmetic::Subtract => {
                return Ok(Expr::Number(0.0) - self.expr(negated)?);
            }
            many if many.len() > 2 && arithmetic.is_associative() => many,
            _ => node.operands::<2>()?,
        };
        Ok(Expr::Apply(arithmetic, operands.iter().map(|operand| self.expr(operand)).collect::<Parsed<_>>()?))
    }

    pub(super) fn atom(&self, node: &Node<'a>) -> Parsed<Atom> {
        let (name, arguments) = node.call("a predicate with its arguments")?;
        let Some(&predicate) = self.predicates.get(name) else {
            if KEYWORDS.contains(&name) || !name.starts_with(char::is_alphabetic) {
                return Err(node.problem(ParseFault::Syntax, format!("{} is not allowed here", quoted(name))));
            }
            let is_function = self.functions.contains_key(name);
            let hint = if is_function {
                "it is a function, so compare or change it"
            } else {
                "declare it under :predicates"
            };
            let known = self.model.predicates.iter().map(|predicate| &*predicate.name).chain(KEYWORDS);
            return Err(undeclared(node, "predicate", name).suggest_closest(name, known, hint));
        };
        Ok(Atom {
            predicate,
            terms: self.arguments(node, &self.model.predicates[predicate.index()], arguments)?,
        })
    }

    /// A function without arguments may also be written without brackets.
    pub(super) fn fluent(&self, node: &Node<'a>) -> Parsed<Fluent> {
        let (name, arguments) =
            node.as_word().map_or_else(|| node.call("a function"), |word| Ok((word, &[][..])))?;
        let Some(&function) = self.functions.get(name) else {
            let known = self.model.functions.iter().map(|function| &*function.name);
            return Err(undeclared(node, "function", name).suggest_closest(
                name,
                known,
                "declare it under :functions",
            ));
        };
        Ok(Fluent {
            function,
            terms: self.arguments(node, &self.model.functions[function.index()], arguments)?,
        })
    }

    fn arguments(&self, call: &Node, signature: &Signature, arguments: &[Node<'a>]) -> Parsed<Vec<Term>> {
        let Signature { name, parameters } = signature;
        let declared = || format!("it is declared as {}", self.model.signature_text(signature));
        if arguments.len() != parameters.len() {
            let cause = wrong_count(name, parameters.len(), arguments.len());
            return Err(call.problem(ParseFault::Arity, cause).suggest(declared()));
        }
        let typed = |(node, &wanted): (&Node<'a>, &TypeId)| {
            let (term, kind) = self.term(node)?;
            let fits = term.object().map_or_else(
                || self.model.types.overlap(kind, wanted),
                |object| self.model.is_a(object, wanted),
            );
            if fits {
                Ok(term)
            } else {
                Err(wrong_type(&self.model, node, kind, name, wanted).suggest(declared()))
            }
        };
        arguments.iter().zip(parameters).map(typed).collect()
    }

    fn term(&self, node: &Node<'a>) -> Parsed<(Term, TypeId)> {
        let name = node.word("an object or a variable")?;
        if !name.starts_with('?') {
            let object = object(&self.model, node)?;
            return Ok((object.into(), self.model.objects[object.index()].types[0]));
        }
        let found = self.variables.iter().rfind(|variable| variable.0 == name);
        found.map(|&(_, term, kind)| (term, kind)).ok_or_else(|| {
            let known = self.variables.iter().map(|variable| variable.0);
            undeclared(node, "variable", name).suggest_closest(
                name,
                known,
                "declare it as a parameter or in a quantifier",
            )
        })
    }
}

pub(super) fn object(model: &Model, node: &Node) -> Parsed<ObjectId> {
    let name = node.word("an object")?;
    model.object_ids.get(name).copied().ok_or_else(|| {
        let known = model.objects.iter().map(|object| &*object.name);
        undeclared(node, "object", name).suggest_closest(
            name,
            known,
            "declare it under :objects or :constants",
        )
    })
}

pub(super) fn undeclared(node: &Node, kind: &str, name: &str) -> Problem {
    Problem::new(node.name_offset(), ParseFault::Undeclared, format!("undeclared {kind} {}", quoted(name)))
}

fn wrong_type(model: &Model, node: &Node, found: TypeId, user: &str, wanted: TypeId) -> Problem {
    let (found, wanted) = (model.types.name(found), model.types.name(wanted));
    let word = quoted(node.as_word().unwrap_or_default());
    node.problem(ParseFault::Type, format!("{word} is of type {found}, but {user} needs type {wanted} here"))
}

/// None where the node is not written as a number.
pub(super) fn number(node: &Node) -> Parsed<Option<f64>> {
    let has_digit = |word: &&str| word.contains(|letter: char| letter.is_ascii_digit());
    match node.as_word().filter(has_digit).and_then(|word| word.parse::<f64>().ok()) {
        Some(number) if !number.is_finite() => {
            Err(node.problem(ParseFault::Limit, "this number is too large"))
        }
        number => Ok(number),
    }
}
