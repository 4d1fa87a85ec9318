//! The three ways to use toolgate: a macro, a build script, and the run-time fallback.

use toolgate::serde_json::json;
use toolgate::{Error, Registry};

// 1. A tool that is defined in place, with its types in the module `search`.
toolgate::validated_tool! {
    #[types]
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

// 2. The tools that `build.rs` found in `schemas/`, as `CATALOG`, `LIST_ISSUES`, the module
// `list_issues` and the enum `Call`.
toolgate::include_catalog!();

fn main() {
    if let Ok(search::Input { q, .. }) = search::Input::from_json(br#"{"q": "rust"}"#) {
        println!("A good call to {}: it asks for {q}", SEARCH.name());
    }

    match Call::from_json("list_issues", br#"{"repo": "acme/widgets", "state": "open"}"#) {
        Ok(Call::ListIssues(input)) => {
            let (limit, state) = (input.limit(), input.state);
            println!("A good call to list_issues: {limit} issues of {}, {state:?}", input.repo);
        }
        Err(error) => println!("{error}"),
    }

    let bad = json!({ "repo": "acme/widgets", "state": "all", "labels": "[\"bug\"]", "limt": 5 });
    if let Err(report) = list_issues::Input::from_value(&bad) {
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
