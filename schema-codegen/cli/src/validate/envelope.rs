//! Noticing a logged request or message that was given in place of a tool's arguments.
//!
//! Most schemas allow unknown properties, so the envelope would be valid whatever the call holds.

use std::collections::HashSet;

use memchr::memmem::Finder;
use serde_json::Value;
use serde_json::value::RawValue;

use super::calls;
use super::raw::Object;

/// Envelopes have these, but so do the arguments of a great many tools.
const COMMONPLACE: [&str; 3] = ["id", "name", "type"];

pub struct Guard {
    declared: HashSet<String>,
    /// Every call has this key, perhaps within a string, so most arguments are cleared at a glance.
    name: Finder<'static>,
}

impl Guard {
    pub fn new(schema: &Value) -> Self {
        let mut declared = declared(schema);
        declared.retain(|key| !COMMONPLACE.contains(&key.as_str()));
        Self { declared, name: Finder::new(br#""name"#) }
    }

    /// Whether `text` holds a tool call, and has no key that the schema declares.
    pub fn is_envelope(&self, text: &[u8]) -> bool {
        if self.name.find(text).is_none() {
            return false;
        }
        let Ok(document) = serde_json::from_slice::<&RawValue>(text) else { return false };
        let is_declared = |top: Object<'_>| top.members().any(|it| self.declared.contains(it.0));
        if Object::of(document).is_some_and(is_declared) {
            return false;
        }
        let mut has_call = false;
        calls::find(document, &mut |_| has_call = true);
        has_call
    }
}

/// The properties that `root` and the subschemas which apply beside it name.
fn declared(root: &Value) -> HashSet<String> {
    let (mut pending, mut seen, mut names) = (vec![root], HashSet::new(), HashSet::new());
    while let Some(schema) = pending.pop() {
        if !seen.insert(std::ptr::from_ref(schema)) {
            continue;
        }
        let list = |keyword| schema[keyword].as_array().into_iter().flatten();
        let map = |keyword| schema[keyword].as_object().into_iter().flatten();
        names.extend(map("properties").map(|(name, _)| name.clone()));
        names.extend(list("required").filter_map(Value::as_str).map(str::to_owned));
        pending.extend(["allOf", "anyOf", "oneOf"].into_iter().flat_map(list));
        pending.extend(["if", "then", "else"].into_iter().filter_map(|it| schema.get(it)));
        pending.extend(map("dependentSchemas").chain(map("dependencies")).map(|(_, it)| it));
        if let Some(reference) = schema["$ref"].as_str().or(schema["$dynamicRef"].as_str()) {
            match reference.strip_prefix('#').and_then(|pointer| root.pointer(pointer)) {
                Some(target) => pending.push(target),
                // It leads to an anchor or an identifier, which any subschema may have.
                None => return names_anywhere(root),
            }
        }
    }
    names
}

fn names_anywhere(value: &Value) -> HashSet<String> {
    let (mut pending, mut names) = (vec![value], HashSet::new());
    while let Some(value) = pending.pop() {
        names.extend(value["properties"].as_object().into_iter().flatten().map(|it| it.0.clone()));
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(value.as_object().into_iter().flatten().map(|(_, child)| child));
    }
    names
}
