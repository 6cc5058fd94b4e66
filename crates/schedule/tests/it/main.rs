//! The scheduler, against a simulator that goes tick by tick and against figures worked by hand.

mod in_play;
mod mechanics;
mod optimum;

use fieldcraft_game::Rules;
use fieldcraft_schedule::{BuildOrder, Goal, Item, Scheduler, State};

/// Reads `"hall=1,peasant=4"`.
fn items(rules: &Rules, list: &str) -> Vec<(Item, u32)> {
    let pairs = list.split(',').filter_map(|entry| entry.split_once('='));
    pairs.map(|(name, count)| (Item::named(rules, name).expect(name), count.parse().unwrap())).collect()
}

fn solve(rules: &Rules, state: &State, goal: &Goal) -> BuildOrder {
    let mut scheduler = Scheduler::new(rules, state, goal).unwrap();
    scheduler.advance(Scheduler::USUAL_WORK / 4);
    scheduler.best().unwrap()
}

fn names<'a>(rules: &'a Rules, order: &BuildOrder) -> Vec<&'a str> {
    order.steps.iter().map(|step| step.item.name(rules)).collect()
}
