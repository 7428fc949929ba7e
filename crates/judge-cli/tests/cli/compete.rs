//! Contests as cargo-compete leaves them.

use crate::sandbox::Sandbox;
use insta_cmd::assert_cmd_snapshot;
use std::path::Path;

fn example() -> Sandbox {
    let (sandbox, fixture) =
        (Sandbox::empty(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/compete"));
    for entry in
        walkdir::WalkDir::new(&fixture).into_iter().flatten().filter(|it| it.path().is_file())
    {
        let path = entry.path().strip_prefix(&fixture).unwrap().to_str().unwrap();
        sandbox.write(&path.replace(".toml.txt", ".toml"), std::fs::read(entry.path()).unwrap());
    }
    sandbox
}

fn with_suite(suite: &str) -> Sandbox {
    let sandbox = example();
    sandbox.write("testcases/a.yml", suite);
    sandbox
}

#[test]
fn a_contest_is_read_in_place() {
    let sandbox = example();
    assert_cmd_snapshot!(sandbox.judge("list"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem   judge    from           cases  link
    abc999-a  atcoder  cargo-compete  3      https://atcoder.jp/contests/abc999/tasks/abc999_a
    abc999-b  atcoder  cargo-compete  1      https://atcoder.jp/contests/abc999/tasks/abc999_b

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test b --command 'echo 3.333334'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    abc999-b
      AC  sample1 [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test b --command 'echo 3.33334'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    abc999-b
      WA  sample1 [time] [memory]
          line 1 differs
          expected: 3.3333333
          found:    3.33334
          input:
            10 3
          expected output:
          > 3.3333333
          output:
          > 3.33334
    0 passed, 1 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test a --command 'echo -5'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    abc999-a
      AC  case2 [time] [memory]
      WA  large [time] [memory]
          line 1 differs
          expected: 8000000000
          found:    -5
          input:
            2
            4000000000 4000000000
          expected output:
          > 8000000000
          output:
          > -5
      WA  sample1 [time] [memory]
          line 1 differs
          expected: 6
          found:    -5
          input:
            3
            1 2 3
          expected output:
          > 6
          output:
          > -5
    1 passed, 2 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge_with_input("add a sample1 --force", "1\n---\n1\n"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: abc999-a already has the case sample1; choose another name
    ");
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    abc999-a  atcoder  Rust  [bytes] / 512,000  rustc [version]  3/3  target/submit/abc999-a.rs
    abc999-b  atcoder  Rust  [bytes] / 512,000  rustc [version]  1/1  target/submit/abc999-b.rs

    ----- stderr -----
    note: proconio is inlined, since its version or features differ from atcoder's 0.5.0; `cargo add proconio@=0.5.0` makes the file smaller
    ");
}

#[test]
fn the_judge_table_wins() {
    let sandbox = with_suite(
        "type: Batch\ntimelimit: 1m\ncases:\n- {in: '', out: 'Yes', match: Exact, timelimit: 1m}",
    );
    assert_cmd_snapshot!(sandbox.judge("test a --command 'echo Yes'"), @r"
    success: false
    exit_code: 1
    ----- stdout -----
    abc999-a
      WA  case1 [time] [memory]
          line 1 differs
          expected: Yes
          found:    Yes\n
          input: (nothing)
          expected output:
          > Yes
          output:
          > Yes
    0 passed, 1 failed

    ----- stderr -----
    ");
    sandbox.append(
        "Cargo.toml",
        "[package.metadata.judge]\njudge = 'boj'\ncompare = 'any-case'\ntime-limit-ms = 900",
    );
    assert_cmd_snapshot!(sandbox.judge("test a --command 'echo YES'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    abc999-a
      AC  case1 [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test a --command 'sleep 30'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    abc999-a
      TLE case1 [time] [memory]
          ran longer than 900 ms
          input: (nothing)
          expected output:
          > Yes
          output: (nothing)
    0 passed, 1 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("list"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem   judge  from      cases  link
    abc999-a  boj    settings  1      https://atcoder.jp/contests/abc999/tasks/abc999_a
    abc999-b  boj    settings  1      https://atcoder.jp/contests/abc999/tasks/abc999_b

    ----- stderr -----
    ");
}

#[test]
fn a_suite_is_honoured_or_says_why_not() {
    // Time limit.
    assert_cmd_snapshot!(with_suite("type: Batch\ntimelimit: 30ms\ncases: [{in: '', out: ''}]").judge("test a --command 'sleep 30'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    abc999-a
      TLE case1 [time] [memory]
          ran longer than 30 ms
          input: (nothing)
          expected output: (nothing)
          output: (nothing)
    0 passed, 1 failed

    ----- stderr -----
    ");

    // Own time limit.
    assert_cmd_snapshot!(with_suite("type: Batch\ncases: [{in: '', out: '', timelimit: 40ms}]").judge("test a --command 'sleep 30'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    abc999-a
      TLE case1 [time] [memory]
          ran longer than 40 ms
          input: (nothing)
          expected output: (nothing)
          output: (nothing)
    0 passed, 1 failed

    ----- stderr -----
    ");

    // Interactive.
    assert_cmd_snapshot!(with_suite("type: Interactive\ntimelimit: 2s").judge("test a --command 'sleep 30'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    note: abc999-a: cargo-compete says that it is interactive, and has no cases; write an interactor to test it
    error: abc999-a: there are no cases in judge-data/abc999-a, which does not exist; add one with `judge add abc999-a sample`
    ");

    // Checker.
    assert_cmd_snapshot!(with_suite("type: Batch\nmatch:\n  Checker:\n    cmd: 'true'").judge("test a --command 'sleep 30'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: abc999-a: testcases/a.yml has a `Checker`, which only cargo-compete can run; set `checker` to a command that takes INPUT OUTPUT ANSWER, or set `compare`
    ");

    // System tests.
    assert_cmd_snapshot!(with_suite("type: Batch\nextend:\n  - type: SystemTestCases").judge("test a --command 'sleep 30'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    note: abc999-a: testcases/a.yml names `SystemTestCases`, which need a download; to run them, save them in a folder and name that with the setting `cases`
    error: abc999-a: there are no cases in judge-data/abc999-a, which does not exist; add one with `judge add abc999-a sample`
    ");

    // Bad match.
    assert_cmd_snapshot!(with_suite("type: Batch\n\nmatch: Line").judge("test a --command 'sleep 30'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: abc999-a: cannot read testcases/a.yml: error: line 3 column 8: unknown variant `Line`, expected one of `Lines`, `Exact`, `SplitWhitespace`, `Float`, `Checker`
     --> <input>:3:8
      |
    1 | type: Batch
    2 |
    3 | match: Line
      |        ^ unknown variant `Line`, expected one of `Lines`, `Exact`, `SplitWhitespace`, `Float`, `Checker`
    ");

    // Bad limit.
    assert_cmd_snapshot!(with_suite("type: Batch\ntimelimit: soon").judge("test a --command 'sleep 30'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: abc999-a: cannot read testcases/a.yml: error: line 2 column 12: `soon` is not a time limit, such as `2s 500ms`
     --> <input>:2:12
      |
    1 | type: Batch
    2 | timelimit: soon
      |            ^ `soon` is not a time limit, such as `2s 500ms`
    ");

    // Bad key.
    assert_cmd_snapshot!(with_suite("type: Batch\ncases:\n  - in: ''\n    output: ''").judge("test a --command 'sleep 30'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: abc999-a: cannot read testcases/a.yml: error: line 4 column 5: unknown field `output`, expected one of `name`, `in`, `out`, `timelimit`, `match`
     --> <input>:4:5
      |
    2 | cases:
    3 |   - in: ''
    4 |     output: ''
      |     ^ unknown field `output`, expected one of `name`, `in`, `out`, `timelimit`, `match`
    ");

    // Bad top key.
    assert_cmd_snapshot!(with_suite("type: Batch\nextends: []").judge("test a --command 'sleep 30'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: abc999-a: cannot read testcases/a.yml: error: line 2 column 1: unknown field `extends`, expected one of `type`, `timelimit`, `match`, `cases`, `extend`
     --> <input>:2:1
      |
    1 | type: Batch
    2 | extends: []
      | ^ unknown field `extends`, expected one of `type`, `timelimit`, `match`, `cases`, `extend`
    ");

    // Bad extension key.
    assert_cmd_snapshot!(with_suite("type: Batch\nextend:\n  - type: Text\n    paht: a").judge("test a --command 'sleep 30'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: abc999-a: cannot read testcases/a.yml: error: line 4 column 5: unknown field `paht`, expected one of `type`, `problem`, `path`, `in`, `out`, `timelimit`, `match`
     --> <input>:4:5
      |
    2 | extend:
    3 |   - type: Text
    4 |     paht: a
      |     ^ unknown field `paht`, expected one of `type`, `problem`, `path`, `in`, `out`, `timelimit`, `match`
    ");

    // Repeated key.
    assert_cmd_snapshot!(with_suite("type: Batch\ntype: Batch").judge("test a --command 'sleep 30'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: abc999-a: cannot read testcases/a.yml: error: line 2 column 1: duplicate mapping key `type` is not allowed here
     --> <input>:2:1
      |
    1 | type: Batch
    2 | type: Batch
      | ^ duplicate mapping key `type` is not allowed here
    ");

    // Bad yaml.
    assert_cmd_snapshot!(with_suite("type: Batch\ncases: [\n  }").judge("test a --command 'sleep 30'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: abc999-a: cannot read testcases/a.yml: error: line 2 column 8: mismatched bracket '[' closed by '}'
     --> <input>:2:8
      |
    1 | type: Batch
    2 | cases: [
      |        ^ mismatched bracket '[' closed by '}'
    3 |   }
      |
    ");
}

#[test]
fn a_linked_folder_that_has_moved_fails() {
    let sandbox = example();
    std::os::unix::fs::symlink("moved", sandbox.root.join("testcases/b")).unwrap();
    assert_cmd_snapshot!(sandbox.judge("test b --command 'echo 3.3333333'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    abc999-b
      AC  sample1 [time] [memory]
      --  testcases/b cannot read testcases/b: it is a link that leads nowhere; mend or delete it
    1 passed, 1 failed

    ----- stderr -----
    ");
}
