//! Reads the tilesets and templates that a map refers to, each file only once.

use std::collections::BTreeMap;
use std::path::{Component, PathBuf};
use std::rc::Rc;

use super::classes::Classes;
use super::object::Object;
use super::tileset::{Tileset, Tilesets};
use super::{linked_path, read_linked};
use crate::element::Element;
use crate::{Files, MapError};

pub struct Library<'a> {
    files: &'a dyn Files,
    pub classes: &'a Classes<'a>,
    tilesets: BTreeMap<PathBuf, Rc<Tileset>>,
    templates: BTreeMap<PathBuf, Object>,
    /// The templates of collision shapes. These show no tile, so a tileset never leads back to itself.
    outlines: BTreeMap<PathBuf, Object>,
}

impl<'a> Library<'a> {
    pub fn new(files: &'a dyn Files, classes: &'a Classes<'a>) -> Self {
        Self {
            files,
            classes,
            tilesets: BTreeMap::new(),
            templates: BTreeMap::new(),
            outlines: BTreeMap::new(),
        }
    }

    /// The tilesets that a map or template lists.
    pub fn tilesets(&mut self, parent: &Element) -> Result<Tilesets, MapError> {
        let entry = |element: &Element| Ok((element.required("firstgid")?, self.tileset(element)?));
        parent.all("tileset").map(entry).collect::<Result<_, _>>().map(Tilesets)
    }

    /// An object of a map that has these `tilesets`, with all that it inherits.
    pub fn object(&mut self, element: &Element, tilesets: &Tilesets) -> Result<Object, MapError> {
        let (files, classes) = (self.files, self.classes);
        let template = self.linked(
            element,
            "template",
            |library| &mut library.templates,
            |library, relative| {
                read_linked(element, relative, "template", files, |root| {
                    Object::default().overlaid(template_object(root)?, &library.tilesets(root)?, classes)
                })
            },
        )?;
        template.unwrap_or_default().overlaid(element, tilesets, classes)?.inheriting(classes)
    }

    fn tileset(&mut self, element: &Element) -> Result<Rc<Tileset>, MapError> {
        let (files, classes) = (self.files, self.classes);
        let read = |library: &mut Self, root: &Element| {
            Tileset::read(root, classes, |shape| library.shape(shape)).map(Rc::new)
        };
        let linked = self.linked(
            element,
            "source",
            |library| &mut library.tilesets,
            |library, relative| read_linked(element, relative, "tileset", files, |root| read(library, root)),
        )?;
        linked.map_or_else(|| read(self, element), Ok)
    }

    fn shape(&mut self, element: &Element) -> Result<Object, MapError> {
        let template = self.linked(
            element,
            "template",
            |library| &mut library.outlines,
            |library, relative| {
                read_linked(element, relative, "template", library.files, |root| {
                    Object::default().reshaped(template_object(root)?)
                })
            },
        )?;
        template.unwrap_or_default().reshaped(element)
    }

    /// What the file named by `attribute` holds: from `shelf` if it has been read before.
    fn linked<T: Clone>(
        &mut self,
        element: &Element,
        attribute: &str,
        shelf: fn(&mut Self) -> &mut BTreeMap<PathBuf, T>,
        read: impl FnOnce(&mut Self, &str) -> Result<T, MapError>,
    ) -> Result<Option<T>, MapError> {
        let Some(relative) = element.get(attribute) else { return Ok(None) };
        let key = without_detours(&linked_path(element, relative));
        if !shelf(self).contains_key(&key) {
            let content = read(self, relative)?;
            shelf(self).insert(key.clone(), content);
        }
        Ok(shelf(self).get(&key).cloned())
    }
}

fn template_object<'a>(root: &'a Element<'a>) -> Result<&'a Element<'a>, MapError> {
    root.child("object").ok_or_else(|| root.fault("the template has no object"))
}

/// A map and a template in another folder reach the same tileset by different paths.
fn without_detours(path: &std::path::Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if direct.file_name().is_some() => drop(direct.pop()),
            part => direct.push(part),
        }
    }
    direct
}
