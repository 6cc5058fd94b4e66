//! A file of any game's rules, and the flags that name things in it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, bail};
use fieldcraft::arena::Blueprint;
use fieldcraft::game::Rules;
use fieldcraft::text;

use crate::input;

/// The longest rules file, in bytes.
const LONGEST_FILE: u64 = 64 << 20;

pub fn parse_whole(number: &str) -> Result<u32, String> {
    text::from_json(number.trim()).map_err(|_| format!("{number:?} is not a whole number"))
}

/// A name alone counts 1.
pub fn parse_count(entry: &str) -> Result<(String, u32), String> {
    let (name, count) = entry.rsplit_once('=').unwrap_or((entry, "1"));
    Ok((name.trim().into(), parse_whole(count)?))
}

pub fn by_name(flag: &str, entries: &[(String, u32)]) -> anyhow::Result<BTreeMap<String, u32>> {
    for (index, (name, _)) in entries.iter().enumerate() {
        if entries[..index].iter().any(|earlier| earlier.0.eq_ignore_ascii_case(name)) {
            bail!("--{flag} names {name} twice");
        }
    }
    Ok(entries.iter().cloned().collect())
}

pub fn read_rules(path: &Path) -> anyhow::Result<Rules> {
    let bytes = input::read_file(path, LONGEST_FILE)?;
    let parse = || -> anyhow::Result<Rules> { Ok(Blueprint::rules_in(&text::decode(&bytes)?)?) };
    parse().with_context(|| path.display().to_string())
}
