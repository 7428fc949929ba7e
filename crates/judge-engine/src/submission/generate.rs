//! Makes a file that the judge's form would take.

use super::request::{Request, Submission};
use super::{cpp, functions, rust, size};
use crate::error::fail;
use crate::interrupt;
use crate::store::Fingerprint;
use crate::{Advice, Error, Result};
use anyhow::anyhow;
use itertools::Itertools;
use judge_cargo::{is_downloaded, last_change};
use judge_problem::{Compiler, EntryPoint, Language};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::SystemTime;

impl Request<'_> {
    /// The language to pick on the judge's page.
    pub(crate) fn language_name(&self, submission: &Submission) -> String {
        self.compiler().name.replace("{edition}", &submission.edition)
    }

    /// Makes the file, and checks only its size and its words.
    pub(crate) fn unverified(&self) -> Result<Submission> {
        let submission = self.generate(true)?;
        let Compiler { warning, minify_warning, .. } = self.compiler();
        let of_minifying = minify_warning.iter().filter(|_| self.minify);
        for warning in warning.iter().chain(of_minifying).chain(&submission.warnings).unique() {
            self.reporter.warning(format_args!("{}: {warning}", self.problem.name));
        }
        self.check_form(&submission)?;
        Ok(submission)
    }

    pub(super) fn generate(&self, shake: bool) -> Result<Submission> {
        interrupt::block_if_interrupted();
        let settings = &self.problem.settings;
        if self.language == Language::Cpp
            && (settings.input_file.is_some() || settings.output_file.is_some())
        {
            let cause = anyhow!(
                "a C++ file cannot use `input-file` or `output-file`, as it has only the standard streams"
            );
            return Err(Error::avoidable(cause, Advice::UseRust));
        }
        let file = format!("{}.{}", self.problem.file_stem, self.language.extension());
        let _step = self.reporter.step(format_args!("making {file}"));
        self.problem.write_package()?;
        let builds_dir = self.problem.builds_dir();
        let build_dir = &builds_dir.join(self.language.extension());
        let make = || match self.language {
            _ if self.problem.sources.entry_point == EntryPoint::Functions => {
                functions::generate(self, build_dir, shake)
            }
            Language::Rust => rust::generate(self, build_dir, shake),
            Language::Cpp => {
                Ok(cpp::generate(self, build_dir, shake).map_err(functions::with_advice)?)
            }
        };
        let (start, mut submission) = (SystemTime::now(), make()?);
        let read = std::mem::take(&mut submission.read_files).into_iter();
        let is_own = |file: &PathBuf| !is_downloaded(file) && !file.starts_with(&builds_dir);
        let files: BTreeSet<_> =
            read.filter(is_own).chain([self.problem.sources.main_file.clone()]).collect();
        let fingerprint = Fingerprint::new(self.problem, &files);
        // A file saved meanwhile may be newer than what was read. The fingerprint must not be.
        if files.iter().any(|file| last_change(file).is_some_and(|time| time >= start)) {
            submission = make()?;
        }
        Ok(Submission { fingerprint, ..submission })
    }

    pub(super) fn check_form(&self, submission: &Submission) -> Result<()> {
        size::check(self, submission)?;
        let (judge, source) = (self.judge(), &submission.source);
        for word in &self.compiler().refused_words {
            if let Some(at) = source.find(word) {
                let line = source[..at].matches('\n').count() + 1;
                fail!(
                    "{} refuses `{word}`, which the file has on line {line}; avoid it",
                    judge.name
                );
            }
        }
        Ok(())
    }
}
