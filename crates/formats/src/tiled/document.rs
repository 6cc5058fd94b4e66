//! A Tiled map as a flat list of layers.

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_raster::{Cell, Point, Rect};
use fieldcraft_terrain::{MAX_CELLS, check_size};

use super::object::Object;
use super::tileset::{ID_BITS, Library, Tilesets, pair};
use super::{Properties, data, properties, read_linked};
use crate::element::Element;
use crate::error::quoted;
use crate::tiling::{Lattice, Stagger};
use crate::{Files, MapError};

/// Tiles in all layers together.
const MOST_TILES: usize = 4 * MAX_CELLS;
/// How far from the origin a chunk may lie, in tiles.
const FARTHEST_CHUNK: u32 = 1 << 24;

pub struct Document {
    pub lattice: Lattice,
    /// For an isometric map, the size of a tile on the screen.
    pub diamond: Option<Point>,
    /// In tiles. An infinite map has none.
    pub bounds: Option<Rect>,
    pub tilesets: Tilesets,
    pub layers: Vec<Layer>,
}

#[derive(Clone, Default)]
pub struct Layer {
    /// The names of the groups that it is in, then its own.
    pub names: Vec<String>,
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
    pub fn read(root: &Element, files: &dyn Files) -> Result<Self, MapError> {
        let (lattice, diamond) = lattice(root)?;
        let infinite = matches!(root.get("infinite"), Some("1" | "true"));
        let bounds = if infinite { None } else { Some(extent(root)?) };
        let mut library = Library::new(files);
        let tilesets = library.tilesets(root)?;
        let mut reader = Reader {
            library,
            tilesets,
            templates: BTreeMap::new(),
            infinite,
            tiles_left: MOST_TILES,
            layers: Vec::new(),
        };
        reader.read_group(root, &Layer::default())?;
        Ok(Self { lattice, diamond, bounds, tilesets: reader.tilesets, layers: reader.layers })
    }
}

fn lattice(root: &Element) -> Result<(Lattice, Option<Point>), MapError> {
    let (width, height): (u16, u16) = (root.required("tilewidth")?, root.required("tileheight")?);
    let orientation = root.get("orientation").unwrap_or("orthogonal");
    let staggered = matches!(orientation, "staggered" | "hexagonal");
    // Tiled lays staggered tiles out at an even size.
    let laid_out = |side: u16| f64::from(if staggered { side & !1 } else { side });
    let tile = Point::new(laid_out(width), laid_out(height));
    if tile.x == 0.0 || tile.y == 0.0 {
        return Err(root.fault(format_args!("tiles cannot be {width} by {height} pixels")));
    }
    let columns = root.get("staggeraxis") == Some("x");
    let stagger = Stagger { columns, even: root.get("staggerindex") == Some("even"), side: 0.0 };
    Ok(match orientation {
        "orthogonal" | "oblique" => (Lattice { tile, stagger: None }, None),
        // On an isometric map, objects' positions count tile heights along both axes.
        "isometric" => (Lattice { tile: Point::new(tile.y, tile.y), stagger: None }, Some(tile)),
        "staggered" => (Lattice { tile, stagger: Some(stagger) }, None),
        "hexagonal" => {
            let side = f64::from(root.required::<u16>("hexsidelength")?).min(stagger.upright(tile).y);
            (Lattice { tile, stagger: Some(Stagger { side, ..stagger }) }, None)
        }
        other => return Err(root.fault(format_args!("the orientation {} is not known", quoted(other)))),
    })
}

/// The tiles that a map, layer or chunk spans.
fn extent(element: &Element) -> Result<Rect, MapError> {
    let (width, height) = (element.required("width")?, element.required("height")?);
    check_size(width, height).map_err(|error| element.fault(error))?;
    let (x, y): (i32, i32) = (element.number("x")?.unwrap_or(0), element.number("y")?.unwrap_or(0));
    if x.unsigned_abs().max(y.unsigned_abs()) > FARTHEST_CHUNK {
        return Err(element.fault(format_args!("this lies over {FARTHEST_CHUNK} tiles from the origin")));
    }
    Ok(Rect::new(x, y, width as i32, height as i32))
}

struct Reader<'a> {
    library: Library<'a>,
    tilesets: Tilesets,
    templates: BTreeMap<String, Object>,
    infinite: bool,
    tiles_left: usize,
    layers: Vec<Layer>,
}

impl Reader<'_> {
    fn read_group(&mut self, group: &Element, inherited: &Layer) -> Result<(), MapError> {
        for element in
            group.children.iter().filter(|child| matches!(&*child.tag, "group" | "layer" | "objectgroup"))
        {
            let mut layer = inherited.clone();
            layer.names.push(element.get("name").unwrap_or_default().trim().to_owned());
            layer.offset = layer.offset + pair(element, ["offsetx", "offsety"], Point::default())?;
            layer.properties.extend(properties(element));
            if element.tag == "group" {
                self.read_group(element, &layer)?;
                continue;
            }
            self.read_tiles(element, &mut layer)?;
            layer.objects =
                element.all("object").map(|object| self.object(object)).collect::<Result<_, _>>()?;
            self.layers.push(layer);
        }
        Ok(())
    }

    fn read_tiles(&mut self, element: &Element, layer: &mut Layer) -> Result<(), MapError> {
        let Some(data) = element.child("data") else { return Ok(()) };
        let whole = (!self.infinite).then_some((element, data));
        for (sized, holder) in data.all("chunk").map(|chunk| (chunk, chunk)).chain(whole) {
            let bounds = extent(sized)?;
            let count = bounds.width as usize * bounds.height as usize;
            let too_many = || sized.fault(format_args!("the layers hold more than {MOST_TILES} tiles"));
            self.tiles_left = self.tiles_left.checked_sub(count).ok_or_else(too_many)?;
            let gids = data::gids(data, holder, count)?;
            layer.used.extend(gids.chunk_by(PartialEq::eq).map(|run| run[0] & ID_BITS).filter(|&id| id != 0));
            layer.chunks.push((bounds, gids));
        }
        match layer.used.first().filter(|&&least| self.tilesets.tile(least).is_none()) {
            Some(stray) => Err(data.fault(format_args!("no tileset has tile {stray}"))),
            None => Ok(()),
        }
    }

    fn object(&mut self, element: &Element) -> Result<Object, MapError> {
        let base = match element.get("template") {
            Some(relative) => self.template(element, relative)?,
            None => Object::default(),
        };
        base.overlaid(element, Some(&self.tilesets))
    }

    fn template(&mut self, element: &Element, relative: &str) -> Result<Object, MapError> {
        if let Some(known) = self.templates.get(relative) {
            return Ok(known.clone());
        }
        let template = read_linked(element, relative, "template", self.library.files, |root| {
            let object = root.child("object").ok_or_else(|| root.fault("the template has no object"))?;
            Object::default().overlaid(object, Some(&self.library.tilesets(root)?))
        })?;
        self.templates.insert(relative.to_owned(), template.clone());
        Ok(template)
    }
}
