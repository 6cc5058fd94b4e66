//! Finds each label a spot that no symbol, cased line or earlier label has taken.

use fieldcraft_raster::{Cell, Grid, Point, line_cells};

/// The side, in pixels, of the squares in which taken space is recorded.
const SQUARE: f64 = 3.0;
/// Right, left, above, below, then the diagonals.
const SIDES: [[f64; 2]; 8] =
    [[1.0, 0.0], [-1.0, 0.0], [0.0, -1.0], [0.0, 1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [-1.0, 1.0]];
/// Pixels between a point and its label, in the order tried.
const GAPS: [f64; 3] = [6.0, 13.0, 24.0];

/// The map's part of the sheet, and what of it is taken.
pub struct Space {
    corner: Point,
    size: Point,
    taken: Grid<bool>,
}

impl Space {
    pub fn new(corner: Point, size: Point) -> Self {
        let squares = |pixels: f64| (pixels / SQUARE) as usize + 1;
        Self { corner, size, taken: Grid::filled(squares(size.x), squares(size.y), false) }
    }

    pub fn holds(&self, point: Point) -> bool {
        let inside = point - self.corner;
        (-1.0..=self.size.x + 1.0).contains(&inside.x) && (-1.0..=self.size.y + 1.0).contains(&inside.y)
    }

    pub fn take(&mut self, centre: Point, size: Point) {
        for square in self.squares(centre, size) {
            if let Some(taken) = self.taken.get_mut(square) {
                *taken = true;
            }
        }
    }

    pub fn take_line(&mut self, points: &[Point]) {
        let square = |point: Point| (point - self.corner) * (1.0 / SQUARE) - Point::new(0.5, 0.5);
        let legs = points.windows(2).filter(|leg| self.holds(leg[0]) && self.holds(leg[1]));
        let squares: Vec<Cell> =
            legs.flat_map(|leg| line_cells(square(leg[0]), square(leg[1]), self.taken.bounds())).collect();
        squares.into_iter().for_each(|square| self.taken[square] = true);
    }

    /// The centre of a clear box of `size` beside `at`, or on it if `may_cover`.
    pub fn find(&self, at: Point, size: Point, may_cover: bool) -> Option<Point> {
        let gaps = if may_cover { &GAPS[..2] } else { &GAPS[..] };
        let beside = gaps.iter().flat_map(|gap| {
            SIDES.map(|[x, y]| at + Point::new(x * (gap + size.x / 2.0), y * (gap + size.y / 2.0)))
        });
        let is_clear =
            |&centre: &Point| self.squares(centre, size).all(|at| self.taken.get(at) == Some(&false));
        may_cover.then_some(at).into_iter().chain(beside).find(is_clear)
    }

    /// The centre of a box of `size` above `at`, moved to stay on the map.
    pub fn force(&self, at: Point, size: Point) -> Point {
        let (least, most) = (self.corner + size * 0.5, self.corner + self.size - size * 0.5);
        Point::new(at.x.min(most.x).max(least.x), (at.y - size.y).min(most.y).max(least.y))
    }

    fn squares(&self, centre: Point, size: Point) -> impl Iterator<Item = Cell> + use<> {
        let square = |point: Point| {
            let inside = (point - self.corner) * (1.0 / SQUARE);
            Cell::new(inside.x.floor() as i32, inside.y.floor() as i32)
        };
        let (first, last) = (square(centre - size * 0.5), square(centre + size * 0.5));
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Cell::new(x, y)))
    }
}
