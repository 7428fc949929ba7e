//! Draws the gears after each move, for `judge explain`.

#[allow(dead_code)]
#[path = "reference.rs"]
pub(crate) mod reference;

use judge_core::{Input, Output, Result};

pub(crate) fn explain(input: &mut Input, output: &mut Output) -> Result<()> {
    reference::read(input).map(|puzzle| gear_kit::draw(puzzle, output))
}

fn main() {
    judge_core::run(explain)
}
