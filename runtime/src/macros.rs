//! The macros that users call.

/// Compiles tool definitions to `static` [`Tool`](crate::Tool)s.
///
/// Each definition is JSON. Any value in it, or the whole of it, can be `include("file.json")`,
/// with a path relative to the crate's `Cargo.toml`. A schema that the admission policy refuses is
/// a compile error.
///
/// | Attribute | Effect |
/// | --- | --- |
/// | `#[types]` | Adds a module named after the static, with the types `Input` and `Output` |
/// | `#[formats(assertion)]` | `format` is a constraint, and an unknown name is an error |
/// | `#[formats(known)]` | The same, but an unknown name is ignored |
/// | `#[format("sku" = is_sku)]` | A `fn(&str) -> bool` checks the format `sku` |
/// | `#[translate]` | Older drafts and other people's spellings are translated |
///
/// ```
/// toolgate::validated_tool! {
///     /// Books a room.
///     #[formats(assertion)]
///     pub static BOOK = {
///         "name": "book",
///         "inputSchema": {
///             "type": "object",
///             "properties": { "day": { "type": "string", "format": "date" } },
///             "required": ["day"],
///         },
///         "outputSchema": { "type": "object", "required": ["room"] },
///     };
/// }
///
/// assert!(BOOK.input().is_valid_json(br#"{"day": "2028-02-29"}"#));
/// assert!(!BOOK.input().is_valid_json(br#"{"day": "2027-02-29"}"#));
/// ```
#[cfg(feature = "macros")]
#[macro_export]
macro_rules! validated_tool {
    ($($definitions:tt)*) => {
        $crate::__private::validated_tool! { $crate; $($definitions)* }
    };
}

/// Gathers `static` tools into a [`Catalog`](crate::Catalog). Two tools of one name are a compile
/// error.
///
/// ```
/// toolgate::validated_tool! {
///     static PING = { "name": "ping", "inputSchema": { "type": "object" } };
/// }
/// static TOOLS: toolgate::Catalog = toolgate::catalog![PING];
///
/// assert!(TOOLS.tool("ping").is_some());
/// ```
///
/// ```compile_fail,E0080
/// toolgate::validated_tool! {
///     static PING = { "name": "ping", "inputSchema": { "type": "object" } };
/// }
/// static TOOLS: toolgate::Catalog = toolgate::catalog![PING, PING];
/// ```
#[macro_export]
macro_rules! catalog {
    ($($tool:expr),* $(,)?) => {
        $crate::__catalog!([$($tool),*], [])
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __catalog {
    ([$($tool:expr),*], [$($schema:expr),*]) => {{
        const __TOOLS: &[&$crate::Tool] = &[$(&$tool),*];
        const __SCHEMAS: &[&$crate::Validator] = &[$(&$schema),*];
        static __INDEX: [$crate::__private::Slot;
            $crate::__private::slots_for(__TOOLS.len(), __SCHEMAS.len())] =
            $crate::__private::index(__TOOLS, __SCHEMAS);
        $crate::__private::catalog(__TOOLS, __SCHEMAS, &__INDEX)
    }};
}

/// Includes what `toolgate_codegen::Builder` wrote in the build script: a `pub static CATALOG`, and
/// a `pub static` for each tool and bare schema.
///
/// Write `include_catalog!("github")` for a builder with `.name("github")`, and put each catalog in
/// a module of its own.
#[macro_export]
macro_rules! include_catalog {
    () => {
        $crate::include_catalog!("catalog");
    };
    ($name:literal) => {
        ::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/toolgate/", $name, ".rs"));
    };
}
