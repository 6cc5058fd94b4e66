//! Build orders as temporal plans.

use std::path::Path;
use std::process::Command;

use fieldcraft::arena::Blueprint;
use fieldcraft::game::{KindId, Rules};
use fieldcraft::planner::{Model, Outcome, Plan, Search, Settings, Source};
use fieldcraft::schedule::{BuildOrder, Goal, Item, Scheduler, State, Work};
use fieldcraft::{text, timed_plan};

struct Case {
    rules: Rules,
    state: State,
    goal: Goal,
    order: BuildOrder,
}

impl Case {
    fn solved(rules: Rules, state: State, goal: Goal) -> Option<Self> {
        let mut scheduler = Scheduler::new(&rules, &state, &goal).ok()?;
        scheduler.advance(60_000);
        Some(Self { order: scheduler.best()?, rules, state, goal })
    }

    fn zealots() -> Self {
        let rules: Rules =
            text::from_json(include_str!("../../../benchmarks/build-orders/protoss.json")).unwrap();
        let [nexus, probe, zealot] =
            ["Nexus", "Probe", "Zealot"].map(|name| Item::named(&rules, name).unwrap());
        let state = State::new(vec![50], vec![(nexus, 1), (probe, 4)]);
        Self::solved(rules, state, Goal::Have(vec![(zealot, 4)])).unwrap()
    }

    /// A hall and five workers in a generated game, one more on its way, and a goal that goes by the seed.
    fn generated(seed: u64) -> Option<Self> {
        let rules = Blueprint::generated(seed).rules().clone();
        let (worker, kind) = rules.all_kinds().find(|(_, kind)| kind.gathering.is_some())?;
        let hall = *kind.made_by.first()?;
        let have = vec![(Item::Kind(hall), 1), (Item::Kind(worker), 5)];
        let mut state = State::new(vec![200; rules.resources.len()], have);
        state.under_way.push(Work::new(Item::Kind(worker), Some(hall), seed as u32 % 3 * 10));
        let army = Goal::strongest_army(&rules, 60 * kind.build_time);
        let soldiers =
            rules.all_kinds().filter(|(_, kind)| kind.weapon.is_some() && !kind.made_by.is_empty());
        let upgrades = rules.all_upgrades().map(|(id, _)| (Item::Upgrade(id), 1));
        let wanted =
            soldiers.map(|(id, _)| (Item::Kind(id), 4)).chain(upgrades).skip(seed as usize % 2).step_by(2);
        let goal = if seed.is_multiple_of(5) { army } else { Goal::Have(wanted.collect()) };
        Self::solved(rules.clone(), state, goal)
    }

    fn timed(&self) -> (Model, Plan) {
        timed_plan(&self.rules, &self.state, &self.goal, &self.order).unwrap()
    }

    fn refusal(&self) -> String {
        timed_plan(&self.rules, &self.state, &self.goal, &self.order).unwrap_err().to_string()
    }
}

#[test]
fn orders_in_generated_games_are_valid_as_text_and_keep_their_times() {
    let cases: Vec<_> = (0..40).filter_map(|seed| Some((seed, Case::generated(seed)?))).collect();
    assert!(cases.len() >= 30, "{}", cases.len());
    for (seed, case) in cases {
        let (model, plan) = case.timed();
        let (domain, problem) = (model.domain_pddl(), model.problem_pddl());
        let read = Model::parse(Source::new("domain", &domain), Source::new("problem", &problem)).unwrap();
        read.validate_text(Source::new("plan", &model.plan_text(&plan))).unwrap().unwrap();
        let steps = plan.steps.iter().zip(&plan.times);
        let purchases: Vec<_> =
            steps.filter(|it| model.action_name(it.0.action).starts_with("make-")).collect();
        assert_eq!(purchases.len(), case.order.steps.len(), "seed {seed}");
        for ((_, timing), step) in purchases.into_iter().zip(&case.order.steps) {
            let delay = timing.start - f64::from(step.start);
            assert!(
                (0.0..=0.01 * plan.steps.len() as f64).contains(&delay),
                "seed {seed}: {delay} for {step:?}"
            );
        }
    }
}

#[test]
fn an_order_that_breaks_a_rule_is_refused_for_that_rule() {
    let without = |name: &str| {
        let mut case = Case::zealots();
        let item = Item::named(&case.rules, name).unwrap();
        case.order.steps.retain(|step| step.item != item);
        case.refusal()
    };
    assert!(without("Pylon").contains("(make-gateway lane1): at its start"), "{}", without("Pylon"));
    assert!(without("Gateway").contains("(idle-gateway) is 0"), "{}", without("Gateway"));
    assert!(without("Probe").contains("(work)"), "{}", without("Probe"));
    assert!(without("Zealot").contains("goal"), "{}", without("Zealot"));
    let mut crowded = Case::zealots();
    crowded.rules.population_cap = Some(9);
    assert!(crowded.refusal().contains("(begun-zealot)"), "{}", crowded.refusal());
    let mut foreign = Case::zealots();
    foreign.order.steps[1].maker = KindId(999);
    assert!(foreign.refusal().ends_with("its step 2 is not of this game"));
}

#[test]
fn the_planner_finds_its_own_plan_for_the_model() {
    let (model, _) = Case::zealots().timed();
    let mut settings = Settings::default();
    settings.metric_work = 0;
    let outcome = Search::new(model.clone(), settings).advance(50_000_000);
    let Outcome::Found(plan) = outcome else { panic!("{outcome:?}") };
    // A pylon, a gateway and a zealot, one after another.
    assert!(model.validate(&plan).unwrap().makespan.unwrap() > 450.0 + 900.0 + 600.0);
}

#[test]
#[ignore = "needs ferroplan as FIELDCRAFT_FF"]
fn ferroplan_accepts_orders_and_rejects_hasty_ones() {
    let program =
        std::env::var_os("FIELDCRAFT_FF").expect("set FIELDCRAFT_FF to the ff of benchmarks/planner");
    let files = ["domain.pddl", "problem.pddl", "plan"]
        .map(|name| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("order-{name}")));
    let verdict = |model: &Model, plan: &Plan| {
        let texts = [model.domain_pddl(), model.problem_pddl(), model.plan_text(plan)];
        files.iter().zip(texts).for_each(|(file, text)| std::fs::write(file, text).unwrap());
        let mut command = Command::new("prlimit");
        command.args(["--as=4294967296", "--cpu=60"]).arg(&program).arg("validate").args(&files);
        let output = command.output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    for case in (0..12).filter_map(Case::generated).chain([Case::zealots()]) {
        let (model, mut plan) = case.timed();
        assert_eq!(verdict(&model, &plan), "Valid\n");
        plan.times.last_mut().unwrap().start = 0.001;
        assert!(verdict(&model, &plan).starts_with("Invalid"));
    }
}
