//! Finding validators by name and by identity.

use std::panic::{RefUnwindSafe, UnwindSafe};

use serde_json::json;
use toolgate::{Catalog, Error, Formats, Options, Registry, Tool, Validator};

toolgate::validated_tool! {
    static LENIENT = { "name": "lenient", "inputSchema": { "properties": { "day": { "format": "date" } } } };
    #[formats(assertion)]
    static STRICT = { "name": "strict", "inputSchema": { "properties": { "day": { "format": "date" } } } };
    static COUNT = {
        "name": "count",
        "inputSchema": { "type": "object", "required": ["n"], "properties": { "n": { "maximum": 1.0e2 } } },
        "outputSchema": { "type": "integer" },
    };
}

static TOOLS: Catalog = toolgate::catalog![LENIENT, STRICT, COUNT];
static REVERSED: Catalog = toolgate::catalog![STRICT, LENIENT];

#[test]
fn tools_are_found_by_name_and_listed_in_order() {
    assert_eq!(TOOLS.tools().map(Tool::name).collect::<Vec<_>>(), ["lenient", "strict", "count"]);
    assert!(TOOLS.tools().all(|tool| std::ptr::eq(TOOLS.tool(tool.name()).unwrap(), tool)));
    assert!(
        TOOLS.tool("Count").is_none()
            && TOOLS.schema("count").is_none()
            && Catalog::EMPTY.tool("count").is_none()
    );
}

#[test]
fn identity_is_the_json_value() {
    let schema = |maximum| json!({ "properties": { "n": { "maximum": maximum } }, "required": ["n"], "type": "object" });
    assert!(std::ptr::eq(TOOLS.find(&schema(100)).unwrap(), COUNT.input()));
    assert!(std::ptr::eq(
        TOOLS.find_object(schema(100).as_object().unwrap()).unwrap(),
        COUNT.input()
    ));
    assert!(std::ptr::eq(
        TOOLS.find(&json!({ "type": "integer" })).unwrap(),
        COUNT.output().unwrap()
    ));
    assert!(TOOLS.find(&schema(101)).is_none());
    assert!(TOOLS.find(&json!({ "type": "integer", "description": "" })).is_none());
}

#[test]
fn of_two_matches_the_asserting_one_wins() {
    for catalog in [&TOOLS, &REVERSED] {
        assert!(std::ptr::eq(catalog.find(LENIENT.input_schema()).unwrap(), STRICT.input()));
    }
}

#[test]
fn absent_arguments_count_as_an_empty_object() {
    assert_eq!(LENIENT.check_arguments(None), Ok(()));
    assert_eq!(
        COUNT.check_arguments(None).unwrap_err().to_string(),
        "(root): missing required property \"n\""
    );
}

#[test]
fn a_registry_falls_back_and_keeps_the_two_errors_apart() {
    let registry = Registry::new(&TOOLS, 8);
    assert!(registry.resolve(COUNT.input_schema()).unwrap().is_generated());
    assert_eq!(registry.cached(), 0);

    let (unseen, refused) =
        (json!({ "type": "string", "format": "date" }), json!({ "$ref": "other.json" }));
    for _ in 0..2 {
        assert!(!registry.resolve(&unseen).unwrap().is_generated());
        assert_eq!(registry.validate(&json!("no date"), &unseen), Ok(()));
        assert!(matches!(registry.validate(&json!(1), &unseen), Err(Error::Invalid(_))));
        assert!(
            matches!(registry.validate(&json!(1), &refused), Err(Error::Schema(error)) if error.code() == "unresolved-reference")
        );
        assert_eq!(registry.cached(), 2);
    }
}

#[test]
fn small_registries_keep_to_their_capacity() {
    for capacity in [0, 1, 2, 5, 100] {
        let registry = Registry::new(&Catalog::EMPTY, capacity);
        for bound in 0..300 {
            assert!(registry.validate(&json!(bound), &json!({ "maximum": bound })).is_ok());
            assert!(registry.cached() <= capacity, "{} of {capacity}", registry.cached());
        }
        assert_eq!(registry.cached() > 0, capacity > 0);
    }
}

#[test]
fn a_registry_that_asserts_passes_over_generated_code_that_does_not() {
    static LENIENT_ONLY: Catalog = toolgate::catalog![LENIENT];
    let (schema, no_day) = (LENIENT.input_schema(), json!({ "day": "2027-02-29" }));
    for (catalog, is_generated) in [(&LENIENT_ONLY, false), (&TOOLS, true)] {
        let validator = Registry::new(catalog, 8).formats(Formats::Assertion).resolve(schema);
        let validator = validator.unwrap();
        assert_eq!((validator.is_generated(), validator.is_valid(&no_day)), (is_generated, false));
    }
    assert_eq!(
        ["lenient", "strict", "other"].map(|name| TOOLS.with_formats_of(name, Options::new())),
        [Options::new(), Formats::Assertion.into(), Options::new()]
    );
}

#[test]
fn what_was_cached_in_another_mode_is_not_used() {
    let (schema, no_day) = (json!({ "format": "date" }), json!("2027-02-29"));
    let registry = Registry::new(&Catalog::EMPTY, 8);
    assert_eq!(registry.validate(&no_day, &schema), Ok(()));
    assert!(registry.formats(Formats::Assertion).validate(&no_day, &schema).is_err());
}

const _: () = {
    const fn is_shareable<T: Send + Sync + UnwindSafe + RefUnwindSafe>() {}
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_shareable::<Validator>();
    is_shareable::<Catalog>();
    is_send_and_sync::<Registry>();
};
