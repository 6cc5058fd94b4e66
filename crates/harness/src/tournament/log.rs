//! A file of finished games, added to as each ends, so that an interrupt loses none.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{GameRecord, Job};
use crate::matches::MatchResult;

const HEADER: &str = r#"{"format":"fieldcraft-results","version":1}"#;

/// Finished games, each found again by a fingerprint of its release, setup and players. So one file can serve
/// several tournaments, and a longer tournament reuses a shorter one's games.
#[derive(Debug)]
pub struct Log {
    path: PathBuf,
    file: File,
    results: BTreeMap<String, MatchResult>,
}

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
}

impl Log {
    /// Opens the results file at `path`, or starts one. Any other file is refused and left as it is.
    pub fn open(path: &Path) -> Result<Self, LogError> {
        Self::read(path).map_err(|cause| LogError { path: path.into(), cause })
    }

    fn read(path: &Path) -> io::Result<Self> {
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        if !file.metadata()?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let mut reader = BufReader::new(&file);
        let mut line = Vec::new();
        reader.by_ref().take(2 * HEADER.len() as u64).read_until(b'\n', &mut line)?;
        if line.is_empty() {
            writeln!(file, "{HEADER}")?;
            return Ok(Self { path: path.into(), file, results: BTreeMap::new() });
        }
        if line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii() != HEADER.as_bytes() {
            return Err(io::Error::other("not a results file of this release, so it is left alone"));
        }
        let mut results = BTreeMap::new();
        while line.ends_with(b"\n") {
            line.clear();
            reader.read_until(b'\n', &mut line)?;
            // A line cut short by an interrupt is passed over, and its game played again.
            results.extend(serde_json::from_slice(&line).ok().map(|Line { job, result }| (job, result)));
            if line.is_empty() {
                return Ok(Self { path: path.into(), file, results });
            }
        }
        writeln!(file)?;
        Ok(Self { path: path.into(), file, results })
    }

    /// The record of `job`, if it has been played.
    pub fn find(&self, job: &Job) -> Option<GameRecord> {
        let result = self.results.get(&job.fingerprint())?;
        Some(GameRecord { entrants: job.entrants.clone(), result: result.clone() })
    }

    /// Writes a finished game through to the disk.
    pub fn add(&mut self, job: &Job, record: &GameRecord) -> Result<(), LogError> {
        let line = Line { job: job.fingerprint(), result: record.result.clone() };
        serde_json::to_string(&line)
            .map_err(io::Error::from)
            .and_then(|text| self.file.write_all(format!("{text}\n").as_bytes()))
            .and_then(|()| self.file.sync_data())
            .map_err(|cause| LogError { path: self.path.clone(), cause })?;
        self.results.insert(line.job, line.result);
        Ok(())
    }
}

impl Job {
    /// Names the game by all that decides it: this release, the setup and the players.
    fn fingerprint(&self) -> String {
        let json =
            serde_json::to_vec(&(env!("CARGO_PKG_VERSION"), &self.setup, &self.players)).unwrap_or_default();
        sha1_smol::Sha1::from(json).digest().to_string()
    }
}
