//! `judge test`: what it finds, and how it says so.

use crate::sandbox::{SUM, Sandbox};
use insta::allow_duplicates;
use insta_cmd::assert_cmd_snapshot;

#[test]
fn every_case_gets_a_line_and_failures_get_a_reason() {
    let sandbox = Sandbox::sum("");
    sandbox.write("judge-data/boj-1/windows.in", "2 2\r\n");
    sandbox.write("judge-data/boj-1/windows.ans", "\u{feff}4 \r\n");
    sandbox.write("judge-data/boj-1/wrong.in", "5 5\n");
    sandbox.write("judge-data/boj-1/wrong.out", "1 0\n");
    sandbox.write("judge-data/boj-1/wrong-long.in", "1\n".repeat(50));
    sandbox.write("judge-data/boj-1/wrong-long.out", "50\n1\n");
    sandbox.write("judge-data/boj-1/no-answer.in", "1\n");
    sandbox.write("judge-data/boj-1/utf16.in", "1\n");
    sandbox.write("judge-data/boj-1/utf16.out", b"\xff\xfe1\0");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      --  no-answer [time] [memory]
          the answer file is missing; add one, or lock this output with `judge accept boj-1 --case no-answer`
          input:
            1
          output:
            1
      AC  small [time] [memory]
      AC  utf16 [time] [memory]
      AC  windows [time] [memory]
      WA  wrong [time] [memory]
          line 1 differs
          expected: 1·0
          found:    10
          input:
            5 5
          expected output:
          > 1 0
          output:
          > 10
      WA  wrong-long [time] [memory]
          line 2 differs
          expected: 1
          found:    (the end of the output)
          input: judge-data/boj-1/wrong-long.in
          expected output:
            50
          > 1
          output:
            50
    3 passed, 3 failed

    ----- stderr -----
    ");
}

