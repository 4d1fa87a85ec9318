//! Where a report is, in the instance and in the schema.
//!
//! A trail is a list on the call stack, so following the schema costs nothing until a fault is found.

use std::fmt::Write;

use smallvec::SmallVec;

use crate::printable::Printable;

/// One segment of a JSON Pointer.
#[derive(Clone, Copy)]
pub(super) enum Segment<'a> {
    Keyword(&'static str),
    Name(&'a str),
    Index(usize),
    /// The location of a [`Logic::Ref`](crate::program::Logic::Ref).
    Reference(&'a str),
}

/// The segments from the root to one place.
#[derive(Clone, Copy)]
pub(super) struct Trail<'a>(Option<(&'a Trail<'a>, Segment<'a>)>);

impl<'a> Trail<'a> {
    pub const ROOT: Self = Self(None);

    pub fn then(&'a self, segment: Segment<'a>) -> Self {
        Self(Some((self, segment)))
    }

    fn segments_backwards(&self) -> impl Iterator<Item = Segment<'a>> {
        std::iter::successors(self.0, |(parent, _)| parent.0).map(|(_, segment)| segment)
    }

    /// The keyword that led here.
    pub fn last_keyword(&self) -> Option<&'static str> {
        self.segments_backwards().find_map(|segment| match segment {
            Segment::Keyword(keyword) => Some(keyword),
            _ => None,
        })
    }

    /// Appends the pointer to `out`. If that is over `most_bytes`, its middle is left out.
    pub fn write(&self, out: &mut String, most_bytes: usize) {
        let mut segments = SmallVec::<[Segment<'_>; 16]>::new();
        for segment in self.segments_backwards() {
            if let Segment::Reference(location) = segment
                && let Some(pointer) = location.strip_prefix('#')
            {
                segments.push(Segment::Reference(pointer));
                break;
            }
            segments.push(segment);
        }
        let start = out.len();
        segments.iter().rev().for_each(|segment| segment.write(out));
        if out.len() - start > most_bytes {
            let head = out.floor_char_boundary(start + most_bytes / 2);
            let tail = out.ceil_char_boundary(out.len() - most_bytes / 2);
            out.replace_range(head..tail, "…");
        }
    }
}

impl Segment<'_> {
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
