//! Turns drawn shapes into cells. However thin a shape is, nothing can walk across it.

use fieldcraft_raster::{Cell, Point, Rect, line_cells, polygon_cells};

/// Positions beyond this many cells from the origin are refused.
const FARTHEST: f64 = 1e9;
/// Shapes may cover the map this many times over, and this many cells more.
const MOST_COVERINGS: usize = 16;
const SPARE_CELLS: usize = 1 << 24;

/// A drawn shape.
#[derive(Clone, Debug)]
pub enum Figure {
    /// An outer ring, then its holes.
    Area(Vec<Vec<Point>>),
    Line(Vec<Point>),
}

impl Figure {
    pub fn moved(&self, to: impl Fn(Point) -> Point) -> Self {
        let moved = |points: &Vec<Point>| points.iter().map(|&point| to(point)).collect();
        match self {
            Self::Area(rings) => Self::Area(rings.iter().map(moved).collect()),
            Self::Line(points) => Self::Line(moved(points)),
        }
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        let lines = match self {
            Self::Area(rings) => rings.as_slice(),
            Self::Line(points) => std::slice::from_ref(points),
        };
        lines.iter().flatten().copied()
    }
}

/// Cuts figures into the cells of one map, and keeps count of the work.
pub struct Stencil {
    bounds: Rect,
    cells_left: usize,
}

impl Stencil {
    pub fn new(bounds: Rect) -> Self {
        let area = bounds.width as usize * bounds.height as usize;
        Self { bounds, cells_left: SPARE_CELLS + MOST_COVERINGS * area }
    }

    /// The cells that `figure` covers. Some may be listed twice.
    pub fn cut(&mut self, figure: &Figure) -> Result<Vec<Cell>, String> {
        if !figure.points().all(|point| point.x.abs() < FARTHEST && point.y.abs() < FARTHEST) {
            return Err("a position is too far from the map".into());
        }
        let mut cells = Vec::new();
        match figure {
            Figure::Line(points) => self.trace(points, &mut cells)?,
            Figure::Area(rings) => {
                cells = polygon_cells(rings, self.bounds);
                self.spend(cells.len())?;
                if let Some(spine) = spine_if_thin(rings) {
                    self.trace(&spine, &mut cells)?;
                }
            }
        }
        Ok(cells)
    }

    fn trace(&mut self, points: &[Point], cells: &mut Vec<Cell>) -> Result<(), String> {
        for (index, &from) in points.iter().enumerate() {
            let leg = line_cells(from, *points.get(index + 1).unwrap_or(&from), self.bounds);
            self.spend(leg.len())?;
            cells.extend(leg);
        }
        Ok(())
    }

    fn spend(&mut self, cells: usize) -> Result<(), String> {
        let too_much = || format!("the shapes cover the map more than {MOST_COVERINGS} times over");
        self.cells_left = self.cells_left.checked_sub(cells).ok_or_else(too_much)?;
        Ok(())
    }
}

fn edges(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

fn signed_area(ring: &[Point]) -> f64 {
    edges(ring).map(|(from, to)| from.cross(to)).sum::<f64>() / 2.0
}

/// An area under a cell thick can slip between cell centres. This is its outer ring, drawn in to its middle.
fn spine_if_thin(rings: &[Vec<Point>]) -> Option<Vec<Point>> {
    let (outer, holes) = rings.split_first()?;
    let area = signed_area(outer).abs() - holes.iter().map(|hole| signed_area(hole).abs()).sum::<f64>();
    let perimeter: f64 = rings.iter().flat_map(|ring| edges(ring)).map(|(from, to)| from.distance(to)).sum();
    let half_thickness = area.max(0.0) / perimeter;
    if perimeter == 0.0 || half_thickness >= 0.5 {
        return None;
    }
    let inward = half_thickness * signed_area(outer).signum();
    let mut spine: Vec<Point> = edges(outer)
        .filter(|(from, to)| from != to)
        .flat_map(|(from, to)| {
            let along = (to - from).direction();
            let across = Point::new(-along.y, along.x) * inward;
            let trim = along * half_thickness.min(from.distance(to) / 2.0);
            [from + trim + across, to - trim + across]
        })
        .collect();
    spine.push(*spine.first()?);
    Some(spine)
}
