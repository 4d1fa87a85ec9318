//! Tells the tests whether the outside data is there, so that they show as ignored without it.

use std::env;
use std::path::Path;

fn main() {
    println!("cargo::rerun-if-env-changed=TOOLGATE_DATA");
    println!("cargo::rustc-check-cfg=cfg(outside_data)");
    let data = env::var_os("TOOLGATE_DATA").unwrap_or_else(|| "../shared/data".into());
    if Path::new("../..").join(data).is_dir() {
        println!("cargo::rustc-cfg=outside_data");
    }
}
