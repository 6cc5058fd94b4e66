//! Grants makers, sites and stock on one tick, so that no two steps count on the same ones.

use fieldcraft_game::{KindId, Rules, Tick, Unit};
use fieldcraft_raster::Point;

use super::goal::owned;
use super::income::Income;
use super::jobs::{Grant, Jobs};
use super::opening::{LEAST_CREW, WarChest};
use super::placement::{self, BadSites};
use super::product::{Product, Work};
use crate::roles::is_soldier;
use crate::situation::{Situation, least, nearest};
use crate::staff::{Owner, Staff};

/// A builder with a load, or one of very few at work, counts as this many beats further away.
const LOAD_DETOUR_BEATS: f64 = 0.5;

/// How long a building waits for a new gatherer, rather than take one of very few off work.
const RECRUIT_WAIT_BEATS: f64 = 0.6;

pub(super) struct Ledger<'a> {
    rules: &'a Rules,
    bad_sites: &'a BadSites,
    /// What is neither promised nor being saved.
    free: Vec<f64>,
    /// What comes in each tick.
    rates: Vec<f64>,
    war_chest: WarChest,
    /// Points near which no site could be found.
    full: Vec<Point>,
}

impl<'a> Ledger<'a> {
    pub fn open(situation: &Situation<'a>, income: &Income, jobs: &Jobs, bad_sites: &'a BadSites) -> Self {
        let rules = situation.rules;
        let rates: Vec<f64> =
            (0..rules.resources.len()).map(|resource| income.rate(income.gatherers, resource)).collect();
        let mut free = jobs.free_stock(situation);
        // What will come in while a builder is still walking need not be held back now.
        if let Some((job, product)) = jobs.unpaid().max_by_key(|(job, _)| job.begins) {
            let walk = f64::from(job.begins.saturating_sub(situation.tick));
            product
                .cost(rules)
                .for_each(|(resource, amount)| free[resource] += amount.min(rates[resource] * walk));
        }
        Self { rules, bad_sites, free, rates, war_chest: WarChest::default(), full: Vec::new() }
    }

    pub fn keeping(self, war_chest: WarChest) -> Self {
        Self { war_chest, ..self }
    }

    fn breaks_into_war_chest(&self, situation: &Situation, product: Product, jobs: &Jobs) -> bool {
        let Product::Kind(kind) = product else { return false };
        let kind = self.rules.kind(kind);
        let kept =
            if kind.is_building() && !kind.depot { self.war_chest.makers } else { self.war_chest.growth };
        kept > 0.0
            && !is_soldier(kind)
            && jobs.with_owned(situation, product) > 0
            && jobs.free_stock(situation).iter().sum::<f64>() - product.worth(self.rules) < kept
    }

    /// The points near which a building was wanted but no site was found.
    pub fn close(self) -> Vec<Point> {
        self.full
    }

    /// Whether `product` could be paid for `times` over from what is free now.
    pub fn has_spare(&self, product: Product, times: f64) -> bool {
        product.cost(self.rules).all(|(resource, amount)| self.free[resource] >= times * amount)
    }

