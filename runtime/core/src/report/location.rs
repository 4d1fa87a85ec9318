//! Where a report is, in the instance and in the schema.
//!
//! A trail is a list on the call stack, so following the schema costs nothing until a fault is found.

use std::fmt::Write;

use smallvec::SmallVec;

use crate::printable::Printable;

/// One step of a JSON Pointer.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Keyword(&'static str),
    Name(&'a str),
    Index(usize),
    /// The location of a [`Logic::Ref`](crate::program::Logic::Ref).
    Reference(&'a str),
}

/// The steps from the root to one place.
#[derive(Clone, Copy)]
pub(super) struct Trail<'a>(Option<(&'a Trail<'a>, Step<'a>)>);

impl<'a> Trail<'a> {
    pub const ROOT: Self = Self(None);

    pub fn then(&'a self, step: Step<'a>) -> Self {
        Self(Some((self, step)))
    }

    fn steps_backwards(&self) -> impl Iterator<Item = Step<'a>> {
        std::iter::successors(self.0, |(parent, _)| parent.0).map(|(_, step)| step)
    }

    /// The keyword that led here.
    pub fn last_keyword(&self) -> Option<&'static str> {
        self.steps_backwards().find_map(|step| match step {
            Step::Keyword(keyword) => Some(keyword),
            _ => None,
        })
    }

    /// Appends the pointer to `out`. If that is over `most_bytes`, its middle is left out.
    pub fn write(&self, out: &mut String, most_bytes: usize) {
        let mut steps = SmallVec::<[Step<'_>; 16]>::new();
        for step in self.steps_backwards() {
            if let Step::Reference(location) = step
                && let Some(pointer) = location.strip_prefix('#')
            {
                steps.push(Step::Reference(pointer));
                break;
            }
            steps.push(step);
        }
        let start = out.len();
        steps.iter().rev().for_each(|step| step.write(out));
        if out.len() - start > most_bytes {
            let head = out.floor_char_boundary(start + most_bytes / 2);
            let tail = out.ceil_char_boundary(out.len() - most_bytes / 2);
            out.replace_range(head..tail, "…");
        }
    }
}

impl Step<'_> {
    fn write(self, out: &mut String) {
        const NAME_BYTES: usize = 100;
        let is_wordlike = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        if !matches!(self, Self::Reference(_)) {
            out.push('/');
        }
        match self {
            Self::Keyword(keyword) => out.push_str(keyword),
            Self::Index(index) => _ = write!(out, "{index}"),
            Self::Reference(pointer) => Printable::new(pointer, 4 * NAME_BYTES).append_to(out),
            Self::Name(name) if name.len() <= NAME_BYTES && name.bytes().all(is_wordlike) => {
                out.push_str(name);
            }
            Self::Name(name) => {
                // One byte more than is shown keeps the mark that says the name was cut.
                let name = &name[..name.ceil_char_boundary(NAME_BYTES + 1)];
                Printable::new(&crate::pointer::escape(name), NAME_BYTES).append_to(out);
            }
        }
    }
}
