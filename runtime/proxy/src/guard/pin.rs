//! The tools that an operator has approved, as a snapshot has them.

use std::collections::HashMap;

use serde_json::Value;
use toolgate_core::equality::equal;
use toolgate_core::printable::Printable;
use toolgate_core::scan::{Ambiguity, check_unambiguous};

/// The only tools that may be listed and called.
pub struct Pin(HashMap<String, Value>);

impl Pin {
    /// Reads the text of a snapshot, `{"tools": [...]}`.
    ///
    /// # Errors
    /// With what is wrong, safe to print.
    pub fn read(text: &[u8]) -> Result<Self, String> {
        let mut snapshot: Value =
            serde_json::from_slice(text).map_err(|error| format!("it is not JSON: {error}"))?;
        if let Err(Ambiguity::Repeated(key)) = check_unambiguous(text) {
            return Err(format!("the key {} is repeated", Printable::quoted(&key)));
        }
        let Some(Value::Array(entries)) = snapshot.get_mut("tools").map(Value::take) else {
            return Err(r#"it has no "tools" array; `toolgate snapshot` writes one"#.to_owned());
        };
        let mut tools = HashMap::new();
        for (position, tool) in (1..).zip(entries) {
            let Some(name) = tool["name"].as_str().map(str::to_owned) else {
                return Err(format!(r#"tool {position} has no "name" that is a string"#));
            };
            if tools.get(&name).is_some_and(|first| *first != tool) {
                return Err(format!("two tools are named {}", Printable::quoted(&name)));
            }
            tools.insert(name, tool);
        }
        Ok(Self(tools))
    }

    /// Whether `entry` is the pinned definition of `name`, however it is laid out.
    pub(crate) fn holds(&self, name: &str, entry: &[u8]) -> bool {
        let Some(pinned) = self.0.get(name) else { return false };
        check_unambiguous(entry).is_ok()
            && serde_json::from_slice::<Value>(entry)
                .is_ok_and(|listed| equal(pinned.into(), (&listed).into(), 0) == Ok(true))
    }
}
