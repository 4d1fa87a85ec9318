//! Where groups come from: the project's fixtures, and outside data that is never copied in.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

use crate::{Case, Entry, Group, Refusal, random};

/// A part of the corpus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Examples of each rule of admission.
    AdmissionCases,
    /// The kinds of fault that users report against validators.
    FieldCases,
    /// Every keyword and format, and the shapes that the compiler rewrites.
    KeywordCases,
    /// Each rule of translation, and what it must leave refused.
    TranslationCases,
    /// The project's own tool catalog, with calls.
    SampleTools,
    /// Schemas that trip type generators.
    TypeCases,
    /// The batch of random schemas that goes through the code generator.
    Random,
    /// The official test suite. Outside data.
    Suite(Dialect, Part),
    /// The suite's required tests of a draft that needs translation. Outside data.
    OldSuite(OldDraft),
    /// Ten real tool catalogs, with calls. Outside data.
    RealTools,
    /// Large real schemas, with valid documents. Outside data.
    Documents,
}

/// A dialect of the official suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// JSON Schema 2020-12.
    Draft2020,
    /// JSON Schema draft-07.
    Draft7,
}

/// A draft of the official suite that is admitted only by translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OldDraft {
    /// Draft-04.
    V4,
    /// Draft-06.
    V6,
    /// 2019-09.
    V2019,
}

impl OldDraft {
    /// All three.
    pub const ALL: [Self; 3] = [Self::V4, Self::V6, Self::V2019];
}

/// A folder of the official suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The top folder.
    Required,
    /// `optional/`, without its subfolder.
    Optional,
    /// `optional/format/`.
    Format,
}

impl Dialect {
    /// The value of `$schema`.
    #[must_use]
    pub fn uri(self) -> &'static str {
        match self {
            Self::Draft2020 => "https://json-schema.org/draft/2020-12/schema",
            Self::Draft7 => "http://json-schema.org/draft-07/schema#",
        }
    }
}

impl Source {
    /// The hand-written sources, which need no outside data.
    pub const FIXTURES: [Self; 4] =
        [Self::AdmissionCases, Self::FieldCases, Self::KeywordCases, Self::SampleTools];

    /// The sources that need [`data_directory`].
    pub const OUTSIDE: [Self; 8] = [
        Self::Suite(Dialect::Draft2020, Part::Required),
        Self::Suite(Dialect::Draft2020, Part::Optional),
        Self::Suite(Dialect::Draft2020, Part::Format),
        Self::Suite(Dialect::Draft7, Part::Required),
        Self::Suite(Dialect::Draft7, Part::Optional),
        Self::Suite(Dialect::Draft7, Part::Format),
        Self::RealTools,
        Self::Documents,
    ];

    /// Reads or generates the groups, in a fixed order.
    #[must_use]
    pub fn groups(self) -> Vec<Group> {
        let outside = |folder| data_directory().expect("the outside data is there").join(folder);
        match self {
            Self::AdmissionCases => fixture("admission"),
            Self::FieldCases => fixture("field"),
            Self::KeywordCases => fixture("keyword"),
            Self::TypeCases => [fixture("type"), fixture("shape")].concat(),
            Self::TranslationCases => fixture("translation")
                .into_iter()
                .map(|it| Group { translates: true, ..it })
                .collect(),
            Self::OldSuite(draft) => old_suite(&outside("json-schema-test-suite"), draft),
            Self::SampleTools => tool_catalogs(&fixtures_directory().join("tools")),
            Self::Random => random::groups(0..random::EMITTED_SCHEMAS.get()).collect(),
            Self::Suite(dialect, part) => suite(&outside("json-schema-test-suite"), dialect, part),
            Self::RealTools => tool_catalogs(&outside("tools")),
            Self::Documents => documents(&outside("documents")),
        }
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).expect("this crate is three deep")
}

/// The project's own fixtures.
#[must_use]
pub fn fixtures_directory() -> PathBuf {
    repository().join("tests/fixtures")
}

/// The outside data: where `TOOLGATE_DATA` points, or else `../shared/data`, if that exists.
/// A relative path starts at the repository's root.
#[must_use]
pub fn data_directory() -> Option<PathBuf> {
    let path = env::var_os("TOOLGATE_DATA").unwrap_or_else(|| "../shared/data".into());
    Some(repository().join(path)).filter(|directory| directory.is_dir())
}

fn fixture(name: &str) -> Vec<Group> {
    case_file(&fixtures_directory().join(format!("{name}-cases.json")), name)
}

/// Reads the suite's format, in which the project's own files may also list bare instances under
/// `valid` and `invalid`.
fn case_file(path: &Path, prefix: &str) -> Vec<Group> {
    let group = |(index, group): (usize, &Value)| {
        let case = |data: &Value, valid| Case { data: data.clone(), valid };
        let tests = items(&group["tests"]).map(|test| case(&test["data"], test["valid"].as_bool()));
        let valid = items(&group["valid"]).map(|data| case(data, Some(true)));
        let invalid = items(&group["invalid"]).map(|data| case(data, Some(false)));
        Group {
            description: text(&group["description"]),
            schema: group["schema"].clone(),
            asserts_formats: group["formats"] == "assert",
            translates: false,
            entry: Entry::Schema { stem: format!("{prefix}-{index}") },
            refusal: group.get("refused").map(refusal),
            cases: tests.chain(valid).chain(invalid).collect(),
        }
    };
    items(&read_json(path)).enumerate().map(group).collect()
}

