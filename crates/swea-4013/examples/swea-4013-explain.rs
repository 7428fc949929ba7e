//! Draws each case's magnets after each move, for `judge explain`.

fn main() {
    judge_core::run(gear_kit::swea::explain)
}
