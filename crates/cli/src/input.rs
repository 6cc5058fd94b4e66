//! Everything that the binary reads. Each file is remembered, so that `output` can refuse to replace it.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, ensure};
use fieldcraft::formats::{Disk, Files};
use fieldcraft::harness::players::{PlayerSpec, SpecError};

/// A process runs one command, so these are that command's inputs.
static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn paths() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The disk, for readers that open files of their own choosing, such as a map's tilesets.
pub struct Inputs;

impl Files for Inputs {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        paths().insert(path.into());
        Disk.read(path)
    }

    fn nearest(&self, path: &Path, extension: &str) -> Vec<PathBuf> {
        Disk.nearest(path, extension)
    }

    fn mention(&self, path: &Path) {
        paths().insert(path.into());
    }
}

/// The whole of a file that may be at most `most_bytes` long.
pub fn read_file(path: &Path, most_bytes: u64) -> anyhow::Result<Vec<u8>> {
    paths().insert(path.into());
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most_bytes + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= most_bytes, "{} is over {} MiB", path.display(), most_bytes >> 20);
    Ok(bytes)
}

/// A built-in name or a doctrine file, with any overrides.
pub fn player(text: &str) -> Result<PlayerSpec, SpecError> {
    if let Err(SpecError::Unknown(file)) = PlayerSpec::built_in(text) {
        // What looks like overrides may be the end of the file's name.
        paths().extend([file.into(), text.trim().into()]);
    }
    PlayerSpec::parse(text)
}

/// The name under which the file at `path` has been read, if it has, through whatever links.
pub fn known_as(path: &Path) -> Option<PathBuf> {
    // Comparing opens both files, which would wait for ever on a pipe.
    let is_same = |input: &&PathBuf| {
        path.is_file() && input.is_file() && same_file::is_same_file(path, input).unwrap_or(false)
    };
    paths().iter().find(is_same).cloned()
}
