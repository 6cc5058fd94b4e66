//! Where resources come from: gathering, unloading and income.

use fieldcraft_game::{Action, KindId, PlayerId, Tick, UnitId};

use crate::arena::World;
use crate::objects::Object;
use crate::rule_book::Score;
use crate::steps::{Reason, require};

pub(crate) const ENDLESS: u32 = u32::MAX;
/// Keeps ten tenths from falling just short of one.
pub(crate) const ROUNDING: f64 = 1e-9;

impl World {
    /// Checks a `Gather` step, and drops a load of another resource.
    pub fn begin_gathering(&mut self, player: PlayerId, index: usize, deposit: UnitId) -> Result<(), Reason> {
        let gatherer = &self.objects.list[index];
        let kind = self.kind_of(gatherer);
        let gathering = kind.gathering.as_ref().filter(|_| kind.deposit.is_none()).ok_or(Reason::Unable)?;
        let source = self.seen(deposit, player)?;
        let resource = self.yield_to(source, player).ok_or(Reason::BadTarget)?;
        require(gathering.rate(source.unit.kind) > 0.0, Reason::BadTarget)?;
        let is_other_load = gatherer.unit.carrying.unwrap_or(0) != resource;
        let has_room = gathering.straight_to_stock || gatherer.unit.amount < gathering.load;
        require(has_room || is_other_load, Reason::Unable)?;
        require(gatherer.gap(source) <= kind.reach, Reason::OutOfReach)?;
        let gatherer = &mut self.objects.list[index];
        if is_other_load {
            (gatherer.unit.amount, gatherer.unit.carrying) = (0, None);
        }
        if gatherer.action() != Some(&Action::Gather { deposit }) {
            gatherer.effort = None;
        }
        Ok(())
    }

    /// The resource that `player` can take from `source` as it now is.
    fn yield_to(&self, source: &Object, player: PlayerId) -> Option<usize> {
        let kind = self.kind_of(source);
        let is_ready = source.is_present() && (!kind.is_mobile() || source.is_carcass());
        let deposit = kind.deposit.as_ref()?;
        (is_ready && source.unit.owner.is_none_or(|owner| owner == player)).then_some(deposit.resource)
    }

    /// Works each deposit. A gatherer that has made an effort holds a slot; the rest queue by when they began.
    pub fn gather(&mut self) {
        let mut gatherers = Vec::new();
        for (index, object) in self.objects.actors() {
            if let Some(activity) = &object.unit.activity
                && let Action::Gather { deposit } = activity.action
            {
                gatherers.push((deposit, object.effort.is_none(), activity.started, index));
            }
        }
        gatherers.sort_unstable();
        let mut spent = Vec::new();
        for queue in gatherers.chunk_by(|a, b| a.0 == b.0) {
            let id = queue[0].0;
            let source = self.objects.index_of(id);
            if let Some(source) = source
                && let Some(deposit) = &self.kind_of(&self.objects.list[source]).deposit
            {
                let at_work = queue.len().min(deposit.slots as usize);
                let efficiency = deposit.efficiency(at_work as u32);
                for &(.., gatherer) in &queue[..at_work] {
                    if self.work(gatherer, source, efficiency).is_none() {
                        self.objects.list[gatherer].unit.activity = None;
                    }
                }
            }
            if source.is_none_or(|source| self.objects.list[source].unit.amount == 0) {
                queue.iter().for_each(|&(.., gatherer)| self.objects.list[gatherer].unit.activity = None);
                spent.push(id);
            }
        }
        for id in spent {
            self.destroy(id);
        }
    }

    /// One tick of one gatherer's work. `None` if it is to stop.
    fn work(&mut self, gatherer: usize, source: usize, efficiency: f64) -> Option<()> {
        let (worker, deposit) = (&self.objects.list[gatherer], &self.objects.list[source]);
        let owner = worker.unit.owner?;
        let resource = self.yield_to(deposit, owner)?;
        let gathering = self.kind_of(worker).gathering.as_ref()?;
        let (rate, carries) = (gathering.rate(deposit.unit.kind) * efficiency, !gathering.straight_to_stock);
        let room = if carries { gathering.load.saturating_sub(worker.unit.amount) } else { u32::MAX };
        let effort = worker.effort.unwrap_or(0.0);
        let ticks_to_fill = ((f64::from(room) - effort - ROUNDING) / rate).ceil() as Tick;
        let earned = (effort + rate + ROUNDING) as u32;
        let taken = earned.min(room).min(deposit.unit.amount);

        let left = &mut self.objects.list[source].unit.amount;
        *left -= if *left == ENDLESS { 0 } else { taken };
        let worker = &mut self.objects.list[gatherer];
        worker.effort = Some((effort + rate - f64::from(earned)).clamp(0.0, 1.0));
        if !carries {
            self.bring_in(owner, resource, taken.into());
            return Some(());
        }
        worker.unit.activity.as_mut()?.ends = Some(self.tick.saturating_add(ticks_to_fill));
        worker.unit.amount += taken;
        worker.unit.carrying = (worker.unit.amount > 0 && self.rules.resources.len() > 1).then_some(resource);
        (taken < room).then_some(())
    }

    /// Takes the load of each gatherer that has been long enough within reach of a depot for it.
    pub fn unload(&mut self) {
        let (mut depots, mut carriers) = (Vec::new(), Vec::new());
        for (index, object) in self.objects.actors().filter(|(_, object)| object.is_active()) {
            let kind = self.kind_of(object);
            if kind.depot {
                depots.push(index);
            }
            if let (Some(gathering), Some(owner), 1..) =
                (&kind.gathering, object.unit.owner, object.unit.amount)
                && kind.deposit.is_none()
            {
                carriers.push((index, owner, kind.reach, gathering.unload_time));
            }
        }
        for (index, owner, reach, unload_time) in carriers {
            let carrier = &self.objects.list[index];
            let resource = carrier.unit.carrying.unwrap_or(0);
            let is_at_depot = depots.iter().map(|&depot| &self.objects.list[depot]).any(|depot| {
                depot.serves(owner)
                    && carrier.is_within(reach, depot)
                    && self.kind_of(depot).accepts(resource)
            });
            let carrier = &mut self.objects.list[index];
            carrier.unloading = if is_at_depot { carrier.unloading.saturating_add(1) } else { 0 };
            if carrier.unloading > unload_time {
                (carrier.unloading, carrier.unit.carrying) = (0, None);
                let load = std::mem::take(&mut carrier.unit.amount);
                self.bring_in(owner, resource, load.into());
            }
        }
    }

    pub fn earn_income(&mut self) {
        let earners = self.objects.actors().filter(|(_, object)| !self.kind_of(object).income.is_empty());
        let earners = earners.filter(|(_, object)| !object.unit.unfinished && !object.is_carcass());
        let earners: Vec<(PlayerId, KindId)> =
            earners.filter_map(|(_, object)| Some((object.unit.owner?, object.unit.kind))).collect();
        for (owner, kind) in earners {
            for resource in 0..self.rules_of(owner).kind(kind).income.len() {
                self.bring_in(owner, resource, self.rules_of(owner).kind(kind).income[resource]);
            }
        }
    }

    fn bring_in(&mut self, player: PlayerId, resource: usize, amount: f64) {
        let side = &mut self.sides[player.0];
        let gained = side.stock.add(resource, amount);
        if self.score == Score::Minerals {
            side.score = side.score.saturating_add(gained.into());
        }
    }
}
