//! Which files a catalog is made of.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::text::unreadable;
use crate::diagnostic::{Diagnostic, Finding, Lint, Rule};

/// What messages call standard input.
pub const STANDARD_INPUT_LABEL: &str = "<stdin>";

#[derive(Clone, Debug)]
pub(crate) enum Input {
    Directory(PathBuf),
    File(PathBuf),
    /// What messages call it, and its bytes.
    Text(PathBuf, Arc<[u8]>),
    /// The standard input of the process.
    Standard,
}

impl Input {
    pub(crate) fn is_on_disk(&self) -> bool {
        matches!(self, Self::Directory(_) | Self::File(_))
    }

    pub(crate) fn path(&self) -> &Path {
        match self {
            Self::Directory(path) | Self::File(path) | Self::Text(path, _) => path,
            Self::Standard => Path::new(STANDARD_INPUT_LABEL),
        }
    }
}

/// The files of `inputs`, in order and each once, with a diagnostic in place of what is not read.
pub(crate) fn files(inputs: &[Input]) -> Vec<Result<Input, Diagnostic>> {
    if inputs.is_empty() {
        let help = "call `dir` or `file` on the builder";
        return vec![Err(Finding::new(Rule::NoFiles, "no files were given", help).unplaced())];
    }
    let mut files = Vec::new();
    for input in inputs {
        match input {
            Input::Directory(path) => files.extend(json_files_below(path)),
            _ => files.push(Ok(input.clone())),
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| match file {
        // A link gives a schema a second name, so only the directory part is resolved.
        Ok(Input::File(path)) => {
            let directory = Path::new(".").join(path).with_file_name("").canonicalize().ok();
            let name = path.file_name().map(ToOwned::to_owned);
            directory.is_none() || seen.insert((directory, name))
        }
        Ok(Input::Standard) => seen.insert((None, None)),
        _ => true,
    });
    files
}

fn json_files_below(directory: &Path) -> Vec<Result<Input, Diagnostic>> {
    // Editors and archivers leave hidden files and dangling links, such as `.#a.json` and `._a.json`.
    let is_visible = |path: &Path| {
        path == directory
            || path.file_name().is_none_or(|name| !name.as_encoded_bytes().starts_with(b"."))
    };
    let is_json = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));

    let (mut files, mut yaml) = (Vec::new(), Vec::new());
    let walk = WalkDir::new(directory).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| is_visible(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_json(entry.path()) => {
                files.push(Ok(Input::File(entry.into_path())));
            }
            Ok(entry) if entry.file_type().is_file() && is_yaml(entry.path()) => {
                yaml.push(entry.into_path());
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(directory).to_owned();
                let looped = || io::Error::other("the link leads back to a directory above it");
                if is_visible(&path) {
                    files.push(Err(unreadable(
                        Path::new(""),
                        &path,
                        &error.into_io_error().unwrap_or_else(looped),
                    )));
                }
            }
        }
    }
    if files.is_empty() {
        let help = "add a schema or a tool definition as a `.json` file, or correct the path";
        let only = if yaml.is_empty() { "" } else { ", and YAML is not read" };
        let message = format!("the directory holds no JSON files{only}");
        return vec![Err(Finding::new(Rule::NoFiles, message, help).in_path(directory))];
    }
    // One with a JSON file of the same name is most likely that file's source.
    yaml.retain(|path| !path.with_extension("json").is_file());
    files.extend(yaml.iter().map(|path| {
        let help = "convert it to JSON; if it holds no schema, move it elsewhere";
        let message = "the file is YAML, which is not read";
        Err(Finding::new(Rule::Lint(Lint::YamlFile), message, help).in_path(path))
    }));
    files
}

pub(super) fn is_yaml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml"))
}
