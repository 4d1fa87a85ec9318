//! Every provider's rules, each with its source. `docs/targets.md` has the same rows.

use toolgate_codegen::Severity;

use self::Check::{Arguments, Definition, Each, NotEmpty, Root, Total};
use super::definition::{self, Names};
use super::faults::Faults;
use super::subschemas::Subschema;
use super::{Tool, keywords, objects, patterns, references, sizes};

pub struct Rule {
    pub set: Set,
    pub severity: Severity,
    pub code: &'static str,
    /// How sure the rule is, and where it is stated.
    pub source: &'static str,
    pub check: Check,
}

/// Rules that are in force together.
#[derive(Clone, Copy)]
pub enum Set {
    OpenAi,
    OpenAiStrict,
    Anthropic,
    /// The schemas of strict tools, at Anthropic and on Bedrock.
    ClaudeStrict,
    /// The limits of a request with strict tools.
    AnthropicStrict,
    Gemini,
    /// For a schema under `parameters` or `responseSchema`.
    GeminiSchema,
    Bedrock,
}

/// What a rule looks at.
#[derive(Clone, Copy)]
pub enum Check {
    /// A tool's name and other members.
    Definition(fn(&Tool<'_>, &mut Faults)),
    /// The root of a schema, unless it is that of a model's reply.
    Arguments(fn(Subschema<'_>, &mut Faults)),
    /// The root of any schema.
    Root(fn(Subschema<'_>, &mut Faults)),
    /// Every subschema.
    Each(fn(Subschema<'_>, &mut Faults)),
    /// The most of something that a request may have, and how many a tool has.
    Total(usize, &'static str, fn(&Tool<'_>) -> usize),
    /// That a list has a tool.
    NotEmpty,
}

const OPENAI_SPEC: &str = "spec: openai/openai-openapi";
const OPENAI_SDK: &str = "spec: openai/openai-node";
const OPENAI_DOCS: &str = "docs: OpenAI, Structured outputs";
const ANTHROPIC_SDK: &str = "spec: anthropics/anthropic-sdk-python";
const ANTHROPIC_TOOLS: &str = "docs: Anthropic, Define tools";
const ANTHROPIC_DOCS: &str = "docs: Anthropic, Schema rules";
const GEMINI_SDK: &str = "spec: googleapis/python-genai";
const BEDROCK_SPEC: &str = "spec: boto/botocore";

const fn names(punctuation: &'static str, longest: usize) -> Names {
    Names { punctuation, longest, start_as_words: false }
}

const fn words(punctuation: &'static str, longest: usize) -> Names {
    Names { punctuation, longest, start_as_words: true }
}

const CLAUDE_PROPERTIES: Names = names("_.-", 64);

/// Only Anthropic takes the last.
const STRICT_FORMATS: &[&str] =
    &["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid", "uri"];

macro_rules! rules {
    ($($set:ident { $($severity:ident $code:literal, $source:expr, $check:expr;)+ })+) => {
        &[$($(Rule {
            set: Set::$set,
            severity: Severity::$severity,
            code: $code,
            source: $source,
            check: $check,
        },)+)+]
    };
}

/// The check that refuses some keywords wherever they stand.
macro_rules! without {
    ($($keyword:literal)+) => {
        Each(|it, out| keywords::refuse(|key| matches!(key, $($keyword)|+), it, out))
    };
}

pub static RULES: &[Rule] = rules! {
    OpenAi {
        Error "openai-name", OPENAI_SPEC,
            Definition(|it, out| names("_-", 64).of_tool_or_in_namespace(128, it, out));
        Error "openai-root-type", "reported: chatanywhere/GPT_API_free#403",
            Root(objects::root_type);
        Error "openai-root-keyword", "reported: BerriAI/litellm#38839",
            Root(|it, out| {
                objects::root_keywords(&["oneOf", "anyOf", "allOf", "enum", "const", "not"], it, out);
            });
        Error "openai-root-properties", "reported: caozhiyuan/copilot-api#131",
            Arguments(objects::root_properties);
        Error "openai-array-items", "reported: sigoden/aichat#1049",
            Each(keywords::array_without_items);
        Error "openai-pattern", "reported: BerriAI/litellm#40485",
            Each(|it, out| patterns::with(patterns::unicode_property, it, out));
        Error "openai-tool-count", "reported: 0x4m4/hexstrike-ai#29",
            Total(128, "tools", sizes::tools);
    }
    OpenAiStrict {
        Error "openai-strict-open-object", OPENAI_SDK, Each(objects::open);
        Error "openai-strict-optional", OPENAI_SDK, Each(objects::optional_properties);
        Error "openai-strict-undeclared", OPENAI_SDK, Each(objects::undeclared_in_object);
        Error "openai-strict-keyword", OPENAI_SDK, without!(
            "allOf" "oneOf" "not" "if" "then" "else" "dependentRequired" "dependentSchemas"
            "dependencies" "uniqueItems" "prefixItems" "additionalItems" "unevaluatedItems"
            "contains" "minContains" "maxContains" "patternProperties" "propertyNames"
            "unevaluatedProperties" "minProperties" "maxProperties" "contentEncoding"
            "contentMediaType" "contentSchema" "$anchor" "$dynamicAnchor" "$dynamicRef"
            "$recursiveAnchor" "$recursiveRef"
        );
        Error "openai-strict-tuple", OPENAI_SDK, Each(keywords::tuple);
        Error "openai-strict-external-ref", OPENAI_SDK, Each(references::external);
        Error "openai-strict-nested-id", OPENAI_SDK, Each(references::nested_id);
        Error "openai-strict-typeless", "reported: can1357/oh-my-pi#211", Each(keywords::typeless);
        Error "openai-strict-ref-sibling", "reported: camel-ai/camel#3001",
            Each(references::siblings);
        Error "openai-strict-format", OPENAI_DOCS,
            Each(|it, out| keywords::format_outside(&STRICT_FORMATS[..9], it, out));
        Error "openai-strict-pattern", "reported: vercel/ai#21037",
            Each(|it, out| patterns::with(patterns::lookaround, it, out));
        Error "openai-strict-property-count", OPENAI_DOCS,
            Root(|it, out| sizes::limit(5000, "properties", sizes::properties, it, out));
        Error "openai-strict-depth", OPENAI_DOCS, Each(|it, out| sizes::depth(10, it, out));
        Error "openai-strict-enum-count", OPENAI_DOCS,
            Root(|it, out| sizes::limit(1000, "enum values", sizes::enum_values, it, out));
        Error "openai-strict-characters", OPENAI_DOCS,
            Root(|it, out| {
                sizes::limit(120_000, "characters of names and values", sizes::characters, it, out);
            });
        Error "openai-strict-enum-length", OPENAI_DOCS,
            Each(|it, out| sizes::long_enum(250, 15_000, it, out));
    }
    Anthropic {
        Error "anthropic-name", ANTHROPIC_TOOLS,
            Definition(|it, out| names("_-", 128).of_tool(it, out));
        Error "anthropic-root-type", ANTHROPIC_SDK, Arguments(objects::root_type);
        Error "anthropic-dialect", ANTHROPIC_SDK, Root(keywords::invalid_as_2020_12);
        Error "anthropic-root-keyword", "reported: kenn-io/kata#365",
            Arguments(|it, out| objects::root_keywords(&["oneOf", "anyOf", "allOf"], it, out));
        Error "anthropic-property-name", "reported: beautyfree/appstore-connect-mcp#2",
            Arguments(|it, out| CLAUDE_PROPERTIES.of_properties(it, out));
    }
    ClaudeStrict {
        Error "anthropic-strict-open-object", ANTHROPIC_DOCS, Each(objects::open);
        Error "anthropic-strict-keyword", ANTHROPIC_DOCS, without!(
            "oneOf" "not" "minimum" "maximum" "exclusiveMinimum" "exclusiveMaximum" "multipleOf"
            "minLength" "maxLength" "maxItems" "uniqueItems" "contains" "minContains" "maxContains"
            "prefixItems" "unevaluatedItems"
        );
        Error "anthropic-strict-min-items", ANTHROPIC_DOCS, Each(keywords::least_items_above_one);
        Error "anthropic-strict-value", ANTHROPIC_DOCS, Each(keywords::compound_value);
        Error "anthropic-strict-recursion", ANTHROPIC_DOCS, Root(references::recursion);
        Error "anthropic-strict-external-ref", ANTHROPIC_DOCS, Each(references::external);
        Error "anthropic-strict-any-of", ANTHROPIC_DOCS, Each(keywords::union_beside_type);
        Error "anthropic-strict-all-of", ANTHROPIC_DOCS, Each(keywords::unmergeable_all_of);
        Error "anthropic-strict-format", ANTHROPIC_DOCS,
            Each(|it, out| keywords::format_outside(STRICT_FORMATS, it, out));
        Error "anthropic-strict-pattern", ANTHROPIC_DOCS,
            Each(|it, out| patterns::with(patterns::beyond_a_grammar, it, out));
    }
    AnthropicStrict {
        Error "anthropic-strict-tool-count", ANTHROPIC_DOCS, Total(20, "strict tools", sizes::tools);
        Error "anthropic-strict-optional-count", ANTHROPIC_DOCS,
            Total(24, "optional parameters", sizes::optional_parameters);
        Error "anthropic-strict-union-count", ANTHROPIC_DOCS,
            Total(16, "parameters with a union", sizes::union_parameters);
    }
    Gemini {
        Error "gemini-name", GEMINI_SDK, Definition(|it, out| words("_.:-", 128).of_tool(it, out));
        Error "gemini-tool-count", GEMINI_SDK, Total(512, "tools", sizes::tools);
        Error "gemini-root-type", GEMINI_SDK, Arguments(objects::root_type_in_any_case);
        Error "gemini-ref-loop", "reported: ggui-ai/ggui#1637", Root(references::endless_recursion);
        Error "gemini-undeclared", "reported: Kilo-Org/kilocode#11955",
            Root(objects::undeclared_anywhere);
        Warning "gemini-strict-flag", GEMINI_SDK, Definition(definition::strict_flag);
    }
    GeminiSchema {
        Error "gemini-property-name", GEMINI_SDK,
            Arguments(|root, out| {
                root.outline.iter().for_each(|it| words("_", 64).of_properties(it, out));
            });
        Error "gemini-keyword", GEMINI_SDK, Each(keywords::outside_gemini_schema);
        Error "gemini-type-list", GEMINI_SDK, Each(keywords::type_list);
        Error "gemini-enum", GEMINI_SDK, Each(keywords::enum_of_non_strings);
        Error "gemini-array-items", "reported: NousResearch/hermes-agent#69928",
            Each(keywords::array_without_items);
        Warning "gemini-vertex-keyword", GEMINI_SDK, Each(keywords::only_on_vertex);
    }
    Bedrock {
        Error "bedrock-name", BEDROCK_SPEC, Definition(|it, out| names("_-", 64).of_tool(it, out));
        Error "bedrock-root-type", BEDROCK_SPEC, Arguments(objects::root_type);
        Error "bedrock-description", BEDROCK_SPEC, Definition(definition::empty_description);
        Error "bedrock-no-tools", BEDROCK_SPEC, NotEmpty;
        Error "bedrock-property-name",
            "reported: aws-solutions-library-samples/accelerated-intelligent-document-processing-on-aws#709",
            Arguments(|it, out| CLAUDE_PROPERTIES.of_properties(it, out));
    }
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_each_row_with_its_source_and_no_other() {
        let manual = include_str!("../../../../../docs/targets.md");
        let rows = manual.lines().filter_map(|line| {
            let cells: Vec<_> = line.strip_prefix("| `")?.split(" | ").collect();
            let [code, _, source] = cells[..] else { return None };
            Some((code.strip_suffix('`')?, source.strip_suffix(" |")?))
        });
        let rules: Vec<_> = RULES.iter().map(|rule| (rule.code, rule.source)).collect();
        assert_eq!(rows.collect::<Vec<_>>(), rules);
    }

    #[test]
    fn each_rule_has_a_run_that_breaks_it() {
        let runs = concat!(
            include_str!("../../../../../tests/fixtures/commands/targets.json"),
            include_str!("../../../tests/cli/targets.rs")
        );
        let is_run = |rule: &&Rule| runs.contains(&format!("[{}]", rule.code));
        let untried: Vec<_> = RULES.iter().filter(|it| !is_run(it)).map(|it| it.code).collect();
        assert_eq!(untried, [""; 0]);
    }
}
