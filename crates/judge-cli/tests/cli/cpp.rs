//! What the command hands to the translator, and makes of its reply.

use crate::sandbox::{SUM, Sandbox};
use insta_cmd::assert_cmd_snapshot;
use judge_cargo::Toolchain;
use rstest::rstest;

#[test]
fn without_the_toolchain_the_other_problems_are_still_written() {
    let sandbox = Sandbox::sum("");
    sandbox.problem("swea-1", "", SUM);
    sandbox.write(
        "crates/swea-1/Cargo.toml",
        sandbox.read("crates/swea-1/Cargo.toml").replace("\"boj\"", "\"swea\""),
    );
    // Hides every toolchain from the search, and leaves Cargo its own compiler.
    let toolchain = Toolchain::for_folder(&sandbox.root).unwrap();
    let mut command = sandbox.judge("bundle --no-verify");
    command.env("PATH", "").env("XDG_CACHE_HOME", &sandbox.root).env("RUSTUP_HOME", &sandbox.root);
    command.env("CARGO", toolchain.cargo()).env("RUSTC", toolchain.rustc());
    assert_cmd_snapshot!(command, @"
    success: false
    exit_code: 1
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  not compiled  not run  target/submit/boj-1.rs
    2 problems: 1 passed, 1 failed
    failed: swea-1

    ----- stderr -----
    error: swea-1: a C++ file needs a Rust of its own, with `rust-src`. Rust 1.96.0 is not installed, and JUDGE_FETCH_TOOLCHAINS=0 forbids fetching it; `judge setup cpp` fetches it
    ");
    assert!(sandbox.has("target/submit/boj-1.rs"));
    assert_cmd_snapshot!(sandbox.judge("bundle swea-1 --lang rust"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    swea-1  swea  none  [bytes] / 102,400  rustc [version]  1/1  target/submit/swea-1.rs

    ----- stderr -----
    warning: swea-1: SWEA does not take Rust; submit the C++ build instead
    note: swea's Rust version is unknown, and may be older than the [version] that checked the file
    ");
}

#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn plain_rust_becomes_a_checked_file_with_the_pragma() {
    let sandbox = Sandbox::sum("features = ['wide']\n[features]\nwide = []\n");
    sandbox.write(
        "crates/boj-1/src/main.rs",
        SUM.replace("fn main", "#[cfg(feature = \"wide\")] fn main").replace("i64", "usize"),
    );
    sandbox.write("judge-data/boj-1/wide.in", "9999999999 1\n");
    sandbox.write("judge-data/boj-1/wide.out", "10000000000\n");
    assert_cmd_snapshot!(sandbox.judge("bundle --lang cpp"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  C++17  [bytes] / 524,288  g++ [version]  2/2  target/submit/boj-1.cpp

    ----- stderr -----
    ");
    assert!(sandbox.read("target/submit/boj-1.cpp").contains("#pragma GCC optimize"));
}

#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn the_native_build_and_the_file_agree_on_a_small_stack() {
    let sandbox = Sandbox::sum("");
    let deep = "fn depth(n: u64) -> u64 { if n == 0 { 0 } else { std::hint::black_box(depth(n - 1)) + 1 } }
        fn main() { assert_eq!(depth(500_000), 500_000);";
    sandbox.write("crates/boj-1/src/main.rs", SUM.replace("fn main() {", deep));
    assert_cmd_snapshot!(sandbox.judge("test --judge swea"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("bundle --judge swea"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  swea  C++  [bytes] / 102,400  g++ [version]  1/1  target/submit/boj-1.cpp

    ----- stderr -----
    ");
    assert!(!sandbox.read("target/submit/boj-1.cpp").contains("pragma"));
}

#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn a_file_that_runs_out_of_stack_or_memory_is_reported_as_such() {
    let sandbox = Sandbox::sum("");
    let bundle = |only_in_cpp: &str| {
        let start = format!(
            "use std::hint::black_box;
            #[inline(never)] fn descend(n: u64) -> u64 {{ if n == 0 {{ 0 }} else {{ black_box(descend(n - 1)) + 1 }} }}
            fn main() {{ if cfg!(target_family = \"wasm\") {{ black_box({only_in_cpp}); }}"
        );
        sandbox.write("crates/boj-1/src/main.rs", SUM.replace("fn main() {", &start));
        sandbox.judge("bundle --judge algospot --lang cpp")
    };
    assert_cmd_snapshot!(bundle("descend(1 << 40)"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: the file fails a case that the solution passes; it ran out of stack, as calls can take more room in C++. The file has 16 MB; run the recursion on a thread with a larger `stack_size`
      RE  small [time] [memory]
          ended with exit status: 101
          the stack overflowed; it is 16 MB, unless a thread has its own `stack_size`. If the judge gives more, set `stack-limit-mb`, or pass --stack-limit
          input:
            1 2
          expected output:
          > 3
          output: (nothing)
          standard error:
            ran out of stack
    ");
    assert_cmd_snapshot!(bundle("vec![0u8; 1 << 30]"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    warning: [diagnostic]
     --> crates/boj-1/src/main.rs:3
    warning: [diagnostic]
     --> crates/boj-1/src/main.rs:3
    error: boj-1: the file fails a case that the solution passes; it ran out of memory, of which the C++ file needs a little more than Cargo's build
      RE  small [time] [memory]
          ended with exit status: 101
          this judge caps address space at 128 MB, which counts a thread's whole `stack_size` and memory that is never used; ask for less
          input:
            1 2
          expected output:
          > 3
          output: (nothing)
          standard error:
            ran out of memory
    ");
    assert_cmd_snapshot!(bundle(r#"print!("{}", unsafe { *black_box(8 as *const u8) })"#), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    warning: [diagnostic]
     --> crates/boj-1/src/main.rs:3
    warning: [diagnostic]
     --> crates/boj-1/src/main.rs:3
    error: boj-1: the file fails a case that the solution passes; a signal ended it. Look for `unsafe` code that goes out of bounds, which Cargo's build may survive. Or a recursion has overflowed the judge's own stack, so write it as a loop
      RE  small [time] [memory]
          ended with signal: 11 (SIGSEGV)
          the stack may have overflowed; it is your shell's, unless a thread has its own `stack_size`. If the judge gives more, set `stack-limit-mb`, or pass --stack-limit
          input:
            1 2
          expected output:
          > 3
          output: (nothing)
    ");
}

#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn only_reached_code_must_build_and_a_change_to_it_outdates_the_file() {
    let sandbox = Sandbox::sum("");
    sandbox.write("crates/boj-1/src/main.rs", format!("mod wide;\n{SUM}"));
    sandbox.write("crates/boj-1/src/wide.rs", r#"unsafe fn f() { std::arch::asm!("nop") }"#);
    assert_cmd_snapshot!(sandbox.judge("bundle --lang cpp"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  C++17  [bytes] / 524,288  g++ [version]  1/1  target/submit/boj-1.cpp

    ----- stderr -----
    ");
    sandbox.write("crates/boj-1/src/wide.rs", "");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    note: target/submit/boj-1.cpp no longer matches crates/boj-1/src/wide.rs, and is removed
    ");
    assert!(!sandbox.has("target/submit/boj-1.cpp"));
}

#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn a_file_that_fails_only_when_shaken_is_made_from_the_whole_package() {
    let sandbox = Sandbox::sum("");
    // The bundler makes a library a module, which shows in its types' names. A call of `type_name`
    // would be noticed before the cases run, but not the one inside std.
    sandbox.write("crates/boj-1/src/lib.rs", "pub struct Sum;");
    let check = r#"fn main() {
        let name = format!("{:?}", std::marker::PhantomData::<boj_1::Sum>);
        assert_eq!(name, "PhantomData<boj_1::Sum>");"#;
    sandbox.write("crates/boj-1/src/main.rs", SUM.replace("fn main() {", check));
    assert_cmd_snapshot!(sandbox.judge("bundle --lang cpp"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  C++17  [bytes] / 524,288  g++ [version]  1/1  target/submit/boj-1.cpp

    ----- stderr -----
    warning: boj-1: THE FILE FAILS WITH DEAD CODE REMOVED, AND PASSES WITHOUT, so all code is kept. Unless the solution is flaky, this is a bug in the bundler; please report it.
    the file fails a case that the solution passes; see any warning above, and look for unspecified behaviour, such as the order of a HashMap. Failing that, it is a bug in the translator
      RE  small [time] [memory]
          ended with exit status: 101
          input:
            1 2
          expected output:
          > 3
          output: (nothing)
          standard error:
            panicked
    ");
}

#[rstest]
#[case("rust", "static")]
#[case("cpp", "static")]
#[case("cpp", "const")]
#[ignore = "needs the toolchain for C++ builds"]
fn a_file_over_the_limit_is_refused_with_what_takes_the_bytes(
    #[case] language: &str,
    #[case] kind: &str,
) {
    let sandbox = Sandbox::sum("").with_judge("source-limit = 30_000");
    let noise: Vec<_> =
        (1..=9000_u64).map(|n| n.pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15)).collect();
    sandbox.write("crates/boj-1/src/lib.rs", format!("pub {kind} NOISE: [u64; 9000] = {noise:?};"));
    let main = r#"fn main() { print!("{}", boj_1::NOISE[std::io::stdin().lines().count()]) }"#;
    sandbox.write("crates/boj-1/src/main.rs", main);
    assert_cmd_snapshot!(sandbox.judge(&format!("bundle --lang {language}")));
}
