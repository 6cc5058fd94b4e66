//! Judges a group by the fire that it would walk through, whichever group of the reference it resembles.

use fieldcraft_raster::Point;
use fieldcraft_routes::Personality;

use super::align::Comparison;
use super::{Fault, Finding};
use crate::words::count;
use crate::{Ground, ResolvedGroup, Task, polyline};

/// A way may draw this many times the fire of a good one, and one weapon's range more.
const TOLERANCE: f64 = 1.25;
const STEP: f64 = 0.5;

impl Comparison<'_> {
    /// Objects if the safest way, and every way that the reference takes to the same objective, draws much less fire.
    pub fn needless_fire(&self, group: &ResolvedGroup) -> Option<Finding> {
        let (ground, way) = (self.ground, walked(group));
        let is_excessive = |good: f64| fire_along(ground, &way) > TOLERANCE * good + self.arms.range;
        let models = self.solution.resolved.groups.iter();
        let mut models = models.filter(|model| self.is_same_spot(model.objective, group.objective));
        if !is_excessive(0.0) || !models.all(|model| is_excessive(fire_along(ground, &walked(model)))) {
            return None;
        }
        let query = ground.query(way[0], polyline::end(&way), self.force.radius);
        let query = query.costs(&ground.layers.cost_map(), Personality::CAUTIOUS);
        let safest = ground.router.find(&query).ok()??.points;
        if !is_excessive(fire_along(ground, &safest)) {
            return None;
        }
        let spots = polyline::samples(&way, STEP).into_iter().map(|(_, at)| at);
        let worst = spots.rev().max_by_key(|&at| guns_on(ground, at))?;
        let what = format!(
            "The axis of {} leads under the fire of {} at {}.",
            group.name,
            count(guns_on(ground, worst).into(), "gun"),
            worst.cell()
        );
        let [cells, safe_cells] = [&way, &safest].map(|points| ground.layers.exposure(points).under_fire);
        let why = format!(
            "It walks {cells:.0} cells under fire, and another way to the same spot has {safe_cells:.0}: \
             it would take losses that gain nothing."
        );
        Some(Finding { fault: Fault::NeedlessFire, groups: vec![group.name.clone()], at: worst, what, why })
    }
}

fn walked(group: &ResolvedGroup) -> Vec<Point> {
    [&group.points[..], if group.task == Task::Seize { &group.onward } else { &[] }].concat()
}

fn guns_on(ground: &Ground, at: Point) -> u16 {
    ground.layers.fired_on_by().get(at.cell()).copied().unwrap_or(0)
}

/// The cells walked under fire, each counted once for every gun that bears on it.
fn fire_along(ground: &Ground, way: &[Point]) -> f64 {
    polyline::samples(way, STEP).iter().map(|&(_, at)| STEP * f64::from(guns_on(ground, at))).sum()
}
