//! What the benchmarks share: the clock, the corpus and the averages.

use std::hint::black_box;
use std::path::PathBuf;

use cpu_time::ThreadTime;

/// The result of `work`, and the seconds of this thread's CPU time that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ThreadTime::now();
    let result = black_box(work());
    (result, start.elapsed().as_secs_f64())
}

/// The least CPU seconds that `work` took in `passes` runs.
pub fn best_of<T>(passes: usize, mut work: impl FnMut() -> T) -> f64 {
    (0..passes).map(|_| timed(&mut work).1).fold(f64::INFINITY, f64::min)
}

/// The path of `relative` in the folder that `FIELDCRAFT_CORPUS` names.
pub fn corpus(relative: &str) -> PathBuf {
    let root = std::env::var_os("FIELDCRAFT_CORPUS").expect("set FIELDCRAFT_CORPUS to the corpus folder");
    PathBuf::from(root).join(relative)
}

/// The files in a corpus folder that end in `.extension`, sorted.
pub fn corpus_files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let folder = corpus(folder);
    let entries = folder.read_dir().unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.expect("a readable folder").path()).collect();
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files.sort();
    files
}

/// The middle value, or the mean of the middle two.
pub fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

/// The geometric mean.
pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
