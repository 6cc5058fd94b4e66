//! Finds what is near a point or a box, in time that depends on how much is near and not on how much there is.
//!
//! A [`SpatialHash`] is filled all at once. A [`LiveHash`] takes items in and out one by one.

use std::ops::Range;

use crate::Point;

/// The most buckets for each item, so that filling costs no more on a large map than on a small one.
const BUCKETS_PER_ITEM: f64 = 4.0;

/// The least and the greatest corner of an upright box.
pub type Bounds = [Point; 2];

/// Squares, numbered row by row. Those on the rim also take whatever lies beyond it.
#[derive(Clone, Copy, Debug, Default)]
struct Squares {
    low: Point,
    per_cell: f64,
    columns: usize,
    rows: usize,
}

impl Squares {
    fn over([low, high]: Bounds, side: f64) -> Self {
        let (size, per_cell) = (high - low, 1.0 / side);
        Self {
            low,
            per_cell,
            columns: (size.x * per_cell) as usize + 1,
            rows: (size.y * per_cell) as usize + 1,
        }
    }

    /// The columns and the rows that a box overlaps.
    #[inline]
    fn under(&self, [low, high]: Bounds) -> [Range<usize>; 2] {
        let span = |low: f64, high: f64, origin: f64, count: usize| {
            let after = |value: f64| (((value - origin) * self.per_cell) as u32 as usize + 1).min(count);
            after(low).saturating_sub(1)..after(high)
        };
        [span(low.x, high.x, self.low.x, self.columns), span(low.y, high.y, self.low.y, self.rows)]
    }

    /// The numbers of those squares, a run for each row.
    #[inline]
    fn runs(&self, bounds: Bounds) -> impl Iterator<Item = Range<usize>> + use<> {
        let ([columns, rows], per_row) = (self.under(bounds), self.columns);
        rows.map(move |row| row * per_row + columns.start..row * per_row + columns.end)
    }
}

/// Items sorted by the squares that they overlap. The squares of a row are adjacent in memory.
#[derive(Clone, Debug, Default)]
pub struct SpatialHash<T = usize> {
    bounds: Bounds,
    squares: Squares,
    starts: Vec<u32>,
    /// Each with its least corner.
    items: Vec<(T, Point)>,
}

impl<T: Copy + Default> SpatialHash<T> {
    /// Sorts `items` into squares whose side is at least `side` cells.
    pub fn new(items: &[(T, Point)], side: f64) -> Self {
        let mut hash = Self::default();
        hash.refill(items.iter().map(|&(item, at)| (item, [at; 2])), side);
        hash
    }

    /// The same for boxes, in place of the items that it had and in their memory.
    pub fn refill(&mut self, items: impl DoubleEndedIterator<Item = (T, Bounds)> + Clone, side: f64) {
        self.bounds = Point::bounds(items.clone().flat_map(|(_, bounds)| bounds)).unwrap_or_default();
        let size = self.bounds[1] - self.bounds[0];
        let most_across = (items.clone().count().max(1) as f64 * BUCKETS_PER_ITEM).sqrt();
        let squares = Squares::over(self.bounds, side.max(size.x.max(size.y) / most_across).max(1e-9));
        self.starts.clear();
        self.starts.resize(squares.columns * squares.rows + 1, 0);
        for run in items.clone().flat_map(|(_, bounds)| squares.runs(bounds)) {
            self.starts[run].iter_mut().for_each(|count| *count += 1);
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        // Filling each square from its end leaves `starts` at its beginning.
        self.items.resize(total as usize, Default::default());
        for (item, bounds) in items.rev() {
            for square in squares.runs(bounds).flatten() {
                self.starts[square] -= 1;
                self.items[self.starts[square] as usize] = (item, bounds[0]);
            }
        }
        self.squares = squares;
    }

    /// Slices that between them hold every item that overlaps a box, and some more. A box may come several times.
    #[inline]
    pub fn rows_within(&self, bounds @ [low, high]: Bounds) -> impl Iterator<Item = &[(T, Point)]> {
        let [least, most] = self.bounds;
        let is_apart = high.x < least.x || high.y < least.y || low.x > most.x || low.y > most.y;
        let runs = self.squares.runs(bounds).take(if is_apart { 0 } else { usize::MAX });
        runs.map(|run| &self.items[self.starts[run.start] as usize..self.starts[run.end] as usize])
    }

    /// Slices that between them hold every item within `radius` of `centre`, and some more.
    #[inline]
    pub fn rows_near(&self, centre: Point, radius: f64) -> impl Iterator<Item = &[(T, Point)]> {
        self.rows_within([centre - Point::new(radius, radius), centre + Point::new(radius, radius)])
    }

    /// Visits each point within `radius` of `centre`.
    #[inline]
    pub fn near(&self, centre: Point, radius: f64, mut visit: impl FnMut(T)) {
        for row in self.rows_near(centre, radius) {
            for &(item, at) in row {
                let offset = at - centre;
                if offset.dot(offset) <= radius * radius {
                    visit(item);
                }
            }
        }
    }
}

/// Boxes on a map, each filed under every square that it overlaps.
#[derive(Clone, Debug)]
pub struct LiveHash<T> {
    squares: Squares,
    /// In order of key.
    buckets: Vec<Vec<Entry<T>>>,
}

#[derive(Clone, Copy, Debug)]
struct Entry<T> {
    key: u64,
    item: T,
    /// The column and row of the first square that holds it.
    first: [u32; 2],
}

impl<T> Default for LiveHash<T> {
    fn default() -> Self {
        Self { squares: Squares::default(), buckets: Vec::new() }
    }
}

impl<T: Copy> LiveHash<T> {
    /// For a map of `width` by `height` cells, with squares of `side` cells.
    pub fn new(width: usize, height: usize, side: f64) -> Self {
        let low = Point::new(-0.5, -0.5);
        let squares = Squares::over([low, low + Point::new(width as f64, height as f64)], side);
        Self { squares, buckets: vec![Vec::new(); squares.columns * squares.rows] }
    }

