//! The subschemas of a build's files, and the paths, identifiers and anchors that name them.

use std::collections::HashMap;
use std::ptr;

use toolgate_admission::{Dialect, Draft, Holds, uri};
use toolgate_core::pointer::escape;
use toolgate_core::refusal::Code;

use crate::diagnostic::Source;
use crate::read::Document;
use crate::read::json::Node;

/// The name under which `"$recursiveAnchor": true` counts as a dynamic anchor.
pub(super) const RECURSIVE: &str = "";

#[derive(Default)]
pub(super) struct Library<'a> {
    pub translates: bool,
    /// The size of all the files.
    pub bytes: usize,
    files: HashMap<String, &'a Node>,
    pub schemas: Vec<Schema<'a>>,
    pub resources: Vec<Resource<'a>>,
    /// Each subschema, by its address.
    positions: HashMap<*const Node, Position<'a>>,
    /// The resources that declare each URI.
    declared: HashMap<String, Vec<usize>>,
    /// The same within one schema, where `usize::MAX` stands for several.
    declared_in: HashMap<(usize, String), usize>,
    /// The roots by their identifiers as written, which may be relative.
    named: HashMap<&'a str, Vec<usize>>,
}

struct Position<'a> {
    resource: usize,
    /// The subschema around it, and the pointer from there.
    parent: Option<(&'a Node, String)>,
}

/// A bare schema, or one of a tool's.
pub(super) struct Schema<'a> {
    pub source: &'a Source,
    file_uri: String,
    pub root: &'a Node,
    pub draft: Draft,
    /// Whether a reference in it has a URI before its fragment.
    pub may_leave: bool,
}

pub(super) struct Resource<'a> {
    pub schema: usize,
    pub root: &'a Node,
    uri: String,
    /// `None` for an anchor that stands at two places.
    anchors: HashMap<String, Option<&'a Node>>,
    pub dynamic_anchors: Vec<(&'a str, &'a Node)>,
}

/// Why a reference has no target: a code, the end of a sentence, and the help.
pub(super) type Miss = (Code, &'static str, &'static str);

const AMBIGUOUS: Miss =
    (Code::DuplicateIdentifier, "identifies more than one schema", "rename or remove all but one");

impl<'a> Library<'a> {
    pub fn new(translates: bool) -> Self {
        Self { translates, ..Self::default() }
    }

    /// Takes in a schema that stands in `document`.
    pub fn add(&mut self, document: &'a Document, root: &'a Node) {
        let file_uri = uri::of_file(&document.source.path);
        if self.files.insert(file_uri.clone(), &document.root).is_none() {
            self.bytes += document.source.text.len();
        }
        let draft = root.text("$schema").and_then(Draft::named).unwrap_or(Draft::V2020);
        let source = &document.source;
        self.schemas.push(Schema { source, file_uri, root, draft, may_leave: false });
        self.survey(root, None);
    }

