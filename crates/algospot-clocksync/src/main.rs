//! algospot CLOCKSYNC, Synchronizing Clocks: <https://algospot.com/judge/problem/read/CLOCKSYNC>
//!
//! Idea: some clock is always moved by just one undecided switch, which forces that switch.
//! After ten forced steps either every clock shows 12, or nothing can make it so.
//! Cost: ten steps per board, O(1) memory.
//! Checked against its cases, against the 4^10 search, and on every solvable board.

mod board;
mod switches;

use board::Board;
use judge_core::{Input, Output, Result};
use switches::STEPS;

fn fewest_presses(mut board: Board) -> Option<u64> {
    let mut total = 0;
    for step in &STEPS {
        let presses = board.presses_to_twelve(step.clock);
        board.press(step.switch, presses);
        total += presses;
    }
    board.is_solved().then_some(total)
}

fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    for _ in 0..input.count("the number of cases")? {
        output.line(fewest_presses(Board::read(input)?).map_or(-1, |presses| presses as i32));
    }
    Ok(())
}

fn main() {
    judge_core::run(solve)
}
