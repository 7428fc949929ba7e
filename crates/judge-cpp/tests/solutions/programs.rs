//! Compares programs on judge-core with their translations, by both routes.

use crate::compiler::{Executable, SANITIZED, STRICT, run};
use crate::fixtures::Route::{self, Wasm32, Wasm64};
use crate::fixtures::{assert_alike, assert_fit_for_a_judge, native, options};
use judge_cpp::{Exhaustion, translate};
use rstest::rstest;

const SMALLEST_SOURCE_LIMIT: usize = 102_400;

/// For a program that writes to std's standard error, which Rust before 1.96 may leave silent.
fn assert_alike_with_eprintln(route: Route, name: &str, executable: &Executable, input: &str) {
    let (actual, mut expected) = (run(&executable.path(), input), run(&native(name), input));
    let minor: u32 = route.toolchain().version().split('.').nth(1).unwrap().parse().unwrap();
    if minor < 96 && actual.stderr.is_empty() {
        expected.stderr.clear();
    }
    assert_eq!(actual, expected, "{name} on {input:?}");
}

#[rstest]
#[case::optimised(Wasm64, STRICT)]
#[case::sanitized(Wasm64, SANITIZED)]
#[case::narrow(Wasm32, "-O0 -pedantic-errors --std=c++0x")]
#[ignore = "needs g++ and the toolchains for C++ builds"]
fn behaves_like_the_native_program(
    #[case] route: Route,
    #[case] flags: &str,
    #[values("collections", "dijkstra", "floats", "heap", "statics", "trees", "wide_integers")]
    name: &str,
) {
    let file = route.cpp(name).unwrap();
    assert_fit_for_a_judge(&file, SMALLEST_SOURCE_LIMIT);
    let executable = Executable::compile(&file, flags);
    for input in ["5 1", "300 2\n", "20000 3", "7 4 left over", "", "9\n\n4x", "-1 한"] {
        assert_alike(name, &executable, input);
    }
}

#[rstest]
#[case::own(STRICT)]
#[case::portable("-O1 -U__SIZEOF_INT128__")]
#[ignore = "needs g++ and the toolchains for C++ builds"]
fn wide_integers_are_right_with_either_arithmetic(#[case] flags: &str) {
    let executable = Wasm64.compile("wide_integers", flags);
    for seed in 0..40 {
        assert_alike("wide_integers", &executable, &format!("{} {seed}", seed % 5));
    }
}

#[test]
#[ignore = "needs g++ and the toolchains for C++ builds"]
fn floats_are_not_fused_on_a_machine_that_can() {
    let flags = if cfg!(target_arch = "x86_64") { "-O2 -march=native" } else { "-O2" };
    assert_alike("floats", &Wasm64.compile("floats", flags), "1000 5");
}

#[rstest]
#[ignore = "needs g++ and the toolchains for C++ builds"]
fn the_maths_library_rounds_as_it_does_natively(#[values(Wasm32, Wasm64)] route: Route) {
    let executable = route.compile("maths", STRICT);
    assert!(run(&executable.path(), "5000 1").stdout.starts_with(b"0\n"), "a cube's root is off");
    assert_alike("maths", &executable, "5000 1");
}

#[rstest]
#[ignore = "needs g++ and the toolchains for C++ builds"]
fn main_may_return(
    #[values(Wasm32, Wasm64)] route: Route,
    #[values("returns_error", "returns_status")] name: &str,
) {
    assert_alike_with_eprintln(route, name, &route.compile(name, "-O0"), "");
}

#[rstest]
#[case::optimised(Wasm64, STRICT)]
#[case::sanitized(Wasm64, SANITIZED)]
#[case::narrow(Wasm32, SANITIZED)]
#[ignore = "needs g++ and the toolchains for C++ builds"]
fn ends_like_the_native_program(#[case] route: Route, #[case] flags: &str) {
    let executable = route.compile("endings", flags);
    for input in ["exit 0", "exit 42", "index 2", "recurse 500", "allocate 3"] {
        assert_alike("endings", &executable, input);
    }
    assert_alike_with_eprintln(route, "endings", &executable, "debug 5");
    for input in ["index 3", "divide 0", "slice 1", "panic 1", "spill 20000"] {
        let (actual, expected) = (run(&executable.path(), input), run(&native("endings"), input));
        assert_eq!(actual.status, expected.status, "{input}");
        assert!(expected.stdout.starts_with(&actual.stdout), "{input}");
        // On wasm32, what is still in the core's buffer is lost.
        let most_lost = if route == Wasm32 { 1 << 16 } else { 0 };
        assert!(expected.stdout.len() - actual.stdout.len() <= most_lost, "{input}");
        assert!(actual.stderr.starts_with(b"panicked"), "{input}");
    }
}

#[rstest]
#[cfg(target_os = "linux")]
#[ignore = "needs g++ and the toolchains for C++ builds"]
fn runs_under_tight_limits(#[values(Wasm32, Wasm64)] route: Route) {
    let executable = route.compile("endings", "-O0 -static");
    let run = |input| {
        let limits = "ulimit -v 65536 && ulimit -s 1024";
        crate::fixtures::run_limited(&executable.path(), input, limits)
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

#[rstest]
#[cfg(target_os = "linux")]
#[ignore = "needs g++ and the toolchains for C++ builds"]
fn zeroed_rows_cost_nothing_until_they_are_written(#[values(Wasm32, Wasm64)] route: Route) {
    let peak = crate::fixtures::peak_kb(&route.compile("endings", "-O0").path(), "sparse 250");
    assert!(peak < 30_000, "{peak} KB for 100 MB of rows");
}

#[rstest]
#[ignore = "needs the toolchains for C++ builds"]
fn formatting_for_a_panic_is_cut(#[values(Wasm32, Wasm64)] route: Route) {
    let file = route.cpp("panics_verbosely").unwrap();
    // A float is formatted by the C library, or else by more code than this.
    assert!(file.len() < 20_000 && !file.contains("snprintf"), "{} bytes", file.len());
}

#[rstest]
#[case("uses_println", "`println!`")]
#[case("uses_stdout", "`std::io::stdout`")]
#[case("uses_stdin", "`std::io::stdin`")]
#[case("uses_thread", "`std::thread::spawn`")]
#[case("uses_clock", "`Instant::now`")]
#[case("uses_epoch", "the clock")]
#[case("uses_process_id", "`std::process::id`")]
#[case("uses_hook", "`std::panic::set_hook`")]
#[case("silent", "through judge-core")]
#[ignore = "needs the toolchains for C++ builds"]
fn wasm32_refuses_what_it_cannot_do(#[case] name: &str, #[case] cause: &str) {
    let message = Wasm32.cpp(name).unwrap_err();
    assert!(message.contains(cause), "{message}");
}

#[rstest]
#[ignore = "needs the toolchains for C++ builds"]
fn a_damaged_module_never_causes_a_panic(#[values(Wasm32, Wasm64)] route: Route) {
    let (wasm, mut rng) = (route.wasm("returns_status"), fastrand::Rng::with_seed(1));
    let refusals = (0..200).filter(|_| {
        let mut damaged = wasm.clone();
        damaged[rng.usize(..wasm.len())] = rng.u8(..);
        translate(&damaged, &options("", &[])).is_err()
    });
    assert!((1..200).contains(&refusals.count()));
}
