//! The layers as soft costs for the router.

use fieldcraft_raster::{Cell, Grid, Rect};

use super::Layers;
use crate::{CostMap, Layer, RouteError};

fn any(counts: &Grid<u16>) -> Grid<f32> {
    counts.map(|&count| f32::from(count.min(1)))
}

fn unexplored(explored: &Grid<bool>) -> Grid<f32> {
    explored.map(|&explored| f32::from(!explored))
}

impl Layers {
    /// The seen, fire, view and unexplored layers as they stand. Make it again when the version changes.
    pub fn cost_map(&self) -> CostMap {
        let add = |costs: CostMap, layer, values: &Grid<f32>| {
            costs.with(layer, values).expect("each layer is the map's size and lies between 0 and 1")
        };
        let mut costs = CostMap::new(self.sight().width(), self.sight().height());
        if self.enemies().next().is_some() {
            costs = add(costs, Layer::Seen, &any(self.seen_by()));
            costs = add(costs, Layer::Fire, &any(self.fired_on_by()));
        }
        if self.explored().values().contains(&false) {
            costs = add(costs, Layer::Unexplored, &unexplored(self.explored()));
        }
        if let Some(view) = self.view_layer() {
            costs = add(costs, Layer::View, view);
        }
        costs
    }

    /// Brings a [`cost_map`](Self::cost_map) up to date within `area`, in time that follows its size. The view is left alone.
    pub fn update_cost_map(&self, costs: &mut CostMap, area: Rect) -> Result<(), RouteError> {
        let area = area.intersection(self.explored().bounds());
        let top_left = Cell::new(area.x, area.y);
        for (layer, counts) in [(Layer::Seen, self.seen_by()), (Layer::Fire, self.fired_on_by())] {
            costs.set(layer, top_left, &any(&counts.crop(area)))?;
        }
        costs.set(Layer::Unexplored, top_left, &unexplored(&self.explored().crop(area)))
    }
}
