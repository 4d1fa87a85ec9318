//! Values that a schema offers and then refuses. The validator is the judge.

use serde_json::Value;
use toolgate_admission::{Asserted, Subschemas};
use toolgate_core::format::Format;
use toolgate_core::printable::Printable;

use super::{Found, warning};
use crate::diagnostic::{Finding, Lint, Rule};
use crate::settings::Settings;

/// For one schema. Each verdict may visit much of it.
const MOST_QUESTIONS: usize = 1000;

/// The keywords under which passing one subschema can fail the whole.
const NEGATING: [&str; 4] = ["not", "oneOf", "if", "maxContains"];

/// A value that its subschema ought to accept.
pub(super) struct Question<'s> {
    subschema: usize,
    key: &'s str,
    /// Its place among the `examples`.
    index: Option<usize>,
    value: &'s Value,
}

impl<'s> Question<'s> {
    /// Adds those that one keyword of a subschema raises.
    pub fn raised_by(subschema: usize, key: &'s str, value: &'s Value, out: &mut Vec<Self>) {
        let question = |index, value| Self { subschema, key, index, value };
        match (key, value) {
            ("default" | "example", _) => out.push(question(None, value)),
            ("nullable", Value::Bool(true)) => out.push(question(None, &Value::Null)),
            ("examples", Value::Array(values)) => {
                out.extend(values.iter().enumerate().map(|(at, value)| question(Some(at), value)));
            }
            _ => {}
        }
    }

    fn rule(&self) -> Rule {
        match self.key {
            "nullable" => Rule::Lint(Lint::IneffectiveNullable),
            "default" if self.value.is_null() => Rule::NullDefault,
            "default" => Rule::Lint(Lint::InvalidDefault),
            _ => Rule::Lint(Lint::InvalidExample),
        }
    }

    /// What to say when the value is refused for `reason`.
    fn finding(&self, reason: &str) -> Finding {
        let reason = Printable::new(reason, 300);
        match self.rule() {
            Rule::Lint(Lint::IneffectiveNullable) => warning(
                Lint::IneffectiveNullable,
                "\"nullable\" has no effect, and this schema refuses null",
                "allow null in the schema itself, as in \"type\": [\"string\", \"null\"]",
            ),
            Rule::NullDefault => Finding::new(
                Rule::NullDefault,
                "the default is null, which a caller may not send; only a file's first is shown",
                "if null stands for no value, remove \"default\", or allow null",
            ),
            rule => Finding::new(
                rule,
                format!("the schema refuses its own {}: {reason}", self.key.trim_end_matches('s')),
                "a model will copy this value: correct it, or the schema",
            ),
        }
    }
}

pub(super) fn check(
    all: &mut Subschemas<'_>,
    questions: &[Question<'_>],
    settings: &Settings,
    found: &mut Found<'_>,
) {
    let wanted = questions.iter().filter(|question| (found.is_wanted)(question.rule().code()));
    let questions: Vec<_> = wanted.take(MOST_QUESTIONS).collect();
    if questions.is_empty() {
        return;
    }
    // The user's own checkers cannot run here, so a string passes them, and that must do no harm.
    let is_custom = |name: &str| settings.custom.iter().any(|custom| custom.name == name);
    let is_unsure = !settings.custom.is_empty()
        && all.iter().any(|(_, it)| it["format"].as_str().is_some_and(is_custom))
        && all.iter().any(|(_, it)| NEGATING.iter().any(|key| it.get(key).is_some()));
    let custom = |name: &str| is_custom(name).then_some(Format::custom("", |_| true));

    let subschemas: Vec<_> = questions.iter().map(|question| question.subschema).collect();
    let Ok(judge) = all.judge(&subschemas, Asserted::new(settings.formats, &custom)) else {
        return;
    };
    let mut has_null_default = false;
    for question in questions {
        let is_null_default = matches!(question.rule(), Rule::NullDefault);
        if found.is_full()
            || is_null_default && has_null_default
            || is_unsure && !question.value.is_null()
        {
            continue;
        }
        let Some(reason) = judge.refusal(question.subschema, question.value) else { continue };
        has_null_default |= is_null_default;
        let index = question.index.map(|index| format!("/{index}")).unwrap_or_default();
        let pointer = || format!("{}/{}{index}", all.pointer(question.subschema), question.key);
        found.add(pointer, question.finding(&reason));
    }
}
