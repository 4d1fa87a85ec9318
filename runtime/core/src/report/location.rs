//! Where a report is, in the instance and in the schema.
//!
//! A trail is a list on the call stack, so following the schema costs nothing until a fault is found.

use crate::printable::{Printable, is_plain, is_word};

const NAME_BYTES: usize = 100;
/// With its escapes, a path of this length leaves room in a report for the rest of a violation.
pub(super) const PATH_BYTES: usize = 800;

/// One segment of a JSON Pointer.
#[derive(Clone, Copy)]
pub(crate) enum Segment<'a> {
    Keyword(&'static str),
    Name(&'a str),
    Index(usize),
    /// The location of a [`Logic::Ref`](crate::program::Logic::Ref).
    Reference(&'a str),
}

/// The segments from the root to one place.
#[derive(Clone, Copy)]
pub(crate) struct Trail<'a>(Option<(&'a Trail<'a>, Segment<'a>)>);

impl<'a> Trail<'a> {
    pub const ROOT: Self = Self(None);

    pub fn then(&'a self, segment: Segment<'a>) -> Self {
        Self(Some((self, segment)))
    }

    fn segments_backwards(&self) -> impl Iterator<Item = Segment<'a>> {
        std::iter::successors(self.0, |(parent, _)| parent.0).map(|(_, segment)| segment)
    }

    pub fn last(&self) -> Option<Segment<'a>> {
        self.segments_backwards().next()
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
        let start = out.len();
        self.write_whole(out);
        shorten(out, start, most_bytes);
    }

    /// The exact pointer of a place in the instance, which may not be safe to print.
    pub fn pointer(&self) -> String {
        let Some((parent, segment)) = self.0 else { return String::with_capacity(48) };
        let mut pointer = parent.pointer();
        match segment {
            Segment::Name(name) => push_name(&mut pointer, name),
            _ => segment.write(&mut pointer),
        }
        pointer
    }

    /// A trail is never longer than the call stack that holds it.
    fn write_whole(&self, out: &mut String) {
        let Some((parent, segment)) = &self.0 else { return };
        if let Segment::Reference(location) = segment
            && let Some(pointer) = location.strip_prefix('#')
        {
            return Segment::Reference(pointer).write(out);
        }
        if parent.0.is_some() {
            parent.write_whole(out);
        }
        segment.write(out);
    }
}

/// Leaves out the middle of what follows `start`, if that is over `most_bytes`.
fn shorten(out: &mut String, start: usize, most_bytes: usize) {
    if out.len() - start > most_bytes {
        let head = out.floor_char_boundary(start + most_bytes / 2);
        let tail = out.ceil_char_boundary(out.len() - most_bytes / 2);
        out.replace_range(head..tail, "…");
    }
}

/// Makes an exact `pointer` lead on to the member called `name`.
pub(crate) fn push_name(pointer: &mut String, name: &str) {
    pointer.push('/');
    pointer.push_str(&crate::pointer::escape(name));
}

/// An exact `pointer` as a report would show it.
pub(crate) fn printable_pointer(pointer: String) -> String {
    if pointer.len() <= NAME_BYTES && is_plain(&pointer) {
        return pointer;
    }
    let mut out = String::new();
    for step in pointer.split('/').skip(1) {
        out.push('/');
        Printable::new(step, NAME_BYTES).append_to(&mut out);
    }
    shorten(&mut out, 0, PATH_BYTES);
    out
}

impl Segment<'_> {
    #[inline]
    fn write(self, out: &mut String) {
        match self {
            Self::Keyword(word) => {
                out.push('/');
                out.push_str(word);
            }
            Self::Name(word) if word.len() <= NAME_BYTES && is_word(word) => {
                out.push('/');
                out.push_str(word);
            }
            Self::Name(name) => write_escaped(out, name),
            Self::Reference(pointer) => Printable::new(pointer, 4 * NAME_BYTES).append_to(out),
            Self::Index(index) => {
                out.push('/');
                out.push_str(itoa::Buffer::new().format(index));
            }
        }
    }
}

#[cold]
fn write_escaped(out: &mut String, name: &str) {
    // One byte more than is shown keeps the mark that says the name was cut.
    let name = &name[..name.ceil_char_boundary(NAME_BYTES + 1)];
    out.push('/');
    Printable::new(&crate::pointer::escape(name), NAME_BYTES).append_to(out);
}
