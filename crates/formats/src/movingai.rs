//! The Moving AI text format: a header (`type`, `height`, `width`, `map`), then one character a cell.
//!
//! `.`, `G` and `S` (swamp) are passable. `T` is trees, `W` is water, and any other character is a wall.

use std::path::Path;

use fieldcraft_raster::Grid;
use fieldcraft_terrain::{Map, Profile, check_size};

use crate::error::quoted;
use crate::files::{Source, Text};
use crate::{Disk, MapError};

/// The kinds of ground that the format has.
pub const KINDS: [&str; 5] = ["ground", "swamp", "wall", "trees", "water"];
const SYMBOLS: [char; 5] = ['.', 'S', '@', 'T', 'W'];
const PASSABLE_KINDS: u8 = 2;

fn kind_of(symbol: u8) -> u8 {
    match symbol {
        b'.' | b'G' | b'g' => 0,
        b'S' | b's' => 1,
        b'T' | b't' => 3,
        b'W' | b'w' => 4,
        _ => 2,
    }
}

/// Reads the file at `path`. True is passable.
pub fn passable(path: impl AsRef<Path>) -> Result<Grid<bool>, MapError> {
    let source = Source::open(&Disk, path.as_ref())?;
    Ok(kinds(&source)?.map(|&kind| kind < PASSABLE_KINDS))
}

/// The text of a map whose walls are the false cells of `passable`.
pub fn write(passable: &Grid<bool>) -> String {
    text_of(&passable.map(|&free| if free { '.' } else { '@' }))
}

/// The text of the kinds of `map`. One that the format lacks is ground or wall, as it is to the default profile.
pub fn write_kinds(map: &Map) -> String {
    let profile = Profile::default();
    let symbol = |name: &String| match KINDS.iter().position(|kind| kind.eq_ignore_ascii_case(name)) {
        Some(kind) => SYMBOLS[kind],
        None if profile.ground(name).is_ok_and(|ground| ground.speed == 0.0) => '@',
        None => '.',
    };
    let symbols: Vec<char> = map.kind_names().iter().map(symbol).collect();
    text_of(&map.kinds().map(|&kind| symbols[usize::from(kind)]))
}

fn text_of(symbols: &Grid<char>) -> String {
    let mut text = format!("type octile\nheight {}\nwidth {}\nmap\n", symbols.height(), symbols.width());
    for row in symbols.values().chunks(symbols.width().max(1)) {
        text.extend(row);
        text.push('\n');
    }
    text
}

pub(crate) fn read(source: &Source) -> Result<Map, MapError> {
    Map::from_kinds(kinds(source)?, KINDS.map(String::from).to_vec()).map_err(|error| source.fault(error))
}

fn kinds(source: &Source) -> Result<Grid<u8>, MapError> {
    let source = &source.text()?;
    let mut lines = source.lines();
    let Header { width, height, mut last_line } = header(source, &mut lines)?;
    let mut kinds = Vec::with_capacity((width * height).min(source.content.len()));
    for rows_read in 0..height {
        let Some((number, row)) = lines.next() else {
            let cause = format!("the file ends after {rows_read} rows, but the header says {height}");
            return Err(source.fault_at(last_line, cause));
        };
        check_row(row, width).map_err(|cause| source.fault_at(number, cause))?;
        kinds.extend(row.bytes().map(kind_of));
        last_line = number;
    }
    if let Some((number, _)) = lines.next() {
        return Err(source.fault_at(number, format_args!("more rows than the {height} in the header")));
    }
    Grid::from_vec(width, height, kinds).map_err(|error| source.fault(error))
}

fn check_row(row: &str, width: usize) -> Result<(), String> {
    if let Some((column, symbol)) = row.char_indices().find(|(_, symbol)| !symbol.is_ascii_graphic()) {
        return Err(format!("{symbol:?} in column {} is no map character", column + 1));
    }
    if row.len() != width {
        return Err(format!("row has {} cells, but the header says {width}", row.len()));
    }
    Ok(())
}

struct Header {
    width: usize,
    height: usize,
    last_line: usize,
}

fn header<'a>(source: &Text, lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<Header, MapError> {
    let (mut width, mut height, mut last_line) = (None, None, 1);
    for (number, line) in lines {
        last_line = number;
        let fault = |cause: String| source.fault_at(number, cause);
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let value = value.trim();
        match key.to_ascii_lowercase().as_str() {
            "type" if value.eq_ignore_ascii_case("octile") => {}
            "type" => return Err(fault(format!("the type is {}, but must be octile", quoted(value)))),
            "width" if width.is_none() => width = Some(side("width", value).map_err(fault)?),
            "height" if height.is_none() => height = Some(side("height", value).map_err(fault)?),
            "width" | "height" => return Err(fault(format!("the header gives the {key} twice"))),
            "map" if value.is_empty() => {
                let missing = |side| fault(format!("the header gives no {side}"));
                let width = width.ok_or_else(|| missing("width"))?;
                let height = height.ok_or_else(|| missing("height"))?;
                check_size(width, height).map_err(|error| fault(error.to_string()))?;
                return Ok(Header { width, height, last_line });
            }
            _ => {
                let expected = "expected a header line (`type octile`, `height N`, `width N` or `map`)";
                return Err(fault(format!("{expected}, found {}", quoted(line))));
            }
        }
    }
    Err(source.fault_at(last_line, "the file ends before the header's `map` line"))
}

fn side(name: &str, value: &str) -> Result<usize, String> {
    let cells = fieldcraft_text::number(value).filter(|&cells| cells > 0);
    cells.ok_or_else(|| format!("the {name} must be a whole number above 0, not {}", quoted(value)))
}
