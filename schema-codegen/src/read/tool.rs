//! Reading one tool or response format, in the spelling of any API.

use toolgate_core::printable::Printable;
use toolgate_core::refusal::Code;
use toolgate_core::spelling::closest;

use super::arguments::{Role, refuse_map};
use super::entry::{Entry, Input};
use super::json::Node;
use super::resemblance::{is_extension, is_type_name};
use crate::diagnostic::{Finding, Part, Rule};

/// The members under which the Chat API and Bedrock put a tool's fields.
pub(super) const WRAPPERS: [&str; 3] = ["function", "toolSpec", "tool_spec"];

const INPUT_KEYS: &[&str] = &[
    "inputSchema",
    "input_schema",
    "parameters",
    "parametersJsonSchema",
    "parameters_json_schema",
];
const MCP_INPUT_KEYS: &[&str] = INPUT_KEYS.split_at(1).0;
const GEMINI_INPUT_KEYS: &[&str] = INPUT_KEYS.split_at(3).1;
const GEMINI_OUTPUT_KEYS: &[&str] =
    &["outputSchema", "output_schema", "responseJsonSchema", "response_json_schema", "response"];
const OUTPUT_KEYS: &[&str] = GEMINI_OUTPUT_KEYS.split_at(4).0;

/// What a function without arguments may have besides flags and an output schema.
const HARMLESS_KEYS: [&str; 9] = [
    "allowed_callers",
    "annotations",
    "behavior",
    "cache_control",
    "description",
    "function",
    "name",
    "title",
    "type",
];

/// Whose rules a tool follows, where they differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Api {
    /// MCP, Anthropic and Bedrock, which all require an input schema.
    Other,
    /// An item of a list that has an `inputSchema`. That is all that clients read, and servers send
    /// other things beside it, such as their own `parameters`.
    Mcp,
    OpenAi,
    Gemini,
}

impl Api {
    /// The API that a tool's own members show, or else the one that its list does.
    fn of(whole: &Node, fields: &Node, listed_as: Self) -> Self {
        let is_function = is_marked_as_function(whole);
        match listed_as {
            Self::Other if GEMINI_INPUT_KEYS.iter().any(|key| fields.get(key).is_some()) => {
                Self::Gemini
            }
            Self::Other if is_function || fields.get("parameters").is_some() => Self::OpenAi,
            known => known,
        }
    }

    fn input_key(self) -> &'static str {
        match self {
            Self::Other | Self::Mcp => "inputSchema",
            Self::OpenAi => "parameters",
            Self::Gemini => "parametersJsonSchema",
        }
    }
}

pub(crate) fn is_marked_as_function(whole: &Node) -> bool {
    whole.text("type") == Some("function") || whole.given("function").is_some()
}

pub(crate) fn is_mcp_tool(node: &Node) -> bool {
    node.get("inputSchema").is_some_and(Node::is_object)
}

/// The object that holds a tool's name, description and schemas.
pub(crate) fn fields(whole: &Node) -> &Node {
    let wrapped = WRAPPERS.iter().find_map(|key| whole.get(key).filter(|it| it.is_object()));
    wrapped.filter(|_| !is_mcp_tool(whole)).unwrap_or(whole)
}

pub(super) fn read(whole: &Node, listed_as: Api) -> Result<Entry<'_>, Finding> {
    let fields = fields(whole);
    let (name, name_node) = name_of(fields)?;
    let api = Api::of(whole, fields, listed_as);
    let schemas = || {
        let keys = if api == Api::Mcp { MCP_INPUT_KEYS } else { INPUT_KEYS };
        let input = match schema_under(fields, keys, Role::Input)? {
            Some(schema) => Input::Written(schema),
            None => implied(whole, fields, api)?,
        };
        let keys = if api == Api::Gemini { GEMINI_OUTPUT_KEYS } else { OUTPUT_KEYS };
        Ok((input, schema_under(fields, keys, Role::Output)?))
    };
    let (input, output) = schemas().map_err(|it: Finding| it.about(name, Part::Definition, ""))?;
    let name_label = name_node.label.clone();
    Ok(Entry {
        name: name.to_owned(),
        namespace: None,
        is_tool: true,
        name_label,
        whole,
        fields: Some(fields),
        input,
        role: Role::Input,
        output,
        bundles: [None, None],
    })
}

/// Reads `{"type": "json_schema", ...}` as a bare schema. Without a name, it is called `stem`.
pub(super) fn read_format<'a>(whole: &'a Node, stem: &str) -> Result<Entry<'a>, Finding> {
    let fields = whole.given("json_schema").unwrap_or(whole);
    let (name, named) =
        if fields.given("name").is_some() { name_of(fields)? } else { (stem, fields) };
    let missing = || {
        let message = "the response format has no \"schema\"";
        let help = "put the schema under \"schema\", beside the \"name\"";
        Finding::new(Rule::MissingSchema, message, help).at(named.label.clone())
    };
    (schema_under(fields, &["schema"], Role::Output).and_then(|schema| schema.ok_or_else(missing)))
        .map(|schema| Entry {
            role: Role::Output,
            fields: Some(fields),
            ..Entry::bare(name, named.label.clone(), schema)
        })
        .map_err(|finding| finding.about(name, Part::Bare, ""))
}

