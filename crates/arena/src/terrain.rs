//! The ground, cell by cell, and the exact tests of what they block.

use fieldcraft_game::{Footprint, Ground};
use fieldcraft_raster::{Cell, Grid, Point, trace_line};
use serde::{Deserialize, Serialize};

/// What fills one cell. A half is named for the corner that is hill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Open,
    Hill,
    NorthWest,
    NorthEast,
    SouthEast,
    SouthWest,
    /// An index into the rules' terrains.
    Special(u8),
}

/// How many of the rules' terrains a map can hold: one for each small letter.
pub(crate) const MAX_TERRAINS: usize = 26;

const SYMBOLS: [(char, Shape); 6] = [
    ('.', Shape::Open),
    ('#', Shape::Hill),
    ('F', Shape::NorthWest),
    ('7', Shape::NorthEast),
    ('J', Shape::SouthEast),
    ('L', Shape::SouthWest),
];

impl Shape {
    #[inline]
    fn ground(self) -> Ground {
        match self {
            Self::Open => Ground::Open,
            Self::Special(index) => Ground::Terrain(index),
            _ => Ground::Wall,
        }
    }

    fn symbol(self) -> char {
        match self {
            Self::Special(index) => char::from(b'a' + index),
            _ => SYMBOLS.iter().find(|(_, shape)| *shape == self).map_or('#', |(symbol, _)| *symbol),
        }
    }

    fn of_symbol(symbol: char) -> Option<Self> {
        let listed = SYMBOLS.iter().find(|(known, _)| *known == symbol).map(|(_, shape)| *shape);
        listed.or_else(|| symbol.is_ascii_lowercase().then(|| Self::Special(symbol as u8 - b'a')))
    }

    /// For a half, the diagonal from its centre into the hill.
    pub fn uphill(self) -> Option<Point> {
        match self {
            Self::Open | Self::Hill | Self::Special(_) => None,
            Self::NorthWest => Some(Point::new(-1.0, -1.0)),
            Self::NorthEast => Some(Point::new(1.0, -1.0)),
            Self::SouthEast => Some(Point::new(1.0, 1.0)),
            Self::SouthWest => Some(Point::new(-1.0, 1.0)),
        }
    }

    /// Whether the point at `offset` from the cell's centre is in the hill.
    pub fn covers(self, offset: Point) -> bool {
        self.uphill().map_or(self == Self::Hill, |uphill| uphill.dot(offset) > 0.0)
    }

    fn half_turned(self) -> Self {
        match self {
            Self::Open | Self::Hill | Self::Special(_) => self,
            Self::NorthWest => Self::SouthEast,
            Self::NorthEast => Self::SouthWest,
            Self::SouthEast => Self::NorthWest,
            Self::SouthWest => Self::NorthEast,
        }
    }

    /// The hill's corners in order. A half repeats one.
    fn outline(self, centre: Point) -> [Point; 4] {
        match self.uphill() {
            None => box_outline(centre, Point::new(0.5, 0.5)),
            Some(Point { x, y }) => {
                [(x, y), (x, -y), (-x, y), (x, y)].map(|(x, y)| centre + Point::new(x, y) * 0.5)
            }
        }
    }
}

/// A map of open ground and hills. It serialises as rows of text: `.` is open, `#` is hill, and `F`, `7`, `J`
/// and `L` are cells whose north-west, north-east, south-east and south-west halves are hill. The letters `a`
/// to `z` are the rules' terrains, in order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Terrain {
    pub(crate) shapes: Grid<Shape>,
}

impl Terrain {
    /// The longest side of a map, in cells.
    pub const MAX_SIDE: usize = 2048;

    /// The map with one cell for each of `passable`.
    pub fn from_grid(passable: &Grid<bool>) -> Self {
        Self::scaled(passable, 1)
    }

    /// The map of `passable`, enlarged by a whole factor if it is too small to hold bases: to at least the
    /// area of 96 by 96 cells.
    pub fn fitted(passable: &Grid<bool>) -> Self {
        let area = passable.values().len();
        let longest = passable.width().max(passable.height());
        let is_enough =
            |scale: usize| area * scale * scale >= 96 * 96 || longest * (scale + 1) > Self::MAX_SIDE;
        Self::scaled(passable, (1..16).find(|&scale| is_enough(scale)).unwrap_or(16))
    }

