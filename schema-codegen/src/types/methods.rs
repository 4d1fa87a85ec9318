//! Writes a struct's constructor, and a method for each field that has a default.

use std::fmt::Write;

use serde_json::Value;
use toolgate_core::number::Num;

use super::docs;
use super::model::{Body, Field, Presence, Type};
use super::names::Scope;
use super::render::{Renderer, put, variant_names};

/// What a method must not be called, since it would hide or clash with another.
const TAKEN: [&str; 16] = [
    "clone",
    "clone_from",
    "default",
    "deserialize",
    "eq",
    "fmt",
    "from",
    "from_json",
    "from_json_repaired",
    "from_value",
    "from_value_repaired",
    "into",
    "ne",
    "new",
    "serialize",
    "validate",
];

impl Renderer<'_> {
    pub fn methods(
        &mut self,
        name: &str,
        fields: &[Field],
        idents: &[String],
        extra: Option<&(String, String)>,
    ) {
        let mut methods = Vec::new();
        if fields.iter().any(|field| field.presence == Presence::Required) {
            methods.push(self.constructor(fields, idents, extra));
            self.uses.push(use_of_constructor(name, fields, idents));
        }
        let mut scope = Scope::without(TAKEN);
        for (field, ident) in fields.iter().zip(idents) {
            let Some(default) = &field.default else { continue };
            let method =
                scope.take(ident, &format!("{}_or_default", ident.trim_start_matches("r#")));
            let (result, body) = self.accessor(field, ident, default);
            let (mut text, shown) = (String::new(), sorted(default).to_string());
            let shown = if shown.len() <= 60 {
                format!(", {}", docs::quoted(&shown))
            } else {
                String::new()
            };
            docs::write(
                &mut text,
                "    ",
                &format!("What was sent as `{ident}`, or else its default{shown}."),
            );
            put!(
                text,
                "    #[must_use]\n    pub fn {method}(&self) -> {result} {{\n        {body}\n    }}"
            );
            methods.push(text);
            self.uses.push(format!("{name}::{method}"));
        }
        if !methods.is_empty() {
            put!(self.out, "\nimpl {name} {{\n{}}}", methods.join("\n"));
        }
    }

    fn constructor(
        &self,
        fields: &[Field],
        idents: &[String],
        extra: Option<&(String, String)>,
    ) -> String {
        let (mut parameters, mut values) = (Vec::new(), String::new());
        for (field, ident) in fields.iter().zip(idents) {
            let value = match (field.presence, &field.ty) {
                (Presence::Required, Type::String) => {
                    parameters.push(format!("{ident}: impl Into<String>"));
                    format!(": {ident}.into()")
                }
                (Presence::Required, ty) => {
                    parameters.push(format!("{ident}: {}", self.spell(ty)));
                    String::new()
                }
                _ => ": None".to_owned(),
            };
            put!(values, "            {ident}{value},");
        }
        if let Some((ident, ty)) = extra {
            put!(values, "            {ident}: {}::new(),", ty.split('<').next().unwrap_or(ty));
        }
        format!(
            "    /// A value with only what is required.\n    #[must_use]\n    \
             pub fn new({}) -> Self {{\n        Self {{\n{values}        }}\n    }}\n",
            parameters.join(", "),
        )
    }

    /// The result type and the body of the method for a field's `default`.
    fn accessor(&self, field: &Field, ident: &str, default: &Value) -> (String, String) {
        let (inner, is_nullable) = match &field.ty {
            Type::Nullable(inner) => (&**inner, true),
            ty => (ty, false),
        };
        let (is_copy, borrowed, view) = match inner {
            Type::String => (false, "&str".to_owned(), "as_deref"),
            Type::List(item) => (false, format!("&[{}]", self.spell(item)), "as_deref"),
            Type::Boxed(id) => (false, format!("&{}", self.names[id]), "as_deref"),
            ty if self.is_copy(ty) => (true, self.spell(ty), ""),
            ty => (false, format!("&{}", self.spell(ty)), "as_ref"),
        };
        let result = if is_nullable { format!("Option<{borrowed}>") } else { borrowed };
        if field.presence == Presence::Nullish {
            return (
                result,
                if is_copy { format!("self.{ident}") } else { format!("self.{ident}.{view}()") },
            );
        }
        let mut body = String::new();
        let value = if is_nullable && default.is_null() {
            "None".to_owned()
        } else {
            let value = self.literal(inner, default).unwrap_or_else(|| {
                let (ty, json) = (self.spell(inner), sorted(default).to_string());
                _ = write!(body, "static DEFAULT: LazyLock<{ty}> = LazyLock::new(|| constant({json:?}));\n        ");
                "&DEFAULT".to_owned()
            });
            if is_nullable { format!("Some({value})") } else { value }
        };
        _ = match (is_copy, is_nullable) {
            (true, _) => write!(body, "self.{ident}.unwrap_or({value})"),
            (false, false) => write!(body, "self.{ident}.{view}().unwrap_or({value})"),
            (false, true) => write!(body, "self.{ident}.as_ref().map_or({value}, Option::{view})"),
        };
        (result, body)
    }

    fn is_copy(&self, ty: &Type) -> bool {
        match ty {
            Type::Named(id) => {
                matches!(&self.definitions[*id].body, Body::Enum(it) if it.variants.is_empty())
            }
            _ => matches!(ty, Type::Null | Type::Bool | Type::Integer(_) | Type::Float),
        }
    }

    /// An expression for `value`, if it needs nothing built at run time.
    fn literal(&self, ty: &Type, value: &Value) -> Option<String> {
        Some(match (ty, value) {
            (Type::Null, _) => "()".to_owned(),
            (Type::Bool, _) => value.to_string(),
            (Type::Integer(_), Value::Number(number)) => Num::of(number).to_string(),
            (Type::Float, _) => format!("{:?}", value.as_f64()?),
            (Type::String, Value::String(text)) => format!("{text:?}"),
            (Type::List(_), Value::Array(items)) if items.is_empty() => "&[]".to_owned(),
            (Type::Named(id), Value::String(text)) if self.is_copy(ty) => {
                let Body::Enum(union) = &self.definitions[*id].body else { return None };
                let position = union.words.iter().position(|(word, _)| word == text)?;
                format!("{}::{}", self.names[id], variant_names(union)[position])
            }
            _ => return None,
        })
    }
}

/// An expression that mentions the constructor, which cannot be named without its argument types.
fn use_of_constructor(name: &str, fields: &[Field], idents: &[String]) -> String {
    let required =
        fields.iter().zip(idents).filter(|(field, _)| field.presence == Presence::Required);
    let argument = |(field, ident): (&Field, _)| {
        if field.ty == Type::String { "\"\"" } else { String::as_str(ident) }
    };
    let arguments: Vec<_> = required.map(argument).collect();
    let parameters: Vec<_> = arguments.iter().copied().filter(|it| !it.starts_with('"')).collect();
    format!("|{}| {name}::new({})", parameters.join(", "), arguments.join(", "))
}

/// `value` in the one order that does not depend on `serde_json`'s features.
fn sorted(value: &Value) -> Value {
    let mut value = value.clone();
    value.sort_all_objects();
    value
}
