//! An analysed map: its places, edits, routes and briefings.

use fieldcraft::routes::sight::Enemy;
use fieldcraft::routes::{Personality, Query};
use fieldcraft::tactics::{Arms, BriefOptions, Force, brief};
use fieldcraft::terrain::{Analysis, Map, Profile, Settings};
use fieldcraft::{Battlefield, Point};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::{Result, grid, json, parse, told};

#[wasm_bindgen]
pub struct Field(Battlefield);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    kinds: Option<Vec<String>>,
    profile: Option<String>,
    scale: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Attack {
    from: Point,
    to: Point,
    units: Option<u32>,
    speed: Option<f64>,
    spacing: Option<f64>,
    range: Option<f64>,
}

#[wasm_bindgen]
impl Field {
    #[wasm_bindgen(constructor)]
    pub fn new(width: usize, height: usize, cells: &[u8], options: &str) -> Result<Self> {
        let options: Options = parse("analyze", options)?;
        let map = match options.kinds {
            Some(names) => Map::from_kinds(grid(width, height, cells, |kind| kind)?, names)?,
            None => Map::from_passable(&grid(width, height, cells, |cell| cell != 0)?),
        };
        let profile = options.profile.map_or_else(|| Ok(Profile::default()), |name| Profile::named(&name))?;
        let mut settings = Settings::default();
        settings.scale = options.scale;
        Ok(Self(Battlefield::new(Analysis::new(map, &profile, &settings)?)))
    }

    pub fn places(&self) -> Result<String> {
        json(&self.0.analysis().places())
    }

    pub fn chokepoints(&self) -> Result<String> {
        json(&self.0.analysis().chokepoints())
    }

    pub fn components(&self) -> usize {
        self.0.analysis().components()
    }

    pub fn place_at(&self, x: f64, y: f64) -> Option<u32> {
        self.0.analysis().place_at(Point::new(x, y).cell()).map(|place| place.0)
    }

    pub fn edit(&mut self, edit: &str) -> Result<String> {
        json(&self.0.edit(&parse("edit", edit)?)?)
    }

    pub fn set_enemies(&mut self, enemies: &str) -> Result<()> {
        Ok(self.0.set_enemies(&parse::<Vec<Enemy>>("enemies", enemies)?)?)
    }

    /// `numbers` are the start, the goal and the radius. It gives the length, 1 if the goal is reached, and the points.
    pub fn route(
        &self,
        numbers: &[f64],
        nearest: bool,
        personality: Option<String>,
    ) -> Result<Option<Vec<f64>>> {
        let &[from_x, from_y, to_x, to_y, radius] = numbers else {
            return Err("a route needs two points".into());
        };
        let name = personality.as_deref().unwrap_or("direct");
        let personality =
            Personality::named(name).ok_or_else(|| format!("there is no personality {name:?}"))?;
        let mut query = Query::new(Point::new(from_x, from_y), Point::new(to_x, to_y)).radius(radius);
        if nearest {
            query = query.nearest();
        }
        if let Some(costs) = self.0.costs() {
            query = query.costs(costs, personality);
        }
        Ok(self.0.router().find(&query)?.map(|route| {
            let points = route.points.iter().flat_map(|point| [point.x, point.y]);
            [route.length, route.reaches_goal.into()].into_iter().chain(points).collect()
        }))
    }

    pub fn brief(&self, attack: &str) -> Result<String> {
        let Attack { from, to, units, speed, spacing, range } = parse("brief", attack)?;
        let (ground, usual) = (self.0.ground(), Force::default());
        let force = ground.force(
            units.unwrap_or(usual.units),
            speed.unwrap_or(usual.speed),
            spacing.unwrap_or(usual.spacing),
        );
        let arms = range.map_or_else(Arms::default, Arms::of_range);
        told(&brief(&ground, from, to, &force, arms, &BriefOptions::default())?)
    }
}
