//! One pass over a catalog's files that gathers every error and warning.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;
use syn::Visibility;
use toolgate_core::printable::Printable;

use crate::diagnostic::{Diagnostic, Finding, Position, Rule, Severity};
use crate::emit::{Item, Kind, Refusal, Schema};
use crate::read::entry::Entry;
use crate::read::walk::{self, Input};
use crate::read::{Document, shape};
use crate::settings::Settings;
use crate::{bundle, idents, lint};

/// What [`Builder::inspect`](crate::Builder::inspect) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inspection {
    /// The tools and bare schemas that passed, in the order of the files.
    pub admitted: Vec<Admitted>,
    /// The errors, warnings and notes, in the order of the files.
    pub diagnostics: Vec<Diagnostic>,
}

/// A tool or bare schema that passed admission.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Admitted {
    /// The tool's name, or the stem of the schema's file.
    pub name: String,
    /// The namespace that the tool stands in, in a request to the Responses API.
    pub namespace: Option<String>,
    /// Whether this is a tool.
    pub is_tool: bool,
    /// The tool's input schema, or the bare schema. It is bundled, but not translated.
    pub schema: Value,
    /// The tool's output schema.
    pub output: Option<Value>,
}

impl Admitted {
    fn new(item: Item, entry: &Entry<'_>) -> Self {
        let (is_tool, schema, output) = match item.kind {
            Kind::Tool { input, output } => {
                (true, input.into_written(), output.map(Schema::into_written))
            }
            Kind::Schema(schema) => (false, schema.into_written(), None),
        };
        let namespace = entry.namespace.map(str::to_owned);
        Self { name: item.name, namespace, is_tool, schema, output }
    }
}

/// An entry, with its file and that file's place in the order.
struct Found<'a> {
    file: usize,
    document: &'a Document,
    entry: Entry<'a>,
}

/// Reads `inputs` and hands all that they hold to `admit`, which returns what it refuses.
pub(crate) fn inspect(
    inputs: &[Input],
    settings: &Settings,
    lints: bool,
    admit: impl FnOnce(&[Item]) -> Vec<Refusal>,
) -> Inspection {
    let read = |path: std::path::PathBuf| Document::read(Path::new(""), &path);
    let documents: Vec<_> = walk::files(inputs).into_iter().map(|file| read(file?)).collect();
    let stems: Vec<_> = documents.iter().map(|it| it.as_ref().map_or("".into(), stem)).collect();

    let mut diagnostics = Vec::new();
    let mut found = Vec::new();
    for (file, document) in documents.iter().enumerate() {
        match document {
            Ok(document @ Document { source, root }) => {
                for entry in shape::entries(root, &stems[file]) {
                    match entry.and_then(|it| it.read_with(settings.translates)) {
                        Ok(entry) => found.push(Found { file, document, entry }),
                        Err(finding) => diagnostics.push((file, finding.in_source(source))),
                    }
                }
            }
            Err(diagnostic) => diagnostics.push((file, diagnostic.clone())),
        }
    }

    let mut unbundled = vec![Vec::new(); found.len()];
    if settings.bundles {
        let mut entries: Vec<_> = found.iter_mut().map(|it| (it.document, &mut it.entry)).collect();
        unbundled = bundle::all(&mut entries, settings.translates);
    }

    let entries: Vec<_> = found.iter().map(|found| &found.entry).collect();
    let to_item = |(entry, ident): (&&Entry<'_>, _)| {
        entry.to_item(
            ident,
            Visibility::Public(syn::token::Pub::default()),
            Vec::new(),
            settings.clone(),
        )
    };
    let items: Vec<_> = entries.iter().zip(idents::choose(&entries)).map(to_item).collect();
    let mut findings = duplicates(&found);
    for Refusal { item, is_output, error } in admit(&items) {
        // What could not be bundled has a better explanation already.
        if unbundled[item].is_empty() {
            findings[item].push(entries[item].refused(is_output, &error));
        }
    }

    let mut admitted = Vec::new();
    let outcomes = findings.into_iter().zip(unbundled);
    for ((found, item), (mut findings, unbundled)) in found.iter().zip(items).zip(outcomes) {
        if findings.is_empty() && unbundled.is_empty() {
            if lints {
                findings = lint::entry(&found.entry, &item);
            }
            admitted.push(Admitted::new(item, &found.entry));
        }
        let place = |finding: Finding| match found.entry.other_source(&finding) {
            // The other file gets that warning itself.
            Some(_) if finding.rule.severity() == Severity::Warning => None,
            other => Some(finding.in_source(other.unwrap_or(&found.document.source))),
        };
        let placed = findings.into_iter().filter_map(place).chain(unbundled);
        diagnostics.extend(placed.map(|diagnostic| (found.file, diagnostic)));
    }
    diagnostics.retain(|(_, diagnostic)| lints || diagnostic.is_error());
    diagnostics.sort_by_key(|(file, diagnostic)| (*file, diagnostic.position()));
    Inspection { admitted, diagnostics: diagnostics.into_iter().map(|(_, it)| it).collect() }
}

fn stem(document: &Document) -> Cow<'_, str> {
    document.source.path.file_stem().unwrap_or_default().to_string_lossy()
}

/// For each entry, an error if an earlier one of its kind has the same name.
fn duplicates(found: &[Found<'_>]) -> Vec<Vec<Finding>> {
    let mut firsts = HashMap::new();
    let check = |(index, Found { entry, .. }): (usize, &Found<'_>)| {
        let first = *firsts.entry((entry.is_tool, entry.name.clone())).or_insert(index);
        if first == index { Vec::new() } else { vec![duplicate(entry, &found[first])] }
    };
    found.iter().enumerate().map(check).collect()
}

fn duplicate(entry: &Entry<'_>, first: &Found<'_>) -> Finding {
    let name = Printable::quoted(&entry.name);
    let path = first.document.source.path.to_string_lossy();
    let path = Printable::new(&path, 1000);
    let (message, help) = if entry.is_tool {
        let Position { line, column } =
            first.document.source.position(first.entry.name_label.start);
        (
            format!("the tool {name} is already defined at {path}:{line}:{column}"),
            "rename or remove one, or build the two files as separate catalogs",
        )
    } else {
        (
            format!("the schema {name} is already defined by {path}"),
            "rename one: a schema that has no name of its own is named after its file's stem",
        )
    };
    entry.at_name(Finding::new(Rule::DuplicateName, message, help))
}
