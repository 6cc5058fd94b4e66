//! A triangle seen from above, and what it does to points, segments and polygons.

use fieldcraft_raster::Point;

/// Its corners turn so that their cross product is positive.
#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub corners: [Point; 3],
    pub heights: [f64; 3],
}

impl Triangle {
    pub fn side(&self, index: usize) -> [Point; 2] {
        [self.corners[index], self.corners[(index + 1) % 3]]
    }

    pub fn twice_area(&self) -> f64 {
        (self.corners[1] - self.corners[0]).cross(self.corners[2] - self.corners[0])
    }

    /// How far inside the line of one side a point lies.
    pub fn depth(&self, side: usize, at: Point) -> f64 {
        let [from, to] = self.side(side);
        (to - from).direction().cross(at - from)
    }

    /// How far inside it a point lies. Outside, that is under 0.
    pub fn least_depth(&self, at: Point) -> f64 {
        (0..3).map(|side| self.depth(side, at)).fold(f64::INFINITY, f64::min)
    }

    /// Outside the triangle, the height of a point of its rim near by.
    pub fn height_at(&self, at: Point) -> f64 {
        let weights =
            [1, 2, 0].map(|side| self.side(side)).map(|[from, to]| (to - from).cross(at - from).max(0.0));
        weights.iter().zip(self.heights).map(|(weight, height)| weight * height).sum::<f64>()
            / weights.iter().sum::<f64>()
    }

    /// The least and the greatest corner of its bounds.
    pub fn bounds(&self) -> [Point; 2] {
        bounds_of(self.corners)
    }

    /// The part of a segment that is within `margin` of it.
    pub fn part_of(&self, segment: [Point; 2], margin: f64) -> Option<[Point; 2]> {
        let [low, high] = self.bounds();
        // A sharp corner would reach far beyond the margin.
        let within =
            part_within(segment, (low + high) * 0.5, (high - low) * 0.5 + Point::new(margin, margin))?;
        (0..3).try_fold(within, |part, side| part_where(part, |at| self.depth(side, at) + margin))
    }

    /// Adds to `rest` what is left of a convex `polygon` more than `margin` outside it, in convex pieces.
    pub fn take_from(&self, mut polygon: Vec<Point>, margin: f64, rest: &mut Vec<Vec<Point>>) {
        for side in 0..3 {
            let depth = |at: &Point| self.depth(side, *at) + margin;
            let between = |a: &Point, b: &Point, share: f64| *a + (*b - *a) * share;
            rest.extend(Some(clip(&polygon, |at| -depth(at), between)).filter(|outside| outside.len() >= 3));
            polygon = clip(&polygon, depth, between);
        }
    }
}

pub(super) fn bounds_of(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    Point::bounds(points).unwrap_or([f64::INFINITY, f64::NEG_INFINITY].map(|far| Point::new(far, far)))
}

/// The part of a convex polygon where the linear function `keep` is at least 0 (Sutherland and Hodgman).
pub(super) fn clip<T: Copy>(
    polygon: &[T],
    keep: impl Fn(&T) -> f64,
    between: impl Fn(&T, &T, f64) -> T,
) -> Vec<T> {
    let mut kept = Vec::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (here, there) = (keep(from), keep(to));
        kept.extend((here >= 0.0).then_some(*from));
        kept.extend((here * there < 0.0).then(|| between(from, to, here / (here - there))));
    }
    kept
}

fn part_where([from, to]: [Point; 2], keep: impl Fn(Point) -> f64) -> Option<[Point; 2]> {
    let (here, there) = (keep(from), keep(to));
    let end =
        |at: Point, value: f64| if value >= 0.0 { at } else { from + (to - from) * (here / (here - there)) };
    (here >= 0.0 || there >= 0.0).then(|| [end(from, here), end(to, there)])
}

/// The part of a segment in the box that reaches `half` from `centre`.
pub(super) fn part_within(segment: [Point; 2], centre: Point, half: Point) -> Option<[Point; 2]> {
    [-1.0, 1.0].into_iter().try_fold(segment, |part, sign| {
        let part = part_where(part, |at| half.x - sign * (at.x - centre.x))?;
        part_where(part, |at| half.y - sign * (at.y - centre.y))
    })
}
