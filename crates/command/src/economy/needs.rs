//! The economy's view of itself: how strongly it urges each desire, and the goal that the raised ones add up to.

use fieldcraft_game::{Aim, Tick};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::income::Income;
use super::jobs::Jobs;
use super::opening::{Opening, arms_spending};
use super::placement::BadSites;
use super::product::Product;
use super::{Goal, expansion, improvement, mix};
use crate::forecast::Force;
use crate::motivations::{Desire, Motivations, Urge};
use crate::roles::{is_gatherer, is_soldier, worth};
use crate::situation::Situation;

/// The most units of a kind that one goal adds.
const MAX_NEW_UNITS: u32 = 150;
/// The share of what is left in the mines that a goal may count on.
const RESERVES_SHARE: f64 = 0.8;
/// A crew of this size pays for an army from one field, so a second is only more ground to defend until it is needed.
const LARGE_CREW: usize = 12;
/// A deposit is in the field of a depot that is this short a walk away.
const NEAR_BEATS: f64 = 0.5;

/// Figures that are dear to work out, kept until something changes or a beat has passed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Books {
    pub income: Income,
    pub opening: Opening,
    /// The income once the depot that is being built stands, or else one at `field`.
    pub prospect: Option<Income>,
    /// Where the next depot should stand, unless one is being built.
    pub field: Option<Point>,
    updated: Option<Tick>,
    /// The depots, the deposits and the edition of the survey at that time.
    basis: (usize, usize, u32),
}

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
}

impl Books {
    pub fn update(&mut self, situation: &Situation, jobs: &Jobs, bad_sites: &BadSites) {
        let depots = situation.own_where(|kind| kind.depot).count();
        let depot = situation.roles.depot.map(Product::Kind);
        let rising = jobs.iter().find(|job| depot.is_some() && job.work.product() == depot);
        let basis = (depots, situation.memory.deposits().count(), situation.survey.edition());
        if basis != self.basis || self.updated.is_none_or(|then| situation.has_passed(1.0, then)) {
            (self.basis, self.updated) = (basis, Some(situation.tick));
            self.income = Income::survey(situation, None);
            self.opening = if situation.doctrine.motivations {
                Opening::judge(situation, &self.income)
            } else {
                Opening::default()
            };
            self.income
                .mines
                .iter_mut()
                .for_each(|mine| mine.is_in_the_way = Some(mine.id) == self.opening.dig);
            self.field = expansion::next_field(situation, bad_sites);
            let site = rising.and_then(|job| job.site).or(self.field);
            self.prospect = site.map(|site| Income::survey(situation, Some(site)));
            if let Some(prospect) = self.prospect.as_mut().filter(|_| expansion::is_enemy_distant(situation))
            {
                prospect.allow_pioneers(situation.rules.resources.len());
                self.income.allow_pioneers(situation.rules.resources.len());
            }
        }
        self.income.gatherers = situation.own_where(is_gatherer).count();
        if rising.is_some() {
            self.field = None;
        }
    }

    /// The field at which a depot may be built before it is needed, if the army can spare its cost.
    pub fn field_to_invest_in(&self, situation: &Situation) -> Option<Point> {
        let cost = worth(situation.rules.kind(situation.roles.depot?));
        let needed = situation.doctrine.economy.expansion_guard_share * cost;
        let is_wanted =
            situation.doctrine.desires.expand > 0.0 && self.must_move_on(situation) != Some(false);
        self.field.filter(|_| is_wanted && army_lead(situation) >= needed)
    }

    /// For a large crew, whether its mines will soon be spent.
    fn must_move_on(&self, situation: &Situation) -> Option<bool> {
        let notice = f64::from(situation.ticks(situation.doctrine.economy.expansion_notice_beats));
        (self.income.gatherers.min(self.crew_limit()) >= LARGE_CREW)
            .then(|| self.income.life_within(NEAR_BEATS * situation.roles.beat) < notice)
    }

    /// The most gatherers that gather; any others fight.
    pub fn crew_limit(&self) -> usize {
        self.opening.militia_crew.unwrap_or(usize::MAX)
    }

