//! The wrapper of every stored game: gzipped JSON that names its format and version.
//!
//! Invariant: whatever is packed here opens here, however large it is.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

/// Any file may unpack to this much JSON. A full game 3 takes about 10 MiB.
const FREE_BYTES: usize = 256 << 20;
/// Beyond that, a file may unpack to this many times its size. Games pack to between a quarter and a twentieth.
const MAX_RATIO: usize = 32;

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

/// One sort of stored game.
#[derive(Clone, Copy)]
pub struct Format {
    name: &'static str,
    noun: &'static str,
    version: u32,
    /// The first version that ends in a seal, if any does.
    sealed_since: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct Wrapper<T> {
    format: String,
    version: u32,
    content: T,
}

/// A file of the right format, whose content is yet to be read.
pub struct Archive {
    format: Format,
    /// The version that it was written in.
    pub version: u32,
    json: String,
}

impl Format {
    /// A format whose content is checked as it is read, and so may be written by other programs.
    pub const fn of_record(name: &'static str, noun: &'static str) -> Self {
        Self { name, noun, version: 1, sealed_since: None }
    }

    /// A format for a player's inner state, which no check could vouch for. A seal shows that it is as it was saved.
    pub const fn of_save(name: &'static str, noun: &'static str) -> Self {
        Self { name, noun, version: 2, sealed_since: Some(2) }
    }

    /// `content` as a file of the latest version.
    pub fn pack(&self, content: &impl Serialize) -> Vec<u8> {
        self.snapshot(content)()
    }

    /// Reads `content` now, and leaves the slow part of [`Format::pack`] to be done on any thread.
    pub fn snapshot<T: Serialize>(&self, content: &T) -> impl FnOnce() -> Vec<u8> + Send + use<T> {
        let wrapper = Wrapper { format: self.name.into(), version: self.version, content };
        let mut json = serde_json::to_vec(&wrapper).expect("stored types have only keys that JSON can hold");
        let is_sealed = self.sealed_since.is_some();
        move || {
            if is_sealed {
                json.pop();
                json.extend(seal(&json).bytes());
            }
            compress(&json, FREE_BYTES)
        }
    }

    /// Unpacks a file of this or any earlier version.
    pub fn open(&self, bytes: &[u8]) -> Result<Archive, ArchiveError> {
        let json = decompress(bytes, FREE_BYTES).map_err(|cause| self.damaged(cause))?;
        let json = String::from_utf8(json).map_err(|error| self.damaged(error))?;
        let label: Wrapper<IgnoredAny> = serde_json::from_str(&json).map_err(|error| self.damaged(error))?;
        if label.format != self.name {
            return Err(self.damaged(format_args!("its format is {:?}", label.format)));
        }
        if label.version > self.version {
            return Err(ArchiveError::TooNew { noun: self.noun, found: label.version, known: self.version });
        }
        if self.sealed_since.is_some_and(|first| label.version >= first) && !has_seal(json.as_bytes()) {
            return Err(self.damaged("it has been changed since it was saved"));
        }
        Ok(Archive { format: *self, version: label.version, json })
    }

    /// Says that a file of this format is unsound.
    pub fn damaged(&self, cause: impl ToString) -> ArchiveError {
        ArchiveError::Damaged { noun: self.noun, cause: cause.to_string() }
    }
}

impl Archive {
    /// The content, as a `T`.
    pub fn content<T: DeserializeOwned>(&self) -> Result<T, ArchiveError> {
        serde_json::from_str(&self.json)
            .map(|wrapper: Wrapper<T>| wrapper.content)
            .map_err(|error| self.format.damaged(error))
    }
}

/// The wrapper's last field and closing brace, with a digest of all that comes `before`.
fn seal(before: &[u8]) -> String {
    format!(r#","seal":"{}"}}"#, sha1_smol::Sha1::from(before).digest())
}

fn has_seal(json: &[u8]) -> bool {
    let (before, last) = json.split_at(json.len().saturating_sub(seal(&[]).len()));
    last == seal(before).as_bytes()
}

fn allowance(packed: &[u8], free_bytes: usize) -> usize {
    packed.len().saturating_mul(MAX_RATIO).max(free_bytes)
}

fn compress(json: &[u8], free_bytes: usize) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    let mut packed =
        packer.write_all(json).and_then(|()| packer.finish()).expect("writing to memory cannot fail");
    if json.len() > allowance(&packed, free_bytes) {
        // It would be refused as a bomb. Readers of gzip pass over zeros at the end.
        packed.resize(json.len().div_ceil(MAX_RATIO), 0);
    }
    packed
}

fn decompress(packed: &[u8], free_bytes: usize) -> Result<Vec<u8>, String> {
    let (most, mut json) = (allowance(packed, free_bytes), Vec::new());
    let mut reader = GzDecoder::new(packed).take((most as u64).saturating_add(1));
    reader.read_to_end(&mut json).map_err(|error| error.to_string())?;
    if json.len() > most {
        return Err(format!(
            "it unpacks to over {} MiB, and over {MAX_RATIO} times its size",
            free_bytes >> 20
        ));
    }
    json.shrink_to_fit();
    Ok(json)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_packed_opens_past_the_free_size_but_a_bomb_does_not() {
        let varied: String = (0..20_000u64).map(|step| format!("{},", step * step % 9973)).collect();
        let repetitive = "0,".repeat(50_000);
        assert!(compress(varied.as_bytes(), 1000).len() < varied.len() / 2);
        assert!(compress(repetitive.as_bytes(), 1000).len() < repetitive.len() / 16);
        for json in [varied.as_bytes(), repetitive.as_bytes()] {
            assert_eq!(decompress(&compress(json, 1000), 1000).unwrap(), json);
        }
        let bomb = compress(repetitive.as_bytes(), usize::MAX);
        assert!(decompress(&bomb, 1000).unwrap_err().contains("32 times its size"));
    }
}
