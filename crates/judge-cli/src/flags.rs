//! The flags that several commands share.

use judge_engine::{Choices, Error, Result, Subject};
use judge_problem::find::Overrides;
use judge_problem::{Comparison, Language, SnapshotStreams};
use judge_runner::Program;
use std::num::{IntErrorKind, NonZeroU64, ParseIntError};
use std::str::FromStr;

#[derive(clap::Args, Clone, Debug, Default)]
pub(crate) struct JudgeFlag {
    /// The judge, such as boj or atcoder [default: the problem's]
    #[arg(long = "judge", id = "judge", value_name = "NAME")]
    name: Option<String>,
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Settings for this run")]
pub(crate) struct SettingFlags {
    #[command(flatten)]
    judge: JudgeFlag,
    /// lines, any-case, tokens, exact, none, or a tolerance such as 1e-6
    #[arg(long, value_name = "HOW")]
    compare: Option<Comparison>,
    /// Wall-clock time for each case
    #[arg(long, value_name = "MS", value_parser = positive::<NonZeroU64>)]
    time_limit: Option<NonZeroU64>,
    /// Peak resident memory
    #[arg(long, value_name = "MB", value_parser = positive::<NonZeroU64>)]
    memory_limit: Option<NonZeroU64>,
    /// The main thread's stack
    #[arg(long, value_name = "MB", value_parser = positive::<NonZeroU64>)]
    stack_limit: Option<NonZeroU64>,
    /// What a run may print
    #[arg(long, value_name = "MB", value_parser = positive::<NonZeroU64>)]
    output_limit: Option<NonZeroU64>,
    /// The streams that snapshots lock
    #[arg(long, value_name = "STREAMS", value_parser = ["both", "stdout"])]
    snapshot: Option<String>,
    /// The edition that a loose file is written in [default: 2021, or the judge's if that is later]
    #[arg(long, value_name = "YEAR", value_parser = ["2015", "2018", "2021", "2024"])]
    edition: Option<String>,
    /// Turn these features of the package on, separated by commas or spaces
    #[arg(long, short = 'F', value_name = "FEATURES")]
    features: Vec<String>,
    /// Leave the package's default features off
    #[arg(long)]
    no_default_features: bool,
}

impl JudgeFlag {
    pub(crate) fn overrides(&self) -> Overrides {
        Overrides { judge: self.name.clone(), ..Overrides::default() }
    }
}

impl SettingFlags {
    pub(crate) fn overrides(&self) -> Overrides {
        let streams = |name: &str| match name {
            "stdout" => SnapshotStreams::Stdout,
            _ => SnapshotStreams::Both,
        };
        let features = self.features.iter().flat_map(|list| list.split([',', ' ']));
        Overrides {
            judge: self.judge.name.clone(),
            compare: self.compare,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            stack_limit: self.stack_limit,
            output_limit: self.output_limit,
            snapshot: self.snapshot.as_deref().map(streams),
            edition: self.edition.clone(),
            cases: None,
            features: features.filter(|name| !name.is_empty()).map(String::from).collect(),
            no_default_features: self.no_default_features,
        }
    }
}

#[derive(clap::Args)]
pub(crate) struct FileFlags {
    /// The language of the file [default: the judge's]
    #[arg(long, value_parser = ["rust", "cpp"])]
    lang: Option<String>,
    /// Make a Rust file as small as possible, at the cost of its layout
    #[arg(long)]
    minify: bool,
}

impl FileFlags {
    pub(crate) fn choices(&self) -> Choices {
        let language = |name: &str| if name == "rust" { Language::Rust } else { Language::Cpp };
        Choices { language: self.lang.as_deref().map(language), minify: self.minify }
    }

    /// The program that `--bundled`, `--debug` or `--command` names, if one of them is given.
    pub(crate) fn subject(
        &self,
        bundled: bool,
        debug: bool,
        command: Option<&Program>,
    ) -> Result<Option<Subject>> {
        if bundled {
            return Ok(Some(Subject::Submission(self.choices())));
        }
        if self.choices() != Choices::default() {
            return Err(Error::usage("--lang and --minify describe a submission; add --bundled"));
        }
        Ok(command.cloned().map(Subject::Command).or(debug.then_some(Subject::Checked)))
    }
}

/// Reads a number of a type that has no zero.
pub(crate) fn positive<T: FromStr<Err = ParseIntError>>(word: &str) -> Result<T, &'static str> {
    word.parse().map_err(|error: ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => "it is too large",
        _ => "it must be a whole number, and at least 1",
    })
}

/// Whether `--cases` is given, and names the same cases for every problem.
pub(crate) fn is_one_place(cases: &Option<std::path::PathBuf>) -> bool {
    cases.as_ref().is_some_and(|path| !path.to_string_lossy().contains("{id}"))
}
