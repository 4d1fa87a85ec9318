//! Pairs the tools of two catalogs, and compares what stands beside their schemas.

use std::collections::BTreeSet;

use bumpalo::Bump;
use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value};
use toolgate_codegen::{Admitted, Diagnostic, Inspection};
use toolgate_core::pointer;
use toolgate_core::printable::Printable;

use super::change::{Change, Finding, Side, Tool, Verdict};
use super::schemas::Comparer;
use super::{Options, wording};

pub fn compare<'a>(old: &'a Inspection, new: &'a Inspection, options: Options) -> Vec<Change<'a>> {
    let patterns = Bump::new();
    let mut comparer = Comparer::new(&patterns, options);
    let mut changes = Vec::new();
    for (old, new) in pairs(&old.admitted, &new.admitted) {
        let Some(tool) = new.or(old) else { continue };
        let name = tool.namespace.iter().chain([&tool.name]).cloned().collect::<Vec<_>>().join(".");
        let mut add = |side, findings: Vec<Finding>| {
            let change =
                |finding| Change { name: name.clone(), side, finding, tool: Tool::Admitted(tool) };
            changes.extend(findings.into_iter().map(change));
        };
        let noun = if tool.is_tool { "tool" } else { "schema" };
        let whole = |verdict, verb| vec![Finding::new(verdict, format!("the {noun} was {verb}"))];
        match (old, new) {
            (Some(old), Some(new)) => add(Side::Tool, fields(&old.fields(), &new.fields())),
            (None, _) => add(Side::Tool, whole(Verdict::Compatible, "added")),
            (_, None) => add(Side::Tool, whole(Verdict::Breaking, "removed")),
        }
        let Some(new) = new else { continue };
        if let Some(old) = old {
            add(Side::Input, comparer.compare(&old.schema, &new.schema, Side::Input, new.is_tool));
            add(Side::Output, comparer.outputs(old.output.as_ref(), new.output.as_ref()));
        } else {
            add(Side::Input, comparer.admit(&new.schema));
            add(Side::Output, new.output.iter().flat_map(|it| comparer.admit(it)).collect());
        }
    }
    changes.extend(only_in(&old.passed_over, &new.passed_over, Verdict::Breaking, "removed"));
    changes.extend(only_in(&new.passed_over, &old.passed_over, Verdict::Compatible, "added"));
    changes
}

/// A change for each tool without a schema that is among `own` and not among the `others`.
fn only_in<'a>(
    own: &'a [Diagnostic],
    others: &'a [Diagnostic],
    verdict: Verdict,
    verb: &str,
) -> Vec<Change<'a>> {
    // Bedrock's mark for its cache stands among the tools, but is none.
    let mut seen: HashSet<_> =
        others.iter().filter_map(Diagnostic::name).chain(["cachePoint"]).collect();
    let change = |note: &'a Diagnostic| {
        let name = note.name().filter(|&name| seen.insert(name))?.to_owned();
        let finding = Finding::new(verdict, format!("the tool was {verb}"));
        Some(Change { name, side: Side::Tool, finding, tool: Tool::WithoutSchema(note) })
    };
    own.iter().filter_map(change).collect()
}

type Pair<'a> = (Option<&'a Admitted>, Option<&'a Admitted>);

fn pairs<'a>(old: &'a [Admitted], new: &'a [Admitted]) -> Vec<Pair<'a>> {
    // A lone schema is named after its file, which says nothing.
    if let ([old], [new]) = (old, new)
        && !(old.is_tool || new.is_tool)
    {
        return vec![(Some(old), Some(new))];
    }
    let key = |it: &'a Admitted| (it.is_tool, it.namespace.as_deref(), it.name.as_str());
    let later: HashMap<_, _> = new.iter().map(|it| (key(it), it)).collect();
    let earlier: HashSet<_> = old.iter().map(key).collect();
    let added = new.iter().filter(|it| !earlier.contains(&key(it))).map(|it| (None, Some(it)));
    old.iter().map(|it| (Some(it), later.get(&key(it)).copied())).chain(added).collect()
}

/// The changes to what a model or a client is told about a tool.
fn fields(old: &Map<String, Value>, new: &Map<String, Value>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut compare = |what: &str, field: &str, old: Option<&Value>, new: Option<&Value>| {
        let [old, new] = [old, new].map(|it| it.filter(|it| !it.is_null()));
        if old != new {
            let finding = Finding::new(Verdict::Compatible, wording::changed(what, old, new));
            findings
                .push(Finding { written_at: format!("/{}", pointer::escape(field)), ..finding });
        }
    };
    let hints = [old, new].map(|it| it.get("annotations").and_then(Value::as_object));
    for field in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        // The name pairs the tools, and the type is how one API spells a tool.
        let is_left_out = matches!(field.as_str(), "name" | "type")
            || field == "annotations" && hints.iter().any(Option::is_some);
        if !is_left_out {
            compare(&Printable::new(field, 100).to_string(), field, old.get(field), new.get(field));
        }
    }
    let [old, new] = hints;
    for hint in old.into_iter().chain(new).flat_map(Map::keys).collect::<BTreeSet<_>>() {
        let [old, new] = [old, new].map(|it| it?.get(hint));
        compare(&format!("annotation {}", Printable::new(hint, 100)), "annotations", old, new);
    }
    findings
}
