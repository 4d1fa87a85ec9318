//! The arguments that say which schemas to read, and how.

use std::path::{Path, PathBuf};

use toolgate_codegen::{Builder, Formats};

#[derive(clap::Args)]
pub struct Inputs {
    /// Files, and directories of `.json` files. Together they make one catalog.
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    formats: FormatMode,
}

impl Inputs {
    pub fn builder(&self) -> Builder {
        self.paths.iter().fold(self.formats.builder(), |builder, path| with_path(builder, path))
    }
}

#[derive(clap::Args)]
pub struct FormatMode {
    /// Check the `format` keyword, which is otherwise an annotation.
    #[arg(long)]
    assert_formats: bool,
}

impl FormatMode {
    pub fn get(&self) -> Formats {
        if self.assert_formats { Formats::Assertion } else { Formats::Annotation }
    }

    pub fn builder(&self) -> Builder {
        Builder::new().formats(self.get())
    }
}

pub fn with_path(builder: Builder, path: &Path) -> Builder {
    if path.is_dir() { builder.dir(path) } else { builder.file(path) }
}