#[test]
fn a_program_gets_its_verdict() {
    // Noise on stderr.
    assert_cmd_snapshot!(Sandbox::sum("").judge("test --time-limit 60000 --command \"sh -c 'echo debug >&2; echo 3'\""), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");

    // Flood on stderr.
    assert_cmd_snapshot!(Sandbox::sum("").judge("test --time-limit 60000 --command \"sh -c 'head -c 100000000 /dev/zero >&2; echo 3'\""), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");

    // Wrong.
    assert_cmd_snapshot!(Sandbox::sum("").judge("test --time-limit 60000 --command \"sh -c 'echo why >&2; echo 4'\""), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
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
          standard error:
            why
    0 passed, 1 failed

    ----- stderr -----
    ");

    // Right but fails.
    assert_cmd_snapshot!(Sandbox::sum("").judge("test --time-limit 60000 --command \"sh -c 'echo 3; exit 7'\""), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      RE  small [time] [memory]
          ended with exit status: 7
          input:
            1 2
          expected output:
            3
          output:
            3
    0 passed, 1 failed

    ----- stderr -----
    ");

    // Crash.
    assert_cmd_snapshot!(Sandbox::sum("").judge("test --time-limit 60000 --command \"sh -c 'kill -SEGV $$'\""), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      RE  small [time] [memory]
          ended with signal: 11 (SIGSEGV)
          the stack may have overflowed; it is 256 MB, unless a thread has its own `stack_size`. If the judge gives more, set `stack-limit-mb`, or pass --stack-limit
          input:
            1 2
          expected output:
          > 3
          output: (nothing)
    0 passed, 1 failed

    ----- stderr -----
    ");

    // Flood.
    assert_cmd_snapshot!(Sandbox::sum("").judge("test --time-limit 60000 --command \"sh -c 'yes'\""), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      OLE small [time] [memory]
          printed more than 64 MB (`output-limit-mb`, or --output-limit)
          input:
            1 2
    0 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn limits_come_from_the_problem_unless_flags_say_otherwise() {
    let sandbox = Sandbox::sum("time-limit-ms = 50\nmemory-limit-mb = 30");
    assert_cmd_snapshot!(sandbox.judge("test --command 'sleep 600'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      TLE small [time] [memory]
          ran longer than 50 ms
          input:
            1 2
          expected output:
          > 3
          output: (nothing)
    0 passed, 1 failed

    ----- stderr -----
    ");
    let greedy = "fn main() { println!(\"{}\", std::hint::black_box(vec![3_u8; 60 << 20])[9]) }";
    sandbox.write("crates/boj-1/src/main.rs", greedy);
    assert_cmd_snapshot!(sandbox.judge("test --time-limit 60000"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      MLE small [time] [memory]
          used more than 30 MB, which counts the stack of a deep or endless recursion
          input:
            1 2
          expected output:
          > 3
          output: (nothing)
    0 passed, 1 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test --time-limit 60000 --memory-limit 100"), @"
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
fn the_stack_is_as_large_as_the_problem_says() {
    let sandbox = Sandbox::sum("stack-limit-mb = 3");
    sandbox.write("judge-data/boj-1/small.out", "3072\n");
    assert_cmd_snapshot!(sandbox.judge("test --command \"sh -c 'ulimit -s'\""), @"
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
fn a_problem_chooses_its_comparison() {
    assert_cmd_snapshot!(Sandbox::sum("").judge("test --command \"echo ' 3'\""), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          line 1 differs
          expected: 3
          found:    ·3
          input:
            1 2
          expected output:
          > 3
          output:
          >  3
    0 passed, 1 failed

    ----- stderr -----
    ");

    assert_cmd_snapshot!(Sandbox::sum("compare = 'tokens'").judge("test --command \"echo ' 3'\""), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");

    assert_cmd_snapshot!(Sandbox::sum("compare = 'exact'").judge("test --command \"echo '3 '\""), @r"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          line 1 differs
          expected: 3\n
          found:    3·\n
          input:
            1 2
          expected output:
          > 3
          output:
          > 3 
    0 passed, 1 failed

    ----- stderr -----
    ");

    assert_cmd_snapshot!(Sandbox::sum("compare = { tolerance = 1e-3 }").judge("test --command \"echo '3.001'\""), @"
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
fn a_program_and_its_cases_need_no_workspace() {
    let sandbox = Sandbox::empty();
    sandbox.write("cases/1.in", "echo\n");
    sandbox.write("cases/1.ans", "echo\n");
    assert_cmd_snapshot!(sandbox.judge("test --command cat --cases cases"), @"
    success: true
    exit_code: 0
    ----- stdout -----
      AC  1 [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test --command cat --cases nowhere"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: there are no cases in nowhere, which does not exist; name the files NAME.in and NAME.out, or store them with `judge add`
    ");
}

#[test]
fn the_problem_is_the_one_you_stand_in_or_else_all() {
    let sandbox = Sandbox::sum("");
    sandbox.problem("boj-2", "", &SUM.replace("sum::", "product::"));
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed
    boj-2
      WA  small [time] [memory]
          line 1 differs
          expected: 3
          found:    2
          input:
            1 2
          expected output:
          > 3
          output:
          > 2
    0 passed, 1 failed
    2 problems: 1 passed, 1 failed
    failed: boj-2

    ----- stderr -----
    ");
    for folder in ["crates/boj-1/src", "judge-data/boj-1"] {
        allow_duplicates! {
            assert_cmd_snapshot!(sandbox.judge("test").current_dir(sandbox.root.join(folder)), @"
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
    assert_cmd_snapshot!(sandbox.judge("test --manifest-path crates/boj-1/Cargo.toml"), @"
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
fn a_slip_is_explained() {
    assert_cmd_snapshot!(Sandbox::sum("").judge("test bjo-1"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: no problem is named `bjo-1`; did you mean `boj-1`?
    ");

    assert_cmd_snapshot!(Sandbox::sum("").judge("test --case smal"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: no case is named `smal`; did you mean `small`?
    ");

    assert_cmd_snapshot!(Sandbox::sum("").judge("test --minify"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: --lang and --minify describe a submission; add --bundled
    ");

    assert_cmd_snapshot!(Sandbox::sum("").judge("test --time-limit 0"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: invalid value '0' for '--time-limit <MS>': it must be a whole number, and at least 1

    For more information, try '--help'.
    ");

    assert_cmd_snapshot!(Sandbox::sum("").judge("test --command 'a | b'"), @r#"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: invalid value 'a | b' for '--command <CMD>': `|` needs a shell; write it as "sh -c '...'"

    For more information, try '--help'.
    "#);

    assert_cmd_snapshot!(Sandbox::sum("").judge("test --command ./absent"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1

    ----- stderr -----
    error: boj-1: cannot run `./absent`; check its name and permissions, and put an interpreter such as `python3` before a script: No such file or directory (os error 2)
    ");
}

#[test]
fn a_mistyped_setting_stops_only_its_problem() {
    let sandbox = Sandbox::sum("time-limit = 5");
    sandbox.problem("boj-2", "", SUM);
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-2
      AC  small [time] [memory]
    1 passed, 0 failed
    2 problems: 1 passed, 1 failed
    failed: boj-1

    ----- stderr -----
    error: boj-1: fix [package.metadata.judge] in [sandbox]/crates/boj-1/Cargo.toml: time-limit: unknown field `time-limit`, expected one of `judge`, `url`, `time-limit-ms`, `memory-limit-mb`, `stack-limit-mb`, `output-limit-mb`, `compare`, `snapshot`, `cases`, `edition`, `raw-input`, `input-file`, `output-file`, `checker`, `interactor`, `generator`, `reference`, `stress-size`, `bench-sizes`, `features`, `no-default-features`, `grader`, `lengths`
    ");
}

#[test]
fn colour_yields_to_no_color() {
    let sandbox = Sandbox::sum("");
    let mut command = sandbox.judge("test --command 'echo 3'");
    command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
    assert_cmd_snapshot!(command, @"
    success: true
    exit_code: 0
    ----- stdout -----
    ␛[1mboj-1␛[0m
      ␛[1m␛[32mAC ␛[0m small [time] [memory]
    ␛[1m␛[32m1 passed, 0 failed␛[0m

    ----- stderr -----
    ");
    assert_cmd_snapshot!(command.env("NO_COLOR", "1"), @"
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
fn an_unreadable_case_fails_alone_and_a_stray_file_not_at_all() {
    let sandbox = Sandbox::sum("");
    sandbox.write("judge-data/boj-1/input.txt", "1\n");
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo 3'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    note: boj-1: not run, for lack of an answer: judge-data/boj-1/input.txt; `judge accept boj-1` locks their output
    ");
    sandbox.write("judge-data/boj-1/output.txt", "3\n");
    sandbox.write("judge-data/boj-1/dangling.out", "3\n");
    std::os::unix::fs::symlink("absent", sandbox.root.join("judge-data/boj-1/dangling.in"))
        .unwrap();
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo 3'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      --  dangling cannot read judge-data/boj-1/dangling.in: it is a link that leads nowhere; mend or delete it
      AC  input [time] [memory]
      AC  small [time] [memory]
    2 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn a_setting_speaks_up() {
    assert_cmd_snapshot!(Sandbox::sum("compare = { tolerance = 1e6 }").judge("test --command 'echo 9'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: fix `compare` in crates/boj-1/Cargo.toml: a relative error must be at least 0 and below 1, and 1000000 is not; a millionth is written 1e-6, and an absolute error of 2 is written { absolute = 2 }
    ");

    assert_cmd_snapshot!(Sandbox::sum("").judge("test --command 'echo 3.0000001'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          line 1 differs
          expected: 3
          found:    3.0000001
          if the statement allows an error, pass `--compare 1e-6`, or set `compare = 1e-6` after `// judge:` in the source, under [package.metadata.judge] or in judge.toml
          input:
            1 2
          expected output:
          > 3
          output:
          > 3.0000001
    0 passed, 1 failed

    ----- stderr -----
    ");

    assert_cmd_snapshot!(Sandbox::sum("compare = 1e-6").judge("test --command 'echo 3.0000001'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");

    assert_cmd_snapshot!(Sandbox::sum("output-limit-mb = 1").judge("test --command 'head -c 2000000 /dev/zero'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      OLE small [time] [memory]
          printed more than 1 MB (`output-limit-mb`, or --output-limit)
          input:
            1 2
    0 passed, 1 failed

    ----- stderr -----
    ");

    assert_cmd_snapshot!(Sandbox::sum("checker = 'a | b'").judge("test --command 'true'"), @r#"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: fix `checker` in crates/boj-1/Cargo.toml: `|` needs a shell; write it as "sh -c '...'"
    "#);

    assert_cmd_snapshot!(Sandbox::sum("checker = './absent'").judge("test --command 'true'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1

    ----- stderr -----
    error: boj-1: the checker: cannot run `[sandbox]/crates/boj-1/absent`; check its name and permissions, and put an interpreter such as `python3` before a script: No such file or directory (os error 2)
    ");
}

#[test]
fn a_failure_names_what_an_editor_left_in_the_input() {
    let sandbox = Sandbox::sum("");
    sandbox.write("judge-data/boj-1/small.in", "\u{feff}1\u{a0}2\n");
    assert_cmd_snapshot!(sandbox.judge("test --command false"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      RE  small [time] [memory]
          ended with exit status: 1
          input:
            1 2
          the input has no-break spaces, and is passed as it is
          expected output:
          > 3
          output: (nothing)
    0 passed, 1 failed

    ----- stderr -----
    ");
}
