//! Reads GeoJSON shapes as obstacles. A feature with a `terrain` property is painted as that kind instead.

use std::fmt;

use fieldcraft_raster::{Frame, Point};
use fieldcraft_terrain::{Edit, Map, Shape};
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};

use crate::MapError;
use crate::files::Text;
use crate::stencil::{Figure, Ink, Stencil};

/// Any GeoJSON object.
#[derive(Deserialize)]
struct Item {
    #[serde(rename = "type")]
    form: Form,
    features: Option<Vec<Item>>,
    geometries: Option<Vec<Item>>,
    geometry: Option<Box<Item>>,
    properties: Option<Properties>,
    coordinates: Option<Coordinates>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
enum Form {
    FeatureCollection,
    GeometryCollection,
    Feature,
    Point,
    MultiPoint,
    LineString,
    MultiLineString,
    Polygon,
    MultiPolygon,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Properties {
    terrain: Option<String>,
}

/// Lists of numbers, nested as deep as the geometry needs.
enum Coordinates {
    Number(f64),
    List(Vec<Coordinates>),
}

impl<'de> Deserialize<'de> for Coordinates {
    fn deserialize<D: Deserializer<'de>>(content: D) -> Result<Self, D::Error> {
        content.deserialize_any(CoordinatesVisitor)
    }
}

struct CoordinatesVisitor;

impl<'de> Visitor<'de> for CoordinatesVisitor {
    type Value = Coordinates;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number or a list")
    }

    fn visit_f64<E>(self, number: f64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number as f64))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Coordinates, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Coordinates::List)
    }
}

impl Coordinates {
    /// Reads each item of a list. Empty ones are passed over, as RFC 7946 allows.
    fn each<T>(&self, read: impl Fn(&Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        let Self::List(items) = self else { return Err("the coordinates are not nested deep enough".into()) };
        items.iter().filter(|item| !item.is_empty()).map(read).collect()
    }

    fn is_empty(&self) -> bool {
        matches!(self, Self::List(items) if items.iter().all(Self::is_empty))
    }

    /// x, y and perhaps an altitude.
    fn position(&self) -> Result<Point, String> {
        if let Self::List(items) = self
            && let [Self::Number(x), Self::Number(y), ..] = items[..]
        {
            return Ok(Point::new(x, y));
        }
        Err("a position needs an x and a y".into())
    }

    fn point(&self) -> Result<Figure, String> {
        Ok(Figure::Line(vec![self.position()?]))
    }

    fn line(&self) -> Result<Figure, String> {
        self.each(Self::position).map(Figure::Line)
    }

    fn area(&self) -> Result<Figure, String> {
        let rings = self.each(|ring| ring.each(Self::position))?;
        if rings.iter().any(|ring| ring.len() < 3) {
            return Err("a polygon's ring needs at least three corners".into());
        }
        Ok(Figure::Area(rings))
    }
}

pub fn add(source: &Text, frame: &Frame, map: &mut Map) -> Result<(), MapError> {
    let stencil = Stencil::new(map.kinds().bounds());
    let mut painter = Painter { frame, map, stencil, figures: 0, on_map: false };
    painter.paint(source.json()?, None).map_err(|cause| source.fault(cause))?;
    if painter.figures > 0 && !painter.on_map {
        let cause =
            "every shape lies off the map; give its coordinates with --cell-size, --origin and --y-up";
        return Err(source.fault(cause));
    }
    Ok(())
}

struct Painter<'a> {
    frame: &'a Frame,
    map: &'a mut Map,
    stencil: Stencil,
    figures: usize,
    on_map: bool,
}

impl Painter<'_> {
    fn paint(&mut self, item: Item, kind: Option<&str>) -> Result<(), String> {
        let lacks = |member: &str| format!("this {:?} has no {member}", item.form);
        let (read, is_multiple): (fn(&Coordinates) -> _, _) = match item.form {
            Form::FeatureCollection => {
                return item.features.ok_or_else(|| lacks("features"))?.into_iter().zip(1..).try_for_each(
                    |(feature, number)| {
                        self.paint(feature, None).map_err(|cause| format!("feature {number}: {cause}"))
                    },
                );
            }
            Form::GeometryCollection => {
                let geometries = item.geometries.ok_or_else(|| lacks("geometries"))?;
                return geometries.into_iter().try_for_each(|geometry| self.paint(geometry, kind));
            }
            Form::Feature => {
                let kind = item.properties.and_then(|it| it.terrain).filter(|kind| !kind.trim().is_empty());
                return item.geometry.map_or(Ok(()), |geometry| self.paint(*geometry, kind.as_deref()));
            }
            Form::Point => (Coordinates::point, false),
            Form::MultiPoint => (Coordinates::point, true),
            Form::LineString => (Coordinates::line, false),
            Form::MultiLineString => (Coordinates::line, true),
            Form::Polygon => (Coordinates::area, false),
            Form::MultiPolygon => (Coordinates::area, true),
        };
        let coordinates = item.coordinates.ok_or_else(|| lacks("coordinates"))?;
        let parts = if is_multiple { coordinates } else { Coordinates::List(vec![coordinates]) };
        parts.each(read)?.iter().try_for_each(|figure| self.paint_figure(figure, kind))
    }

    fn paint_figure(&mut self, figure: &Figure, kind: Option<&str>) -> Result<(), String> {
        let kind = kind.map(|kind| kind.trim().to_lowercase()).filter(|kind| kind != "wall");
        let ink = if kind.is_some() { Ink::Terrain } else { Ink::Wall };
        let cells = self.stencil.cut(&figure.moved(|point| self.frame.to_cells(point)), ink)?;
        self.figures += 1;
        self.on_map |= !cells.is_empty();
        let edit = match kind {
            Some(kind) => Edit::Paint(Shape::Cells(cells), kind),
            None => Edit::Block(Shape::Cells(cells)),
        };
        self.map.apply(&edit).map(drop).map_err(|error| error.to_string())
    }
}
