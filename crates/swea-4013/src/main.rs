//! SWEA 4013, Peculiar Magnets:
//! <https://swexpertacademy.com/main/code/problem/problemDetail.do?contestProbId=AWIeV9sKkcoDFAVH>
//!
//! Idea: the magnets are the gears of BOJ 14891, with many cases and the number of moves first.
//! Cost: O(K) time per case, O(1) memory.
//! Checked against its cases, and against the textbook recursion on random input.

use judge_core::gears::{GearTrain, Move};
use judge_core::{Input, Result};

#[inline]
fn solve_case(input: &mut Input) -> Result<u32> {
    let moves = input.count("the number of moves")?;
    let mut train = GearTrain::read(input)?;
    for _ in 0..moves {
        train.turn(Move::read(input)?);
    }
    Ok(train.score())
}

fn main() {
    judge_core::run(|input, output| judge_core::numbered_cases(input, output, solve_case))
}
