//! BOJ 14891's format: one puzzle, with the gears first.

use crate::draw::draw;
use crate::random::{random_gears, random_moves};
use crate::textbook::{Gears, Puzzle};
use fastrand::Rng;
use judge_core::{Input, Output, Result};

pub fn read(input: &mut Input) -> Result<Puzzle> {
    let gears = Gears::read(input)?;
    Puzzle::read_moves(gears, input.count("the number of moves")?, input)
}

pub fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    read(input).map(|puzzle| output.line(puzzle.score()))
}

pub fn explain(input: &mut Input, output: &mut Output) -> Result<()> {
    read(input).map(|puzzle| draw(puzzle, output))
}

/// Random gears and `size` moves.
pub fn generate(rng: &mut Rng, size: usize) -> String {
    format!("{}{size}\n{}", random_gears(rng, ""), random_moves(rng, size))
}
