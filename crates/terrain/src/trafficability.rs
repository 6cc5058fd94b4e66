//! The combined obstacle overlay: how each cell of a map hinders the units of one profile.
//!
//! Terrain kind, slope, objects, fog, the unit's radius and the force's frontage each give a class, and the
//! worst one wins. Whether a cell is passable depends only on the map within `Mover::reach` of it.

use fieldcraft_raster::{Cell, Grid, Rect, squared_distance};
use serde::Serialize;

use crate::{Ground, Map, Object, Profile, TerrainError, check_size};

/// How much ground hinders movement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Going {
    /// No hindrance.
    Unrestricted,
    /// Passable, but slow, damaging or too narrow for the force's frontage.
    Restricted,
    /// Impassable.
    SeverelyRestricted,
}

/// The combined obstacle overlay for one profile.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trafficability {
    /// Each cell's class.
    pub going: Grid<Going>,
    /// The share of full speed in each cell; 0 exactly where it is impassable.
    pub speed: Grid<f32>,
    /// The hit points lost in crossing each cell.
    pub damage: Grid<f32>,
}

/// Works out how `profile` fares on each cell of `map`.
pub fn trafficability(map: &Map, profile: &Profile) -> Result<Trafficability, TerrainError> {
    check_size(map.width(), map.height())?;
    profile.check()?;
    Ok(Mover::new(map, profile, &grounds(map, profile)?).overlay())
}

/// A profile applied to a map.
pub(crate) struct Mover<'a> {
    map: &'a Map,
    profile: &'a Profile,
    /// Indexed by the map's kinds.
    grounds: &'a [Ground],
}

/// How `profile` fares on each of the map's kinds.
pub(crate) fn grounds(map: &Map, profile: &Profile) -> Result<Vec<Ground>, TerrainError> {
    map.kind_names().iter().map(|kind| profile.ground(kind)).collect()
}

impl<'a> Mover<'a> {
    pub(crate) fn new(map: &'a Map, profile: &'a Profile, grounds: &'a [Ground]) -> Self {
        Self { map, profile, grounds }
    }

    /// How many cells away a closed cell can still keep the unit out.
    pub(crate) fn reach(profile: &Profile) -> i32 {
        (profile.radius - 0.5).ceil() as i32
    }

    /// Whether the unit can stand on each cell of `area`, which must lie on the map.
    pub(crate) fn passable(&self, area: Rect) -> Grid<bool> {
        self.passable_among(self.map.objects().map(|(_, object)| object), area)
    }

    /// As [`Self::passable`], if `objects` were the map's only ones.
    pub(crate) fn passable_among(&self, objects: impl Iterator<Item = &'a Object>, area: Rect) -> Grid<bool> {
        let reach = Self::reach(self.profile);
        if reach == 0 || area.is_empty() {
            return self.open(objects, area);
        }
        let around = area.grown(reach).intersection(self.map.bounds());
        let inner = Rect { x: area.x - around.x, y: area.y - around.y, ..area };
        room_for_disc(&self.open(objects, around), self.profile.radius).crop(inner)
    }

    /// Whether a point can stand on each cell of `area`.
    pub(crate) fn open(&self, objects: impl Iterator<Item = &'a Object>, area: Rect) -> Grid<bool> {
        let mut open = self.open_terrain(area);
        for object in objects.filter(|object| object.blocks() && !self.profile.flies) {
            let part = object.rect.intersection(area);
            let local = Rect { x: part.x - area.x, y: part.y - area.y, ..part };
            local.rows().for_each(|y| open.row_mut(y)[local.columns()].fill(false));
        }
        open
    }

    /// Whether a point could stand on each cell of `area` if there were no objects.
    pub(crate) fn open_terrain(&self, area: Rect) -> Grid<bool> {
        let mut open = Grid::filled(area.width as usize, area.height as usize, true);
        let impassable = |&(_, ground): &(u8, &Ground)| ground.speed == 0.0;
        // A pass for each kind vectorises, where a table look-up would not.
        for (kind, _) in (0..=u8::MAX).zip(self.grounds).filter(impassable) {
            for (row, y) in area.rows().enumerate() {
                let kinds = &self.map.kinds().row(y)[area.columns()];
                open.row_mut(row).iter_mut().zip(kinds).for_each(|(open, &found)| *open &= found != kind);
            }
        }
        if let Some(unknown) = self.map.unknown() {
            let unknown = unknown.crop(area);
            open.values_mut().iter_mut().zip(unknown.values()).for_each(|(open, &unknown)| *open &= !unknown);
        }
        if self.profile.slope.is_some() && self.map.heights().is_some() {
            for (open, cell) in open.values_mut().iter_mut().zip(area.cells()) {
                *open = *open && self.slope_factor(cell) > 0.0;
            }
        }
        open
    }

