//! `judge bundle`: the checks around a file. The libraries test what is in it.

use crate::sandbox::{SUM, Sandbox};
use rstest::rstest;

const FILE: &str = "target/submit/boj-1.rs";

fn with_judge(overrides: &str) -> Sandbox {
    Sandbox::sum("").with_judge(overrides)
}

#[test]
fn the_summary_says_what_was_checked() {
    let sandbox = with_judge("rust.version = '1.0'");
    let reply = sandbox.judge("bundle").expect(0, "boj has rustc 1.0, which is not installed here");
    assert!(reply.stderr.contains("The judge's is older"));
    let row: Vec<_> = reply.stdout.lines().nth(1).unwrap().split_whitespace().collect();
    let bytes = sandbox.read(FILE).len().to_string();
    assert_eq!(row[..8], ["boj-1", "boj", "Rust", "2021", &bytes, "/", "524,288", "rustc"]);
    assert_eq!(row[9..], ["1/1", FILE]);
    sandbox.judge("test --bundled").expect(0, "1 passed");
}

#[test]
fn stdout_holds_the_source_and_nothing_else() {
    let sandbox = Sandbox::sum("");
    let printed = sandbox.judge("bundle --stdout").expect(0, "1/1").stdout;
    assert!(!sandbox.has(FILE));
    sandbox.judge("bundle --no-verify --out-dir out").expect(0, "not run");
    assert_eq!(printed, sandbox.read("out/boj-1.rs"));
    sandbox.problem("boj-2", "", SUM);
    sandbox.judge("bundle --stdout").expect(2, "name one problem");
}

#[rstest]
#[case::wrong_answer("judge-data/boj-1/small.out", "4\n", "the solution fails a case")]
#[case::no_answer("judge-data/boj-1/other.in", "4\n", "judge accept boj-1 --case other")]
#[case::no_compile("crates/boj-1/src/main.rs", "fn main() { 1 }", "crates/boj-1/src/main.rs:1")]
#[case::no_parse("crates/boj-1/src/main.rs", "fn main( {", "main.rs:1")]
fn a_failure_withdraws_the_old_file_and_spares_the_others(
    #[case] path: &str,
    #[case] text: &str,
    #[case] complaint: &str,
) {
    let sandbox = Sandbox::sum("");
    sandbox.problem("boj-2", "", SUM);
    sandbox.write(FILE, "old");
    sandbox.write(path, text);
    sandbox.judge("bundle").expect(1, complaint);
    assert!(!sandbox.has(FILE) && sandbox.has("target/submit/boj-2.rs"));
    assert_eq!(sandbox.read("target/submit/boj-1.rs.old"), "old");
}

#[rstest]
#[case("source-limit = 50", "boj takes 50; try --minify")]
#[case("rust.refused-words = ['stdin']", "boj refuses `stdin`")]
fn the_judges_form_is_checked_even_without_verifying(
    #[case] overrides: &str,
    #[case] complaint: &str,
) {
    let sandbox = with_judge(overrides);
    sandbox.judge("bundle --no-verify").expect(1, complaint);
    assert!(!sandbox.has(FILE));
}

#[test]
fn a_file_that_fails_only_when_shaken_is_kept_whole() {
    // A compiler that needs the dead code stands in for a bug in its removal.
    let sandbox = with_judge(
        "rust.command = \"sh -c 'grep -q unused {source} && rustc --edition 2021 {source}'\"",
    );
    sandbox.write("crates/boj-1/src/lib.rs", "pub fn used() {}\npub fn unused() {}\n");
    sandbox.write("crates/boj-1/src/main.rs", SUM.replace("let text", "boj_1::used(); let text"));
    sandbox.judge("bundle").expect(0, "FAILS WITH DEAD CODE REMOVED");
    assert!(sandbox.read(FILE).contains("fn unused"));
}

#[test]
fn any_binary_bundles_without_metadata_or_cases() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[package]\nname = 'abc1'\nversion = '0.1.0'\nedition = '2021'\n");
    sandbox.write("src/bin/abc1-a.rs", SUM);
    sandbox.write("src/bin/b.rs", SUM);
    sandbox.judge("bundle abc1 --judge atcoder").expect(0, "none");
    assert!(sandbox.has("target/submit/abc1-a.rs") && sandbox.has("target/submit/abc1-b.rs"));
    sandbox.judge("bundle abc1-a --out-dir src/bin").expect(1, "is the solution itself");
    assert_eq!(sandbox.read("src/bin/abc1-a.rs"), SUM);
}

#[rstest]
#[case("rust.command = 'rustc --edition 2015 {source}'", "a bug in the bundler")]
#[case("rust.command = 'cp /usr/bin/true {binary}'", "that the solution passes; see any warning")]
#[case(
    "rust.command = 'cp /usr/bin/true {binary}'\nrust.editions = [2018]",
    "from edition 2021 to 2018"
)]
fn a_fault_of_the_file_alone_is_called_that(#[case] overrides: &str, #[case] complaint: &str) {
    let sandbox = with_judge(overrides);
    sandbox.append(
        "crates/boj-1/src/main.rs",
        "async fn needs_2018() {}\n#[used] static KEEP: fn() = || drop(needs_2018());",
    );
    let reply = sandbox.judge("bundle").expect(1, complaint);
    assert!(!reply.stderr.contains("what it lacks"));
}

#[test]
#[ignore = "needs Rust 1.63"]
fn an_old_compiler_is_blamed_for_what_it_lacks() {
    with_judge("rust.version = '1.63'").judge("bundle").expect(1, "older than Cargo's");
}

#[test]
fn what_the_judge_may_object_to_is_said() {
    let sandbox = Sandbox::sum("");
    sandbox.judge("bundle").expect(0, "boj's Rust version is unknown");
    sandbox.judge("bundle --judge codeforces --no-verify --minify").expect(0, "obfuscation");
    assert_eq!(sandbox.judge("bundle --judge codeforces --no-verify").stderr, "");
}

#[test]
fn a_file_that_is_slow_only_with_guessed_flags_is_written_with_both_times() {
    let sandbox = Sandbox::sum("time-limit-ms = 500");
    let compiler = |script: &str| format!("'install {:?} {{binary}}'", sandbox.root.join(script));
    let (slow, fast) = (compiler("slow"), compiler("fast"));
    let sandbox =
        sandbox.with_judge(&format!("rust.command = {slow}\nrust.optimized-command = {fast}"));
    sandbox.write("slow", "#!/bin/sh\nsleep 0.6; echo 3");
    sandbox.write("fast", "#!/bin/sh\necho 3");
    let reply = sandbox.judge("bundle").expect(0, "may be too slow there");
    assert!(sandbox.has(FILE) && reply.stderr.matches(" ms after `install").count() == 2);
    sandbox.write("fast", "#!/bin/sh\nsleep 600");
    sandbox.judge("bundle").expect(1, "the judge's is slower");
}

#[rstest]
#[case::local_rust("", "")]
#[case::old_rust("--judge algospot", "rust 1.63\n")]
#[case::old_rust_unchecked("--judge algospot --no-verify", "")]
#[case::cpp("--judge swea", "cpp\n")]
fn the_script_learns_which_toolchains_to_fetch(#[case] flags: &str, #[case] toolchains: &str) {
    let sandbox = Sandbox::sum("");
    let reply = sandbox.judge(&format!("bundle --print-toolchains {flags}")).expect(0, "");
    assert_eq!(reply.stdout, toolchains);
    assert!(!sandbox.has("target/submit"));
}
