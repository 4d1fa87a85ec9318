//! MCP's rules for `x-mcp-header`. They are here because the gate and a build's lints both apply them.

use std::collections::HashSet;

use crate::document::{PositionId, Step};
use crate::subschemas::Subschemas;

/// The keyword that has a property's value copied into an `Mcp-Param-*` header.
const KEYWORD: &str = "x-mcp-header";

/// An argument that HTTP clients repeat in a header.
pub struct Header<'s> {
    /// What follows `Mcp-Param-` in the header's name.
    pub name: &'s str,
    /// The names of the properties that lead from the arguments to the value.
    pub path: Vec<&'s str>,
}

impl<'s> Subschemas<'s> {
    /// Each `x-mcp-header` of an input schema, with the number of its subschema. A bad one gives
    /// the rule that it breaks, as in "must be an HTTP header name".
    pub fn headers(&self) -> impl Iterator<Item = (usize, Result<Header<'s>, &'static str>)> {
        let mut names = HashSet::new();
        self.0.own_positions().filter_map(move |id| {
            let schema = self.0[id].value;
            let name = schema.get(KEYWORD)?.as_str().filter(|name| is_token(name));
            let rule = match (self.property_path(id), name) {
                (None, _) => r#"must be on a property that is reached through "properties" alone"#,
                _ if !matches!(schema["type"].as_str(), Some("string" | "integer" | "boolean")) => {
                    r#"must be on a property whose "type" is "string", "integer" or "boolean""#
                }
                (_, None) => "must be an HTTP header name",
                (Some(path), Some(name)) if names.insert(name.to_ascii_lowercase()) => {
                    return Some((id, Ok(Header { name, path })));
                }
                _ => "must differ from every other by more than letter case",
            };
            Some((id, Err(rule)))
        })
    }

    /// The JSON Pointer of a subschema's `x-mcp-header`.
    #[must_use]
    pub fn header_pointer(&self, id: usize) -> String {
        self.0.keyword_pointer(id, KEYWORD)
    }

    /// The names on the way to a position, if that is one or more of `/properties/NAME`.
    fn property_path(&self, id: PositionId) -> Option<Vec<&'s str>> {
        let name = |steps: &[Step<'s>]| match steps {
            [Step::Name("properties"), Step::Name(name)] => Some(*name),
            _ => None,
        };
        self.0.steps(id).chunks(2).map(name).collect::<Option<_>>().filter(|_| id != 0)
    }
}

/// A token of RFC 9110, section 5.6.2.
fn is_token(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    !text.is_empty() && text.bytes().all(is_allowed)
}
