//! Why a schema was refused.

use std::fmt;

use crate::printable::Printable;

/// The rule of the admission policy that a schema broke. The names are stable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Code {
    /// `$schema` names neither 2020-12 nor draft-07.
    UnsupportedDialect,
    /// The other supported dialect is named below the root.
    MixedDialects,
    /// The document fails its dialect's meta-schema.
    InvalidSchema,
    /// A reference leads neither into the document nor to a bundled meta-schema.
    UnresolvedReference,
    /// A reference leads to something that is not a schema position.
    ReferenceTarget,
    /// References come back to a schema without descending into the instance.
    ReferenceCycle,
    /// An identifier stands outside a schema position.
    MisplacedIdentifier,
    /// One identifier stands at two places.
    DuplicateIdentifier,
    /// An `$id` could shadow a meta-schema.
    ReservedIdentifier,
    /// `$vocabulary` requires a vocabulary that is not standard.
    UnsupportedVocabulary,
    /// A keyword asks the validator to convert data or run hooks.
    CastingKeyword,
    /// A pattern is not an ECMA-262 regular expression.
    InvalidPattern,
    /// A format is asserted but has no checker.
    UnknownFormat,
    /// The schema is too large or too deep.
    Limit,
    /// The schema is not in the catalog, and the `dynamic` feature is off.
    UnseenSchema,
}

impl Code {
    /// The code as the manual spells it, such as `unresolved-reference`.
    #[must_use]
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::UnsupportedDialect => "unsupported-dialect",
            Self::MixedDialects => "mixed-dialects",
            Self::InvalidSchema => "invalid-schema",
            Self::UnresolvedReference => "unresolved-reference",
            Self::ReferenceTarget => "reference-target",
            Self::ReferenceCycle => "reference-cycle",
            Self::MisplacedIdentifier => "misplaced-identifier",
            Self::DuplicateIdentifier => "duplicate-identifier",
            Self::ReservedIdentifier => "reserved-identifier",
            Self::UnsupportedVocabulary => "unsupported-vocabulary",
            Self::CastingKeyword => "casting-keyword",
            Self::InvalidPattern => "invalid-pattern",
            Self::UnknownFormat => "unknown-format",
            Self::Limit => "limit",
            Self::UnseenSchema => "unseen-schema",
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl PartialEq<&str> for Code {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

/// A schema that the admission policy refuses: a fault of the server, never of the caller.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildError {
    code: Code,
    pointer: String,
    message: String,
    help: String,
}

impl BuildError {
    /// Schema text in `message` and `help` must have gone through [`Printable`].
    #[doc(hidden)]
    pub fn new(
        code: Code,
        pointer: impl Into<String>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { code, pointer: pointer.into(), message: message.into(), help: help.into() }
    }

    /// The rule that was broken.
    #[must_use]
    pub fn code(&self) -> Code {
        self.code
    }

    /// The JSON Pointer of the offending keyword within the schema.
    #[must_use]
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    /// What is wrong, as one line that is safe to print.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.message
    }

    /// How to fix it, as one line that is safe to print.
    #[must_use]
    pub fn help(&self) -> &str {
        &self.help
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.code)?;
        if !self.pointer.is_empty() {
            write!(f, " at {}", Printable::new(&self.pointer, 300))?;
        }
        write!(f, ": {}; {}", self.message, self.help)
    }
}

impl std::error::Error for BuildError {}
