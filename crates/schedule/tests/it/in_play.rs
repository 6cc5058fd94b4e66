//! What a player in the middle of a game tells the scheduler: limits, absent units, waste and an outlook.

use fieldcraft_game::{KindId, Rules};
use fieldcraft_schedule::{Goal, Item, Outlook, Patch, Scheduler, State};
use serde_json::json;

use super::{items, names, solve};

const PEASANT: KindId = KindId(1);
const GUARD: KindId = KindId(3);

/// A peasant gathers 1 wood a tick, and pays for itself in 50.
fn game() -> Rules {
    let kinds = json!([
        {"name": "hall", "depot": true},
        {"name": "peasant", "speed": 1, "gathering": {"load": 10, "load_time": 10}, "made_by": [0], "cost": [50], "build_time": 10},
        {"name": "tree", "deposit": {"resource": 0, "slots": 1}},
        {"name": "guard", "speed": 1, "made_by": [4], "cost": [40], "build_time": 5},
        {"name": "barracks"},
        {"name": "camp", "depot": true, "made_by": [1], "cost": [20], "build_time": 5},
        {"name": "tower", "made_by": [1], "build_time": 5, "limit": {"most": 1}},
    ]);
    let masonry = json!({"name": "masonry", "research_time": 30, "changes": [{"kinds": [6], "stat": "limit", "add": 2}]});
    serde_json::from_value(json!({"resources": ["wood"], "kinds": kinds, "upgrades": [masonry]})).unwrap()
}

fn village(rules: &Rules) -> State {
    let mut state = State::new(vec![0], items(rules, "hall=1,barracks=1,peasant=2"));
    state.walk = Some(0.0);
    state
}

fn count(names: &[&str], name: &str) -> usize {
    names.iter().filter(|&&it| it == name).count()
}

#[test]
fn limits_absence_and_waste_are_counted() {
    let rules = game();
    let (mut state, goal) = (village(&rules), Goal::Have(items(&rules, "guard=30")));
    assert!(count(&names(&rules, &solve(&rules, &state, &goal)), "peasant") > 3);
    state.limits = items(&rules, "peasant=3");
    assert_eq!(count(&names(&rules, &solve(&rules, &state, &goal)), "peasant"), 1);
    state.limits = items(&rules, "peasant=2");
    assert_eq!(solve(&rules, &state, &goal).makespan, 605);
    state.away = vec![(PEASANT, 1)];
    assert_eq!(solve(&rules, &state, &goal).makespan, 1205);
    state.waste = 0.5;
    assert_eq!(solve(&rules, &state, &goal).makespan, 2405);
    (state.unsettled, state.settling_time) = (1, 7);
    assert_eq!(solve(&rules, &state, &goal).makespan, 2412);
}

#[test]
fn a_barred_depot_is_not_put_by_its_patch() {
    let rules = game();
    let (mut state, goal) = (village(&rules), Goal::Have(items(&rules, "guard=30")));
    state.patches.push(Patch::new(&rules, KindId(2), 50));
    state.patches[0].walk = Some(20.0);
    assert_eq!(count(&names(&rules, &solve(&rules, &state, &goal)), "camp"), 1);
    state.barred_depots.push((KindId(5), 0));
    assert_eq!(count(&names(&rules, &solve(&rules, &state, &goal)), "camp"), 0);
}

#[test]
fn a_limit_that_research_raises_is_no_proof_that_a_goal_is_out_of_reach() {
    let rules = game();
    let order = solve(&rules, &village(&rules), &Goal::Have(items(&rules, "tower=3")));
    assert_eq!((count(&names(&rules, &order), "masonry"), order.makespan), (1, 35));
}

#[test]
fn foresight_buys_gatherers_early_and_readiness_a_guard() {
    let rules = game();
    let order = |outlook: &Outlook| {
        let mut state = village(&rules);
        state.limits = items(&rules, "peasant=12");
        let scheduler = Scheduler::new(&rules, &state, &Goal::Have(items(&rules, "guard=4"))).unwrap();
        let mut scheduler = scheduler.with_outlook(outlook.clone()).unwrap();
        scheduler.advance(200_000);
        scheduler.best().unwrap()
    };
    let mut outlook = Outlook::default();
    assert_eq!(names(&rules, &order(&outlook)), ["guard"; 4]);
    (outlook.foresight, outlook.horizon) = (50.0, 100);
    assert_eq!(names(&rules, &order(&outlook))[0], "peasant");
    (outlook.readiness, outlook.defenders, outlook.due) = (1000.0, vec![GUARD], vec![25]);
    let first = order(&outlook).steps[0];
    assert_eq!((first.item, first.end), (Item::Kind(GUARD), 25));
}
