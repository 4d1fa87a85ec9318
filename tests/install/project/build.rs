//! The dependency is renamed to `gate`.

fn main() -> Result<(), toolgate_codegen::Error> {
    toolgate_codegen::Builder::new().dir("schemas").crate_path("gate").build()
}
