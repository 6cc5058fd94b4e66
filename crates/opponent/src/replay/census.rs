//! A first reading of a replay, which builds nothing and refuses what is short to write but large in memory.
//!
//! Rules may leave every field out, so the three bytes of `{},` would take the memory of a whole kind. And serde
//! takes a bare list for any struct, which the format does not.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// The most kinds, weapons, names and other records in a replay's rules.
const MAX_RECORDS: u64 = 1 << 18;

#[derive(Deserialize)]
pub(super) struct Census {
    rules: Count,
    #[serde(rename = "units")]
    _units: Vec<Object>,
    #[serde(rename = "sides")]
    _sides: Vec<Side>,
}

#[derive(Deserialize)]
struct Side {
    #[serde(rename = "journal")]
    _journal: Vec<Object>,
}

/// Any JSON object.
struct Object;

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(IgnoredAny).map(|_| Self)
    }
}

impl Census {
    pub fn check(&self) -> Result<(), String> {
        if self.rules.records > MAX_RECORDS {
            return Err(format!("its rules list over {MAX_RECORDS} kinds, weapons and the like"));
        }
        Ok(())
    }
}

/// What one JSON value holds.
#[derive(Default)]
struct Count {
    /// Whether it is an object, a list or a string.
    is_record: bool,
    /// The records in its lists, at any depth.
    records: u64,
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

macro_rules! visit_scalars {
    ($($method:ident($($type:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $type)?) -> Result<Self, E> {
            Ok(self)
        })*
    };
}

impl<'de> Visitor<'de> for Count {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visit_scalars!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64));

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(Self { is_record: true, ..self })
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(Self { is_record, records }) = list.next_element()? {
            self.records += records + u64::from(is_record);
        }
        Ok(Self { is_record: true, ..self })
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some((IgnoredAny, Self { records, .. })) = fields.next_entry()? {
            self.records += records;
        }
        Ok(Self { is_record: true, ..self })
    }
}
