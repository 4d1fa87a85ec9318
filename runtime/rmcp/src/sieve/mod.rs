//! Transports to an upstream, on which one odd tool costs no other.
//!
//! rmcp reads each message whole. For one tool with a lone surrogate, a `NaN` or deep nesting it
//! drops the page, and for one with a mistyped member its HTTP client forgets which `Mcp-Param-*`
//! headers the page's tools need. That is over before a `Peer` sees anything. These wrappers take
//! such entries out first, and [`Gate::admit_upstream`](crate::Gate::admit_upstream) names them among
//! its refusals. Every other message passes unchanged.

#[cfg(feature = "gateway-http")]
mod http;
mod reader;

use rmcp::model::Tool;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolgate_mcp::raw::{self, Members};

#[cfg(feature = "gateway-http")]
pub use self::http::SievedClient;
pub use self::reader::SievedReader;

/// The member of a page's `_meta` that tells what was taken out.
pub(crate) const UNREADABLE_KEY: &str = "toolgate/unreadable";

/// An entry of a list that rmcp cannot read as a tool.
#[derive(Serialize, Deserialize)]
pub(crate) struct Unreadable {
    pub(crate) name: Option<String>,
    pub(crate) cause: String,
}

/// `message` without its unreadable entries, if it is a page of tools that has any.
fn sift(message: &[u8]) -> Option<String> {
    let result = Members::of(Members::of(message)?.get("result")?)?;
    // The result of a call may have any other member.
    let list = result.get("tools").filter(|_| result.get("content").is_none())?;
    let (tools, unreadable) = read_entries(raw::items(list)?);
    if unreadable.is_empty() {
        return None;
    }
    let rest = raw::replace(message, [(list, "[]")]);
    let mut message: Value = serde_json::from_slice(&rest).ok()?;
    let result = message.get_mut("result")?;
    result["tools"] = serde_json::to_value(tools).ok()?;
    if !result["_meta"].is_object() {
        result["_meta"] = Value::Null;
    }
    result["_meta"][UNREADABLE_KEY] = serde_json::to_value(unreadable).ok()?;
    Some(message.to_string())
}

/// Reads the text of each entry by itself.
pub(crate) fn read_entries(entries: Vec<&[u8]>) -> (Vec<Tool>, Vec<Unreadable>) {
    let (mut tools, mut unreadable) = (Vec::new(), Vec::new());
    for entry in entries {
        match read_tool(entry) {
            Ok(tool) => tools.push(tool),
            Err(cause) => {
                let name =
                    Members::of(entry).and_then(|members| members.string("name")).map(String::from);
                unreadable.push(Unreadable { name, cause });
            }
        }
    }
    (tools, unreadable)
}

fn read_tool(entry: &[u8]) -> Result<Tool, String> {
    // Within its message an entry is three levels down, and those count towards the parser's limit.
    let nested = serde_json::from_slice::<Value>(&[b"[[[", entry, b"]]]"].concat());
    let nested = nested.map_err(|error| raw::explain(&error))?;
    Tool::deserialize(&nested[0][0][0]).map_err(|error| error.to_string())
}
