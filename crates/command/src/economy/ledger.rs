//! Grants makers, sites and stock on one tick. Work is asked for in order, and a piece starts only if that delays none
//! that was asked for before it.

use fieldcraft_game::{Holdings, KindId, Rules, Tick, Unit, UnitId};
use fieldcraft_raster::Point;
use fieldcraft_schedule::Item;

use super::jobs::{Grant, Jobs, free_units, walk_time};
use super::opening::WarChest;
use super::setbacks::Setbacks;
use super::work::{Making, Work};
use crate::blackboard::Blackboard;
use crate::pick::{least, nearest};
use crate::roster::Owner;
use crate::sites::{self, BadSites};
use crate::world::situation::Situation;

pub(super) struct Ledger<'a> {
    rules: &'a Rules,
    bad_sites: &'a BadSites,
    refused: Vec<Item>,
    /// What we have, with what is ordered counted as begun.
    holdings: Holdings,
    room: u32,
    /// What is not promised to a job, by resource.
    free: Vec<f64>,
    /// What comes in each tick.
    rates: Vec<f64>,
    /// The cost of all that waits, and how much must be in stock now if none of it is to wait longer.
    owed: Vec<f64>,
    held: Vec<f64>,
    /// Makers that are kept for work that waits only for stock.
    claimed: Vec<UnitId>,
    war_chest: WarChest,
    /// What no site could be found for.
    unplaced: Vec<(KindId, Point)>,
}

impl<'a> Ledger<'a> {
    pub fn open(situation: &Situation<'a>, rates: Vec<f64>, jobs: &Jobs, setbacks: &'a Setbacks) -> Self {
        let rules = situation.own_rules;
        let mut free = jobs.free_stock(situation);
        // What will come in while a builder is still walking need not be held back now.
        if let Some((job, making)) =
            jobs.unpaid().max_by_key(|(job, _)| job.begins).filter(|_| may_anticipate(situation))
        {
            let walk = f64::from(job.begins.saturating_sub(situation.tick));
            making.cost(rules).enumerate().for_each(|(it, amount)| free[it] += amount.min(rates[it] * walk));
        }
        let mut holdings = Holdings::new(rules, &situation.observation.upgrades);
        situation.own_where(|_| true).for_each(|unit| holdings.add(rules, unit.kind));
        for work in jobs.under_way(situation) {
            if let Item::Kind(kind) = work.item {
                holdings.begin(rules, kind, work.count);
            }
        }
        let counted = [holdings.population(rules), situation.observation.population];
        let none = vec![0.0; free.len()];
        Self {
            rules,
            bad_sites: setbacks.bad_sites(),
            refused: setbacks.refused(situation),
            holdings,
            room: counted.into_iter().flatten().map(|it| it.free()).min().unwrap_or(u32::MAX),
            free,
            rates,
            owed: none.clone(),
            held: none,
            claimed: Vec::new(),
            war_chest: WarChest::default(),
            unplaced: Vec::new(),
        }
    }

    pub fn keeping(self, war_chest: WarChest) -> Self {
        Self { war_chest, ..self }
    }

    /// The buildings for which no site was found, and where they were wanted.
    pub fn close(self) -> Vec<(KindId, Point)> {
        self.unplaced
    }

    /// Whether `making` could be paid for in `wait` ticks, and delay nothing.
    pub fn covers(&self, making: Making, wait: Tick) -> bool {
        making.cost(self.rules).enumerate().all(|(it, amount)| {
            amount == 0.0 || self.free[it] + self.rates[it] * f64::from(wait) - self.held[it] >= amount
        })
    }

    /// Whether its needs and limit, and the room that there is, allow `making` now.
    pub fn allows(&self, making: Making) -> bool {
        match making.item {
            Item::Kind(kind) => {
                self.holdings.may_make(self.rules, kind)
                    && self.holdings.left_of_limit(self.rules, kind) >= making.count
                    && self.room_for(making) <= self.room
            }
            Item::Upgrade(upgrade) => self.holdings.may_research(self.rules, upgrade),
        }
    }

    /// The largest part of a batch that an idle maker could begin now, if the whole cannot be.
    pub fn part_at_hand(&self, situation: &Situation, batch: Making, board: &Blackboard) -> Option<Making> {
        let mut parts = (1..=batch.count).rev().map(|count| Making { count, ..batch });
        let part = parts.find(|&part| batch.count == 1 || self.covers(part, 0) && self.allows(part))?;
        let has_maker = || self.best_maker(situation, &self.makers(batch), batch.near, board).is_some();
        (part.count < batch.count && has_maker()).then_some(part)
    }

    fn room_for(&self, Making { item, count, .. }: Making) -> u32 {
        let Item::Kind(kind) = item else { return 0 };
        self.rules.kind(kind).population.saturating_mul(count).saturating_mul(item.litter(self.rules))
    }

