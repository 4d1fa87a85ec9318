//! Keys that look like constraints, and that no validator heeds.

use serde_json::{Map, Value};
use toolgate_admission::{Dialect, Keyword};
use toolgate_core::printable::Printable;
use toolgate_core::spelling::closest;

use super::warning;
use crate::diagnostic::{Finding, Lint};

/// Keywords of other tools and older drafts that are meant, though close to a standard one.
const LOOKALIKES: &[&str] = &["comment", "defaults", "descriptions", "id", "schema"];

/// For a `key` that is no keyword.
pub(super) fn misspelled(key: &str, members: &Map<String, Value>) -> Option<Finding> {
    if key.starts_with("x-") || key.starts_with(['_', '@']) || LOOKALIKES.contains(&key) {
        return None;
    }
    let meant = closest(key, Keyword::NAMES.iter().copied())
        .filter(|&meant| !members.contains_key(meant))?;
    let message = format!("{} is not a keyword, so it has no effect", Printable::quoted(key));
    Some(warning(Lint::MisspelledKeyword, message, format!("did you mean \"{meant}\"?")))
}

/// Whether `key` constrains only in the other dialect.
pub(super) fn is_foreign(key: &str, dialect: Dialect) -> bool {
    Keyword::named(key).is_some_and(|keyword| !keyword.is_in(dialect)) && Keyword::constrains(key)
}

pub(super) fn foreign(key: &str, dialect: Dialect) -> Finding {
    let (name, help) = match dialect {
        Dialect::Draft7 => ("draft-07", "it belongs to 2020-12: change \"$schema\", or remove it"),
        Dialect::Draft2020 => ("2020-12", "write \"prefixItems\", and \"items\" for the rest"),
    };
    warning(Lint::OtherDialectKeyword, format!("\"{key}\" has no effect in {name}"), help)
}

/// For a `key` beside a `$ref` of draft-07.
pub(super) fn ignored_sibling(key: &str) -> Option<Finding> {
    (key != "$ref" && Keyword::constrains(key)).then(|| {
        let message = format!("draft-07 ignores \"{key}\" beside \"$ref\"");
        let help = "move the reference into \"allOf\": [{\"$ref\": ...}]";
        warning(Lint::IgnoredRefSibling, message, help)
    })
}
