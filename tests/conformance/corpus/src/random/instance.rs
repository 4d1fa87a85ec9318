//! Instances that follow a random schema loosely, so that most are valid or one mistake from it.
//!
//! The sampler asks no validator: one that is wrong could steer the instances away from its fault.

use fastrand::Rng;
use serde_json::{Map, Value};

use super::pools::{self, STRINGS, TYPES, any_value, one_in, pick};
use crate::source::items;

/// The other validators take exponential time on deeper instances of recursive unions.
const MAX_DEPTH: u32 = 4;
/// Keeps a wide object that contains itself from growing without end.
const MAX_SAMPLED_VALUES: u32 = 200;

pub(super) fn near_valid(schema: &Value, rng: &mut Rng) -> Value {
    let mistake_odds = pick(rng, &[6, 20, 1000]);
    Sampler { root: schema, rng, mistake_odds, sampled: 0 }.value(vec![schema], MAX_DEPTH)
}

struct Sampler<'a> {
    root: &'a Value,
    rng: &'a mut Rng,
    mistake_odds: u32,
    sampled: u32,
}

/// Schemas that an instance should satisfy all at once.
type Goals<'a> = Vec<&'a Value>;

impl<'a> Sampler<'a> {
    fn errs(&mut self) -> bool {
        one_in(self.rng, self.mistake_odds)
    }

    fn value(&mut self, goals: Goals<'a>, depth: u32) -> Value {
        self.sampled += 1;
        if depth == 0 || self.sampled > MAX_SAMPLED_VALUES || self.errs() {
            return any_value(self.rng);
        }
        let goals = self.expand(goals);
        let listed = values(&goals, "const").chain(values(&goals, "enum").flat_map(items));
        if let Some(constant) = self.rng.choice(listed.collect::<Vec<_>>()) {
            return constant.clone();
        }
        match self.choose_type(&goals) {
            Some("null") => Value::Null,
            Some("boolean") => self.rng.bool().into(),
            Some("integer" | "number") => self.number(&goals),
            Some("string") => self.string(&goals),
            Some("array") => self.array(&goals, depth),
            Some(_) => self.object(&goals, depth),
            None => any_value(self.rng),
        }
    }

    /// Adds what applies in place, taking one way through every choice.
    fn expand(&mut self, mut pending: Goals<'a>) -> Goals<'a> {
        let mut goals = Goals::new();
        while let Some(goal) = pending.pop() {
            if goals.iter().any(|&known| std::ptr::eq(known, goal)) {
                continue;
            }
            goals.push(goal);
            pending.extend(items(&goal["allOf"]));
            for union in ["anyOf", "oneOf"] {
                let branches: Vec<_> = items(&goal[union]).collect();
                let count = 1 + usize::from(one_in(self.rng, 5));
                pending.extend(self.rng.choose_multiple(branches, count));
            }
            let chosen: &[_] = if self.rng.bool() { &["if", "then"] } else { &["else", "not"] };
            pending.extend(chosen.iter().filter_map(|keyword| goal.get(keyword)));
            for keyword in ["dependentSchemas", "dependencies"] {
                pending.extend(members(&goal[keyword]).map(|(_, dependent)| dependent));
            }
            let references = ["$ref", "$dynamicRef"].map(|keyword| goal[keyword].as_str());
            pending.extend(references.into_iter().flatten().map(|target| self.resolve(target)));
        }
        goals
    }

    /// Every reference of a random schema holds the name of its definition, or means the root.
    fn resolve(&mut self, target: &str) -> &'a Value {
        let definitions = members(&self.root["$defs"]).chain(members(&self.root["definitions"]));
        let mut named = definitions.filter(|(name, _)| target.contains(*name));
        let may_mean_root = target.ends_with("#node") && self.rng.bool();
        named.next().filter(|_| !may_mean_root).map_or(self.root, |(_, definition)| definition)
    }

