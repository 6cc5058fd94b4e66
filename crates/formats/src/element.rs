//! A tree of tagged elements, read from XML, whose errors name their line.

use std::fmt::Display;
use std::str::FromStr;

use fieldcraft_text::{is_slip, line_at};

use crate::MapError;
use crate::error::quoted;
use crate::files::Text;

/// How deep elements may nest.
pub const DEEPEST: usize = 64;

/// Tags and the names of attributes are held in lower case.
pub struct Element<'a> {
    pub source: &'a Text<'a>,
    /// Bytes from the start of the source.
    pub offset: usize,
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element<'a>>,
    pub text: String,
}

impl<'a> Element<'a> {
    pub fn new(source: &'a Text<'a>, offset: usize, tag: &str) -> Self {
        let tag = tag.to_ascii_lowercase();
        Self { source, offset, tag, attributes: Vec::new(), children: Vec::new(), text: String::new() }
    }

    pub fn from_xml(source: &'a Text<'a>) -> Result<Self, MapError> {
        let text = source.content.trim_start();
        if text.is_empty() {
            return Err(source.fault_at(1, "the file is empty"));
        }
        let skipped = source.content.len() - text.len();
        // Tiled once wrote a DOCTYPE. Nothing is fetched for it, and entities cannot multiply far.
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let document = roxmltree::Document::parse_with_options(text, options).map_err(|error| {
            let line = match error {
                roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
                    line_at(&source.content, source.content.len())
                }
                _ => line_at(&source.content, skipped) - 1 + error.pos().row as usize,
            };
            source.fault_at(line, format_args!("bad XML: {error}"))
        })?;
        Self::from_node(source, skipped, document.root_element(), 0)
    }

    fn from_node(
        source: &'a Text<'a>,
        skipped: usize,
        node: roxmltree::Node,
        depth: usize,
    ) -> Result<Self, MapError> {
        let mut element = Self::new(source, skipped + node.range().start, node.tag_name().name());
        if depth > DEEPEST {
            return Err(element.fault(format_args!("elements nest more than {DEEPEST} deep")));
        }
        element.attributes =
            node.attributes().map(|pair| (pair.name().to_ascii_lowercase(), pair.value().into())).collect();
        for child in node.children() {
            if child.is_element() {
                element.children.push(Self::from_node(source, skipped, child, depth + 1)?);
            } else if child.is_text() {
                element.text.push_str(child.text().unwrap_or_default());
            }
        }
        Ok(element)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The attribute `name`, trimmed and in lower case.
    pub fn keyword(&self, name: &str) -> Option<String> {
        self.get(name).map(|value| value.trim().to_lowercase())
    }

    /// Which of two words the attribute `name` is. Without it, the first.
    #[cfg(feature = "tiled")]
    pub fn is_second_of(&self, name: &str, [first, second]: [&str; 2]) -> Result<bool, MapError> {
        match self.keyword(name).filter(|word| !word.is_empty() && word != first) {
            Some(word) if word != second => {
                Err(self.fault(format_args!("the {name} must be {first} or {second}, not {}", quoted(&word))))
            }
            word => Ok(word.is_some()),
        }
    }

    /// Refuses a tag or attribute, here or within, that is one of `names` misspelt and none of `lookalikes`.
    pub fn check_spelling(&self, names: &[&str], lookalikes: &[&str]) -> Result<(), MapError> {
        for written in self.attributes.iter().map(|(key, _)| key).chain([&self.tag]).map(String::as_str) {
            if names.contains(&written) || lookalikes.contains(&written) {
                continue;
            }
            if let Some(meant) = names.iter().find(|name| is_slip(written, name) && self.get(name).is_none())
            {
                return Err(self.fault(format_args!("unknown name `{written}`; did you mean `{meant}`?")));
            }
        }
        self.children.iter().try_for_each(|child| child.check_spelling(names, lookalikes))
    }

    /// The attribute `name` as a number, if it is there.
    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, MapError> {
        let Some(text) = self.get(name).map(str::trim) else { return Ok(None) };
        let number = fieldcraft_text::number(text).filter(|_| text.parse().is_ok_and(f64::is_finite));
        let unfit = || self.fault(format_args!("the {name} of this {} cannot be {}", self.tag, quoted(text)));
        number.map(Some).ok_or_else(unfit)
    }

    /// The attribute `name` as a number.
    pub fn required<T: FromStr>(&self, name: &str) -> Result<T, MapError> {
        self.number(name)?.ok_or_else(|| self.fault(format_args!("this {} has no {name}", self.tag)))
    }

    pub fn all(&self, tag: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.tag.eq_ignore_ascii_case(tag))
    }

    pub fn child(&self, tag: &'static str) -> Option<&Self> {
        self.all(tag).next()
    }

    pub fn fault(&self, cause: impl Display) -> MapError {
        self.source.fault_at(line_at(&self.source.content, self.offset), cause)
    }
}
