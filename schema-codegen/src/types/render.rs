//! Writes definitions as Rust source.
//!
//! Text from a schema reaches it only through `names`, through `docs`, and as string literals.

use std::collections::HashMap;
use std::fmt::Write;

use super::docs;
use super::model::{Body, Case, Definition, Field, Id, Presence, Type, Union};
use super::names::{self, Scope};

/// Appends a line to a string.
macro_rules! put {
    ($out:expr, $($arguments:tt)*) => {
        _ = writeln!($out, $($arguments)*)
    };
}
pub(super) use put;

pub(super) struct Renderer<'a> {
    pub definitions: &'a [Definition],
    pub names: HashMap<Id, String>,
    pub out: String,
    /// An expression for each method or import, so that none counts as unused.
    pub uses: Vec<String>,
}

impl Renderer<'_> {
    pub fn spell(&self, ty: &Type) -> String {
        match ty {
            Type::Any => "Value".to_owned(),
            Type::Null => "()".to_owned(),
            Type::Bool => "bool".to_owned(),
            Type::Integer(width) => (*width).to_owned(),
            Type::Float => "f64".to_owned(),
            Type::String => "String".to_owned(),
            Type::Named(id) => self.names[id].clone(),
            Type::Boxed(id) => format!("Box<{}>", self.names[id]),
            Type::Nullable(inner) => format!("Option<{}>", self.spell(inner)),
            Type::List(item) => format!("Vec<{}>", self.spell(item)),
            Type::Map(member) if **member == Type::Any => "Map<String, Value>".to_owned(),
            Type::Map(member) => format!("BTreeMap<String, {}>", self.spell(member)),
        }
    }

    pub fn definition(&mut self, id: Id) {
        let Definition { doc, body, has_default, .. } = &self.definitions[id];
        let name = self.names[&id].clone();
        let (noun, more) = match body {
            Body::Enum(union) if union.variants.is_empty() => {
                ("One of a list of strings.", ", Copy, Eq, Hash")
            }
            Body::Enum(_) => ("A value of one of several shapes.", ""),
            Body::Object { .. } => ("An object.", ""),
            Body::Tuple { .. } => ("An array whose items each have their own place.", ""),
            Body::Newtype(_) => ("A valid instance.", ""),
        };
        self.out.push('\n');
        docs::write(
            &mut self.out,
            "",
            doc.as_deref().filter(|it| docs::says_something(it)).unwrap_or(noun),
        );
        let more = if *has_default { ", Default" } else { more };
        put!(self.out, "#[derive(Debug, Clone, PartialEq{more})]");
        match body {
            Body::Object { fields, tag, extra } => {
                self.object(&name, fields, tag.as_ref(), extra.as_ref());
            }
            Body::Tuple { places, required, rest } => {
                self.tuple(&name, places, *required, rest.as_ref());
            }
            Body::Enum(union) => self.union(&name, union),
            Body::Newtype(inner) => {
                let inner = self.spell(inner);
                put!(self.out, "pub struct {name}(pub {inner});\n\ntyped_newtype!({name});");
            }
        }
    }

    fn documented(&mut self, doc: Option<&str>, otherwise: impl FnOnce() -> String) {
        let doc = doc.filter(|it| docs::says_something(it)).map_or_else(otherwise, str::to_owned);
        docs::write(&mut self.out, "    ", &doc);
    }

    fn object(
        &mut self,
        name: &str,
        fields: &[Field],
        tag: Option<&(String, String)>,
        extra: Option<&Type>,
    ) {
        let mut scope = Scope::default();
        let wish = |field: &Field| {
            let wish = names::snake(&field.key);
            let is_exact = wish == field.key;
            (wish, is_exact)
        };
        let idents = scope.take_all(&fields.iter().map(wish).collect::<Vec<_>>());
        let idents: Vec<_> = idents.into_iter().map(names::escaped).collect();
        let extra = extra.map(|ty| {
            (scope.take("extra", "undeclared"), self.spell(&Type::Map(ty.clone().into())))
        });

        let mut listing = String::new();
        put!(self.out, "pub struct {name} {{");
        for (field, ident) in fields.iter().zip(&idents) {
            self.documented(field.doc.as_deref(), || {
                format!("The property {}.", docs::quoted(&field.key))
            });
            let (ty, presence) = match (self.spell(&field.ty), field.presence) {
                (ty, Presence::Required) => (ty, "required"),
                (ty, Presence::Optional) => (format!("Option<{ty}>"), "optional"),
                (ty, Presence::Nullish) => (ty, "nullish"),
            };
            put!(self.out, "    pub {ident}: {ty},");
            put!(listing, "    {ident}: {presence} {:?},", field.key);
        }
        if let Some((ident, ty)) = &extra {
            put!(
                self.out,
                "    /// The members that the schema does not declare.\n    pub {ident}: {ty},"
            );
            put!(listing, "    ..{ident}");
        }
        put!(self.out, "}}");
        self.methods(name, fields, &idents, extra.as_ref());
        let tag = tag.map(|(key, value)| format!(" [{key:?} = {value:?}]")).unwrap_or_default();
        put!(self.out, "\ntyped_object!({name}{tag} {{\n{listing}}});");
    }

    fn tuple(&mut self, name: &str, places: &[Type], required: usize, rest: Option<&Type>) {
        let (mut types, mut listing) = (Vec::new(), String::new());
        for (index, ty) in places.iter().map(|ty| self.spell(ty)).enumerate() {
            let presence = if index < required { "required" } else { "optional" };
            types.push(if index < required {
                format!("pub {ty}")
            } else {
                format!("pub Option<{ty}>")
            });
            _ = write!(listing, " item_{index}: {presence} {index},");
        }
        if let Some(rest) = rest {
            types.push(format!("pub Vec<{}>", self.spell(rest)));
            _ = write!(listing, " ..{}", places.len());
        }
        put!(
            self.out,
            "pub struct {name}({});\n\ntyped_tuple!({name} {{{listing} }});",
            types.join(", ")
        );
    }

    fn union(&mut self, name: &str, union: &Union) {
        let (idents, mut listing) = (variant_names(union), String::new());
        put!(self.out, "pub enum {name} {{");
        for ((word, doc), ident) in union.words.iter().zip(&idents) {
            self.documented(doc.as_deref(), || docs::quoted(word));
            put!(self.out, "    {ident},");
            put!(listing, "    {ident} = {word:?},");
        }
        if !union.variants.is_empty() {
            put!(listing, "    ;");
        }
        for (variant, ident) in union.variants.iter().zip(&idents[union.words.len()..]) {
            let (doc, case) = match &variant.case {
                Case::Is("ALL") => ("Any other value.".to_owned(), "is ALL".to_owned()),
                Case::Is(kind) => {
                    (format!("A JSON {}.", kind.to_lowercase()), format!("is {kind}"))
                }
                Case::Has(key) => {
                    (format!("An object that has {}.", docs::quoted(key)), format!("has {key:?}"))
                }
                Case::Tagged(values) => {
                    let listed: Vec<_> = values.iter().map(|value| docs::quoted(value)).collect();
                    let tag = docs::quoted(union.tag.as_deref().unwrap_or_default());
                    (
                        format!("An object whose {tag} is {}.", listed.join(" or ")),
                        format!("tagged {values:?}"),
                    )
                }
            };
            self.documented(None, || doc);
            let ty = self.spell(&variant.ty);
            put!(self.out, "    {ident}({ty}),");
            put!(listing, "    {ident} if {case},");
        }
        let tag = union.tag.as_ref().map(|key| format!(" [{key:?}]")).unwrap_or_default();
        let form = if union.variants.is_empty() { "strings" } else { "enum" };
        put!(self.out, "}}\n\ntyped_{form}!({name}{tag} {{\n{listing}}});");
    }
}

/// The names of the words, and then of the other variants.
pub(super) fn variant_names(union: &Union) -> Vec<String> {
    let words = union.words.iter().map(|(word, _)| (names::pascal(word), true));
    let others = union.variants.iter().map(|variant| (variant.name.clone(), false));
    let mut wishes: Vec<_> = words.chain(others).collect();
    wishes.iter_mut().filter(|(name, _)| name == "Self").for_each(|(name, _)| name.push('_'));
    Scope::without(["ALL"]).take_all(&wishes)
}
