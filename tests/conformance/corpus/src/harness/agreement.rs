//! What must hold between the engines for any input, whatever the right verdict is.

#![expect(clippy::missing_errors_doc, reason = "every error is a `Fault`")]

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::Value;
use toolgate::{Validator, Violations};

use super::unique_keys::UniqueKeys;

/// Says how an engine broke the contract.
pub type Fault = String;

type Report = Result<(), Violations>;

/// The one report that all validators of a schema give for a value, by every method.
pub fn agree_on_value(validators: &[Validator], value: &Value) -> Result<Report, Fault> {
    let report = |validator: &Validator| {
        let report = matching(validator.is_valid(value), validator.validate(value))?;
        if let Value::Object(arguments) = value {
            same("check_arguments", &validator.check_arguments(Some(arguments)), &report)?;
            if arguments.is_empty() {
                same("absent arguments", &validator.check_arguments(None), &report)?;
            }
        }
        Ok(report)
    };
    unanimous(validators, report).map_err(|fault| format!("{fault}\ninstance: {value}"))
}

/// The one verdict that all validators of a schema give for any bytes, which must be that of
/// parsing first. Text with a repeated key may also be refused.
pub fn agree_on_text(validators: &[Validator], text: &[u8]) -> Result<bool, Fault> {
    let parsed = serde_json::from_slice::<Value>(text);
    let report = |validator: &Validator| {
        let report = matching(validator.is_valid_json(text), validator.validate_json(text))?;
        match (&parsed, &report) {
            (Err(error), Ok(())) => return Err(format!("accepts malformed text: {error}")),
            (Err(_), Err(_)) => {}
            (Ok(_), Err(_)) if serde_json::from_slice::<UniqueKeys>(text).is_err() => {}
            (Ok(value), _) => same("the text path", &report, &validator.validate(value))?,
        }
        Ok(report)
    };
    let report = unanimous(validators, report);
    report.map(|report| report.is_ok()).map_err(|fault| format!("{fault}\ntext: {}", shown(text)))
}

fn shown(text: &[u8]) -> String {
    str::from_utf8(text).map_or_else(|_| text.escape_ascii().to_string(), str::to_owned)
}

fn unanimous(
    validators: &[Validator],
    report: impl Fn(&Validator) -> Result<Report, Fault>,
) -> Result<Report, Fault> {
    let named_report = |validator: &Validator| {
        let engine = if validator.is_generated() { "generated" } else { "fallback" };
        // Caught so that the failure can show its input.
        let outcome = catch_unwind(AssertUnwindSafe(|| report(validator)));
        outcome
            .unwrap_or_else(|_| Err("panics".into()))
            .map_err(|fault| format!("{engine}: {fault}"))
    };
    let first = named_report(&validators[0])?;
    for other in &validators[1..] {
        same("the second validator", &named_report(other)?, &first)?;
    }
    Ok(first)
}

/// A report has violations exactly when the verdict is invalid.
fn matching(is_valid: bool, report: Report) -> Result<Report, Fault> {
    match &report {
        Ok(()) if is_valid => Ok(report),
        Err(violations) if !is_valid && violations.iter().next().is_some() => Ok(report),
        _ => Err(format!("the verdict is {is_valid}, but the report is {report:?}")),
    }
}

fn same(what: &str, report: &Report, expected: &Report) -> Result<(), Fault> {
    if report == expected {
        return Ok(());
    }
    Err(format!("{what} gives {report:?}\ninstead of {expected:?}"))
}
