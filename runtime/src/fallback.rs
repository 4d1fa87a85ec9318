//! Validators that are compiled at run time.

use std::sync::Arc;

use bumpalo::Bump;
use self_cell::{MutBorrow, self_cell};
use serde_json::Value;
use toolgate_admission::Compiler;
use toolgate_core::program::{Program, Roots};

use crate::validator::Engine;
use crate::{BuildError, Formats, Validator};

self_cell!(
    /// A program with the arena that it lives in.
    struct Compiled {
        owner: MutBorrow<Bump>,
        #[covariant]
        dependent: Program,
    }
);

#[derive(Clone)]
pub(crate) struct Fallback(Arc<Compiled>);

// The arena is never touched after compilation, so a panic elsewhere cannot leave it half changed.
impl std::panic::RefUnwindSafe for Fallback {}
impl std::panic::UnwindSafe for Fallback {}

impl Fallback {
    #[inline]
    pub fn program(&self) -> &Program<'_> {
        self.0.borrow_dependent()
    }
}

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
        const AN_ORDINARY_TOOL: usize = 4000;
        let compiled =
            Compiled::try_new(MutBorrow::new(Bump::with_capacity(AN_ORDINARY_TOOL)), |arena| {
                let mut compiler = Compiler::new(arena.borrow_mut());
                let roots = add(&mut compiler)?;
                Ok(Program { nodes: compiler.finish(), roots })
            })?;
        Ok(Self(Engine::Fallback(Fallback(Arc::new(compiled)))))
    }
}
