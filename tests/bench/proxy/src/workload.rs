//! The calls that every proxy gets.

use std::path::PathBuf;

use serde_json::{Value, json};

const CATALOG: &str = "github";

pub const INITIALIZE: &str = r#"{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}}"#;
pub const INITIALIZED: &str = r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#;
pub const LIST: &str = r#"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#;

/// A request that the server never answers.
pub const SUBSCRIBE: &str = r#"{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}"#;

/// What the server's answer to a call holds, and no rejection does.
pub const DONE: &str = "all done";

pub fn catalog() -> PathBuf {
    corpus::directory().join("tools").join(CATALOG)
}

/// An endless round of calls, each with a new id.
#[derive(Clone)]
pub struct Calls {
    params: Vec<String>,
    sent: usize,
}

impl Calls {
    /// The catalog's valid calls, with `prefix` before each tool's name.
    pub fn usual(prefix: &str) -> Self {
        let lines = std::fs::read_to_string(catalog().join("calls.jsonl")).unwrap();
        let calls = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let params = calls.filter(|call| call["valid"] == true).map(|call| {
            let name = format!("{prefix}{}", call["tool"].as_str().unwrap());
            json!({ "name": name, "arguments": call["data"] }).to_string()
        });
        Self { params: params.collect(), sent: 0 }
    }

    /// One call that carries a source file of about 100 kB.
    pub fn large() -> Self {
        let content = "    println!(\"{}\", table.lookup(key).unwrap_or_default());\n".repeat(1600);
        let arguments = json!({
            "owner": "o", "repo": "r", "branch": "b", "path": "main.rs", "message": "m", "content": content,
        });
        let params = json!({ "name": "create_or_update_file", "arguments": arguments });
        Self { params: vec![params.to_string()], sent: 0 }
    }

    pub fn next(&mut self) -> String {
        self.sent += 1;
        let (id, params) = (self.sent + 1, &self.params[self.sent % self.params.len()]);
        format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{params}}}"#)
    }
}
