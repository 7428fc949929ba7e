//! Draws each case's magnets after each move, for `judge explain`.

#[allow(dead_code)]
#[path = "reference.rs"]
pub(crate) mod reference;

use judge_core::{Input, Output, Result};

pub(crate) fn explain(input: &mut Input, output: &mut Output) -> Result<()> {
    for case in 1..=input.count("the number of cases")? {
        let puzzle = reference::read_case(input)?;
        writeln!(output, "{}Case #{case}\n", if case > 1 { "\n" } else { "" });
        gear_kit::draw(puzzle, output);
    }
    Ok(())
}

fn main() {
    judge_core::run(explain)
}
