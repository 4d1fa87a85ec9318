//! The two dialects.

use toolgate_core::printable::Printable;
use toolgate_core::refusal::{BuildError, Code};

/// A supported version of JSON Schema.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// JSON Schema 2020-12.
    #[default]
    Draft2020,
    /// JSON Schema draft-07.
    Draft7,
}

impl Dialect {
    const ALL: [Self; 2] = [Self::Draft2020, Self::Draft7];

    /// The value of `$schema` that names this dialect, less its optional `#`.
    #[must_use]
    pub const fn uri(self) -> &'static str {
        match self {
            Self::Draft2020 => "https://json-schema.org/draft/2020-12/schema",
            Self::Draft7 => "http://json-schema.org/draft-07/schema",
        }
    }

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Draft2020 => "2020-12",
            Self::Draft7 => "draft-07",
        }
    }

    /// The keyword under which reusable schemas belong.
    #[must_use]
    pub const fn definitions(self) -> &'static str {
        match self {
            Self::Draft2020 => "$defs",
            Self::Draft7 => "definitions",
        }
    }

    pub(crate) fn named(uri: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|dialect| dialect.uri() == uri.strip_suffix('#').unwrap_or(uri))
    }

    /// The refusal of a `$schema` that names neither dialect.
    pub(crate) fn unsupported(uri: &str, pointer: String) -> BuildError {
        let lowered = uri
            .to_lowercase()
            .replace("draft-7", "draft-07")
            .replace("draft7", "draft-07")
            .replace("draft/07", "draft-07");
        let help = match Self::ALL.into_iter().find(|dialect| lowered.contains(dialect.name())) {
            Some(meant) => format!("{} is spelled \"{}\"", meant.name(), meant.uri()),
            None => format!("use \"{}\" or \"{}\"", Self::Draft2020.uri(), Self::Draft7.uri()),
        };
        let message = format!("{} is not a supported dialect", Printable::quoted(uri));
        BuildError::new(Code::UnsupportedDialect, pointer, message, help)
    }
}
