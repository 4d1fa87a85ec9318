//! `toolgate diff`.

mod containment;
mod limits;
mod messages;
mod random;
mod releases;
mod usage;

use std::cell::LazyCell;
use std::fs;

use serde::Deserialize;
use serde_json::Value;
use toolgate::{Options, Validator};

use crate::{Ran, Shell};

/// What `--format json` prints.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Diff {
    ok: bool,
    changes: Vec<Change>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    name: String,
    side: String,
    pointer: String,
    message: String,
    verdict: Verdict,
    #[serde(default, deserialize_with = "present")]
    example: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Breaking,
    Unknown,
    Compatible,
}

/// Null is an example like any other.
fn present<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(from).map(Some)
}

fn changes(ran: &Ran) -> Vec<Change> {
    let Diff { ok, changes } =
        serde_json::from_str(&ran.stdout).unwrap_or_else(|error| panic!("{error}: {ran:#?}"));
    assert_eq!(ok, worst(&changes) == Verdict::Compatible);
    assert_eq!(ran.code, i32::from(!ok));
    changes
}

fn worst(changes: &[Change]) -> Verdict {
    changes.iter().map(|change| change.verdict).min().unwrap_or(Verdict::Compatible)
}

fn validator(schema: &Value) -> Validator {
    Validator::compile_with(schema, Options::new().translate(true)).unwrap()
}

/// Asserts that `source` accepts each example and `target` refuses it.
fn confirm<'c>(changes: impl IntoIterator<Item = &'c Change>, source: &Value, target: &Value) {
    let validators = LazyCell::new(|| [source, target].map(validator));
    for change in changes {
        let Some(example) = &change.example else { continue };
        assert_eq!(change.verdict, Verdict::Breaking);
        let verdicts = validators.each_ref().map(|validator| validator.is_valid(example));
        assert_eq!(verdicts, [true, false], "{change:?}\n{source}\n{target}");
    }
}

/// The changes for each pair of bare schemas, from one run, with every example confirmed.
fn compare(pairs: &[[&Value; 2]], flags: &str) -> Vec<Vec<Change>> {
    let shell = Shell::new();
    for (side, folder) in ["old", "new"].into_iter().enumerate() {
        fs::create_dir(shell.0.path().join(folder)).unwrap();
        for (index, pair) in pairs.iter().enumerate() {
            shell.write(&format!("{folder}/{index}.json"), pair[side].to_string());
        }
    }
    let mut by_pair = vec![Vec::new(); pairs.len()];
    for change in changes(&shell.run(&format!("diff old new --format json {flags}"))) {
        by_pair[change.name.parse::<usize>().unwrap()].push(change);
    }
    for (changes, [old, new]) in by_pair.iter().zip(pairs) {
        confirm(changes, old, new);
    }
    by_pair
}