    /// Finds a unit, a site and the stock for `work`. If one is lacking, saves towards it, ahead of later requests.
    pub fn request<'s>(
        &mut self,
        situation: &Situation<'s>,
        work: Work,
        jobs: &Jobs,
        staff: &Staff,
    ) -> Option<Grant<'s>> {
        let (product, near) = match work {
            Work::Make { product, near } => (product, near),
            Work::Move { kind, from, to } => {
                let unit = nearest(from, free_units(situation, &[kind], staff), |unit| unit.position)?;
                return Some(Grant { work, unit, site: None, walk: walk_time(situation, unit, to) });
            }
        };
        if product.needs(self.rules).any(|need| owned(situation, need) == 0)
            || self.breaks_into_war_chest(situation, product, jobs)
        {
            return None;
        }
        let makers = product.makers(self.rules);
        let Some(unit) = best_maker(situation, makers, near, staff) else {
            let busy = jobs
                .iter()
                .filter(|job| situation.unit(job.unit).is_some_and(|unit| makers.contains(&unit.kind)));
            let free_at = busy.map(|job| job.due).min()?;
            self.save(product, free_at.saturating_sub(situation.tick));
            return None;
        };
        let kind = match product {
            Product::Kind(kind) if situation.kind(unit).is_mobile() => kind,
            _ => return self.spend(product, 0).then_some(Grant { work, unit, site: None, walk: 0 }),
        };
        if !self.covers(product, walk_time(situation, unit, near))
            || awaits_recruit(situation, unit, jobs, staff)
        {
            self.save(product, 0);
            return None;
        }
        let Some(site) = placement::site_for(situation, kind, (near, unit.position), jobs, self.bad_sites)
        else {
            self.full.push(near);
            return None;
        };
        let unit = best_maker(situation, makers, site, staff)?;
        self.save(product, 0);
        Some(Grant { work, unit, site: Some(site), walk: walk_time(situation, unit, site) })
    }

    /// Whether `product` can be paid for in `wait` ticks. Either way, its cost is no longer free.
    fn spend(&mut self, product: Product, wait: Tick) -> bool {
        let is_covered = self.covers(product, wait);
        self.save(product, 0);
        is_covered
    }

    fn covers(&self, product: Product, wait: Tick) -> bool {
        product
            .cost(self.rules)
            .all(|(resource, amount)| self.free[resource] + self.rates[resource] * f64::from(wait) >= amount)
    }

    /// Holds back the part of a cost that will not come in within `wait` ticks.
    fn save(&mut self, product: Product, wait: Tick) {
        for (resource, amount) in product.cost(self.rules) {
            self.free[resource] -= (amount - self.rates[resource] * f64::from(wait)).max(0.0);
        }
    }
}

/// Whether `builder` is one of very few gatherers, and had better work on since another is about to appear.
fn awaits_recruit(situation: &Situation, builder: &Unit, jobs: &Jobs, staff: &Staff) -> bool {
    let soon = situation.tick.saturating_add(situation.ticks(RECRUIT_WAIT_BEATS));
    staff.owner(builder.id) == Some(Owner::Gathering)
        && situation.count(builder.kind) < LEAST_CREW
        && jobs.iter().any(|job| {
            job.work.product() == Some(Product::Kind(builder.kind)) && job.is_paid && job.due <= soon
        })
}

fn free_units<'a>(
    situation: &Situation<'a>,
    kinds: &[KindId],
    staff: &Staff,
) -> impl Iterator<Item = &'a Unit> {
    let is_free =
        |unit: &Unit| matches!(staff.owner(unit.id), None | Some(Owner::Gathering | Owner::Reserve));
    situation
        .own
        .iter()
        .copied()
        .filter(move |unit| kinds.contains(&unit.kind) && !unit.unfinished && !unit.absent && is_free(unit))
}

fn best_maker<'a>(
    situation: &Situation<'a>,
    kinds: &[KindId],
    near: Point,
    staff: &Staff,
) -> Option<&'a Unit> {
    let detour = f64::from(situation.ticks(LOAD_DETOUR_BEATS));
    least(free_units(situation, kinds, staff), |unit| {
        let is_missed =
            staff.owner(unit.id) == Some(Owner::Gathering) && situation.count(unit.kind) < LEAST_CREW;
        let detours = f64::from(u8::from(unit.amount > 0) + u8::from(is_missed));
        unit.position.distance(near) + detours * detour * situation.kind(unit).speed
    })
}

fn walk_time(situation: &Situation, unit: &Unit, to: Point) -> Tick {
    let length = situation
        .survey
        .route(unit.position, to, 0.0)
        .map_or(unit.position.distance(to), |route| route.length);
    (length / situation.kind(unit).speed) as Tick
}
