//! A Tiled map as a flat list of layers.

use std::collections::BTreeSet;

use fieldcraft_raster::{Cell, Point, Rect};
use fieldcraft_terrain::{MAX_CELLS, check_size};

use super::data;
use super::library::Library;
use super::object::Object;
use super::properties::Properties;
use super::tileset::{ID_BITS, Tilesets, pair};
use super::view::View;
use crate::MapError;
use crate::element::Element;

/// Tiles in all layers together.
const MOST_TILES: usize = 4 * MAX_CELLS;
/// How far from the origin a chunk may lie, in tiles.
pub const FARTHEST_TILE: u32 = 1 << 24;

pub struct Document {
    pub view: View,
    /// In tiles. An infinite map has none.
    pub bounds: Option<Rect>,
    pub tilesets: Tilesets,
    pub layers: Vec<Layer>,
}

#[derive(Clone, Default)]
pub struct Layer {
    /// The names of the groups that it is in, then its own.
    pub names: Vec<String>,
    /// In the map's pixels.
    pub offset: Point,
    /// Its own, over those of its groups.
    pub properties: Properties,
    pub chunks: Vec<(Rect, Vec<u32>)>,
    /// The global ids in the chunks, without their flips.
    pub used: BTreeSet<u32>,
    pub objects: Vec<Object>,
}

impl Layer {
    /// The place and global id of every tile that is not empty.
    pub fn tiles(&self) -> impl Iterator<Item = (Cell, u32)> {
        let all = self.chunks.iter().flat_map(|(bounds, gids)| bounds.cells().zip(gids.iter().copied()));
        all.filter(|(_, gid)| gid & ID_BITS != 0)
    }
}

impl Document {
    pub fn read(root: &Element, mut library: Library) -> Result<Self, MapError> {
        let view = View::read(root)?;
        let infinite =
            root.keyword("infinite").as_deref() == Some("true") || root.number("infinite") == Ok(Some(1));
        let bounds = if infinite { None } else { Some(extent(root)?) };
        let tilesets = library.tilesets(root)?;
        let document = Self { view, bounds, tilesets, layers: Vec::new() };
        let mut reader = Reader { library, document, tiles_left: MOST_TILES };
        reader.read_group(root, &Layer::default())?;
        Ok(reader.document)
    }

    /// The global id of the tile that `object` shows.
    pub fn tile_id(&self, object: &Object) -> Option<u32> {
        self.tilesets.id_of(object.tile.as_ref()?)
    }
}

/// The tiles that a map, layer or chunk spans.
fn extent(element: &Element) -> Result<Rect, MapError> {
    let (width, height) = (element.required("width")?, element.required("height")?);
    check_size(width, height).map_err(|error| element.fault(error))?;
    let (x, y): (i32, i32) = (element.number("x")?.unwrap_or(0), element.number("y")?.unwrap_or(0));
    if x.unsigned_abs().max(y.unsigned_abs()) > FARTHEST_TILE {
        return Err(element.fault(format_args!("this lies over {FARTHEST_TILE} tiles from the origin")));
    }
    Ok(Rect::new(x, y, width as i32, height as i32))
}

struct Reader<'a> {
    library: Library<'a>,
    document: Document,
    tiles_left: usize,
}

impl Reader<'_> {
    fn read_group(&mut self, group: &Element, inherited: &Layer) -> Result<(), MapError> {
        for element in
            group.children.iter().filter(|child| matches!(&*child.tag, "group" | "layer" | "objectgroup"))
        {
            let mut layer = inherited.clone();
            layer.names.push(element.get("name").unwrap_or_default().trim().to_owned());
            let offset = pair(element, ["offsetx", "offsety"], Point::default())?;
            layer.offset = layer.offset + self.document.view.off_screen(offset);
            let classes = self.library.classes;
            layer.properties =
                Properties::read(element, classes)?.over_class(classes)?.over(&inherited.properties);
            if element.tag == "group" {
                self.read_group(element, &layer)?;
                continue;
            }
            self.read_tiles(element, &mut layer)?;
            let objects =
                element.all("object").map(|object| self.library.object(object, &self.document.tilesets));
            layer.objects = objects.collect::<Result<_, _>>()?;
            self.document.layers.push(layer);
        }
        Ok(())
    }

    fn read_tiles(&mut self, element: &Element, layer: &mut Layer) -> Result<(), MapError> {
        let Some(data) = element.child("data") else { return Ok(()) };
        let has_tiles = !data.text.trim().is_empty() || data.child("tile").is_some();
        let is_whole = data.child("chunk").is_none() && (self.document.bounds.is_some() || has_tiles);
        let whole = is_whole.then_some((element, data));
        for (sized, holder) in data.all("chunk").map(|chunk| (chunk, chunk)).chain(whole) {
            let bounds = extent(sized)?;
            let count = bounds.width as usize * bounds.height as usize;
            let too_many = || sized.fault(format_args!("the layers hold more than {MOST_TILES} tiles"));
            self.tiles_left = self.tiles_left.checked_sub(count).ok_or_else(too_many)?;
            let gids = data::gids(data, holder, count)?;
            layer.used.extend(gids.chunk_by(PartialEq::eq).map(|run| run[0] & ID_BITS).filter(|&id| id != 0));
            layer.chunks.push((bounds, gids));
        }
        match layer.used.first().filter(|&&least| self.document.tilesets.tile(least).is_none()) {
            Some(stray) => Err(data.fault(format_args!("no tileset has tile {stray}"))),
            None => Ok(()),
        }
    }
}
