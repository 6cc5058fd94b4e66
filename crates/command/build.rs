//! Names this build by a digest of the source, so that a save's cache is read only by the code that wrote it.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let mut digest = sha1_smol::Sha1::from(env!("CARGO_PKG_VERSION"));
    for entry in walkdir::WalkDir::new("src").sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            digest.update(&std::fs::read(entry.path())?);
        }
    }
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=FIELDCRAFT_BUILD={}", digest.digest());
    Ok(())
}
