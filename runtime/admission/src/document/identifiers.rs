//! Sorts positions into resources, and records the identifiers and anchors that name them.

use serde_json::Value;
use toolgate_core::printable::Printable;
use toolgate_core::refusal::{BuildError, Code};

use super::{Document, PositionId, Resource};
use crate::dialect::Dialect;
use crate::uri::{self, NAMELESS, resolve, split};

impl<'s> Document<'s> {
    /// Takes in the positions from `root` on, which are one document.
    pub(super) fn identify(
        &mut self,
        root: PositionId,
        dialect: Dialect,
    ) -> Result<(), BuildError> {
        for id in root..self.positions.len() {
            let outer = self[id].parent.map(|(parent, ..)| self[parent].resource);
            self.positions[id].resource = outer.unwrap_or(self.resources.len());
            if self[id].has_links || outer.is_none() {
                self.identifier(id, outer, dialect)?;
                if dialect == Dialect::Draft2020 {
                    self.anchors_of(id)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn text(&self, id: PositionId, keyword: &str) -> Option<&'s str> {
        self[id].value.get(keyword).and_then(Value::as_str)
    }

    fn identifier(
        &mut self,
        id: PositionId,
        outer: Option<usize>,
        dialect: Dialect,
    ) -> Result<(), BuildError> {
        let Some(written) = self.text(id, "$id") else {
            return if outer.is_none() {
                self.add_resource(id, NAMELESS.to_owned(), dialect)
            } else {
                Ok(())
            };
        };
        let (reference, anchor) = split(written);
        let base = outer.map_or(NAMELESS, |outer| &self.resources[outer].uri);
        let refuse = |code, problem: &str, help: &str| {
            let message = format!("{} {problem}", Printable::quoted(written));
            BuildError::new(code, self.keyword_pointer(id, "$id"), message, help)
        };
        let uri = resolve(base, reference).ok_or_else(|| {
            refuse(
                Code::InvalidSchema,
                "is not a URI reference",
                "percent-encode its special characters",
            )
        })?;
        if uri::is_reserved(&uri) && id < self.own_count {
            let help = "use an identifier of your own; to name the dialect, write `$schema`";
            return Err(refuse(
                Code::ReservedIdentifier,
                "is under json-schema.org, so it could shadow a meta-schema",
                help,
            ));
        }
        let is_nested_draft7 = dialect == Dialect::Draft7 && outer.is_some();
        if is_nested_draft7 && self.text(id, "$ref").is_some() {
            return Ok(());
        }
        // Draft-07 writes an anchor as the fragment of an `$id`.
        let is_only_an_anchor =
            is_nested_draft7 && uri == base && (reference.is_empty() || !anchor.is_empty());
        if !is_only_an_anchor {
            self.add_resource(id, uri, dialect)?;
        }
        if anchor.is_empty() || anchor.starts_with('/') {
            Ok(())
        } else {
            self.add_anchor(id, "$id", &anchor)
        }
    }

    fn add_resource(
        &mut self,
        id: PositionId,
        uri: String,
        dialect: Dialect,
    ) -> Result<(), BuildError> {
        if uri.len() > uri::LONGEST {
            return Err(uri::too_long(self.keyword_pointer(id, "$id")));
        }
        let resource = self.resources.len();
        if let Some(first) = self.by_uri.insert(uri.clone(), resource) {
            return Err(self.duplicate(id, "$id", self.resources[first].root));
        }
        self.resources.push(Resource { uri, root: id, dialect, dynamic_anchors: Vec::new() });
        self.positions[id].resource = resource;
        Ok(())
    }

    fn anchors_of(&mut self, id: PositionId) -> Result<(), BuildError> {
        if let Some(name) = self.text(id, "$anchor") {
            self.add_anchor(id, "$anchor", name)?;
        }
        if let Some(name) = self.text(id, "$dynamicAnchor") {
            self.add_anchor(id, "$dynamicAnchor", name)?;
            let resource = self[id].resource;
            self.resources[resource].dynamic_anchors.push((name, id));
        }
        Ok(())
    }

    fn add_anchor(&mut self, id: PositionId, keyword: &str, name: &str) -> Result<(), BuildError> {
        match self.anchors.insert((self[id].resource, name.to_owned()), id) {
            Some(first) if first != id => Err(self.duplicate(id, keyword, first)),
            _ => Ok(()),
        }
    }

    fn duplicate(&self, id: PositionId, keyword: &str, first: PositionId) -> BuildError {
        let written = Printable::quoted(self.text(id, keyword).unwrap_or_default());
        let first = format!("#{}", self.pointer(first, &[]));
        BuildError::new(
            Code::DuplicateIdentifier,
            self.keyword_pointer(id, keyword),
            format!("{written} already identifies the schema at {}", Printable::quoted(&first)),
            "rename or remove one of the two",
        )
    }
}
