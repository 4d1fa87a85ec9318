//! JSON text as no serialiser writes it: respelled, damaged, or with a repeated key.

use std::cmp::Reverse;
use std::fmt::Write;

use fastrand::Rng;
use serde_json::Value;

use crate::random::{any_value, pick};
use crate::{Case, descendants, replaced};

/// Text of an equal value, with members in any order, and needless escapes, spaces and exponents.
pub fn respelled(value: &Value, rng: &mut Rng) -> String {
    written(value, &[], rng)
}

fn written(value: &Value, twins: &[Twin<'_>], rng: &mut Rng) -> String {
    let token = match value {
        Value::String(string) => escaped(string, rng),
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| written(item, twins, rng)).collect();
            format!("[{}{}]", space(rng), items.join(","))
        }
        Value::Object(object) => {
            let mut members = Vec::new();
            for (key, member) in object {
                let twin = twins.iter().find(|twin| std::ptr::eq(twin.original, member));
                for value in twin.map(|twin| &twin.value).into_iter().chain([member]) {
                    members.push(
                        respelled(&key.as_str().into(), rng) + ":" + &written(value, twins, rng),
                    );
                }
            }
            rng.shuffle(&mut members);
            format!("{{{}{}}}", space(rng), members.join(","))
        }
        Value::Number(number) if number.as_i64().is_some_and(|int| i32::try_from(int).is_ok()) => {
            format!("{number}{}", pick(rng, &["", "", "", ".0", "e0", ".00E+0"]))
        }
        other => other.to_string(),
    };
    format!("{}{token}{}", space(rng), space(rng))
}

fn space(rng: &mut Rng) -> &'static str {
    pick(rng, &["", "", "", " ", "\r\n\t"])
}

fn escaped(string: &str, rng: &mut Rng) -> String {
    // Mostly plain, since one escaped key takes its whole object off the scanner's fast path.
    if rng.u8(..8) != 0 {
        return Value::from(string).to_string();
    }
    let mut text = String::from('"');
    for character in string.chars() {
        if character == '/' {
            text.push_str(r"\/");
        } else if character.is_alphanumeric() && rng.bool() {
            text.push(character);
        } else {
            for unit in character.encode_utf16(&mut [0; 2]) {
                if rng.bool() {
                    write!(text, r"\u{unit:04x}")
                } else {
                    write!(text, r"\u{unit:04X}")
                }
                .expect("a string takes any text");
            }
        }
    }
    text + "\""
}

/// Bytes that a scanner may get wrong inside a string or between tokens.
#[rustfmt::skip]
const FRAGMENTS: &[&[u8]] = &[
    br"\u0061", br"\u0000", br"\ud800", br"\udc00", br"\ud83d\ude00", br"\ud83d\u0041", br"\ud83d\n",
    br"\u00", br"\u+061", br"\x", br"\", br#"\""#,
    b"\xFF", b"\x80", b"\xC3", b"\xC0\xAF", b"\xED\xA0\x80", b"\xF4\x90\x80\x80", b"\xEF\xBB\xBF",
    b"\0", b"\x1F", b"\x7F", b"\n", b"\x0C", b"\xC2\xA0",
    b"\"", b",", b":", b"[", b"]", b"{", b"}", b"-", b"0", b".", b"e", b"//", b" null",
];

/// Text to stand where a value belongs.
#[rustfmt::skip]
const VALUES: &[&str] = &[
    "1e999", "-1e999", "1e-999", "0e999999999999", "1e999999999999", "1.7976931348623159e308",
    "-0", "-0.0", "-0e0", "01", "-01", "1.", ".5", "1e", "1e+", "+1", "-", "NaN", "Infinity", "0x1",
    "9007199254740993", "9007199254740993.0", "9223372036854775808", "-9223372036854775808",
    "-9223372036854775809", "18446744073709551615", "18446744073709551616", "100e-2",
    "0.99999999999999999999", "2.2250738585072011e-308",
    "tru", "nul", "True", "falsey", "", "[1,]", "[,]", "{,}", r#"{"a"}"#, r#"{"a":1,}"#, "{1:1}", "[}",
    r#""\ud800""#, r#"{"\udfff":1}"#, r#"{"a":1,"a":1}"#,
    r#"{"$serde_json::private::Number":"1"}"#,
    r#"{"$serde_json::private::Number":"one"}"#,
    r#"{"$serde_json::private::Number":1}"#,
    r#"{"\u0024serde_json::private::Number":"1"}"#,
    r#"{"$serde_json::private::Number":"1","a":1}"#,
    r#"{"a":1,"$serde_json::private::Number":"1"}"#,
    r#"{"$serde_json::private::RawValue":"\"a\""}"#,
    r#"{"$serde_json::private::RawValue":"{}"}"#,
    r#"{"$serde_json::private::RawValue":"["}"#,
    r#"{"$serde_json::private::RawValue":null}"#,
];