    pub fn urge(&self, situation: &Situation, jobs: &Jobs, desire: Desire) -> Urge {
        let rules = situation.rules;
        let Income { gatherers, wanted, .. } = self.income;
        let filled = gatherers as f64 / wanted.max(1) as f64;
        let seats = || format!("{gatherers} gatherers fill {wanted} useful places");
        match desire {
            Desire::Guns if rules.aim == Aim::Gather || Product::all(rules).next().is_none() => {
                Urge::new(0.0, "no army is to be raised")
            }
            Desire::Guns => {
                let enemies = situation.memory.enemies().map(|seen| &seen.unit);
                let theirs =
                    Force::of(rules, enemies.filter(|unit| is_soldier(situation.kind(unit)))).worth(rules);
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
            Desire::Research => match improvement::best(situation, jobs) {
                Some((product, gain)) => {
                    let name = product.name(rules);
                    Urge::new(0.6 * gain, format!("{name} would add {gain:.1} times its cost to the army"))
                }
                None => Urge::new(0.0, "there is nothing to research"),
            },
            _ => self.urge_to_expand(situation, filled, seats()),
        }
    }

    fn urge_to_expand(&self, situation: &Situation, filled: f64, seats: String) -> Urge {
        let (Some(field), Some(depot)) = (self.field, situation.roles.depot) else {
            return Urge::new(0.0, "no field is waiting for a depot");
        };
        let (cost, cell) = (worth(situation.rules.kind(depot)), field.cell());
        if stock(situation) + self.reserves(situation) < cost {
            return Urge::new(0.0, "a depot cannot be paid for");
        }
        if self.income.mines.iter().all(|mine| mine.walk > situation.roles.beat) {
            // While loads can be carried home at all, a depot must not be bought with the army's money.
            let can_wait = situation.rules.aim != Aim::Gather && self.income.wanted > 1;
            let level = if can_wait { (0.6 * army_lead(situation) / cost).min(1.0) } else { 1.0 };
            return Urge::new(level, format!("no deposit is near a depot, and there is a field at {cell}"));
        }
        match self.must_move_on(situation) {
            Some(true) => {
                return Urge::new(
                    1.0,
                    format!("the mines will soon be spent, and there is a field at {cell}"),
                );
            }
            Some(false) => return Urge::new(0.0, "the mines will last"),
            None => {}
        }
        let means = ((army_worth(situation) + stock(situation)) / cost).min(1.0);
        Urge::new(0.7 * filled.min(1.2) * means, format!("{seats}, and there is a field at {cell}"))
    }

    pub fn goal(&self, situation: &Situation, jobs: &Jobs, wants: Wants) -> Goal {
        let (rules, settings) = (situation.rules, &situation.doctrine.economy);
        let beats = if wants.defend && !wants.militia {
            settings.emergency_horizon_beats
        } else {
            settings.horizon_beats
        };
        let horizon = f64::from(situation.ticks(beats));
        let mut budget = self.budget(situation, horizon) - jobs.unpaid_worth(rules);
        let mut goal = Goal::new();
        let mut add = |goal: Goal, product: Product, count: u32| {
            budget -= f64::from(count) * product.worth(rules);
            goal.with(product, jobs.with_owned(situation, product) + count.min(MAX_NEW_UNITS))
        };
        if let Some((depot, field)) = situation.roles.depot.zip(self.field).filter(|_| wants.expand) {
            goal = add(goal, Product::Kind(depot), 1);
            goal.site = Some((depot, field));
        }
        if let Some((product, _)) = improvement::best(situation, jobs).filter(|_| wants.research) {
            goal = add(goal, product, 1);
        }
        if let Some(gatherer) =
            situation.roles.gatherer.map(Product::Kind).filter(|_| wants.butter || wants.militia)
        {
            let makers: usize = gatherer.makers(rules).iter().map(|&maker| situation.count(maker)).sum();
            let trainable = makers as f64 * horizon / f64::from(gatherer.time(rules).max(1));
            let vacant = self.income.wanted.saturating_sub(jobs.with_owned(situation, gatherer) as usize);
            let count = (trainable / 2.0).min(if wants.militia { f64::MAX } else { vacant as f64 });
            let for_arms = if wants.militia { arms_spending(situation) * horizon } else { 0.0 };
            let affordable = (self.budget(situation, horizon) - for_arms) / gatherer.worth(rules);
            goal = add(goal, gatherer, count.min(affordable) as u32);
        }
        if wants.guns {
            for (kind, count) in mix::choose(situation, jobs, &self.opening, budget, horizon) {
                let soldier = Product::Kind(kind);
                goal = goal.with(soldier, jobs.with_owned(situation, soldier) + count.min(MAX_NEW_UNITS));
            }
        }
        goal
    }

    /// What can be spent within `horizon` ticks, if some of the vacant places are filled meanwhile.
    fn budget(&self, situation: &Situation, horizon: f64) -> f64 {
        let income = self.prospect.as_ref().filter(|_| self.field.is_none()).unwrap_or(&self.income);
        let (gatherers, depots) = (self.income.gatherers, situation.own_where(|kind| kind.depot).count());
        let trained = (horizon / situation.roles.beat / 2.0) as usize * depots.max(1);
        let brought = income.yield_within(income.wanted.min(gatherers + trained).max(gatherers), horizon);
        stock(situation) + brought.min(RESERVES_SHARE * self.reserves(situation))
    }

    fn reserves(&self, situation: &Situation) -> f64 {
        (0..situation.rules.resources.len()).map(|resource| self.income.reserves(resource)).sum()
    }
}

pub(super) fn stock(situation: &Situation) -> f64 {
    situation.observation.stock.iter().map(|&amount| f64::from(amount)).sum()
}

fn army_worth(situation: &Situation) -> f64 {
    Force::of(situation.rules, situation.own_where(is_soldier)).worth(situation.rules)
}

/// What our soldiers are worth beyond the enemy's known ones.
pub(super) fn army_lead(situation: &Situation) -> f64 {
    let theirs = situation.enemies_where(is_soldier).map(|seen| &seen.unit);
    army_worth(situation) - Force::of(situation.rules, theirs).worth(situation.rules)
}
