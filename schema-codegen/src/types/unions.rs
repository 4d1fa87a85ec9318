//! Enums: of strings, of kinds of value, and of objects that one member tells apart.

use std::collections::{HashMap, HashSet};

use toolgate_core::program::Types;

use super::derive::{Deriver, Form};
use super::model::{Case, Hint, Type, Union, Variant};
use super::names;
use super::ways::{Way, allowing};

/// Each kind, with its constant and the name of its variant.
const KINDS: [(Types, &str, &str); 5] = [
    (Types::STRING, "STRING", "String"),
    (Types::NUMBER, "NUMBER", "Number"),
    (Types::BOOLEAN, "BOOLEAN", "Boolean"),
    (Types::ARRAY, "ARRAY", "Array"),
    (Types::OBJECT, "OBJECT", "Object"),
];

/// How objects are told apart.
pub(super) struct Choice<'s> {
    tag: Option<&'s str>,
    /// A name for each branch, with what chooses it and its ways.
    branches: Vec<(&'s str, Case, Vec<Way>)>,
    /// The ways of an object without the tag, if there are several.
    untagged: Vec<Way>,
}

impl<'s> Deriver<'_, 's> {
    /// The strings of `ways`, which all list theirs.
    pub fn words(&self, ways: &[Way]) -> Union {
        let (mut words, mut seen) = (Vec::new(), HashSet::new());
        for way in ways {
            let strings = self.schema.strings(way).unwrap_or_default();
            // A branch for one string is how a schema describes it.
            let own = way.ids().find(|&id| self.schema.uses_any(id, &["const", "enum"]));
            let own = own.filter(|_| ways.len() > 1 && strings.len() == 1);
            let doc = own.and_then(|id| {
                self.schema.text(id, "description").or(self.schema.text(id, "title"))
            });
            let new = strings.into_iter().filter(|string| seen.insert(*string));
            words.extend(new.map(|string| (string.to_owned(), doc.map(str::to_owned))));
        }
        Union { words, ..Union::default() }
    }

    pub fn union(&mut self, ways: &[Way], kinds: Types, is_open: bool, hint: &Hint) -> Union {
        let mut union = Union::default();
        for (kind, constant, noun) in KINDS.into_iter().filter(|it| kinds.intersects(it.0)) {
            let ways = allowing(ways, kind);
            let form = if kind == Types::STRING { Form::Strings } else { Form::Object };
            let inner = hint.child(format!("{}{noun}", hint.name));
            let own = self.named(&self.owners(&ways, form), &inner);
            if kind == Types::STRING && self.are_words(&ways) && !own.is_definition {
                union.words = self.words(&ways).words;
            } else if kind == Types::OBJECT
                && let Some(choice) = self.choice(&ways)
            {
                self.add_branches(&mut union, choice, hint);
            } else {
                let inner =
                    if kind == Types::ARRAY { hint.child(hint.name.clone()) } else { inner };
                let ty = self.of_kind(&ways, kind, &inner);
                let name = match ty {
                    Type::Named(_) if own.is_definition => own.name,
                    Type::Integer(_) => "Integer".to_owned(),
                    _ => noun.to_owned(),
                };
                union.variants.push(Variant { name, case: Case::Is(constant), ty });
            }
        }
        if is_open {
            union.variants.push(Variant {
                name: "Other".to_owned(),
                case: Case::Is("ALL"),
                ty: Type::Any,
            });
        }
        union
    }

    fn add_branches(&mut self, union: &mut Union, choice: Choice<'s>, hint: &Hint) {
        union.tag = choice.tag.map(str::to_owned);
        for (word, case, ways) in choice.branches {
            let inner = hint.child(names::pascal(word));
            let ty = self.of_objects(&ways, &inner);
            let own = self.named(&self.owners(&ways, Form::Object), &inner);
            union.variants.push(Variant {
                name: if choice.tag.is_some() { inner.name } else { own.name },
                case,
                ty,
            });
        }
        if !choice.untagged.is_empty() {
            let ty = self.merged(&choice.untagged, &hint.child(format!("Untagged{}", hint.name)));
            union.variants.push(Variant {
                name: "Untagged".to_owned(),
                case: Case::Is("OBJECT"),
                ty,
            });
        }
    }

    /// What tells the objects of `ways` apart, if one member does.
    pub fn choice(&self, ways: &[Way]) -> Option<Choice<'s>> {
        if ways.len() < 2 {
            return None;
        }
        let tagged = self.keys(&ways[..1]).into_iter().filter_map(|key| self.by_tag(ways, key));
        let best = tagged.min_by_key(|it| (it.untagged.len(), usize::MAX - it.branches.len()));
        best.or_else(|| self.by_presence(ways))
    }

    /// The strings that the member `key` may be, if it can be nothing else.
    fn tag_values(&self, way: &Way, key: &str) -> Option<Vec<&'s str>> {
        let mut values = Vec::new();
        for way in self.schema.ways(&[self.property(way, key)?]) {
            values.extend(self.schema.strings(&way).filter(|_| way.kinds == Types::STRING)?);
        }
        (!values.is_empty()).then_some(values)
    }

    fn by_tag(&self, ways: &[Way], key: &'s str) -> Option<Choice<'s>> {
        let mut groups: Vec<(Vec<&str>, Vec<Way>)> = Vec::new();
        let (mut group_of, mut untagged, mut last) = (HashMap::new(), Vec::new(), 0);
        for way in ways {
            let values = self.tag_values(way, key)?;
            let index = group_of.get(values[0]).copied().unwrap_or(groups.len());
            if index == groups.len() {
                if values.iter().any(|&value| *group_of.entry(value).or_insert(index) != index) {
                    return None;
                }
                groups.push((values, Vec::new()));
            } else if groups[index].0 != values {
                return None;
            }
            groups[index].1.push(way.clone());
            if self.required(way).all(|name| name != key) {
                untagged.push(way.clone());
                last = index;
            }
        }
        let branch = |(values, ways): (Vec<&'s str>, _)| {
            (values[0], Case::Tagged(values.into_iter().map(str::to_owned).collect()), ways)
        };
        let mut branches: Vec<_> = groups.into_iter().map(branch).collect();
        // If only one branch can do without the tag, it takes what the others leave.
        if untagged.len() == 1 {
            let (word, _, ways) = branches.remove(last);
            branches.push((word, Case::Is("OBJECT"), ways));
            untagged.clear();
        }
        (branches.len() > 1).then_some(Choice { tag: Some(key), branches, untagged })
    }

    /// Orders the ways so that each requires a member that none of the later ones allows.
    fn by_presence(&self, ways: &[Way]) -> Option<Choice<'s>> {
        const MOST_BRANCHES: usize = 32;
        let forbids = |way: &Way, key: &str| {
            self.property(way, key).is_none_or(|all| self.schema.ways(&[all]).is_empty())
        };
        let (mut left, mut branches) =
            (ways.get(..).filter(|it| it.len() <= MOST_BRANCHES)?.to_vec(), Vec::new());
        while left.len() > 1 {
            let (index, key) = left.iter().enumerate().find_map(|(index, way)| {
                let others = || left[..index].iter().chain(&left[index + 1..]);
                Some((
                    index,
                    self.required(way).find(|key| others().all(|other| forbids(other, key)))?,
                ))
            })?;
            branches.push((key, Case::Has(key.to_owned()), vec![left.remove(index)]));
        }
        let is_own = |key: &&str| branches.iter().all(|(.., ways)| forbids(&ways[0], key));
        let word = self.keys(&left).into_iter().find(is_own).unwrap_or("object");
        branches.push((word, Case::Is("OBJECT"), left));
        Some(Choice { tag: None, branches, untagged: Vec::new() })
    }
}
