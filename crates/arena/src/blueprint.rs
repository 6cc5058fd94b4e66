//! A whole game as data in the seam's own terms: any rules, what each player starts with, and how its maps are drawn.

use fieldcraft_game::{KindId, Rules};
use serde::{Deserialize, Serialize};

use crate::terrain::MAX_TERRAINS;
use crate::{Setup, SetupError, rule_book};

mod draft;
mod landscape;
mod names;

const VERSION: u32 = 1;
/// The most entries in each list of a map, and the most clumps in one entry.
const MAX_CLUMPS: usize = 256;
/// The most pieces in one clump.
const MAX_CLUMP: u32 = 4096;

/// Game 5, or another game like it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blueprint {
    version: u32,
    #[serde(default)]
    start: Opening,
    map: Landscape,
    rules: Rules,
}

/// What each player starts with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Opening {
    stock: Vec<u32>,
    /// The first stands at the player's home, and the rest as near as they can.
    units: Vec<Party>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Party {
    kind: KindId,
    count: u32,
}

/// How maps are drawn. Lengths are in cells.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Landscape {
    /// Rounded down to even numbers.
    cells: [u16; 2],
    /// The radius round each home that has no hills.
    clearing: f64,
    /// The way that is left free round every clump, so that none cuts the map.
    lane: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    hills: Option<Hills>,
    clumps: Vec<Clumps>,
}

/// The usual distance across a valley, a ridge and the neck of a pass.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Hills {
    valley: f64,
    ridge: f64,
    pass: f64,
}

/// Forests, mines, herds or patches of a terrain, as many for each player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Clumps {
    of: Stuff,
    count: u32,
    /// The objects, or cells of terrain, in each.
    size: u32,
    /// The least and greatest distance of its middle from the player's home. It is further if there is no room.
    distance: [f64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stuff {
    Kind(KindId),
    Terrain(u8),
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

fn check_version(version: u32) -> Result<(), String> {
    if version == VERSION { Ok(()) } else { Err(format!("version is {version}, but must be {VERSION}")) }
}

impl Default for Blueprint {
    fn default() -> Self {
        Self::from_toml(Self::BUILT_IN).expect("the built-in game is tested")
    }
}

impl Blueprint {
    /// The number of the game that blueprints describe.
    pub const GAME: u8 = 5;
    /// The text of game 5, to copy and change.
    pub const BUILT_IN: &str = include_str!("../game5.toml");

    /// Whether `text` is meant as a blueprint: TOML with a `[rules]` table.
    pub fn is_in(text: &str) -> bool {
        let table = toml::de::DeTable::parse(text);
        table.is_ok_and(|table| table.get_ref().keys().any(|key| key.get_ref().eq_ignore_ascii_case("rules")))
    }

    /// The seam's rules in `text`, which is JSON, TOML or a blueprint.
    pub fn rules_in(text: &str) -> Result<Rules, SetupError> {
        let rules: Result<Rules, _> = match () {
            () if text.trim_start().starts_with('{') => {
                fieldcraft_text::from_json(text).map_err(|it| it.to_string())
            }
            () if Self::is_in(text) => Ok(Self::from_toml(text)?.rules().clone()),
            () => fieldcraft_text::from_toml(text).map_err(|it| it.to_string()),
        };
        let rules = rules.map_err(SetupError::Rules)?;
        rules.check().map(|()| rules).map_err(|error| SetupError::Rules(error.to_string()))
    }

    /// Reads a blueprint. Wherever the seam has an index, the file may have a name.
    pub fn from_toml(text: &str) -> Result<Self, SetupError> {
        // A later version may have fields that this one does not know.
        if let Ok(Header { version }) = fieldcraft_text::from_toml(text) {
            check_version(version).map_err(SetupError::Rules)?;
        }
        let text = names::numbered(text).map_err(SetupError::Rules)?;
        let blueprint: Self =
            fieldcraft_text::from_toml(&text).map_err(|error| SetupError::Rules(error.to_string()))?;
        blueprint.check().map_err(SetupError::Rules)?;
        Ok(blueprint)
    }

    /// The text that [`Self::from_toml`] reads back.
    pub fn to_toml(&self) -> Result<String, SetupError> {
        toml::to_string(self).map_err(|error| SetupError::Rules(error.to_string()))
    }

    /// The rules of the game.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The same start and maps with other rules, which [`Arena::new`](crate::Arena::new) will check.
    pub fn rules_mut(&mut self) -> &mut Rules {
        &mut self.rules
    }

    /// The blueprint that `setup` plays, if it plays one.
    pub(crate) fn of(setup: &Setup) -> Result<Option<Self>, SetupError> {
        let blueprint = match (&setup.blueprint, setup.rules_seed, setup.has_blueprint()) {
            (None, None, false) => return Ok(None),
            (None, None, true) => Self::default(),
            (Some(blueprint), None, true) => Self::clone(blueprint),
            (None, Some(seed), true) => Self::generated(seed),
            _ => {
                let cause = "a rules seed or a blueprint needs game 5, and no other rules beside it";
                return Err(SetupError::Rules(cause.into()));
            }
        };
        blueprint.check().map_err(SetupError::Rules)?;
        Ok(Some(blueprint))
    }

    fn check(&self) -> Result<(), String> {
        let Self { version, start, map, rules } = self;
        check_version(*version)?;
        rule_book::check(rules)?;
        if start.stock.len() > rules.resources.len() {
            return Err("the start's stock has more amounts than there are resources".into());
        }
        let stuffs = start.units.iter().map(|party| Stuff::Kind(party.kind));
        for stuff in stuffs.chain(map.clumps.iter().map(|clumps| clumps.of)) {
            match stuff {
                Stuff::Kind(kind) if kind.0 >= rules.kinds.len() => {
                    return Err(format!("there is no kind {kind}"));
                }
                Stuff::Terrain(index) if usize::from(index) >= rules.terrains.len().min(MAX_TERRAINS) => {
                    return Err(format!(
                        "there is no terrain {index}; a map can hold the first {MAX_TERRAINS}"
                    ));
                }
                _ => {}
            }
        }
        let clumps = map.clumps.iter().map(|clumps| (clumps.count as usize).max(1)).sum::<usize>();
        if clumps.max(start.units.len()) > MAX_CLUMPS || map.clumps.iter().any(|it| it.size > MAX_CLUMP) {
            return Err(format!(
                "each player can have {MAX_CLUMPS} parties, and as many clumps of up to {MAX_CLUMP}"
            ));
        }
        let hills = map.hills.iter().flat_map(|hills| [hills.valley, hills.ridge, hills.pass]);
        let distances = map.clumps.iter().flat_map(|clumps| clumps.distance).chain([map.clearing]);
        let is_sane = hills.into_iter().all(|length| (1.0..=4096.0).contains(&length))
            && distances.into_iter().all(|length| (0.0..=4096.0).contains(&length))
            && (0.0..=rule_book::MAX_LENGTH).contains(&map.lane);
        if is_sane {
            Ok(())
        } else {
            Err("the map's lengths must be up to 4096, its hills' at least 1 and its lane up to 64".into())
        }
    }
}
