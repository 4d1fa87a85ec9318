//! Recognises the slips that a report names and a repair mends.

use crate::applicable::{Applicable, Reach};
use crate::program::{NodeId, Program, Types};
use crate::respelling::Respellings;
use crate::view::{Json, Members, View};

/// What providers, frameworks and schemas call the arguments as a whole.
const WRAPPERS: [&str; 9] = [
    "arguments",
    "args",
    "kwargs",
    "input",
    "inputs",
    "tool_input",
    "parameters",
    "params",
    "properties",
];

/// Whether `value` is what callers send when they have nothing to send.
pub(crate) fn is_empty_value<J: Json>(value: View<'_, J>) -> bool {
    matches!(value, View::Null | View::String(""))
}

/// The only member of `arguments`, if it has a wrapper's name and `schema` knows nothing like it.
pub(crate) fn wrapper<'v, J: Json>(
    program: &Program,
    schema: NodeId,
    arguments: View<'v, J>,
) -> Option<(&'v str, &'v J)> {
    let View::Object(members) = arguments else { return None };
    let (name, inner) = members.each().next().filter(|_| members.count() == 1)?;
    let is_unknown = || {
        let known = Applicable::of(program, &[schema], Types::OBJECT, Reach::Wanted);
        Respellings::of(name, known.names()) == Respellings::None
    };
    (WRAPPERS.contains(&name) && is_unknown()).then_some((name, inner))
}

/// The one of the `known` words that `written` is, but for letter case and separators.
pub(crate) fn sole_respelling<'a>(
    written: &str,
    known: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    if let Respellings::One(word) = Respellings::of(written, known) { Some(word) } else { None }
}
