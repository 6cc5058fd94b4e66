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
    let rts = ["rts", "rts-counts", "rts-strips"].map(str::to_owned);
    matching(rts.into_iter().chain(folders_in("ipc")), filter)
}

/// The same for those with durative actions.
pub fn temporal_problems(filter: &str) -> Vec<Problem> {
    matching(folders_in("ipc-temporal").into_iter(), filter)
}

fn folders_in(parent: &str) -> Vec<String> {
    let entries = corpus(&format!("pddl/{parent}")).read_dir().expect("a folder of the corpus");
    let entries = entries.map(|entry| entry.expect("an entry")).filter(|entry| entry.path().is_dir());
    let mut folders: Vec<String> =
        entries.map(|entry| format!("{parent}/{}", entry.file_name().display())).collect();
    folders.sort();
    folders
}

fn matching(folders: impl Iterator<Item = String>, filter: &str) -> Vec<Problem> {
    let is_wanted = |problem: &Problem| filter.split(',').any(|part| problem.name.contains(part));
    folders.flat_map(|folder| problems_in(&folder)).filter(is_wanted).collect()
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

pub fn text(path: &Path) -> String {
    read_to_string(path).expect("a readable file")
}

pub fn load(domain: &Path, problem: &Path) -> Model {
    parse(&text(domain), &text(problem))
}

pub fn parse(domain: &str, problem: &str) -> Model {
    Model::parse(Source::new("domain", domain), Source::new("problem", problem))
        .unwrap_or_else(|error| panic!("{error}"))
}
