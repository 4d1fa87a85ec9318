//! Generates validators for the snapshot of the server's tools.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    toolgate_codegen::Builder::new().file("schemas/tools.json").build()?;
    Ok(())
}
