//! The tech tree, towers, makers and soldiers.

use fieldcraft_game::{Kind, KindId, Unit};

use super::{LARGEST_BATCH, Wants};
use crate::baselines::economy::lineup::Place;
use crate::baselines::economy::purse::{Purse, idle_makers, idle_researcher};
use crate::baselines::economy::tech::{Item, Next};
use crate::baselines::pick::{least, most};
use crate::baselines::roles::is_armed;

impl Wants<'_, '_, '_> {
    /// Takes the next step towards better soldiers. With `only_if_paid`, it saves for nothing.
    pub(super) fn advance(&mut self, only_if_paid: bool) {
        let modes = self.lineup.places.iter().flat_map(|place| &self.turn.rules.kind(place.kind).modes);
        let unlocks =
            modes.flat_map(|mode| &mode.needs).filter(|&&need| self.purse.holdings.begun(need) == 0);
        let steps =
            self.lineup.ambitions.iter().map(|&kind| (kind, false)).chain(unlocks.map(|&kind| (kind, true)));
        let step = steps.into_iter().find_map(|(kind, is_bought)| {
            match self.purse.next_towards(Item::Kind(kind), self.turn) {
                Next::Buy(step) if is_bought || step != Item::Kind(kind) => Some(step),
                _ => None,
            }
        });
        let Some(step) = step else { return };
        let has_maker =
            matches!(step, Item::Upgrade(upgrade) if idle_researcher(upgrade, self.turn).is_some());
        if !only_if_paid || (has_maker && self.purse.affords(step.cost(self.turn)) > 0) {
            self.purse.buy(step, 1, None, self.turn);
        }
    }

    pub(super) fn towers(&mut self) {
        let (rules, roles) = (self.turn.rules, self.turn.roles);
        let is_tower = |kind: &Kind| kind.is_building() && is_armed(kind) && !kind.depot;
        let built = self.count(|_, kind| is_tower(kind));
        let wanted = self.turn.style.towers * self.turn.planned_population();
        if built + 0.5 > wanted.min(self.labour.hands as f64 / 8.0) {
            return;
        }
        let towers = roles
            .makeable
            .iter()
            .copied()
            .filter(|&id| is_tower(rules.kind(id)) && self.purse.is_open(id, self.turn));
        let tower = most(towers, |id| roles.power[id.0] / roles.price(&rules.kind(*id).cost));
        let depots: Vec<_> = self.turn.buildings().filter(|unit| self.turn.kind(unit).depot).collect();
        if let (Some(tower), Some(ward)) = (tower, depots.get(built as usize / 2 % depots.len().max(1))) {
            let post = ward.position.towards(self.turn.atlas.enemy_home(), roles.span / 2.0);
            self.purse.buy(Item::Kind(tower), 1, Some(post), self.turn);
        }
    }

    /// Adds a maker when the gatherers bring in more than the present ones can spend.
    pub(super) fn makers(&mut self) {
        let (rules, roles) = (self.turn.rules, self.turn.roles);
        let Some(&Place { kind: id, .. }) = self.lineup.places.first() else { return };
        let soldier = rules.kind(id);
        let kinds = soldier
            .made_by
            .iter()
            .copied()
            .filter(|&it| rules.kind(it).is_building() && self.purse.is_open(it, self.turn));
        let Some(maker) = least(kinds, |it| roles.price(&rules.kind(*it).cost)) else { return };
        let appetite = |kind: &Kind| roles.price(&kind.cost) / f64::from(kind.build_time.max(1));
        let worker = roles.worker.filter(|_| self.gatherers_lacking() >= 1.0).map(|it| rules.kind(it));
        let banked = f64::from(self.purse.affords(&soldier.cost).min(40)) * roles.price(&soldier.cost);
        let spare = self.spare_income() + banked / (2.0 * roles.horizon);
        let trains = |id: KindId| {
            self.lineup.places.iter().any(|it| !it.is_special && rules.kind(it.kind).made_by.contains(&id))
                && worker.is_none_or(|worker| !worker.made_by.contains(&id))
        };
        let had = self.count(|id, _| trains(id));
        let under_way = self.purse.holdings.begun(maker) - self.purse.holdings.finished(maker);
        let is_rich = self.purse.affords(&soldier.cost) > 3 * LARGEST_BATCH
            && self.purse.affords(&rules.kind(maker).cost) > 1;
        let has_idle = idle_makers(self.turn).any(|unit| trains(unit.kind));
        let has_room = self.purse.population.is_none_or(|it| it.free() > soldier.population);
        let is_short =
            had == 0.0 || (had + 0.5) * appetite(soldier) < spare || (is_rich && has_room && !has_idle);
        if is_short && under_way <= u32::from(is_rich) && self.turn.fullness() < 0.9 {
            self.purse.buy(Item::Kind(maker), 1, None, self.turn);
        }
    }

    /// Keeps every maker at work on the kind that is furthest below its share.
    pub(super) fn soldiers(&mut self) {
        let (rules, roles) = (self.turn.rules, self.turn.roles);
        let Some(first) = self.lineup.places.first() else { return };
        let price = |place: &Place| roles.price(&rules.kind(place.kind).cost);
        let spending = self.output(first.kind) * price(first) * (1.05 - self.turn.fullness()).min(0.25) * 4.0;
        for place in &self.lineup.places {
            self.purse.foresee(&rules.kind(place.kind).cost, spending * place.share / price(place));
        }
        let spent = |place: &Place| f64::from(self.purse.holdings.begun(place.kind)) * price(place);
        let total: f64 = self.lineup.places.iter().map(spent).sum();
        let mut order: Vec<_> = (self.lineup.places.iter())
            .filter(|place| !place.is_special || spent(place) + price(place) / 2.0 < place.share * total)
            .map(|place| (spent(place) / place.share, place))
            .collect();
        order.sort_by(|one, other| one.0.total_cmp(&other.0));
        // The last of the room is kept for specialists, without whom the game may not be won.
        let awaited = order.iter().map(|it| it.1).filter(|it| it.is_special).map(|it| it.kind);
        let kept = awaited
            .chain(self.lineup.ambitions.iter().copied())
            .map(|it| 4 * rules.kind(it).population)
            .max();
        for (_, place) in order {
            let is_kept_out = |purse: &Purse| {
                let left =
                    rules.population_cap.zip(purse.population).map(|(cap, it)| cap.saturating_sub(it.used));
                !place.is_special && left.zip(kept).is_some_and(|(left, kept)| left <= kept)
            };
            let cost = &rules.kind(place.kind).cost;
            let makes = |unit: &&Unit| rules.kind(place.kind).made_by.contains(&unit.kind);
            let idle =
                idle_makers(self.turn).filter(makes).count().div_ceil(if place.share < 0.5 { 2 } else { 1 });
            let has_builder = self.makers_of(place.kind).any(|unit| self.turn.kind(unit).is_mobile());
            for waiting in (1..=idle.max(usize::from(has_builder || place.is_special)) as u32).rev() {
                let batch = (self.purse.affords(cost) / waiting)
                    .clamp(1, if place.is_special { 1 } else { LARGEST_BATCH });
                if is_kept_out(self.purse)
                    || !self.purse.is_open(place.kind, self.turn)
                    || self.purse.buy(Item::Kind(place.kind), batch, None, self.turn) == 0
                {
                    break;
                }
            }
        }
    }
}
