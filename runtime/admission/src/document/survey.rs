//! Walks a whole document: records its schema positions, and refuses the keywords that the policy
//! forbids wherever they stand, annotation and example data included.

use serde_json::Value;
use toolgate_core::printable::Printable;
use toolgate_core::refusal::{BuildError, Code};

use super::meta::is_standard_vocabulary;
use super::{Document, Position, PositionId, Step, sorted};
use crate::bounds::{MAX_SUBSCHEMAS, too_many_subschemas};
use crate::dialect::Dialect;
use crate::keyword::Holds;

impl<'s> Document<'s> {
    pub(super) fn survey(&mut self, root: &'s Value, dialect: Dialect) -> Result<(), BuildError> {
        Survey { document: self, dialect, path: Vec::new() }.schema(root, None)
    }
}

struct Survey<'d, 's> {
    document: &'d mut Document<'s>,
    dialect: Dialect,
    path: Vec<Step<'s>>,
}

impl<'s> Survey<'_, 's> {
    fn pointer(&self) -> String {
        let mut text = String::new();
        self.path.iter().for_each(|step| step.append_to(&mut text));
        text
    }

    fn at(
        &mut self,
        step: Step<'s>,
        visit: impl FnOnce(&mut Self) -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        self.path.push(step);
        visit(self)?;
        self.path.pop();
        Ok(())
    }

    /// Visits a place where a schema may stand. The meta-schema refuses whatever else is there.
    fn schema(
        &mut self,
        value: &'s Value,
        parent: Option<(PositionId, &'s str, Option<Step<'s>>)>,
    ) -> Result<(), BuildError> {
        if !value.is_object() && !value.is_boolean() {
            return self.data(value);
        }
        let id = self.document.positions.len();
        if id >= MAX_SUBSCHEMAS {
            return Err(too_many_subschemas(self.pointer()));
        }
        let position = Position {
            value,
            parent,
            resource: 0,
            reference: None,
            dynamic_reference: None,
            has_links: false,
        };
        self.document.positions.push(position);
        self.document.by_address.insert(std::ptr::from_ref(value).addr(), id);
        for (keyword, value) in value.as_object().into_iter().flat_map(sorted) {
            self.document.positions[id].has_links |= keyword.starts_with('$');
            self.at(Step::Name(keyword), |survey| survey.keyword(id, keyword, value))?;
        }
        Ok(())
    }

    fn keyword(
        &mut self,
        id: PositionId,
        keyword: &'s str,
        value: &'s Value,
    ) -> Result<(), BuildError> {
        self.check_anywhere(keyword, value)?;
        let below = |survey: &mut Self, step, value| {
            survey.at(step, |survey| survey.schema(value, Some((id, keyword, Some(step)))))
        };
        match (value, Holds::under(keyword, self.dialect)) {
            (Value::Array(items), Holds::Schemas) => items
                .iter()
                .enumerate()
                .try_for_each(|(index, item)| below(self, Step::Index(index), item)),
            (_, Holds::Schemas) => self.schema(value, Some((id, keyword, None))),
            (Value::Object(members), Holds::NamedSchemas) => {
                sorted(members).try_for_each(|(name, value)| below(self, Step::Name(name), value))
            }
            (Value::Object(members), Holds::NamedData) => {
                sorted(members).try_for_each(|(name, value)| {
                    self.at(Step::Name(name), |survey| survey.data(value))
                })
            }
            _ => self.data(value),
        }
    }

    fn data(&mut self, value: &'s Value) -> Result<(), BuildError> {
        match value {
            Value::Array(items) => items.iter().enumerate().try_for_each(|(index, item)| {
                self.at(Step::Index(index), |survey| survey.data(item))
            }),
            Value::Object(members) => sorted(members).try_for_each(|(name, value)| {
                self.at(Step::Name(name), |survey| {
                    survey.check_anywhere(name, value)?;
                    survey.check_in_data(name, value)?;
                    survey.data(value)
                })
            }),
            _ => Ok(()),
        }
    }

    fn check_anywhere(&self, keyword: &str, value: &Value) -> Result<(), BuildError> {
        let refuse = |code, message: String, help: &str| {
            Err(BuildError::new(code, self.pointer(), message, help))
        };
        match (keyword, value) {
            ("jsv-cast" | "x-jsv-cast", _) => refuse(
                Code::CastingKeyword,
                format!("`{keyword}` asks the validator to convert data or run a hook"),
                "remove it, and convert the value in the tool's handler",
            ),
            ("$schema", Value::String(uri)) => match Dialect::named(uri) {
                None => Err(Dialect::unsupported(uri, self.pointer())),
                Some(other) if other != self.dialect => refuse(
                    Code::MixedDialects,
                    format!("{} is named inside a {} document", other.name(), self.dialect.name()),
                    "remove this `$schema`, or give the root the same one",
                ),
                Some(_) => Ok(()),
            },
            ("$vocabulary", Value::Object(vocabularies)) => {
                match sorted(vocabularies)
                    .find(|&(uri, required)| required == true && !is_standard_vocabulary(uri))
                {
                    None => Ok(()),
                    Some((uri, _)) => refuse(
                        Code::UnsupportedVocabulary,
                        format!(
                            "the vocabulary {} is required, but is not a standard one",
                            Printable::quoted(uri)
                        ),
                        "remove it, or mark it optional with `false`",
                    ),
                }
            }
            _ => Ok(()),
        }
    }

    fn check_in_data(&self, name: &str, value: &Value) -> Result<(), BuildError> {
        if !matches!(name, "$id" | "$anchor" | "$dynamicAnchor") || !value.is_string() {
            return Ok(());
        }
        Err(BuildError::new(
            Code::MisplacedIdentifier,
            self.pointer(),
            format!(
                "`{name}` stands in data, where validators disagree on whether it identifies a schema"
            ),
            format!(
                "remove it or, if this is a schema, move it under `{}`",
                self.dialect.definitions()
            ),
        ))
    }
}
