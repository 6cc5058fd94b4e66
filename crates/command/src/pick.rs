//! Picks from lists. Of equals the first is taken, so that play is the same on every run.

use fieldcraft_game::Unit;
use fieldcraft_raster::Point;

/// The first of the items whose position is nearest to `to`, in a straight line.
pub(crate) fn nearest<T>(
    to: Point,
    items: impl Iterator<Item = T>,
    position: impl Fn(&T) -> Point,
) -> Option<T> {
    least(items, |item| position(item).distance(to))
}

/// The first of the items with the least score.
pub(crate) fn least<T>(items: impl Iterator<Item = T>, mut score: impl FnMut(&T) -> f64) -> Option<T> {
    items.map(|item| (score(&item), item)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

/// The mean of some positions.
pub(crate) fn centre_of(points: impl Iterator<Item = Point>) -> Option<Point> {
    let (sum, count) = points.fold((Point::default(), 0.0), |(sum, count), point| (sum + point, count + 1.0));
    (count > 0.0).then(|| sum * (1.0 / count))
}

/// `units`, the nearest to `point` first.
pub(crate) fn sorted_by_distance(mut units: Vec<&Unit>, point: Point) -> Vec<&Unit> {
    units.sort_by(|a, b| a.position.distance(point).total_cmp(&b.position.distance(point)));
    units
}
