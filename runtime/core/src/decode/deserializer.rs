//! Reads a valid instance into the user's own `serde` type.
//!
//! It differs from `serde_json`'s deserializer in two ways: `5.0` and `1e2` are integers, as they
//! are to a schema, and an error has a path and never quotes a value.

use std::cell::Cell;
use std::fmt::{self, Display};

use serde_core::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde_core::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Expected, MapAccess, SeqAccess,
    Unexpected, Visitor,
};
use serde_core::forward_to_deserialize_any;
use serde_json::Value;

use crate::compact::is_reserved;
use crate::number::Num;
use crate::report::{Misfit, Violations};
use crate::shape::{Range, exact_integer};

/// Reads an instance that is known to be valid.
///
/// # Errors
/// If it does not fit `T`.
pub fn deserialize<T: DeserializeOwned>(instance: &Value) -> Result<T, Violations> {
    T::deserialize(Instance(instance)).map_err(|Error(misfit)| misfit.report())
}

/// Reads text that is known to be valid.
///
/// # Errors
/// If it does not fit `T`.
pub fn deserialize_text<T: DeserializeOwned>(text: &[u8]) -> Result<T, Violations> {
    // Without a float in it, `serde_json` reads the text alike, and needs no `Value` to do so.
    let may_be_float = |pair: &[u8]| matches!(pair, [b'0'..=b'9', b'.' | b'e' | b'E'] | b"-0");
    if !text.windows(2).any(may_be_float)
        && let Ok(decoded) = serde_json::from_slice(text)
    {
        return Ok(decoded);
    }
    deserialize(&super::reparse(text))
}

thread_local! {
    /// `serde` passes an error on only as text, so a report goes beside it.
    static REFUSAL: Cell<Option<Violations>> = const { Cell::new(None) };
}

/// The error of any deserializer, for the `report` of a generated type.
#[must_use]
pub fn refusal<E: de::Error>(report: &Violations) -> E {
    REFUSAL.set(Some(report.clone()));
    let error = E::custom(report);
    REFUSAL.set(None);
    error
}

#[derive(Debug)]
struct Error(Misfit);

impl Error {
    fn saying(message: impl Display) -> Self {
        Self(Misfit::new(message.to_string()))
    }

    fn placed(mut self, place: impl FnOnce(&mut Misfit)) -> Self {
        place(&mut self.0);
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    /// Anyone's own words may quote the value, except for the report of a generated type.
    fn custom<T: Display>(_: T) -> Self {
        Self(REFUSAL.take().map_or_else(Misfit::unexplained, Misfit::refused))
    }

    fn invalid_type(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::saying(format_args!("must be {expected}"))
    }

    fn invalid_value(unexpected: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(unexpected, expected)
    }

    fn invalid_length(_: usize, expected: &dyn Expected) -> Self {
        Self::saying(format_args!("has the wrong length for {expected}"))
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
        Self::saying(format_args!("must be one of \"{}\"", expected.join("\", \"")))
    }

    fn unknown_field(_: &str, _: &'static [&'static str]) -> Self {
        Self::saying("unknown property")
    }

    fn missing_field(name: &'static str) -> Self {
        Self::saying(format_args!("missing required property {name:?}"))
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::saying(format_args!("has the property {name:?} under two names"))
    }
}

#[derive(Clone, Copy)]
struct Instance<'de>(&'de Value);

/// The name of a member, which may stand for a number or a boolean.
struct Key<'de>(&'de str);

macro_rules! integers {
    ($($method:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            let integer = self.0.as_number().and_then(|number| exact_integer(Num::of(number)));
            if self.0.is_number() && integer.is_none_or(|it| <$type>::try_from(it).is_err()) {
                return Err(Error::saying(Range::of(<$type>::MIN, <$type>::MAX)));
            }
            self.deserialize_any(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Instance<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) => match exact_integer(Num::of(number)) {
                Some(integer) if let Ok(unsigned) = integer.try_into() => {
                    visitor.visit_u64(unsigned)
                }
                Some(integer) if let Ok(signed) = integer.try_into() => visitor.visit_i64(signed),
                _ => {
                    visitor.visit_f64(number.as_f64().ok_or_else(|| Error::saying(Range::Floats))?)
                }
            },
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Array(items) => {
                let mut rest = Items(items.iter().enumerate());
                let decoded = visitor.visit_seq(&mut rest)?;
                rest.0.next().map_or(Ok(decoded), |(taken, _)| {
                    Err(Error::saying(format_args!("must have at most {taken} items")))
                })
            }
            Value::Object(members) => visitor.visit_map(Entries(members.iter(), None)),
        }
    }

    integers! {
        deserialize_i8 i8, deserialize_i16 i16, deserialize_i32 i32, deserialize_i64 i64,
        deserialize_u8 u8, deserialize_u16 u16, deserialize_u32 u32, deserialize_u64 u64,
        deserialize_i128 i128, deserialize_u128 u128,
    }

    /// `serde` would round a number that is too large to infinity.
    #[expect(clippy::cast_possible_truncation, reason = "only overflow is looked for")]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.as_f64().is_some_and(|float| (float as f32).is_infinite()) {
            return Err(Error::saying(format_args!(
                "must be from {:e} to {:e}",
                f32::MIN,
                f32::MAX
            )));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if is_reserved(name.as_bytes()) {
            return self.0.deserialize_newtype_struct(name, visitor).map_err(de::Error::custom);
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.0 {
            Value::String(variant) => visitor.visit_enum(BorrowedStrDeserializer::new(variant)),
            Value::Object(members) if members.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries(members.iter(), None)))
            }
            _ => Err(Error::saying("must be a string, or an object with one property")),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier
    }
}

macro_rules! spelled {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            let mut spelling = serde_json::Deserializer::from_str(self.0);
            let expected = format!("its name must be {}", &visitor as &dyn Expected);
            let decoded = spelling.$method(visitor).and_then(|it| spelling.end().map(|()| it));
            decoded.map_err(|_| Error::saying(expected))
        }
    )*};
}

impl<'de> Deserializer<'de> for Key<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(self.0)
    }

    spelled! {
        deserialize_bool deserialize_f32 deserialize_f64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self.0))
    }

    forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier
        ignored_any
    }
}

struct Items<'de>(std::iter::Enumerate<std::slice::Iter<'de, Value>>);

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        seed.deserialize(Instance(item)).map(Some).map_err(|it| it.placed(|it| it.in_item(index)))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

/// The members that are left, and the one whose name has been read.
struct Entries<'de>(serde_json::map::Iter<'de>, Option<(&'de String, &'de Value)>);

impl<'de> MapAccess<'de> for Entries<'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        self.1 = self.0.next();
        let Some((name, _)) = self.1 else { return Ok(None) };
        seed.deserialize(Key(name)).map(Some).map_err(|it| it.placed(|it| it.in_member(name)))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        let (name, value) = self.1.take().ok_or_else(|| Error(Misfit::unexplained()))?;
        seed.deserialize(Instance(value)).map_err(|it| it.placed(|it| it.in_member(name)))
    }
}
