//! Turns a point's taut route into a disc's.
//!
//! Each bend becomes a peg as wide as the unit, with the route as a band round the pegs. Where the band comes too near
//! another corner, that becomes a peg too, and pegs that the band leaves are dropped. Arcs are replaced by their
//! tangents, so the route is straight legs.
//!
//! Invariant: every leg returned has passed the exact test against the walls.

use fieldcraft_raster::Point;

use super::corner::Corner;
use super::funnel::{Hand, Post};
use crate::walls::{LEAST_RADIUS, TOUCH, Walls};

/// The cosine of the widest arc that one bend stands in for: a little over 45°.
const WIDEST_BEND: f64 = 0.7;
/// An arc through a tight gap is halved at most this often.
const MOST_SPLITS: u32 = 10;

/// A corner that the band goes round, or an end, with the leg that leaves it.
#[derive(Clone, Copy, Debug)]
struct Peg {
    at: Point,
    /// Positive on the right hand, negative on the left, and 0 at an end.
    radius: f64,
    /// The leg's direction, and its length between the pegs that it touches.
    heading: Point,
    length: f64,
    /// How far before and after those pegs the leg is known to be clear.
    clear: Option<[f64; 2]>,
    /// Whether one bend would stick out too far here, so that the arc is checked piece by piece.
    tight: bool,
}

fn right_of(heading: Point) -> Point {
    Point::new(-heading.y, heading.x)
}

impl Peg {
    fn new(at: Point, radius: f64) -> Self {
        Self { at, radius, heading: Point::default(), length: 0.0, clear: None, tight: false }
    }

    /// Where the band touches this peg while running along `heading`.
    fn contact(&self, heading: Point) -> Point {
        self.at - right_of(heading) * self.radius
    }

    /// From each contact to where the tangents along two headings meet.
    fn overhang(&self, arriving: Point, leaving: Point) -> f64 {
        self.radius * arriving.cross(leaving) / (1.0 + arriving.dot(leaving))
    }
}

struct Band<'a> {
    walls: &'a Walls,
    radius: f64,
    pegs: Vec<Peg>,
}

/// The disc's route, or `None` if it cannot be made to pass the walls on the same hands.
pub(super) fn inflate(walls: &Walls, ends: [Point; 2], bends: &[Post], radius: f64) -> Option<Vec<Point>> {
    let radius = radius.max(LEAST_RADIUS);
    let signed = |hand| if hand == Hand::Right { radius } else { -radius };
    let mut pegs = Vec::with_capacity(2 * bends.len() + 4);
    pegs.push(Peg::new(ends[0], 0.0));
    pegs.extend(bends.iter().map(|post| Peg::new(post.corner.point(), signed(post.hand))));
    pegs.push(Peg::new(ends[1], 0.0));
    let mut band = Band { walls, radius, pegs };
    (0..=bends.len()).for_each(|leg| band.aim(leg));
    band.settle()?;
    band.points()
}

