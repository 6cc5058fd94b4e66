//! The economy's figures that are dear to work out, kept until something changes or a beat has passed.

use fieldcraft_game::{Kind, KindId, Tick};
use fieldcraft_schedule::Item;
use serde::{Deserialize, Serialize};

use super::expansion::{self, Field};
use super::income::Income;
use super::jobs::Jobs;
use super::opening::Opening;
use super::tech::Tech;
use super::work::all_items;
use super::{fortify, improvement};
use crate::sites::BadSites;
use crate::world::roles::is_gatherer;
use crate::world::situation::Situation;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Books {
    pub income: Income,
    pub opening: Opening,
    /// The workers that will be worth having once the depots that are being built stand, or else one at `field`.
    pub prospect: usize,
    /// Where the next base should be, unless a depot is being built, and the ticks that the old ones will last.
    pub field: Option<(Field, f64)>,
    /// What cannot be made for now: the engine refused it, there is no site, or nothing would pay for it.
    pub barred: Vec<Item>,
    /// The best thing to research, and how many times its cost it would add to the army.
    pub improvement: Option<(Item, f64)>,
    /// What to research before that, since there is no room to build.
    pub wider_borders: Option<Item>,
    /// The best tower to build.
    pub tower: Option<KindId>,
    updated: Option<Tick>,
    /// The depots and farms, and the deposits that had been found, at that time.
    basis: (usize, u32),
    /// What has come in of late, what should have, and the stock and tick when they were last added to.
    earned: f64,
    expected: f64,
    last_stock: (Vec<u32>, Tick),
}

impl Books {
    /// `rates` is what the gatherers should bring in a tick, and `refused` what the engine would not make.
    pub fn update(
        &mut self,
        situation: &Situation,
        jobs: &Jobs,
        rates: &[f64],
        (refused, bad_sites): (&[Item], &BadSites),
        has_leisure: bool,
    ) {
        self.measure_waste(situation, rates);
        let basis = (
            situation.own_where(|kind| kind.depot || kind.deposit.is_some()).count(),
            situation.deposits.found(),
        );
        let mines = &mut self.income.mines;
        let had_mines = !mines.is_empty();
        mines.retain(|mine| situation.deposits.get(mine.id).is_some() || situation.unit(mine.id).is_some());
        let wait = if basis.1 == self.basis.1 { 1.0 } else { situation.doctrine.gathering.news_beats };
        if has_leisure && basis.0 != self.basis.0
            || refused.iter().any(|it| !self.barred.contains(it))
            || had_mines && mines.is_empty()
            || self.updated.is_none_or(|then| has_leisure && situation.has_passed(wait, then))
        {
            (self.basis, self.updated) = (basis, Some(situation.tick));
            self.survey(situation, jobs, rates, (refused, bad_sites));
        } else {
            self.income.count_hands(situation);
        }
        if jobs.plots().any(|(kind, _)| situation.rules.kind(kind).depot) {
            self.field = None;
        }
    }

    /// Has them worked out afresh at the next tick.
    pub fn discard(&mut self) {
        self.updated = None;
    }

    fn survey(
        &mut self,
        situation: &Situation,
        jobs: &Jobs,
        rates: &[f64],
        (refused, bad_sites): (&[Item], &BadSites),
    ) {
        let rules = situation.own_rules;
        let rising: Vec<_> = jobs.plots().filter(|&(kind, _)| rules.kind(kind).depot).collect();
        self.income = Income::survey(situation, &[], &rising);
        self.income.count_hands(situation);
        self.income
            .farms
            .iter_mut()
            .for_each(|farm| *farm = farm.filter(|&kind| !refused.contains(&Item::Kind(kind))));
        let means: Vec<f64> =
            (0..rules.resources.len()).map(|resource| self.means(situation, resource)).collect();
        let is_too_dear = |item: &Item| {
            item.cost(rules).iter().zip(&means).any(|(&due, &means)| due > 0 && f64::from(due) > means)
        };
        self.barred = all_items(rules).filter(is_too_dear).chain(refused.iter().copied()).collect();

        let tech = Tech::new(situation, jobs, &self.barred);
        self.opening = if situation.doctrine.motivations {
            Opening::judge(situation, &self.income)
        } else {
            Opening::default()
        };
        self.income.mines.iter_mut().for_each(|mine| mine.is_in_the_way = Some(mine.id) == self.opening.dig);
        (self.improvement, self.tower) =
            (improvement::best(situation, &tech), fortify::best_tower(situation, &tech));
        self.wider_borders = improvement::wider_borders(situation, &tech, refused);
        let mut lives: Vec<_> = (0..means.len()).map(|it| (it, self.life(situation, it, rates))).collect();
        lives.sort_by(|a, b| a.1.total_cmp(&b.1));
        let wild = lives.into_iter().filter(|&(resource, _)| self.income.farms[resource].is_none());
        let mut fields = wild.filter_map(|(it, life)| {
            Some((expansion::next_field(situation, &self.income, &tech, it, bad_sites)?, life))
        });
        self.field = fields.next();

        let coming = if rising.is_empty() {
            self.field.iter().map(|(it, _)| (it.depot, it.at)).collect()
        } else {
            rising
        };
        self.prospect = self.income.wanted;
        if !coming.is_empty() && self.income.farms.iter().all(Option::is_none) {
            let mut prospect = Income::survey(situation, &coming, &coming);
            if expansion::is_enemy_distant(situation) {
                prospect.allow_pioneers();
                self.income.allow_pioneers();
            }
            self.prospect = prospect.wanted;
        }
    }

