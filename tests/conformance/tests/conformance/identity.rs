//! Generated code is found by a schema's value, and nothing that passes through is changed.

use std::fs;

use serde_json::{Value, json};
use toolgate::{Error, Registry};
use toolgate_conformance::{CATALOGS, sample};
use toolgate_corpus::harness::check_identity;
use toolgate_corpus::{Entry, Source};

#[test]
fn fixtures_are_found_by_value() {
    check_identity(Source::FIXTURES.into_iter().flat_map(Source::groups), CATALOGS).assert_clean();
}

#[test]
fn a_changed_bound_is_enforced_by_the_fallback() {
    let registry = Registry::new(&sample::CATALOG, 4);
    let mut schema = sample::SEARCH_NOTES.input_schema().clone();
    let call = json!({"query": "tides", "limit": 101});
    assert!(matches!(registry.validate(&call, &schema), Err(Error::Invalid(_))));

    schema["properties"]["limit"]["maximum"] = 101.into();
    assert!(!registry.resolve(&schema).unwrap().is_generated());
    assert!(registry.validate(&call, &schema).is_ok());

    schema["properties"]["limit"]["maximum"] = "101".into();
    assert!(matches!(registry.validate(&call, &schema), Err(Error::Schema(_))));
}

#[test]
fn instances_get_no_defaults_and_no_casts() {
    let tool = &sample::SEARCH_NOTES;
    assert_eq!(tool.input_schema()["properties"]["limit"]["default"], 20);
    for (text, is_valid) in
        [(r#"{"query":"tides"}"#, true), (r#"{"limit":"5","query":"tides"}"#, false)]
    {
        let call: Value = text.parse().unwrap();
        assert_eq!(tool.check_arguments(call.as_object()).is_ok(), is_valid);
        assert_eq!(call.to_string(), text);
    }
}

/// Every key and string, in the order written, which a `Value` forgets.
fn strings_in_order(mut text: &str) -> Vec<String> {
    let mut strings = Vec::new();
    while let Some(start) = text.find('"') {
        let mut stream = serde_json::Deserializer::from_str(&text[start..]).into_iter();
        strings.push(stream.next().unwrap().unwrap());
        text = &text[start + stream.byte_offset()..];
    }
    strings
}

fn assert_definitions_are_as_written(source: Source) {
    let mut groups = source.groups();
    groups.dedup_by(|one, other| one.catalog() == other.catalog());
    assert!(!groups.is_empty());
    for group in groups {
        let Entry::Tool { file, .. } = &group.entry else { panic!("{source:?} holds tools") };
        let text = fs::read_to_string(file).unwrap();
        let list: Value = text.parse().unwrap();
        let catalog = group.generated_catalog(CATALOGS);
        assert_eq!(catalog.tools().len(), list["tools"].as_array().unwrap().len());

        let mut strings = vec!["tools".to_owned()];
        for written in list["tools"].as_array().unwrap() {
            let tool = catalog.tool(written["name"].as_str().unwrap()).unwrap();
            assert_eq!(&tool.definition().parse::<Value>().unwrap(), written);
            assert_eq!(tool.input_schema(), &written["inputSchema"]);
            assert_eq!(tool.output_schema(), written.get("outputSchema"));
            strings.extend(strings_in_order(tool.definition()));
        }
        assert!(strings == strings_in_order(&text), "{}: keys were reordered", group.catalog());
    }
}

#[test]
fn sample_definitions_are_as_written() {
    assert_definitions_are_as_written(Source::SampleTools);
}

with_outside_data! {
    fn real_schemas_are_found_by_value() {
        check_identity(Source::RealTools.groups(), CATALOGS).assert_clean();
    }

    fn real_definitions_are_as_written() {
        assert_definitions_are_as_written(Source::RealTools);
    }
}
