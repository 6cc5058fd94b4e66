//! Decides where a new depot would save more walking than it costs.

use fieldcraft_game::KindId;
use fieldcraft_raster::Point;

use super::labour::Labour;
use super::purse::Purse;
use super::sites::Plots;
use super::sources::{Source, Sources, crews, farms_of, resource_of};
use super::tech::{Item, Next};
use crate::baselines::pick::{is_within, most};
use crate::baselines::turn::Turn;

/// The horizons within which a depot must pay for itself.
const PAYBACK: f64 = 2.5;
/// How many times over, since deposits recede and builders must walk.
const CAUTION: f64 = 1.6;
/// How many deposits of a resource are weighed.
const CANDIDATES: usize = 6;

/// The depot that gains most, and its site.
pub(super) fn best_depot(
    sources: &Sources,
    labour: &Labour,
    purse: &Purse,
    turn: &Turn,
) -> Option<(KindId, Point)> {
    let (rules, crews) = (turn.rules, crews(turn));
    let mut plots = None;
    let mut offers = Vec::new();
    for resource in 0..rules.resources.len() {
        let kinds = turn.roles.makeable.iter().copied().filter(|&kind| rules.kind(kind).accepts(resource));
        let Some(gatherer) = turn.roles.gatherer_of[resource] else { continue };
        if kinds.clone().any(|kind| purse.holdings.begun(kind) > purse.holdings.finished(kind)) {
            continue;
        }
        let is_first = sources.workable(resource).is_empty();
        let crew_of = |source: &Source| f64::from(crews.get(&source.id).copied().unwrap_or(0));
        let mut worked: Vec<_> =
            sources.known(resource).iter().filter(|it| is_first || crew_of(it) > 0.0).collect();
        worked.retain(|source| !rules.kind(source.kind).is_mobile());
        worked.sort_by(|one, other| (crew_of(other) * other.walk).total_cmp(&(crew_of(one) * one.walk)));
        let is_had = |kind: &KindId| match purse.next_towards(Item::Kind(*kind), turn) {
            Next::Buy(step) => is_first || step == Item::Kind(*kind),
            _ => false,
        };
        let kinds: Vec<_> =
            kinds.filter(|&it| purse.can_ever_pay(&rules.kind(it).cost)).filter(is_had).collect();
        let farms = farms_of(resource, turn).filter(|&farm| purse.is_open(farm, turn));
        let farm_income =
            farms.map(|farm| rules.income(gatherer, farm, turn.roles.alley)).fold(0.0, f64::max);
        for &source in worked.iter().take(CANDIDATES) {
            let grove = Grove::around(source, turn);
            // Its gatherers could farm instead, unless they do already.
            let on_a_farm = if rules.kind(source.kind).made_by.is_empty() { farm_income } else { 0.0 };
            let is_here = |other: &&&Source| is_within(other.position, source.position, turn.roles.span);
            let crew: f64 = worked.iter().filter(is_here).map(|other| crew_of(other)).sum();
            // Those who work elsewhere will come here once it is the best place.
            let crew = crew.max(labour.wanted_on(resource) / 2.0);
            for &id in &kinds {
                let kind = rules.kind(id);
                let gain = |walk: f64| {
                    let before = source.income(gatherer, turn).max(on_a_farm);
                    let after = rules.income(gatherer, source.kind, walk);
                    let ticks = (crew * PAYBACK * turn.roles.horizon).min(grove.amount / after);
                    let saving = if is_first {
                        1e9 * ticks / (source.walk + 1.0)
                    } else {
                        ticks * (after / before - 1.0)
                    };
                    saving - CAUTION * (turn.roles.price(&kind.cost) + f64::from(kind.build_time))
                };
                if gain(turn.roles.alley) > 0.0
                    && let plots = plots.get_or_insert_with(|| Plots::new(sources, turn))
                    && let Some(site) = plots.site_near(id, grove.edge, source.walk + kind.footprint.radius())
                {
                    let walk = kind.footprint.gap(site, rules.kind(source.kind).footprint, source.position);
                    offers.push((gain(walk.max(turn.roles.alley)), id, site));
                }
            }
        }
    }
    most(offers, |offer| offer.0).filter(|offer| offer.0 > 0.0).map(|(_, kind, site)| (kind, site))
}

/// The deposits of one resource round one of them.
struct Grove {
    amount: f64,
    /// Between that one and their middle.
    edge: Point,
}

impl Grove {
    fn around(source: &Source, turn: &Turn) -> Self {
        let resource = resource_of(turn.rules.kind(source.kind));
        let (mut amount, mut sum, mut count) = (f64::from(source.amount), source.position, 1.0);
        for unit in turn.atlas.landmarks().chain(turn.own.iter().copied()) {
            if is_within(unit.position, source.position, turn.roles.span / 2.0)
                && resource_of(turn.kind(unit)) == resource
                && unit.id != source.id
            {
                (amount, sum, count) = (amount + f64::from(unit.amount), sum + unit.position, count + 1.0);
            }
        }
        Self { amount, edge: (source.position + sum * (1.0 / count)) * 0.5 }
    }
}
