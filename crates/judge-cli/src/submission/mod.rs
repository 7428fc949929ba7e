//! The one file that goes to a judge: generating it, compiling it as the judge does, checking it.

mod compile;
mod cpp;
mod order;
mod provided;
mod rust;
mod verify;

use crate::cargo::BuildFolder;
use crate::terminal::{self, grouped};
use anyhow::{Result, bail};
use itertools::Itertools;
use judge_workspace::{Compiler, Language, Problem, Workspace};

pub(crate) use compile::Compiled;
pub(crate) use order::{Order, Submission};

/// The package's features, on top of the problem's settings.
#[derive(clap::Args, Debug, Default)]
pub(crate) struct Features {
    /// Turn these features of the package on, separated by commas or spaces
    #[arg(long, short = 'F', value_name = "FEATURES")]
    features: Vec<String>,
    /// Leave the package's default features off
    #[arg(long)]
    no_default_features: bool,
}

impl Features {
    fn add_to(&self, problem: &mut Problem) {
        let names = self.features.iter().flat_map(|list| list.split([',', ' ']));
        problem.features.extend(names.filter(|name| !name.is_empty()).map(String::from));
        problem.no_default_features |= self.no_default_features;
    }
}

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

impl<'a> Order<'a> {
    pub(crate) fn new(
        workspace: &'a Workspace,
        problem: &str,
        choices: &Choices,
        features: &Features,
    ) -> Result<Self> {
        let mut problem = workspace.problem(problem)?;
        features.add_to(&mut problem);
        if let Some(name) = &choices.judge {
            problem.judge = workspace.judges.get(Some(name))?.clone();
        }
        let language = choices.lang.unwrap_or(problem.judge.language);
        Ok(Self { workspace, problem, language, minify: choices.minify })
    }

    /// The language to pick on the judge's page.
    pub(crate) fn language_name(&self, submission: &Submission) -> String {
        self.compiler().name.replace("{edition}", &submission.edition)
    }

    /// A file that the judge's form would take, not yet compiled.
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

    fn generate(&self, shake: bool) -> Result<Submission> {
        let file = format!("{}.{}", self.problem.name, self.language.extension());
        let _step = terminal::step(format_args!("making {file}"));
        let folder = BuildFolder::new(self.workspace, &file);
        let mut submission = folder.build(|build_dir| match self.language {
            Language::Rust => rust::generate(self, build_dir, shake),
            Language::Cpp => cpp::generate(self, build_dir),
        })?;
        submission.read_files.extend(folder.sources());
        Ok(submission)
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
