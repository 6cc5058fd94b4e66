use fieldcraft_game::{KindId, Rules};
use fieldcraft_schedule::{Goal, Item, Patch, ScheduleError, Scheduler, State, Work};
use serde_json::{Value, json};

use super::{items, names, solve};

const PEASANT: KindId = KindId(1);
const TREE: KindId = KindId(2);

/// A hall, a peasant who gathers 1 wood a tick in loads of 10, a tree, and `more` kinds from index 3.
fn game(more: Value, upgrades: Value) -> Rules {
    let mut kinds = vec![
        json!({"name": "hall", "depot": true}),
        json!({"name": "peasant", "speed": 1, "gathering": {"load": 10, "load_time": 10}}),
        json!({"name": "tree", "deposit": {"resource": 0, "slots": 1, "amount": 1000}}),
    ];
    kinds.extend(more.as_array().unwrap().iter().cloned());
    serde_json::from_value(json!({"resources": ["wood", "food"], "kinds": kinds, "upgrades": upgrades}))
        .unwrap()
}

fn state(rules: &Rules, stock: &[u32], have: &str) -> State {
    let mut state = State::new(stock.to_vec(), items(rules, have));
    state.walk = Some(0.0);
    state
}

fn have(rules: &Rules, list: &str) -> Goal {
    Goal::Have(items(rules, list))
}

/// A statue that costs `cost` and is finished a tick after it is paid for.
fn statue(cost: &[u32]) -> Value {
    json!({"name": "statue", "made_by": [0], "cost": cost, "build_time": 1})
}

#[test]
fn walking_and_slots_slow_the_gathering() {
    let rules = game(json!([statue(&[600])]), json!([]));
    for (trees, walk, ticks) in [(9, 0.0, 200), (9, 5.0, 400), (1, 0.0, 600), (1, 5.0, 600), (2, 0.0, 300)] {
        let mut start = state(&rules, &[], "hall=1,peasant=3");
        start.patches.push(Patch::new(&rules, TREE, trees));
        start.patches[0].walk = Some(walk);
        assert_eq!(solve(&rules, &start, &have(&rules, "statue=1")).makespan, ticks + 1, "{trees} at {walk}");
    }
}

#[test]
fn a_far_forest_gets_a_depot_only_when_that_pays() {
    for (wood, expected) in [(30, &["statue"][..]), (900, &["camp", "statue"])] {
        let camp = json!({"name": "camp", "made_by": [1], "cost": [50], "build_time": 10, "depot": true});
        let rules = game(json!([statue(&[wood]), camp]), json!([]));
        let mut start = state(&rules, &[], "hall=1,peasant=3");
        start.patches.push(Patch::new(&rules, TREE, 9));
        start.patches[0].walk = Some(20.0);
        let order = solve(&rules, &start, &have(&rules, "statue=1"));
        assert_eq!(names(&rules, &order), expected);
        assert_eq!(order.steps[0].patch, (wood == 900).then_some(0));
    }
}

#[test]
fn it_builds_the_farms_that_a_resource_needs_and_shares_out_the_gatherers() {
    let farm = json!({"name": "farm", "made_by": [1], "cost": [5], "maker": "freed", "deposit": {"resource": 1, "slots": 1}});
    let rules = game(json!([statue(&[400, 1200]), farm]), json!([]));
    let order = solve(&rules, &state(&rules, &[15], "hall=1,peasant=4"), &have(&rules, "statue=1"));
    assert_eq!((names(&rules, &order), order.makespan), (vec!["farm", "farm", "farm", "statue"], 401));
    assert_eq!(order.shifts.iter().map(|shift| &shift.gatherers[..]).collect::<Vec<_>>(), [[1, 3]]);
}

#[test]
fn an_upgrade_is_bought_when_it_pays_and_speeds_only_the_work_after_it() {
    let change = json!({"kinds": [1], "stat": "gather_rate", "times": 2});
    let axes = json!([{"name": "axes", "researched_by": 0, "cost": [100], "research_time": 50, "changes": [change]}]);
    for (wood, expected, ticks) in [(200, &["statue"][..], 200), (1050, &["axes", "statue"], 100 + 50 + 500)]
    {
        let rules = game(json!([statue(&[wood])]), axes.clone());
        let order = solve(&rules, &state(&rules, &[], "hall=1,peasant=1"), &have(&rules, "statue=1"));
        assert_eq!((&names(&rules, &order)[..], order.makespan), (expected, ticks + 1));
    }
}

#[test]
fn batches_crews_and_twins_count() {
    let rules = game(
        json!([
            {"name": "spear", "speed": 1, "made_by": [0], "build_time": 100, "batch": {"most": 9, "exponent": 0.5}},
            {"name": "keep", "made_by": [1], "build_time": 120, "crew": {"most": 3, "exponent": 1}},
            {"name": "twin", "speed": 1, "made_by": [0], "build_time": 10, "siblings": 1},
        ]),
        json!([]),
    );
    for (goal, ticks, count, makers) in [("spear=9", 300, 9, 1), ("keep=1", 40, 1, 3), ("twin=5", 30, 1, 1)] {
        let order = solve(&rules, &state(&rules, &[], "hall=1,peasant=4"), &have(&rules, goal));
        assert_eq!(
            (order.makespan, order.steps[0].count, order.steps[0].makers),
            (ticks, count, makers),
            "{goal}"
        );
    }
}

