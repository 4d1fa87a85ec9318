//! The one pass over every keyword of every subschema.

use serde_json::Value;
use toolgate_admission::{Dialect, Keyword, Subschemas};
use toolgate_core::pointer::escape;
use toolgate_core::program::Types;

use super::required::Required;
use super::verdicts::Question;
use super::{Found, bounds, format, keywords, types};
use crate::settings::Settings;

/// Adds what a look at the keywords shows, and gives what only a validator can tell.
pub(super) fn check_all<'s>(
    all: &Subschemas<'s>,
    settings: &Settings,
    found: &mut Found<'_>,
) -> Vec<Question<'s>> {
    let (dialect, mut required, mut questions) = (all.dialect(), Required::new(all), Vec::new());
    for (id, (pointer, schema)) in all.iter().enumerate() {
        let Value::Object(members) = schema else { continue };
        let is_overridden = dialect == Dialect::Draft7 && members.contains_key("$ref");
        let declared = members.get("type").and_then(types::declared).unwrap_or(Types::ALL);
        for (key, value) in members {
            let finding = match key.as_str() {
                "type" | "description" | "title" | "$ref" if !is_overridden => None,
                "default" | "example" | "examples" | "nullable" => {
                    Question::raised_by(id, key, value, &mut questions);
                    None
                }
                _ if !Keyword::exists(key) => keywords::misspelled(key, members),
                _ if keywords::is_foreign(key, dialect) => Some(keywords::foreign(key, dialect)),
                _ if is_overridden => keywords::ignored_sibling(key),
                "format" => format::misspelled(value, settings),
                "enum" | "const" => types::excluded_value(key, schema, declared),
                _ if types::is_for_another(key, value, declared) => {
                    Some(types::inapplicable(key, declared))
                }
                "required" => {
                    required.check(id, value, &mut |index, finding| {
                        found.add(|| format!("{pointer}/required/{index}"), finding);
                    });
                    None
                }
                _ => bounds::unsatisfiable(key, members, declared),
            };
            if let Some(finding) = finding {
                found.add(|| format!("{pointer}/{}", escape(key)), finding);
            }
            if found.is_full() {
                return Vec::new();
            }
        }
    }
    questions
}
