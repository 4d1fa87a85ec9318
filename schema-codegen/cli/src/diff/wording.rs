//! Other people's values, in a sentence that is safe to print.

use serde_json::Value;
use toolgate_core::printable::Printable;
use toolgate_core::program::Types;

const MOST_BYTES: usize = 100;

pub fn value(value: &Value) -> String {
    match value {
        Value::String(text) => Printable::quoted(text).to_string(),
        other => Printable::new(&other.to_string(), MOST_BYTES).to_string(),
    }
}

/// `1`, `1 or 2`, `1, 2, 3, 4, 5 or 6 more`.
pub fn values(values: &[&Value]) -> String {
    const MOST: usize = 5;
    let mut shown: Vec<_> = values.iter().take(MOST + 1).map(|it| value(it)).collect();
    if values.len() > MOST + 1 {
        shown[MOST] = format!("{} more", values.len() - MOST);
    }
    either(&shown)
}

pub fn types(types: Types) -> String {
    match types {
        Types::ALL => "any".to_owned(),
        _ => either(&types.names().map(str::to_owned).collect::<Vec<_>>()),
    }
}

fn either(words: &[String]) -> String {
    match words {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}

/// Says that `what` was added, removed or changed.
pub fn changed(what: &str, old: Option<&Value>, new: Option<&Value>) -> String {
    match (old, new) {
        (Some(old), Some(new)) => {
            let [old, new] = contrasted(old, new);
            format!("{what} changed from {old} to {new}")
        }
        (None, Some(new)) => format!("{what} was set to {}", value(new)),
        (Some(old), None) => format!("{what} was removed (it was {})", value(old)),
        (None, None) => format!("{what} changed"),
    }
}

/// Long texts are shown from just before where they part.
fn contrasted(old: &Value, new: &Value) -> [String; 2] {
    const CONTEXT: usize = 30;
    let (Value::String(before), Value::String(after)) = (old, new) else {
        return [old, new].map(value);
    };
    let common =
        before.bytes().zip(after.bytes()).take_while(|(left, right)| left == right).count();
    if common <= CONTEXT || before.len().max(after.len()) <= MOST_BYTES {
        return [old, new].map(value);
    }
    let start = before.floor_char_boundary(common - CONTEXT);
    let word = before[start..before.floor_char_boundary(common)].find(' ').map_or(0, |at| at + 1);
    [before, after]
        .map(|text| Printable::quoted(&format!("…{}", &text[start + word..])).to_string())
}
