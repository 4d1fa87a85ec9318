//! The shapes that generated types are built from.

use std::collections::BTreeMap;

use serde_core::ser::SerializeMap;
use serde_core::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::{Decoded, Encoded, Shape, Source, Stop};
use crate::program::Types;

macro_rules! leaves {
    ($($type:ty: |$source:ident| $decode:expr;)*) => {$(
        impl Shape for $type {
            #[inline]
            fn decode<'a>($source: &mut impl Source<'a>) -> Decoded<Self> {
                $decode
            }

            fn encode<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.serialize(serializer)
            }
        }
    )*};
}

leaves! {
    (): |source| source.null();
    bool: |source| source.boolean();
    String: |source| Ok(source.string()?.into_owned());
    Value: |source| source.value();
}

/// `None` is null. Whether a member is absent is its object's business.
impl<T: Shape> Shape for Option<T> {
    #[inline]
    fn decode<'a>(source: &mut impl Source<'a>) -> Decoded<Self> {
        if source.kind() == Types::NULL {
            source.null().map(|()| None)
        } else {
            T::decode(source).map(Some)
        }
    }

    fn encode<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_ref().map(Encoded).serialize(serializer)
    }
}

impl<T: Shape> Shape for Box<T> {
    fn decode<'a>(source: &mut impl Source<'a>) -> Decoded<Self> {
        T::decode(source).map(Self::new)
    }

    fn encode<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::encode(self, serializer)
    }
}

impl<T: Shape> Shape for Vec<T> {
    fn decode<'a>(source: &mut impl Source<'a>) -> Decoded<Self> {
        let mut items = Self::new();
        source.array(&mut |source| T::decode(source).map(|item| items.push(item)))?;
        Ok(items)
    }

    fn encode<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Encoded))
    }
}

/// A map: a whole object, or the members that a struct does not declare.
#[expect(clippy::missing_errors_doc, reason = "they are those of the source and the serializer")]
pub trait Members: Default {
    /// Takes the current value as the member `name`, and stops if there is one already.
    fn keep<'a>(&mut self, source: &mut impl Source<'a>, name: &str) -> Decoded<()>;

    /// Adds the members to an object that is being written.
    fn write<M: SerializeMap>(&self, object: &mut M) -> Result<(), M::Error>;
}

macro_rules! maps {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<$($generics)*> Members for $type {
            #[inline(never)]
            fn keep<'a>(&mut self, source: &mut impl Source<'a>, name: &str) -> Decoded<()> {
                self.insert(name.to_owned(), Shape::decode(source)?).map_or(Ok(()), |_| Err(Stop))
            }

            fn write<M: SerializeMap>(&self, object: &mut M) -> Result<(), M::Error> {
                self.iter().try_for_each(|(name, value)| object.serialize_entry(name, &Encoded(value)))
            }
        }

        impl<$($generics)*> Shape for $type {
            fn decode<'a>(source: &mut impl Source<'a>) -> Decoded<Self> {
                let mut members = Self::new();
                source.object(&mut |source, name| members.keep(source, name))?;
                Ok(members)
            }

            fn encode<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.iter().map(|(name, value)| (name, Encoded(value))))
            }
        }
    )*};
}

maps! {
    [] Map<String, Value>;
    [T: Shape] BTreeMap<String, T>;
}
