//! Finds the rectangles near a spot without looking at all of them.

use fieldcraft_raster::{Cell, Grid, Rect};

/// The side of a bucket, in cells.
const SIDE: i32 = 32;

pub(super) struct Buckets {
    bounds: Rect,
    /// The indices, in order, of the rectangles that overlap each bucket.
    members: Grid<Vec<usize>>,
}

impl Buckets {
    pub fn new(bounds: Rect, rects: impl IntoIterator<Item = Rect>) -> Self {
        let [columns, rows] = [bounds.width, bounds.height].map(|side| (side / SIDE + 1) as usize);
        let mut members = Grid::filled(columns, rows, Vec::new());
        for (index, rect) in rects.into_iter().enumerate() {
            buckets_under(rect.intersection(bounds)).for_each(|bucket| members[bucket].push(index));
        }
        Self { bounds, members }
    }

    /// Indices, in order, among which are all the rectangles that hold `cell`.
    pub fn at(&self, cell: Cell) -> &[usize] {
        self.members.get(bucket_of(cell)).map_or(&[], Vec::as_slice)
    }

    /// Indices, in order, among which are all the rectangles that overlap `area`.
    pub fn near(&self, area: Rect) -> Vec<usize> {
        let buckets = buckets_under(area.intersection(self.bounds));
        let mut found: Vec<usize> = buckets.flat_map(|bucket| &self.members[bucket]).copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

fn bucket_of(cell: Cell) -> Cell {
    Cell::new(cell.x / SIDE, cell.y / SIDE)
}

fn buckets_under(rect: Rect) -> impl Iterator<Item = Cell> {
    let corners = [Cell::new(rect.x, rect.y), Cell::new(rect.right() - 1, rect.bottom() - 1)];
    Rect::around(corners.map(bucket_of)).cells()
}
