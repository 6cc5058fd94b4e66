//! Finds what is near a point, in time that depends on how much is near and not on how much there is.

use crate::Point;

/// The most buckets for each item, so that filling costs no more on a large map than on a small one.
const BUCKETS_PER_ITEM: f64 = 4.0;

/// Items sorted by the square that holds them. The squares of a row are adjacent in memory.
#[derive(Clone, Debug, Default)]
pub struct SpatialHash<T = usize> {
    low: Point,
    high: Point,
    per_cell: f64,
    columns: usize,
    rows: usize,
    starts: Vec<u32>,
    items: Vec<(T, Point)>,
}

impl<T: Copy + Default> SpatialHash<T> {
    /// Sorts `items` into squares whose side is at least `side` cells.
    pub fn new(items: &[(T, Point)], side: f64) -> Self {
        let Some(&(_, first)) = items.first() else { return Self::default() };
        let (low, high) = items.iter().fold((first, first), |(low, high), (_, at)| {
            (Point::new(low.x.min(at.x), low.y.min(at.y)), Point::new(high.x.max(at.x), high.y.max(at.y)))
        });
        let size = high - low;
        let most_across = (items.len() as f64 * BUCKETS_PER_ITEM).sqrt();
        let per_cell = 1.0 / side.max(size.x.max(size.y) / most_across).max(1e-9);
        let (columns, rows) = ((size.x * per_cell) as usize + 1, (size.y * per_cell) as usize + 1);
        let starts = vec![0; columns * rows + 1];
        let mut buckets = Self { low, high, per_cell, columns, rows, starts, items: items.to_vec() };
        let slot = |buckets: &Self, at: Point| buckets.row(at.y) * columns + buckets.column(at.x);
        for &(_, at) in items {
            let slot = slot(&buckets, at);
            buckets.starts[slot] += 1;
        }
        let mut total = 0;
        for start in &mut buckets.starts {
            total += *start;
            *start = total;
        }
        for &item in items.iter().rev() {
            let slot = slot(&buckets, item.1);
            buckets.starts[slot] -= 1;
            buckets.items[buckets.starts[slot] as usize] = item;
        }
        buckets
    }

    #[inline]
    fn column(&self, x: f64) -> usize {
        (((x - self.low.x) * self.per_cell) as usize).min(self.columns - 1)
    }

    #[inline]
    fn row(&self, y: f64) -> usize {
        (((y - self.low.y) * self.per_cell) as usize).min(self.rows - 1)
    }

    /// Slices that between them hold every item within `radius` of `centre`, and some more.
    #[inline]
    pub fn rows_near(&self, centre: Point, radius: f64) -> impl Iterator<Item = &[(T, Point)]> {
        let (low, high) = (centre - Point::new(radius, radius), centre + Point::new(radius, radius));
        let apart = high.x < self.low.x || high.y < self.low.y || low.x > self.high.x || low.y > self.high.y;
        let (rows, left, right) = if apart || self.items.is_empty() {
            (0..0, 0, 0)
        } else {
            (self.row(low.y)..self.row(high.y) + 1, self.column(low.x), self.column(high.x))
        };
        rows.map(move |row| {
            let [first, last] =
                [left, right + 1].map(|column| self.starts[row * self.columns + column] as usize);
            &self.items[first..last]
        })
    }

    /// Visits each item within `radius` of `centre`.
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
