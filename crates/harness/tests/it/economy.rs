//! The economy in small scenes: what it builds for a goal, and what it does when things go wrong.

use fieldcraft_arena::{Piece, Setup};
use fieldcraft_command::{Form, General, Goal};
use fieldcraft_game::{KindId, PlayerId, Tick, Unit};
use fieldcraft_harness::matches::Match;
use fieldcraft_harness::replay::Note;
use fieldcraft_planner::{Model, Outcome, Search, Settings, Source};
use fieldcraft_raster::{Grid, Point};

use crate::games::players;

const US: PlayerId = PlayerId(0);

/// A base with six workers and six patches, and an idle enemy behind a wall. The general wants only what it is told.
struct Camp(Match);

impl Camp {
    fn new(stock: u32, patch_holds: u32) -> Self {
        let passable =
            Grid::from_fn(128, 96, |cell| cell.x != 108 && (cell.x != 76 || (44..52).contains(&cell.y)));
        let mut setup = Setup::scenario(3, &passable);
        let mut pieces = vec![
            Piece::new("control_centre", Some(US), Point::new(24.0, 48.0), 1),
            Piece::new("control_centre", Some(PlayerId(1)), Point::new(122.0, 6.0), 1),
            Piece::new("worker", Some(US), Point::new(17.0, 48.0), 6),
        ];
        let patch = |row| Piece::new("minerals", None, Point::new(12.0, 38.0 + 4.0 * f64::from(row)), 1);
        pieces.extend((0..6).map(patch));
        (setup.pieces, setup.stock, setup.fog) = (Some(pieces), Some(stock), Some(false));
        let mut camp = Self(Match::new(&setup, &players(&["fieldcraft:motivations=off", "idle"])).unwrap());
        for patch in camp.all("minerals") {
            camp.0.arena_mut().set_amount(patch.id, patch_holds);
        }
        camp
    }

    fn kind(&self, name: &str) -> KindId {
        self.0.arena().rules().kind_named(name).unwrap()
    }

    fn all(&self, name: &str) -> Vec<Unit> {
        let is_wanted =
            |unit: &&Unit| unit.kind == self.kind(name) && unit.owner.is_none_or(|owner| owner == US);
        self.0.arena().units().filter(is_wanted).cloned().collect()
    }

    fn count(&self, name: &str) -> usize {
        self.all(name).iter().filter(|unit| !unit.unfinished).count()
    }

    fn general(&mut self) -> &mut General {
        self.0.brain_mut(US).unwrap().general_mut().unwrap()
    }

    fn marines(&self, total: u32) -> Goal {
        Goal::new().with_units(self.kind("marine"), total)
    }

    fn pursue(&mut self, goal: Goal) {
        self.general().pursue(goal).unwrap();
    }

    #[track_caller]
    fn run_until(&mut self, limit: Tick, is_done: impl Fn(&Self) -> bool) -> Tick {
        while !is_done(self) {
            assert!(self.0.arena().tick() < limit, "not done by tick {limit}:\n{}", self.story().join("\n"));
            self.0.step();
        }
        assert_eq!(self.0.result().illegal_orders, [0, 0]);
        self.0.arena().tick()
    }

    fn story(&self) -> Vec<String> {
        self.0.journal(US).iter().map(ToString::to_string).collect()
    }

    fn notes(&self, decision: &str) -> Vec<&Note> {
        self.0.journal(US).iter().filter(|note| note.decision.as_deref() == Some(decision)).collect()
    }

    fn decided(&self, decision: &str) -> usize {
        self.notes(decision).len()
    }
}

#[test]
fn nine_marines_in_the_fewest_steps_take_one_barracks_and_no_idle_move() {
    let mut camp = Camp::new(200, 1500);
    camp.pursue(camp.marines(9).in_fewest_steps());
    camp.run_until(2500, |camp| camp.decided("reach") > 0);
    assert_eq!(["marine", "barracks", "worker"].map(|name| camp.all(name).len()), [9, 1, 6]);
    assert_eq!(["plan", "begin", "finish"].map(|it| camp.decided(it)), [1, 10, 10]);
}

#[test]
fn fifty_marines_come_a_quarter_sooner_when_speed_is_asked() {
    let [short, fast] = [Goal::in_fewest_steps, |goal| goal].map(|manner| {
        let mut camp = Camp::new(200, 1500);
        camp.pursue(manner(camp.marines(50)));
        camp.run_until(6000, |camp| camp.count("marine") >= 50)
    });
    assert!(4 * fast <= 3 * short, "{fast} ticks against {short}");
}

#[test]
fn a_force_of_two_hundred_is_planned_and_raised() {
    let mut camp = Camp::new(200, 5000);
    camp.pursue(camp.marines(200));
    camp.run_until(7000, |camp| camp.count("marine") >= 200);
    assert!(camp.decided("plan") > 0 && camp.decided("abandon") == 0, "{:#?}", camp.story());
}

#[test]
fn a_goal_holds_five_thousand_units_and_no_more() {
    let mut camp = Camp::new(200, 5000);
    let too_many = camp.marines(5001);
    assert!(camp.general().pursue(too_many).unwrap_err().to_string().contains("5000"));
    camp.pursue(camp.marines(5000));
    camp.run_until(2500, |camp| camp.count("marine") > 0);
}

