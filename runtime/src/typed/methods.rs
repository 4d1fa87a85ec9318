//! The methods that users call on generated types.

/// The methods of a type that stands for a whole schema.
#[doc(hidden)]
#[macro_export]
macro_rules! typed_root {
    ($type:ty, $role:ident($item:ident)) => {
        const _: () = {
            use $crate::__private::typed as __typed;

            #[inline]
            fn __root() -> __typed::Root {
                __typed::Root::$role(&$item)
            }

            impl $type {
                /// Checks JSON text and reads it, in one pass. A tool's empty arguments count as `{}`.
                ///
                /// # Errors
                /// With the validator's report, or for an integer that its field cannot hold.
                pub fn from_json(text: &[u8]) -> ::core::result::Result<Self, $crate::Violations> {
                    __root().read_json(text)
                }

                /// Checks a parsed value and reads it.
                ///
                /// # Errors
                /// With the validator's report, or for an integer that its field cannot hold.
                #[inline]
                pub fn from_value(
                    value: &$crate::serde_json::Value,
                ) -> ::core::result::Result<Self, $crate::Violations> {
                    __root().read_value(value)
                }

                /// [`from_json`](Self::from_json), after a repair if one is needed.
                ///
                /// # Errors
                /// With the report on the text as it came, if it cannot be repaired.
                #[inline]
                pub fn from_json_repaired(
                    text: &[u8],
                    repairs: $crate::Repairs,
                ) -> ::core::result::Result<(Self, $crate::Changes), $crate::Violations> {
                    __root().read_json_repaired(text, repairs, Self::from_json)
                }

                /// [`from_value`](Self::from_value), after the repair of a copy if one is needed.
                ///
                /// # Errors
                /// With the report on the value as it came, if it cannot be repaired.
                #[inline]
                pub fn from_value_repaired(
                    value: &$crate::serde_json::Value,
                    repairs: $crate::Repairs,
                ) -> ::core::result::Result<(Self, $crate::Changes), $crate::Violations> {
                    __root().read_value_repaired(value, repairs)
                }

                /// Checks a value that was built or changed by hand.
                ///
                /// # Errors
                /// With the report for the JSON that it serializes as.
                #[inline]
                pub fn validate(&self) -> ::core::result::Result<(), $crate::Violations> {
                    __root().validate(self)
                }
            }

            impl<'de> __typed::Deserialize<'de> for $type {
                fn deserialize<__D: __typed::Deserializer<'de>>(
                    deserializer: __D,
                ) -> ::core::result::Result<Self, __D::Error> {
                    __root().deserialize(deserializer)
                }
            }

            $crate::typed_json_schema!($type);

            // A program may use any of these without being warned of the rest.
            let _ = (<$type>::from_json, <$type>::from_value, <$type>::validate);
            let _ = (<$type>::from_json_repaired, <$type>::from_value_repaired);
        };
    };
}

#[cfg(feature = "schemars")]
#[doc(hidden)]
#[macro_export]
macro_rules! typed_json_schema {
    ($type:ty) => {
        impl __typed::schemars::JsonSchema for $type {
            #[inline]
            fn schema_name() -> ::std::borrow::Cow<'static, str> {
                ::std::borrow::Cow::Owned(
                    ::core::stringify!($type).replace("::", ".").replace(' ', ""),
                )
            }

            #[inline]
            fn schema_id() -> ::std::borrow::Cow<'static, str> {
                ::std::borrow::Cow::Borrowed(::core::any::type_name::<Self>())
            }

            #[inline]
            fn json_schema(
                generator: &mut __typed::schemars::SchemaGenerator,
            ) -> __typed::schemars::Schema {
                __typed::advertised(__root(), generator)
            }
        }
    };
}

#[cfg(not(feature = "schemars"))]
#[doc(hidden)]
#[macro_export]
macro_rules! typed_json_schema {
    ($type:ty) => {};
}

