//! What bad PDDL is told.

use fastrand::Rng;
use fieldcraft_planner::{Outcome, ParseFault, Search, Settings};

use crate::support::{Example, model, replaced, try_model};

const DOMAIN: &str = "(define (domain depot)
  (:requirements :typing :fluents)
  (:types truck place)
  (:predicates (at ?t - truck ?p - place) (joined ?a ?b - place))
  (:functions (fuel ?t - truck))
  (:action drive
    :parameters (?t - truck ?from ?to - place)
    :precondition (and (at ?t ?from) (joined ?from ?to) (>= (fuel ?t) 1))
    :effect (and (not (at ?t ?from)) (at ?t ?to) (decrease (fuel ?t) 1))))";
const PROBLEM: &str = "(define (problem trip) (:domain depot)
  (:objects lorry - truck home port - place)
  (:init (at lorry home) (joined home port) (= (fuel lorry) 1))
  (:goal (at lorry port)))";

/// Each case is the text to replace, its replacement, and the whole message.
fn assert_messages(cases: &[(&str, &str, &str)]) {
    let message = |&(old, new, _): &(&str, &str, &str)| {
        let result = match DOMAIN.contains(old) {
            true => try_model(&replaced(DOMAIN, old, new), PROBLEM),
            false => try_model(DOMAIN, &replaced(PROBLEM, old, new)),
        };
        result.map_or_else(|error| error.to_string(), |_| "no error".to_owned())
    };
    assert_eq!(
        cases.iter().map(message).collect::<Vec<_>>(),
        cases.iter().map(|case| case.2).collect::<Vec<_>>()
    );
}

