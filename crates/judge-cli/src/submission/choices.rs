//! The flags that describe a file to submit.

use super::request::Request;
use judge_problem::{Language, Problem, UsageError};

#[derive(clap::Args, Debug, Default, PartialEq)]
pub(crate) struct Choices {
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
        Err(UsageError("--lang and --minify describe a submission; add --bundled".into()))
    }

    pub(crate) fn request<'a>(&self, problem: &'a Problem) -> Request<'a> {
        let language = self.lang.unwrap_or(problem.language());
        Request { problem, language, minify: self.minify }
    }
}
