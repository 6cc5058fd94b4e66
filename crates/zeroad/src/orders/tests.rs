//! Orders against a made-up engine, whose every turn a test writes out.

use fieldcraft_game::Failure::{CannotPay, NoRoom, NoRoute, NotAllowed, SiteBlocked, Stuck, TargetLost};
use fieldcraft_game::Status::{Done, Failed, Paid, Running};
use fieldcraft_game::{PlayerId, Stance};
use serde_json::json;

use super::dispatch::{ROOM_PATIENCE, STOCK_PATIENCE};
use super::progress::STUCK_AFTER;
use super::*;
use crate::rules::tests::realm;

const HALL: u32 = 700;
const PEASANT: u32 = 701;
const OTHER_PEASANT: u32 = 702;
const LANCER: u32 = 800;
const YURT: u32 = 801;
const REED: u32 = 900;

struct Scene {
    view: View,
    orders: Orders,
    stock: [u32; 2],
    population: [u32; 2],
}

/// An entity at a cell of a map that is 32 wide.
fn at(key: u32, template: &str, owner: usize, [x, y]: [i64; 2], more: Value) -> Value {
    let mut sighting = json!({
        "key": key, "entity": key, "template": template, "owner": owner, "hitPoints": 100,
        "x": x * 400 + 200, "z": (31 - y) * 400 + 200,
    });
    more.as_object().unwrap().iter().for_each(|(name, value)| sighting[name] = value.clone());
    sighting
}

fn peasant(cell: [i64; 2], state: &str, orders: Value) -> Value {
    at(PEASANT, "peasant", 1, cell, json!({"state": state, "orders": orders}))
}

fn hall(more: Value) -> Value {
    at(HALL, "hall", 1, [5, 5], more)
}

impl Scene {
    /// The western half of the map is explored.
    fn new() -> Self {
        let view = View::new(realm(), PlayerId(0), 32);
        let mut scene = Self { view, orders: Orders::default(), stock: [100, 100], population: [2, 5] };
        let seen = [
            hall(json!({})),
            peasant([10, 10], "IDLE", json!([])),
            at(OTHER_PEASANT, "peasant", 1, [11, 10], json!({})),
            at(LANCER, "lancer", 2, [14, 10], json!({})),
            at(YURT, "yurt", 2, [14, 20], json!({})),
            at(REED, "rush", 0, [2, 20], json!({})),
        ];
        let tiles: Vec<_> = (0..16 * 32).map(|index| [index % 16, index / 16, 0]).collect();
        scene.turn_with(json!({"seen": seen}), json!({"land": {"tiles": tiles}}));
        scene
    }

    fn id(&self, key: u32) -> UnitId {
        self.view.id_of(key).unwrap()
    }

    fn kind(&self, name: &str) -> KindId {
        self.view.book.rules.kind_named(name).unwrap()
    }

    fn order(&mut self, key: u32, task: Task) {
        self.orders.submit(&[Order::new(self.id(key), task)], &self.view);
    }

    /// The commands that went into a turn whose news is `entities`, and the reports after it.
    fn turn(&mut self, entities: Value) -> (Vec<Value>, Vec<Status>) {
        self.turn_with(entities, json!({}))
    }

    fn turn_with(&mut self, entities: Value, more: Value) -> (Vec<Value>, Vec<Status>) {
        let commands = self.orders.commands(&self.view);
        let mut news = json!({
            "turns": 1, "state": "active", "stock": self.stock, "population": self.population, "entities": entities, "mirages": [],
        });
        more.as_object().unwrap().iter().for_each(|(name, value)| news[name] = value.clone());
        self.view.learn(self.view.tick + 1, serde_json::from_value(news).unwrap());
        self.orders.review(&self.view);
        (commands, self.orders.reports().iter().map(|report| report.status).collect())
    }

    fn quiet_turns(&mut self, count: Tick) -> Vec<Status> {
        (0..count).map(|_| self.turn(json!({})).1).last().unwrap()
    }
}

