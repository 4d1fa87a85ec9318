//! Writes a schema again, followed by a copy of each subschema that it reaches in another.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ptr;

use toolgate_admission::{Dialect, Draft, Holds, Keyword, MAX_SCHEMA_BYTES, uri};
use toolgate_core::pointer::escape;
use toolgate_core::printable::Printable;
use toolgate_core::refusal::Code;

use super::library::{Library, RECURSIVE, Schema, is_reference};
use super::{Fault, MOST_GROWTH};
use crate::diagnostic::{Finding, Rule};
use crate::read::bundled::{Bundle, Imports};
use crate::read::json::{Node, quoted};
use crate::read::syntax::TrailingCommas;

/// The outermost schema with each dynamic anchor, on the way to some place. Copies have no
/// identifiers, so a dynamic reference is resolved here, and a target is copied once for each scope.
type Scope<'a> = BTreeMap<&'a str, &'a Node>;

const MOST_ANCHORS_COPIED: usize = 1_000_000;

type Written<'a, T = ()> = Result<T, Fault<'a>>;

struct Copier<'l, 'a> {
    library: &'l Library<'a>,
    own: &'l Schema<'a>,
    root_resource: usize,
    root_scope: Scope<'a>,
    /// The definitions to add, each with its name. The list grows as they are written.
    imports: Vec<(String, &'a Node, Scope<'a>)>,
    imported: HashMap<(*const Node, Vec<*const Node>), usize>,
    names: HashSet<String>,
    /// Whether any reference has led to another schema, or to this one by way of its file.
    has_left: bool,
    is_in_import: bool,
    anchors_copied: usize,
    pointer: String,
    text: String,
}

impl<'a> Library<'a> {
    /// The bundle of a schema that was added, or `None` if it refers to no other.
    /// Without `has_room`, one that would need a bundle is refused.
    pub fn bundle(&self, root: &'a Node, has_room: bool) -> Written<'a, Option<Bundle>> {
        let Some(root_resource) = self.resource_of(root) else { return Ok(None) };
        let own = &self.schemas[self.resources[root_resource].schema];
        let home = own.draft.dialect().definitions();
        // Admission will say what is wrong with such definitions.
        let is_map = |it: &Node| {
            it.is_object() || self.translates && it.is_array() && it.items().next().is_none()
        };
        if !own.may_leave || !root.given(home).is_none_or(is_map) {
            return Ok(None);
        }
        let taken = root.get(home).into_iter().flat_map(Node::members);
        let mut copier = Copier {
            library: self,
            own,
            root_resource,
            root_scope: Scope::new(),
            imports: Vec::new(),
            imported: HashMap::new(),
            names: taken.map(|(name, _)| name.to_owned()).collect(),
            has_left: false,
            is_in_import: false,
            anchors_copied: 0,
            pointer: String::new(),
            text: String::new(),
        };
        copier.root_scope = copier.entered(&Scope::new(), root_resource);
        copier.bundle(home, has_room)
    }
}

impl<'l, 'a> Copier<'l, 'a> {
    fn bundle(mut self, home: &str, has_room: bool) -> Written<'a, Option<Bundle>> {
        let (root, scope) = (self.own.root, self.root_scope.clone());
        // The definitions come last, so that more can follow them.
        self.text.push('{');
        self.keywords(root, self.root_resource, &scope, home)?;
        self.key(home);
        self.text.push('{');
        self.pointer = format!("/{home}");
        for (name, schema) in root.get(home).into_iter().flat_map(Node::members) {
            self.member(name, |this| this.schema(schema, &scope))?;
        }
        if !self.has_left {
            return Ok(None);
        }
        if !has_room {
            let message = format!(
                "the bare schemas of this build, each with copies of all that it refers to, \
                 are over {MOST_GROWTH} times the size of its files"
            );
            let help = "put schemas that refer to each other under `$defs` in one file";
            return Err(self.fault_at_root(Finding::new(Rule::Policy(Code::Limit), message, help)));
        }
        self.is_in_import = true;
        let mut imports = Vec::new();
        while let Some((name, schema, scope)) = self.imports.get(imports.len()).cloned() {
            self.member(&name, |this| this.schema(schema, &scope))?;
            let source = self.schema_of(schema).source.clone();
            imports.push((format!("/{home}/{name}"), source, schema.clone()));
        }
        self.text.push_str("}}");
        let parsed = Node::parse(&self.text, TrailingCommas::Refused);
        let value = parsed.map_err(|finding| self.fault_at_root(finding))?.to_value();
        Ok(Some(Bundle { text: self.text, value, imports: Imports(imports) }))
    }

