//! Rust types, as far as they differ from one another.

use serde_json::Value;

/// The position of a [`Definition`] in its module.
pub(super) type Id = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Type {
    Any,
    Null,
    Bool,
    Integer(&'static str),
    Float,
    String,
    Named(Id),
    Boxed(Id),
    Nullable(Box<Type>),
    List(Box<Type>),
    Map(Box<Type>),
}

impl Type {
    /// The definition that this names, at any depth.
    pub fn id_mut(&mut self) -> Option<&mut Id> {
        match self {
            Self::Named(id) | Self::Boxed(id) => Some(id),
            Self::Nullable(inner) | Self::List(inner) | Self::Map(inner) => inner.id_mut(),
            _ => None,
        }
    }

    pub fn id(&self) -> Option<Id> {
        self.clone().id_mut().copied()
    }
}

/// What a type should be called.
#[derive(Clone, Debug, Default)]
pub(super) struct Hint {
    pub name: String,
    /// The type that it is part of, whose name goes in front if its own is taken.
    pub parent: String,
    /// Whether the name is that of an entry of `$defs`, which has the first right to it.
    pub is_definition: bool,
}

impl Hint {
    pub fn child(&self, name: String) -> Self {
        Self { name, parent: self.name.clone(), is_definition: false }
    }
}

/// A struct or an enum.
#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub hint: Hint,
    pub doc: Option<String>,
    pub body: Body,
    /// Whether it stands for a whole schema, and so has exactly the name of its hint.
    pub is_root: bool,
    pub has_default: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Body {
    Object {
        fields: Vec<Field>,
        /// A member that is always this string, and so is no field.
        tag: Option<(String, String)>,
        /// The type of the undeclared members, if any are allowed.
        extra: Option<Type>,
    },
    Tuple {
        places: Vec<Type>,
        required: usize,
        rest: Option<Type>,
    },
    Enum(Union),
    Newtype(Type),
}

impl Body {
    pub fn types_mut(&mut self) -> Vec<&mut Type> {
        match self {
            Self::Object { fields, extra, .. } => {
                fields.iter_mut().map(|field| &mut field.ty).chain(extra).collect()
            }
            Self::Tuple { places, rest, .. } => places.iter_mut().chain(rest).collect(),
            Self::Enum(union) => union.variants.iter_mut().map(|variant| &mut variant.ty).collect(),
            Self::Newtype(inner) => vec![inner],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Field {
    pub key: String,
    pub doc: Option<String>,
    pub ty: Type,
    pub presence: Presence,
    /// A default that is valid and fits the type.
    pub default: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Presence {
    Required,
    Optional,
    /// Optional, where absence and null mean the same.
    Nullish,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Union {
    /// The member whose value chooses among objects.
    pub tag: Option<String>,
    /// The strings that are variants of their own, with their descriptions.
    pub words: Vec<(String, Option<String>)>,
    /// The first whose case is met holds the value.
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub name: String,
    pub case: Case,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Case {
    /// The name of a constant of `Types`.
    Is(&'static str),
    Tagged(Vec<String>),
    Has(String),
}
