//! The warnings that apply at every schema position.

use serde_json::{Map, Value};
use toolgate_admission::{Dialect, Keyword, Subschemas};
use toolgate_core::pointer::escape;
use toolgate_core::printable::Printable;
use toolgate_core::spelling::closest;

use super::warning;
use crate::diagnostic::{Finding, Lint};

/// More would help nobody, and each holds a pointer that may be very long.
const MOST_WARNINGS: usize = 100;

/// Each one costs a verdict, which may visit much of the schema.
const MOST_NULLABLES: usize = 500;

/// Keywords of other tools and older drafts that are meant, though close to a standard one.
const LOOKALIKES: &[&str] = &["comment", "defaults", "descriptions", "example", "id", "schema"];

/// A finding and the JSON Pointer that it is about.
type Located = (String, Finding);

pub(super) fn check_all(root: &Value) -> Vec<Located> {
    let Ok(all) = Subschemas::of(root) else { return Vec::new() };
    let dialect = all.dialect();
    let located = all.iter().flat_map(|(pointer, schema)| {
        let findings = check(schema, dialect).into_iter();
        findings.map(move |(rest, finding)| (format!("{pointer}/{rest}"), finding))
    });
    located.chain(ineffective_nullables(&all)).take(MOST_WARNINGS).collect()
}

fn ineffective_nullables(all: &Subschemas<'_>) -> impl Iterator<Item = Located> {
    let nullables = all.iter().filter(|(_, schema)| schema["nullable"] == true);
    let (pointers, schemas): (Vec<_>, Vec<_>) = nullables.take(MOST_NULLABLES).unzip();
    let verdicts = pointers.into_iter().zip(all.accept_null(&schemas).unwrap_or_default());
    verdicts.filter(|(_, accepts)| !accepts).map(|(pointer, _)| {
        let message = "\"nullable\" has no effect, and this schema refuses null";
        let help = "allow null in the schema itself, as in \"type\": [\"string\", \"null\"]";
        (format!("{pointer}/nullable"), warning(Lint::IneffectiveNullable, message, help))
    })
}

/// The findings about the keywords of one schema, with pointers that start at those keywords.
fn check(schema: &Value, dialect: Dialect) -> Vec<Located> {
    let Value::Object(members) = schema else { return Vec::new() };
    let unheeded = |key: &String| {
        unheeded_key(key, members, dialect).map(|finding| (escape(key).into_owned(), finding))
    };
    let mut findings: Vec<_> = members.keys().filter_map(unheeded).collect();
    if dialect == Dialect::Draft7 && members.contains_key("$ref") {
        findings.extend(ignored_siblings(members));
    } else {
        findings.extend(forbidden_required(schema));
    }
    findings
}

fn unheeded_key(key: &str, members: &Map<String, Value>, dialect: Dialect) -> Option<Finding> {
    let keyword = Keyword::named(key);
    if keyword.is_some_and(|keyword| !keyword.is_in(dialect)) && Keyword::constrains(key) {
        let (name, help) = match dialect {
            Dialect::Draft7 => {
                ("draft-07", "it belongs to 2020-12: change \"$schema\", or remove it")
            }
            Dialect::Draft2020 => ("2020-12", "write \"prefixItems\", and \"items\" for the rest"),
        };
        let message = format!("\"{key}\" has no effect in {name}");
        return Some(warning(Lint::OtherDialectKeyword, message, help));
    }
    let is_vendor = || key.starts_with("x-") || key.starts_with(['_', '@']);
    if keyword.is_some() || is_vendor() || LOOKALIKES.contains(&key) {
        return None;
    }
    let meant = closest(key, Keyword::NAMES.iter().copied())
        .filter(|&meant| !members.contains_key(meant))?;
    let message = format!("{} is not a keyword, so it has no effect", Printable::quoted(key));
    Some(warning(Lint::MisspelledKeyword, message, format!("did you mean \"{meant}\"?")))
}

fn ignored_siblings(members: &Map<String, Value>) -> impl Iterator<Item = Located> {
    members.keys().filter(|&key| key != "$ref" && Keyword::constrains(key)).map(|key| {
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
