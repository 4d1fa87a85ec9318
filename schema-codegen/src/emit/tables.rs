//! Writes a program's nodes as `static` data.
//!
//! Each struct is taken apart field by field, so that a new field or variant does not compile until
//! it is written out here.

use std::collections::HashMap;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use toolgate_core::format::Format;
use toolgate_core::pattern::Pattern;
use toolgate_core::program::{
    ArrayRule, Claim, Const, Contains, Dependency, Logic, Member, Node, NodeId, NumberCheck,
    ObjectRule, StringCheck, Table, Tagged, Types, Unevaluated, Values,
};

use super::literal::{hex, int, num};

pub(super) struct Tables<'a> {
    nodes: &'a [Node<'a>],
    /// The `static` for each shared part, by its address.
    names: HashMap<usize, Ident>,
    counts: HashMap<&'static str, usize>,
    statics: TokenStream,
}

/// The fields of a struct literal, leaving out those that equal the `base` that it ends with.
#[derive(Default)]
struct Fields {
    written: Vec<TokenStream>,
    has_gaps: bool,
}

impl Fields {
    fn add(&mut self, is_needed: bool, field: impl FnOnce() -> TokenStream) -> &mut Self {
        self.written.extend(is_needed.then(field));
        self.has_gaps |= !is_needed;
        self
    }

