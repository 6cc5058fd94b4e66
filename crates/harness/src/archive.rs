//! The wrapper of every stored game: gzipped JSON that names its format and version.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The most JSON that a file may unpack to. A full game 3 takes about 10 MiB.
const MAX_BYTES: u64 = 256 << 20;

/// Why a replay or a saved game cannot be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ArchiveError {
    /// It is some other file, or has been damaged.
    #[error("not a sound {noun}: {cause}")]
    Damaged {
        /// What it should have been.
        noun: &'static str,
        /// What is wrong with it.
        cause: String,
    },
    /// It comes from a later release.
    #[error("the {noun} has version {found}, but this release reads only up to {known}")]
    TooNew {
        /// What it is.
        noun: &'static str,
        /// Its version.
        found: u32,
        /// The latest version that this release knows.
        known: u32,
    },
}

pub(crate) struct Format {
    pub name: &'static str,
    pub noun: &'static str,
    pub version: u32,
}

#[derive(Serialize, Deserialize)]
struct Wrapper<T> {
    format: String,
    version: u32,
    content: T,
}

impl Format {
    pub fn pack(&self, content: &impl Serialize) -> Vec<u8> {
        let wrapper = Wrapper { format: self.name.into(), version: self.version, content };
        let json = serde_json::to_vec(&wrapper).expect("stored types have only keys that JSON can hold");
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        packer.write_all(&json).and_then(|()| packer.finish()).expect("writing to memory cannot fail")
    }

    pub fn unpack<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, ArchiveError> {
        let mut json = Vec::new();
        GzDecoder::new(bytes)
            .take(MAX_BYTES + 1)
            .read_to_end(&mut json)
            .map_err(|error| self.damaged(error))?;
        if json.len() as u64 > MAX_BYTES {
            return Err(self.damaged(format_args!("it unpacks to over {} MiB", MAX_BYTES >> 20)));
        }
        let label: Wrapper<serde::de::IgnoredAny> =
            serde_json::from_slice(&json).map_err(|error| self.damaged(error))?;
        if label.format != self.name {
            return Err(self.damaged(format_args!("its format is {:?}", label.format)));
        }
        if label.version > self.version {
            return Err(ArchiveError::TooNew { noun: self.noun, found: label.version, known: self.version });
        }
        serde_json::from_slice(&json)
            .map(|wrapper: Wrapper<T>| wrapper.content)
            .map_err(|error| self.damaged(error))
    }

    pub fn damaged(&self, cause: impl ToString) -> ArchiveError {
        ArchiveError::Damaged { noun: self.noun, cause: cause.to_string() }
    }
}
