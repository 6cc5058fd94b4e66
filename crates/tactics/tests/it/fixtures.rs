use fieldcraft_raster::{Cell, Grid, Point};
use fieldcraft_routes::Router;
use fieldcraft_routes::sight::{Enemy, Layers, SightMap};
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