fn refusal(refused: &Value) -> Refusal {
    Refusal { code: text(&refused["code"]), pointer: refused.get("pointer").map(text) }
}

fn suite(root: &Path, dialect: Dialect, part: Part) -> Vec<Group> {
    let folder = match dialect {
        Dialect::Draft2020 => "draft2020-12",
        Dialect::Draft7 => "draft7",
    }
    .to_owned()
        + match part {
            Part::Required => "",
            Part::Optional => "/optional",
            Part::Format => "/optional/format",
        };
    let refused = read_json(&root.join("refused.json"));
    let mut groups = Vec::new();
    for path in children(&root.join("tests").join(&folder)).filter(|path| path.is_file()) {
        let name = stem(&path);
        let file = format!("{folder}/{name}.json");
        for mut group in case_file(&path, &format!("{folder}/{name}").replace('/', "-")) {
            if let (Dialect::Draft7, Value::Object(root)) = (dialect, &mut group.schema) {
                root.entry("$schema").or_insert(dialect.uri().into());
            }
            // Asserting refuses an unknown format, which this file expects to be ignored.
            group.asserts_formats = part == Part::Format && name != "unknown";
            // This file expects content to be decoded, which the policy forbids.
            if file == "draft7/optional/content.json" {
                group.cases.iter_mut().for_each(|case| case.valid = Some(true));
            }
            group.refusal = items(&refused)
                .find(|entry| entry["file"] == file && entry["group"] == group.description)
                .map(refusal);
            group.description = format!("{file}: {}", group.description);
            groups.push(group);
        }
    }
    groups
}

/// The groups that need another document, or name a dialect of their own, must be refused.
fn old_suite(root: &Path, draft: OldDraft) -> Vec<Group> {
    let (folder, uri) = match draft {
        OldDraft::V4 => ("draft4", "http://json-schema.org/draft-04/schema#"),
        OldDraft::V6 => ("draft6", "http://json-schema.org/draft-06/schema#"),
        OldDraft::V2019 => ("draft2019-09", "https://json-schema.org/draft/2019-09/schema"),
    };
    let mut groups = Vec::new();
    for path in children(&root.join("tests").join(folder)).filter(|path| path.is_file()) {
        let name = stem(&path);
        for mut group in case_file(&path, &name) {
            if let Value::Object(root) = &mut group.schema {
                root.entry("$schema").or_insert(uri.into());
            }
            let code = match name.as_str() {
                "vocabulary" => Some("unsupported-dialect"),
                "refRemote" => Some("unresolved-reference"),
                _ => (group.schema["$ref"] == uri).then_some("unresolved-reference"),
            };
            groups.push(Group {
                description: format!("{folder}/{name}.json: {}", group.description),
                translates: true,
                refusal: code.map(|code| Refusal { code: code.to_owned(), pointer: None }),
                ..group
            });
        }
    }
    groups
}

fn tool_catalogs(root: &Path) -> Vec<Group> {
    let mut groups = Vec::new();
    for folder in children(root).filter(|path| path.is_dir()) {
        let file = folder.join("tools.json");
        let catalog = stem(&folder).replace('-', "_");
        let calls = read_json_lines(&folder.join("calls.jsonl"));
        for tool in items(&read_json(&file)["tools"]) {
            for side in ["input", "output"] {
                let Some(schema) = tool.get(format!("{side}Schema")) else { continue };
                let name = text(&tool["name"]);
                groups.push(Group {
                    description: format!("{catalog}: {side} of {name}"),
                    schema: schema.clone(),
                    asserts_formats: false,
                    translates: false,
                    refusal: None,
                    cases: (calls.iter())
                        .filter(|call| call["tool"] == name && call["side"] == side)
                        .map(|call| Case {
                            data: call["data"].clone(),
                            valid: call["valid"].as_bool(),
                        })
                        .collect(),
                    entry: Entry::Tool {
                        catalog: catalog.clone(),
                        file: file.clone(),
                        name,
                        is_output: side == "output",
                    },
                });
            }
        }
    }
    groups
}

fn documents(root: &Path) -> Vec<Group> {
    let group = |folder: PathBuf| Group {
        description: stem(&folder),
        schema: read_json(&folder.join("schema.json")),
        asserts_formats: false,
        translates: false,
        entry: Entry::Schema { stem: stem(&folder) },
        refusal: None,
        cases: (read_json_lines(&folder.join("instances.jsonl")).into_iter())
            .map(|data| Case { data, valid: Some(true) })
            .collect(),
    };
    children(root).filter(|path| path.is_dir()).map(group).collect()
}

fn children(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = expect_at(directory, fs::read_dir(directory));
    let mut paths: Vec<_> = entries.map(|entry| expect_at(directory, entry).path()).collect();
    paths.sort();
    paths.into_iter()
}

fn read_json(path: &Path) -> Value {
    expect_at(path, serde_json::from_slice(&expect_at(path, fs::read(path))))
}

fn read_json_lines(path: &Path) -> Vec<Value> {
    let lines = expect_at(path, fs::read_to_string(path));
    lines.lines().map(|line| expect_at(path, line.parse())).collect()
}

fn expect_at<T>(path: &Path, result: Result<T, impl std::error::Error>) -> T {
    result.unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn text(value: &Value) -> String {
    value.as_str().expect("this field is a string").to_owned()
}

/// The items of an array. Anything else has none.
pub(crate) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
