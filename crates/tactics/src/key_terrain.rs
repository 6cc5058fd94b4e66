//! Key terrain: the fewest chokepoints that seal an area, and the weak spots of a known defence.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use fieldcraft_raster::{BestFirst, Point};
use fieldcraft_terrain::{Analysis, ChokepointId, PlaceId};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::words::{count, listed};
use crate::{Avenue, Ground, polyline};

/// The chokepoints to hold so that no threat can walk to an area.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct KeyTerrain {
    /// False if a threat is already in the area's place, so that no chokepoint can keep it out.
    pub sealed: bool,
    /// As few as possible; of equally few the narrowest in total, and of those the nearest to the area.
    pub chokepoints: Vec<ChokepointId>,
    /// Their total width in cells.
    pub width: f64,
    /// The places that they protect.
    pub places: Vec<PlaceId>,
    /// The answer as a sentence.
    pub reason: String,
}

impl fmt::Display for KeyTerrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

/// Finds the fewest chokepoints that cut the place of `protect` off from all of `threats`.
pub fn key_terrain(ground: &Ground, protect: Point, threats: &[Point]) -> Result<KeyTerrain> {
    ground.check_on_map("the point to protect", protect)?;
    threats.iter().try_for_each(|&threat| ground.check_on_map("the threat", threat))?;
    let hostile: BTreeSet<PlaceId> = threats.iter().filter_map(|&threat| ground.place_of(threat)).collect();
    let Some(home) = ground.place_of(protect).filter(|home| !hostile.contains(home)) else {
        let reason =
            format!("No chokepoint lies between {protect} and the threat, so it cannot be sealed off.");
        return Ok(KeyTerrain {
            sealed: false,
            chokepoints: Vec::new(),
            width: 0.0,
            places: Vec::new(),
            reason,
        });
    };
    let inside =
        Network { analysis: ground.analysis, flows: BTreeMap::new() }.near_side_of_cut(home, &hostile);
    let on_the_cut = |places: [PlaceId; 2]| inside.contains(&places[0]) != inside.contains(&places[1]);
    let cut = ground.analysis.chokepoints().iter().filter(|chokepoint| on_the_cut(chokepoint.places));
    let width = cut.clone().fold(0.0, |sum, chokepoint| sum + chokepoint.frontage);
    let chokepoints: Vec<ChokepointId> = cut.map(|chokepoint| chokepoint.id).collect();
    let reason = if chokepoints.is_empty() {
        format!("No threat can walk to {protect}, so nothing needs holding.")
    } else {
        let (held, sealed) = (listed("chokepoint", &chokepoints), count(inside.len(), "place"));
        format!(
            "Holding {held}, a front of {width:.0} cells, seals off {sealed} around {protect}; no fewer will do."
        )
    };
    Ok(KeyTerrain { sealed: true, chokepoints, width, places: inside.into_iter().collect(), reason })
}

/// The place graph as a flow network, in which one more chokepoint outweighs any width.
struct Network<'a> {
    analysis: &'a Analysis,
    /// From each chokepoint's first place to its second.
    flows: BTreeMap<ChokepointId, i64>,
}

#[derive(Clone, Copy)]
struct Step {
    from: PlaceId,
    through: ChokepointId,
    sign: i64,
    spare: i64,
}

