//! The page's questions about a map: a route, avenues and ambushes, clearance, and what enemies cover.

use anyhow::{Context, ensure};
use fieldcraft::Point;
use fieldcraft::routes::sight::{Enemy, Layers, SightMap};
use fieldcraft::routes::{CostMap, Layer, Personality, Query};
use fieldcraft::tactics::{Force, Ground, ambushes, avenues};
use fieldcraft::terrain::Analysis;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::packet::pack;
use crate::planes::Sampler;
use crate::table::Table;

const MOST_ENEMIES: usize = 500;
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

/// What the enemies cover, kept between questions since a drag asks many.
pub struct Threats {
    enemies: Vec<Enemy>,
    layers: Layers,
    costs: CostMap,
}

pub fn layers(analysis: &Analysis, enemies: &[Enemy]) -> anyhow::Result<Layers> {
    let mut layers = Layers::new(SightMap::new(analysis.passable()));
    post(&mut layers, enemies)?;
    Ok(layers)
}

fn post(layers: &mut Layers, enemies: &[Enemy]) -> anyhow::Result<()> {
    ensure!(enemies.len() <= MOST_ENEMIES, "the table takes at most {MOST_ENEMIES} enemies");
    (enemies.len()..layers.enemies().count()).for_each(|id| layers.remove_enemy(id as u64));
    Ok(enemies.iter().zip(0..).try_for_each(|(&enemy, id)| layers.set_enemy(id, enemy))?)
}

impl Study {
    pub fn answer(&self, table: &mut Table) -> anyhow::Result<Vec<u8>> {
        let threats = self.threats(table)?;
        let (analysis, layers) = (table.analysis(), &threats.layers);
        let sampler = Sampler::of(analysis.map());
        let mut planes = Vec::new();
        if self.wants.cover {
            planes.push(("sight", sampler.plane(|cell| [u8::from(layers.seen(cell))])));
            planes.push(("fire", sampler.plane(|cell| [u8::from(layers.under_fire(cell))])));
        }
        if self.wants.clearance {
            planes.push(("clearance", sampler.plane(|cell| [analysis.clearance(cell).round() as u8])));
        }
        let mut reply = json!({});
        if self.wants.route {
            reply["route"] = self.route(table, &threats.costs, self.personality)?;
            reply["direct"] =
                self.route(table, &threats.costs, Personality { slow: 0.0, ..Personality::DIRECT })?;
        }
        if self.wants.avenues {
            let ground = Ground::new(analysis, table.router(), layers);
            let force = Force::new(self.units, 1.0, SPACING);
            let standing =
                |near| table.router().nearest_fit(near, 0.0).context("the map has no passable ground");
            let avenues = avenues(&ground, standing(self.from)?, standing(self.to)?, &force, MOST_AVENUES)?;
            let ambushes = ambushes(&ground, &avenues, &force, self.range)?;
            reply["ambushes"] = ambushes.iter().take(MOST_AMBUSHES).map(|ambush| json!(ambush)).collect();
            reply["avenues"] = json!(avenues);
        }
        table.threats = Some(threats);
        Ok(pack(&reply, &planes))
    }

    fn threats(&self, table: &mut Table) -> anyhow::Result<Threats> {
        let needs_survey = |layers: &Layers| self.personality.blind > 0.0 && layers.view_layer().is_none();
        let mut layers = match table.threats.take() {
            Some(kept) if kept.enemies == self.enemies && !needs_survey(&kept.layers) => return Ok(kept),
            Some(kept) => kept.layers,
            None => layers(table.analysis(), &[])?,
        };
        post(&mut layers, &self.enemies)?;
        if needs_survey(&layers) {
            layers.survey_view(SCOUT_SIGHT);
        }
        let costs = layers.cost_map().with(
            Layer::Speed,
            &table.analysis().trafficability().speed.map(|&speed| if speed > 0.0 { speed } else { 1.0 }),
        )?;
        Ok(Threats { enemies: self.enemies.clone(), layers, costs })
    }

    fn route(&self, table: &Table, costs: &CostMap, personality: Personality) -> anyhow::Result<Value> {
        let from = table.router().nearest_fit(self.from, 0.0).unwrap_or(self.from);
        let query = Query::new(from, self.to).nearest().costs(costs, personality);
        let Some(route) = table.router().find(&query)? else { return Ok(Value::Null) };
        let mut fields = json!(route);
        fields["measures"] = json!(costs.measure(&route, personality));
        fields["itinerary"] = json!(route.itinerary(table.analysis()).to_string());
        Ok(fields)
    }
}
