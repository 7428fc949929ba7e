//! The solutions as Cargo builds them for this machine.

use crate::terminal::{self, counted};
use anyhow::Result;
use judge_build::Profile;
use judge_problem::Problem;
use judge_runner::Program;

/// Each problem's program, in their order.
pub(crate) fn build(problems: &[&Problem], profile: Profile) -> Vec<Result<Program>> {
    let _step = terminal::step(match problems {
        [problem] => format!("building {}", problem.name),
        _ => format!("building {}", counted(problems.len(), "problem")),
    });
    let binaries: Vec<_> = problems
        .iter()
        .copied()
        .filter(|it| it.sources.entry_point != judge_problem::EntryPoint::Functions)
        .collect();
    let mut built = judge_build::solutions(&binaries, profile).into_iter();
    let program = |problem: &&Problem| match problem.sources.entry_point
        == judge_problem::EntryPoint::Functions
    {
        true => judge_function::native_program(problem, profile),
        false => built.next().expect("each binary was built"),
    };
    problems.iter().map(program).collect()
}
