//! A game's own influence map, as a layer of cost.

use std::fmt;
use std::sync::Arc;

use fieldcraft_raster::{Cell, Grid, Point, Rect};

use crate::blocks::{Layout, SIDE, cell_at};
use crate::error::{MOST, check_finite, check_range};
use crate::route::{trace_leg, walked_legs};
use crate::{Route, RouteError};

/// Values are whole multiples of this, so sums are exact and a disc that is removed leaves nothing behind.
const GRAIN: f64 = 1.0 / (1 << 20) as f64;
/// Values are graded by their binary exponent, in this many bits.
const GRADE_BITS: usize = 5;

/// A number for each cell, such as the damage that a unit would take there. Clones share their storage until one changes.
///
/// [`Options::influence`](crate::Options::influence) makes a route pay for it. A value under 0 costs nothing.
///
/// ```
/// use fieldcraft_raster::{Grid, Point};
/// use fieldcraft_routes::{Disc, Influence, Query, Router};
///
/// let mut danger = Influence::new(60, 40)?;
/// danger.add(Disc::new(Point::new(30.0, 20.0), 8.0, 5.0))?;
/// let query = Query::new(Point::new(5.0, 20.0), Point::new(55.0, 20.0)).influence(&danger, 2.0);
/// let route = Router::new(&Grid::filled(60, 40, true)).find(&query)?.expect("the ground is open");
/// assert!(danger.along(&route) < 1.0);
/// # Ok::<(), fieldcraft_routes::RouteError>(())
/// ```
#[derive(Clone)]
pub struct Influence(Arc<Stored>);

#[derive(Clone)]
struct Stored {
    values: Grid<f64>,
    layout: Layout,
    /// For each block, what each of its cells costs, if that is the same for all.
    even: Vec<Option<f32>>,
}

/// What one unit or tower adds to an [`Influence`]. Distances are in cells, and walls do not stop it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Disc {
    /// Its middle, which may be off the map.
    pub centre: Point,
    /// Each cell whose centre is this near gets the whole amount.
    pub radius: f64,
    /// What it adds, from -1,000,000 to 1,000,000.
    pub amount: f64,
    /// Beyond the radius, the amount falls evenly to nothing over this distance.
    pub fade: f64,
}

impl Disc {
    /// A disc with a sharp edge.
    pub fn new(centre: Point, radius: f64, amount: f64) -> Self {
        Self { centre, radius, amount, fade: 0.0 }
    }

    /// The same with a [`fade`](Self::fade).
    #[must_use]
    pub fn fading(self, fade: f64) -> Self {
        Self { fade, ..self }
    }

    fn amount_at(&self, cell: Cell) -> f64 {
        let beyond = cell.centre().distance(self.centre) - self.radius;
        in_grains(self.amount * if beyond <= 0.0 { 1.0 } else { (1.0 - beyond / self.fade).max(0.0) })
    }
}

fn in_grains(value: f64) -> f64 {
    (value / GRAIN + 0.5_f64.copysign(value)) as i64 as f64 * GRAIN
}

fn cost_of(value: f64) -> f32 {
    value.clamp(0.0, MOST) as f32
}

impl fmt::Debug for Influence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Influence({} by {})", self.values().width(), self.values().height())
    }
}

impl Influence {
    /// No influence anywhere on a map of this size.
    pub fn new(width: usize, height: usize) -> Result<Self, RouteError> {
        fieldcraft_terrain::check_size(width, height).map_err(|_| RouteError::BadSize { width, height })?;
        let values = Grid::filled(width, height, 0.0);
        let layout = Layout::of(&values);
        Ok(Self(Arc::new(Stored { values, layout, even: vec![Some(0.0); layout.count()] })))
    }

