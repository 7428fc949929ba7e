//! `judge bundle`: the checks around a file. The libraries test what is in it.

use crate::sandbox::{Run, SUM, Sandbox};
use insta::assert_snapshot;
use insta_cmd::assert_cmd_snapshot;
use rstest::rstest;

const FILE: &str = "target/submit/boj-1.rs";

fn with_judge(overrides: &str) -> Sandbox {
    Sandbox::sum("").with_judge(overrides)
}

#[test]
fn the_summary_says_what_was_checked() {
    let sandbox = with_judge("rust.version = '1.0'");
    let reply = sandbox.judge("bundle").reply();
    assert_snapshot!(reply, @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  rustc [version], UNCHECKED for 1.0  1/1  target/submit/boj-1.rs

    ----- stderr -----
    note: boj-1 is UNCHECKED for boj, whose Rust 1.0 may lack what [version] accepts. Rust 1.0 is not installed, and JUDGE_FETCH_TOOLCHAINS=0 forbids fetching it; `judge setup 1.0` fetches it
    ");
    let bytes = sandbox.read(FILE).len();
    assert!(reply.stdout.contains(&format!("  {bytes} / 524,288  ")), "{reply}");
    assert_cmd_snapshot!(sandbox.judge("test --bundled"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1 (bundled, rustc [version], UNCHECKED for 1.0)
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    note: boj-1 is UNCHECKED for boj, whose Rust 1.0 may lack what [version] accepts. Rust 1.0 is not installed; `judge setup 1.0` fetches it
    ");
}

#[test]
fn stdout_holds_the_source_and_nothing_else() {
    let sandbox = Sandbox::sum("");
    let printed = sandbox.judge("bundle --stdout").reply();
    assert_snapshot!(printed, @r#"
    success: true
    exit_code: 0
    ----- stdout -----
    #![allow(warnings)]
    fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        println!("{}", text.split_whitespace().map(|n| n.parse::<i64>().unwrap()).sum::<i64>());
    }

    ----- stderr -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  rustc [version]  1/1  (printed)
    note: boj's Rust version is unknown, and may be older than the [version] that checked the file
    "#);
    assert!(!sandbox.has(FILE));
    assert_cmd_snapshot!(sandbox.judge("bundle --no-verify --out-dir out"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  not compiled  not run  out/boj-1.rs

    ----- stderr -----
    ");
    assert_eq!(printed.stdout, sandbox.read("out/boj-1.rs"));
    sandbox.problem("boj-2", "", SUM);
    assert_cmd_snapshot!(sandbox.judge("bundle --stdout"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: --stdout prints one file; name one problem
    ");
}

#[rstest]
#[case::wrong_answer("judge-data/boj-1/small.out", "4\n")]
#[case::no_answer("judge-data/boj-1/other.in", "4\n")]
#[case::no_compile("crates/boj-1/src/main.rs", "fn main() { 1 }")]
#[case::no_parse("crates/boj-1/src/main.rs", "fn main( {")]
fn a_failure_withdraws_the_old_file_and_spares_the_others(#[case] path: &str, #[case] text: &str) {
    let sandbox = Sandbox::sum("");
    sandbox.problem("boj-2", "", SUM);
    sandbox.write(FILE, "old");
    sandbox.write(path, text);
    assert_cmd_snapshot!(sandbox.judge("bundle"));
    assert!(!sandbox.has(FILE) && sandbox.has("target/submit/boj-2.rs"));
    assert_eq!(sandbox.read("target/submit/boj-1.rs.old"), "old");
}

#[rstest]
#[case("source-limit = 50")]
#[case("rust.refused-words = ['stdin']")]
fn the_judges_form_is_checked_even_without_verifying(#[case] overrides: &str) {
    let sandbox = with_judge(overrides);
    assert_cmd_snapshot!(sandbox.judge("bundle --no-verify"));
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
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  sh [version]  1/1  target/submit/boj-1.rs

    ----- stderr -----
    warning: boj-1: THE FILE FAILS WITH DEAD CODE REMOVED, AND PASSES WITHOUT, so all code is kept. Unless the solution is flaky, this is a bug in the bundler; please report it.
    the file does not compile with sh [version] (`sh -c 'grep -q unused submission.rs && rustc --edition 2021 submission.rs'`), though Cargo builds the solution; unless the judge's command is wrong, this is a bug in the bundler; `--lang cpp` avoids it. `bundle --no-verify --stdout` shows the file
    ");
    assert!(sandbox.read(FILE).contains("fn unused"));
}

#[test]
fn any_binary_bundles_without_metadata_or_cases() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[package]\nname = 'abc1'\nversion = '0.1.0'\nedition = '2021'\n");
    sandbox.write("src/bin/abc1-a.rs", SUM);
    sandbox.write("src/bin/b.rs", SUM);
    assert_cmd_snapshot!(sandbox.judge("bundle abc1 --judge atcoder"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    abc1-a  atcoder  Rust  [bytes] / 512,000  rustc [version]  none  target/submit/abc1-a.rs
    abc1-b  atcoder  Rust  [bytes] / 512,000  rustc [version]  none  target/submit/abc1-b.rs

    ----- stderr -----
    ");
    assert!(sandbox.has("target/submit/abc1-a.rs") && sandbox.has("target/submit/abc1-b.rs"));
    assert_cmd_snapshot!(sandbox.judge("bundle abc1-a --out-dir src/bin"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: abc1-a: src/bin/abc1-a.rs is the solution itself, or a part of it; choose another --out-dir
    ");
    assert_eq!(sandbox.read("src/bin/abc1-a.rs"), SUM);
}

#[rstest]
#[case("rust.command = 'rustc --edition 2015 {source}'")]
#[case("rust.command = 'cp /usr/bin/true {binary}'")]
#[case("rust.command = 'cp /usr/bin/true {binary}'\nrust.editions = [2018]")]
fn a_fault_of_the_file_alone_is_called_that(#[case] overrides: &str) {
    let sandbox = with_judge(overrides);
    sandbox.append(
        "crates/boj-1/src/main.rs",
        "async fn needs_2018() {}\n#[used] static KEEP: fn() = || drop(needs_2018());",
    );
    let reply = sandbox.judge("bundle").reply();
    assert_snapshot!(reply);
    assert!(!reply.stderr.contains("what it lacks"));
}

#[test]
#[ignore = "needs Rust 1.63"]
fn an_old_compiler_is_blamed_for_what_it_lacks() {
    assert_cmd_snapshot!(with_judge("rust.version = '1.63'").judge("bundle"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: the file does not compile with rustc 1.63.0 (`rustc --edition 2021 -O submission.rs -o submission`), though Cargo builds the solution; that is boj's version, and older than yours, so avoid what it lacks (in a crate's code, by pinning an older release: `cargo add NAME@=VERSION`), or try `--lang cpp`. `bundle --no-verify --stdout` shows the file
    error: [diagnostic]
     --> crates/boj-1/src/main.rs:3
    ");
}

#[test]
fn what_the_judge_may_object_to_is_said() {
    let sandbox = Sandbox::sum("");
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  rustc [version]  1/1  target/submit/boj-1.rs

    ----- stderr -----
    note: boj's Rust version is unknown, and may be older than the [version] that checked the file
    ");
    assert_cmd_snapshot!(sandbox.judge("bundle --judge codeforces --no-verify --minify"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  codeforces  Rust 2021  [bytes] / 64,000  not compiled  not run  target/submit/boj-1.rs

    ----- stderr -----
    warning: boj-1: Codeforces' contests ban obfuscation, which a minified file may count as
    ");
    assert_cmd_snapshot!(sandbox.judge("bundle --judge codeforces --no-verify"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  codeforces  Rust 2021  [bytes] / 64,000  not compiled  not run  target/submit/boj-1.rs

    ----- stderr -----
    ");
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
    assert_cmd_snapshot!(sandbox.judge("bundle"), @r#"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  install [version]  1/1  target/submit/boj-1.rs

    ----- stderr -----
    warning: boj-1: the case small takes [time] after `install "[sandbox]/slow"`, and [time] after `install "[sandbox]/fast"`. The limit is 500 ms, and boj's flags are unknown, so it may be too slow there
    "#);
    assert!(sandbox.has(FILE));
    sandbox.write("fast", "#!/bin/sh\nsleep 600");
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    note: target/submit/boj-1.rs fails a case, and is removed
    error: boj-1: the file fails a case that the solution passes; Cargo's build takes [time], and the judge's is slower
      TLE small [time] [memory]
          ran longer than 500 ms
          input:
            1 2
          expected output:
          > 3
          output: (nothing)
    ");
}
