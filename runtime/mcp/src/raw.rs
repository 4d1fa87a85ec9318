//! Cutting JSON text into its parts without reading them.
//!
//! A parser gives up on a whole message for one lone surrogate, `NaN`, stray byte or deep value.
//! These functions follow only quotes, brackets and commas, so such a fault stays within its part.
//! They do not show that the text is JSON.

/// The members of an object, in order and with any repeats.
pub struct Members<'a>(Vec<(String, &'a [u8])>);

impl<'a> Members<'a> {
    /// Cuts up `text`, if it has the outline of an object. A key that cannot be read stays as it is
    /// written.
    #[must_use]
    pub fn of(text: &'a [u8]) -> Option<Self> {
        let member = |part: &'a [u8]| {
            let (key, rest) = part.split_at(string_length(part)?);
            Some((lossy_string(key)?, rest.trim_ascii().strip_prefix(b":")?.trim_ascii()))
        };
        parts(text, b"{", b"}")?.into_iter().map(member).collect::<Option<_>>().map(Self)
    }

    /// The text of the value under `key`. Of a repeated key the last counts, as in most parsers.
    #[must_use]
    pub fn get(&self, key: &str) -> Option<&'a [u8]> {
        self.0.iter().rfind(|(name, _)| name == key).map(|&(_, value)| value)
    }

    /// The string under `key`.
    #[must_use]
    pub fn string(&self, key: &str) -> Option<String> {
        lossy_string(self.get(key)?)
    }

    /// Each key with the text of its value.
    #[must_use]
    pub fn into_vec(self) -> Vec<(String, &'a [u8])> {
        self.0
    }
}

/// The text of each item, if `text` has the outline of an array.
#[must_use]
pub fn items(text: &[u8]) -> Option<Vec<&[u8]>> {
    parts(text, b"[", b"]")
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
fn lossy_string(text: &[u8]) -> Option<String> {
    let written = text.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
    Some(serde_json::from_slice(text).unwrap_or_else(|_| String::from_utf8_lossy(written).into()))
}

/// What stands between the commas of a container.
fn parts<'a>(text: &'a [u8], open: &[u8], close: &[u8]) -> Option<Vec<&'a [u8]>> {
    let inside = text.trim_ascii().strip_prefix(open)?.strip_suffix(close)?.trim_ascii();
    let mut parts = Vec::new();
    let (mut start, mut at, mut depth) = (0, 0, 0_usize);
    while let Some(&byte) = inside.get(at) {
        match byte {
            b'"' => at += string_length(&inside[at..])? - 1,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.checked_sub(1)?,
            b',' if depth == 0 => {
                parts.push(inside[start..at].trim_ascii());
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    if start < inside.len() {
        parts.push(inside[start..].trim_ascii());
    }
    (depth == 0).then_some(parts)
}

/// The length, with its quotes, of the string that `text` starts with.
fn string_length(text: &[u8]) -> Option<usize> {
    text.strip_prefix(b"\"")?;
    let mut at = 1;
    loop {
        match text.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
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
