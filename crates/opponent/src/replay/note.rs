//! A journal's entries, in a form that outlives the AI's own types.

use std::fmt;

use fieldcraft_command::Entry;
use fieldcraft_game::{Tick, UnitId};
use fieldcraft_raster::Point;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// One decision in a player's journal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Note {
    /// When it was made.
    pub tick: Tick,
    /// What it is about, such as `goal`, `plan` or `squad`.
    pub topic: String,
    /// The units that it concerns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub units: Vec<UnitId>,
    /// What was decided.
    pub what: String,
    /// The reason.
    pub why: String,
    /// The place that it concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Point>,
    /// Figures to draw, such as desires or a plan's steps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<fieldcraft_command::Detail>"))]
    pub detail: Option<Figures>,
    /// What sort of decision it is, such as `plan`, `attack` or `reroute`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decision: Option<String>,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>6}  {:<10}  {}", self.tick, self.topic, self.what)?;
        if self.why.is_empty() { Ok(()) } else { write!(f, ", because {}", self.why) }
    }
}

impl From<Entry> for Note {
    fn from(entry: Entry) -> Self {
        Self {
            tick: entry.tick,
            topic: name_of(entry.topic).unwrap_or_default(),
            units: entry.units,
            what: entry.what,
            why: entry.why,
            at: entry.at,
            detail: entry.detail.as_ref().and_then(Figures::new),
            decision: entry.decision.and_then(name_of),
        }
    }
}

fn name_of(variant: impl Serialize) -> Option<String> {
    serde_json::to_value(variant).ok()?.as_str().map(String::from)
}

/// Any JSON value. It is held as text, which takes a fraction of the memory of a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figures(Box<str>);

impl Figures {
    /// `value`, if JSON can hold it.
    pub fn new(value: &impl Serialize) -> Option<Self> {
        serde_json::to_string(value).ok().map(|json| Self(json.into()))
    }

    /// The figures as a `T`, such as a `serde_json::Value`, if they are one.
    pub fn parse<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(&self.0).ok()
    }
}

impl Serialize for Figures {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_transcode::transcode(&mut serde_json::Deserializer::from_str(&self.0), serializer)
    }
}

impl<'de> Deserialize<'de> for Figures {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut json = Vec::new();
        serde_transcode::transcode(deserializer, &mut serde_json::Serializer::new(&mut json))
            .map_err(de::Error::custom)?;
        String::from_utf8(json).map(|json| Self(json.into())).map_err(de::Error::custom)
    }
}
