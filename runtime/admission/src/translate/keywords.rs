//! The rules for one subschema: what each keyword is called in the dialect, and what it holds there.

use serde_json::{Number, Value, json};
use toolgate_core::program::Types;
use toolgate_core::refusal::{BuildError, Code};

use super::Draft;
use super::walk::{Edits, Outcome, Scope, Walk};
use crate::dialect::Dialect;
use crate::document::Step;
use crate::keyword::Keyword;

const GEMINI: &str = "Gemini's schema type was read as JSON Schema";
const TUPLE: &str = "the array under `items` was read as `prefixItems`";
const RECURSIVE: &str = "`$recursiveRef` and its anchor were read as `$dynamicRef` and its anchor";

/// The keywords of Gemini that have a second spelling in snake case.
const SNAKE_CASE: [(&str, &str); 8] = [
    ("additional_properties", "additionalProperties"),
    ("any_of", "anyOf"),
    ("max_items", "maxItems"),
    ("max_length", "maxLength"),
    ("max_properties", "maxProperties"),
    ("min_items", "minItems"),
    ("min_length", "minLength"),
    ("min_properties", "minProperties"),
];

impl<'s> Walk<'s> {
    pub(super) fn keywords(&mut self, edits: &mut Edits<'s>) -> Result<(), BuildError> {
        edits.scope.is_gemini = edits.scope.is_gemini || self.shows_gemini(edits);
        self.enter_resource(edits)?;
        // These rules read or write their neighbours, so they wait for them.
        let mut later = Vec::new();
        for (name, value) in edits.written {
            match (name.as_str(), value) {
                _ if is_plain(name, value) => {}
                (_, Value::Null) if self.is_absent(name, edits) => {
                    self.note(Some(name), "`null` was read as an absent keyword")?;
                    edits.remove(name);
                }
                // In a protocol buffer, an empty list is one that was not set.
                ("enum", Value::Array(values)) if values.is_empty() && edits.scope.is_gemini => {
                    self.note(Some(name), GEMINI)?;
                    edits.remove(name);
                }
                ("exclusiveMinimum" | "exclusiveMaximum" | "nullable", Value::Bool(_))
                | ("components" | "defs", Value::Object(_)) => later.push(name.as_str()),
                ("$defs", Value::Object(_)) if self.draft.dialect() == Dialect::Draft7 => {
                    later.push(name);
                }
                _ => self.keyword(name, value, edits)?,
            }
        }
        for name in later {
            match name {
                "nullable" => self.nullable(edits)?,
                "exclusiveMinimum" => self.boolean_bound(name, "minimum", edits)?,
                "exclusiveMaximum" => self.boolean_bound(name, "maximum", edits)?,
                _ => self.hoist(name, edits)?,
            }
        }
        if self.hides_contains(edits) {
            self.hide_contains(edits)?;
        }
        Ok(())
    }

    /// Whether the type is in capitals. A union or a reference has no type of its own to tell by.
    fn shows_gemini(&self, edits: &Edits<'s>) -> bool {
        let is_capital = |kind: &Value| kind.as_str().and_then(lower_case_type).is_some();
        let has_own_keyword = || {
            !self.names_draft
                && (edits.given("ref").is_some_and(is_gemini_reference)
                    || edits.given("any_of").is_some_and(Value::is_array))
        };
        let unions = ["anyOf", "any_of"].into_iter().filter_map(|it| edits.given(it)?.as_array());
        match edits.given("type") {
            Some(kind) => is_capital(kind),
            None => unions.flatten().any(|branch| is_capital(&branch["type"])) || has_own_keyword(),
        }
    }

    /// Whether Gemini's spellings count. It takes types in lower case too, but never a `$schema`.
    fn may_be_gemini(&self, edits: &Edits<'s>) -> bool {
        edits.scope.is_gemini || !self.names_draft
    }

    /// Whether null under `name` stands for no value.
    fn is_absent(&self, name: &str, edits: &Edits<'s>) -> bool {
        let is_keyword = |it: Keyword| it.is_in(self.draft.dialect());
        match name {
            "const" => false,
            // Alone, it may as well be the type "null" without its quotes.
            "type" => edits.written.iter().any(|(other, value)| {
                !matches!(other.as_str(), "type" | "default" | "const" | "example")
                    && (value.is_null() || Keyword::constrains(other))
            }),
            _ => Keyword::named(name).is_some_and(is_keyword),
        }
    }

