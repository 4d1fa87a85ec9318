//! Changes to a value that can be taken back, so that no part of it is ever copied.

use std::mem;

use serde_json::{Map, Value};
use smallvec::SmallVec;

use super::kinds::Repairs;
use crate::view::maps_keep_order;

pub(super) type Edits<'a> = SmallVec<[Edit<'a>; 2]>;

#[derive(PartialEq)]
pub(super) struct Edit<'a> {
    pub kind: Repairs,
    /// The value that is acted on, from the root.
    pub pointer: String,
    pub action: Action<'a>,
}

#[derive(PartialEq)]
pub(super) enum Action<'a> {
    /// Holds whichever of the old and the new value is not in the instance.
    Replace(Value),
    /// Puts the value in an array.
    Wrap,
    /// Puts the member of this name in the place of its object.
    Unwrap(String),
    /// Removes a member, and holds its position and value meanwhile.
    Drop {
        name: &'a str,
        held: Option<(usize, Value)>,
    },
    Rename {
        from: String,
        to: &'a str,
    },
}

impl Edit<'_> {
    /// The value that is acted on, within `ancestor`, which is `depth` levels down.
    pub fn target<'v>(&self, ancestor: &'v mut Value, depth: u32) -> &'v mut Value {
        let below = self.pointer.match_indices('/').nth(depth as usize);
        let target = ancestor.pointer_mut(below.map_or("", |(at, _)| &self.pointer[at..]));
        target.expect("edits are made and taken back in order")
    }
}

impl Action<'_> {
    pub fn apply(&mut self, value: &mut Value) {
        match self {
            Self::Replace(other) => mem::swap(value, other),
            Self::Wrap => *value = Value::Array(vec![value.take()]),
            Self::Unwrap(name) => *value = value[&*name].take(),
            Self::Drop { name, held } => *held = remove(value, name),
            Self::Rename { from, to } => rename(value, from, to),
        }
    }

    pub fn undo(&mut self, value: &mut Value) {
        match self {
            Self::Replace(other) => mem::swap(value, other),
            Self::Wrap => *value = value[0].take(),
            Self::Unwrap(name) => *value = Map::from_iter([(name.clone(), value.take())]).into(),
            Self::Drop { name, held } => insert(value, name, held.take()),
            Self::Rename { from, to } => rename(value, to, from),
        }
    }
}

fn rename(object: &mut Value, from: &str, to: &str) {
    let member = remove(object, from);
    insert(object, to, member);
}

/// Takes out a member, with its position if maps keep one. The others keep their order.
fn remove(object: &mut Value, name: &str) -> Option<(usize, Value)> {
    let members = object.as_object_mut()?;
    if !maps_keep_order() {
        return Some((0, members.remove(name)?));
    }
    let position = members.keys().position(|other| other == name)?;
    let value = members.get_mut(name)?.take();
    members.retain(|other, _| other != name);
    Some((position, value))
}

fn insert(object: &mut Value, name: &str, member: Option<(usize, Value)>) {
    let (Value::Object(members), Some((position, value))) = (object, member) else { return };
    if !maps_keep_order() {
        members.insert(name.to_owned(), value);
        return;
    }
    let mut others = mem::take(members).into_iter();
    members.extend(others.by_ref().take(position));
    members.insert(name.to_owned(), value);
    members.extend(others);
}
