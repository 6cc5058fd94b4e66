//! Replays on disk.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use anyhow::{Context, ensure};
use fieldcraft::formats::{Files, movingai};
use fieldcraft::opponent::replay::Replay;

use crate::input::{Inputs, read_file};
use crate::output;

/// A pipe or a device does not say how long it is, and may never end.
const MAX_STREAM_BYTES: u64 = 256 << 20;
const MAX_FILE_MIB: u64 = Replay::MAX_FILE_BYTES >> 20;

pub fn read(path: &Path) -> anyhow::Result<Replay> {
    let length = path.metadata().map_or(0, |metadata| metadata.len());
    ensure!(length <= Replay::MAX_FILE_BYTES, "{} is over {MAX_FILE_MIB} MiB", path.display());
    let bytes = read_file(path, length.max(MAX_STREAM_BYTES))?;
    Replay::from_bytes(&bytes).with_context(|| path.display().to_string())
}

pub fn write(path: &Path, replay: &Replay) -> anyhow::Result<()> {
    let bytes = replay.to_bytes();
    output::write_file(path, &bytes)?;
    if bytes.len() as u64 > Replay::MAX_FILE_BYTES {
        let path = path.display();
        output::note(format_args!("{path} is over {MAX_FILE_MIB} MiB, so only the library can open it"));
    }
    Ok(())
}

/// The disk, with a replay's ground as a Moving AI map in place of that replay, so that every flag of a map applies.
pub struct ReplayGround<'a> {
    path: &'a Path,
    map: String,
}

impl<'a> ReplayGround<'a> {
    pub fn read(path: &'a Path) -> anyhow::Result<Self> {
        let Replay { rules, ground, .. } = read(path)?;
        Ok(Self { path, map: movingai::write(&ground.map(|&cell| rules.walking_speed(cell) > 0.0)) })
    }
}

impl Files for ReplayGround<'_> {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        if path == self.path { Ok(self.map.as_bytes().into()) } else { Inputs.read(path) }
    }
}