    /// These `values`, to the nearest millionth. Those beyond ±1,000,000, infinity too, count as that. NaN is refused.
    pub fn from_grid(values: &Grid<f32>) -> Result<Self, RouteError> {
        if let Some(cell) = values.cells().find(|&cell| values[cell].is_nan()) {
            return Err(RouteError::BadInfluence { at: cell.centre() });
        }
        let mut influence = Self::new(values.width(), values.height())?;
        influence.change(values.bounds(), |cell| in_grains(f64::from(values[cell]).clamp(-MOST, MOST)));
        Ok(influence)
    }

    /// Adds a disc, in time that follows its area.
    pub fn add(&mut self, disc: Disc) -> Result<(), RouteError> {
        check_finite("disc's centre", disc.centre)?;
        check_range("disc's radius", disc.radius)?;
        check_range("disc's fade", disc.fade)?;
        check_range("size of the disc's amount", disc.amount.abs())?;
        let (reach, map) = (disc.radius + disc.fade, self.values().bounds());
        let on_map =
            |at: Point| Point::new(at.x.clamp(0.0, map.width.into()), at.y.clamp(0.0, map.height.into()));
        let area = Rect::around([-reach, reach].map(|by| on_map(disc.centre + Point::new(by, by)).cell()));
        self.change(area.intersection(map), |cell| disc.amount_at(cell));
        Ok(())
    }

    /// Takes away just what [`add`](Self::add) added for this disc.
    pub fn remove(&mut self, disc: Disc) -> Result<(), RouteError> {
        self.add(Disc { amount: -disc.amount, ..disc })
    }

    /// The value of each cell.
    pub fn values(&self) -> &Grid<f64> {
        &self.0.values
    }

    /// What `route` pays at a weight of 1: each cell's value times the distance walked in it.
    pub fn along(&self, route: &Route) -> f64 {
        route.walks().flat_map(walked_legs).map(|[from, to]| self.along_leg(from, to)).sum()
    }

    fn change(&mut self, area: Rect, added: impl Fn(Cell) -> f64) {
        let Stored { values, layout, even } = Arc::make_mut(&mut self.0);
        area.cells().for_each(|cell| values[cell] += added(cell));
        for block in layout.under(area) {
            let corner = layout.top_left(block);
            let mut cells = Rect::new(corner.x, corner.y, SIDE, SIDE).intersection(values.bounds()).cells();
            let first = cost_of(values[corner]);
            even[block as usize] = cells.all(|cell| cost_of(values[cell]) == first).then_some(first);
        }
    }

    #[inline]
    pub(crate) fn at(&self, cell: Cell) -> f32 {
        self.values().get(cell).copied().map_or(0.0, cost_of)
    }

    #[inline]
    pub(crate) fn all_over(&self, block: u32) -> Option<f32> {
        self.0.even[block as usize]
    }

    pub(crate) fn along_leg(&self, from: Point, to: Point) -> f64 {
        let mut total = 0.0;
        trace_leg(from, to, |cell, length| total += length * f64::from(self.at(cell)));
        total
    }

    /// Sets of a block's cells that hold every cell with a cost, and part those whose costs at `weight` differ twofold.
    pub(crate) fn grades(&self, block: u32, weight: f32) -> [u64; GRADE_BITS] {
        /// The exponent, as it is stored, of costs that all share the first grade.
        const SLIGHT: u32 = 123;
        let mut planes = [0; GRADE_BITS];
        if let Some(cost) = self.all_over(block) {
            planes[0] = if cost > 0.0 { u64::MAX } else { 0 };
            return planes;
        }
        let corner = self.0.layout.top_left(block);
        for bit in 0..u64::BITS {
            let cost = weight * self.at(cell_at(corner, bit));
            let grade =
                if cost > 0.0 { ((cost.to_bits() >> 23).saturating_sub(SLIGHT) + 1).min(31) } else { 0 };
            (0..).zip(&mut planes).for_each(|(plane, cells)| *cells |= u64::from(grade >> plane & 1) << bit);
        }
        planes
    }
}
