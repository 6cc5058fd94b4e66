//! The objects of an object layer, and their outlines in pixels.

use std::f64::consts::TAU;
use std::rc::Rc;

use fieldcraft_raster::Point;

use super::tileset::{Tile, Tilesets, pair};
use super::{Properties, properties};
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
    size: Point,
    /// Degrees clockwise about the position.
    rotation: f64,
    form: Form,
    /// The global id, and the tile that it names.
    pub tile: Option<(u32, Rc<Tile>)>,
    pub properties: Properties,
}

impl Object {
    /// This object, which is a template or blank, with whatever `element` sets.
    pub fn overlaid(mut self, element: &Element, tilesets: Option<&Tilesets>) -> Result<Self, MapError> {
        if let (Some(gid), Some(tilesets)) = (element.number::<u32>("gid")?, tilesets) {
            let tile =
                tilesets.tile(gid).ok_or_else(|| element.fault(format_args!("no tileset has tile {gid}")))?;
            if self.size == Point::default() {
                self.size = tile.size;
            }
            self.properties = tile.properties.clone().into_iter().chain(self.properties).collect();
            self.tile = Some((gid, Rc::clone(tile)));
        }
        self.position = pair(element, ["x", "y"], self.position)?;
        let size = pair(element, ["width", "height"], self.size)?;
        if size != Point::default() {
            self.size = size;
        }
        self.rotation = element.number("rotation")?.unwrap_or(self.rotation);
        self.properties.extend(properties(element));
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

    /// The outline of an object that is no tile.
    pub fn figure(&self) -> Option<Figure> {
        let half = self.size * 0.5;
        let figure = match &self.form {
            Form::Drawn(figure) => Figure::clone(figure),
            Form::Marker => return None,
            _ if self.size == Point::default() => return None,
            Form::Rectangle => rectangle(self.size),
            Form::Ellipse => rounded(half, half),
            Form::Capsule => rounded(half, Point::new(1.0, 1.0) * half.x.min(half.y)),
        };
        Some(figure.moved(|point| self.position + self.turned(point)))
    }

    /// A tile object's collision shapes, or else its whole image, in screen pixels from its position.
    pub fn tile_figures(&self, usual_anchor: Point, use_shapes: bool) -> Vec<Figure> {
        let Some((gid, tile)) = &self.tile else { return Vec::new() };
        let anchor = tile.anchor.unwrap_or(usual_anchor);
        let anchor = Point::new(anchor.x * self.size.x, anchor.y * self.size.y);
        let figures: Vec<Figure> = if use_shapes && !tile.shapes.is_empty() {
            tile.shapes_at(*gid, self.size).collect()
        } else {
            vec![rectangle(self.size).moved(|point| point + tile.offset)]
        };
        figures.iter().map(|figure| figure.moved(|point| self.turned(point - anchor))).collect()
    }

    fn turned(&self, point: Point) -> Point {
        let (sin, cos) = libm::sincos(self.rotation.to_radians());
        Point::new(point.x * cos - point.y * sin, point.x * sin + point.y * cos)
    }
}

fn rectangle(size: Point) -> Figure {
    Figure::Area(vec![vec![Point::default(), Point::new(size.x, 0.0), size, Point::new(0.0, size.y)]])
}

/// A box of twice `half`, with corners rounded to `radius`.
fn rounded(half: Point, radius: Point) -> Figure {
    const CORNERS: u32 = 48;
    let straight = half - radius;
    let corner = |index: u32| {
        let (sin, cos) = libm::sincos(TAU * (f64::from(index) + 0.5) / f64::from(CORNERS));
        half + Point::new(
            straight.x * cos.signum() + radius.x * cos,
            straight.y * sin.signum() + radius.y * sin,
        )
    };
    Figure::Area(vec![(0..CORNERS).map(corner).collect()])
}

fn points(element: &Element) -> Result<Vec<Point>, MapError> {
    let parse = |text: &str| {
        let point =
            text.split_once(',').and_then(|(x, y)| Some(Point::new(x.parse().ok()?, y.parse().ok()?)));
        point.ok_or_else(|| element.fault(format_args!("{} is no point", quoted(text))))
    };
    element.get("points").unwrap_or_default().split_whitespace().map(parse).collect()
}
