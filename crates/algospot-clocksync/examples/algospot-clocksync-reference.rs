//! The textbook method, for `judge stress`.

fn main() {
    judge_core::run(clock_kit::solve)
}