    fn keyword(
        &mut self,
        name: &'s str,
        value: &'s Value,
        edits: &mut Edits<'s>,
    ) -> Result<(), BuildError> {
        let mut renamed = None;
        self.refuse_two_spellings(name, value, edits)?;
        if self.draft.lacks(name) {
            self.note(Some(name), "a keyword that this draft does not have was ignored")?;
            // As data, it is still held to the policy.
            let mut inert = format!("x-{name}");
            while edits.written.contains_key(&inert) {
                inert.push('_');
            }
            renamed = Some(inert);
        } else if let Some((standard, what)) = self.standard_name(name, value, edits) {
            self.note(Some(name), what)?;
            renamed = Some(standard.to_owned());
        }
        let standard = renamed.as_deref().unwrap_or(name);
        let moved = match &renamed {
            None if name == "contains" && self.hides_contains(edits) => {
                Some(hidden_contains(edits) + "/then/contains")
            }
            renamed => renamed.as_ref().map(|name| format!("/{name}")),
        };
        let new = self.at(edits.scope, &[Step::Name(name)], moved, |walk, at| {
            walk.value(standard, value, edits, at)
        })?;
        if new.is_some() || renamed.is_some() {
            edits.remove(name);
            edits.set(standard, new.unwrap_or_else(|| value.clone()));
        }
        Ok(())
    }

    /// Refuses a keyword in snake case that disagrees with its twin, as one of them would be lost.
    fn refuse_two_spellings(
        &self,
        name: &str,
        value: &Value,
        edits: &Edits<'s>,
    ) -> Result<(), BuildError> {
        let twin = SNAKE_CASE.iter().find(|it| edits.scope.is_gemini && it.0 == name);
        match twin {
            Some((_, camel))
                if !value.is_null() && edits.given(camel).is_some_and(|it| it != value) =>
            {
                let message = format!("`{name}` and `{camel}` are one keyword, with two values");
                Err(self.refusal(Code::InvalidSchema, message, "keep one"))
            }
            _ => Ok(()),
        }
    }

    /// What the dialect calls the keyword `name`, if that differs, and the sentence that says so.
    fn standard_name(
        &self,
        name: &str,
        value: &Value,
        edits: &Edits<'s>,
    ) -> Option<(&'static str, &'static str)> {
        let is_2019 = self.draft == Draft::V2019;
        let has_tuple = || {
            (is_2019 || !self.names_draft && edits.given("prefixItems").is_none())
                && edits.given("items").and_then(Value::as_array).is_some_and(|it| !it.is_empty())
        };
        match name {
            "id" if self.draft == Draft::V4 && value.is_string() => {
                Some(("$id", "`id` was read as `$id`"))
            }
            "items" if value.is_array() && has_tuple() => Some(("prefixItems", TUPLE)),
            "additionalItems" if !value.is_null() && has_tuple() => {
                Some(("items", "`additionalItems` was read as `items`"))
            }
            "$recursiveRef" if is_2019 => Some(("$dynamicRef", RECURSIVE)),
            "$recursiveAnchor" if is_2019 && value.is_boolean() => {
                let is_anchor = value == true && self.links.starts_resource(edits.scope);
                Some((if is_anchor { "$dynamicAnchor" } else { "x-$recursiveAnchor" }, RECURSIVE))
            }
            "ref" if self.may_be_gemini(edits) && is_gemini_reference(value) => {
                edits.given("$ref").is_none().then_some(("$ref", GEMINI))
            }
            _ if self.may_be_gemini(edits) && !value.is_null() => (SNAKE_CASE.iter())
                .find(|&&(snake, camel)| snake == name && edits.given(camel).is_none())
                .map(|&(_, camel)| (camel, GEMINI)),
            _ => None,
        }
    }

