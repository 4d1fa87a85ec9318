//! One pass over a catalog's files that gathers every error and warning.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use syn::Visibility;
use toolgate_core::printable::Printable;

use crate::admitted::Admitted;
use crate::diagnostic::{Diagnostic, Finding, Position, Rule, Severity};
use crate::emit::{Item, Refusal};
use crate::read::entry::Entry;
use crate::read::walk::{self, Input};
use crate::read::{Document, shape};
use crate::settings::Settings;
use crate::{bundle, idents, lint};

/// What [`Builder::inspect`](crate::Builder::inspect) found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inspection {
    /// The tools and bare schemas that passed, in the order of the files.
    pub admitted: Vec<Admitted>,
    /// The errors, warnings and notes, in the order of the files.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were looked at, in order.
    pub files: Vec<PathBuf>,
    /// Those of them that are a list with nothing in it.
    pub empty_lists: Vec<PathBuf>,
    /// The note on each built-in or free-text tool, whether or not notes are wanted.
    pub passed_over: Vec<Diagnostic>,
}

impl Inspection {
    /// Adds the diagnostics of further checks, each at its place in the order.
    #[doc(hidden)]
    pub fn insert(&mut self, diagnostics: Vec<Diagnostic>) {
        let order: HashMap<_, _> = self.files.iter().map(PathBuf::as_path).zip(0..).collect();
        self.diagnostics.extend(diagnostics);
        let file = |it: &Diagnostic| order.get(it.path()?).copied();
        self.diagnostics.sort_by_cached_key(|it| (file(it), it.position()));
    }
}

/// What a pass looks for besides the faults of each schema.
#[derive(Clone, Debug)]
pub(crate) struct Checks {
    pub warns: bool,
    /// The codes of the warnings and notes that are not wanted.
    pub allowed: Vec<String>,
    /// Whether a name need be unique only within its file.
    pub is_per_file: bool,
}

impl Checks {
    pub(crate) fn wants(&self, code: &str) -> bool {
        self.warns && !self.allowed.iter().any(|allowed| allowed == code)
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
    checks: &Checks,
    admit: impl FnOnce(&[Item]) -> Vec<Refusal>,
) -> Inspection {
    let documents: Vec<_> =
        walk::files(inputs).into_iter().map(|file| Document::of(&file?)).collect();
    let stems: Vec<_> = documents.iter().map(|it| it.as_ref().map_or("".into(), stem)).collect();

    let mut diagnostics = Vec::new();
    let (mut found, mut empty_lists) = (Vec::new(), Vec::new());
    for (file, document) in documents.iter().enumerate() {
        match document {
            Ok(document @ Document { source, root }) => {
                let entries = shape::entries(root, &stems[file]);
                if shape::is_empty_list(&entries) {
                    empty_lists.push(source.path.to_path_buf());
                }
                for entry in entries {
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
    let mut findings = duplicates(&found, checks.is_per_file);
    for Refusal { item, is_output, error } in admit(&items) {
        // What could not be bundled has a better explanation already.
        if unbundled[item].is_empty() {
            findings[item].push(entries[item].refused(is_output, &error));
        }
    }

    let (mut admitted, mut noted) = (Vec::new(), None);
    let outcomes = findings.into_iter().zip(unbundled);
    for ((found, item), (mut findings, unbundled)) in found.iter().zip(items).zip(outcomes) {
        if findings.is_empty() && unbundled.is_empty() {
            if checks.warns {
                // Generators write these by the hundred, so one for a file is enough.
                let is_noted =
                    |code: &str| code == Rule::NullDefault.code() && noted == Some(found.file);
                findings =
                    lint::entry(&found.entry, &item, &|it| checks.wants(it) && !is_noted(it));
                if findings.iter().any(|finding| matches!(finding.rule, Rule::NullDefault)) {
                    noted = Some(found.file);
                }
            }
            admitted.push(Admitted::new(item, &found.entry, &found.document.source));
        }
        let place = |finding: Finding| match found.entry.other_source(&finding) {
            // The other file gets that warning itself.
            Some(_) if finding.rule.severity() == Severity::Warning => None,
            other => Some(finding.in_source(other.unwrap_or(&found.document.source))),
        };
        let placed = findings.into_iter().filter_map(place).chain(unbundled);
        diagnostics.extend(placed.map(|diagnostic| (found.file, diagnostic)));
    }
    let all = diagnostics.iter().map(|(_, diagnostic)| diagnostic);
    let passed_over = all.filter(|it| it.code() == Rule::PassedOver.code()).cloned().collect();
    diagnostics.retain(|(_, diagnostic)| diagnostic.is_error() || checks.wants(diagnostic.code()));
    diagnostics.sort_by_key(|(file, diagnostic)| (*file, diagnostic.position()));
    let diagnostics = diagnostics.into_iter().map(|(_, it)| it).collect();
    let paths = documents
        .iter()
        .filter_map(|it| it.as_ref().map_or_else(Diagnostic::path, |it| Some(&it.source.path)));
    Inspection {
        admitted,
        diagnostics,
        files: paths.map(Path::to_owned).collect(),
        empty_lists,
        passed_over,
    }
}

fn stem(document: &Document) -> Cow<'_, str> {
    document.source.path.file_stem().unwrap_or_default().to_string_lossy()
}

/// For each entry, an error if an earlier one of its kind has the same name.
fn duplicates(found: &[Found<'_>], is_per_file: bool) -> Vec<Vec<Finding>> {
    let mut firsts = HashMap::new();
    let check = |(index, Found { file, entry, .. }): (usize, &Found<'_>)| {
        let key = (is_per_file.then_some(*file), entry.is_tool, entry.name.clone());
        let first = *firsts.entry(key).or_insert(index);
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
            "rename or remove one, or keep the files apart: build two catalogs, or check with --each",
        )
    } else {
        (
            format!("the schema {name} is already defined by {path}"),
            "rename one: a schema that has no name of its own is named after its file's stem",
        )
    };
    entry.at_name(Finding::new(Rule::DuplicateName, message, help))
}
