//! The script itself: what to buy, the most pressing first.

use fieldcraft_game::{Aim, Kind, KindId, Unit, UpgradeId};
use fieldcraft_raster::Point;

use super::labour::Labour;
use super::lineup::{Lineup, Place};
use super::purse::{Purse, idle_makers, idle_researcher};
use super::sources::{earns, farms_of};
use super::tech::{Item, Next};
use crate::baselines::army::Outlook;
use crate::baselines::pick::{least, most};
use crate::baselines::roles::is_armed;
use crate::baselines::turn::Turn;

/// The most of the planned population that gathers, and how much more does for each wave that has gone out.
const MOST_GATHERERS: f64 = 0.4;
const GROWTH_A_WAVE: f64 = 0.05;
/// The share of its civilians that a player needs if its soldiers gather too.
const CIVILIANS_IN_A_MILITIA: f64 = 0.65;
/// The share of the game after which no stage of the script is waited for.
const OVERDUE: f64 = 0.25;
/// The share of income that is left for units, after houses and the like.
const SPENDABLE: f64 = 0.8;
/// The share of a young town's income that goes on other buildings than houses.
const BUILDING_SHARE: f64 = 0.2;
/// The share of income that must go unspent for it to arm before its time.
const SURPLUS: f64 = 0.33;
/// The largest batch; more would keep the first of them waiting too long.
const LARGEST_BATCH: u32 = 5;
/// A deposit is as good as a farm if it yields this share as much.
const AS_GOOD: f64 = 1.0;
/// The horizons within which a building that earns by itself must pay for itself.
const PAYBACK: f64 = 4.0;

pub(super) struct Wants<'a, 'p, 't> {
    pub purse: &'a mut Purse<'p>,
    pub turn: &'a mut Turn<'t>,
    pub labour: &'a Labour,
    pub lineup: &'a Lineup,
    pub outlook: Outlook,
}

impl<'t> Wants<'_, '_, 't> {
    pub fn buy_all(mut self, depot: &mut Option<(KindId, Point)>, research: &[UpgradeId]) {
        let (style, is_pressed) = (self.turn.style, self.outlook.is_pressed);
        let is_war = self.turn.rules.aim != Aim::Gather;
        let is_arming = is_war && (is_pressed || self.has_reached(style.arms_at) || self.has_surplus());
        let is_advancing = is_war && !is_pressed && self.has_reached(style.advances_at);
        let soldiers = self.count(|id, _| self.turn.roles.is_soldier[id.0]);
        let lacks_guard = soldiers < style.guard * self.turn.planned_population() || self.is_outnumbered();
        let is_urgent = is_arming && (is_pressed || lacks_guard);

        self.houses(is_arming);
        self.depot(depot, true);
        if is_advancing {
            // Its maker may be the one that is never done with gatherers.
            self.advance(true);
        }
        if is_urgent && is_pressed {
            self.soldiers();
        }
        self.gatherers();
        (0..self.turn.rules.resources.len()).for_each(|resource| self.farm(resource));
        self.depot(depot, false);
        if is_arming && self.lineup.places.is_empty() {
            self.advance(false);
        }
        if is_arming {
            self.makers();
        }
        if is_urgent && !is_pressed {
            self.soldiers();
        }
        if !is_pressed {
            for &upgrade in research {
                self.purse.pursue(Item::Upgrade(upgrade), self.turn);
            }
        }
        if is_advancing && !self.lineup.places.is_empty() {
            self.advance(false);
        }
        if is_arming {
            self.towers();
            if !is_urgent {
                self.soldiers();
            }
        }
    }

    /// How many the player has or has ordered of the kinds that pass `test`.
    fn count(&self, test: impl Fn(KindId, &Kind) -> bool) -> f64 {
        let had = self.turn.rules.all_kinds().map(|(id, kind)| (id, kind, self.purse.holdings.begun(id)));
        had.filter(|&(id, kind, count)| count > 0 && test(id, kind)).map(|it| f64::from(it.2)).sum()
    }

    /// Whether so large a `share` of the planned population gathers, or as much as ever will.
    fn has_reached(&self, share: f64) -> bool {
        self.count(|_, kind| kind.gathering.is_some()) >= share * self.turn.planned_population()
            || self.gatherers_lacking() < 1.0 && share <= self.gatherer_share()
            || self.turn.elapsed() > OVERDUE
    }

    /// The gatherers' worth of income that making more gatherers does not use.
    fn spare_income(&self) -> f64 {
        let worker = self.turn.roles.worker.filter(|_| self.gatherers_lacking() >= 1.0);
        let spent =
            worker.map_or(0.0, |id| self.output(id) * self.turn.roles.price(&self.turn.rules.kind(id).cost));
        SPENDABLE * self.labour.hands as f64 - spent / self.turn.roles.horizon
    }

