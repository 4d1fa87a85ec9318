//! What else a value that is at fault could mean.

use std::slice;

use serde_json::{Map, Value};
use smallvec::SmallVec;

use super::edit::Action;
use super::kinds::Repairs;
use super::mender::{Mender, Outcome, Role, Site, is_container};
use crate::applicable::Nodes;
use crate::interpret::Interpreter;
use crate::number::Num;
use crate::program::{NodeId, Types};
use crate::report::{is_empty_value, wrapper};
use crate::respelling::{Respellings, is_respelling};
use crate::scan::read_exactly;
use crate::spelling::closest;
use crate::view::Json;

/// Values that could stand in another's place, each with the repair that gives it.
type Readings = SmallVec<[(Repairs, Value); 1]>;

impl<'a> Mender<'a, '_> {
    /// Mends a value that fails its schema, or a container that may.
    pub fn faulty(&mut self, value: &mut Value, site: &Site<'_>) -> Outcome {
        let wanted = self.outline().types(site.schema);
        if !is_container(value) || !wanted.intersects(value.view().kind()) {
            return self.reread(wanted, value, site);
        }
        let kept = self.edits.len();
        let outcome = self.within(site.schema, value, site);
        if outcome != Outcome::Stuck {
            return outcome;
        }
        self.take_back(kept, value, site.depth);
        match value {
            Value::Array(_) => self.lone_row(value, site),
            _ => self.unwrap(value, site),
        }
    }

    /// Puts the one other reading of `value` in its place.
    #[inline(never)]
    fn reread(&mut self, wanted: Types, value: &mut Value, site: &Site<'_>) -> Outcome {
        let Some(mut readings) = self.readings(wanted, value, site) else {
            return Outcome::Ambiguous;
        };
        let is_lone = self.may_be_lone(wanted, value, site);
        let Some((kind, reading)) = readings.pop() else {
            if !is_lone {
                return Outcome::Stuck;
            }
            self.edit(Repairs::LONE_VALUE, Action::Wrap, value, site);
            return self.within(site.schema, value, site);
        };
        if !readings.is_empty() || is_lone && self.holds_in_an_array(site.schema, value, site.depth)
        {
            return Outcome::Ambiguous;
        }
        self.edit(kind, Action::Replace(reading), value, site);
        if is_container(value) {
            self.faulty(value, site)
        } else {
            Outcome::mended_if(self.holds(site.schema, value, site.depth))
        }
    }

    /// None if one kind of repair alone has several.
    fn readings(&mut self, wanted: Types, value: &Value, site: &Site<'_>) -> Option<Readings> {
        let (repairs, mut readings) = (self.repairs, Readings::new());
        let mut offer = |kind, read: &mut dyn FnMut() -> Option<Value>| {
            readings.extend(repairs.contains(kind).then(read).flatten().map(|it| (kind, it)));
        };
        match value {
            // A schema that names no type wants none. Another type would only dodge its keywords.
            _ if wanted == Types::ALL && !value.is_string() => {}
            _ if is_empty_value(value.view()) => offer(Repairs::NO_ARGUMENTS, &mut || {
                let is_all = matches!(site.role, Role::Root) && wanted.contains(Types::OBJECT);
                is_all.then(|| Map::new().into())
            }),
            Value::Number(number) => offer(Repairs::INTEGER_FOR_STRING, &mut || {
                let Num::Int(integer) = Num::of(number) else { return None };
                let is_wanted = wanted.and(Types::STRING.or(Types::NUMBER)) == Types::STRING;
                is_wanted.then(|| itoa::Buffer::new().format(integer).into())
            }),
            Value::String(text) => {
                let named = self.types_in_a_string(wanted, site);
                offer(Repairs::JSON_TEXT, &mut || {
                    let may_hold_one =
                        named.contains(Types::ARRAY) && repairs.contains(Repairs::LONE_VALUE);
                    let types = if may_hold_one { named.or(Types::OBJECT) } else { named };
                    self.spent += text.len() / 256;
                    read_exactly(text, types.without(Types::STRING.or(Types::NULL)), site.depth)
                });
                offer(Repairs::CAPITALIZED_BOOLEAN, &mut || {
                    let is_wanted = named.contains(Types::BOOLEAN);
                    (is_wanted && matches!(&**text, "True" | "False"))
                        .then(|| (text == "True").into())
                });
                if wanted.contains(Types::STRING) && repairs.contains(Repairs::ENUM_SPELLING) {
                    match self.listed_spellings(text, site) {
                        Respellings::One(word) if word != text => {
                            offer(Repairs::ENUM_SPELLING, &mut || Some(word.into()));
                        }
                        Respellings::Several => return None,
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        Some(readings)
    }

    /// Those of the `wanted` types that a string may stand for.
    fn types_in_a_string(&mut self, wanted: Types, site: &Site<'_>) -> Types {
        if wanted == Types::ALL {
            Types::NONE
        } else if wanted.contains(Types::STRING)
            && self.outline().unlisted_types(site.schema).contains(Types::STRING)
        {
            // It may well be meant as a string, and would only dodge the keyword that it fails.
            wanted.without(Types::NUMBER.or(Types::BOOLEAN))
        } else {
            wanted
        }
    }

    /// The listed strings that `text` respells. Those of the object's other branches are rivals.
    fn listed_spellings(&mut self, text: &str, site: &Site<'_>) -> Respellings<'a> {
        let among = |mender: &mut Self, nodes: &[NodeId]| {
            let (listed, mut count) = (mender.applicable(nodes, Types::STRING), 0);
            let found = Respellings::of(text, listed.strings().inspect(|_| count += 1));
            mender.spent += count / 4;
            found
        };
        match (among(self, &[site.schema]), site.role) {
            (own @ Respellings::One(_), Role::Member { name, of })
                if !self.program.node(of).logic.is_empty() =>
            {
                let (program, object) = (self.program, self.applicable(&[of], Types::OBJECT));
                let rivals = object.object_rules().filter_map(|rule| rule.property(program, name));
                let rivals = among(self, &rivals.collect::<Nodes>());
                if rivals == own || rivals == Respellings::None {
                    own
                } else {
                    Respellings::Several
                }
            }
            (own, _) => own,
        }
    }

    /// Whether `value` may be the one item of the array that is wanted.
    fn may_be_lone(&mut self, wanted: Types, value: &Value, site: &Site<'_>) -> bool {
        if !wanted.contains(Types::ARRAY) || !self.may_wrap(site) {
            return false;
        }
        // Where its own type is allowed, an array would only dodge the keyword that it fails.
        let is_allowed = wanted.intersects(value.view().kind());
        match value {
            Value::String(text) if is_allowed => {
                !self.outline().unlisted_types(site.schema).contains(Types::STRING)
                    && is_one_item(text)
                    && closest(text, self.applicable(&[site.schema], Types::STRING).strings())
                        .is_none()
            }
            Value::String(text) => is_one_item(text),
            Value::Object(members) => !is_allowed && self.is_like_an_item(members, site),
            Value::Bool(_) | Value::Number(_) => !is_allowed,
            Value::Null | Value::Array(_) => false,
        }
    }

    /// Whether an object has a member that the items declare, or any if they declare none.
    fn is_like_an_item(&mut self, members: &Map<String, Value>, site: &Site<'_>) -> bool {
        let items = self.applicable(&[site.schema], Types::ARRAY).item_schemas(0);
        let known = self.applicable(&items, Types::OBJECT);
        let count = known.name_count();
        members.keys().any(|name| {
            count == 0 || known.declares(name) || {
                self.spent += count.div_ceil(4);
                self.is_spent() || known.names().any(|other| is_respelling(name, other))
            }
        })
    }

    /// `[1, 2]` could be one row or two, so an item is a lone value only beside other arrays.
    fn may_wrap(&self, site: &Site<'_>) -> bool {
        self.repairs.contains(Repairs::LONE_VALUE)
            && !matches!(site.role, Role::Item { is_beside_an_array: false })
    }

    fn holds_in_an_array(&mut self, node: NodeId, value: &Value, depth: u32) -> bool {
        // It has the address of the array that `value` may be the first item of.
        self.cx.forget();
        let array = slice::from_ref(value).into();
        let holds = Interpreter { program: self.program }.holds(node, &array, self.cx, depth);
        self.cx.forget();
        holds
    }

    /// Mends a flat array that stands where an array of arrays is wanted, and can only be one row.
    #[inline(never)]
    fn lone_row(&mut self, value: &mut Value, site: &Site<'_>) -> Outcome {
        let Some(items @ [first, others @ ..]) = value.as_array().map(Vec::as_slice) else {
            return Outcome::Stuck;
        };
        if !self.may_wrap(site) || matches!(site.role, Role::Item { .. }) {
            return Outcome::Stuck;
        }
        let [rule] = self.applicable(&[site.schema], Types::ARRAY).arrays[..] else {
            return Outcome::Stuck;
        };
        let row = self.program.get(rule).item(self.program, 0);
        let is_plain = |item: &Value| {
            !item.is_array() && !item.is_null() && item.as_str().is_none_or(is_one_item)
        };
        if self.outline().types(row).without(Types::NULL) != Types::ARRAY
            || !items.iter().all(is_plain)
            || !others.is_empty() && self.holds_in_an_array(row, first, site.depth + 1)
        {
            return Outcome::Stuck;
        }
        self.edit(Repairs::LONE_VALUE, Action::Wrap, value, site);
        // Items with slips of their own could each be a row, unless a row needs several.
        if let [rule] = self.applicable(&[row], Types::ARRAY).arrays[..]
            && self.program.get(rule).length.min > 1
        {
            return self.within(site.schema, value, site);
        }
        Outcome::mended_if(self.holds(site.schema, value, site.depth))
    }

    /// Mends arguments that lie within a wrapper.
    #[inline(never)]
    pub fn unwrap(&mut self, value: &mut Value, site: &Site<'_>) -> Outcome {
        let is_first = self.edits.iter().all(|edit| edit.kind != Repairs::WRAPPER);
        if !matches!(site.role, Role::Root) || !is_first || !self.repairs.contains(Repairs::WRAPPER)
        {
            return Outcome::Stuck;
        }
        let Some((name, _)) = wrapper(self.program, site.schema, value.view()) else {
            return Outcome::Stuck;
        };
        self.edit(Repairs::WRAPPER, Action::Unwrap(name.to_owned()), value, site);
        let outcome = self.faulty(value, site);
        if value.is_object() { outcome } else { Outcome::Stuck }
    }
}

/// Whether `text` looks like one item: not like nothing, a list, or JSON that may be broken.
fn is_one_item(text: &str) -> bool {
    const BETWEEN_ITEMS: [char; 9] = [',', ';', '|', '\n', '\r', '\t', '，', '、', '；'];
    let text = text.trim();
    let is_closed_only = |open, close| text.ends_with(close) && !text.contains(open);
    !text.contains(BETWEEN_ITEMS)
        && !text.starts_with(['[', '{', '"', '\''])
        && !text.starts_with("```")
        && !is_closed_only('[', ']')
        && !is_closed_only('{', '}')
        && !matches!(text, "" | "()" | "null" | "Null" | "NULL" | "None" | "nil" | "undefined")
}
