//! Reads typed lists: types, objects, predicates, functions and variables.

use super::Reader;
use super::error::{ParseFault, Parsed, Problem, quoted};
use super::syntax::Node;
use crate::model::{FunctionId, MAX_PARAMETERS, MAX_TYPES, PredicateId, Signature, TypeId};

/// What follows a `-`.
enum TypeName<'a, 'n> {
    Missing,
    Word(Node<'a>),
    Either(&'n Node<'a>),
}

/// Splits `a b - t c` into its runs of items, each with its type.
fn typed_runs<'a, 'n>(mut items: &'n [Node<'a>]) -> Parsed<Vec<(&'n [Node<'a>], TypeName<'a, 'n>)>> {
    let mut runs = Vec::new();
    while let Some(dash) =
        items.iter().position(|item| item.as_word().is_some_and(|word| word.starts_with('-')))
    {
        let attached = &items[dash].word("\"-\"")?[1..];
        let (kind, used) = match items.get(dash + 1) {
            _ if !attached.is_empty() => {
                (TypeName::Word(Node::new_word(items[dash].offset + 1, attached)), 1)
            }
            Some(next) => (
                next.as_word()
                    .map_or(TypeName::Either(next), |word| TypeName::Word(Node::new_word(next.offset, word))),
                2,
            ),
            None => return Err(items[dash].problem(ParseFault::Syntax, "no type follows this \"-\"")),
        };
        runs.push((&items[..dash], kind));
        items = &items[dash + used..];
    }
    runs.push((items, TypeName::Missing));
    Ok(runs)
}

pub(super) fn duplicate(node: &Node, kind: &str, name: &str) -> Problem {
    let problem = node.problem(ParseFault::Duplicate, format!("{kind} {} is declared twice", quoted(name)));
    problem.suggest("rename or remove one")
}