/// The text of `value` with one piece of damage, which may or may not leave it well-formed.
pub fn damaged(value: &Value, rng: &mut Rng) -> Vec<u8> {
    if rng.bool() {
        let (pointer, _) = pick(rng, &descendants(value));
        return spliced(value, &pointer, &awkward_value(rng)).into_bytes();
    }
    let mut text = if rng.bool() { value.to_string() } else { respelled(value, rng) }.into_bytes();
    let at = rng.usize(..text.len());
    match rng.u8(..8) {
        0 => text.truncate(at),
        1 => drop(text.remove(at)),
        2 => text[at] ^= 1 << rng.u8(..8),
        3 => text.extend(pick(rng, FRAGMENTS)),
        _ => drop(text.splice(at..at, pick(rng, FRAGMENTS).iter().copied())),
    }
    text
}

fn awkward_value(rng: &mut Rng) -> String {
    match rng.u8(..10) {
        0 => {
            let digits = pick(rng, &["0", "9"]).repeat(pick(rng, &[17, 19, 20, 40, 308, 309, 800]));
            format!(
                "{}{digits}{}",
                pick(rng, &["1", "-1", "0.", "1e"]),
                pick(rng, &["", "1", "e-30"])
            )
        }
        1 => {
            // Around the depth at which `serde_json` stops.
            let depth = rng.usize(123..=129);
            let (open, close) = pick(rng, &[("[", "]"), (r#"{"a":"#, "}")]);
            format!(
                "{}{}{}",
                open.repeat(depth),
                pick(rng, &["1", "[]", "{}"]),
                close.repeat(depth)
            )
        }
        2 => {
            // Puts the awkward bytes at every offset within a vector of bytes.
            let fragment = String::from_utf8_lossy(pick(rng, FRAGMENTS));
            format!("\"{}{fragment}{}\"", "a".repeat(rng.usize(..70)), "é".repeat(rng.usize(..20)))
        }
        _ => pick(rng, VALUES).to_owned(),
    }
}

/// Text in which objects have a key twice.
pub struct RepeatedKeys {
    /// The text.
    pub text: String,
    /// What a parser may make of it, by which occurrences it keeps.
    pub readings: Vec<Value>,
}

/// Repeats up to three keys of `value`, at any depth, unless it has none. A second value is often
/// what one of the `relatives` has there, so that it may be the tag of another branch.
pub fn with_repeated_keys(
    value: &Value,
    relatives: &[Case],
    rng: &mut Rng,
) -> Option<RepeatedKeys> {
    let mut places = descendants(value);
    places.retain(|(pointer, _)| {
        pointer
            .rsplit_once('/')
            .and_then(|(parent, _)| value.pointer(parent))
            .is_some_and(Value::is_object)
    });
    let count = pick(rng, &[1, 1, 2, 3]);
    let mut twins = Vec::new();
    for (pointer, original) in rng.choose_multiple(places, count) {
        let related: Vec<_> =
            relatives.iter().filter_map(|case| case.data.pointer(&pointer)).collect();
        let twin = rng.choice(related).filter(|_| rng.u8(..4) != 0).cloned();
        twins.push(Twin { pointer, original, value: twin.unwrap_or_else(|| any_value(rng)) });
    }
    // Inner members go first, since the twin of an outer one replaces them.
    twins.sort_by_key(|twin| Reverse(twin.pointer.len()));
    let mut readings = vec![value.clone()];
    for twin in &twins {
        for index in 0..readings.len() {
            readings.push(replaced(&readings[index], &twin.pointer, twin.value.clone()));
        }
    }
    (!twins.is_empty()).then(|| RepeatedKeys { text: written(value, &twins, rng), readings })
}

/// A second value for the member that holds `original`.
struct Twin<'a> {
    pointer: String,
    original: &'a Value,
    value: Value,
}

/// The text of `value` with `text` in place of what `pointer` names.
fn spliced(value: &Value, pointer: &str, text: &str) -> String {
    let gap = Value::from("a gap for spliced text");
    replaced(value, pointer, gap.clone()).to_string().replace(&gap.to_string(), text)
}
