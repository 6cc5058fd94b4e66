//! Generates the header into `OUT_DIR`. A test keeps the committed copy equal to it.

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src\ncargo::rerun-if-changed=cbindgen.toml");
    let config = cbindgen::Config::from_file("cbindgen.toml")?;
    let header = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate()?;
    header.write_to_file(Path::new(&std::env::var("OUT_DIR")?).join("fieldcraft.h"));
    Ok(())
}
