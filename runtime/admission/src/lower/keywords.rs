//! What each keyword means. The meta-schema has vouched for the shape of every value here.

use serde_json::Value;
use toolgate_core::printable::Printable;
use toolgate_core::program::{DependencyKeyword, Pattern};
use toolgate_core::refusal::{BuildError, Code};

use super::schema::{Groups, Schema, types};
use super::{Leftovers, Lowering, Origin};
use crate::dialect::Dialect;
use crate::document::{PositionId, Step, Target};
use crate::ir::{
    ArrayRule, Bounds, Constant, Contains, Dependency, Logic, Node, NodeId, NumberCheck,
    ObjectRule, StringCheck, Types, Values,
};
use crate::pattern;

impl<'a> Lowering<'a, '_, '_> {
    /// The node for a subschema, and its origin completed.
    pub(super) fn keywords(
        &mut self,
        mut origin: Origin,
    ) -> Result<(Node<'a>, Origin), BuildError> {
        let position = &self.document[origin.position];
        let Value::Object(keywords) = position.value else { return Ok((Node::ANY, origin)) };
        let schema =
            Schema { keywords, dialect: self.document.dialect_of(origin.position), origin };
        let groups = Groups::of(keywords);
        let mut node = Node { types: types(schema.get("type")), ..Node::ANY };
        let mut logic = Vec::new();
        if groups.scalar {
            (node.string, node.number) = self.scalar_checks(schema)?;
        }
        if groups.object {
            node.object = Some(self.object(schema)?);
            origin.properties =
                self.leftovers(schema, "additionalProperties", "unevaluatedProperties");
        }
        // Draft-07 ignores the siblings of `$ref`. Their patterns and formats had to be sound, though.
        if let (Dialect::Draft7, Some(target)) = (schema.dialect, position.reference) {
            let logic = self.arena.alloc_slice_copy(&[self.reference(schema, "/$ref", target)]);
            return Ok((
                Node { logic, ..Node::ANY },
                Origin { properties: Leftovers::default(), ..origin },
            ));
        }
        if groups.array {
            node.array = Some(self.array(schema));
            origin.items = self.leftovers(schema, "items", "unevaluatedItems");
        }
        if groups.values {
            node.values = self.values(schema, &mut logic);
        }
        if groups.logic {
            self.logic(schema, &mut logic);
        }
        Ok((Node { logic: self.arena.alloc_slice_copy(&logic), ..node }, origin))
    }

    /// The node for a subschema of `schema`. An absent one accepts everything.
    fn child(&mut self, schema: Schema<'a>, value: Option<&Value>) -> NodeId {
        let position = value.and_then(|value| self.document.position_of(value));
        position.map_or(NodeId::ANY, |position| self.node_at(position, schema.origin.scope))
    }

