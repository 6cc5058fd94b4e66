//! How strongly the economy urges each desire, and the goal that the raised ones add up to.

use fieldcraft_game::Aim;
use fieldcraft_schedule::Item;
use serde::{Deserialize, Serialize};

use super::books::{Books, unearned};
use super::jobs::Jobs;
use super::opening::arms_spending;
use super::tech::Tech;
use super::work::all_items;
use super::{Goal, mix};
use crate::forecast::Force;
use crate::motivations::{Desire, Motivations, Urge};
use crate::world::roles::worth;
use crate::world::situation::Situation;

/// The most units of a kind that one goal adds.
const MAX_NEW_UNITS: u32 = 150;
/// The share of what is left in the mines that a goal may count on.
const RESERVES_SHARE: f64 = 0.8;
/// A crew of this size pays for an army from one field, so a second is only more ground to defend until it is needed.
const LARGE_CREW: usize = 12;

/// The raised desires that the economy serves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Wants {
    guns: bool,
    butter: bool,
    research: bool,
    expand: bool,
    pub defend: bool,
    militia: bool,
}

impl Wants {
    pub fn of(situation: &Situation, motivations: &Motivations, books: &Books, jobs: &Jobs) -> Self {
        let defend = motivations.wants(Desire::Defend);
        let in_peace = |desire| motivations.wants(desire) && !defend;
        Self {
            guns: (motivations.wants(Desire::Guns) || defend)
                && books.opening.allows_soldiers(situation, jobs),
            butter: in_peace(Desire::Butter),
            research: in_peace(Desire::Research),
            expand: in_peace(Desire::Expand),
            defend,
            militia: books.opening.militia_crew.is_some(),
        }
    }

    /// The ticks that a goal looks ahead.
    pub fn horizon(self, situation: &Situation) -> f64 {
        let settings = &situation.doctrine.economy;
        situation.long_ticks(if self.defend && !self.militia {
            settings.emergency_horizon_beats
        } else {
            settings.horizon_beats
        })
    }
}

impl Books {
    pub fn urge(&self, situation: &Situation, desire: Desire) -> Urge {
        let rules = situation.rules;
        let (gatherers, wanted) = (self.income.gatherers, self.income.wanted);
        let filled = gatherers as f64 / wanted.max(1) as f64;
        let seats = || format!("{gatherers} gatherers fill {wanted} useful places");
        match desire {
            Desire::Guns if rules.aim == Aim::Gather || all_items(rules).next().is_none() => {
                Urge::new(0.0, "no army is to be raised")
            }
            Desire::Guns => {
                let enemies = situation.memory.enemies().map(|seen| &seen.unit);
                let theirs =
                    Force::of(rules, enemies.filter(|unit| situation.roles.is_soldier(situation.kind(unit))))
                        .worth(rules);
                let ours = army_worth(situation);
                let level = 0.7 + 0.3 * theirs / (ours + theirs).max(1.0);
                Urge::new(
                    level,
                    format!("our army is worth {ours:.0} and what is known of theirs {theirs:.0}"),
                )
            }
            Desire::Butter if wanted == 0 => Urge::new(0.0, "there is nothing to gather"),
            Desire::Butter => {
                Urge::new((1.0 - filled) * if rules.aim == Aim::Gather { 10.0 } else { 0.65 }, seats())
            }
            Desire::Research => match self.improvement {
                Some((item, gain)) => Urge::new(
                    0.6 * gain,
                    format!("{} would add {gain:.1} times its cost to the army", item.name(rules)),
                ),
                None => Urge::new(0.0, "there is nothing to research"),
            },
            _ => self.urge_to_expand(situation, filled, seats()),
        }
    }

    /// For a large crew, whether the deposits by its depots will soon be spent.
    pub fn must_move_on(&self, situation: &Situation) -> Option<bool> {
        let notice = situation.long_ticks(situation.doctrine.economy.expansion_notice_beats);
        (self.income.gatherers.min(self.crew_limit()) >= LARGE_CREW)
            .then(|| self.field.is_some_and(|(_, life)| life < notice))
    }

    fn urge_to_expand(&self, situation: &Situation, filled: f64, seats: String) -> Urge {
        let Some((field, _)) = self.field else { return Urge::new(0.0, "no field is waiting for a depot") };
        let (cost, cell) = (worth(situation.rules.kind(field.depot)), field.at.cell());
        let mines = || self.income.mines.iter();
        if stock(situation) + mines().map(|mine| mine.amount).sum::<f64>() < cost {
            return Urge::new(0.0, "a depot cannot be paid for");
        }
        if mines().all(|mine| mine.walk > situation.roles.beat) {
            // While loads can be carried home at all, a depot must not be bought with the army's money.
            let can_wait = situation.rules.aim != Aim::Gather && self.income.wanted > 1;
            let level = if can_wait { (0.6 * army_lead(situation) / cost).min(1.0) } else { 1.0 };
            return Urge::new(level, format!("no deposit is near a depot, and there is a field at {cell}"));
        }
        match self.must_move_on(situation) {
            Some(true) => {
                Urge::new(1.0, format!("the mines will soon be spent, and there is a field at {cell}"))
            }
            Some(false) => Urge::new(0.0, "the mines will last"),
            None => {
                let means = ((army_worth(situation) + stock(situation)) / cost).min(1.0);
                Urge::new(0.7 * filled.min(1.2) * means, format!("{seats}, and there is a field at {cell}"))
            }
        }
    }

