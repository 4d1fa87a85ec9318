//! The procedural macro behind `toolgate::validated_tool!`. Depend on `toolgate` instead.

use proc_macro::TokenStream;

/// Compiles tool definitions. `toolgate::validated_tool!` calls this with its own crate's path.
#[proc_macro]
pub fn validated_tool(input: TokenStream) -> TokenStream {
    toolgate_codegen::__private::validated_tool(input.into()).into()
}
