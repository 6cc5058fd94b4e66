//! A layer between a serde parser and the type that it fills.

use std::fmt;

use serde::de::value::{BorrowedStrDeserializer, StrDeserializer};
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor,
};

type Names = &'static [&'static str];

/// Wraps a [`Deserializer`] so that it reads what people and other programs write:
///
/// - `1.0` is a whole number, since many engines and spreadsheets have only one type of number.
/// - The name of a field or variant may be in any letter case.
/// - A misspelt field is refused, even by a type that passes over unknown ones.
pub struct Lenient<T> {
    inner: T,
    /// The fields or variants of the value being read.
    names: Names,
}

impl<T> Lenient<T> {
    /// Wraps `inner`.
    pub fn new(inner: T) -> Self {
        Self { inner, names: &[] }
    }
}

macro_rules! forward_requests {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, D::Error> {
            self.inner.$method($($argument,)* Lenient::new(visitor))
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Lenient<D> {
    type Error = D::Error;

    forward_requests! {
        deserialize_any() deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map()
        deserialize_identifier() deserialize_ignored_any() deserialize_tuple(length: usize)
        deserialize_unit_struct(name: &'static str) deserialize_newtype_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, length: usize)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        names: Names,
        inner: V,
    ) -> Result<V::Value, D::Error> {
        self.inner.deserialize_struct(name, names, Lenient { inner, names })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        names: Names,
        inner: V,
    ) -> Result<V::Value, D::Error> {
        self.inner.deserialize_enum(name, names, Lenient { inner, names })
    }
}

pub(crate) fn whole(value: f64) -> Option<i64> {
    const GREATEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    (value.fract() == 0.0 && value.abs() <= GREATEST_EXACT).then_some(value as i64)
}

macro_rules! forward_values {
    ($($method:ident($($value:ident: $type:ty)?))*) => {$(
        fn $method<E: Error>(self, $($value: $type)?) -> Result<V::Value, E> {
            self.inner.$method($($value)?)
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Lenient<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.inner.expecting(f)
    }

    forward_values! {
        visit_bool(value: bool) visit_i64(value: i64) visit_u64(value: u64)
        visit_i128(value: i128) visit_u128(value: u128) visit_none() visit_unit()
        visit_str(value: &str) visit_borrowed_str(value: &'de str) visit_string(value: String)
        visit_bytes(value: &[u8]) visit_borrowed_bytes(value: &'de [u8]) visit_byte_buf(value: Vec<u8>)
    }

    /// Types that want a fraction take a whole number too, so there is no need to know which is wanted.
    fn visit_f64<E: Error>(self, value: f64) -> Result<V::Value, E> {
        match whole(value) {
            Some(whole) => self.inner.visit_i64(whole),
            None => self.inner.visit_f64(value),
        }
    }

    fn visit_some<D: Deserializer<'de>>(self, content: D) -> Result<V::Value, D::Error> {
        self.inner.visit_some(Lenient::new(content))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, content: D) -> Result<V::Value, D::Error> {
        self.inner.visit_newtype_struct(Lenient::new(content))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.inner.visit_seq(Lenient::new(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, inner: A) -> Result<V::Value, A::Error> {
        self.inner.visit_map(Members { inner, spelling: Spelling::of(self.names) })
    }

    fn visit_enum<A: EnumAccess<'de>>(self, inner: A) -> Result<V::Value, A::Error> {
        self.inner.visit_enum(Lenient { inner, names: self.names })
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Lenient<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, content: D) -> Result<S::Value, D::Error> {
        self.inner.deserialize(Lenient::new(content))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Lenient<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_element_seed(Lenient::new(seed))
    }

    fn size_hint(&self) -> Option<usize> {
        self.inner.size_hint()
    }
}

impl<'de, A: EnumAccess<'de>> EnumAccess<'de> for Lenient<A> {
    type Error = A::Error;
    type Variant = Lenient<A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant), A::Error> {
        let (variant, content) = self.inner.variant_seed(Name(seed, &mut Spelling::of(self.names)))?;
        Ok((variant, Lenient::new(content)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Lenient<A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.newtype_variant_seed(Lenient::new(seed))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, A::Error> {
        self.inner.tuple_variant(length, Lenient::new(visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, names: Names, inner: V) -> Result<V::Value, A::Error> {
        // Asked for a struct variant, the TOML parser would match the names by itself, and strictly.
        self.inner.newtype_variant_seed(Lenient::new(VariantFields(names, inner)))
    }
}

/// Reads the content of a struct variant as a struct.
struct VariantFields<V>(Names, V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for VariantFields<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, content: D) -> Result<V::Value, D::Error> {
        content.deserialize_struct("", self.0, self.1)
    }
}

/// The members of a struct, or of a map, which has no names.
struct Members<A> {
    inner: A,
    spelling: Spelling,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Members<A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        if self.spelling.names.is_empty() {
            return self.inner.next_key_seed(seed);
        }
        let key = self.inner.next_key_seed(Name(seed, &mut self.spelling))?;
        match key.is_none().then(|| self.spelling.slip()).flatten() {
            Some((written, meant)) => {
                Err(Error::custom(format_args!("unknown field `{written}`; did you mean `{meant}`?")))
            }
            None => Ok(key),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.next_value_seed(Lenient::new(seed))
    }
}

/// Matches the names that a file gives with those that a type knows.
struct Spelling {
    names: Names,
    /// A bit for each name that was given.
    given: u128,
    /// What was written, and the index of the name that it is close to.
    near_misses: Vec<(String, usize)>,
}

impl Spelling {
    fn of(names: Names) -> Self {
        Self { names, given: 0, near_misses: Vec::new() }
    }

    fn bit(index: usize) -> u128 {
        1_u128.unbounded_shl(index as u32)
    }

    fn find(&mut self, written: &str) -> Option<&'static str> {
        let position = |is_meant: &dyn Fn(&str) -> bool| self.names.iter().position(|name| is_meant(name));
        let found = position(&|name| name == written)
            .or_else(|| position(&|name| name.eq_ignore_ascii_case(written.trim())));
        match found {
            Some(index) => self.given |= Self::bit(index),
            None => {
                let near = position(&|name| is_slip(written, name));
                self.near_misses.extend(near.map(|index| (written.to_owned(), index)));
            }
        }
        found.map(|index| self.names[index])
    }

    /// A near miss is a slip only if the name that it is close to was not given as well.
    fn slip(&self) -> Option<(&str, &'static str)> {
        let (written, index) = self.near_misses.iter().find(|(_, at)| self.given & Self::bit(*at) == 0)?;
        Some((written, self.names[*index]))
    }
}

/// Whether `written` is `name` but for a typing slip, or two in a long name. Short names resemble too much.
pub fn is_slip(written: &str, name: &str) -> bool {
    let slips = match name.len() {
        0..4 => return false,
        4..9 => 1,
        _ => 2,
    };
    name.len().abs_diff(written.len()) <= slips
        && strsim::osa_distance(&name.to_ascii_lowercase(), &written.to_ascii_lowercase()) <= slips
}

/// Reads the name of a field or variant, and hands it on as the type spells it.
struct Name<'a, S>(S, &'a mut Spelling);

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Name<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, name: D) -> Result<S::Value, D::Error> {
        name.deserialize_identifier(self)
    }
}

impl<'de, S: DeserializeSeed<'de>> Visitor<'de> for Name<'_, S> {
    type Value = S::Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: Error>(self, written: &str) -> Result<S::Value, E> {
        match self.1.find(written) {
            Some(name) => self.0.deserialize(BorrowedStrDeserializer::new(name)),
            None => self.0.deserialize(StrDeserializer::new(written)),
        }
    }
}
