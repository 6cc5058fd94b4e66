//! A folder that takes a domain, a problem and a plan.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use fieldcraft::planner::{Model, Plan};

use crate::output;

pub struct PddlFiles {
    folder: PathBuf,
}

impl PddlFiles {
    /// Refuses a folder that cannot take them. One that does not exist is made when they are written.
    pub fn in_folder(folder: &Path) -> anyhow::Result<Self> {
        let files = Self { folder: folder.to_owned() };
        if folder.is_dir() {
            files.paths().iter().try_for_each(|path| output::check(path))?;
        } else {
            ensure!(!folder.exists(), "cannot write into {}: it is not a folder", folder.display());
            output::check(folder)?;
        }
        Ok(files)
    }

    pub fn write(&self, model: &Model, plan: &Plan) -> anyhow::Result<()> {
        std::fs::create_dir_all(&self.folder)
            .with_context(|| format!("cannot make {}", self.folder.display()))?;
        let texts = [model.domain_pddl(), model.problem_pddl(), model.plan_text(plan)];
        self.paths().iter().zip(texts).try_for_each(|(path, text)| output::write_file(path, text.as_bytes()))
    }

    fn paths(&self) -> [PathBuf; 3] {
        ["domain.pddl", "problem.pddl", "order.plan"].map(|name| self.folder.join(name))
    }
}
