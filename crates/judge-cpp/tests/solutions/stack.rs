//! Deep recursion: that it fits, and how much memory it takes.
#![cfg(target_os = "linux")]

use crate::compiler::{Executable, SANITIZED, STRICT};
use crate::fixtures::{self, native, options, peak_kb, run_limited};
use judge_cpp::{Exhaustion, Options, translate};
use rstest::rstest;

const SMALL_STACK: &str = "ulimit -s 1024";
const LARGE_STACK: &str = "ulimit -s 524288";

fn compile(options: &Options, flags: &str) -> Executable {
    Executable::compile(&translate(&fixtures::wasm("recursion"), options).unwrap(), flags)
}

#[rstest]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn recursion_needs_no_thread_on_a_small_stack(#[values(STRICT, SANITIZED)] flags: &str) {
    let executable = fixtures::compile("recursion", flags);
    for input in ["memoised 100000", "mutual 3", "mutual 100000", "list 100000"] {
        let expected = run_limited(&native("recursion"), input, LARGE_STACK);
        assert!(expected.status.success());
        assert!(run_limited(&executable.path(), input, SMALL_STACK) == expected, "{input}");
    }
}

#[rstest]
#[case::small_stack(None)]
#[case::large_stack(Some(256 << 20))]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn a_memoised_recursion_takes_about_its_native_memory(#[case] judge_stack_bytes: Option<u64>) {
    /// Of Rust 1.96's release build on x86-64.
    const NATIVE_KB: u32 = 129 << 10;

    let mut options = options("", &[]);
    (options.judge_stack_bytes, options.optimize_pragma) = (judge_stack_bytes, true);
    let peak = peak_kb(&compile(&options, "-O2").path(), "memoised 1000000");
    assert!(peak < NATIVE_KB * 5 / 4, "{peak} KB");
}

#[rstest]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn the_stack_leaves_room_for_the_heap_under_a_cap(
    #[values(None, Some(16 << 20))] stack_bytes: Option<u64>,
) {
    let mut options = options("", &[]);
    options.stack_bytes = stack_bytes;
    let executable = compile(&options, "-O0");
    let run = |input| run_limited(&executable.path(), input, "ulimit -v 131072");
    assert!(run("memoised 500000").status.success());
    let stderr = run("memoised 5000000").stderr;
    assert_eq!(Exhaustion::reported_in(&stderr), Some(Exhaustion::Stack));
}
