//! The runs in the files of `tests/fixtures/commands`.
//!
//! A case writes its `files` (a string as it is, anything else as JSON) and runs with its `args`.
//! Then `verdicts` lists each document's `valid`; or `exit` is the code or codes, and the output
//! holds each of `says` and none of `never`.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Shell;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    topic: String,
    description: String,
    files: BTreeMap<String, Box<RawValue>>,
    args: Vec<String>,
    verdicts: Option<Vec<bool>>,
    exit: Option<Value>,
    #[serde(default)]
    says: Vec<String>,
    #[serde(default)]
    never: Vec<String>,
}

impl Case {
    /// What went wrong, if anything did.
    fn failure(&self) -> Option<String> {
        let shell = Shell(tempfile::tempdir().unwrap());
        for (name, content) in &self.files {
            fs::create_dir_all(shell.0.path().join(name).parent().unwrap()).unwrap();
            let text = serde_json::from_str(content.get());
            shell.write(name, text.unwrap_or_else(|_| content.get().to_owned()));
        }
        let ran = shell.run(&self.args.join(" "));
        let ended_well = match (&self.verdicts, &self.exit) {
            (Some(verdicts), None) => {
                ran.code == i32::from(verdicts.contains(&false))
                    && ran.records().iter().map(|record| &record["valid"]).eq(verdicts)
            }
            (None, Some(Value::Array(codes))) => codes.contains(&ran.code.into()),
            (None, Some(code)) => *code == ran.code,
            _ => panic!("{}: a case has either `verdicts` or `exit`", self.description),
        };
        let is_said = |words: &String| ran.stdout.contains(words) || ran.stderr.contains(words);
        let passed = ended_well && self.says.iter().all(is_said) && !self.never.iter().any(is_said);
        (!passed).then(|| format!("{}, {}: {ran:#?}", self.topic, self.description))
    }
}

#[test]
fn every_recorded_run_ends_as_it_should() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/commands");
    let texts = fs::read_dir(folder).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap());
    let cases: Vec<Case> =
        texts.flat_map(|text| serde_json::from_slice::<Vec<Case>>(&text).unwrap()).collect();
    let failures: Vec<_> = cases.iter().filter_map(Case::failure).collect();
    assert!(!cases.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}