    /// Finds a unit, a site and the stock for `work`. If one is lacking, saves towards it, ahead of later requests. It
    /// is not expected to start within `wait` ticks.
    pub fn request<'s>(
        &mut self,
        situation: &Situation<'s>,
        (work, wait): (Work, Tick),
        jobs: &Jobs,
        board: &Blackboard,
    ) -> Option<Grant<'s>> {
        let making = match work {
            Work::Make(making) => making,
            Work::Move { kind, from, to } => {
                let unit = nearest(from, free_units(situation, &[kind], board), |unit| unit.position)?;
                return Some(Grant { work, unit, site: None, walk: walk_time(situation, unit, to) });
            }
        };
        if self.refused.contains(&making.item) || self.breaks_into_war_chest(situation, making, jobs) {
            return None;
        }
        if !self.allows(making) {
            return self.save(situation, making, wait.max(situation.ticks(0.5)));
        }
        let makers = self.makers(making);
        let Some(unit) = self.best_maker(situation, &makers, making.near, board) else {
            let is_maker = |id| situation.unit(id).is_some_and(|unit| makers.contains(&unit.kind));
            let free_at = jobs.iter().filter(|job| is_maker(job.unit)).map(|job| job.due).min();
            return self.save(
                situation,
                making,
                free_at.map_or(0, |at| at.saturating_sub(situation.tick)).max(wait),
            );
        };
        let kind = match making.item {
            Item::Kind(kind) if situation.kind(unit).is_mobile() && !self.rules.kind(kind).is_mobile() => {
                kind
            }
            _ if self.covers(making, 0) => return Some(self.grant(making, unit, None, 0)),
            _ => {
                self.claimed.push(unit.id);
                return self.save(situation, making, 0);
            }
        };
        let beeline = (unit.position.distance(making.near) / situation.kind(unit).speed) as Tick;
        let grace = if may_anticipate(situation) { beeline } else { 0 };
        if !self.covers(making, grace) || awaits_recruit(situation, unit, jobs, board) {
            return self.save(situation, making, 0);
        }
        if self.unplaced.contains(&(kind, making.near)) {
            return None;
        }
        let plots: Vec<_> = jobs.plots().collect();
        let Some(site) =
            sites::site_for(situation, kind, (making.near, unit.position), &plots, self.bad_sites)
        else {
            self.unplaced.push((kind, making.near));
            return None;
        };
        let unit = self.best_maker(situation, &makers, site, board)?;
        Some(self.grant(making, unit, Some(site), walk_time(situation, unit, site)))
    }

    /// Any builder will do, but a plan counts on which building trains what.
    fn makers(&self, making: Making) -> Vec<KindId> {
        let is_kept = |&maker: &KindId| !self.rules.kind(maker).is_mobile() && self.holdings.begun(maker) > 0;
        making.maker.filter(is_kept).map_or_else(|| making.item.makers(self.rules), |maker| vec![maker])
    }

    fn grant<'s>(&mut self, making: Making, unit: &'s Unit, site: Option<Point>, walk: Tick) -> Grant<'s> {
        self.free.iter_mut().zip(making.cost(self.rules)).for_each(|(free, amount)| *free -= amount);
        self.room -= self.room_for(making);
        if let Item::Kind(kind) = making.item {
            self.holdings.begin(self.rules, kind, making.count);
        }
        Grant { work: Work::Make(making), unit, site, walk }
    }

    /// Holds back the part of the cost that will not come in before `making` could start, `wait` ticks from now or later.
    pub fn save<T>(&mut self, situation: &Situation, making: Making, wait: Tick) -> Option<T> {
        let due = making.cost(self.rules).enumerate().filter(|&(_, amount)| amount > 0.0);
        due.clone().for_each(|(it, amount)| self.owed[it] += amount);
        let waits = due.clone().map(|(it, _)| (self.owed[it] - self.free[it]) / self.rates[it].max(1e-9));
        let wait = waits
            .fold(f64::from(wait), f64::max)
            .min(situation.long_ticks(situation.doctrine.building.longest_wait_beats));
        due.for_each(|(it, _)| self.held[it] = self.held[it].max(self.owed[it] - self.rates[it] * wait));
        None
    }

    fn breaks_into_war_chest(&self, situation: &Situation, making: Making, jobs: &Jobs) -> bool {
        let Item::Kind(id) = making.item else { return false };
        let kind = self.rules.kind(id);
        let kept =
            if kind.is_building() && !kind.depot { self.war_chest.makers } else { self.war_chest.growth };
        kept > 0.0
            && !situation.roles.is_soldier(kind)
            && kind.housing == 0
            && self.holdings.begun(id) > 0
            && jobs.free_stock(situation).iter().sum::<f64>() - making.item.price(self.rules) < kept
    }

    fn best_maker<'s>(
        &self,
        situation: &Situation<'s>,
        kinds: &[KindId],
        near: Point,
        board: &Blackboard,
    ) -> Option<&'s Unit> {
        let detour = f64::from(situation.ticks(situation.doctrine.building.load_detour_beats));
        least(free_units(situation, kinds, board).filter(|unit| !self.claimed.contains(&unit.id)), |unit| {
            let is_missed = (self.holdings.finished(unit.kind) as usize)
                < (situation.doctrine.economy.few_gatherer_units as usize)
                && board.roster.owner(unit.id) == Some(Owner::Gathering);
            let detours = f64::from(u8::from(unit.amount > 0) + u8::from(is_missed));
            unit.position.distance(near) + detours * detour * situation.kind(unit).speed
        })
    }
}

/// Whether a builder may set out on income that is still to come. Were that late, the host's reserve would pay.
fn may_anticipate(situation: &Situation) -> bool {
    situation.limits.reserved_stock.iter().all(|&amount| amount == 0)
}

/// Whether `builder` is one of very few gatherers, and had better work on since another is about to appear.
fn awaits_recruit(situation: &Situation, builder: &Unit, jobs: &Jobs, board: &Blackboard) -> bool {
    let soon = situation.tick.saturating_add(situation.ticks(situation.doctrine.building.recruit_wait_beats));
    board.roster.owner(builder.id) == Some(Owner::Gathering)
        && situation.count(builder.kind) < (situation.doctrine.economy.few_gatherer_units as usize)
        && jobs
            .iter()
            .any(|job| job.work.item() == Some(Item::Kind(builder.kind)) && job.is_paid && job.due <= soon)
}
