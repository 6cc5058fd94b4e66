//! Settles what blocks: what the options pick, or else what the file marks in a customary way.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use super::Properties;
use super::document::{Document, Layer};
use super::tileset::Tile;
use crate::ReadOptions;
use crate::error::quoted;

const CUSTOMARY_LAYERS: [&str; 8] =
    ["collision", "collisions", "colliders", "wall", "walls", "obstacles", "blocked", "solid"];
const CUSTOMARY_PROPERTIES: [&str; 8] = [
    "collides",
    "collision",
    "collidable",
    "solid",
    "blocked",
    "impassable",
    "walkable=false",
    "passable=false",
];

pub struct Rules(ReadOptions);

impl Rules {
    /// The rules, and a note for the user if they rest on custom.
    pub fn settle(document: &Document, options: &ReadOptions) -> Result<(Self, Option<String>), String> {
        let refusal = |cause: String| format!("{cause}\n{}", inventory(document));
        if options.blocking_flag().is_some() {
            return check(document, options).map(|()| (Self(options.clone()), None)).map_err(refusal);
        }
        let custom = by_custom(document);
        if custom.blocking_flag().is_none() {
            return Err(refusal("the file does not say what blocks".into()));
        }
        let layers = custom.layers.iter().map(|name| format!("--layer {name}"));
        let properties = custom.properties.iter().map(|name| format!("--property {name}"));
        let flags: Vec<_> =
            layers.chain(properties).chain(custom.tile_shapes.then(|| "--tile-shapes".into())).collect();
        let note = format!("read as if with {}; give such flags to choose what blocks", flags.join(" "));
        Ok((Self(custom), Some(note)))
    }

    pub fn layer_blocks(&self, layer: &Layer) -> bool {
        self.0.layers.iter().any(|name| is_named(layer, name)) || self.marks(&layer.properties)
    }

    pub fn tile_blocks(&self, id: u32, tile: &Tile) -> bool {
        self.0.tiles.contains(&id) || self.marks(&tile.properties)
    }

    pub fn marks(&self, properties: &Properties) -> bool {
        self.0.properties.iter().any(|wanted| has(properties, wanted))
    }

    pub fn has_floors(&self) -> bool {
        !self.0.floors.is_empty()
    }

    pub fn is_floor(&self, layer: &Layer) -> bool {
        self.0.floors.iter().any(|name| is_named(layer, name))
    }

    pub fn uses_shapes(&self) -> bool {
        self.0.tile_shapes
    }

    /// The terrain kind of a tile or object with `own` properties in `layer`.
    pub fn kind<'a>(&self, own: &'a Properties, layer: &'a Layer) -> Option<&'a str> {
        let name = self.0.kind_property.as_ref()?.trim().to_lowercase();
        own.get(&name).or(layer.properties.get(&name)).map(String::as_str).filter(|kind| !kind.is_empty())
    }
}

fn is_named(layer: &Layer, wanted: &str) -> bool {
    let wanted = wanted.trim().to_lowercase();
    layer.names.iter().any(|name| name.to_lowercase() == wanted)
        || layer.names.join("/").to_lowercase() == wanted
}

/// Whether `properties` meet `wanted`: `NAME=VALUE`, or a bare `NAME` whose value is not false, no or 0.
fn has(properties: &Properties, wanted: &str) -> bool {
    let (name, wanted_value) =
        wanted.split_once('=').map_or((wanted, None), |(name, value)| (name, Some(value)));
    properties.get(&name.trim().to_lowercase()).is_some_and(|value| match wanted_value {
        Some(wanted_value) => value.to_lowercase() == wanted_value.trim().to_lowercase(),
        None => !["false", "no", "0"].iter().any(|denial| value.eq_ignore_ascii_case(denial)),
    })
}

/// The tiles that `layer` uses, in its grid or as objects.
fn tiles_of<'a>(document: &'a Document, layer: &'a Layer) -> impl Iterator<Item = &'a Tile> {
    let in_grid = layer.used.iter().filter_map(|&id| document.tilesets.tile(id));
    in_grid
        .chain(layer.objects.iter().filter_map(|object| Some(&object.tile.as_ref()?.1)))
        .map(|tile| &**tile)
}