    fn survey(&mut self, node: &'a Node, parent: Option<(&'a Node, String)>) {
        if !node.is_object() && !node.is_bool() {
            return;
        }
        let schema = self.schemas.len() - 1;
        let outer = parent.as_ref().and_then(|(parent, _)| self.resource_of(parent));
        let Schema { draft, file_uri, .. } = &self.schemas[schema];
        let (draft, is_draft7) = (*draft, draft.dialect() == Dialect::Draft7);
        let written = (node.text(draft.identifier()))
            .filter(|_| !(is_draft7 && outer.is_some() && node.get("$ref").is_some()));
        let (reference, anchor) = uri::split(written.unwrap_or_default());
        let base = outer.map_or(file_uri, |outer| &self.resources[outer].uri);
        let declared = (!reference.is_empty()).then(|| uri::resolve(base, reference)).flatten();
        let declared = declared.filter(|uri| uri.len() <= uri::LONGEST);
        let resource = match (outer, declared) {
            (Some(outer), None) => outer,
            (Some(outer), Some(uri)) if uri == *base && !anchor.is_empty() => outer,
            (_, declared) => self.add_resource(node, declared),
        };
        if outer.is_none() && !reference.is_empty() {
            self.named.entry(reference).or_default().push(resource);
        }
        self.positions.insert(node, Position { resource, parent });

        let Resource { anchors, dynamic_anchors, root, .. } = &mut self.resources[resource];
        let [plain, dynamic] =
            ["$anchor", "$dynamicAnchor"].map(|it| node.text(it).filter(|_| !is_draft7));
        for name in
            [plain, dynamic, Some(&*anchor)].into_iter().flatten().filter(|it| !it.is_empty())
        {
            let known = anchors.entry(name.to_owned()).or_insert(Some(node));
            *known = known.filter(|known| ptr::eq(*known, node));
        }
        let is_recursive = draft == Draft::V2019
            && ptr::eq(*root, node)
            && node.get("$recursiveAnchor").is_some_and(|it| it.to_value() == true);
        dynamic_anchors.extend(dynamic.or(is_recursive.then_some(RECURSIVE)).map(|it| (it, node)));

        for (keyword, value) in node.members() {
            let leaves = || value.as_str().is_some_and(|it| !uri::split(it).0.is_empty());
            self.schemas[schema].may_leave |= is_reference(keyword, draft) && leaves();
            let inner = if keyword == "components" { "/schemas" } else { "" };
            let Some(holder) = value.at(inner) else { continue };
            let holds = self.holds(node, keyword, draft);
            let mut visit = |child, step: &str| {
                self.survey(child, Some((node, format!("/{keyword}{inner}{step}"))));
            };
            match holds {
                Holds::Schemas => {
                    visit(holder, "");
                    holder
                        .items()
                        .zip(0..)
                        .for_each(|(item, index)| visit(item, &format!("/{index}")));
                }
                Holds::NamedSchemas => {
                    holder
                        .members()
                        .for_each(|(name, it)| visit(it, &format!("/{}", escape(name))));
                }
                Holds::NamedData | Holds::Data => {}
            }
        }
    }

    fn add_resource(&mut self, root: &'a Node, declared: Option<String>) -> usize {
        let (schema, resource) = (self.schemas.len() - 1, self.resources.len());
        if let Some(uri) = &declared {
            self.declared.entry(uri.clone()).or_default().push(resource);
            let first = self.declared_in.entry((schema, uri.clone())).or_insert(resource);
            if *first != resource {
                *first = usize::MAX;
            }
        }
        let uri = declared.unwrap_or_else(|| self.schemas[schema].file_uri.clone());
        let (anchors, dynamic_anchors) = Default::default();
        self.resources.push(Resource { schema, root, uri, anchors, dynamic_anchors });
        resource
    }

    /// What stands under a `keyword` of `schema`, once any translation is done.
    pub fn holds(&self, schema: &Node, keyword: &str, draft: Draft) -> Holds {
        let has_tuple = || schema.get("items").is_some_and(Node::is_array);
        match keyword {
            "$defs" | "components" if self.translates => Holds::NamedSchemas,
            "additionalItems" if self.translates && has_tuple() => Holds::Schemas,
            "any_of" | "additional_properties" if self.translates => Holds::Schemas,
            _ => Holds::under(keyword, draft.dialect()),
        }
    }

    /// The resource that `node` is a subschema of.
    pub fn resource_of(&self, node: &Node) -> Option<usize> {
        self.positions.get(&ptr::from_ref(node)).map(|position| position.resource)
    }

    /// The JSON Pointer of a subschema within its schema.
    pub fn pointer_of(&self, node: &Node) -> String {
        match &self.positions[&ptr::from_ref(node)].parent {
            Some((parent, steps)) => self.pointer_of(parent) + steps,
            None => String::new(),
        }
    }

    /// The subschema that `written` refers to from a resource, or `None` for a meta-schema.
    pub fn follow(&self, from: usize, written: &str) -> Result<Option<&'a Node>, Miss> {
        let (reference, fragment) = uri::split(written);
        let Some(start) = self.start(from, reference)? else { return Ok(None) };
        let target = if fragment.is_empty() || fragment.starts_with('/') {
            let help = "add the definition, or correct the pointer";
            start.at(&fragment).ok_or((Code::UnresolvedReference, "points at nothing", help))?
        } else {
            let anchors = self.resource_of(start).map(|resource| &self.resources[resource].anchors);
            let help = "add the anchor, or write a pointer that starts with `#/`";
            let missing = (Code::UnresolvedReference, "names an anchor that no schema has", help);
            anchors.and_then(|it| it.get(&*fragment)).ok_or(missing)?.ok_or(AMBIGUOUS)?
        };
        let help = "move the target among the definitions of a schema, and refer to it there";
        let in_data =
            (Code::ReferenceTarget, "points at a place that is not a schema position", help);
        self.resource_of(target).map(|_| Some(target)).ok_or(in_data)
    }

    /// Whether a `reference` without a fragment needs nothing but the schema that it stands in.
    pub fn is_internal(&self, from: usize, reference: &str) -> bool {
        let Resource { schema, uri: base, .. } = &self.resources[from];
        let is_declared = |uri| self.declared_in.contains_key(&(*schema, uri));
        reference.is_empty() || uri::resolve(base, reference).is_some_and(is_declared)
    }

    /// The resource or the file that a `reference` without a fragment names.
    fn start(&self, from: usize, reference: &str) -> Result<Option<&'a Node>, Miss> {
        let Resource { schema, root, uri: base, .. } = &self.resources[from];
        if reference.is_empty() {
            return Ok(Some(root));
        }
        let resolved = uri::resolve(base, reference).unwrap_or_default();
        if uri::is_reserved(&resolved) {
            return Ok(None);
        }
        if let Some(&own) = self.declared_in.get(&(*schema, resolved.clone())) {
            return self.resources.get(own).map(|it| Some(it.root)).ok_or(AMBIGUOUS);
        }
        // An `$id` changes the base, but whoever writes a sibling's name still means the file.
        let by_path = uri::resolve(&self.schemas[*schema].file_uri, reference);
        let file = self.files.get(&resolved).or_else(|| self.files.get(&by_path?));
        // Likewise a relative `$id`, from whichever directory.
        let by_name = || self.named.get(reference).filter(|_| file.is_none());
        let takes_another_path = |resource: usize| {
            self.files.contains_key(&resolved)
                && self.schemas[self.resources[resource].schema].file_uri != resolved
        };
        match (self.declared.get(&resolved).or_else(by_name).map(Vec::as_slice), file) {
            (Some(&[only]), _) if !takes_another_path(only) => Ok(Some(self.resources[only].root)),
            (Some(_), _) => Err(AMBIGUOUS),
            (None, Some(file)) => Ok(Some(file)),
            (None, None) => Err((
                Code::UnresolvedReference,
                "is neither the path nor the `$id` of a schema among the files that were given",
                "no other file is ever read: give the build that file too, or correct the reference",
            )),
        }
    }
}

pub(super) fn is_reference(keyword: &str, draft: Draft) -> bool {
    matches!(
        (keyword, draft),
        ("$ref", _) | ("$dynamicRef", Draft::V2020) | ("$recursiveRef", Draft::V2019)
    )
}
