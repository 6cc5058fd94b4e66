//! Where readers get their bytes: the disk, or files held in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::MapError;

/// The largest file that a reader accepts: 256 MiB.
const MAX_FILE_BYTES: usize = 256 << 20;

/// A source of files. A map may need several: tilesets, a legend, heights.
pub trait Files {
    /// The whole of the file at `path`.
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>>;

    /// The files with `extension` in the folder of `path`, or else in the nearest folder above it that has any.
    fn nearest(&self, _path: &Path, _extension: &str) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Told of each file that belongs to the map but is not read, such as a tileset's image.
    fn mention(&self, _path: &Path) {}
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        let file = File::open(path)?;
        check_length(file.metadata()?.len())?;
        // A pipe reports no length, so the read is bounded too.
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        check_length(bytes.len() as u64)?;
        Ok(Cow::Owned(bytes))
    }

    fn nearest(&self, path: &Path, extension: &str) -> Vec<PathBuf> {
        let within = |folder: &Path| {
            let entries = std::fs::read_dir(folder).ok()?.flatten();
            Some(with_extension(entries.map(|entry| entry.path()), extension))
                .filter(|found| !found.is_empty())
        };
        path.canonicalize().unwrap_or_default().ancestors().skip(1).find_map(within).unwrap_or_default()
    }
}

/// Files in memory, by name. Uploads lose their folders, so a path also finds a file by its last part.
impl<Bytes: AsRef<[u8]>> Files for BTreeMap<String, Bytes> {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        let named = |name: &std::ffi::OsStr| self.get(name.to_str()?);
        let bytes = named(path.as_os_str())
            .or_else(|| named(path.file_name()?))
            .ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "it is not among the files given"))?
            .as_ref();
        check_length(bytes.len() as u64)?;
        Ok(Cow::Borrowed(bytes))
    }

    fn nearest(&self, _: &Path, extension: &str) -> Vec<PathBuf> {
        with_extension(self.keys().map(PathBuf::from), extension)
    }
}

fn with_extension(paths: impl Iterator<Item = PathBuf>, extension: &str) -> Vec<PathBuf> {
    // macOS leaves a hidden twin beside each file on a foreign disk.
    let is_twin =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    let is_wanted = |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
    let mut found: Vec<_> = paths.filter(|path| is_wanted(path) && !is_twin(path)).collect();
    found.sort();
    found
}

fn check_length(bytes: u64) -> io::Result<()> {
    if bytes > MAX_FILE_BYTES as u64 {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(())
}

/// A file's bytes, and the name that errors call it by.
pub(crate) struct Source<'a> {
    pub name: String,
    pub bytes: Cow<'a, [u8]>,
}

impl<'a> Source<'a> {
    pub fn open(files: &'a dyn Files, path: &Path) -> Result<Self, MapError> {
        let name = path.display().to_string();
        match files.read(path) {
            Ok(bytes) => Ok(Self { name, bytes }),
            Err(error) => Err(MapError::new(&name, format_args!("cannot be read: {error}"))),
        }
    }

    pub fn text(&self) -> Result<Text<'_>, MapError> {
        match fieldcraft_text::decode(&self.bytes) {
            Ok(content) => Ok(Text { name: &self.name, content }),
            Err(error) => Err(MapError::at_line(&self.name, error.line, error.cause)),
        }
    }

    pub fn fault(&self, cause: impl Display) -> MapError {
        MapError::new(&self.name, cause)
    }
}

/// A file's text, and the name that errors call it by.
pub(crate) struct Text<'a> {
    pub name: &'a str,
    pub content: Cow<'a, str>,
}

impl Text<'_> {
    pub fn json<'s, T: serde::Deserialize<'s>>(&'s self) -> Result<T, MapError> {
        fieldcraft_text::from_json(&self.content).map_err(|error| self.fault_at(error.line().max(1), error))
    }

    /// The lines that are not blank, trimmed, each with its number. They may end in LF, CRLF or CR.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let lines = self.content.lines().flat_map(|line| line.split('\r'));
        (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
    }

    pub fn fault(&self, cause: impl Display) -> MapError {
        MapError::new(self.name, cause)
    }

    pub fn fault_at(&self, line: usize, cause: impl Display) -> MapError {
        MapError::at_line(self.name, line, cause)
    }
}
