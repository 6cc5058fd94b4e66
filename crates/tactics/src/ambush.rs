//! Ambush funnels: where the enemy must leave a narrow passage into the fire of units already deployed.
//!
//! Invariant: every post is open ground on the far side, with range and a line of sight to the mouth.

use std::collections::BTreeSet;
use std::fmt;

use fieldcraft_raster::{Cell, Point};
use fieldcraft_routes::march::Force;
use fieldcraft_terrain::{Chokepoint, ChokepointId, PlaceKind};
use serde::{Deserialize, Serialize};

use crate::error::{Result, TacticsError, check_range};
use crate::formation::spaced;
use crate::words::{compass, count};
use crate::{Avenue, Ground, polyline};

/// One place to lie in wait.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ambush {
    /// The chokepoint that the enemy comes through.
    pub chokepoint: ChokepointId,
    /// Its centre: the mouth that every post can hit.
    pub centre: Point,
    /// Where to stand, one unit to a post, best first.
    pub posts: Vec<Point>,
    /// Whether the posts cannot be seen from the approach. If none is hidden, those in view are given.
    pub hidden: bool,
    /// Posts for each enemy that fits in the mouth.
    pub advantage: f64,
    /// The advantage, less for posts in view, for a passage easily avoided and for one the enemy gets to first.
    pub score: f64,
    /// Why it is a good place, as a sentence.
    pub reason: String,
}

impl fmt::Display for Ambush {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Chokepoint {} at {}, score {:.1}: {}",
            self.chokepoint, self.centre, self.score, self.reason
        )
    }
}

/// Posts that the enemy can see coming are worth this share of hidden ones.
const IN_VIEW_WORTH: f64 = 0.5;

/// An ambush nearer to the enemy's start than to his objective is worth less, down to this share.
const LEAST_FORWARD_WORTH: f64 = 0.25;

/// The approach is checked for a view of the posts at this many points.
const APPROACH_SAMPLES: usize = 12;

/// Ranks the chokepoints on an enemy's `avenues` as ambushes for `force`, whose weapons have `range`.
///
/// The way into a corridor is no funnel, since those who wait inside are as cramped as the enemy.
pub fn ambushes(ground: &Ground, avenues: &[Avenue], force: &Force, range: f64) -> Result<Vec<Ambush>> {
    best_ambushes(ground, avenues, force, range, usize::MAX)
}

/// The first `most` of [`ambushes`]. Posts are not sought at a chokepoint that could not be among them.
pub(crate) fn best_ambushes(
    ground: &Ground,
    avenues: &[Avenue],
    force: &Force,
    range: f64,
    most: usize,
) -> Result<Vec<Ambush>> {
    check(force, range)?;
    let (mut funnels, mut done) = (Vec::new(), BTreeSet::new());
    for avenue in avenues {
        let passed = avenue.chokepoints.iter().filter_map(|&id| ground.analysis.chokepoint(id));
        let fresh = passed.filter(|at| !leads_into_corridor(ground, avenue, at) && done.insert(at.id));
        funnels.extend(fresh.map(|chokepoint| Funnel::new(chokepoint, avenue, avenues)));
    }
    let mut funnels: Vec<(usize, Funnel)> = funnels.into_iter().enumerate().collect();
    let ceiling = |funnel: &Funnel| advantage(force.units as usize, funnel.chokepoint, force) * funnel.worth;
    funnels.sort_by(|a, b| ceiling(&b.1).total_cmp(&ceiling(&a.1)));
    let mut best: Vec<(usize, Ambush)> = Vec::new();
    for (order, funnel) in funnels {
        if best.len() == most && best.last().is_none_or(|(_, last)| last.score > ceiling(&funnel)) {
            break;
        }
        let Some(ambush) = funnel.ambush(ground, force, range) else { continue };
        let rank = best.partition_point(|(earlier, other)| (other.score, order) > (ambush.score, *earlier));
        best.insert(rank, (order, ambush));
        best.truncate(most);
    }
    Ok(best.into_iter().map(|(_, ambush)| ambush).collect())
}

/// A chokepoint on the enemy's way.
struct Funnel<'a> {
    chokepoint: &'a Chokepoint,
    avenue: &'a Avenue,
    /// How many times as long the best way round it takes.
    detour: Option<f64>,
    /// The share of its score that is left, given that detour and how soon the enemy gets there.
    worth: f64,
}

impl<'a> Funnel<'a> {
    fn new(chokepoint: &'a Chokepoint, avenue: &'a Avenue, avenues: &[Avenue]) -> Self {
        let along = polyline::nearest(&avenue.points, chokepoint.centre.centre()).along;
        let around = avenues.iter().filter(|other| !other.chokepoints.contains(&chokepoint.id));
        let detour = around.map(|other| other.time / avenue.time).reduce(f64::min);
        let worth = detour.map_or(1.0, |detour| (detour / 2.0).min(1.0))
            * (2.0 * along / avenue.length).clamp(LEAST_FORWARD_WORTH, 1.0);
        Self { chokepoint, avenue, detour, worth }
    }

    fn ambush(&self, ground: &Ground, force: &Force, range: f64) -> Option<Ambush> {
        let mut ambush = site(ground, self.chokepoint, &self.avenue.points, force, range)?;
        ambush.score *= self.worth;
        ambush.reason += &match self.detour {
            None => " Every avenue passes here.".to_owned(),
            Some(detour) if detour > 1.005 => {
                format!(" Going round takes {:.0}% longer.", 100.0 * (detour - 1.0))
            }
            Some(_) => " Another way is no slower.".to_owned(),
        };
        Some(ambush)
    }
}

