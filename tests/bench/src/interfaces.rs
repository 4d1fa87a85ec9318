//! The other things that users call, timed alone: none may be a cliff.

use std::hint::black_box;

use corpus::Set;
use serde_json::{Value, json};
use toolgate::{Catalog, Registry, Validator};

use crate::race::{Pass, duration, race};

/// Prints the time of each interface. `set` is a catalog, and `catalog` its compiled form.
pub fn print(set: &Set, catalog: &'static Catalog) {
    println!("\n| Interface | toolgate | jsonschema run-time |\n| --- | ---: | ---: |");
    look_ups(set, catalog);
    let invite: Value = serde_json::from_str(ours::WITH_FORMATS.definition()).unwrap();
    let call = json!({
        "id": "0f8fad5b-d9cb-469f-a165-70867728950e",
        "to": "release-team@example.org",
        "at": "2027-03-14T09:26:53.589Z",
        "link": "https://example.org/meetings/42?view=agenda#notes",
    });
    beside_peer("Four asserted formats", ours::WITH_FORMATS.input(), &invite["inputSchema"], &call);

    let row = json!({
        "type": "object",
        "properties": { "id": { "type": "integer", "minimum": 0 }, "note": { "type": "string", "maxLength": 200 } },
        "required": ["id"],
        "additionalProperties": false,
    });
    let schema =
        json!({ "type": "object", "properties": { "rows": { "type": "array", "items": row } } });
    let rows = |count: u32| json!({ "rows": (0..count).map(|id| json!({ "id": id, "note": "checked on the second run" })).collect::<Vec<_>>() });
    let validator = Validator::compile(&schema).unwrap();
    beside_peer("A 54-byte call, fallback", &validator, &schema, &rows(1));
    beside_peer("A 10 MB call, fallback", &validator, &schema, &rows(210_000));
}

fn look_ups(set: &Set, catalog: &'static Catalog) {
    let calls: Vec<_> = set.calls().into_iter().filter(|call| call.is_valid).collect();
    let each = |work: &(dyn Fn(&corpus::Schema, &Value) -> bool + Sync)| {
        for call in &calls {
            assert!(work(&set.schemas[call.schema], black_box(&call.value)));
        }
        calls.len()
    };
    let through = |registry: &Registry| {
        each(&|schema, value| registry.validate(value, &schema.value).is_ok())
    };
    let (compiled, warm, cold) = (
        Registry::new(catalog, 1024),
        Registry::new(&Catalog::EMPTY, 1024),
        Registry::new(&Catalog::EMPTY, 0),
    );
    let two_threads = || {
        let work = || (0..16).map(|_| through(&warm)).sum::<usize>();
        std::thread::scope(|scope| {
            scope.spawn(work).thread().id() != std::thread::current().id() && work() > 0
        })
        .into()
    };
    let passes: Vec<(&str, Pass<'_>)> = vec![
        ("`Catalog::tool`", Box::new(|| each(&|schema, _| catalog.tool(&schema.name).is_some()))),
        ("`Catalog::find`", Box::new(|| each(&|schema, _| catalog.find(&schema.value).is_some()))),
        ("`Registry::validate`, in the catalog", Box::new(|| through(&compiled))),
        ("`Registry::validate`, cached", Box::new(|| through(&warm))),
        ("`Registry::validate`, a miss", Box::new(|| through(&cold))),
    ];
    let shared = race(
        16 * calls.len(),
        vec![("`Registry::validate`, cached, in each of two threads", Box::new(two_threads))],
    );
    for (name, time) in race(calls.len(), passes).into_iter().chain(shared) {
        println!("| {name} | {} | |", duration(time));
    }
}

fn beside_peer(name: &str, validator: &Validator, schema: &Value, call: &Value) {
    use jsonschema::json::JsonText;
    let text = call.to_string().into_bytes();
    let peer = jsonschema::options().should_validate_formats(true).build(schema).unwrap();
    let text_peer =
        jsonschema::options_for::<JsonText>().should_validate_formats(true).build(schema).unwrap();
    let accepts = |is_valid: bool| {
        assert!(is_valid);
        1
    };
    let passes: Vec<(&str, Pass<'_>)> = vec![
        ("", Box::new(|| accepts(validator.is_valid(black_box(call))))),
        ("", Box::new(|| accepts(peer.is_valid(black_box(call))))),
        ("", Box::new(|| accepts(validator.is_valid_json(black_box(&text))))),
        (
            "",
            Box::new(|| {
                accepts(text_peer.is_valid(JsonText::parse(black_box(&text)).unwrap().root()))
            }),
        ),
    ];
    for (form, pair) in ["`Value`", "text"].into_iter().zip(race(1, passes).chunks(2)) {
        println!("| {name}, {form} | {} | {} |", duration(pair[0].1), duration(pair[1].1));
    }
}
