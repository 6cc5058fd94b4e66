//! Exact tests of points, discs and straight legs against the walls.
//!
//! A unit may touch a wall, but not enter one or pass between two that touch.
//! A leg is scanned along whichever axis crosses fewer rows of bits.

use fieldcraft_raster::{Cell, Grid, Point};

use crate::bits::{BitRows, ones};
use crate::blocks::{Layout, SIDE};

/// An overlap this small, in cells, is rounding error and counts as touching.
pub(crate) const TOUCH: f64 = 1e-9;

/// Smaller discs are widened to this, so that rounding cannot slip them between two walls.
pub(crate) const LEAST_RADIUS: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(crate) struct Walls {
    pub width: i32,
    pub height: i32,
    pub rows: BitRows,
    columns: BitRows,
    layout: Layout,
    /// The same again, by blocks.
    pub blocks: Vec<u64>,
}

/// The column or row that holds a coordinate, which is not far off the map.
#[inline]
pub(crate) fn index_of(coordinate: f64) -> i32 {
    // A cast rounds towards zero, and unlike `floor` it is one instruction on every processor.
    const SHIFT: i32 = 1 << 16;
    (coordinate + (f64::from(SHIFT) + 0.5)) as i32 - SHIFT
}

/// The columns or rows that `low..high` enters, first and last. It is empty for a point on a border.
#[inline]
fn entered(low: f64, high: f64) -> (i32, i32) {
    (index_of(low + TOUCH), index_of(high - TOUCH))
}

impl Walls {
    pub fn new(passable: &Grid<bool>) -> Self {
        let (width, height) = (passable.width(), passable.height());
        let mut rows = BitRows::solid(width, height);
        for (y, cells) in passable.values().chunks(width.max(1)).enumerate() {
            rows.fill_row(y as i32, cells);
        }
        let layout = Layout::of(passable);
        let mut blocks = vec![u64::MAX; layout.count()];
        for y in 0..height as i32 {
            for x in (0..width as i32).step_by(SIDE as usize) {
                let (block, bit) = layout.locate(Cell::new(x, y));
                blocks[block as usize] ^= u64::from(!rows.byte(x, y)) << bit;
            }
        }
        let columns = rows.transposed(width, height);
        Self { width: width as i32, height: height as i32, rows, columns, layout, blocks }
    }

    pub fn set(&mut self, cell: Cell, wall: bool) {
        self.rows.set(cell.x, cell.y, wall);
        self.columns.set(cell.y, cell.x, wall);
        let (block, bit) = self.layout.locate(cell);
        self.blocks[block as usize] = self.blocks[block as usize] & !(1 << bit) | u64::from(wall) << bit;
    }

    /// Whether the disc lies within the map's border.
    pub fn encloses(&self, at: Point, radius: f64) -> bool {
        let within = |value: f64, cells: i32| {
            value - radius >= -0.5 - TOUCH / 2.0 && value + radius <= f64::from(cells) - 0.5 + TOUCH / 2.0
        };
        within(at.x, self.width) && within(at.y, self.height)
    }

    /// A free cell that holds or touches `at`, which is on the map.
    pub fn free_cell_at(&self, at: Point) -> Option<Cell> {
        [(TOUCH, TOUCH), (-TOUCH, TOUCH), (TOUCH, -TOUCH), (-TOUCH, -TOUCH)]
            .into_iter()
            .map(|(dx, dy)| Cell::new(index_of(at.x + dx), index_of(at.y + dy)))
            .find(|cell| !self.rows.get(cell.x, cell.y))
    }

    pub fn fits(&self, at: Point, radius: f64) -> bool {
        if radius == 0.0 {
            return self.encloses(at, 0.0) && self.free_cell_at(at).is_some() && !self.is_pinch(at);
        }
        self.is_clear(at, at, radius)
    }

    /// Whether `at` is where two walls touch at a corner.
    fn is_pinch(&self, at: Point) -> bool {
        let (right, left) = entered(at.x, at.x);
        let (below, above) = entered(at.y, at.y);
        right != left && below != above && pinches(&self.rows, right, below)
    }

    pub fn is_clear(&self, from: Point, to: Point, radius: f64) -> bool {
        if radius < 0.0 || !self.encloses(from, radius) || !self.encloses(to, radius) {
            return false;
        }
        let scan = self.scan(from, to);
        if radius > 0.0 {
            scan.disc_is_clear(radius.max(LEAST_RADIUS))
        } else if from.distance(to) <= 2.0 * TOUCH {
            self.free_cell_at(from).is_some()
        } else {
            scan.first_obstacle().is_none()
        }
    }

