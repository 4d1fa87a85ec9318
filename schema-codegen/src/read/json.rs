//! JSON that remembers where it stood, in which order, and how its numbers were spelled.
//!
//! `serde_json` never parses here. Other crates in the build choose its features, which change key
//! order and number handling, and the generated code must not depend on them.

use std::ops::Range;

use indexmap::IndexMap;
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::{Number, Value};
use toolgate_admission::MAX_SCHEMA_DEPTH;
use toolgate_core::printable::Printable;
use toolgate_core::refusal::Code;

use super::syntax;
use crate::diagnostic::{Finding, Rule};

/// Room for a schema of the greatest depth inside any wrapper, and less than `serde_json` parses.
pub(crate) const MOST_LEVELS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TrailingCommas {
    Allowed,
    Refused,
}

pub(crate) struct Node {
    /// What to underline for this value: its key if it has one, and the value too if it is a scalar.
    pub label: Range<usize>,
    content: Content,
}

enum Content {
    Null,
    Bool(bool),
    Number { value: Number, spelling: String },
    String(String),
    Array(Vec<Node>),
    Object(Box<Members>),
}

pub(crate) type Members = IndexMap<String, Node>;

pub(crate) fn too_deep() -> Finding {
    let message = format!("the JSON is nested more than {MOST_LEVELS} levels deep");
    let help =
        format!("a schema may be {MAX_SCHEMA_DEPTH} levels deep; move inner parts to \"$defs\"");
    Finding::new(Rule::Policy(Code::Limit), message, help)
}

impl Node {
    pub(crate) fn parse(text: &str, commas: TrailingCommas) -> Result<Self, Finding> {
        Self::new(syntax::parse(text, commas)?, None, 0)
    }

    fn new(
        value: ast::Value<'_>,
        key: Option<Range<usize>>,
        depth: usize,
    ) -> Result<Self, Finding> {
        let range = value.start()..value.end();
        let is_container = matches!(value, ast::Value::Array(_) | ast::Value::Object(_));
        let label = match key {
            Some(key) if is_container => key,
            Some(key) => key.start..range.end,
            None if is_container => range.start..range.start + 1,
            None => range.clone(),
        };
        if is_container && depth == MOST_LEVELS {
            return Err(too_deep().at(label));
        }
        let content = match value {
            ast::Value::NullKeyword(_) => Content::Null,
            ast::Value::BooleanLit(literal) => Content::Bool(literal.value),
            ast::Value::StringLit(literal) => Content::String(literal.value.into_owned()),
            ast::Value::NumberLit(literal) => Content::Number {
                value: number(literal.value).map_err(|finding| finding.at(range))?,
                spelling: literal.value.to_owned(),
            },
            ast::Value::Array(array) => {
                let items = array.elements.into_iter().map(|item| Self::new(item, None, depth + 1));
                Content::Array(items.collect::<Result<_, _>>()?)
            }
            ast::Value::Object(object) => Content::Object(Box::new(members(object, depth + 1)?)),
        };
        Ok(Self { label, content })
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.content, Content::Null)
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Content::String(text) = &self.content { Some(text) } else { None }
    }

    pub(crate) fn as_array(&self) -> Option<&[Self]> {
        if let Content::Array(items) = &self.content { Some(items) } else { None }
    }

    pub(crate) fn as_object(&self) -> Option<&Members> {
        if let Content::Object(members) = &self.content { Some(members) } else { None }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.as_object()?.get(key)
    }

    /// The members of an object. Other values have none.
    pub(crate) fn members(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.as_object().into_iter().flatten().map(|(key, node)| (key.as_str(), node))
    }

    /// The type, as in "is a string".
    pub(crate) fn kind(&self) -> &'static str {
        match self.content {
            Content::Null => "null",
            Content::Bool(_) => "a boolean",
            Content::Number { .. } => "a number",
            Content::String(_) => "a string",
            Content::Array(_) => "an array",
            Content::Object(_) => "an object",
        }
    }

    /// The node at a JSON Pointer, or the last one that exists on the way to it.
    pub(crate) fn nearest(&self, pointer: &str) -> &Self {
        let mut node = self;
        for token in pointer.split('/').skip(1) {
            let child = match node.as_array() {
                Some(items) => token.parse().ok().and_then(|index: usize| items.get(index)),
                None => node.get(&token.replace("~1", "/").replace("~0", "~")),
            };
            let Some(child) = child else { break };
            node = child;
        }
        node
    }

    /// Keys go in sorted, so the value iterates alike with and without `preserve_order`.
    pub(crate) fn to_value(&self) -> Value {
        match &self.content {
            Content::Null => Value::Null,
            Content::Bool(value) => Value::Bool(*value),
            Content::Number { value, .. } => Value::Number(value.clone()),
            Content::String(text) => Value::String(text.clone()),
            Content::Array(items) => items.iter().map(Self::to_value).collect(),
            Content::Object(members) => {
                let mut members: Vec<_> = members.iter().collect();
                members.sort_unstable_by_key(|&(key, _)| key);
                members.into_iter().map(|(key, node)| (key.clone(), node.to_value())).collect()
            }
        }
    }

    /// Appends compact JSON, and tells `written` where in `out` each node went.
    pub(crate) fn write(&self, out: &mut String, written: &mut dyn FnMut(&Self, Range<usize>)) {
        let start = out.len();
        match &self.content {
            Content::Null => out.push_str("null"),
            Content::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
            Content::Number { spelling, .. } => out.push_str(spelling),
            Content::String(text) => out.push_str(&quoted(text)),
            Content::Array(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    out.push_str(if index == 0 { "" } else { "," });
                    item.write(out, written);
                }
                out.push(']');
            }
            Content::Object(members) => {
                out.push('{');
                for (index, (key, node)) in members.iter().enumerate() {
                    out.extend([if index == 0 { "" } else { "," }, &quoted(key), ":"]);
                    node.write(out, written);
                }
                out.push('}');
            }
        }
        written(self, start..out.len());
    }
}

/// `text` as a JSON string.
pub(crate) fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn members(object: ast::Object<'_>, depth: usize) -> Result<Members, Finding> {
    let mut members = Members::with_capacity(object.properties.len());
    for ast::ObjectProp { name, value, .. } in object.properties {
        let range = name.start()..name.end();
        let node = Node::new(value, Some(range.clone()), depth)?;
        if let (index, Some(_)) = members.insert_full(name.into_string(), node) {
            let message =
                format!("the key {} is repeated", Printable::quoted(&members.keys()[index]));
            let help = "keep one: JSON parsers disagree on which of them counts";
            return Err(Finding::new(Rule::DuplicateKey, message, help).at(range));
        }
    }
    Ok(members)
}

/// The number that `serde_json` reads without `arbitrary_precision`, for which `-0` is a float.
fn number(spelling: &str) -> Result<Number, Finding> {
    let negative = || spelling.parse::<i64>().ok().filter(|&integer| integer < 0).map(Number::from);
    let float = || Number::from_f64(spelling.parse().ok()?);
    spelling.parse::<u64>().ok().map(Number::from).or_else(negative).or_else(float).ok_or_else(
        || Finding::new(Rule::InvalidJson, "the number is out of range", "keep it within ±1.7e308"),
    )
}
