//! The flags that make an order of a problem.

use super::order::Order;
use anyhow::Result;
use judge_workspace::{Language, Problem, UsageError, Workspace};

/// The package's features, on top of the problem's settings.
#[derive(clap::Args, Debug, Default, PartialEq)]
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

impl Choices {
    pub(crate) fn require_bundled(&self, is_bundled: bool) -> Result<(), UsageError> {
        if is_bundled || *self == Self::default() {
            return Ok(());
        }
        Err(UsageError("--judge, --lang and --minify describe a submission; add --bundled".into()))
    }

    /// Whether the file is for the problem's own judge.
    pub(crate) fn keeps_the_judge(&self) -> bool {
        self.judge.is_none()
    }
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
}