    /// The first wall that stops a point on its way between two places where it fits.
    #[inline]
    pub fn first_obstacle(&self, from: Point, to: Point) -> Option<Cell> {
        let scan = self.scan(from, to);
        let (x, y) = (from != to).then(|| scan.first_obstacle())??;
        Some(if scan.transposed { Cell::new(y, x) } else { Cell::new(x, y) })
    }

    /// Visits each outward corner of the walls within `radius` of a leg, and some a little further away.
    pub fn for_each_corner_near(&self, from: Point, to: Point, radius: f64, mut visit: impl FnMut(Point)) {
        let scan = self.scan(from, to);
        let (width, height) =
            if scan.transposed { (self.height, self.width) } else { (self.width, self.height) };
        for (y, first, last) in scan.spans(radius) {
            let (mut left, last) = (first.max(1), last.min(width - 1));
            while left <= last && (1..height).contains(&y) {
                let (above, below) = (scan.rows.window(left - 1, y - 1), scan.rows.window(left - 1, y));
                let (either, both) = (above | below, above & below);
                let lone = (either ^ either >> 1) & !(both | both >> 1);
                for x in ones(lone & ((1 << (last + 1 - left).min(63)) - 1)) {
                    let (x, y) = (f64::from(left + x as i32) - 0.5, f64::from(y) - 0.5);
                    visit(if scan.transposed { Point::new(y, x) } else { Point::new(x, y) });
                }
                left += 63;
            }
        }
    }

    #[inline]
    fn scan(&self, from: Point, to: Point) -> Scan<'_> {
        let transposed = (to.y - from.y).abs() > (to.x - from.x).abs();
        let turn = |point: Point| if transposed { Point::new(point.y, point.x) } else { point };
        let (from, to) = (turn(from), turn(to));
        let (upwards, leftwards) = (from.y > to.y, from.x > to.x);
        let (top, bottom) = if upwards { (to, from) } else { (from, to) };
        Scan {
            rows: if transposed { &self.columns } else { &self.rows },
            transposed,
            upwards,
            leftwards,
            top,
            bottom,
        }
    }
}

/// Whether two walls touch diagonally at the top left corner of the cell.
fn pinches(rows: &BitRows, x: i32, y: i32) -> bool {
    (rows.get(x, y) && rows.get(x - 1, y - 1)) || (rows.get(x - 1, y) && rows.get(x, y - 1))
}

/// A leg, turned so that it runs downwards and no steeper than a diagonal.
struct Scan<'a> {
    rows: &'a BitRows,
    transposed: bool,
    /// Which way it is walked, once transposed.
    upwards: bool,
    leftwards: bool,
    top: Point,
    bottom: Point,
}