fn go(route: &[[f64; 2]]) -> Task {
    Task::Go {
        route: route.iter().copied().map(Point::from).collect(),
        arrive_at: None,
        stance: Stance::Press,
    }
}

fn types(commands: &[Value]) -> Vec<&str> {
    commands.iter().map(|command| command["type"].as_str().unwrap()).collect()
}

#[test]
fn ids_follow_position_and_not_the_engines_count() {
    let ids = |keys: [u32; 2]| {
        let mut scene = Scene::new();
        let seen = [at(keys[0], "lancer", 2, [20, 3], json!({})), at(keys[1], "khan", 2, [19, 3], json!({}))];
        scene.turn(json!({"seen": seen}));
        scene.view.observation()
    };
    assert_eq!(ids([1000, 1001]), ids([5000, 1234]));
}

#[test]
fn a_unit_joins_a_route_where_it_is_and_is_done_at_its_end() {
    let mut scene = Scene::new();
    scene.order(PEASANT, go(&[[0.0, 10.0], [5.0, 10.0], [20.0, 10.0], [20.0, 99.0]]));
    let (commands, reports) =
        scene.turn(json!({"seen": [peasant([11, 10], "WALKING", json!([["Walk", 0]]))]}));
    let leg = |x: f64, z: f64, queued| json!({"type": "walk", "entities": [PEASANT], "x": x, "z": z, "queued": queued});
    assert_eq!((commands, reports), (vec![leg(82.0, 86.0, false), leg(82.0, 2.0, true)], vec![Running]));
    assert_eq!(scene.view.observation().unit(scene.id(PEASANT)).unwrap().velocity, Point::new(1.0, 0.0));
    assert_eq!(scene.turn(json!({"seen": [peasant([20, 28], "IDLE", json!([]))]})).1, [Failed(NoRoute)]);
    scene.order(PEASANT, go(&[[20.0, 29.0]]));
    let (commands, reports) = scene.turn(json!({}));
    assert_eq!((types(&commands), reports), (vec!["walk"], vec![Done]));
    assert_eq!((scene.turn(json!({})).1, scene.orders.count.illegal()), (vec![], 0));
}

#[test]
fn a_jammed_walker_is_stuck_and_then_stopped() {
    let mut scene = Scene::new();
    scene.order(PEASANT, go(&[[20.0, 10.0]]));
    scene.turn(json!({"seen": [peasant([10, 10], "WALKING", json!([["Walk", 0]]))]}));
    assert_eq!(scene.quiet_turns(STUCK_AFTER - 2), [Running]);
    assert_eq!(scene.quiet_turns(1), [Failed(Stuck)]);
    assert_eq!(types(&scene.turn(json!({})).0), ["stop"]);
}

#[test]
fn two_builders_lay_one_site_and_are_done_when_it_stands() {
    let mut scene = Scene::new();
    let build = Task::Build { kind: scene.kind("hut"), site: Point::new(8.0, 14.0) };
    [PEASANT, OTHER_PEASANT].into_iter().for_each(|key| scene.order(key, build.clone()));
    let site = at(950, "hut", 1, [8, 14], json!({"progress": 0.0}));
    let (commands, reports) =
        scene.turn(json!({"seen": [site, peasant([10, 10], "APPROACHING", json!([["Repair", 950]]))]}));
    assert_eq!((types(&commands), reports), (vec!["construct"], vec![Paid, Running]));
    let helper = at(OTHER_PEASANT, "peasant", 1, [11, 10], json!({"orders": [["Repair", 950]]}));
    let (commands, reports) = scene.turn(json!({"seen": [helper]}));
    assert_eq!((types(&commands), reports), (vec!["repair"], vec![Paid, Paid]));
    let id = scene.id(950);
    assert_eq!(
        scene.turn(json!({"seen": [at(950, "hut", 1, [8, 14], json!({"entity": 990}))]})).1,
        [Done, Done]
    );
    assert!(!scene.view.observation().unit(id).unwrap().unfinished);
}

