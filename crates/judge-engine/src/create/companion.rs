//! The JSON document that the Competitive Companion extension sends for a problem.

use anyhow::{Context, Result, ensure};
use judge_problem::{FileName, text};
use serde::Deserialize;
use std::io::Read;

const LONGEST_TITLE: usize = 200;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    name: Option<String>,
    pub url: String,
    pub(super) tests: Vec<Sample>,
    interactive: Option<bool>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    input: Option<Channel>,
    output: Option<Channel>,
}

#[derive(Deserialize)]
pub(super) struct Sample {
    pub(super) input: String,
    pub(super) output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Channel {
    r#type: String,
    file_name: Option<String>,
}

impl Document {
    /// The size of the largest document that is read, in mebibytes.
    pub const LARGEST_MB: u64 = 16;
    /// The same size in bytes.
    pub const LARGEST: u64 = Self::LARGEST_MB << 20;

    pub fn read(source: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        text::decoded(source).take(Self::LARGEST + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= Self::LARGEST, "it is over {} MiB", Self::LARGEST_MB);
        serde_json::from_slice(&bytes)
            .context("expected one problem in Competitive Companion's JSON, saved as UTF-8")
    }

    pub fn title(&self) -> Option<&str> {
        let title = self.name.as_deref().map(str::trim).filter(|title| !title.is_empty())?;
        Some(title.char_indices().nth(LONGEST_TITLE).map_or(title, |(end, _)| &title[..end]))
    }

    pub(super) fn time_limit_ms(&self) -> Option<u64> {
        limit(self.time_limit)
    }

    pub(super) fn memory_limit_mb(&self) -> Option<u64> {
        limit(self.memory_limit)
    }

    pub(super) fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    /// The input's file and the output's.
    pub(super) fn files(&self) -> [Option<FileName>; 2] {
        [&self.input, &self.output].map(|channel| channel.as_ref()?.file())
    }

    /// Whether a stream is replaced in a way that we cannot repeat, such as by a pattern of names.
    pub(super) fn has_unknown_channel(&self) -> bool {
        let mut channels = self.input.iter().chain(&self.output);
        channels.any(|channel| {
            !["stdin", "stdout"].contains(&&*channel.r#type) && channel.file().is_none()
        })
    }
}

impl Channel {
    fn file(&self) -> Option<FileName> {
        self.file_name.clone().filter(|_| self.r#type == "file")?.try_into().ok()
    }
}

/// The `stated` limit as a whole number. A page that states none can come out as 0.
fn limit(stated: Option<f64>) -> Option<u64> {
    stated.filter(|&limit| limit >= 1.0).map(|limit| limit.round() as u64)
}
