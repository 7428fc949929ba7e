//! The bundler's own files in the build folder, each named by a hash of all that it depends on.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub(crate) struct Cache(PathBuf);

impl Cache {
    pub(super) fn new(target_dir: &Path) -> Self {
        Self(target_dir.join("judge-bundle"))
    }

    /// The path, without an extension, of what is made from `inputs`.
    pub(crate) fn path(&self, inputs: &impl Hash) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        inputs.hash(&mut hasher);
        self.0.join(format!("{:016x}", hasher.finish()))
    }
}

/// Writes the file whole or not at all, since another process may be reading it.
pub(crate) fn write(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
