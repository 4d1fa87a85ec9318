//! Slips made in valid calls are undone, and repair keeps its promise on any instance.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use toolgate::{Repairs, Validator};
use toolgate_conformance::CATALOGS;
use toolgate_corpus::random::{self, EMITTED_SCHEMAS, FALLBACK_SCHEMAS};
use toolgate_corpus::{Group, Source, descendants, renamed, replaced};

/// `max_rows` for `maxRows`, and the other way about.
fn in_another_convention(name: &str) -> String {
    let mut words = name.split(['_', '-']);
    let first = words.next().unwrap_or_default().chars().flat_map(|letter| {
        letter.is_ascii_uppercase().then_some('_').into_iter().chain(letter.to_lowercase())
    });
    let capitalized = words.flat_map(|word| {
        word.char_indices().map(|(at, it)| if at == 0 { it.to_ascii_uppercase() } else { it })
    });
    first.chain(capitalized).collect::<String>().trim_start_matches('_').to_owned()
}

/// What a careless caller would send for `value`.
fn slips_of(value: &Value, schema: &str) -> Vec<(&'static str, Value)> {
    let mut slips = Vec::new();
    match value {
        Value::Null => {}
        Value::String(text) => {
            let integer = text.parse::<i64>().ok().filter(|it| it.to_string() == *text);
            slips.extend(integer.map(|integer| ("integer for string", json!(integer))));
            if schema.contains(&value.to_string()) {
                slips.push(("enum spelling", json!(text.to_uppercase())));
            }
        }
        _ => slips.push(("JSON text", json!(value.to_string()))),
    }
    if let Some(flag) = value.as_bool() {
        slips.push(("capitalized boolean", json!(if flag { "True" } else { "False" })));
    }
    // Repair is bound to refuse what could be a list.
    if let Some([lone]) = value.as_array().map(Vec::as_slice)
        && !lone.as_str().is_some_and(|text| text.contains([',', '\n']))
    {
        slips.push(("lone value", lone.clone()));
    }
    slips
}

/// Copies of `call` with one slip each in `value`, which is at `pointer`.
fn slips(
    call: &Value,
    (pointer, value): &(String, &Value),
    schema: &Schema<'_>,
) -> Vec<(&'static str, Value)> {
    let own = slips_of(value, &schema.text).into_iter();
    let mut all: Vec<_> = own.map(|(kind, slip)| (kind, replaced(call, pointer, slip))).collect();
    for name in value.as_object().into_iter().flat_map(|members| members.keys()) {
        let other = Some(in_another_convention(name)).filter(|other| other != name);
        all.extend(other.map(|it| ("property name", renamed(call, pointer, name, Some(&it)))));
    }
    if pointer.is_empty() {
        all.push(("wrapper", json!({ "arguments": call })));
        let declared = schema.value["properties"].as_object().into_iter().flat_map(|it| it.keys());
        for name in declared.filter(|name| call.is_object() && call.get(name).is_none()) {
            for empty in [json!(null), json!("")] {
                let mut slipped = call.clone();
                slipped[name] = empty;
                all.push(("empty optional", slipped));
            }
        }
    }
    all
}

struct Schema<'a> {
    value: &'a Value,
    text: String,
}

impl<'a> Schema<'a> {
    fn of(group: &'a Group) -> Self {
        Self { value: &group.schema, text: group.schema.to_string() }
    }
}

fn assert_slips_are_undone(source: Source) {
    /// A call that is larger has its slips in so many places, chosen at random.
    const MOST_PLACES: usize = 12;
    let (mut counts, mut missed) = (BTreeMap::<_, [usize; 2]>::new(), Vec::new());
    let mut rng = random::stream(0);
    for group in source.groups() {
        let (validator, schema) = (group.generated(CATALOGS), &Schema::of(&group));
        for call in group.labelled(true) {
            let mut copy = call.clone();
            assert!(validator.repair(&mut copy, Repairs::ALL).unwrap().is_empty() && copy == *call);
            let places = rng.choose_multiple(descendants(call), MOST_PLACES);
            let slips = places.iter().flat_map(|place| slips(call, place, schema));
            for (kind, mut slipped) in slips.filter(|(_, it)| !validator.is_valid(it)) {
                let outcome = validator.repair(&mut slipped, Repairs::ALL);
                counts.entry(kind).or_default()[usize::from(slipped != *call)] += 1;
                if slipped != *call {
                    let outcome = outcome.map_or_else(|it| it.to_string(), |it| it.to_string());
                    missed.push(format!("{kind}, {}: {outcome}", group.description));
                }
            }
        }
    }
    let all: usize = counts.values().flatten().sum();
    println!(
        "{}\n{} of {all} missed; undone and missed: {counts:?}",
        missed.join("\n"),
        missed.len()
    );
    assert!(counts.len() >= 5 && missed.len() * 100 <= all);
}

