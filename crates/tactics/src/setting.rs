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
        let speeds = CostMap::speeds_of(&analysis).map(|speeds| {
            let costs = CostMap::new(analysis.width(), analysis.height());
            costs.with(Layer::Speed, &speeds).expect("speeds are shares of 1")
        });
        Ok(Self { router: Router::of(&analysis), speeds, analysis, layers })
    }

    /// The ground to ask questions of, or to draw.
    pub fn ground(&self) -> Ground<'_> {
        let ground = Ground::new(&self.analysis, &self.router, &self.layers);
        self.speeds.as_ref().map_or(ground, |speeds| ground.with_costs(speeds, Personality::DIRECT))
    }
}
