//! The impls of generated types. Each macro is given the JSON names of one type's parts.

/// `Shape` and `Serialize` for a type, from the bodies of its two methods.
#[doc(hidden)]
#[macro_export]
macro_rules! typed_shape {
    ($name:ident, |$source:ident| $decode:block, |$this:ident, $serializer:ident| $encode:block) => {
        const _: () = {
            use ::core::option::Option::{None, Some};
            use ::core::result::Result::{Err, Ok};
            use $crate::__private::typed as __typed;

            impl __typed::Shape for $name {
                fn decode<'a>($source: &mut impl __typed::Source<'a>) -> __typed::Decoded<Self> $decode

                fn encode<__S: __typed::Serializer>(
                    &$this,
                    $serializer: __S,
                ) -> ::core::result::Result<__S::Ok, __S::Error> $encode
            }

            impl __typed::Serialize for $name {
                fn serialize<__S: __typed::Serializer>(
                    &self,
                    serializer: __S,
                ) -> ::core::result::Result<__S::Ok, __S::Error> {
                    __typed::Shape::encode(self, serializer)
                }
            }
        };
    };
}

/// A field is `required`, `optional`, or `nullish` if null and absence are one state.
#[doc(hidden)]
#[macro_export]
macro_rules! typed_field {
    (take required $slot:ident) => {
        match $slot {
            Some(value) => value,
            None => return Err(__typed::Stop),
        }
    };
    (take optional $slot:ident) => {
        $slot
    };
    (take nullish $slot:ident) => {
        ::core::option::Option::flatten($slot)
    };
    (sent required $field:expr) => {
        Some(&$field)
    };
    (sent $presence:ident $field:expr) => {
        $field.as_ref()
    };
}

/// A struct. A tag is written with it and is no field, and `..map` holds the undeclared members.
#[doc(hidden)]
#[macro_export]
macro_rules! typed_object {
    ($name:ident $([$tag:literal = $tag_value:literal])? {
        $($field:ident: $presence:ident $key:literal,)* $(..$extra:ident)?
    }) => {
        $crate::typed_shape!($name, |source| {
            $(let mut $field = None;)*
            $(let mut $extra = ::core::default::Default::default();)?
            let _has_tag = &mut false;
            source.object(&mut |_source, name| match name {
                $($key => __typed::fill(_source, &mut $field),)*
                $($tag => __typed::pass_tag(_source, $tag_value, _has_tag),)?
                _ => $crate::typed_object!(@undeclared _source name $($extra)?),
            })?;
            Ok(Self { $($field: $crate::typed_field!(take $presence $field),)* $($extra)? })
        }, |self, serializer| {
            let mut object = serializer.serialize_map(None)?;
            let _object = &mut object;
            $(__typed::SerializeMap::serialize_entry(_object, $tag, $tag_value)?;)?
            $(__typed::member(_object, $key, $crate::typed_field!(sent $presence self.$field))?;)*
            $(__typed::Members::write(&self.$extra, _object)?;)?
            __typed::SerializeMap::end(object)
        });
    };
    (@undeclared $source:ident $name:ident) => {
        Err(__typed::Stop)
    };
    (@undeclared $source:ident $name:ident $extra:ident) => {
        __typed::Members::keep(&mut $extra, $source, $name)
    };
}

/// A tuple struct, whose last field may hold the items past its places.
#[doc(hidden)]
#[macro_export]
macro_rules! typed_tuple {
    ($name:ident { $($slot:ident: $presence:ident $index:tt,)* $(..$rest:tt)? }) => {
        $crate::typed_shape!($name, |source| {
            $(let mut $slot = None;)*
            let (_rest, mut length) = (&mut $crate::typed_tuple!(@rest $($rest)?), 0_usize);
            source.array(&mut |source| {
                length += 1;
                match length - 1 {
                    $($index => __typed::fill(source, &mut $slot),)*
                    _ => $crate::typed_tuple!(@more source _rest $($rest)?),
                }
            })?;
            Ok(Self {
                $($index: $crate::typed_field!(take $presence $slot),)*
                $($rest: ::core::mem::take(_rest))?
            })
        }, |self, serializer| {
            let mut items = __typed::Places::new(serializer.serialize_seq(None)?);
            $(items.write($crate::typed_field!(sent $presence self.$index))?;)*
            $(for item in &self.$rest {
                items.write(Some(item))?;
            })?
            items.end()
        });
    };
    (@rest) => { () };
    (@rest $rest:tt) => { ::std::vec::Vec::new() };
    (@more $source:ident $items:ident) => { Err(__typed::Stop) };
    (@more $source:ident $items:ident $rest:tt) => {
        __typed::Shape::decode($source).map(|item| $items.push(item))
    };
}

/// A struct around the one type that a whole schema comes to.
#[doc(hidden)]
#[macro_export]
macro_rules! typed_newtype {
    ($name:ident) => {
        $crate::typed_shape!(
            $name,
            |source| { __typed::Shape::decode(source).map(Self) },
            |self, serializer| { __typed::Shape::encode(&self.0, serializer) }
        );
    };
}

/// An enum of strings.
#[doc(hidden)]
#[macro_export]
macro_rules! typed_strings {
    ($name:ident { $($variant:ident = $text:literal,)* }) => {
        impl $name {
            /// Every value, in the schema's order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The string that this stands for.
            #[inline]
            #[must_use]
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl ::core::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        const _: &[$name] = $name::ALL;

        $crate::typed_shape!($name, |source| {
            match &*source.string()? {
                $($text => Ok(Self::$variant),)*
                _ => Err(__typed::Stop),
            }
        }, |self, serializer| { serializer.serialize_str(self.as_str()) });
    };
}

/// An enum for a union. A variant is a string, or holds the values of the first `Case` that is met.
#[doc(hidden)]
#[macro_export]
macro_rules! typed_enum {
    ($name:ident $([$tag:literal])? {
        $($word:ident = $text:literal,)* ; $($variant:ident if $case:ident $argument:tt,)*
    }) => {
        $crate::typed_shape!($name, |source| {
            let tag = __typed::tag(source, None$(.or(Some($tag)))?);
            $(if $crate::typed_enum!(@$case $argument).is_met(source, tag.as_deref()) {
                return __typed::Shape::decode(source).map(Self::$variant);
            })*
            match &*source.string()? {
                $($text => Ok(Self::$word),)*
                _ => Err(__typed::Stop),
            }
        }, |self, serializer| {
            match self {
                $(Self::$word => serializer.serialize_str($text),)*
                $(Self::$variant(value) => __typed::Shape::encode(value, serializer),)*
            }
        });
    };
    (@is $kind:ident) => { __typed::Case::Kind(__typed::Types::$kind) };
    (@tagged $values:tt) => { __typed::Case::Tag(&$values) };
    (@has $key:literal) => { __typed::Case::Has($key) };
}
