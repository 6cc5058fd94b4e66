//! The problems in the corpus.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use fieldcraft_planner::{Model, Source};
use support::{corpus, corpus_files};

pub struct Problem {
    /// Such as `rts/marines-9` or `ipc/depots/p01`.
    pub name: String,
    pub domain: PathBuf,
    pub path: PathBuf,
    /// Known for the RTS problems only.
    pub shortest: Option<usize>,
}

/// Those whose name holds one of the comma-separated parts of `filter`.
pub fn problems(filter: &str) -> Vec<Problem> {
    let entries = corpus("pddl/ipc").read_dir().expect("the corpus has pddl/ipc");
    let mut ipc: Vec<String> =
        entries.map(|entry| format!("ipc/{}", entry.expect("an entry").file_name().display())).collect();
    ipc.sort();
    let folders = ["rts", "rts-counts", "rts-strips"].into_iter().chain(ipc.iter().map(String::as_str));
    let is_wanted = |problem: &Problem| filter.split(',').any(|part| problem.name.contains(part));
    folders.flat_map(problems_in).filter(is_wanted).collect()
}

fn problems_in(folder: &str) -> Vec<Problem> {
    let domain = corpus(&format!("pddl/{folder}/domain.pddl"));
    let table = read_to_string(domain.with_file_name("shortest.tsv")).unwrap_or_default();
    let problem = |path: PathBuf| {
        let stem = path.file_stem().expect("a file name").display().to_string();
        let row = table.lines().find_map(|line| line.strip_prefix(&format!("{stem}\t")));
        let shortest = row.and_then(|row| row.split('\t').next()?.parse().ok());
        Problem { name: format!("{folder}/{stem}"), domain: domain.clone(), path, shortest }
    };
    corpus_files(&format!("pddl/{folder}"), "pddl")
        .into_iter()
        .filter(|path| *path != domain)
        .map(problem)
        .collect()
}

pub fn load(domain: &Path, problem: &Path) -> Model {
    let [domain, problem] = [domain, problem].map(|path| read_to_string(path).expect("a readable file"));
    parse(&domain, &problem)
}

pub fn parse(domain: &str, problem: &str) -> Model {
    Model::parse(Source::new("domain", domain), Source::new("problem", problem))
        .unwrap_or_else(|error| panic!("{error}"))
}
