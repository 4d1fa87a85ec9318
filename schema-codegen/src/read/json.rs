//! JSON that remembers where it stood, in which order, and how its numbers were spelled.
//!
//! `serde_json` never parses here. Other crates in the build choose its features, which change key
//! order and number handling, and the generated code must not depend on them.

use std::ops::Range;
use std::slice;
use std::sync::Arc;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::{Number, Value};
use toolgate_core::printable::Printable;

use super::syntax::{self, MOST_LEVELS, TrailingCommas, too_deep};
use crate::diagnostic::{Finding, Rule};

/// A clone shares the members and items.
#[derive(Clone)]
pub(crate) struct Node {
    /// What to underline for this value: its key if it has one, and the value too if it is a scalar.
    pub label: Range<usize>,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Null,
    Bool(bool),
    /// As it was spelled.
    Number(Box<str>),
    String(Box<str>),
    Array(Arc<[Node]>),
    /// Sorted by key. The labels tell in which order they were written.
    Object(Arc<[Member]>),
}

type Member = (Box<str>, Node);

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
            ast::Value::StringLit(literal) => Content::String(literal.value.into()),
            ast::Value::NumberLit(literal) if number(literal.value).is_none() => {
                let (message, help) = ("the number is out of range", "keep it within ±1.7e308");
                return Err(Finding::new(Rule::InvalidJson, message, help).at(range));
            }
            ast::Value::NumberLit(literal) => Content::Number(literal.value.into()),
            ast::Value::Array(array) => {
                let items = array.elements.into_iter().map(|item| Self::new(item, None, depth + 1));
                Content::Array(items.collect::<Result<_, _>>()?)
            }
            ast::Value::Object(object) => Content::Object(members(object, depth + 1)?),
        };
        Ok(Self { label, content })
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.content, Content::Null)
    }

    pub(crate) fn is_bool(&self) -> bool {
        matches!(self.content, Content::Bool(_))
    }

    pub(crate) fn is_array(&self) -> bool {
        matches!(self.content, Content::Array(_))
    }

    pub(crate) fn is_object(&self) -> bool {
        matches!(self.content, Content::Object(_))
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Content::String(text) = &self.content { Some(text) } else { None }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let Content::Object(members) = &self.content else { return None };
        members.binary_search_by(|(other, _)| (**other).cmp(key)).ok().map(|at| &members[at].1)
    }

    /// The member `key` unless it is null, which is how serialisers write an absent one.
    pub(crate) fn given(&self, key: &str) -> Option<&Self> {
        self.get(key).filter(|node| !node.is_null())
    }

    /// The member `key`, if it is a string.
    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// The items of an array. Other values have none.
    pub(crate) fn items(&self) -> slice::Iter<'_, Self> {
        if let Content::Array(items) = &self.content { items.iter() } else { [].iter() }
    }

    /// The members of an object, in the order of the text. Other values have none.
    pub(crate) fn members(&self) -> impl Iterator<Item = (&str, &Self)> {
        let sorted = if let Content::Object(members) = &self.content { &**members } else { &[] };
        let mut members: Vec<_> = sorted.iter().map(|(key, node)| (&**key, node)).collect();
        members.sort_unstable_by_key(|(_, node)| node.label.start);
        members.into_iter()
    }

    /// The type, as in "is a string".
    pub(crate) fn kind(&self) -> &'static str {
        match self.content {
            Content::Null => "null",
            Content::Bool(_) => "a boolean",
            Content::Number(_) => "a number",
            Content::String(_) => "a string",
            Content::Array(_) => "an array",
            Content::Object(_) => "an object",
        }
    }

    /// The node at a JSON Pointer.
    pub(crate) fn at(&self, pointer: &str) -> Option<&Self> {
        pointer.split('/').skip(1).try_fold(self, Self::child)
    }

    /// The node at a JSON Pointer, or the last one that exists on the way to it.
    pub(crate) fn nearest(&self, pointer: &str) -> &Self {
        let step = |node, token| Self::child(node, token).ok_or(node);
        pointer.split('/').skip(1).try_fold(self, step).unwrap_or_else(|last| last)
    }

    fn child(&self, token: &str) -> Option<&Self> {
        match &self.content {
            Content::Array(items) => items.get(token.parse::<usize>().ok()?),
            _ => self.get(&token.replace("~1", "/").replace("~0", "~")),
        }
    }

    /// Keys go in sorted, so the value iterates alike with and without `preserve_order`.
    pub(crate) fn to_value(&self) -> Value {
        match &self.content {
            Content::Null => Value::Null,
            Content::Bool(value) => Value::Bool(*value),
            Content::Number(spelling) => number(spelling).map_or(Value::Null, Value::Number),
            Content::String(text) => Value::from(&**text),
            Content::Array(items) => items.iter().map(Self::to_value).collect(),
            Content::Object(members) => {
                members.iter().map(|(key, node)| (&**key, node.to_value())).collect()
            }
        }
    }

    /// Appends compact JSON. After each node, `written` gets where it starts in `out`, and `out`.
    pub(crate) fn write(
        &self,
        out: &mut String,
        written: &mut dyn FnMut(&Self, usize, &mut String),
    ) {
        let start = out.len();
        match &self.content {
            Content::Null => out.push_str("null"),
            Content::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
            Content::Number(spelling) => out.push_str(spelling),
            Content::String(text) => out.push_str(&quoted(text)),
            Content::Array(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    out.push_str(if index == 0 { "" } else { "," });
                    item.write(out, written);
                }
                out.push(']');
            }
            Content::Object(_) => {
                out.push('{');
                for (index, (key, node)) in self.members().enumerate() {
                    out.extend([if index == 0 { "" } else { "," }, &quoted(key), ":"]);
                    node.write(out, written);
                }
                out.push('}');
            }
        }
        written(self, start, out);
    }
}

/// `text` as a JSON string.
pub(crate) fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn members(object: ast::Object<'_>, depth: usize) -> Result<Arc<[Member]>, Finding> {
    let mut properties = object.properties;
    properties.sort_by(|a, b| a.name.as_str().cmp(b.name.as_str()));
    let repeats =
        properties.windows(2).filter(|pair| pair[0].name.as_str() == pair[1].name.as_str());
    if let Some(name) = repeats.map(|pair| &pair[1].name).min_by_key(|name| name.start()) {
        let message = format!("the key {} is repeated", Printable::quoted(name.as_str()));
        let help = "keep one: JSON parsers disagree on which of them counts";
        return Err(Finding::new(Rule::DuplicateKey, message, help).at(name.start()..name.end()));
    }
    let mut members = Vec::with_capacity(properties.len());
    for ast::ObjectProp { name, value, .. } in properties {
        let node = Node::new(value, Some(name.start()..name.end()), depth)?;
        members.push((name.into_string().into(), node));
    }
    Ok(members.into())
}

/// The number that `serde_json` reads without `arbitrary_precision`, for which `-0` is a float.
fn number(spelling: &str) -> Option<Number> {
    let negative = || spelling.parse::<i64>().ok().filter(|&integer| integer < 0).map(Number::from);
    let float = || Number::from_f64(spelling.parse().ok()?);
    spelling.parse::<u64>().ok().map(Number::from).or_else(negative).or_else(float)
}
