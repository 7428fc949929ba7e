//! The flags that change a problem's settings for one command.

use anyhow::Result;
use judge_problem::{Comparison, Judges, Problem, Settings, SnapshotStreams};
use std::num::NonZeroU64;

#[derive(clap::Args, Clone, Debug, Default)]
pub(crate) struct JudgeFlag {
    /// The judge, such as boj or atcoder [default: the problem's]
    #[arg(long = "judge", id = "judge", value_name = "NAME")]
    pub(crate) name: Option<String>,
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Settings for this run")]
pub(crate) struct Overrides {
    #[command(flatten)]
    pub(crate) judge: JudgeFlag,
    /// lines, any-case, tokens, exact, none, or a tolerance such as 1e-6
    #[arg(long, value_name = "HOW")]
    compare: Option<Comparison>,
    /// Wall-clock time for each case
    #[arg(long, value_name = "MS")]
    time_limit: Option<NonZeroU64>,
    /// Peak resident memory
    #[arg(long, value_name = "MB")]
    memory_limit: Option<NonZeroU64>,
    /// The main thread's stack
    #[arg(long, value_name = "MB")]
    stack_limit: Option<NonZeroU64>,
    /// What a run may print
    #[arg(long, value_name = "MB")]
    output_limit: Option<NonZeroU64>,
    /// The streams that snapshots lock
    #[arg(long, value_name = "STREAMS", value_parser = ["both", "stdout"])]
    snapshot: Option<String>,
    /// The edition that a loose file is written in [default: 2021, or the judge's if that is later]
    #[arg(long, value_name = "YEAR", value_parser = ["2015", "2018", "2021", "2024"])]
    pub(super) edition: Option<String>,
    /// Turn these features of the package on, separated by commas or spaces
    #[arg(long, short = 'F', value_name = "FEATURES")]
    features: Vec<String>,
    /// Leave the package's default features off
    #[arg(long)]
    no_default_features: bool,
}

impl From<JudgeFlag> for Overrides {
    fn from(judge: JudgeFlag) -> Self {
        Self { judge, ..Self::default() }
    }
}

impl Overrides {
    pub(crate) fn apply_to_settings(&self, settings: &mut Settings) {
        settings.compare = self.compare.or(settings.compare);
        if let Some(streams) = &self.snapshot {
            settings.snapshot =
                if streams == "stdout" { SnapshotStreams::Stdout } else { SnapshotStreams::Both };
        }
        settings.time_limit_ms = self.time_limit.or(settings.time_limit_ms);
        settings.memory_limit_mb = self.memory_limit.or(settings.memory_limit_mb);
        settings.stack_limit_mb = self.stack_limit.or(settings.stack_limit_mb);
        settings.output_limit_mb = self.output_limit.or(settings.output_limit_mb);
    }

    pub(super) fn apply(&self, mut problem: Problem, judges: &Judges) -> Result<Problem> {
        if let Some(name) = &self.judge.name {
            problem.judge = judges.get(Some(name))?.clone();
        }
        self.apply_to_settings(&mut problem.settings);
        for case in &mut problem.other_cases {
            case.comparison.take_if(|_| self.compare.is_some());
            case.time_limit.take_if(|_| self.time_limit.is_some());
        }
        let names = self.features.iter().flat_map(|list| list.split([',', ' ']));
        problem.sources.features.extend(names.filter(|name| !name.is_empty()).map(String::from));
        problem.sources.no_default_features |= self.no_default_features;
        Ok(problem)
    }
}
