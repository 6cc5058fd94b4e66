//! Small games with random figures, in which every order can be tried.

use fieldcraft_game::{KindId, MakerFate, Rules};
use fieldcraft_schedule::{Goal, Item, Scheduler, State};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde_json::json;

use super::{items, solve};

const WORKER: usize = 1;
const KINDS: usize = 6;

/// Each worker brings in 1 a tick, so that the oracle counts in whole numbers.
fn game(seed: u64) -> Rules {
    let mut dice = Pcg64Mcg::seed_from_u64(seed);
    let mut roll = |low: u32, high: u32| low + dice.next_u32() % (high - low + 1);
    let maker = ["busy", "freed"][roll(0, 1) as usize];
    let kinds = json!([
        {"name": "hall", "housing": roll(3, 5)},
        {"name": "worker", "made_by": [0], "cost": [roll(5, 25)], "build_time": roll(3, 12), "speed": 1, "population": 1,
         "gathering": {"load": 1, "load_time": 1, "straight_to_stock": true}},
        {"name": "house", "made_by": [1], "cost": [roll(10, 30)], "build_time": roll(5, 15), "housing": 4, "maker": maker},
        {"name": "barracks", "made_by": [1], "cost": [roll(15, 50)], "build_time": roll(8, 25), "maker": maker},
        {"name": "soldier", "made_by": [3], "cost": [roll(10, 40)], "build_time": roll(8, 40), "speed": 1, "population": 1},
        {"name": "mine", "deposit": {"resource": 0, "slots": 1}},
    ]);
    serde_json::from_value(json!({"resources": ["gold"], "kinds": kinds})).unwrap()
}

/// The game, played one tick at a time.
#[derive(Clone)]
struct Oracle {
    tick: u32,
    gold: u32,
    idle: [u32; KINDS],
    finished: [u32; KINDS],
    /// The end of each job, and its kind.
    jobs: Vec<(u32, usize)>,
    room_used: u32,
    last_end: u32,
}

impl Oracle {
    fn new() -> Self {
        let had = [1, 2, 0, 0, 0, 0];
        Self { tick: 0, gold: 10, idle: had, finished: had, jobs: Vec::new(), room_used: 2, last_end: 0 }
    }

    /// Waits until `index` can be made, and begins it. Gives up at the tick `latest`.
    fn make(mut self, rules: &Rules, index: usize, latest: u32) -> Option<Self> {
        let (kind, holds) =
            (&rules.kinds[index], |kind: usize| u32::from(rules.kinds[kind].maker == MakerFate::Busy));
        let maker = kind.made_by[0].0;
        while self.tick + kind.build_time <= latest {
            let room: u32 = (0..KINDS).map(|it| self.finished[it] * rules.kinds[it].housing).sum();
            if self.idle[maker] > 0 && self.gold >= kind.cost[0] && self.room_used + kind.population <= room {
                self.gold -= kind.cost[0];
                self.room_used += kind.population;
                self.idle[maker] -= holds(index);
                self.jobs.push((self.tick + kind.build_time, index));
                self.last_end = self.last_end.max(self.tick + kind.build_time);
                return Some(self);
            }
            self.gold += self.idle[WORKER];
            self.tick += 1;
            for &(_, made) in self.jobs.iter().filter(|job| job.0 == self.tick) {
                self.idle[rules.kinds[made].made_by[0].0] += holds(made);
                self.idle[made] += 1;
                self.finished[made] += 1;
            }
        }
        None
    }

    /// Whether any order at all makes so many more `soldiers` by the tick `latest`.
    fn can_make(&self, rules: &Rules, soldiers: u32, latest: u32) -> bool {
        // Nothing else is of use once it is too late to begin a soldier.
        let last_start = latest.saturating_sub(rules.kinds[4].build_time);
        soldiers == 0
            || (1..=4).rev().any(|index| {
                let next = self.clone().make(rules, index, if index == 4 { latest } else { last_start });
                next.is_some_and(|next| next.can_make(rules, soldiers - u32::from(index == 4), latest))
            })
    }
}

fn start(rules: &Rules) -> State {
    State::new(vec![10], items(rules, "hall=1,worker=2"))
}

#[test]
fn small_problems_get_the_shortest_order_and_its_true_times() {
    for seed in 0..24 {
        let (rules, soldiers) = (game(seed), 2 + seed as u32 % 2);
        let order = solve(&rules, &start(&rules), &Goal::Have(vec![(Item::Kind(KindId(4)), soldiers)]));
        let mut oracle = Oracle::new();
        for step in &order.steps {
            let Item::Kind(kind) = step.item else { unreachable!() };
            oracle = oracle.make(&rules, kind.0, 1000).unwrap();
            assert_eq!(oracle.tick, step.start, "seed {seed}");
        }
        assert_eq!(oracle.last_end, order.makespan, "seed {seed}");
        assert!(Oracle::new().can_make(&rules, soldiers, order.makespan), "seed {seed}");
        assert!(!Oracle::new().can_make(&rules, soldiers, order.makespan - 1), "seed {seed}");
    }
}

#[test]
fn the_army_by_a_time_is_the_largest_there_can_be() {
    for seed in 0..12 {
        let (rules, by) = (game(seed), 52);
        let order = solve(&rules, &start(&rules), &Goal::Army { by, worth: vec![(KindId(4), 1.0)] });
        let soldiers = order.worth as u32;
        assert!(order.makespan <= by && Oracle::new().can_make(&rules, soldiers, by), "seed {seed}");
        assert!(!Oracle::new().can_make(&rules, soldiers + 1, by), "seed {seed}: {soldiers}");
    }
}

#[test]
fn more_work_is_never_worse_and_how_it_is_split_makes_no_difference() {
    let rules = game(3);
    let new = || Scheduler::new(&rules, &start(&rules), &Goal::Have(items(&rules, "soldier=30"))).unwrap();
    let (mut piecemeal, mut whole) = (new(), new());
    assert_eq!(piecemeal.best(), None);
    let makespans: Vec<_> = (0..40)
        .map(|_| {
            piecemeal.advance(2500);
            piecemeal.best().unwrap().makespan
        })
        .collect();
    assert!(
        makespans.is_sorted_by(|earlier, later| earlier >= later) && makespans[39] < makespans[0],
        "{makespans:?}"
    );
    whole.advance(100_000);
    assert_eq!(piecemeal.best(), whole.best());
}
