//! Checks of which keywords a subschema has, and of their values.

use std::collections::{BTreeMap, HashSet};
use std::slice;
use std::sync::LazyLock;

use serde_json::{Value, json};
use toolgate::Validator;
use toolgate_admission::Keyword;
use toolgate_core::printable::Printable;
use toolgate_core::program::Types;

use super::faults::{Fault, Faults};
use super::subschemas::{Selector, Subschema, items, members};

pub fn refuse(is_refused: fn(&str) -> bool, schema: Subschema<'_>, faults: &mut Faults) {
    for (key, _) in members(schema.value()).filter(|(key, _)| is_refused(key)) {
        faults.add(|| schema.fault(&[key], Printable::quoted(key).to_string(), instead_of(key)));
    }
}

fn instead_of(key: &str) -> &'static str {
    match key {
        "oneOf" => "write \"anyOf\"",
        "allOf" => "merge the branches into one schema",
        "const" => "write an \"enum\" of one string",
        "$ref" | "$defs" | "definitions" => "put a copy of the definition where it is used",
        "$anchor" | "$dynamicAnchor" | "$dynamicRef" | "$recursiveAnchor" | "$recursiveRef" => {
            "refer to the schema by a JSON Pointer, as in \"$ref\": \"#/$defs/NAME\""
        }
        _ if Keyword::constrains(key) => {
            "state the rule in the description, and keep it in the schema that you validate with"
        }
        _ => "remove it",
    }
}

pub fn outside_gemini_schema(schema: Subschema<'_>, faults: &mut Faults) {
    let keys = members(schema.value()).map(|(key, _)| key);
    for key in keys.filter(|key| !is_in_gemini_schema(key) && !is_only_on_vertex(key)) {
        let what = || format!("{} in a schema of its own dialect", Printable::quoted(key));
        let help =
            || format!("{}; or send the schema as \"parametersJsonSchema\"", instead_of(key));
        faults.add(|| schema.fault(&[key], what(), help()));
    }
}

/// Whether Gemini's `Schema` has a member `key`, which may be in snake case.
fn is_in_gemini_schema(key: &str) -> bool {
    const KEYS: [&str; 22] = [
        "anyOf",
        "default",
        "description",
        "enum",
        "example",
        "format",
        "items",
        "maxItems",
        "maxLength",
        "maxProperties",
        "maximum",
        "minItems",
        "minLength",
        "minProperties",
        "minimum",
        "nullable",
        "pattern",
        "properties",
        "propertyOrdering",
        "required",
        "title",
        "type",
    ];
    let camel_case = key.split_once('_').and_then(|(first, second)| {
        Some(format!("{first}{}{}", second.get(..1)?.to_ascii_uppercase(), &second[1..]))
    });
    KEYS.contains(&camel_case.as_deref().unwrap_or(key))
}

fn is_only_on_vertex(key: &str) -> bool {
    matches!(key, "additionalProperties" | "additional_properties" | "defs" | "ref")
}

pub fn only_on_vertex(schema: Subschema<'_>, faults: &mut Faults) {
    for (key, _) in members(schema.value()).filter(|(key, _)| is_only_on_vertex(key)) {
        let help = "for the Gemini API, remove it or send the schema as \"parametersJsonSchema\"";
        faults.add(|| schema.fault(&[key], format!("\"{key}\" outside Vertex AI"), help));
    }
}

pub fn array_without_items(schema: Subschema<'_>, faults: &mut Faults) {
    if schema.has_type("array") && !schema.has("items") {
        let help = "add \"items\", with the type of the elements";
        faults.add(|| schema.fault(&["type"], "an array without \"items\"", help));
    }
}

pub fn tuple(schema: Subschema<'_>, faults: &mut Faults) {
    if schema["items"].is_array() {
        let help = "write an object with a property for each element";
        faults.add(|| schema.fault(&["items"], "a tuple", help));
    }
}

pub fn typeless(schema: Subschema<'_>, faults: &mut Faults) {
    let says_its_type = ["type", "$ref", "anyOf", "oneOf", "allOf"].iter().any(|it| schema.has(it));
    if schema.is_whole() && schema.parent().is_some() && !says_its_type {
        let what = match schema.value() {
            Value::Bool(_) => "a boolean in place of a schema",
            _ => "a schema without a \"type\"",
        };
        faults.add(|| schema.fault(&[], what, "give it a \"type\", or an \"anyOf\" of types"));
    }
}

pub fn type_list(schema: Subschema<'_>, faults: &mut Faults) {
    if schema["type"].is_array() {
        let help = "write one type and \"nullable\": true, or \"anyOf\"";
        faults.add(|| schema.fault(&["type"], "a list of types", help));
    }
}