#[test]
fn a_builder_first_walks_to_an_unexplored_site() {
    let mut scene = Scene::new();
    scene.order(PEASANT, Task::Build { kind: scene.kind("hut"), site: Point::new(20.0, 10.0) });
    let walking = json!({"seen": [peasant([11, 10], "WALKING", json!([["Walk", 0]]))]});
    assert_eq!(types(&scene.turn(walking).0), ["walk"]);
    assert_eq!(
        scene.turn_with(json!({}), json!({"land": {"tiles": [[20, 21, 0]]}})),
        (vec![], vec![Running])
    );
    let (commands, reports) = scene.turn(json!({}));
    assert_eq!((types(&commands), reports), (vec!["construct"], vec![Failed(SiteBlocked)]));
    assert_eq!(scene.orders.count.refused, [(SiteBlocked, 1)]);
}

#[test]
fn orders_share_the_stock_and_wait_a_while_for_more() {
    let mut scene = Scene::new();
    scene.stock = [0, 50];
    scene.turn(json!({}));
    for (key, x) in [(OTHER_PEASANT, 4.0), (PEASANT, 8.0)] {
        scene.order(key, Task::Build { kind: scene.kind("hut"), site: Point::new(x, 14.0) });
    }
    scene.stock = [0, 10];
    let (commands, _) = scene.turn(json!({}));
    assert_eq!(
        (types(&commands), &commands[0]["entities"]),
        (vec!["construct", "walk"], &json!([OTHER_PEASANT]))
    );
    assert_eq!(scene.quiet_turns(STOCK_PATIENCE - 1), [Running]);
    assert_eq!(scene.quiet_turns(1), [Failed(CannotPay)]);
}

#[test]
fn a_batch_is_paid_takes_room_at_once_and_is_not_cancelled_by_the_next() {
    let mut scene = Scene::new();
    let kind = scene.kind("peasant");
    scene.order(HALL, Task::TrainMany { kind, count: 3 });
    let making = json!({"making": {"name": "peasant", "count": 3, "secondsLeft": 13.7}});
    let (commands, reports) = scene.turn(json!({"seen": [hall(making)]}));
    assert_eq!(commands, [json!({"type": "train", "entities": [HALL], "template": "peasant", "count": 3})]);
    assert_eq!((reports, scene.view.population.used), (vec![Paid], 5));
    assert_eq!(scene.view.get(scene.id(HALL)).unwrap().unit.activity.as_ref().unwrap().ends, Some(72));
    scene.order(HALL, Task::Train { kind });
    assert_eq!(scene.quiet_turns(ROOM_PATIENCE * 2), [Running]);
    scene.population = [5, 5];
    assert_eq!(scene.turn(json!({"seen": [hall(json!({}))]})), (vec![], vec![Running]));
    assert_eq!(scene.quiet_turns(ROOM_PATIENCE), [Failed(NoRoom)]);
}

#[test]
fn a_building_in_the_fog_is_named_by_its_stand_in_and_a_unit_is_lost() {
    let mut scene = Scene::new();
    scene.order(PEASANT, Task::Attack { target: scene.id(LANCER) });
    scene.turn(json!({"seen": [peasant([10, 10], "ATTACKING", json!([["Attack", LANCER]]))]}));
    let (_, reports) = scene.turn_with(json!({"hidden": [LANCER, YURT]}), json!({"mirages": [[YURT, 999]]}));
    assert_eq!((reports, scene.view.observation().units.len()), (vec![Failed(TargetLost)], 4));
    scene.order(PEASANT, Task::Attack { target: scene.id(YURT) });
    let (commands, reports) =
        scene.turn(json!({"seen": [peasant([10, 11], "APPROACHING", json!([["Attack", YURT]]))]}));
    assert_eq!(
        commands,
        [json!({"type": "attack", "entities": [PEASANT], "target": 999, "allowCapture": false})]
    );
    assert_eq!((reports, scene.turn(json!({"destroyed": [YURT]})).1), (vec![Running], vec![Done]));
}

