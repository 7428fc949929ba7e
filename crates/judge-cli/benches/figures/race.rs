//! Times programs on one input, once each has given the first one's answer.

use crate::timing::{fastest_of_each, milliseconds, run_silently};
use anyhow::{Result, ensure};
use judge_problem::Comparison;
use judge_problem::{Limits, MEGABYTE};
use judge_runner::Program;
use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) const HEADING: &str =
    "| Input | Program | Time | Against the first | Peak memory |\n|---|---|--:|--:|--:|";

#[derive(Clone, Copy)]
pub(crate) struct Figure {
    pub(crate) time: Duration,
    pub(crate) peak_memory: u64,
}

/// Prints a row for each entrant, and gives the figures of those that were right and in time.
pub(crate) fn race(
    title: &str,
    input: &Path,
    comparison: Comparison,
    entrants: &[(String, Program)],
) -> Result<Vec<Option<Figure>>> {
    // On disk, because a small program's peak shows as no less than what this process holds.
    let answer = tempfile::NamedTempFile::new()?;
    let mut finishers = Vec::new();
    for (place, (label, program)) in entrants.iter().enumerate() {
        let run = program.run(input, Limits::only_time(PATIENCE))?;
        if place == 0 {
            ensure!(run.ended_well(), "{label} fails on {title}");
            fs::write(&answer, &run.stdout)?;
        }
        if run.exceeded.is_some() {
            println!("| {title} | {label} | over {PATIENCE:?} | | |");
        } else if !run.status.success()
            || comparison.mismatch(&fs::read(&answer)?, &run.stdout).is_some()
        {
            println!("| {title} | {label} | wrong answer | | |");
        } else {
            finishers.push((place, run.peak_memory.unwrap_or(0)));
        }
    }
    let runs: Vec<_> = finishers
        .iter()
        .map(|(place, _)| || run_silently(entrants[*place].1.command().stdin(File::open(input)?)))
        .collect();
    let times = fastest_of_each(&runs.iter().map(|run| run as _).collect::<Vec<_>>())?;
    let mut figures = vec![None; entrants.len()];
    for (&(place, peak_memory), &time) in finishers.iter().zip(&times) {
        println!(
            "| {title} | {} | {} | {:.2}x | {:.1} MB |",
            entrants[place].0,
            milliseconds(time),
            time.div_duration_f64(times[0]),
            peak_memory as f64 / MEGABYTE as f64
        );
        figures[place] = Some(Figure { time, peak_memory });
    }
    Ok(figures)
}