    fn slope_factor(&self, cell: Cell) -> f64 {
        let (Some(slope), Some(heights)) = (self.profile.slope, self.map.heights()) else { return 1.0 };
        let beside = cell.neighbours4().into_iter().filter_map(|next| heights.get(next));
        // Compared as f32, so that a step of exactly the limit passes.
        match beside.map(|height| (height - heights[cell]).abs()).fold(0.0, f32::max) {
            rise if rise > slope.limit as f32 => 0.0,
            rise if rise > slope.restricted as f32 => slope.speed,
            _ => 1.0,
        }
    }

    /// The share of full speed on a passable cell.
    #[inline]
    pub(crate) fn speed(&self, cell: Cell) -> f32 {
        let ground = self.grounds[usize::from(self.map.kinds()[cell])];
        ((ground.speed * self.slope_factor(cell)) as f32).max(f32::MIN_POSITIVE)
    }

    pub(crate) fn overlay(&self) -> Trafficability {
        let (width, height) = (self.map.width(), self.map.height());
        let passable = self.passable(self.map.bounds());
        let speed = Grid::from_fn(width, height, |cell| if passable[cell] { self.speed(cell) } else { 0.0 });
        let damage = self.map.kinds().map(|&kind| self.grounds[usize::from(kind)].damage as f32);
        let wide = self.wide_enough();
        let going = Grid::from_fn(width, height, |cell| {
            if !passable[cell] {
                Going::SeverelyRestricted
            } else if speed[cell] < 1.0 || damage[cell] > 0.0 || wide.as_ref().is_some_and(|wide| !wide[cell])
            {
                Going::Restricted
            } else {
                Going::Unrestricted
            }
        });
        Trafficability { going, speed, damage }
    }

    /// The cells that the force can cover without narrowing its front, if it is wider than a cell.
    fn wide_enough(&self) -> Option<Grid<bool>> {
        let half = self.profile.frontage / 2.0;
        (half > 0.5).then(|| {
            let objects = self.map.objects().map(|(_, object)| object);
            let centres = room_for_disc(&self.open(objects, self.map.bounds()), half);
            // Reaching as far as the corner of a square keeps the corners of rooms unrestricted.
            let corner = 2.0 * (half - 0.5).ceil().powi(2);
            squared_distance(&centres).map(|&squared| f64::from(squared) <= corner)
        })
    }
}

/// The cells on which a disc can be centred without overlapping a closed cell or the outside.
fn room_for_disc(open: &Grid<bool>, radius: f64) -> Grid<bool> {
    // A closed cell `rows` rows away shuts out the cells fewer than `shadows[rows]` columns away.
    let shadows: Vec<usize> = (0..)
        .map(|rows| (f64::from(rows) - 0.5).max(0.0))
        .take_while(|&gap| gap < radius)
        .map(|gap| ((radius * radius - gap * gap).sqrt() + 0.5).ceil() as usize)
        .collect();
    let gaps = rows_to_closed(open);
    let mut room = open.clone();
    for y in 0..open.height() {
        let (gaps, room) = (gaps.row(y), room.row_mut(y));
        let mut sweep = |columns: &mut dyn Iterator<Item = usize>| {
            let mut shadow = shadows[0];
            for x in columns {
                shadow =
                    shadow.saturating_sub(1).max(shadows.get(usize::from(gaps[x])).copied().unwrap_or(0));
                room[x] &= shadow == 0;
            }
        };
        sweep(&mut (0..open.width()));
        sweep(&mut (0..open.width()).rev());
    }
    room
}

/// The number of rows from each cell to the nearest closed one in its column, or to the outside.
fn rows_to_closed(open: &Grid<bool>) -> Grid<u16> {
    let mut gaps = open.map(|&open| if open { u16::MAX } else { 0 });
    let mut sweep = |rows: &mut dyn Iterator<Item = usize>| {
        let mut last = vec![0; open.width()];
        for y in rows {
            for (gap, last) in gaps.row_mut(y).iter_mut().zip(&mut last) {
                *gap = (*gap).min(*last + 1);
                *last = *gap;
            }
        }
    };
    sweep(&mut (0..open.height()));
    sweep(&mut (0..open.height()).rev());
    gaps
}
