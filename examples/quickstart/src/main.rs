//! The three ways to use toolgate: a macro, a build script, and the run-time fallback.

use toolgate::serde_json::json;
use toolgate::{Error, Registry};

// 1. A tool that is defined in place.
toolgate::validated_tool! {
    static SEARCH = {
        "name": "search",
        "description": "Search the index",
        "inputSchema": {
            "type": "object",
            "properties": { "q": { "type": "string", "minLength": 1 } },
            "required": ["q"],
        },
    };
}

// 2. The tools that `build.rs` found in `schemas/`, as `CATALOG` and `LIST_ISSUES`.
toolgate::include_catalog!();

fn main() {
    let good = br#"{"q": "rust"}"#;
    println!("A good call to {}: {:?}", SEARCH.name(), SEARCH.input().validate_json(good));

    let bad = json!({ "repo": "acme/widgets", "state": "all", "labels": "[\"bug\"]", "limt": 5 });
    if let Err(report) = LIST_ISSUES.check_arguments(bad.as_object()) {
        println!("\nA bad call to {}:\n{report}", LIST_ISSUES.name());
    }

    // 3. Any schema at all: generated code if the catalog has it, and else the fallback.
    let registry = Registry::new(&CATALOG, 1024);
    let unseen = json!({ "properties": { "price": { "multipleOf": 0.01 } } });
    let remote = json!({ "$ref": "https://example.com/price.json" });
    for (title, schema) in
        [("An unseen schema", &unseen), ("A schema with a remote reference", &remote)]
    {
        match registry.validate(&json!({ "price": 19.995 }), schema) {
            Ok(()) => println!("\n{title} accepts the call."),
            Err(Error::Invalid(report)) => println!("\n{title} rejects the call:\n{report}"),
            Err(Error::Schema(error)) => println!("\n{title} is refused:\n{error}"),
        }
    }
}
