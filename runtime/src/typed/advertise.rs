//! Shows schemars the schema that a type was generated from, as rmcp's macros need.

use schemars::{Schema, SchemaGenerator};

use super::Root;

/// The schema of `root`, for `generator`.
pub fn advertised(root: Root, generator: &mut SchemaGenerator) -> Schema {
    let Some(generated) = root.validator().generated() else { return true.into() };
    let mut schema = Schema::try_from(generated.schema().clone()).unwrap_or_default();
    // A type within another has its place among the definitions by now.
    if generator.definitions().is_empty() {
        // The generator would name its own dialect, under which the schema may mean something else.
        *generator = generator.settings().clone().with(|it| it.meta_schema = None).into_generator();
    } else if let Some(keywords) = schema.as_object_mut() {
        keywords.remove("$schema");
        if generated.schema_text.contains("\"$ref\"") {
            // Its references start at itself, and not at the schema around it.
            keywords.entry("$id").or_insert(format!("urn:toolgate:{:x}", generated.digest).into());
        }
    }
    schema
}
