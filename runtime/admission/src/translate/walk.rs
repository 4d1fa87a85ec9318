//! Goes through the subschemas of a document, and copies those in which something changes.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use toolgate_core::pointer::escape;
use toolgate_core::refusal::{BuildError, Code};

use super::keywords::is_plain;
use super::links::Links;
use super::moves::{Moves, Place};
use super::{Change, Draft};
use crate::bounds::{MAX_SCHEMA_DEPTH, MAX_SUBSCHEMAS, check_bounds, too_many_subschemas};
use crate::document::Step;
use crate::keyword::Holds;
use crate::pattern;

/// What takes the place of a value, if anything does.
pub(super) type Outcome = Result<Option<Value>, BuildError>;

pub(super) struct Walk<'s> {
    pub root: &'s Value,
    pub draft: Draft,
    /// Whether the root has a `$schema`.
    pub names_draft: bool,
    pub links: Links<'s>,
    /// From the schema as written to the copy.
    pub moves: Moves,
    /// What a first walk has found, during a second.
    pub earlier: Option<(Links<'s>, Moves)>,
    pub changes: Vec<Change>,
    path: Vec<Step<'s>>,
    last_place: Place,
    subschemas: usize,
    /// The bytes of patterns that may still be read. Each respelling reads its pattern again.
    pattern_budget: usize,
}

/// Where a value stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    pub place: Place,
    /// Its index in [`Links`].
    pub resource: usize,
    /// Whether it is within a schema of Gemini's.
    pub is_gemini: bool,
}

/// One subschema, with the changes to it so far.
pub(super) struct Edits<'s> {
    pub written: &'s Map<String, Value>,
    pub scope: Scope,
    removed: Vec<&'s str>,
    added: Vec<(String, Value)>,
}

impl<'s> Edits<'s> {
    /// A keyword as it was written, unless it is null.
    pub fn given(&self, name: &str) -> Option<&'s Value> {
        self.written.get(name).filter(|value| !value.is_null())
    }

    /// A keyword as it now stands.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let added = self.added.iter().rfind(|(added, _)| added == name).map(|(_, value)| value);
        added.or_else(|| self.written.get(name).filter(|_| !self.removed.contains(&name)))
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.added.push((name.to_owned(), value));
    }

    pub fn take(&mut self, name: &'s str) -> Option<Value> {
        let added = self.added.extract_if(.., |(added, _)| added == name).last();
        let value = added.map(|(_, value)| value).or_else(|| self.get(name).cloned());
        self.removed.push(name);
        value
    }

    pub fn remove(&mut self, name: &'s str) {
        self.removed.push(name);
    }

    fn finish(self) -> Option<Value> {
        if self.removed.is_empty() && self.added.is_empty() {
            return None;
        }
        let is_kept = |name: &str| {
            !self.removed.contains(&name) && self.added.iter().all(|(added, _)| added != name)
        };
        let kept = self.written.iter().filter(|(name, _)| is_kept(name));
        let mut copy: Map<_, _> = kept.map(|(name, value)| (name.clone(), value.clone())).collect();
        copy.extend(self.added);
        copy.sort_keys();
        Some(copy.into())
    }
}

