//! Soft constraints: layers over the map, and the weights that a query gives them.

mod rates;
mod weighed;

use std::fmt;
use std::sync::Arc;

use fieldcraft_raster::{Cell, Grid, Rect};
use fieldcraft_terrain::Analysis;
use serde::{Deserialize, Serialize};

pub(crate) use self::rates::Rates;
use crate::bits::lowest_bits;
use crate::blocks::{Layout, SIDE};
use crate::error::{check_fit, check_range};
use crate::route::trace_walk;
use crate::{Route, RouteError};

/// One of the things that a [`CostMap`] knows about each cell. Values run from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// The share of its full speed that the unit keeps; 1 until set. Less than 0.001 counts as 0.001.
    Speed,
    /// How surely an enemy sees the cell; 0 until set.
    Seen,
    /// How surely an enemy can hit the cell; 0 until set.
    Fire,
    /// How much of its surroundings the unit sees from the cell; 1 until set.
    View,
    /// 1 where the ground is unexplored; 0 until set.
    Unexplored,
}

impl Layer {
    fn name(self) -> &'static str {
        match self {
            Self::Speed => "speed",
            Self::Seen => "seen",
            Self::Fire => "fire",
            Self::View => "view",
            Self::Unexplored => "unexplored",
        }
    }
}

/// How many extra cells a unit would walk to avoid one cell of each hazard.
///
/// A step costs its length times
/// `1 + slow × (1 / Speed − 1) + seen × Seen + fire × Fire + blind × (1 − View) + unexplored × Unexplored`.
/// Each weight runs from 0 to 1,000,000.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Personality {
    /// The weight of time lost on slow ground: 1 finds the quickest route, and 0 the shortest.
    pub slow: f64,
    /// The weight of being seen.
    pub seen: f64,
    /// The weight of being under fire.
    pub fire: f64,
    /// The weight of seeing nothing.
    pub blind: f64,
    /// The weight of unexplored ground.
    pub unexplored: f64,
}

impl Default for Personality {
    fn default() -> Self {
        Self::DIRECT
    }
}

impl Personality {
    /// Takes the quickest route, whoever is watching.
    pub const DIRECT: Self = Self { slow: 1.0, seen: 0.0, fire: 0.0, blind: 0.0, unexplored: 0.0 };
    /// Goes far to keep out of fire, and some way to keep out of sight and on known ground.
    pub const CAUTIOUS: Self = Self { seen: 1.0, fire: 8.0, unexplored: 0.5, ..Self::DIRECT };
    /// Wants to see without being seen.
    pub const SCOUT: Self = Self { seen: 6.0, fire: 4.0, blind: 1.0, ..Self::DIRECT };
    /// The built-in personalities and their names.
    pub const NAMED: &[(&str, Self)] =
        &[("direct", Self::DIRECT), ("cautious", Self::CAUTIOUS), ("scout", Self::SCOUT)];

    /// The built-in personality of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, found)| found)
    }

    /// Refuses a weight that is negative, NaN or too large.
    pub fn check(&self) -> Result<(), RouteError> {
        check_range("weight of slow ground", self.slow)?;
        check_range("weight of being seen", self.seen)?;
        check_range("weight of fire", self.fire)?;
        check_range("weight of blindness", self.blind)?;
        check_range("weight of unexplored ground", self.unexplored)
    }
}

/// What a route puts a unit through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measures {
    /// The time taken at a full speed of one cell per unit of time, links included.
    pub time: f64,
    /// Cells walked in an enemy's sight.
    pub exposure: f64,
    /// Cells walked under fire.
    pub under_fire: f64,
    /// The weighted total that a query makes small.
    pub cost: f64,
}

/// A hazard at its worst. Hazards are kept in 255ths, so that a cell takes eight bytes.
const FULL: f32 = 255.0;
const LEAST_SPEED: f32 = 0.001;

/// Everything that makes one cell dearer than open ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(crate) struct Hazards {
    /// Extra time for each cell walked.
    pub delay: f32,
    pub seen: u8,
    pub fire: u8,
    pub blind: u8,
    pub unexplored: u8,
}

impl Hazards {
    /// All of it as one word, which is quick to compare.
    #[inline]
    fn bits(&self) -> u64 {
        let levels = u32::from_le_bytes([self.seen, self.fire, self.blind, self.unexplored]);
        u64::from(self.delay.to_bits()) | u64::from(levels) << 32
    }
}

