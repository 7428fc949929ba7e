//! Draws each board through the ten forced steps, for `judge explain`.

fn main() {
    judge_core::run(clock_kit::explain)
}