    /// Adds an item under a key that no other has.
    pub fn insert(&mut self, key: u64, item: T, bounds: Bounds) {
        let entry = Entry { key, item, first: self.squares.under(bounds).map(|span| span.start as u32) };
        for square in self.squares.runs(bounds).flatten() {
            let bucket = &mut self.buckets[square];
            bucket.insert(bucket.partition_point(|other| other.key < key), entry);
        }
    }

    /// Takes out the item that was added with this key and these bounds.
    pub fn remove(&mut self, key: u64, bounds: Bounds) {
        self.squares
            .runs(bounds)
            .flatten()
            .for_each(|square| self.buckets[square].retain(|other| other.key != key));
    }

    /// Follows an item from one box to another.
    #[inline]
    pub fn shift(&mut self, key: u64, item: T, from: Bounds, to: Bounds) {
        if self.squares.under(from) != self.squares.under(to) {
            self.remove(key, from);
            self.insert(key, item, to);
        }
    }

    /// Whether `test` holds for an item that overlaps a box, or for one of some more. Each is tried at most once, in an
    /// order that owes nothing to the order of adding.
    #[inline]
    pub fn any_within<'a>(&'a self, bounds: Bounds, mut test: impl FnMut(&'a T) -> bool) -> bool {
        let [columns, rows] = self.squares.under(bounds);
        for row in rows.clone() {
            for column in columns.clone() {
                for Entry { item, first, .. } in &self.buckets[row * self.squares.columns + column] {
                    let is_first = (column == columns.start || column == first[0] as usize)
                        && (row == rows.start || row == first[1] as usize);
                    if is_first && test(item) {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Whether `test` holds for an item within `radius` of a line, or for one of some more. Each may be tried often.
    #[inline]
    pub fn any_along(&self, from: Point, to: Point, radius: f64, mut test: impl FnMut(&T) -> bool) -> bool {
        let (top, bottom) = (from.y.min(to.y), from.y.max(to.y));
        let slope = (bottom - top > 1e-9).then(|| (to.x - from.x) / (to.y - from.y));
        let [_, rows] = self.squares.under([top - radius, bottom + radius].map(|y| Point::new(0.0, y)));
        rows.clone().any(|row| {
            let edge = |row: usize| row as f64 / self.squares.per_cell + self.squares.low.y;
            let upper = if row == rows.start { top } else { (edge(row) - radius).max(top) };
            let lower = if row + 1 == rows.end { bottom } else { (edge(row + 1) + radius).min(bottom) };
            let [one, other] =
                slope.map_or([from.x, to.x], |slope| [upper, lower].map(|y| from.x + (y - from.y) * slope));
            let across = [one.min(other) - radius, one.max(other) + radius];
            let [columns, _] = self.squares.under(across.map(|x| Point::new(x, 0.0)));
            self.buckets[row * self.squares.columns..][columns]
                .iter()
                .flatten()
                .any(|entry| test(&entry.item))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_same_items_as_looking_at_all_of_them() {
        let scattered = |n: usize| Point::new((n * 37 % 101) as f64 * 0.7, (n * 53 % 89) as f64 * 0.4);
        for count in [0, 1, 5, 300] {
            let items: Vec<_> = (0..count).map(|n| (n, scattered(n))).collect();
            let buckets = SpatialHash::new(&items, 2.0);
            for query in 0..200 {
                let (centre, radius) =
                    (scattered(query * 7) * 1.3 - Point::new(9.0, 9.0), query as f64 * 0.11);
                let mut found = Vec::new();
                buckets.near(centre, radius, |item| found.push(item));
                found.sort_unstable();
                let near = items.iter().filter(|(_, at)| at.distance(centre) <= radius);
                assert_eq!(found, near.map(|(item, _)| *item).collect::<Vec<_>>());
            }
        }
    }
}
