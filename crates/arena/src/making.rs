//! Whatever is paid for and then takes time: training, building and research. Also switching mode.

use fieldcraft_game::{Action, Holdings, KindId, MakerFate, PlayerId, UnitId, UpgradeId};
use fieldcraft_raster::Point;

use crate::arena::World;
use crate::objects::Object;
use crate::steps::{Reason, require};

/// The share of its hit points that a site has before its crew has done anything.
pub(crate) const FOUNDATION: f64 = 0.1;
/// The most units that one step can ask for, siblings included.
pub(crate) const MAX_LITTER: u32 = 1024;

impl World {
    /// What `player` has, with all that it has paid for.
    pub fn holdings(&self, player: PlayerId) -> Holdings {
        let rules = self.rules_of(player);
        let mut holdings = Holdings::new(rules, &self.sides[player.0].upgrades);
        for (_, object) in self.objects.actors().filter(|(_, object)| object.unit.owner == Some(player)) {
            if object.unit.unfinished {
                holdings.begin(rules, object.unit.kind, 1);
                continue;
            }
            holdings.add(rules, object.unit.kind);
            match object.action() {
                Some(&Action::Produce { kind, at: None }) => holdings.begin(rules, kind, 1),
                Some(&Action::ProduceMany { kind, count }) => holdings.begin(rules, kind, count),
                _ => {}
            }
        }
        holdings
    }

    pub fn begin_research(&mut self, player: PlayerId, index: usize, id: UpgradeId) -> Result<(), Reason> {
        let upgrade = self.rules.upgrades.get(id.0).ok_or(Reason::Unable)?;
        let mut begun = self.sides[player.0].upgrades.clone();
        begun.extend(self.objects.actors().filter_map(|(_, other)| match other.action() {
            Some(&Action::Research { upgrade }) if other.serves(player) => Some(upgrade),
            _ => None,
        }));
        let researcher = self.objects.list[index].unit.kind;
        require(!begun.contains(&id) && upgrade.researchers().any(|it| it == researcher), Reason::Unable)?;
        // Of two upgrades that shut each other out, the one that is begun first counts.
        let mut foreseen = Holdings::new(&self.rules, &begun);
        let finished =
            self.objects.actors().filter(|(_, it)| it.unit.owner == Some(player) && !it.unit.unfinished);
        finished.for_each(|(_, object)| foreseen.add(&self.rules, object.unit.kind));
        let is_open = [self.holdings(player), foreseen].iter().all(|it| it.may_research(&self.rules, id));
        require(is_open, Reason::NeedsMissing)?;
        require(self.sides[player.0].stock.pay(&upgrade.cost, 1), Reason::CannotPay)?;
        let activity = self.activity(Action::Research { upgrade: id }, Some(upgrade.research_time));
        self.objects.list[index].unit.activity = Some(activity);
        Ok(())
    }

    /// Takes a `Produce` step. A maker that moves needs a site, unless its product moves too.
    pub fn begin_product(
        &mut self,
        player: PlayerId,
        index: usize,
        kind: KindId,
        at: Option<Point>,
    ) -> Result<(), Reason> {
        self.check_product(player, index, kind, 1)?;
        let maker = &self.objects.list[index];
        if self.kind_of(maker).is_mobile() && (at.is_some() || !self.rules.kind(kind).is_mobile()) {
            let site = self.check_site(player, maker, kind, at)?;
            return self.begin_building(player, index, kind, site);
        }
        self.begin_training(player, index, Action::Produce { kind, at: None }, kind, 1)
    }

    /// Takes a `ProduceMany` step.
    pub fn begin_products(
        &mut self,
        player: PlayerId,
        index: usize,
        kind: KindId,
        count: u32,
    ) -> Result<(), Reason> {
        self.check_product(player, index, kind, count)?;
        let product = self.rules.kind(kind);
        require(product.is_mobile() && (count == 1 || product.maker != MakerFate::UsedUp), Reason::Unable)?;
        self.begin_training(player, index, Action::ProduceMany { kind, count }, kind, count)
    }

    fn check_product(&self, player: PlayerId, index: usize, id: KindId, count: u32) -> Result<(), Reason> {
        let (rules, maker) = (self.rules_of(player), self.objects.list[index].unit.kind);
        let product = rules.kinds.get(id.0).ok_or(Reason::Unable)?;
        require(product.made_by.contains(&maker), Reason::Unable)?;
        let litter = count.saturating_mul(product.siblings.saturating_add(1));
        require((1..=rules.most_in_one_order(maker, id)).contains(&count), Reason::Unable)?;
        require(litter <= MAX_LITTER, Reason::Unable)?;
        let holdings = self.holdings(player);
        require(holdings.left_of_limit(rules, id) >= litter, Reason::NoRoom)?;
        require(holdings.may_make(rules, id), Reason::NeedsMissing)?;
        let vacated = if product.maker == MakerFate::UsedUp { rules.kind(maker).population } else { 0 };
        let wanted = product.population.saturating_mul(litter).saturating_sub(vacated);
        require(
            holdings.population(rules).is_none_or(|population| wanted <= population.free()),
            Reason::NoRoom,
        )
    }

