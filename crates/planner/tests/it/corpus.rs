//! The planning competitions' problems.

use std::fs::read_to_string;
use std::path::PathBuf;

use fieldcraft_planner::{Outcome, PartialOrder, Search, Settings};

use crate::support::model;

#[test]
#[ignore = "needs the competition problems under FIELDCRAFT_CORPUS"]
fn competition_problems_parse_and_most_are_soon_solved() {
    let root =
        PathBuf::from(std::env::var_os("FIELDCRAFT_CORPUS").expect("set FIELDCRAFT_CORPUS")).join("pddl/ipc");
    let (mut read, mut solved) = (0, 0);
    for folder in root.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let domain = read_to_string(folder.join("domain.pddl")).unwrap();
        let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        for path in files.filter(|path| !path.ends_with("domain.pddl")) {
            let original = model(&domain, &read_to_string(&path).unwrap());
            let rewritten = model(&original.domain_pddl(), &original.problem_pddl());
            read += 1;
            let mut settings = Settings::default();
            settings.metric_work = 2_000_000;
            match Search::new(original.clone(), settings).advance(12_000_000) {
                Outcome::Found(plan) => {
                    PartialOrder::lift(&original, &plan).unwrap();
                    rewritten
                        .validate(&crate::support::plan(&rewritten, &original.plan_text(&plan)))
                        .unwrap();
                    solved += 1;
                }
                other => assert_eq!(other, Outcome::OutOfBudget, "{}", path.display()),
            }
        }
    }
    assert_eq!(read, 69);
    assert!(solved >= 48, "{solved}");
}
