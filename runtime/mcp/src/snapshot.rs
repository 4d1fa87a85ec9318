//! The file that holds a server's tools: a pretty-printed `tools/list` result, `{"tools": [...]}`.
//!
//! Every member of a tool is kept, and every number as it was spelled. Only the order is ours, so
//! that the text depends neither on a server's hash maps nor on `serde_json`'s features.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;

use serde_json::Value;
use toolgate_admission::MAX_SCHEMA_BYTES;
use toolgate_core::printable::Printable;

use crate::raw::{self, Members};

/// The largest file that toolgate opens.
pub const MOST_FILE_BYTES: usize = 4 * MAX_SCHEMA_BYTES;

/// The deepest file that toolgate opens.
const MOST_LEVELS: usize = 100;

/// No one tool may crowd out the others.
const MOST_TOOL_BYTES: usize = MOST_FILE_BYTES / 2;

/// How many containers are around a tool in the file.
const TOOL_LEVEL: usize = 2;

/// The members that lead a tool. All others, at any level, are in alphabetical order.
const LEADING_KEYS: [&str; 7] =
    ["name", "title", "description", "inputSchema", "outputSchema", "annotations", "icons"];

/// The tools of one list, by name. Displays as the text of the file.
#[derive(Debug, Default)]
pub struct Snapshot {
    tools: BTreeMap<String, String>,
    omissions: Vec<Omission>,
    entries: usize,
    bytes: usize,
}

/// An entry that is left out, since toolgate could not open a file that held it. Displays as one
/// line that is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Omission {
    /// Its place in the server's list, from 1.
    pub position: usize,
    /// Its name, which may be any text.
    pub name: Option<String>,
    /// What is wrong, safe to print.
    pub cause: String,
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "tool {}", Printable::quoted(name))?,
            None => write!(f, "entry {} of the list", self.position)?,
        }
        write!(f, " is left out: {}", self.cause)
    }
}

impl Snapshot {
    /// Takes in the text of the list's next entry. One that has come before, as on pages that
    /// overlap, counts once.
    pub fn add(&mut self, entry: &[u8]) {
        self.entries += 1;
        if let Err(cause) = self.insert(entry) {
            let name =
                Members::of(entry).and_then(|members| members.string("name")).map(String::from);
            self.omissions.push(Omission { position: self.entries, name, cause });
        }
    }

    /// How many tools the file holds.
    #[must_use]
    pub fn tool_count(&self) -> usize {
        self.tools.len()
    }

    /// The entries that the file does not hold.
    #[must_use]
    pub fn omissions(&self) -> &[Omission] {
        &self.omissions
    }

    /// Whether the file has grown past [`MOST_FILE_BYTES`].
    #[must_use]
    pub fn is_too_large(&self) -> bool {
        self.bytes + "{\n  \"tools\": [\n  ]\n}".len() > MOST_FILE_BYTES
    }

    fn insert(&mut self, entry: &[u8]) -> Result<(), String> {
        let name = name_of_tool(entry)?;
        let mut text = String::new();
        break_line(&mut text, TOOL_LEVEL);
        write_value(&mut text, entry, TOOL_LEVEL)?;
        match self.tools.entry(name) {
            Entry::Vacant(place) => self.bytes += place.insert(text).len() + ",".len(),
            Entry::Occupied(first) if *first.get() == text => {}
            Entry::Occupied(_) => return Err("an earlier tool has the same name".to_owned()),
        }
        Ok(())
    }
}

impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("{\n  \"tools\": [")?;
        for (index, text) in self.tools.values().enumerate() {
            write!(f, "{}{text}", if index == 0 { "" } else { "," })?;
        }
        f.write_str(if self.tools.is_empty() { "]\n}\n" } else { "\n  ]\n}\n" })
    }
}

