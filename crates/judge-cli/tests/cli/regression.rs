//! What a library's author needs: locking any output, rerunning little, and missing nothing.

use crate::sandbox::{SUM, Sandbox};
use insta::allow_duplicates;
use insta_cmd::assert_cmd_snapshot;
use std::fs;

const MAIN: &str = "crates/boj-1/src/main.rs";
const SNAPSHOTS: &str = "crates/boj-1/tests/snapshots";

#[test]
fn an_input_with_no_answer_is_locked_by_its_snapshot() {
    let sandbox = Sandbox::sum("");
    assert_cmd_snapshot!(sandbox.judge_with_input("add boj-1 large --no-answer", "40 2\n"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Saved judge-data/boj-1/large.in.
    Run it:              judge test boj-1
    Record its snapshot: judge accept boj-1

    ----- stderr -----
    ");
    sandbox.write("judge-data/boj-1/generated/1.in", "1 1\n");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      --  large [time] [memory]
          the answer file is missing; add one, or lock this output with `judge accept boj-1 --case large`
          input:
            40 2
          output:
            42
      AC  small [time] [memory]
    1 passed, 1 failed

    ----- stderr -----
    note: boj-1: not run, for lack of an answer: judge-data/boj-1/generated/1.in; `judge accept boj-1` locks their output
    ");
    assert_cmd_snapshot!(sandbox.judge("accept --case large"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      OK  large [time] [memory]
    1 passed, 0 failed
    Wrote crates/boj-1/tests/snapshots/large.snap; no answer vouched for it
          output:
            42

    ----- stderr -----
    ");
    assert_eq!(sandbox.listing(SNAPSHOTS), "large.snap");
    assert_cmd_snapshot!(sandbox.judge("accept"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      OK  generated/1 [time] [memory]
      OK  large [time] [memory]
      AC  small [time] [memory]
    3 passed, 0 failed
    Wrote crates/boj-1/tests/snapshots/generated__1.snap; no answer vouched for it
          output:
            2
    Wrote crates/boj-1/tests/snapshots/small.snap

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      OK  generated/1 [time] [memory]
      OK  large [time] [memory]
      AC  small [time] [memory]
    3 passed, 0 failed

    ----- stderr -----
    ");

    sandbox.write(MAIN, SUM.replace("sum::<i64>()", "sum::<i64>() % 10"));
    assert_cmd_snapshot!(sandbox.judge("test"), @r"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      OK  generated/1 [time] [memory]
      WA  large [time] [memory]
          the output has changed
          line 1 differs
          expected: 42\n
          found:    2\n
          this case has no answer, so its snapshot decides
          input:
            40 2
      AC  small [time] [memory]
    2 passed, 1 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("bundle"), @r"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: the solution fails a case; fix it first
      WA  large [time] [memory]
          the output has changed
          line 1 differs
          expected: 42\n
          found:    2\n
          this case has no answer, so its snapshot decides
          input:
            40 2
    ");
    assert_cmd_snapshot!(sandbox.judge("accept"), @r"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      OK  generated/1 [time] [memory]
      OK  large [time] [memory]
      AC  small [time] [memory]
    3 passed, 0 failed
    Wrote crates/boj-1/tests/snapshots/large.snap; no answer vouched for it
          the output has changed
          line 1 differs
          expected: 42\n
          found:    2\n

    ----- stderr -----
    ");
    sandbox.write("judge-data/boj-1/crash.in", "x");
    assert_cmd_snapshot!(sandbox.judge("accept --case crash"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      RE  crash [time] [memory]
          ended with exit status: 101
          input:
            x
          output: (nothing)
          standard error:
            
            thread 'main' panicked at crates/boj-1/src/main.rs:4:69:
            called `Result::unwrap()` on an `Err` value: ParseIntError { kind: InvalidDigit }
    0 passed, 1 failed
    No snapshot has changed.

    ----- stderr -----
    ");
    assert!(!sandbox.has(&format!("{SNAPSHOTS}/crash.snap")));
}

#[test]
fn a_large_version_1_snapshot_passes_until_accept_shortens_it() {
    let sandbox = Sandbox::sum("");
    let counting = |extra: &str| {
        format!("fn main() {{ for n in 0..20_000 {{ println!(\"{{n}}{{}}\", {extra}) }} }}")
    };
    sandbox.write(MAIN, counting("\"\""));
    sandbox.write(
        "judge-data/boj-1/small.out",
        String::from_iter((0..20_000).map(|n| format!("{n}\n"))),
    );
    let lines = String::from_iter((0..20_000).map(|n| format!("stdout \"{n}\\n\"\n")));
    let (path, old) = (
        format!("{SNAPSHOTS}/small.snap"),
        format!("---\nsource: crates/judge-testkit/src/cases.rs\n---\nexit 0\n{lines}"),
    );
    sandbox.write(&path, &old);
    assert_cmd_snapshot!(sandbox.judge("test --snapshots"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_eq!(sandbox.read(&path), old);
    assert_cmd_snapshot!(sandbox.judge("accept"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed
    Wrote crates/boj-1/tests/snapshots/small.snap
          the run is the same, and the snapshot shorter

    ----- stderr -----
    ");
    assert!(sandbox.read(&path).len() < 10_000);
    assert_cmd_snapshot!(sandbox.judge("accept"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed
    No snapshot has changed.

    ----- stderr -----
    ");

    sandbox.write(MAIN, counting("if n == 777 { \" \" } else { \"\" }"));
    assert_cmd_snapshot!(sandbox.judge("test --snapshots"), @r"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      DIF small [time] [memory]
    0 passed, 1 failed

    ----- stderr -----
    error: a case does not match its snapshot; if that is meant, run `judge accept boj-1`
      small: the output has changed
          line 778 differs
          expected: 777\n
          found:    777·\n
    ");
}

#[test]
fn standard_error_can_be_left_out() {
    let sandbox = Sandbox::sum("");
    let logging = |word| SUM.replace("let text", &format!("eprintln!({word:?}); let text"));
    sandbox.write(MAIN, logging("before"));
    assert_cmd_snapshot!(sandbox.judge("accept"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed
    Wrote crates/boj-1/tests/snapshots/small.snap

    ----- stderr -----
    ");
    sandbox.write(MAIN, logging("after"));
    assert_cmd_snapshot!(sandbox.judge("test --snapshots"), @r#"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      DIF small [time] [memory]
    0 passed, 1 failed

    ----- stderr -----
    error: a case does not match its snapshot; if that is meant, run `judge accept boj-1`
      small: standard error has changed
          line 1 differs
          expected: before\n
          found:    after\n
          only standard error differs; to leave it out, pass `--snapshot stdout`, or set `snapshot = "stdout"` after `// judge:` in the source, under [package.metadata.judge] or in judge.toml
    "#);
    assert_cmd_snapshot!(sandbox.judge("test --snapshots --snapshot stdout"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    sandbox.append("crates/boj-1/Cargo.toml", "snapshot = 'stdout'");
    assert_cmd_snapshot!(sandbox.judge("test --snapshots"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    sandbox.write(
        &format!("{SNAPSHOTS}/merged.snap"),
        sandbox.read(&format!("{SNAPSHOTS}/small.snap")),
    );
    assert_cmd_snapshot!(sandbox.judge("test --snapshots --changed"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 1 failed

    ----- stderr -----
    error: there is no case for 1 snapshot; bring the case back or, if it is meant to be gone, run `judge accept boj-1`
      crates/boj-1/tests/snapshots/merged.snap
    ");
}

#[test]
fn cases_that_go_missing_fail_and_keep_their_snapshots() {
    let sandbox = Sandbox::sum("");
    sandbox.write("far/a.in", "1");
    sandbox.write("far/a.out", "1");
    sandbox.write("judge-data/boj-1/tests.zip", "");
    std::os::unix::fs::symlink(
        sandbox.root.join("far"),
        sandbox.root.join("judge-data/boj-1/more"),
    )
    .unwrap();
    assert_cmd_snapshot!(sandbox.judge("accept"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  more/a [time] [memory]
      AC  small [time] [memory]
    2 passed, 0 failed
    Wrote crates/boj-1/tests/snapshots/more__a.snap
    Wrote crates/boj-1/tests/snapshots/small.snap

    ----- stderr -----
    note: boj-1: not part of any case: judge-data/boj-1/tests.zip
    ");
    fs::rename(sandbox.root.join("far"), sandbox.root.join("moved")).unwrap();
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      --  more/ cannot read judge-data/boj-1/more: it is a link that leads nowhere; mend or delete it
      AC  small [time] [memory]
    1 passed, 1 failed

    ----- stderr -----
    note: boj-1: not part of any case: judge-data/boj-1/tests.zip
    ");
    assert_cmd_snapshot!(sandbox.judge("accept"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      --  more/ cannot read judge-data/boj-1/more: it is a link that leads nowhere; mend or delete it
      AC  small [time] [memory]
    1 passed, 1 failed
    No snapshot has changed.

    ----- stderr -----
    note: boj-1: not part of any case: judge-data/boj-1/tests.zip
    note: no snapshot is removed while more/ cannot be read
    ");
    fs::remove_file(sandbox.root.join("judge-data/boj-1/more")).unwrap();
    assert_cmd_snapshot!(sandbox.judge("test --snapshots"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 1 failed

    ----- stderr -----
    note: boj-1: not part of any case: judge-data/boj-1/tests.zip
    error: there is no case for 1 snapshot; bring the case back or, if it is meant to be gone, run `judge accept boj-1`
      crates/boj-1/tests/snapshots/more__a.snap
    ");
    assert_cmd_snapshot!(sandbox.judge("bundle --snapshots"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    note: boj-1: not part of any case: judge-data/boj-1/tests.zip
    error: boj-1: there is no case for 1 snapshot; bring the case back or, if it is meant to be gone, run `judge accept boj-1`
      crates/boj-1/tests/snapshots/more__a.snap
    ");
}

#[test]
fn changed_reruns_only_the_users_of_an_edited_function() {
    let sandbox = Sandbox::sum("");
    let library = |second: u8| {
        format!(
            "pub fn first() -> u8 {{ 3 }}\n#[inline(never)] pub fn second() -> u8 {{ {second} }}"
        )
    };
    sandbox.library("crates/kit", library(3));
    for (name, function) in [("boj-1", "first"), ("boj-2", "second")] {
        let main = format!("fn main() {{ println!(\"{{}}\", kit::{function}()) }}");
        sandbox.problem(name, "[dependencies]\nkit.path = '../kit'", &main);
    }
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed
    boj-2
      AC  small [time] [memory]
    1 passed, 0 failed
    2 problems: 2 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test --changed"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    2 problems: 0 passed, 0 failed, 2 skipped as unchanged

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test --changed --snapshots"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      DIF small [time] [memory]
    0 passed, 1 failed
    boj-2
      DIF small [time] [memory]
    0 passed, 1 failed
    2 problems: 0 passed, 2 failed
    failed: boj-1, boj-2

    ----- stderr -----
    error: a case does not match its snapshot; if that is meant, run `judge accept boj-1`
      small: it has no snapshot
    error: a case does not match its snapshot; if that is meant, run `judge accept boj-2`
      small: it has no snapshot
    ");
    assert_cmd_snapshot!(sandbox.judge("test --changed"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed
    boj-2
      AC  small [time] [memory]
    1 passed, 0 failed
    2 problems: 2 passed, 0 failed

    ----- stderr -----
    ");

    sandbox.write("crates/kit/src/lib.rs", library(4));
    for _ in 0..2 {
        allow_duplicates! {
            assert_cmd_snapshot!(sandbox.judge("test --changed"), @"
            success: false
            exit_code: 1
            ----- stdout -----
            boj-2
              WA  small [time] [memory]
                  line 1 differs
                  expected: 3
                  found:    4
                  input:
                    1 2
                  expected output:
                  > 3
                  output:
                  > 4
            0 passed, 1 failed
            2 problems: 0 passed, 1 failed, 1 skipped as unchanged
            failed: boj-2

            ----- stderr -----
            ");
        }
    }
    for (path, text) in [("judge-data/boj-1/small.in", " "), ("judge-data/boj-1/small.out", "\n")] {
        sandbox.append(path, text);
        allow_duplicates! {
            assert_cmd_snapshot!(sandbox.judge("test boj-1 --changed"), @"
            success: true
            exit_code: 0
            ----- stdout -----
            boj-1
              AC  small [time] [memory]
            1 passed, 0 failed

            ----- stderr -----
            ");
        }
    }
    assert_cmd_snapshot!(sandbox.judge("test boj-1 --changed"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    1 problem: 0 passed, 0 failed, 1 skipped as unchanged

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test boj-1 --changed --time-limit 5000"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
}

#[test]
fn problems_built_together_get_only_their_own_features() {
    let sandbox = Sandbox::sum("");
    sandbox.write(
        "crates/kit/Cargo.toml",
        "[package]\nname = 'kit'\nedition = '2021'\n[features]\nfour = []",
    );
    sandbox.write(
        "crates/kit/src/lib.rs",
        "pub const N: u8 = if cfg!(feature = \"four\") { 4 } else { 3 };",
    );
    sandbox.write(
        "crates/via/Cargo.toml",
        "[package]\nname = 'via'\n[dependencies]\nkit = { path = '../kit', features = ['four'] }",
    );
    sandbox.write("crates/via/src/lib.rs", "");
    let (kit, main) =
        ("[dependencies]\nkit.path = '../kit'", "fn main() { println!(\"{}\", kit::N) }");
    sandbox.problem("boj-1", kit, main);
    sandbox.problem("boj-2", &format!("{kit}\nvia.path = '../via'"), main);
    sandbox.problem("boj-3", kit, "fn main() { 1 }");
    sandbox.write("judge-data/boj-2/small.out", "4");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed
    boj-2
      AC  small [time] [memory]
    1 passed, 0 failed
    3 problems: 2 passed, 1 failed
    failed: boj-3

    ----- stderr -----
    error: [diagnostic]
     --> crates/boj-3/src/main.rs:1
    error: boj-3 does not build; fix the errors above
    ");

    sandbox.write("Cargo.toml", "[workspace]\nmembers = ['crates/*']\nresolver = '1'");
    sandbox.problem("boj-3", &format!("{kit}\n[dev-dependencies]\nvia.path = '../via'"), SUM);
    assert_cmd_snapshot!(sandbox.judge("test boj-1 boj-3"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed
    boj-3
      AC  small [time] [memory]
    1 passed, 0 failed
    2 problems: 2 passed, 0 failed

    ----- stderr -----
    ");
}

/// The cap is on `judge` itself, whose threads also reserve address space.
#[test]
#[cfg(target_os = "linux")]
fn a_wrong_long_line_needs_no_copies() {
    let sandbox = Sandbox::sum("");
    sandbox.write("judge-data/boj-1/small.out", "1 ".repeat(15 << 20));
    sandbox.write("wrong", "2 ".repeat(15 << 20));
    let mut capped = sandbox.program("sh", "-c 'ulimit -v 400000; exec \"$@\"' sh");
    capped.args([
        env!("CARGO_BIN_EXE_judge"),
        "test",
        "--cases=judge-data/boj-1",
        "--command=cat wrong",
    ]);
    assert_cmd_snapshot!(capped.env("MALLOC_ARENA_MAX", "1"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          line 1 differs
          expected: 1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·1·...
          found:    2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·2·...
          input:
            1 2
    0 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn the_files_own_line_numbers_are_no_change() {
    let sandbox = Sandbox::sum("");
    sandbox.write(MAIN, SUM.replace("let text", "dbg!(1); let text"));
    assert_cmd_snapshot!(sandbox.judge("accept"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed
    Wrote crates/boj-1/tests/snapshots/small.snap

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("bundle --snapshots"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  rustc [version]  1/1  target/submit/boj-1.rs

    ----- stderr -----
    warning: boj-1: crates/boj-1/src/main.rs:3: `dbg!` also prints on the judge, where that costs time; remove it, or put it under `#[cfg(debug_assertions)]`
    note: boj's Rust version is unknown, and may be older than the [version] that checked the file
    ");
    sandbox.write(MAIN, SUM.replace("let text", "dbg!(2); let text"));
    assert_cmd_snapshot!(sandbox.judge("bundle --snapshots"), @r#"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    warning: boj-1: crates/boj-1/src/main.rs:3: `dbg!` also prints on the judge, where that costs time; remove it, or put it under `#[cfg(debug_assertions)]`
    error: boj-1: a case does not match its snapshot; if that is meant, run `judge accept boj-1`
      small: standard error has changed
          line 1 differs
          expected: [crates/boj-1/src/main.rs:3:5]·1·=·1\n
          found:    [crates/boj-1/src/main.rs:3:5]·2·=·2\n
          only standard error differs; to leave it out, pass `--snapshot stdout`, or set `snapshot = "stdout"` after `// judge:` in the source, under [package.metadata.judge] or in judge.toml
    note: target/submit/boj-1.rs no longer matches crates/boj-1/src/main.rs, and is removed
    "#);
}
