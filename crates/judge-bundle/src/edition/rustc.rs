//! Type-checks a draft of the bundle, for the few questions that syntax cannot answer.

use std::process::Command;
use std::{env, fs, io};

use cargo_metadata::diagnostic::Diagnostic;

use crate::model::{Edition, Error};

/// What rustc has to say about `source`.
pub(super) fn diagnose(source: &str, edition: Edition) -> Result<Vec<Diagnostic>, Error> {
    let run = || -> io::Result<_> {
        let folder = tempfile::tempdir()?;
        let draft = folder.path().join("draft.rs");
        fs::write(&draft, source)?;
        Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
            .args(["--edition", &edition.to_string(), "--error-format", "json"])
            .args(["--emit", "metadata", "-O", "--force-warn", "deprecated", "--out-dir"])
            .args([folder.path(), &draft])
            .output()
    };
    let output = run().map_err(|error| Error::new(format!("cannot run rustc: {error}")))?;
    let complaints = String::from_utf8_lossy(&output.stderr);
    let diagnostics: Vec<_> = complaints.lines().flat_map(serde_json::from_str).collect();
    if diagnostics.is_empty() && !output.status.success() {
        return Err(Error::new(format!("cannot run rustc: {}", complaints.trim_end())));
    }
    Ok(diagnostics)
}
