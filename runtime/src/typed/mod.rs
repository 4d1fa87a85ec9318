//! What generated types stand on. Their impls are written by the macros of `impls` and
//! `methods`, so that the generated source is little more than the types.

#[cfg(feature = "schemars")]
mod advertise;
mod call;
mod impls;
mod methods;
mod parts;

pub use serde_core::ser::SerializeMap;
pub use serde_core::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};
use toolgate_core::decode::{from_text, from_valid, refusal};
pub use toolgate_core::program::Types;
pub use toolgate_core::shape::{Decoded, Members, Shape, Source, Stop, fill};

pub use self::call::{CallError, read_call_repaired, read_call_value_repaired, unknown_tool};
pub use self::parts::{Case, Places, member, pass_tag, tag};
use crate::tool::arguments_text;
use crate::{Changes, Repairs, Tool, Validator, Violations};
#[cfg(feature = "schemars")]
pub use {self::advertise::advertised, schemars};

/// What a generated module names.
pub mod prelude {
    pub use std::boxed::Box;
    pub use std::collections::BTreeMap;
    pub use std::convert::Into;
    pub use std::option::Option::{self, None, Some};
    pub use std::string::String;
    pub use std::sync::LazyLock;
    pub use std::vec::Vec;

    pub use serde_json::{Map, Value};

    pub use super::constant;
    pub use crate::{typed_enum, typed_newtype, typed_object, typed_strings, typed_tuple};
}

/// The schema that a generated type stands for as a whole.
#[derive(Clone, Copy)]
pub enum Root {
    /// A tool's arguments.
    Input(&'static Tool),
    /// A tool's result.
    Output(&'static Tool),
    /// A bare schema.
    Schema(&'static Validator),
}

#[expect(clippy::missing_errors_doc, reason = "the generated methods document them")]
impl Root {
    #[inline]
    fn validator(self) -> &'static Validator {
        match self {
            Self::Input(tool) => tool.input(),
            Self::Output(tool) => tool.output().expect("only such a tool has this type"),
            Self::Schema(validator) => validator,
        }
    }

    /// Checks and reads text.
    #[inline]
    pub fn read_json<T: Shape>(self, text: &[u8]) -> Result<T, Violations> {
        let (program, roots) = self.validator().program();
        from_text(program, roots, self.text(text))
    }

    #[inline]
    fn text(self, text: &[u8]) -> &[u8] {
        if let Self::Input(_) = self { arguments_text(text) } else { text }
    }

    /// Checks and reads text, which is repaired if need be.
    pub fn read_json_repaired<T>(
        self,
        text: &[u8],
        repairs: Repairs,
        read: fn(&[u8]) -> Result<T, Violations>,
    ) -> Result<(T, Changes), Violations> {
        self.validator().read_repaired(self.text(text), repairs, read)
    }

    /// Checks and reads a value, which is repaired if need be.
    pub fn read_value_repaired<T: Shape>(
        self,
        instance: &Value,
        repairs: Repairs,
    ) -> Result<(T, Changes), Violations> {
        self.validator().read_value_repaired(instance, repairs, |it| self.read_value(it))
    }

    /// Checks and reads a value.
    #[inline]
    pub fn read_value<T: Shape>(self, instance: &Value) -> Result<T, Violations> {
        self.validator().validate(instance)?;
        from_valid(instance.into())
    }

    /// Checks and reads the `arguments` of a call.
    #[inline]
    pub fn read_arguments<T: Shape>(
        self,
        arguments: Option<&Map<String, Value>>,
    ) -> Result<T, Violations> {
        self.validator().check_arguments(arguments)?;
        from_valid(arguments.unwrap_or(&Map::new()).into())
    }

    /// Checks and reads what `deserializer` holds.
    pub fn deserialize<'de, T: Shape, D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<T, D::Error> {
        self.read_value(&Value::deserialize(deserializer)?).map_err(|report| refusal(&report))
    }

    /// Checks the JSON that `value` serializes as.
    pub fn validate(self, value: &impl Serialize) -> Result<(), Violations> {
        match serde_json::to_value(value) {
            Ok(instance) => self.validator().validate(&instance),
            // No `Value` holds the widest integers, but text does.
            Err(_) => {
                self.validator().validate_json(&serde_json::to_vec(value).unwrap_or_default())
            }
        }
    }
}

/// The value of a `default`.
///
/// # Panics
/// Never in generated code: the build has checked that the default is valid and fits its type.
#[must_use]
pub fn constant<T: Shape>(json: &str) -> T {
    let value: Value = json.parse().expect("the build wrote this text");
    from_valid((&value).into()).expect("the build has checked this default")
}
