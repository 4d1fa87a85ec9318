//! Which defaults are offered, and which of them make null the same as absence.

use std::collections::HashSet;

use serde_json::Value;
use toolgate_admission::Asserted;
use toolgate_core::format::Format;
use toolgate_core::number::Num;

use super::derive::Deriver;
use super::model::{Body, Id, Presence, Type};
use super::settle::reachable;

/// The `default` of a field, which has yet to be checked.
pub(super) struct Candidate<'s> {
    pub owner: Id,
    pub field: usize,
    pub value: &'s Value,
    /// The subschemas that it must satisfy.
    pub under: Vec<usize>,
}

impl Deriver<'_, '_> {
    pub fn settle_defaults(self) {
        let asked = self.defaults.iter().flat_map(|it| it.under.iter().map(|&id| (id, it.value)));
        // The build cannot run the user's functions, so it cannot vouch for a string under one.
        let custom = |name: &str| self.is_custom(name).then_some(Format::custom("", |_| false));
        let formats = Asserted::new(self.settings.formats, &custom);
        let verdicts = self.schema.document.accept(&asked.collect::<Vec<_>>(), formats);
        let mut verdicts = verdicts.unwrap_or_default().into_iter();

        let watched: Vec<_> = self.watched.iter().filter_map(Type::id).collect();
        let watched: HashSet<_> = reachable(self.definitions, &watched).into_iter().collect();

        for Candidate { owner, field, value, under } in self.defaults {
            let passed = verdicts.by_ref().take(under.len()).filter(|&is_valid| is_valid).count();
            let Body::Object { fields, .. } = &mut self.definitions[owner].body else { continue };
            let field = &mut fields[field];
            if passed == under.len() && fits(value, &field.ty) {
                field.default = Some(value.clone());
                if value.is_null()
                    && matches!(field.ty, Type::Nullable(_))
                    && !watched.contains(&owner)
                {
                    field.presence = Presence::Nullish;
                }
            }
        }
    }
}

/// Whether a valid `value` is sure to be held exactly.
fn fits(value: &Value, ty: &Type) -> bool {
    match (value, ty) {
        (_, Type::Nullable(inner)) => fits(value, inner),
        (Value::Number(number), Type::Integer(width)) if !number.is_f64() => {
            *width != "i64" || number.is_i64()
        }
        (Value::Number(number), Type::Float) if number.is_f64() => true,
        (Value::Number(number), _) => {
            (Num::Int(1 - (1 << 53))..Num::Int(1 << 53)).contains(&Num::of(number))
        }
        (Value::Array(items), _) => items.iter().all(|item| fits(item, &Type::Any)),
        (Value::Object(members), _) => members.values().all(|member| fits(member, &Type::Any)),
        _ => true,
    }
}
