//! The warnings that apply at every schema position.

use serde_json::{Map, Value};
use toolgate_admission::{Dialect, subschemas};
use toolgate_core::pointer::escape;
use toolgate_core::printable::Printable;

use super::nulls::Nulls;
use super::{keywords, warning};
use crate::diagnostic::{Finding, Lint};
use crate::spelling::closest;

/// More would help nobody, and each holds a pointer that may be very long.
const MOST_WARNINGS: usize = 100;

/// A finding and the JSON Pointer that it is about.
type Located = (String, Finding);

pub(super) fn check_all(root: &Value) -> Vec<Located> {
    let Ok(all) = subschemas(root) else { return Vec::new() };
    let dialect = all.dialect();
    let mut nulls = Nulls::new(root, dialect);
    let located = all.iter().flat_map(|(pointer, schema)| {
        let findings = check(schema, dialect, &mut nulls).into_iter();
        findings.map(move |(rest, finding)| (format!("{pointer}/{rest}"), finding))
    });
    located.take(MOST_WARNINGS).collect()
}

/// The findings about the keywords of one schema, with pointers that start at those keywords.
fn check<'a>(schema: &'a Value, dialect: Dialect, nulls: &mut Nulls<'a>) -> Vec<Located> {
    let Value::Object(members) = schema else { return Vec::new() };
    let unheeded = |key: &String| {
        unheeded_key(key, members, dialect).map(|finding| (escape(key).into_owned(), finding))
    };
    let mut findings: Vec<_> = members.keys().filter_map(unheeded).collect();
    if schema["nullable"] == true && nulls.are_refused_by(schema) {
        let message = "\"nullable\" has no effect, and this schema refuses null";
        let help = "allow null in the schema itself, as in \"type\": [\"string\", \"null\"]";
        findings.push(("nullable".to_owned(), warning(Lint::IneffectiveNullable, message, help)));
    }
    if hides_siblings(schema, dialect) {
        findings.extend(ignored_siblings(members));
    } else {
        findings.extend(forbidden_required(schema));
    }
    findings
}

pub(super) fn hides_siblings(schema: &Value, dialect: Dialect) -> bool {
    matches!(dialect, Dialect::Draft7) && schema.get("$ref").is_some()
}

fn unheeded_key(key: &str, members: &Map<String, Value>, dialect: Dialect) -> Option<Finding> {
    if keywords::is_foreign(key, dialect) {
        let (name, help) = match dialect {
            Dialect::Draft7 => {
                ("draft-07", "it belongs to 2020-12: change \"$schema\", or remove it")
            }
            Dialect::Draft2020 => ("2020-12", "write \"prefixItems\", and \"items\" for the rest"),
        };
        let message = format!("\"{key}\" has no effect in {name}");
        return Some(warning(Lint::OtherDialectKeyword, message, help));
    }
    if keywords::is_known(key) || keywords::is_vendor(key) {
        return None;
    }
    let meant = closest(key, keywords::all()).filter(|&meant| !members.contains_key(meant))?;
    let message = format!("{} is not a keyword, so it has no effect", Printable::quoted(key));
    Some(warning(Lint::MisspelledKeyword, message, format!("did you mean \"{meant}\"?")))
}

fn ignored_siblings(members: &Map<String, Value>) -> impl Iterator<Item = Located> {
    members.keys().filter(|&key| key != "$ref" && keywords::constrains(key)).map(|key| {
        let message = format!("draft-07 ignores \"{key}\" beside \"$ref\"");
        let help = "move the reference into \"allOf\": [{\"$ref\": ...}]";
        (key.clone(), warning(Lint::IgnoredRefSibling, message, help))
    })
}

fn forbidden_required(schema: &Value) -> impl Iterator<Item = Located> {
    let is_closed = schema["additionalProperties"] == false
        && schema["patternProperties"].as_object().is_none_or(Map::is_empty);
    let required = schema["required"].as_array().filter(|_| is_closed).into_iter().flatten();
    let names = required.filter_map(Value::as_str).enumerate();
    names.filter(|(_, name)| schema["properties"].get(name).is_none()).map(|(index, name)| {
        let name = Printable::quoted(name);
        let message = format!("{name} is required, but \"additionalProperties\": false forbids it");
        let help = "no object can pass: add it to \"properties\", or correct the name";
        (format!("required/{index}"), warning(Lint::ForbiddenRequired, message, help))
    })
}
