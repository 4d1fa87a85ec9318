//! Validators that are compiled at run time.

use std::sync::Arc;

use bumpalo::Bump;
use serde_json::Value;
use toolgate_admission::{Asserted, Compiler, Moves, translate};
use toolgate_core::program::Roots;

use crate::validator::{Engine, Fallback};
use crate::{BuildError, Options, Validator};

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
        Self::build(|compiler| compiler.add(schema, Asserted::NONE))
    }

    /// Admits and compiles `schema` at run time, as the [`Options`], or just the
    /// [`Formats`](crate::Formats), say.
    ///
    /// # Errors
    /// If the admission policy refuses the schema.
    pub fn compile_with(schema: &Value, options: impl Into<Options>) -> Result<Self, BuildError> {
        Self::compile_as(schema, &options.into())
    }

    pub(crate) fn compile_as(schema: &Value, options: &Options) -> Result<Self, BuildError> {
        let custom = |name: &str| options.custom(name);
        let formats = Asserted::new(options.formats, &custom);
        Self::build(|compiler| match options.translates.then(|| translate(schema)).transpose()? {
            None => compiler.add(schema, formats),
            Some(None) => compiler.add_translated(schema, &Moves::default(), formats),
            Some(Some(copy)) => compiler.add_translated(&copy.schema, &copy.moves, formats),
        })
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
