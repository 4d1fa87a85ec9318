//! The codes of errors and warnings. `docs/diagnostics.md` has an entry for each.

use toolgate_core::printable::Printable;
use toolgate_core::refusal::Code;
use toolgate_core::spelling::closest;

/// Whether a diagnostic stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Nothing is generated.
    Error,
    /// Legal, but probably not what was meant.
    Warning,
    /// Worth knowing, but no mistake: something was left out or translated, say.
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
    NullDefault,
    PassedOver,
    Translated,
    /// One of the checks that only the command runs.
    Command(Severity, &'static str),
}

/// One list gives the variants, their codes, and all of them in a row.
macro_rules! lints {
    ($($name:ident = $code:literal,)+) => {
        #[derive(Clone, Copy)]
        pub(crate) enum Lint {
            $($name,)+
        }

        impl Lint {
            const CODES: &[&str] = &[$($code,)+];

            pub(crate) const fn code(self) -> &'static str {
                Self::CODES[self as usize]
            }
        }
    };
}

lints! {
    MisspelledKeyword = "misspelled-keyword",
    OtherDialectKeyword = "other-dialect-keyword",
    IneffectiveNullable = "ineffective-nullable",
    IgnoredRefSibling = "ignored-ref-sibling",
    ForbiddenRequired = "forbidden-required",
    MisspelledRequired = "misspelled-required",
    UnsatisfiableBounds = "unsatisfiable-bounds",
    ExcludedValue = "excluded-value",
    InapplicableKeyword = "inapplicable-keyword",
    InvalidDefault = "invalid-default",
    InvalidExample = "invalid-example",
    MisspelledFormat = "misspelled-format",
    InvalidAnnotation = "invalid-annotation",
    InvalidHeader = "invalid-header",
    NonObjectInput = "non-object-input",
    NonstandardName = "nonstandard-name",
    AcceptsEverything = "accepts-everything",
    IncompleteList = "incomplete-list",
    YamlFile = "yaml-file",
}

impl Rule {
    pub(crate) const fn severity(self) -> Severity {
        match self {
            Self::Lint(_) => Severity::Warning,
            Self::NullDefault | Self::PassedOver | Self::Translated => Severity::Note,
            Self::Command(severity, _) => severity,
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
            Self::Lint(lint) => lint.code(),
            Self::Command(_, code) => code,
            Self::NullDefault => "null-default",
            Self::PassedOver => "passed-over",
            Self::Translated => "translated",
        }
    }
}

/// The codes of the warnings and notes.
pub fn allowable_codes() -> impl Iterator<Item = &'static str> + Clone {
    Lint::CODES
        .iter()
        .copied()
        .chain([Rule::NullDefault, Rule::PassedOver, Rule::Translated].map(Rule::code))
}

/// Why `code` cannot be allowed and what to do instead, unless it is among the `allowable`.
pub fn cannot_allow<'a>(
    code: &str,
    allowable: impl Iterator<Item = &'a str> + Clone,
) -> Option<(String, String)> {
    if allowable.clone().any(|known| known == code) {
        return None;
    }
    let help = match closest(code, allowable) {
        Some(meant) => format!("did you mean \"{meant}\"?"),
        None => "give the code of a warning or note, as its message shows it".to_owned(),
    };
    Some((format!("{} is not a code that can be allowed", Printable::quoted(code)), help))
}
