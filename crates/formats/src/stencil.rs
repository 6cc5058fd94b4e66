//! Turns drawn shapes into cells. However thin a shape or a part of it is, nothing can walk across it.

use std::collections::BTreeSet;

use fieldcraft_raster::{Cell, Point, Rect, line_cells, watertight_cells};

/// Positions beyond this many cells from the origin are refused.
const FARTHEST: f64 = 1e9;
/// Shapes may cover the map this many times over, and this many cells more.
const MOST_COVERINGS: usize = 16;
const SPARE_CELLS: usize = 1 << 24;
/// So many corners of a shape count as one cell covered.
const CORNERS_PER_CELL: usize = 8;
/// Positions are rounded to one part in this of a cell, so that an edge turned onto a row of centres stays straight.
const PRECISION: f64 = (1 << 20) as f64;

/// A drawn shape.
#[derive(Clone, Debug)]
pub enum Figure {
    /// An outer ring, then its holes.
    Area(Vec<Vec<Point>>),
    Line(Vec<Point>),
}

impl Figure {
    /// With its top left corner at the origin.
    #[cfg(feature = "tiled")]
    pub fn rectangle(size: Point) -> Self {
        Self::Area(vec![vec![Point::default(), Point::new(size.x, 0.0), size, Point::new(0.0, size.y)]])
    }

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

    /// The top left and bottom right corners of the box around it.
    pub fn bounds(&self) -> Option<[Point; 2]> {
        self.points().map(|point| [point; 2]).reduce(|[least, most], [Point { x, y }, _]| {
            [Point::new(least.x.min(x), least.y.min(y)), Point::new(most.x.max(x), most.y.max(y))]
        })
    }
}

/// What a figure is painted with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    Wall,
    /// Something that may be walked along, so the cells of a thin slanting part must share sides.
    Terrain,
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
    pub fn cut(&mut self, figure: &Figure, ink: Ink) -> Result<Vec<Cell>, String> {
        if !figure.points().all(|point| point.x.abs() < FARTHEST && point.y.abs() < FARTHEST) {
            return Err("a position is too far from the map".into());
        }
        self.spend(figure.points().count() / CORNERS_PER_CELL)?;
        let rounded = |value: f64| (value * PRECISION).round() / PRECISION;
        let figure = figure.moved(|point| Point::new(rounded(point.x), rounded(point.y)));
        let mut cells = Vec::new();
        match (&figure, figure.bounds()) {
            (_, None) => {}
            (Figure::Line(points), _) => self.trace(points, &mut cells)?,
            // A speck that lies between four centres.
            (_, Some([least, most]))
                if least.x.ceil() == most.x.ceil() && least.y.ceil() == most.y.ceil() =>
            {
                cells.extend(Some(((least + most) * 0.5).cell()).filter(|&cell| self.bounds.contains(cell)));
            }
            (Figure::Area(rings), _) => {
                cells = watertight_cells(rings, self.bounds, |work| self.spend(work))?;
                if ink == Ink::Terrain {
                    self.join_corners(rings, &mut cells)?;
                }
            }
        }
        Ok(cells)
    }

    /// Where two of `cells` meet only at a corner, adds a cell of the outline that lies beside both.
    fn join_corners(&mut self, rings: &[Vec<Point>], cells: &mut Vec<Cell>) -> Result<(), String> {
        let mut outline = Vec::new();
        for (from, to) in rings.iter().flat_map(|ring| edges(ring)) {
            self.trace(&[from, to], &mut outline)?;
        }
        let key = |cell: &Cell| (cell.y, cell.x);
        cells.sort_by_key(key);
        let mut joints = BTreeSet::new();
        for cell in outline {
            let has = |dx: i32, dy: i32| {
                let place = key(&cell.offset(dx, dy));
                cells.binary_search_by_key(&place, key).is_ok() || joints.contains(&place)
            };
            let is_joint = |(dx, dy): (i32, i32)| has(dx, 0) && has(0, dy) && !has(dx, dy);
            if !has(0, 0) && [(-1, -1), (1, -1), (-1, 1), (1, 1)].into_iter().any(is_joint) {
                joints.insert(key(&cell));
            }
        }
        cells.extend(joints.into_iter().map(|(y, x)| Cell::new(x, y)));
        Ok(())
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
