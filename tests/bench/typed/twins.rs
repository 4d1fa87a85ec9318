//! Rewrites generated types as a user of serde's derive would have them.
//!
//! The twins have the same fields, but check no keyword and drop the members that are not declared.

use std::fmt::Write;

/// The modules of `generated`, with serde's attributes in place of toolgate's macros.
pub fn of(generated: &str) -> String {
    let mut out = String::new();
    for module in generated.split("\npub mod ").skip(1) {
        let (name, body) = module.split_once(" {\n").unwrap();
        _ = writeln!(out, "#[allow(warnings, clippy::pedantic)] pub mod {name} {{");
        out.push_str("use std::collections::BTreeMap; use serde_json::{Map, Value};\n");
        let body = body.split("\n}\n").next().unwrap();
        out.extend(body.lines().filter(|line| line.starts_with("    pub use super::")));
        body.split("\n    #[derive(").skip(1).for_each(|definition| twin(&mut out, definition));
        out.push_str("}\n");
    }
    out
}

fn twin(out: &mut String, definition: &str) {
    let mut lines =
        definition.lines().map(str::trim).filter(|line| !line.starts_with("///")).skip(1);
    let head = lines.next().unwrap();
    out.push_str("#[derive(serde::Deserialize)]\n");
    if head.ends_with(';') {
        // A tuple has no room for further items.
        let head = head.replace(", pub Vec<Value>)", ")");
        _ = writeln!(out, "{}", head.replace("pub Option", "#[serde(default)] pub Option"));
        return;
    }
    let parts: Vec<_> = lines.by_ref().take_while(|line| *line != "}").collect();
    let call = lines.find(|line| line.starts_with("typed_")).unwrap();
    let listing: Vec<_> =
        lines.take_while(|line| *line != "});").filter(|line| *line != ";").collect();
    let is_tagged = listing.iter().all(|line| line.contains(" if tagged ["));
    if let (true, Some((_, tag))) = (is_tagged && head.contains("enum"), call.split_once('[')) {
        _ = writeln!(out, "#[serde(tag = {})]", tag.trim_end_matches("] {"));
    }
    _ = writeln!(out, "{head}");
    for (part, listed) in parts.iter().zip(listing).filter(|(_, listed)| !listed.starts_with(".."))
    {
        let literal = |from: usize| &listed[from..=listed.rfind('"').unwrap()];
        let attribute = match listed.find('"').map(literal) {
            Some(values) if is_tagged => {
                format!("rename = {}", values.replace("\", \"", "\", alias = \""))
            }
            Some(name) if !part.ends_with("),") || part.starts_with("pub ") => {
                format!("rename = {name}")
            }
            _ => "untagged".to_owned(),
        };
        _ = writeln!(out, "#[serde({attribute})] {part}");
    }
    out.push_str("}\n");
}
