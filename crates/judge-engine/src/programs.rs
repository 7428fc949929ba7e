//! A problem's solution and helpers, as Cargo builds them for this machine.

use crate::{Reporter, Result};
use judge_problem::{EntryPoint, Problem, Profile};
use judge_runner::{Program, Rules};

/// Each problem's program, in their order.
pub(crate) fn solutions(
    problems: &[&Problem],
    profile: Profile,
    reporter: Reporter,
) -> Vec<Result<Program>> {
    let _step = reporter.step(match problems {
        [problem] => format!("building {}", problem.name),
        _ => format!("building {} problems", problems.len()),
    });
    let has_main = |problem: &&Problem| problem.sources.entry_point != EntryPoint::Functions;
    let with_main: Vec<_> = problems.iter().copied().filter(has_main).collect();
    let mut built = judge_problem::build_solutions(&with_main, profile).into_iter();
    let mut program = |problem: &&Problem| match has_main(problem) {
        true => built.next().expect("each binary was built").map(Program::from),
        false => judge_function::native_program(problem, profile),
    };
    problems.iter().map(|problem| Ok(program(problem)?)).collect()
}

pub(crate) fn solution(problem: &Problem, profile: Profile, reporter: Reporter) -> Result<Program> {
    solutions(&[problem], profile, reporter).remove(0)
}

/// The problem's rules, with its checker and its interactor built.
pub(crate) fn rules(problem: &Problem, reporter: Reporter) -> Result<Rules> {
    let _step =
        reporter.step(format_args!("building the checker or interactor of {}", problem.name));
    Ok(Rules::of(problem, |role| Program::helper(problem, role, Problem::build_helper))?)
}
