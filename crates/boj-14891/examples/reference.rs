//! The textbook method, for `judge stress`.

use gear_kit::{Gears, Puzzle};
use judge_core::{Input, Output, Result};

pub(crate) fn read(input: &mut Input) -> Result<Puzzle> {
    let gears = Gears::read(input)?;
    Puzzle::read_moves(gears, input.count("the number of moves")?, input)
}

pub(crate) fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    read(input).map(|puzzle| output.line(puzzle.score()))
}

fn main() {
    judge_core::run(solve)
}