    fn bounds(&mut self, min: u64, max: u64) -> &mut Self {
        let (least, most) = (int(min), int(max));
        self.add(min > 0, || quote!(min: #least)).add(max < u64::MAX, || quote!(max: #most))
    }

    fn of(&self, name: &TokenStream) -> TokenStream {
        let (written, base) = (&self.written, self.has_gaps.then(|| quote!(..#name::ANY)));
        quote!(#name { #(#written,)* #base })
    }
}

impl<'a> Tables<'a> {
    pub fn new(nodes: &'a [Node<'a>]) -> Self {
        Self { nodes, names: HashMap::new(), counts: HashMap::new(), statics: TokenStream::new() }
    }

    /// `NODES`, and every `static` that it or the functions refer to.
    pub fn finish(mut self) -> TokenStream {
        let nodes: Vec<_> = self.nodes.iter().map(|node| self.node(node)).collect();
        let (count, statics) = (int(nodes.len()), self.statics);
        quote! {
            static NODES: [Node<'static>; #count] = [#(#nodes),*];
            #statics
        }
    }

    /// The name of the `static` that holds `part`, which `write` gives the type and value of.
    fn shared<T>(
        &mut self,
        prefix: &'static str,
        part: &T,
        write: impl FnOnce(&mut Self) -> (TokenStream, TokenStream),
    ) -> Ident {
        let address = std::ptr::from_ref(part).addr();
        if let Some(name) = self.names.get(&address) {
            return name.clone();
        }
        let count = self.counts.entry(prefix).or_default();
        *count += 1;
        let name = format_ident!("{prefix}{count}");
        let (type_name, value) = write(self);
        self.statics.extend(quote!(static #name: #type_name<'static> = #value;));
        self.names.insert(address, name.clone());
        name
    }

    fn node(&mut self, node: &Node<'a>) -> TokenStream {
        let Node { types: allowed, values, string, number, array, object, logic, simplified } =
            *node;
        let allowed = types(allowed);
        if *node == Node::of_type(node.types) {
            return quote!(Node::of_type(#allowed));
        }
        let values = values.map(|values| self.values(values));
        let simplified = simplified.map(id);
        let array = array.map(|rule| self.array(rule));
        let object = object.map(|rule| self.object(rule));
        Fields::default()
            .add(node.types != Types::ALL, || quote!(types: #allowed))
            .add(values.is_some(), || quote!(values: Some(&#values)))
            .add(!string.is_empty(), || {
                field("string", string.iter().map(|check| self.string_check(check)))
            })
            .add(!number.is_empty(), || field("number", number.iter().map(number_check)))
            .add(array.is_some(), || quote!(array: Some(&#array)))
            .add(object.is_some(), || quote!(object: Some(&#object)))
            .add(!logic.is_empty(), || {
                field("logic", logic.iter().map(|logic| keyword(logic, self)))
            })
            .add(simplified.is_some(), || quote!(simplified: Some(#simplified)))
            .of(&quote!(Node))
    }

    pub fn pattern(&mut self, pattern: &Pattern<'a>) -> Ident {
        self.shared("PATTERN", pattern, |_| {
            let (source, code) = (pattern.source, Literal::byte_string(pattern.code));
            (quote!(pattern::Pattern), quote!(pattern::Pattern { source: #source, code: #code }))
        })
    }

    pub fn values(&mut self, values: &Values<'a>) -> Ident {
        self.shared("VALUES", values, |_| {
            let Values { scope, is_const, listed, strings, others } = *values;
            let (scope, listed, strings) = (types(scope), slice(listed.iter().map(constant)), table(&strings, |position| int(position).into_token_stream()));
            let others = slice(others.iter().map(|&(digest, position)| {
                let (digest, position) = (hex(digest), int(position));
                quote!((#digest, #position))
            }));
            (quote!(Values), quote!(Values { scope: #scope, is_const: #is_const, listed: #listed, strings: #strings, others: #others }))
        })
    }

    fn string_check(&mut self, check: &StringCheck<'a>) -> TokenStream {
        let (variant, argument) = match *check {
            StringCheck::MinLength(least) => (quote!(MinLength), int(least).into_token_stream()),
            StringCheck::MaxLength(most) => (quote!(MaxLength), int(most).into_token_stream()),
            StringCheck::Pattern(pattern) => (quote!(Pattern), reference(self.pattern(pattern))),
            StringCheck::Format(known) => (quote!(Format), reference(format(known))),
        };
        quote!(StringCheck::#variant(#argument))
    }

    fn array(&mut self, rule: &ArrayRule<'a>) -> Ident {
        self.shared("ARRAY", rule, |_| {
            let ArrayRule { prefix, rest, is_draft7_tuple, min, max, unique, contains } = *rule;
            let contains = contains.map(|Contains { node, min, max }| {
                let (node, min, max) = (id(node), int(min), int(max));
                quote!(Contains { node: #node, min: #min, max: #max })
            });
            let value = Fields::default()
                .add(!prefix.is_empty(), || field("prefix", prefix.iter().copied().map(id)))
                .add(rest != NodeId::ANY, || id_field("rest", rest))
                .add(is_draft7_tuple, || quote!(is_draft7_tuple: true))
                .bounds(min, max)
                .add(unique, || quote!(unique: true))
                .add(contains.is_some(), || quote!(contains: Some(#contains)))
                .of(&quote!(ArrayRule));
            (quote!(ArrayRule), value)
        })
    }

    pub fn object(&mut self, rule: &ObjectRule<'a>) -> Ident {
        self.shared("OBJECT", rule, |tables| {
            let ObjectRule { members, required, patterns, additional, names, min, max } = *rule;
            let pattern = |&(pattern, node): &(&Pattern<'a>, NodeId)| {
                let (pattern, node) = (tables.pattern(pattern), id(node));
                quote!((&#pattern, #node))
            };
            let member_table = table(&members, member);
            let value = Fields::default()
                .add(!members.entries.is_empty(), || quote!(members: #member_table))
                .add(!required.is_empty(), || quote!(required: &[#(#required),*]))
                .add(!patterns.is_empty(), || field("patterns", patterns.iter().map(pattern)))
                .add(additional != NodeId::ANY, || id_field("additional", additional))
                .add(names != NodeId::ANY, || id_field("names", names))
                .bounds(min, max)
                .of(&quote!(ObjectRule));
            (quote!(ObjectRule), value)
        })
    }
}

fn reference(target: impl ToTokens) -> TokenStream {
    quote!(&#target)
}

fn slice(items: impl Iterator<Item = TokenStream>) -> TokenStream {
    quote!(&[#(#items),*])
}

fn field(name: &str, items: impl Iterator<Item = TokenStream>) -> TokenStream {
    let (name, items) = (format_ident!("{name}"), slice(items));
    quote!(#name: #items)
}

fn id_field(name: &str, node: NodeId) -> TokenStream {
    let (name, node) = (format_ident!("{name}"), id(node));
    quote!(#name: #node)
}

pub(super) fn id(node: NodeId) -> TokenStream {
    let (index, plain) = (int(node.index()), types(node.plain()));
    match node {
        NodeId::ANY => quote!(NodeId::ANY),
        NodeId::NEVER => quote!(NodeId::NEVER),
        _ if node.plain() == Types::NONE => quote!(NodeId::at(#index)),
        _ => quote!(NodeId::new(#index, #plain)),
    }
}

/// The path of the `static` that checks `format`.
pub(super) fn format(format: &Format) -> TokenStream {
    let name = format_ident!("{}", format.name.to_uppercase().replace('-', "_"));
    quote!(format::#name)
}

fn types(types: Types) -> TokenStream {
    if types == Types::ALL {
        return quote!(Types::ALL);
    }
    let mut names = types.names().map(|name| format_ident!("{}", name.to_uppercase()));
    names
        .next()
        .map_or_else(|| quote!(Types::NONE), |first| quote!(Types::#first #(.or(Types::#names))*))
}

fn table<T: Copy>(table: &Table<'_, T>, value: impl Fn(T) -> TokenStream) -> TokenStream {
    let entries = slice(table.entries.iter().map(|entry| {
        let (name, value) = (entry.name, value(entry.value));
        quote!(Entry::new(#name, #value))
    }));
    let slots = Literal::byte_string(table.slots);
    quote!(Table { entries: #entries, slots: #slots })
}

fn member(Member { node, required_bit }: Member) -> TokenStream {
    let (position, bit) = (int(required_bit.trailing_zeros()), hex(required_bit));
    match node.map(id) {
        Some(node) if required_bit == 0 => quote!(Member::optional(#node)),
        Some(node) => quote!(Member::required(#node, #position)),
        None => quote!(Member { node: None, required_bit: #bit }),
    }
}

fn constant(value: &Const<'_>) -> TokenStream {
    let (variant, argument) = match *value {
        Const::Null => return quote!(Const::Null),
        Const::Bool(flag) => (quote!(Bool), quote!(#flag)),
        Const::Number(number) => (quote!(Number), num(number)),
        Const::String(text) => (quote!(String), quote!(#text)),
        Const::Array(items) => (quote!(Array), slice(items.iter().map(constant))),
        Const::Object(members) => {
            let members = members.iter().map(|(name, value)| (name, constant(value)));
            (quote!(Object), slice(members.map(|(name, value)| quote!((#name, #value)))))
        }
    };
    quote!(Const::#variant(#argument))
}

fn number_check(check: &NumberCheck) -> TokenStream {
    let (variant, argument) = match *check {
        NumberCheck::Minimum(bound) => (quote!(Minimum), num(bound)),
        NumberCheck::ExclusiveMinimum(bound) => (quote!(ExclusiveMinimum), num(bound)),
        NumberCheck::Maximum(bound) => (quote!(Maximum), num(bound)),
        NumberCheck::ExclusiveMaximum(bound) => (quote!(ExclusiveMaximum), num(bound)),
        NumberCheck::MultipleOf(divisor) => (quote!(MultipleOf), num(divisor)),
        NumberCheck::Format(known) => (quote!(Format), reference(format(known))),
    };
    quote!(NumberCheck::#variant(#argument))
}

fn keyword<'a>(logic: &Logic<'a>, tables: &mut Tables<'a>) -> TokenStream {
    let ids = |nodes: &[NodeId]| vec![slice(nodes.iter().copied().map(id))];
    let (variant, arguments) = match *logic {
        Logic::Ref { node, location } => {
            let node = id(node);
            return quote!(Logic::Ref { node: #node, location: #location });
        }
        Logic::All(nodes) => (quote!(All), ids(nodes)),
        Logic::Any(nodes) => (quote!(Any), ids(nodes)),
        Logic::One(nodes) => (quote!(One), ids(nodes)),
        Logic::Not(node) => (quote!(Not), vec![id(node)]),
        Logic::If(condition, then, otherwise) => {
            (quote!(If), vec![id(condition), id(then), id(otherwise)])
        }
        Logic::Dependency(&Dependency { keyword, trigger, required, node }) => {
            let node = id(node);
            (
                quote!(Dependency),
                vec![
                    quote!(&Dependency { keyword: #keyword, trigger: #trigger, required: &[#(#required),*], node: #node }),
                ],
            )
        }
        Logic::UnevaluatedProperties(rule) => {
            (quote!(UnevaluatedProperties), vec![unevaluated(rule)])
        }
        Logic::UnevaluatedItems(rule) => (quote!(UnevaluatedItems), vec![unevaluated(rule)]),
        Logic::For(kinds, node) => (quote!(For), vec![types(kinds), id(node)]),
        Logic::Tagged(&Tagged { tag, values, cases, other, absent }) => {
            let (values, cases) = (tables.values(values), slice(cases.iter().copied().map(id)));
            let (other, absent) = (id(other), id(absent));
            let fields =
                quote!(tag: #tag, values: &#values, cases: #cases, other: #other, absent: #absent);
            (quote!(Tagged), vec![quote!(&Tagged { #fields })])
        }
        Logic::Guard(node) => (quote!(Guard), vec![id(node)]),
    };
    quote!(Logic::#variant(#(#arguments),*))
}

fn unevaluated(&Unevaluated { claims, rest }: &Unevaluated<'_>) -> TokenStream {
    let claims = slice(claims.iter().map(|&Claim { when, prefix, covers }| {
        let (when, prefix, covers) = (id(when), int(prefix), id(covers));
        quote!(Claim { when: #when, prefix: #prefix, covers: #covers })
    }));
    let rest = id(rest);
    quote!(&Unevaluated { claims: #claims, rest: #rest })
}
