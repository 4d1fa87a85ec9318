//! Reads a catalog, and leaves translation and admission to the comparison.

use std::path::Path;

use toolgate_codegen::{Builder, Diagnostic, Inspection};

use super::Options;
use crate::inputs::with_path;

pub type Catalog = Result<Inspection, Vec<Diagnostic>>;

pub fn from_path(path: &Path, options: Options) -> Catalog {
    let builder = with_path(Builder::new(), path).bundle(options.bundle);
    // A reader that translates makes copies, which are a fifth of a diff's time and go unused.
    // Only bundling and a few of Gemini's roots need one, but a pipe cannot be read again.
    let can_retry = path != "-" && (path.is_file() || path.is_dir()) && !options.bundle;
    match can_retry.then(|| read(&builder)) {
        Some(Ok(catalog)) => Ok(catalog),
        _ => read(&builder.translate(!options.no_translate)),
    }
}

pub fn from_text(label: &str, text: &str) -> Catalog {
    read(&Builder::new().text(label, text).translate(true))
}

fn read(builder: &Builder) -> Catalog {
    let read = builder.read_unadmitted();
    if read.diagnostics.is_empty() { Ok(read) } else { Err(read.diagnostics) }
}
