//! Cutting JSON text into its parts without reading them.
//!
//! A parser gives up on a whole message for one lone surrogate, `NaN`, stray byte or deep value.
//! These functions follow only quotes, brackets and commas, so such a fault stays within its part.
//! They do not show that the text is JSON.

use std::borrow::Cow;
use std::ops::Range;

use toolgate_core::scan::value_end;

/// The members of an object, in order and with any repeats.
#[derive(Default)]
pub struct Members<'a>(Vec<(Cow<'a, str>, &'a [u8])>);

impl<'a> Members<'a> {
    /// Cuts up `text`, if it has the outline of an object. A key that cannot be read stays as it is
    /// written.
    #[must_use]
    pub fn of(text: &'a [u8]) -> Option<Self> {
        let mut members = Vec::new();
        for_each_part(text, b"{", b"}", |part| {
            let (key, rest) = part.split_at(string_length(part)?);
            members.push((string(key)?, rest.trim_ascii().strip_prefix(b":")?.trim_ascii()));
            Some(())
        })?;
        Some(Self(members))
    }

    /// The text of the value under `key`. Of a repeated key the last counts, as in most parsers.
    #[must_use]
    pub fn get(&self, key: &str) -> Option<&'a [u8]> {
        self.0.iter().rfind(|(name, _)| name == key).map(|&(_, value)| value)
    }

    /// [`get`](Self::get), unless the value is `null`, which is how many write an absent member.
    #[must_use]
    pub fn present(&self, key: &str) -> Option<&'a [u8]> {
        self.get(key).filter(|&value| value != b"null")
    }

    /// The string under `key`.
    #[must_use]
    pub fn string(&self, key: &str) -> Option<Cow<'a, str>> {
        string(self.get(key)?)
    }

    /// The members of the object under `key`, or none if there is no such object.
    #[must_use]
    pub fn object(&self, key: &str) -> Self {
        self.get(key).and_then(Self::of).unwrap_or_default()
    }

    /// Each key with the text of its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &'a [u8])> {
        self.0.iter().map(|(key, value)| (&**key, *value))
    }
}

/// The text of each item, if `text` has the outline of an array.
#[must_use]
pub fn items(text: &[u8]) -> Option<Vec<&[u8]>> {
    let mut items = Vec::new();
    for_each_part(text, b"[", b"]", |item| {
        items.push(item);
        Some(())
    })?;
    Some(items)
}

/// Where `part`, which was cut from `text`, stands in it.
#[must_use]
pub fn span(text: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// `text` with new text in the place of some of the parts that were cut from it.
#[must_use]
pub fn replace<'a, New: AsRef<[u8]>>(
    text: &'a [u8],
    changes: impl IntoIterator<Item = (&'a [u8], New)>,
) -> Vec<u8> {
    let mut changes: Vec<_> =
        changes.into_iter().map(|(old, new)| (span(text, old), new)).collect();
    changes.sort_by_key(|(old, _)| old.start);
    let (mut replaced, mut at) = (Vec::with_capacity(text.len()), 0);
    for (old, new) in changes {
        replaced.extend_from_slice(&text[at..old.start]);
        replaced.extend_from_slice(new.as_ref());
        at = old.end;
    }
    replaced.extend_from_slice(&text[at..]);
    replaced
}

pub(crate) const TOO_DEEP: &str = "it is nested too deeply";

/// Why a part is not JSON, without the line and column, which point into text that no user sees.
#[must_use]
pub fn explain(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match message.split(" at line ").next().unwrap_or_default() {
        "recursion limit exceeded" => TOO_DEEP.to_owned(),
        "lone leading surrogate in hex escape" | "unexpected end of hex escape" => {
            "it holds half of a surrogate pair".to_owned()
        }
        cause => format!("it is not JSON: {cause}"),
    }
}

/// What a string holds or, if that is not Unicode text, how it is written.
#[must_use]
pub fn string(text: &[u8]) -> Option<Cow<'_, str>> {
    let written = text.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
    let decoded = written.contains(&b'\\').then(|| serde_json::from_slice::<String>(text).ok());
    Some(match decoded.flatten() {
        Some(decoded) => decoded.into(),
        None => {
            str::from_utf8(written).map_or_else(|_| String::from_utf8_lossy(written), Cow::from)
        }
    })
}

/// Gives `visit` what stands between the commas of a container.
fn for_each_part<'a>(
    text: &'a [u8],
    open: &[u8],
    close: &[u8],
    mut visit: impl FnMut(&'a [u8]) -> Option<()>,
) -> Option<()> {
    let inside = text.trim_ascii().strip_prefix(open)?.strip_suffix(close)?.trim_ascii();
    let (mut start, mut at, mut depth) = (0, 0, 0_usize);
    while let Some(&byte) = inside.get(at) {
        match byte {
            b'"' => at += string_length(&inside[at..])? - 1,
            // The scanner is much the quicker, where the part has no fault.
            b'[' | b'{'
                if depth == 0
                    && let Some(end) = value_end(inside, at) =>
            {
                at = end - 1;
            }
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.checked_sub(1)?,
            b',' if depth == 0 => {
                visit(inside[start..at].trim_ascii())?;
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    if start < inside.len() {
        visit(inside[start..].trim_ascii())?;
    }
    (depth == 0).then_some(())
}

/// The length, with its quotes, of the string that `text` starts with.
fn string_length(text: &[u8]) -> Option<usize> {
    text.strip_prefix(b"\"")?;
    value_end(text, 0).or_else(|| {
        let mut at = 1;
        loop {
            match text.get(at)? {
                b'"' => return Some(at + 1),
                b'\\' => at += 2,
                _ => at += 1,
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_stays_within_its_part() {
        let deep = ["[".repeat(100_000), "]".repeat(100_000)].concat();
        let parts: [&[u8]; 6] = [
            br#""\ud83d""#,
            b"NaN",
            b"\"\xff\"",
            deep.as_bytes(),
            br#""\\\",]""#,
            br#"{"a":1,"b":2}"#,
        ];
        let text = [b" [ ", &parts.join(&b" , "[..])[..], b"]\r\n"].concat();
        assert_eq!(items(&text).unwrap(), parts);
        assert!(items(b"[ ]").unwrap().is_empty());
    }

    #[test]
    fn keys_are_decoded_and_the_last_counts() {
        let members = Members::of(br#"{"id": 1, "\u0069d" : [2], "\ud83d": "\ud83d"}"#).unwrap();
        assert_eq!(members.get("id"), Some(&b"[2]"[..]));
        assert_eq!(members.string(r"\ud83d").as_deref(), Some(r"\ud83d"));
    }

    #[test]
    fn text_without_the_outline_is_not_cut() {
        for text in ["", "{", "[]", r#"{"a"}"#, "{a: 1}", r#"{"a": "}"#, r#"{"a": [}"#, "{} {}"] {
            assert!(Members::of(text.as_bytes()).is_none(), "{text}");
        }
    }
}
