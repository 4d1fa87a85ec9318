//! The values of `enum` and `const`.

use serde_json::{Number, Value};

use super::record::{Record, record};
use super::{List, Program, Table, Text, Types};
use crate::equality::Digest;
use crate::number::Num;
use crate::view::{Json, Members, View};

record! {
    /// A JSON value. Equal values are equal records, so comparing two never looks inside them.
    #[expect(missing_docs, reason = "each variant is the JSON type of its name")]
    pub enum Const {
        Null,
        Bool(flag: bool),
        Number(number: Num),
        String(text: Text),
        Array(items: List<Const>),
        /// Sorted by name.
        Object(members: List<Named>),
    }
}

record! {
    /// A member of a constant object.
    pub struct Named {
        /// Its name.
        pub name: Text,
        /// Its value.
        pub value: Const,
    }
}

impl Const {
    /// The kind of value that this is.
    #[must_use]
    pub fn kind(self) -> Types {
        match self {
            Self::Null => Types::NULL,
            Self::Bool(_) => Types::BOOLEAN,
            Self::Number(_) => Types::NUMBER,
            Self::String(_) => Types::STRING,
            Self::Array(_) => Types::ARRAY,
            Self::Object(_) => Types::OBJECT,
        }
    }

    pub(crate) fn to_value(self, program: &Program) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(flag) => flag.into(),
            Self::Number(Num::Int(integer)) => Number::from_i128(integer).into(),
            Self::Number(Num::Float(float)) => float.into(),
            Self::String(text) => program.text(text).into(),
            Self::Array(items) => program.list(items).map(|item| item.to_value(program)).collect(),
            Self::Object(members) => {
                let mut object = serde_json::Map::new();
                for Named { name, value } in program.list(members) {
                    object.insert(program.text(name).to_owned(), value.to_value(program));
                }
                object.into()
            }
        }
    }

    pub(crate) fn equals<J: Json>(self, program: &Program, value: View<'_, J>) -> bool {
        match (self, value) {
            (Self::Null, View::Null) => true,
            (Self::Bool(own), View::Bool(flag)) => own == flag,
            (Self::Number(own), View::Number(number)) => own == Num::of(number),
            (Self::String(own), View::String(text)) => program.text(own) == text,
            (Self::Array(own), View::Array(items)) => {
                own.len() == items.len()
                    && program
                        .list(own)
                        .zip(items)
                        .all(|(own, item)| own.equals(program, item.view()))
            }
            (Self::Object(own), View::Object(members)) => {
                own.len() == members.count()
                    && program.list(own).all(|own| {
                        let value = members.member(program.text(own.name));
                        value.is_some_and(|value| own.value.equals(program, value.view()))
                    })
            }
            _ => false,
        }
    }
}

record! {
    /// The values that `enum` or `const` allows, indexed so that a long list is not a slow one.
    pub struct Values {
        /// The position of each string. It comes first, so its place is that of the whole.
        pub strings: Table<u32>,
        /// The kinds of instance that must be listed. All of them, until a union is sorted by type.
        pub scope: Types,
        /// Every other value, sorted by digest.
        pub others: List<Digested>,
        /// Every value, in the order written.
        pub listed: List<Const>,
        /// Whether this was written as `const`.
        pub is_const: bool,
    }
}

record! {
    /// A listed value that is not a string.
    pub struct Digested {
        /// Its stable digest.
        pub digest: u64,
        /// Where it is listed.
        pub position: u32,
    }
}

impl Values {
    /// Whether `value` is listed, or of a kind that need not be.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn allows<J: Json>(&self, program: &Program, value: View<'_, J>) -> bool {
        !self.scope.intersects(value.kind()) || self.position(program, value).is_some()
    }

    /// Where `value` is listed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn position<J: Json>(&self, program: &Program, value: View<'_, J>) -> Option<u32> {
        match value {
            View::String(text) => self.strings.get(program, text),
            _ => position_of_other(program, self.others, self.listed, value),
        }
    }
}

fn position_of_other<J: Json>(
    program: &Program,
    others: List<Digested>,
    listed: List<Const>,
    value: View<'_, J>,
) -> Option<u32> {
    const CHEAPER_THAN_A_DIGEST: usize = 8;
    let mut candidates = 0..others.len();
    if candidates.len() > CHEAPER_THAN_A_DIGEST {
        // A value too deep to digest is deeper than any schema, and so than anything listed.
        let digest = Digest::STABLE.of(value, 0).ok()?;
        candidates = program.bisect(others, |other| other.digest < digest)
            ..program.bisect(others, |other| other.digest <= digest);
    }
    candidates.filter_map(|index| Some(program.item(others, index)?.position)).find(|&position| {
        program.item(listed, position as usize).is_some_and(|own| own.equals(program, value))
    })
}
