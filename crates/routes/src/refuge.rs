//! The safest spot within a walk of a point.

use fieldcraft_raster::{Cell, Flood, Point, Rect};
use serde::{Deserialize, Serialize};

use crate::error::check_range;
use crate::lattice::Lattice;
use crate::walk::shortest_walk;
use crate::{Options, RouteError, Router};

/// Steps in eight directions are longer than a straight walk by at most this factor.
const ZIGZAG: f64 = 1.0824;

/// A spot to fall back to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Refuge {
    /// The spot.
    pub at: Point,
    /// What a cell's walk costs there beyond its length, as the options weigh it.
    pub hazard: f64,
    /// The length of the shortest walk to it, in cells.
    pub walk: f64,
}

impl Router {
    /// The spot within `walk` cells of walking from `from` where the costs and influences of `options` are least.
    ///
    /// Hazards up to `tolerated` count as none. Of equally safe spots it takes the cheapest to reach, so a unit that is
    /// safe stays where it is. Links are not taken. It is `None` only if the unit fits nowhere on the map.
    pub fn safest_spot(
        &self,
        from: Point,
        walk: f64,
        tolerated: f64,
        options: &Options,
    ) -> Result<Option<Refuge>, RouteError> {
        check_range("walk", walk)?;
        check_range("tolerated hazard", tolerated)?;
        options.check(&self.walls)?;
        let Some(&from) = self.standing_points("start", from, options)?.first() else { return Ok(None) };
        let (radius, rates) = (self.whole_radius(options.radius), options.rates());
        let rate = |cell: Cell| rates.as_ref().map_or(1.0, |rates| f64::from(rates.at(cell)));
        let hazard = |cell: Cell| rates.as_ref().map_or(0.0, |rates| f64::from(rates.surcharge(cell)));
        let own_cell = self.walls.free_cell_at(from).unwrap_or(from.cell());
        let here = Refuge { at: from, hazard: hazard(own_cell), walk: 0.0 };
        if here.hazard <= tolerated {
            return Ok(Some(here));
        }

        let lattice = Lattice::centred(radius);
        let window = Rect::of_cell(own_cell).grown(walk as i32 + 1).intersection(self.passable.bounds());
        let (starts, fits) = (lattice.entrances(&self.walls, from), |cell| lattice.fits(&self.walls, cell));
        let is_near = |cell: Cell| cell.centre().distance(from) <= walk;
        let mut steps = Flood::new(window, starts.iter().copied(), |cell| fits(cell).then_some(1.0));
        // A walk may hug corners that steps from centre to centre stand off from.
        let in_reach = steps.by_ref().take_while(|&(_, length)| length <= 1.25 * ZIGZAG * walk + 2.0);
        let mut spots: Vec<Cell> = in_reach.map(|(cell, _)| cell).filter(|&cell| is_near(cell)).collect();
        spots.retain(|&cell| hazard(cell) < here.hazard);
        spots.sort_unstable();

        let dearest = spots.iter().map(|&cell| rate(cell)).fold(rate(own_cell), f64::max);
        // The flood counts in whole numbers, which great rates would overflow.
        let scale = (1e7 / (dearest * (walk + 2.0))).min(1.0);
        let by_cost = Flood::new(window, starts, |cell| fits(cell).then(|| (scale * rate(cell)).max(1.0)));
        let mut spots: Vec<Cell> = by_cost
            .map(|(cell, _)| cell)
            .filter(|cell| spots.binary_search(cell).is_ok())
            .take(spots.len())
            .collect();
        spots.sort_by(|&a, &b| hazard(a).max(tolerated).total_cmp(&hazard(b).max(tolerated)));
        let refuge = spots.into_iter().find_map(|cell| {
            let length =
                shortest_walk(self, [from, cell.centre()], radius).filter(|&length| length <= walk)?;
            Some(Refuge { at: cell.centre(), hazard: hazard(cell), walk: length })
        });
        Ok(Some(refuge.unwrap_or(here)))
    }
}
