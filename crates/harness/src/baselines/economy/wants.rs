//! The script itself: what to buy, the most pressing first.

mod civil;
mod military;

use fieldcraft_game::{Aim, Kind, KindId, Unit, UpgradeId};
use fieldcraft_raster::Point;

use super::labour::Labour;
use super::lineup::Lineup;
use super::purse::Purse;
use super::sources::farms_of;
use super::tech::Item;
use crate::baselines::army::Outlook;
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
/// The share of income that must go unspent for it to arm before its time.
const SURPLUS: f64 = 0.33;
/// The largest batch; more would keep the first of them waiting too long.
const LARGEST_BATCH: u32 = 5;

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
}