#[test]
fn gathering_runs_until_the_engine_finds_no_next_deposit() {
    let mut scene = Scene::new();
    scene.order(PEASANT, Task::Gather { deposit: scene.id(REED) });
    scene.turn(json!({"seen": [peasant([3, 20], "GATHERING", json!([["Gather", REED]]))]}));
    let next =
        json!({"destroyed": [REED], "seen": [peasant([3, 20], "APPROACHING", json!([["Gather", 901]]))]});
    assert_eq!(scene.turn(next).1, [Running]);
    assert_eq!(scene.turn(json!({"seen": [peasant([3, 22], "IDLE", json!([]))]})).1, [Done]);
}

#[test]
fn a_unit_that_held_a_post_chases_again_under_its_next_order() {
    let mut scene = Scene::new();
    scene.order(PEASANT, Task::Hold { post: Point::new(9.0, 9.0), leash: 0.0 });
    let (commands, _) = scene.turn(json!({}));
    assert_eq!(
        (types(&commands), &commands[0]["name"]),
        (vec!["stance", "attack-walk"], &json!("standground"))
    );
    assert_eq!(scene.quiet_turns(STUCK_AFTER * 2), [Running]);
    scene.order(PEASANT, Task::Stop);
    let (commands, _) = scene.turn(json!({}));
    assert_eq!((types(&commands), &commands[0]["name"]), (vec!["stance", "stop"], &json!("aggressive")));
}

#[test]
fn nonsense_fails_is_counted_and_never_reaches_the_engine() {
    let mut scene = Scene::new();
    let (site, peasant) = (Point::new(8.0, 14.0), scene.kind("peasant"));
    let orders = [
        (LANCER, Task::Stop, NotAllowed),
        (PEASANT, go(&[]), NotAllowed),
        (PEASANT, go(&[[f64::NAN, 0.0]]), NotAllowed),
        (HALL, go(&[[1.0, 1.0]]), NotAllowed),
        (PEASANT, Task::Build { kind: KindId(usize::MAX), site }, NotAllowed),
        (PEASANT, Task::Build { kind: scene.kind("quay"), site }, NotAllowed),
        (PEASANT, Task::Build { kind: scene.kind("keep"), site }, NotAllowed),
        (PEASANT, Task::Build { kind: scene.kind("hut"), site: Point::new(1e300, -5.0) }, SiteBlocked),
        (HALL, Task::TrainMany { kind: peasant, count: 0 }, NotAllowed),
        (HALL, Task::TrainMany { kind: peasant, count: u32::MAX }, NotAllowed),
        (HALL, Task::Research { upgrade: fieldcraft_game::UpgradeId(99) }, NotAllowed),
        (PEASANT, Task::Attack { target: scene.id(REED) }, NotAllowed),
        (PEASANT, Task::Attack { target: UnitId(u64::MAX) }, TargetLost),
        (PEASANT, Task::Gather { deposit: scene.id(HALL) }, NotAllowed),
        (PEASANT, Task::Repair { target: scene.id(YURT) }, NotAllowed),
        (PEASANT, Task::Ungarrison, NotAllowed),
        (PEASANT, Task::SwitchMode { mode: None }, NotAllowed),
    ];
    for (key, task, cause) in orders.clone() {
        scene.order(key, task.clone());
        let (commands, reports) = scene.turn(json!({}));
        assert_eq!(reports, [Failed(cause)], "{task:?}");
        assert!(types(&commands).iter().all(|&it| it == "stop" && key == PEASANT), "{task:?}");
    }
    let count = &scene.orders.count;
    assert_eq!((count.given, count.illegal()), (orders.len() as u64, orders.len() as u64));
}
