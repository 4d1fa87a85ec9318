//! What is to be emitted, and its admission.

use std::ops::Range;

use bumpalo::Bump;
use serde_json::Value;
use syn::{Attribute, Ident, Visibility};
use toolgate_admission::{Asserted, Change, Compiler, Moves, Translation, translate};
use toolgate_core::program::{Program, Roots};
use toolgate_core::refusal::BuildError;

use super::custom::CustomFormats;
use crate::settings::Settings;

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
    pub settings: Settings,
    pub kind: Kind,
}

#[expect(clippy::large_enum_variant, reason = "nearly every item is a tool")]
pub(crate) enum Kind {
    Tool { input: Schema, output: Option<Schema> },
    Schema(Schema),
}

pub(crate) struct Schema {
    /// What is admitted: the schema after bundling and translation.
    pub value: Value,
    /// Where the schema is in its item's `text`, unless that only implies it.
    pub span: Option<Range<usize>>,
    /// The schema before translation, if that has changed it.
    written: Option<Value>,
    pub moves: Moves,
    pub changes: Vec<Change>,
    /// Why translation has refused it.
    refusal: Option<BuildError>,
}

impl Schema {
    pub fn new(value: Value, span: Option<Range<usize>>, translates: bool) -> Self {
        let (mut written, mut refusal, mut value) = (None, None, value);
        let (mut moves, mut changes) = Default::default();
        match translates.then(|| translate(&value)) {
            None | Some(Ok(None)) => {}
            Some(Ok(Some(copy))) => {
                written = Some(value);
                Translation { schema: value, moves, changes } = copy;
            }
            Some(Err(error)) => refusal = Some(error),
        }
        Self { value, span, written, moves, changes, refusal }
    }

    /// The schema that is advertised, and matched by identity.
    pub fn written(&self) -> &Value {
        self.written.as_ref().unwrap_or(&self.value)
    }

    pub fn into_written(self) -> Value {
        self.written.unwrap_or(self.value)
    }

    /// The variant of the run-time `Translation` that describes it.
    pub(super) fn translation(&self, translates: bool) -> &'static str {
        match self.written {
            Some(_) => "Applied",
            None if translates || matches!(translate(&self.value), Ok(None)) => "Needless",
            None => "Withheld",
        }
    }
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
    pub(super) schemas: Vec<CompiledSchema>,
    pub(super) custom: CustomFormats,
}

#[derive(Clone, Copy)]
pub(super) struct CompiledSchema {
    pub roots: Roots,
    /// Whether it is so large that its functions would keep rustc busy for many minutes.
    pub is_huge: bool,
}

/// Admits and compiles `items`. Every refusal comes back at once.
pub(crate) fn compile(items: &[Item]) -> Result<Compiled<'_>, Vec<Refusal>> {
    /// About ten thousand distinct subschemas.
    const HUGE_BYTES: usize = 1 << 20;
    /// For all the shared files of a bundling build. In a cycle, each holds a copy of every other.
    const SHARED_BYTES: usize = HUGE_BYTES / 4;

    let arena = Bump::new();
    let mut compiler = Compiler::new(&arena);
    let (mut schemas, mut refusals) = (Vec::new(), Vec::new());
    let (custom, mut shared_bytes) = (CustomFormats::of(items), 0);
    for (index, item) in items.iter().enumerate() {
        let named = |name: &str| custom.named(index, name);
        let formats = Asserted::new(item.settings.formats, &named);
        for (role, schema) in item.schemas() {
            let before = compiler.size();
            let added = match &schema.refusal {
                Some(error) => Err(error.clone()),
                None if item.settings.translates => {
                    compiler.add_translated(&schema.value, &schema.moves, formats)
                }
                None => compiler.add(&schema.value, formats),
            };
            let bytes = compiler.size() - before;
            let is_shared = item.settings.bundles && matches!(item.kind, Kind::Schema(_));
            shared_bytes += if is_shared { bytes } else { 0 };
            let is_huge =
                compiler.take_size() > HUGE_BYTES || is_shared && shared_bytes > SHARED_BYTES;
            match added {
                Ok(roots) => schemas.push(CompiledSchema { roots, is_huge }),
                Err(error) => {
                    refusals.push(Refusal { item: index, is_output: role == "output", error });
                }
            }
        }
    }
    if refusals.is_empty() {
        Ok(Compiled { items, program: compiler.finish(), schemas, custom })
    } else {
        Err(refusals)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Map, json};

    use super::*;

    #[test]
    fn a_schema_is_huge_even_if_an_earlier_one_has_the_same_parts() {
        let properties: Map<_, _> =
            (0..12_000).map(|n| (format!("p{n}"), json!({ "minimum": n }))).collect();
        let huge = json!({ "properties": properties });
        let items =
            [huge.clone(), json!({ "items": huge }), json!({ "minimum": 1 })].map(|value| Item {
                ident: quote::format_ident!("SCHEMA"),
                visibility: Visibility::Inherited,
                attributes: Vec::new(),
                name: String::new(),
                text: String::new(),
                settings: Settings::default(),
                kind: Kind::Schema(Schema::new(value, None, false)),
            });
        let schemas = compile(&items).ok().unwrap().schemas;
        assert_eq!(
            schemas.iter().map(|schema| schema.is_huge).collect::<Vec<_>>(),
            [true, true, false]
        );
    }
}
