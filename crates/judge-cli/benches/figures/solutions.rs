//! Races a problem's programs on generated input.

use crate::builds::Builds;
use crate::process::{Limits, MEGABYTE, Program};
use crate::timing::{fastest_of_each, milliseconds, run, run_silently};
use anyhow::Result;
use judge_workspace::Problem;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(10);

struct Entrant {
    label: String,
    program: Program,
    size: u64,
    input: PathBuf,
    peak_memory: u64,
}

pub(crate) fn race(problem: &Problem, builds: &Builds, scratch: &Path) -> Result<()> {
    let generate = |size: u64| {
        let path = scratch.join(format!("{size}.in"));
        run(builds
            .generator
            .command()
            .args(["1", &size.to_string()])
            .stdout(File::create(&path)?))?;
        anyhow::Ok(path)
    };
    for &size in problem.bench_sizes() {
        let input = generate(size)?;
        let mut entrants = Vec::new();
        // Gives the program's output, and enters it for the race unless it fails.
        let mut enter =
            |label: &str, program: &Program, size, input: &Path, answer: Option<&Path>| {
                let run = program.run(input, Limits::only_time(PATIENCE))?;
                let answer = answer.map(std::fs::read).transpose()?;
                let is_right = |answer: Vec<u8>| {
                    matches!(problem.comparison().mismatch(&answer, &run.stdout), Ok(None))
                };
                if run.exceeded.is_some() {
                    println!("| {} | {size} | {label} | over {PATIENCE:?} | | |", problem.name);
                } else if !run.status.success() || !answer.is_none_or(is_right) {
                    println!("| {} | {size} | {label} | wrong answer | | |", problem.name);
                } else {
                    let peak_memory = run.peak_memory.unwrap_or(0);
                    entrants.push(Entrant {
                        label: label.into(),
                        program: program.clone(),
                        size,
                        input: input.into(),
                        peak_memory,
                    });
                }
                anyhow::Ok(run.stdout)
            };
        // On disk, because whatever this process holds counts as its children's memory too.
        let answer = scratch.join("answer");
        std::fs::write(&answer, enter("solution", &builds.solution, size, &input, None)?)?;
        for (label, program) in &builds.rivals {
            enter(label, program, size, &input, Some(&answer))?;
        }
        enter("`wc -l`", &Program::new("wc").with_arguments(["-l".into()]), size, &input, None)?;
        if Some(&size) == problem.bench_sizes().last() {
            enter("solution", &builds.solution, 10 * size, &generate(10 * size)?, None)?;
        }
        report(problem, &entrants)?;
    }
    Ok(())
}

fn report(problem: &Problem, entrants: &[Entrant]) -> Result<()> {
    let runs: Vec<_> = entrants
        .iter()
        .map(|entrant| {
            || run_silently(entrant.program.command().stdin(File::open(&entrant.input)?))
        })
        .collect();
    let times = fastest_of_each(&runs.iter().map(|run| run as _).collect::<Vec<_>>())?;
    for (Entrant { label, size, peak_memory, .. }, &time) in entrants.iter().zip(&times) {
        println!(
            "| {} | {size} | {label} | {} | {:.2}x | {:.1} MB |",
            problem.name,
            milliseconds(time),
            time.div_duration_f64(times[0]),
            *peak_memory as f64 / MEGABYTE as f64
        );
    }
    Ok(())
}