    fn children(&mut self, schema: Schema<'a>, list: &Value) -> &'a [NodeId] {
        let items = list.as_array().map_or(&[][..], Vec::as_slice);
        self.arena.alloc_slice_fill_iter(items.iter().map(|item| self.child(schema, Some(item))))
    }

    fn names(&self, list: Option<&'a Value>) -> &'a [&'a str] {
        let names = list.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        self.arena.alloc_slice_fill_iter(names.iter().map(|name| name.as_str().unwrap_or_default()))
    }

    fn leftovers(&mut self, schema: Schema<'a>, evaluates: &str, unevaluated: &str) -> Leftovers {
        Leftovers {
            are_evaluated: schema.get(evaluates).is_some(),
            unevaluated: schema.get_2020(unevaluated).map(|value| self.child(schema, Some(value))),
        }
    }

    fn values(&mut self, schema: Schema<'a>, logic: &mut Vec<Logic<'a>>) -> Option<&'a Values<'a>> {
        let arena = self.arena;
        let mut list = |written: &'a Value, values: &'a [Value], is_const| {
            *self.written_values.entry(written).or_insert_with(|| {
                let listed: Vec<_> =
                    values.iter().map(|value| Constant::new(value.into(), self.writer)).collect();
                arena.alloc(Values { is_const, ..Values::new(arena, &listed, Types::ALL) })
            })
        };
        let constant =
            schema.get("const").map(|value| list(value, std::slice::from_ref(value), true));
        let listed =
            schema.get("enum").and_then(|value| Some(list(value, value.as_array()?, false)));
        if constant.is_some() && listed.is_some() {
            logic.push(Logic::Ref {
                node: self.drafts.add(Node { values: listed, ..Node::ANY }),
                location: "",
            });
        }
        constant.or(listed)
    }

    fn scalar_checks(
        &mut self,
        schema: Schema<'a>,
    ) -> Result<(&'a [StringCheck], &'a [NumberCheck]), BuildError> {
        let mut string = Vec::new();
        string.extend(
            schema.count("minLength").filter(|&least| least > 0).map(StringCheck::MinLength),
        );
        string.extend(schema.count("maxLength").map(StringCheck::MaxLength));
        if let Some(Value::String(source)) = schema.get("pattern") {
            let pattern = self.pattern(schema, source, &[Step::Name("pattern")])?;
            let matters = |&pattern: &Pattern| {
                !toolgate_core::pattern::Pattern {
                    source,
                    code: self.writer.program().code(pattern),
                }
                .matches_everything()
            };
            string.extend(pattern.filter(matters).map(StringCheck::Pattern));
        }
        let mut number = Vec::new();
        number.extend(schema.number("minimum").map(NumberCheck::Minimum));
        number.extend(schema.number("exclusiveMinimum").map(NumberCheck::ExclusiveMinimum));
        number.extend(schema.number("maximum").map(NumberCheck::Maximum));
        number.extend(schema.number("exclusiveMaximum").map(NumberCheck::ExclusiveMaximum));
        number.extend(schema.number("multipleOf").map(NumberCheck::MultipleOf));
        if let Some(Value::String(name)) = schema.get("format") {
            match self.formats.named(name) {
                Some(format) if format.is_numeric() => {
                    number.push(NumberCheck::Format(self.writer.format(format)));
                }
                Some(format) => string.push(StringCheck::Format(self.writer.format(format))),
                None if !self.formats.refuses_unknown => {}
                None => {
                    return Err(BuildError::new(
                        Code::UnknownFormat,
                        self.document.keyword_pointer(schema.origin.position, "format"),
                        format!(
                            "formats are asserted, but there is no checker for {}",
                            Printable::quoted(name)
                        ),
                        "use a standard format or a `pattern`, give it a checker of your own, or assert only the known formats",
                    ));
                }
            }
        }
        Ok((self.arena.alloc_slice_copy(&string), self.arena.alloc_slice_copy(&number)))
    }

    /// Compiles the pattern written at `place`. One that nothing reaches is only checked.
    fn pattern(
        &mut self,
        schema: Schema<'a>,
        source: &str,
        place: &[Step<'_>],
    ) -> Result<Option<Pattern>, BuildError> {
        let compiled = if self.is_reachable {
            self.patterns.compile(source, &mut self.pattern_budget).map(|compiled| {
                Some(
                    *self
                        .written_patterns
                        .entry(compiled.source)
                        .or_insert_with(|| self.writer.pattern(compiled)),
                )
            })
        } else {
            pattern::check(source).map(|()| None)
        };
        compiled.map_err(|error| {
            error.refusal(source, self.document.pointer(schema.origin.position, place))
        })
    }

    fn array(&mut self, schema: Schema<'a>) -> &'a ArrayRule<'a> {
        let tuple = schema.get("items").filter(|items| items.is_array());
        let (prefix, rest) = match tuple {
            Some(_) => (tuple, schema.get("additionalItems")),
            None => (schema.get_2020("prefixItems"), schema.get("items")),
        };
        let bound = |keyword| schema.get_2020(keyword).and_then(|_| schema.count(keyword));
        self.arena.alloc(ArrayRule {
            prefix: prefix.map_or(&[], |prefix| self.children(schema, prefix)),
            rest: self.child(schema, rest),
            is_draft7_tuple: tuple.is_some(),
            length: schema.bounds("minItems", "maxItems"),
            unique: schema.get("uniqueItems").is_some_and(|unique| unique == true),
            contains: schema.get("contains").map(|value| Contains {
                node: self.child(schema, Some(value)),
                count: Bounds {
                    min: bound("minContains").unwrap_or(1),
                    max: bound("maxContains").unwrap_or(u64::MAX),
                },
            }),
        })
    }

    fn object(&mut self, schema: Schema<'a>) -> Result<&'a ObjectRule<'a>, BuildError> {
        let arena = self.arena;
        let mut patterns = Vec::new();
        for (source, value) in schema.members("patternProperties") {
            let pattern = self.pattern(
                schema,
                source,
                &[Step::Name("patternProperties"), Step::Name(source)],
            )?;
            patterns.extend(pattern.map(|pattern| (pattern, self.child(schema, Some(value)))));
        }
        let required = self.names(schema.get("required"));
        let properties = schema
            .members("properties")
            .map(|(name, value)| (name, self.child(schema, Some(value))))
            .collect();
        let named = ObjectRule::new(arena, properties, required);
        Ok(arena.alloc(ObjectRule {
            patterns: arena.alloc_slice_copy(&patterns),
            additional: self.child(schema, schema.get("additionalProperties")),
            names: self.child(schema, schema.get("propertyNames")),
            length: schema.bounds("minProperties", "maxProperties"),
            ..named
        }))
    }

    fn logic(&mut self, schema: Schema<'a>, logic: &mut Vec<Logic<'a>>) {
        let position = &self.document[schema.origin.position];
        logic.extend(position.reference.map(|target| self.reference(schema, "/$ref", target)));
        logic.extend(
            position.dynamic_reference.map(|target| self.reference(schema, "/$dynamicRef", target)),
        );
        logic.extend(schema.get("allOf").map(|list| Logic::All(self.children(schema, list))));
        logic.extend(schema.get("anyOf").map(|list| Logic::Any(self.children(schema, list))));
        logic.extend(schema.get("oneOf").map(|list| Logic::One(self.children(schema, list))));
        logic.extend(schema.get("not").map(|value| Logic::Not(self.child(schema, Some(value)))));
        if schema.get("if").is_some() {
            let [condition, then, otherwise] =
                ["if", "then", "else"].map(|keyword| self.child(schema, schema.get(keyword)));
            logic.push(Logic::If(condition, then, otherwise));
        }
        let keywords = match schema.dialect {
            Dialect::Draft2020 => &DependencyKeyword::ALL[..],
            Dialect::Draft7 => &DependencyKeyword::ALL[..1],
        };
        for &keyword in keywords {
            for (trigger, value) in schema.members(keyword.name()) {
                logic.push(Logic::Dependency(self.arena.alloc(Dependency {
                    keyword,
                    trigger,
                    required: self.names(Some(value)),
                    node: self.child(schema, Some(value)),
                })));
            }
        }
    }

    /// A target in a meta-schema has no place in the document, so it is reported under `step`.
    fn reference(
        &mut self,
        schema: Schema<'a>,
        step: &'static str,
        target: Target<'a>,
    ) -> Logic<'a> {
        let position = self.scopes.resolve(schema.origin.scope, target);
        let location = if self.document.own_positions().contains(&position) {
            self.location(position)
        } else {
            step
        };
        Logic::Ref { node: self.node_at(position, schema.origin.scope), location }
    }

    fn location(&mut self, position: PositionId) -> &'a str {
        const MORE_THAN_A_REPORT_SHOWS: usize = 512;
        self.locations.entry(position).or_insert_with(|| {
            let mut location = String::from("#");
            for step in self.document.steps(position) {
                match step {
                    _ if location.len() > MORE_THAN_A_REPORT_SHOWS => break,
                    Step::Name(name) => {
                        Step::Name(&name[..name.floor_char_boundary(MORE_THAN_A_REPORT_SHOWS)])
                            .append_to(&mut location);
                    }
                    Step::Index(_) => step.append_to(&mut location),
                }
            }
            self.arena.alloc_str(&location)
        })
    }
}
