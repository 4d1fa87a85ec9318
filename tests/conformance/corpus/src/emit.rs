//! Sends groups through the real `Builder`, from a build script.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use toolgate_codegen::{Builder, Formats};

use crate::{Entry, Group, Source, fixtures_directory};

/// Generates a validator for every admitted schema of `sources`, and `catalogs.rs` in `OUT_DIR`,
/// which defines `CATALOGS` for the harness.
pub fn catalogs(sources: &[Source]) {
    let groups: Vec<_> = sources.iter().flat_map(|source| source.groups()).collect();
    catalogs_with(&groups, &Builder::new());
}

/// [`catalogs`] for `groups`, with the settings of `builder`. Gives the names of the catalogs.
pub fn catalogs_with<'g>(groups: &'g [Group], builder: &Builder) -> Vec<&'g str> {
    println!("cargo::rerun-if-changed={}", fixtures_directory().display());
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("this is a build script"));

    let mut catalogs: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for group in groups.iter().filter(|group| group.refusal.is_none()) {
        let files =
            catalogs.entry((group.catalog(), group.asserts_formats, group.translates)).or_default();
        files.insert(file_of(group, &out));
    }
    let names = catalogs.keys().map(|&(name, ..)| name).collect();
    let (mut modules, mut entries) = (Vec::new(), Vec::new());
    for ((name, asserts_formats, translates), files) in catalogs {
        let formats = if asserts_formats { Formats::Assertion } else { Formats::Annotation };
        let builder =
            builder.clone().name(name).formats(formats).translate(translates).warnings(false);
        let built = files.into_iter().fold(builder, Builder::file).build();
        built.unwrap_or_else(|error| panic!("{error}"));
        modules.push(format!(
            "#[doc(hidden)] pub mod {name} {{ toolgate::include_catalog!({name:?}); }}"
        ));
        entries.push(format!("({name:?}, &{name}::CATALOG)"));
    }
    let index = format!(
        "{}\n/// The generated catalogs, by name.\n\
         pub static CATALOGS: &toolgate_corpus::harness::Catalogs = &[{}];\n",
        modules.join("\n"),
        entries.join(", "),
    );
    fs::write(out.join("catalogs.rs"), index).expect("OUT_DIR is writable");
    names
}

fn file_of(group: &Group, out: &Path) -> PathBuf {
    match &group.entry {
        Entry::Tool { file, .. } => file.clone(),
        Entry::Schema { stem } => {
            let path = out.join(format!("{stem}.json"));
            // The builder has cargo watch this file, and one dated now would count as changed.
            fs::write(&path, group.schema.to_string())
                .and_then(|()| File::options().write(true).open(&path))
                .and_then(|file| file.set_modified(SystemTime::UNIX_EPOCH))
                .expect("OUT_DIR is writable");
            path
        }
    }
}
