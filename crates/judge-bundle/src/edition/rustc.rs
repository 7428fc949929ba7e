//! Checks a draft of the bundle, for the questions that syntax cannot answer.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};

use crate::cargo::{Build, cache};
use crate::model::{Edition, Error, Program};

const DRAFT: &str = "draft.rs";

pub(super) struct Rustc<'a> {
    pub(super) build: &'a Build,
    pub(super) program: &'a Program,
}

impl Rustc<'_> {
    /// The errors in `source`, and the places where one of `lints` applies.
    pub(super) fn lint(
        &self,
        source: &str,
        edition: Edition,
        lints: &[&str],
    ) -> Result<Vec<Diagnostic>, Error> {
        let forced = lints.iter().map(|lint| format!("--force-warn={lint}"));
        self.ask(
            source,
            edition,
            forced.chain(["--cap-lints=allow".into(), "--emit=metadata".into()]),
        )
    }

    /// What stops `source` from compiling. Some lints run only once the code is lowered.
    pub(super) fn errors(&self, source: &str, edition: Edition) -> Result<Vec<Diagnostic>, Error> {
        let mut diagnostics = self.ask(source, edition, ["--emit=mir".into()])?;
        diagnostics.retain(|it| is_error(it) && !it.spans.is_empty());
        Ok(diagnostics)
    }

    /// An answer is kept in the build folder, under a hash of all that it depends on.
    fn ask(
        &self,
        source: &str,
        edition: Edition,
        flags: impl IntoIterator<Item = String>,
    ) -> Result<Vec<Diagnostic>, Error> {
        let rustc = self.build.rustc()?;
        let common = ["--error-format=json", "--crate-type=lib", "-Cdebug-assertions=off", DRAFT];
        let flags = flags
            .into_iter()
            .chain(common.map(String::from))
            .chain([format!("--edition={edition}")]);
        let mut arguments: Vec<_> = flags.map(OsString::from).collect();
        arguments.extend(self.build.externs(&Vec::from_iter(self.program.provided()))?);

        let installed = rustc.metadata().and_then(|it| it.modified()).ok();
        let kept = self.build.cache().path(&(source, &arguments, rustc, installed));
        let answer = fs::read_to_string(&kept).or_else(|_| {
            let answer = run(rustc, &arguments, source)?;
            // A folder that cannot be written only costs time.
            let _ = cache::write(&kept, &answer);
            io::Result::Ok(answer)
        });
        let answer = answer.map_err(|error| Error::new(format!("cannot run rustc: {error}")))?;
        Ok(answer.lines().flat_map(serde_json::from_str).collect())
    }
}

fn run(rustc: &Path, arguments: &[OsString], source: &str) -> io::Result<String> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join(DRAFT), source)?;
    let output = Command::new(rustc).args(arguments).current_dir(&folder).output()?;
    let answer = String::from_utf8_lossy(&output.stderr).into_owned();
    // Any other ending is a crash or a signal, and says nothing about the draft.
    let is_answer = matches!(output.status.code(), Some(0 | 1));
    if is_answer {
        Ok(answer)
    } else {
        Err(io::Error::other(format!("{}\n{answer}", output.status)))
    }
}

pub(super) fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.level == DiagnosticLevel::Error
}

/// The name of the lint, or the number of the error.
pub(super) fn code(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

/// The bytes of the draft that a span covers, unless it is in another file.
pub(super) fn range(span: &DiagnosticSpan) -> Option<Range<usize>> {
    (span.file_name == DRAFT).then_some(span.byte_start as usize..span.byte_end as usize)
}

/// The bytes that a diagnostic is about: within another crate's macro, those of the call.
pub(super) fn place(diagnostic: &Diagnostic) -> Option<Range<usize>> {
    let primary = diagnostic.spans.iter().find(|span| span.is_primary);
    std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span)).find_map(range)
}
