//! Draws the gears after each move, for `judge explain`.

fn main() {
    judge_core::run(gear_kit::boj::explain)
}
