//! Picks the best or the nearest of some things. Ties go to the first, so that every run is the same.

use fieldcraft_game::Unit;
use fieldcraft_raster::Point;

pub(super) fn squared_distance(one: Point, other: Point) -> f64 {
    (one - other).dot(one - other)
}

pub(super) fn is_within(one: Point, other: Point, distance: f64) -> bool {
    squared_distance(one, other) <= distance * distance
}

/// The first of `items` with the least `cost`.
pub(super) fn least<T>(items: impl IntoIterator<Item = T>, mut cost: impl FnMut(&T) -> f64) -> Option<T> {
    let costed = items.into_iter().map(|item| (cost(&item), item));
    costed.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, item)| item)
}

/// The first of `items` with the greatest `worth`.
pub(super) fn most<T>(items: impl IntoIterator<Item = T>, mut worth: impl FnMut(&T) -> f64) -> Option<T> {
    least(items, |item| -worth(item))
}

pub(super) fn nearest<'a>(units: impl IntoIterator<Item = &'a Unit>, point: Point) -> Option<&'a Unit> {
    least(units, |unit| squared_distance(unit.position, point))
}
