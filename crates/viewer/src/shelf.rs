//! The folder in which each page's work is kept, so that it outlasts the page and the server.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::Context;
use tempfile::NamedTempFile;

/// With no folder, it keeps nothing.
#[derive(Clone)]
pub struct Shelf {
    pub folder: Option<PathBuf>,
}

impl Shelf {
    pub fn read(&self, file: &str) -> anyhow::Result<Option<Vec<u8>>> {
        let Some(path) = self.folder.as_ref().map(|folder| folder.join(file)) else { return Ok(None) };
        match std::fs::read(&path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    /// Writes the whole file, or leaves it as it was.
    pub fn write(&self, file: &str, content: impl FnOnce() -> Vec<u8>) -> anyhow::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let write = || -> anyhow::Result<()> {
            std::fs::create_dir_all(folder)?;
            let mut draft = NamedTempFile::new_in(folder)?;
            draft.write_all(&content())?;
            Ok(draft.persist(folder.join(file)).map(drop)?)
        };
        write().with_context(|| {
            format!("save your work by hand, since it cannot be kept in {}", folder.display())
        })
    }

    /// Copies `file` to a name that nothing will overwrite, and gives that path.
    pub fn set_aside(&self, file: &str) -> anyhow::Result<Option<PathBuf>> {
        let Some((bytes, folder)) = self.read(file)?.zip(self.folder.as_ref()) else { return Ok(None) };
        let extension = file.rsplit('.').next().unwrap_or_default();
        let name = format!("replaced-{}.{extension}", fingerprint(&bytes));
        self.write(&name, || bytes).map(|()| Some(folder.join(name)))
    }
}

pub fn fingerprint(bytes: &[u8]) -> String {
    sha1_smol::Sha1::from(bytes).digest().to_string()[..12].to_owned()
}
