//! The objects that parameters and quantified variables stand for.

use super::{Atom, Fluent, ObjectId, Term, Variable};

#[derive(Clone, Debug, Default)]
pub(crate) struct Binding {
    arguments: Vec<ObjectId>,
    variables: Vec<(Variable, ObjectId)>,
    key: Vec<u32>,
}

impl Binding {
    pub fn reset(&mut self, arguments: &[ObjectId]) {
        self.arguments.clear();
        self.arguments.extend_from_slice(arguments);
        self.variables.clear();
    }

    pub fn push(&mut self, variable: Variable, object: ObjectId) {
        self.variables.push((variable, object));
    }

    pub fn pop(&mut self) {
        self.variables.pop();
    }

    /// None for a variable that is not bound.
    pub fn find(&self, term: Term) -> Option<ObjectId> {
        match term {
            Term::Object(object) => Some(object),
            Term::Parameter(index) => self.arguments.get(index).copied(),
            Term::Variable(variable) => {
                self.variables.iter().rfind(|bound| bound.0 == variable).map(|bound| bound.1)
            }
        }
    }

    /// The atom as its predicate followed by its objects.
    pub fn atom_key(&mut self, atom: &Atom) -> &[u32] {
        self.key(atom.predicate.0, &atom.terms)
    }

    /// The fluent as its function followed by its objects.
    pub fn fluent_key(&mut self, fluent: &Fluent) -> &[u32] {
        self.key(fluent.function.0, &fluent.terms)
    }

    fn key(&mut self, symbol: u32, terms: &[Term]) -> &[u32] {
        self.key.clear();
        self.key.push(symbol);
        for &term in terms {
            let object = self.find(term).expect("a checked model binds every term");
            self.key.push(object.0);
        }
        &self.key
    }
}
