//! The arguments that say which schemas to read, and how.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use toolgate::Options;
pub use toolgate_codegen::__private::STANDARD_INPUT_LABEL;
use toolgate_codegen::{Builder, Formats};

use crate::report::Stop;

#[derive(clap::Args)]
pub struct Inputs {
    /// Files, and directories of `.json` files, or `-` for standard input. Together they make one catalog.
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// Have generated code check the format NAME with a `fn(&str) -> bool`.
    #[arg(long, value_name = "NAME=PATH", value_parser = name_and_path)]
    custom_format: Vec<(String, String)>,
}

impl Inputs {
    pub fn bundles(&self) -> bool {
        self.reading.bundle
    }

    pub fn builder(&self) -> Builder {
        let formats = self.custom_format.iter();
        let builder =
            formats.fold(self.reading.builder(), |it, (name, path)| it.format(name, path));
        self.paths.iter().fold(builder, |builder, path| with_path(builder, path))
    }
}

fn name_and_path(text: &str) -> Result<(String, String), &'static str> {
    let (name, path) = text.rsplit_once('=').ok_or("write it as in sku=crate::is_sku")?;
    Ok((name.to_owned(), path.to_owned()))
}

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
pub struct Reading {
    /// Check the `format` keyword, which is otherwise an annotation, and refuse unknown names.
    #[arg(long)]
    assert_formats: bool,
    /// Check the formats that are known, and ignore the others.
    #[arg(long, conflicts_with = "assert_formats")]
    known_formats: bool,
    /// Admit older drafts, the schemas of OpenAPI and Gemini, and other languages' regex spellings.
    #[arg(long)]
    translate: bool,
    /// Let a `$ref` name another of the files, by its relative path or its `$id`.
    #[arg(long)]
    bundle: bool,
}

impl Reading {
    fn formats(&self) -> Formats {
        match (self.assert_formats, self.known_formats) {
            (true, _) => Formats::Assertion,
            (_, true) => Formats::Known,
            _ => Formats::Annotation,
        }
    }

    pub fn options(&self) -> Options {
        Options::new().formats(self.formats()).translate(self.translate)
    }

    pub fn builder(&self) -> Builder {
        Builder::new().formats(self.formats()).translate(self.translate).bundle(self.bundle)
    }
}

/// Adds a file or a directory, or standard input for `-`.
pub fn with_path(builder: Builder, path: &Path) -> Builder {
    if path == "-" {
        builder.standard_input()
    } else if path.is_dir() {
        builder.dir(path)
    } else {
        builder.file(path)
    }
}

/// What messages call an input.
pub fn label(path: &Path) -> Cow<'_, str> {
    if path == "-" { STANDARD_INPUT_LABEL.into() } else { path.to_string_lossy() }
}

/// Stops if more than one of `paths` is `-`: the first would leave nothing for the others.
pub fn share_no_input<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Stop> {
    if paths.into_iter().filter(|&path| path == "-").count() < 2 {
        return Ok(());
    }
    Err(Stop::Failed("standard input can be read only once; name a file for the rest".to_owned()))
}
