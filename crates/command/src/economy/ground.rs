//! Tells the scheduler, which knows no map, what there is to gather and where a depot could go.

use fieldcraft_game::Kind;
use fieldcraft_raster::Point;
use fieldcraft_schedule::{self as schedule, State};

use super::books::Books;
use super::needs::army_lead;
use super::patches::{self, Patch};
use super::{Goal, expansion};
use crate::sites::BadSites;
use crate::world::roles::worth;
use crate::world::situation::Situation;

/// Of each resource, the scheduler is told of this many patches that have no depot.
const MOST_UNSERVED: usize = 3;

/// Whether a `depot` may be built before it is needed.
pub(super) fn may_invest_in(situation: &Situation, books: &Books, depot: &Kind) -> bool {
    let is_cheap = situation.roles.gatherer.is_some_and(|it| {
        worth(depot) <= situation.doctrine.building.cheap_depot_units * worth(situation.rules.kind(it))
    });
    let guard = situation.doctrine.economy.expansion_guard_share * worth(depot);
    let is_wanted = situation.doctrine.desires.expand > 0.0 && books.must_move_on(situation) != Some(false);
    is_cheap || is_wanted && army_lead(situation) >= guard
}

/// Puts the patches into `state`, and gives the middle of each.
pub(super) fn describe(
    situation: &Situation,
    books: &Books,
    bad_sites: &BadSites,
    goal: &Goal,
    state: &mut State,
) -> Vec<Point> {
    let (rules, radius) = (situation.own_rules, patches::radius(situation));
    let depots = || rules.all_kinds().filter(|(_, kind)| kind.depot);
    let ample = situation.doctrine.building.ample_return_ratio
        * depots().map(|(_, kind)| worth(kind)).fold(f64::INFINITY, f64::min);
    let mut middles = Vec::new();
    for resource in 0..rules.resources.len() {
        let patches = books.income.patches.iter().filter(|patch| patch.resource == resource);
        let (served, mut unserved): (Vec<&Patch>, Vec<&Patch>) = patches.partition(|patch| patch.is_served);
        let promise = |patch: &Patch| {
            let is_named = goal.site.is_some_and(|(_, at)| at.distance(patch.middle) <= radius);
            if is_named { f64::INFINITY } else { patch.amount.min(ample) / (patch.walk + radius) }
        };
        unserved.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
        let mut listed: Vec<Patch> = Vec::new();
        for patch in served {
            match listed
                .iter_mut()
                .find(|it| it.kind == patch.kind && (it.walk - patch.walk).abs() <= radius / 2.0)
            {
                Some(like) => merge(like, patch),
                None => listed.push(patch.clone()),
            }
        }
        listed.extend(unserved.iter().take(MOST_UNSERVED).map(|&patch| patch.clone()));
        if let Some((first, rest)) = unserved.get(MOST_UNSERVED..).and_then(<[_]>::split_first) {
            let far = listed.push_mut(Patch { is_served: true, ..(*first).clone() });
            rest.iter().for_each(|patch| merge(far, patch));
        }
        // With no patch listed, the scheduler would assume an endless one.
        let wild =
            rules.all_kinds().find(|(_, it)| it.deposit.as_ref().is_some_and(|it| it.resource == resource));
        if let Some((kind, _)) = wild.filter(|_| listed.is_empty()) {
            listed.push(Patch {
                kind,
                resource,
                middle: situation.home,
                count: 0,
                amount: 0.0,
                walk: 0.0,
                is_served: true,
            });
        }
        for patch in listed {
            let allowed = expansion::depots_for(situation, &patch, bad_sites);
            state
                .barred_depots
                .extend(depots().filter(|it| !allowed.contains(&it.0)).map(|it| (it.0, middles.len())));
            let told = state.patches.push_mut(schedule::Patch::new(rules, patch.kind, patch.count));
            (told.amount, told.walk) = (Some(patch.amount as u32), Some(patch.walk.min(65_536.0)));
            middles.push(patch.middle);
        }
    }
    middles
}

fn merge(whole: &mut Patch, part: &Patch) {
    let amount = whole.amount + part.amount;
    whole.walk = (whole.walk * whole.amount + part.walk * part.amount) / amount.max(1.0);
    (whole.count, whole.amount) = (whole.count + part.count, amount);
}
