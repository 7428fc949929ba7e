//! The textbook method, for `judge stress`.

use gear_kit::{Gears, Puzzle};
use judge_core::{Input, Output, Result};

pub(crate) fn read_case(input: &mut Input) -> Result<Puzzle> {
    let moves = input.count("the number of moves")?;
    Puzzle::read_moves(Gears::read(input)?, moves, input)
}

pub(crate) fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    for case in 1..=input.count("the number of cases")? {
        writeln!(output, "#{case} {}", read_case(input)?.score());
    }
    Ok(())
}

fn main() {
    judge_core::run(solve)
}
