//! A type parses exactly what is valid, and keeps what was sent.

use toolgate::Violations;
use toolgate::serde_json::{self, Number, Value};
use toolgate_corpus::harness::{Fault, Tally};
use toolgate_corpus::{Case, Group, random, text};

use crate::{Read, Typed};

/// Checks each instance as a value, and as text that is plain, respelled, damaged or ambiguous.
pub(crate) fn group(typed: &Typed, group: &Group, tally: &mut Tally) {
    let may_drop_nulls = group.schema.to_string().contains(r#""default":null"#);
    let (check, mut rng) = (Check { typed, may_drop_nulls }, random::stream(0));
    for Case { data, valid } in &group.cases {
        tally.record(group, check.value(data, *valid));
        let mut texts = vec![data.to_string().into_bytes(), text::respelled(data, &mut rng).into()];
        for _ in 0..random::MUTATIONS.get().div_ceil(4) {
            texts.push(text::damaged(data, &mut rng));
            texts.extend(
                text::with_repeated_keys(data, &group.cases, &mut rng).map(|it| it.text.into()),
            );
        }
        for text in texts {
            let place = |fault| format!("{fault}\ntext: {}", String::from_utf8_lossy(&text));
            tally.record(group, check.text(&text).map_err(place));
        }
    }
}

struct Check<'a> {
    typed: &'a Typed,
    may_drop_nulls: bool,
}

impl Check<'_> {
    fn value(&self, sent: &Value, label: Option<bool>) -> Result<(), Fault> {
        let (validator, read) = ((self.typed.validator)(), (self.typed.from_value)(sent));
        let verdict = validator.validate(sent);
        let outcome = match (&verdict, &read) {
            _ if label.is_some_and(|valid| valid != verdict.is_ok()) => {
                Err("against the label".into())
            }
            (Err(expected), Err(report)) if expected == report => Ok(()),
            (Ok(()), Err(report)) if is_out_of_range(report, sent) => Ok(()),
            (Ok(()), Ok(held)) => {
                let written = held.to_text();
                let kept = written.parse().map_err(|error| format!("{error}: {written}"))?;
                let is_kept =
                    self.keeps(sent, &kept) && validator.is_valid_json(written.as_bytes());
                if is_kept { Ok(()) } else { Err(format!("it serializes as {written}")) }
            }
            _ => Err(format!("the validator gives {verdict:?}, and the type {read:?}")),
        };
        outcome.map_err(|fault| format!("{fault}\ninstance: {sent}"))
    }

    fn text(&self, text: &[u8]) -> Result<(), Fault> {
        let meant = if self.typed.is_input && text.trim_ascii().is_empty() { b"{}" } else { text };
        let expected: Read = (self.typed.validator)().validate_json(meant).and_then(|()| {
            (self.typed.from_value)(&serde_json::from_slice(meant).expect("it is valid"))
        });
        match (&expected, &(self.typed.from_json)(text)) {
            (Ok(expected), Ok(held)) if expected.equals(&**held) => Ok(()),
            (Err(expected), Err(report)) if expected == report => Ok(()),
            (_, read) => Err(format!("expected {expected:?}, but the text gives {read:?}")),
        }
    }

    fn keeps(&self, sent: &Value, kept: &Value) -> bool {
        match (sent, kept) {
            (Value::Number(sent), Value::Number(kept)) => match (integer(sent), integer(kept)) {
                (None, None) => sent.as_f64() == kept.as_f64(),
                (sent, kept) => sent == kept,
            },
            (Value::Array(sent), Value::Array(kept)) => {
                sent.len() == kept.len() && sent.iter().zip(kept).all(|(a, b)| self.keeps(a, b))
            }
            (Value::Object(sent), Value::Object(kept)) => {
                let is_kept = |(name, value): (_, &Value)| {
                    kept.get::<String>(name)
                        .map_or(value.is_null() && self.may_drop_nulls, |it| self.keeps(value, it))
                };
                kept.keys().all(|name| sent.contains_key(name)) && sent.iter().all(is_kept)
            }
            _ => sent == kept,
        }
    }
}

#[expect(clippy::cast_possible_truncation, reason = "it is whole, and within range")]
fn integer(number: &Number) -> Option<i128> {
    let whole =
        || number.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 1e20).map(|it| it as i128);
    number.as_i64().map(i128::from).or_else(|| number.as_u64().map(i128::from)).or_else(whole)
}

/// The one exception: a number of 2^53 or more, which is told the range of its type.
fn is_out_of_range(report: &Violations, sent: &Value) -> bool {
    let [violation] = report.iter().as_slice() else { return false };
    let is_large =
        |it: &Value| it.is_number() && it.as_f64().is_none_or(|it| it.abs() >= 2f64.powi(53));
    let is_at_path = match sent.pointer(violation.path()) {
        Some(value) => is_large(value),
        // A name that is not printable is spelled differently in a report.
        None => toolgate_corpus::descendants(sent).into_iter().any(|(_, value)| is_large(value)),
    };
    violation.keyword() == "representation" && violation.message().contains(" from ") && is_at_path
}
