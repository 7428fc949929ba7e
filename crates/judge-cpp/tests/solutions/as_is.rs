//! Solutions as people keep them, built from what `main` reaches.
#![cfg(all(unix, target_arch = "x86_64"))]

use crate::compiler::{Executable, STRICT, run};
use crate::fixtures::{
    self, REFUSED_WORDS, TARGET_DIR, assert_fit_for_a_judge, options, run_limited,
};
use judge_cpp::{Built, Error, translate};
use rstest::rstest;
use std::fs;
use std::path::Path;

fn build(package: &Path, binary: &str, target_dir: &Path) -> Result<Built, Error> {
    fixtures::build_with(&package.join("Cargo.toml"), binary, target_dir, |it| it.shake = true)
}

fn file_from(built: &Built) -> Result<String, Error> {
    let mut options = options("as is", &REFUSED_WORDS);
    options.notices = built.notices.clone();
    translate(&built.wasm, &options)
}

pub(crate) fn output_of(file: &str, input: &str) -> String {
    let output = run(&Executable::compile(file, STRICT).path(), input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The C++ file and the warnings for a package whose one source is `main`.
pub(crate) fn made_from(main: &str) -> Result<(String, String), Error> {
    let package = tempfile::tempdir().unwrap();
    let manifest = "[package]\nname = 'app'\nedition = '2021'\n\
                    [[bin]]\nname = 'app'\npath = 'main.rs'\n[workspace]";
    fs::write(package.path().join("Cargo.toml"), manifest).unwrap();
    fs::write(package.path().join("main.rs"), main).unwrap();
    let built = build(package.path(), "app", &package.path().join("out"))?;
    Ok((file_from(&built)?, built.warnings.join("\n")))
}

#[rstest]
#[case("file-fallback", 12_000, "")]
#[case("target-feature", 12_000, "")]
#[case("unreached-x86", 12_000, "")]
#[case("unused-dependency", 12_000, "")]
#[case("part-of-a-crate", 12_000, "rand_core 0.5")]
#[case("seeded-rand", 25_000, "rand 0.8")]
#[case("thread-rng", 40_000, "rand 0.8")]
#[case("newer-rand", 40_000, "rand 0.9")]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn prints_its_answer_and_credits_only_what_it_uses(
    #[case] name: &str,
    #[case] most_bytes: usize,
    #[case] credit: &str,
) {
    let package = Path::new("tests/fixtures/as-is");
    let built = build(package, name, &Path::new(TARGET_DIR).join("as-is")).unwrap();
    let file = file_from(&built).unwrap();
    assert_fit_for_a_judge(&file, most_bytes);
    let credits = built.notices.split_once('\n').unwrap().1;
    assert!(credits.contains(credit) && credits.is_empty() == credit.is_empty(), "{credits}");
    let [input, answer] = ["in", "out"]
        .map(|kind| fs::read_to_string(package.join(format!("cases/{name}.{kind}"))).unwrap());
    assert_eq!(output_of(&file, &input), answer);
}

#[rstest]
#[case::local_files_first(
    r#"use std::{fs::{self, File}, io::{self, Write}, path::Path};
    fn main() {
        if Path::new("in.txt").exists() || Path::new("in.txt").is_file() {
            fs::write("out.txt", "").unwrap();
        }
        if File::open("in.txt").is_ok() || fs::read("in.txt").is_ok() {
            File::create("out.txt").unwrap();
        }
        assert_eq!(File::open("Cargo.toml").unwrap_err().kind(), io::ErrorKind::NotFound);
        let text = fs::read_to_string("in.txt").or_else(|_| io::read_to_string(io::stdin()));
        io::stdout().write_all(text.unwrap().as_bytes()).unwrap();
    }"#,
    "looks for a file"
)]
#[case::streams_as_files(
    r#"use std::{fs::{self, File}, io::{BufRead, BufReader, Write}};
    fn main() {
        assert!(std::path::Path::new("/dev/stdin").exists());
        let line = BufReader::new(File::open("/dev/stdin").unwrap()).lines().next().unwrap();
        let rest = fs::read_to_string("/dev/stdin").unwrap();
        write!(File::create("/dev/stdout").unwrap(), "{}{rest}", line.unwrap()).unwrap();
    }"#,
    ""
)]
#[case::unreached_template(
    r#"use std::{arch::{asm, x86_64::*}, fs::File, os::unix::io::FromRawFd};
    #[link(name = "c")] extern "C" { fn getchar() -> i32; }
    unsafe fn unused() -> File { asm!("nop"); File::from_raw_fd(getchar() + _popcnt64(1)) }
    #[target_feature(enable = "avx2")] unsafe fn fast() { print!("echo") }
    fn main() { if is_x86_feature_detected!("avx2") { unsafe { fast() } } else { print!("echo") } }"#,
    ""
)]
#[case::portable_alternative(
    r#"extern "C" { fn putchar(byte: i32) -> i32; }
    fn main() { #[cfg(unix)] unsafe { putchar(0) }; #[cfg(not(unix))] print!("echo") }"#,
    ""
)]
#[case::branch_for_this_target(
    r#"fn main() {
        #[cfg(target_arch = "wasm64")] print!("echo");
        #[cfg(not(target_arch = "wasm64"))] print!("native");
    }"#,
    ""
)]
#[case::statement_for_x86_only(
    r#"fn main() {
        #[cfg(target_arch = "x86_64")] print!("ec");
        if cfg!(target_feature = "sse2") { print!("ho") }
    }"#,
    ""
)]
#[case::intrinsic_with_an_empty_alternative(
    r#"fn main() {
        #[cfg(target_arch = "x86_64")] unsafe { std::arch::x86_64::_mm_pause() };
        #[cfg(not(target_arch = "x86_64"))] {}
        #[cfg(unix)] print!("echo");
    }"#,
    ""
)]
#[case::twin_for_this_target(
    r#"fn main() {
        #[cfg(target_arch = "x86_64")] fn word() -> &'static str { "echo" }
        #[cfg(target_arch = "wasm64")] fn word() -> &'static str { "echo" }
        print!("{}", word());
    }"#,
    ""
)]
#[case::refused_by_the_bundler(
    &format!(r#"fn main() {{ print!("{{}}", {}"echo"{}) }}"#, "(".repeat(300), ")".repeat(300)),
    ""
)]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn echoes(#[case] main: &str, #[case] warning: &str) {
    let (file, warnings) = made_from(main).unwrap();
    assert_eq!(output_of(&file, "echo"), "echo");
    assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{warnings}");
}

