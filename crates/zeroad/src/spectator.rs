//! The whole game, whatever the fog, for a recording. Nothing here reaches the player.

use std::borrow::Cow;
use std::collections::BTreeMap;

use fieldcraft_game::{Activity, Overview, Unit, UnitId};
use fieldcraft_raster::Point;

use crate::news::{Key, Spectacle};
use crate::view::{Presence, View, production, unit_of};

/// Added to the key of what the spectator sees before the player does. The rest keep the player's id.
const UNSEEN: u64 = 1 << 32;

#[derive(Debug, Default)]
pub(crate) struct Spectator {
    ids: BTreeMap<Key, UnitId>,
    units: BTreeMap<UnitId, Unit>,
    stocks: Vec<Vec<u32>>,
    shots: Vec<(UnitId, Point)>,
}

impl Spectator {
    /// `view` must have had the same turn's news.
    pub fn learn(&mut self, spectacle: Spectacle, view: &View) {
        let (news, ids) = (spectacle.entities, &mut self.ids);
        self.stocks = spectacle.stocks;
        for sighting in &news.seen {
            let fresh = || view.id_of(sighting.key).unwrap_or(UnitId(UNSEEN + u64::from(sighting.key)));
            let id = *ids.entry(sighting.key).or_insert_with(fresh);
            let mut unit = unit_of(id, sighting, &view.book, &view.land);
            if let Some(action) = sighting.making.as_ref().and_then(|making| production(making, &view.book)) {
                let before =
                    self.units.get(&id).and_then(|it| it.activity.clone()).filter(|it| it.action == action);
                unit.activity = before.or_else(|| Some(Activity::new(action, view.tick, None)));
            }
            self.units.insert(id, unit);
        }
        for &[key, x, z] in news.moved.as_chunks().0 {
            if let Some(unit) = ids.get(&(key as Key)).and_then(|id| self.units.get_mut(id)) {
                unit.position = view.land.point(x, z);
            }
        }
        for [key, amount] in news.amounts.as_chunks().0 {
            if let Some(unit) = ids.get(key).and_then(|id| self.units.get_mut(id)) {
                unit.amount = *amount;
            }
        }
        let shot = |(attacker, target): &(Key, Key)| {
            Some((*ids.get(attacker)?, self.units.get(ids.get(target)?)?.position))
        };
        self.shots = spectacle.hits.iter().filter_map(shot).collect();
        for id in news.destroyed.iter().filter_map(|key| ids.get(key)) {
            self.units.remove(id);
        }
    }

    pub fn overview(&self, view: &View) -> Overview<'_> {
        let mut overview = Overview::new(view.tick, self.units.values(), self.stocks.clone());
        overview.shots.clone_from(&self.shots);
        let mut seen = fieldcraft_game::Observation::default();
        seen.tick = view.tick;
        seen.revealed.clone_from(&view.land_changes.revealed);
        let in_sight =
            view.with_presence(Presence::InSight).filter_map(|known| self.ids.get(&known.sighting.key));
        seen.units = in_sight.filter_map(|id| self.units.get(id)).cloned().collect();
        seen.units.sort_by_key(|unit| unit.id);
        overview.views.push((view.player, Cow::Owned(seen)));
        overview
    }
}
