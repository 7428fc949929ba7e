//! The choices that change a problem's settings for one command.

use crate::{Comparison, Settings, SnapshotStreams};
use std::num::NonZeroU64;
use std::path::PathBuf;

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
    /// A folder or a pattern, from the working directory, whose cases replace all of the problem's.
    pub cases: Option<PathBuf>,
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
}
