//! Names this build by a digest of its source, so that a results file never lends it another build's games.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Crates that the package does not hold.
const UNUSED: [&str; 2] = ["cli", "viewer"];

fn main() -> io::Result<()> {
    let mut paths = vec![PathBuf::from("../../Cargo.lock"), PathBuf::from("src")];
    for folder in entries(Path::new("../../crates"))? {
        if !UNUSED.iter().any(|name| folder.ends_with(name)) {
            let is_built =
                |path: &PathBuf| !["tests", "examples", "target"].iter().any(|name| path.ends_with(name));
            paths.extend(entries(&folder)?.into_iter().filter(is_built));
        }
    }
    let mut digest = sha1_smol::Sha1::new();
    for path in paths.iter().filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
        add(path, &mut digest)?;
    }
    println!("cargo::rustc-env=FIELDCRAFT_BUILD={}", digest.digest());
    Ok(())
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn add(path: &Path, digest: &mut sha1_smol::Sha1) -> io::Result<()> {
    if path.is_dir() {
        return entries(path)?.iter().try_for_each(|path| add(path, digest));
    }
    let bytes = fs::read(path)?;
    digest.update(&(bytes.len() as u64).to_le_bytes());
    digest.update(&bytes);
    Ok(())
}
