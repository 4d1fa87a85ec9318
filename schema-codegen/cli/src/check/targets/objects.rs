//! Checks of the root, and of how objects declare their properties.

use std::collections::HashSet;
use std::iter::successors;

use serde_json::Value;
use toolgate_core::printable::Printable;

use super::faults::Faults;
use super::references::Links;
use super::subschemas::{Subschema, items, members};

pub fn root_type(root: Subschema<'_>, faults: &mut Faults) {
    if root["type"] != "object" {
        let below: &[_] = if root.has("type") { &["type"] } else { &[] };
        let help = "write \"type\": \"object\", with anything else under a property";
        faults.add(|| root.fault(below, "a root that is not \"type\": \"object\"", help));
    }
}

pub fn root_type_in_any_case(root: Subschema<'_>, faults: &mut Faults) {
    if root["type"] != "OBJECT" {
        root_type(root, faults);
    }
}

pub fn root_keywords(keywords: &[&str], root: Subschema<'_>, faults: &mut Faults) {
    for &keyword in keywords.iter().filter(|keyword| root.has(keyword)) {
        let help = "declare every property at the root and say the rest in the description, \
                    or move this under a property";
        faults.add(|| root.fault(&[keyword], format!("\"{keyword}\" at the root"), help));
    }
}

pub fn root_properties(root: Subschema<'_>, faults: &mut Faults) {
    if root.has_type("object") && !root.has("properties") {
        let help = "add \"properties\": {}";
        faults.add(|| root.fault(&[], "a root without \"properties\"", help));
    }
}

fn is_object(schema: Subschema<'_>) -> bool {
    schema.has_type("object") || schema.is_whole() && schema.has("properties")
}

pub fn open(schema: Subschema<'_>, faults: &mut Faults) {
    const KEY: &str = "additionalProperties";
    if !is_object(schema) || schema[KEY] == false {
        return;
    }
    let what = "an object without \"additionalProperties\": false";
    faults.add(|| {
        if schema.has(KEY) {
            schema.fault(
                &[KEY],
                what,
                "set it to false; write a map as an array of keys and values",
            )
        } else {
            schema.fault(&[], what, "add that, and declare every property")
        }
    });
}

/// The names in `required`.
pub fn required(schema: Subschema<'_>) -> impl Iterator<Item = &str> {
    items(&schema.value()["required"]).iter().filter_map(Value::as_str)
}

/// The properties that are not required.
pub fn optional(schema: Subschema<'_>) -> impl Iterator<Item = &str> {
    let required: HashSet<_> = required(schema).collect();
    let names = members(&schema.value()["properties"]).map(|(name, _)| name);
    names.filter(move |name| !required.contains(name))
}

pub fn optional_properties(schema: Subschema<'_>, faults: &mut Faults) {
    for name in is_object(schema).then(|| optional(schema)).into_iter().flatten() {
        let what = || format!("the optional property {}", Printable::quoted(name));
        let help = "add it to \"required\", and let it be null for no value";
        faults.add(|| schema.fault(&["properties", name], what(), help));
    }
}

pub fn undeclared_in_object(schema: Subschema<'_>, faults: &mut Faults) {
    if is_object(schema) {
        undeclared(schema, &[schema], faults);
    }
}

/// A branch may require what is declared around it, and an object what it inherits.
pub fn undeclared_anywhere(root: Subschema<'_>, faults: &mut Faults) {
    const MOST_RELATIVES: usize = 100;
    let links = Links::new(root.outline);
    for schema in root.outline.iter() {
        if required(schema).all(|name| schema["properties"].get(name).is_some()) {
            continue;
        }
        let around = successors(Some(schema), |it| it.parent().filter(|_| it.is_in_place()));
        let mut relatives: Vec<_> = around.collect();
        let mut next = 0;
        while let Some(&relative) = relatives.get(next).filter(|_| relatives.len() < MOST_RELATIVES)
        {
            let parts = items(&relative.value()["allOf"]).iter().take(MOST_RELATIVES);
            let parts = parts.filter_map(|part| links.subschema(part));
            relatives.extend(parts.chain(links.target(relative)));
            next += 1;
        }
        // With more than were looked at, any name may be declared.
        if relatives.len() < MOST_RELATIVES {
            undeclared(schema, &relatives, faults);
        }
    }
}

fn undeclared(schema: Subschema<'_>, declaring: &[Subschema<'_>], faults: &mut Faults) {
    let is_declared = |name| declaring.iter().any(|it| it["properties"].get(name).is_some());
    for (index, name) in required(schema).enumerate().filter(|&(_, name)| !is_declared(name)) {
        let what =
            || format!("{} in \"required\", as no property has that name", Printable::quoted(name));
        let help = "add it to \"properties\", or remove it";
        faults.add(|| schema.fault(&["required", &index.to_string()], what(), help));
    }
}
