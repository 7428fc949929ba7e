//! What a solution loses by becoming C++.

use crate::bench::{Bench, bundle, problems_of};
use crate::race::{Figure, HEADING, race};
use anyhow::{Context, Result};
use judge_problem::Problem;
use judge_problem::find::Workspace;
use std::path::Path;
use std::process::Command;

const PROGRAMS: &str = "crates/judge-cpp/tests/fixtures/ordinary";

/// A label, the judge whose file it is, and the flags for g++.
const BUILDS: [(&str, &str, &[&str]); 3] = [
    ("BOJ's command", "boj", &["-O2", "-lm", "-static", "-std=gnu++17"]),
    ("SWEA's file at -O2", "swea", &["-O2", "-std=c++14"]),
    ("SWEA's file at -O0", "swea", &["-O0", "-std=c++14"]),
];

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
        races.push((&problem.name, measure(bench, problem, &bench.input(problem, *largest)?)?));
    }
    for program in programs.iter().filter(|program| program.sources.binary.starts_with("speed-")) {
        races.push((&program.sources.binary, measure_program(program)?));
    }
    let growing = programs.iter().find(|program| program.sources.binary == "growing-vectors");
    let growing = measure_program(growing.context("growing-vectors is missing")?)?;

    println!(
        "\n| C++ over native | Time, geometric mean of {} | Worst | Peak memory of `growing-vectors` |\n\
         |---|--:|---|--:|",
        races.len()
    );
    for (place, (label, ..)) in (1..).zip(BUILDS) {
        let ratios = races
            .iter()
            .map(|(name, race)| (race[place].time.div_duration_f64(race[0].time), name));
        let product: f64 = ratios.clone().map(|(ratio, _)| ratio).product();
        let mean = product.powf(1.0 / races.len() as f64);
        let (worst, name) =
            ratios.max_by(|a, b| a.0.total_cmp(&b.0)).context("nothing was timed")?;
        let memory = growing[place].peak_memory as f64 / growing[0].peak_memory as f64;
        println!("| {label} | {mean:.2}x | {worst:.2}x, `{name}` | {memory:.2}x |");
    }
    Ok(())
}

/// The native build's figure, and then one for each of [`BUILDS`].
fn measure(bench: &Bench, problem: &Problem, input: &Path) -> Result<Vec<Figure>> {
    let mut entrants =
        vec![("native".into(), problem.build_solution(judge_problem::Profile::Release)?.into())];
    for (label, judge, flags) in BUILDS {
        let source = bundle(problem, &["--lang", "cpp", "--judge", judge])?;
        let program = bench.compile("main.cpp", &source, Command::new("g++").args(flags))?;
        entrants.push((format!("C++ of {} bytes, {label}", source.len()), program));
    }
    let figures = race(&problem.sources.binary, input, problem.comparison(), &entrants)?;
    let figures = figures.into_iter().collect::<Option<_>>();
    figures.with_context(|| format!("the C++ of {} has no time", problem.sources.binary))
}