#[rstest]
#[case::descriptor(
    "use std::os::fd::FromRawFd; std::fs::File::from_raw_fd(0);",
    "a file descriptor"
)]
#[case::mmap(r#"extern "C" { fn mmap(at: usize) -> usize; } mmap(0);"#, "uses `mmap`")]
#[case::linked_c(
    r#"#[link(name = "c")] extern "C" { fn getchar() -> i32; } getchar();"#,
    "the C function `getchar`"
)]
#[case::assembly(r#"std::arch::asm!("nop", in("rax") 0);"#, "uses assembly")]
#[case::intrinsic("std::arch::x86_64::_popcnt64(1);", "no intrinsics")]
#[case::lost_for_x86(
    r#"#[cfg(target_arch = "x86_64")] print!("{}", std::arch::x86_64::_popcnt64(1));"#,
    "main.rs:1: the solution's code for this processor"
)]
#[case::lost_for_unix(
    r#"extern "C" { fn putchar(byte: i32) -> i32; } #[cfg(unix)] putchar(0);"#,
    "this statement would be lost"
)]
#[case::writing(r#"let _ = std::fs::File::create("out.txt");"#, "a file for writing")]
#[case::appending(
    r#"let _ = std::fs::File::options().append(true).open("log");"#,
    "a file for writing"
)]
#[case::needed_file(
    r#"print!("{}", std::fs::read_to_string("in.txt").unwrap());"#,
    "prints nothing without a file"
)]
#[case::folder(r#"let _ = std::fs::read_dir(".");"#, "the file system")]
#[case::mistake("let _: u8 = true;", "--> main.rs:1")]
#[ignore = "needs the toolchain for C++ builds"]
fn what_main_reaches_is_refused_by_name(#[case] code: &str, #[case] name: &str) {
    let message = made_from(&format!("fn main() {{ unsafe {{ {code} }} }}")).unwrap_err();
    assert!(message.to_string().contains(name), "{message}");
}

#[rstest]
#[case::trait_objects(
    r#"let mut nest: Box<dyn std::fmt::Debug> = Box::new(0);
    for _ in 0..50_000 { nest = Box::new((1, nest)) }
    print!("{}", format!("{nest:?}").len())"#,
    "250001"
)]
#[case::arguments(
    r#"fn nest(depth: u32, inner: std::fmt::Arguments) -> usize {
        if depth == 0 { inner.to_string().len() } else { nest(depth - 1, format_args!("({inner})")) }
    }
    print!("{}", nest(50_000, format_args!("0")))"#,
    "100001"
)]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn recursion_through_stds_formatting_fits_a_small_stack(#[case] code: &str, #[case] answer: &str) {
    let (file, _) = made_from(&format!("fn main() {{ {code} }}")).unwrap();
    let output = run_limited(&Executable::compile(&file, "-O0").path(), "", "ulimit -s 1024");
    assert_eq!(output.stdout, answer.as_bytes());
}

#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn a_place_in_the_source_is_the_native_one_or_is_refused() {
    let main = r#"fn main() { print!("{}", std::panic::Location::caller()) }"#;
    assert_eq!(output_of(&made_from(&format!("\n\n{main}")).unwrap().0, ""), "main.rs:3:26");

    let unreached = r#"unsafe fn unused() { std::arch::asm!("nop") }"#;
    let message = made_from(&format!("{unreached}\n\n{main}")).unwrap_err().to_string();
    assert!(message.starts_with("main.rs:3: `type_name`, `Location`"), "{message}");
    made_from(&format!("{unreached}{}", main.replace("print", "eprint"))).unwrap();
}

#[test]
#[ignore = "needs the toolchain for C++ builds"]
fn exported_functions_are_not_dropped_silently() {
    let export = r#"#[no_mangle] extern "C" fn solution(n: i32) -> i32 { n + 1 }"#;
    let error = made_from(&format!("{export} fn main() {{}}")).unwrap_err();
    assert!(error.is_function_style() && error.to_string().contains("`solution`"), "{error}");
    made_from(&format!(r#"{export} fn main() {{ print!("{{}}", solution(1)) }}"#)).unwrap();
}
