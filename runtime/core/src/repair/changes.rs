//! What a repair tells its caller.

use std::fmt;

use serde_core::ser::{Serialize, SerializeStruct, Serializer};
use smallvec::SmallVec;

use super::edit::{Action, Edit};
use super::kinds::Repairs;
use crate::printable::Printable;
use crate::report::location::{printable_pointer, push_name};

/// One thing that a repair changed.
///
/// It holds no value of the instance, and property names are escaped and cut short as in a report.
/// It serialises as `{"path", "repair"}`, and with `from` where there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    path: String,
    kind: Repairs,
    from: Option<Box<str>>,
}

impl Change {
    fn of(Edit { kind, mut pointer, action }: Edit<'_>) -> Self {
        if let Action::Drop { name, .. } | Action::Rename { to: name, .. } = action {
            push_name(&mut pointer, name);
        }
        let from = match action {
            Action::Rename { from, .. } | Action::Unwrap(from) => {
                Some(Printable::new(&from, 100).to_string().into())
            }
            Action::Replace(_) | Action::Wrap | Action::Drop { .. } => None,
        };
        Self { path: printable_pointer(pointer), kind, from }
    }

    /// Where, as a JSON Pointer. A renamed property is at its new name.
    #[must_use]
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The one kind of repair that it is.
    #[must_use]
    pub fn kind(&self) -> Repairs {
        self.kind
    }

    /// The name of its kind, such as `json-text`.
    #[must_use]
    pub fn name(&self) -> &'static str {
        self.kind.names().next().unwrap_or_default()
    }

    /// The name that a renamed property had, or that of a wrapper.
    #[must_use]
    pub fn from(&self) -> Option<&str> {
        self.from.as_deref()
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.path.is_empty() { "(root)" } else { &self.path })?;
        f.write_str(match self.kind {
            Repairs::JSON_TEXT => ": read the JSON in a string",
            Repairs::CAPITALIZED_BOOLEAN => ": read a word as a boolean",
            Repairs::EMPTY_OPTIONAL => ": left out an empty optional",
            Repairs::WRAPPER => ": took the arguments out of",
            Repairs::NO_ARGUMENTS => ": read an empty value as no arguments",
            Repairs::LONE_VALUE => ": put a lone value in an array",
            Repairs::INTEGER_FOR_STRING => ": wrote an integer as a string",
            Repairs::ENUM_SPELLING => ": respelled a listed value",
            _ => ": renamed from",
        })?;
        self.from().map_or(Ok(()), |from| write!(f, " \"{from}\""))
    }
}

impl Serialize for Change {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let length = 2 + usize::from(self.from.is_some());
        let mut fields = serializer.serialize_struct("Change", length)?;
        fields.serialize_field("path", self.path())?;
        fields.serialize_field("repair", self.name())?;
        if let Some(from) = self.from() {
            fields.serialize_field("from", from)?;
        }
        fields.end()
    }
}

/// All that a repair changed, in the order of the paths. It is empty for a valid instance.
///
/// It displays the first 20 changes on one line, and serialises as an array of them all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes(SmallVec<[Change; 1]>);

impl Changes {
    pub(super) fn of<'a>(edits: impl IntoIterator<Item = Edit<'a>>) -> Self {
        let mut changes = SmallVec::<[_; 1]>::new();
        edits.into_iter().for_each(|edit| changes.push(Change::of(edit)));
        // The order in which members were met depends on `serde_json`'s features.
        changes.sort_by(|one, other| one.path.cmp(&other.path));
        Self(changes)
    }

    /// The changes.
    pub fn iter(&self) -> std::slice::Iter<'_, Change> {
        self.0.iter()
    }

    /// How many there are.
    #[must_use]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether the instance was valid as it came.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'a> IntoIterator for &'a Changes {
    type Item = &'a Change;
    type IntoIter = std::slice::Iter<'a, Change>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 20;
        for (index, change) in self.iter().take(MOST_SHOWN).enumerate() {
            if index > 0 {
                f.write_str("; ")?;
            }
            fmt::Display::fmt(change, f)?;
        }
        match self.len().saturating_sub(MOST_SHOWN) {
            0 => Ok(()),
            more => write!(f, "; … ({more} more)"),
        }
    }
}

impl Serialize for Changes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}
