//! One case: its input and its answer.

use crate::compare::Comparison;
use crate::paths::short_path;
use crate::{digest, text};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// A case that cannot be judged, whatever the program does.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BrokenCase(pub String);

/// An input or an answer.
#[derive(Clone, Debug)]
pub enum Data {
    File(PathBuf),
    /// Kept inside some other file.
    Text(Arc<str>),
    /// Made by us, such as a part of another case.
    Bytes(Arc<[u8]>),
}

/// An input, and what judges its output. A missing or doubled file is an error only once it is asked
/// for, so that the other cases still run.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub(super) inputs: Vec<Data>,
    pub(super) answers: Vec<Data>,
    /// Whether the input reaches the program as it was saved, with any CRLF or byte order mark.
    pub is_raw: bool,
    /// The time limit that takes the place of the problem's.
    pub time_limit: Option<Duration>,
    /// The comparison that takes the place of the problem's.
    pub comparison: Option<Comparison>,
    /// Where its snapshot is or would be, if it is one of a problem's own cases.
    pub snapshot: Option<PathBuf>,
    /// The name that format version 1 gave it, if that lost bytes which are not UTF-8.
    pub(super) lossy_name: Option<String>,
}

impl Case {
    /// Starts the name of each case that `stress` saves.
    pub const STRESS_PREFIX: &str = "stress-";

    pub fn new(name: impl Into<String>, input: Data, answer: Option<Data>) -> Self {
        let (inputs, answers) = (vec![input], answer.into_iter().collect());
        Self { name: name.into(), inputs, answers, ..Self::default() }
    }

    /// The case whose input and answer are among these files.
    pub fn of_candidates(name: String, inputs: Vec<PathBuf>, answers: Vec<PathBuf>) -> Self {
        let [inputs, answers] =
            [inputs, answers].map(|files| files.into_iter().map(Data::File).collect());
        Self { name, inputs, answers, ..Self::default() }
    }

    /// The input's file, if it has one of its own.
    pub fn input_path(&self) -> Option<&Path> {
        self.only(&self.inputs, "input", "in").ok()?.path()
    }

    /// The input as a judge would have it, unless the case is raw.
    pub fn open_input(&self) -> Result<File, BrokenCase> {
        self.only(&self.inputs, "input", "in")?.open(self.is_raw)
    }

    pub fn input(&self) -> Result<Vec<u8>, BrokenCase> {
        self.only(&self.inputs, "input", "in")?.read(self.is_raw)
    }

    /// Whether the program gets other bytes than those that were saved as the input.
    pub fn is_input_cleaned(&self) -> bool {
        let input = self.only(&self.inputs, "input", "in").ok();
        let digest = |is_raw| digest::of_reader(input?.open(is_raw).ok()?).ok();
        digest(self.is_raw) != digest(true)
    }

    /// Whether its name is one that `stress` gives, such as `stress-1` or `stress-1-2`.
    pub fn is_from_stress(&self) -> bool {
        let numbers = self.name.strip_prefix(Self::STRESS_PREFIX);
        numbers.is_some_and(|it| it.split('-').all(|number| number.parse::<u64>().is_ok()))
    }

    /// A case that is judged like this one, but has this input and answer, and no snapshot.
    pub fn with_data(&self, name: String, input: Vec<u8>, answer: Option<Vec<u8>>) -> Self {
        let data = |bytes: Vec<u8>| Data::Bytes(bytes.into());
        let Self { is_raw, time_limit, comparison, .. } = *self;
        Self { is_raw, time_limit, comparison, ..Self::new(name, data(input), answer.map(data)) }
    }

    pub fn has_answer(&self) -> bool {
        !self.answers.is_empty()
    }

    pub fn open_answer(&self) -> Result<File, BrokenCase> {
        self.only(&self.answers, "answer", "out")?.open(false)
    }

    pub fn answer(&self) -> Result<Vec<u8>, BrokenCase> {
        self.only(&self.answers, "answer", "out")?.read(false)
    }

    /// The answer with any CRLF or byte order mark that it was saved with.
    pub fn answer_as_saved(&self) -> Result<Vec<u8>, BrokenCase> {
        self.only(&self.answers, "answer", "out")?.read(true)
    }

    pub fn has_snapshot(&self) -> bool {
        self.snapshot.as_deref().is_some_and(Path::exists)
    }

    /// Every file of this case.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().chain(&self.answers).filter_map(Data::path)
    }

    fn only<'a>(
        &self,
        candidates: &'a [Data],
        kind: &str,
        extension: &str,
    ) -> Result<&'a Data, BrokenCase> {
        let name = &self.name;
        match candidates {
            [only] => Ok(only),
            [] => {
                let folder = self.files().next().and_then(|file| file.parent()?.file_name());
                let folder = folder.unwrap_or_default().display();
                Err(BrokenCase(format!(
                    "the {kind} file is missing; add {folder}/{name}.{extension}, or delete the case"
                )))
            }
            [first, second, ..] => {
                let [first, second] = [first, second].map(|data| {
                    data.path().and_then(Path::file_name).unwrap_or_default().display()
                });
                Err(BrokenCase(format!(
                    "both {first} and {second} could be the {kind}; delete one"
                )))
            }
        }
    }
}

impl Data {
    fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Text(_) | Self::Bytes(_) => None,
        }
    }

    fn open(&self, is_raw: bool) -> Result<File, BrokenCase> {
        let holding = |bytes: &[u8]| {
            let mut file = tempfile::tempfile()?;
            file.write_all(bytes).and_then(|()| file.rewind()).map(|()| file)
        };
        let file = match self {
            Self::File(path) => open_plain_file(path),
            Self::Text(text) => holding(text.as_bytes()),
            Self::Bytes(bytes) => holding(bytes),
        };
        file.and_then(if is_raw { Ok } else { text::cleaned })
            .map_err(|error| self.cannot_read(error))
    }

    fn read(&self, is_raw: bool) -> Result<Vec<u8>, BrokenCase> {
        let mut bytes = Vec::new();
        self.open(is_raw)?.read_to_end(&mut bytes).map_err(|error| self.cannot_read(error))?;
        Ok(bytes)
    }

    fn cannot_read(&self, error: io::Error) -> BrokenCase {
        BrokenCase(match self {
            Self::File(path) => format!("cannot read {}: {error}", short_path(path)),
            Self::Text(_) | Self::Bytes(_) => {
                format!("cannot copy the case to a temporary file: {error}")
            }
        })
    }
}

/// Opens `path` only if it is a plain file. Opening a named pipe would wait for ever, and a
/// folder opens without an error.
fn open_plain_file(path: &Path) -> io::Result<File> {
    match path.metadata() {
        Ok(entry) if entry.is_dir() => path.read_dir().and(Err(io::Error::other("it is a folder"))),
        Ok(entry) if !entry.is_file() => Err(io::Error::other("it is not a plain file")),
        Err(_) if path.is_symlink() => {
            Err(io::Error::other("it is a link that leads nowhere; mend or delete it"))
        }
        _ => File::open(path),
    }
}
