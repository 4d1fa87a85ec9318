//! JSON text, parsed for the interpreter and the reports.
//!
//! A [`Value`] can take a hundred times the size of its text, since its smallest map has room for
//! eleven members. This tree borrows its strings and keeps no spare room, and otherwise holds just
//! what a `Value` would, in the same order.

use std::borrow::Cow;
use std::fmt;

use serde_core::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Number, Value};

use crate::view::{Json, Members, View, maps_keep_order};

pub(crate) enum Compact<'t> {
    Null,
    Bool(bool),
    Number(Number),
    String(Cow<'t, str>),
    Array(Box<[Compact<'t>]>),
    Object(Object<'t>),
}

/// Members that are sorted by name. Nothing judges an object in which a name repeats.
pub(crate) struct Object<'t>(Box<[Member<'t>]>);

struct Member<'t> {
    name: Cow<'t, str>,
    value: Compact<'t>,
    /// Where to find the member that `serde_json`'s map would have at this one's position.
    in_map_order: usize,
}

/// Whether `serde_json` may read an object with this name as some other value. It does so under
/// `raw_value` or `arbitrary_precision`, which any crate in the build can switch on.
#[inline]
pub(crate) fn is_reserved(name: &[u8]) -> bool {
    name.starts_with(b"$serde_json::private::")
}

impl<'t> Object<'t> {
    /// From members in the order written, whose `in_map_order` is their own position.
    fn new(mut members: Vec<Member<'t>>) -> Self {
        members.sort_unstable_by(|left, right| left.name.cmp(&right.name));
        let written: Vec<_> = if maps_keep_order() {
            members.iter().map(|member| member.in_map_order).collect()
        } else {
            Vec::new()
        };
        for sorted in 0..members.len() {
            members[written.get(sorted).copied().unwrap_or(sorted)].in_map_order = sorted;
        }
        Self(exactly(members))
    }
}

/// Shrinking a short vector in place would leave gaps that are too small to use again.
fn exactly<T>(mut items: Vec<T>) -> Box<[T]> {
    const SHORT: usize = 64;
    if items.len() >= SHORT {
        return items.into();
    }
    let mut exact = Vec::with_capacity(items.len());
    exact.append(&mut items);
    exact.into()
}

impl<'t> Json for Compact<'t> {
    type Members = Object<'t>;

    #[inline]
    fn view(&self) -> View<'_, Self> {
        match self {
            Self::Null => View::Null,
            Self::Bool(flag) => View::Bool(*flag),
            Self::Number(number) => View::Number(number),
            Self::String(text) => View::String(text),
            Self::Array(items) => View::Array(items),
            Self::Object(members) => View::Object(members),
        }
    }
}

impl<'t> Members<Compact<'t>> for Object<'t> {
    #[inline]
    fn each<'v>(&'v self) -> impl ExactSizeIterator<Item = (&'v str, &'v Compact<'t>)>
    where
        't: 'v,
    {
        self.0.iter().map(|member| {
            let Member { name, value, .. } = &self.0[member.in_map_order];
            (&**name, value)
        })
    }

    fn member(&self, name: &str) -> Option<&Compact<'t>> {
        let position = self.0.binary_search_by(|member| (*member.name).cmp(name)).ok()?;
        Some(&self.0[position].value)
    }
}

impl From<Value> for Compact<'_> {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(flag),
            Value::Number(number) => Self::Number(number),
            Value::String(text) => Self::String(text.into()),
            Value::Array(items) => Self::Array(items.into_iter().map(Self::from).collect()),
            Value::Object(members) => {
                let member = |(in_map_order, (name, value)): (usize, (String, Value))| Member {
                    name: name.into(),
                    value: value.into(),
                    in_map_order,
                };
                Self::Object(Object::new(members.into_iter().enumerate().map(member).collect()))
            }
        }
    }
}

impl<'t> Deserialize<'t> for Compact<'t> {
    fn deserialize<D: Deserializer<'t>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reader)
    }
}

struct Reader;

impl<'t> Visitor<'t> for Reader {
    type Value = Compact<'t>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Compact::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(Compact::Bool(flag))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Compact::Number(number.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Compact::Number(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Value::from(number).into())
    }

    fn visit_borrowed_str<E>(self, text: &'t str) -> Result<Self::Value, E> {
        Ok(Compact::String(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Compact::String(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element()? {
            items.push(item);
        }
        Ok(Compact::Array(exactly(items)))
    }

    fn visit_map<A: MapAccess<'t>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some(Compact::String(name)) = access.next_key()? {
            if members.is_empty()
                && is_reserved(name.as_bytes())
                && !as_serde_json_reads(&name, "0").is_ok_and(|probe| probe.is_object())
            {
                let value = as_serde_json_reads(&name, &access.next_value::<String>()?);
                return value.map(Compact::from).map_err(A::Error::custom);
            }
            members.push(Member { name, value: access.next_value()?, in_map_order: members.len() });
        }
        Ok(Compact::Object(Object::new(members)))
    }
}

/// What this build of `serde_json` makes of an object whose only member is a string.
#[cold]
fn as_serde_json_reads(name: &str, text: &str) -> serde_json::Result<Value> {
    use serde_core::de::value::MapDeserializer;
    Value::deserialize(MapDeserializer::new([(name, text)].into_iter()))
}
