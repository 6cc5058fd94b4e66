//! The objects of an object layer or of a tile's collision shapes, and their outlines.

use std::f64::consts::TAU;
use std::rc::Rc;

use fieldcraft_raster::Point;

use super::affine::Affine;
use super::classes::Classes;
use super::properties::Properties;
use super::tileset::{PlacedTile, Tilesets, pair};
use crate::MapError;
use crate::element::Element;
use crate::error::quoted;
use crate::stencil::Figure;

#[derive(Clone, Default)]
enum Form {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Drawn(Rc<Figure>),
    /// A point or a caption, which covers nothing.
    Marker,
}

#[derive(Clone, Default)]
pub struct Object {
    pub position: Point,
    pub size: Point,
    /// Degrees clockwise about the position, on the screen.
    pub rotation: f64,
    form: Form,
    pub tile: Option<PlacedTile>,
    pub properties: Properties,
}

impl Object {
    /// This object, which is a template or blank, with the outline that `element` sets.
    pub fn reshaped(mut self, element: &Element) -> Result<Self, MapError> {
        self.position = pair(element, ["x", "y"], Point::default())?;
        let size = pair(element, ["width", "height"], Point::default())?;
        // A template's size gives way only to a whole one.
        if self.size == Point::default() || (size.x > 0.0 && size.y > 0.0) {
            self.size = size;
        }
        self.rotation = element.number("rotation")?.unwrap_or(self.rotation);
        for child in &element.children {
            self.form = match child.tag.as_str() {
                "ellipse" => Form::Ellipse,
                "capsule" => Form::Capsule,
                "polygon" => Form::Drawn(Rc::new(Figure::Area(vec![points(child)?]))),
                "polyline" => Form::Drawn(Rc::new(Figure::Line(points(child)?))),
                "point" | "text" => Form::Marker,
                _ => continue,
            };
        }
        Ok(self)
    }

    /// This object, which is a template or blank, with all that `element` sets.
    pub fn overlaid(
        mut self,
        element: &Element,
        tilesets: &Tilesets,
        classes: &Classes,
    ) -> Result<Self, MapError> {
        if let Some(gid) = element.number::<u32>("gid")?.filter(|&gid| gid != 0) {
            let stray = || element.fault(format_args!("no tileset has tile {gid}"));
            self.tile = Some(tilesets.placed(gid).ok_or_else(stray)?);
        }
        self.properties = Properties::read(element, classes)?.over(&self.properties);
        self.reshaped(element)
    }

    /// Adds what the object inherits. Its own properties and its template's come first, then those of the tile that
    /// it shows, then those of its class, which may be the tile's.
    pub fn inheriting(mut self, classes: &Classes) -> Result<Self, MapError> {
        if let Some(placed) = &self.tile {
            self.properties = self.properties.over(&placed.tile.own_properties);
        }
        self.properties = self.properties.over_class(classes)?;
        Ok(self)
    }

    /// The outline on the screen of an object that is no tile. It is projected first, and then rotated.
    pub fn outline(&self, to_screen: Affine) -> Option<Figure> {
        let half = self.size * 0.5;
        let figure = match &self.form {
            Form::Drawn(figure) => Figure::clone(figure),
            Form::Marker => return None,
            _ if self.size == Point::default() => return None,
            Form::Rectangle => Figure::rectangle(self.size),
            Form::Ellipse => rounded(half, half),
            Form::Capsule => rounded(half, Point::new(1.0, 1.0) * half.x.min(half.y)),
        };
        let place = to_screen.then(Affine::turn(self.rotation)).shifted(to_screen.apply(self.position));
        Some(figure.moved(|point| place.apply(point)))
    }
}

/// A box of twice `half`, with corners rounded to `radius`.
fn rounded(half: Point, radius: Point) -> Figure {
    // So many keep the outline within a quarter of a pixel of the curve.
    let steps = (1.2 * radius.x.max(radius.y).sqrt()).clamp(6.0, 256.0).ceil() as u32;
    let straight = half - radius;
    let quarter = |(turns, [x, y]): (u32, [f64; 2])| {
        (0..=steps).map(move |step| {
            let (sin, cos) =
                libm::sincos(TAU / 4.0 * (f64::from(turns) + f64::from(step) / f64::from(steps)));
            half + Point::new(straight.x * x + radius.x * cos, straight.y * y + radius.y * sin)
        })
    };
    Figure::Area(vec![
        (0..).zip([[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]).flat_map(quarter).collect(),
    ])
}

fn points(element: &Element) -> Result<Vec<Point>, MapError> {
    let parse = |text: &str| {
        let point =
            text.split_once(',').and_then(|(x, y)| Some(Point::new(x.parse().ok()?, y.parse().ok()?)));
        point.ok_or_else(|| element.fault(format_args!("{} is no point", quoted(text))))
    };
    let list = element
        .get("points")
        .ok_or_else(|| element.fault(format_args!("this {} has no points", element.tag)))?;
    list.split_whitespace().map(parse).collect()
}
