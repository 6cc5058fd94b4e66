//! A companion that keeps near its leader without giving it away.
//!
//! While the leader walks, the follower keeps abreast, so that the two cross an enemy's view together. While
//! the leader stands, the follower waits on hidden, explored ground within the band, if there is any.
//!
//! Invariant: it is only ever sent along walkable routes, so it neither sticks nor needs teleporting.

use std::collections::BTreeMap;

use fieldcraft_raster::{Cell, Flood, Point, Rect};
use serde::{Deserialize, Serialize};

use crate::error::{Result, check_range};
use crate::{Ground, polyline};

/// Decides where one companion should be. Ask it once for each move of the leader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Follower {
    near: f64,
    far: f64,
    leader_was: Option<Point>,
}

/// What the follower should do now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Advice {
    /// The route to walk, starting where it stands. A single point means "stay".
    pub points: Vec<Point>,
    /// Why.
    pub reason: FollowerReason,
}

/// Why a follower goes where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FollowerReason {
    /// The leader is walking, and it keeps abreast.
    Escorting,
    /// It waits, or goes to wait, on explored ground that no known enemy sees.
    Hiding,
    /// It waits in the band, where there is no such ground.
    NoCover,
    /// It is far from the leader and takes the shortest way.
    CatchingUp,
    /// No way leads to the leader, so it gets as near as it can.
    CutOff,
}

/// A cell walked in view costs this many more while the leader is unseen, and an unexplored one likewise.
const SEEN_PRICE: f64 = 12.0;
const UNEXPLORED_PRICE: f64 = 2.0;

/// An escort's station is up to this many cells beyond the near edge of the band.
const STATION_DEPTH: f64 = 1.5;

/// An escort that is this share of the band behind its station takes the shortest way.
const MOST_LAG: f64 = 0.25;

/// An escort will walk this many cells farther for each cell by which a station is farther forward.
const FORWARD_WORTH: f64 = 2.0;

/// It will walk this many cells farther to wait in the leader's own place.
const SAME_PLACE_WORTH: f64 = 4.0;

impl Follower {
    /// A follower that keeps from `near` to `far` cells of walking from its leader; `far` is at most 100.
    pub fn new(near: f64, far: f64) -> Result<Self> {
        let follower = Self { near, far, leader_was: None };
        follower.check().map(|()| follower)
    }

    fn check(&self) -> Result<()> {
        check_range("the near edge of the band", self.near, 0.0, 98.0)?;
        check_range("the far edge of the band", self.far, self.near + 2.0, 100.0)
    }

    /// Where a follower of `radius` at `me` should go, now that the leader is at `leader`.
    pub fn advise(&mut self, ground: &Ground, me: Point, leader: Point, radius: f64) -> Result<Advice> {
        self.check()?;
        check_range("the radius", radius, 0.0, 1e3)?;
        ground.check_on_map("the follower at", me)?;
        ground.check_on_map("the leader at", leader)?;
        let heading = (leader - self.leader_was.replace(leader).unwrap_or(leader)).direction();
        let moment = Moment { ground, me, leader, radius, far: self.far };
        let advice =
            if heading == Point::default() { self.wait(&moment) } else { self.escort(&moment, heading) };
        Ok(advice.unwrap_or_else(|| moment.catch_up()))
    }

    /// Follows a leader through its positions `leader`, one to a step, from `start` at `speed` cells a step.
    ///
    /// Returns the follower's position after each step.
    pub fn trail(
        &mut self,
        ground: &Ground,
        leader: &[Point],
        start: Point,
        speed: f64,
        radius: f64,
    ) -> Result<Vec<Point>> {
        check_range("the speed", speed, 1e-6, 1e6)?;
        let mut me = start;
        let step = |&leader: &Point| {
            me = polyline::point_at(&self.advise(ground, me, leader, radius)?.points, speed);
            Ok(me)
        };
        leader.iter().map(step).collect()
    }

    fn escort(&self, moment: &Moment, heading: Point) -> Option<Advice> {
        let layers = moment.ground.layers;
        let is_leader_seen = layers.seen(moment.leader.cell());
        // Once it has fallen behind, going round what the enemy sees would lose the leader.
        let gap = polyline::length(&moment.ground.leg(moment.me, moment.leader, 0.0)?);
        if gap > self.near + MOST_LAG * (self.far - self.near) + STATION_DEPTH {
            return None;
        }
        // In view it pulls ahead, to be the first out; otherwise it stays level.
        let lead = if is_leader_seen { self.near + STATION_DEPTH } else { 0.5 };
        let stations = moment.band(self.near, self.near + STATION_DEPTH).into_iter().map(|cell| {
            let behind = (lead - (cell.centre() - moment.leader).dot(heading)).max(0.0);
            let exposed =
                if layers.seen(cell) { SEEN_PRICE * if is_leader_seen { 0.2 } else { 2.0 } } else { 0.0 };
            (cell, FORWARD_WORTH * behind + exposed)
        });
        let points = moment.cheapest(&stations.collect(), if is_leader_seen { 0.0 } else { SEEN_PRICE })?;
        Some(Advice { points, reason: FollowerReason::Escorting })
    }

