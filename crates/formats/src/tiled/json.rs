//! Gives Tiled's JSON files, old and new, the shape of its XML ones.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::MapError;
use crate::element::{DEEPEST, Element};
use crate::files::Text;

type Members<'a> = BTreeMap<String, &'a RawValue>;

pub fn root<'a>(source: &'a Text<'a>, tag: &str) -> Result<Element<'a>, MapError> {
    let root = Reader { source, depth: 0 }.element(source.json()?, tag)?;
    match root.keyword("type").as_deref() {
        Some("featurecollection" | "feature" | "polygon") => {
            Err(source.fault("GeoJSON is no map by itself: lay it over one with --obstacles"))
        }
        Some(other) if other != tag => Ok(Element { tag: other.to_owned(), ..root }),
        _ => Ok(root),
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    source: &'a Text<'a>,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn blank(self, value: &RawValue, tag: &str) -> Element<'a> {
        Element::new(self.source, value.get().as_ptr().addr() - self.source.content.as_ptr().addr(), tag)
    }

    fn parse<T: Deserialize<'a>>(self, value: &'a RawValue, what: &str) -> Result<T, MapError> {
        fieldcraft_text::from_json(value.get()).map_err(|_| {
            self.blank(value, what).fault(format_args!("this is not the form of a Tiled {what}"))
        })
    }

    fn inside(self, value: &RawValue) -> Result<Self, MapError> {
        if self.depth > DEEPEST {
            return Err(self.blank(value, "").fault(format_args!("elements nest more than {DEEPEST} deep")));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    fn element(self, value: &'a RawValue, tag: &str) -> Result<Element<'a>, MapError> {
        let mut element = self.blank(value, tag);
        let inner = self.inside(value)?;
        for (key, member) in self.parse::<Members>(value, tag)? {
            inner.add_member(&mut element, key.to_ascii_lowercase(), member)?;
        }
        Ok(element)
    }

    fn add_member(self, element: &mut Element<'a>, key: String, value: &'a RawValue) -> Result<(), MapError> {
        let children = &mut element.children;
        match key.as_str() {
            _ if value.get() == "null" => {}
            "layers" => children.extend(self.list(value, "layer")?.into_iter().map(retag_layer)),
            "tilesets" => children.extend(self.list(value, "tileset")?),
            "objects" => children.extend(self.list(value, "object")?),
            "colors" => children.extend(self.list(value, "wangcolor")?),
            "wangtiles" => children.extend(self.list(value, "wangtile")?),
            "wangsets" => children.push(self.wrapped(value, "wangsets", self.list(value, "wangset")?)),
            "chunks" => children.push(self.wrapped(value, "data", self.chunks(value)?)),
            "properties" | "members" => children.push(self.properties(value)?),
            "value" if value.get().starts_with('{') => children.push(self.properties(value)?),
            "propertytypes" if value.get().starts_with('[') => {
                children.extend(self.list(value, "propertytype")?)
            }
            "tiles" | "tileproperties" => children.extend(self.tiles(value, &key)?),
            "tileset" | "object" | "objectgroup" | "tileoffset" | "grid" => {
                children.push(self.element(value, &key)?)
            }
            "polygon" | "polyline" => children.push(self.points(value, &key)?),
            "data" => children.push(Element { text: self.text(value)?, ..self.blank(value, "data") }),
            "ellipse" | "capsule" | "point" | "text" if value.get() != "false" => {
                children.push(self.blank(value, &key))
            }
            _ => element.attributes.push((key, self.text(value)?)),
        }
        Ok(())
    }

    /// A string's content, a list without its brackets, or any other value as it is written.
    fn text(self, value: &'a RawValue) -> Result<String, MapError> {
        match value.get() {
            text if text.starts_with('"') => self.parse(value, "string"),
            text => Ok(text.trim_matches(['[', ']']).to_owned()),
        }
    }

    fn wrapped(self, value: &RawValue, tag: &str, children: Vec<Element<'a>>) -> Element<'a> {
        Element { children, ..self.blank(value, tag) }
    }

    fn list(self, value: &'a RawValue, tag: &str) -> Result<Vec<Element<'a>>, MapError> {
        let items: Vec<&RawValue> = self.parse(value, &format!("list of {tag}s"))?;
        items.into_iter().map(|item| self.element(item, tag)).collect()
    }

    fn chunks(self, value: &'a RawValue) -> Result<Vec<Element<'a>>, MapError> {
        let mut chunks = self.list(value, "chunk")?;
        for chunk in &mut chunks {
            chunk.text = chunk.children.pop().map(|data| data.text).unwrap_or_default();
        }
        Ok(chunks)
    }

    /// The members of a class property are one object and not a list, as all properties were before Tiled 1.2.
    fn properties(self, value: &'a RawValue) -> Result<Element<'a>, MapError> {
        if value.get().starts_with('[') {
            return Ok(self.wrapped(value, "properties", self.list(value, "property")?));
        }
        let property = |(name, value): (String, &'a RawValue)| {
            let mut property =
                Element { attributes: vec![("name".into(), name)], ..self.blank(value, "property") };
            self.inside(value)?.add_member(&mut property, "value".into(), value)?;
            Ok(property)
        };
        let members: Members = self.parse(value, "list of properties")?;
        Ok(self.wrapped(
            value,
            "properties",
            members.into_iter().map(property).collect::<Result<_, MapError>>()?,
        ))
    }

    /// Before Tiled 1.2, tiles and their properties were two objects keyed by id.
    fn tiles(self, value: &'a RawValue, key: &str) -> Result<Vec<Element<'a>>, MapError> {
        if value.get().starts_with('[') {
            return self.list(value, "tile");
        }
        let tile = |(id, value): (String, &'a RawValue)| {
            let mut tile = match key {
                "tiles" => self.element(value, "tile")?,
                _ => self.wrapped(value, "tile", vec![self.properties(value)?]),
            };
            tile.attributes.push(("id".into(), id));
            Ok(tile)
        };
        self.parse::<Members>(value, "list of tiles")?.into_iter().map(tile).collect()
    }

    fn points(self, value: &'a RawValue, tag: &str) -> Result<Element<'a>, MapError> {
        #[derive(Deserialize)]
        struct Corner {
            x: f64,
            y: f64,
        }
        let corners: Vec<Corner> = self.parse(value, tag)?;
        let points = corners.iter().map(|Corner { x, y }| format!("{x},{y} ")).collect();
        Ok(Element { attributes: vec![("points".into(), points)], ..self.blank(value, tag) })
    }
}

/// Moves a layer's `type` to its tag, and its encoding to its data.
fn retag_layer(mut layer: Element) -> Element {
    layer.tag = layer.keyword("type").filter(|kind| kind != "tilelayer").unwrap_or("layer".into());
    layer.attributes.retain(|(key, _)| key != "type");
    let encoding = [
        ("encoding", layer.get("encoding").unwrap_or("csv")),
        ("compression", layer.get("compression").unwrap_or("")),
    ]
    .map(|(key, value)| (key.to_owned(), value.to_owned()));
    for data in layer.children.iter_mut().filter(|child| child.tag == "data") {
        data.attributes = encoding.to_vec();
    }
    layer
}
