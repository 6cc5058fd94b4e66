//! Reads Tiled maps, as XML (`.tmx`) or JSON (`.tmj`).
//!
//! Stages: `json` gives JSON files the shape of the XML ones; `document` reads that shape, with its tilesets
//! and templates; `rules` settles what blocks; `paint` draws the result on cells.
//!
//! The `tiled` crate is not used: it reads neither JSON nor tiles stored as XML, and it unpacks a layer
//! without a limit on its size.

mod data;
mod document;
mod json;
mod object;
mod paint;
mod rules;
mod tileset;

use std::collections::BTreeMap;

use crate::element::Element;
use crate::files::{Source, Text};
use crate::{Files, LoadedMap, MapError, ReadOptions};

pub fn read(source: &Source, files: &dyn Files, options: &ReadOptions) -> Result<LoadedMap, MapError> {
    let document = document::Document::read(&root(&source.text()?, "map")?, files)?;
    let (rules, note) = rules::Rules::settle(&document, options).map_err(|cause| source.fault(cause))?;
    let mut loaded =
        paint::paint(&document, &rules, options.cells_per_tile).map_err(|cause| source.fault(cause))?;
    loaded.notes.extend(note);
    Ok(loaded)
}

/// The root of a map, tileset or template in either syntax.
fn root<'a>(source: &'a Text<'a>, tag: &str) -> Result<Element<'a>, MapError> {
    let is_json = source.content.trim_start().starts_with(['{', '[']);
    let root = if is_json { json::root(source, tag)? } else { Element::from_xml(source)? };
    if root.tag != tag {
        return Err(
            root.fault(format_args!("expected a Tiled {tag}, found {}", crate::error::quoted(&root.tag)))
        );
    }
    Ok(root)
}

/// Opens the file that `element` refers to as `relative`, and reads its root.
fn read_linked<T>(
    element: &Element,
    relative: &str,
    tag: &str,
    files: &dyn Files,
    read: impl FnOnce(&Element) -> Result<T, MapError>,
) -> Result<T, MapError> {
    let path = std::path::Path::new(&element.source.name).with_file_name(relative.replace('\\', "/"));
    let source =
        Source::open(files, &path).map_err(|error| element.fault(format_args!("the {tag} {error}")))?;
    read(&root(&source.text()?, tag)?)
}

/// Custom properties by lower-case name. A class is the property `class`.
type Properties = BTreeMap<String, String>;

fn properties(element: &Element) -> Properties {
    let class = element.get("class").or(element.get("type")).filter(|class| !class.is_empty());
    let custom = element.all("properties").flat_map(|list| list.all("property")).map(|property| {
        (property.get("name").unwrap_or_default(), property.get("value").unwrap_or(&property.text))
    });
    let pairs = class.map(|class| ("class", class)).into_iter().chain(custom);
    pairs.map(|(name, value)| (name.trim().to_lowercase(), value.trim().to_owned())).collect()
}