impl Band<'_> {
    /// Lays a leg along the common tangent of its pegs.
    fn aim(&mut self, leg: usize) {
        let next = self.pegs[leg + 1];
        let peg = &mut self.pegs[leg];
        let (chord, shift) = (next.at - peg.at, next.radius - peg.radius);
        peg.length = (chord.dot(chord) - shift * shift).max(0.0).sqrt();
        peg.heading =
            (chord * peg.length - right_of(chord) * shift) * (1.0 / chord.dot(chord).max(shift * shift));
        peg.clear = None;
    }

    /// The headings into and out of a peg that is not an end.
    fn headings(&self, peg: usize) -> Option<(Point, Point)> {
        (self.pegs[peg].radius != 0.0).then(|| (self.pegs[peg - 1].heading, self.pegs[peg].heading))
    }

    /// How far the legs run past a peg to meet in one bend, or `None` at an end or where the arc needs more.
    fn overhang(&self, peg: usize) -> Option<f64> {
        let (arriving, leaving) = self.headings(peg)?;
        let peg = &self.pegs[peg];
        (!peg.tight && arriving.dot(leaving) >= WIDEST_BEND).then(|| peg.overhang(arriving, leaving))
    }

    /// The chords are asked too, because a band that turns more than half a circle seems to turn the other way.
    fn is_slack(&self, peg: usize) -> bool {
        self.headings(peg).is_some_and(|(arriving, leaving)| {
            let Peg { at, radius, .. } = self.pegs[peg];
            radius * arriving.cross(leaving) < -1e-12
                && radius * (at - self.pegs[peg - 1].at).cross(self.pegs[peg + 1].at - at) < 0.0
        })
    }

    /// Whether a leg passes between two corners that stand closer than the unit is wide.
    fn is_pinched(&self, leg: usize) -> bool {
        let (peg, next) = (&self.pegs[leg], &self.pegs[leg + 1]);
        peg.radius * next.radius < 0.0 && peg.at.distance(next.at) < 2.0 * (self.radius - TOUCH)
    }

    /// Adds and drops pegs until every leg is clear.
    fn settle(&mut self) -> Option<()> {
        let span: f64 = self.pegs.iter().map(|peg| peg.length).sum();
        let mut changes_left = 64 + 4 * (self.pegs.len() + span as usize);
        let mut leg = 0;
        // A leg can be blocked at its end by a corner that belongs to a later leg. It waits until those have settled.
        let mut waiting = None;
        loop {
            if leg + 1 == self.pegs.len() {
                let Some(blocked) = waiting.take() else { return Some(()) };
                leg = self.unblock(blocked)?;
            } else if self.is_slack(leg + 1) {
                self.pegs.remove(leg + 1);
                self.aim(leg);
                leg = leg.saturating_sub(1);
            } else if self.is_pinched(leg) {
                return None;
            } else if self.check(leg) {
                leg += 1;
                continue;
            } else if let Some(peg) = self.intruder(leg, 0.0) {
                leg = self.insert(leg, peg);
            } else {
                waiting = waiting.or(Some(leg));
                leg += 1;
                continue;
            }
            waiting = waiting.filter(|&blocked| blocked < leg);
            changes_left = changes_left.checked_sub(1)?;
        }
    }

    /// Returns the first leg that has to be looked at again.
    fn insert(&mut self, leg: usize, peg: Peg) -> usize {
        self.pegs.insert(leg + 1, peg);
        self.aim(leg);
        self.aim(leg + 1);
        leg.saturating_sub(1)
    }

    /// For a leg that is blocked only at or beyond its contacts. Returns the first leg to look at again.
    fn unblock(&mut self, leg: usize) -> Option<usize> {
        if self.overhang(leg).is_some() || self.overhang(leg + 1).is_some() {
            self.pegs[leg].tight = true;
            self.pegs[leg + 1].tight = true;
            return Some(leg.saturating_sub(1));
        }
        let peg = self.intruder(leg, self.radius)?;
        Some(self.insert(leg, peg))
    }

    fn check(&mut self, leg: usize) -> bool {
        let needed = [leg, leg + 1].map(|peg| self.overhang(peg).unwrap_or(0.0));
        let peg = &mut self.pegs[leg];
        if peg.clear.is_some_and(|clear| clear[0] >= needed[0] && clear[1] >= needed[1]) {
            return true;
        }
        let start = peg.contact(peg.heading);
        let (from, to) = (start - peg.heading * needed[0], start + peg.heading * (peg.length + needed[1]));
        peg.clear = self.walls.is_clear(from, to, self.radius).then_some(needed);
        peg.clear.is_some()
    }

    /// Of the corners too near a leg, up to `beyond` past its contacts, the nearest to the line between its pegs.
    /// That line passes every wall on the proper hand, and still does when it is bent to this corner.
    fn intruder(&self, leg: usize, beyond: f64) -> Option<Peg> {
        let (peg, next) = (&self.pegs[leg], &self.pegs[leg + 1]);
        let (start, chord) = (peg.contact(peg.heading), next.at - peg.at);
        let mut best: Option<(f64, Peg)> = None;
        // A little wider than the unit, for a corner that touches the chord with its wall across the leg.
        let reach = self.radius + LEAST_RADIUS;
        self.walls.for_each_corner_near(start, start + peg.heading * peg.length, reach, |at| {
            let (ahead, aside) = ((at - start).dot(peg.heading), peg.heading.cross(at - start));
            let past = (-ahead).max(ahead - peg.length).max(0.0);
            let off_chord = chord.cross(at - peg.at);
            if past > beyond + TOUCH
                || at == peg.at
                || at == next.at
                || best.is_some_and(|(least, _)| off_chord.abs() >= least)
            {
                return;
            }
            let corner = Corner::at(at);
            let wall_side = || corner.into_lone_wall(&self.walls.rows).map_or(0.0, |wall| chord.cross(wall));
            let hand = if off_chord.abs() > TOUCH { off_chord } else { wall_side() }.signum();
            let squared_gap = aside * aside + past * past;
            let too_near = squared_gap < (self.radius - TOUCH).powi(2);
            if too_near || (hand * aside < 0.0 && squared_gap < reach * reach) {
                best = Some((off_chord.abs(), Peg::new(at, self.radius * hand)));
            }
        });
        best.map(|(_, peg)| peg)
    }

    fn points(&self) -> Option<Vec<Point>> {
        let mut points = Vec::with_capacity(self.pegs.len() + 8);
        for (index, peg) in self.pegs.iter().enumerate() {
            match (self.headings(index), self.overhang(index)) {
                (None, _) => points.push(peg.at),
                (Some((arriving, _)), Some(overhang)) => {
                    points.push(peg.contact(arriving) + arriving * overhang)
                }
                (Some((arriving, leaving)), None) => self.round(peg, arriving, leaving, 0, &mut points)?,
            }
        }
        Some(points)
    }

    /// Adds the bends of an arc, splitting it until they are clear.
    fn round(
        &self,
        peg: &Peg,
        arriving: Point,
        leaving: Point,
        splits: u32,
        points: &mut Vec<Point>,
    ) -> Option<()> {
        let mut between = (arriving + leaving).direction();
        if arriving.dot(leaving) >= WIDEST_BEND {
            let bend = peg.contact(arriving) + arriving * peg.overhang(arriving, leaving);
            let is_clear = |heading| self.walls.is_clear(peg.contact(heading), bend, self.radius);
            if is_clear(arriving) && is_clear(leaving) {
                points.push(bend);
                return Some(());
            }
            between = self.heading_through_gap(peg, arriving, leaving, bend).unwrap_or(between);
        }
        (splits < MOST_SPLITS).then_some(())?;
        self.round(peg, arriving, between, splits + 1, points)?;
        self.round(peg, between, leaving, splits + 1, points)
    }

    /// The heading at which an arc passes the nearest corner opposite. A gap that just fits allows no other.
    fn heading_through_gap(&self, peg: &Peg, arriving: Point, leaving: Point, bend: Point) -> Option<Point> {
        let mut best: Option<(f64, Point)> = None;
        self.walls.for_each_corner_near(bend, bend, 2.0 * self.radius, |at| {
            let (gap, hand) = (peg.at.distance(at), peg.radius.signum());
            let heading = right_of((at - peg.at).direction()) * hand;
            let within = hand * arriving.cross(heading) > TOUCH && hand * heading.cross(leaving) > TOUCH;
            if within && best.is_none_or(|(least, _)| gap < least) {
                best = Some((gap, heading));
            }
        });
        best.map(|(_, heading)| heading)
    }
}
