//! What the readers say about bad input.

use std::fmt;

use serde::Serialize;

/// The kind of fault in a PDDL or plan file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ParseFault {
    /// Brackets do not balance.
    Brackets,
    /// The text is not shaped as PDDL.
    Syntax,
    /// A name was never declared.
    Undeclared,
    /// A name or a value is declared twice.
    Duplicate,
    /// The number of arguments is wrong.
    Arity,
    /// An argument has the wrong type.
    Type,
    /// Good PDDL that this planner does not implement.
    Unsupported,
    /// The input passes a stated limit.
    Limit,
    /// A plan gives one time to steps that cannot happen together.
    Interference,
}

/// Where and why a file could not be read.
///
/// Prints as: `rts.pddl:31:24: undeclared predicate "joind"; did you mean "joined"?`
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ParseError {
    /// The name given to [`Source::new`](super::Source::new).
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The kind of fault.
    pub fault: ParseFault,
    /// What is wrong.
    pub cause: String,
    /// What might mend it.
    pub suggestion: Option<String>,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file, self.line, self.column, self.cause)?;
        self.suggestion.iter().try_for_each(|suggestion| write!(f, "; {suggestion}"))
    }
}

impl std::error::Error for ParseError {}

/// A fault at a byte offset, before its file, line and column are worked out.
#[derive(Debug)]
pub(super) struct Problem {
    offset: usize,
    fault: ParseFault,
    cause: String,
    suggestion: Option<String>,
}

pub(super) type Parsed<T = ()> = Result<T, Problem>;

impl Problem {
    pub fn new(offset: usize, fault: ParseFault, cause: impl Into<String>) -> Self {
        Self { offset, fault, cause: cause.into(), suggestion: None }
    }

    pub fn suggest(self, suggestion: impl Into<String>) -> Self {
        Self { suggestion: Some(suggestion.into()), ..self }
    }

    /// Suggests the closest of `known` if it looks like a slip of the hand, and `otherwise` if not.
    pub fn suggest_closest<'a>(
        self,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
        otherwise: &str,
    ) -> Self {
        let allowed = (word.len() / 3).clamp(1, 4);
        let near =
            known.into_iter().filter(|name| word.len() <= 100 && name.len().abs_diff(word.len()) <= allowed);
        match near.map(|name| (strsim::osa_distance(word, name), name)).min() {
            Some((distance, name)) if distance <= allowed => {
                self.suggest(format!("did you mean {}?", quoted(name)))
            }
            _ => self.suggest(otherwise),
        }
    }

    pub fn locate(self, file: &str, text: &str) -> ParseError {
        let (line, column) = position(text, self.offset);
        let Self { fault, cause, suggestion, .. } = self;
        ParseError { file: file.to_owned(), line, column, fault, cause, suggestion }
    }
}

/// The line and column of a byte offset.
pub(super) fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = text[..offset].replace("\r\n", "\n");
    let last_line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
    (before.matches(['\n', '\r']).count() + 1, last_line.chars().count() + 1)
}

/// A user's word, escaped and cut short enough for a message.
pub(super) fn quoted(word: &str) -> String {
    let shown: String = word.chars().take(60).collect();
    format!("{shown:?}{}", if shown.len() < word.len() { "..." } else { "" })
}

pub(crate) fn wrong_count(name: &str, wanted: usize, found: usize) -> String {
    format!("{name} takes {wanted} argument{}, but has {found}", if wanted == 1 { "" } else { "s" })
}
