//! The textbook method, for `judge stress`.

fn main() {
    judge_core::run(gear_kit::boj::solve)
}
