//! Maps and dice. The benchmark uses them too.

use fieldcraft_raster::{Cell, Grid, Point};
use fieldcraft_routes::sight::{Enemy, Layers, SightMap};
use fieldcraft_routes::{Query, Route, Router};
use fieldcraft_tactics::{Arms, Force, Ground};
use fieldcraft_terrain::{Analysis, analyze};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

pub struct Field {
    pub analysis: Analysis,
    pub router: Router,
    pub layers: Layers,
}

impl Field {
    pub fn new(passable: &Grid<bool>) -> Self {
        Self {
            analysis: analyze(passable),
            router: Router::new(passable),
            layers: Layers::new(SightMap::new(passable)),
        }
    }

    pub fn with_enemy(mut self, enemy: Point) -> Self {
        self.layers.set_enemy(self.layers.enemies().count() as u64, Enemy::new(enemy, 12.0, 8.0)).unwrap();
        self
    }

    pub fn ground(&self) -> Ground<'_> {
        Ground::new(&self.analysis, &self.router, &self.layers)
    }

    pub fn assert_walkable(&self, points: &[Point]) {
        assert!(points.windows(2).all(|leg| self.router.is_clear(leg[0], leg[1], 0.0)), "{points:?}");
    }
}

pub fn at(x: i32, y: i32) -> Point {
    Cell::new(x, y).centre()
}

pub fn force(units: u32) -> Force {
    Force::new(units, 1.0, 2.0)
}

pub fn arms() -> Arms {
    Arms::new(8.0, 12.0)
}

/// A map with a ridge down its middle. Each pass is its first row and its width.
pub fn ridge(width: i32, height: i32, thickness: i32, passes: &[(i32, i32)]) -> Grid<bool> {
    let columns = (width - thickness) / 2..(width + thickness) / 2;
    Grid::from_fn(width as usize, height as usize, |cell| {
        !columns.contains(&cell.x) || passes.iter().any(|&(top, width)| (top..top + width).contains(&cell.y))
    })
}

/// 100 by 80, with passes of width 4, 8 and 4 about rows 10, 40 and 70 of a ridge on columns 48 to 51.
pub fn three_passes() -> Field {
    Field::new(&ridge(100, 80, 4, &[(8, 4), (36, 8), (68, 4)]))
}

/// The rows at which `points` cross the column `x`.
pub fn crossings(points: &[Point], x: f64) -> Vec<f64> {
    let legs = points.windows(2).filter(|leg| (leg[0].x < x) != (leg[1].x < x));
    legs.map(|leg| leg[0].y + (leg[1].y - leg[0].y) * (x - leg[0].x) / (leg[1].x - leg[0].x)).collect()
}

pub struct Passes {
    pub field: Field,
    pub from: Point,
    pub to: Point,
    pub widths: Vec<f64>,
    band: i32,
}

impl Passes {
    /// The index of the pass that `points` take, if they cross the ridge just once.
    pub fn taken_by(&self, points: &[Point]) -> Option<usize> {
        let rows = crossings(points, ((self.field.analysis.width() - 1) / 2) as f64);
        (rows.len() == 1).then(|| (rows[0] as i32 / self.band) as usize)
    }
}

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn roll(&mut self, range: std::ops::Range<i32>) -> i32 {
        range.start + (self.0.next_u32() % (range.end - range.start) as u32) as i32
    }

    pub fn open_cell(&mut self, passable: &Grid<bool>) -> Point {
        loop {
            let cell =
                Cell::new(self.roll(0..passable.width() as i32), self.roll(0..passable.height() as i32));
            if passable[cell] {
                return cell.centre();
            }
        }
    }

    /// Two points `apart` cells or more of walking from each other, for a unit of `radius`, and the route between.
    pub fn journey(&mut self, field: &Field, from: Option<Point>, apart: f64, radius: f64) -> Option<Route> {
        let passable = field.router.passable();
        (0..200).find_map(|_| {
            let from = from.unwrap_or_else(|| self.open_cell(passable));
            let route = field.router.find(&Query::new(from, self.open_cell(passable)).radius(radius));
            route.ok()?.filter(|route| route.length >= apart)
        })
    }

    /// A ridge with `k` passes, each in its own band of rows, and a point on either side.
    pub fn passes(&mut self, k: i32) -> Passes {
        let (width, height) = (self.roll(50..130), self.roll(64..110));
        let band = height / k;
        let passes: Vec<_> =
            (0..k).map(|pass| (pass * band + self.roll(4..band - 11), self.roll(1..7))).collect();
        let field = Field::new(&ridge(width, height, self.roll(1..16), &passes));
        let from = at(self.roll(0..15), self.roll(0..height));
        let to = at(width - self.roll(1..15), self.roll(0..height));
        Passes { field, from, to, band, widths: passes.iter().map(|pass| f64::from(pass.1)).collect() }
    }

    /// Open ground strewn with `blocks` rectangles.
    pub fn town(&mut self, side: i32, blocks: usize) -> Grid<bool> {
        let mut passable = Grid::filled(side as usize, side as usize, true);
        for _ in 0..blocks {
            let (x, y) = (self.roll(0..side), self.roll(0..side));
            let block = fieldcraft_raster::Rect::new(x, y, self.roll(1..side / 4), self.roll(1..side / 4));
            block.intersection(passable.bounds()).cells().for_each(|cell| passable[cell] = false);
        }
        passable
    }
}