    /// Whether stock would pile up if it made only gatherers.
    fn has_surplus(&self) -> bool {
        let hands = self.labour.hands as f64;
        let worked = (0..self.turn.rules.resources.len()).filter(|&it| self.labour.wanted_on(it) >= 1.0);
        let wealth: f64 = worked.map(|resource| self.purse.wealth_in(resource, self.turn)).sum();
        self.spare_income() > SURPLUS * hands
            || (wealth > SURPLUS * hands * self.turn.roles.horizon
                && self.has_reached(self.turn.style.arms_at / 2.0))
    }

    /// Whether the enemy has been seen with a stronger army than the player has.
    fn is_outnumbered(&self) -> bool {
        let roles = self.turn.roles;
        let soldiers = self.turn.own.iter().copied().filter(|unit| roles.is_soldier[unit.kind.0]);
        self.lineup.seen_soldiers(self.turn).map(|(id, count)| count * roles.power[id.0]).sum::<f64>()
            > self.turn.power(soldiers)
    }

    fn gatherer_share(&self) -> f64 {
        let growth = GROWTH_A_WAVE * f64::from(self.outlook.waves_sent) + self.turn.elapsed() / 3.0;
        (self.turn.style.gatherers + growth).min(MOST_GATHERERS)
    }

    fn gatherers_lacking(&self) -> f64 {
        let (rules, roles) = (self.turn.rules, self.turn.roles);
        let Some(worker) = roles.worker.filter(|id| roles.tier[id.0] < u32::MAX) else { return 0.0 };
        let can_farm = (0..rules.resources.len())
            .any(|it| farms_of(it, self.turn).any(|it| self.purse.is_open(it, self.turn)));
        if self.labour.is_saturated && !can_farm {
            return 0.0;
        }
        let has_militia =
            self.lineup.places.first().is_some_and(|it| rules.kind(it.kind).gathering.is_some());
        let share = self.gatherer_share() * if has_militia { CIVILIANS_IN_A_MILITIA } else { 1.0 };
        let wanted = share * self.turn.planned_population() / f64::from(rules.kind(worker).population.max(1));
        wanted - self.count(|id, kind| kind.gathering.is_some() && (id == worker || !roles.is_soldier[id.0]))
    }

