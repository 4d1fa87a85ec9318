//! Checks verdicts, identity and types with the target's `serde_json`, against code that was generated
//! with the host's. The two arguments are the features that each side should have.

mod probe;

use target_json::serde_json::Value;
use toolgate::Catalog;
use toolgate_corpus::harness::{check_damaged_text, check_identity, check_verdicts};
use toolgate_corpus::{Group, Source};

include!(concat!(env!("OUT_DIR"), "/catalogs.rs"));

toolgate::validated_tool! {
    static RESIZE = {
        "name": "resize",
        "inputSchema": {
            "type": "object",
            "properties": {
                "scale": { "minimum": 0.10, "maximum": 1e2, "multipleOf": 0.01 },
                "bytes": { "maximum": 18446744073709551615 },
            },
        },
    };
}
static MACRO_TOOLS: Catalog = toolgate::catalog![RESIZE];

fn main() {
    let expected: Vec<_> = std::env::args().skip(1).collect();
    assert_eq!(expected, [env!("HOST_FEATURES"), &probe::features()], "the features in effect");

    let groups = || Source::FIXTURES.into_iter().flat_map(Source::groups);
    let validators = |group: &Group| group.validators(CATALOGS);
    for (subject, tally) in [
        ("verdicts", check_verdicts(groups(), validators)),
        ("damaged texts", check_damaged_text(groups(), validators)),
        ("identity", check_identity(groups(), CATALOGS)),
    ] {
        tally.assert_clean();
        println!("  {subject}: {} checks passed", tally.passed);
    }
    check_the_macro();
    toolgate_types::check_the_corpus();
}

/// With `arbitrary_precision` a number keeps its spelling, which identity must see through.
fn check_the_macro() {
    let schema = |maximum: &str| {
        let scale = format!(r#"{{"multipleOf": 1e-2, "maximum": {maximum}, "minimum": 0.1}}"#);
        let bytes = r#"{"maximum": 18446744073709551615}"#;
        let text = format!(
            r#"{{"properties": {{"bytes": {bytes}, "scale": {scale}}}, "type": "object"}}"#
        );
        text.parse::<Value>().unwrap()
    };
    assert!(MACRO_TOOLS.find(&schema("100.01")).is_none());
    let found = MACRO_TOOLS.find(&schema("100.00")).expect("the same value, spelled differently");
    for (text, is_valid) in [
        (r#"{"scale": 19.99, "bytes": 18446744073709551615}"#, true),
        (r#"{"scale": 19.995}"#, false),
        (r#"{"scale": 0.09}"#, false),
        (r#"{"bytes": 18446744073709551616}"#, false),
    ] {
        assert_eq!(found.is_valid(&text.parse().unwrap()), is_valid, "{text}");
        assert_eq!(found.is_valid_json(text.as_bytes()), is_valid, "{text}");
    }
}
