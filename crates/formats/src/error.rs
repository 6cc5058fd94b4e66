//! The one error that every reader gives.

use std::fmt::{self, Display};

/// Why a file is no map. Prints as `ford.map:7: row has 31 cells, but the header says 32`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct MapError {
    /// The file at fault, which may be one that the map refers to.
    pub file: String,
    /// Counted from 1. Without it, the cause names the pixel, layer or feature.
    pub line: Option<usize>,
    /// What is wrong, and where possible what to do about it.
    pub cause: String,
}

impl MapError {
    pub(crate) fn new(file: &str, cause: impl Display) -> Self {
        Self { file: file.to_owned(), line: None, cause: cause.to_string() }
    }

    pub(crate) fn at_line(file: &str, line: usize, cause: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(file, cause) }
    }
}

impl Display for MapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

/// `text` in quotes, cut short and with control characters escaped, fit to put in a message.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