/// Holds one repair to the promise, and says whether it changed anything.
fn keeps_the_promise(
    validator: &Validator,
    sent: &Value,
    repairs: Repairs,
    is_strict: bool,
) -> bool {
    let (mut value, text) = (sent.clone(), sent.to_string());
    let (outcome, of_text) = if is_strict {
        (
            validator.repair_strictly(&mut value, repairs),
            validator.repair_json_strictly(text.as_bytes(), repairs),
        )
    } else {
        (validator.repair(&mut value, repairs), validator.repair_json(text.as_bytes(), repairs))
    };
    let of_text = of_text.map(|(text, changes)| (serde_json::from_slice(&text).unwrap(), changes));
    assert_eq!(of_text, outcome.clone().map(|changes| (value.clone(), changes)), "{sent}");
    let is_right =
        |value| validator.is_valid(value) && (!is_strict || validator.misspellings(value).is_ok());
    match &outcome {
        Ok(changes) => {
            assert!(is_right(&value), "{sent} became {value}");
            assert_eq!(changes.is_empty(), is_right(sent), "{sent}");
            assert!(changes.iter().all(|change| repairs.contains(change.kind())), "{sent}");
            let written = value.to_string();
            assert!(!changes.is_empty() || written == text, "{sent}");
        }
        Err(report) => {
            assert!(!is_right(sent) && !report.is_empty(), "{sent}");
            assert_eq!(value.to_string(), text);
            assert!(is_strict || validator.validate(sent).as_ref() == Err(report), "{sent}");
        }
    }
    outcome.is_ok_and(|changes| !changes.is_empty())
}

#[test]
fn repair_keeps_its_promise_on_random_schemas() {
    const KINDS: [Repairs; 6] = [
        Repairs::JSON_TEXT,
        Repairs::EMPTY_OPTIONAL,
        Repairs::LONE_VALUE,
        Repairs::PROPERTY_NAME,
        Repairs::ALL,
        Repairs::NONE,
    ];
    let first = EMITTED_SCHEMAS.get();
    let generated =
        Source::Random.groups().into_iter().map(|it| (it.generated(CATALOGS).clone(), it));
    let more = random::groups(first..first + FALLBACK_SCHEMAS.get() / 2);
    let (mut rng, mut tried, mut repaired) = (random::stream(u64::MAX), 0, 0);
    for (validator, group) in generated.chain(more.map(|it| (it.fallback(), it))) {
        let schema = &Schema::of(&group);
        for case in &group.cases {
            let mut sent = case.data.clone();
            for _ in 0..rng.usize(..3) {
                let slips = slips(&sent, &rng.choice(descendants(&sent)).unwrap(), schema);
                sent = rng.choice(slips).map_or(sent, |(_, slipped)| slipped);
            }
            let repairs = Repairs::ALL.without(KINDS[rng.usize(..12).min(5)]);
            repaired +=
                usize::from(keeps_the_promise(&validator, &sent, repairs, rng.u8(..4) == 0));
            tried += 1;
        }
    }
    println!("{repaired} of {tried} instances were repaired");
    assert!(repaired * 20 > tried);
}

#[test]
fn slips_in_the_sample_calls_are_undone() {
    assert_slips_are_undone(Source::SampleTools);
}

with_outside_data! {
    fn slips_in_real_calls_are_undone() {
        assert_slips_are_undone(Source::RealTools);
    }

    fn no_real_call_is_taken_for_a_misspelled_one() {
        for group in Source::RealTools.groups() {
            let validator = group.generated(CATALOGS);
            for call in group.labelled(true) {
                assert_eq!(validator.misspellings(call), Ok(()), "{}", group.description);
                assert_eq!(validator.case_variants_json(call.to_string().as_bytes()), Ok(()));
            }
        }
    }
}
