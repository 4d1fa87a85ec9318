//! Finds the type of each place in a schema.
//!
//! A struct or enum is known by the subschemas that shape it, so a definition has one type however it
//! is reached. Their bodies are filled in from a queue, which is what ends recursion.

use std::collections::{HashMap, VecDeque};

use toolgate_core::format::Formats;
use toolgate_core::number::Num;
use toolgate_core::program::Types;

use super::defaults::Candidate;
use super::model::{Body, Definition, Hint, Id, Type};
use super::names;
use super::ways::{Place, Schema, Way, allowing};
use crate::read::json::Node;
use crate::settings::Settings;

/// Deeper types would meet rustc's recursion limit, so there a place is a `Value`.
const MOST_LEVELS: usize = 40;
const MOST_DEFINITIONS: usize = 5000;

const OBJECT_KEYWORDS: &[&str] = &[
    "properties",
    "required",
    "additionalProperties",
    "patternProperties",
    "unevaluatedProperties",
];
const ARRAY_KEYWORDS: &[&str] = &["items", "prefixItems", "minItems", "maxItems"];
const VALUE_KEYWORDS: &[&str] = &["enum", "const"];
const OTHER_KEYWORDS: &[&str] = &["type", "minimum", "exclusiveMinimum", "format"];

/// Under these, dropping a null member anywhere below may change the verdict.
const WATCHFUL_KEYWORDS: &[&str] = &[
    "const",
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "enum",
    "if",
    "minProperties",
    "not",
    "patternProperties",
    "unevaluatedItems",
    "unevaluatedProperties",
    "uniqueItems",
];

/// What kind of definition some ways are to become.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Object,
    Tuple,
    Strings,
    /// An enum for values of these kinds, and for any other if it is open.
    Union {
        kinds: Types,
        is_open: bool,
    },
}

impl Form {
    fn keywords(self) -> &'static [&'static [&'static str]] {
        match self {
            Self::Object | Self::Union { kinds: Types::OBJECT, is_open: false } => {
                &[OBJECT_KEYWORDS]
            }
            Self::Tuple => &[ARRAY_KEYWORDS],
            Self::Strings => &[VALUE_KEYWORDS],
            Self::Union { .. } => {
                &[OBJECT_KEYWORDS, ARRAY_KEYWORDS, VALUE_KEYWORDS, OTHER_KEYWORDS]
            }
        }
    }
}

/// The parts of a way that shape its type, and bits for its kinds and for being sealed.
type Identity = (Vec<usize>, u8);

pub(super) struct Deriver<'a, 's> {
    pub schema: &'a Schema<'s>,
    /// The schema's text, which knows the order of its properties.
    pub written: Option<&'a Node>,
    pub settings: &'a Settings,
    pub definitions: &'a mut Vec<Definition>,
    /// The types in which null and absence must stay apart.
    pub watched: Vec<Type>,
    pub defaults: Vec<Candidate<'s>>,
    known: HashMap<(Form, Vec<Identity>), Id>,
    queue: VecDeque<(Id, Form, Vec<Way>, usize)>,
    /// The places of the lists and maps that are open within the current definition.
    open: Vec<Place>,
    level: usize,
}

impl<'a, 's> Deriver<'a, 's> {
    pub fn new(
        schema: &'a Schema<'s>,
        written: Option<&'a Node>,
        settings: &'a Settings,
        definitions: &'a mut Vec<Definition>,
    ) -> Self {
        Self {
            schema,
            written,
            settings,
            definitions,
            watched: Vec::new(),
            defaults: Vec::new(),
            known: HashMap::new(),
            queue: VecDeque::new(),
            open: Vec::new(),
            level: 0,
        }
    }

    /// Defines the type of the whole schema, and all that it is made of.
    pub fn root(&mut self, name: &str, is_tool: bool) -> Id {
        let hint = Hint { name: name.to_owned(), ..Hint::default() };
        let ways = self.schema.ways(&[vec![0]]);
        let id = match self.of_ways(&ways, &hint) {
            Type::Named(id) => id,
            // Arguments are a struct even if they have no properties yet.
            Type::Map(_)
                if is_tool && let Type::Named(id) = self.define(Form::Object, &ways, &hint) =>
            {
                id
            }
            inner => self.add(hint.clone(), None, Body::Newtype(inner)),
        };
        let doc = self.schema.shared(&ways, "description").and_then(|it| it.as_str());
        let root = &mut self.definitions[id];
        (root.hint, root.is_root, root.doc) = (hint, true, doc.map(str::to_owned));
        while let Some((id, form, ways, level)) = self.queue.pop_front() {
            self.level = level;
            let hint = self.definitions[id].hint.clone();
            self.definitions[id].body = match form {
                Form::Object => self.object(id, &ways, &hint),
                Form::Tuple => self.tuple(&ways[0], &hint),
                Form::Strings => Body::Enum(self.words(&ways)),
                Form::Union { kinds, is_open } => {
                    Body::Enum(self.union(&ways, kinds, is_open, &hint))
                }
            };
        }
        id
    }