    /// The ticks in which the deposits of `resource` by our depots will be spent. A finite number, for the sake of JSON.
    fn life(&self, situation: &Situation, resource: usize, rates: &[f64]) -> f64 {
        let is_near = |walk: f64| walk <= situation.doctrine.gathering.field_beats * situation.roles.beat;
        let speed = situation.roles.gatherer.map_or(1.0, |id| situation.rules.kind(id).speed);
        let near = self
            .income
            .patches
            .iter()
            .filter(|it| it.resource == resource && (it.is_served || is_near(it.walk / speed)));
        let rate = rates.get(resource).copied().unwrap_or(0.0);
        (near.map(|patch| patch.amount).sum::<f64>() + 1.0) / rate.max(1e-9)
    }

    fn measure_waste(&mut self, situation: &Situation, rates: &[f64]) {
        let (stock, (before, then)) = (&situation.observation.stock, &self.last_stock);
        let elapsed = f64::from(situation.tick.saturating_sub(*then));
        // On a tick that pays for something, what came in cannot be told.
        if stock.iter().zip(before).all(|(now, before)| now >= before) && !before.is_empty() {
            let kept =
                (1.0 - elapsed / situation.long_ticks(situation.doctrine.gathering.waste_beats)).max(0.0);
            let earned: f64 = stock.iter().zip(before).map(|(now, before)| f64::from(now - before)).sum();
            self.earned = kept * self.earned + earned;
            self.expected = kept * self.expected
                + elapsed * (rates.iter().sum::<f64>() + unearned(situation).sum::<f64>());
        }
        self.last_stock = (stock.clone(), situation.tick);
    }

    /// The share of their income that our gatherers lose.
    pub fn waste(&self, situation: &Situation) -> f64 {
        let load = situation
            .roles
            .gatherer
            .and_then(|id| situation.rules.kind(id).gathering.as_ref())
            .map_or(1, |it| it.load.max(1));
        // Loads come in lumps, so a few of them prove little.
        let doubt = 6.0 * f64::from(load) * self.income.hands.max(4.0);
        (1.0 - (self.earned + (1.0 - situation.doctrine.gathering.usual_waste_share) * doubt)
            / (self.expected + doubt))
            .clamp(0.0, 0.5)
    }

    /// All of `resource` that we have or know how to get.
    pub fn means(&self, situation: &Situation, resource: usize) -> f64 {
        let earns = |kind: &Kind| kind.income.get(resource).is_some_and(|&it| it > 0.0);
        let carried = situation
            .own
            .iter()
            .filter(|it| is_gatherer(situation.kind(it)) && it.carrying.unwrap_or(0) == resource);
        let in_hand: f64 =
            carried.map(|it| f64::from(it.amount)).chain(situation.stock().nth(resource)).sum();
        if situation.rules.kinds.iter().any(earns) {
            f64::INFINITY
        } else {
            in_hand + self.income.reserves(resource)
        }
    }

    /// The most gatherers that gather; any others fight.
    pub fn crew_limit(&self) -> usize {
        self.opening.militia_crew.unwrap_or(usize::MAX)
    }
}

/// What comes in a tick with no gatherer, by resource.
pub(super) fn unearned(situation: &Situation) -> impl Iterator<Item = f64> {
    let mut rates = vec![0.0; situation.rules.resources.len()];
    for unit in situation.own_where(|kind| !kind.income.is_empty()) {
        rates
            .iter_mut()
            .zip(&situation.own_rules.kind(unit.kind).income)
            .for_each(|(sum, rate)| *sum += rate);
    }
    rates.into_iter()
}
