//! The schemas that documents are checked against, and the choice of one.

use std::path::Path;

use serde_json::Value;
use toolgate::{Options, Validator};
use toolgate_codegen::{Admitted, Builder, Diagnostic, Inspection, Severity};
use toolgate_core::printable::Printable;
use toolgate_core::spelling::closest;

use crate::inputs::{label, with_path};
use crate::report::{Stop, shown};

pub struct Schemas {
    path: String,
    admitted: Vec<Admitted>,
    diagnostics: Vec<Diagnostic>,
}

impl Schemas {
    pub fn read(builder: Builder, path: &Path) -> Self {
        let Inspection { admitted, diagnostics, .. } = with_path(builder, path).inspect();
        Self { path: shown(label(path)), admitted, diagnostics }
    }

    pub fn tools(&self) -> impl Iterator<Item = &Admitted> {
        self.admitted.iter().filter(|entry| entry.is_tool)
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|it| it.severity() == Severity::Error)
    }

    pub fn with_code<'a>(&'a self, code: &'a str) -> impl Iterator<Item = &'a Diagnostic> {
        self.diagnostics.iter().filter(move |it| it.code() == code)
    }

    pub fn built_in(&self) -> impl Iterator<Item = &str> {
        self.with_code("passed-over").filter_map(Diagnostic::name)
    }

    /// Stops at errors in whole files, and in the entries whose names are `needed`.
    pub fn require(&self, needed: impl Fn(&str) -> bool) -> Result<(), Stop> {
        let errors: Vec<_> =
            self.errors().filter(|it| it.name().is_none_or(&needed)).cloned().collect();
        if errors.is_empty() { Ok(()) } else { Err(Stop::Refused(errors)) }
    }

    /// The entry called `wanted`, or the only one. The faults of others do not concern it.
    pub fn choose(&self, wanted: Option<&str>) -> Result<&Admitted, Stop> {
        const MOST_NAMES: usize = 10;
        self.require(|name| wanted.is_none_or(|wanted| wanted == name))?;
        let names = || self.admitted.iter().map(|entry| entry.name.as_str());
        let mut listed: Vec<_> =
            names().take(MOST_NAMES).map(|name| Printable::quoted(name).to_string()).collect();
        if self.admitted.len() > MOST_NAMES {
            listed.push(format!("and {} more", self.admitted.len() - MOST_NAMES));
        }
        let listed = listed.join(", ");
        let matching = self.admitted.iter().filter(|entry| wanted == Some(&entry.name));
        let problem = match (wanted, matching.max_by_key(|it| it.is_tool), &self.admitted[..]) {
            (_, Some(entry), _) | (None, _, [entry]) => return Ok(entry),
            (Some(wanted), ..) if self.built_in().any(|name| name == wanted) => {
                format!("has no schema for the built-in tool {}", Printable::quoted(wanted))
            }
            (.., []) => "holds no tools".to_owned(),
            (None, ..) => {
                format!("holds {listed}; choose one with --tool, or check a log with --calls")
            }
            (Some(wanted), ..) => {
                let hint = closest(wanted, names()).map_or_else(
                    || format!("it holds {listed}"),
                    |meant| format!("did you mean {}?", Printable::quoted(meant)),
                );
                format!("has no tool {}; {hint}", Printable::quoted(wanted))
            }
        };
        Err(self.failure(&problem))
    }

    pub fn failure(&self, problem: &str) -> Stop {
        Stop::Failed(format!("{} {problem}", self.path))
    }
}

pub fn compile(schema: &Value, options: &Options) -> Result<Validator, Stop> {
    Validator::compile_with(schema, options).map_err(|error| Stop::Failed(error.to_string()))
}
