//! `judge run`, short names, and the settings that common problems need.

use crate::sandbox::{Run, SUM, Sandbox};
use insta::assert_snapshot;
use insta_cmd::assert_cmd_snapshot;
use rstest::rstest;

const MAIN: &str = "crates/boj-1/src/main.rs";

#[test]
fn run_passes_both_streams_through() {
    let sandbox = Sandbox::sum("");
    sandbox.write(
        MAIN,
        SUM.replace("println!(\"{}\"", "eprint!(\"\\x1b[1mhi\\n\"); print!(\"{}\\r\"")
            .replace("i64", "u8"),
    );
    sandbox.write("input", "200 100");
    for (arguments, printed) in
        [("", "9\r"), ("-", "9\r"), ("small", "3\r"), ("1 input", "44\r"), ("--bundled", "9\r")]
    {
        let reply = sandbox.judge_with_input(&format!("run {arguments}"), "4 5").reply();
        assert_snapshot!(reply);
        assert_eq!(reply.stdout, printed);
    }
    assert_cmd_snapshot!(sandbox.judge("run input --debug"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    ␛[1mhi

    thread 'main' panicked at [std]:
    attempt to add with overflow
    note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
    [time], [memory]; ended with exit status: 101
    the last line of your own code: crates/boj-1/src/main.rs:4:102
    ");
    assert_cmd_snapshot!(sandbox.judge("run boj-1 smal"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: no case or file is named `smal`; did you mean `small`?
    ");
}

#[rstest]
#[case("2750")]
#[case("750")]
#[case("1")]
#[case("2050B")]
#[case("crates/boj-11")]
#[case("judge-data/boj-11/")]
#[case("abc300_b")]
#[case("b")]
#[case("a")]
#[case("z")]
fn a_problem_is_named_by_its_folder_or_an_ending(#[case] word: &str) {
    let sandbox = Sandbox::sum("");
    for name in ["boj-11", "boj-2750", "codeforces-2050b", "abc300-a", "abc300-b", "abc301-a"] {
        sandbox.problem(name, "", SUM);
    }
    assert_cmd_snapshot!(sandbox.judge(&format!("test {word} --command 'echo 3'")));
}

#[test]
fn verbose_shows_what_a_passing_case_printed() {
    let test = "test --command \"sh -c 'echo 3; echo thinking >&2'\"";
    let sandbox = Sandbox::sum("");
    assert_cmd_snapshot!(sandbox.judge(test), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge(&format!("{test} -v")), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
          input:
            1 2
          output:
            3
          standard error:
            thinking
    1 passed, 0 failed

    ----- stderr -----
    ");
}

#[test]
fn letter_case_is_suggested_and_can_be_forgiven() {
    let sandbox = Sandbox::sum("");
    sandbox.write("judge-data/boj-1/small.out", "Yes\n");
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo YES'"), @r#"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          line 1 differs
          expected: Yes
          found:    YES
          only the letter case differs; if the statement allows that, pass `--compare any-case`, or set `compare = "any-case"` after `// judge:` in the source, under [package.metadata.judge] or in judge.toml
          input:
            1 2
          expected output:
          > Yes
          output:
          > YES
    0 passed, 1 failed

    ----- stderr -----
    "#);
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo YES' --compare any-case"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test --compare case"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: invalid value 'case' for '--compare <HOW>': choose from lines, any-case, tokens, exact and none, or give a tolerance such as 1e-6

    For more information, try '--help'.
    ");
}

#[rstest]
#[case::right("cut -c3 in.txt | tr 2 3 >out.txt")]
#[case::fresh_folder("[ -e out.txt ] || echo 3 >out.txt")]
#[case::standard_output("echo 3")]
#[case::standard_input("wc -c >out.txt")]
#[case::flood("exec yes >out.txt")]
fn a_problem_can_use_files(#[case] script: &str) {
    let sandbox =
        Sandbox::sum("input-file = 'in.txt'\noutput-file = 'out.txt'\noutput-limit-mb = 1");
    sandbox.write("judge-data/boj-1/twin.in", "1 2\n");
    sandbox.write("judge-data/boj-1/twin.out", "3\n");
    sandbox.write("solution.sh", script);
    assert_cmd_snapshot!(sandbox.judge("test --command 'sh solution.sh'"));
    assert!(!sandbox.has("out.txt"));
}

#[test]
fn files_are_refused_for_cpp_and_outside_the_scratch_folder() {
    assert_cmd_snapshot!(Sandbox::sum("input-file = 'in.txt'").judge("bundle --lang cpp"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: a C++ file cannot use `input-file` or `output-file`, as it has only the standard streams; use `--lang rust`
    ");
    assert_cmd_snapshot!(Sandbox::sum("output-file = '../a'").judge("test"), @r#"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: fix [package.metadata.judge] in [sandbox]/crates/boj-1/Cargo.toml: output-file: "../a" is not a plain file name, such as "input.txt"
    "#);
}

#[test]
fn a_note_on_the_compiler_is_shown_once() {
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
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  rustc [version]  1/1  target/submit/boj-1.rs

    ----- stderr -----
    ");
}

#[test]
fn stress_takes_commands_and_one_size() {
    let sandbox = Sandbox::sum("generator = 'sh generator.sh'");
    sandbox.write("crates/boj-1/generator.sh", "echo $2");
    assert_cmd_snapshot!(sandbox.judge("stress --size 7 --runs 2 --command 'grep 7'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    2 runs end well; no reference checked their answers (seed 1, size 7, the slowest in [time])

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("stress --size 8 --command 'grep 7'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    RE on run 1 with seed 1
          input:
            8
          solution: (nothing)
          ended with exit status: 1
    Saved judge-data/boj-1/stress-1.in.

    ----- stderr -----
    ");
    sandbox.append("crates/boj-1/Cargo.toml", "\nreference = 'cat'");
    assert_cmd_snapshot!(sandbox.judge("stress --runs 3 --command cat"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    3 runs agree with the reference (seed 1, sizes 1 to 20)

    ----- stderr -----
    ");
}

#[test]
fn stress_never_saves_the_starters_answer() {
    let sandbox = Sandbox::empty();
    sandbox.judge("init").succeeds();
    sandbox.judge("new boj-2750").succeeds();
    assert_cmd_snapshot!(sandbox.judge("stress --command 'echo sorted'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: the generator is still the example that `judge new` wrote; print this problem's input in crates/boj-2750/examples/boj-2750-generator.rs, and write a slow but sure solution of this problem in crates/boj-2750/examples/boj-2750-reference.rs
    ");
    assert!(!sandbox.has("target/judge"), "nothing should have been built");
    sandbox.adopt_generator("boj-2750");
    assert_cmd_snapshot!(sandbox.judge("stress --command 'echo sorted'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: the reference is still the example that `judge new` wrote, so nothing is saved; write a slow but sure solution of this problem in crates/boj-2750/examples/boj-2750-reference.rs, or look only for crashes with --size N
    ");
    assert_cmd_snapshot!(sandbox.judge("stress --command 'echo sorted' --size 5 --runs 2"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    2 runs end well; no reference checked their answers (seed 1, size 5, the slowest in [time])

    ----- stderr -----
    ");
    assert_eq!(sandbox.listing("judge-data/boj-2750"), "");
}
