//! Compiles the tools under `schemas/`, with their types.

fn main() -> Result<(), toolgate_codegen::Error> {
    toolgate_codegen::Builder::new().dir("schemas").types(true).build()
}