impl Network<'_> {
    /// Edmonds and Karp's method: fill shortest paths until none is left.
    fn near_side_of_cut(mut self, home: PlaceId, hostile: &BTreeSet<PlaceId>) -> BTreeSet<PlaceId> {
        loop {
            let (steps, reached) = self.search(home, hostile);
            let Some(threat) = reached else { return steps.into_keys().collect() };
            let path: Vec<Step> = std::iter::successors(steps[&threat], |step| steps[&step.from]).collect();
            let amount = path.iter().map(|step| step.spare).min().unwrap_or(0);
            for step in path {
                *self.flows.entry(step.through).or_default() += step.sign * amount;
            }
        }
    }

    fn search(
        &self,
        home: PlaceId,
        hostile: &BTreeSet<PlaceId>,
    ) -> (BTreeMap<PlaceId, Option<Step>>, Option<PlaceId>) {
        let (mut steps, mut search) = (BTreeMap::from([(home, None)]), BestFirst::default());
        search.offer(home, None, 0.0, || 0);
        while let Some((from, ..)) = search.pop() {
            if hostile.contains(&from) {
                return (steps, Some(from));
            }
            let exits = self.analysis.place(from).into_iter().flat_map(|place| &place.chokepoints);
            for chokepoint in exits.filter_map(|&id| self.analysis.chokepoint(id)) {
                let [first, second] = chokepoint.places;
                let (to, sign) = if first == from { (second, 1) } else { (first, -1) };
                let capacity = (1 << 40) + (100.0 * chokepoint.frontage) as i64;
                let spare = capacity - sign * self.flows.get(&chokepoint.id).unwrap_or(&0);
                if spare > 0 && search.offer(to, None, 0.0, || steps.len()) {
                    steps.insert(to, Some(Step { from, through: chokepoint.id, sign, spare }));
                }
            }
        }
        (steps, None)
    }
}

/// How well a known defence covers one way in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct WeakSpot {
    /// The index of the avenue.
    pub avenue: usize,
    /// Its last chokepoint, if it has one.
    pub chokepoint: Option<ChokepointId>,
    /// That chokepoint's centre, or else where the avenue first comes under fire.
    pub at: Point,
    /// How many defenders can hit `at`.
    pub guns: u32,
    /// Defenders that can hit a unit, multiplied by the time for which they can, over the whole avenue.
    pub fire: f64,
    /// The answer as a sentence.
    pub reason: String,
}

impl fmt::Display for WeakSpot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

/// Ranks `avenues` by the fire that the known enemies can put on them, weakest first. Empty if none is known.
pub fn weak_spots(ground: &Ground, avenues: &[Avenue]) -> Vec<WeakSpot> {
    if ground.layers.enemies().next().is_none() {
        return Vec::new();
    }
    let mut spots: Vec<_> =
        avenues.iter().enumerate().map(|(index, way)| weak_spot(ground, index, way)).collect();
    spots.sort_by(|a, b| a.fire.total_cmp(&b.fire));
    spots
}

fn weak_spot(ground: &Ground, index: usize, avenue: &Avenue) -> WeakSpot {
    let guns_on =
        |point: Point| ground.layers.fired_on_by().get(point.cell()).map_or(0, |&guns| u32::from(guns));
    let samples = polyline::samples(&avenue.points, 0.5);
    let gun_cells = samples
        .windows(2)
        .fold(0.0, |sum, pair| sum + (pair[1].0 - pair[0].0) * f64::from(guns_on(pair[1].1)));
    let entrance = avenue.chokepoints.last().and_then(|&id| ground.analysis.chokepoint(id));
    let first_hit = samples.iter().map(|&(_, point)| point).find(|&point| guns_on(point) > 0);
    let at = entrance
        .map(|entrance| entrance.centre.centre())
        .or(first_hit)
        .unwrap_or(polyline::end(&avenue.points));
    let guns = guns_on(at);
    // Units that queue in a covered entrance stand there, on average, for half the time that all take to pass.
    let fire = gun_cells * avenue.time / avenue.length.max(1e-9)
        + f64::from(guns) * (avenue.tail - avenue.time) / 2.0;
    let covered = if guns == 0 { "no defender".to_owned() } else { count(guns as usize, "defender") };
    let reason = format!(
        "Avenue {index} enters at {at}, which {covered} can hit; a unit on it takes {fire:.0} of fire (guns times time)."
    );
    WeakSpot { avenue: index, chokepoint: entrance.map(|entrance| entrance.id), at, guns, fire, reason }
}
