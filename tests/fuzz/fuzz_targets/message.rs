//! Whatever line the proxy lets through, it has read as `serde_json` does, and as a parser would that
//! ignores case or keeps the first of two keys.
#![no_main]

use std::fmt;

use libfuzzer_sys::fuzz_target;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

/// Every member of an object, with any repeats.
#[derive(Default)]
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members::default())
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        // As bytes, a key may hold half of a surrogate pair.
        while let Some((key, value)) = map.next_entry::<serde_bytes::ByteBuf, _>()? {
            self.0.push((String::from_utf8_lossy(&key).into_owned(), value));
        }
        Ok(self)
    }
}

impl<'a> Members<'a> {
    /// The one value that any parser could find under `key`.
    fn only(&self, key: &str) -> Option<&'a str> {
        let folds = |name: &str| name.replace('\u{17f}', "s").to_lowercase() == key;
        let found: Vec<_> = self.0.iter().filter(|(name, _)| folds(name)).collect();
        assert!(
            found.len() <= 1 && found.iter().all(|(name, _)| name == key),
            "{key} is ambiguous"
        );
        found.first().map(|(_, value)| value.get())
    }
}

fn string(text: Option<&str>) -> Option<Vec<u8>> {
    serde_json::from_str::<String>(text?).ok().map(String::into_bytes)
}

fuzz_target!(|line: &[u8]| {
    let Some(read) = toolgate_proxy::read_line(line) else { return };
    assert!(!line.trim_ascii().contains(&b'\r'));
    let messages: Vec<Members<'_>> = serde_json::from_slice(line)
        .or_else(|_| serde_json::from_slice(line).map(|message| vec![message]))
        .expect("only JSON passes");
    assert_eq!(messages.len(), read.len());
    for (message, [method, name, arguments]) in messages.iter().zip(read) {
        let is_call = |method: Option<Vec<u8>>| method.is_some_and(|it| it == b"tools/call");
        let calls = is_call(string(message.only("method")));
        assert_eq!(calls, is_call(method));
        if calls {
            let id: Value = serde_json::from_str(message.only("id").unwrap()).unwrap();
            assert!(id.is_string() || id.is_number());
            let params: Members<'_> =
                serde_json::from_str(message.only("params").unwrap()).unwrap();
            assert_eq!(string(params.only("name")), Some(name.unwrap()));
            assert_eq!(params.only("arguments").map(str::as_bytes), arguments.as_deref());
        }
    }
});