impl<'a> Reader<'a> {
    pub(super) fn declare_types(&mut self, items: &[Node<'a>]) -> Parsed {
        for (children, parent) in typed_runs(items)? {
            let parent = match parent {
                TypeName::Missing => TypeId::OBJECT,
                TypeName::Word(word) => self.declare_type(&word)?,
                TypeName::Either(node) => return Err(node.unsupported("either as the parent of a type")),
            };
            for node in children {
                let child = self.declare_type(node)?;
                if child != parent && self.model.types.is_subtype(parent, child) {
                    let cause = format!("type {} would be its own ancestor", self.model.types.name(child));
                    return Err(node.problem(ParseFault::Type, cause).suggest("give it another parent"));
                }
                self.model.types.add_parent(child, parent);
            }
        }
        Ok(())
    }

    fn declare_type(&mut self, node: &Node) -> Parsed<TypeId> {
        self.named_type(node, node.name("a type's name")?.to_owned(), &[])
    }

    fn named_type(&mut self, node: &Node, name: String, union_of: &[TypeId]) -> Parsed<TypeId> {
        if let Some(&kind) = self.types.get(&name) {
            return Ok(kind);
        }
        if self.model.types.len() >= MAX_TYPES {
            return Err(node.problem(ParseFault::Limit, format!("more than {MAX_TYPES} types")));
        }
        let kind = self.model.types.add_union(name.clone(), union_of);
        self.types.insert(name, kind);
        Ok(kind)
    }

    fn resolve_type(&mut self, name: &TypeName) -> Parsed<TypeId> {
        match name {
            TypeName::Missing => Ok(TypeId::OBJECT),
            TypeName::Word(word) => self.known_type(word),
            TypeName::Either(node) => {
                let ("either", options @ [_, ..]) = node.call("a type")? else {
                    return Err(node.expected("a type or (either TYPE ...)"));
                };
                let options =
                    options.iter().map(|option| self.known_type(option)).collect::<Parsed<Vec<_>>>()?;
                let names: Vec<&str> = options.iter().map(|&option| self.model.types.name(option)).collect();
                self.named_type(node, format!("(either {})", names.join(" ")), &options)
            }
        }
    }

    fn known_type(&self, node: &Node) -> Parsed<TypeId> {
        let name = node.word("a type")?;
        self.types.get(name).copied().ok_or_else(|| {
            let known = self.model.types.ids().map(|kind| self.model.types.name(kind));
            let problem = node.problem(ParseFault::Undeclared, format!("undeclared type {}", quoted(name)));
            problem.suggest_closest(name, known, "declare it under :types")
        })
    }

    /// An object that is listed under several types has them all.
    pub(super) fn declare_objects(&mut self, items: &[Node<'a>]) -> Parsed {
        for (nodes, kind) in typed_runs(items)? {
            let kind = self.resolve_type(&kind)?;
            for node in nodes {
                let name = node.name("an object's name")?;
                match self.model.object_ids.get(name) {
                    Some(&known) if self.model.is_a(known, kind) => {}
                    Some(known) => self.model.objects[known.index()].types.push(kind),
                    None => drop(self.model.push_object(name.to_owned(), kind)),
                }
            }
        }
        Ok(())
    }

    pub(super) fn declare_predicate(&mut self, node: &Node<'a>) -> Parsed {
        let (name, signature) = self.signature(node, "a predicate such as (at ?x - place)")?;
        if self.predicates.insert(name, PredicateId(self.model.predicates.len() as u32)).is_some() {
            return Err(duplicate(node, "predicate", name));
        }
        self.model.predicates.push(signature);
        Ok(())
    }

    pub(super) fn declare_functions(&mut self, items: &[Node<'a>]) -> Parsed {
        for (nodes, result) in typed_runs(items)? {
            match &result {
                TypeName::Missing => {}
                TypeName::Word(word) if word.as_word() == Some("number") => {}
                TypeName::Word(node) | &TypeName::Either(node) => {
                    return Err(node.unsupported("object fluents"));
                }
            }
            for node in nodes {
                let (name, signature) = self.signature(node, "a function such as (fuel ?x - truck)")?;
                if self.functions.insert(name, FunctionId(self.model.functions.len() as u32)).is_some() {
                    return Err(duplicate(node, "function", name));
                }
                self.model.functions.push(signature);
            }
        }
        Ok(())
    }

    fn signature(&mut self, node: &Node<'a>, wanted: &str) -> Parsed<(&'a str, Signature)> {
        let (name, parameters) = node.list(wanted)?.split_first().ok_or_else(|| node.expected(wanted))?;
        let name = name.name(wanted)?;
        let parameters = self.typed_variables(parameters)?.into_iter().map(|(_, kind)| kind).collect();
        Ok((name, Signature { name: name.to_owned(), parameters }))
    }

    /// The variables of an action or a quantifier, which must differ from each other.
    pub(super) fn variable_list(&mut self, items: &[Node<'a>]) -> Parsed<Vec<(&'a str, TypeId)>> {
        let mut variables: Vec<(&str, TypeId)> = Vec::new();
        for (node, kind) in self.typed_variables(items)? {
            let name = node.word("a variable")?;
            if variables.iter().any(|earlier| earlier.0 == name) {
                return Err(duplicate(node, "variable", name));
            }
            variables.push((name, kind));
        }
        Ok(variables)
    }

    fn typed_variables<'n>(&mut self, items: &'n [Node<'a>]) -> Parsed<Vec<(&'n Node<'a>, TypeId)>> {
        let mut variables = Vec::new();
        for (nodes, kind) in typed_runs(items)? {
            let kind = self.resolve_type(&kind)?;
            for node in nodes {
                if !node.as_word().is_some_and(|word| word.len() > 1 && word.starts_with('?')) {
                    return Err(node.expected("a variable such as ?x"));
                }
                if variables.len() + self.variables.len() >= MAX_PARAMETERS {
                    return Err(node.problem(
                        ParseFault::Limit,
                        format!("more than {MAX_PARAMETERS} variables at once"),
                    ));
                }
                variables.push((node, kind));
            }
        }
        Ok(variables)
    }
}
