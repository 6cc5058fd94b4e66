//! Mining, unloading, and whatever takes a fixed time: production, research and switching mode.

use fieldcraft_game::{Action, KindId, UnitId};
use fieldcraft_raster::Point;

use crate::arena::World;
use crate::movement::{GRAIN, snapped};
use crate::objects::Object;
use crate::rule_book::Score;

const ENDLESS: u32 = u32::MAX;
/// The gap between a building and a unit that comes out of it, in cells: one point.
const DOORSTEP: f64 = 0.125;
/// The distance between the spots tried round a building, in cells.
const DOOR_SPACING: f64 = 0.25;

impl World {
    /// Works each patch. A worker holds a slot while its activity has an end; the rest queue by when they began.
    pub fn mine(&mut self) {
        let mut miners = Vec::new();
        for (index, object) in self.objects.list.iter().enumerate() {
            if let Some(activity) = &object.unit.activity
                && let Action::Gather { deposit } = activity.action
            {
                miners.push((deposit, activity.ends.is_none(), activity.started, index));
            }
        }
        miners.sort_unstable();
        let mut spent = Vec::new();
        for queue in miners.chunk_by(|a, b| a.0 == b.0) {
            let deposit = queue[0].0;
            let patch = self.objects.index_of(deposit);
            if let Some(patch) = patch {
                let slots = self
                    .kind_of(&self.objects.list[patch])
                    .deposit
                    .as_ref()
                    .map_or(0, |deposit| deposit.slots);
                for &(.., miner) in queue.iter().take(slots as usize) {
                    self.dig(miner, patch);
                }
            }
            if patch.is_none_or(|patch| self.objects.list[patch].unit.amount == 0) {
                queue.iter().for_each(|&(.., miner)| self.objects.list[miner].unit.activity = None);
                spent.push(deposit);
            }
        }
        for deposit in spent {
            self.destroy(deposit);
        }
    }

    fn dig(&mut self, miner: usize, patch: usize) {
        let Ok([miner, patch]) = self.objects.list.get_disjoint_mut([miner, patch]) else { return };
        let (miner, patch) = (&mut miner.unit, &mut patch.unit);
        let (Some(mining), Some(activity)) = (&self.rules.kind(miner.kind).gathering, &mut miner.activity)
        else {
            return;
        };
        let time_per_mineral = mining.load_time / mining.load;
        let time_to_fill = mining.load.saturating_sub(miner.amount) * time_per_mineral;
        let ends = *activity.ends.get_or_insert(self.tick.saturating_add(time_to_fill));
        if ends.saturating_sub(self.tick + 1).is_multiple_of(time_per_mineral) && patch.amount > 0 {
            miner.amount = miner.amount.saturating_add(1);
            patch.amount -= u32::from(patch.amount != ENDLESS);
        }
        miner.activity.take_if(|_| miner.amount >= mining.load);
    }

    pub fn unload(&mut self) {
        for index in 0..self.objects.list.len() {
            let worker = &self.objects.list[index];
            let Some(owner) = worker.unit.owner.filter(|_| worker.unit.amount > 0 && worker.is_active())
            else {
                continue;
            };
            let reach = self.kind_of(worker).reach;
            let takes_load = |other: &Object| {
                self.kind_of(other).depot && other.serves(owner) && worker.gap(other) <= reach
            };
            if self.objects.any_within(worker.footprint, worker.unit.position, reach + GRAIN, takes_load) {
                let load = std::mem::take(&mut self.objects.list[index].unit.amount);
                let side = &mut self.sides[owner.0];
                side.stock = side.stock.saturating_add(load);
                if self.score == Score::Minerals {
                    side.score = side.score.saturating_add(load.into());
                }
            }
        }
    }

    /// Finishes the work that is due. A unit with no free spot to come out on tries again next tick.
    pub fn produce(&mut self) {
        let is_due = |object: &&Object| {
            let ends = object.unit.activity.as_ref().and_then(|activity| activity.ends);
            !object.unit.absent && ends.is_some_and(|ends| ends <= self.tick + 1)
        };
        let due: Vec<UnitId> = self.objects.list.iter().filter(is_due).map(|object| object.unit.id).collect();
        for id in due {
            self.finish(id);
        }
    }

    fn finish(&mut self, id: UnitId) -> Option<()> {
        let index = self.objects.index_of(id)?;
        let object = &self.objects.list[index];
        let owner = object.unit.owner?;
        match *object.action()? {
            Action::Produce { .. } if object.unit.unfinished => {
                let builder = self.objects.index_of(object.builder?)?;
                let spot = self.spot_beside(object, self.objects.list[builder].unit.kind)?;
                self.objects.put_on_map(builder, spot);
                self.objects.list[builder].unit.activity = None;
                let site = &mut self.objects.list[index];
                (site.unit.unfinished, site.builder) = (false, None);
            }
            Action::Produce { kind, .. } => {
                let spot = self.spot_beside(object, kind)?;
                self.spawn(kind, Some(owner), spot);
            }
            Action::Research { upgrade } => self.sides[owner.0].upgrades.push(upgrade),
            Action::SwitchMode { mode } => self.objects.list[index].unit.mode = mode,
            _ => return None,
        }
        let index = self.objects.index_of(id)?;
        self.objects.list[index].unit.activity = None;
        Some(())
    }

    /// The first free spot for a `kind` round `building`, clockwise from its top left corner.
    fn spot_beside(&self, building: &Object, kind: KindId) -> Option<Point> {
        let footprint = self.rules.kind(kind).footprint;
        let half = building.footprint.half_size() + footprint.half_size() + Point::new(DOORSTEP, DOORSTEP);
        let corners = crate::terrain::box_outline(building.unit.position, half);
        let side = |index: usize| {
            let (from, to) = (corners[index], corners[(index + 1) % 4]);
            let spots = (from.distance(to) / DOOR_SPACING).ceil() as u32;
            (0..spots).map(move |spot| snapped(from.towards(to, f64::from(spot) * DOOR_SPACING)))
        };
        (0..4).flat_map(side).find(|&spot| self.is_free(footprint, spot, 0.0))
    }
}
