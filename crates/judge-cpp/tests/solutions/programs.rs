//! Compares Rust programs with their translations.

use crate::compiler::{Executable, SANITIZED, STRICT, run};
use crate::{REFUSED_WORDS, build, options, toolchain};
use judge_cpp::{Error, translate};
use rstest::rstest;
use std::env::consts::EXE_EXTENSION;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const MANIFEST: &str = "tests/fixtures/programs/Cargo.toml";
const TARGET_DIR: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/judge-cpp");
const SMALLEST_SOURCE_LIMIT: usize = 102_400;

fn native(name: &str) -> PathBuf {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let (toolchain, target_dir) = (toolchain(), Path::new(TARGET_DIR).join("native"));
        let mut cargo = Command::new(toolchain.cargo());
        cargo.args(["build", "--quiet", "--manifest-path", MANIFEST, "--target-dir"]);
        assert!(cargo.arg(&target_dir).env("RUSTC", toolchain.rustc()).status().unwrap().success());
        target_dir.join("debug")
    });
    FOLDER.join(name).with_extension(EXE_EXTENSION)
}

fn wasm(name: &str) -> Vec<u8> {
    build(MANIFEST.as_ref(), name, TARGET_DIR.as_ref()).unwrap()
}

fn cpp(name: &str) -> Result<String, Error> {
    translate(&wasm(name), &options(name, &REFUSED_WORDS))
}

fn assert_alike(name: &str, executable: &Executable, input: &str) {
    assert_eq!(run(&executable.path(), input), run(&native(name), input), "{name} on {input:?}");
}

/// For a program that writes to std's standard error, which Rust before 1.96 may leave silent.
fn assert_alike_with_eprintln(name: &str, executable: &Executable, input: &str) {
    let (actual, mut expected) = (run(&executable.path(), input), run(&native(name), input));
    let minor: u32 = toolchain().version().split('.').nth(1).unwrap().parse().unwrap();
    if minor < 96 && actual.stderr.is_empty() {
        expected.stderr.clear();
    }
    assert_eq!(actual, expected, "{name} on {input:?}");
}

#[rstest]
#[ignore = "needs g++ and the wasm32 target"]
fn behaves_like_the_native_program(
    #[values("collections", "dijkstra", "floats", "heap", "statics", "trees", "wide_integers")]
    name: &str,
    #[values(STRICT, SANITIZED)] flags: &str,
) {
    let file = cpp(name).unwrap();
    assert!(file.len() <= SMALLEST_SOURCE_LIMIT, "{} bytes", file.len());
    assert!(file.is_ascii() && file.lines().all(|line| line.len() <= 120));
    assert!(!REFUSED_WORDS.iter().any(|word| file.contains(word)));
    let executable = Executable::compile(&file, flags);
    for input in ["5 1", "300 2\n", "20000 3", "7 4 left over", "", "9\n\n4x", "-1 한"] {
        assert_alike(name, &executable, input);
    }
}

#[rstest]
#[case::own(STRICT)]
#[case::portable("-O1 -U__SIZEOF_INT128__")]
#[ignore = "needs g++ and the wasm32 target"]
fn wide_integers_are_right_with_either_arithmetic(#[case] flags: &str) {
    let executable = Executable::compile(&cpp("wide_integers").unwrap(), flags);
    for seed in 0..40 {
        assert_alike("wide_integers", &executable, &format!("{} {seed}", seed % 5));
    }
}

#[test]
#[ignore = "needs g++ and the wasm32 target"]
fn floats_are_not_fused_on_a_machine_that_can() {
    let flags = if cfg!(target_arch = "x86_64") { "-O2 -march=native" } else { "-O2" };
    assert_alike("floats", &Executable::compile(&cpp("floats").unwrap(), flags), "1000 5");
}

#[test]
#[ignore = "needs g++ and the wasm32 target"]
fn the_maths_library_rounds_as_it_does_natively() {
    let executable = Executable::compile(&cpp("maths").unwrap(), STRICT);
    assert!(run(&executable.path(), "5000 1").stdout.starts_with(b"0\n"), "a cube's root is off");
    assert_alike("maths", &executable, "5000 1");
}

#[rstest]
#[ignore = "needs g++ and the wasm32 target"]
fn main_may_return(#[values("returns_error", "returns_status")] name: &str) {
    assert_alike_with_eprintln(name, &Executable::compile(&cpp(name).unwrap(), STRICT), "");
}

#[rstest]
#[ignore = "needs g++ and the wasm32 target"]
fn ends_like_the_native_program(#[values(STRICT, SANITIZED)] flags: &str) {
    let executable = Executable::compile(&cpp("endings").unwrap(), flags);
    for input in ["exit 0", "exit 42", "index 2", "recurse 500", "allocate 3"] {
        assert_alike("endings", &executable, input);
    }
    assert_alike_with_eprintln("endings", &executable, "debug 5");
    for input in ["index 3", "divide 0", "slice 1", "panic 1", "spill 20000"] {
        let (actual, expected) = (run(&executable.path(), input), run(&native("endings"), input));
        assert_eq!((actual.status, actual.stdout), (expected.status, expected.stdout), "{input}");
        assert!(actual.stderr.starts_with(b"panicked"), "{input}");
    }
    let overflow = run(&executable.path(), "recurse 17000");
    assert_eq!((overflow.status.code(), overflow.stdout), (Some(101), Vec::new()));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs g++ and the wasm32 target"]
fn runs_under_tight_limits() {
    let executable = Executable::compile(&cpp("endings").unwrap(), "-O0 -static");
    let status = |input| {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"ulimit -v 65536 && ulimit -s 1024 && exec "$0""#]);
        shell.arg(executable.path()).stdin(crate::compiler::file_of(input));
        shell.output().unwrap().status.code()
    };
    for input in ["allocate 40", "grow 32", "grow_aligned 32", "churn 30", "recurse 10000"] {
        assert_eq!(status(input), Some(0), "{input}");
    }
    assert_eq!(status("allocate 64"), Some(101));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs g++ and the wasm32 target"]
fn zeroed_rows_cost_nothing_until_they_are_written() {
    use std::{fs, io::Read, process::Stdio};

    let executable = Executable::compile(&cpp("endings").unwrap(), "-O0");
    let mut command = Command::new(executable.path());
    command.stdin(crate::compiler::file_of("sparse 250")).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    assert!(child.wait_with_output().unwrap().status.success());
    let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
    assert!(peak.parse::<u32>().unwrap() < 30_000, "{peak} KB for 100 MB of rows");
}

#[test]
#[ignore = "needs the wasm32 target"]
fn formatting_for_a_panic_is_cut() {
    let len = cpp("panics_verbosely").unwrap().len();
    // Formatting a float takes more than this by itself.
    assert!(len < 20_000, "{len} bytes");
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
#[ignore = "needs the wasm32 target"]
fn what_cannot_work_is_refused(#[case] name: &str, #[case] cause: &str) {
    let message = cpp(name).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
#[ignore = "needs the wasm32 target"]
fn a_damaged_module_never_causes_a_panic() {
    let (wasm, mut rng) = (wasm("returns_status"), fastrand::Rng::with_seed(1));
    let refusals = (0..200).filter(|_| {
        let mut damaged = wasm.clone();
        damaged[rng.usize(..wasm.len())] = rng.u8(..);
        translate(&damaged, &options("", &[])).is_err()
    });
    assert!((1..200).contains(&refusals.count()));
}
