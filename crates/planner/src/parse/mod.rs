//! Reads PDDL domains, problems and plans.
//!
//! Stages: `syntax` makes a tree, `declarations` reads its sections, and `formulas` reads conditions and
//! effects. Text is lower-cased first, which keeps every byte offset.

mod declarations;
mod derived;
mod durative;
mod error;
mod formulas;
mod plan;
mod sections;
mod syntax;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use error::wrong_count;
pub use error::{ParseError, ParseFault};
use error::{Parsed, Problem};

use crate::model::{FunctionId, Model, PredicateId, Term, TypeId};

/// The text of one file, and the name that errors give it.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    name: &'a str,
    text: &'a str,
}

impl<'a> Source<'a> {
    /// The longest text that is read, in bytes.
    pub const MAX_BYTES: usize = 32 << 20;

    /// `text`, to be called `name` in errors.
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text: text.strip_prefix('\u{feff}').unwrap_or(text) }
    }

    fn lower_case(self) -> Result<String, ParseError> {
        if self.text.len() > Self::MAX_BYTES {
            let cause = format!("the file is larger than {} MiB", Self::MAX_BYTES >> 20);
            return Err(self.locate(Problem::new(0, ParseFault::Limit, cause)));
        }
        Ok(self.text.to_ascii_lowercase())
    }

    fn locate(self, problem: Problem) -> ParseError {
        problem.locate(self.name, self.text)
    }
}

/// The model so far, and the names that are in scope.
struct Reader<'a> {
    model: Model,
    types: FxHashMap<String, TypeId>,
    predicates: FxHashMap<&'a str, PredicateId>,
    functions: FxHashMap<&'a str, FunctionId>,
    /// Innermost last, each with its `?`.
    variables: Vec<(&'a str, Term, TypeId)>,
    action_offsets: Vec<usize>,
    derived: FxHashSet<PredicateId>,
    /// In the order in which the rules were read.
    derivation_offsets: Vec<(PredicateId, usize)>,
    in_metric: bool,
    /// Whether `?duration` is in scope.
    has_duration: bool,
}

impl Model {
    /// Reads and checks a domain and a problem in PDDL2.1, with derived predicates and without continuous effects.
    ///
    /// ```
    /// use fieldcraft_planner::{Model, Source};
    ///
    /// let domain = "(define (domain lamp) (:predicates (lit)) (:action light :effect (lit)))";
    /// let problem = "(define (problem dark) (:domain lamp) (:init) (:goal (lot)))";
    /// let error = Model::parse(Source::new("lamp.pddl", domain), Source::new("dark.pddl", problem)).unwrap_err();
    /// assert_eq!(error.to_string(), r#"dark.pddl:1:55: undeclared predicate "lot"; did you mean "lit"?"#);
    /// ```
    pub fn parse(domain: Source, problem: Source) -> Result<Self, ParseError> {
        let (domain_text, problem_text) = (domain.lower_case()?, problem.lower_case()?);
        let mut reader = Reader::new();
        reader.domain(&domain_text).map_err(|fault| domain.locate(fault))?;
        reader.problem(&problem_text).map_err(|fault| problem.locate(fault))?;
        reader.check_action_sizes().map_err(|fault| domain.locate(fault))?;
        reader.check_derivations().map_err(|fault| domain.locate(fault))?;
        Ok(reader.model)
    }
}

impl Reader<'_> {
    fn new() -> Self {
        Self {
            model: Model::empty(),
            types: FxHashMap::from_iter([("object".to_owned(), TypeId::OBJECT)]),
            predicates: FxHashMap::default(),
            functions: FxHashMap::default(),
            variables: Vec::new(),
            action_offsets: Vec::new(),
            derived: FxHashSet::default(),
            derivation_offsets: Vec::new(),
            in_metric: false,
            has_duration: false,
        }
    }

    fn check_action_sizes(&self) -> Parsed {
        self.model.actions.iter().zip(&self.action_offsets).try_for_each(|(action, &offset)| {
            let checked = self.model.check_action_size(action);
            checked.map_err(|cause| {
                Problem::new(offset, ParseFault::Limit, format!("action {}: {cause}", action.name))
            })
        })
    }
}