    /// The type of the items of a list or the members of a map. It is `None` if there can be none.
    pub fn of_contents(&mut self, place: Place, hint: &Hint) -> Option<Type> {
        let ways = self.schema.ways(&place);
        if ways.is_empty() {
            return None;
        }
        // A list of itself has no name to recur by.
        if self.open.contains(&place) {
            return Some(Type::Any);
        }
        self.open.push(place);
        self.level += 1;
        let contents = self.of_ways(&ways, hint);
        self.level -= 1;
        self.open.pop();
        Some(contents)
    }

    pub fn of_ways(&mut self, ways: &[Way], hint: &Hint) -> Type {
        let all = ways.iter().map(|way| way.kinds).fold(Types::NONE, Types::or);
        if all == Types::NONE || self.level > MOST_LEVELS || !self.schema.spend(ways.len()) {
            return Type::Any;
        }
        let kinds = all.without(Types::NULL);
        let mut present = Types::KINDS.into_iter().filter(|&kind| kinds.intersects(kind));
        let ty = match (present.next(), present.next()) {
            (None, _) => return Type::Null,
            _ if all == Types::ALL && !self.are_words(ways) => self.open_union(ways, hint),
            (Some(kind), None) => self.of_kind(&allowing(ways, kind), kind, hint),
            _ => self.define(Form::Union { kinds, is_open: false }, &allowing(ways, kinds), hint),
        };
        if ways.iter().any(|way| way.is_partial || self.schema.has_any(way, WATCHFUL_KEYWORDS)) {
            self.watched.push(ty.clone());
        }
        let holds_null = ty == Type::Any || all == Types::ALL && !self.are_words(ways);
        if all.contains(Types::NULL) && !holds_null { Type::Nullable(ty.into()) } else { ty }
    }

    /// For a place that allows every kind of value, though it may say what its objects are like.
    fn open_union(&mut self, ways: &[Way], hint: &Hint) -> Type {
        let is_shaped = |&(kind, keywords): &(Types, &[&str])| {
            allowing(ways, kind).iter().all(|way| self.schema.has_any(way, keywords))
        };
        let shaped = [(Types::OBJECT, &["properties"][..]), (Types::ARRAY, &ARRAY_KEYWORDS[..2])];
        match shaped.into_iter().filter(is_shaped).map(|(kind, _)| kind).reduce(Types::or) {
            Some(kinds) => self.define(Form::Union { kinds, is_open: true }, ways, hint),
            None => Type::Any,
        }
    }

    /// The type for the values of one `kind`, which all the `ways` allow.
    pub fn of_kind(&mut self, ways: &[Way], kind: Types, hint: &Hint) -> Type {
        match kind {
            Types::OBJECT => self.of_objects(ways, hint),
            Types::ARRAY => self.of_arrays(ways, hint),
            Types::STRING if self.are_words(ways) => self.define(Form::Strings, ways, hint),
            Types::STRING => Type::String,
            Types::NUMBER if ways.iter().any(|way| way.kinds.contains(Types::NUMBER)) => {
                Type::Float
            }
            Types::NUMBER => self.integer(ways),
            _ => Type::Bool,
        }
    }

    /// Whether every string that `ways` allow is listed.
    pub fn are_words(&self, ways: &[Way]) -> bool {
        let lists = ways.iter().filter(|way| way.kinds.contains(Types::STRING));
        let lists: Option<Vec<_>> = lists.map(|way| self.schema.strings(way)).collect();
        lists.is_some_and(|lists| lists.iter().any(|list| !list.is_empty()))
    }

    fn integer(&self, ways: &[Way]) -> Type {
        let number = |value: &serde_json::Value| value.as_number().map(Num::of);
        let bounds = |way, keyword| self.schema.each(way, keyword).filter_map(number);
        let is_unsigned = ways.iter().all(|way| {
            bounds(way, "minimum").any(|least| least > Num::Int(-1))
                || bounds(way, "exclusiveMinimum").any(|below| below >= Num::Int(-1))
                || (self.schema.listed(way))
                    .is_some_and(|list| list.iter().filter_map(number).all(|it| it >= Num::Int(0)))
        });
        let width = |way| {
            let formats = self.schema.each(way, "format").filter_map(|format| format.as_str());
            formats
                .filter(|name| {
                    self.settings.formats != Formats::Annotation && !self.is_custom(name)
                })
                .find_map(width_of)
        };
        let asserted =
            width(&ways[0]).filter(|&first| ways.iter().all(|way| width(way) == Some(first)));
        Type::Integer(asserted.unwrap_or(if is_unsigned { "u64" } else { "i64" }))
    }

