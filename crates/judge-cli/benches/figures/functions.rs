//! What a call costs in a function-style problem, and how small its file can be.

use crate::bench::{Bench, bundle, problems_of};
use crate::race::{HEADING, race};
use anyhow::{Context, Result};
use judge_problem::find::Workspace;
use judge_problem::{Problem, Profile};
use std::fs;
use std::process::Command;

const CALLS: &str = "crates/judge-cli/benches/figures/programs/calls";
const SCALARS: &str = "crates/judge-function/tests/fixtures/programmers-scalars";

pub(crate) fn calls_and_size(bench: &Bench) -> Result<()> {
    let calls = problem_in(bench, CALLS)?;
    let source = bundle(&calls, &[])?;
    let mut entrants =
        vec![("native".into(), judge_function::native_program(&calls, Profile::Release)?)];
    for level in ["-O2", "-O0"] {
        let mut compiler = Command::new("g++");
        compiler.args(["-std=c++14", level]).arg(calls.folder.join("main.cpp"));
        entrants.push((
            format!("the file, g++ {level}"),
            bench.compile("solution.cpp", &source, &mut compiler)?,
        ));
    }
    let input = bench.scratch().join("calls.in");
    fs::write(&input, "10000000\n")?;
    println!("{HEADING}");
    race("10,000,000 calls", &input, calls.comparison(), &entrants)?;

    let bytes = bundle(&problem_in(bench, SCALARS)?, &[])?.len();
    println!("\nThe file of `programmers-scalars` has {bytes} bytes.");
    Ok(())
}

fn problem_in(bench: &Bench, folder: &str) -> Result<Problem> {
    let workspace = Workspace::load(&bench.workspace.root().join(folder).join("Cargo.toml"))?;
    problems_of(&workspace)?.pop().with_context(|| format!("{folder} has no problem"))
}
