//! What the page and the server send each other: JSON, with named runs of bytes beside it.
//!
//! On the wire: the length of the JSON as four bytes, least first; the JSON, which is
//! `{"body": ..., "blobs": [[name, length], ...]}`; then each blob.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The most text that is parsed, as a call's JSON or as uploaded orders. Parsing takes many times its size.
pub const MAX_TEXT_BYTES: usize = 4 << 20;

pub type Blobs<'a> = BTreeMap<String, &'a [u8]>;

#[derive(Serialize, Deserialize)]
struct Envelope<Body, Name> {
    body: Body,
    blobs: Vec<(Name, usize)>,
}

pub fn pack(body: &impl Serialize, blobs: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let envelope = Envelope { body, blobs: blobs.iter().map(|(name, bytes)| (*name, bytes.len())).collect() };
    let json = serde_json::to_vec(&envelope).expect("replies have only keys that JSON can hold");
    let length = (json.len() as u32).to_le_bytes();
    let parts: Vec<&[u8]> =
        [&length[..], &json].into_iter().chain(blobs.iter().map(|(_, bytes)| &bytes[..])).collect();
    parts.concat()
}

pub fn unpack<Body: DeserializeOwned>(bytes: &[u8]) -> anyhow::Result<(Body, Blobs<'_>)> {
    const CUT: &str = "the call is cut short";
    let (length, rest) = bytes.split_first_chunk().context(CUT)?;
    let (json, mut rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize).context(CUT)?;
    ensure!(json.len() <= MAX_TEXT_BYTES, "a call may be at most {} MiB, files aside", MAX_TEXT_BYTES >> 20);
    let envelope: Envelope<Body, String> = serde_json::from_slice(json)?;
    let mut blobs = Blobs::new();
    for (name, length) in envelope.blobs {
        blobs.insert(name, rest.split_off(..length).context(CUT)?);
    }
    Ok((envelope.body, blobs))
}
