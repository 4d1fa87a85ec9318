//! Reads the nodes of a program as terms. Dialects and references are behind us by then.

use serde_json::Value;
use toolgate_core::program::{
    ArrayRule, At, Clause, Const, List, Logic, NodeId, NumberCheck, ObjectRule, Program,
    StringCheck, Tagged, Types, Values,
};

use super::numbers::to_value;
use super::term::{Form, Leftovers, Term, Terms};

/// A part of a node, with the keyword that it comes from.
pub type Keyworded = (&'static str, Term);

impl<'a> Terms<'a> {
    /// The values that a node accepts. Spellings that simplify alike are one term.
    pub fn node(&mut self, id: NodeId) -> Term {
        let id = unguarded(self.program, id);
        let id = self.program.node(id).simplified.map_or(id, |twin| unguarded(self.program, twin));
        self.add(Form::Node(self.stand_ins.get(&id).copied().unwrap_or(id)))
    }

    /// What `term` stands for, if it is of a form that has a definition.
    pub fn definition(&mut self, term: Term) -> Option<Term> {
        if let Some(known) = self.known_definition(term) {
            return Some(term.signed(known));
        }
        let definition = match self.form(term) {
            Form::Node(id) => self.whole(id),
            Form::Listed(values) => {
                let listed = self.among(&listed(self.program, values).collect::<Vec<_>>());
                self.only_for(self.program.get(values).scope, listed)
            }
            Form::Unevaluated(leftovers) => self.next_claim(leftovers),
            Form::Recursive(_) => Term::ANY,
            _ => return None,
        };
        self.define(term, definition);
        Some(term.signed(definition))
    }

    /// All the parts of a node together.
    pub fn whole(&mut self, id: NodeId) -> Term {
        let parts = self.keywords(id);
        self.all(parts.into_iter().map(|(_, part)| part))
    }

    /// The parts of a node.
    pub fn keywords(&mut self, id: NodeId) -> Vec<Keyworded> {
        let program = self.program;
        let node = program.node(unguarded(program, id));
        let mut parts = vec![("type", self.of_types(node.types))];
        parts.extend(node.values.map(|values| ("enum", self.add(Form::Listed(values)))));
        for check in program.list(node.string) {
            let keyword = match check {
                StringCheck::MinLength(_) => "minLength",
                StringCheck::MaxLength(_) => "maxLength",
                StringCheck::Pattern(_) => "pattern",
                StringCheck::Format(_) => "format",
            };
            parts.push((keyword, self.add(Form::String(check))));
        }
        for check in program.list(node.number) {
            let keyword = match check {
                NumberCheck::Minimum(_) => "minimum",
                NumberCheck::ExclusiveMinimum(_) => "exclusiveMinimum",
                NumberCheck::Maximum(_) => "maximum",
                NumberCheck::ExclusiveMaximum(_) => "exclusiveMaximum",
                NumberCheck::MultipleOf(_) => "multipleOf",
                NumberCheck::Format(_) => "format",
            };
            parts.push((keyword, self.add(Form::Number(check))));
        }
        if let Some(rule) = node.array {
            self.array(&program.get(rule), &mut parts);
        }
        if let Some(rule) = node.object {
            self.object(&program.get(rule), &mut parts);
        }
        for clause in program.list(node.logic) {
            let (keyword, term) = self.logic(clause);
            parts.push((keyword, self.only_for(clause.scope, term)));
        }
        parts
    }

    fn nodes(&mut self, ids: List<NodeId>) -> Vec<Term> {
        self.program.list(ids).map(|id| self.node(id)).collect()
    }

    fn array(&mut self, rule: &ArrayRule, parts: &mut Vec<Keyworded>) {
        parts
            .extend(["minItems", "maxItems"].into_iter().zip(self.size(Types::ARRAY, rule.length)));
        for (index, item) in self.nodes(rule.prefix).into_iter().enumerate() {
            parts.push(("prefixItems", self.add(Form::Item(index, item))));
        }
        let rest = self.node(rule.rest);
        parts.push(("items", self.items(rule.prefix.len(), rest)));
        parts.extend(rule.unique.then(|| ("uniqueItems", self.add(Form::Unique))));
        if let Some(contains) = rule.contains {
            let matching = self.node(contains.node);
            parts.push(("contains", self.contains(matching, contains.count)));
        }
    }

    fn object(&mut self, rule: &ObjectRule, parts: &mut Vec<Keyworded>) {
        let program = self.program;
        let size = self.size(Types::OBJECT, rule.length);
        parts.extend(["minProperties", "maxProperties"].into_iter().zip(size));
        let required = program.list(rule.required).map(|name| program.text(name));
        parts.push(("required", self.required(required)));

        let declared: Vec<_> = (program.list(rule.members.entries))
            .filter_map(|it| Some((program.text(it.name), self.node(it.value.declared()?))))
            .collect();
        let mut not_additional = Vec::new();
        for entry in program.list(rule.patterns) {
            let names = self.add(Form::String(StringCheck::Pattern(entry.pattern)));
            let values = self.node(entry.node);
            parts.push(("patternProperties", self.add(Form::Members { names, values })));
            not_additional.push(names);
        }
        let values = self.node(rule.additional);
        if values != Term::ANY {
            not_additional.push(self.names(declared.iter().map(|&(name, _)| name)));
            let names = !self.any(not_additional);
            parts.push(("additionalProperties", self.add(Form::Members { names, values })));
        }
        parts.push(("properties", self.properties(declared)));
        let names = !self.node(rule.names);
        parts.push(("propertyNames", self.add(Form::Members { names, values: Term::NEVER })));
    }

    /// Each pattern of a node's `patternProperties`, with the names that it matches.
    pub fn name_patterns(&mut self, id: NodeId) -> Vec<(&'a str, Term)> {
        let program = self.program;
        let rule = program.node(unguarded(program, id)).object.map(|rule| program.get(rule));
        let entries = rule.into_iter().flat_map(|rule| program.list(rule.patterns));
        let patterns = entries.map(|entry| entry.pattern);
        patterns
            .map(|it| (program.text(it.source), self.add(Form::String(StringCheck::Pattern(it)))))
            .collect()
    }

    fn logic(&mut self, Clause { scope, logic }: Clause) -> Keyworded {
        let program = self.program;
        match logic {
            Logic::Ref(id, _) | Logic::Guard(id) => ("$ref", self.node(id)),
            Logic::All(ids) => {
                let parts = self.nodes(ids);
                ("allOf", self.all(parts))
            }
            Logic::Any(ids) => {
                let branches = self.nodes(ids);
                ("anyOf", self.any(branches))
            }
            Logic::One(ids) => {
                let branches = self.nodes(ids);
                ("oneOf", self.exactly_one(&branches))
            }
            Logic::Tagged(rule) => ("oneOf", self.tagged(&program.get(rule))),
            Logic::Not(id) => ("not", !self.node(id)),
            Logic::If(condition, then, otherwise) => {
                let [condition, then, otherwise] =
                    [condition, then, otherwise].map(|id| self.node(id));
                ("if", self.if_else(condition, then, otherwise))
            }
            Logic::Dependency(rule) => {
                let rule = program.get(rule);
                let required = program.list(rule.required).map(|name| program.text(name));
                let then = [self.required(required), self.node(rule.node)];
                let (trigger, then) = (self.required([program.text(rule.trigger)]), self.all(then));
                (rule.keyword.name(), self.any([!trigger, then]))
            }
            Logic::Unevaluated(rule) => {
                let claims = (program.list(rule.claims))
                    .map(|it| (self.node(it.when), it.prefix as usize, self.node(it.covers)));
                let claims: Vec<_> = claims.collect();
                let leftovers = Leftovers {
                    kind: scope,
                    claims: self.arena.alloc_slice_copy(&claims),
                    prefix: 0,
                    covered: Term::NEVER,
                    rest: self.node(rule.rest),
                };
                let keyword = if scope == Types::ARRAY {
                    "unevaluatedItems"
                } else {
                    "unevaluatedProperties"
                };
                (keyword, self.add(Form::Unevaluated(leftovers)))
            }
        }
    }

    /// By halves, since excluding every pair would take quadratic room.
    fn exactly_one(&mut self, branches: &[Term]) -> Term {
        if branches.len() < 2 {
            return branches.first().copied().unwrap_or(Term::NEVER);
        }
        let (left, right) = branches.split_at(branches.len() / 2);
        let [any_left, any_right] = [left, right].map(|half| self.any(half.iter().copied()));
        let [one_left, one_right] = [left, right].map(|half| self.exactly_one(half));
        let only_left = self.all([one_left, !any_right]);
        self.if_else(any_left, only_left, one_right)
    }

    fn tagged(&mut self, rule: &Tagged) -> Term {
        let tag = self.program.text(rule.tag);
        let values: Vec<_> = listed(self.program, rule.values).collect();
        let mut cases = Vec::new();
        for (value, then) in values.iter().zip(self.nodes(rule.cases)) {
            let value = self.among([value]);
            cases.push((self.with_member(tag, value), then));
        }
        let unlisted = !self.among(&values);
        cases.push((self.with_member(tag, unlisted), self.node(rule.other)));
        cases.push((!self.with_member(tag, Term::ANY), self.node(rule.absent)));
        self.add(Form::Cases(self.arena.alloc_slice_copy(&cases)))
    }

    /// One claim at a time, since a search visits few of their combinations.
    fn next_claim(&mut self, leftovers: Leftovers<'a>) -> Term {
        let Leftovers { kind, claims, prefix, covered, rest } = leftovers;
        let [(when, more, covers), ref claims @ ..] = *claims else {
            if kind == Types::OBJECT {
                return self.add(Form::Members { names: !covered, values: rest });
            }
            let allowed = self.any([covered, rest]);
            return self.items(prefix, allowed);
        };
        let unmet = Leftovers { claims, ..leftovers };
        let met =
            Leftovers { prefix: prefix.max(more), covered: self.any([covered, covers]), ..unmet };
        let [met, unmet] = [met, unmet].map(|it| self.add(Form::Unevaluated(it)));
        if when == Term::ANY { met } else { self.if_else(when, met, unmet) }
    }
}

/// The node behind `id`, if that is only a guard.
pub fn unguarded(program: &Program, id: NodeId) -> NodeId {
    match program.item(program.node(id).logic, 0) {
        Some(Clause { logic: Logic::Guard(inner), .. }) => inner,
        _ => id,
    }
}

/// The values of an `enum` or a `const`.
pub fn listed(program: &Program, values: At<Values>) -> impl Iterator<Item = Value> {
    program.list(program.get(values).listed).map(|constant| unpack(program, constant))
}

fn unpack(program: &Program, constant: Const) -> Value {
    match constant {
        Const::Null => Value::Null,
        Const::Bool(flag) => flag.into(),
        Const::Number(number) => to_value(number),
        Const::String(text) => program.text(text).into(),
        Const::Array(items) => program.list(items).map(|item| unpack(program, item)).collect(),
        Const::Object(members) => (program.list(members))
            .map(|member| (program.text(member.name), unpack(program, member.value)))
            .collect(),
    }
}