#[test]
fn an_undeclared_name_gets_its_place_and_a_suggestion() {
    assert_messages(&[
        (
            "(joined ?from",
            "(joind ?from",
            r#"domain.pddl:8:39: undeclared predicate "joind"; did you mean "joined"?"#,
        ),
        ("(>= (fuel", "(>= (feul", r#"domain.pddl:8:62: undeclared function "feul"; did you mean "fuel"?"#),
        (
            "(at ?t ?to)",
            "(at ?t ?too)",
            r#"domain.pddl:9:45: undeclared variable "?too"; did you mean "?to"?"#,
        ),
        (
            "lorry - truck",
            "lorry - truk",
            r#"problem.pddl:2:21: undeclared type "truk"; did you mean "truck"?"#,
        ),
        (
            "(at lorry port)",
            "(at lorry moon)",
            r#"problem.pddl:4:20: undeclared object "moon"; declare it under :objects or :constants"#,
        ),
    ]);
}

#[test]
fn a_wrong_arity_or_type_is_shown_the_declaration() {
    assert_messages(&[
        (
            "(at lorry home)",
            "(at lorry)",
            "problem.pddl:3:10: at takes 2 arguments, but has 1; it is declared as (at ?x1 - truck ?x2 - place)",
        ),
        (
            "(at ?t ?to)",
            "(at ?to ?t)",
            "domain.pddl:9:42: \"?to\" is of type place, but at needs type truck here; \
             it is declared as (at ?x1 - truck ?x2 - place)",
        ),
    ]);
}

#[test]
fn unbalanced_brackets_are_found_near_the_slip() {
    assert_messages(&[
        (
            "(fuel ?t) 1))\n",
            "(fuel ?t) 1)\n",
            r#"domain.pddl:8:19: this "(" is never closed; add ")" before ":effect" on line 9"#,
        ),
        (
            "(fuel ?t) 1))\n",
            "(fuel ?t) 1)))\n",
            r#"domain.pddl:8:74: this ")" ends the action too early; remove a ")" before ":effect" on line 9"#,
        ),
        (
            "lorry) 1))",
            "lorry) 1)",
            r#"problem.pddl:3:3: this "(" is never closed; add ")" before ":goal" on line 4"#,
        ),
        ("port)))", "port))", r#"problem.pddl:1:1: this "(" is never closed; the file ends 1 ")" short"#),
        ("port)))", "port))))", r#"problem.pddl:4:27: this ")" closes nothing; remove it"#),
    ]);
}

#[test]
fn an_unsupported_feature_is_named() {
    let action = "(:action drive";
    assert_messages(&[
        (action, "(:process drive", "domain.pddl:6:3: unsupported feature: processes and events"),
        ("?t - truck))", "?t - truck) - place)", "domain.pddl:5:35: unsupported feature: object fluents"),
        (
            "(at lorry home)",
            "(at 5 (at lorry home))",
            "problem.pddl:3:10: unsupported feature: timed initial literals",
        ),
        (
            "(at lorry port)",
            "(preference p (at lorry port))",
            "problem.pddl:4:10: unsupported feature: preferences",
        ),
    ]);
}

#[test]
fn swapped_files_are_pointed_out() {
    let error = try_model(PROBLEM, DOMAIN).unwrap_err();
    assert_eq!(error.fault, ParseFault::Syntax);
    assert_eq!(error.suggestion.unwrap(), "the domain file comes first, then the problem file");
}

#[test]
fn files_as_people_save_them_read_as_clean_ones() {
    let text = |model: fieldcraft_planner::Model| model.domain_pddl() + &model.problem_pddl();
    let forms: [fn(&str) -> String; 5] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', " ; a (remark\r"),
        |text| format!("\u{feff}\n\n{text}\n\n"),
        |text| text.replace(' ', "\t\u{a0}"),
        str::to_uppercase,
    ];
    for form in forms {
        assert_eq!(text(model(&form(DOMAIN), &form(PROBLEM))), text(model(DOMAIN, PROBLEM)));
    }
    let error = try_model(&DOMAIN.replace('\n', "\r\n").replace("(joined ?from", "(joind ?from"), PROBLEM)
        .unwrap_err();
    assert_eq!((error.line, error.column), (8, 39));
}

pub fn mutated(text: &str, rng: &mut Rng) -> String {
    let spaced = text.replace('(', " ( ").replace(')', " ) ");
    let mut words: Vec<&str> = spaced.split(' ').filter(|word| !word.is_empty()).collect();
    let odd = [
        "(", ")", "-", "?", "é", "1e999", "-0", "0", "either", "forall", "when", "/", "()", ":", "\0",
        "assign",
    ];
    for _ in 0..rng.usize(1..=2) {
        let (at, other) = (rng.usize(..words.len()), rng.usize(..words.len()));
        match rng.u8(..4) {
            0 => drop(words.remove(at)),
            1 => words.swap(at, other),
            2 => words[at] = words[other],
            _ => words[at] = odd[rng.usize(..odd.len())],
        }
    }
    words.join(" ")
}

#[test]
fn mutated_files_give_an_error_in_the_file_or_a_valid_plan() {
    let (example, mut rng, mut solved) = (Example::load("rts-counts/army-mixed"), Rng::with_seed(1), 0);
    for round in 0..20_000 {
        let originals =
            if round % 20 == 0 { [&*example.domain, &*example.problem] } else { [DOMAIN, PROBLEM] };
        let mut texts = originals.map(str::to_owned);
        let which = rng.usize(..2);
        texts[which] = mutated(&texts[which], &mut rng);
        match try_model(&texts[0], &texts[1]) {
            Err(error) => {
                let text = &texts[usize::from(error.file == "problem.pddl")];
                assert!(error.line <= text.lines().count() + 1, "{error}");
            }
            Ok(model) => {
                if let Outcome::Found(plan) = Search::new(model.clone(), Settings::default()).advance(200_000)
                {
                    assert!(model.validate(&plan).is_ok(), "{}\n{}", texts[0], texts[1]);
                    solved += 1;
                }
            }
        }
    }
    assert!(solved > 100, "{solved}");
}
