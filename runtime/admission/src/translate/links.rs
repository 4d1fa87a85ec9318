//! Identifiers, references, and the containers of definitions that the dialect does not have.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value};
use toolgate_core::pointer::escape;
use toolgate_core::printable::Printable;
use toolgate_core::refusal::{BuildError, Code};

use super::moves::{Moves, Place};
use super::walk::{Edits, Outcome, Scope, Walk};
use crate::bounds::check_bounds;
use crate::dialect::Dialect;
use crate::document::Step;
use crate::uri::{self, NAMELESS};

/// The dynamic anchor that stands for `"$recursiveAnchor": true`.
const RECURSIVE_ANCHOR: &str = "recursive-anchor-of-2019-09";

/// What a walk has met.
#[derive(Default)]
pub(super) struct Links<'s> {
    /// The root comes first.
    resources: Vec<Resource<'s>>,
    /// For each URI, and each draft-07 anchor in it: the resource, and how often it is declared.
    declared: HashMap<String, (usize, usize)>,
    /// What each `$id` below the root declares.
    by_place: HashMap<Place, String>,
    referred: HashSet<String>,
    mentions: OnceCell<Mentions>,
}

struct Resource<'s> {
    /// Empty for a root without an identifier.
    uri: String,
    place: Place,
    keywords: &'s Map<String, Value>,
}

/// What stands anywhere in the document, data included.
#[derive(Default)]
pub(super) struct Mentions {
    pub unevaluated_items: bool,
    /// For each of [`CONTAINERS`], whether a reference leads through it.
    containers: [bool; 3],
}

/// A keyword that stores schemas, the pointer to them, and the sentence for moving them.
const CONTAINERS: [(&str, &str, &str); 3] = [
    ("$defs", "/$defs/", "`$defs` was read as `definitions`"),
    ("components", "/components/schemas/", "`components/schemas` was read as definitions"),
    ("defs", "/defs/", "`defs` was read as definitions"),
];

impl Mentions {
    fn add(&mut self, value: &Value) {
        value.as_array().into_iter().flatten().for_each(|item| self.add(item));
        for (name, value) in value.as_object().into_iter().flatten() {
            self.unevaluated_items |= name == "unevaluatedItems";
            if let ("$ref" | "$dynamicRef" | "ref", Value::String(reference)) = (&**name, value) {
                let (_, fragment) = uri::split(reference);
                for (is_used, (container, pointer, _)) in self.containers.iter_mut().zip(CONTAINERS)
                {
                    // Only Gemini has `defs`, and it has no other container.
                    *is_used |=
                        (container == "defs") == (name == "ref") && fragment.contains(pointer);
                }
            }
            self.add(value);
        }
    }
}

impl Links<'_> {
    pub fn need_second_walk(&self, moves: &Moves) -> bool {
        moves.len() > 0 || self.declared.values().any(|&(_, count)| count > 1)
    }

    pub fn starts_resource(&self, scope: Scope) -> bool {
        self.resources[scope.resource].place == scope.place
    }

    fn base(&self, resource: usize) -> &str {
        self.resources
            .get(resource)
            .map(|it| &*it.uri)
            .filter(|it| !it.is_empty())
            .unwrap_or(NAMELESS)
    }
}

impl<'s> Walk<'s> {
    pub(super) fn mentions(&self) -> &Mentions {
        self.links.mentions.get_or_init(|| {
            let mut mentions = Mentions::default();
            if check_bounds(self.root.into()).is_ok() {
                mentions.add(self.root);
            }
            mentions
        })
    }

    /// Starts a resource if the subschema is the root or has an identifier.
    pub(super) fn enter_resource(&mut self, edits: &mut Edits<'s>) -> Result<(), BuildError> {
        let (place, is_draft7) = (edits.scope.place, self.draft.dialect() == Dialect::Draft7);
        let written = (edits.written.get(self.draft.identifier()).and_then(Value::as_str))
            .filter(|_| !(is_draft7 && place > 0 && edits.given("$ref").is_some()));
        let Some(written) = written else {
            if place == 0 {
                self.links.resources.push(Resource {
                    uri: String::new(),
                    place,
                    keywords: edits.written,
                });
            }
            return Ok(());
        };
        let (reference, anchor) = uri::split(written);
        let base = self.links.base(edits.scope.resource);
        let uri = uri::resolve(base, reference).unwrap_or_default();
        if uri.len() > uri::LONGEST {
            return Err(uri::too_long(self.keyword_pointer(self.draft.identifier())));
        }
        let is_anchor =
            is_draft7 && place > 0 && uri == base && (reference.is_empty() || !anchor.is_empty());
        let name = if is_anchor { format!("{uri}#{anchor}") } else { uri.clone() };
        let links = &mut self.links;
        if !is_anchor {
            edits.scope.resource = links.resources.len();
            links.resources.push(Resource { uri, place, keywords: edits.written });
        } else if anchor.is_empty() || anchor.starts_with('/') {
            return Ok(());
        }
        if !name.is_empty() {
            links.by_place.extend((place > 0).then(|| (place, name.clone())));
            links.declared.entry(name).or_insert((edits.scope.resource, 0)).1 += 1;
        }
        Ok(())
    }

