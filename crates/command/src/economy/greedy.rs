//! The build order with no plan: fill the deposits, make what the goal lacks, and add a maker when stock piles up.

use super::Goal;
use super::jobs::Jobs;
use super::ledger::Ledger;
use super::needs::Books;
use super::product::{Product, Work};
use crate::Topic;
use crate::situation::Situation;
use crate::staff::Staff;

/// Starts what it can. With `open_ended`, it also trains gatherers that the goal does not name.
pub(super) fn dispatch(
    situation: &Situation,
    goal: &Goal,
    open_ended: bool,
    books: &Books,
    ledger: &mut Ledger,
    jobs: &mut Jobs,
    staff: &mut Staff,
) {
    let rules = situation.rules;
    let gatherer = situation.roles.gatherer.filter(|_| open_ended && situation.doctrine.motivations);
    let gatherers = gatherer.map(|kind| (Product::Kind(kind), books.income.wanted as u32));
    let mut short_of_makers = Vec::new();
    for &(product, total) in gatherers.iter().chain(&goal.products) {
        let has = |need| jobs.with_owned(situation, need) > 0;
        let Some(missing) =
            product.missing(rules, &has).filter(|_| jobs.with_owned(situation, product) < total)
        else {
            continue;
        };
        for need in missing {
            try_to_make(situation, goal, need, "the goal needs it first", ledger, jobs, staff);
        }
        while jobs.with_owned(situation, product) < total {
            if !try_to_make(situation, goal, product, "there are too few", ledger, jobs, staff) {
                short_of_makers
                    .extend(product.makers(rules).first().filter(|&&maker| rules.kind(maker).is_building()));
                break;
            }
        }
    }
    for maker in short_of_makers.into_iter().filter(|&maker| !rules.kind(maker).depot && !goal.fewest_steps) {
        if ledger.has_spare(Product::Kind(maker), 1.0) {
            try_to_make(situation, goal, Product::Kind(maker), "stock is piling up", ledger, jobs, staff);
        }
    }
}

fn try_to_make(
    situation: &Situation,
    goal: &Goal,
    product: Product,
    why: &str,
    ledger: &mut Ledger,
    jobs: &mut Jobs,
    staff: &mut Staff,
) -> bool {
    let site = goal.site.filter(|&(kind, _)| Product::Kind(kind) == product);
    let work = Work::Make { product, near: site.map_or(situation.home, |(_, at)| at) };
    let Some(grant) = ledger.request(situation, work, jobs, staff) else { return false };
    let what =
        format!("Has {} {} {}", situation.kind(grant.unit).name, grant.unit.id, work.label(situation.rules));
    staff.record(Topic::Step, what, why).about([grant.unit.id]).at(grant.site.unwrap_or(grant.unit.position));
    jobs.start(situation, grant, None, staff);
    true
}
