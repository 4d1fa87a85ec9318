//! What a model provider's API would refuse.
//!
//! [`rules`] is the table. A row belongs to a [`Set`], and a [`Target`] puts some sets in force for
//! each tool. An API sees a schema as it is written, so the rows look at the [`subschemas`] of that and
//! never at a translation. The other modules hold the checks that the rows name.

mod definition;
mod faults;
mod keywords;
mod objects;
mod patterns;
mod references;
mod rules;
mod sizes;
mod subschemas;

use clap::ValueEnum;
use serde_json::{Map, Value};
use toolgate_codegen::__private::Objection;
use toolgate_codegen::{Admitted, Diagnostic, Inspection, Severity};

use self::faults::{Fault, Faults};
use self::rules::{Check, RULES, Rule, Set};
use self::subschemas::Outline;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Target {
    Openai,
    OpenaiStrict,
    Anthropic,
    AnthropicStrict,
    Gemini,
    Bedrock,
}

/// The codes of the rules.
pub fn codes() -> impl Iterator<Item = &'static str> + Clone {
    RULES.iter().map(|rule| rule.code)
}

/// A tool, or a schema that stands alone.
struct Tool<'a> {
    entry: &'a Admitted,
    fields: Map<String, Value>,
    outline: Outline<'a>,
}

impl<'a> Tool<'a> {
    fn new(entry: &'a Admitted) -> Self {
        Self { entry, fields: entry.fields(), outline: Outline::new(&entry.schema) }
    }

    fn is_strict(&self) -> bool {
        self.fields.get("strict").is_some_and(|strict| *strict == true)
    }

    /// Whether it is the schema of a model's reply, from a request or a response format.
    fn is_reply(&self) -> bool {
        !self.entry.is_tool && self.entry.schema_key().is_some()
    }

    /// Whether Gemini would read it as its own `Schema`, and not as JSON Schema.
    fn has_gemini_schema(&self) -> bool {
        let key = self.entry.schema_key();
        matches!(key, Some("parameters" | "responseSchema" | "response_schema"))
            && !self.entry.is_marked_as_function()
    }
}

impl Target {
    /// What to call this target in a message, if it holds `tool` to the rules of `set`.
    fn enforces(self, set: Set, tool: &Tool<'_>) -> Option<&'static str> {
        let if_strict = |name| tool.is_strict().then_some(name);
        match (self, set) {
            (Self::Openai, Set::OpenAi) => Some("openai"),
            (Self::Openai, Set::OpenAiStrict) => if_strict("openai in strict mode"),
            (Self::OpenaiStrict, Set::OpenAi | Set::OpenAiStrict) => Some("openai-strict"),
            (Self::Anthropic, Set::Anthropic) => Some("anthropic"),
            (Self::Anthropic, Set::ClaudeStrict | Set::AnthropicStrict) => {
                if_strict("anthropic in strict mode")
            }
            (Self::AnthropicStrict, Set::Anthropic | Set::ClaudeStrict | Set::AnthropicStrict) => {
                Some("anthropic-strict")
            }
            (Self::Gemini, Set::Gemini) => Some("gemini"),
            (Self::Gemini, Set::GeminiSchema) => tool.has_gemini_schema().then_some("gemini"),
            (Self::Bedrock, Set::Bedrock) => Some("bedrock"),
            (Self::Bedrock, Set::ClaudeStrict) => if_strict("bedrock in strict mode"),
            _ => None,
        }
    }
}

/// What the command line asks for.
pub struct Request<'a> {
    pub targets: &'a [Target],
    pub allowed: &'a [String],
    /// Whether each file is a list of its own.
    pub each: bool,
    pub bundles: bool,
}