fn advantage(posts: usize, chokepoint: &Chokepoint, force: &Force) -> f64 {
    posts as f64 / (chokepoint.frontage / force.spacing).max(1.0)
}

fn leads_into_corridor(ground: &Ground, avenue: &Avenue, chokepoint: &Chokepoint) -> bool {
    let step = avenue.places.windows(2).find(|step| step.iter().all(|id| chokepoint.places.contains(id)));
    step.and_then(|step| ground.analysis.place(step[1]))
        .is_some_and(|place| place.kind == PlaceKind::Corridor)
}

/// Sites an ambush at one chokepoint against an enemy who comes from `enemy`. `None` if no post can hit its mouth.
pub fn ambush_at(
    ground: &Ground,
    chokepoint: ChokepointId,
    enemy: Point,
    force: &Force,
    range: f64,
) -> Result<Option<Ambush>> {
    check(force, range)?;
    ground.check_on_map("the enemy's start", enemy)?;
    let chokepoint = find_chokepoint(ground, chokepoint)?;
    let stops = [enemy, chokepoint.centre.centre()].map(|stop| ground.footing(stop, 0.0));
    Ok(ground.through(&stops, 0.0).and_then(|approach| site(ground, chokepoint, &approach, force, range)))
}

pub(crate) fn find_chokepoint<'a>(ground: &Ground<'a>, id: ChokepointId) -> Result<&'a Chokepoint> {
    ground.analysis.chokepoint(id).ok_or_else(|| {
        let known = count(ground.analysis.chokepoints().len(), "chokepoint");
        TacticsError::Invalid(format!("there is no chokepoint {id}; the map has {known}, counted from 0"))
    })
}

fn check(force: &Force, range: f64) -> Result<()> {
    force.check()?;
    check_range("the range", range, 0.0, 1e4)
}

/// The ambush against an enemy who walks `route` to `chokepoint`.
fn site(
    ground: &Ground,
    chokepoint: &Chokepoint,
    route: &[Point],
    force: &Force,
    range: f64,
) -> Option<Ambush> {
    let mouth = chokepoint.centre.centre();
    let along = polyline::nearest(route, mouth).along;
    // Whoever is in the mouth sees the posts that see him, so the approach ends short of it.
    let last_unwarned = (chokepoint.frontage / 2.0).max(force.spacing).max(2.0);
    let approach: Vec<Point> = (0..APPROACH_SAMPLES)
        .map(|sample| last_unwarned + 2.0 * range * sample as f64 / APPROACH_SAMPLES as f64)
        .map(|back| polyline::point_at(route, along - back))
        .collect();
    let candidates = firing_cells(ground, chokepoint, approach[0], force, range);
    let is_hidden = |post: Point| approach.iter().all(|&eye| !ground.layers.sight().can_see(eye, post));
    let mut posts = spaced(candidates.iter().copied(), force, is_hidden);
    let hidden = !posts.is_empty();
    if !hidden {
        posts = spaced(candidates.iter().copied(), force, |_| true);
    }
    let side = compass(posts.iter().fold(Point::default(), |sum, &post| sum + (post - mouth)));
    let advantage = advantage(posts.len(), chokepoint, force);
    let reason = format!(
        "{} to the {side}, {} the approach, can fire on a mouth that the enemy leaves {} abreast.",
        count(posts.len(), "post"),
        if hidden { "hidden from" } else { "in view of" },
        force.abreast(chokepoint.frontage),
    );
    let score = if hidden { advantage } else { advantage * IN_VIEW_WORTH };
    (!posts.is_empty()).then_some(Ambush {
        chokepoint: chokepoint.id,
        centre: mouth,
        posts,
        hidden,
        advantage,
        score,
        reason,
    })
}

/// The cells beyond `chokepoint`, as seen from `before`, that can hit its centre; farthest first.
fn firing_cells(
    ground: &Ground,
    chokepoint: &Chokepoint,
    before: Point,
    force: &Force,
    range: f64,
) -> Vec<Point> {
    let mouth = chokepoint.centre.centre();
    let entry = ground.place_of(before).filter(|_| chokepoint.places[0] != chokepoint.places[1]);
    let exit = entry.filter(|entry| chokepoint.places.contains(entry));
    let exit = exit.map(|entry| chokepoint.places[usize::from(chokepoint.places[0] == entry)]);
    let gate = chokepoint.ends[1].centre() - chokepoint.ends[0].centre();
    let is_beyond = |cell: Cell| match (ground.analysis.place_at(cell), exit) {
        (None, _) => false,
        (Some(place), Some(exit)) => place == exit,
        (Some(_), None) => gate.cross(cell.centre() - mouth) * gate.cross(before - mouth) < 0.0,
    };
    let mut cells = ground.layers.sight().viewshed(mouth, range);
    cells.retain(|&cell| cell != chokepoint.centre && is_beyond(cell) && ground.is_open(cell));
    cells.retain(|cell| force.radius <= 0.5 || ground.fits(cell.centre(), force.radius));
    let squared = |cell: &Cell| (cell.x - chokepoint.centre.x).pow(2) + (cell.y - chokepoint.centre.y).pow(2);
    cells.sort_unstable_by_key(|cell| (-squared(cell), *cell));
    cells.into_iter().map(Cell::centre).collect()
}