    pub fn goal(&self, situation: &Situation, jobs: &Jobs, wants: Wants) -> Goal {
        let (rules, horizon) = (situation.own_rules, wants.horizon(situation));
        let mut tech = Tech::new(situation, jobs, &self.barred);
        let whole_budget = self.budget(situation, horizon);
        let unpaid = jobs.unpaid().map(|(_, making)| making.cost(rules).sum::<f64>()).sum::<f64>();
        let (mut goal, mut budget) = (Goal::new(), whole_budget - unpaid);
        let mut add = |goal: &mut Goal, tech: &mut Tech, item: Item, count: u32, desire| {
            let Some(missing) = tech.missing(item).filter(|_| count > 0) else { return budget };
            let price = |item: &Item| self.income.price(item.cost(rules));
            budget -= f64::from(count) * price(&item) + missing.iter().map(price).sum::<f64>();
            tech.add(item, count.min(MAX_NEW_UNITS));
            goal.ask(item, tech.count(item), desire);
            budget
        };
        let mut left = whole_budget - unpaid;
        if let Some((field, _)) = self.field.filter(|_| wants.expand) {
            left = add(&mut goal, &mut tech, Item::Kind(field.depot), 1, Desire::Expand);
            goal.site = goal.products.first().map(|_| (field.depot, field.at));
        }
        if let Some((item, _)) = self.improvement.filter(|_| wants.research) {
            left = add(&mut goal, &mut tech, item, 1, Desire::Research);
        }
        if let Some(id) = situation.roles.gatherer.filter(|_| wants.butter || wants.militia) {
            let (gatherer, kind) = (Item::Kind(id), rules.kind(id));
            let vacant = self.income.wanted.saturating_sub(tech.count(gatherer) as usize) as f64;
            let count =
                (self.trainable(situation, horizon) / 2.0).min(if wants.militia { f64::MAX } else { vacant });
            let for_arms = if wants.militia { arms_spending(situation) * horizon } else { 0.0 };
            let most =
                ((whole_budget - for_arms) / worth(kind)).min(tech.room_left() / f64::from(kind.population));
            left = add(&mut goal, &mut tech, gatherer, count.min(most) as u32, Desire::Butter);
        }
        if wants.guns {
            for (kind, count) in mix::choose(situation, &tech, self, left, horizon) {
                let desire = if wants.defend { Desire::Defend } else { Desire::Guns };
                add(&mut goal, &mut tech, Item::Kind(kind), count, desire);
            }
        }
        goal
    }

    /// How many workers our makers could train in `ticks`.
    pub fn trainable(&self, situation: &Situation, ticks: f64) -> f64 {
        let Some(kind) = situation.roles.gatherer.map(|id| situation.own_rules.kind(id)) else { return 0.0 };
        let makers: usize = kind.made_by.iter().map(|&maker| situation.count(maker)).sum();
        makers as f64 * ticks / f64::from(kind.build_time.max(1))
    }

    /// What can be spent within `horizon` ticks, if some of the vacant places are filled meanwhile.
    fn budget(&self, situation: &Situation, horizon: f64) -> f64 {
        let income = &self.income;
        let wanted = if self.field.is_none() { self.prospect } else { income.wanted };
        let recruits = (self.trainable(situation, horizon) / 2.0)
            .floor()
            .min(wanted.saturating_sub(income.gatherers) as f64);
        let brought = income.yield_within(income.hands + recruits, horizon);
        let reserves: f64 = (0..income.farms.len()).map(|resource| income.reserves(resource)).sum();
        stock(situation) + brought.min(RESERVES_SHARE * reserves) + unearned(situation).sum::<f64>() * horizon
    }
}

pub(super) fn stock(situation: &Situation) -> f64 {
    situation.observation.stock.iter().map(|&amount| f64::from(amount)).sum()
}

fn army_worth(situation: &Situation) -> f64 {
    Force::of(situation.rules, situation.soldiers()).worth(situation.rules)
}

/// What our soldiers are worth beyond the enemy's known ones.
pub(super) fn army_lead(situation: &Situation) -> f64 {
    army_worth(situation) - Force::of(situation.rules, situation.enemy_soldiers()).worth(situation.rules)
}
