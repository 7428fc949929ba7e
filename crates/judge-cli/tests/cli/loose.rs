//! Solutions that are plain `.rs` files.

use crate::sandbox::{SUM, Sandbox};
use insta_cmd::assert_cmd_snapshot;
use rstest::rstest;

const FILE: &str = "'1002 - 터렛.rs'";

fn folder_with(solution: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("1002 - 터렛.rs", solution);
    sandbox.write("1002 - 터렛.in", "1 2\n");
    sandbox.write("1002 - 터렛.out", "3\n");
    sandbox
}

#[test]
fn a_file_is_tested_locked_and_bundled_with_nothing_else_made() {
    let sandbox = folder_with(&SUM.replace("let text", "dbg!(); let text"));
    sandbox.write("broken.rs", "fn main( {");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    1002 - 터렛
      AC  1002 - 터렛 [time] [memory]
    1 passed, 0 failed
    2 problems: 1 passed, 0 failed, 1 without cases

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge_with_input(&format!("add {FILE} more"), "4 5\n---\n9\n"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Saved judge-data/1002 - 터렛/more.in and judge-data/1002 - 터렛/more.out.
    Run it:              judge test '1002 - 터렛.rs'
    Record its snapshot: judge accept '1002 - 터렛.rs'

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge(&format!("accept {FILE}")), @"
    success: true
    exit_code: 0
    ----- stdout -----
    1002 - 터렛
      AC  1002 - 터렛 [time] [memory]
      AC  more [time] [memory]
    2 passed, 0 failed
    Wrote judge-data/1002 - 터렛/snapshots/1002 - 터렛.snap
    Wrote judge-data/1002 - 터렛/snapshots/more.snap

    ----- stderr -----
    ");
    let snapshot = sandbox.read("judge-data/1002 - 터렛/snapshots/more.snap");
    assert!(snapshot.contains("stderr \"[1002 - "), "{snapshot}");
    assert_cmd_snapshot!(sandbox.judge(&format!("test {FILE} --snapshots")), @"
    success: true
    exit_code: 0
    ----- stdout -----
    1002 - 터렛
      AC  1002 - 터렛 [time] [memory]
      AC  more [time] [memory]
    2 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge(&format!("bundle {FILE}")), @r#"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    1002 - 터렛  default  Rust 2021  [bytes]  rustc [version]  2/2  target/submit/1002 - 터렛.rs

    ----- stderr -----
    warning: 1002 - 터렛: 1002 - 터렛.rs:3: `dbg!` also prints on the judge, where that costs time; remove it, or put it under `#[cfg(debug_assertions)]`
    note: no judge was found for 1002 - 터렛, so no judge's compiler or limits were applied; put the problem's link in a comment, or a line such as `judge = "boj"` in judge.toml
    "#);
    let listing = "1002 - 터렛.in 1002 - 터렛.out 1002 - 터렛.rs broken.rs judge-data target";
    assert_eq!(sandbox.listing(""), listing);

    sandbox.write("1002 - 터렛.rs", SUM.replace("sum::<i64>()", "product::<i64>()"));
    assert_cmd_snapshot!(sandbox.judge(&format!("test {FILE}")), @"
    success: false
    exit_code: 1
    ----- stdout -----
    1002 - 터렛
      WA  1002 - 터렛 [time] [memory]
          line 1 differs
          expected: 3
          found:    2
          input:
            1 2
          expected output:
          > 3
          output:
          > 2
      WA  more [time] [memory]
          line 1 differs
          expected: 9
          found:    20
          input:
            4 5
          expected output:
          > 9
          output:
          > 20
    0 passed, 2 failed

    ----- stderr -----
    note: target/submit/1002 - 터렛.rs no longer matches 1002 - 터렛.rs, and is removed
    ");
}

#[rstest]
#[case::link("// <https://www.acmicpc.net/problem/1002>", "")]
#[case::block_comment("/* 문제:https://algospot.com/judge/problem/read/A */", "")]
#[case::flag("// https://www.acmicpc.net/problem/1002", "--judge codeforces")]
#[case::blog("// https://codeforces.com/blog/entry/1", "")]
#[case::string("const _: &str = \"https://www.acmicpc.net/problem/1\";", "")]
fn the_judge_comes_from_the_flag_or_a_link(#[case] top: &str, #[case] flag: &str) {
    let sandbox = folder_with(&format!("{top}\n{SUM}"));
    assert_cmd_snapshot!(sandbox.judge(&format!("bundle {FILE} --no-verify {flag}")));
}

#[test]
fn a_file_has_the_crates_of_its_judge_that_it_names() {
    let sandbox = folder_with(
        "// https://atcoder.jp/contests/abc1/tasks/abc1_a
        fn main() { println!(\"{}\", maplit::btreeset! {1, 2, 3}.len()) }",
    );
    assert_cmd_snapshot!(sandbox.judge(&format!("test {FILE}")), @"
    success: true
    exit_code: 0
    ----- stdout -----
    1002 - 터렛
      AC  1002 - 터렛 [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge(&format!("test {FILE} --judge boj")), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: [diagnostic]
     --> 1002 - 터렛.rs:2
    error: 1002 - 터렛 does not build; fix the errors above. It was built in edition 2021, with the crates of the judge `boj`; --edition and --judge choose others. Any other crate needs a package, which `judge new` makes
    ");
}

#[test]
fn another_edition_can_be_named() {
    let sandbox = folder_with("fn main() { let async = 3; println!(\"{}\", async) }");
    assert_cmd_snapshot!(sandbox.judge(&format!("test {FILE}")), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: [diagnostic]
     --> 1002 - 터렛.rs:1
    error: [diagnostic]
     --> 1002 - 터렛.rs:1
    error: 1002 - 터렛 does not build; fix the errors above. It was built in edition 2021, with the crates of the judge `default`; --edition and --judge choose others. Any other crate needs a package, which `judge new` makes
    ");
    assert_cmd_snapshot!(sandbox.judge(&format!("test {FILE} --edition 2015")), @"
    success: true
    exit_code: 0
    ----- stdout -----
    1002 - 터렛
      AC  1002 - 터렛 [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
}

#[test]
fn a_packages_binary_selects_its_problem_and_any_other_file_is_loose() {
    let sandbox = Sandbox::sum("");
    assert_cmd_snapshot!(sandbox.judge("test crates/boj-1/src/main.rs --command 'echo 3'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    sandbox.write("old/7.rs", SUM);
    sandbox.write("old/judge-data/7/a.in", "1 2");
    sandbox.write("old/judge-data/7/a.out", "3");
    assert_cmd_snapshot!(sandbox.judge("test old/7.rs --command 'echo 3'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    7
      AC  a [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test absent.rs"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: there is no file absent.rs
    ");
    let mut elsewhere = sandbox.judge("test ../crates/boj-1/src/main.rs --command 'echo 3'");
    assert_cmd_snapshot!(elsewhere.current_dir(sandbox.root.join("old")), @"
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
fn stress_takes_helpers_beside_the_file() {
    let sandbox = folder_with(SUM);
    let stress = format!("stress {FILE} --runs 2 --command 'echo 3' --reference 'echo 3'");
    assert_cmd_snapshot!(sandbox.judge(&stress), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: 1002 - 터렛 has no `generator` program; write 1002 - 터렛-generator.rs, or pass --generator CMD
    ");
    sandbox.write("1002 - 터렛-generator.rs", "fn main() { println!(\"1 2\") }");
    assert_cmd_snapshot!(sandbox.judge(&stress), @"
    success: true
    exit_code: 0
    ----- stdout -----
    2 runs agree with the reference (seed 1, sizes 1 to 20)

    ----- stderr -----
    ");
}

#[test]
fn comments_hold_a_files_settings() {
    let sandbox = folder_with(SUM);
    let test = |top: &str| {
        sandbox.write("1002 - 터렛.rs", format!("{top}\n{SUM}"));
        sandbox.judge(&format!("test {FILE} --command 'echo 3.001'"))
    };
    assert_cmd_snapshot!(test("// judge: BOJ, where a = 1"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: 1002 - 터렛: fix the `// judge:` comments in 1002 - 터렛.rs: cannot read `judge: BOJ, where a = 1`: write `// judge: KEY = VALUE`, or a judge's name as in `// judge: boj`
    ");
    assert_cmd_snapshot!(test("// judge: compare = 1e-2\r\n//! judge: edition = 2018"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    1002 - 터렛
      AC  1002 - 터렛 [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(test("// judge: compar = 1e-2"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: 1002 - 터렛: fix the `// judge:` comments in 1002 - 터렛.rs: compar: unknown field `compar`, expected one of `judge`, `url`, `time-limit-ms`, `memory-limit-mb`, `stack-limit-mb`, `output-limit-mb`, `compare`, `snapshot`, `cases`, `edition`, `raw-input`, `input-file`, `output-file`, `checker`, `interactor`, `generator`, `reference`, `stress-size`, `bench-sizes`, `features`, `no-default-features`, `grader`, `lengths`
    ");
    assert_cmd_snapshot!(test("// judge: judge = 'programmers'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: 1002 - 터렛: programmers calls your function, and such a problem is a package; run `judge init` in an empty folder, then `judge new programmers-ID`, and move this code to its src/lib.rs
    ");
}

#[test]
fn cases_beside_a_file_that_nobody_runs_are_named() {
    let sandbox = folder_with(SUM);
    sandbox.write("b.rs", SUM);
    for file in ["b.in", "b.out", "b2.in", "b2.out", "input.txt", "output.txt", "scratch.in"] {
        sandbox.write(file, "");
    }
    assert_cmd_snapshot!(sandbox.judge(&format!("test {FILE} --command 'echo 3'")), @"
    success: true
    exit_code: 0
    ----- stdout -----
    1002 - 터렛
      AC  1002 - 터렛 [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    note: 1002 - 터렛: not run: input.txt; move such cases into judge-data/1002 - 터렛/ if they are this problem's
    ");
    assert_cmd_snapshot!(sandbox.judge("test b.rs --command true"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    b
      AC  b [time] [memory]
      AC  b2 [time] [memory]
    2 passed, 0 failed

    ----- stderr -----
    note: b: not run: input.txt; move such cases into judge-data/b/ if they are this problem's
    ");
}

#[test]
fn a_local_input_file_never_takes_the_place_of_a_case() {
    let local_first = r#"std::fs::read_to_string("input.txt").or_else(|_| std::io::read_to_string(std::io::stdin()))"#;
    let sandbox =
        folder_with(&SUM.replace("std::io::read_to_string(std::io::stdin())", local_first));
    sandbox.write("input.txt", "40 2");
    assert_cmd_snapshot!(sandbox.judge(&format!("test {FILE}")), @"
    success: true
    exit_code: 0
    ----- stdout -----
    1002 - 터렛
      AC  1002 - 터렛 [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge(&format!("bundle {FILE}")), @r#"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    1002 - 터렛  default  Rust 2021  [bytes]  rustc [version]  1/1  target/submit/1002 - 터렛.rs

    ----- stderr -----
    note: no judge was found for 1002 - 터렛, so no judge's compiler or limits were applied; put the problem's link in a comment, or a line such as `judge = "boj"` in judge.toml
    "#);
    assert_cmd_snapshot!(sandbox.judge(&format!("run {FILE} '1002 - 터렛'")), @"
    success: true
    exit_code: 0
    ----- stdout -----
    3

    ----- stderr -----
    [time], [memory]
    ");
    // With no input named, it is the user's own run.
    assert_cmd_snapshot!(sandbox.judge(&format!("run {FILE}")), @"
    success: true
    exit_code: 0
    ----- stdout -----
    42

    ----- stderr -----
    [time], [memory]
    ");
}

#[test]
fn a_case_beside_a_packages_binary_is_run() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[package]\nname = 'ps'\nedition = '2021'");
    sandbox.write("src/bin/1000.rs", SUM);
    sandbox.write("src/bin/1000.in", "1 2");
    sandbox.write("src/bin/1000.out", "4");
    assert_cmd_snapshot!(sandbox.judge("test src/bin/1000.rs"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    ps
      WA  1000 [time] [memory]
          line 1 differs
          expected: 4
          found:    3
          input:
            1 2
          expected output:
          > 4
          output:
          > 3
    0 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn two_files_of_one_name_are_not_bundled_into_one_folder() {
    let sandbox = Sandbox::empty();
    ["x/a.rs", "y/a.rs"].into_iter().for_each(|file| sandbox.write(file, SUM));
    assert_cmd_snapshot!(sandbox.judge("bundle x/a.rs y/a.rs --out-dir out"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: two problems are named a; bundle each into an --out-dir of its own
    ");
    assert!(!sandbox.has("out"));
    assert_cmd_snapshot!(sandbox.judge("bundle x/a.rs x/a.rs --out-dir out"), @r#"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    a  default  Rust 2021  [bytes]  rustc [version]  none  out/a.rs

    ----- stderr -----
    note: no judge was found for a, so no judge's compiler or limits were applied; put the problem's link in a comment, or a line such as `judge = "boj"` in judge.toml
    "#);
}