fn name_of(tool: &Node) -> Result<(&str, &Node), Finding> {
    let invalid = |node: &Node, message: String, help: &str| {
        Finding::new(Rule::InvalidTool, message, help).at(node.label.clone())
    };
    let shape = "a tool is an object with a \"name\" and an \"inputSchema\"";
    if !tool.is_object() {
        return Err(invalid(tool, format!("expected a tool, found {}", tool.kind()), shape));
    }
    let Some(node) = tool.get("name") else {
        let keys = ["name", "function", "toolSpec", "functionDeclarations"];
        return Err(misspelled(tool, &keys, Rule::InvalidTool)
            .unwrap_or_else(|| invalid(tool, "the tool has no \"name\"".to_owned(), shape)));
    };
    let not_text = || invalid(node, format!("the name is {}", node.kind()), "make it a string");
    Ok((node.as_str().ok_or_else(not_text)?, node))
}

/// The input of a tool that has no schema. It takes no arguments if its API says so, and if no
/// other member could have been meant as the schema.
fn implied<'a>(whole: &Node, fields: &'a Node, api: Api) -> Result<Input<'a>, Finding> {
    let key = api.input_key();
    if api == Api::Other {
        let help = format!(
            "add it; for a tool without arguments, write \"{key}\": \
             {{\"type\": \"object\", \"additionalProperties\": false}}"
        );
        let finding = Finding::new(Rule::MissingSchema, format!("the tool has no \"{key}\""), help);
        return Err(finding.at(fields.nearest("/name").label.clone()));
    }
    let is_harmless = |key: &str| {
        HARMLESS_KEYS.contains(&key) || GEMINI_OUTPUT_KEYS.contains(&key) || is_extension(key)
    };
    let mut members = fields.members().chain(whole.members());
    match members.find(|(key, node)| !(is_harmless(key) || node.is_null() || node.is_bool())) {
        None => Ok(Input::Implied),
        Some((stray, node)) => {
            let stray = Printable::quoted(stray);
            let message = format!("the function has {stray}, but no \"{key}\" beside its name");
            let help = format!("put the schema there; for no arguments, remove {stray}");
            Err(Finding::new(Rule::MissingSchema, message, help).at(node.label.clone()))
        }
    }
}

/// The schema under one of `keys`. Serialisers write an absent one as `null`.
fn schema_under<'a>(
    tool: &'a Node,
    keys: &[&str],
    role: Role,
) -> Result<Option<&'a Node>, Finding> {
    let mut present = tool.members().filter(|(key, node)| keys.contains(key) && !node.is_null());
    let Some((key, written)) = present.next() else {
        return misspelled(tool, keys, Rule::MissingSchema).map_or(Ok(None), Err);
    };
    if let Some((other, node)) = present.next() {
        let message = format!("the tool has both \"{key}\" and \"{other}\"");
        return Err(Finding::new(Rule::InvalidTool, message, "keep one").at(node.label.clone()));
    }
    let (key, schema) = in_bedrock_wrapper(written).map_or((key, written), |it| ("json", it));
    if !schema.is_object() {
        let message = format!("\"{key}\" must be an object, but is {}", schema.kind());
        let help = match schema.as_str() {
            Some(_) => "write the schema itself, not a string that holds or names it",
            None => "write a schema such as {\"type\": \"object\"}",
        };
        let finding = Finding::new(Rule::Policy(Code::InvalidSchema), message, help);
        return Err(finding.at(schema.label.clone()));
    }
    refuse_map(schema, role)?;
    Ok(Some(schema))
}

/// The schema in `{"json": ...}`. One that is not for an object is an argument called `json`.
fn in_bedrock_wrapper(node: &Node) -> Option<&Node> {
    let inner = node.get("json").filter(|_| node.members().count() == 1)?;
    let is_other_type = |name: &str| is_type_name(name) && !name.eq_ignore_ascii_case("object");
    (!inner.text("type").is_some_and(is_other_type)).then_some(inner)
}

/// An error for the first key of `tool` that is nearly one of `keys`.
fn misspelled(tool: &Node, keys: &[&str], rule: Rule) -> Option<Finding> {
    tool.members().filter(|(key, node)| !keys.contains(key) && !node.is_null()).find_map(
        |(key, node)| {
            let meant = closest(key, keys.iter().copied())?;
            let message = format!("the tool has {}, but no \"{meant}\"", Printable::quoted(key));
            let help = format!("rename it to \"{meant}\"");
            Some(Finding::new(rule, message, help).at(node.label.clone()))
        },
    )
}