/// The layers that soft constraints weigh. Clones share their storage, and walls are no part of it.
#[derive(Clone)]
pub struct CostMap {
    hazards: Arc<Grid<Hazards>>,
    /// No less than the greatest value of each hazard anywhere.
    worst: Hazards,
    /// For each layer that is set and each block, the cells with each bit of their grade set.
    /// Cells of one grade cost about the same.
    grades: [Option<Arc<[[u64; GRADE_BITS]]>>; LAYERS],
    summaries: Arc<[Summary]>,
    layout: Layout,
}

/// What is true of a whole block. Each mask has a bit for each layer.
#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    hazardous: u8,
    /// The hazardous layers that differ from cell to cell.
    uneven: u8,
    top_left: Hazards,
}

const LAYERS: usize = Layer::Unexplored as usize + 1;
const GRADE_BITS: usize = 3;

fn grade_of_level(level: u8) -> u8 {
    level.div_ceil(85)
}

/// Grade 0 is no delay at all. The others double in width.
fn grade_of_delay(delay: f32) -> u8 {
    (u8::BITS - ((delay * 8.0 + 0.999) as u8).leading_zeros()).min(7) as u8
}

impl fmt::Debug for CostMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CostMap({} by {})", self.hazards.width(), self.hazards.height())
    }
}

impl CostMap {
    /// Ground that is fast, hidden, safe, open and explored everywhere.
    pub fn new(width: usize, height: usize) -> Self {
        let hazards = Arc::new(Grid::filled(width, height, Hazards::default()));
        let layout = Layout::of(&hazards);
        let summaries = vec![Summary::default(); layout.count()].into();
        Self { hazards, worst: Hazards::default(), grades: Default::default(), summaries, layout }
    }

    /// The [`Layer::Speed`] of an analysed map, or `None` if all its open ground is crossed at full speed.
    pub fn speeds_of(analysis: &Analysis) -> Option<Grid<f32>> {
        analysis.has_slow_ground().then(|| analysis.speeds(analysis.map().bounds()))
    }

    /// Replaces one layer. Values over 1 count as 1.
    pub fn with(mut self, layer: Layer, values: &Grid<f32>) -> Result<Self, RouteError> {
        check_fit(values, self.size())?;
        // With the whole layer replaced, so is its worst.
        let Hazards { delay, seen, fire, blind, unexplored } = &mut self.worst;
        match layer {
            Layer::Speed => *delay = 0.0,
            Layer::Seen => *seen = 0,
            Layer::Fire => *fire = 0,
            Layer::View => *blind = 0,
            Layer::Unexplored => *unexplored = 0,
        }
        self.set(layer, Cell::new(0, 0), values)?;
        Ok(self)
    }

    /// Replaces the part of one layer from `top_left` on, in time that follows the size of `values`.
    pub fn set(&mut self, layer: Layer, top_left: Cell, values: &Grid<f32>) -> Result<(), RouteError> {
        let area = Rect { x: top_left.x, y: top_left.y, ..values.bounds() };
        if area.is_empty() {
            return Ok(());
        }
        if area.intersection(self.hazards.bounds()) != area {
            let ([width, height], at) = (self.size(), top_left.centre());
            return Err(RouteError::OffMap { what: "part of a layer from", at, width, height });
        }
        if let Some(index) = values.values().iter().position(|value| value.is_nan() || *value < 0.0) {
            let at =
                top_left.offset((index % values.width()) as i32, (index / values.width()) as i32).centre();
            return Err(RouteError::BadLayer { layer: layer.name(), at, value: values.values()[index] });
        }
        let level = |value: f32| (value * FULL + 0.5) as u8;
        let delay = |speed: f32| 1.0 / speed.clamp(LEAST_SPEED, 1.0) - 1.0;
        let part = (layer, area, values);
        match layer {
            Layer::Speed => self.paint(part, |cell| &mut cell.delay, delay, grade_of_delay),
            Layer::Seen => self.paint(part, |cell| &mut cell.seen, level, grade_of_level),
            Layer::Fire => self.paint(part, |cell| &mut cell.fire, level, grade_of_level),
            Layer::View => self.paint(part, |cell| &mut cell.blind, |view| level(1.0 - view), grade_of_level),
            Layer::Unexplored => self.paint(part, |cell| &mut cell.unexplored, level, grade_of_level),
        }
        Ok(())
    }

