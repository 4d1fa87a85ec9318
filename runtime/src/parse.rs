//! Reading valid instances into the user's own `serde` types.

use serde_core::de::DeserializeOwned;
use serde_json::Value;
use toolgate_core::decode::{deserialize, deserialize_text};

use crate::tool::arguments_text;
use crate::{Changes, Repairs, Tool, Validator, Violations};

impl Validator {
    /// Checks JSON text and then deserializes it. `5.0` and `1e2` are integers, as the schema holds.
    ///
    /// ```
    /// toolgate::validated_tool! {
    ///     static ROLL = { "name": "roll", "inputSchema": { "additionalProperties": { "type": "integer" } } };
    /// }
    /// type Dice = std::collections::HashMap<String, u8>;
    ///
    /// assert_eq!(ROLL.input().parse::<Dice>(br#"{"d6": 2.0}"#)?["d6"], 2);
    /// let report = ROLL.input().parse::<Dice>(br#"{"d6": 300}"#).unwrap_err();
    /// assert_eq!(report.to_string(), "/d6: must be an integer from 0 to 255");
    /// # Ok::<(), toolgate::Violations>(())
    /// ```
    ///
    /// # Errors
    /// With the report of [`validate_json`](Self::validate_json), or one that says where a valid
    /// instance does not fit `T`. Neither holds a value of the instance.
    pub fn parse<T: DeserializeOwned>(&self, text: &[u8]) -> Result<T, Violations> {
        self.validate_json(text)?;
        deserialize_text(text)
    }

    /// [`parse`](Self::parse), for a value.
    ///
    /// # Errors
    /// If `instance` is invalid, or does not fit `T`.
    pub fn parse_value<T: DeserializeOwned>(&self, instance: &Value) -> Result<T, Violations> {
        self.validate(instance)?;
        deserialize(instance)
    }

    /// [`parse`](Self::parse), after a [repair](Self::repair) if one is needed.
    ///
    /// # Errors
    /// If `text` is invalid and cannot be repaired, or does not fit `T`.
    pub fn parse_repaired<T: DeserializeOwned>(
        &self,
        text: &[u8],
        repairs: Repairs,
    ) -> Result<(T, Changes), Violations> {
        self.read_repaired(text, repairs, |text| self.parse(text))
    }

    /// [`parse_repaired`](Self::parse_repaired), for a value.
    ///
    /// # Errors
    /// If `instance` is invalid and cannot be repaired, or does not fit `T`.
    pub fn parse_value_repaired<T: DeserializeOwned>(
        &self,
        instance: &Value,
        repairs: Repairs,
    ) -> Result<(T, Changes), Violations> {
        self.read_value_repaired(instance, repairs, |instance| self.parse_value(instance))
    }
}

impl Tool {
    /// [`Validator::parse`] for the arguments of a call. Empty text counts as `{}`.
    ///
    /// # Errors
    /// If the arguments are invalid, or do not fit `T`.
    pub fn parse<T: DeserializeOwned>(&self, arguments: &[u8]) -> Result<T, Violations> {
        self.input().parse(arguments_text(arguments))
    }

    /// [`Validator::parse_repaired`] for the arguments of a call. Empty text counts as `{}`.
    ///
    /// # Errors
    /// If the arguments are invalid and cannot be repaired, or do not fit `T`.
    pub fn parse_repaired<T: DeserializeOwned>(
        &self,
        arguments: &[u8],
        repairs: Repairs,
    ) -> Result<(T, Changes), Violations> {
        self.input().parse_repaired(arguments_text(arguments), repairs)
    }
}
