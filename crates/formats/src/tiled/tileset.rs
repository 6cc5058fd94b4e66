//! Tilesets: each tile's properties, its collision shapes, and how its image is drawn.

use std::collections::BTreeMap;
use std::rc::Rc;

use fieldcraft_raster::Point;

use super::affine::Affine;
use super::classes::Classes;
use super::object::Object;
use super::properties::Properties;
use crate::MapError;
use crate::element::Element;
use crate::stencil::Figure;

pub const ID_BITS: u32 = (1 << 28) - 1;

/// How a tile is turned, which the top four bits of its global id say.
#[derive(Clone, Copy)]
pub struct Flips(pub u32);

impl Flips {
    pub fn across(self) -> bool {
        self.has(31)
    }

    pub fn down(self) -> bool {
        self.has(30)
    }

    pub fn diagonally(self) -> bool {
        self.has(29)
    }

    /// A hexagonal map has no diagonal flip, and takes that bit and the next as turns.
    pub fn hexagonal_degrees(self) -> f64 {
        60.0 * f64::from(self.has(29)) + 120.0 * f64::from(self.has(28))
    }

    fn has(self, bit: u32) -> bool {
        self.0 >> bit & 1 == 1
    }
}

/// How the images of a tileset are drawn.
#[derive(Clone, Copy, Default)]
pub struct Drawing {
    /// How far from its usual place, in the image's own pixels.
    pub offset: Point,
    /// The point of the image that an object's position gives, as shares of its size.
    pub anchor: Option<Point>,
    /// A tile layer draws it at the map's tile size, and not at its own.
    pub at_grid_size: bool,
    /// At another size it is fitted, and not stretched.
    pub keeps_aspect: bool,
}

#[derive(Clone, Default)]
pub struct Tile {
    /// Without the members of its class, since an object that shows the tile may have another.
    pub own_properties: Properties,
    pub properties: Properties,
    /// In pixels from the top left of the tile's image.
    pub shapes: Vec<Figure>,
    /// Of the image, in pixels.
    pub size: Point,
    pub drawing: Drawing,
}

/// The tile that an object shows.
#[derive(Clone)]
pub struct PlacedTile {
    pub tile: Rc<Tile>,
    pub flips: Flips,
    tileset: Rc<Tileset>,
    /// Within the tileset. A template and a map give the same tile different global ids.
    id: u32,
}

pub struct Tileset {
    plain: Rc<Tile>,
    special: BTreeMap<u32, Rc<Tile>>,
}

/// The tilesets of one file, by first global id.
pub struct Tilesets(pub BTreeMap<u32, Rc<Tileset>>);

impl Tilesets {
    /// The tile that `gid` names, or `None` for the empty tile.
    pub fn tile(&self, gid: u32) -> Option<&Rc<Tile>> {
        let (tileset, id) = self.find(gid)?;
        Some(tileset.special.get(&id).unwrap_or(&tileset.plain))
    }

    pub fn placed(&self, gid: u32) -> Option<PlacedTile> {
        let (tileset, id) = self.find(gid)?;
        Some(PlacedTile {
            tile: Rc::clone(self.tile(gid)?),
            flips: Flips(gid),
            tileset: Rc::clone(tileset),
            id,
        })
    }

    /// The global id that `placed` has in this file, if the file lists its tileset.
    pub fn id_of(&self, placed: &PlacedTile) -> Option<u32> {
        let (first, _) = self.0.iter().find(|(_, tileset)| Rc::ptr_eq(tileset, &placed.tileset))?;
        first.checked_add(placed.id)
    }

    fn find(&self, gid: u32) -> Option<(&Rc<Tileset>, u32)> {
        let id = Some(gid & ID_BITS).filter(|&id| id > 0)?;
        let (first, tileset) = self.0.range(..=id).next_back()?;
        Some((tileset, id - first))
    }
}

impl Tileset {
    pub fn read(
        element: &Element,
        classes: &Classes,
        mut read_shape: impl FnMut(&Element) -> Result<Object, MapError>,
    ) -> Result<Self, MapError> {
        let size = Point::new(element.required("tilewidth")?, element.required("tileheight")?);
        let plain = Tile { size, drawing: drawing(element)?, ..Tile::default() };
        // The shapes of an isometric tileset lie on one diamond, at the bottom left of the image.
        let (to_screen, diamond) = match element.child("grid") {
            Some(grid) if grid.keyword("orientation").as_deref() == Some("isometric") => {
                let diamond = pair(grid, ["width", "height"], size)?;
                (Affine::isometric(diamond), Some(((diamond.x / 2.0).floor(), diamond.y)))
            }
            _ => (Affine::IDENTITY, None),
        };
        let mut special: BTreeMap<u32, Tile> = BTreeMap::new();
        for (id, terrain) in terrains(element)? {
            special.entry(id).or_insert_with(|| plain.clone()).own_properties.set("terrain", &terrain);
        }
        for entry in element.all("tile") {
            let tile = special.entry(entry.required("id")?).or_insert_with(|| plain.clone());
            tile.own_properties = Properties::read(entry, classes)?.over(&tile.own_properties);
            let image = match entry.child("image") {
                Some(image) => pair(image, ["width", "height"], tile.size)?,
                None => pair(entry, ["imagewidth", "imageheight"], tile.size)?,
            };
            // A tile may be only a part of its image.
            tile.size = pair(entry, ["width", "height"], image)?;
            let top =
                diamond.map_or(Point::default(), |(apex, height)| Point::new(apex, tile.size.y - height));
            for shape in entry.all("objectgroup").flat_map(|group| group.all("object")) {
                tile.shapes
                    .extend(read_shape(shape)?.outline(to_screen).map(|it| it.moved(|point| point + top)));
            }
        }
        let inheriting = |(id, tile): (u32, Tile)| {
            Ok((id, Rc::new(Tile { properties: tile.own_properties.clone().over_class(classes)?, ..tile })))
        };
        let special = special.into_iter().map(inheriting).collect::<Result<_, MapError>>()?;
        Ok(Self { plain: Rc::new(plain), special })
    }
}

fn drawing(tileset: &Element) -> Result<Drawing, MapError> {
    let offset = tileset.child("tileoffset").map(|offset| pair(offset, ["x", "y"], Point::default()));
    Ok(Drawing {
        offset: offset.transpose()?.unwrap_or_default(),
        anchor: tileset.keyword("objectalignment").as_deref().and_then(anchor),
        at_grid_size: tileset.is_second_of("tilerendersize", ["tile", "grid"])?,
        keeps_aspect: tileset.is_second_of("fillmode", ["stretch", "preserve-aspect-fit"])?,
    })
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
                fields.filter_map(|field| fieldcraft_text::number::<usize>(field)?.checked_sub(1)).collect();
            let share = |colour: usize| colours.iter().filter(|&&other| other == colour).count();
            let commonest = colours.iter().copied().max_by_key(|&colour| (share(colour), colour));
            if let Some(name) = commonest.and_then(|colour| names.get(colour)) {
                terrains.push((tile.required("tileid")?, (*name).to_owned()));
            }
        }
    }
    Ok(terrains)
}