impl Scan<'_> {
    fn x_range(&self) -> (f64, f64) {
        (self.top.x.min(self.bottom.x), self.top.x.max(self.bottom.x))
    }

    /// Columns crossed for each row. A level leg counts as very slightly tilted.
    fn run_per_row(&self) -> f64 {
        (self.bottom.x - self.top.x) / (self.bottom.y - self.top.y).max(1e-13)
    }

    fn first_obstacle(&self) -> Option<(i32, i32)> {
        let (first_row, last_row) = entered(self.top.y, self.bottom.y);
        if first_row > last_row {
            return self.first_obstacle_on_border(first_row);
        }
        let run = self.run_per_row();
        let x_at_top_of = |y: i32| self.top.x + (f64::from(y) - 0.5 - self.top.y) * run;
        // Only a row with a wall near the leg needs the exact test.
        for (y, first, last) in self.spans_from(LEAST_RADIUS, self.upwards) {
            if self.rows.first_wall(y, first, last).is_none() || y < first_row || y > last_row {
                continue;
            }
            let enters = if y == first_row { self.top.x } else { x_at_top_of(y) };
            let leaves = if y == last_row { self.bottom.x } else { x_at_top_of(y + 1) };
            let (first, last) = entered(enters.min(leaves), enters.max(leaves));
            let wall = if self.leftwards {
                self.rows.last_wall(y, first, last)
            } else {
                self.rows.first_wall(y, first, last)
            };
            if let Some(x) = wall {
                return Some((x, y));
            }
            let (right, left) = entered(leaves, leaves);
            if y < last_row && right != left && pinches(self.rows, right, y + 1) {
                return Some((if self.rows.get(right, y) { right } else { left }, y));
            }
        }
        None
    }

    /// For a leg that runs along the top edge of row `y`.
    fn first_obstacle_on_border(&self, y: i32) -> Option<(i32, i32)> {
        let (left, right) = self.x_range();
        let (first, last) = entered(left, right);
        let stops = |&x: &i32| {
            self.rows.get(x, y) && self.rows.get(x, y - 1) || x != first && pinches(self.rows, x, y)
        };
        let x = if self.leftwards { (first..=last).rfind(stops) } else { (first..=last).find(stops) }?;
        Some((x, if self.rows.get(x, y) { y } else { y - 1 }))
    }

    /// For each row, the columns within both the leg's bounding box and its endless band, each widened by `radius`.
    #[inline(always)]
    fn spans(&self, radius: f64) -> impl Iterator<Item = (i32, i32, i32)> {
        self.spans_from(radius, false)
    }

    #[inline(always)]
    fn spans_from(&self, radius: f64, the_bottom: bool) -> impl Iterator<Item = (i32, i32, i32)> {
        /// Columns are stepped through in fixed point. The band is widened by more than that can lose.
        const ONE: f64 = (1_u64 << 40) as f64;
        const ROUNDING: f64 = 1e-7;
        const NEARLY_LEVEL: f64 = 20_000.0;
        let (left, right) = self.x_range();
        let (leftmost, rightmost) = entered(left - radius, right + radius);
        let (first_row, last_row) = entered(self.top.y - radius, self.bottom.y + radius);
        let run = self.run_per_row();
        let (run, reach) = if run.abs() * (radius + 1.0) < NEARLY_LEVEL {
            (run, radius * (1.0 + run * run).sqrt() + 0.5 * run.abs() + ROUNDING)
        } else {
            (0.0, 2.0 * NEARLY_LEVEL)
        };
        let (start, step) = if the_bottom { (last_row, -1) } else { (first_row, 1) };
        let middle = self.top.x + 0.5 + (f64::from(start) - self.top.y) * run;
        let [mut middle, run, reach] =
            [middle, run * f64::from(step), reach].map(|value| (value * ONE) as i64);
        (0..last_row + 1 - first_row).map(move |rows| {
            let y = start + rows * step;
            let (first, last) = (((middle - reach) >> 40) as i32, ((middle + reach) >> 40) as i32);
            middle += run;
            (y, first.max(leftmost), last.min(rightmost))
        })
    }

    fn disc_is_clear(&self, radius: f64) -> bool {
        for (y, first, last) in self.spans(radius) {
            if self.rows.first_wall(y, first, last).is_some() && !self.row_is_clear(y, first, last, radius) {
                return false;
            }
        }
        true
    }

    /// Along a row the distance to the leg falls and then rises, so only the two walls nearest its least matter.
    fn row_is_clear(&self, y: i32, first: i32, last: i32, radius: f64) -> bool {
        let (left, right) = self.x_range();
        let nearest =
            index_of((self.top.x + (f64::from(y) - self.top.y) * self.run_per_row()).clamp(left, right));
        [self.rows.last_wall(y, first, nearest.min(last)), self.rows.first_wall(y, nearest.max(first), last)]
            .into_iter()
            .flatten()
            .all(|x| !self.overlaps(Cell::new(x, y).centre(), radius - TOUCH))
    }

    /// Whether the cell round `centre` comes within `radius` of the leg.
    fn overlaps(&self, centre: Point, radius: f64) -> bool {
        let (from, to) = (self.top - centre, self.bottom - centre);
        let covers = |end: Point| {
            let gap = Point::new((end.x.abs() - 0.5).max(0.0), (end.y.abs() - 0.5).max(0.0));
            gap.dot(gap) < radius * radius
        };
        let along = to - from;
        let sweeps = |(x, y): (f64, f64)| {
            let corner = Point::new(x, y) - from;
            let (ahead, aside) = (corner.dot(along), corner.cross(along));
            ahead > 0.0 && ahead < along.dot(along) && aside * aside < radius * radius * along.dot(along)
        };
        let middle = from + along * 0.5;
        let crosses = middle.x.abs() < 0.5 + along.x.abs() / 2.0
            && middle.y.abs() < 0.5 + along.y.abs() / 2.0
            && middle.cross(along).abs() < 0.5 * (along.x.abs() + along.y.abs());
        crosses
            || covers(from)
            || covers(to)
            || [(-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)].into_iter().any(sweeps)
    }
}
