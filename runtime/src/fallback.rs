//! Validators that are compiled at run time.

use std::sync::Arc;

use bumpalo::Bump;
use serde_json::Value;
use toolgate_admission::Compiler;
use toolgate_core::program::Roots;

use crate::validator::{Engine, Fallback};
use crate::{BuildError, Formats, Validator};

impl Validator {
    /// Admits and compiles `schema` at run time, with `format` as an annotation.
    ///
    /// ```
    /// use toolgate::{Validator, serde_json::json};
    ///
    /// let validator = Validator::compile(&json!({ "multipleOf": 0.01 }))?;
    /// assert!(validator.is_valid(&json!(19.99)));
    ///
    /// let remote = Validator::compile(&json!({ "$ref": "https://example.com/price.json" }));
    /// assert_eq!(remote.unwrap_err().code(), "unresolved-reference");
    /// # Ok::<(), toolgate::BuildError>(())
    /// ```
    ///
    /// # Errors
    /// If the admission policy refuses the schema.
    pub fn compile(schema: &Value) -> Result<Self, BuildError> {
        Self::build(|compiler| compiler.add(schema, Formats::Annotation))
    }

    /// Admits and compiles `schema` at run time, treating `format` as `formats` says.
    ///
    /// # Errors
    /// If the admission policy refuses the schema.
    pub fn compile_with(schema: &Value, formats: Formats) -> Result<Self, BuildError> {
        Self::build(|compiler| compiler.add(schema, formats))
    }

    fn build(
        add: impl FnOnce(&mut Compiler<'_>) -> Result<Roots, BuildError>,
    ) -> Result<Self, BuildError> {
        let arena = Bump::new();
        let mut compiler = Compiler::new(&arena);
        let roots = add(&mut compiler)?;
        Ok(Self(Engine::Fallback(Arc::new(Fallback { program: compiler.finish(), roots }))))
    }
}
