//! `size` cases of up to `size` moves, and never more than the statement's 20.

use gear_kit::{random_gears, random_moves};
use judge_testkit::Rng;

pub(crate) fn generate(rng: &mut Rng, size: usize) -> String {
    let mut input = format!("{size}\n");
    for _ in 0..size {
        let moves = rng.usize(1..=size.min(20));
        input += &format!("{moves}\n{}{}", random_gears(rng, " "), random_moves(rng, moves));
    }
    input
}

fn main() -> std::process::ExitCode {
    judge_testkit::run_generator(generate)
}
