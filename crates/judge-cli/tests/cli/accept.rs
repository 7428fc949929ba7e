//! Snapshots: `judge accept`, and what `test` and `bundle` make of them.

use crate::sandbox::{SUM, Sandbox};
use insta_cmd::assert_cmd_snapshot;

const MAIN: &str = "crates/boj-1/src/main.rs";
const FOLDER: &str = "crates/boj-1/tests/snapshots";

#[test]
fn a_change_of_format_is_a_failure_until_it_is_accepted() {
    let sandbox = Sandbox::sum("");
    assert_cmd_snapshot!(sandbox.judge("test --snapshots"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      DIF small [time] [memory]
    0 passed, 1 failed

    ----- stderr -----
    error: a case does not match its snapshot; if that is meant, run `judge accept boj-1`
      small: it has no snapshot
    ");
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
    assert_cmd_snapshot!(sandbox.judge("test --snapshots"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");

    sandbox.write(MAIN, SUM.replace("\"{}\"", "\"{} \""));
    assert_cmd_snapshot!(sandbox.judge("test"), @r"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      DIF small [time] [memory]
    0 passed, 1 failed

    ----- stderr -----
    error: a case does not match its snapshot; if that is meant, run `judge accept boj-1`
      small: the output has changed
          line 1 differs
          expected: 3\n
          found:    3·\n
    ");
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
          line 1 differs
          expected: 3\n
          found:    3·\n
    ");
    assert_cmd_snapshot!(sandbox.judge("bundle --snapshots"), @r"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: a case does not match its snapshot; if that is meant, run `judge accept boj-1`
      small: the output has changed
          line 1 differs
          expected: 3\n
          found:    3·\n
    ");
    assert!(!sandbox.has("target/submit/boj-1.rs"));
    assert_cmd_snapshot!(sandbox.judge("bundle"), @r"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: a case does not match its snapshot; if that is meant, run `judge accept boj-1`
      small: the output has changed
          line 1 differs
          expected: 3\n
          found:    3·\n
    ");
    assert_cmd_snapshot!(sandbox.judge("accept"), @r"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed
    Wrote crates/boj-1/tests/snapshots/small.snap
          the output has changed
          line 1 differs
          expected: 3\n
          found:    3·\n

    ----- stderr -----
    ");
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
}

#[test]
fn accept_skips_wrong_answers_and_removes_only_what_a_case_left() {
    let sandbox = Sandbox::sum("");
    let snapshot = |source: &str| format!("---\nsource: {source}\n---\nexit 0\n");
    sandbox.write(&format!("{FOLDER}/gone.snap"), snapshot("../kit/judge-testkit/src/cases.rs"));
    sandbox
        .write(&format!("{FOLDER}/small.snap.new"), snapshot("crates/judge-testkit/src/cases.rs"));
    sandbox.write(&format!("{FOLDER}/other.snap"), snapshot("crates/boj-1/tests/other.rs"));
    for (case, answer) in [("wrong", "4"), ("more/deep", "1")] {
        sandbox.write(&format!("judge-data/boj-1/{case}.in"), "1");
        sandbox.write(&format!("judge-data/boj-1/{case}.out"), answer);
    }
    assert_cmd_snapshot!(sandbox.judge("accept"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      AC  more/deep [time] [memory]
      AC  small [time] [memory]
      WA  wrong [time] [memory]
          line 1 differs
          expected: 4
          found:    1
          input:
            1
          expected output:
          > 4
          output:
          > 1
    2 passed, 1 failed
    Wrote crates/boj-1/tests/snapshots/more__deep.snap
    Wrote crates/boj-1/tests/snapshots/small.snap
    Removed crates/boj-1/tests/snapshots/gone.snap, whose case is gone

    ----- stderr -----
    ");
    assert_eq!(sandbox.listing(FOLDER), "more__deep.snap other.snap small.snap");

    sandbox.write("judge-data/boj-1/other.in", "1");
    sandbox.write("judge-data/boj-1/other.out", "1");
    assert_cmd_snapshot!(sandbox.judge("accept"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      AC  more/deep [time] [memory]

    ----- stderr -----
    error: boj-1: crates/boj-1/tests/snapshots/other.snap is not the snapshot of a case; rename the case other, or delete that file
    ");
}

#[test]
fn each_binary_of_a_package_has_snapshots_of_its_own() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[package]\nname = 'abc'\nedition = '2021'\n");
    for (binary, number) in [("a", "1"), ("b", "2")] {
        sandbox.write(&format!("src/bin/{binary}.rs"), SUM);
        sandbox.write(&format!("judge-data/abc-{binary}/sample.in"), number);
        sandbox.write(&format!("judge-data/abc-{binary}/sample.out"), number);
    }
    assert_cmd_snapshot!(sandbox.judge("accept"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    abc-a
      AC  sample [time] [memory]
    1 passed, 0 failed
    Wrote tests/snapshots/a/sample.snap
    abc-b
      AC  sample [time] [memory]
    1 passed, 0 failed
    Wrote tests/snapshots/b/sample.snap
    2 problems: 2 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test --snapshots"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    abc-a
      AC  sample [time] [memory]
    1 passed, 0 failed
    abc-b
      AC  sample [time] [memory]
    1 passed, 0 failed
    2 problems: 2 passed, 0 failed

    ----- stderr -----
    ");
}
