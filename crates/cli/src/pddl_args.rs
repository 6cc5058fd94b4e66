//! The files that `plan` and `validate` both read.

use std::path::{Path, PathBuf};

use anyhow::Context;
use fieldcraft::planner::{Invalid, Model, Plan, Source, Valid};

use crate::input;

#[derive(clap::Args)]
pub struct PddlArgs {
    /// The domain, in PDDL2.1
    domain: PathBuf,
    /// The problem
    problem: PathBuf,
}

impl PddlArgs {
    pub fn load(&self) -> anyhow::Result<Model> {
        let (domain, problem) = (Text::read(&self.domain)?, Text::read(&self.problem)?);
        Ok(Model::parse(domain.source(), problem.source())?)
    }
}

pub fn load_plan(model: &Model, path: &Path) -> anyhow::Result<Plan> {
    Ok(model.parse_plan(Text::read(path)?.source())?)
}

pub fn validate_plan(model: &Model, path: &Path) -> anyhow::Result<Result<Valid, Invalid>> {
    Ok(model.validate_text(Text::read(path)?.source())?)
}

/// Such as `10 steps, makespan 7.5, metric 42`.
pub fn summary(valid: &Valid) -> String {
    let makespan = valid.makespan.map_or(String::new(), |makespan| format!(", makespan {makespan}"));
    let metric = valid.metric.map_or(String::new(), |metric| format!(", metric {metric}"));
    format!("{} step{}{makespan}{metric}", valid.steps, if valid.steps == 1 { "" } else { "s" })
}

struct Text {
    name: String,
    content: String,
}

impl Text {
    fn read(path: &Path) -> anyhow::Result<Self> {
        let name = path.display().to_string();
        let bytes = input::read_file(path, Source::MAX_BYTES as u64)?;
        let content = fieldcraft::text::decode_commented(&bytes, Some(';')).with_context(|| name.clone())?;
        Ok(Self { name, content: content.into_owned() })
    }

    fn source(&self) -> Source<'_> {
        Source::new(&self.name, &self.content)
    }
}
