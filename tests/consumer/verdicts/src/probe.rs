//! Tells by their effects which features `serde_json` was built with.

use super::Value;

/// The features in effect, sorted and joined by commas. `float_roundtrip` is always among them,
/// because toolgate asks for it.
pub fn features() -> String {
    let read = |text: &str| text.parse::<Value>().map(|value| value.to_string()).ok();
    let survives = |text| read(text).is_some_and(|written| written == text);
    let effects = [
        ("arbitrary_precision", read("1e999").is_some()),
        ("float_roundtrip", survives("2.225073858507201e-308") && survives("51.248178375505404")),
        ("preserve_order", survives(r#"{"b":1,"a":1}"#)),
        ("raw_value", !survives(r#"{"$serde_json::private::RawValue":"1"}"#)),
    ];
    let present: Vec<_> =
        effects.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| *name).collect();
    present.join(",")
}
