//! What the APIs count, in a schema or over a request.

use std::iter::successors;

use serde_json::Value;

use super::Tool;
use super::faults::Faults;
use super::objects::optional;
use super::subschemas::{Selector, Subschema, items};

/// Holds the sum of `count` over a schema's subschemas to `most`.
pub fn limit(
    most: usize,
    noun: &str,
    count: fn(Subschema<'_>) -> usize,
    root: Subschema<'_>,
    faults: &mut Faults,
) {
    let total: usize = root.outline.iter().map(count).sum();
    if total > most {
        let what = format!("more than {most} {noun} in a schema, and there are {total}");
        faults.add(|| root.fault(&[], what, "make the schema smaller, or split the tool"));
    }
}

pub fn properties(schema: Subschema<'_>) -> usize {
    usize::from(schema.keyword() == "properties")
}

pub fn enum_values(schema: Subschema<'_>) -> usize {
    items(&schema["enum"]).len()
}

/// The characters of its own name, and of its `enum` and `const`.
pub fn characters(schema: Subschema<'_>) -> usize {
    let name = if let Selector::Name(name) = schema.selector() { name.chars().count() } else { 0 };
    name + characters_of(items(&schema["enum"]).iter().chain([&schema["const"]]))
}

fn characters_of<'a>(values: impl Iterator<Item = &'a Value>) -> usize {
    values.filter_map(Value::as_str).map(|text| text.chars().count()).sum()
}

pub fn long_enum(many: usize, most: usize, schema: Subschema<'_>, faults: &mut Faults) {
    let values = items(&schema["enum"]);
    if values.len() > many && characters_of(values.iter()) > most {
        let what = format!("more than {most} characters in an \"enum\" of over {many} values");
        faults.add(|| schema.fault(&["enum"], what, "shorten the values, or take any string"));
    }
}

/// Points at each object that is the first on its way to be too deep.
pub fn depth(most: usize, schema: Subschema<'_>, faults: &mut Faults) {
    let is_level = |it: &Subschema<'_>| it.has_type("object");
    let around = successors(Some(schema), |it| it.parent().filter(|_| !it.is_definition()));
    if is_level(&schema) && around.filter(is_level).count() == most + 1 {
        let what = || format!("objects nested more than {most} levels deep");
        faults.add(|| schema.fault(&[], what(), "flatten the schema"));
    }
}

pub fn tools(tool: &Tool<'_>) -> usize {
    usize::from(tool.entry.is_tool)
}

pub fn optional_parameters(tool: &Tool<'_>) -> usize {
    tool.outline.iter().map(|schema| optional(schema).count()).sum()
}

pub fn union_parameters(tool: &Tool<'_>) -> usize {
    tool.outline.iter().filter(|schema| schema.has("anyOf") || schema["type"].is_array()).count()
}
