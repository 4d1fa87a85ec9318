//! The one validator type.

use std::fmt;

use serde_json::{Map, Value};
use toolgate_core::program::{Program, Roots};
use toolgate_core::view::View;
use toolgate_core::{report, scan};

use crate::Violations;
use crate::generated::Generated;

/// Checks instances against one schema. It never changes them.
///
/// Generated code and the run-time fallback give the same verdicts and the same reports. A clone is
/// a cheap handle, which threads can share.
#[derive(Clone)]
pub struct Validator(pub(crate) Engine);

#[derive(Clone)]
pub(crate) enum Engine {
    /// With a copy of its function for objects, which saves nearly every call a load.
    Generated(&'static Generated, fn(&Map<String, Value>) -> bool),
    #[cfg(feature = "dynamic")]
    Fallback(std::sync::Arc<Fallback>),
}

/// A schema's own program.
#[cfg(feature = "dynamic")]
pub(crate) struct Fallback {
    pub program: Program,
    pub roots: Roots,
}

/// The validator for `schema`.
#[must_use]
pub const fn validator(schema: &'static Generated) -> Validator {
    Validator(Engine::Generated(schema, schema.object))
}

impl Validator {
    /// Whether `instance` is valid.
    #[inline]
    #[must_use]
    pub fn is_valid(&self, instance: &Value) -> bool {
        match (&self.0, instance) {
            (Engine::Generated(_, object), Value::Object(members)) => object(members),
            (Engine::Generated(generated, _), _) => (generated.other)(instance),
            #[cfg(feature = "dynamic")]
            (Engine::Fallback(fallback), _) => toolgate_core::interpret::is_valid(
                &fallback.program,
                fallback.roots.verdict,
                instance,
            ),
        }
    }

    /// Checks `instance`. This costs no more than [`is_valid`](Self::is_valid) if it is valid.
    ///
    /// # Errors
    /// With a report that holds none of the instance's values.
    #[inline]
    pub fn validate(&self, instance: &Value) -> Result<(), Violations> {
        if self.is_valid(instance) { Ok(()) } else { Err(self.explain(instance.into())) }
    }

    /// Whether `text` is well-formed JSON and valid. For ordinary schemas no `Value` is built.
    ///
    /// Text that repeats a key passes only if it is valid whichever occurrence a parser keeps.
    #[inline]
    #[must_use]
    pub fn is_valid_json(&self, text: &[u8]) -> bool {
        let (program, roots) = self.program();
        scan::is_valid(program, roots, text)
    }

    /// Checks JSON text. This costs no more than [`is_valid_json`](Self::is_valid_json) if it is
    /// valid.
    ///
    /// # Errors
    /// With the report that the parsed text would get, or the line and column where it is malformed.
    #[inline]
    pub fn validate_json(&self, text: &[u8]) -> Result<(), Violations> {
        let (program, roots) = self.program();
        report::validate_text(program, roots, text)
    }

    /// Checks the `arguments` of a tool call. Absent arguments count as `{}`.
    ///
    /// # Errors
    /// With a report that can go back to the caller.
    #[inline]
    pub fn check_arguments(
        &self,
        arguments: Option<&Map<String, Value>>,
    ) -> Result<(), Violations> {
        let Some(members) = arguments else { return self.validate(&Value::Object(Map::new())) };
        let is_valid = match &self.0 {
            Engine::Generated(_, object) => object(members),
            #[cfg(feature = "dynamic")]
            Engine::Fallback(fallback) => toolgate_core::interpret::is_valid_object(
                &fallback.program,
                fallback.roots.verdict,
                members,
            ),
        };
        if is_valid { Ok(()) } else { Err(self.explain(members.into())) }
    }

    /// Whether this runs generated code rather than the fallback.
    #[must_use]
    pub const fn is_generated(&self) -> bool {
        self.generated().is_some()
    }

    #[cfg_attr(not(feature = "dynamic"), expect(clippy::unnecessary_wraps))]
    pub(crate) const fn generated(&self) -> Option<&'static Generated> {
        match self.0 {
            Engine::Generated(generated, _) => Some(generated),
            #[cfg(feature = "dynamic")]
            Engine::Fallback(_) => None,
        }
    }

    #[cold]
    fn explain(&self, instance: View<'_>) -> Violations {
        let (program, roots) = self.program();
        report::explain(program, roots, instance)
    }

    #[inline]
    pub(crate) fn program(&self) -> (&Program, &Roots) {
        match &self.0 {
            Engine::Generated(generated, _) => (generated.program, &generated.roots),
            #[cfg(feature = "dynamic")]
            Engine::Fallback(fallback) => (&fallback.program, &fallback.roots),
        }
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Validator")
            .field("is_generated", &self.is_generated())
            .finish_non_exhaustive()
    }
}
