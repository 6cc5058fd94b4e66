//! Effects of one step, and steps of one time, that cannot happen together.

use fastrand::Rng;
use fieldcraft_planner::{Model, Outcome, ParseFault, Source};

use crate::support::{model, outcome, plan};

#[test]
fn giving_to_oneself_makes_no_gold() {
    let domain = "(define (domain bank) (:functions (gold ?p))
      (:action give :parameters (?from ?to) :precondition (>= (gold ?from) 1)
        :effect (and (assign (gold ?from) (- (gold ?from) 1)) (assign (gold ?to) (+ (gold ?to) 1)))))";
    let problem = "(define (problem rich) (:domain bank) (:objects a b)
      (:init (= (gold a) 3) (= (gold b) 0)) (:goal (>= (gold a) 5)))";
    let model = model(domain, problem);
    assert_eq!(
        model.validate(&plan(&model, "(give a a)")).unwrap_err().to_string(),
        "step 1, (give a a): it changes (gold a) twice, by assign and by assign"
    );
    assert_eq!(outcome(&model), Outcome::Unsolvable);
}

/// One action updates `(x)` several times, each under its own switch or always. The goal may or may not read `(x)`.
#[test]
fn the_planner_and_the_validator_allow_only_updates_that_add_up() {
    const UPDATES: [&str; 5] = ["increase", "decrease", "assign", "scale-up", "scale-down"];
    let mut verdicts = [0, 0];
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let (mut effects, mut init, mut fired) = (String::new(), String::new(), Vec::new());
        for switch in 0..rng.usize(2..=6) {
            let (kind, is_conditional, is_on) = (rng.usize(..5), rng.u8(..4) > 0, rng.u8(..3) == 0);
            let update = format!("({} (x) 2)", UPDATES[kind]);
            effects += &if is_conditional { format!("(when (on{switch}) {update})") } else { update };
            init.extend(is_on.then(|| format!("(on{switch})")));
            fired.extend((is_on || !is_conditional).then_some(kind));
        }
        let switches = "(on0) (on1) (on2) (on3) (on4) (on5)";
        let domain = format!(
            "(define (domain d) (:predicates (done) (spoilt) {switches}) (:functions (x))
               (:action act :precondition (not (done)) :effect (and (done) {effects}))
               (:action spoil :effect (and (spoilt) {switches})))"
        );
        let goal = if rng.bool() { "(< (x) 1000)" } else { "" };
        let problem = format!(
            "(define (problem p) (:domain d) (:init (= (x) 1) {init}) (:goal (and (done) (spoilt) {goal})))"
        );
        let (model, is_legal) =
            (model(&domain, &problem), fired.len() < 2 || fired.iter().all(|&kind| kind < 2));
        assert_eq!(model.validate(&plan(&model, "(act) (spoil)")).is_ok(), is_legal, "seed {seed}");
        match outcome(&model) {
            Outcome::Found(plan) => assert!(is_legal && model.validate(&plan).is_ok(), "seed {seed}"),
            other => assert!(!is_legal && other == Outcome::Unsolvable, "seed {seed}"),
        }
        verdicts[usize::from(is_legal)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}

fn workshop() -> Model {
    let domain = "(define (domain d) (:predicates (p) (q) (r)) (:functions (x) (y))
      (:action set :effect (p)) (:action clear :effect (not (p)))
      (:action need :precondition (p) :effect (r))
      (:action either :precondition (or (q) (p)) :effect (r))
      (:action react :effect (when (p) (r)))
      (:action idle :effect (when (not (q)) (not (p))))
      (:action add :effect (increase (x) 1)) (:action take :effect (decrease (x) 1))
      (:action reset :effect (assign (x) 0)) (:action copy :effect (assign (y) (x)))
      (:action test :precondition (>= (x) 0) :effect (r)))";
    model(domain, "(define (problem p) (:domain d) (:init (p) (q) (= (x) 5)) (:goal (q)))")
}

#[test]
fn steps_share_a_time_only_if_neither_changes_what_the_other_uses() {
    let model = workshop();
    let is_valid = |text: &str| model.validate_text(Source::new("steps.plan", text)).unwrap().is_ok();
    let allowed = ["set set", "need need", "need idle", "add take", "copy test", "set add"];
    let barred = [
        "set need",
        "set clear",
        "either clear",
        "react clear",
        "add test",
        "add copy",
        "add reset",
        "reset reset",
    ];
    for pair in allowed.into_iter().chain(barred) {
        let (one, other) = pair.split_once(' ').unwrap();
        for (a, b) in [(one, other), (other, one)] {
            for text in [format!("0: ({a}) [1]\n0.0: ({b}) [1]"), format!("3: ({a}) ({b})")] {
                assert_eq!(is_valid(&text), allowed.contains(&pair), "{text}");
            }
            for text in
                [format!("0: ({a})\n0.0003: ({b})"), format!("0: ({a})\n({b})"), format!("({a}) ({b})")]
            {
                assert!(is_valid(&text), "{text}");
            }
        }
    }
}

#[test]
fn steps_that_interfere_are_named_and_are_no_sequence() {
    let text = Source::new("steps.plan", "1: (add)\n0: (set)\n1: (need)\n1: (test)");
    let reason = "step 4, (test): it reads (x), which step 2, (add), changes at the same time";
    assert_eq!(workshop().validate_text(text).unwrap().unwrap_err().to_string(), reason);
    let error = workshop().parse_plan(text).unwrap_err();
    assert_eq!(
        (error.fault, error.to_string()),
        (ParseFault::Interference, format!("steps.plan:4:4: {reason}"))
    );
}
