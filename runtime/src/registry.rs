//! Finds the validator for any schema: generated code if there is some, and else the fallback.

use std::fmt;

use serde_json::{Map, Value};
use toolgate_core::equality::Digest;
use toolgate_core::format::Formats;
use toolgate_core::refusal::BuildError;
use toolgate_core::report::Violations;
use toolgate_core::view::View;

use crate::catalog::Catalog;
use crate::options::Options;
use crate::validator::Validator;

/// Why [`Registry::validate`] did not accept an instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The schema was refused. That is the server's fault, and says nothing about the instance.
    Schema(BuildError),
    /// The instance is invalid. That is the caller's fault.
    Invalid(Violations),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Schema(error) => write!(f, "the schema was refused: {error}"),
            Self::Invalid(violations) => violations.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<BuildError> for Error {
    fn from(error: BuildError) -> Self {
        Self::Schema(error)
    }
}

impl From<Violations> for Error {
    fn from(violations: Violations) -> Self {
        Self::Invalid(violations)
    }
}

/// Validates against any schema: with generated code if the schema is in a catalog, and else with
/// the fallback, which is compiled once and kept in a bounded cache.
///
/// The application owns the registry, and threads can share it. The fallback treats `format` as an
/// annotation, unless [`formats`](Self::formats) says otherwise.
///
/// ```
/// use toolgate::{Catalog, Error, Registry, serde_json::json};
///
/// let registry = Registry::new(&Catalog::EMPTY, 1024);
/// let schema = json!({ "type": "object", "required": ["id"] });
///
/// assert!(registry.validate(&json!({ "id": 7 }), &schema).is_ok());
/// assert!(matches!(registry.validate(&json!({}), &schema), Err(Error::Invalid(_))));
/// assert!(matches!(registry.validate(&json!({}), &json!({ "type": 7 })), Err(Error::Schema(_))));
/// ```
pub struct Registry {
    catalog: &'static Catalog,
    options: Options,
    unseen: Unseen,
}

impl Registry {
    /// A registry that remembers up to `capacity` schemas besides those of `catalog`. Refused
    /// schemas are remembered too.
    #[must_use]
    pub fn new(catalog: &'static Catalog, capacity: usize) -> Self {
        Self { catalog, options: Options::new(), unseen: Unseen::new(capacity) }
    }

    /// Sets how the fallback treats `format`. A catalog entry that asserts less than this gives way
    /// to the fallback.
    #[must_use]
    pub fn formats(self, formats: Formats) -> Self {
        let options = self.options.clone().formats(formats);
        self.options(options)
    }

    /// Asserts a format of your own, as [`Options::format`] does. A catalog entry that uses the
    /// name without this function gives way to the fallback.
    #[must_use]
    pub fn format(self, name: &'static str, check: fn(&str) -> bool) -> Self {
        let options = self.options.clone().format(name, check);
        self.options(options)
    }

    /// Sets whether schemas are translated, as [`Options::translate`] does. A catalog entry that was
    /// built the other way serves only if translation makes no difference to it.
    #[must_use]
    pub fn translate(self, translates: bool) -> Self {
        let options = self.options.clone().translate(translates);
        self.options(options)
    }

    /// Sets all the options at once.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, unseen: self.unseen.emptied(), ..self }
    }

    /// The validator for `schema`. Finding it reads the whole schema, so keep it if you can.
    ///
    /// # Errors
    /// If the schema is not in the catalog and the admission policy refuses it, or the `dynamic`
    /// feature is off.
    pub fn resolve(&self, schema: &Value) -> Result<Validator, BuildError> {
        self.resolve_view(schema.into(), || schema.clone())
    }

    /// [`resolve`](Self::resolve), for a schema that is held as a map.
    ///
    /// # Errors
    /// As for `resolve`.
    pub fn resolve_object(&self, schema: &Map<String, Value>) -> Result<Validator, BuildError> {
        self.resolve_view(schema.into(), || schema.clone().into())
    }

    /// Checks `instance` against `schema`.
    ///
    /// # Errors
    /// [`Error::Schema`] as for [`resolve`](Self::resolve), or [`Error::Invalid`].
    pub fn validate(&self, instance: &Value, schema: &Value) -> Result<(), Error> {
        Ok(self.resolve(schema)?.validate(instance)?)
    }

    /// How many schemas the cache holds.
    #[must_use]
    pub fn cached(&self) -> usize {
        self.unseen.len()
    }

    fn resolve_view(
        &self,
        schema: View<'_>,
        copy: impl FnOnce() -> Value,
    ) -> Result<Validator, BuildError> {
        // A schema too deep to digest matches nothing, and admission will say why.
        let digest = Digest::STABLE.of(schema, 0).unwrap_or_default();
        match self.catalog.find_digested(schema, digest, &self.options) {
            Some(generated) => Ok(generated.clone()),
            None => self.unseen.resolve(schema, digest, &self.options, copy),
        }
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registry").field("cached", &self.cached()).finish_non_exhaustive()
    }
}

#[cfg(feature = "dynamic")]
use crate::cache::Cache as Unseen;

/// Without a compiler, every schema outside the catalog is refused.
#[cfg(not(feature = "dynamic"))]
struct Unseen;

#[cfg(not(feature = "dynamic"))]
#[expect(clippy::unused_self, reason = "it stands in for the cache")]
impl Unseen {
    fn new(_capacity: usize) -> Self {
        Self
    }

    fn emptied(self) -> Self {
        self
    }

    fn len(&self) -> usize {
        0
    }

    fn resolve(
        &self,
        _: View<'_>,
        _: u64,
        _: &Options,
        _: impl FnOnce() -> Value,
    ) -> Result<Validator, BuildError> {
        Err(BuildError::new(
            toolgate_core::refusal::Code::UnseenSchema,
            "",
            "the schema is not in the catalog",
            "compile it at build time, or turn on toolgate's `dynamic` feature",
        ))
    }
}
