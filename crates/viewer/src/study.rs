//! The page's questions about a map: a route, avenues and ambushes, clearance, and what enemies cover.

use anyhow::{Context, ensure};
use fieldcraft::routes::sight::Enemy;
use fieldcraft::routes::{CostMap, Personality, Query};
use fieldcraft::tactics::{Force, ambushes, avenues};
use fieldcraft::{Battlefield, Point};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::packet::pack;
use crate::planes::{Planes, Sampler};

const MOST_ENEMIES: usize = 64;
const MOST_AVENUES: usize = 3;
const MOST_AMBUSHES: usize = 5;
/// In cells: the gap between units on the march, and how far a scout is taken to see.
const SPACING: f64 = 2.0;
const SCOUT_SIGHT: f64 = 12.0;

#[derive(Deserialize)]
pub struct Study {
    from: Point,
    to: Point,
    enemies: Vec<Enemy>,
    personality: Personality,
    units: u32,
    /// The weapon range that ambushes are laid for, in cells.
    range: f64,
    wants: Wants,
}

/// The parts of the answer that the page will show.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Wants {
    route: bool,
    avenues: bool,
    clearance: bool,
    cover: bool,
}

impl Study {
    pub fn answer(&self, field: &mut Battlefield) -> anyhow::Result<Vec<u8>> {
        ensure!(self.enemies.len() <= MOST_ENEMIES, "the table takes at most {MOST_ENEMIES} enemies");
        if !field.layers().enemies().map(|(_, enemy)| enemy).eq(&self.enemies) {
            field.set_enemies(&self.enemies)?;
        }
        if self.wants.route && self.personality.blind > 0.0 && field.layers().view_layer().is_none() {
            field.survey_view(SCOUT_SIGHT);
        }
        let standing = |near| field.router().nearest_fit(near, 0.0).context("no passable ground is near");
        let mut reply = json!({});
        if self.wants.route {
            let query = Query::new(standing(self.from)?, self.to).nearest();
            let analysis = field.analysis();
            let costs =
                field.costs().cloned().unwrap_or_else(|| CostMap::new(analysis.width(), analysis.height()));
            reply["route"] = self.route(field, &query.clone().costs(&costs, self.personality), &costs)?;
            reply["direct"] = self.route(field, &query, &costs)?;
        }
        if self.wants.avenues {
            let (ground, force) = (field.ground(), Force::new(self.units, 1.0, SPACING));
            let avenues = avenues(&ground, standing(self.from)?, standing(self.to)?, &force, MOST_AVENUES)?;
            let ambushes = ambushes(&ground, &avenues, &force, self.range)?;
            reply["ambushes"] = ambushes.iter().take(MOST_AMBUSHES).map(|ambush| json!(ambush)).collect();
            reply["avenues"] = json!(avenues);
        }
        Ok(pack(&reply, &self.planes(field)))
    }

    fn planes(&self, field: &Battlefield) -> Planes {
        let (analysis, layers) = (field.analysis(), field.layers());
        let (sampler, mut planes) = (Sampler::of(analysis.map()), Planes::new());
        if self.wants.cover {
            planes.push(("sight", sampler.plane(|cell| [u8::from(layers.seen(cell))])));
            planes.push(("fire", sampler.plane(|cell| [u8::from(layers.under_fire(cell))])));
        }
        if self.wants.clearance {
            planes.push(("clearance", sampler.plane(|cell| [analysis.clearance(cell).round() as u8])));
        }
        planes
    }

    fn route(&self, field: &Battlefield, query: &Query, costs: &CostMap) -> anyhow::Result<Value> {
        let Some(route) = field.router().find(query)? else { return Ok(Value::Null) };
        let mut fields = json!(route);
        fields["measures"] = json!(costs.measure(&route, self.personality));
        fields["itinerary"] = json!(route.itinerary(field.analysis()).to_string());
        Ok(fields)
    }
}
