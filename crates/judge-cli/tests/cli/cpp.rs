//! What the command hands to the translator, and makes of its reply.

use crate::sandbox::{Reply, SUM, Sandbox};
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
    let toolchain = Toolchain::local().unwrap();
    let mut command = sandbox.command("bundle --no-verify");
    command.env("PATH", "").env("XDG_CACHE_HOME", &sandbox.root).env("RUSTUP_HOME", &sandbox.root);
    command.env("CARGO", toolchain.cargo()).env("RUSTC", toolchain.rustc());
    Reply::of(&mut command).expect(1, "rustup toolchain install 1.96.0");
    assert!(sandbox.has("target/submit/boj-1.rs"));
    sandbox.judge("bundle swea-1 --lang rust").expect(0, "SWEA does not take Rust");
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
    sandbox.judge("bundle --lang cpp").expect(0, "2/2");
    assert!(sandbox.read("target/submit/boj-1.cpp").contains("#pragma GCC optimize"));
}

#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn the_native_build_and_the_file_agree_on_a_small_stack() {
    let sandbox = Sandbox::sum("");
    let deep = "fn depth(n: u64) -> u64 { if n == 0 { 0 } else { std::hint::black_box(depth(n - 1)) + 1 } }
        fn main() { assert_eq!(depth(500_000), 500_000);";
    sandbox.write("crates/boj-1/src/main.rs", SUM.replace("fn main() {", deep));
    sandbox.judge("test --judge swea").expect(0, "1 passed");
    sandbox.judge("bundle --judge swea").expect(0, "1/1");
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
    bundle("descend(1 << 40)").expect(1, "it ran out of stack");
    bundle("vec![0u8; 1 << 30]").expect(1, "it ran out of memory");
    bundle(r#"print!("{}", unsafe { *black_box(8 as *const u8) })"#).expect(1, "a signal ended it");
}

#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn only_reached_code_must_build_and_a_change_to_it_outdates_the_file() {
    let sandbox = Sandbox::sum("");
    sandbox.write("crates/boj-1/src/main.rs", format!("mod wide;\n{SUM}"));
    sandbox.write("crates/boj-1/src/wide.rs", r#"unsafe fn f() { std::arch::asm!("nop") }"#);
    sandbox.judge("bundle --lang cpp").expect(0, "1/1");
    sandbox.write("crates/boj-1/src/wide.rs", "");
    sandbox.judge("test").expect(0, "boj-1.cpp");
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
    sandbox.judge("bundle --lang cpp").expect(0, "PASSES WITHOUT").expect(0, "1/1");
}

#[rstest]
#[case("rust", "static", "table `NOISE`")]
#[case("cpp", "static", "table `NOISE`")]
#[case("cpp", "const", "largest tables: `NOISE`")]
#[ignore = "needs the toolchain for C++ builds"]
fn a_file_over_the_limit_is_refused_with_what_takes_the_bytes(
    #[case] language: &str,
    #[case] kind: &str,
    #[case] largest: &str,
) {
    let sandbox = Sandbox::sum("").with_judge("source-limit = 30_000");
    let noise: Vec<_> =
        (1..=9000_u64).map(|n| n.pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15)).collect();
    sandbox.write("crates/boj-1/src/lib.rs", format!("pub {kind} NOISE: [u64; 9000] = {noise:?};"));
    let main = r#"fn main() { print!("{}", boj_1::NOISE[std::io::stdin().lines().count()]) }"#;
    sandbox.write("crates/boj-1/src/main.rs", main);
    let reply = sandbox.judge(&format!("bundle --lang {language}")).expect(1, "compute the table");
    reply.expect(1, largest).expect(1, "  the solution");
}