    /// The `value` of what the dialect calls `keyword`.
    fn value(&mut self, keyword: &str, value: &'s Value, edits: &Edits<'s>, at: Scope) -> Outcome {
        let gemini = match (keyword, value) {
            ("$schema", Value::String(uri)) => return self.dialect(uri),
            ("$dynamicRef" | "$dynamicAnchor", _) if self.draft == Draft::V2019 => {
                return self.recursive(keyword, value, at);
            }
            ("$ref" | "$dynamicRef", Value::String(reference)) => {
                return self.reference(reference, at);
            }
            ("$id", Value::String(_)) => return self.repeated_identifier(edits.scope),
            ("pattern", Value::String(source)) => {
                return Ok(self.respell(source, None)?.map(Value::from));
            }
            // Beside `additionalItems`, an empty tuple is not an empty schema.
            ("items", Value::Array(items))
                if items.is_empty() && edits.given("additionalItems").is_some() =>
            {
                None
            }
            ("type", Value::String(kind)) => lower_case_type(kind),
            ("enum", Value::Array(values)) if self.may_be_gemini(edits) => {
                self.listed(values, edits)?
            }
            (_, Value::String(digits)) if SNAKE_CASE[2..].iter().any(|it| it.1 == keyword) => {
                digits.parse::<u64>().ok().map(Value::from)
            }
            _ => return self.contents(keyword, value, at),
        };
        gemini.map(|value| self.note(None, GEMINI).map(|()| value)).transpose()
    }

    /// Gemini lists numbers and booleans as strings, which as JSON Schema nothing could satisfy.
    fn listed(&self, values: &[Value], edits: &Edits<'s>) -> Outcome {
        let kind = edits.given("type").and_then(Value::as_str).unwrap_or_default();
        let is_quoted =
            ["integer", "number", "boolean"].iter().any(|it| kind.eq_ignore_ascii_case(it));
        if !is_quoted || !values.iter().any(Value::is_string) {
            return Ok(None);
        }
        let read = |value: &Value| match value {
            Value::String(text) => listed_value(text, kind),
            _ => (value.is_null() || edits.scope.is_gemini).then(|| value.clone()),
        };
        let listed: Option<Value> = values.iter().map(read).collect();
        if listed.is_none() && edits.scope.is_gemini {
            let message = format!("`enum` lists a string that spells no {kind}");
            let help = "write such values as \"1\" or \"true\", or change the type";
            return Err(self.refusal(Code::InvalidSchema, message, help));
        }
        Ok(listed)
    }

    fn dialect(&mut self, uri: &str) -> Outcome {
        match Draft::named(uri) {
            Some(draft) if draft != self.draft => {
                let message = "another dialect than the root's is named here";
                let help = "remove this `$schema`, or give the root the same one";
                Err(self.refusal(Code::MixedDialects, message, help))
            }
            Some(draft) if Dialect::named(uri).is_none() => {
                self.note(None, draft.change()).map(|()| Some(draft.dialect().uri().into()))
            }
            _ => Ok(None),
        }
    }

    fn boolean_bound(
        &mut self,
        name: &'s str,
        bound: &'s str,
        edits: &mut Edits<'s>,
    ) -> Result<(), BuildError> {
        let is_exclusive = edits.written[name] == true;
        if is_exclusive && !edits.given(bound).is_some_and(Value::is_number) {
            return Ok(());
        }
        self.note(Some(name), "the boolean was read as a flag on `minimum` or `maximum`")?;
        edits.remove(name);
        if is_exclusive && let Some(number) = edits.take(bound) {
            edits.set(name, number);
        }
        Ok(())
    }

    /// In OpenAPI 3.0.3 it widens `type` and nothing else. In Gemini it adds null to the whole.
    fn nullable(&mut self, edits: &mut Edits<'s>) -> Result<(), BuildError> {
        if edits.written["nullable"] != true {
            return Ok(());
        }
        let additions =
            [("type", json!("null")), ("enum", Value::Null), ("anyOf", json!({ "type": "null" }))];
        let count = if edits.scope.is_gemini { additions.len() } else { 1 };
        let has_reference =
            edits.scope.is_gemini && edits.get("$ref").is_some() && edits.get("anyOf").is_none();
        let is_missing = |(name, null): &(&str, Value)| match edits.get(name) {
            Some(Value::Array(list)) => !list.contains(null),
            Some(one) => *name == "type" && one.is_string() && one != null,
            None => false,
        };
        let missing: Vec<_> = additions.into_iter().take(count).filter(is_missing).collect();
        if missing.is_empty() && !has_reference {
            return Ok(());
        }
        self.note(Some("nullable"), "`nullable` was read as allowing null")?;
        for (name, null) in missing {
            let mut list = match edits.take(name) {
                Some(Value::Array(list)) => list,
                one => one.into_iter().collect(),
            };
            list.push(null);
            edits.set(name, list.into());
        }
        if has_reference {
            let reference = edits.take("$ref");
            edits.set("anyOf", json!([{ "$ref": reference }, { "type": "null" }]));
            let written = if edits.given("$ref").is_some() { "/$ref" } else { "/ref" };
            for added in ["/anyOf", "/anyOf/0/$ref"] {
                self.alias(edits.scope, written, added);
            }
        }
        Ok(())
    }

