//! Compiles every schema under `schemas/`, with its types.

fn main() -> Result<(), toolgate_codegen::Error> {
    toolgate_codegen::Builder::new().dir("schemas").types(true).build()
}
