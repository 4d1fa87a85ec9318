//! Generated code of every kind, under the strictest lints that a user is likely to set.
//!
//! That this compiles is the test. `edition-2021` compiles it again, and Clippy checks both.

#![forbid(unsafe_code, dead_code, unused_imports)]
#![deny(warnings, missing_docs, unused_qualifications, clippy::pedantic)]

toolgate::include_catalog!();

/// The fixtures that assert formats.
pub mod asserting {
    toolgate::include_catalog!("asserting");
}

/// Tools whose text tries to become code.
pub mod hostile {
    toolgate::include_catalog!("hostile");
}

/// A tool that refers to another file, and to a format of this crate.
pub mod bundled {
    toolgate::include_catalog!("bundled");
}

fn is_sku(text: &str) -> bool {
    text.starts_with("SKU-")
}

/// A catalog that is private and unused.
mod unused {
    toolgate::include_catalog!("asserting");
}

/// Tools from the macro, which must not rely on the prelude.
#[no_implicit_prelude]
pub mod declared {
    ::toolgate::validated_tool! {
        #[types]
        pub static UNDOCUMENTED = {
            "name": "*/ \"; compile_error!(\"escaped\"); //",
            "description": "```\ncompile_error!(\"doc test\");\n```\u{202e}",
            "inputSchema": {
                "type": "object",
                "properties": {
                    "when": { "type": "string", "pattern": r#"^"\d+"$"#, "maxLength": 100_000 },
                    "tags": { "type": "array", "items": { "enum": ["a", 1, null] }, "uniqueItems": true },
                    "ratio": { "type": ["number", "null"], "minimum": -0.5, "multipleOf": 0.01 },
                },
                "required": ["when"],
            },
        };
        /// A tool with documentation of its own.
        #[formats(assertion)]
        #[format("sku" = str::is_empty)]
        #[translate]
        #[types]
        pub static DOCUMENTED = {
            "name": "documented",
            "inputSchema": { "type": "object", "properties": { "at": { "format": "date" }, "id": { "items": [{ "format": "sku" }] } } },
            "outputSchema": { "oneOf": [{ "type": "integer" }, { "items": { "$ref": "#" } }] },
        };
    }

    /// Both tools.
    pub static TOOLS: ::toolgate::Catalog = ::toolgate::catalog![UNDOCUMENTED, DOCUMENTED];
}
