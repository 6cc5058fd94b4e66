//! Models made in Rust.

use fieldcraft_planner::{Action, Condition, Effect, Model, ModelBuilder, TypeId};

use crate::support::{model, plan, solve};

/// A scout with fuel for two legs must light every beacon. The names are none that PDDL allows.
fn beacons() -> Model {
    let mut builder = ModelBuilder::new("Night watch", "1");
    let place = builder.add_type("object", TypeId::OBJECT);
    let at = builder.add_predicate("at) (:goal", &[place]);
    let lit = builder.add_predicate("and", &[place]);
    let fuel = builder.add_function("fuel; litres", &[]);
    let places = ["Höhe", "ford", "FORD"].map(|name| builder.add_object(name, place));

    let mut ride = Action::new("ride to");
    let (from, to) = (ride.parameter("?x", place), ride.parameter("x", place));
    ride.requires(at.of([from])).requires(fuel.plain().at_least(1.0));
    ride.causes(at.of([from]).clear()).causes(at.of([to]).set()).causes(fuel.plain().decrease(1.0));
    builder.add_action(ride);

    let any = builder.variable(place);
    let mut light = Action::new("light");
    light.causes(Effect::ForAll(any, vec![Effect::When(at.of([any]).into(), vec![lit.of([any]).set()])]));
    builder.add_action(light);

    builder.set_true(at.of([places[0]]));
    builder.set_value(fuel.plain(), 2.0);
    builder.add_goal(Condition::ForAll(any, Box::new(lit.of([any]).into())));
    builder.maximize(fuel.plain() * 2.0 + 1.0);
    builder.build().unwrap()
}

#[test]
fn a_built_model_and_its_pddl_accept_each_others_plans() {
    let built = beacons();
    let read = model(&built.domain_pddl(), &built.problem_pddl());
    for (solver, judge) in [(&built, &read), (&read, &built)] {
        let valid = judge.validate(&plan(judge, &solver.plan_text(&solve(solver)))).unwrap();
        assert_eq!((valid.steps, valid.metric), (5, Some(1.0)));
    }
}

#[test]
fn a_fault_names_its_place() {
    let fault = |spoil: fn(&mut ModelBuilder, &mut Action)| {
        let (mut builder, mut action) = (ModelBuilder::new("d", "p"), Action::new("walk"));
        spoil(&mut builder, &mut action);
        builder.add_action(action);
        builder.build().unwrap_err().to_string()
    };
    let wrong_arity = fault(|builder, action| {
        action.requires(builder.add_predicate("at", &[TypeId::OBJECT]).plain());
    });
    assert_eq!(wrong_arity, "action walk: at takes 1 argument, but has 0");
    let not_a_number = fault(|builder, _| {
        let fuel = builder.add_function("fuel", &[]);
        builder.set_value(fuel.plain(), f64::NAN);
    });
    assert_eq!(not_a_number, "the initial state: NaN is not a finite number");
    let stray_parameter = fault(|builder, action| {
        let at = builder.add_predicate("at", &[TypeId::OBJECT]);
        builder.add_goal(at.of([action.parameter("x", TypeId::OBJECT)]));
    });
    assert_eq!(stray_parameter, "the goal: a parameter is used outside its action");
}

#[test]
fn action_costs_are_declared_where_they_are_all_that_numbers_do() {
    let requirement = |precondition: &str, effect: &str, metric: &str| {
        let domain = format!(
            "(define (domain d) (:predicates (done)) (:functions (total-cost) (toll))
               (:action go :precondition (and {precondition}) :effect (and (done) {effect})))"
        );
        let problem =
            format!("(define (problem p) (:domain d) (:init (= (toll) 2)) (:goal (done)) {metric})");
        let written = crate::support::model(&domain, &problem).domain_pddl();
        [":action-costs", ":fluents"].into_iter().filter(|word| written.contains(word)).collect::<String>()
    };
    let (pays, cheapest) = ("(increase (total-cost) (toll))", "(:metric minimize (total-cost))");
    assert_eq!(requirement("", pays, cheapest), ":action-costs");
    assert_eq!(requirement("", "(increase (total-cost) 3)", ""), ":action-costs");
    assert_eq!(requirement("(> (toll) 1)", pays, cheapest), ":fluents");
    assert_eq!(requirement("", pays, "(:metric maximize (total-cost))"), ":fluents");
    for effect in ["(increase (toll) 1)", "(decrease (total-cost) 1)", "(increase (total-cost) (* 2 (toll)))"]
    {
        assert_eq!(requirement("", effect, cheapest), ":fluents", "{effect}");
    }
}
