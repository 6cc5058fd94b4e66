//! City and road layout for empire games.

mod roads;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;

use fieldcraft_raster::{Cell, Flood, Grid, Point, Rect};
use fieldcraft_terrain::PlaceId;
use serde::{Deserialize, Serialize};

use crate::Ground;
use crate::error::{Result, TacticsError, check_range};
pub use roads::{Road, lay_roads};

/// The most cities in one layout.
const MAX_CITIES: f64 = 256.0;

/// What makes a good site. Lengths are in cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CityRules {
    /// How many cities to found, at most 256.
    pub count: usize,
    /// A city claims the yield within this walking distance, from 1 to 200.
    pub radius: f64,
    /// The least straight distance between two cities. The default is twice the radius.
    pub spacing: f64,
    /// The yield that a site loses for each cell of width in the entrances of its place. The default is 0.25.
    pub entrance_cost: f64,
    /// Cities that stand already and have claimed their ground.
    pub existing: Vec<Point>,
}

impl CityRules {
    /// Rules for `count` cities that each work `radius` cells.
    pub fn new(count: usize, radius: f64) -> Self {
        Self { count, radius, spacing: 2.0 * radius, entrance_cost: 0.25, existing: Vec::new() }
    }
}

/// A site for a city.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct City {
    /// Where.
    pub at: Point,
    /// The place that it stands in.
    pub place: PlaceId,
    /// The yield that it claims, which no better site had.
    pub claimed: f64,
    /// The total width of the entrances of its place.
    pub entrances: f64,
    /// The yield less the cost of the entrances.
    pub score: f64,
}

impl fmt::Display for City {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { at, place, claimed, entrances, .. } = self;
        write!(
            f,
            "{at} claims a yield of {claimed:.0} in place {place}, whose entrances add up to {entrances:.0} cells."
        )
    }
}

/// Sites cities one by one, best first, by the `yields` that each would claim. It stops when none would claim any.
///
/// A cell's yield counts if the cell can be walked to, or is an obstacle (a mine, a lake) beside one that can.
pub fn site_cities(ground: &Ground, yields: &Grid<f32>, rules: &CityRules) -> Result<Vec<City>> {
    check(ground, yields, rules)?;
    let mut land = Land { ground, rules, unclaimed: yields.clone() };
    let mut taken = rules.existing.clone();
    taken.iter().for_each(|city| land.claim(city.cell()));
    // Scores only fall as ground is claimed, so a site need be valued again only when it comes to the top.
    let rank = |score: f64| (score * 1024.0).round() as i64;
    let mut queue: BinaryHeap<_> =
        land.candidates().map(|city| (rank(city.score), Reverse(city.at.cell()))).collect();
    let mut cities = Vec::new();
    while cities.len() < rules.count
        && let Some((ranked, Reverse(cell))) = queue.pop()
    {
        if taken.iter().any(|other| other.distance(cell.centre()) < rules.spacing) {
            continue;
        }
        match land.value(cell) {
            Some(city) if rank(city.score) < ranked => queue.push((rank(city.score), Reverse(cell))),
            Some(city) => {
                land.claim(cell);
                taken.push(city.at);
                cities.push(city);
            }
            None => {}
        }
    }
    Ok(cities)
}

fn check(ground: &Ground, yields: &Grid<f32>, rules: &CityRules) -> Result<()> {
    check_range(
        "the number of cities",
        (rules.count.saturating_add(rules.existing.len())) as f64,
        0.0,
        MAX_CITIES,
    )?;
    check_range("the radius of a city", rules.radius, 1.0, 200.0)?;
    check_range("the spacing of cities", rules.spacing, 0.0, 1e6)?;
    check_range("the cost of an entrance", rules.entrance_cost, 0.0, 1e6)?;
    if yields.bounds() != ground.router.passable().bounds() {
        return Err(TacticsError::Invalid("the yields and the map differ in size".to_owned()));
    }
    yields
        .values()
        .iter()
        .try_for_each(|&value| check_range("a cell's yield", f64::from(value), 0.0, 1e9))?;
    rules.existing.iter().try_for_each(|&city| ground.check_on_map("the city", city))
}

struct Land<'a> {
    ground: &'a Ground<'a>,
    rules: &'a CityRules,
    unclaimed: Grid<f32>,
}

impl Land<'_> {
    /// The most open buildable cell of each block half a radius wide, which bounds the work by the map's area.
    fn candidates(&self) -> impl Iterator<Item = City> {
        let (analysis, side) = (self.ground.analysis, ((self.rules.radius / 2.0) as i32).max(1));
        let blocks = |length: usize| (length as i32 + side - 1) / side;
        Rect::new(0, 0, blocks(analysis.width()), blocks(analysis.height())).cells().filter_map(
            move |block| {
                let can_build = |&cell: &Cell| {
                    self.ground.is_open(cell) && analysis.map().buildable().is_none_or(|grid| grid[cell])
                };
                let cells = Rect::new(block.x * side, block.y * side, side, side).cells().filter(can_build);
                self.value(cells.max_by(|&a, &b| analysis.clearance(a).total_cmp(&analysis.clearance(b)))?)
            },
        )
    }

    fn worked_cells(&self, city: Cell) -> Vec<Cell> {
        let window =
            Rect::of_cell(city).grown(self.rules.radius as i32).intersection(self.unclaimed.bounds());
        let flood = Flood::new(window, [city], |cell| self.ground.is_open(cell).then_some(1.0));
        let mut cells: Vec<Cell> =
            flood.take_while(|step| step.1 <= self.rules.radius).map(|step| step.0).collect();
        let is_worked_obstacle =
            |&cell: &Cell| !self.ground.is_open(cell) && self.unclaimed.get(cell) > Some(&0.0);
        let mut obstacles: Vec<Cell> =
            cells.iter().flat_map(|cell| cell.neighbours4()).filter(is_worked_obstacle).collect();
        obstacles.sort_unstable();
        obstacles.dedup();
        cells.extend(obstacles);
        cells
    }

    fn value(&self, cell: Cell) -> Option<City> {
        let analysis = self.ground.analysis;
        let place = analysis.place(analysis.place_at(cell)?)?;
        let claimed: f64 =
            self.worked_cells(cell).into_iter().map(|cell| f64::from(self.unclaimed[cell])).sum();
        let entrances = place
            .chokepoints
            .iter()
            .filter_map(|&id| analysis.chokepoint(id))
            .fold(0.0, |sum, way_in| sum + way_in.width);
        let score = claimed - self.rules.entrance_cost * entrances;
        (claimed > 0.0).then_some(City { at: cell.centre(), place: place.id, claimed, entrances, score })
    }

    fn claim(&mut self, city: Cell) {
        for cell in self.worked_cells(city) {
            self.unclaimed[cell] = 0.0;
        }
    }
}
