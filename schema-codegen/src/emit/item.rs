//! What is to be emitted, and its admission.

use std::ops::Range;

use bumpalo::Bump;
use serde_json::Value;
use syn::{Attribute, Ident, Visibility};
use toolgate_admission::Compiler;
use toolgate_core::format::Formats;
use toolgate_core::program::{Program, Roots};
use toolgate_core::refusal::BuildError;

/// A tool or a bare schema that becomes one `static`.
pub(crate) struct Item {
    pub ident: Ident,
    pub visibility: Visibility,
    /// The user's own. A line of documentation is added if they have none.
    pub attributes: Vec<Attribute>,
    /// The tool's name, or the stem of the schema's file.
    pub name: String,
    /// The whole definition or bare schema, as compact JSON.
    pub text: String,
    pub formats: Formats,
    pub kind: Kind,
}

pub(crate) enum Kind {
    Tool { input: Schema, output: Option<Schema> },
    Schema(Schema),
}

pub(crate) struct Schema {
    pub value: Value,
    /// Where the schema is in its item's `text`, unless that only implies it.
    pub span: Option<Range<usize>>,
}

/// A schema that admission refused.
pub(crate) struct Refusal {
    pub item: usize,
    pub is_output: bool,
    pub error: BuildError,
}

impl Item {
    /// Its schemas, each with the word that names its role.
    pub fn schemas(&self) -> impl Iterator<Item = (&'static str, &Schema)> {
        let (first, output) = match &self.kind {
            Kind::Tool { input, output } => (("input", input), output.as_ref()),
            Kind::Schema(schema) => (("schema", schema), None),
        };
        std::iter::once(first).chain(output.map(|output| ("output", output)))
    }
}

/// Items whose schemas have all been admitted.
pub(crate) struct Compiled<'a> {
    pub(super) items: &'a [Item],
    pub(super) program: Program,
    /// For each schema of each item.
    pub(super) roots: Vec<Roots>,
}

/// Admits and compiles `items`. Every refusal comes back at once.
pub(crate) fn compile(items: &[Item]) -> Result<Compiled<'_>, Vec<Refusal>> {
    let arena = Bump::new();
    let mut compiler = Compiler::new(&arena);
    let (mut roots, mut refusals) = (Vec::new(), Vec::new());
    for (index, item) in items.iter().enumerate() {
        for (role, schema) in item.schemas() {
            match compiler.add(&schema.value, item.formats) {
                Ok(root) => roots.push(root),
                Err(error) => {
                    refusals.push(Refusal { item: index, is_output: role == "output", error });
                }
            }
        }
    }
    if refusals.is_empty() {
        Ok(Compiled { items, program: compiler.finish(), roots })
    } else {
        Err(refusals)
    }
}
