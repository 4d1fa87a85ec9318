//! Generates the types of every catalog, and the same types with serde's derive.

mod twins;

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    corpus::track();
    let (mut code, mut sets) = (String::new(), String::new());
    for (index, set) in corpus::sets().iter().filter(|set| set.is_catalog).enumerate() {
        let builder = toolgate_codegen::Builder::new().file(&set.file).types(true).warnings(false);
        let ours = builder.generate()?.code;
        writeln!(
            code,
            "mod ours{index} {{\n{ours}}}\nmod derived{index} {{\n{}}}",
            twins::of(&ours)
        )?;
        // They stand in the order of the set's schemas.
        let roots = ours.lines().filter_map(|line| line.strip_prefix("::toolgate::typed_root!("));
        sets.push_str("&[");
        for (root, _) in roots.filter_map(|root| root.split_once(',')) {
            writeln!(sets, "readers!(ours{index}::{root}, derived{index}::{root}),")?;
        }
        sets.push_str("],");
    }
    writeln!(code, "static SETS: &[&[Readers]] = &[{sets}];")?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("sets.rs"), code)?)
}
