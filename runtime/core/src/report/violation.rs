//! The report that users see.

use std::fmt;
use std::ops::Range;

use serde_core::ser::{Serialize, SerializeStruct, Serializer};
use smallvec::SmallVec;

pub(super) const MOST_VIOLATIONS: usize = 20;
const MOST_BYTES: usize = 4096;

/// One way in which an instance fails its schema.
///
/// It holds no value of the instance. Property names are escaped and cut short, so every part is
/// one line that is safe to print.
#[derive(Clone, PartialEq, Eq)]
pub struct Violation {
    /// The schema path, and then the line that is displayed: the path, a colon and the message.
    text: String,
    path: Range<usize>,
    message_start: usize,
    keyword: &'static str,
}

impl Violation {
    /// Each closure appends one part.
    pub(super) fn new(
        keyword: &'static str,
        schema_path: impl FnOnce(&mut String),
        path: impl FnOnce(&mut String),
        message: impl FnOnce(&mut String),
    ) -> Self {
        let mut text = String::with_capacity(256);
        schema_path(&mut text);
        let start = text.len();
        path(&mut text);
        let path = start..text.len();
        text.push_str(if path.is_empty() { "(root): " } else { ": " });
        let message_start = text.len();
        message(&mut text);
        Self { text, path, message_start, keyword }
    }

    /// A violation that has no place in the instance or the schema.
    pub(super) fn of_whole(keyword: &'static str, message: &str) -> Self {
        Self::new(keyword, |_| {}, |_| {}, |text| text.push_str(message))
    }

    fn line(&self) -> &str {
        &self.text[self.path.start..]
    }

    /// Where in the instance, as a JSON Pointer. Empty for the instance itself.
    #[must_use]
    pub fn path(&self) -> &str {
        &self.text[self.path.clone()]
    }

    /// Where in the schema, as a JSON Pointer. References within the document are followed.
    #[must_use]
    pub fn schema_path(&self) -> &str {
        &self.text[..self.path.start]
    }

    /// The keyword that failed. It is `limit` for a limit, `json` for text that is malformed or
    /// repeats a key, `false` for the schema `false` as a whole, `misspelling` for a near miss that
    /// the schema allows, and `representation` for a valid value that its Rust type cannot hold.
    #[must_use]
    pub fn keyword(&self) -> &'static str {
        self.keyword
    }

    /// What was expected, such as `must be at most 100`.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.text[self.message_start..]
    }

    /// At least its size in the longest of `Display`, `Debug` and JSON.
    fn size(&self) -> usize {
        const FIELD_NAMES: usize = 76;
        let escapes = self.text.bytes().filter(|byte| matches!(byte, b'"' | b'\\')).count();
        self.text.len() + escapes + self.keyword.len() + FIELD_NAMES
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.line())
    }
}

impl fmt::Debug for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The parts are printable already, and escaping them again could outgrow the report's limit.
        f.debug_struct("Violation")
            .field("path", &format_args!("`{}`", self.path()))
            .field("keyword", &self.keyword)
            .field("schema_path", &format_args!("`{}`", self.schema_path()))
            .field("message", &format_args!("`{}`", self.message()))
            .finish_non_exhaustive()
    }
}

impl Serialize for Violation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Violation", 4)?;
        fields.serialize_field("path", self.path())?;
        fields.serialize_field("keyword", self.keyword)?;
        fields.serialize_field("schemaPath", self.schema_path())?;
        fields.serialize_field("message", self.message())?;
        fields.end()
    }
}

/// Why an instance is invalid: at most 20 violations and 4 KiB, in a fixed order.
///
/// It displays one violation to a line, and serialises as `{"violations": [..], "more": false}`.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Violations {
    /// Most reports have one, which then needs no allocation beside its text.
    list: SmallVec<[Violation; 1]>,
    has_more: bool,
    is_truncated: bool,
}

impl Violations {
    /// The report for text that does not stand for one value.
    pub(super) fn of_text(violation: Violation, is_truncated: bool) -> Self {
        Self { list: [violation].into(), has_more: false, is_truncated }
    }

    /// Adds `violation`, unless it says nothing new or there is no room. The first always fits.
    pub(super) fn push(&mut self, violation: Violation) {
        const FRAME: usize = 64;
        if self.is_empty() {
            return self.list.push(violation);
        }
        if self.has_more || self.list.iter().any(|known| known.line() == violation.line()) {
            return;
        }
        let bytes =
            || FRAME + self.list.iter().chain([&violation]).map(Violation::size).sum::<usize>();
        self.has_more = self.list.len() == MOST_VIOLATIONS || bytes() > MOST_BYTES;
        if !self.has_more {
            self.list.push(violation);
        }
    }

    /// Takes no further violation, and says that there are more.
    pub(super) fn close(&mut self) {
        self.has_more = true;
    }

    /// The same report, with each schema path as `written` gives it.
    #[cold]
    pub(super) fn relocated(self, written: &dyn Fn(&str) -> String) -> Self {
        let mut report = Self::default();
        for old in &self.list {
            let path = written(old.schema_path());
            // Older drafts have other names for the two halves of a tuple.
            let keyword = match old.keyword {
                "items" if path.ends_with("/additionalItems") => "additionalItems",
                "prefixItems" if path.rsplit('/').nth(1) == Some("items") => "items",
                keyword => keyword,
            };
            report.push(Violation::new(
                keyword,
                |text| text.push_str(&path),
                |text| text.push_str(old.path()),
                |text| text.push_str(old.message()),
            ));
        }
        report.has_more |= self.has_more;
        report
    }

    /// The violations.
    pub fn iter(&self) -> std::slice::Iter<'_, Violation> {
        self.list.iter()
    }

    /// How many violations are listed.
    #[must_use]
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Whether none is listed. A validator never returns such a report.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Whether there are more violations than the report has room for.
    #[must_use]
    pub fn has_more(&self) -> bool {
        self.has_more
    }

    /// Whether the instance was JSON text that ends too soon, as when a model runs out of tokens.
    /// Text that goes wrong before its end is malformed, and not truncated.
    #[must_use]
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }
}

impl<'a> IntoIterator for &'a Violations {
    type Item = &'a Violation;
    type IntoIter = std::slice::Iter<'a, Violation>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Violations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, violation) in self.iter().enumerate() {
            if index > 0 {
                f.write_str("\n")?;
            }
            fmt::Display::fmt(violation, f)?;
        }
        if self.has_more { f.write_str("\n… and more violations") } else { Ok(()) }
    }
}

impl fmt::Debug for Violations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Violations")
            .field("list", &self.list)
            .field("has_more", &self.has_more)
            .finish_non_exhaustive()
    }
}

impl Serialize for Violations {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Violations", 2)?;
        fields.serialize_field("violations", &self.list[..])?;
        fields.serialize_field("more", &self.has_more)?;
        fields.end()
    }
}

impl std::error::Error for Violations {}