    fn schema_of(&self, node: &Node) -> &'l Schema<'a> {
        let library = self.library;
        library
            .resource_of(node)
            .map_or(self.own, |it| &library.schemas[library.resources[it].schema])
    }

    fn entered(&mut self, outer: &Scope<'a>, resource: usize) -> Scope<'a> {
        let anchors = self.library.resources[resource].dynamic_anchors.iter();
        self.anchors_copied += anchors.len() + outer.len();
        anchors.copied().chain(outer.clone()).collect()
    }

    /// Writes what comes before the next member or item.
    fn comma(&mut self) {
        if !self.text.ends_with(['{', '[']) {
            self.text.push(',');
        }
    }

    fn key(&mut self, name: &str) {
        self.comma();
        self.text.extend([&quoted(name), ":"]);
    }

    fn member(&mut self, name: &str, write: impl FnOnce(&mut Self) -> Written<'a>) -> Written<'a> {
        self.key(name);
        self.below(&escape(name), write)
    }

    fn below(&mut self, step: &str, write: impl FnOnce(&mut Self) -> Written<'a>) -> Written<'a> {
        let length = self.pointer.len();
        self.pointer.extend(["/", step]);
        write(self)?;
        self.pointer.truncate(length);
        let message = if self.text.len() > MAX_SCHEMA_BYTES {
            format!("the bundle is over {} MiB of text", MAX_SCHEMA_BYTES >> 20)
        } else if self.anchors_copied > MOST_ANCHORS_COPIED {
            "the bundle's references pass through too many dynamic anchors".to_owned()
        } else {
            return Ok(());
        };
        Err(self.fault_at_root(Finding::new(Rule::Policy(Code::Limit), message, "split it")))
    }

    /// Writes a subschema, or whatever holds some. All else is written as it stands.
    fn schema(&mut self, node: &'a Node, scope: &Scope<'a>) -> Written<'a> {
        if node.is_array() {
            self.text.push('[');
            for (index, item) in node.items().enumerate() {
                self.comma();
                self.below(&index.to_string(), |this| this.schema(item, scope))?;
            }
            self.text.push(']');
        } else if node.is_object() {
            self.text.push('{');
            match self.library.resource_of(node) {
                Some(resource) if ptr::eq(self.library.resources[resource].root, node) => {
                    let scope = self.entered(scope, resource);
                    self.keywords(node, resource, &scope, "")?;
                }
                Some(resource) => self.keywords(node, resource, scope, "")?,
                None => {
                    for (name, value) in node.members() {
                        self.member(name, |this| this.schema(value, scope))?;
                    }
                }
            }
            self.text.push('}');
        } else {
            node.write(&mut self.text, &mut |_, _, _| {});
        }
        Ok(())
    }

    fn keywords(
        &mut self,
        node: &'a Node,
        resource: usize,
        scope: &Scope<'a>,
        later: &str,
    ) -> Written<'a> {
        let Schema { draft, root, .. } = *self.schema_of(node);
        let keeps_names = !self.is_in_import && resource == self.root_resource;
        for (keyword, value) in node.members().filter(|it| later.is_empty() || it.0 != later) {
            let holds = self.library.holds(node, keyword, draft);
            let is_name = [draft, self.own.draft].iter().any(|it| it.identifier() == keyword)
                || matches!(keyword, "$anchor" | "$dynamicAnchor" | "$recursiveAnchor");
            // What is used of a copy's definitions gets a copy of its own.
            let is_storage = holds == Holds::NamedSchemas
                && matches!(keyword, "$defs" | "definitions" | "components");
            let is_dialect = keyword == "$schema" && ptr::eq(root, node);
            if is_name && !keeps_names || self.is_in_import && (is_storage || is_dialect) {
                continue;
            }
            if draft != self.own.draft && !means_the_same(keyword, node, self.own.draft) {
                let message = format!(
                    "`{keyword}` has another meaning in the dialect of the schema that refers here"
                );
                return Err(self.fault(node, keyword, Code::MixedDialects, message, SAME_DIALECT));
            }
            let is_gemini =
                || keyword == "ref" && value.as_str().is_some_and(|it| it.starts_with("#/defs/"));
            if self.is_in_import && self.library.translates && is_gemini() {
                let message = "Gemini's `ref` cannot be followed from another file".to_owned();
                let help = "write `$ref` and `$defs`";
                return Err(self.fault(node, keyword, Code::UnresolvedReference, message, help));
            }
            if let Some(written) = value.as_str().filter(|_| is_reference(keyword, draft)) {
                let pointer = self.reference(node, keyword, written, resource, scope)?;
                let is_static = pointer.is_some() && node.get("$ref").is_none();
                self.key(if is_static { "$ref" } else { keyword });
                self.text.push_str(&quoted(pointer.as_deref().unwrap_or(written)));
            } else if matches!(holds, Holds::Schemas | Holds::NamedSchemas) {
                self.member(keyword, |this| this.schema(value, scope))?;
            } else {
                self.key(keyword);
                value.write(&mut self.text, &mut |_, _, _| {});
            }
        }
        Ok(())
    }

    /// What to write in place of a reference, if anything.
    fn reference(
        &mut self,
        node: &'a Node,
        keyword: &str,
        written: &str,
        resource: usize,
        scope: &Scope<'a>,
    ) -> Written<'a, Option<String>> {
        let (reference, fragment) = uri::split(written);
        if reference.is_empty() && !self.is_in_import && resource == self.root_resource {
            // Admission follows it, unless a definition that is added might catch it.
            let is_sound = self.library.follow(resource, written).is_ok();
            if is_sound || !fragment.starts_with('/') {
                return Ok(None);
            }
        }
        let refuse = |this: &Self, (code, problem, help)| {
            this.fault(
                node,
                keyword,
                code,
                format!("{} {problem}", Printable::quoted(written)),
                help,
            )
        };
        let followed = self.library.follow(resource, written).map_err(|miss| refuse(self, miss))?;
        let Some(mut target) = followed else { return Ok(None) };
        let anchor = if keyword == "$recursiveRef" { RECURSIVE } else { &fragment };
        let library = self.library;
        let resource_of = |node| library.resource_of(node).unwrap_or(resource);
        let anchors = &self.library.resources[resource_of(target)].dynamic_anchors;
        if keyword != "$ref" && anchors.iter().any(|it| it.0 == anchor && ptr::eq(it.1, target)) {
            target = scope.get(anchor).unwrap_or(&target);
        }
        let (home, scope) = (self.schema_of(target), self.entered(scope, resource_of(target)));
        if home.draft != self.own.draft && home.root.text("$schema").is_some() {
            return Err(refuse(self, (Code::MixedDialects, "is in another dialect", SAME_DIALECT)));
        }
        let is_own = ptr::eq(home, self.own);
        self.has_left |= !is_own || !library.is_internal(resource, reference);
        if is_own && scope.len() == self.root_scope.len() {
            return Ok(Some(uri::fragment(&self.library.pointer_of(target))));
        }
        let key = (ptr::from_ref(target), scope.values().map(|&it| ptr::from_ref(it)).collect());
        let index = *self.imported.entry(key).or_insert(self.imports.len());
        if index == self.imports.len() {
            let name = self.free_name(&fragment, home);
            self.imports.push((name, target, scope));
        }
        Ok(Some(format!("#/{}/{}", self.own.draft.dialect().definitions(), self.imports[index].0)))
    }

