//! Names of formats that nearly are a standard one.

use serde_json::Value;
use toolgate_core::format;
use toolgate_core::printable::Printable;
use toolgate_core::spelling::{closest, distance};

use super::warning;
use crate::diagnostic::{Finding, Lint};
use crate::settings::Settings;

/// Names that nothing else in use comes close to.
const DISTINCTIVE: [&str; 11] = [
    "date-time",
    "duration",
    "email",
    "hostname",
    "idn-email",
    "idn-hostname",
    "json-pointer",
    "regex",
    "relative-json-pointer",
    "uri-reference",
    "uri-template",
];

/// One letter from these are `guid`, `uuid4`, `mime` and `sint32`, which are all meant. So only the
/// same letters count as a near miss: in another case or order, or with a separator.
const SHORT: [&str; 10] =
    ["date", "time", "ipv4", "ipv6", "uri", "uuid", "int32", "int64", "float", "double"];

pub(super) fn misspelled(value: &Value, settings: &Settings) -> Option<Finding> {
    let name = value.as_str()?;
    if format::named(name).is_some() || settings.custom.iter().any(|custom| custom.name == name) {
        return None;
    }
    let is_rearranged = |known: &&str| {
        distance(name, known).is_some_and(|edits| edits == 0 || letters(name) == letters(known))
    };
    let meant = closest(name, DISTINCTIVE).or_else(|| SHORT.into_iter().find(is_rearranged))?;
    let message =
        format!("{} is not a standard format, so nothing checks it", Printable::quoted(name));
    Some(warning(Lint::MisspelledFormat, message, format!("did you mean \"{meant}\"?")))
}

fn letters(name: &str) -> Vec<u8> {
    let mut letters = name.to_ascii_lowercase().into_bytes();
    letters.sort_unstable();
    letters
}
