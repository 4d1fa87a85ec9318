//! One corpus and one harness for every engine.
//!
//! A [`Source`] yields [`Group`]s: a schema with its instances, or with the refusal that it must
//! get. A build script passes the groups to `emit`, and a test passes the same groups and the
//! generated catalogs to `harness`.

#![expect(
    clippy::missing_panics_doc,
    reason = "a broken corpus should stop the test that reads it"
)]

#[cfg(feature = "emit")]
pub mod emit;
#[cfg(feature = "harness")]
pub mod harness;
pub mod random;
mod source;
pub mod text;

use std::path::PathBuf;

use serde_json::Value;

pub use source::{Dialect, OldDraft, Part, Source, data_directory, fixtures_directory};

/// A schema and what is expected of it.
#[derive(Clone, Debug)]
pub struct Group {
    /// Names the group in a failure.
    pub description: String,
    /// The schema.
    pub schema: Value,
    /// Whether it is compiled with `Formats::Assertion`.
    pub asserts_formats: bool,
    /// Whether it is compiled with translation.
    pub translates: bool,
    /// Where its generated validator is found.
    pub entry: Entry,
    /// Set if the policy refuses the schema.
    pub refusal: Option<Refusal>,
    /// The instances.
    pub cases: Vec<Case>,
}

/// An instance and its label.
#[derive(Clone, Debug)]
pub struct Case {
    /// The instance.
    pub data: Value,
    /// The right verdict. Without one, the engines need only agree.
    pub valid: Option<bool>,
}

/// The refusal that a schema must get.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// Its code, such as `invalid-schema`.
    pub code: String,
    /// Its JSON Pointer, where the source gives one.
    pub pointer: Option<String>,
}

/// How a schema reaches the code generator.
#[derive(Clone, Debug)]
pub enum Entry {
    /// As a bare schema, written to a file of its own.
    Schema {
        /// The stem of that file.
        stem: String,
    },
    /// As part of a `tools/list` file, which is compiled as it stands.
    Tool {
        /// The catalog that the file becomes.
        catalog: String,
        /// The file.
        file: PathBuf,
        /// The tool's name.
        name: String,
        /// Whether this is the tool's output schema.
        is_output: bool,
    },
}

impl Group {
    /// The name of the catalog that holds the generated validator.
    #[must_use]
    pub fn catalog(&self) -> &str {
        match &self.entry {
            Entry::Tool { catalog, .. } => catalog,
            Entry::Schema { .. } if self.translates => "translating",
            Entry::Schema { .. } if self.asserts_formats => "asserting",
            Entry::Schema { .. } => "annotating",
        }
    }

    /// The instances that are labelled with this verdict.
    pub fn labelled(&self, valid: bool) -> impl Iterator<Item = &Value> {
        self.cases.iter().filter(move |case| case.valid == Some(valid)).map(|case| &case.data)
    }
}

/// Every value within `root`, itself included, with its JSON Pointer.
#[must_use]
pub fn descendants(root: &Value) -> Vec<(String, &Value)> {
    let mut found = vec![(String::new(), root)];
    let mut visited = 0;
    while let Some((pointer, value)) = found.get(visited).cloned() {
        visited += 1;
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            found.push((format!("{pointer}/{index}"), item));
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            found
                .push((format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), member));
        }
    }
    found
}

/// A copy of `root` with `replacement` at `pointer`.
#[must_use]
pub fn replaced(root: &Value, pointer: &str, replacement: Value) -> Value {
    let mut copy = root.clone();
    *copy.pointer_mut(pointer).expect("the pointer is into this value") = replacement;
    copy
}

/// A copy of `root` in which the `object` at a pointer has its member `from` called `to`, or gone.
#[must_use]
pub fn renamed(root: &Value, object: &str, from: &str, to: Option<&str>) -> Value {
    let mut copy = root.clone();
    let members = copy.pointer_mut(object).and_then(Value::as_object_mut);
    let members = members.expect("the pointer is to an object in this value");
    let member = members.remove(from);
    members.extend(to.map(str::to_owned).zip(member));
    copy
}