    /// The player's finished makers of `kind`.
    fn makers_of(&self, kind: KindId) -> impl Iterator<Item = &'t Unit> {
        let made_by = &self.turn.rules.kind(kind).made_by;
        self.turn.own.iter().copied().filter(|unit| made_by.contains(&unit.kind) && !unit.unfinished)
    }

    /// How many of `kind` its makers turn out in a horizon, or the gatherers pay for if that is less.
    fn output(&self, id: KindId) -> f64 {
        let (kind, roles) = (self.turn.rules.kind(id), self.turn.roles);
        let made = self.makers_of(id).count().max(1) as f64 / f64::from(kind.build_time.max(1));
        roles.horizon * made.min((self.labour.hands as f64 + 4.0) / roles.price(&kind.cost))
    }

    fn houses(&mut self, is_arming: bool) {
        let (rules, roles) = (self.turn.rules, self.turn.roles);
        let Some(population) = self.purse.population else { return };
        let houses = roles.makeable.iter().copied().filter(|&id| {
            let kind = rules.kind(id);
            kind.housing > kind.population
                && self.purse.can_ever_pay(&kind.cost)
                && self.purse.next_towards(Item::Kind(id), self.turn) != Next::Never
        });
        let Some(id) = most(houses, |&id| {
            let delay = if self.purse.is_open(id, self.turn) { 1.0 } else { 2.0 };
            f64::from(rules.kind(id).housing) / roles.price(&rules.kind(id).cost) / delay
        }) else {
            return;
        };
        let (house, holdings) = (rules.kind(id), &self.purse.holdings);
        let coming = rules.all_kinds().map(|(id, kind)| {
            f64::from(holdings.begun(id) - holdings.finished(id)) * f64::from(kind.housing)
        });
        let room = f64::from(population.room) + coming.sum::<f64>();
        if rules.population_cap.is_some_and(|cap| room >= f64::from(cap)) {
            return;
        }
        let worker = roles.worker.filter(|_| self.gatherers_lacking() >= 1.0);
        let soldier = self.lineup.places.first().map(|place| place.kind).filter(|_| is_arming);
        let growth: f64 = worker
            .into_iter()
            .chain(soldier)
            .map(|it| self.output(it) * f64::from(rules.kind(it).population))
            .sum();
        // Other buildings are taken to cost what houses do.
        let others =
            BUILDING_SHARE * (self.labour.hands as f64).min(25.0) * roles.horizon / roles.price(&house.cost);
        self.purse.foresee(&house.cost, growth / f64::from(house.housing) + others);
        let largest = self.lineup.places.iter().map(|it| rules.kind(it.kind).population).fold(1, u32::max);
        let lead = (f64::from(house.build_time) / roles.horizon).min(0.6) + 0.2;
        if room - f64::from(population.used) < growth * lead + 2.0 * f64::from(largest) {
            self.purse.pursue(Item::Kind(id), self.turn);
        }
    }

    fn gatherers(&mut self) {
        let (rules, roles) = (self.turn.rules, self.turn.roles);
        for (resource, &kind) in roles.gatherer_of.iter().enumerate() {
            if let Some(kind) = kind.filter(|&kind| Some(kind) != roles.worker)
                && f64::from(self.purse.holdings.begun(kind)) + 0.3 < self.labour.wanted_on(resource)
            {
                self.purse.pursue(Item::Kind(kind), self.turn);
            }
        }
        let Some(worker) = roles.worker.filter(|_| self.gatherers_lacking() >= 1.0) else { return };
        self.purse.foresee(&rules.kind(worker).cost, self.output(worker));
        if !self.purse.is_open(worker, self.turn) {
            self.purse.pursue(Item::Kind(worker), self.turn);
            return;
        }
        while let lacking @ 1.. = self.gatherers_lacking() as u32
            && self.purse.buy(Item::Kind(worker), lacking.min(LARGEST_BATCH), None, self.turn) > 0
        {}
    }

    /// Builds something that yields `resource`, if its gatherers are short of good places.
    fn farm(&mut self, resource: usize) {
        let (rules, roles, turn) = (self.turn.rules, self.turn.roles, &*self.turn);
        let is_had = |id: &KindId| self.purse.next_towards(Item::Kind(*id), turn) != Next::Never;
        let holdings = &self.purse.holdings;
        let under_way = |id: KindId| f64::from(holdings.begun(id) - holdings.finished(id));
        let sources = self.purse.sources.workable(resource);

        let payback = |id: &KindId| {
            roles.price(&rules.kind(*id).cost) * roles.rates[resource] / earns(rules.kind(*id), resource)
        };
        let earners = roles.makeable.iter().copied().filter(|&id| earns(rules.kind(id), resource) > 0.0);
        let is_only_way = sources.is_empty() && self.purse.is_short_of(resource, turn);
        let earner = least(earners.filter(is_had), payback).filter(|id| {
            let pays = payback(id) < PAYBACK * roles.horizon && self.has_reached(turn.style.advances_at);
            under_way(*id) == 0.0 && (is_only_way || pays && self.labour.wanted_on(resource) >= 1.0)
        });

        let farm = roles.gatherer_of[resource].and_then(|gatherer| {
            let income = |id: &KindId| rules.income(gatherer, *id, roles.alley);
            let slots = |id: KindId| rules.kind(id).deposit.as_ref().map_or(0.0, |it| f64::from(it.slots));
            let ease = |id: &KindId| if self.purse.is_open(*id, turn) { 1.0 } else { 0.1 };
            let id = most(farms_of(resource, turn).filter(is_had), |id| income(id) * ease(id))?;
            let good = sources
                .iter()
                .filter(|it| it.kind == id || it.income(gatherer, turn) >= AS_GOOD * income(&id));
            let places: f64 =
                good.map(|it| slots(it.kind).min(f64::from(it.amount) / (income(&id) * roles.horizon))).sum();
            let is_short = self.labour.wanted_on(resource) > places + under_way(id) * slots(id) + 0.3;
            (is_short && under_way(id) < 1.0 + self.labour.hands as f64 / 15.0).then_some(id)
        });
        if let Some(id) = farm.or(earner) {
            self.purse.pursue(Item::Kind(id), self.turn);
        }
    }

    /// A depot that nothing can be handed in without `is_vital`.
    fn depot(&mut self, plan: &mut Option<(KindId, Point)>, is_vital: bool) {
        let Some((id, site)) = *plan else { return };
        let (kind, sources) = (self.turn.rules.kind(id), self.purse.sources);
        let resources = 0..self.turn.rules.resources.len();
        let is_first = resources
            .into_iter()
            .any(|it| kind.accepts(it) && sources.workable(it).len() < sources.known(it).len());
        if is_first != is_vital {
            return;
        }
        if !self.purse.is_open(id, self.turn) {
            self.purse.pursue(Item::Kind(id), self.turn);
        } else if self.purse.buy(Item::Kind(id), 1, Some(site), self.turn) > 0 {
            *plan = None;
        }
    }

    /// Takes the next step towards better soldiers. With `only_if_paid`, it saves for nothing.
    fn advance(&mut self, only_if_paid: bool) {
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

    fn towers(&mut self) {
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
    fn makers(&mut self) {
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
    fn soldiers(&mut self) {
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
