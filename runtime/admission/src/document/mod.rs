//! An admitted document: its subschemas, the resources they belong to, and where references lead.

mod identifiers;
mod meta;
mod mistakes;
mod references;
mod standard;
mod survey;

use std::fmt::Write;
use std::ops::Index;

use foldhash::HashMap;
use serde_json::{Map, Value};
use toolgate_core::pointer;
use toolgate_core::refusal::BuildError;

use crate::bounds::{Size, check_bounds};
use crate::dialect::Dialect;

pub(crate) use references::Target;

/// The index of a [`Position`].
pub(crate) type PositionId = usize;

/// One step of a JSON Pointer.
#[derive(Clone, Copy)]
pub(crate) enum Step<'s> {
    Name(&'s str),
    Index(usize),
}

/// A place that the meta-schema checks as a schema.
pub(crate) struct Position<'s> {
    pub value: &'s Value,
    /// The enclosing position, the keyword there, and the name or index below the keyword.
    pub parent: Option<(PositionId, &'s str, Option<Step<'s>>)>,
    pub resource: usize,
    pub reference: Option<Target<'s>>,
    pub dynamic_reference: Option<Target<'s>>,
    /// Whether it has a keyword that `identifiers` or `references` must look at.
    has_links: bool,
}

/// A schema with an identifier of its own, and the part of the document that it names.
pub(crate) struct Resource<'s> {
    uri: String,
    root: PositionId,
    pub dialect: Dialect,
    pub dynamic_anchors: Vec<(&'s str, PositionId)>,
}

/// A schema, and after it the bundled meta-schemas that it refers to.
#[derive(Default)]
pub(crate) struct Document<'s> {
    pub dialect: Dialect,
    positions: Vec<Position<'s>>,
    /// How many of the positions are the schema's own.
    own_count: usize,
    by_address: HashMap<usize, PositionId>,
    pub resources: Vec<Resource<'s>>,
    by_uri: HashMap<String, usize>,
    anchors: HashMap<(usize, String), PositionId>,
}

impl<'s> Document<'s> {
    pub fn admit(schema: &'s Value) -> Result<Self, BuildError> {
        let (mut document, size) = Self::outline(schema)?;
        document.check_against_meta_schema(schema, &size)?;
        document.link()?;
        Ok(document)
    }

    /// Gives an [outline](Self::outline) its resources and references.
    pub fn link(&mut self) -> Result<(), BuildError> {
        self.identify(0, self.dialect)?;
        self.resolve_references()
    }

    /// A document with its positions, but with no resources or references yet.
    pub fn outline(schema: &'s Value) -> Result<(Self, Size), BuildError> {
        let size = check_bounds(schema.into())?;
        let named = schema.get("$schema").and_then(Value::as_str);
        let dialect = named.map_or(Ok(Dialect::default()), |uri| {
            Dialect::named(uri).ok_or_else(|| Dialect::unsupported(uri, "/$schema".to_owned()))
        })?;
        let mut document = Self { dialect, ..Self::default() };
        document.survey(schema, dialect)?;
        document.own_count = document.positions.len();
        Ok((document, size))
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn own_positions(&self) -> std::ops::Range<PositionId> {
        0..self.own_count
    }

    /// The position of `value`, if it is a subschema.
    pub fn position_of(&self, value: &Value) -> Option<PositionId> {
        self.by_address.get(&std::ptr::from_ref(value).addr()).copied()
    }

    pub fn dialect_of(&self, id: PositionId) -> Dialect {
        self.resources[self[id].resource].dialect
    }

    /// The steps from the root to a position.
    pub fn steps(&self, id: PositionId) -> Vec<Step<'s>> {
        let parents = std::iter::successors(self[id].parent, |&(parent, ..)| self[parent].parent);
        let mut steps: Vec<_> = parents
            .flat_map(|(_, keyword, below)| below.into_iter().chain([Step::Name(keyword)]))
            .collect();
        steps.reverse();
        steps
    }

    /// The JSON Pointer of the place that `below` leads to from a position.
    pub fn pointer(&self, id: PositionId, below: &[Step<'_>]) -> String {
        let mut text = String::new();
        self.steps(id).iter().chain(below).for_each(|step| step.append_to(&mut text));
        text
    }

    /// The JSON Pointer of one keyword of a position.
    pub fn keyword_pointer(&self, id: PositionId, keyword: &str) -> String {
        self.pointer(id, &[Step::Name(keyword)])
    }
}

impl<'s> Index<PositionId> for Document<'s> {
    type Output = Position<'s>;

    fn index(&self, id: PositionId) -> &Position<'s> {
        &self.positions[id]
    }
}

impl Step<'_> {
    pub fn append_to(self, text: &mut String) {
        _ = match self {
            Self::Name(name) => write!(text, "/{}", pointer::escape(name)),
            Self::Index(index) => write!(text, "/{index}"),
        };
    }
}

/// The members by name, so that no result depends on `serde_json`'s `preserve_order`.
pub(crate) fn sorted(
    members: &Map<String, Value>,
) -> impl ExactSizeIterator<Item = (&str, &Value)> {
    let mut members: Vec<_> = members.iter().map(|(name, value)| (name.as_str(), value)).collect();
    members.sort_unstable_by_key(|&(name, _)| name);
    members.into_iter()
}