    fn scaled(passable: &Grid<bool>, scale: usize) -> Self {
        let shapes = Grid::from_fn(passable.width() * scale, passable.height() * scale, |cell| {
            let source = Cell::new(cell.x / scale as i32, cell.y / scale as i32);
            if passable[source] { Shape::Open } else { Shape::Hill }
        });
        Self { shapes }
    }

    /// The map as players are told it, with every cell that is partly hill shown as wall.
    pub fn ground(&self) -> Grid<Ground> {
        Grid::from_fn(self.width(), self.height(), |cell| self.ground_at(cell))
    }

    pub(crate) fn ground_at(&self, cell: Cell) -> Ground {
        self.shape(cell).ground()
    }

    #[inline]
    pub(crate) fn ground_under(&self, point: Point) -> Ground {
        self.shape(point.cell_near_map()).ground()
    }

    #[inline]
    pub(crate) fn is_wall(&self, cell: Cell) -> bool {
        self.shape(cell).ground() == Ground::Wall
    }

    /// How many terrains the rules must have for this map.
    pub(crate) fn terrains_used(&self) -> usize {
        let count =
            |shape: &Shape| if let Shape::Special(index) = shape { usize::from(*index) + 1 } else { 0 };
        self.shapes.values().iter().map(count).max().unwrap_or(0)
    }

    pub(crate) fn width(&self) -> usize {
        self.shapes.width()
    }

    pub(crate) fn height(&self) -> usize {
        self.shapes.height()
    }

    #[inline]
    pub(crate) fn shape(&self, cell: Cell) -> Shape {
        self.shapes.get(cell).copied().unwrap_or(Shape::Hill)
    }

    #[inline]
    pub(crate) fn is_open(&self, cell: Cell) -> bool {
        self.shape(cell) == Shape::Open
    }

    pub(crate) fn contains(&self, point: Point) -> bool {
        (-0.5..self.width() as f64 - 0.5).contains(&point.x)
            && (-0.5..self.height() as f64 - 0.5).contains(&point.y)
    }

    /// Whether a half turn about the centre leaves the map as it is.
    pub(crate) fn is_symmetric(&self) -> bool {
        let shapes = self.shapes.values();
        shapes.iter().zip(shapes.iter().rev()).all(|(&shape, opposite)| shape == opposite.half_turned())
    }

    /// Whether a disc that stands free at `from` can slide to `to`, on the map and off the ground that `bars` it.
    #[inline]
    pub(crate) fn allows_sweep(
        &self,
        from: Point,
        to: Point,
        radius: f64,
        bars: impl Fn(Ground) -> bool,
    ) -> bool {
        let (low, high) = swept_bounds(from, to, radius);
        self.all_barriers(low, high, bars, |shape, centre| {
            !sweep_hits(from, to, radius, &shape.outline(centre))
        })
    }

    /// Whether `footprint` at `at`, grown by `margin`, is on the map and clear of the ground that `bars` it.
    pub(crate) fn has_room(
        &self,
        footprint: Footprint,
        at: Point,
        margin: f64,
        bars: impl Fn(Ground) -> bool,
    ) -> bool {
        let is_inside = |shape: Shape, centre: Point| shape.covers(at - centre);
        if !self.contains(at) || !self.all_barriers(at, at, &bars, |shape, centre| !is_inside(shape, centre))
        {
            return false;
        }
        if let Footprint::Circle { radius } = footprint {
            return self.allows_sweep(at, at, radius + margin, bars);
        }
        let half = footprint.half_size() + Point::new(margin, margin);
        self.all_barriers(at - half, at + half, bars, |shape, centre| {
            let offset = at - centre;
            let only_touches = offset.x.abs() >= half.x + 0.5 || offset.y.abs() >= half.y + 0.5;
            only_touches || shape.uphill().is_some_and(|uphill| uphill.dot(offset) + half.x + half.y <= 0.0)
        })
    }

