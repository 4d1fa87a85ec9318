//! How values stand in a program's bytes: little-endian, unaligned, and each type at one size.
//!
//! The bytes are therefore the same on every host and target, and reading a field is one load.

#![expect(clippy::inline_always, reason = "only then are the fields that go unused never loaded")]

use crate::number::Num;
use crate::types::Types;

/// A value that takes a fixed number of bytes in a program.
pub trait Record: Copy {
    /// How many.
    const SIZE: usize;

    /// The value in `bytes`, of which there are just so many.
    fn read(bytes: &[u8]) -> Self;

    /// Writes the value over `out`, which is just so many zeros.
    fn write(self, out: &mut [u8]);
}

/// Reads the next field of a record.
#[inline(always)]
pub(super) fn take<T: Record>(bytes: &mut &[u8]) -> T {
    let (field, rest) = bytes.split_at(T::SIZE);
    *bytes = rest;
    T::read(field)
}

/// Writes the next field of a record.
#[inline]
#[expect(clippy::mut_mut, reason = "the slice is a cursor, which moves past the field")]
pub(super) fn put<T: Record>(field: T, out: &mut &mut [u8]) {
    let (own, rest) = std::mem::take(out).split_at_mut(T::SIZE);
    field.write(own);
    *out = rest;
}

pub(super) const fn largest(mut sizes: &[usize]) -> usize {
    let mut most = 0;
    while let [size, rest @ ..] = sizes {
        (most, sizes) = (if *size > most { *size } else { most }, rest);
    }
    most
}

/// Declares a struct or an enum that is a [`Record`]. An enum's fields are named only to be bound.
macro_rules! record {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident $(<$parameter:ident>)? {
            $($(#[$doc:meta])* $access:vis $field:ident: $type:ty,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility struct $name $(<$parameter>)? { $($(#[$doc])* $access $field: $type,)* }

        impl $(<$parameter: Record>)? Record for $name $(<$parameter>)? {
            const SIZE: usize = 0 $(+ <$type>::SIZE)*;

            #[inline(always)]
            fn read(mut bytes: &[u8]) -> Self {
                Self { $($field: super::record::take(&mut bytes),)* }
            }

            #[inline]
            fn write(self, mut out: &mut [u8]) {
                $(super::record::put(self.$field, &mut out);)*
            }
        }
    };
    (
        $(#[$meta:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$doc:meta])* $variant:ident $(($($field:ident: $type:ty),*))?,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name { $($(#[$doc])* $variant $(($($type),*))?,)* }

        const _: () = {
            enum Tag { $($variant,)* }

            impl Record for $name {
                const SIZE: usize = 1 + super::record::largest(&[$(0 $($(+ <$type>::SIZE)*)?),*]);

                #[inline(always)]
                fn read(mut bytes: &[u8]) -> Self {
                    match super::record::take::<u8>(&mut bytes) {
                        $(tag if tag == Tag::$variant as u8 => {
                            Self::$variant $(($(super::record::take::<$type>(&mut bytes)),*))?
                        })*
                        _ => unreachable!("`write` made these bytes"),
                    }
                }

                fn write(self, mut out: &mut [u8]) {
                    match self {
                        $(Self::$variant $(($($field),*))? => {
                            super::record::put(Tag::$variant as u8, &mut out);
                            $($(super::record::put($field, &mut out);)*)?
                        })*
                    }
                }
            }
        };
    };
}
pub(super) use record;

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Record for $type {
            const SIZE: usize = size_of::<Self>();

            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(*bytes.first_chunk().expect("a record has its size"))
            }

            #[inline]
            fn write(self, out: &mut [u8]) {
                out.copy_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}
numbers!(u8, u32, u64, i64, i128);

impl Record for bool {
    const SIZE: usize = 1;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }

    #[inline]
    fn write(self, out: &mut [u8]) {
        out[0] = self.into();
    }
}

impl Record for Types {
    const SIZE: usize = 1;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        Self(bytes[0])
    }

    #[inline]
    fn write(self, out: &mut [u8]) {
        out[0] = self.0;
    }
}

impl Record for Num {
    const SIZE: usize = 1 + i128::SIZE;

    #[inline(always)]
    fn read(mut bytes: &[u8]) -> Self {
        if take(&mut bytes) {
            Self::Float(f64::from_bits(u64::read(bytes)))
        } else {
            Self::Int(i128::read(bytes))
        }
    }

    fn write(self, mut out: &mut [u8]) {
        put(matches!(self, Self::Float(_)), &mut out);
        match self {
            Self::Int(int) => int.write(out),
            Self::Float(float) => i128::from(float.to_bits()).write(out),
        }
    }
}

impl<T: Record> Record for Option<T> {
    const SIZE: usize = 1 + T::SIZE;

    #[inline(always)]
    fn read(mut bytes: &[u8]) -> Self {
        if take(&mut bytes) { Some(T::read(bytes)) } else { None }
    }

    #[inline]
    fn write(self, mut out: &mut [u8]) {
        if let Some(value) = self {
            put(true, &mut out);
            value.write(out);
        }
    }
}