impl<'s> Walk<'s> {
    pub fn new(root: &'s Value, earlier: Option<(Links<'s>, Moves)>) -> Self {
        let named = root.get("$schema").and_then(Value::as_str);
        Self {
            root,
            draft: named.and_then(Draft::named).unwrap_or(Draft::V2020),
            names_draft: named.is_some(),
            links: Links::default(),
            moves: Moves::default(),
            earlier,
            changes: Vec::new(),
            path: Vec::with_capacity(16),
            last_place: 0,
            subschemas: 0,
            pattern_budget: 1 << 20,
        }
    }

    pub fn run(&mut self) -> Outcome {
        self.schema(self.root, Scope::default())
    }

    /// Records a change at the current place, or at its keyword `below`. It precedes any copying.
    pub fn note(&mut self, below: Option<&str>, what: &'static str) -> Result<(), BuildError> {
        if self.changes.is_empty() {
            check_bounds(self.root.into())?;
        }
        if let Some(change) = self.changes.iter_mut().find(|change| change.what == what) {
            change.count += 1;
        } else {
            let pointer = below.map_or_else(|| pointer(&self.path), |it| self.keyword_pointer(it));
            self.changes.push(Change { what, pointer, count: 1 });
        }
        Ok(())
    }

    pub fn keyword_pointer(&self, keyword: &str) -> String {
        format!("{}/{}", pointer(&self.path), escape(keyword))
    }

    /// Has what is said of a part that only the copy has, at `added`, be said of `written`.
    pub fn alias(&mut self, scope: Scope, written: &str, added: &str) {
        self.last_place += 1;
        self.moves.alias(scope.place, self.last_place, written, added);
    }

    pub fn refusal(&self, code: Code, message: impl Into<String>, help: &str) -> BuildError {
        BuildError::new(code, pointer(&self.path), message, help)
    }

    /// Visits the value that `steps` lead to. In the copy the pointer `moved` does, if there is one.
    pub fn at(
        &mut self,
        scope: Scope,
        steps: &[Step<'s>],
        moved: Option<String>,
        visit: impl FnOnce(&mut Self, Scope) -> Outcome,
    ) -> Outcome {
        self.last_place += 1;
        let (place, depth, before) = (self.last_place, self.path.len(), self.moves.len());
        self.path.extend_from_slice(steps);
        let outcome = visit(self, Scope { place, ..scope });
        self.path.truncate(depth);
        if moved.is_some() || self.moves.len() > before {
            let written = pointer(steps);
            self.moves.add(scope.place, place, written.clone(), moved.unwrap_or(written));
        }
        outcome
    }

    pub fn schema(&mut self, value: &'s Value, scope: Scope) -> Outcome {
        match value {
            Value::Object(written) if written.iter().all(|(name, value)| is_plain(name, value)) => {
                Ok(None)
            }
            // Admission refuses what lies deeper.
            Value::Object(written) if self.path.len() < MAX_SCHEMA_DEPTH => {
                self.subschemas += 1;
                if self.subschemas > MAX_SUBSCHEMAS {
                    return Err(too_many_subschemas(pointer(&self.path)));
                }
                let mut edits = Edits { written, scope, removed: Vec::new(), added: Vec::new() };
                self.keywords(&mut edits)?;
                Ok(edits.finish())
            }
            _ => self.empty_map(value),
        }
    }

    fn empty_map(&mut self, value: &Value) -> Outcome {
        if !value.as_array().is_some_and(Vec::is_empty) {
            return Ok(None);
        }
        self.note(None, "`[]` was read as `{}`").map(|()| Some(Map::new().into()))
    }

    /// Translates the subschemas in the `value` of a `keyword` of the dialect.
    pub fn contents(&mut self, keyword: &str, value: &'s Value, scope: Scope) -> Outcome {
        match (Holds::under(keyword, self.draft.dialect()), value) {
            (Holds::Schemas, Value::Array(items)) if !items.is_empty() => self.list(items, scope),
            (Holds::Schemas, _) if keyword.ends_with("Of") || keyword == "prefixItems" => Ok(None),
            (Holds::Schemas, _) => self.schema(value, scope),
            (Holds::NamedSchemas, Value::Object(members)) => self.map(keyword, members, scope),
            (Holds::NamedSchemas | Holds::NamedData, _) => self.empty_map(value),
            (Holds::Data, _) => Ok(None),
        }
    }

    fn list(&mut self, items: &'s [Value], scope: Scope) -> Outcome {
        let mut copy = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let steps = [Step::Index(index)];
            if let Some(item) = self.at(scope, &steps, None, |walk, at| walk.schema(item, at))? {
                copy.extend_from_slice(&items[copy.len()..index]);
                copy.push(item);
            }
        }
        Ok((!copy.is_empty()).then(|| {
            copy.extend_from_slice(&items[copy.len()..]);
            copy.into()
        }))
    }

    fn map(&mut self, keyword: &str, members: &'s Map<String, Value>, scope: Scope) -> Outcome {
        let (mut copy, mut renamed) = (Map::new(), BTreeSet::new());
        let (has_lists, has_patterns) = (keyword == "dependencies", keyword == "patternProperties");
        for (name, value) in members {
            if has_lists && value.is_array() {
                continue;
            }
            let respelled = if has_patterns { self.respell(name, Some(name))? } else { None };
            let new_name = respelled.map(|mut source| {
                while members.contains_key(&source) || copy.contains_key(&source) {
                    // An optional tail does not change which names match.
                    source = format!("(?:{source})(?:{})?", copy.len());
                }
                renamed.insert(name);
                source
            });
            let moved = new_name.as_ref().map(|name| format!("/{}", escape(name)));
            let new =
                self.at(scope, &[Step::Name(name)], moved, |walk, at| walk.schema(value, at))?;
            if new.is_some() || new_name.is_some() {
                let name = new_name.unwrap_or_else(|| name.clone());
                copy.insert(name, new.unwrap_or_else(|| value.clone()));
            }
        }
        if copy.is_empty() {
            return Ok(None);
        }
        for (name, value) in members.iter().filter(|(name, _)| !renamed.contains(name)) {
            copy.entry(name).or_insert_with(|| value.clone());
        }
        copy.sort_keys();
        Ok(Some(copy.into()))
    }

    /// The pattern `source` in ECMA-262's spelling, if it needs one and has one.
    pub fn respell(
        &mut self,
        source: &str,
        below: Option<&str>,
    ) -> Result<Option<String>, BuildError> {
        const READINGS_OF_EACH_BYTE: usize = 8;
        let mut left = Some(self.pattern_budget + READINGS_OF_EACH_BYTE * source.len());
        let respelled = pattern::respell(source, &mut |bytes| {
            left = left.and_then(|left| left.checked_sub(bytes));
            left.is_some()
        });
        self.pattern_budget = left.ok_or_else(|| {
            let message = "the patterns have too many spellings of other regex languages";
            self.refusal(Code::Limit, message, "write them as ECMA-262 does")
        })?;
        if respelled.is_some() {
            self.note(below, "the pattern was respelled for ECMA-262")?;
        }
        Ok(respelled)
    }
}

fn pointer(steps: &[Step<'_>]) -> String {
    let mut text = String::new();
    for step in steps {
        step.append_to(&mut text);
    }
    text
}
