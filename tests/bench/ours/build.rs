//! Compiles every set with toolgate.

use std::fmt::Write;
use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    corpus::track();
    let (mut modules, mut catalogs) = (String::new(), String::new());
    for (index, set) in corpus::sets().iter().enumerate() {
        toolgate_codegen::Builder::new().file(&set.file).name(format!("set{index}")).build()?;
        writeln!(modules, "mod set{index} {{ toolgate::include_catalog!(\"set{index}\"); }}")?;
        write!(catalogs, "&set{index}::CATALOG,")?;
    }
    let code = format!("{modules}pub static CATALOGS: &[&toolgate::Catalog] = &[{catalogs}];");
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("sets.rs"), code)?)
}
