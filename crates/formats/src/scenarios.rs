//! Moving AI scenario files: a `version` line, then one query a line.

use std::path::Path;

use fieldcraft_raster::Cell;

use crate::error::quoted;
use crate::files::Source;
use crate::{Disk, MapError};

/// The most scenarios that one file may hold.
const MAX_SCENARIOS: usize = 1_000_000;

/// One query of a scenario file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// Its line in the file, counted from 1.
    pub line: usize,
    /// The columns and rows of the map that it was made for.
    pub map_size: [usize; 2],
    /// The start.
    pub from: Cell,
    /// The goal.
    pub to: Cell,
    /// The length of the shortest route in eight directions, as the file gives it.
    pub octile_length: f64,
}

/// Reads the scenario file at `path`.
pub fn read_scenarios(path: impl AsRef<Path>) -> Result<Vec<Scenario>, MapError> {
    read(&Source::open(&Disk, path.as_ref())?)
}

/// Reads the scenarios in `bytes`, which errors call `name`.
pub fn parse_scenarios(name: &str, bytes: &[u8]) -> Result<Vec<Scenario>, MapError> {
    read(&Source { name: name.to_owned(), bytes: bytes.into() })
}

fn read(source: &Source) -> Result<Vec<Scenario>, MapError> {
    let source = source.text()?;
    let mut lines = source.lines().peekable();
    if lines.peek().is_none() {
        return Err(source.fault_at(1, "the file is empty; it should start with `version 1`"));
    }
    lines.next_if(|(_, text)| {
        matches!(text.split_whitespace().take(3).collect::<Vec<_>>()[..], [word, _] if word.eq_ignore_ascii_case("version"))
    });
    let numbered_scenario = |(index, (line, text))| {
        let within_limit = index < MAX_SCENARIOS;
        let read =
            if within_limit { scenario(line, text) } else { Err(format!("over {MAX_SCENARIOS} scenarios")) };
        read.map_err(|cause| source.fault_at(line, cause))
    };
    lines.enumerate().map(numbered_scenario).collect()
}

/// Fields are counted from the end, because a map's name may hold spaces.
fn scenario(line: usize, text: &str) -> Result<Scenario, String> {
    let fields: Vec<&str> = text.split_whitespace().rev().take(9).collect();
    let [length, to_y, to_x, from_y, from_x, height, width, _, _] = fields[..] else {
        let expected = "bucket, map, width, height, start x, start y, goal x, goal y and length";
        return Err(format!("expected {expected}, found {}", quoted(text)));
    };
    Ok(Scenario {
        line,
        map_size: [whole("width", width)?, whole("height", height)?],
        from: Cell::new(whole("start x", from_x)?, whole("start y", from_y)?),
        to: Cell::new(whole("goal x", to_x)?, whole("goal y", to_y)?),
        octile_length: length
            .parse()
            .map_err(|_| format!("the length must be a number, not {}", quoted(length)))?,
    })
}

fn whole<T: std::str::FromStr>(name: &str, text: &str) -> Result<T, String> {
    fieldcraft_text::number(text)
        .ok_or_else(|| format!("the {name} must be a whole number of cells, not {}", quoted(text)))
}
