//! A kind's body, and the work that it does.

use fieldcraft_game::{
    Deposit, Footprint, GatherRate, Gathering, Ground, GroundSpeed, KindId, Repair, Scaling,
};

use super::{Draft, price, ticks};
use crate::catalogue::{CELL, Gatherer, TICKS_PER_SECOND, Template};
use crate::land::{DEEP_WATER, SHORE};

/// Metres kept round a building, so that rounding never makes the engine see an overlap.
const MARGIN: f64 = 0.2;
/// How near a builder must be, in metres.
const BUILDING_REACH: f64 = 2.0;

impl Draft<'_> {
    /// `upright` says that every one near us is put up by our orders, and so is never turned.
    pub(super) fn describe_body(&mut self, id: KindId, template: &Template, upright: bool) {
        let armour = self.by_damage_type(&template.armour, 1.0);
        let kind = &mut self.rules.kinds[id.0];
        kind.cost = template.cost.iter().copied().map(price).collect();
        kind.build_time = ticks(template.build_time);
        kind.population = template.population.round() as u32;
        kind.housing = template.housing.round() as u32;
        kind.territory = template.territory / CELL;
        kind.footprint = footprint(template, upright);
        // The engine measures sight between centres, on a grid of tiles.
        kind.sight = (template.sight / CELL - kind.footprint.radius() - 1.0).max(0.0);
        kind.walkable = template.motion.is_none() && !template.blocks_movement;
        if let Some(health) = &template.health {
            kind.hit_points = health.max.ceil() as u32;
            kind.regeneration = health.regeneration.max(0.0) / TICKS_PER_SECOND;
            kind.armour = armour;
        }
        if let Some(motion) = &template.motion {
            kind.speed = motion.speed / CELL / TICKS_PER_SECOND;
            if motion.floats {
                let speeds = [(Ground::Open, 0.0), (SHORE, 0.0), (DEEP_WATER, 1.0)];
                kind.movement.speeds = speeds.map(|(ground, speed)| GroundSpeed::new(ground, speed)).into();
            }
        }
    }

    pub(super) fn describe_work(&mut self, id: KindId, template: &Template) {
        let gathering = template.gatherer.as_ref().and_then(|gatherer| self.gathering(gatherer));
        let deposit = self.deposit(template);
        let depot_for: Vec<_> = template.dropsite.iter().filter_map(|name| self.resource(name)).collect();
        let repair = template.repair_time_ratio.map(|ratio| {
            let menders = self.kinds_where(|it| it.builder && it.player == template.player);
            Repair::new(menders, ticks(template.build_time * ratio).max(1))
        });
        let kind = &mut self.rules.kinds[id.0];
        if template.motion.is_some() {
            kind.reach = template.gatherer.as_ref().map_or(BUILDING_REACH, |it| it.reach) / CELL;
        }
        kind.gathering = gathering;
        kind.deposit = deposit;
        kind.depot = !depot_for.is_empty();
        kind.depot_for = depot_for;
        kind.income = template.trickle.iter().map(|amount| amount.max(0.0) / TICKS_PER_SECOND).collect();
        kind.repair = repair;
        kind.crew = template.placement.as_ref().map(|it| Scaling::new(u32::MAX, it.crew_exponent));
    }

    fn gathering(&self, gatherer: &Gatherer) -> Option<Gathering> {
        let rates = self.templates.iter().enumerate().filter_map(|(index, deposit)| {
            let rate =
                gatherer.rates.get(&deposit.supply.as_ref()?.r#type)? * gatherer.speed / TICKS_PER_SECOND;
            (rate > 0.0 && self.deposit(deposit).is_some()).then(|| GatherRate::new(KindId(index), rate))
        });
        let rates: Vec<_> = rates.collect();
        let mut sorted: Vec<_> = gatherer.rates.values().map(|rate| rate * gatherer.speed).collect();
        sorted.sort_by(f64::total_cmp);
        let usual = sorted.get(sorted.len() / 2).filter(|_| !rates.is_empty())?;
        let mut gathering =
            Gathering::new(gatherer.capacity.round() as u32, ticks(gatherer.capacity / usual));
        gathering.rates = rates;
        Some(gathering)
    }

    fn deposit(&self, template: &Template) -> Option<Deposit> {
        let supply = template.supply.as_ref()?;
        let mut deposit = Deposit::new(self.resource(supply.resource_and_sort().0)?, supply.slots);
        deposit.crowding = (1.0 - supply.diminishing_returns).clamp(0.0, 1.0);
        deposit.amount = supply.amount.filter(|_| template.player != 0).map(|amount| amount as u32);
        Some(deposit)
    }
}

/// What may stand at any angle gets the disc that holds it at every angle.
fn footprint(template: &Template, upright: bool) -> Footprint {
    let [width, depth] = template.size;
    match &template.motion {
        Some(motion) => Footprint::Circle { radius: motion.clearance / CELL },
        None if upright => Footprint::Rectangle {
            width: (width + 2.0 * MARGIN) / CELL,
            height: (depth + 2.0 * MARGIN) / CELL,
        },
        None => Footprint::Circle { radius: (libm::hypot(width, depth) / 2.0 + MARGIN) / CELL },
    }
}
