//! What a solution loses by becoming C++.

use crate::bench::{Bench, bundle, problems_of};
use crate::race::{Figure, HEADING, race};
use anyhow::{Context, Result};
use judge_problem::Problem;
use judge_workspace::Workspace;
use std::path::Path;
use std::process::Command;

const PROGRAMS: &str = "crates/judge-cpp/tests/fixtures/ordinary";
const LEVELS: [&str; 2] = ["-O2", "-O0"];

pub(crate) fn against_native(bench: &Bench) -> Result<()> {
    let folder = bench.workspace.root().join(PROGRAMS);
    let programs = problems_of(&Workspace::load(&folder.join("Cargo.toml"))?)?;
    let measure_program = |program: &Problem| {
        measure(bench, program, &folder.join(format!("cases/{}.in", program.sources.binary)))
    };
    println!("{HEADING}");
    let mut races = Vec::new();
    for problem in &bench.problems {
        let largest = problem.settings.bench_sizes.iter().max().context("a problem has no size")?;
        races.push(measure(bench, problem, &bench.input(problem, *largest)?)?);
    }
    for program in programs.iter().filter(|program| program.sources.binary.starts_with("speed-")) {
        races.push(measure_program(program)?);
    }
    let growing = programs.iter().find(|program| program.sources.binary == "growing-vectors");
    let growing = measure_program(growing.context("growing-vectors is missing")?)?;

    println!(
        "\n| C++ over native | Time, geometric mean of {} | Peak memory of `growing-vectors` |\n\
         |---|--:|--:|",
        races.len()
    );
    for (place, level) in (1..).zip(LEVELS) {
        let ratios = races.iter().map(|race| race[place].time.div_duration_f64(race[0].time));
        let time = ratios.product::<f64>().powf(1.0 / races.len() as f64);
        let memory = growing[place].peak_memory as f64 / growing[0].peak_memory as f64;
        println!("| `{level}` | {time:.2}x | {memory:.2}x |");
    }
    Ok(())
}

/// The native build's figure, and then one for each of [`LEVELS`].
fn measure(bench: &Bench, problem: &Problem, input: &Path) -> Result<Vec<Figure>> {
    let source = bundle(problem, &["--lang", "cpp", "--judge", "swea"])?;
    let mut entrants =
        vec![("native".into(), judge_build::solution(problem, judge_build::Profile::Release)?)];
    for level in LEVELS {
        let program =
            bench.compile("main.cpp", &source, Command::new("g++").args(["-std=c++14", level]))?;
        entrants.push((format!("C++ of {} bytes, g++ {level}", source.len()), program));
    }
    let figures = race(&problem.sources.binary, input, problem.comparison(), &entrants)?;
    let figures = figures.into_iter().collect::<Option<_>>();
    figures.with_context(|| format!("the C++ of {} has no time", problem.sources.binary))
}
