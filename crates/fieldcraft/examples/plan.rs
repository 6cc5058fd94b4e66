//! Builds a planning problem without text, and solves it a slice at a time, as a game loop would.

use fieldcraft::planner::{Action, ModelBuilder, Outcome, Search, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut model = ModelBuilder::new("village", "three-archers");
    let [wood, archers] = ["wood", "archers"].map(|name| model.add_function(name, &[]).plain());
    let range = model.add_predicate("has-range", &[]).plain();

    let [mut chop, mut build, mut train] = ["chop", "build-range", "train-archer"].map(Action::new);
    chop.causes(wood.clone().increase(50.0));
    build.requires(wood.clone().at_least(100.0)).causes(wood.clone().decrease(100.0));
    build.causes(range.clone().set());
    train.requires(range).requires(wood.clone().at_least(25.0));
    train.causes(wood.clone().decrease(25.0)).causes(archers.clone().increase(1.0));
    for action in [chop, build, train] {
        model.add_action(action);
    }
    model.set_value(wood, 0.0);
    model.set_value(archers.clone(), 0.0);
    model.add_goal(archers.at_least(3.0));

    let mut search = Search::new(model.build()?, Settings::default());
    let plan = loop {
        match search.advance(1000) {
            Outcome::Found(plan) => break plan,
            Outcome::OutOfBudget => {} // A game would draw a frame here.
            other => return Err(format!("no plan: {other:?}").into()),
        }
    };
    print!("{}", search.model().plan_text(&plan));
    Ok(())
}
