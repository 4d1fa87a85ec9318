//! One level of well-formed JSON at a time, with everything below it left as text.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer as _;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

/// The members of an object that are not null, which is how serialisers write an absent one.
#[derive(Default)]
pub struct Object<'a> {
    pub text: &'a str,
    members: Vec<(Cow<'a, str>, &'a RawValue)>,
}

impl<'a> Object<'a> {
    pub fn of(value: &'a RawValue) -> Option<Self> {
        let text = Some(value.get()).filter(|text| text.starts_with('{'))?;
        let mut members = Vec::new();
        each_child(text, |key, value| {
            if value.get() != "null" {
                members.extend(key.and_then(string).map(|key| (key, value)));
            }
        });
        Some(Self { text, members })
    }

    pub fn members(&self) -> impl Iterator<Item = (&str, &'a RawValue)> {
        self.members.iter().map(|(key, value)| (&**key, *value))
    }

    pub fn get(&self, wanted: &str) -> Option<&'a RawValue> {
        self.members.iter().rfind(|(key, _)| key == wanted).map(|&(_, value)| value)
    }

    pub fn string(&self, key: &str) -> Option<Cow<'a, str>> {
        string(self.get(key)?)
    }

    /// Whether more than one member has one of `keys`.
    pub fn repeats(&self, keys: &[&str]) -> bool {
        self.members().filter(|(key, _)| keys.contains(key)).count() > 1
    }
}

pub fn string(value: &RawValue) -> Option<Cow<'_, str>> {
    let inner = value.get().strip_prefix('"')?.strip_suffix('"')?;
    if inner.contains('\\') { serde_json::from_str(value.get()).ok() } else { Some(inner.into()) }
}

/// Passes on each item of an array. Other values have none.
pub fn for_each_item<'a>(value: &'a RawValue, mut each: impl FnMut(&'a RawValue)) {
    if value.get().starts_with('[') {
        each_child(value.get(), |_, item| each(item));
    }
}

fn each_child<'a>(text: &'a str, each: impl FnMut(Option<&'a RawValue>, &'a RawValue)) {
    // The text has been read once already, so this cannot fail.
    _ = Deserializer::from_str(text).deserialize_any(Children(each));
}

struct Children<F>(F);

impl<'a, F: FnMut(Option<&'a RawValue>, &'a RawValue)> Visitor<'a> for Children<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.0(None, item);
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> Result<(), A::Error> {
        while let Some((key, value)) = members.next_entry()? {
            self.0(Some(key), value);
        }
        Ok(())
    }
}
