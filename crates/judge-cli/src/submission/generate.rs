//! Makes a file that the judge's form would take.

use super::order::{Order, Submission};
use super::{cpp, rust};
use crate::interrupt;
use crate::terminal::{self, grouped};
use anyhow::{Result, bail};
use itertools::Itertools;
use judge_workspace::cargo::BuildFolder;
use judge_workspace::{Compiler, Language, local_sources};

impl Order<'_> {
    /// The language to pick on the judge's page.
    pub(crate) fn language_name(&self, submission: &Submission) -> String {
        self.compiler().name.replace("{edition}", &submission.edition)
    }

    /// Not yet compiled.
    pub(crate) fn unverified(&self) -> Result<Submission> {
        let submission = self.generate(true)?;
        let Compiler { warning, minify_warning, .. } = self.compiler();
        let of_minifying = minify_warning.iter().filter(|_| self.minify);
        for warning in warning.iter().chain(of_minifying).chain(&submission.warnings).unique() {
            terminal::warning(format_args!("{}: {warning}", self.problem.name));
        }
        self.check_form(&submission)?;
        Ok(submission)
    }

    pub(super) fn generate(&self, shake: bool) -> Result<Submission> {
        interrupt::give_way();
        let file = format!("{}.{}", self.problem.name, self.language.extension());
        let _step = terminal::step(format_args!("making {file}"));
        let folder = match self.language {
            Language::Rust => BuildFolder::native(&self.problem),
            Language::Cpp => BuildFolder::wasm(&self.problem),
        };
        folder.build(|build_dir| {
            let mut submission = match self.language {
                Language::Rust => rust::generate(self, build_dir, shake),
                Language::Cpp => cpp::generate(self, build_dir),
            }?;
            let own = local_sources(self.workspace, &self.problem);
            submission.read_files.extend(folder.sources(&own));
            Ok(submission)
        })
    }

    pub(super) fn check_form(&self, Submission { source, .. }: &Submission) -> Result<()> {
        let judge = self.judge();
        if let Some(limit) = judge.source_limit.filter(|&limit| source.len() > limit) {
            let advice = match self.language {
                Language::Rust if !self.minify => "try --minify",
                Language::Rust => "use less library code",
                Language::Cpp => "use less library code; formatting and floats cost the most",
            };
            let (size, limit) = (grouped(source.len()), grouped(limit));
            bail!("the file has {size} bytes and {} takes {limit}; {advice}", judge.name);
        }
        for word in &self.compiler().refused_words {
            if let Some(at) = source.find(word) {
                let line = source[..at].matches('\n').count() + 1;
                bail!(
                    "{} refuses `{word}`, which the file has on line {line}; avoid it",
                    judge.name
                );
            }
        }
        Ok(())
    }
}
