//! Where building has failed of late.

use fieldcraft_game::{KindId, Tick};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::world::situation::Situation;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BadSites {
    /// Sites at which a builder failed, and when.
    sites: Vec<(Point, Tick)>,
    /// Points near which there was no site for a kind, and when.
    areas: Vec<(KindId, Point, Tick)>,
}

impl BadSites {
    pub fn add(&mut self, situation: &Situation, site: Point) {
        self.forget_old(situation);
        self.sites.push((site, situation.tick));
    }

    pub fn add_area(&mut self, situation: &Situation, kind: KindId, near: Point) {
        self.areas.push((kind, near, situation.tick));
    }

    pub fn forget_areas(&mut self) {
        self.areas.clear();
    }

    pub fn forget_old(&mut self, situation: &Situation) {
        self.sites.retain(|&(_, then)| !situation.has_passed(situation.doctrine.building.shun_beats, then));
        self.areas.retain(|&(.., then)| !situation.has_passed(situation.doctrine.building.shun_beats, then));
    }

    pub(super) fn any_within(&self, point: Point, radius: f64) -> bool {
        self.sites.iter().any(|(site, _)| site.distance(point) <= radius)
    }

    /// Whether no site for `kind` was found when it was wanted within `radius` of `point`.
    pub fn bars(&self, kind: KindId, point: Point, radius: f64) -> bool {
        self.areas.iter().any(|&(barred, near, _)| barred == kind && near.distance(point) <= radius)
    }
}
