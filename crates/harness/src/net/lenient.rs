//! Reads a host's messages as the protocol says: a field that this release does not know is passed over.
//!
//! The seam's own types refuse such a field, since in a person's file it is a misspelling.

use fieldcraft_arena::wire::HostMessage;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, EnumAccess, IntoDeserializer, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use serde_json::{Error, Value};

/// The message in `line`.
pub(super) fn host_message(line: &[u8]) -> Result<HostMessage, Error> {
    serde_json::from_slice(line).or_else(|strict_error| {
        // Serde hides the field lists inside a tagged message, so its parts are read one by one.
        let Ok(Value::Object(mut message)) = serde_json::from_slice(line) else { return Err(strict_error) };
        let mut take = |field: &str| Lenient(message.remove(field).unwrap_or_default());
        match take("type").0.as_str() {
            Some("start") => Ok(HostMessage::Start {
                protocol: Deserialize::deserialize(take("protocol"))?,
                ticks_per_second: Deserialize::deserialize(take("ticks_per_second"))?,
                start: Deserialize::deserialize(take("start"))?,
            }),
            Some("observation") => Ok(HostMessage::Observation {
                observation: Deserialize::deserialize(take("observation"))?,
                // A later host may have reasons of its own, and the driver needs none of them.
                refused: Deserialize::deserialize(take("refused")).unwrap_or_default(),
            }),
            _ => Err(strict_error),
        }
    })
}

/// A JSON value that shows each struct only the fields that it asks for.
struct Lenient(Value);

impl IntoDeserializer<'_, Error> for Lenient {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Lenient {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Array(items) => SeqDeserializer::new(items.into_iter().map(Self)).deserialize_any(visitor),
            Value::Object(fields) => {
                MapDeserializer::new(fields.into_iter().map(|(name, value)| (name, Self(value))))
                    .deserialize_any(visitor)
            }
            scalar => scalar.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        _: &str,
        known: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if let Value::Object(fields) = &mut self.0 {
            fields.retain(|name, _| known.contains(&name.as_str()));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.0 {
            Value::Object(mut fields) => match variants.iter().find_map(|name| fields.remove_entry(*name)) {
                Some((name, content)) => visitor.visit_enum(Variant(name, Self(content))),
                None => Value::Object(fields).deserialize_enum(name, variants, visitor),
            },
            other => other.deserialize_enum(name, variants, visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map identifier ignored_any
    }
}

/// The name and content of an enum's variant.
struct Variant(String, Lenient);

impl<'de> EnumAccess<'de> for Variant {
    type Error = Error;
    type Variant = Lenient;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Lenient), Error> {
        Ok((seed.deserialize(de::value::StringDeserializer::<Error>::new(self.0))?, self.1))
    }
}

impl<'de> VariantAccess<'de> for Lenient {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_struct("", known, visitor)
    }
}