fn all_properties(document: &Document) -> impl Iterator<Item = &Properties> {
    document.layers.iter().flat_map(|layer| {
        let of_tiles = tiles_of(document, layer).map(|tile| &tile.properties);
        of_tiles.chain(layer.objects.iter().map(|object| &object.properties)).chain([&layer.properties])
    })
}

fn has_shapes(document: &Document) -> bool {
    document.layers.iter().flat_map(|layer| tiles_of(document, layer)).any(|tile| !tile.shapes.is_empty())
}

fn by_custom(document: &Document) -> ReadOptions {
    let in_use = |wanted: &&str| all_properties(document).any(|properties| has(properties, wanted));
    let properties: Vec<String> = CUSTOMARY_PROPERTIES.into_iter().filter(in_use).map(String::from).collect();
    // Where a layer's tiles say for themselves which of them block, its name says less.
    let speaks = |tile: &Tile| {
        !tile.shapes.is_empty() || properties.iter().any(|wanted| has(&tile.properties, wanted))
    };
    let names_a_layer = |name: &&str| {
        document.layers.iter().any(|layer| is_named(layer, name) && !tiles_of(document, layer).any(speaks))
    };
    let layers = CUSTOMARY_LAYERS.into_iter().filter(names_a_layer).map(String::from).collect();
    ReadOptions { layers, properties, tile_shapes: has_shapes(document), ..ReadOptions::default() }
}

/// Refuses an option that picks nothing, since that is most likely a slip.
fn check(document: &Document, options: &ReadOptions) -> Result<(), String> {
    let layers = &document.layers;
    let mut names = options.layers.iter().chain(&options.floors);
    if let Some(name) = names.find(|name| !layers.iter().any(|layer| is_named(layer, name))) {
        return Err(format!("no layer is called {}", quoted(name)));
    }
    let mut properties = options.properties.iter().chain(&options.kind_property);
    if let Some(wanted) = properties.find(|wanted| !all_properties(document).any(|found| has(found, wanted)))
    {
        return Err(format!("nothing on the map has the property {}", quoted(wanted)));
    }
    let uses = |layer: &Layer| options.tiles.iter().any(|id| layer.used.contains(id));
    if !options.tiles.is_empty() && !layers.iter().any(uses) {
        return Err("no layer uses any of the tiles given".into());
    }
    if options.tile_shapes && !has_shapes(document) {
        return Err("no tile on the map has a collision shape".into());
    }
    Ok(())
}

/// What the file offers, and the flag that picks each.
fn inventory(document: &Document) -> String {
    let layers = document.layers.iter().map(|layer| {
        let name = quoted(&layer.names.join("/"));
        match layer.objects.len() {
            0 => format!("{name} ({} tiles)", layer.tiles().count()),
            objects => format!("{name} ({objects} objects)"),
        }
    });
    let mut values: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (name, value) in all_properties(document).flatten() {
        values.entry(name).or_default().insert(value);
    }
    let properties = values.iter().map(|(name, values)| {
        format!("{} = {}", quoted(name), listed(values.iter().map(|value| quoted(value)), " or "))
    });
    let tiles: BTreeSet<u32> = document.layers.iter().flat_map(|layer| layer.used.iter().copied()).collect();
    let mut lines = vec![
        format!(
            "  layers (--layer NAME blocks; --floor NAME is all that is passable): {}",
            listed(layers, ", ")
        ),
        format!(
            "  properties (--property NAME[=VALUE] blocks; --kind-property NAME): {}",
            listed(properties, "; ")
        ),
        format!("  tiles (--tiles ID,ID block): {}", listed(tiles.iter(), ", ")),
    ];
    lines.extend(has_shapes(document).then(|| "  collision shapes on tiles (--tile-shapes)".into()));
    lines.join("\n")
}

fn listed(mut items: impl Iterator<Item = impl Display>, separator: &str) -> String {
    const MOST: usize = 24;
    let shown: Vec<String> = items.by_ref().take(MOST).map(|item| item.to_string()).collect();
    match items.count() {
        _ if shown.is_empty() => "none".into(),
        0 => shown.join(separator),
        more => format!("{} and {more} more", shown.join(separator)),
    }
}
