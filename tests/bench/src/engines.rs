//! Every engine, on every kind of workload. All have formats off.

use std::hint::black_box;
use std::time::Instant;

use corpus::Schema;
use serde::de::IgnoredAny;
use serde_json::Value;
use toolgate::{Repairs, Validator};

use crate::race::Pass;
use crate::workload::{Place, Workload};

pub const GENERATED: &str = "toolgate generated";
pub const FALLBACK: &str = "toolgate fallback";
pub const MACRO: &str = "jsonschema macro";
pub const RUN_TIME: &str = "jsonschema run-time";
pub const JSON_TEXT: &str = "jsonschema json-text";
pub const PARSE_AND_MACRO: &str = "serde_json + jsonschema macro";
pub const BOON: &str = "boon";
pub const CORVUS: &str = "corvus";
pub const REPAIRING: &str = "toolgate repair";
pub const REPORTING: &str = "its own report";
pub const WALK: &str = "bare walk";
pub const SYNTAX: &str = "serde_json syntax only";

type Engines<'a> = Vec<(&'static str, Pass<'a>)>;

pub fn generated((set, _): Place, schema: &Schema) -> Option<Validator> {
    let catalog = ours::CATALOGS[set];
    match catalog.tool(&schema.name) {
        Some(tool) if schema.is_output => tool.output(),
        Some(tool) => Some(tool.input()),
        None => catalog.schema(&schema.name),
    }
    .cloned()
}

fn fallback(_: Place, schema: &Schema) -> Option<Validator> {
    Validator::compile(&schema.value).ok()
}

#[cfg(feature = "peers")]
#[expect(clippy::unnecessary_wraps, reason = "it has the shape of the others")]
fn their_macro((set, index): Place, _: &Schema) -> Option<&'static theirs::Macro> {
    Some(&theirs::SETS[set][index])
}

#[cfg(feature = "peers")]
fn boon(schema: Value) -> Option<(boon::Schemas, boon::SchemaIndex)> {
    const URL: &str = "https://example.com/schema";
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    // Under draft-07 boon has no other way to turn formats off.
    for name in [
        "date",
        "date-time",
        "duration",
        "email",
        "hostname",
        "ipv4",
        "ipv6",
        "time",
        "uri",
        "uri-reference",
        "uuid",
    ] {
        compiler.register_format(boon::Format { name, func: |_| Ok(()) });
    }
    compiler.add_resource(URL, schema).ok()?;
    let index = compiler.compile(URL, &mut schemas).ok()?;
    Some((schemas, index))
}

#[cfg(feature = "corvus")]
fn corvus(_: Place, schema: &Schema) -> Option<corvus_json_schema::Validator> {
    let options =
        corvus_json_schema::CompileOptions { assert_format: Some(false), ..Default::default() };
    corvus_json_schema::compile_with(&schema.value, &options).ok()
}

fn walk(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(walk).sum(),
        Value::Object(members) => {
            members.iter().map(|(name, value)| name.len() + walk(value)).sum()
        }
        _ => 1,
    }
}

pub fn on_values<'a>(work: &'a Workload<'a>) -> Engines<'a> {
    let engines = [
        work.pass(GENERATED, generated, |validator, call| validator.is_valid(&call.value)),
        work.pass(FALLBACK, fallback, |validator, call| validator.is_valid(&call.value)),
        #[cfg(feature = "peers")]
        work.pass(
            MACRO,
            |place, schema| their_macro(place, schema).map(|it| it.is_valid),
            |is_valid, call| is_valid(&call.value),
        ),
        #[cfg(feature = "peers")]
        work.pass(
            RUN_TIME,
            |_, schema| {
                jsonschema::options().should_validate_formats(false).build(&schema.value).ok()
            },
            |validator, call| validator.is_valid(&call.value),
        ),
        #[cfg(feature = "peers")]
        work.pass(
            BOON,
            |_, schema| boon(schema.value.clone()),
            |(schemas, index), call| schemas.validate(&call.value, *index).is_ok(),
        ),
        #[cfg(feature = "corvus")]
        work.pass(CORVUS, corvus, |validator, call| validator.is_valid(&call.value)),
        Some(work.floor(WALK, |call| walk(&call.value))),
    ];
    engines.into_iter().flatten().collect()
}

