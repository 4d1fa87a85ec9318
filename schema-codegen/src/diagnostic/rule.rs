//! The codes of errors and warnings. `docs/diagnostics.md` has an entry for each.

use toolgate_core::refusal::Code;

/// Whether a diagnostic stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Nothing is generated.
    Error,
    /// Legal, but probably not what was meant.
    Warning,
    /// Nothing is wrong, but something was left out or translated.
    Note,
}

impl Severity {
    /// `"error"`, `"warning"` or `"note"`.
    #[must_use]
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Rule {
    Policy(Code),
    Unreadable,
    Unwritable,
    NoFiles,
    InvalidEncoding,
    InvalidJson,
    DuplicateKey,
    UnrecognizedFile,
    InvalidTool,
    MissingSchema,
    ArgumentMap,
    DuplicateName,
    InvalidSetting,
    Lint(Lint),
    PassedOver,
    Translated,
}

#[derive(Clone, Copy)]
pub(crate) enum Lint {
    MisspelledKeyword,
    OtherDialectKeyword,
    IneffectiveNullable,
    IgnoredRefSibling,
    ForbiddenRequired,
    NonObjectInput,
    NonstandardName,
    AcceptsEverything,
    IncompleteList,
    YamlFile,
}

impl Rule {
    pub(crate) const fn severity(self) -> Severity {
        match self {
            Self::Lint(_) => Severity::Warning,
            Self::PassedOver | Self::Translated => Severity::Note,
            _ => Severity::Error,
        }
    }

    pub(crate) const fn code(self) -> &'static str {
        match self {
            Self::Policy(code) => code.as_str(),
            Self::Unreadable => "unreadable",
            Self::Unwritable => "unwritable",
            Self::NoFiles => "no-files",
            Self::InvalidEncoding => "invalid-encoding",
            Self::InvalidJson => "invalid-json",
            Self::DuplicateKey => "duplicate-key",
            Self::UnrecognizedFile => "unrecognized-file",
            Self::InvalidTool => "invalid-tool",
            Self::MissingSchema => "missing-schema",
            Self::ArgumentMap => "argument-map",
            Self::DuplicateName => "duplicate-name",
            Self::InvalidSetting => "invalid-setting",
            Self::Lint(Lint::MisspelledKeyword) => "misspelled-keyword",
            Self::Lint(Lint::OtherDialectKeyword) => "other-dialect-keyword",
            Self::Lint(Lint::IneffectiveNullable) => "ineffective-nullable",
            Self::Lint(Lint::IgnoredRefSibling) => "ignored-ref-sibling",
            Self::Lint(Lint::ForbiddenRequired) => "forbidden-required",
            Self::Lint(Lint::NonObjectInput) => "non-object-input",
            Self::Lint(Lint::NonstandardName) => "nonstandard-name",
            Self::Lint(Lint::AcceptsEverything) => "accepts-everything",
            Self::Lint(Lint::IncompleteList) => "incomplete-list",
            Self::Lint(Lint::YamlFile) => "yaml-file",
            Self::PassedOver => "passed-over",
            Self::Translated => "translated",
        }
    }
}