impl Request<'_> {
    pub fn check(&self, inspection: &Inspection) -> Vec<Diagnostic> {
        let admitted = &inspection.admitted;
        // The files that tools refer to are sent only as parts of those tools.
        let has_shared_files = self.bundles && admitted.iter().any(|entry| entry.is_tool);
        let sent = |it: &&Admitted| it.is_tool || it.schema_key().is_some() || !has_shared_files;
        let tools: Vec<_> = admitted.iter().filter(sent).map(Tool::new).collect();
        let lists = tools.chunk_by(|a, b| !self.each || a.entry.path() == b.entry.path());

        let mut found = Vec::new();
        for rule in RULES.iter().filter(|rule| !self.allowed.iter().any(|it| it == rule.code)) {
            match rule.check {
                Check::Total(most, noun, count) => {
                    found.extend(
                        lists
                            .clone()
                            .filter_map(|it| self.total(rule, it, inspection, most, noun, count)),
                    );
                }
                Check::NotEmpty => found.extend(self.empty_lists(rule, inspection)),
                _ => found.extend(tools.iter().flat_map(|tool| self.tool(rule, tool))),
            }
        }
        found
    }

    fn enforcer(&self, rule: &Rule, tool: &Tool<'_>) -> Option<&'static str> {
        self.targets.iter().find_map(|target| target.enforces(rule.set, tool))
    }

    fn tool(&self, rule: &Rule, tool: &Tool<'_>) -> Vec<Diagnostic> {
        let Some(target) = self.enforcer(rule, tool) else { return Vec::new() };
        let mut faults = Faults::default();
        match rule.check {
            Check::Definition(check) if tool.entry.is_tool => check(tool, &mut faults),
            Check::Arguments(check) if !tool.is_reply() => check(tool.outline.root(), &mut faults),
            Check::Root(check) => check(tool.outline.root(), &mut faults),
            Check::Each(check) => tool.outline.iter().for_each(|it| check(it, &mut faults)),
            _ => {}
        }
        faults.finish().map(|fault| place(rule, target, tool, &fault)).collect()
    }

    /// Points at the tool with which a list passes a limit.
    fn total(
        &self,
        rule: &Rule,
        list: &[Tool<'_>],
        inspection: &Inspection,
        most: usize,
        noun: &str,
        count: fn(&Tool<'_>) -> usize,
    ) -> Option<Diagnostic> {
        // OpenAI's limit on tools also counts those that have no schema.
        let notes = if matches!(rule.set, Set::OpenAi) { &inspection.passed_over[..] } else { &[] };
        let path = list.first().map(|it| it.entry.path());
        let mut total = notes.iter().filter(|it| !self.each || it.path() == path).count();
        let mut first_past = None;
        for tool in list {
            let Some(target) = self.enforcer(rule, tool) else { continue };
            total += count(tool);
            first_past = first_past.or((total > most).then_some((target, tool)));
        }
        let (target, tool) = first_past?;
        let what = format!("more than {most} {noun} in a request, and there are {total}");
        let help = if list.iter().all(|it| it.entry.path() == tool.entry.path()) {
            "the limit is passed at this tool: send fewer at once"
        } else {
            "the limit is passed at this tool: send fewer at once, or check files apart with --each"
        };
        Some(place(rule, target, tool, &Fault::in_definition("", what, help)))
    }

    fn empty_lists(&self, rule: &Rule, inspection: &Inspection) -> Vec<Diagnostic> {
        let is_request_empty = self.each || inspection.empty_lists == inspection.files;
        let applies = is_request_empty && self.targets.contains(&Target::Bedrock);
        let empty = inspection.empty_lists.iter().filter(|_| applies);
        let help = "leave \"toolConfig\" out of a request that has no tools";
        empty
            .map(|path| objection(rule, "bedrock", "an empty list of tools", help).in_path(path))
            .collect()
    }
}

fn place(rule: &Rule, target: &str, tool: &Tool<'_>, fault: &Fault) -> Diagnostic {
    tool.entry.place(fault.part, &fault.pointer, objection(rule, target, &fault.what, &fault.help))
}

fn objection(rule: &Rule, target: &str, what: &str, help: &str) -> Objection {
    let verb = if rule.severity == Severity::Error { "refuses" } else { "has no" };
    Objection {
        severity: rule.severity,
        code: rule.code,
        message: format!("{target} {verb} {what}"),
        help: format!("{help} ({})", rule.source),
    }
}
