//! A file of finished games, added to as each ends, so that an interrupt loses none.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{GameRecord, Job};
use crate::matches::MatchResult;

const HEADER: &str = r#"{"format":"fieldcraft-results","version":1}"#;

/// Finished games, each found again by a fingerprint of its build, setup and players. So one file can serve
/// several tournaments, and a longer tournament reuses a shorter one's games. Lines are only ever added.
#[derive(Debug)]
pub struct Log {
    path: PathBuf,
    file: File,
    build: String,
    /// By fingerprint, oldest first.
    games: BTreeMap<String, Vec<(MatchResult, Inputs)>>,
}

/// What a game turned out to depend on, such as the files that a player read: a digest for each name.
pub type Inputs = BTreeMap<String, String>;

/// Why a results file cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct LogError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: io::Error,
}

#[derive(Serialize, Deserialize)]
struct Line {
    job: String,
    result: MatchResult,
    #[serde(default, skip_serializing_if = "Inputs::is_empty")]
    inputs: Inputs,
}

impl Log {
    /// Opens the results file at `path`, or starts one. Any other file is refused and left as it is. Only games that
    /// the [running build](running_build) played are found.
    pub fn open(path: &Path) -> Result<Self, LogError> {
        Self::open_for(path, running_build())
    }

    /// As [`open`](Self::open), where the code that plays is not in the running executable, as in a plug-in.
    /// `build` must change whenever that code does.
    pub fn open_for(path: &Path, build: &str) -> Result<Self, LogError> {
        let open = || {
            let file = File::options().read(true).append(true).create(true).open(path)?;
            let mut log = Self { path: path.into(), file, build: build.into(), games: BTreeMap::new() };
            log.read().map(|()| log)
        };
        open().map_err(|cause| LogError { path: path.into(), cause })
    }

    fn read(&mut self) -> io::Result<()> {
        if !self.file.metadata()?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let mut reader = BufReader::new(&self.file);
        let mut line = Vec::new();
        reader.by_ref().take(2 * HEADER.len() as u64).read_until(b'\n', &mut line)?;
        if line.is_empty() {
            return writeln!(self.file, "{HEADER}");
        }
        check_header(&line).map_err(|cause| io::Error::other(format!("{cause}, so it is left alone")))?;
        while line.ends_with(b"\n") {
            line.clear();
            if reader.read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            }
            // A line cut short by an interrupt is passed over, and its game played again.
            if let Ok(Line { job, result, inputs }) = serde_json::from_slice(&line) {
                self.games.entry(job).or_default().push((result, inputs));
            }
        }
        writeln!(self.file)
    }

    /// Whether it holds no game, of this build or any other.
    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// The record of `job`, if it has been played.
    pub fn find<S: Serialize>(&self, job: &Job<S>) -> Option<GameRecord> {
        self.find_with_inputs(job).find_map(|(record, inputs)| inputs.is_empty().then_some(record))
    }

    /// Each record of `job`, latest first. One holds only as long as its inputs are unchanged.
    pub fn find_with_inputs<S: Serialize>(
        &self,
        job: &Job<S>,
    ) -> impl Iterator<Item = (GameRecord, &Inputs)> {
        let games = self.fingerprint(job).ok().and_then(|fingerprint| self.games.get(&fingerprint));
        games.into_iter().flatten().rev().map(|(result, inputs)| {
            (GameRecord { entrants: job.entrants.clone(), result: result.clone() }, inputs)
        })
    }

    /// Writes a finished game through to the disk.
    pub fn add<S: Serialize>(&mut self, job: &Job<S>, record: &GameRecord) -> Result<(), LogError> {
        self.add_with_inputs(job, record, Inputs::new())
    }

    /// As [`add`](Self::add), for a game that also depended on `inputs`.
    pub fn add_with_inputs<S: Serialize>(
        &mut self,
        job: &Job<S>,
        record: &GameRecord,
        inputs: Inputs,
    ) -> Result<(), LogError> {
        let append = || {
            let line = Line { job: self.fingerprint(job)?, result: record.result.clone(), inputs };
            self.file.write_all(format!("{}\n", serde_json::to_string(&line)?).as_bytes())?;
            self.games.entry(line.job).or_default().push((line.result, line.inputs));
            self.file.sync_data()
        };
        append().map_err(|cause| LogError { path: self.path.clone(), cause })
    }

    /// Names a game by all that decides it: the build, the setup and the players.
    fn fingerprint<S: Serialize>(&self, job: &Job<S>) -> io::Result<String> {
        let json = serde_json::to_vec(&(&self.build, &job.setup, &job.players))?;
        Ok(sha1_smol::Sha1::from(json).digest().to_string())
    }
}

fn check_header(line: &[u8]) -> Result<(), String> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let header: serde_json::Value = serde_json::from_slice(line).unwrap_or_default();
    match header["version"].as_f64().filter(|_| header["format"] == "fieldcraft-results") {
        Some(1.0) => Ok(()),
        Some(version) => {
            Err(format!("the results file has version {version}, but this release reads only 1"))
        }
        None => Err(format!("its first line is not {HEADER}")),
    }
}

/// A digest of the running executable. If that cannot be read, it is one that no other run will have.
pub fn running_build() -> &'static str {
    static BUILD: OnceLock<String> = OnceLock::new();
    BUILD.get_or_init(|| digest_executable().unwrap_or_else(|_| RandomState::new().hash_one(0).to_string()))
}

fn digest_executable() -> io::Result<String> {
    // On Linux this is the code that runs, even after a new build has taken its path.
    let file = File::open("/proc/self/exe").or_else(|_| File::open(std::env::current_exe()?))?;
    let (mut reader, mut digest) = (BufReader::with_capacity(1 << 16, file), sha1_smol::Sha1::new());
    while let chunk @ [_, ..] = reader.fill_buf()? {
        digest.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(digest.digest().to_string())
}
