//! Tilesets: each tile's properties and collision shapes.

use std::collections::BTreeMap;
use std::rc::Rc;

use fieldcraft_raster::Point;

use super::object::Object;
use super::{Properties, properties, read_linked};
use crate::element::Element;
use crate::stencil::Figure;
use crate::{Files, MapError};

/// The top four bits of a global tile id say how the tile is turned.
const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
const FLIPPED_DIAGONALLY: u32 = 1 << 29;
pub const ID_BITS: u32 = (1 << 28) - 1;

#[derive(Clone, Default)]
pub struct Tile {
    pub properties: Properties,
    /// In pixels from the top left of the tile's image.
    pub shapes: Vec<Figure>,
    /// Of the image, in pixels.
    pub size: Point,
    /// How far the image is drawn from its usual place.
    pub offset: Point,
    /// The point of the image that an object's position gives, as shares of its size.
    pub anchor: Option<Point>,
}

impl Tile {
    /// The collision shapes of the image, flipped as `gid` says and stretched to `size`.
    pub fn shapes_at(&self, gid: u32, size: Point) -> impl Iterator<Item = Figure> {
        let place = move |point: Point| {
            let (mut x, mut y) = (point.x / self.size.x, point.y / self.size.y);
            if gid & FLIPPED_DIAGONALLY != 0 {
                (x, y) = (y, x);
            }
            let flipped = |share: f64, flag: u32| if gid & flag == 0 { share } else { 1.0 - share };
            self.offset + Point::new(flipped(x, FLIPPED_ACROSS) * size.x, flipped(y, FLIPPED_DOWN) * size.y)
        };
        self.shapes.iter().map(move |shape| shape.moved(place))
    }
}

struct Tileset {
    plain: Rc<Tile>,
    special: BTreeMap<u32, Rc<Tile>>,
}

/// The tilesets of one file, by first global id.
pub struct Tilesets(BTreeMap<u32, Rc<Tileset>>);

/// Reads tilesets, each file only once.
pub struct Library<'a> {
    pub files: &'a dyn Files,
    known: BTreeMap<std::path::PathBuf, Rc<Tileset>>,
}

impl<'a> Library<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, known: BTreeMap::new() }
    }

    /// The tilesets that a map or template lists.
    pub fn tilesets(&mut self, parent: &Element) -> Result<Tilesets, MapError> {
        let entry = |element: &Element| Ok((element.required("firstgid")?, self.tileset(element)?));
        parent.all("tileset").map(entry).collect::<Result<_, _>>().map(Tilesets)
    }

    fn tileset(&mut self, element: &Element) -> Result<Rc<Tileset>, MapError> {
        let Some(relative) = element.get("source") else { return read_tileset(element) };
        let key = std::path::Path::new(&element.source.name).with_file_name(relative);
        if let Some(known) = self.known.get(&key) {
            return Ok(Rc::clone(known));
        }
        let tileset = read_linked(element, relative, "tileset", self.files, read_tileset)?;
        self.known.insert(key, Rc::clone(&tileset));
        Ok(tileset)
    }
}

impl Tilesets {
    /// The tile that `gid` names, or `None` for the empty tile.
    pub fn tile(&self, gid: u32) -> Option<&Rc<Tile>> {
        let id = Some(gid & ID_BITS).filter(|&id| id > 0)?;
        let (first, tileset) = self.0.range(..=id).next_back()?;
        Some(tileset.special.get(&(id - first)).unwrap_or(&tileset.plain))
    }
}

fn read_tileset(element: &Element) -> Result<Rc<Tileset>, MapError> {
    let plain = Tile {
        size: Point::new(element.required("tilewidth")?, element.required("tileheight")?),
        offset: element
            .child("tileoffset")
            .map_or(Ok(Point::default()), |at| pair(at, ["x", "y"], Point::default()))?,
        anchor: element.get("objectalignment").and_then(anchor),
        ..Tile::default()
    };
    let mut special: BTreeMap<u32, Tile> = BTreeMap::new();
    for (id, terrain) in terrains(element)? {
        special.entry(id).or_insert_with(|| plain.clone()).properties.insert("terrain".into(), terrain);
    }
    for entry in element.all("tile") {
        let tile = special.entry(entry.required("id")?).or_insert_with(|| plain.clone());
        tile.properties.extend(properties(entry));
        tile.size = match entry.child("image") {
            Some(image) => pair(image, ["width", "height"], tile.size)?,
            None => pair(entry, ["imagewidth", "imageheight"], tile.size)?,
        };
        for shape in entry.all("objectgroup").flat_map(|group| group.all("object")) {
            tile.shapes.extend(Object::default().overlaid(shape, None)?.figure());
        }
    }
    let special = special.into_iter().map(|(id, tile)| (id, Rc::new(tile))).collect();
    Ok(Rc::new(Tileset { plain: Rc::new(plain), special }))
}

/// Two attributes as a point. One that is missing comes from `otherwise`.
pub fn pair(element: &Element, [x, y]: [&str; 2], otherwise: Point) -> Result<Point, MapError> {
    Ok(Point::new(element.number(x)?.unwrap_or(otherwise.x), element.number(y)?.unwrap_or(otherwise.y)))
}

fn anchor(alignment: &str) -> Option<Point> {
    let share = |least, most| match (alignment.contains(least), alignment.contains(most)) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => 0.5,
    };
    (alignment != "unspecified").then(|| Point::new(share("left", "right"), share("top", "bottom")))
}

/// For each tile of a terrain set, the terrain that covers most of it. The one listed later wins a tie.
fn terrains(tileset: &Element) -> Result<Vec<(u32, String)>, MapError> {
    const CORNERS_AND_EDGES: usize = 8;
    let mut terrains = Vec::new();
    for set in tileset.all("wangsets").flat_map(|sets| sets.all("wangset")) {
        let names: Vec<_> =
            set.all("wangcolor").map(|colour| colour.get("name").unwrap_or_default()).collect();
        for tile in set.all("wangtile") {
            let fields = tile.get("wangid").unwrap_or_default().split(',').take(CORNERS_AND_EDGES);
            let colours: Vec<usize> =
                fields.filter_map(|field| field.trim().parse::<usize>().ok()?.checked_sub(1)).collect();
            let share = |colour: usize| colours.iter().filter(|&&other| other == colour).count();
            let commonest = colours.iter().copied().max_by_key(|&colour| (share(colour), colour));
            if let Some(name) = commonest.and_then(|colour| names.get(colour)) {
                terrains.push((tile.required("tileid")?, (*name).to_owned()));
            }
        }
    }
    Ok(terrains)
}
