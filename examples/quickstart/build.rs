//! Compiles every schema under `schemas/`.

fn main() -> Result<(), toolgate_codegen::Error> {
    toolgate_codegen::Builder::new().dir("schemas").build()
}