    /// Asks about each barred cell in a box, as a whole or half hill.
    #[inline]
    fn all_barriers(
        &self,
        low: Point,
        high: Point,
        bars: impl Fn(Ground) -> bool,
        is_harmless: impl Fn(Shape, Point) -> bool,
    ) -> bool {
        let (first, last, bars_open) = (low.cell_near_map(), high.cell_near_map(), bars(Ground::Open));
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let cell = Cell::new(x, y);
                let barrier = match self.shapes.get(cell) {
                    Some(Shape::Open) if !bars_open => continue,
                    Some(shape) if !bars(shape.ground()) => continue,
                    Some(&half) if half.uphill().is_some() && !bars_open => half,
                    _ => Shape::Hill,
                };
                if !is_harmless(barrier, cell.centre()) {
                    return false;
                }
            }
        }
        true
    }

    /// Whether the line between two points crosses no hill. The answer is the same from either end.
    pub(crate) fn is_clear_line(&self, a: Point, b: Point) -> bool {
        let (from, to) = if (a.x, a.y) <= (b.x, b.y) { (a, b) } else { (b, a) };
        trace_line(from, to, |cell, entry, exit| {
            let shape = self.shape(cell);
            shape == Shape::Open
                || ![entry, exit].iter().any(|&t| shape.covers(from + (to - from) * t - cell.centre()))
        })
    }
}

/// The corners of the upright box round a sliding disc.
#[inline]
pub(crate) fn swept_bounds(from: Point, to: Point, radius: f64) -> (Point, Point) {
    (
        Point::new(from.x.min(to.x) - radius, from.y.min(to.y) - radius),
        Point::new(from.x.max(to.x) + radius, from.y.max(to.y) + radius),
    )
}

pub(crate) fn box_outline(centre: Point, half: Point) -> [Point; 4] {
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|(x, y)| centre + Point::new(x * half.x, y * half.y))
}

/// Whether `point` is nearer than `distance` to the segment. It has no division, so touching is judged exactly.
#[inline]
pub(crate) fn is_near_segment(point: Point, from: Point, to: Point, distance: f64) -> bool {
    let (span, offset) = (to - from, point - from);
    let along = span.dot(offset);
    if along <= 0.0 {
        offset.dot(offset) < distance * distance
    } else if along >= span.dot(span) {
        (point - to).dot(point - to) < distance * distance
    } else {
        span.cross(offset) * span.cross(offset) < distance * distance * span.dot(span)
    }
}

/// Whether a disc that starts outside `outline` overlaps it while sliding.
pub(crate) fn sweep_hits(from: Point, to: Point, radius: f64, outline: &[Point; 4]) -> bool {
    let straddles =
        |a: Point, b: Point, c: Point, d: Point| (b - a).cross(c - a) * (b - a).cross(d - a) < 0.0;
    (0..4).any(|index| {
        let (corner, next) = (outline[index], outline[(index + 1) % 4]);
        is_near_segment(to, corner, next, radius)
            || is_near_segment(corner, from, to, radius)
            || (straddles(from, to, corner, next) && straddles(corner, next, from, to))
    })
}

impl From<Terrain> for Vec<String> {
    fn from(terrain: Terrain) -> Self {
        let row = |shapes: &[Shape]| shapes.iter().map(|shape| shape.symbol()).collect();
        terrain.shapes.values().chunks(terrain.width().max(1)).map(row).collect()
    }
}

impl TryFrom<Vec<String>> for Terrain {
    type Error = String;
    fn try_from(rows: Vec<String>) -> Result<Self, String> {
        let width = rows.first().map_or(0, String::len);
        let mut shapes = Vec::new();
        for (y, row) in rows.iter().enumerate() {
            if row.len() != width {
                return Err(format!(
                    "row {y} of the terrain has {} cells, but the first has {width}",
                    row.len()
                ));
            }
            for symbol in row.chars() {
                let unknown = || format!("row {y} of the terrain has the unknown symbol {symbol:?}");
                shapes.push(Shape::of_symbol(symbol).ok_or_else(unknown)?);
            }
        }
        Ok(Self { shapes: Grid::from_vec(width, rows.len(), shapes).map_err(|error| error.to_string())? })
    }
}
