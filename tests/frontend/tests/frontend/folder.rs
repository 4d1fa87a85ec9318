//! A temporary directory of schema files.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use toolgate_codegen::{Builder, Diagnostic, Inspection};

pub const TOOL: &str = r#"{"name":"search","inputSchema":{"type":"object","required":["q"]}}"#;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with one file, `it.json`.
    pub fn of(content: impl AsRef<[u8]>) -> Self {
        Self::new().with("it.json", content)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        write(&self.join(name), content);
        self
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn builder(&self) -> Builder {
        Builder::new().dir(self.0.path())
    }

    pub fn code(&self) -> String {
        self.builder().generate().unwrap().code
    }

    pub fn inspect(&self) -> Inspection {
        self.builder().inspect()
    }

    /// The only error.
    pub fn error(&self) -> Diagnostic {
        let error = self.builder().generate().unwrap_err();
        let [only] = error.diagnostics() else { panic!("{error}") };
        only.clone()
    }
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

pub fn names(inspection: &Inspection) -> Vec<&str> {
    inspection.admitted.iter().map(|entry| entry.name.as_str()).collect()
}

pub fn codes(diagnostics: &[Diagnostic]) -> Vec<&str> {
    diagnostics.iter().map(Diagnostic::code).collect()
}