    fn pay_for(&mut self, player: PlayerId, kind: KindId, count: u32) -> Result<(), Reason> {
        let cost = &self.upgraded[player.0].kind(kind).cost;
        require(self.sides[player.0].stock.pay(cost, count), Reason::CannotPay)
    }

    fn begin_training(
        &mut self,
        player: PlayerId,
        index: usize,
        action: Action,
        kind: KindId,
        count: u32,
    ) -> Result<(), Reason> {
        let rules = self.rules_of(player);
        let product = rules.kind(kind);
        let is_batch = product.batch.is_some();
        let time = rules.training_time(kind, if is_batch { count } else { 1 });
        let (fate, maker) = (product.maker, &self.objects.list[index]);
        if fate == MakerFate::UsedUp && !product.is_mobile() {
            self.check_room_to_grow(player, maker, kind)?;
        }
        if fate != MakerFate::Freed {
            self.pay_for(player, kind, count)?;
            self.objects.list[index].unit.activity = Some(self.activity(action, Some(time)));
            return Ok(());
        }
        // What frees its maker waits beside it, unfinished, like an egg.
        let (maker, activity) =
            (maker.unit.id, self.activity(Action::Produce { kind, at: None }, Some(time)));
        let mut eggs = Vec::new();
        while eggs.len() < count as usize
            && let Some(egg) = self.emerge(maker, kind, player)
        {
            eggs.push(egg);
        }
        let paid = require(eggs.len() == count as usize, Reason::NoRoom)
            .and_then(|()| self.pay_for(player, kind, count));
        for egg in eggs {
            match self.objects.get_mut(egg) {
                Some(egg) if paid.is_ok() => {
                    (egg.unit.unfinished, egg.unit.activity, egg.appeared) =
                        (true, Some(activity.clone()), Some(self.tick))
                }
                _ => _ = self.objects.remove(egg),
            }
        }
        paid
    }

    fn begin_building(
        &mut self,
        player: PlayerId,
        index: usize,
        kind: KindId,
        at: Point,
    ) -> Result<(), Reason> {
        self.pay_for(player, kind, 1)?;
        let product = self.rules_of(player).kind(kind);
        let (fate, has_crew) = (product.maker, product.crew.is_some());
        let work = self.activity(Action::Produce { kind, at: Some(at) }, Some(product.build_time));
        let builder = self.objects.list[index].unit.id;
        let id = self.spawn(kind, Some(player), at);
        let (Some(site), Some(index)) = (self.objects.index_of(id), self.objects.index_of(builder)) else {
            return Ok(());
        };
        (self.objects.list[site].unit.unfinished, self.objects.list[site].appeared) = (true, Some(self.tick));
        if fate == MakerFate::Busy && has_crew {
            let hit_points = &mut self.objects.list[site].unit.hit_points;
            *hit_points = (f64::from(*hit_points) * FOUNDATION).ceil() as u32;
            self.objects.list[index].unit.activity = Some(self.activity(Action::Repair { target: id }, None));
        } else {
            self.objects.list[site].unit.activity = Some(work.clone());
            match fate {
                MakerFate::Busy => {
                    self.objects.take_off_map(index);
                    self.objects.list[index].aim = None;
                    self.objects.list[index].unit.activity = Some(work);
                    self.objects.list[site].builder = Some(builder);
                }
                MakerFate::UsedUp => _ = self.destroy(builder),
                _ => self.objects.list[index].unit.activity = None,
            }
        }
        self.clear_site(id);
        Ok(())
    }

    /// Finishes the work that is due. A unit with no free spot to come out on tries again next tick.
    pub fn produce(&mut self) {
        let (now, mut due) = (self.tick + 1, Vec::new());
        self.objects.change_actors(|object| {
            let unit = &mut object.unit;
            let Some(activity) = unit.activity.as_ref().filter(|_| !unit.absent) else { return };
            let Some(ends) = activity.ends else { return };
            if unit.unfinished {
                let length = f64::from(ends.saturating_sub(activity.started).max(1));
                unit.progress = (f64::from(now.saturating_sub(activity.started)) / length).min(1.0);
            }
            due.extend((ends <= now).then_some(unit.id));
        });
        for id in due {
            self.finish(id);
        }
    }

