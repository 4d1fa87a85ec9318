//! Two releases each of real servers, against labels for what broke.

use std::fs;

use serde_json::Value;

use super::{Verdict, changes, confirm, worst};
use crate::Shell;

#[test]
#[cfg_attr(not(outside_data), ignore = "needs ../shared/data or TOOLGATE_DATA")]
fn every_tool_gets_the_verdict_of_its_label() {
    let folders =
        fs::read_dir(toolgate_corpus::data_directory().unwrap().join("releases")).unwrap();
    let mut labelled = 0;
    for folder in folders.map(|it| it.unwrap().path()).filter(|it| it.is_dir()) {
        let shell = Shell::new();
        let [old, new, labels] = ["old.json", "new.json", "labels.json"].map(|name| {
            let text = fs::read_to_string(folder.join(name)).unwrap();
            shell.write(name, &text);
            text.parse::<Value>().unwrap()
        });
        let all = changes(&shell.run("diff old.json new.json --format json"));
        assert!(all.iter().all(|change| change.verdict != Verdict::Unknown), "{all:#?}");
        for tool in old["tools"].as_array().unwrap() {
            let name = tool["name"].as_str().unwrap();
            let own: Vec<_> = all.iter().filter(|change| change.name == name).cloned().collect();
            let label = &labels[name];
            labelled += usize::from(!label.is_null());
            assert_eq!(
                worst(&own) == Verdict::Breaking,
                label["breaking"] == true,
                "{name}: {own:#?}"
            );

            let later = new["tools"].as_array().unwrap().iter().find(|it| it["name"] == name);
            let later = later.unwrap_or(&Value::Null);
            let on = |side| own.iter().filter(move |change| change.side == side);
            confirm(on("input"), &tool["inputSchema"], &later["inputSchema"]);
            confirm(on("output"), &later["outputSchema"], &tool["outputSchema"]);
            let has_example = on("input").any(|change| change.example.is_some());
            assert_eq!(has_example, label.get("witness").is_some(), "{name}: {own:#?}");
        }
    }
    assert!(labelled > 0);
}
