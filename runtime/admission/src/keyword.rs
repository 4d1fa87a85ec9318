//! The keywords of the two dialects: where each lets a subschema stand, and what it constrains.

use crate::dialect::Dialect;

/// What is known about a keyword without looking at its value.
#[derive(Clone, Copy)]
pub struct Keyword {
    /// The one dialect that has it, unless both do.
    only_in: Option<Dialect>,
    pub(crate) role: Role,
    holds: Holds,
}

/// What a keyword does to an instance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It annotates, identifies or stores.
    Inert,
    /// It has an effect only beside another keyword.
    Companion,
    Type,
    Values,
    Scalar,
    Array,
    Object,
    Logic,
}

/// What a keyword's value is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    /// A schema, or an array of them. The meta-schema says which.
    Schemas,
    /// An object whose keys are names and whose values may be schemas.
    NamedSchemas,
    /// An object whose keys are names and whose values are data.
    NamedData,
    /// Anything else.
    Data,
}

const BOTH: Option<Dialect> = None;
const DRAFT_7: Option<Dialect> = Some(Dialect::Draft7);
const DRAFT_2020: Option<Dialect> = Some(Dialect::Draft2020);

/// One table gives both a list of the names and a `match` on them.
macro_rules! keywords {
    ($($only_in:ident, $role:ident, $holds:ident: $($name:literal)+;)+) => {
        impl Keyword {
            /// The name of every keyword.
            pub const NAMES: &[&str] = &[$($($name),+),+];

            /// The keyword that either dialect calls `name`.
            #[inline]
            #[must_use]
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($($name)|+ => {
                        Some(Self { only_in: $only_in, role: Role::$role, holds: Holds::$holds })
                    })+
                    _ => None,
                }
            }
        }
    };
}

keywords! {
    BOTH,       Type,      Data:         "type";
    BOTH,       Values,    Data:         "const" "enum";
    BOTH,       Scalar,    Data:         "format" "maxLength" "minLength" "pattern" "multipleOf"
                                         "maximum" "minimum" "exclusiveMaximum" "exclusiveMinimum";

    BOTH,       Object,    NamedSchemas: "properties" "patternProperties";
    BOTH,       Object,    Schemas:      "additionalProperties" "propertyNames";
    DRAFT_2020, Object,    Schemas:      "unevaluatedProperties";
    BOTH,       Object,    Data:         "required" "maxProperties" "minProperties";

    BOTH,       Array,     Schemas:      "items" "contains";
    DRAFT_2020, Array,     Schemas:      "prefixItems" "unevaluatedItems";
    BOTH,       Array,     Data:         "maxItems" "minItems" "uniqueItems";
    DRAFT_7,    Companion, Schemas:      "additionalItems";
    DRAFT_2020, Companion, Data:         "maxContains" "minContains";

    BOTH,       Logic,     Data:         "$ref";
    DRAFT_2020, Logic,     Data:         "$dynamicRef";
    BOTH,       Logic,     Schemas:      "allOf" "anyOf" "oneOf" "not" "if";
    BOTH,       Companion, Schemas:      "then" "else";
    BOTH,       Logic,     NamedSchemas: "dependencies";
    DRAFT_2020, Logic,     NamedSchemas: "dependentSchemas";
    DRAFT_2020, Logic,     NamedData:    "dependentRequired";

    BOTH,       Inert,     NamedSchemas: "definitions";
    DRAFT_2020, Inert,     NamedSchemas: "$defs";
    DRAFT_2020, Inert,     Schemas:      "contentSchema";
    DRAFT_2020, Inert,     NamedData:    "$vocabulary";
    DRAFT_2020, Inert,     Data:         "$anchor" "$dynamicAnchor" "deprecated";
    BOTH,       Inert,     Data:         "description" "title" "default" "examples" "$comment" "$id"
                                         "$schema" "readOnly" "writeOnly" "contentEncoding"
                                         "contentMediaType";
}

impl Keyword {
    /// Whether `dialect` has this keyword.
    #[must_use]
    pub fn is_in(self, dialect: Dialect) -> bool {
        self.only_in.is_none_or(|only| only == dialect)
    }

    /// Whether either dialect has a keyword `name`.
    #[must_use]
    pub fn exists(name: &str) -> bool {
        Self::named(name).is_some()
    }

    /// Whether `name` can make an instance invalid in either dialect, with formats not asserted.
    #[must_use]
    pub fn constrains(name: &str) -> bool {
        name != "format" && Self::named(name).is_some_and(|keyword| keyword.role != Role::Inert)
    }
}

impl Holds {
    /// What the meta-schema of `dialect` expects under `name`.
    #[must_use]
    pub fn under(name: &str, dialect: Dialect) -> Self {
        Keyword::named(name).filter(|it| it.is_in(dialect)).map_or(Self::Data, |it| it.holds)
    }
}
