//! Repositories as people and their tools leave them, used from the root.

use crate::sandbox::{Run, SUM, Sandbox};
use insta_cmd::assert_cmd_snapshot;
use serde_json::json;

const BOJ: &str = "https://acmicpc.net/problem/1000";

fn sample(sandbox: &Sandbox, stem: &str, answer: &str) {
    sandbox.write(&format!("{stem}.in"), "1 2\n");
    sandbox.write(&format!("{stem}.out"), answer);
}

#[test]
fn a_tree_of_many_kinds_is_listed_tested_and_bundled() {
    let sandbox = Sandbox::empty();
    for file in ["boj/1.rs", "boj/1-generator.rs", "boj/2.rs", "cph/main.rs", "oj/main.rs"] {
        sandbox.write(file, SUM);
    }
    sandbox.write("boj/judge.toml", "judge = 'boj'");
    sample(&sandbox, "boj/1_1", "3\n");
    let cph = json!({"url": BOJ, "tests": [{"input": "2 2\n", "output": "4\n"}]});
    sandbox.write("cph/.cph/main.rs_0.prob", cph.to_string());
    sample(&sandbox, "oj/test/sample-1", "3\n");
    sandbox.write("leetcode/1.rs", "impl Solution {}");
    assert_cmd_snapshot!(sandbox.judge("list"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem   judge    from        cases  link
    1         boj      judge.toml  1      -
    2         boj      judge.toml  0      -
    cph/main  boj      CPH         1      https://acmicpc.net/problem/1000
    oj/main   default  -           1      -

    ----- stderr -----
    note: leetcode/1.rs is a LeetCode solution (`impl Solution`, no `main`), and that kind is not supported
    ");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    1
      AC  1_1 [time] [memory]
    1 passed, 0 failed
    cph/main
      AC  cph1 [time] [memory]
    1 passed, 0 failed
    oj/main
      AC  sample-1 [time] [memory]
    1 passed, 0 failed
    4 problems: 3 passed, 0 failed, 1 without cases

    ----- stderr -----
    note: leetcode/1.rs is a LeetCode solution (`impl Solution`, no `main`), and that kind is not supported
    ");
    assert_cmd_snapshot!(sandbox.judge("bundle cph oj"), @r#"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    cph/main  boj  Rust 2021  [bytes] / 524,288  rustc [version]  1/1  cph/target/submit/main.rs
    oj/main  default  Rust 2021  [bytes]  rustc [version]  1/1  oj/target/submit/main.rs

    ----- stderr -----
    note: boj's Rust version is unknown, and may be older than the [version] that checked the file
    note: no judge was found for oj/main, so no judge's compiler or limits were applied; put the problem's link in a comment, or a line such as `judge = "boj"` in judge.toml
    "#);
}

#[test]
fn a_selection_with_no_case_at_all_fails() {
    let sandbox = Sandbox::empty();
    ["a.rs", "b.rs"].into_iter().for_each(|file| sandbox.write(file, SUM));
    sample(&sandbox, "test/sample-1", "3\n");
    assert_cmd_snapshot!(sandbox.judge("test"), @r#"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    note: a: not run: test/sample-1.in; move such cases into judge-data/a/ if they are this problem's
    note: b: not run: test/sample-1.in; move such cases into judge-data/b/ if they are this problem's
    error: none of these 2 problems has a case; add one as in `judge add a.rs sample`, or say where they are with a line such as `cases = "samples/{id}"` in judge.toml
    "#);
}

#[test]
fn bundle_is_checked_on_the_cases_that_are_named() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.rs", format!("// {BOJ}\n{SUM}"));
    sample(&sandbox, "a", "3\n");
    sample(&sandbox, "data/1000/wrong", "4\n");
    assert_cmd_snapshot!(sandbox.judge("bundle --cases data/{id}"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: a: the solution fails a case; fix it first
      WA  wrong [time] [memory]
          line 1 differs
          expected: 4
          found:    3
          input:
            1 2
          expected output:
          > 4
          output:
          > 3
    ");
    assert_cmd_snapshot!(sandbox.judge("bundle --cases absent"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: a: fix --cases: cannot open absent: No such file or directory (os error 2)
    ");
}

#[test]
fn a_broken_judge_toml_withdraws_the_file_that_it_shaped() {
    let sandbox = Sandbox::empty();
    sandbox.write("x/a.rs", SUM);
    sandbox.write("judge.toml", "judge = 'boj'");
    sandbox.judge("bundle --no-verify").succeeds();
    sandbox.write("judge.toml", "judge = 'bojj'");
    assert_cmd_snapshot!(sandbox.judge("bundle --no-verify"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: a: fix judge.toml: no judge is named `bojj`; did you mean `boj`?
    note: x/target/submit/a.rs no longer matches x/../judge.toml, and is removed
    ");
    assert_eq!(sandbox.listing("x/target/submit"), "");
}

#[test]
fn the_files_in_the_out_dir_are_not_bundled_again() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.rs", format!("// {BOJ}\n{SUM}"));
    sandbox.judge("bundle --no-verify --out-dir out").succeeds();
    assert_cmd_snapshot!(sandbox.judge("bundle --no-verify --out-dir out"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    a  boj  Rust 2021  [bytes] / 524,288  not compiled  not run  out/a.rs

    ----- stderr -----
    ");
}

#[test]
fn cases_are_found_by_a_files_name_and_from_its_comment() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[package]\nname = 'ps'\nedition = '2021'\n[workspace]\n");
    sandbox.write("judge.toml", "cases = 'samples/{id}'\n");
    sandbox.write("src/bin/sum.rs", "// https://www.acmicpc.net/problem/1000\nfn main() {}");
    sandbox.write("src/bin/near.rs", "// judge: cases = 'data'\nfn main() {}");
    for case in ["samples/sum/1", "src/bin/data/1", "src/bin/data/2"] {
        sandbox.write(&format!("{case}.in"), "1\n");
        sandbox.write(&format!("{case}.out"), "1\n");
    }
    assert_cmd_snapshot!(sandbox.judge("list"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  from            cases  link
    ps-near  boj    other problems  2      -
    ps-sum   boj    link            1      https://www.acmicpc.net/problem/1000

    ----- stderr -----
    ");
}
