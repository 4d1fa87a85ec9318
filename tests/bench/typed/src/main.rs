//! Times reading valid calls into types.
//!
//! Every engine builds a type and drops it. A call is left out if serde's derive cannot read it, as
//! where an integer is written `5.0`.

#[path = "../../src/race.rs"]
#[expect(dead_code, reason = "this binary records no races")]
mod race;

use corpus::{Call, Set};
use race::{Pass, duration, geometric_mean};
use serde_json::Value;

/// The ways to read one schema's instances. Each says whether it could.
#[cfg_attr(not(feature = "peers"), expect(dead_code, reason = "corvus is timed on text alone"))]
struct Readers {
    our_text: fn(&[u8]) -> bool,
    our_value: fn(&Value) -> bool,
    serde_text: fn(&[u8]) -> bool,
    serde_owned: fn(Value) -> bool,
    serde_borrowed: fn(&Value) -> bool,
}

#[allow(unused_macros, reason = "without the data there are no types")]
macro_rules! readers {
    ($ours:ty, $derived:ty) => {
        Readers {
            our_text: |text| std::hint::black_box(&<$ours>::from_json(text)).is_ok(),
            our_value: |value| std::hint::black_box(&<$ours>::from_value(value)).is_ok(),
            serde_text: |text| {
                std::hint::black_box(&serde_json::from_slice::<$derived>(text)).is_ok()
            },
            serde_owned: |value| {
                std::hint::black_box(&serde_json::from_value::<$derived>(value)).is_ok()
            },
            serde_borrowed: |value| {
                std::hint::black_box(&<$derived as serde::Deserialize>::deserialize(value)).is_ok()
            },
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/sets.rs"));

const TEXT: &str = "from_json";
const SERDE: &str = "serde's derive";
const VALUE: &str = "from_value";
const JSON_TEXT: &str = "jsonschema's json-text, then serde";
const PARSED: &str = "a Value, jsonschema's macro, then serde";
const CORVUS: &str = "corvus, then serde";
const OWNED: &str = "jsonschema's macro, then serde's from_value of a copy";
const BORROWED: &str = "jsonschema's macro, then serde on the borrowed Value";

/// Each row: ours, and the engine that it is compared with.
const ROWS: [(&str, &str); 6] = [
    (TEXT, SERDE),
    (TEXT, JSON_TEXT),
    (TEXT, PARSED),
    (TEXT, CORVUS),
    (VALUE, OWNED),
    (VALUE, BORROWED),
];

fn main() {
    let sets: Vec<_> = corpus::sets().into_iter().filter(|set| set.is_catalog).collect();
    assert!(!sets.is_empty(), "there are no catalogs in {}", corpus::directory().display());
    let races: Vec<_> = sets.iter().enumerate().map(|(index, set)| measure(index, set)).collect();
    println!(
        "\n| Ours | Time | Against | Time | Ratio | Worst catalog |\n| --- | ---: | --- | ---: | ---: | ---: |"
    );
    for (ours, theirs) in ROWS {
        let times = |engine| races.iter().flatten().filter(move |it| it.0 == engine).map(|it| it.1);
        let (Some(our_time), Some(their_time)) =
            (geometric_mean(times(ours)), geometric_mean(times(theirs)))
        else {
            continue;
        };
        let worst =
            times(theirs).zip(times(ours)).map(|(a, b)| a / b).fold(f64::INFINITY, f64::min);
        let (ratio, our_time, their_time) =
            (their_time / our_time, duration(our_time), duration(their_time));
        println!("| {ours} | {our_time} | {theirs} | {their_time} | {ratio:.2}x | {worst:.2}x |");
    }
}

fn measure(index: usize, set: &Set) -> Vec<(String, f64)> {
    let (readers, mut calls) = (SETS[index], set.calls());
    calls.retain(|call| call.is_valid);
    let valid = calls.len();
    calls.retain(|call| (readers[call.schema].serde_text)(call.text.as_bytes()));
    let calls = &calls[..];
    let by_serde = |call: &Call| (readers[call.schema].serde_text)(call.text.as_bytes());
    let mut engines = vec![
        (TEXT, pass(calls, |call| (readers[call.schema].our_text)(call.text.as_bytes()))),
        (SERDE, pass(calls, by_serde)),
        (VALUE, pass(calls, |call| (readers[call.schema].our_value)(&call.value))),
    ];
    #[cfg(feature = "peers")]
    {
        use jsonschema::json::JsonText;
        let options = jsonschema::options_for::<JsonText>().should_validate_formats(false);
        let built: Vec<_> =
            set.schemas.iter().map(|it| options.build(&it.value).unwrap()).collect();
        let is_valid =
            move |call: &Call, value: &Value| (theirs::SETS[index][call.schema].is_valid)(value);
        let owned = move |call: &Call, value| {
            is_valid(call, &value) && (readers[call.schema].serde_owned)(value)
        };
        engines.extend([
            (
                JSON_TEXT,
                pass(calls, move |call| {
                    let text = JsonText::parse(call.text.as_bytes());
                    text.is_ok_and(|text| built[call.schema].is_valid(text.root()))
                        && by_serde(call)
                }),
            ),
            (
                PARSED,
                pass(calls, move |call| {
                    serde_json::from_slice(call.text.as_bytes())
                        .is_ok_and(|value| owned(call, value))
                }),
            ),
            (OWNED, pass(calls, move |call| owned(call, call.value.clone()))),
            (
                BORROWED,
                pass(calls, move |call| {
                    is_valid(call, &call.value)
                        && (readers[call.schema].serde_borrowed)(&call.value)
                }),
            ),
        ]);
    }
    #[cfg(feature = "corvus")]
    {
        use corvus_json_schema::{CompileOptions, compile_with};
        let options = CompileOptions { assert_format: Some(false), ..Default::default() };
        let built: Vec<_> =
            set.schemas.iter().map(|it| compile_with(&it.value, &options).unwrap()).collect();
        engines.push((
            CORVUS,
            pass(calls, move |call| {
                let text = str::from_utf8(call.text.as_bytes());
                text.is_ok_and(|text| built[call.schema].validate_json(text).unwrap_or(false))
                    && by_serde(call)
            }),
        ));
    }
    for (engine, pass) in &mut engines {
        assert_eq!(pass(), calls.len(), "{engine} refuses a valid call of {}", set.name);
    }
    let times = race::race(calls.len(), engines);
    let shown: Vec<_> = times.iter().map(|(_, time)| duration(*time)).collect();
    println!("{}, {} of {valid} calls: {}", set.name, calls.len(), shown.join(", "));
    times
}

fn pass<'a>(calls: &'a [Call], read: impl Fn(&Call) -> bool + 'a) -> Pass<'a> {
    Box::new(move || calls.iter().filter(|call| read(call)).count())
}
