//! The changes that pairs of schemas in `messages.json` get, word for word. They are model-labelled.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Verdict, changes, confirm};
use crate::Shell;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    about: String,
    #[serde(default)]
    flags: String,
    side: Option<String>,
    /// Null if the tool has no such schema.
    old: Value,
    new: Value,
    /// The verdict, the pointer and the message of each.
    changes: Vec<(Verdict, String, String)>,
}

#[test]
fn each_change_is_named_at_its_place() {
    let shell = Shell::new();
    for case in serde_json::from_str::<Vec<Case>>(include_str!("messages.json")).unwrap() {
        let side = case.side.as_deref().unwrap_or("input");
        for (file, schema) in [("old.json", &case.old), ("new.json", &case.new)] {
            let mut tool = json!({ "name": "t", "inputSchema": { "type": "object" } });
            if !schema.is_null() {
                tool[format!("{side}Schema")] = schema.clone();
            }
            shell.write(file, tool.to_string());
        }
        let found =
            changes(&shell.run(&format!("diff old.json new.json --format json {}", case.flags)));
        assert!(found.iter().all(|change| change.name == "t" && change.side == side));
        match side {
            "input" => confirm(&found, &case.old, &case.new),
            _ => confirm(&found, &case.new, &case.old),
        }
        let found: Vec<_> =
            found.into_iter().map(|it| (it.verdict, it.pointer, it.message)).collect();
        assert_eq!(found, case.changes, "{}", case.about);
    }
}