    /// Whether one of the user's functions checks the format `name`.
    pub fn is_custom(&self, name: &str) -> bool {
        self.settings.custom.iter().any(|format| format.name == name)
    }

    /// The definition of this `form` for `ways`, which is queued if it is new.
    pub fn define(&mut self, form: Form, ways: &[Way], hint: &Hint) -> Type {
        let identity = |way: &Way| {
            let mut parts = self.shaping(way, form);
            parts.sort_unstable();
            let is_union = matches!(form, Form::Union { .. });
            let kinds =
                (0..).zip(Types::KINDS).filter(|&(_, kind)| is_union && way.kinds.contains(kind));
            let bits =
                kinds.filter(|&(_, kind)| kind != Types::NULL).map(|(bit, _)| 1 << bit).sum::<u8>();
            (parts, bits | u8::from(self.is_sealed(way)) << 7)
        };
        let mut identities: Vec<_> = ways.iter().map(identity).collect();
        identities.sort_unstable();
        identities.dedup();
        let key = (form, identities);
        if let Some(&id) = self.known.get(&key) {
            return Type::Named(id);
        }
        if self.known.len() >= MOST_DEFINITIONS {
            return Type::Any;
        }
        let owners = self.owners(ways, form);
        let doc = owners.iter().find_map(|&id| self.schema.text(id, "description"));
        let id = self.add(self.named(&owners, hint), doc, Body::Newtype(Type::Any));
        self.known.insert(key, id);
        self.queue.push_back((id, form, ways.to_vec(), self.level + 1));
        Type::Named(id)
    }

    fn add(&mut self, hint: Hint, doc: Option<&str>, body: Body) -> Id {
        let doc = doc.map(str::to_owned);
        self.definitions.push(Definition { hint, doc, body, is_root: false, has_default: false });
        self.definitions.len() - 1
    }

    /// The parts of `way` that a definition of this `form` depends on.
    fn shaping(&self, way: &Way, form: Form) -> Vec<usize> {
        let shapes =
            |&id: &usize| form.keywords().iter().any(|list| self.schema.uses_any(id, list));
        way.ids().filter(shapes).collect()
    }

    /// The subschemas that lead to every shaping part, innermost first. They describe the type.
    pub fn owners(&self, ways: &[Way], form: Form) -> Vec<usize> {
        let mut lineages = ways.iter().flat_map(|way| {
            self.shaping(way, form).into_iter().map(|id| way.lineage(id).collect::<Vec<_>>())
        });
        let mut owners = lineages.next().unwrap_or_default();
        lineages.for_each(|lineage| owners.retain(|id| lineage.contains(id)));
        owners
    }

    /// The name that `owners` give a type, or else `hint`.
    pub fn named(&self, owners: &[usize], hint: &Hint) -> Hint {
        const LONGEST_TITLE: usize = 32;
        let defined = owners.iter().filter_map(|&id| self.schema.document.definition_name(id));
        let defined = defined.filter(|name| !names::is_serial(name));
        let titles = owners.iter().filter_map(|&id| self.schema.text(id, "title"));
        let titles = titles.filter(|title| title.len() <= LONGEST_TITLE && title.is_ascii());
        // The root, or a union that this is one branch of, has that name already.
        let is_own = |(name, _): &(String, bool)| *name != hint.parent;
        let is_below_root = !owners.contains(&0);
        let mut names = (defined.map(|name| (names::pascal(name), true)))
            .chain(titles.filter(|_| is_below_root).map(|title| (names::pascal(title), false)));
        match names.find(is_own) {
            Some((name, is_definition)) => {
                Hint { name, parent: hint.parent.clone(), is_definition }
            }
            None => hint.clone(),
        }
    }
}

fn width_of(format: &str) -> Option<&'static str> {
    const WIDTHS: [&str; 10] =
        ["i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128"];
    let (sign, bits) = format.split_once("int")?;
    let sign = if sign.is_empty() { "i" } else { sign };
    let bits = if bits.is_empty() { "64" } else { bits };
    WIDTHS.into_iter().find(|width| width.split_at(1) == (sign, bits))
}
