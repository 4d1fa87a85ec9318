//! The warnings that apply at every schema position.

use serde_json::{Map, Value};
use toolgate_admission::{Dialect, subschemas};
use toolgate_core::pointer::escape;
use toolgate_core::printable::Printable;

use super::{keywords, warning};
use crate::diagnostic::{Finding, Lint};
use crate::spelling::closest;

/// Takes a finding and the JSON Pointer that it is about.
type Report<'a> = &'a mut dyn FnMut(&str, Finding);

pub(super) fn check_all(root: &Value, report: Report<'_>) {
    let Ok(all) = subschemas(root) else { return };
    let dialect = all.dialect();
    let positions: Vec<_> = all.iter().collect();
    let has_resources = positions.iter().skip(1).any(|(_, it)| it.get("$id").is_some());
    let document = (!has_resources).then_some(root);
    for (pointer, schema) in &positions {
        let Value::Object(members) = schema else { continue };
        let report = &mut |rest: &str, finding| report(&format!("{pointer}/{rest}"), finding);
        for key in members.keys() {
            if let Some(finding) = unheeded_key(key, members, dialect) {
                report(&escape(key), finding);
            }
        }
        if members.get("nullable") == Some(&Value::Bool(true))
            && refuses_null(schema, dialect, document)
        {
            let message = "\"nullable\" has no effect, and this schema refuses null";
            let help = "allow null in the schema itself, as in \"type\": [\"string\", \"null\"]";
            report("nullable", warning(Lint::IneffectiveNullable, message, help));
        }
        if hides_siblings(schema, dialect) {
            ignored_siblings(members, report);
        } else {
            forbidden_required(members, report);
        }
    }
}

fn hides_siblings(schema: &Value, dialect: Dialect) -> bool {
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

/// Whether `schema` is sure to refuse null. One reference is followed, within `document`.
fn refuses_null(schema: &Value, dialect: Dialect, document: Option<&Value>) -> bool {
    let target = || document?.pointer(schema["$ref"].as_str()?.strip_prefix('#')?);
    let by_reference = target().is_some_and(|target| refuses_null(target, dialect, None));
    if by_reference || hides_siblings(schema, dialect) {
        return by_reference;
    }
    let refuses = |branch| refuses_null(branch, dialect, document);
    schema.as_object().into_iter().flatten().any(|(key, value)| match (key.as_str(), value) {
        ("type", Value::String(name)) => name != "null",
        ("type", Value::Array(names)) => names.iter().all(|name| name != "null"),
        ("enum", Value::Array(values)) => !values.contains(&Value::Null),
        ("const", value) => !value.is_null(),
        ("allOf", Value::Array(branches)) => branches.iter().any(refuses),
        ("anyOf" | "oneOf", Value::Array(branches)) => branches.iter().all(refuses),
        _ => false,
    })
}

fn ignored_siblings(members: &Map<String, Value>, report: Report<'_>) {
    for key in members.keys().filter(|&key| key != "$ref" && keywords::constrains(key)) {
        let message = format!("draft-07 ignores \"{key}\" beside \"$ref\"");
        let help = "move the reference into \"allOf\": [{\"$ref\": ...}]";
        report(key, warning(Lint::IgnoredRefSibling, message, help));
    }
}

fn forbidden_required(members: &Map<String, Value>, report: Report<'_>) {
    let Some(Value::Array(required)) = members.get("required") else { return };
    let is_closed = members.get("additionalProperties") == Some(&Value::Bool(false));
    let patterns = members.get("patternProperties").and_then(Value::as_object);
    if !is_closed || patterns.is_some_and(|patterns| !patterns.is_empty()) {
        return;
    }
    let properties = members.get("properties").unwrap_or(&Value::Null);
    for (index, name) in required.iter().filter_map(Value::as_str).enumerate() {
        if properties.get(name).is_none() {
            let message = format!(
                "{} is required, but \"additionalProperties\": false forbids it",
                Printable::quoted(name)
            );
            let help = "no object can pass: add it to \"properties\", or correct the name";
            report(&format!("required/{index}"), warning(Lint::ForbiddenRequired, message, help));
        }
    }
}
