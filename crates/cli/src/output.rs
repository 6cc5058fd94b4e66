//! Everything that the binary writes. A closed pipe is no panic, a file is written whole or not at all, and
//! no output replaces an input.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};

use crate::input;

/// Whoever read stdout has stopped, as `head` does. The command ends quietly.
#[derive(Debug)]
pub struct ReaderGone;

impl Display for ReaderGone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("stdout was closed")
    }
}

impl std::error::Error for ReaderGone {}

/// Prints `text` and a line end to stdout.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match io::stdout().write_all(format!("{text}\n").as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(ReaderGone.into()),
        written => written.context("cannot write to stdout"),
    }
}

/// Prints `value` to stdout as one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    print(serde_json::to_string(value)?)
}

/// Prints progress, a warning or an error to stderr.
pub fn note(text: impl Display) {
    // With stderr gone there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{text}");
}

/// Refuses a path that [`write_file`] would refuse. A command with long work or several outputs asks as soon as it
/// has read its inputs.
pub fn check(path: &Path) -> anyhow::Result<()> {
    let name = path.display();
    if let Some(input) = input::known_as(path) {
        bail!("{name}: the output would replace the input {}", input.display());
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "cannot write {name}: its folder does not exist");
    if let Ok(existing) = path.metadata() {
        ensure!(!existing.is_dir(), "cannot write {name}: it is a folder");
        // A rename would succeed in spite of the file's permissions.
        ensure!(!existing.permissions().readonly(), "cannot write {name}: it is read-only");
    }
    Ok(())
}

/// Replaces the file at `path` with `bytes`, or leaves it as it was.
pub fn write_file(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    check(path)?;
    replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // Renaming over a device or a pipe would remove it.
        return std::fs::write(path, bytes);
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
    draft.write_all(bytes)?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
