//! Draws each board through the ten forced steps, for `judge explain`.

#[allow(dead_code)]
#[path = "../src/board.rs"]
mod board;
#[path = "../src/switches.rs"]
mod switches;

use board::Board;
use itertools::Itertools;
use judge_core::{Input, Output, Result};
use switches::{CLOCKS, STEPS, SWITCHES};

pub(crate) fn explain(input: &mut Input, output: &mut Output) -> Result<()> {
    for case in 1..=input.count("the number of cases")? {
        let board = Board::read(input)?;
        writeln!(output, "{}Case {case}", if case > 1 { "\n" } else { "" });
        explain_board(board, output);
    }
    Ok(())
}

fn explain_board(mut board: Board, output: &mut Output) {
    draw(board, &[], output);
    let mut total = 0;
    for (number, step) in (1..).zip(STEPS) {
        let presses = board.presses_to_twelve(step.clock);
        writeln!(
            output,
            "Step {number:2}: clock {:2} shows {:2}, and only switch {} can still move it: {}",
            step.clock,
            hour(board, step.clock),
            step.switch,
            ["leave it", "press once", "press twice", "press 3 times"][presses as usize],
        );
        board.press(step.switch, presses);
        total += presses;
        if presses > 0 {
            draw(board, SWITCHES[step.switch], output);
        }
    }
    let stuck = (0..CLOCKS).filter(|&clock| hour(board, clock) != 12).collect_vec();
    if stuck.is_empty() {
        return writeln!(output, "Every clock shows 12. Answer: {total}");
    }
    draw(board, &stuck, output);
    for clock in stuck {
        let hour = hour(board, clock);
        writeln!(
            output,
            "Clock {clock} cannot be set: it shows {hour}, and every switch is decided."
        );
    }
    output.line("Answer: -1");
}

fn hour(board: Board, clock: usize) -> u64 {
    12 - 3 * board.presses_to_twelve(clock)
}

fn draw(board: Board, marked: &[usize], output: &mut Output) {
    output.line("");
    for first in (0..CLOCKS).step_by(4) {
        let mut cells = (first..first + 4).map(|clock| match hour(board, clock) {
            hour if marked.contains(&clock) => format!("[{hour:2}]"),
            hour => format!(" {hour:2} "),
        });
        writeln!(output, "  clocks {first:2}-{:<2} | {}", first + 3, cells.join(" ").trim_end());
    }
    output.line("");
}

fn main() {
    judge_core::run(explain)
}
