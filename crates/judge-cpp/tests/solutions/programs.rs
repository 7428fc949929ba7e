//! Compares programs on judge-core with their translations.

use crate::compiler::{Executable, SANITIZED, STRICT, run};
use crate::fixtures::{self, assert_alike, assert_fit_for_a_judge, native, options};
use judge_cpp::{Exhaustion, translate};
use rstest::rstest;

const SMALLEST_SOURCE_LIMIT: usize = 102_400;

#[rstest]
#[case::optimised(STRICT)]
#[case::sanitized(SANITIZED)]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn behaves_like_the_native_program(
    #[case] flags: &str,
    #[values("collections", "dijkstra", "floats", "heap", "statics", "trees", "wide_integers")]
    name: &str,
) {
    let file = fixtures::cpp(name).unwrap();
    assert_fit_for_a_judge(&file, SMALLEST_SOURCE_LIMIT);
    let executable = Executable::compile(&file, flags);
    for input in ["5 1", "300 2\n", "20000 3", "7 4 left over", "", "9\n\n4x", "-1 한"] {
        assert_alike(name, &executable, input);
    }
}

#[rstest]
#[case::own(STRICT)]
#[case::portable("-O1 -U__SIZEOF_INT128__")]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn wide_integers_are_right_with_either_arithmetic(#[case] flags: &str) {
    let executable = fixtures::compile("wide_integers", flags);
    for seed in 0..40 {
        assert_alike("wide_integers", &executable, &format!("{} {seed}", seed % 5));
    }
}

#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn floats_are_not_fused_on_a_machine_that_can() {
    let flags = if cfg!(target_arch = "x86_64") { "-O2 -march=native" } else { "-O2" };
    assert_alike("floats", &fixtures::compile("floats", flags), "1000 5");
}

#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn the_maths_library_rounds_as_it_does_natively() {
    let executable = fixtures::compile("maths", STRICT);
    assert!(run(&executable.path(), "5000 1").stdout.starts_with(b"0\n"), "a cube's root is off");
    assert_alike("maths", &executable, "5000 1");
}

#[rstest]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn main_may_return(#[values("returns_error", "returns_status")] name: &str) {
    assert_alike(name, &fixtures::compile(name, "-O0"), "");
}

#[rstest]
#[case::optimised(STRICT)]
#[case::sanitized(SANITIZED)]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn ends_like_the_native_program(#[case] flags: &str) {
    let executable = fixtures::compile("endings", flags);
    for input in ["exit 0", "exit 42", "index 2", "recurse 500", "allocate 3"] {
        assert_alike("endings", &executable, input);
    }
    assert_alike("endings", &executable, "debug 5");
    for input in ["index 3", "divide 0", "slice 1", "panic 1", "spill 20000"] {
        let (actual, expected) = (run(&executable.path(), input), run(&native("endings"), input));
        assert_eq!(actual.status, expected.status, "{input}");
        assert_eq!(actual.stdout, expected.stdout, "{input}");
        assert!(actual.stderr.starts_with(b"panicked"), "{input}");
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn runs_under_tight_limits() {
    let executable = fixtures::compile("endings", "-O0 -static");
    let run = |input| {
        let limits = "ulimit -v 65536 && ulimit -s 1024";
        fixtures::run_limited(&executable.path(), input, limits)
    };
    for input in ["allocate 40", "grow 32", "grow_aligned 32", "churn 30", "recurse 10000"] {
        assert_eq!(run(input).status.code(), Some(0), "{input}");
    }
    for (input, cause) in
        [("allocate 64", Exhaustion::Memory), ("recurse 17000", Exhaustion::Stack)]
    {
        let output = run(input);
        assert_eq!((output.status.code(), output.stdout), (Some(101), Vec::new()));
        assert_eq!(Exhaustion::reported_in(&output.stderr), Some(cause));
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn zeroed_rows_cost_nothing_until_they_are_written() {
    let peak = fixtures::peak_kb(&fixtures::compile("endings", "-O0").path(), "sparse 250");
    assert!(peak < 30_000, "{peak} KB for 100 MB of rows");
}

#[test]
#[ignore = "needs the toolchain for C++ builds"]
fn formatting_for_a_panic_is_cut() {
    let file = fixtures::cpp("panics_verbosely").unwrap();
    // A float is formatted by the C library, or else by more code than this.
    assert!(file.len() < 20_000 && !file.contains("snprintf"), "{} bytes", file.len());
}

#[test]
#[ignore = "needs the toolchain for C++ builds"]
fn a_damaged_module_never_causes_a_panic() {
    let (wasm, mut rng) = (fixtures::wasm("returns_status"), fastrand::Rng::with_seed(1));
    let refusals = (0..200).filter(|_| {
        let mut damaged = wasm.clone();
        damaged[rng.usize(..wasm.len())] = rng.u8(..);
        translate(&damaged, &options("", &[])).is_err()
    });
    assert!((1..200).contains(&refusals.count()));
}
