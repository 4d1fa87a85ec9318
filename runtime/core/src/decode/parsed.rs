//! A parsed instance as a source.

use std::borrow::Cow;

use serde_json::Value;

use crate::number::Num;
use crate::program::Types;
use crate::report::{Misfit, Violations};
use crate::shape::{Decoded, Range, Source, Stop};
use crate::view::{Members, View};

pub(super) struct Parsed<'a> {
    current: View<'a>,
    misfit: Option<Box<Misfit>>,
}

impl<'a> Parsed<'a> {
    #[inline]
    pub fn new(current: View<'a>) -> Self {
        Self { current, misfit: None }
    }

    /// Why reading stopped.
    #[cold]
    pub fn report(&mut self) -> Violations {
        self.misfit().report()
    }

    #[cold]
    fn misfit(&mut self) -> &mut Misfit {
        self.misfit.get_or_insert_with(|| Box::new(Misfit::unexplained()))
    }
}

impl<'a> Source<'a> for Parsed<'a> {
    #[inline]
    fn kind(&self) -> Types {
        self.current.kind()
    }

    #[inline]
    fn null(&mut self) -> Decoded<()> {
        if let View::Null = self.current { Ok(()) } else { Err(Stop) }
    }

    #[inline]
    fn boolean(&mut self) -> Decoded<bool> {
        if let View::Bool(flag) = self.current { Ok(flag) } else { Err(Stop) }
    }

    #[inline]
    fn number(&mut self) -> Decoded<Num> {
        if let View::Number(number) = self.current { Ok(Num::of(number)) } else { Err(Stop) }
    }

    #[inline]
    fn string(&mut self) -> Decoded<Cow<'a, str>> {
        if let View::String(text) = self.current { Ok(text.into()) } else { Err(Stop) }
    }

    fn array(&mut self, item: &mut dyn FnMut(&mut Self) -> Decoded<()>) -> Decoded<()> {
        let View::Array(items) = self.current else { return Err(Stop) };
        items.iter().enumerate().try_for_each(|(index, value)| {
            self.current = value.into();
            item(self).inspect_err(|_| self.misfit().in_item(index))
        })
    }

    fn object(&mut self, member: &mut dyn FnMut(&mut Self, &str) -> Decoded<()>) -> Decoded<()> {
        let View::Object(members) = self.current else { return Err(Stop) };
        members.iter().try_for_each(|(name, value)| {
            self.current = value.into();
            member(self, name).inspect_err(|_| self.misfit().in_member(name))
        })
    }

    #[inline]
    fn value(&mut self) -> Decoded<Value> {
        Ok(match self.current {
            View::Null => Value::Null,
            View::Bool(flag) => flag.into(),
            View::Number(number) => number.clone().into(),
            View::String(text) => text.into(),
            View::Array(items) => items.into(),
            View::Object(members) => members.clone().into(),
        })
    }

    #[inline]
    fn peek(&mut self, name: &str) -> Option<Option<Cow<'a, str>>> {
        let View::Object(members) = self.current else { return None };
        Some(members.member(name)?.as_str().map(Cow::Borrowed))
    }

    #[cold]
    fn out_of_range(&mut self, range: Range) -> Stop {
        self.misfit().message = range.to_string();
        Stop
    }
}
