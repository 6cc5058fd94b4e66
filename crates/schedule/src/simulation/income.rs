//! Keeps a simulation's gathering in step with what the player has.

use fieldcraft_game::KindId;

use super::Simulation;
use crate::figures::Figures;
use crate::model::{Model, Purchase};

impl Simulation {
    pub(super) fn set_to_work(&mut self, kind: KindId, count: u32) {
        self.idle[kind.0] = self.idle[kind.0].saturating_add(count);
        if let Some((trade, skill)) = self.figures.skills[kind.0] {
            self.gathering.trades[trade].hands += skill * f64::from(count);
        }
    }

    /// Before rates change, spends the work that was done at the old ones on `rest`.
    pub(super) fn settle(&mut self, model: &Model, rest: &[Purchase]) {
        let mut due = vec![0.0; self.gathering.stock.len()];
        for &purchase in rest {
            if !self.gathering.has_banked_work() {
                break;
            }
            for (resource, &amount) in model.cost(model.offer(purchase.offer).item).iter().enumerate() {
                due[resource] += f64::from(amount) * f64::from(model.count(purchase));
                self.gathering.fetch(resource, due[resource], self.now);
            }
        }
        self.gathering.clear_banks();
    }

    /// Adds what so many new ones of `kind` hold, if it is a deposit.
    pub(super) fn stock_deposits(&mut self, model: &Model, kind: KindId, count: u32) {
        let Some(deposit) = self.figures.rules.kind(kind).deposit.as_ref().filter(|_| count > 0) else {
            return;
        };
        for pit in &mut self.gathering.pits {
            if model.sources[pit.source].kind == kind && model.sources[pit.source].patch.is_none() {
                pit.left += f64::from(count) * deposit.amount.map_or(f64::INFINITY, f64::from);
            }
        }
    }

    /// Works out from scratch all that follows from the holdings and the figures.
    pub(super) fn recount(&mut self, model: &Model) {
        let (Figures { rules, yields, skills, .. }, gathering) = (&*self.figures, &mut self.gathering);
        gathering.flow.clear();
        gathering.flow.resize(rules.resources.len(), 0.0);
        gathering.trades.iter_mut().for_each(|trade| trade.hands = 0.0);
        (self.room_used, self.housing) = (0, 0);
        for (id, kind) in rules.all_kinds().filter(|(id, _)| self.holdings.begun(*id) > 0) {
            let finished = self.holdings.finished(id);
            self.room_used =
                self.room_used.saturating_add(kind.population.saturating_mul(self.holdings.begun(id)));
            self.housing = self.housing.saturating_add(kind.housing.saturating_mul(finished));
            gathering
                .flow
                .iter_mut()
                .zip(&kind.income)
                .for_each(|(flow, it)| *flow += it * f64::from(finished));
            if let Some((trade, skill)) = skills[id.0] {
                gathering.trades[trade].hands += skill * f64::from(self.idle[id.0]);
            }
        }
        for pit in &mut gathering.pits {
            let source = &model.sources[pit.source];
            let has_depot = !model.is_carried(source)
                || rules
                    .all_kinds()
                    .any(|(id, kind)| kind.accepts(source.resource) && self.holdings.finished(id) > 0);
            let yields =
                if has_depot { yields[pit.source][usize::from(pit.is_served)] } else { Default::default() };
            match source.patch {
                Some(patch) => pit.set_yield(yields, patch.count.map_or(f64::INFINITY, f64::from)),
                None if keeps_gatherers(model, source.kind) => {
                    gathering.flow[source.resource] += yields.income * f64::from(self.kept[pit.source]);
                    self.has_vacancy = true;
                }
                None => pit.set_yield(yields, self.holdings.finished(source.kind).into()),
            }
        }
        gathering.pits.sort_by(|one, other| other.income.total_cmp(&one.income));
    }

    pub(super) fn fill_vacancies(&mut self, model: &Model) {
        let (mut has_moved, mut has_vacancy) = (false, false);
        for (index, source) in model.sources.iter().enumerate() {
            if source.patch.is_none() && keeps_gatherers(model, source.kind) {
                let slots =
                    self.figures.rules.kind(source.kind).deposit.as_ref().map_or(0, |deposit| deposit.slots);
                let vacant = slots
                    .saturating_mul(self.holdings.finished(source.kind))
                    .saturating_sub(self.kept[index]);
                let idle = &mut self.idle[model.trades[source.trade].0];
                let moved = vacant.min(*idle);
                (*idle, self.kept[index]) = (*idle - moved, self.kept[index] + moved);
                self.keepers[source.resource] += f64::from(moved);
                has_moved |= moved > 0;
                has_vacancy |= moved < vacant;
            }
        }
        if has_moved {
            self.recount(model);
        }
        self.has_vacancy = has_vacancy;
    }
}

fn keeps_gatherers(model: &Model, kind: KindId) -> bool {
    model.rules.kind(kind).deposit.as_ref().is_some_and(|deposit| deposit.keeps_gatherers)
}
