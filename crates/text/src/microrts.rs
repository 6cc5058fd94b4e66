//! The terrain of a microRTS map, which its files and its protocol spell alike.

/// Whether each of `count` cells is a wall, or what is wrong with `text`.
///
/// The text has a `0` (free) or `1` (wall) for each cell, or runs: `A` (free) or `B` (wall), each with its length
/// where that is over 1.
///
/// ```
/// # use fieldcraft_text::microrts::walls;
/// assert_eq!(walls("A2BA2", 5), walls("00100", 5));
/// ```
pub fn walls(text: &str, count: usize) -> Result<Vec<bool>, String> {
    let text: String = text.to_ascii_uppercase().split_whitespace().collect();
    let in_runs = text.starts_with(['A', 'B']);
    let mut cells = Vec::new();
    let mut rest = text.as_str();
    while let Some(symbol) = rest.chars().next() {
        if !matches!((symbol, in_runs), ('0' | '1', false) | ('A' | 'B', true)) {
            let cell = cells.len() + 1;
            return Err(format!("{symbol:?} at cell {cell} of the terrain is neither free nor wall"));
        }
        rest = &rest[1..];
        let digits = if in_runs { rest.bytes().take_while(u8::is_ascii_digit).count() } else { 0 };
        let run = if digits == 0 { 1 } else { rest[..digits].parse().unwrap_or(usize::MAX) };
        if run > count - cells.len() {
            return Err(format!(
                "the terrain has more than the {count} cells that the width and height give"
            ));
        }
        cells.resize(cells.len() + run, matches!(symbol, '1' | 'B'));
        rest = &rest[digits..];
    }
    // The engine leaves out the last run if it is one cell long.
    if in_runs && cells.len() + 1 == count {
        cells.extend(cells.last().map(|is_wall| !is_wall));
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::walls;

    #[test]
    fn runs_as_the_engine_writes_them_read_as_the_digits_do() {
        for pattern in 0..256 {
            let digits = format!("{pattern:08b}");
            let mut runs: Vec<&[u8]> = digits.as_bytes().chunk_by(u8::eq).collect();
            runs.pop_if(|last| last.len() == 1);
            let spelt = |run: &&[u8]| {
                let length = if run.len() > 1 { run.len().to_string() } else { String::new() };
                format!("{}{length}", if run[0] == b'0' { 'A' } else { 'B' })
            };
            let expected = digits.chars().map(|digit| digit == '1').collect();
            assert_eq!(walls(&runs.iter().map(spelt).collect::<String>(), 8), Ok(expected), "{digits}");
        }
    }
}
