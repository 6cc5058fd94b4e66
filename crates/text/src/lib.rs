//! Turns the bytes of a file into text, and JSON or TOML into values. Every reader of fieldcraft starts here, so
//! that all files are read alike. This crate does no I/O.
//!
//! ```
//! #[derive(serde::Deserialize)]
//! struct Mine {
//!     amount: u32,
//! }
//!
//! let text = fieldcraft_text::decode(b"\xef\xbb\xbfAmount = 500.0\r\n")?;
//! assert_eq!(fieldcraft_text::from_toml::<Mine>(&text)?.amount, 500);
//! # Ok::<(), fieldcraft_text::TextError>(())
//! ```

mod lenient;
pub mod microrts;

use std::borrow::Cow;
use std::str::FromStr;

use serde::Deserialize;

pub use lenient::{Lenient, is_slip};

/// Why a file cannot be read. Prints as `line 7: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct TextError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong.
    pub cause: String,
}

/// The text of a file: UTF-8, or UTF-16 if its byte order mark says so. Bytes that are neither are refused.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, TextError> {
    decode_commented(bytes, None)
}

/// Like [`decode`], but lets any bytes stand between a `comment` mark and the end of its line.
/// Published PDDL files have authors' names there in old encodings.
pub fn decode_commented(bytes: &[u8], comment: Option<char>) -> Result<Cow<'_, str>, TextError> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let is_garbled = |line: &str| {
        line.chars().take_while(|&symbol| Some(symbol) != comment).any(|it| it == char::REPLACEMENT_CHARACTER)
    };
    match is_malformed.then(|| text.lines().position(is_garbled)).flatten() {
        Some(index) => Err(TextError {
            line: index + 1,
            cause: format!("this is not {} text; save the file as UTF-8", encoding.name()),
        }),
        None => Ok(text),
    }
}

/// Reads JSON [leniently](Lenient).
pub fn from_json<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<T> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let value = T::deserialize(Lenient::new(&mut parser))?;
    parser.end().map(|()| value)
}

/// The same for JSON that a binding has made of its argument `name`. A fault is placed by field, since the user never saw
/// the text. One past the first line is in text that somebody wrote, and is placed by line too.
pub fn from_argument<'a, T: Deserialize<'a>>(name: &str, json: &'a str) -> Result<T, String> {
    let mut parser = serde_json::Deserializer::from_str(json);
    let value =
        serde_path_to_error::deserialize(Lenient::new(&mut parser)).map_err(|error| placed(name, &error))?;
    parser.end().map(|()| value).map_err(|error| format!("{name}: {error}"))
}

fn placed(name: &str, error: &serde_path_to_error::Error<serde_json::Error>) -> String {
    let (cause, path) = (error.inner().to_string(), error.path().to_string());
    let cause = cause.rsplit_once(" at line 1 ").map_or(&*cause, |(cause, _)| cause);
    if path == "." { format!("{name}: {cause}") } else { format!("{name}, at {path}: {cause}") }
}

/// Reads TOML [leniently](Lenient).
pub fn from_toml<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, TextError> {
    toml::Deserializer::parse(text).and_then(|parser| T::deserialize(Lenient::new(parser))).map_err(|error| {
        let line = line_at(text, error.span().map_or(0, |span| span.start));
        TextError { line, cause: error.message().to_owned() }
    })
}

/// Reads one number. A whole one may be written `1.0` or `1e3`.
pub fn number<T: FromStr>(text: &str) -> Option<T> {
    let text = text.trim();
    text.parse().ok().or_else(|| lenient::whole(text.parse().ok()?)?.to_string().parse().ok())
}

/// The line, counted from 1, that holds byte `offset` of `text`.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
