//! Repair, and the misspellings that an open schema lets by.

use std::borrow::Cow;

use serde_json::Value;
use toolgate_core::limit::MAX_DEPTH;
use toolgate_core::repair::Repairer;
use toolgate_core::report::strays::{self, Sought};

use crate::{Changes, Repairs, Validator, Violations};

impl Validator {
    /// Turns `instance` into the one valid instance that it stands for, and says what it changed.
    ///
    /// A valid instance is never changed, and costs only its verdict.
    ///
    /// ```
    /// use toolgate::{Repairs, serde_json::json};
    ///
    /// toolgate::validated_tool! {
    ///     static PAGE = { "name": "page", "inputSchema": { "properties": { "n": { "type": "integer" } } } };
    /// }
    /// let mut call = json!({ "n": "5" });
    /// let changes = PAGE.input().repair(&mut call, Repairs::ALL)?;
    /// assert_eq!(call, json!({ "n": 5 }));
    /// assert_eq!(changes.to_string(), "/n: read the JSON in a string");
    /// # Ok::<(), toolgate::Violations>(())
    /// ```
    ///
    /// # Errors
    /// If it has no such reading, or several, or something would be lost. `instance` is then as it
    /// was, and the report is that of [`validate`](Self::validate).
    #[inline]
    pub fn repair(&self, instance: &mut Value, repairs: Repairs) -> Result<Changes, Violations> {
        if self.is_valid(instance) {
            return Ok(Changes::default());
        }
        self.with_repairer(repairs, false, |repairer| repairer.value(instance, false))
    }

    /// [`repair`](Self::repair), where [`misspellings`](Self::misspellings) are faults too. Those of
    /// letter case and separators are renamed, and the others refused.
    ///
    /// # Errors
    /// With the violations and the misspellings of `instance`, which is then as it was.
    pub fn repair_strictly(
        &self,
        instance: &mut Value,
        repairs: Repairs,
    ) -> Result<Changes, Violations> {
        let is_valid = self.is_valid(instance);
        self.with_repairer(repairs, true, |repairer| repairer.value(instance, is_valid))
    }

    /// [`repair`](Self::repair) for JSON text. Valid text comes back as it is. Repaired text is on
    /// one line, and keeps the order of its keys and the spelling of every value that was not changed.
    ///
    /// # Errors
    /// With the report of [`validate_json`](Self::validate_json).
    pub fn repair_json<'t>(
        &self,
        text: &'t [u8],
        repairs: Repairs,
    ) -> Result<(Cow<'t, [u8]>, Changes), Violations> {
        self.with_repairer(repairs, false, |repairer| repairer.text(text))
    }

    /// [`repair_strictly`](Self::repair_strictly) for JSON text, which may not repeat a key.
    ///
    /// # Errors
    /// With the violations and the misspellings of `text`.
    pub fn repair_json_strictly<'t>(
        &self,
        text: &'t [u8],
        repairs: Repairs,
    ) -> Result<(Cow<'t, [u8]>, Changes), Violations> {
        self.with_repairer(repairs, true, |repairer| repairer.text(text))
    }

    /// Refuses an undeclared property, at any depth, that is a near miss of a declared and absent
    /// one, or a wrapper around the arguments. An open schema would let it by. This says nothing of
    /// whether `instance` is valid.
    ///
    /// # Errors
    /// With a violation for each, whose keyword is `misspelling`.
    pub fn misspellings(&self, instance: &Value) -> Result<(), Violations> {
        let (program, roots) = self.program();
        strays::check(program, roots, instance.into(), Sought::Misspellings)
    }

    /// Refuses an undeclared property that a parser which ignores letter case would read as a
    /// declared one, whether or not that is there too.
    ///
    /// # Errors
    /// With a violation for each, or for a limit.
    #[doc(hidden)]
    pub fn case_variants(&self, instance: &Value) -> Result<(), Violations> {
        let (program, roots) = self.program();
        strays::check(program, roots, instance.into(), Sought::CaseVariants)
    }

    /// [`case_variants`](Self::case_variants) for JSON text. The usual call is read once, and not parsed.
    ///
    /// # Errors
    /// Also if `text` is malformed, and perhaps if it repeats a key.
    #[doc(hidden)]
    pub fn case_variants_json(&self, text: &[u8]) -> Result<(), Violations> {
        let (program, roots) = self.program();
        strays::check_case_in_text(program, roots, text)
    }

    /// What `read` makes of `text`, which is repaired if `read` refuses it as it is.
    pub(crate) fn read_repaired<T, E: From<Violations>>(
        &self,
        text: &[u8],
        repairs: Repairs,
        read: impl Fn(&[u8]) -> Result<T, E>,
    ) -> Result<(T, Changes), E> {
        if let Ok(read) = read(text) {
            return Ok((read, Changes::default()));
        }
        let (text, changes) = self.repair_json(text, repairs)?;
        Ok((read(&text)?, changes))
    }

    /// The same for a value, of which only a copy is repaired.
    pub(crate) fn read_value_repaired<T, E: From<Violations>>(
        &self,
        instance: &Value,
        repairs: Repairs,
        read: impl Fn(&Value) -> Result<T, E>,
    ) -> Result<(T, Changes), E> {
        match read(instance) {
            Ok(read) => Ok((read, Changes::default())),
            Err(error) if nests_too_deeply(instance, 0) => Err(error),
            Err(_) => {
                let mut copy = instance.clone();
                let changes = self.repair(&mut copy, repairs)?;
                Ok((read(&copy)?, changes))
            }
        }
    }

    fn with_repairer<T>(
        &self,
        repairs: Repairs,
        is_strict: bool,
        job: impl FnOnce(Repairer<'_>) -> T,
    ) -> T {
        let ((program, roots), is_valid) = (self.program(), &|value: &Value| self.is_valid(value));
        job(Repairer { program, roots, is_valid, repairs, is_strict })
    }
}

/// Whether copying `value` could use up the stack. No parsed text is that deep.
fn nests_too_deeply(value: &Value, depth: u32) -> bool {
    let is_too_deep = |child| depth == MAX_DEPTH || nests_too_deeply(child, depth + 1);
    match value {
        Value::Array(items) => items.iter().any(is_too_deep),
        Value::Object(members) => members.values().any(is_too_deep),
        _ => false,
    }
}