pub fn format_outside(known: &[&str], schema: Subschema<'_>, faults: &mut Faults) {
    if let Some(name) = schema["format"].as_str().filter(|name| !known.contains(name)) {
        let what = || format!("the format {}", Printable::quoted(name));
        let help = || format!("move it into the description; it takes {}", known.join(", "));
        faults.add(|| schema.fault(&["format"], what(), help()));
    }
}

pub fn least_items_above_one(schema: Subschema<'_>, faults: &mut Faults) {
    if schema["minItems"].as_f64().is_some_and(|least| least > 1.0) {
        faults
            .add(|| schema.fault(&["minItems"], "a \"minItems\" above 1", instead_of("minItems")));
    }
}

pub fn compound_value(schema: Subschema<'_>, faults: &mut Faults) {
    for (key, values) in
        [("enum", items(&schema["enum"])), ("const", slice::from_ref(&schema["const"]))]
    {
        if values.iter().any(|value| value.is_object() || value.is_array()) {
            let what = || format!("an object or an array in \"{key}\"");
            faults.add(|| schema.fault(&[key], what(), "describe the value with a schema instead"));
        }
    }
}

pub fn enum_of_non_strings(schema: Subschema<'_>, faults: &mut Faults) {
    if !items(&schema["enum"]).iter().all(Value::is_string) {
        let help = "write each value as a string, even for an INTEGER";
        faults.add(|| schema.fault(&["enum"], "an \"enum\" of anything but strings", help));
    }
}

pub fn union_beside_type(schema: Subschema<'_>, faults: &mut Faults) {
    let beside =
        ["type", "properties"].into_iter().find(|key| schema.has("anyOf") && schema.has(key));
    if let Some(key) = beside {
        let help = || format!("move \"{key}\" into each branch");
        faults.add(|| schema.fault(&["anyOf"], format!("\"anyOf\" beside \"{key}\""), help()));
    }
}

pub fn unmergeable_all_of(schema: Subschema<'_>, faults: &mut Faults) {
    let branches = items(&schema["allOf"]);
    if branches.len() < 2 {
        return;
    }
    let nested = ["$ref", "anyOf", "allOf"]
        .into_iter()
        .find(|key| branches.iter().any(|it| it.get(key).is_some()));
    let what = match nested {
        Some(key) => format!("an \"allOf\" of several branches, one of which has \"{key}\""),
        None if conflict(schema.children().filter(|it| it.keyword() == "allOf").collect()) => {
            "an \"allOf\" whose branches conflict".to_owned()
        }
        None => return,
    };
    faults.add(|| schema.fault(&["allOf"], what, instead_of("allOf")));
}

/// Whether `schemas`, or their properties of one name, share no type or differ in `const`.
fn conflict(schemas: Vec<Subschema<'_>>) -> bool {
    let types = |it: &Subschema<'_>| it.types().filter_map(Types::named).reduce(Types::or);
    let mut constants = schemas.iter().filter_map(|it| it.value().get("const"));
    let first = constants.next();
    if schemas.iter().filter_map(types).fold(Types::ALL, Types::and) == Types::NONE
        || constants.any(|other| Some(other) != first)
    {
        return true;
    }
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for child in schemas.into_iter().flat_map(Subschema::children) {
        if let ("properties", Selector::Name(name)) = (child.keyword(), child.selector()) {
            by_name.entry(name).or_default().push(child);
        }
    }
    by_name.into_values().any(|same| same.len() > 1 && conflict(same))
}

pub fn invalid_as_2020_12(root: Subschema<'_>, faults: &mut Faults) {
    static META_SCHEMA: LazyLock<Validator> = LazyLock::new(|| {
        Validator::compile(&json!({ "$ref": "https://json-schema.org/draft/2020-12/schema" }))
            .expect("the bundled meta-schema is admitted")
    });
    let Err(violations) = META_SCHEMA.validate(root.value()) else { return };
    let mut places = HashSet::new();
    for violation in
        violations.iter().filter(|it| it.keyword() != "limit" && places.insert(it.path()))
    {
        let (path, message) = (violation.path(), violation.message());
        let help = if path.ends_with("/items") {
            "write a tuple with \"prefixItems\""
        } else {
            "write it as draft 2020-12 does, whatever \"$schema\" says"
        };
        let what = || format!("what is not valid in draft 2020-12: this {message}");
        faults.add(|| Fault::in_schema(path.to_owned(), what(), help));
    }
}
