//! Compiles every set with the jsonschema crate's macro.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    corpus::track();
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let (mut structs, mut sets) = (String::new(), String::new());
    for (set_index, set) in corpus::sets().iter().enumerate() {
        sets.push_str("&[");
        for (index, schema) in set.schemas.iter().enumerate() {
            let name = format!("Set{set_index}Schema{index}");
            let file = out.join(format!("{name}.json"));
            fs::write(&file, schema.value.to_string())?;
            structs.push_str(&corpus::jsonschema_macro(&name, &file, set.is_catalog));
            let report = if set.is_catalog {
                format!("Some(|value| report({name}::iter_errors(value)))")
            } else {
                "None".to_owned()
            };
            write!(sets, "Macro {{ is_valid: {name}::is_valid, report: {report} }},")?;
        }
        sets.push_str("],");
    }
    Ok(fs::write(
        out.join("sets.rs"),
        format!("{structs}pub static SETS: &[&[Macro]] = &[{sets}];"),
    )?)
}