    fn wait(&self, moment: &Moment) -> Option<Advice> {
        let (analysis, layers) = (moment.ground.analysis, moment.ground.layers);
        let mut spots = moment.band(self.near, self.far);
        let is_safe =
            |cell: &Cell| layers.is_explored(*cell) && !layers.seen(*cell) && !layers.under_fire(*cell);
        if !spots.iter().any(is_safe) {
            // Crowding the leader is better than standing in view.
            spots.extend(moment.band(0.0, self.near).into_iter().filter(is_safe));
        }
        let reason = if spots.iter().any(is_safe) { FollowerReason::Hiding } else { FollowerReason::NoCover };
        spots.retain(|cell| reason == FollowerReason::NoCover || is_safe(cell));
        if spots.contains(&moment.me.cell()) {
            return Some(Advice { points: vec![moment.me], reason });
        }
        let home = analysis.place_at(moment.leader.cell());
        let away = |cell: Cell| if analysis.place_at(cell) == home { 0.0 } else { SAME_PLACE_WORTH };
        let points =
            moment.cheapest(&spots.into_iter().map(|cell| (cell, away(cell))).collect(), SEEN_PRICE)?;
        Some(Advice { points, reason })
    }
}

struct Moment<'a> {
    ground: &'a Ground<'a>,
    me: Point,
    leader: Point,
    radius: f64,
    far: f64,
}

impl Moment<'_> {
    fn around_leader(&self, reach: f64) -> Rect {
        Rect::of_cell(self.leader.cell())
            .grown(reach as i32 + 1)
            .intersection(self.ground.router.passable().bounds())
    }

    fn has_room(&self, cell: Cell) -> bool {
        self.ground.is_open(cell) && (self.radius <= 0.5 || self.ground.fits(cell.centre(), self.radius))
    }

    /// The cells from `least` to `most` of walking from the leader on which the follower can stand.
    fn band(&self, least: f64, most: f64) -> Vec<Cell> {
        let price = |cell| self.ground.is_open(cell).then_some(1.0);
        let within = Flood::new(self.around_leader(most), [self.leader.cell()], price)
            .take_while(|step| step.1 <= most);
        within
            .filter(|&(cell, distance)| distance >= least && self.has_room(cell))
            .map(|(cell, _)| cell)
            .collect()
    }

    /// The way to the spot whose walk and own cost add up to least, if one lies in the leader's surroundings.
    fn cheapest(&self, spots: &BTreeMap<Cell, f64>, seen_price: f64) -> Option<Vec<Point>> {
        let layers = self.ground.layers;
        let surcharge = |cell| {
            seen_price * f64::from(layers.seen(cell))
                + UNEXPLORED_PRICE * f64::from(!layers.is_explored(cell))
        };
        let price = |cell| self.has_room(cell).then(|| 1.0 + surcharge(cell));
        let mut flood = Flood::new(self.around_leader(2.0 * self.far), [self.me.cell()], price);
        let least_own = spots.values().copied().reduce(f64::min)?;
        let mut best: Option<(f64, Cell)> = None;
        for (cell, walk) in &mut flood {
            if best.is_some_and(|(cost, _)| cost <= walk + least_own) {
                break;
            }
            if let Some(own) = spots.get(&cell).filter(|&own| best.is_none_or(|(cost, _)| walk + own < cost))
            {
                best = Some((walk + own, cell));
            }
        }
        let path = [&[self.me][..], &flood.path_to(best?.1)].concat();
        let is_shortcut = |from: Point, to: Point| {
            let is_near = from.distance(to) < 2.2 && layers.seen(from.cell());
            self.ground.is_clear(from, to, self.radius)
                && (seen_price == 0.0 || is_near || layers.exposure(&[from, to]).seen == 0.0)
        };
        let mut points = polyline::pulled(&path, is_shortcut);
        // Steps of the flood are measured from the centre of its cell, which it need not go back to.
        if points.len() > 2
            && points[1].cell() == self.me.cell()
            && self.ground.is_clear(self.me, points[2], self.radius)
        {
            points.remove(1);
        }
        Some(points)
    }

    fn catch_up(&self) -> Advice {
        let query = self.ground.query(self.me, self.leader, self.radius).nearest();
        let route = self.ground.router.find(&query).ok().flatten();
        let arrives = route.as_ref().is_some_and(|route| {
            route.end().distance(self.leader) <= self.ground.clearance(self.radius) + 1.0
        });
        let mut points = vec![self.me];
        points.extend(route.into_iter().flat_map(|route| route.points));
        points.dedup();
        Advice { points, reason: if arrives { FollowerReason::CatchingUp } else { FollowerReason::CutOff } }
    }
}