    fn choose_type(&mut self, goals: &Goals<'a>) -> Option<&'static str> {
        let allows =
            |stated: &Value, name: &str| stated == name || items(stated).any(|one| one == name);
        let mut candidates = Vec::new();
        for name in TYPES {
            let hints: &[_] = match name {
                "object" => &["properties", "required", "unevaluatedProperties"],
                "array" => &["items", "prefixItems", "contains", "unevaluatedItems"],
                "string" => &["pattern", "minLength", "maxLength", "format"],
                "number" => &["minimum", "maximum", "multipleOf"],
                _ => &[],
            };
            let votes = values(goals, "type").filter(|stated| allows(stated, name)).count()
                + hints.iter().flat_map(|hint| values(goals, hint)).count();
            candidates.extend(std::iter::repeat_n(name, votes * votes));
        }
        self.rng.choice(candidates)
    }

    fn number(&mut self, goals: &Goals<'a>) -> Value {
        let keywords = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
        let bounds: Vec<_> = keywords.iter().flat_map(|keyword| values(goals, keyword)).collect();
        match self.rng.choice(bounds).filter(|_| !one_in(self.rng, 3)) {
            Some(bound) => (bound.as_i64())
                .map_or(bound.clone(), |whole| whole.saturating_add(self.rng.i64(-1..=1)).into()),
            None => pools::number(self.rng),
        }
    }

    fn string(&mut self, goals: &Goals<'a>) -> Value {
        let lengths =
            count(goals, "minLength").unwrap_or(0)..=count(goals, "maxLength").unwrap_or(99);
        let fitting: Vec<_> =
            STRINGS.into_iter().filter(|text| lengths.contains(&text.chars().count())).collect();
        let fitting = self.rng.choice(fitting).filter(|_| !self.errs());
        fitting.unwrap_or_else(|| pick(self.rng, &STRINGS)).into()
    }

    fn array(&mut self, goals: &Goals<'a>, depth: u32) -> Value {
        let least = count(goals, "minItems").unwrap_or(0);
        let most = count(goals, "maxItems").unwrap_or(4).max(least);
        let length = if self.errs() { self.rng.usize(..6) } else { self.rng.usize(least..=most) };
        let item = |index: usize| {
            let mut item_goals = Goals::new();
            for goal in goals {
                let positional = goal["prefixItems"].get(index).or(goal["items"].get(index));
                let rest =
                    ["additionalItems", "items", "unevaluatedItems"].map(|rest| goal.get(rest));
                item_goals.extend(positional.or(rest.into_iter().flatten().next()));
                item_goals.extend(goal.get("contains").filter(|_| self.rng.bool()));
            }
            (!item_goals.contains(&&Value::Bool(false)) || self.errs())
                .then(|| self.value(item_goals, depth - 1))
        };
        (0..length).map_while(item).collect()
    }

    fn object(&mut self, goals: &Goals<'a>, depth: u32) -> Value {
        let dependents =
            ["dependentRequired", "dependencies"].map(|keyword| values(goals, keyword));
        let dependents = dependents.into_iter().flatten().flat_map(members).map(|(_, names)| names);
        let required = values(goals, "required").chain(dependents).flat_map(items);
        let mut names: Vec<&str> = required.filter_map(Value::as_str).collect();
        if !names.is_empty() && self.errs() {
            names.swap_remove(self.rng.usize(..names.len()));
        }
        let optional = values(goals, "properties").flat_map(members).map(|(name, _)| name.as_str());
        names.extend(optional.filter(|_| self.rng.bool()));
        while one_in(self.rng, 4) {
            names.push(pools::name(self.rng));
        }
        // In a wide object, one mistake among the members says more than dozens.
        let odds = self.mistake_odds;
        if names.len() > 20 {
            self.mistake_odds = odds.saturating_mul(20);
        }
        let mut object = Map::new();
        for name in names {
            let member_goals = goals.iter().filter_map(|goal| {
                let by_pattern = members(&goal["patternProperties"]).map(|(_, schema)| schema);
                (goal["properties"].get(name))
                    .or_else(|| self.rng.choice(by_pattern.collect::<Vec<_>>()))
                    .or(goal.get("additionalProperties"))
                    .or(goal.get("unevaluatedProperties"))
            });
            let member_goals = member_goals.collect();
            object.insert(name.to_owned(), self.value(member_goals, depth - 1));
        }
        self.mistake_odds = odds;
        object.into()
    }
}

fn values<'a>(goals: &Goals<'a>, keyword: &str) -> impl Iterator<Item = &'a Value> {
    goals.iter().filter_map(move |goal| goal.get(keyword))
}

fn count(goals: &Goals<'_>, keyword: &str) -> Option<usize> {
    values(goals, keyword).next()?.as_u64()?.try_into().ok()
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
