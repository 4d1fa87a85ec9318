//! What a program learns about a tool or schema that has passed admission.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use serde_json::{Map, Value};

use crate::diagnostic::{Diagnostic, Objection, Part, Position, Source};
use crate::emit::{Item, Kind, Schema};
use crate::read::bundled::Imports;
use crate::read::entry::Entry;
use crate::read::json::Node;
use crate::read::tool;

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
    /// The whole definition or bare schema, as compact JSON in the order that it was written.
    pub definition: String,
    origin: Origin,
}

/// Where each part was written.
#[derive(Clone)]
struct Origin {
    source: Source,
    fields: Option<Node>,
    is_marked_as_function: bool,
    name_label: Range<usize>,
    /// The input or bare schema, and the output schema.
    schemas: [Option<Node>; 2],
    imports: [Imports; 2],
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.path.fmt(f)
    }
}

impl Admitted {
    pub(crate) fn new(item: Item, entry: &Entry<'_>, source: &Source) -> Self {
        let (is_tool, schema, output) = match item.kind {
            Kind::Tool { input, output } => {
                (true, input.into_written(), output.map(Schema::into_written))
            }
            Kind::Schema(schema) => (false, schema.into_written(), None),
        };
        let origin = Origin {
            source: source.clone(),
            fields: entry.fields.cloned(),
            is_marked_as_function: tool::is_marked_as_function(entry.whole),
            name_label: entry.name_label.clone(),
            schemas: entry.schemas().map(Option::<&Node>::cloned),
            imports: (entry.bundles.each_ref())
                .map(|bundle| bundle.as_ref().map(|it| it.imports.clone()).unwrap_or_default()),
        };
        let namespace = entry.namespace.map(str::to_owned);
        Self { name: item.name, namespace, is_tool, schema, output, definition: item.text, origin }
    }

    /// The file that it is in, or the label of the text.
    #[must_use]
    pub fn path(&self) -> &Path {
        &self.origin.source.path
    }

    /// The members of a tool or response format other than its schemas, such as `name`, `description` and
    /// `annotations`, from inside any wrapper that its API puts around them.
    #[must_use]
    pub fn fields(&self) -> Map<String, Value> {
        let schemas = || self.origin.schemas.iter().flatten();
        let is_schema = |node: &Node| {
            schemas().any(|it| it.label == node.nearest("/json").label || it.label == node.label)
        };
        let members = self.origin.fields.iter().flat_map(Node::members);
        let members = members.filter(|(_, node)| !is_schema(node));
        members.map(|(key, node)| (key.to_owned(), node.to_value())).collect()
    }

    /// Where the value at `pointer` within `part` is written, or else the nearest one around it.
    /// In a definition, the pointer starts at its [`fields`](Self::fields), and `""` is the name.
    #[must_use]
    pub fn locate(&self, part: Part, pointer: &str) -> (&Path, Position) {
        let (source, range) = self.origin.find(part, pointer);
        (&source.path, source.position(range.start))
    }

    /// The key that the input or bare schema stands under, such as `parameters`.
    #[doc(hidden)]
    #[must_use]
    pub fn schema_key(&self) -> Option<&str> {
        let label = self.origin.schemas[0].as_ref()?.label.clone();
        self.origin.source.text[label].strip_prefix('"')?.strip_suffix('"')
    }

    /// Whether the definition says that it is a function, as OpenAI's do.
    #[doc(hidden)]
    #[must_use]
    pub fn is_marked_as_function(&self) -> bool {
        self.origin.is_marked_as_function
    }

    /// Places what one of the command's own checks has found, as [`locate`](Self::locate) does.
    #[doc(hidden)]
    #[must_use]
    pub fn place(&self, part: Part, pointer: &str, objection: Objection) -> Diagnostic {
        let (source, range) = self.origin.find(part, pointer);
        let part = if self.is_tool { part } else { Part::Bare };
        objection.into_finding().at(range).about(&self.name, part, pointer).in_source(source)
    }
}

impl Origin {
    fn find(&self, part: Part, pointer: &str) -> (&Source, Range<usize>) {
        let side = usize::from(part == Part::Output);
        let own = |node: &Node| (&self.source, node.nearest(pointer).label.clone());
        let found = match (part, self.imports[side].origin(pointer)) {
            (Part::Definition, _) => self.fields.as_ref().filter(|_| !pointer.is_empty()).map(own),
            (_, Some((source, node))) => Some((source, node.label.clone())),
            (_, None) => self.schemas[side].as_ref().map(own),
        };
        found.unwrap_or_else(|| (&self.source, self.name_label.clone()))
    }
}
