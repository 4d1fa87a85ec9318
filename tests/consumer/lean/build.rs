//! Generates one schema that asserts the format in `ASSERTED_FORMAT`. Without that variable it
//! names `idn-hostname`, as an annotation.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use toolgate_codegen::{Builder, Formats};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=ASSERTED_FORMAT");
    let (name, formats) = match env::var("ASSERTED_FORMAT") {
        Ok(name) => (name, Formats::Assertion),
        Err(_) => ("idn-hostname".to_owned(), Formats::Annotation),
    };
    let file = Path::new(&env::var("OUT_DIR")?).join("subject.json");
    fs::write(&file, format!(r#"{{"type": "string", "format": "{name}"}}"#))?;
    Ok(Builder::new().file(file).formats(formats).build()?)
}
