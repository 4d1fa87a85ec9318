//! Checks of names, and of the members of a tool other than its schemas.

use toolgate_core::printable::Printable;

use super::Tool;
use super::faults::{Fault, Faults};
use super::subschemas::{Subschema, members};

/// Names of ASCII letters and digits, and some punctuation.
#[derive(Clone, Copy)]
pub struct Names {
    pub punctuation: &'static str,
    pub longest: usize,
    /// Whether the first character must be a letter or an underscore.
    pub start_as_words: bool,
}

impl Names {
    fn allow(self, name: &str) -> bool {
        (1..=self.longest).contains(&name.len())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || self.punctuation.contains(it))
            && (!self.start_as_words
                || name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_'))
    }

    fn help(self) -> String {
        let Self { punctuation, longest, start_as_words } = self;
        let start = if start_as_words { ", and start with a letter or \"_\"" } else { "" };
        format!(
            "use 1 to {longest} ASCII letters, digits and characters of \"{punctuation}\"{start}"
        )
    }

    fn check(self, name: &str, faults: &mut Faults) {
        if !self.allow(name) {
            let what = format!("the name {}", Printable::quoted(name));
            faults.add(|| Fault::in_definition("", what, self.help()));
        }
    }

    pub fn of_tool(self, tool: &Tool<'_>, faults: &mut Faults) {
        self.check(&tool.entry.name, faults);
    }

    /// In a namespace, a tool goes by its name as written, which may be `longest` bytes long.
    pub fn of_tool_or_in_namespace(self, longest: usize, tool: &Tool<'_>, faults: &mut Faults) {
        match tool.entry.namespace.as_ref().and(tool.fields.get("name")).and_then(|it| it.as_str())
        {
            Some(name) => Self { longest, ..self }.check(name, faults),
            None => self.of_tool(tool, faults),
        }
    }

    pub fn of_properties(self, schema: Subschema<'_>, faults: &mut Faults) {
        for (name, _) in members(&schema["properties"]).filter(|(name, _)| !self.allow(name)) {
            let what = || format!("the property name {}", Printable::quoted(name));
            faults.add(|| schema.fault(&["properties", name], what(), self.help()));
        }
    }
}

pub fn empty_description(tool: &Tool<'_>, faults: &mut Faults) {
    if tool.fields.get("description").is_some_and(|text| text == "") {
        let help = "describe the tool, or leave the member out";
        faults.add(|| Fault::in_definition("/description", "an empty description", help));
    }
}

pub fn strict_flag(tool: &Tool<'_>, faults: &mut Faults) {
    if tool.is_strict() {
        let help = "its declarations have no such member, so validate the calls yourself";
        faults.add(|| Fault::in_definition("/strict", "\"strict\"", help));
    }
}
