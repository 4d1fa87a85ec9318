//! Sends the costly schemas through the emitter.

#[path = "src/schemas.rs"]
mod schemas;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let directory = std::path::Path::new(&std::env::var("OUT_DIR")?).join("schemas");
    std::fs::create_dir_all(&directory)?;
    let mut builder = toolgate_codegen::Builder::new();
    for (name, schema) in schemas::all() {
        let (file, text) = (directory.join(format!("{name}.json")), schema.to_string());
        // The builder tracks the file, so writing it afresh would rebuild every time.
        if std::fs::read_to_string(&file).ok().as_ref() != Some(&text) {
            std::fs::write(&file, text)?;
        }
        builder = builder.file(file);
    }
    builder.build()?;
    Ok(())
}
