//! Plans for PDDL problems.

use std::collections::BTreeMap;
use std::time::Instant;

use fieldcraft::planner::{Model, Outcome, PartialOrder, Plan, Search, Settings, Source};
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::convert::{Answer, Fault, OutOfBudget, Result, answer, parse};

/// The work between two looks at the clock and at Ctrl-C: about 20 ms.
const SLICE: u64 = 2_000_000;

/// A file's name and text.
type Text = (String, String);

#[derive(Deserialize)]
struct Request {
    settings: Settings,
    time_limit: Option<f64>,
    budget: Option<u64>,
    repair: Option<Text>,
    durations: BTreeMap<String, f64>,
}

#[derive(Serialize)]
struct Found {
    steps: Vec<Step>,
    metric: Option<f64>,
    proved_best: bool,
    makespan: f64,
}

#[derive(Serialize)]
struct Step {
    action: String,
    arguments: Vec<String>,
    after: Vec<usize>,
    start: f64,
    end: f64,
    #[serde(rename = "_text")]
    text: String,
}

fn source((name, text): &Text) -> Source<'_> {
    Source::new(name, text)
}

impl Request {
    fn search(&self, domain: &Text, problem: &Text) -> Result<Search> {
        let model = Model::parse(source(domain), source(problem))?;
        if model.is_temporal() && !self.durations.is_empty() {
            return Err(Fault("durations: this domain's durative actions have their own".into()));
        }
        if let Some(name) = self.durations.keys().find(|name| model.find_action(name).is_none()) {
            return Err(Fault(format!("durations: the domain has no action {name:?}")));
        }
        Ok(match self.repair.as_ref().map(|text| model.parse_plan(source(text))).transpose()? {
            Some(plan) => Search::repair(model, plan, self.settings.clone()),
            None => Search::new(model, self.settings.clone()),
        })
    }

    fn run(&self, py: Python, search: &mut Search, began: Instant) -> PyResult<Option<Plan>> {
        let budget = self.budget.unwrap_or(u64::MAX);
        let why = loop {
            match py.detach(|| search.advance(SLICE.min(budget - search.work()))) {
                Outcome::Found(plan) if search.is_finished() => return Ok(Some(plan)),
                Outcome::Unsolvable => return Ok(None),
                Outcome::LimitReached(limit) => break limit.to_string(),
                _ => py.check_signals()?,
            }
            if search.work() == budget {
                break format!("the budget of {budget} was spent");
            }
            if let Some(limit) = self.time_limit.filter(|&limit| began.elapsed().as_secs_f64() >= limit) {
                break format!("the time limit of {limit} s was reached");
            }
        };
        search.best_so_far().map(Some).ok_or_else(|| OutOfBudget::new_err(why))
    }

    fn describe(&self, search: &Search, plan: &Plan) -> Result<Found> {
        let model = search.model();
        let valid = model.validate(plan)?;
        let order =
            if model.is_temporal() { PartialOrder::default() } else { PartialOrder::lift(model, plan)? };
        let durations: Vec<_> =
            self.durations.iter().map(|(name, &time)| (model.find_action(name), time)).collect();
        let schedule = order.schedule(|step| {
            durations
                .iter()
                .find(|(action, _)| *action == Some(plan.steps[step].action))
                .map_or(1.0, |found| found.1)
        });
        let text = model.plan_text(plan);
        let steps = plan.steps.iter().zip(text.lines()).enumerate().map(|(index, (step, line))| Step {
            action: model.action_name(step.action).into(),
            arguments: step.arguments.iter().map(|&object| model.object_name(object).into()).collect(),
            after: order.predecessors(index).to_vec(),
            start: plan.times.get(index).map_or_else(|| schedule.starts[index], |timing| timing.start),
            end: plan
                .times
                .get(index)
                .map_or_else(|| schedule.ends[index], |timing| timing.start + timing.duration),
            text: line.into(),
        });
        Ok(Found {
            steps: steps.collect(),
            metric: valid.metric,
            proved_best: search.is_proved_best(),
            makespan: valid.makespan.unwrap_or(schedule.makespan),
        })
    }
}

#[pyfunction]
pub fn plan<'py>(py: Python<'py>, domain: Text, problem: Text, request: &str) -> Answer<'py> {
    let (began, request) = (Instant::now(), parse::<Request>("plan", request)?);
    let mut search = py.detach(|| request.search(&domain, &problem))?;
    let plan = request.run(py, &mut search, began)?;
    answer(py, &py.detach(move || plan.map(|plan| request.describe(&search, &plan)).transpose())?)
}

#[derive(Serialize)]
struct Verdict {
    valid: bool,
    metric: Option<f64>,
    makespan: Option<f64>,
    step: Option<usize>,
    reason: String,
}

#[pyfunction]
pub fn validate<'py>(py: Python<'py>, domain: Text, problem: Text, plan: Text) -> Answer<'py> {
    let verdict = py.detach(|| -> Result<_> {
        let model = Model::parse(source(&domain), source(&problem))?;
        Ok(match model.validate_text(source(&plan))? {
            Ok(valid) => Verdict {
                valid: true,
                metric: valid.metric,
                makespan: valid.makespan,
                step: None,
                reason: "the plan is valid".into(),
            },
            Err(invalid) => Verdict {
                valid: false,
                metric: None,
                makespan: None,
                step: invalid.step,
                reason: invalid.to_string(),
            },
        })
    });
    answer(py, &verdict?)
}
