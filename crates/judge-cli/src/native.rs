//! The solutions as Cargo builds them for this machine.

use crate::terminal::{self, counted};
use anyhow::Result;
use judge_build::Profile;
use judge_problem::Problem;
use judge_process::Program;

/// Each problem's program, in their order.
pub(crate) fn build(problems: &[&Problem], profile: Profile) -> Vec<Result<Program>> {
    let _step = terminal::step(match problems {
        [problem] => format!("building {}", problem.name),
        _ => format!("building {}", counted(problems.len(), "problem")),
    });
    judge_build::solutions(problems, profile)
}
