//! Builds the catalog that the manual's snippets include.

fn main() -> Result<(), toolgate_codegen::Error> {
    toolgate_codegen::Builder::new()
        .types(true)
        .dir("schemas")
        .dir("../../examples/quickstart/schemas")
        .build()
}
