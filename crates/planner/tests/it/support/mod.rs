//! The bundled problems, and short ways to read and solve one.

pub mod armies;
pub mod disguise;
pub mod puzzles;

use std::fs::read_to_string;
use std::path::Path;

use fieldcraft_planner::{Model, Outcome, ParseError, Plan, Search, Settings, Source};

/// A few seconds of work, so that a search that has gone wrong fails and does not hang.
pub const AMPLE: u64 = 300_000_000;

pub struct Example {
    pub name: String,
    pub domain: String,
    pub problem: String,
    pub shortest_plan: String,
}

impl Example {
    /// `name` is such as `rts/marines-9`.
    pub fn load(name: &str) -> Self {
        let (folder, stem) = name.split_once('/').unwrap();
        Self {
            name: name.to_owned(),
            domain: bundled(&format!("{folder}/domain.pddl")),
            problem: bundled(&format!("{name}.pddl")),
            shortest_plan: bundled(&format!("{folder}/plans/{stem}.plan")),
        }
    }

    /// Each with the length in its folder's `shortest.tsv`.
    pub fn all() -> Vec<(Self, usize)> {
        let mut examples = Vec::new();
        for folder in ["rts", "rts-counts", "rts-strips"] {
            for row in bundled(&format!("{folder}/shortest.tsv")).lines().skip(1) {
                let cells: Vec<&str> = row.split('\t').collect();
                examples.push((Self::load(&format!("{folder}/{}", cells[0])), cells[1].parse().unwrap()));
            }
        }
        assert_eq!(examples.len(), 16);
        examples
    }

    pub fn model(&self) -> Model {
        model(&self.domain, &self.problem)
    }

    /// The model with one piece of the problem's text replaced.
    pub fn changed(&self, old: &str, new: &str) -> Model {
        model(&self.domain, &replaced(&self.problem, old, new))
    }
}

pub fn bundled(path: &str) -> String {
    read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("pddl").join(path)).unwrap()
}

pub fn replaced(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old:?} to replace");
    text.replacen(old, new, 1)
}

pub fn try_model(domain: &str, problem: &str) -> Result<Model, ParseError> {
    Model::parse(Source::new("domain.pddl", domain), Source::new("problem.pddl", problem))
}

pub fn model(domain: &str, problem: &str) -> Model {
    try_model(domain, problem).unwrap_or_else(|error| panic!("{error}\n{domain}\n{problem}"))
}

pub fn plan(model: &Model, text: &str) -> Plan {
    model.parse_plan(Source::new("steps.plan", text)).unwrap()
}

pub fn outcome(model: &Model) -> Outcome {
    Search::new(model.clone(), Settings::default()).advance(AMPLE)
}

/// The plan that `search` ends with, validated.
pub fn finish(mut search: Search) -> Plan {
    let outcome = search.advance(AMPLE);
    let Outcome::Found(plan) = outcome else { panic!("{outcome:?}\n{}", search.model().problem_pddl()) };
    assert!(search.is_finished());
    search.model().validate(&plan).unwrap();
    plan
}

pub fn solve(model: &Model) -> Plan {
    finish(Search::new(model.clone(), Settings::default()))
}

pub fn anytime() -> Settings {
    let mut settings = Settings::default();
    settings.anytime = true;
    settings
}
