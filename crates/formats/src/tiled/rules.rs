//! Settles what blocks: what the options pick, or else what the file marks in a customary way.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use fieldcraft_text::is_slip;

use super::document::{Document, Layer};
use super::properties::{CLASS, Properties};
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

pub struct Rules {
    picked: ReadOptions,
    is_by_custom: bool,
}

impl Rules {
    /// The rules, and notes for the user on whatever rests on custom or looks like a slip.
    pub fn settle(document: &Document, options: &ReadOptions) -> Result<(Self, Vec<String>), String> {
        let refusal = |cause: String| format!("{cause}\n{}", inventory(document));
        if options.blocking_flag().is_some() {
            check(document, options).map_err(refusal)?;
            return Ok((Self { picked: options.clone(), is_by_custom: false }, slips(document, options)));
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
        let notes = [note].into_iter().chain(slips(document, &custom)).collect();
        Ok((Self { picked: custom, is_by_custom: true }, notes))
    }

    /// Whether a tile or object with `own` properties blocks in `layer`, collision shapes aside.
    pub fn blocks(&self, tile_id: Option<u32>, own: &Properties, layer: &Layer) -> bool {
        let is_marked = |wanted: &String| {
            let name = name_in(wanted);
            // A layer's class says what the layer is, so the class of a thing in it overrides nothing.
            let is_overridden = name != CLASS && !own.values(&name).is_empty();
            has(own, wanted) || (!is_overridden && has(&layer.properties, wanted))
        };
        // A layer's name is only a hint, and what speaks for itself is believed.
        let speaks = || CUSTOMARY_PROPERTIES.iter().any(|wanted| !own.values(&name_in(wanted)).is_empty());
        (self.picked.layers.iter().any(|name| is_named(layer, name)) && !(self.is_by_custom && speaks()))
            || self.picked.properties.iter().any(is_marked)
            || tile_id.is_some_and(|id| self.picked.tiles.contains(&id))
    }

    pub fn has_floors(&self) -> bool {
        !self.picked.floors.is_empty()
    }

    pub fn is_floor(&self, layer: &Layer) -> bool {
        self.picked.floors.iter().any(|name| is_named(layer, name))
    }

    pub fn uses_shapes(&self) -> bool {
        self.picked.tile_shapes
    }

    /// The terrain kind of a tile or object with `own` properties in `layer`.
    pub fn kind<'a>(&self, own: &'a Properties, layer: &'a Layer) -> Option<&'a str> {
        let name = self.picked.kind_property.as_ref()?.trim().to_lowercase();
        [own, &layer.properties].iter().flat_map(|it| it.values(&name)).find(|kind| !kind.is_empty())
    }
}

fn is_named(layer: &Layer, wanted: &str) -> bool {
    let wanted = wanted.trim().to_lowercase();
    layer.names.iter().any(|name| name.to_lowercase() == wanted)
        || layer.names.join("/").to_lowercase() == wanted
}

/// The lower-case name in `NAME` or `NAME=VALUE`.
fn name_in(wanted: &str) -> String {
    wanted.split('=').next().unwrap_or(wanted).trim().to_lowercase()
}

/// Whether `properties` meet `wanted`: `NAME=VALUE`, or a bare `NAME` whose value is not false, no or 0.
fn has(properties: &Properties, wanted: &str) -> bool {
    let wanted_value = wanted.split_once('=').map(|(_, value)| plain(value));
    properties.values(&name_in(wanted)).into_iter().any(|value| match &wanted_value {
        Some(wanted_value) => plain(value) == *wanted_value,
        None => plain(value) != "0",
    })
}

/// One spelling of a value, so that `1.0` is `1`, and `False` is `no` is `0`.
fn plain(value: &str) -> String {
    match value.trim().to_lowercase().as_str() {
        "false" | "no" => "0".into(),
        "true" | "yes" => "1".into(),
        other => {
            fieldcraft_text::number::<i64>(other).map_or_else(|| other.into(), |whole| whole.to_string())
        }
    }
}

/// The tiles that `layer` uses, in its grid or as objects.
fn tiles_of<'a>(document: &'a Document, layer: &'a Layer) -> impl Iterator<Item = &'a Tile> {
    let in_grid = layer.used.iter().filter_map(|&id| document.tilesets.tile(id));
    in_grid
        .chain(layer.objects.iter().filter_map(|object| Some(&object.tile.as_ref()?.tile)))
        .map(|tile| &**tile)
}

fn all_properties(document: &Document) -> impl Iterator<Item = &Properties> {
    document.layers.iter().flat_map(|layer| {
        let of_tiles = layer.used.iter().filter_map(|&id| Some(&document.tilesets.tile(id)?.properties));
        of_tiles.chain(layer.objects.iter().map(|object| &object.properties)).chain([&layer.properties])
    })
}

fn has_shapes(document: &Document) -> bool {
    document.layers.iter().flat_map(|layer| tiles_of(document, layer)).any(|tile| !tile.shapes.is_empty())
}

fn by_custom(document: &Document) -> ReadOptions {
    let in_use = |wanted: &&str| all_properties(document).any(|properties| has(properties, wanted));
    let properties: Vec<String> = CUSTOMARY_PROPERTIES.into_iter().filter(in_use).map(String::from).collect();
    let names_a_layer = |name: &&str| document.layers.iter().any(|layer| is_named(layer, name));
    let layers = CUSTOMARY_LAYERS.into_iter().filter(names_a_layer).map(String::from).collect();
    ReadOptions { layers, properties, tile_shapes: has_shapes(document), ..ReadOptions::default() }
}

/// A note for each property that is nearly one of those picked.
fn slips(document: &Document, picked: &ReadOptions) -> Vec<String> {
    let wanted: Vec<_> =
        picked.properties.iter().chain(&picked.kind_property).map(|it| name_in(it)).collect();
    let written: BTreeSet<_> =
        all_properties(document).flat_map(Properties::iter).map(|(name, _)| name).collect();
    let note = |name: &str| {
        let meant = wanted.iter().find(|meant| is_slip(name, meant))?;
        Some(format!("the property {} is passed over; is it meant to be {}?", quoted(name), quoted(meant)))
    };
    written.into_iter().filter(|name| !wanted.iter().any(|it| it == name)).filter_map(note).collect()
}

/// The global ids of the tiles on the map, in its grids or as objects.
fn tile_ids(document: &Document) -> BTreeSet<u32> {
    let objects = document.layers.iter().flat_map(|layer| &layer.objects);
    let in_grids = document.layers.iter().flat_map(|layer| layer.used.iter().copied());
    in_grids.chain(objects.filter_map(|object| document.tile_id(object))).collect()
}

/// Refuses an option that picks nothing, since that is most likely a slip.
fn check(document: &Document, options: &ReadOptions) -> Result<(), String> {
    let layers = &document.layers;
    let mut names = options.layers.iter().chain(&options.floors);
    if let Some(name) = names.find(|name| !layers.iter().any(|layer| is_named(layer, name))) {
        return Err(format!("no layer is called {}", quoted(name)));
    }
    // A bare name that is false everywhere is no slip: every door may be open.
    let is_used = |wanted: &str, found: &Properties| {
        if wanted.contains('=') { has(found, wanted) } else { !found.values(&name_in(wanted)).is_empty() }
    };
    let mut properties = options.properties.iter().chain(&options.kind_property);
    if let Some(wanted) =
        properties.find(|wanted| !all_properties(document).any(|found| is_used(wanted, found)))
    {
        return Err(format!("nothing on the map has the property {}", quoted(wanted)));
    }
    if !options.tiles.is_empty() && !tile_ids(document).iter().any(|id| options.tiles.contains(id)) {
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
    for (name, value) in all_properties(document).flat_map(Properties::iter) {
        values.entry(name).or_default().insert(value);
    }
    let properties = values.iter().map(|(name, values)| {
        format!("{} = {}", quoted(name), listed(values.iter().map(|value| quoted(value)), " or "))
    });
    let tiles = tile_ids(document);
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
