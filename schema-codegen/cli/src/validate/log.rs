//! `--calls`: checking each call in a log against the tool that it names.

use std::collections::{BTreeMap, HashMap};

use serde_json::Deserializer;
use serde_json::value::RawValue;
use toolgate::{Options, Validator};
use toolgate_codegen::{Admitted, Diagnostic};
use toolgate_core::printable::Printable;
use toolgate_core::spelling::closest;

use super::calls::{self, Call};
use super::check::Check;
use super::documents::Document;
use super::schemas::{Schemas, compile};
use super::verdict::{Printer, Syntax, Tally, Verdict};
use crate::report::{Stop, counted};

pub struct Log<'a> {
    tools: HashMap<&'a str, Tool<'a>>,
    options: Options,
    check: Check,
    /// The one tool whose calls count, if `--tool` names it.
    only: Option<&'a str>,
    /// The name that was probably meant, for each unknown one so far.
    hints: HashMap<String, Option<&'a str>>,
    tallies: BTreeMap<String, Tally>,
    /// How many documents were not JSON.
    pub malformed: usize,
}

enum Tool<'a> {
    /// It is compiled when it is first called.
    Admitted(&'a Admitted, Option<Validator>),
    /// With the errors that are still to be shown.
    Refused(Vec<Diagnostic>),
    BuiltIn,
}

impl<'a> Log<'a> {
    pub fn new(
        schemas: &'a Schemas,
        only: Option<&'a str>,
        options: Options,
        check: Check,
    ) -> Self {
        let mut tools: HashMap<_, _> = schemas.built_in().map(|it| (it, Tool::BuiltIn)).collect();
        tools.extend(schemas.tools().map(|it| (it.name.as_str(), Tool::Admitted(it, None))));
        for (name, error) in schemas.errors().filter_map(|it| Some((it.name()?, it))) {
            match tools.get_mut(name) {
                Some(Tool::Refused(errors)) => errors.push(error.clone()),
                _ => drop(tools.insert(name, Tool::Refused(vec![error.clone()]))),
            }
        }
        Self {
            tools,
            options,
            check,
            only,
            hints: HashMap::new(),
            tallies: BTreeMap::new(),
            malformed: 0,
        }
    }

    /// Checks the calls in `document`, and says whether it has any.
    pub fn check(&mut self, document: &Document<'_>, out: &mut Printer<'_>) -> Result<bool, Stop> {
        let whole = serde_json::from_slice(document.text).ok();
        let Some(value) = whole.or_else(|| after_label(document.text)) else {
            // Servers print to their logs too. Without a brace, a line cannot be a damaged call.
            if document.text.contains(&b'{') {
                self.malformed += 1;
                let syntax = Syntax::of(document);
                let problem = syntax.is_none().then(|| "not JSON".to_owned());
                out.print(&Verdict { syntax, problem, ..Verdict::invalid(document.line) })?;
            }
            return Ok(false);
        };
        let (mut outcome, mut has_call) = (Ok(()), false);
        let (mut line, mut counted_to) = (document.line, 0);
        calls::find(value, &mut |call| {
            let start = call.text.as_ptr().addr() - document.text.as_ptr().addr();
            line += memchr::memchr_iter(b'\n', &document.text[counted_to..start]).count();
            counted_to = start;
            let name = self.name_of(&call);
            if outcome.is_ok() && self.only.is_none_or(|only| only == name) {
                has_call = true;
                outcome = self.check_call(&call, name, line, out);
            }
        });
        outcome.map(|()| has_call)
    }

    /// What the list calls the tool that `call` names.
    fn name_of(&self, call: &Call<'_>) -> String {
        let name = call.name.as_deref().unwrap_or_default();
        let Some(namespace) = call.namespace.as_deref() else { return name.to_owned() };
        let qualified = format!("{namespace}.{name}");
        let is_plain = !self.tools.contains_key(&*qualified)
            && self.tools.get(name).is_some_and(|tool| match tool {
                Tool::Admitted(tool, _) => tool.namespace.as_ref().is_none_or(|it| it == namespace),
                Tool::Refused(_) | Tool::BuiltIn => true,
            });
        if is_plain { name.to_owned() } else { qualified }
    }

    fn check_call(
        &mut self,
        call: &Call<'_>,
        name: String,
        line: usize,
        out: &mut Printer<'_>,
    ) -> Result<(), Stop> {
        let refuse = |problem: &str| {
            Some(Verdict { problem: Some(problem.to_owned()), ..Verdict::invalid(line) })
        };
        let verdict = match (self.tools.get_mut(&*name), &call.arguments) {
            _ if call.name.is_none() => refuse("the call names no tool"),
            (None, _) => refuse(&self.unknown(&name)),
            (Some(Tool::BuiltIn), _) => None,
            (Some(Tool::Refused(errors)), _) => {
                out.refusal(&std::mem::take(errors))?;
                None
            }
            (Some(Tool::Admitted(..)), Err(problem)) => refuse(problem),
            (Some(Tool::Admitted(tool, validator)), Ok(arguments)) => {
                let validator = match validator {
                    Some(validator) => validator,
                    None => validator.insert(compile(&tool.schema, &self.options)?),
                };
                Some(Verdict::new(line, self.check.run(validator, arguments.as_bytes())))
            }
        };
        let tool = call.name.is_some().then_some(&*name);
        let mut tally = Tally::default();
        tally.add(verdict.as_ref());
        let printed = verdict.map_or(Ok(()), |it| out.print(&Verdict { tool, ..it }));
        let total = self.tallies.entry(name).or_default();
        *total = total.plus(tally);
        printed
    }

    fn unknown(&mut self, name: &str) -> String {
        // Each search goes through every tool.
        const MOST_SEARCHES: usize = 100;
        if self.hints.len() < MOST_SEARCHES && !self.hints.contains_key(name) {
            let mut names: Vec<_> = self.tools.keys().copied().collect();
            names.sort_unstable();
            self.hints.insert(name.to_owned(), closest(name, names));
        }
        match self.hints.get(name).copied().flatten() {
            Some(meant) => format!("unknown tool; did you mean {}?", Printable::quoted(meant)),
            None => "unknown tool".to_owned(),
        }
    }

    /// A line for each tool that was called, and one for them all.
    pub fn summary(&self) -> Vec<String> {
        let line = |(name, tally): (&String, &Tally)| {
            format!("{}: {}", Printable::quoted(name), tally.sentence("call"))
        };
        let mut lines: Vec<_> = self.tallies.iter().map(line).collect();
        if !lines.is_empty() {
            let total = self.tallies.values().copied().fold(Tally::default(), Tally::plus);
            let malformed = match self.malformed {
                0 => String::new(),
                count => format!("; {} not JSON", counted(count, "document")),
            };
            lines.push(total.sentence("call") + &malformed);
        }
        lines
    }
}

/// The object on a line such as `12:00 [info] from client: {...}` or `data: {...}`.
///
/// A quote outside it would show the line to be damaged JSON, of which the object is only a part.
fn after_label(line: &[u8]) -> Option<&RawValue> {
    let (label, rest) = line.split_at(memchr::memchr(b'{', line)?);
    let object: &RawValue = Deserializer::from_slice(rest).into_iter().next()?.ok()?;
    let is_labelled = label.iter().any(u8::is_ascii_alphanumeric)
        && !label.iter().chain(&rest[object.get().len()..]).any(|&byte| byte == b'"');
    is_labelled.then_some(object)
}