/// Makes sure that `entry` is JSON, and has what makes it a tool.
fn name_of_tool(entry: &[u8]) -> Result<String, String> {
    if entry.len() > MOST_TOOL_BYTES {
        return Err(too_large());
    }
    let tool: Value = serde_json::from_slice(entry).map_err(|error| raw::explain(&error))?;
    match tool["name"].as_str() {
        None => Err(r#"it has no "name" that is a string"#.to_owned()),
        Some(_) if !tool["inputSchema"].is_object() => {
            Err(r#"it has no "inputSchema" that is an object"#.to_owned())
        }
        Some(_) if !matches!(tool["outputSchema"], Value::Object(_) | Value::Null) => {
            Err(r#"its "outputSchema" is not an object"#.to_owned())
        }
        Some(name) => Ok(name.to_owned()),
    }
}

/// Lays out well-formed JSON that has `level` containers around it.
fn write_value(out: &mut String, json: &[u8], level: usize) -> Result<(), String> {
    if let Some(members) = Members::of(json) {
        let mut members: Vec<_> = members.iter().collect();
        let leading = if level == TOOL_LEVEL { &LEADING_KEYS[..] } else { &[] };
        let rank = |key: &str| leading.iter().position(|&it| it == key).unwrap_or(usize::MAX);
        members.sort_by(|(a, _), (b, _)| (rank(a), a).cmp(&(rank(b), b)));
        if let Some(pair) = members.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(format!("the key {} is repeated", Printable::quoted(pair[0].0)));
        }
        let children = members.into_iter().map(|(key, value)| (Some(key.to_owned()), value));
        write_container(out, ['{', '}'], children, level)?;
    } else if let Some(items) = raw::items(json) {
        write_container(out, ['[', ']'], items.into_iter().map(|item| (None, item)), level)?;
    } else if let Ok(text) = serde_json::from_slice::<String>(json) {
        out.push_str(&Value::String(text).to_string());
    } else {
        out.push_str(&String::from_utf8_lossy(json));
    }
    if out.len() > MOST_TOOL_BYTES { Err(too_large()) } else { Ok(()) }
}

fn write_container<'a>(
    out: &mut String,
    [open, close]: [char; 2],
    children: impl ExactSizeIterator<Item = (Option<String>, &'a [u8])>,
    level: usize,
) -> Result<(), String> {
    if level == MOST_LEVELS {
        return Err(raw::TOO_DEEP.to_owned());
    }
    out.push(open);
    let count = children.len();
    for (number, (key, value)) in (1..).zip(children) {
        break_line(out, level + 1);
        if let Some(key) = key {
            out.extend([&Value::String(key).to_string(), ": "]);
        }
        write_value(out, value, level + 1)?;
        if number < count { out.push(',') } else { break_line(out, level) }
    }
    out.push(close);
    Ok(())
}

fn break_line(out: &mut String, level: usize) {
    out.push('\n');
    out.extend(std::iter::repeat_n("  ", level));
}

fn too_large() -> String {
    format!("it takes more than {} MiB", MOST_TOOL_BYTES >> 20)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn snapshot(entries: &[&str]) -> Snapshot {
        let mut snapshot = Snapshot::default();
        for entry in entries {
            snapshot.add(entry.as_bytes());
        }
        snapshot
    }

    #[test]
    fn members_and_spellings_are_kept_and_the_order_is_fixed() {
        let b = r#"{"name":"b","inputSchema":{}}"#;
        let a = r#"{"x":[1.0,1E+2,18446744073709551616],"execution":{"z":[],"name":"\u00e9\/"},
                    "inputSchema":{"type":"object","not":{"z":1,"y":null}},"name":"a"}"#;
        let expected = r#"{
  "tools": [
    {
      "name": "a",
      "inputSchema": {
        "not": {
          "y": null,
          "z": 1
        },
        "type": "object"
      },
      "execution": {
        "name": "é/",
        "z": []
      },
      "x": [
        1.0,
        1E+2,
        18446744073709551616
      ]
    },
    {
      "name": "b",
      "inputSchema": {}
    }
  ]
}
"#;
        let snapshot = snapshot(&[b, a, b]);
        assert_eq!((&*snapshot.to_string(), snapshot.omissions()), (expected, &[][..]));
    }

    #[test]
    fn the_size_is_that_of_the_file_and_one_tool_cannot_fill_it() {
        let tool = |name: &str, bytes| {
            format!(r#"{{"name":"{name}","inputSchema":{{}},"x":"{}"}}"#, "a".repeat(bytes))
        };
        let huge = snapshot(&[&tool("a", MOST_TOOL_BYTES)]);
        assert_eq!(huge.omissions()[0].cause, "it takes more than 16 MiB");

        let mut small = snapshot(&[&tool("a", 1), &tool("b", 2)]);
        small.bytes += MOST_FILE_BYTES - small.to_string().len();
        assert!(!small.is_too_large());
        small.bytes += 1;
        assert!(small.is_too_large());
    }
}
