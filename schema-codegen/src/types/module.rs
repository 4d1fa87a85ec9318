//! The module of each tool or bare schema.

use std::collections::HashMap;
use std::fmt::Write;

use syn::ext::IdentExt;
use toolgate_admission::Resolved;

use super::derive::Deriver;
use super::model::{Definition, Id};
use super::names::{self, Scope};
use super::render::{Renderer, put};
use super::ways::Schema;
use super::{docs, settle};
use crate::emit::Item;
use crate::read::json::Node;
use crate::read::syntax::TrailingCommas;
use crate::read::tool::fields;

/// What a module must not be called, since it would hide a crate from the code around it.
const RESERVED: [&str; 7] =
    ["alloc", "core", "generated_catalog", "serde", "serde_json", "std", "toolgate"];

pub(super) struct Module {
    pub name: String,
    /// The comment on the module.
    pub doc: String,
    pub body: String,
    /// The arguments of `typed_root!` for each schema.
    pub roots: Vec<String>,
}

/// The modules of `items`. For each that is a bare schema, `bare` has the name of its type.
pub(super) fn all(items: &[Item], bare: &[Option<String>]) -> Vec<Module> {
    let (mut scope, mut definitions) = (Scope::without(RESERVED), Vec::new());
    let derive = |(item, bare): (_, &Option<String>)| {
        Module::derive(item, bare.as_deref(), &mut scope, &mut definitions)
    };
    let (mut modules, roots): (Vec<_>, Vec<_>) = items.iter().zip(bare).map(derive).unzip();
    settle::settle(&mut definitions, &roots);
    let mut paths = HashMap::new();
    for (module, roots) in modules.iter_mut().zip(&roots) {
        let used = settle::reachable(&mut definitions, roots);
        module.write(&definitions, &used, &mut paths);
    }
    modules
}

impl Module {
    /// Adds the types of `item` to `definitions`. Gives a module with no body yet, and its roots.
    fn derive(
        item: &Item,
        bare: Option<&str>,
        scope: &mut Scope,
        definitions: &mut Vec<Definition>,
    ) -> (Self, Vec<Id>) {
        let noun = if bare.is_some() { "schema" } else { "tool" };
        let wish = item.ident.unraw().to_string().to_lowercase();
        let fallback = format!("{wish}_{noun}");
        let name = scope.take(if names::is_keyword(&wish) { &fallback } else { &wish }, &fallback);
        let subject = format!("the {noun} {}", docs::quoted(&item.name));
        let parse = |text| Node::parse(text, TrailingCommas::Allowed).ok();

        let (mut ids, mut roots) = (Vec::new(), Vec::new());
        for (role, schema) in item.schemas() {
            let document = Resolved::of(&schema.value).expect("this schema has been admitted");
            let written = schema.span.clone().and_then(|span| parse(&item.text[span]));
            let (schema, variant) = (Schema::new(document), names::pascal(role));
            let root = bare.unwrap_or(&variant);
            let mut deriver = Deriver::new(&schema, written.as_ref(), &item.settings, definitions);
            let id = deriver.root(root, bare.is_none());
            deriver.settle_defaults();
            let part = match role {
                "input" => "The arguments",
                "output" => "The result",
                _ => "An instance",
            };
            definitions[id].doc.get_or_insert_with(|| format!("{part} of {subject}."));
            ids.push(id);
            let path = bare.map_or_else(|| format!("{name}::{root}"), str::to_owned);
            roots.push(format!("{path}, {variant}({})", item.ident));
        }

        let whole = bare.is_none().then(|| parse(&item.text)).flatten();
        let described = whole.as_ref().and_then(|it| fields(it).text("description"));
        let mut doc = String::new();
        docs::write(
            &mut doc,
            "",
            &format!("The types of {subject}.\n\n{}", described.unwrap_or_default()),
        );
        (Self { name, doc, body: String::new(), roots }, ids)
    }

    /// Writes the `used` definitions, or imports those that earlier modules have at their `paths`.
    fn write(&mut self, definitions: &[Definition], used: &[Id], paths: &mut HashMap<Id, String>) {
        let names = names::of_definitions(definitions, used);
        let mut renderer = Renderer { definitions, names, out: String::new(), uses: Vec::new() };
        for id in used {
            let name = &renderer.names[id];
            if let Some(path) = paths.get(id) {
                let is_renamed = path.rsplit("::").next() != Some(name);
                let alias = if is_renamed { format!(" as {name}") } else { String::new() };
                put!(self.body, "pub use super::{path}{alias};");
                renderer.uses.push(format!("None::<&{name}>"));
            } else {
                paths.insert(*id, format!("{}::{name}", self.name));
                renderer.definition(*id);
            }
        }
        self.body += &renderer.out;
        if !renderer.uses.is_empty() {
            put!(
                self.body,
                "\n// A program may use any of these without being warned of the rest."
            );
            put!(self.body, "const _: () = {{");
            for expression in renderer.uses {
                put!(self.body, "    let _ = {expression};");
            }
            put!(self.body, "}};");
        }
    }
}
