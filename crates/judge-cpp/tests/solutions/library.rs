//! Libraries: files with no `main`, which other C++ calls.
#![cfg(unix)]

use crate::compiler::{Executable, SANITIZED, STRICT};
use crate::fixtures::{
    self, REFUSED_WORDS, TARGET_DIR, assert_fit_for_a_judge, options, run_limited,
};
use judge_cpp::{Options, translate_library};
use rstest::rstest;
use std::path::Path;
use std::process::Command;

const CALLER: &str = include_str!("../fixtures/library/caller.cpp");

/// Each feature has a target folder of its own, as tests run side by side.
fn translation(feature: &str, options: &Options) -> Result<String, String> {
    let manifest = Path::new("tests/fixtures/library/Cargo.toml");
    let target_dir = Path::new(TARGET_DIR).join(format!("library-{feature}"));
    let built = fixtures::build_with(manifest, "library", &target_dir, |settings| {
        settings.features.extend((!feature.is_empty()).then(|| feature.into()));
    });
    translate_library(&built.unwrap().wasm, options).map_err(|error| error.to_string())
}

fn without_printing() -> Options {
    let mut options = options("library", &REFUSED_WORDS);
    options.refuses_printing = true;
    options
}

#[rstest]
#[case::optimised(Executable::compile, STRICT)]
#[case::sanitized(Executable::compile, SANITIZED)]
#[case::clang(Executable::compile_with_clang, "-O2 -stdlib=libc++")]
#[ignore = "needs g++, clang with libc++, and the toolchain for C++ builds"]
fn a_library_keeps_state_recurses_and_calls_back(
    #[case] compile: fn(&str, &str) -> Executable,
    #[case] flags: &str,
) {
    let file = translation("", &without_printing()).unwrap();
    assert_fit_for_a_judge(&file, 12_000);
    assert!(["#include", "main", "printf", "write"].iter().all(|word| !file.contains(word)));

    let executable = compile(&(file + CALLER), flags);
    let descend = |start, depth| (1..=depth).fold(start, |below: u64, at| below % 1_000_003 + at);
    let deep = descend(descend(descend(7, 1000), 1000), 100_000);
    let output = run_limited(&executable.path(), "", "ulimit -s 1024");
    assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("20\n41\n63\n{deep}\n10\n"));
    assert!(output.status.success());

    let panicked = Command::new(executable.path()).arg("negative").output().unwrap();
    assert_eq!(panicked.status.code(), Some(101));
    assert!(panicked.stdout.starts_with(b"20\n"), "the caller's output is flushed");
}

#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn a_library_prints_in_turn_with_its_caller_unless_that_is_refused() {
    let mut options = options("library", &[]);
    options.optimize_pragma = true;
    let file = translation("prints", &options).unwrap();
    let executable = Executable::compile(&format!("#include <cstdlib>\n{file}{CALLER}"), "-O0");
    let output = run_limited(&executable.path(), "", "ulimit -s 1024");
    assert!(output.stdout.starts_with(b"adding 20\n20\nadding 21\n41\n"));
    assert!(translation("prints", &without_printing()).unwrap_err().contains("`println!`"));
}

#[test]
#[ignore = "needs the toolchain for C++ builds"]
fn a_library_may_not_read() {
    assert!(translation("reads", &options("", &[])).unwrap_err().contains("`std::io::stdin`"));
}