pub fn on_text<'a>(work: &'a Workload<'a>) -> Engines<'a> {
    let engines = [
        work.pass(GENERATED, generated, |validator, call| {
            validator.is_valid_json(call.text.as_bytes())
        }),
        work.pass(FALLBACK, fallback, |validator, call| {
            validator.is_valid_json(call.text.as_bytes())
        }),
        #[cfg(feature = "peers")]
        work.pass(
            JSON_TEXT,
            |_, schema| {
                jsonschema::options_for::<jsonschema::json::JsonText>()
                    .should_validate_formats(false)
                    .build(&schema.value)
                    .ok()
            },
            |validator, call| {
                jsonschema::json::JsonText::parse(call.text.as_bytes())
                    .is_ok_and(|text| validator.is_valid(text.root()))
            },
        ),
        #[cfg(feature = "peers")]
        work.pass(PARSE_AND_MACRO, their_macro, |it, call| {
            serde_json::from_slice(call.text.as_bytes()).is_ok_and(|value| (it.is_valid)(&value))
        }),
        // corvus takes a `str`, and everyone else starts from bytes.
        #[cfg(feature = "corvus")]
        work.pass(CORVUS, corvus, |validator, call| {
            str::from_utf8(call.text.as_bytes())
                .is_ok_and(|text| validator.validate_json(text).unwrap_or(false))
        }),
        Some(work.floor(SYNTAX, |call| {
            serde_json::from_slice::<IgnoredAny>(call.text.as_bytes()).is_ok().into()
        })),
    ];
    engines.into_iter().flatten().collect()
}

/// Each engine finds every fault of the invalid calls and writes them out as text.
pub fn on_reports<'a>(work: &'a Workload<'a>) -> Engines<'a> {
    let report = |validator: &Validator, call: &corpus::Call| {
        validator.validate(&call.value).map_err(|report| black_box(report.to_string())).is_ok()
    };
    let engines = [
        work.pass(GENERATED, generated, report),
        #[cfg(feature = "peers")]
        work.pass(
            MACRO,
            |place, schema| their_macro(place, schema)?.report,
            |report, call| black_box(report(&call.value)).is_empty(),
        ),
    ];
    engines.into_iter().flatten().collect()
}

/// What it takes to repair the invalid calls, and to report on them. Either is written out as text.
///
/// A repair uses up its call, so each turn has its own copies, which are made and dropped untimed.
pub fn repairs(work: &Workload<'_>) -> Vec<(String, f64)> {
    const ROUNDS: usize = 200;
    let validators: Vec<_> =
        work.schemas.iter().map(|&(place, schema)| generated(place, schema).unwrap()).collect();
    let turn = |act: fn(&Validator, &mut Value) -> String| {
        let mut copies: Vec<_> =
            work.calls.iter().map(|call| (&validators[call.schema], call.value.clone())).collect();
        let start = Instant::now();
        for (validator, value) in &mut copies {
            black_box(act(validator, value));
        }
        start.elapsed().as_secs_f64() * 1e9 / work.calls.len() as f64
    };
    let (mut repairing, mut reporting) = (f64::MAX, f64::MAX);
    for _ in 0..ROUNDS {
        repairing = repairing.min(turn(|validator, value| {
            let outcome = validator.repair(value, Repairs::ALL);
            outcome.as_ref().map_or_else(ToString::to_string, ToString::to_string)
        }));
        reporting = reporting
            .min(turn(|validator, value| validator.validate(value).unwrap_err().to_string()));
    }
    vec![(REPAIRING.to_owned(), repairing), (REPORTING.to_owned(), reporting)]
}

/// Each engine compiles the schemas that all of them accept. Gives their number too.
///
/// boon takes its schema by value. Both engines are handed a copy, so that both pay for one.
#[cfg(feature = "peers")]
pub fn on_schemas<'a>(work: &'a Workload<'a>) -> (usize, Engines<'a>) {
    let schemas: Vec<_> = work
        .schemas
        .iter()
        .map(|(_, schema)| &schema.value)
        .filter(|&schema| boon(schema.clone()).is_some())
        .collect();
    let pass = |compiles: fn(Value) -> bool| -> Pass<'a> {
        let schemas = schemas.clone();
        Box::new(move || schemas.iter().filter(|&&schema| compiles(schema.clone())).count())
    };
    let ours = pass(|schema| Validator::compile(&schema).is_ok());
    (schemas.len(), vec![(FALLBACK, ours), (BOON, pass(|schema| boon(schema).is_some()))])
}
