//! The layers as soft costs for the router.

use fieldcraft_raster::Grid;

use super::Layers;
use crate::{CostMap, Layer};

impl Layers {
    /// The seen, fire, view and unexplored layers as they stand. Make it again when the version changes.
    pub fn cost_map(&self) -> CostMap {
        let any = |counts: &Grid<u16>| counts.map(|&count| f32::from(count.min(1)));
        let add = |costs: CostMap, layer, values: &Grid<f32>| {
            costs.with(layer, values).expect("each layer is the map's size and lies between 0 and 1")
        };
        let mut costs = CostMap::new(self.sight().width(), self.sight().height());
        if self.enemies().next().is_some() {
            costs = add(costs, Layer::Seen, &any(self.seen_by()));
            costs = add(costs, Layer::Fire, &any(self.fired_on_by()));
        }
        if self.explored().values().contains(&false) {
            costs = add(costs, Layer::Unexplored, &self.explored().map(|&explored| f32::from(!explored)));
        }
        if let Some(view) = self.view_layer() {
            costs = add(costs, Layer::View, view);
        }
        costs
    }
}
