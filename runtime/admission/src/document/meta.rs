//! The bundled meta-schemas, and boon's check of a document against them.

use std::sync::LazyLock;

use boon::{SchemaIndex, Schemas};
use serde_json::{Map, Value};
use toolgate_core::refusal::{BuildError, Code};
use toolgate_core::stack;

use super::mistakes::refusal;
use super::standard::{self, vocabulary};
use super::{Document, Step, sorted};
use crate::bounds::{Size, check_bounds};
use crate::dialect::Dialect;

pub(super) fn is_standard_vocabulary(uri: &str) -> bool {
    uri.strip_prefix("https://json-schema.org/draft/2020-12/vocab/").and_then(vocabulary).is_some()
}

/// The meta-schema at `uri`.
pub(super) fn bundled(uri: &str) -> Option<(&'static Value, Dialect)> {
    match Dialect::named(uri) {
        Some(Dialect::Draft2020) => Some((&standard::DRAFT2020, Dialect::Draft2020)),
        Some(Dialect::Draft7) => Some((&standard::DRAFT7, Dialect::Draft7)),
        None => Some((
            vocabulary(uri.strip_prefix("https://json-schema.org/draft/2020-12/meta/")?)?,
            Dialect::Draft2020,
        )),
    }
}

/// A meta-schema as boon has compiled it.
struct Checker {
    schemas: Schemas,
    /// Collects every error, each with its whole location.
    explaining: SchemaIndex,
    /// The same under `if`, where boon only decides.
    deciding: SchemaIndex,
}

impl Checker {
    fn accepts(&self, schema: &Value) -> bool {
        self.schemas.validate(schema, self.deciding).is_ok()
    }

    fn explain(&self, schema: &Value, base: &str, dialect: Dialect) -> Result<(), BuildError> {
        self.schemas
            .validate(schema, self.explaining)
            .map_err(|error| refusal(&error, schema, base, dialect))
    }
}

/// boon's errors can take hundreds of times a schema's size, so it explains nothing larger.
const MOST_EXPLAINED_BYTES: usize = 32 << 10;

impl Document<'_> {
    /// Checks `schema`, which has this `size`, against its dialect's meta-schema.
    pub(super) fn check_against_meta_schema(
        &self,
        schema: &Value,
        size: &Size,
    ) -> Result<(), BuildError> {
        /// What boon may need for one level. Unoptimised code without debug assertions is a build's,
        /// which has a main thread's stack to spare.
        const STACK_PER_LEVEL: usize = if cfg!(debug_assertions) { 64 << 10 } else { 16 << 10 };
        static DRAFT2020: LazyLock<Checker> = LazyLock::new(|| compile(flat_2020()));
        static DRAFT7: LazyLock<Checker> =
            LazyLock::new(|| compile(Value::clone(&standard::DRAFT7)));

        let check = || {
            let checker = match self.dialect {
                Dialect::Draft2020 => &*DRAFT2020,
                Dialect::Draft7 => &*DRAFT7,
            };
            if size.bytes <= MOST_EXPLAINED_BYTES {
                return checker.explain(schema, "", self.dialect);
            }
            if checker.accepts(schema) { Ok(()) } else { Err(self.narrow_down(schema, checker)) }
        };
        let (needed, mut outcome) = (size.depth * STACK_PER_LEVEL, None);
        if needed > stack::SAFE_BYTES {
            stack::on_new_stack(8 * needed, &mut || outcome = Some(check()));
        }
        outcome.unwrap_or_else(check)
    }

    /// Finds one faulty keyword of a large schema, by following faulty subschemas as far as they go.
    fn narrow_down(&self, root: &Value, checker: &Checker) -> BuildError {
        let (mut faulty, mut schema) = (0, root);
        for id in self.own_positions() {
            if self[id].parent.is_some_and(|(parent, ..)| parent == faulty)
                && !checker.accepts(self[id].value)
            {
                (faulty, schema) = (id, self[id].value);
            }
        }
        let mut pointer = if faulty == 0 { String::new() } else { self.pointer(faulty, &[]) };
        for (keyword, value) in schema.as_object().into_iter().flat_map(sorted) {
            let alone = Value::from_iter([(keyword, value.clone())]);
            if checker.accepts(&alone) {
                continue;
            }
            if check_bounds((&alone).into()).is_ok_and(|size| size.bytes <= MOST_EXPLAINED_BYTES)
                && let Err(error) = checker.explain(&alone, &pointer, self.dialect)
            {
                return error;
            }
            Step::Name(keyword).append_to(&mut pointer);
            break;
        }
        let message = format!(
            "not a valid {} schema: this, or an entry of it, is wrong",
            self.dialect.name()
        );
        BuildError::new(
            Code::InvalidSchema,
            pointer,
            message,
            "check the type of each entry, and that none repeats",
        )
    }
}

/// The 2020-12 meta-schema with its vocabularies folded in. They constrain different keywords, so
/// this means the same, and boon visits each subschema once instead of eight times.
fn flat_2020() -> Value {
    let mut flat = Value::clone(&standard::DRAFT2020);
    let parts = flat.as_object_mut().and_then(|root| root.remove("allOf")).unwrap_or_default();
    let names = parts
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|part| part["$ref"].as_str()?.strip_prefix("meta/"));
    for part in names.filter_map(vocabulary) {
        for section in ["properties", "$defs"] {
            for (name, schema) in part[section].as_object().into_iter().flatten() {
                flat[section][name] = schema.clone();
            }
        }
    }
    flat
}

/// Makes a meta-schema stand alone, and drops `format`: under draft-07 boon would assert `regex`
/// by Rust's syntax rather than by ECMA-262.
fn localise(members: &mut Map<String, Value>) {
    if members.get("$dynamicRef").is_some_and(Value::is_string) {
        members.insert("$ref".to_owned(), "#".into());
    }
    members.retain(|name, value| {
        !(value.is_string()
            && matches!(name.as_str(), "$dynamicAnchor" | "$dynamicRef" | "$id" | "format"))
    });
    if let Some(Value::String(reference)) = members.get_mut("$ref") {
        reference.drain(..reference.find('#').unwrap_or(0));
    }
    for value in members.values_mut() {
        match value {
            Value::Object(members) => localise(members),
            Value::Array(items) => {
                items.iter_mut().filter_map(Value::as_object_mut).for_each(localise);
            }
            _ => {}
        }
    }
}

fn compile(mut meta_schema: Value) -> Checker {
    // boon trusts documents on this host, which saves it compiling its own copy to check ours.
    const EXPLAINING: &str = "https://json-schema.org/explaining";
    const DECIDING: &str = "https://json-schema.org/deciding";
    meta_schema.as_object_mut().into_iter().for_each(localise);
    let mut compiler = boon::Compiler::new();
    compiler.use_loader(Box::new(boon::SchemeUrlLoader::new()));
    let mut schemas = Schemas::new();
    let wrapper = serde_json::json!({ "if": { "$ref": EXPLAINING }, "else": false });
    let [explaining, deciding] =
        [(EXPLAINING, meta_schema), (DECIDING, wrapper)].map(|(uri, schema)| {
            compiler.add_resource(uri, schema).expect("the URI is valid");
            compiler.compile(uri, &mut schemas).expect("the bundled meta-schemas are valid")
        });
    Checker { schemas, explaining, deciding }
}
