//! Ways that the grid cannot show: teleporters, ferries and one-way drops.

use std::collections::BTreeMap;

use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::RouteError;
use crate::error::{check_finite, check_range};
use crate::walls::Walls;

/// The most links that one router holds.
pub(crate) const MAX_LINKS: usize = 1024;

/// A way from one point to another that is not walked. A unit can use it while it fits at both ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Link {
    /// Where the unit enters.
    pub from: Point,
    /// Where it comes out.
    pub to: Point,
    /// What the trip is worth in cells of walking: 0 for a teleporter, the wait and the crossing for a ferry.
    pub cost: f64,
    /// Whether it also leads back.
    pub two_way: bool,
}

impl Link {
    /// A link that does not lead back, such as a drop from a cliff.
    pub fn one_way(from: Point, to: Point, cost: f64) -> Self {
        Self { from, to, cost, two_way: false }
    }

    /// A link that works in both directions.
    pub fn two_way(from: Point, to: Point, cost: f64) -> Self {
        Self { from, to, cost, two_way: true }
    }

    pub(crate) fn check(&self) -> Result<(), RouteError> {
        check_finite("link's entrance", self.from)?;
        check_finite("link's exit", self.to)?;
        check_range("link's cost", self.cost)
    }
}

/// Names one link of a router. Never reused, so a stale id finds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LinkId(pub u64);

/// One direction of a link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hop {
    pub link: LinkId,
    pub from: Point,
    pub to: Point,
    pub cost: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Links {
    pub open: BTreeMap<LinkId, Link>,
    pub issued: u64,
}

impl Links {
    /// The hops that a unit of `radius` can take.
    pub fn hops(&self, walls: &Walls, radius: f64) -> Vec<Hop> {
        let mut hops = Vec::new();
        for (&link, &Link { from, to, cost, two_way }) in &self.open {
            if walls.fits(from, radius) && walls.fits(to, radius) {
                hops.push(Hop { link, from, to, cost });
                hops.extend(two_way.then_some(Hop { link, from: to, to: from, cost }));
            }
        }
        hops
    }
}
