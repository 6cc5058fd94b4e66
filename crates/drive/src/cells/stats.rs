//! A kind's numbers in whole cells and ticks, and distances between cells.

use fieldcraft_game::{Kind, Tick};
use fieldcraft_raster::Cell;

/// The longest duration that is told apart from for ever, so that sums of durations cannot overflow.
const LONGEST: Tick = 100_000;
/// The longest range that is used, in cells.
const FARTHEST: f64 = 64.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stats {
    /// 0 for what never moves.
    pub move_time: Tick,
    pub strike_time: Tick,
    /// 0 for what has no weapon.
    pub damage: i32,
    /// The square of the longest distance between centres at which it hits.
    pub range_squared: i32,
    /// How far it hits along a row or column.
    pub range: i32,
    pub full_health: i32,
    /// Its cost in all resources together.
    pub worth: f32,
}

impl Stats {
    pub fn of(kind: &Kind, mode: Option<usize>) -> Self {
        let speed = kind.speed_in(mode);
        let mut stats = Self {
            move_time: if speed > 0.0 { (speed.recip().round() as Tick).clamp(1, LONGEST) } else { 0 },
            full_health: kind.hit_points.clamp(1, LONGEST) as i32,
            worth: kind.cost.iter().map(|&amount| amount as f32).sum::<f32>().max(1.0),
            ..Self::default()
        };
        if let Some(weapon) = kind.weapon_in(mode) {
            let range = weapon.range.min(FARTHEST) + 1.0;
            stats.strike_time = weapon.delay.clamp(1, LONGEST);
            stats.damage = weapon.mean_damage().min(LONGEST.into()) as i32;
            stats.range_squared = (range * range + 1e-6) as i32;
            stats.range = range as i32;
        }
        stats
    }

    #[inline]
    pub fn is_mobile(&self) -> bool {
        self.move_time > 0
    }

    #[inline]
    pub fn is_armed(&self) -> bool {
        self.damage > 0
    }

    /// Whether it can hit `there` from `here`.
    #[inline]
    pub fn reaches(&self, here: Cell, there: Cell) -> bool {
        squared_distance(here, there) <= self.range_squared
    }
}

#[inline]
pub(super) fn squared_distance(a: Cell, b: Cell) -> i32 {
    (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)
}

#[inline]
pub(super) fn manhattan(a: Cell, b: Cell) -> i32 {
    (a.x - b.x).abs() + (a.y - b.y).abs()
}

/// The four cells beside `cell`. Unlike `Cell::neighbours4`, this is cheap even in an unoptimised build.
#[inline]
pub(super) fn sides(Cell { x, y }: Cell) -> [Cell; 4] {
    [Cell { x, y: y - 1 }, Cell { x: x + 1, y }, Cell { x, y: y + 1 }, Cell { x: x - 1, y }]
}

/// Every cell within `radius` steps of `centre` on open ground.
pub(super) fn diamond(centre: Cell, radius: i32) -> impl Iterator<Item = Cell> {
    (-radius..=radius).flat_map(move |dy| {
        let half_width = radius - dy.abs();
        (-half_width..=half_width).map(move |dx| centre.offset(dx, dy))
    })
}
