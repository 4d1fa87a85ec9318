//! A program with generated code only. It judges its argument both as a value and as JSON text, so
//! that every engine and the reports are linked.

toolgate::include_catalog!();

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::env::args().nth(1).ok_or("expected JSON as the argument")?;
    let validator = CATALOG.schema("subject").ok_or("the schema was not generated")?;
    validator.validate_json(text.as_bytes())?;
    Ok(validator.validate(&text.parse()?)?)
}
