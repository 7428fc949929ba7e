//! Builds the test programs, natively and as C++.

use crate::compiler::{Executable, file_of, run};
use judge_cargo::{Toolchain, Wanted};
use judge_cpp::{Build, Built, Error, Library, Options, Settings, translate};
use std::collections::HashMap;
use std::env::consts::EXE_EXTENSION;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

pub(crate) const REFUSED_WORDS: [&str; 7] =
    ["asm", "system", "fopen", "freopen", "mmap", "syscall", "pragma"];
pub(crate) const TARGET_DIR: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/judge-cpp");
const PROGRAMS: &str = "tests/fixtures/programs/Cargo.toml";

pub(crate) fn options(title: &str, refused_words: &[&str]) -> Options {
    let mut options = Options::default();
    options.title = title.into();
    options.refused_words = refused_words.iter().map(|&word| word.into()).collect();
    options
}

pub(crate) fn pinned_toolchain() -> Toolchain {
    static FOUND: LazyLock<Option<Toolchain>> =
        LazyLock::new(|| Toolchain::installed(Wanted::WithSource(Library::RUST_VERSION)));
    FOUND.clone().expect("`scripts/setup cpp` has been run")
}

pub(crate) fn build(manifest_path: &Path, binary: &str, target_dir: &Path) -> Result<Built, Error> {
    build_with(manifest_path, binary, target_dir, |_| {})
}

pub(crate) fn build_with(
    manifest_path: &Path,
    binary: &str,
    target_dir: &Path,
    adjust: impl FnOnce(&mut Settings),
) -> Result<Built, Error> {
    let toolchain = pinned_toolchain();
    let (cargo, rustc) = (&toolchain.cargo(), &toolchain.rustc());
    let cache = judge_cargo::cache_folder("libraries").unwrap();
    let mut settings = Settings::default();
    settings.library = Some(Library::prepare(cargo, rustc, &cache, || {}).unwrap());
    adjust(&mut settings);
    judge_cpp::build(&Build { cargo, rustc, manifest_path, binary, target_dir }, &settings)
}

/// One of the binaries in `tests/fixtures/programs`.
pub(crate) fn wasm(name: &str) -> Vec<u8> {
    let target_dir = Path::new(TARGET_DIR).join("Wasm64");
    build(PROGRAMS.as_ref(), name, &target_dir).unwrap().wasm
}

/// Its translation or its refusal, made once for all tests.
pub(crate) fn cpp(name: &str) -> Result<String, String> {
    type Made = Arc<OnceLock<Result<String, String>>>;
    static MADE: LazyLock<Mutex<HashMap<String, Made>>> = LazyLock::new(Mutex::default);
    let made = MADE.lock().unwrap().entry(name.into()).or_default().clone();
    let make = || translate(&wasm(name), &options(name, &REFUSED_WORDS));
    made.get_or_init(|| make().map_err(|error| error.to_string())).clone()
}

pub(crate) fn compile(name: &str, flags: &str) -> Executable {
    Executable::compile(&cpp(name).unwrap(), flags)
}

pub(crate) fn native(name: &str) -> PathBuf {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let (toolchain, target_dir) = (pinned_toolchain(), Path::new(TARGET_DIR).join("native"));
        let mut cargo = Command::new(toolchain.cargo());
        cargo
            .args(["build", "--quiet", "--manifest-path", PROGRAMS, "--target-dir"])
            .arg(&target_dir);
        cargo.env("RUSTC", toolchain.rustc()).env("CARGO_PROFILE_DEV_DEBUG", "false");
        assert!(cargo.status().unwrap().success());
        target_dir.join("debug")
    });
    FOLDER.join(name).with_extension(EXE_EXTENSION)
}

/// `limits` is a shell command, such as `ulimit -s 1024`.
#[cfg(unix)]
pub(crate) fn run_limited(program: &Path, input: &str, limits: &str) -> Output {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"{limits} && exec "$0""#)]).arg(program);
    shell.stdin(file_of(input)).output().unwrap()
}

/// The peak memory of a program that ends by printing more than a pipe holds.
#[cfg(target_os = "linux")]
pub(crate) fn peak_kb(program: &Path, input: &str) -> u32 {
    use std::{fs, io::Read, process::Stdio};

    let mut command = Command::new(program);
    let mut child = command.stdin(file_of(input)).stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    assert!(child.wait_with_output().unwrap().status.success());
    status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap().parse().unwrap()
}

#[track_caller]
pub(crate) fn assert_alike(name: &str, executable: &Executable, input: &str) {
    assert_eq!(run(&executable.path(), input), run(&native(name), input), "{name} on {input:?}");
}

#[track_caller]
pub(crate) fn assert_fit_for_a_judge(file: &str, most_bytes: usize) {
    assert!(file.len() <= most_bytes, "{} bytes", file.len());
    assert!(file.is_ascii() && file.lines().all(|line| line.len() <= 120));
    assert!(!REFUSED_WORDS.iter().any(|word| file.contains(word)));
}
