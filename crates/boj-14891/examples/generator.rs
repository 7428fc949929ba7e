//! Random gears and `size` moves.

use gear_kit::{random_gears, random_moves};
use judge_testkit::Rng;

pub(crate) fn generate(rng: &mut Rng, size: usize) -> String {
    format!("{}{size}\n{}", random_gears(rng, ""), random_moves(rng, size))
}

fn main() -> std::process::ExitCode {
    judge_testkit::run_generator(generate)
}
