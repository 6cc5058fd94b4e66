//! unified-planning's validators, in one long-lived process.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

pub struct Checker(Child);

impl Checker {
    pub fn start(python: &str) -> Self {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("check_plans.py");
        let child = Command::new(python).arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        Self(child.expect("a Python with unified-planning"))
    }

    /// `valid`, `invalid` or `unreadable`.
    pub fn judge(&mut self, domain: &Path, problem: &Path, steps: &[String]) -> String {
        let request = serde_json::json!({"domain": domain, "problem": problem, "steps": steps});
        writeln!(self.0.stdin.as_mut().expect("a pipe"), "{request}").expect("the checker is running");
        let mut verdict = String::new();
        BufReader::new(self.0.stdout.as_mut().expect("a pipe")).read_line(&mut verdict).expect("a verdict");
        assert!(!verdict.is_empty(), "the checker has stopped");
        verdict.trim().to_owned()
    }

    pub fn finish(mut self) {
        drop(self.0.stdin.take());
        self.0.wait().expect("the checker ends");
    }
}
