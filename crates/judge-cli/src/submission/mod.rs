//! The one file that goes to a judge: generating it, compiling it as the judge does, checking it.

mod compile;
mod cpp;
mod rust;
mod verify;

use crate::terminal::{self, grouped};
use anyhow::{Result, bail};
use judge_workspace::{Compiler, Judge, Language, Problem, Workspace};

pub(crate) use compile::Compiled;

/// What the user may choose about a submission.
#[derive(clap::Args, Debug, Default, PartialEq)]
pub(crate) struct Choices {
    /// Build for this judge instead of the problem's own
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// The language of the file [default: the judge's]
    #[arg(long, value_parser = language_parser())]
    lang: Option<Language>,
    /// Make a Rust file as small as possible, at the cost of its layout
    #[arg(long)]
    minify: bool,
}

fn language_parser() -> impl clap::builder::TypedValueParser<Value = Language> {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(["rust", "cpp"])
        .map(|name| if name == "rust" { Language::Rust } else { Language::Cpp })
}

/// A problem, and the form in which it is to be submitted.
pub(crate) struct Order<'a> {
    workspace: &'a Workspace,
    pub(crate) problem: Problem,
    pub(crate) language: Language,
    minify: bool,
}

pub(crate) struct Submission {
    pub(crate) source: String,
    edition: String,
}

impl<'a> Order<'a> {
    pub(crate) fn new(workspace: &'a Workspace, problem: &str, choices: &Choices) -> Result<Self> {
        let mut problem = workspace.problem(problem)?;
        if let Some(name) = &choices.judge {
            problem.judge = workspace.judges.get(Some(name))?.clone();
        }
        let language = choices.lang.unwrap_or(problem.judge.language);
        Ok(Self { workspace, problem, language, minify: choices.minify })
    }

    pub(crate) fn judge(&self) -> &Judge {
        &self.problem.judge
    }

    fn compiler(&self) -> &Compiler {
        self.judge().compiler(self.language)
    }

    /// The language to pick on the judge's page.
    pub(crate) fn language_name(&self, submission: &Submission) -> String {
        self.compiler().name.replace("{edition}", &submission.edition)
    }

    /// A file that the judge's form would take, not yet compiled.
    pub(crate) fn unverified(&self) -> Result<Submission> {
        if let Some(warning) = &self.compiler().warning {
            terminal::warning(format_args!("{}: {warning}", self.problem.name));
        }
        let submission = self.generate(true)?;
        self.check_form(&submission)?;
        Ok(submission)
    }

    fn generate(&self, shake: bool) -> Result<Submission> {
        match self.language {
            Language::Rust => rust::generate(self, shake),
            Language::Cpp => cpp::generate(self),
        }
    }

    fn check_form(&self, Submission { source, .. }: &Submission) -> Result<()> {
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
