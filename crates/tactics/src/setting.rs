//! Owns all that a [`Ground`] borrows, for callers that have no router or layers of their own.

use fieldcraft_routes::sight::{Enemy, Layers, SightMap};
use fieldcraft_routes::{CostMap, Layer, Personality, Router};
use fieldcraft_terrain::Analysis;

use crate::Ground;
use crate::error::{Result, check_range};

const MAX_ENEMIES: f64 = 4096.0;

/// An analysed map with its router and the known enemies.
#[derive(Clone, Debug)]
pub struct Setting {
    analysis: Analysis,
    router: Router,
    layers: Layers,
    /// `None` if all ground is equally quick.
    speeds: Option<CostMap>,
}

impl Setting {
    /// Prepares routes and sight over `analysis`, with up to 4,096 `enemies`. Routes are the quickest.
    pub fn new(analysis: Analysis, enemies: &[Enemy]) -> Result<Self> {
        check_range("the number of enemies", enemies.len() as f64, 0.0, MAX_ENEMIES)?;
        let mut layers = Layers::new(SightMap::of(&analysis));
        for (id, &enemy) in (0..).zip(enemies) {
            layers.set_enemy(id, enemy)?;
        }
        Ok(Self { router: Router::new(analysis.passable()), speeds: speeds(&analysis), analysis, layers })
    }

    /// The ground to ask questions of, or to draw.
    pub fn ground(&self) -> Ground<'_> {
        let ground = Ground::new(&self.analysis, &self.router, &self.layers);
        self.speeds.as_ref().map_or(ground, |speeds| ground.with_costs(speeds, Personality::DIRECT))
    }
}

fn speeds(analysis: &Analysis) -> Option<CostMap> {
    let (map, profile) = (analysis.map(), analysis.profile());
    let is_slow =
        |kind: &String| profile.ground(kind).is_ok_and(|ground| ground.speed > 0.0 && ground.speed < 1.0);
    let has_slopes = profile.slope.is_some() && map.heights().is_some();
    (has_slopes || map.kind_names().iter().any(is_slow)).then(|| {
        let speeds = analysis.trafficability().speed.map(|&speed| if speed > 0.0 { speed } else { 1.0 });
        CostMap::new(map.width(), map.height()).with(Layer::Speed, &speeds).expect("speeds are shares of 1")
    })
}
