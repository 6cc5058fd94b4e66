//! Avenues of approach: the truly different ways from one point to another.
//!
//! The place graph proposes ways through chokepoints not yet used, and the gaps beside large obstacles
//! propose those that no chokepoint marks. Each is routed, pulled taut and kept only if it is new.
//!
//! Invariant: no avenue passes the obstacles as another does, or as a splice of others does, specks aside.

mod crossings;
mod taut;

use std::collections::BTreeSet;
use std::fmt;

use fieldcraft_raster::Point;
use fieldcraft_routes::march::Force;
use fieldcraft_routes::sight::Exposure;
use fieldcraft_terrain::{ChokepointId, PlaceId};
use serde::{Deserialize, Serialize};

use crate::error::{Result, check_range};
use crate::islands::{Islands, Span};
use crate::words::{compass, count, listed};
use crate::{Echelon, Ground, polyline};
use crossings::Crossings;

/// One way to the objective. Lengths are in cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Avenue {
    /// The route, walked straight from point to point.
    pub points: Vec<Point>,
    /// The chokepoints that it passes, in order.
    pub chokepoints: Vec<ChokepointId>,
    /// The places that it leads through, in order.
    pub places: Vec<PlaceId>,
    /// How long it is.
    pub length: f64,
    /// The width of its narrowest passage.
    pub bottleneck: f64,
    /// How long the first unit takes.
    pub time: f64,
    /// How long the last unit takes, if the whole force goes this way.
    pub tail: f64,
    /// How much of it known enemies see.
    pub exposure: f64,
    /// How much of it known enemies can hit.
    pub under_fire: f64,
    /// How many units it carries side by side.
    pub abreast: u32,
    /// How many units it carries in a unit of time.
    pub flow: f64,
    /// The largest force that keeps its frontage all the way.
    pub echelon: Echelon,
    /// What sets it apart from the better ones.
    pub reason: String,
}

impl fmt::Display for Avenue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { length, time, bottleneck, abreast, reason, .. } = self;
        write!(
            f,
            "{length:.0} cells through {}, taking {time:.0}; ",
            listed("chokepoint", &self.chokepoints)
        )?;
        write!(f, "{bottleneck:.0} wide at its narrowest, so {abreast} abreast")?;
        if self.exposure + self.under_fire > 0.0 {
            write!(f, "; seen for {:.0} cells and under fire for {:.0}", self.exposure, self.under_fire)?;
        }
        write!(f, ". {reason}")
    }
}

/// The most avenues that one call can be asked for.
const MAX_AVENUES: usize = 32;

/// In ranking avenues, a cell in view counts as this many more, and so does a cell under fire.
const SEEN_WEIGHT: f64 = 0.5;
const FIRE_WEIGHT: f64 = 2.0;

/// How many proposals of each kind are tried for each avenue asked for.
const TRIES_PER_AVENUE: usize = 6;

/// A way round an obstacle in the open is an avenue only up to this many times the shortest length.
const MOST_OPEN_DETOUR: f64 = 3.0;

/// Finds up to `most` different ways for `force` from `from` to `to`, best first; none if it cannot get there.
///
/// The best is the quickest, with ground that known enemies see or hit counting for more. An end inside an
/// obstacle moves to the nearest open ground.
pub fn avenues(ground: &Ground, from: Point, to: Point, force: &Force, most: usize) -> Result<Vec<Avenue>> {
    force.check()?;
    check_range("the number of avenues", most as f64, 1.0, MAX_AVENUES as f64)?;
    ground.check_on_map("the start", from)?;
    ground.check_on_map("the objective", to)?;
    let ends = [from, to].map(|end| ground.footing(end, force.radius));
    let Some(direct) = ground.through(&ends, force.radius) else { return Ok(Vec::new()) };
    let islands = Islands::new(ground.analysis);
    let shortest = polyline::length(&direct);
    let mut search = Search { ground, force, ends, most, shortest, islands: &islands, found: Vec::new() };
    let direct = search.measure(direct)?;
    if direct.bottleneck >= force.frontage {
        search.found.push(direct);
    }
    let large = islands.without_barrier_pieces();
    search.extend(&large)?;
    if large.all().len() < islands.all().len() {
        search.extend(&islands)?;
    }
    let mut found = search.found;
    let cost =
        |way: &Avenue| way.time * force.speed + SEEN_WEIGHT * way.exposure + FIRE_WEIGHT * way.under_fire;
    found.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    for index in 0..found.len() {
        found[index].reason = reason(&found[index], &found[..index]);
    }
    Ok(found)
}

struct Search<'a> {
    ground: &'a Ground<'a>,
    force: &'a Force,
    ends: [Point; 2],
    most: usize,
    shortest: f64,
    islands: &'a Islands,
    found: Vec<Avenue>,
}

