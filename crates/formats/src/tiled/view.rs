//! Where the editor draws things: the one transform from a tile's image, or an object, to the map.
//!
//! Objects' positions are in the map's *pixels*, and so is every result. Images, rotations and layers' offsets are
//! on the *screen*. The two differ on isometric and oblique maps.

use fieldcraft_raster::{Cell, Point};

use super::affine::Affine;
use super::object::Object;
use super::tileset::{Flips, Tile, pair};
use crate::MapError;
use crate::element::Element;
use crate::error::quoted;
use crate::stencil::Figure;
use crate::tiling::{Lattice, Stagger};

/// Before this release, Tiled rounded a hexagon's size down to even before it laid out the rows.
const FIRST_WITH_ODD_HEXAGONS: [u32; 3] = [1, 10, 1];

pub struct View {
    pub lattice: Lattice,
    to_screen: Affine,
    to_pixels: Affine,
    /// The map's tile size, on the screen.
    grid: Point,
    /// On the screen, from the corner of a tile's place to the bottom left corner of its image.
    foot: Point,
    /// The point of a tile object's image that its position gives, unless its tileset says.
    anchor: Point,
    is_hexagonal: bool,
}

impl View {
    pub fn read(map: &Element) -> Result<Self, MapError> {
        let (width, height): (u16, u16) = (map.required("tilewidth")?, map.required("tileheight")?);
        let grid = Point::new(width.into(), height.into());
        let mut view = Self {
            lattice: Lattice { tile: grid, stagger: None },
            to_screen: Affine::IDENTITY,
            to_pixels: Affine::IDENTITY,
            grid,
            foot: Point::new(0.0, grid.y),
            anchor: Point::new(0.0, 1.0),
            is_hexagonal: false,
        };
        match map.keyword("orientation").as_deref().unwrap_or("orthogonal") {
            "orthogonal" => {}
            "oblique" => {
                let skew = pair(map, ["skewx", "skewy"], Point::default())?;
                view.to_screen =
                    Affine::linear(Point::new(1.0, skew.y / grid.x), Point::new(skew.x / grid.y, 1.0));
                view.foot.x = skew.x;
            }
            "isometric" => {
                view.lattice.tile.x = grid.y;
                view.to_screen = Affine::isometric(grid);
                view.foot.x = -grid.x / 2.0;
                view.anchor.x = 0.5;
            }
            "staggered" => view.stagger(map, 0)?,
            "hexagonal" => {
                view.is_hexagonal = true;
                view.stagger(map, map.required("hexsidelength")?)?;
            }
            other => return Err(map.fault(format_args!("the orientation {} is not known", quoted(other)))),
        }
        if view.lattice.tile.x == 0.0 || view.lattice.tile.y == 0.0 || width == 0 {
            return Err(map.fault(format_args!("tiles cannot be {width} by {height} pixels")));
        }
        view.to_pixels = view.to_screen.inverse().ok_or_else(|| map.fault("the skew flattens the map"))?;
        Ok(view)
    }

    /// Tiled lays rows out in whole pixels, so a tile's place may be a little smaller than the map says.
    fn stagger(&mut self, map: &Element, side: u16) -> Result<(), MapError> {
        let mut stagger = Stagger {
            columns: map.is_second_of("staggeraxis", ["y", "x"])?,
            even: map.is_second_of("staggerindex", ["odd", "even"])?,
            side: 0.0,
        };
        let even = |length: f64| length - length % 2.0;
        let release =
            map.get("tiledversion").unwrap_or_default().split('.').map_while(|part| part.parse::<u32>().ok());
        let is_rounded = release.lt(FIRST_WITH_ODD_HEXAGONS);
        let size = if is_rounded { Point::new(even(self.grid.x), even(self.grid.y)) } else { self.grid };
        let Point { x: along, y: across } = stagger.upright(size);
        stagger.side = f64::from(side).min(across);
        let tile = stagger.upright(Point::new(even(along), stagger.side + even(across - stagger.side)));
        self.lattice = Lattice { tile, stagger: Some(stagger) };
        self.foot.y = if is_rounded { size.y } else { tile.y };
        Ok(())
    }

    /// A displacement on the screen, in pixels.
    pub fn off_screen(&self, displacement: Point) -> Point {
        self.to_pixels.apply(displacement)
    }

    /// From the image of `tile` to pixels, where a tile layer has it `at` a place.
    pub fn tile_in_layer(&self, tile: &Tile, flips: Flips, at: Cell) -> Affine {
        let size = if tile.drawing.at_grid_size { self.grid } else { tile.size };
        let standing = self.image_in_box(tile, flips, size).shifted(self.foot - Point::new(0.0, size.y));
        standing.then(self.to_pixels).shifted(self.lattice.corner_of(at))
    }

    /// What `object` covers. For a tile object that is its whole image, or with `use_shapes` its collision shapes.
    pub fn figures(&self, object: &Object, use_shapes: bool) -> Vec<Figure> {
        let Some(placed) = &object.tile else {
            let outline = object.outline(self.to_screen);
            return outline.iter().map(|figure| figure.moved(|point| self.to_pixels.apply(point))).collect();
        };
        let tile = &placed.tile;
        let given_or = |given: f64, natural: f64| if given == 0.0 { natural } else { given };
        let size = Point::new(given_or(object.size.x, tile.size.x), given_or(object.size.y, tile.size.y));
        let anchor = tile.drawing.anchor.unwrap_or(self.anchor);
        let place = self
            .image_in_box(tile, placed.flips, size)
            .shifted(Point::new(-anchor.x * size.x, -anchor.y * size.y))
            .then(Affine::turn(object.rotation))
            .then(self.to_pixels)
            .shifted(object.position);
        let image = [Figure::rectangle(tile.size)];
        let figures = if use_shapes && !tile.shapes.is_empty() { &tile.shapes[..] } else { &image };
        figures.iter().map(|figure| figure.moved(|point| place.apply(point))).collect()
    }

    /// From the image of `tile` to the screen, when it is drawn into a box of `size` with its top left at the origin.
    fn image_in_box(&self, tile: &Tile, flips: Flips, size: Point) -> Affine {
        let mut scale = Point::new(size.x / tile.size.x, size.y / tile.size.y);
        if tile.drawing.keeps_aspect {
            scale = Point::new(1.0, 1.0) * scale.x.min(scale.y);
        }
        let sign = |is_flipped: bool| if is_flipped { -1.0 } else { 1.0 };
        let mirror = Affine::scale(sign(flips.across()), sign(flips.down()));
        let (pose, middle) = if self.is_hexagonal {
            (mirror.then(Affine::turn(flips.hexagonal_degrees())), size * 0.5)
        } else if flips.diagonally() {
            // The box swaps its sides, and keeps its bottom left corner.
            let transpose = Affine::linear(Point::new(0.0, 1.0), Point::new(1.0, 0.0));
            (transpose.then(mirror), Point::new(size.y / 2.0, size.y - size.x / 2.0))
        } else {
            (mirror, size * 0.5)
        };
        let stretch = Affine::scale(scale.x, scale.y);
        let centred = Affine::IDENTITY.shifted(tile.size * -0.5);
        centred.then(stretch).then(pose).shifted(middle + stretch.apply(tile.drawing.offset))
    }
}