    /// Whether `unevaluatedItems` might see this `contains`, as it must not in 2019-09.
    fn hides_contains(&self, edits: &Edits<'s>) -> bool {
        self.draft == Draft::V2019
            && edits.given("contains").is_some()
            && edits.given("allOf").is_none_or(Value::is_array)
            && self.mentions().unevaluated_items
    }

    /// Applies it only where it fails, which keeps its verdict and report and drops its annotation.
    fn hide_contains(&mut self, edits: &mut Edits<'s>) -> Result<(), BuildError> {
        self.note(Some("contains"), "`contains` was kept from counting items as evaluated")?;
        self.alias(edits.scope, "", &(hidden_contains(edits) + "/then"));
        self.alias(edits.scope, "/contains", &(hidden_contains(edits) + "/if/not/$ref"));
        let parts = ["contains", "maxContains", "minContains"].into_iter();
        let mut hidden: Value = parts.filter_map(|name| Some((name, edits.take(name)?))).collect();
        // No anchor of 2019-09 begins with an underscore.
        let anchor = format!("_contains-{}", edits.scope.place);
        let fails = json!({ "not": { "$ref": format!("#{anchor}") } });
        hidden["$anchor"] = anchor.into();
        let mut all = edits.take("allOf").unwrap_or_else(|| json!([]));
        if let Value::Array(all) = &mut all {
            all.push(Value::from_iter([("if", fails), ("then", hidden)]));
        }
        edits.set("allOf", all);
        Ok(())
    }
}

/// Whether no rule concerns this keyword, in any draft. Most subschemas have only such.
pub(super) fn is_plain(name: &str, value: &Value) -> bool {
    match value {
        Value::String(text) if name == "type" => matches!(text.as_bytes(), [b'a'..=b'z', ..]),
        Value::String(_) => matches!(name, "description" | "title" | "default" | "format"),
        Value::Number(_) => {
            matches!(name, "default" | "minimum" | "maximum" | "minLength" | "maxLength")
        }
        Value::Bool(_) => matches!(name, "additionalProperties" | "default"),
        Value::Array(_) => matches!(name, "required" | "default"),
        Value::Null | Value::Object(_) => name == "default",
    }
}

/// The pointer of the entry that [`Walk::hide_contains`] adds.
fn hidden_contains(edits: &Edits<'_>) -> String {
    format!("/allOf/{}", edits.given("allOf").and_then(Value::as_array).map_or(0, Vec::len))
}

fn is_gemini_reference(value: &Value) -> bool {
    value.as_str().is_some_and(|it| it.starts_with("#/defs/"))
}

/// The `type` for one of Gemini's, which are in capitals.
fn lower_case_type(kind: &str) -> Option<Value> {
    if !kind.starts_with(|first: char| first.is_ascii_uppercase()) {
        return None;
    }
    if kind == "TYPE_UNSPECIFIED" {
        return Some(json!(["array", "boolean", "null", "number", "object", "string"]));
    }
    let lowered = kind.to_ascii_lowercase();
    (Types::named(&lowered).is_some() && kind == kind.to_ascii_uppercase()).then(|| lowered.into())
}

/// The value of the type `kind` that Gemini lists in an `enum` as `text`.
fn listed_value(text: &str, kind: &str) -> Option<Value> {
    if kind.eq_ignore_ascii_case("boolean") {
        return text.parse::<bool>().ok().map(Value::from);
    }
    // Not `Number::from_str`, whose result depends on serde_json's features.
    let float = || Number::from_f64(text.parse().ok()?);
    let unsigned = || text.parse::<u64>().ok().map(Number::from);
    text.parse::<i64>().ok().map(Number::from).or_else(unsigned).or_else(float).map(Value::from)
}
