//! Finds the one part of a node that settles most of the values which meet it.

use toolgate_core::number::Num;
use toolgate_core::program::{
    At, Bounds, Clause, Logic, Node, NodeId, NumberCheck, NumberRange, Program, Shortcut,
    StringCheck, Types, Writer,
};

/// The shortcut for the first kind of value, of those that are not `plain`, which can have one.
pub(super) fn of(writer: &mut Writer, node: &Node, plain: Types) -> Shortcut {
    let values = node.values.map(|place| (place, writer.program().get(place).scope));
    let is_open = |kind: &Types| {
        node.possible.intersects(*kind)
            && !plain.contains(*kind)
            && !node.with_logic.intersects(*kind)
    };
    let shortcut = |kind| match (kind, values.filter(|(_, scope)| scope.contains(kind))) {
        (Types::STRING, Some((place, _))) if node.string.is_empty() => {
            Some(Shortcut::Choice(At::new(place.offset().try_into().ok()?)))
        }
        (_, Some(_)) => None,
        (Types::OBJECT, _) => node.object.map(Shortcut::Object),
        (Types::ARRAY, _) => node.array.map(Shortcut::Array),
        (Types::STRING, _) => {
            length(writer.program(), node).map(|bounds| Shortcut::Length(writer.part(bounds)))
        }
        (Types::NUMBER, _) => {
            range(writer.program(), node).map(|range| Shortcut::Range(writer.part(range)))
        }
        _ => None,
    };
    let own = Types::KINDS.into_iter().filter(is_open).find_map(shortcut);
    own.or_else(|| listed_branch(writer.program(), node))
        .or_else(|| only_clause(writer, node))
        .unwrap_or(Shortcut::None)
}

/// The node's logic, for the kinds of which it asks nothing else.
fn only_clause(writer: &mut Writer, node: &Node) -> Option<Shortcut> {
    // Reports ask the simplified form, and a lone `integer` is not a whole kind.
    let clause = writer.program().item(node.logic, 0).filter(|_| node.simplified.is_none())?;
    let others = writer.program().list(node.logic).skip(1);
    let kinds =
        others.map(|other| other.scope).fold(node.unchecked.and(clause.scope), Types::without);
    let scope = if kinds.contains(Types::NUMBER) { kinds } else { kinds.without(Types::NUMBER) };
    (scope != Types::NONE).then(|| Shortcut::Clause(writer.part(Clause { scope, ..clause })))
}

/// The list of a union such as "one of these names, or whatever matches this pattern".
fn listed_branch(program: &Program, node: &Node) -> Option<Shortcut> {
    let mut logic = program.list(node.logic).filter(|clause| clause.scope.contains(Types::STRING));
    let (Logic::Any(branches), None) = (logic.next()?.logic, logic.next()) else { return None };
    let is_all_there_is = node.unchecked.contains(Types::STRING) && !node.is_logic_limited;
    program
        .list(branches)
        .find_map(NodeId::choice)
        .filter(|_| is_all_there_is)
        .map(Shortcut::Choice)
}

/// The lengths that a node allows, if it asks nothing else of a string.
fn length(program: &Program, node: &Node) -> Option<Bounds> {
    program.list(node.string).try_fold(Bounds::ANY, |bounds, check| match check {
        StringCheck::MinLength(min) => Some(bounds.and(Bounds { min, ..Bounds::ANY })),
        StringCheck::MaxLength(max) => Some(bounds.and(Bounds { max, ..Bounds::ANY })),
        StringCheck::Pattern(_) | StringCheck::Format(_) => None,
    })
}

/// A range of numbers that all pass a node, if its checks are bounds.
fn range(program: &Program, node: &Node) -> Option<NumberRange> {
    let mut range = NumberRange {
        min: i64::MIN,
        max: i64::MAX,
        has_fractions: node.types.contains(Types::NUMBER),
    };
    for check in program.list(node.number) {
        // The integer that passes is the nearest to the bound, or the one after that.
        let first_passing = |bound, inwards: i64| {
            let near = nearest(bound);
            [near, near.saturating_add(inwards)]
                .into_iter()
                .find(|&integer| check.accepts(program, Num::Int(integer.into())))
        };
        match check {
            NumberCheck::Minimum(bound) | NumberCheck::ExclusiveMinimum(bound) => {
                range.min = range.min.max(first_passing(bound, 1)?);
            }
            NumberCheck::Maximum(bound) | NumberCheck::ExclusiveMaximum(bound) => {
                range.max = range.max.min(first_passing(bound, -1)?);
            }
            NumberCheck::MultipleOf(_) | NumberCheck::Format(_) => return None,
        }
    }
    if range.has_fractions {
        // Further out, parsing can round a fraction past the integers on either side of it.
        const EXACT: i64 = 1 << f64::MANTISSA_DIGITS;
        (range.min, range.max) = (range.min.max(-EXACT), range.max.min(EXACT));
    }
    Some(range)
}

#[expect(clippy::cast_possible_truncation, reason = "it saturates, and the result is checked")]
fn nearest(bound: Num) -> i64 {
    match bound {
        Num::Int(integer) => integer.try_into().unwrap_or(i64::MAX),
        Num::Float(float) => float as i64,
    }
}
