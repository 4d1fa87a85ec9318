//! What can be wrong with one value.

use crate::limit::Limit;
use crate::program::{Const, List, NumberCheck, Program, StringCheck, Text, Types};

/// What is wrong with one value, before it is put into words.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault<'a> {
    /// The schema is `false`.
    Forbidden,
    Type(Types),
    /// A union takes any value of the `types`, and the `values`.
    TypeOrListed {
        types: Types,
        values: &'a [Const],
    },
    /// Only the `values` that are of the `types` would pass.
    Unlisted {
        values: Listed<'a>,
        types: Types,
        is_const: bool,
    },
    String(StringCheck),
    Number(NumberCheck),
    MinItems(u64),
    MaxItems(u64),
    Repeated(usize, usize),
    MinContains(u64),
    MaxContains(u64),
    MinProperties(u64),
    MaxProperties(u64),
    Missing(Text),
    /// A member is missing although `trigger` is there.
    MissingDependent {
        name: Text,
        trigger: Text,
    },
    /// The member that chooses the branch of a union is missing.
    MissingTag {
        name: &'a str,
        values: &'a [Const],
    },
    /// No schema allows a member of this name. It may be a misspelling of the one `meant`.
    Unknown {
        meant: Option<&'a str>,
    },
    /// The same, and it is near no name. These are left to choose from.
    NotAmong {
        names: &'a [&'a str],
        pattern: Option<Text>,
    },
    /// Only a branch that the object does not satisfy allows this member.
    OfAnotherBranch,
    /// The value matches the schema under `not`, which is this if it is worth describing.
    Negated(Negated),
    /// These two branches of `oneOf` both match.
    Ambiguous(usize, usize),
    /// The branches of `oneOf` that these properties set apart all match.
    AllOfVariants(&'a [Vec<&'a str>]),
    /// Any one of these sets of properties would give a union a branch.
    NoVariant(&'a [Vec<&'a str>]),
    /// Mending any one of these would satisfy a union.
    Either(&'a [Fault<'a>]),
    NoBranch,
    Limit(Limit),
}

/// Values that a schema lists.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Listed<'a> {
    Written(List<Const>),
    /// From several branches.
    Gathered(&'a [Const]),
}

impl<'a> Listed<'a> {
    pub fn iter(self, program: &'a Program) -> impl Iterator<Item = Const> + Clone {
        let (written, gathered) = match self {
            Self::Written(list) => (list, &[][..]),
            Self::Gathered(values) => (List::EMPTY, values),
        };
        program.list(written).chain(gathered.iter().copied())
    }
}

/// What a schema under `not` describes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Negated {
    Types(Types),
    Values(List<Const>),
    Members(List<Text>),
    Pattern(Text),
    Other,
}

impl<'a> Fault<'a> {
    /// The fault of a value that is none of those that several branches list.
    pub fn unlisted(values: &'a [Const]) -> Self {
        Self::Unlisted { values: Listed::Gathered(values), types: Types::ALL, is_const: false }
    }

    /// The keyword within the current schema that failed. Without one, the fault lies with the
    /// keyword that led here.
    pub fn keyword(&self) -> Option<&'static str> {
        Some(match self {
            Self::Type(_) => "type",
            Self::Unlisted { is_const: true, .. } => "const",
            Self::Unlisted { .. } => "enum",
            Self::String(StringCheck::MinLength(_)) => "minLength",
            Self::String(StringCheck::MaxLength(_)) => "maxLength",
            Self::String(StringCheck::Pattern(_)) => "pattern",
            Self::String(StringCheck::Format(_)) | Self::Number(NumberCheck::Format(_)) => "format",
            Self::Number(NumberCheck::Minimum(_)) => "minimum",
            Self::Number(NumberCheck::ExclusiveMinimum(_)) => "exclusiveMinimum",
            Self::Number(NumberCheck::Maximum(_)) => "maximum",
            Self::Number(NumberCheck::ExclusiveMaximum(_)) => "exclusiveMaximum",
            Self::Number(NumberCheck::MultipleOf(_)) => "multipleOf",
            Self::MinItems(_) => "minItems",
            Self::MaxItems(_) => "maxItems",
            Self::Repeated(..) => "uniqueItems",
            Self::MinContains(1) => "contains",
            Self::MinContains(_) => "minContains",
            Self::MaxContains(_) => "maxContains",
            Self::MinProperties(_) => "minProperties",
            Self::MaxProperties(_) => "maxProperties",
            Self::Missing(_) => "required",
            Self::Negated(_) => "not",
            Self::Forbidden
            | Self::MissingDependent { .. }
            | Self::MissingTag { .. }
            | Self::Unknown { .. }
            | Self::NotAmong { .. }
            | Self::TypeOrListed { .. }
            | Self::AllOfVariants(_)
            | Self::NoVariant(_)
            | Self::OfAnotherBranch
            | Self::Ambiguous(..)
            | Self::Either(_)
            | Self::NoBranch
            | Self::Limit(_) => return None,
        })
    }
}

/// The `values`, each once and in their order.
pub(super) fn distinct(mut values: Vec<Const>) -> Vec<Const> {
    let mut seen = foldhash::HashSet::default();
    values.retain(|value| seen.insert(*value));
    values
}