    /// An `$id` of its own for a schema that shares one to which nothing refers.
    pub(super) fn repeated_identifier(&mut self, scope: Scope) -> Outcome {
        let Some((links, _)) = &self.earlier else { return Ok(None) };
        let repeated = (links.by_place.get(&scope.place))
            .filter(|&name| links.declared[name].1 > 1 && !links.referred.contains(name));
        // A query leaves relative references as they were.
        let Some(mut unique) = repeated.map(|name| format!("{name}?{}", scope.place)) else {
            return Ok(None);
        };
        while links.referred.contains(&unique) || links.declared.contains_key(&unique) {
            unique.push('_');
        }
        self.note(None, "a repeated `$id` that nothing refers to was made unique")?;
        Ok(Some(match unique.find('#') {
            Some(anchor) => unique[anchor..].into(),
            None => unique.into(),
        }))
    }

    /// Records what `written` refers to and, on a second walk, follows its target's moves.
    pub(super) fn reference(&mut self, written: &str, scope: Scope) -> Outcome {
        let is_in_root = scope.resource == 0 && written.starts_with("#/");
        if is_in_root && self.earlier.is_none() {
            return Ok(None);
        }
        let (reference, fragment) = uri::split(written);
        let mut resource = Some(scope.resource);
        if !is_in_root {
            let Some(uri) = uri::resolve(self.links.base(scope.resource), reference) else {
                return Ok(None);
            };
            if !reference.is_empty() {
                let links = self.earlier.as_ref().map(|(links, _)| links);
                resource = links.and_then(|it| it.declared.get(uri.as_str())).map(|it| it.0);
            }
            if !fragment.starts_with('/') {
                self.links.referred.insert(format!("{uri}#{fragment}"));
            }
            if !reference.is_empty() || scope.resource > 0 {
                self.links.referred.insert(uri);
            }
        }
        let (Some((links, moves)), Some(resource)) = (&self.earlier, resource) else {
            return Ok(None);
        };
        let Some(rest) = fragment.strip_prefix('/') else { return Ok(None) };
        let Resource { place, keywords, .. } = links.resources[resource];
        let (keyword, below) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let keyword = keyword.replace("~1", "/").replace("~0", "~");
        // In the copy, something else may have come to stand there.
        if keywords.get(&keyword).and_then(|value| value.pointer(below)).is_none() {
            let message = format!("{} points at nothing", Printable::quoted(written));
            let help = "add the definition, or correct the pointer";
            return Err(self.refusal(Code::UnresolvedReference, message, help));
        }
        let target = moves.follow_from(place, &fragment);
        Ok((target != fragment).then(|| format!("{reference}{}", uri::fragment(&target)).into()))
    }

    /// The value of the `keyword` that stands for `$recursiveRef` or `$recursiveAnchor`.
    pub(super) fn recursive(&self, keyword: &str, value: &Value, scope: Scope) -> Outcome {
        let root = self.links.resources[scope.resource].keywords;
        if keyword == "$dynamicAnchor" {
            Ok(Some(RECURSIVE_ANCHOR.into()))
        } else if value == "#" {
            let is_anchored = root.get("$recursiveAnchor").is_some_and(|anchor| anchor == true);
            Ok(is_anchored.then(|| format!("#{RECURSIVE_ANCHOR}").into()))
        } else {
            let message = "2019-09 defines `$recursiveRef` only for \"#\"";
            Err(self.refusal(Code::InvalidSchema, message, "write `$ref`"))
        }
    }

    /// Moves the schemas under `name` among the definitions, unless they are only data.
    pub(super) fn hoist(&mut self, name: &'s str, edits: &mut Edits<'s>) -> Result<(), BuildError> {
        let index = CONTAINERS.iter().position(|it| it.0 == name).unwrap_or_default();
        let inner = if name == "components" { "/schemas" } else { "" };
        let Some(Value::Object(schemas)) = edits.written[name].pointer(inner) else {
            return Ok(());
        };
        let home = self.draft.dialect().definitions();
        // A reference to an identifier does not show the way to it.
        let has_identifier = |schema: &Value| schema[self.draft.identifier()].is_string();
        let is_used = self.mentions().containers[index]
            || name == "$defs" && schemas.values().any(has_identifier);
        if !is_used || !edits.get(home).is_none_or(Value::is_object) {
            return Ok(());
        }
        self.note(Some(name), CONTAINERS[index].2)?;
        let mut definitions = match edits.take(home) {
            Some(Value::Object(definitions)) => definitions,
            _ => Map::new(),
        };
        for (key, schema) in schemas {
            let mut free = key.clone();
            while definitions.contains_key(&free) || free != *key && schemas.contains_key(&free) {
                free = format!("{free}_{}", definitions.len());
            }
            let mut steps = vec![Step::Name(name), Step::Name(key)];
            if !inner.is_empty() {
                steps.insert(1, Step::Name("schemas"));
            }
            let moved = Some(format!("/{home}/{}", escape(&free)));
            let new = self.at(edits.scope, &steps, moved, |walk, at| walk.schema(schema, at))?;
            definitions.insert(free, new.unwrap_or_else(|| schema.clone()));
        }
        definitions.sort_keys();
        edits.set(home, definitions.into());
        // The container stays, so that a reference to it is still refused as one into data.
        let mut rest = edits.take(name).unwrap_or_default();
        rest.pointer_mut(inner).into_iter().for_each(|emptied| *emptied = Map::new().into());
        edits.set(name, rest);
        Ok(())
    }
}
