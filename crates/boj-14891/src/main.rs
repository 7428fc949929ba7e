//! BOJ 14891, Gears: <https://www.acmicpc.net/problem/14891>
//!
//! Idea: the teeth are bits, so a move is a bit rotation, masked to the gears that turn.
//! Cost: O(K) time, O(1) memory.
//! Checked against its cases, and against the textbook recursion on random input.

use judge_core::gears::{GearTrain, Move};
use judge_core::{Input, Output, Result};

fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    let mut train = GearTrain::read(input)?;
    for _ in 0..input.count("the number of moves")? {
        train.turn(Move::read(input)?);
    }
    output.line(train.score());
    Ok(())
}

fn main() {
    judge_core::run(solve)
}
