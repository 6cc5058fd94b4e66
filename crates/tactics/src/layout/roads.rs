//! Roads: a spanning tree on walking cost that reuses road already laid, then shortcuts across long detours.

use std::fmt;

use fieldcraft_raster::{Cell, Flood, Grid, Point};
use fieldcraft_routes::march::going;
use serde::{Deserialize, Serialize};

use super::MAX_CITIES;
use crate::error::{Result, check_range};
use crate::{Ground, polyline};

/// A road between two cities. It may run along others for part of its way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Road {
    /// The indices of the cities at its ends.
    pub cities: [usize; 2],
    /// Its bends. Between them it runs along a row, a column or a diagonal.
    pub points: Vec<Point>,
    /// Its length in cells.
    pub length: f64,
    /// How many of its cells were not road before.
    pub new_cells: usize,
    /// For a shortcut, how long the way by the other roads is.
    pub saves_detour_of: Option<f64>,
}

impl fmt::Display for Road {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cities: [from, to], length, new_cells, .. } = self;
        write!(f, "City {from} to city {to}: {length:.0} cells long with {new_cells} to pave, ")?;
        match self.saves_detour_of {
            Some(detour) => write!(f, "a shortcut for a way of {detour:.0}."),
            None => write!(f, "the cheapest way to join city {to}."),
        }
    }
}

/// Following road that is there costs this share of paving good ground.
const REUSE_PRICE: f64 = 0.5;

/// Two cities get a shortcut if the roads between them are this many times as long as it.
const MOST_DETOUR: f64 = 1.8;

/// Joins all `cities` that can reach each other.
pub fn lay_roads(ground: &Ground, cities: &[Point]) -> Result<Vec<Road>> {
    check_range("the number of cities", cities.len() as f64, 0.0, MAX_CITIES)?;
    cities.iter().try_for_each(|&city| ground.check_open("the city", city))?;
    let mut network = Network {
        ground,
        cities: cities.iter().map(|city| city.cell()).collect(),
        paved: ground.router.passable().map(|_| false),
        by_road: Grid::from_fn(cities.len(), cities.len(), |pair| {
            if pair.x == pair.y { 0.0 } else { f64::INFINITY }
        }),
        roads: Vec::new(),
    };
    let mut pairs = Vec::new();
    for (to, &end) in cities.iter().enumerate() {
        let legs = (0..to)
            .filter_map(|from| Some((polyline::length(&ground.leg(cities[from], end, 0.0)?), [from, to])));
        pairs.extend(legs);
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    for &(_, ends) in &pairs {
        if network.distance(ends).is_infinite() {
            network.lay(ends);
        }
    }
    for &(direct, ends) in &pairs {
        if network.distance(ends) > MOST_DETOUR * direct {
            network.lay(ends);
        }
    }
    Ok(network.roads)
}

struct Network<'a> {
    ground: &'a Ground<'a>,
    cities: Vec<Cell>,
    paved: Grid<bool>,
    /// The distance by road between each two cities.
    by_road: Grid<f64>,
    roads: Vec<Road>,
}

impl Network<'_> {
    fn distance(&self, [from, to]: [usize; 2]) -> f64 {
        self.by_road[Cell::new(from as i32, to as i32)]
    }

    fn lay(&mut self, [from, to]: [usize; 2]) {
        let price = |cell: Cell| {
            let paving = || 1.0 / going(self.ground.analysis, cell.centre());
            self.ground.is_open(cell).then(|| if self.paved[cell] { REUSE_PRICE } else { paving() })
        };
        let mut flood = Flood::new(self.paved.bounds(), [self.cities[from]], price);
        let Some((end, _)) = flood.find(|&(cell, _)| cell == self.cities[to]) else { return };
        let path = flood.path_to(end);
        let (length, detour) = (polyline::length(&path), self.distance([from, to]));
        let new_cells =
            path.iter().filter(|point| !std::mem::replace(&mut self.paved[point.cell()], true)).count();
        self.by_road = Grid::from_fn(self.cities.len(), self.cities.len(), |pair| {
            let (a, b) = (pair.x as usize, pair.y as usize);
            let by = |first, second| self.distance([a, first]) + length + self.distance([second, b]);
            self.by_road[pair].min(by(from, to)).min(by(to, from))
        });
        // Roads that meet between cities may have joined the two already.
        if new_cells > 0 || detour.is_infinite() {
            let (points, saves_detour_of) =
                (polyline::without_straight_corners(&path), detour.is_finite().then_some(detour));
            self.roads.push(Road { cities: [from, to], points, length, new_cells, saves_detour_of });
        }
    }
}
