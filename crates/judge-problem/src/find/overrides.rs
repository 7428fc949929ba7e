//! The choices that change a problem's settings for one command.

use crate::{Comparison, Judges, Problem, Settings, SnapshotStreams};
use anyhow::Result;
use std::num::NonZeroU64;

/// Each field that is set takes the place of the problem's own setting.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub judge: Option<String>,
    pub compare: Option<Comparison>,
    pub time_limit: Option<NonZeroU64>,
    pub memory_limit: Option<NonZeroU64>,
    pub stack_limit: Option<NonZeroU64>,
    pub output_limit: Option<NonZeroU64>,
    pub snapshot: Option<SnapshotStreams>,
    pub edition: Option<String>,
    /// These are turned on beside the problem's own features.
    pub features: Vec<String>,
    pub no_default_features: bool,
}

impl Overrides {
    pub fn apply_to_settings(&self, settings: &mut Settings) {
        settings.compare = self.compare.or(settings.compare);
        settings.snapshot = self.snapshot.unwrap_or(settings.snapshot);
        settings.time_limit_ms = self.time_limit.or(settings.time_limit_ms);
        settings.memory_limit_mb = self.memory_limit.or(settings.memory_limit_mb);
        settings.stack_limit_mb = self.stack_limit.or(settings.stack_limit_mb);
        settings.output_limit_mb = self.output_limit.or(settings.output_limit_mb);
    }

    pub(super) fn apply(&self, mut problem: Problem, judges: &Judges) -> Result<Problem> {
        if let Some(name) = &self.judge {
            problem.judge = judges.get(Some(name))?.clone();
        }
        self.apply_to_settings(&mut problem.settings);
        for case in &mut problem.other_cases {
            case.comparison.take_if(|_| self.compare.is_some());
            case.time_limit.take_if(|_| self.time_limit.is_some());
        }
        problem.sources.features.extend(self.features.iter().cloned());
        problem.sources.no_default_features |= self.no_default_features;
        Ok(problem)
    }
}
