//! The programs in `tests/fixtures/ordinary` print their stored answers, within their sizes.
#![cfg(unix)]

use crate::compiler::Executable;
use crate::fixtures::{
    self, REFUSED_WORDS, TARGET_DIR, assert_fit_for_a_judge, options, run_limited,
};
use judge_cpp::{Options, translate};
use rstest::rstest;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, str};

const PACKAGE: &str = "tests/fixtures/ordinary";

/// With the flag that lets it fuse a product and a sum.
const CLANG: &str = "-O2 -std=c++17 -stdlib=libc++ -march=native";

fn translation(name: &str, mut options: Options) -> String {
    let manifest = Path::new(PACKAGE).join("Cargo.toml");
    let target_dir = Path::new(TARGET_DIR).join("Wasm64");
    let built = fixtures::build_with(&manifest, name, &target_dir, |it| it.shake = true).unwrap();
    options.notices = built.notices;
    translate(&built.wasm, &options).unwrap()
}

#[track_caller]
fn assert_prints_its_answer(name: &str, executable: &Executable, stack_kb: u32, build: &str) {
    let [input, answer] = ["in", "out"]
        .map(|kind| fs::read_to_string(format!("{PACKAGE}/cases/{name}.{kind}")).unwrap());
    let output = run_limited(&executable.path(), &input, &format!("ulimit -s {stack_kb}"));
    let printed = str::from_utf8(&output.stdout);
    assert_eq!((output.status.code(), printed), (Some(0), Ok(&*answer)), "{build}");
}

#[rstest]
#[case("a-plus-b", 25_000)]
#[case("clock", 25_000)]
#[case("deep-flood-fill", 25_000)]
#[case("exit-in-search", 25_000)]
#[case("floats", 50_000)]
#[case("fused-floats", 25_000)]
#[case("growing-vectors", 25_000)]
#[case("one-read", 25_000)]
#[case("proconio-fastout", 40_000)]
#[case("size-many-collections", 64_000)]
#[case("speed-float-text", 25_000)]
#[case("speed-floyd", 25_000)]
#[case("speed-grid", 25_000)]
#[case("speed-hash", 25_000)]
#[case("speed-search", 25_000)]
#[case("speed-sort", 25_000)]
#[case("thread-for-stack", 25_000)]
#[case("wide-usize", 25_000)]
#[ignore = "needs g++, clang with libc++, and the toolchain for C++ builds"]
fn prints_its_answer_on_a_small_stack(#[case] name: &str, #[case] most_bytes: usize) {
    let mut options = options(name, &REFUSED_WORDS);
    options.judge_stack_bytes = Some(1 << 20);
    let file = translation(name, options);
    assert_fit_for_a_judge(&file, most_bytes);
    assert!(file.contains("\n// Rust standard library"));
    assert_eq!(file.contains("\n// proconio 0.5"), name.starts_with("proconio"));
    for flags in ["-O0 -std=c++14", "-O2 -std=gnu++17"] {
        assert_prints_its_answer(name, &Executable::compile(&file, flags), 1024, flags);
    }
    assert_prints_its_answer(name, &Executable::compile_with_clang(&file, CLANG), 1024, "clang");
}

#[rstest]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn prints_its_answer_with_the_pragma_on_a_large_stack(
    #[values("deep-local-array", "floats", "fused-floats", "speed-search")] name: &str,
) {
    let mut options = options(name, &[]);
    (options.judge_stack_bytes, options.optimize_pragma) = (Some(256 << 20), true);
    let file = translation(name, options);
    for flags in ["-O0", "-O2 -march=native -Wall -Werror"] {
        assert_prints_its_answer(name, &Executable::compile(&file, flags), 256 << 10, flags);
    }
}

#[test]
#[ignore = "needs clang with libc++, and the toolchain for C++ builds"]
fn under_libcxx_one_read_takes_all_that_a_pipe_has_and_waits_for_no_more() {
    let file = translation("one-read", options("", &[]));
    let executable = Executable::compile_with_clang(&file, CLANG);
    let mut command = Command::new("timeout");
    command.arg("60").arg(executable.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut still_open = child.stdin.take().unwrap();
    still_open.write_all(b"10 20\n30\n").unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"60\n");
}
