//! SWEA 4013's format: numbered cases, with the number of moves first.

use crate::draw::draw;
use crate::random::{random_gears, random_moves};
use crate::textbook::{Gears, Puzzle};
use fastrand::Rng;
use judge_core::{Input, Output, Result};

pub fn read_case(input: &mut Input) -> Result<Puzzle> {
    let moves = input.count("the number of moves")?;
    Puzzle::read_moves(Gears::read(input)?, moves, input)
}

pub fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    for case in 1..=input.count("the number of cases")? {
        writeln!(output, "#{case} {}", read_case(input)?.score());
    }
    Ok(())
}

pub fn explain(input: &mut Input, output: &mut Output) -> Result<()> {
    for case in 1..=input.count("the number of cases")? {
        let puzzle = read_case(input)?;
        writeln!(output, "{}Case #{case}\n", if case > 1 { "\n" } else { "" });
        draw(puzzle, output);
    }
    Ok(())
}

/// `size` cases of up to `size` moves, and never more than the statement's 20.
pub fn generate(rng: &mut Rng, size: usize) -> String {
    let mut input = format!("{size}\n");
    for _ in 0..size {
        let moves = rng.usize(1..=size.min(20));
        input += &format!("{moves}\n{}{}", random_gears(rng, " "), random_moves(rng, moves));
    }
    input
}