#[test]
fn the_plan_survives_a_killed_builder_a_lost_barracks_and_a_spent_mine() {
    let mut camp = Camp::new(400, 1500);
    camp.pursue(camp.marines(12).in_fewest_steps());
    camp.run_until(200, |camp| camp.decided("begin") > 0);
    let builder = camp.notes("begin")[0].units[0];
    camp.0.arena_mut().remove(builder);

    camp.run_until(1500, |camp| camp.count("marine") == 3);
    let barracks = camp.all("barracks")[0].id;
    let mut plans = vec![camp.decided("plan")];
    camp.0.arena_mut().remove(barracks);

    camp.run_until(2500, |camp| camp.count("marine") == 6);
    plans.push(camp.decided("plan"));
    for patch in &camp.all("minerals")[1..] {
        camp.0.arena_mut().set_amount(patch.id, 0);
    }
    camp.0.arena_mut().set_stock(US, 0);

    camp.run_until(4000, |camp| camp.count("marine") == 12);
    plans.push(camp.decided("plan"));
    assert_eq!(camp.notes("redo")[0].units, [builder]);
    assert!(plans.is_sorted_by(|a, b| a < b), "each loss calls for a new plan: {plans:?}");
}

#[test]
fn a_large_crew_gets_its_second_depot_when_its_mines_run_low_and_not_before() {
    let sides = players(&["fieldcraft:army.blind_attack_units=999", "idle"]);
    let mut camp = Camp(Match::new(&Setup::new(3, 2), &sides).unwrap());
    camp.run_until(3000, |camp| camp.all("control_centre").len() == 2);
    let home = camp.all("control_centre")[0].position;
    let patches = camp.all("minerals").into_iter().filter(|patch| patch.position.distance(home) < 20.0);
    let left: u32 = patches.map(|patch| patch.amount).sum();
    assert!((1500..4500).contains(&left), "{left} of 9000 were left");
    assert!(200 * camp.count("tank") + 50 * camp.count("marine") >= 1200, "{:#?}", camp.story());
}

#[test]
fn two_steps_never_spend_the_same_minerals() {
    // With nothing to gather, 650 pays for the barracks or the centre but not for both.
    let mut camp = Camp::new(650, 0);
    camp.pursue(Goal::new().with_units(camp.kind("barracks"), 1).with_units(camp.kind("control_centre"), 2));
    camp.run_until(1000, |camp| camp.0.arena().tick() == 600);
    assert_eq!(["begin", "redo"].map(|it| camp.decided(it)), [1, 0]);

    let mut camp = Camp::new(0, 1500);
    camp.pursue(camp.marines(20).with_units(camp.kind("tank"), 3).with_units(camp.kind("toaster"), 3));
    camp.run_until(4000, |camp| camp.decided("reach") > 0);
    assert_eq!(camp.decided("redo"), 0);
}

#[test]
fn a_plan_for_each_form_is_carried_out_after_a_trip_through_pddl_text() {
    let muster = Point::new(94.0, 48.0);
    for form in [Form::Counts, Form::MetricPools, Form::Pools] {
        let mut camp = Camp::new(400, 1500);
        let (seen, goal) =
            (camp.0.arena().observe(US), camp.marines(4).mustered_at(muster).in_fewest_steps());
        camp.0.step();
        let problem = camp.general().problem(&seen, goal, form).unwrap();
        let model = problem.model(camp.0.arena().rules());

        let (domain, task) = (model.domain_pddl(), model.problem_pddl());
        let read = Model::parse(Source::new("domain", &domain), Source::new("problem", &task)).unwrap();
        let mut search = Search::new(read, Settings::default());
        let Outcome::Found(plan) = search.advance(u64::MAX) else { panic!("no plan for {form:?}") };
        let plan = model.parse_plan(Source::new("plan", &search.model().plan_text(&plan))).unwrap();

        camp.general().execute(problem, &plan).unwrap();
        let arrived =
            |camp: &Camp| camp.all("marine").iter().filter(|it| it.position.distance(muster) < 8.0).count();
        camp.run_until(2000, |camp| arrived(camp) == 4);
        assert_eq!(camp.decided("plan"), 1, "{form:?}");
    }
}

#[test]
fn games_that_differ_only_in_what_is_unseen_get_the_same_orders() {
    let stories = [false, true].map(|is_altered| {
        let passable = Grid::from_fn(160, 160, |cell| !is_altered || cell.x < 130 || cell.y != 120);
        let mut setup = Setup::scenario(3, &passable);
        let them = Some(PlayerId(1));
        let mut pieces = vec![
            Piece::new("control_centre", Some(US), Point::new(16.0, 16.0), 1),
            Piece::new("worker", Some(US), Point::new(10.0, 16.0), 6),
            Piece::new("minerals", None, Point::new(5.0, 16.0), 4),
            Piece::new("control_centre", them, Point::new(150.0, if is_altered { 150.0 } else { 135.0 }), 1),
        ];
        pieces.extend(is_altered.then(|| Piece::new("tank", them, Point::new(140.0, 140.0), 9)));
        setup.pieces = Some(pieces);
        let mut game = Match::new(&setup, &players(&["fieldcraft", "idle"])).unwrap();
        let mut story = Vec::new();
        for _ in 0..200 {
            game.step();
            let ours = game.arena().units().filter(|unit| unit.owner == Some(US));
            story.push(ours.map(|unit| (unit.position, unit.activity.clone())).collect::<Vec<_>>());
        }
        (story, game.journal(US).to_vec())
    });
    assert!(stories[0].1.len() > 10);
    assert!(stories[0] == stories[1]);
}

#[test]
fn a_goal_for_what_nothing_makes_is_given_up() {
    let mut camp = Camp::new(200, 1500);
    camp.pursue(camp.marines(3).with_units(camp.kind("minerals"), 1));
    camp.run_until(400, |camp| {
        camp.notes("abandon").iter().any(|note| note.why.contains("nothing makes it"))
    });
}
