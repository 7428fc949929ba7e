//! Random input, for `judge stress`.

fn main() -> std::process::ExitCode {
    judge_testkit::run_generator(gear_kit::boj::generate)
}
