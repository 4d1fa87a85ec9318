//! Checks of `$ref`, and where it leads.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::{mem, ptr};

use serde_json::Value;
use toolgate_admission::{Resolved, uri};
use toolgate_core::printable::Printable;

use super::faults::Faults;
use super::objects::required;
use super::subschemas::{Outline, Selector, Subschema, members};

/// Follows the references of one schema.
pub struct Links<'a> {
    outline: &'a Outline<'a>,
    by_address: OnceCell<HashMap<*const Value, usize>>,
    has_resources: OnceCell<bool>,
    /// Costs as much as admission, so it is only for what a pointer from the root cannot tell.
    resolved: OnceCell<Option<Resolved<'a>>>,
}

impl<'a> Links<'a> {
    pub fn new(outline: &'a Outline<'a>) -> Self {
        let (by_address, has_resources, resolved) = Default::default();
        Self { outline, by_address, has_resources, resolved }
    }

    pub fn target(&self, schema: Subschema<'a>) -> Option<Subschema<'a>> {
        let (resource, fragment) = uri::split(schema.value()[reference_key(schema)?].as_str()?);
        let root = self.outline.root().value();
        let has_resources = || self.outline.iter().skip(1).any(|it| it.has("$id"));
        let by_pointer = || root.pointer(&fragment).filter(|_| resource.is_empty());
        let by_resolver = || {
            let resolved = self.resolved.get_or_init(|| Resolved::of(root).ok()).as_ref()?;
            let target = resolved.targets(resolved.number_of(schema.value())?).next()??;
            Some(resolved.written(target))
        };
        let target = if *self.has_resources.get_or_init(has_resources) {
            by_resolver().or_else(by_pointer)
        } else {
            by_pointer().or_else(by_resolver)
        };
        self.subschema(target?)
    }

    /// The subschema that `value` is.
    pub fn subschema(&self, value: &Value) -> Option<Subschema<'a>> {
        let addresses =
            || self.outline.iter().map(|it| (ptr::from_ref(it.value()), it.id)).collect();
        let id = self.by_address.get_or_init(addresses).get(&ptr::from_ref(value))?;
        Some(self.outline.get(*id))
    }
}

fn reference_key(schema: Subschema<'_>) -> Option<&'static str> {
    ["$ref", "$dynamicRef", "ref"].into_iter().find(|key| schema[key].is_string())
}

pub fn external(schema: Subschema<'_>, faults: &mut Faults) {
    if schema["$ref"].as_str().is_some_and(|reference| !reference.starts_with('#')) {
        let help = "put the schema under \"$defs\", and refer to it as \"#/$defs/NAME\"";
        faults.add(|| schema.fault(&["$ref"], "a \"$ref\" to another resource", help));
    }
}

pub fn nested_id(schema: Subschema<'_>, faults: &mut Faults) {
    if schema.has("$id") && schema.parent().is_some() {
        let help = "remove it, and refer to the schema by a JSON Pointer";
        faults.add(|| schema.fault(&["$id"], "\"$id\" below the root", help));
    }
}

pub fn siblings(schema: Subschema<'_>, faults: &mut Faults) {
    if !schema.has("$ref") {
        return;
    }
    let is_of_document = |key| matches!(key, "$schema" | "$id" | "$defs" | "definitions");
    let mut keys = members(schema.value()).map(|(key, _)| key);
    if let Some(key) = keys.find(|&key| key != "$ref" && !(schema.id == 0 && is_of_document(key))) {
        let what = || format!("{} beside \"$ref\"", Printable::quoted(key));
        let help = "move it into the definition, or put a copy of the definition here";
        faults.add(|| schema.fault(&[key], what(), help));
    }
}

pub fn recursion(root: Subschema<'_>, faults: &mut Faults) {
    let help = "write the levels out, to the depth that you need";
    loops(
        root.outline,
        |schema| schema.children().filter(|it| !it.is_definition()).collect(),
        &mut |it, key| {
            faults.add(|| it.fault(&[key], "a recursive schema", help));
        },
    );
}

pub fn endless_recursion(root: Subschema<'_>, faults: &mut Faults) {
    let what =
        "a loop of references that passes no optional property and no array that may be empty";
    let help = "make a property on the loop optional";
    loops(root.outline, unavoidable_children, &mut |it, key| {
        faults.add(|| it.fault(&[key], what, help));
    });
}

fn unavoidable_children(schema: Subschema<'_>) -> Vec<Subschema<'_>> {
    let required: HashSet<_> = required(schema).collect();
    let has_items = || schema["minItems"].as_f64().is_some_and(|least| least > 0.0);
    let is_unavoidable = |child: &Subschema<'_>| match (child.keyword(), child.selector()) {
        ("properties", Selector::Name(name)) => required.contains(name),
        ("items" | "prefixItems", _) => has_items(),
        (keyword, _) => matches!(keyword, "allOf" | "anyOf" | "any_of" | "oneOf"),
    };
    schema.children().filter(is_unavoidable).collect()
}

/// Finds the references that close a loop, on a walk that also goes down to the `children`.
fn loops<'a>(
    outline: &'a Outline<'a>,
    children: fn(Subschema<'a>) -> Vec<Subschema<'a>>,
    found: &mut dyn FnMut(Subschema<'a>, &str),
) {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        New,
        Open,
        Done,
    }
    enum Task<'a> {
        /// With the last reference on the way to it.
        Enter(Subschema<'a>, Subschema<'a>),
        Leave(usize),
    }
    let links = Links::new(outline);
    let mut marks = vec![Mark::New; outline.iter().len()];
    let mut is_reported = vec![false; marks.len()];
    // A stack of our own lets a chain of references be of any length.
    let targets = outline.iter().filter_map(|it| Some(Task::Enter(links.target(it)?, it)));
    let mut tasks: Vec<_> = targets.collect();
    tasks.reverse();
    while let Some(task) = tasks.pop() {
        match task {
            Task::Leave(id) => marks[id] = Mark::Done,
            Task::Enter(schema, reference) if marks[schema.id] == Mark::New => {
                marks[schema.id] = Mark::Open;
                tasks.push(Task::Leave(schema.id));
                tasks.extend(children(schema).into_iter().map(|it| Task::Enter(it, reference)));
                tasks.extend(links.target(schema).map(|target| Task::Enter(target, schema)));
            }
            Task::Enter(schema, reference) => {
                if marks[schema.id] == Mark::Open
                    && !mem::replace(&mut is_reported[reference.id], true)
                {
                    found(reference, reference_key(reference).unwrap_or_default());
                }
            }
        }
    }
}
