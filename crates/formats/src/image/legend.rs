//! A TOML file that says which terrain kind each colour of an image stands for.

use std::collections::BTreeMap;

use fieldcraft_terrain::Map;
use serde::Deserialize;
use toml::Spanned;

use super::pixels::{Colour, Pixels};
use crate::MapError;
use crate::error::quoted;
use crate::files::Text;

const VERSION: u32 = 1;
const MOST_COLOURS: usize = 255;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LegendFile {
    version: Option<u32>,
    #[serde(default)]
    tolerance: u8,
    otherwise: Option<String>,
    #[serde(alias = "colors")]
    colours: BTreeMap<String, Spanned<String>>,
}

pub struct Legend {
    /// How far each channel of a pixel may be from a listed colour.
    tolerance: u8,
    kinds: BTreeMap<Colour, u8>,
    otherwise: Option<u8>,
    names: Vec<String>,
}

impl Legend {
    pub fn read(source: &Text) -> Result<Self, MapError> {
        let line_of = |offset: usize| fieldcraft_text::line_at(&source.content, offset);
        let file: LegendFile = fieldcraft_text::from_toml(&source.content)
            .map_err(|error| source.fault_at(error.line, error.cause))?;
        if let Some(version) = file.version.filter(|&version| version != VERSION) {
            return Err(source.fault(format_args!("this is version {version}, and only {VERSION} is known")));
        }
        if file.colours.len() > MOST_COLOURS {
            return Err(source.fault(format_args!("a legend may have at most {MOST_COLOURS} colours")));
        }
        let mut legend =
            Self { tolerance: file.tolerance, kinds: BTreeMap::new(), otherwise: None, names: Vec::new() };
        for (key, name) in &file.colours {
            let fault =
                |cause: &str| source.fault_at(line_of(name.span().start), format!("{} {cause}", quoted(key)));
            let colour =
                parse_colour(key).ok_or_else(|| fault("is no colour: write \"#rrggbb\" or transparent"))?;
            let kind = legend.kind_named(name.get_ref());
            if legend.kinds.insert(colour, kind).is_some() {
                return Err(fault("is listed twice"));
            }
        }
        legend.otherwise = file.otherwise.map(|name| legend.kind_named(&name));
        Ok(legend)
    }

    pub fn map_of(self, pixels: &Pixels) -> Result<Map, String> {
        // Neighbouring pixels are mostly alike.
        let mut last = (Colour::Transparent, self.kind_of(Colour::Transparent));
        let kinds = pixels.grid(|colour| {
            if colour != last.0 {
                last = (colour, self.kind_of(colour));
            }
            last.1
        });
        let mut unlisted =
            pixels.colours().zip(kinds.values()).enumerate().filter(|(_, (_, kind))| kind.is_none());
        if let Some((index, (colour, _))) = unlisted.next() {
            let advice = "add it, raise the legend's `tolerance`, or set its `otherwise`";
            return Err(format!(
                "pixel {} is {colour}, which is not in the legend: {advice}",
                pixels.cell(index)
            ));
        }
        Map::from_kinds(kinds.map(|kind| kind.unwrap_or(0)), self.names).map_err(|error| error.to_string())
    }

    fn kind_named(&mut self, name: &str) -> u8 {
        let name = name.trim().to_lowercase();
        let known = self.names.iter().position(|known| *known == name);
        known.unwrap_or_else(|| {
            self.names.push(name);
            self.names.len() - 1
        }) as u8
    }

    fn kind_of(&self, colour: Colour) -> Option<u8> {
        let nearest =
            self.kinds.iter().filter_map(|(&listed, &kind)| Some((difference(listed, colour)?, kind))).min();
        nearest
            .filter(|&(difference, _)| difference <= self.tolerance)
            .map(|(_, kind)| kind)
            .or(self.otherwise)
    }
}

/// The greatest difference in one channel. Transparent is like no other colour.
fn difference(one: Colour, other: Colour) -> Option<u8> {
    match (one, other) {
        (Colour::Rgb(one), Colour::Rgb(other)) => {
            one.into_iter().zip(other).map(|(a, b)| a.abs_diff(b)).max()
        }
        _ => (one == other).then_some(0),
    }
}

fn parse_colour(text: &str) -> Option<Colour> {
    let text = text.trim();
    if text.eq_ignore_ascii_case("transparent") {
        return Some(Colour::Transparent);
    }
    let digits: Vec<u32> =
        text.trim_start_matches('#').chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let channels = match digits[..] {
        [red, green, blue] => [red, green, blue].map(|digit| digit * 17),
        [_, _, _, _, _, _] => [0, 2, 4].map(|start| digits[start] * 16 + digits[start + 1]),
        _ => return None,
    };
    Some(Colour::Rgb(channels.map(|channel| channel as u8)))
}
