//! Reads GeoJSON shapes as obstacles. A feature with a `terrain` property is painted as that kind instead.

use fieldcraft_raster::{Frame, Point};
use fieldcraft_terrain::{Edit, Map, Shape};
use serde::Deserialize;

use crate::MapError;
use crate::files::Text;
use crate::stencil::{Figure, Stencil};

/// x, y and perhaps an altitude.
#[derive(Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct Position(Point);

impl TryFrom<Vec<f64>> for Position {
    type Error = &'static str;
    fn try_from(numbers: Vec<f64>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [x, y, ..] => Ok(Self(Point::new(x, y))),
            _ => Err("a position needs an x and a y"),
        }
    }
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Item {
    FeatureCollection { features: Vec<serde_json::Value> },
    GeometryCollection { geometries: Vec<Item> },
    Feature { geometry: Option<Box<Item>>, properties: Option<Properties> },
    Point { coordinates: Position },
    MultiPoint { coordinates: Vec<Position> },
    LineString { coordinates: Vec<Position> },
    MultiLineString { coordinates: Vec<Vec<Position>> },
    Polygon { coordinates: Vec<Vec<Position>> },
    MultiPolygon { coordinates: Vec<Vec<Vec<Position>>> },
}

#[derive(Deserialize)]
struct Properties {
    terrain: Option<String>,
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
        let figures = match item {
            Item::FeatureCollection { features } => return self.paint_features(features),
            Item::GeometryCollection { geometries } => {
                return geometries.into_iter().try_for_each(|geometry| self.paint(geometry, kind));
            }
            Item::Feature { geometry, properties } => {
                let kind = properties.and_then(|properties| properties.terrain);
                return geometry.map_or(Ok(()), |geometry| self.paint(*geometry, kind.as_deref()));
            }
            Item::Point { coordinates } => vec![line(vec![coordinates])],
            Item::MultiPoint { coordinates } => coordinates.into_iter().map(|at| line(vec![at])).collect(),
            Item::LineString { coordinates } => vec![line(coordinates)],
            Item::MultiLineString { coordinates } => coordinates.into_iter().map(line).collect(),
            Item::Polygon { coordinates } => vec![area(coordinates)?],
            Item::MultiPolygon { coordinates } => {
                coordinates.into_iter().map(area).collect::<Result<_, _>>()?
            }
        };
        figures.iter().try_for_each(|figure| self.paint_figure(figure, kind))
    }

    fn paint_features(&mut self, features: Vec<serde_json::Value>) -> Result<(), String> {
        for (feature, number) in features.into_iter().zip(1..) {
            let item = serde_json::from_value(feature).map_err(|error| error.to_string());
            item.and_then(|item| self.paint(item, None))
                .map_err(|cause| format!("feature {number}: {cause}"))?;
        }
        Ok(())
    }

    fn paint_figure(&mut self, figure: &Figure, kind: Option<&str>) -> Result<(), String> {
        let cells = self.stencil.cut(&figure.moved(|point| self.frame.to_cells(point)))?;
        self.figures += 1;
        self.on_map |= !cells.is_empty();
        let edit = match kind {
            Some(kind) => Edit::Paint(Shape::Cells(cells), kind.trim().to_lowercase()),
            None => Edit::Block(Shape::Cells(cells)),
        };
        self.map.apply(&edit).map(drop).map_err(|error| error.to_string())
    }
}

fn points(positions: Vec<Position>) -> Vec<Point> {
    positions.into_iter().map(|Position(point)| point).collect()
}

fn line(positions: Vec<Position>) -> Figure {
    Figure::Line(points(positions))
}

fn area(rings: Vec<Vec<Position>>) -> Result<Figure, String> {
    if rings.iter().any(|ring| ring.len() < 3) {
        return Err("a polygon's ring needs at least three corners".into());
    }
    Ok(Figure::Area(rings.into_iter().map(points).collect()))
}
