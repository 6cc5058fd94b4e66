//! A tree of tagged elements, read from XML, whose errors name their line.

use std::fmt::Display;
use std::str::FromStr;

use fieldcraft_text::line_at;

use crate::MapError;
use crate::error::quoted;
use crate::files::Text;

/// How deep elements may nest.
pub const DEEPEST: usize = 64;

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
        let tag = tag.to_owned();
        Self { source, offset, tag, attributes: Vec::new(), children: Vec::new(), text: String::new() }
    }

    pub fn from_xml(source: &'a Text<'a>) -> Result<Self, MapError> {
        let text = source.content.trim_start();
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
            node.attributes().map(|pair| (pair.name().into(), pair.value().into())).collect();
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

    /// The attribute `name` as a number, if it is there.
    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, MapError> {
        let Some(text) = self.get(name).map(str::trim) else { return Ok(None) };
        let number = text.parse().ok().filter(|_| text.parse().is_ok_and(f64::is_finite));
        let unfit = || self.fault(format_args!("the {name} of this {} cannot be {}", self.tag, quoted(text)));
        number.map(Some).ok_or_else(unfit)
    }

    /// The attribute `name` as a number.
    pub fn required<T: FromStr>(&self, name: &str) -> Result<T, MapError> {
        self.number(name)?.ok_or_else(|| self.fault(format_args!("this {} has no {name}", self.tag)))
    }

    pub fn all(&self, tag: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &'static str) -> Option<&Self> {
        self.all(tag).next()
    }

    pub fn fault(&self, cause: impl Display) -> MapError {
        self.source.fault_at(line_at(&self.source.content, self.offset), cause)
    }
}
