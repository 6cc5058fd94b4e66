//! Finds the rectangles near a spot without looking at all of them.

use fieldcraft_raster::{Bounds, Point, Rect, SpatialHash};

pub(crate) struct Buckets(SpatialHash<u32>);

#[inline]
fn corners(rect: Rect) -> Bounds {
    [(rect.x, rect.y), (rect.right() - 1, rect.bottom() - 1)].map(|(x, y)| Point::new(x.into(), y.into()))
}

impl Buckets {
    /// Sorts `rects` into buckets of at least `side` cells.
    pub fn new(side: u32, rects: &[Rect]) -> Self {
        let mut hash = SpatialHash::default();
        hash.refill(
            rects.iter().enumerate().map(|(index, &rect)| (index as u32, corners(rect))),
            side.into(),
        );
        Self(hash)
    }

    /// Indices among which are all the rectangles that overlap `area`. One may come several times, unless
    /// `area` is a single cell.
    #[inline]
    pub fn around(&self, area: Rect) -> impl Iterator<Item = usize> {
        self.0.rows_within(corners(area)).flatten().map(|&(index, _)| index as usize)
    }

    /// The same indices in order, and each once.
    pub fn near(&self, area: Rect) -> Vec<usize> {
        let mut found: Vec<usize> = self.around(area).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