/// The methods of a catalog's `Call`.
#[doc(hidden)]
#[macro_export]
macro_rules! typed_call {
    ($call:ident of $catalog:ident { $($variant:ident($input:ty) = $tool:ident $name:literal,)* }) => {
        const _: () = {
            use ::core::result::Result::{Err, Ok};
            use $crate::__private::typed as __typed;

            type __Read = ::core::result::Result<$call, $crate::CallError>;
            type __Repaired = ::core::result::Result<($call, $crate::Changes), $crate::CallError>;
            type __Arguments =
                $crate::serde_json::Map<::std::string::String, $crate::serde_json::Value>;

            impl $call {
                /// Checks and reads a call whose arguments are JSON text. Empty text counts as `{}`.
                ///
                /// # Errors
                /// If there is no such tool, or with the report on the arguments.
                #[inline]
                pub fn from_json(name: &str, arguments: &[u8]) -> __Read {
                    let read: fn(&[u8]) -> _ = match name {
                        $($name => |text| <$input>::from_json(text).map(Self::$variant),)*
                        _ => return Err(__typed::unknown_tool(&$catalog, name)),
                    };
                    Ok(read(arguments)?)
                }

                /// Checks and reads a call whose arguments are parsed.
                ///
                /// # Errors
                /// If there is no such tool, or with the report on the arguments.
                #[inline]
                pub fn from_value(name: &str, arguments: &$crate::serde_json::Value) -> __Read {
                    let read: fn(&$crate::serde_json::Value) -> _ = match name {
                        $($name => |value| <$input>::from_value(value).map(Self::$variant),)*
                        _ => return Err(__typed::unknown_tool(&$catalog, name)),
                    };
                    Ok(read(arguments)?)
                }

                /// Checks and reads a call as MCP has it. Absent arguments count as `{}`.
                ///
                /// # Errors
                /// If there is no such tool, or with the report on the arguments.
                #[inline]
                pub fn from_arguments(
                    name: &str,
                    arguments: ::core::option::Option<&__Arguments>,
                ) -> __Read {
                    let read: fn(::core::option::Option<&__Arguments>) -> _ = match name {
                        $($name => |map| {
                            __typed::Root::Input(&$tool).read_arguments(map).map(Self::$variant)
                        },)*
                        _ => return Err(__typed::unknown_tool(&$catalog, name)),
                    };
                    Ok(read(arguments)?)
                }

                /// [`from_json`](Self::from_json), after a repair if one is needed.
                ///
                /// # Errors
                /// If there is no such tool, or with the report on the arguments as they came.
                #[inline]
                pub fn from_json_repaired(
                    name: &str,
                    arguments: &[u8],
                    repairs: $crate::Repairs,
                ) -> __Repaired {
                    let call = (name, arguments);
                    __typed::read_call_repaired(&$catalog, call, repairs, Self::from_json)
                }

                /// [`from_value`](Self::from_value), after the repair of a copy if one is needed.
                ///
                /// # Errors
                /// If there is no such tool, or with the report on the arguments as they came.
                #[inline]
                pub fn from_value_repaired(
                    name: &str,
                    arguments: &$crate::serde_json::Value,
                    repairs: $crate::Repairs,
                ) -> __Repaired {
                    let call = (name, arguments);
                    __typed::read_call_value_repaired(&$catalog, call, repairs, Self::from_value)
                }

                /// The tool that is called.
                #[inline]
                #[must_use]
                pub fn tool(&self) -> &'static $crate::Tool {
                    match self {
                        $(Self::$variant(_) => &$tool,)*
                    }
                }

                /// The name of the tool that is called.
                #[inline]
                #[must_use]
                pub fn name(&self) -> &'static str {
                    self.tool().name()
                }

                /// Checks a call that was built or changed by hand.
                ///
                /// # Errors
                /// With the report for the JSON that it serializes as.
                #[inline]
                pub fn validate(&self) -> ::core::result::Result<(), $crate::Violations> {
                    __typed::Root::Input(self.tool()).validate(self)
                }
            }

            impl __typed::Serialize for $call {
                fn serialize<__S: __typed::Serializer>(
                    &self,
                    serializer: __S,
                ) -> ::core::result::Result<__S::Ok, __S::Error> {
                    match self {
                        $(Self::$variant(input) => __typed::Shape::encode(input, serializer),)*
                    }
                }
            }

            // A program may use any of these without being warned of the rest.
            let _ = ($call::from_json, $call::from_value, $call::from_arguments);
            let _ = ($call::name, $call::validate);
            let _ = ($call::from_json_repaired, $call::from_value_repaired);
        };
    };
}
