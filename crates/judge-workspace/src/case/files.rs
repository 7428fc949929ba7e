//! One case's files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// A case that cannot be judged, whatever the program does.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BrokenCase(pub(crate) String);

/// The files of one name. A missing or doubled one is an error only once it is asked for, so
/// that the other cases still run.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub(super) inputs: Vec<PathBuf>,
    pub(super) answers: Vec<PathBuf>,
}

impl Case {
    /// A case that is stored nowhere, such as a generated one.
    pub fn of_files(input: PathBuf, answer: PathBuf) -> Self {
        Self { name: String::new(), inputs: vec![input], answers: vec![answer] }
    }

    pub fn input_path(&self) -> Result<&Path, BrokenCase> {
        self.only(&self.inputs, "input", "in")
    }

    pub fn open_input(&self) -> Result<File, BrokenCase> {
        open(self.input_path()?)
    }

    pub fn has_answer(&self) -> bool {
        !self.answers.is_empty()
    }

    pub fn answer(&self) -> Result<Vec<u8>, BrokenCase> {
        let (path, mut bytes) = (self.only(&self.answers, "answer", "out")?, Vec::new());
        open(path)?.read_to_end(&mut bytes).map_err(|error| cannot_read(path, error))?;
        Ok(bytes)
    }

    /// Every file of this case.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().chain(&self.answers).map(PathBuf::as_path)
    }

    fn only<'a>(
        &self,
        files: &'a [PathBuf],
        kind: &str,
        extension: &str,
    ) -> Result<&'a Path, BrokenCase> {
        let name = &self.name;
        match files {
            [file] => Ok(file),
            [] => {
                let folder = self.files().next().and_then(|file| file.parent()?.file_name());
                let folder = folder.unwrap_or_default().display();
                Err(BrokenCase(format!(
                    "the {kind} file is missing; add {folder}/{name}.{extension}, or delete the case"
                )))
            }
            [first, second, ..] => {
                let [first, second] =
                    [first, second].map(|file| file.file_name().unwrap_or_default().display());
                Err(BrokenCase(format!(
                    "both {first} and {second} could be the {kind}; delete one"
                )))
            }
        }
    }
}

fn open(path: &Path) -> Result<File, BrokenCase> {
    // Opening a named pipe would wait for ever, and a folder opens without an error.
    let file = match path.metadata() {
        Ok(entry) if entry.is_dir() => path.read_dir().and(Err(io::Error::other("it is a folder"))),
        Ok(entry) if !entry.is_file() => Err(io::Error::other("it is not a plain file")),
        _ => File::open(path),
    };
    file.map_err(|error| cannot_read(path, error))
}

fn cannot_read(path: &Path, error: io::Error) -> BrokenCase {
    BrokenCase(format!("cannot read {}: {error}", path.display()))
}
