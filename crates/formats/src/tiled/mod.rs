//! Reads Tiled maps, as XML (`.tmx`) or JSON (`.tmj`).
//!
//! Stages: `json` gives JSON files the shape of the XML ones; `document` reads that shape, with the tilesets and
//! templates of its `library` and the `classes` of its project; `rules` settles what blocks; `view` says where the
//! editor draws it; `paint` draws that on the cells that `canvas` lays out.
//!
//! The `tiled` crate is not used: it reads neither JSON nor tiles stored as XML, and it unpacks a layer
//! without a limit on its size.

mod affine;
mod canvas;
mod classes;
mod data;
mod document;
mod json;
mod library;
mod object;
mod paint;
mod properties;
mod rules;
mod tileset;
mod view;

use std::path::{Path, PathBuf};

use crate::element::Element;
use crate::files::{Source, Text};
use crate::{Files, LoadedMap, MapError, ReadOptions};

/// Attributes and elements that may be left out, so that a misspelt one would move or lose a wall in silence.
const OPTIONAL_NAMES: [&str; 29] = [
    "capsule",
    "class",
    "ellipse",
    "fillmode",
    "group",
    "height",
    "infinite",
    "layer",
    "layers",
    "object",
    "objectalignment",
    "objectgroup",
    "objects",
    "offsetx",
    "offsety",
    "orientation",
    "polygon",
    "polyline",
    "properties",
    "property",
    "rotation",
    "staggeraxis",
    "staggerindex",
    "template",
    "tileoffset",
    "tilerendersize",
    "tiles",
    "value",
    "width",
];
/// Names of Tiled's own that are close to one of those.
const LOOKALIKES: [&str; 4] = ["tile", "offset", "values", "tileid"];

pub fn read(source: &Source, files: &dyn Files, options: &ReadOptions) -> Result<LoadedMap, MapError> {
    let classes = classes::Classes::new(files, &source.name, options.project.as_deref())?;
    let library = library::Library::new(files, &classes);
    let document = with_root(source, "map", files, |root| document::Document::read(root, library))?;
    let (rules, notes) = rules::Rules::settle(&document, options).map_err(|cause| source.fault(cause))?;
    let mut loaded =
        paint::paint(&document, &rules, options.cells_per_tile).map_err(|cause| source.fault(cause))?;
    loaded.notes.splice(0..0, notes.into_iter().chain(classes.note()));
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
    root.check_spelling(&OPTIONAL_NAMES, &LOOKALIKES)?;
    Ok(root)
}

fn with_root<T>(
    source: &Source,
    tag: &str,
    files: &dyn Files,
    read: impl FnOnce(&Element) -> Result<T, MapError>,
) -> Result<T, MapError> {
    let text = source.text()?;
    let root = root(&text, tag)?;
    mention_images(&root, files);
    read(&root)
}

fn mention_images(element: &Element, files: &dyn Files) {
    if let Some(relative) = element.get(if element.tag == "image" { "source" } else { "image" }) {
        files.mention(&linked_path(element, relative));
    }
    element.children.iter().for_each(|child| mention_images(child, files));
}

fn linked_path(element: &Element, relative: &str) -> PathBuf {
    Path::new(&element.source.name).with_file_name(relative.replace('\\', "/"))
}

/// Opens the file that `element` refers to as `relative`, and reads its root.
fn read_linked<T>(
    element: &Element,
    relative: &str,
    tag: &str,
    files: &dyn Files,
    read: impl FnOnce(&Element) -> Result<T, MapError>,
) -> Result<T, MapError> {
    let path = linked_path(element, relative);
    let source =
        Source::open(files, &path).map_err(|error| element.fault(format_args!("the {tag} {error}")))?;
    with_root(&source, tag, files, read)
}