    /// Writes one hazard into each cell of an area, and brings the grades and summaries of its blocks up to date.
    fn paint<T: Copy + Default + PartialOrd>(
        &mut self,
        (layer, area, values): (Layer, Rect, &Grid<f32>),
        field: impl Fn(&mut Hazards) -> &mut T,
        convert: impl Fn(f32) -> T,
        grade: impl Fn(T) -> u8,
    ) {
        let (hazards, mut worst) = (Arc::make_mut(&mut self.hazards), *field(&mut self.worst));
        for (row, y) in area.rows().enumerate() {
            for (cell, &value) in hazards.row_mut(y)[area.columns()].iter_mut().zip(values.row(row)) {
                let hazard = convert(value);
                *field(cell) = hazard;
                worst = if hazard > worst { hazard } else { worst };
            }
        }
        *field(&mut self.worst) = worst;

        let (layout, bit) = (self.layout, 1 << layer as u8);
        let grades =
            self.grades[layer as usize].get_or_insert_with(|| vec![[0; GRADE_BITS]; layout.count()].into());
        let (grades, summaries) = (Arc::make_mut(grades), Arc::make_mut(&mut self.summaries));
        let read = |mut cell: Hazards| *field(&mut cell);
        for block in layout.under(area) {
            let corner = layout.top_left(block);
            let cells = Rect::new(corner.x, corner.y, SIDE, SIDE).intersection(hazards.bounds());
            let (first, mut is_even, mut planes) = (read(hazards[corner]), true, [0; GRADE_BITS]);
            for (row, y) in cells.rows().enumerate() {
                let mut run = [0; SIDE as usize];
                for (graded, &cell) in run.iter_mut().zip(&hazards.row(y)[cells.columns()]) {
                    (*graded, is_even) = (grade(read(cell)), is_even & (read(cell) == first));
                }
                for (bit, plane) in planes.iter_mut().enumerate() {
                    *plane |= lowest_bits(u64::from_le_bytes(run) >> bit) << (row * SIDE as usize);
                }
            }
            let (summary, is_hazardous) = (&mut summaries[block as usize], planes != [0; GRADE_BITS]);
            summary.top_left = hazards[corner];
            summary.hazardous = summary.hazardous & !bit | if is_hazardous { bit } else { 0 };
            summary.uneven = summary.uneven & !bit | if is_hazardous && !is_even { bit } else { 0 };
            grades[block as usize] = planes;
        }
    }

    /// Adds up the layers along `route`.
    pub fn measure(&self, route: &Route, personality: Personality) -> Measures {
        let weights = Weights::new(personality);
        let jumps = route.jumps.iter().fold(0.0, |total, jump| total + jump.cost);
        let base = route.length + jumps;
        let mut total = Measures { time: base, cost: base, ..Measures::default() };
        for walk in route.walks() {
            trace_walk(walk, |cell, length| {
                let hazards = self.hazards_at(cell);
                total.time += length * f64::from(hazards.delay);
                total.exposure += length * f64::from(hazards.seen) / f64::from(FULL);
                total.under_fire += length * f64::from(hazards.fire) / f64::from(FULL);
                total.cost += length * f64::from(weights.surcharge(hazards));
            });
        }
        total
    }

    #[inline]
    fn hazards_at(&self, cell: Cell) -> Hazards {
        self.hazards.get(cell).copied().unwrap_or_default()
    }

    fn size(&self) -> [usize; 2] {
        [self.hazards.width(), self.hazards.height()]
    }

    pub(crate) fn check_size(&self, expected: [usize; 2]) -> Result<(), RouteError> {
        check_fit(&self.hazards, expected)
    }
}

/// A personality, scaled to multiply stored hazards.
#[derive(Clone, Copy, Debug)]
struct Weights {
    delay: f32,
    levels: [f32; 4],
}

impl Weights {
    fn new(Personality { slow, seen, fire, blind, unexplored }: Personality) -> Self {
        Self {
            delay: slow as f32,
            levels: [seen, fire, blind, unexplored].map(|weight| weight as f32 / FULL),
        }
    }

    #[inline]
    fn surcharge(&self, hazards: Hazards) -> f32 {
        let [seen, fire, blind, unexplored] = self.levels;
        self.delay * hazards.delay
            + (seen * f32::from(hazards.seen) + fire * f32::from(hazards.fire))
            + (blind * f32::from(hazards.blind) + unexplored * f32::from(hazards.unexplored))
    }
}