    /// The name that the definition or its file has, in characters that need no escape.
    fn free_name(&mut self, fragment: &str, home: &Schema<'_>) -> String {
        let stem = home.source.path.file_stem().unwrap_or_default().to_string_lossy();
        let last = fragment.rsplit('/').next().filter(|last| !last.is_empty());
        let is_odd = |it: char| !it.is_ascii_alphanumeric() && !"_-.".contains(it);
        let mut name = last.unwrap_or(&stem).replace(is_odd, "_");
        while !self.names.insert(name.clone()) {
            name = format!("{name}_{}", self.names.len());
        }
        name
    }

    fn fault(
        &self,
        node: &'a Node,
        keyword: &str,
        code: Code,
        message: String,
        help: &str,
    ) -> Fault<'a> {
        let label = node.get(keyword).unwrap_or(node).label.clone();
        Fault {
            source: self.schema_of(node).source,
            pointer: format!("{}/{keyword}", self.pointer).into(),
            finding: Finding::new(Rule::Policy(code), message, help).at(label),
        }
    }

    fn fault_at_root(&self, finding: Finding) -> Fault<'a> {
        let finding = finding.at(self.own.root.label.clone());
        Fault { source: self.own.source, pointer: Box::default(), finding }
    }
}

const SAME_DIALECT: &str = "give both files the same `$schema`";

/// Whether `other` reads this keyword of `schema` as 2020-12 does.
fn means_the_same(keyword: &str, schema: &Node, other: Draft) -> bool {
    let dialect = other.dialect();
    let has_effect =
        Keyword::constrains(keyword) || keyword == "format" || is_reference(keyword, other);
    !has_effect
        || Keyword::named(keyword)
            .is_some_and(|it| it.is_in(dialect) && it.is_in(Dialect::Draft2020))
            && !other.lacks(keyword)
            && (keyword == "$ref" || dialect == Dialect::Draft2020 || schema.get("$ref").is_none())
}
