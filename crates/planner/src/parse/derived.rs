//! Reads the rules of derived predicates.

use super::Reader;
use super::error::{ParseFault, Parsed, Problem, quoted, wrong_count};
use super::formulas::undeclared;
use super::syntax::Node;
use crate::model::{Atom, Derivation, MAX_DERIVATIONS, Term, TypeId};

impl<'a> Reader<'a> {
    pub(super) fn derivation(&mut self, section: &Node<'a>) -> Parsed {
        if self.model.derivations.len() >= MAX_DERIVATIONS {
            return Err(
                section.problem(ParseFault::Limit, format!("more than {MAX_DERIVATIONS} derived rules"))
            );
        }
        let [head, body] = section.operands()?;
        let (name, variables) = head.call("a predicate with its variables")?;
        let Some(&predicate) = self.predicates.get(name) else {
            let known = self.model.predicates.iter().map(|predicate| &*predicate.name);
            let problem = undeclared(head, "predicate", name);
            return Err(problem.suggest_closest(name, known, "declare it under :predicates"));
        };
        let variables = self.variable_list(variables)?;
        let declared = self.model.predicates[predicate.index()].parameters.clone();
        if variables.len() != declared.len() {
            return Err(head.problem(ParseFault::Arity, wrong_count(name, declared.len(), variables.len())));
        }
        let mut parameters = Vec::new();
        for ((variable, kind), declared) in variables.into_iter().zip(declared) {
            let kind = if kind == TypeId::OBJECT { declared } else { kind };
            self.variables.push((variable, Term::Parameter(parameters.len()), kind));
            parameters.push((variable[1..].to_owned(), kind));
        }
        let body = self.condition(body)?;
        self.variables.clear();
        self.derived.insert(predicate);
        self.derivation_offsets.push((predicate, section.offset));
        self.model.derivations.push(Derivation { predicate, parameters, body, stratum: 0 });
        Ok(())
    }

    /// An atom that an effect or the initial state gives a value.
    pub(super) fn basic_atom(&self, node: &Node<'a>) -> Parsed<Atom> {
        let atom = self.atom(node)?;
        if self.derived.contains(&atom.predicate) {
            let name = quoted(&self.model.predicates[atom.predicate.index()].name);
            let problem = node.problem(ParseFault::Type, format!("{name} is derived, so it cannot be set"));
            return Err(problem.suggest("set the predicates that it follows from"));
        }
        Ok(atom)
    }

    pub(super) fn check_derivations(&mut self) -> Parsed {
        let fault = |rule: usize, fault, cause: &str, this: &Self| {
            let (predicate, offset) = this.derivation_offsets[rule];
            let name = &this.model.predicates[predicate.index()].name;
            Problem::new(offset, fault, format!("derived predicate {name}: {cause}"))
        };
        for (index, rule) in self.model.derivations.iter().enumerate() {
            let checked = self.model.check_derivation_size(rule);
            checked.map_err(|cause| fault(index, ParseFault::Limit, &cause, self))?;
        }
        let stratified = self.model.stratify();
        stratified.map_err(|rule| fault(rule, ParseFault::Syntax, "it depends on its own negation", self))
    }
}