impl Search<'_> {
    /// Adds the ways that differ from those found in how they pass `islands`.
    fn extend(&mut self, islands: &Islands) -> Result<()> {
        let mut span = Span::default();
        self.found.iter().for_each(|avenue| span.add(&islands.winding(&avenue.points)));
        if !islands.all().is_empty() {
            self.through_chokepoints(islands, &mut span)?;
            self.beside_islands(islands, &mut span)?;
        }
        Ok(())
    }

    /// The longest way worth having that leads through a passage of its own.
    fn longest(&self) -> f64 {
        2.0 * self.shortest + (self.ground.analysis.width() + self.ground.analysis.height()) as f64
    }

    fn through_chokepoints(&mut self, islands: &Islands, span: &mut Span) -> Result<()> {
        let least_width = self.force.frontage.max(2.0 * self.force.radius);
        let Some(crossings) = Crossings::new(self.ground, self.ends, least_width) else { return Ok(()) };
        let mut tried = BTreeSet::new();
        let mut tries = TRIES_PER_AVENUE * self.most;
        'ranking: while self.found.len() < self.most {
            for proposal in crossings.rank(&self.found).proposals() {
                if !tried.insert(proposal.through) {
                    continue;
                }
                if tries == 0 {
                    break;
                }
                tries -= 1;
                let longest =
                    if proposal.returns { MOST_OPEN_DETOUR * self.shortest } else { self.longest() };
                // A leg between two chokepoints may leave their place. Calling at its centre prevents that.
                if self.consider(&proposal.chokepoints, longest, islands, span)?
                    || self.consider(&proposal.with_centres, longest, islands, span)?
                {
                    continue 'ranking;
                }
            }
            break;
        }
        Ok(())
    }

    fn beside_islands(&mut self, islands: &Islands, span: &mut Span) -> Result<()> {
        let places: BTreeSet<PlaceId> =
            self.found.iter().flat_map(|way| way.places.iter().copied()).collect();
        let mut stops = Vec::new();
        for island in islands.all() {
            let longest =
                if island.is_barrier_piece { self.longest() } else { MOST_OPEN_DETOUR * self.shortest };
            for &[edge, wall] in &island.gaps {
                let stop = edge.towards(wall, (edge.distance(wall) / 2.0).min(self.ground.analysis.scale()));
                let is_on_the_way =
                    self.ground.analysis.place_at(stop.cell()).is_some_and(|at| places.contains(&at));
                let least_length = self.ends[0].distance(stop) + stop.distance(self.ends[1]);
                if is_on_the_way && least_length <= longest && edge.distance(wall) >= self.force.frontage {
                    stops.push((least_length, stop, longest));
                }
            }
        }
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, stop, longest) in stops.into_iter().take(TRIES_PER_AVENUE * self.most) {
            if self.found.len() < self.most {
                self.consider(&[stop], longest, islands, span)?;
            }
        }
        Ok(())
    }

    /// Keeps the way that calls at `stops`, if it is new, wide enough and no longer than `longest`.
    fn consider(
        &mut self,
        stops: &[Point],
        longest: f64,
        islands: &Islands,
        span: &mut Span,
    ) -> Result<bool> {
        let radius = self.force.radius;
        let stops: Vec<Point> = stops.iter().map(|&stop| self.ground.footing(stop, radius)).collect();
        let stops = [&self.ends[..1], &stops, &self.ends[1..]].concat();
        let Some(points) = self.ground.through(&stops, radius) else { return Ok(false) };
        let winding = islands.winding(&points);
        if span.contains(&winding) {
            return Ok(false);
        }
        let avenue = self.measure(taut::tighten(self.ground, islands, points, radius))?;
        let is_fresh = |id| self.found.iter().all(|other| !other.chokepoints.contains(id));
        let differs_in_the_open = self.found.iter().any(|other| other.chokepoints == avenue.chokepoints);
        let is_new = self.found.is_empty() || differs_in_the_open || avenue.chokepoints.iter().any(is_fresh);
        let is_kept = is_new && avenue.length <= longest && avenue.bottleneck >= self.force.frontage;
        if is_kept {
            span.add(&winding);
            self.found.push(avenue);
        }
        Ok(is_kept)
    }

    fn measure(&self, points: Vec<Point>) -> Result<Avenue> {
        let march = self.ground.march(&points, self.force)?;
        let (places, chokepoints) = self.ground.passed(&points);
        let is_opposed = self.ground.layers.enemies().next().is_some();
        let exposure = if is_opposed { self.ground.layers.exposure(&points) } else { Exposure::default() };
        // The analysis measures a barrier of specks as one wide opening.
        let barriers = self.islands.all().iter().filter(|island| island.is_barrier_piece);
        let gaps = barriers.flat_map(|island| &island.gaps).filter(|&&gap| polyline::crosses(&points, gap));
        let bottleneck = gaps.map(|[a, b]| a.distance(*b)).fold(march.bottleneck, f64::min);
        Ok(Avenue {
            points,
            chokepoints,
            places,
            length: march.length,
            bottleneck,
            time: march.head,
            tail: march.tail.max(march.head + self.force.passing_time(bottleneck)),
            exposure: exposure.seen,
            under_fire: exposure.under_fire,
            abreast: self.force.abreast(bottleneck),
            flow: self.force.flow(bottleneck),
            echelon: Echelon::carried_by(bottleneck, self.force.spacing),
            reason: String::new(),
        })
    }
}

impl Avenue {
    /// The compass point that the last quarter of the way comes from.
    pub(crate) fn comes_from(&self) -> &'static str {
        compass(polyline::point_at(&self.points, 0.75 * self.length) - polyline::end(&self.points))
    }
}

fn reason(avenue: &Avenue, better: &[Avenue]) -> String {
    let side = avenue.comes_from();
    let Some(best) = better.first() else {
        return format!("It is the best way, and comes in from the {side}.");
    };
    let extra = 100.0 * (avenue.time / best.time.max(f64::MIN_POSITIVE) - 1.0);
    let pace = match extra {
        ..-0.5 => "is quicker than the best but more exposed".to_owned(),
        ..0.5 => "is as quick as the best".to_owned(),
        _ => format!("takes {extra:.0}% longer than the best"),
    };
    let is_shared = |id: &&ChokepointId| better.iter().any(|other| other.chokepoints.contains(id));
    let sharing = match avenue.chokepoints.iter().filter(is_shared).count() {
        shared if shared == avenue.chokepoints.len() => "passes an obstacle on the other side".to_owned(),
        0 => "shares no chokepoint with a better way".to_owned(),
        shared => format!("shares {} with better ways", count(shared, "chokepoint")),
    };
    format!("It {pace}, {sharing}, and comes in from the {side}.")
}
