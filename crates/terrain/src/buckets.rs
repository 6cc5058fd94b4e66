//! Finds the rectangles near a spot without looking at all of them.

use fieldcraft_raster::{Cell, Rect};

pub(crate) struct Buckets {
    bounds: Rect,
    /// A bucket's side is two to this power.
    shift: u32,
    columns: usize,
    /// Where each bucket begins in `members`, row by row, and where the last one ends.
    starts: Vec<u32>,
    /// The indices, in order, of the rectangles that overlap each bucket.
    members: Vec<u32>,
}

impl Buckets {
    /// Sorts `rects` into buckets of `side` cells, a power of two. What lies outside `bounds` is left out.
    pub fn new(bounds: Rect, side: u32, rects: &[Rect]) -> Self {
        let shift = side.ilog2();
        let [columns, rows] = [bounds.width, bounds.height].map(|length| (length >> shift) as usize + 1);
        let mut buckets = Self { bounds, shift, columns, starts: Vec::new(), members: Vec::new() };
        let under =
            |rect: Rect| buckets.under(rect).cells().map(|at| at.y as usize * columns + at.x as usize);
        let mut starts = vec![0; columns * rows + 1];
        rects.iter().for_each(|&rect| under(rect).for_each(|bucket| starts[bucket] += 1));
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        // Filling each bucket from its end leaves `starts` at its beginning.
        let mut members = vec![0; total as usize];
        for (index, &rect) in rects.iter().enumerate().rev() {
            under(rect).for_each(|bucket| {
                starts[bucket] -= 1;
                members[starts[bucket] as usize] = index as u32;
            });
        }
        (buckets.starts, buckets.members) = (starts, members);
        buckets
    }

    /// Indices among which are all the rectangles that overlap `area`. One may come several times, unless
    /// `area` is a single cell.
    #[inline]
    pub fn around(&self, area: Rect) -> impl Iterator<Item = usize> {
        let under = self.under(area);
        under.rows().flat_map(move |y| {
            let [start, end] = [under.x, under.right()].map(|x| self.starts[y * self.columns + x as usize]);
            self.members[start as usize..end as usize].iter().map(|&index| index as usize)
        })
    }

    /// The same indices in order, and each once.
    pub fn near(&self, area: Rect) -> Vec<usize> {
        let mut found: Vec<usize> = self.around(area).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The columns and rows of the buckets that `rect` overlaps.
    #[inline]
    fn under(&self, rect: Rect) -> Rect {
        let rect = rect.intersection(self.bounds);
        if rect.is_empty() {
            return rect;
        }
        let bucket =
            |x: i32, y: i32| Cell::new((x - self.bounds.x) >> self.shift, (y - self.bounds.y) >> self.shift);
        let (first, last) = (bucket(rect.x, rect.y), bucket(rect.right() - 1, rect.bottom() - 1));
        Rect::new(first.x, first.y, last.x + 1 - first.x, last.y + 1 - first.y)
    }
}