    fn finish(&mut self, id: UnitId) -> Option<()> {
        let index = self.objects.index_of(id)?;
        let object = &self.objects.list[index];
        let owner = object.unit.owner?;
        match *object.action()? {
            Action::Produce { .. } if object.unit.unfinished => self.finish_site(id)?,
            Action::Produce { kind, .. } => self.deliver(id, kind, 1)?,
            Action::ProduceMany { kind, count } => {
                let product = self.rules_of(owner).kind(kind);
                let (ready, time) = (if product.batch.is_some() { count } else { 1 }, product.build_time);
                self.deliver(id, kind, ready)?;
                if ready < count {
                    let mut next = self.activity(Action::ProduceMany { kind, count: count - 1 }, Some(time));
                    (next.started, next.ends) =
                        (next.started + 1, next.ends.map(|ends| ends.saturating_add(1)));
                    self.objects.get_mut(id)?.unit.activity = Some(next);
                    return Some(());
                }
            }
            Action::Research { upgrade } => self.apply_upgrade(owner, upgrade),
            Action::SwitchMode { mode } => self.objects.list[index].unit.mode = mode,
            _ => return None,
        }
        self.objects.get_mut(id)?.unit.activity = None;
        Some(())
    }

    /// Opens a site and lets its builder out. `None` while there is no spot for the builder or a sibling.
    pub fn finish_site(&mut self, id: UnitId) -> Option<()> {
        let site = self.objects.get(id)?;
        let (kind, siblings) = (site.unit.kind, self.kind_of(site).siblings);
        if let Some(builder) = site.builder {
            let builder = self.objects.index_of(builder)?;
            let spot = self.door(site, self.objects.list[builder].unit.kind, site.unit.owner)?;
            self.objects.put_on_map(builder, spot);
            self.objects.list[builder].unit.activity = None;
            self.objects.get_mut(id)?.builder = None;
        }
        self.bring_out(id, kind, siblings)?;
        let site = &mut self.objects.get_mut(id)?.unit;
        (site.unfinished, site.progress) = (false, 0.0);
        Some(())
    }

    /// Hands over `count` of a `kind` and their siblings. `None` until the last is out.
    fn deliver(&mut self, maker: UnitId, kind: KindId, count: u32) -> Option<()> {
        let product = self.rules.kind(kind);
        if product.maker != MakerFate::UsedUp {
            return self.bring_out(maker, kind, count.saturating_mul(product.siblings.saturating_add(1)));
        }
        let siblings = product.siblings;
        self.transform(maker, kind)?;
        self.bring_out(maker, kind, siblings)
    }

    fn bring_out(&mut self, maker: UnitId, kind: KindId, count: u32) -> Option<()> {
        while self.objects.get(maker)?.delivered < count.min(MAX_LITTER) {
            self.emerge(maker, kind, self.objects.get(maker)?.unit.owner?)?;
            self.objects.get_mut(maker)?.delivered += 1;
        }
        self.objects.get_mut(maker)?.delivered = 0;
        Some(())
    }

    fn emerge(&mut self, maker: UnitId, kind: KindId, owner: PlayerId) -> Option<UnitId> {
        let spot = self.door(self.objects.get(maker)?, kind, Some(owner))?;
        Some(self.spawn(kind, Some(owner), spot))
    }

    /// Turns an object into another kind, with the same id and share of its health, once there is room.
    fn transform(&mut self, id: UnitId, kind: KindId) -> Option<()> {
        let index = self.objects.index_of(id)?;
        let old = &self.objects.list[index];
        if old.unit.kind == kind {
            return Some(());
        }
        let (owner, here) = (old.unit.owner?, old.unit.position);
        let at = match self.has_room_in_place_of(old, kind) {
            true => here,
            false => self.door(old, kind, Some(owner)).filter(|_| self.rules.kind(kind).is_mobile())?,
        };
        let health = old.health() / f64::from(self.kind_of(old).hit_points.max(1));
        self.turn_out_guests(id);
        let mut new = Object::new(id, kind, self.rules_of(owner).kind(kind), Some(owner), at);
        let old = self.objects.remove(id)?;
        new.set_health(health * f64::from(new.unit.hit_points));
        (new.unit.activity, new.seen_by) = (old.unit.activity, old.seen_by);
        self.objects.insert(new);
        self.clear_site(id);
        Some(())
    }

    /// Units keep their share of their hit points.
    fn apply_upgrade(&mut self, player: PlayerId, upgrade: UpgradeId) {
        let upgrades = &mut self.sides[player.0].upgrades;
        upgrades.push(upgrade);
        let old = std::mem::replace(&mut self.upgraded[player.0], self.rules.upgraded(upgrades));
        let new = &self.upgraded[player.0];
        self.objects.change_actors(|object| {
            let [old, new] = [&old, new].map(|rules| rules.kind(object.unit.kind).hit_points.max(1));
            if object.unit.owner == Some(player) && old != new {
                object.set_health(object.health() * f64::from(new) / f64::from(old));
            }
        });
    }
}