#[test]
fn a_builder_that_is_used_up_is_replaced_if_the_goal_counts_it() {
    let mut rules =
        game(json!([{"name": "pool", "made_by": [1], "build_time": 5, "maker": "used_up"}]), json!([]));
    (rules.kinds[1].made_by, rules.kinds[1].build_time) = (vec![KindId(0)], 20);
    let order = solve(&rules, &state(&rules, &[], "hall=1,peasant=1"), &have(&rules, "pool=1,peasant=1"));
    assert_eq!((order.steps.len(), order.makespan), (2, 20));
}

#[test]
fn a_phase_is_reached_by_the_quickest_buildings_of_its_class() {
    let mut rules = game(
        json!([
            {"name": "shrine", "made_by": [1], "cost": [10], "build_time": 500, "classes": [0]},
            {"name": "hut", "made_by": [1], "cost": [20], "build_time": 10, "classes": [0]},
            {"name": "knight", "speed": 1, "made_by": [0], "build_time": 7, "requires": [{"upgrade": 0}]},
        ]),
        json!([{"name": "town", "researched_by": 0, "research_time": 30, "requires": [{"count": {"class": 0, "count": 2}}]}]),
    );
    rules.classes.push("village".into());
    let order = solve(&rules, &state(&rules, &[40], "hall=1,peasant=2"), &have(&rules, "knight=1"));
    assert_eq!((names(&rules, &order), order.makespan), (vec!["hut", "hut", "town", "knight"], 47));
}

#[test]
fn work_under_way_holds_its_maker_and_counts_for_the_goal() {
    let rules = game(json!([{"name": "spear", "speed": 1, "made_by": [0], "build_time": 100}]), json!([]));
    let mut start = state(&rules, &[], "hall=1");
    start.under_way.push(Work::new(Item::Kind(KindId(3)), Some(KindId(0)), 30));
    for (goal, steps, ticks) in [("spear=1", 0, 30), ("spear=2", 1, 130), ("hall=1", 0, 0)] {
        let order = solve(&rules, &start, &have(&rules, goal));
        assert_eq!((order.steps.len(), order.makespan), (steps, ticks), "{goal}");
    }
}

fn town() -> Rules {
    let sample: Value =
        serde_json::from_str(include_str!("../../../game/tests/samples/seam-1-town.json")).unwrap();
    serde_json::from_value(sample["start"]["rules"].clone()).unwrap()
}

#[test]
fn after_a_loss_an_order_is_mended_with_little_work() {
    let (rules, goal) = (town(), have(&town(), "lancer=3,peasant=6"));
    let order = solve(&rules, &state(&rules, &[100, 100], "hall=1,peasant=3,house=2"), &goal);
    assert!(!names(&rules, &order).contains(&"house"));
    let raided = state(&rules, &[100, 100], "hall=1,peasant=1");
    let mut scheduler = Scheduler::mending(&rules, &raided, &goal, &order.steps).unwrap();
    scheduler.advance(500);
    let mended = scheduler.best().unwrap();
    let made = |kind: KindId| {
        mended.steps.iter().filter(|it| it.item == Item::Kind(kind)).map(|it| it.count).sum::<u32>()
    };
    assert!(
        made(KindId(5)) == 3 && made(PEASANT) >= 5 && made(KindId(2)) + made(KindId(8)) >= 1,
        "{mended:?}"
    );
}

#[test]
fn what_cannot_be_had_is_refused_with_its_cause() {
    let rules = town();
    let mut start = state(&rules, &[], "hall=1,peasant=1");
    start.patches.push(Patch::new(&rules, KindId(4), 1));
    start.patches[0].amount = Some(50);
    for (goal, cause) in [
        ("punt=1", "nothing that the player has leads to punt"),
        ("hall=3", "a player may have at most 2 of hall"),
        ("lancer=8", "it takes room for 16, and the cap is 15"),
        ("house=2", "it takes 60 wood, and there is only 50"),
    ] {
        let error = Scheduler::new(&rules, &start, &have(&rules, goal)).err();
        assert_eq!(error, Some(ScheduleError::Impossible(cause.into())));
    }
}

#[test]
fn a_state_or_goal_that_does_not_fit_is_an_error() {
    let rules = town();
    type Spoil = fn(&mut State);
    let faults: [(Spoil, &str); 5] = [
        (|state| state.stock = vec![1, 2, 3], "3 amounts for 2 resources"),
        (|state| state.have.push((Item::Kind(KindId(99)), 1)), "99"),
        (|state| state.walk = Some(f64::NAN), "a walk must be"),
        (|state| state.patches.push(Patch::new(&town(), PEASANT, 1)), "peasant is no deposit"),
        (
            |state| state.under_way.push(Work::new(Item::Kind(PEASANT), Some(KindId(2)), 1)),
            "more of house are busy",
        ),
    ];
    for (spoil, message) in faults {
        let mut start = state(&rules, &[], "hall=1");
        spoil(&mut start);
        let error = Scheduler::new(&rules, &start, &have(&rules, "peasant=1")).err().unwrap();
        assert!(matches!(&error, ScheduleError::Input(text) if text.contains(message)), "{error}");
    }
    assert!(Scheduler::new(&rules, &State::default(), &have(&rules, "peasant=2001")).is_err());
}
