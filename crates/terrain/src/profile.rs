//! Movement profiles: how one type of unit, in one size of force, crosses each kind of ground.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::TerrainError;
use crate::error::check_range;

const VERSION: u32 = 1;

const BUILT_IN: [(&str, &str); 5] = [
    ("default", include_str!("../profiles/default.toml")),
    ("infantry", include_str!("../profiles/infantry.toml")),
    ("wheeled", include_str!("../profiles/wheeled.toml")),
    ("tracked", include_str!("../profiles/tracked.toml")),
    ("flying", include_str!("../profiles/flying.toml")),
];

/// The kinds that the default profile can cross, and those it cannot. They spare it the TOML parser.
const OPEN_KINDS: [&str; 8] = ["ground", "road", "sand", "mud", "swamp", "forest", "rubble", "shallows"];
const CLOSED_KINDS: [&str; 6] = ["lava", "water", "trees", "cliff", "wall", "void"];

/// How a unit fares on one kind of terrain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ground {
    /// The share of full speed, from 0 (impassable) to 1.
    pub speed: f64,
    /// Hit points lost for each cell crossed, from 0 to a million.
    #[serde(default)]
    pub damage: f64,
}

impl Ground {
    /// Ground crossed at this share of full speed, for this damage a cell.
    pub const fn new(speed: f64, damage: f64) -> Self {
        Self { speed, damage }
    }
}

/// How a unit fares on slopes. A cell's slope is its greatest difference in height from a cell beside it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Slope {
    /// Steeper ground is restricted. From 0 to `limit`.
    pub restricted: f64,
    /// Steeper ground is impassable. From 0 to a million.
    pub limit: f64,
    /// The factor on speed where the slope is restricted, from 0.001 to 1.
    pub speed: f64,
}

impl Slope {
    /// Slopes over `restricted` are crossed at `speed`, and those over `limit` not at all.
    pub const fn new(restricted: f64, limit: f64, speed: f64) -> Self {
        Self { restricted, limit, speed }
    }
}

/// How one type of unit moves. The default is a point that ignores slopes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Profile {
    version: u32,
    /// What to call it.
    pub name: String,
    /// The unit's radius, from 0 to 1000 cells. A cell is impassable if the unit, centred there, overlaps one.
    #[serde(default)]
    pub radius: f64,
    /// The width of the force in formation, from 0 to 2000 cells. Narrower ground is restricted.
    #[serde(default)]
    pub frontage: f64,
    /// Whether it passes over objects.
    #[serde(default)]
    pub flies: bool,
    /// How it takes slopes; `None` ignores them.
    #[serde(default)]
    pub slope: Option<Slope>,
    /// How it fares on kinds that `kinds` does not list; with `None` such a kind is an error.
    #[serde(default)]
    pub other: Option<Ground>,
    /// How it fares on each kind of terrain. Letter case is ignored. Unless they are listed or `other` is
    /// set, `ground` is open and `wall` is impassable.
    #[serde(default)]
    pub kinds: BTreeMap<String, Ground>,
}

impl Default for Profile {
    fn default() -> Self {
        let open = OPEN_KINDS.map(|kind| (kind.to_owned(), Ground::new(1.0, 0.0)));
        let closed = CLOSED_KINDS.map(|kind| (kind.to_owned(), Ground::new(0.0, 0.0)));
        Self {
            version: VERSION,
            name: "default".to_owned(),
            radius: 0.0,
            frontage: 0.0,
            flies: false,
            slope: None,
            other: None,
            kinds: open.into_iter().chain(closed).collect(),
        }
    }
}

impl Profile {
    /// As [`built_in`](Self::built_in), with a message that lists the names if it is none of them.
    pub fn named(name: &str) -> Result<Self, String> {
        let names = || Self::built_in_names().collect::<Vec<_>>().join(", ");
        Self::built_in(name).ok_or_else(|| format!("the profile {name:?} is not one of {}", names()))
    }

    /// The profile of this name that ships with the library.
    pub fn built_in(name: &str) -> Option<Self> {
        let (_, text) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Self::from_toml(text).ok()
    }

    /// The names that [`Self::built_in`] knows.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// Reads and checks a profile.
    pub fn from_toml(text: &str) -> Result<Self, TerrainError> {
        let profile: Self =
            fieldcraft_text::from_toml(text).map_err(|error| TerrainError::Profile(error.to_string()))?;
        profile.check()?;
        Ok(profile)
    }

    /// This profile as text that [`Self::from_toml`] reads.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a profile holds only tables, strings and numbers")
    }

    /// How the unit fares on the kind of this name.
    pub fn ground(&self, kind: &str) -> Result<Ground, TerrainError> {
        let listed = self.kinds.iter().find(|(name, _)| name.eq_ignore_ascii_case(kind));
        // Edits paint these two kinds, so every profile must know them.
        let implied =
            [("ground", 1.0), ("wall", 0.0)].into_iter().find(|(name, _)| name.eq_ignore_ascii_case(kind));
        let found = listed.map(|(_, &ground)| ground).or(self.other);
        found.or(implied.map(|(_, speed)| Ground::new(speed, 0.0))).ok_or_else(|| TerrainError::UnknownKind {
            profile: self.name.clone(),
            kind: kind.to_owned(),
            known: self.kinds.keys().cloned().collect::<Vec<_>>().join(", "),
        })
    }

    pub(crate) fn check(&self) -> Result<(), TerrainError> {
        if self.version != VERSION {
            return Err(TerrainError::Version(self.version));
        }
        check_range("radius", self.radius, 0.0..=1000.0)?;
        check_range("frontage", self.frontage, 0.0..=2000.0)?;
        if let Some(slope) = self.slope {
            check_range("slope.limit", slope.limit, 0.0..=1e6)?;
            check_range("slope.restricted", slope.restricted, 0.0..=slope.limit)?;
            check_range("slope.speed", slope.speed, 0.001..=1.0)?;
        }
        let listed = self.kinds.iter().map(|(kind, ground)| (kind.as_str(), ground));
        for (kind, ground) in listed.chain(self.other.iter().map(|ground| ("other", ground))) {
            check_range(&format!("{kind}.speed"), ground.speed, 0.0..=1.0)?;
            check_range(&format!("{kind}.damage"), ground.damage, 0.0..=1e6)?;
        }
        Ok(())
    }
}
