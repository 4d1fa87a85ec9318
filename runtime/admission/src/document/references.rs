//! Resolves every `$ref` and `$dynamicRef`. Nothing is ever fetched or read.

use toolgate_core::printable::Printable;
use toolgate_core::refusal::{BuildError, Code};
use toolgate_core::spelling::distance;

use super::{Document, PositionId, meta};
use crate::dialect::Dialect;
use crate::uri::{resolve, split};

/// Where a reference leads.
#[derive(Clone, Copy)]
pub(crate) struct Target<'s> {
    pub position: PositionId,
    /// Set if an outer resource with this dynamic anchor would take the target's place.
    pub dynamic_anchor: Option<&'s str>,
}

enum Miss {
    NoResource,
    NoAnchor,
    NoValue { resource: usize, pointer: String },
    NotASchema,
}

impl<'s> Document<'s> {
    pub(super) fn resolve_references(&mut self) -> Result<(), BuildError> {
        // The list grows when a reference brings in a meta-schema.
        let mut id = 0;
        while id < self.positions.len() {
            if self[id].has_links {
                self.positions[id].reference = self.follow(id, "$ref")?;
                if self.dialect_of(id) == Dialect::Draft2020 {
                    self.positions[id].dynamic_reference = self.follow(id, "$dynamicRef")?;
                }
            }
            id += 1;
        }
        Ok(())
    }

    fn follow(&mut self, id: PositionId, keyword: &str) -> Result<Option<Target<'s>>, BuildError> {
        let Some(written) = self.text(id, keyword) else { return Ok(None) };
        let (uri, fragment) = split(written);
        let resource =
            if uri.is_empty() { Some(self[id].resource) } else { self.resource_at(id, uri)? };
        let found =
            resource.ok_or(Miss::NoResource).and_then(|resource| self.locate(resource, &fragment));
        let position = found.map_err(|miss| self.refuse(id, keyword, written, &miss))?;
        let is_dynamic = |name: &&str| keyword == "$dynamicRef" && *name == fragment;
        Ok(Some(Target {
            position,
            dynamic_anchor: self.text(position, "$dynamicAnchor").filter(is_dynamic),
        }))
    }

    fn resource_at(
        &mut self,
        from: PositionId,
        reference: &str,
    ) -> Result<Option<usize>, BuildError> {
        let Some(uri) = resolve(&self.resources[self[from].resource].uri, reference) else {
            return Ok(None);
        };
        if !self.by_uri.contains_key(uri.as_str())
            && let Some((schema, dialect)) = meta::bundled(uri.as_str())
        {
            let root = self.positions.len();
            self.survey(schema, dialect)?;
            self.identify(root, dialect)?;
        }
        Ok(self.by_uri.get(uri.as_str()).copied())
    }

    fn locate(&self, resource: usize, fragment: &str) -> Result<PositionId, Miss> {
        if !fragment.is_empty() && !fragment.starts_with('/') {
            return self
                .anchors
                .get(&(resource, fragment.to_owned()))
                .copied()
                .ok_or(Miss::NoAnchor);
        }
        let value = self[self.resources[resource].root].value.pointer(fragment);
        let value =
            value.ok_or_else(|| Miss::NoValue { resource, pointer: fragment.to_owned() })?;
        self.position_of(value).ok_or(Miss::NotASchema)
    }

    fn refuse(&self, id: PositionId, keyword: &str, written: &str, miss: &Miss) -> BuildError {
        let definitions = self.dialect.definitions();
        let (problem, help) = match miss {
            Miss::NoResource => (
                "is neither in this document nor a bundled meta-schema",
                format!("nothing is ever fetched or read: copy the schema under `{definitions}` and refer to it there"),
            ),
            Miss::NoAnchor => ("names an anchor that no schema has", "add the anchor, or write a pointer that starts with `#/`".to_owned()),
            Miss::NoValue { resource, pointer } => (
                "points at nothing",
                self.similar(*resource, pointer).map_or_else(
                    || "add the definition, or correct the pointer, which starts at the nearest `$id`".to_owned(),
                    |meant| format!("did you mean {}?", Printable::quoted(&meant)),
                ),
            ),
            Miss::NotASchema if self.dialect == Dialect::Draft7 && written.contains("/$defs/") => (
                "points into `$defs`, which draft-07 does not check as schemas",
                "rename `$defs` to `definitions`, or use 2020-12".to_owned(),
            ),
            Miss::NotASchema => {
                ("points at a place that is not a schema position", format!("move the target under `{definitions}` and refer to it there"))
            }
        };
        let code = if matches!(miss, Miss::NotASchema) {
            Code::ReferenceTarget
        } else {
            Code::UnresolvedReference
        };
        BuildError::new(
            code,
            self.keyword_pointer(id, keyword),
            format!("{} {problem}", Printable::quoted(written)),
            help,
        )
    }

    /// An existing pointer that differs from `pointer` by a misspelling in its last step.
    fn similar(&self, resource: usize, pointer: &str) -> Option<String> {
        let (parent, last) = pointer.rsplit_once('/')?;
        let siblings = self[self.resources[resource].root].value.pointer(parent)?.as_object()?;
        let (_, meant) =
            siblings.keys().filter_map(|name| Some((distance(last, name)?, name))).min()?;
        Some(format!("#{parent}/{}", toolgate_core::pointer::escape(meant)))
    }
}
