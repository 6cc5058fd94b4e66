//! How strongly the economy urges each desire, and the goal that the raised ones add up to.

use fieldcraft_game::Aim;
use fieldcraft_schedule::Item;
use serde::{Deserialize, Serialize};

use super::books::{Books, unearned};
use super::goal::Goal;
use super::jobs::Jobs;
use super::opening::arms_spending;
use super::tech::Tech;
use super::work::all_items;
use super::{fortify, mix, siege_train};
use crate::desires::{Desire, Desires, Urge};
use crate::judge::Force;
use crate::world::roles::worth;
use crate::world::situation::Situation;

/// The most units of a kind that one goal adds.
const MAX_NEW_UNITS: u32 = 150;

/// The raised desires that the economy serves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Wants {
    guns: bool,
    butter: bool,
    research: bool,
    expand: bool,
    fortify: bool,
    pub defend: bool,
    militia: bool,
}

impl Wants {
    pub fn of(situation: &Situation, desires: &Desires, books: &Books, jobs: &Jobs) -> Self {
        let defend = desires.wants(Desire::Defend);
        let in_peace = |desire| {
            desires.wants(desire)
                && !(defend && (desire == Desire::Expand || desires.outbids(Desire::Defend, desire)))
        };
        Self {
            guns: (desires.wants(Desire::Guns) || defend) && books.opening.allows_soldiers(situation, jobs),
            butter: in_peace(Desire::Butter),
            research: in_peace(Desire::Research),
            expand: in_peace(Desire::Expand),
            fortify: in_peace(Desire::Fortify),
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
                let theirs = Force::of(rules, situation.remembered_enemy_soldiers()).worth(rules);
                let ours = army_worth(situation);
                let level = 0.7 + 0.3 * theirs / (ours + theirs).max(1.0);
                Urge::new(
                    level,
                    format!("our army is worth {ours:.0} and what is known of theirs {theirs:.0}"),
                )
            }
            Desire::Butter if wanted == 0 => Urge::new(0.0, "there is nothing to gather"),
            Desire::Butter if rules.aim == Aim::Gather => Urge::new(10.0 * (1.0 - filled), seats()),
            Desire::Butter => {
                let (settings, lead) = (&situation.doctrine.desires, army_lead(situation));
                let crew =
                    gatherers as f64 * situation.roles.gatherer.map_or(1.0, |id| worth(rules.kind(id)));
                let danger = (-lead).max(0.0) / crew.max(1.0) * settings.danger_weight;
                let vacant = (wanted as f64 * settings.grown_share - gatherers as f64)
                    / situation.doctrine.economy.few_gatherer_units.max(1) as f64;
                Urge::new(settings.growth_level * vacant.min(1.0) - danger, seats())
            }
            Desire::Research if self.wider_borders.is_some() => {
                Urge::new(1.0, "there is no room left to build")
            }
            Desire::Research => match self.improvement {
                Some((item, gain)) => Urge::new(
                    situation.doctrine.desires.even_research_level * gain * self.spare_ratio(situation, item),
                    format!("{} would add {gain:.1} times its cost to the army", item.name(rules)),
                ),
                None => Urge::new(0.0, "there is nothing to research"),
            },
            Desire::Fortify => fortify::urge(situation, self.tower),
            _ => self.urge_to_expand(situation, filled, seats()),
        }
    }

    /// How many times over the stock could pay for `item` and as much again, and at least 1. Idle stock costs nothing.
    fn spare_ratio(&self, situation: &Situation, item: Item) -> f64 {
        let times = situation
            .stock()
            .zip(item.cost(situation.own_rules))
            .map(|(stock, &due)| stock / (2.0 * f64::from(due)));
        times.fold(f64::MAX, f64::min).max(1.0).powi(2).min(1e6)
    }

    /// For a large crew, whether the deposits by its depots will soon be spent.
    pub fn must_move_on(&self, situation: &Situation) -> Option<bool> {
        let notice = situation.long_ticks(situation.doctrine.economy.expansion_notice_beats);
        (self.income.gatherers.min(self.crew_limit())
            >= (situation.doctrine.economy.large_crew_units as usize))
            .then(|| self.field.is_some_and(|(_, life)| life < notice))
    }

    fn urge_to_expand(&self, situation: &Situation, filled: f64, seats: String) -> Urge {
        let Some((field, _)) = self.field else { return Urge::new(0.0, "no field is waiting for a depot") };
        let (cost, cell) = (worth(situation.rules.kind(field.depot)), field.at.cell());
        let mines = || self.income.mines.iter();
        if situation.stock().sum::<f64>() + mines().map(|mine| mine.amount).sum::<f64>() < cost {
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
                let means = ((army_worth(situation) + situation.stock().sum::<f64>()) / cost).min(1.0);
                Urge::new(0.7 * filled.min(1.2) * means, format!("{seats}, and there is a field at {cell}"))
            }
        }
    }

    /// The raised desires take their turns at the budget, the highest bidder first. One that bids less than the army
    /// gets no more than its share of all the bids, and the army gets all that is left.
    pub fn goal(&self, situation: &Situation, jobs: &Jobs, wants: Wants, desires: &Desires) -> Goal {
        let (rules, horizon) = (situation.own_rules, wants.horizon(situation));
        let (mut goal, mut tech) = (Goal::new(), Tech::new(situation, jobs, &self.barred));
        let budget = self.budget(situation, horizon);
        let mut left = budget - jobs.unpaid().map(|(_, making)| making.cost(rules).sum::<f64>()).sum::<f64>();
        let mut supplies: Vec<f64> = (situation.stock().enumerate())
            .map(|(resource, stock)| stock + horizon * self.income.capacity(situation, resource))
            .collect();
        let army = if wants.defend { Desire::Defend } else { Desire::Guns };
        let raised = [
            (Desire::Expand, wants.expand),
            (Desire::Research, wants.research),
            (Desire::Fortify, wants.fortify),
            (Desire::Butter, wants.butter || wants.militia),
        ];
        let mut bidders: Vec<Desire> = raised.into_iter().filter(|it| it.1).map(|it| it.0).collect();
        bidders.sort_by(|&a, &b| desires.bid(b).total_cmp(&desires.bid(a)));
        let bids: f64 = bidders.iter().chain([&army]).map(|&it| desires.bid(it)).sum();
        // The army bids again, for what the makers of its first choice cannot spend.
        let mut busy = Vec::new();
        let siege = (!wants.defend && situation.doctrine.desires.attack > 0.0).then_some(Desire::Attack);
        for desire in bidders.into_iter().chain(siege.into_iter().chain([army; 2]).filter(|_| wants.guns)) {
            if !busy.is_empty() && left < situation.doctrine.economy.leftover_share * budget {
                break;
            }
            let is_outbid = wants.guns
                && ![Desire::Butter, Desire::Attack].contains(&desire)
                && !desires.outbids(desire, army);
            let allowance = if is_outbid { left * desires.bid(desire) / bids } else { f64::INFINITY };
            let requests = if desire == army {
                let means = mix::Means {
                    situation,
                    books: self,
                    tech: &tech,
                    budget: left,
                    supplies: &supplies,
                    horizon,
                    is_urgent: wants.defend,
                    busy: &busy,
                };
                let chosen = means.choose();
                busy.extend(chosen.iter().flat_map(|it| rules.kind(it.0).made_by.clone()));
                chosen.into_iter().map(|(kind, count)| (Item::Kind(kind), count)).collect()
            } else {
                self.requests(situation, &tech, (desire, wants), budget)
            };
            for (item, count) in requests.into_iter().filter(|it| it.1 > 0) {
                let price = |item: &Item| self.income.price(item.cost(rules));
                let cost = tech
                    .missing(item)
                    .map(|missing| f64::from(count) * price(&item) + missing.iter().map(price).sum::<f64>());
                let Some(cost) = cost.filter(|&cost| cost <= allowance) else { continue };
                left -= cost;
                for (supply, &due) in supplies.iter_mut().zip(item.cost(rules)) {
                    *supply -= f64::from(count) * f64::from(due);
                }
                tech.add(item, count.min(MAX_NEW_UNITS));
                goal.ask(item, tech.count(item), desire);
                goal.site = goal
                    .site
                    .or(self.field.filter(|_| desire == Desire::Expand).map(|(it, _)| (it.depot, it.at)));
            }
        }
        goal
    }

    /// How many more of what a desire other than the army's asks for.
    fn requests(
        &self,
        situation: &Situation,
        tech: &Tech,
        (desire, wants): (Desire, Wants),
        budget: f64,
    ) -> Vec<(Item, u32)> {
        let workers = |id| {
            let (kind, horizon) = (situation.own_rules.kind(id), wants.horizon(situation));
            let vacant = self.income.wanted.saturating_sub(tech.count(Item::Kind(id)) as usize) as f64;
            let share = if wants.militia { 0.5 } else { situation.doctrine.economy.growth_share };
            let count = (share * self.trainable(situation, horizon)).min(if wants.militia {
                f64::MAX
            } else {
                vacant
            });
            let for_arms = if wants.militia { arms_spending(situation) * horizon } else { 0.0 };
            let most = ((budget - for_arms) / worth(kind)).min(tech.room_left() / f64::from(kind.population));
            (Item::Kind(id), count.min(most) as u32)
        };
        match desire {
            Desire::Expand => self.field.iter().map(|(field, _)| (Item::Kind(field.depot), 1)).collect(),
            Desire::Research => self
                .wider_borders
                .or(self.improvement.map(|it| it.0))
                .map(|item| (item, 1))
                .into_iter()
                .collect(),
            Desire::Attack => siege_train::choose(situation, &self.income, tech, budget)
                .map(|(kind, count)| (Item::Kind(kind), count))
                .into_iter()
                .collect(),
            Desire::Fortify => fortify::works(situation, tech, self.tower)
                .into_iter()
                .map(|(kind, count)| (Item::Kind(kind), count))
                .collect(),
            _ => situation.roles.gatherer.map(workers).into_iter().collect(),
        }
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
        situation.stock().sum::<f64>()
            + brought.min(situation.doctrine.economy.reserves_share * reserves)
            + unearned(situation).sum::<f64>() * horizon
    }
}

fn army_worth(situation: &Situation) -> f64 {
    Force::of(situation.rules, situation.soldiers()).worth(situation.rules)
}

/// What our soldiers are worth beyond the enemy's known ones.
pub(super) fn army_lead(situation: &Situation) -> f64 {
    army_worth(situation) - Force::of(situation.rules, situation.enemy_soldiers()).worth(situation.rules)
}
