//! Solutions that are plain `.rs` files.

use crate::sandbox::{Reply, SUM, Sandbox};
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
    sandbox.judge("test").expect(1, "as in `judge test '1002 - 터렛.rs'`");
    sandbox.judge_with_input(&format!("add {FILE} more"), "4 5\n---\n9\n").expect(0, FILE);
    sandbox.judge(&format!("accept {FILE}")).expect(0, "2 passed");
    let snapshot = sandbox.read("judge-data/1002 - 터렛/snapshots/more.snap");
    assert!(snapshot.contains("stderr \"[1002 - "), "{snapshot}");
    assert_eq!(sandbox.judge(&format!("test {FILE} --snapshots")).expect(0, "2 passed").stderr, "");
    sandbox
        .judge(&format!("bundle {FILE}"))
        .expect(0, "target/submit/1002 - 터렛.rs")
        .expect(0, "dbg!");
    let listing = "1002 - 터렛.in 1002 - 터렛.out 1002 - 터렛.rs broken.rs judge-data target";
    assert_eq!(sandbox.listing(""), listing);

    sandbox.write("1002 - 터렛.rs", SUM.replace("sum::<i64>()", "product::<i64>()"));
    sandbox.judge(&format!("test {FILE}")).expect(1, "no longer matches 1002 - 터렛.rs");
}

#[rstest]
#[case::link("// <https://www.acmicpc.net/problem/1002>", "", "boj ")]
#[case::block_comment("/* 문제:https://algospot.com/judge/problem/read/A */", "", "algospot ")]
#[case::flag("// https://www.acmicpc.net/problem/1002", "--judge codeforces", "codeforces ")]
#[case::blog("// https://codeforces.com/blog/entry/1", "", "default ")]
#[case::string("const _: &str = \"https://www.acmicpc.net/problem/1\";", "", "default ")]
fn the_judge_comes_from_the_flag_or_a_link(
    #[case] top: &str,
    #[case] flag: &str,
    #[case] judge: &str,
) {
    let bundled =
        folder_with(&format!("{top}\n{SUM}")).judge(&format!("bundle {FILE} --no-verify {flag}"));
    bundled.expect(0, &format!("터렛  {judge}"));
}

#[test]
fn a_file_has_the_crates_of_its_judge_that_it_names() {
    let sandbox = folder_with(
        "// https://atcoder.jp/contests/abc1/tasks/abc1_a
        fn main() { println!(\"{}\", maplit::btreeset! {1, 2, 3}.len()) }",
    );
    sandbox.judge(&format!("test {FILE}")).expect(0, "AC ");
    sandbox.judge(&format!("test {FILE} --judge boj")).expect(1, "--edition and --judge");
}

#[test]
fn another_edition_can_be_named() {
    let sandbox = folder_with("fn main() { let async = 3; println!(\"{}\", async) }");
    sandbox.judge(&format!("test {FILE}")).expect(1, "built in edition 2021");
    sandbox.judge(&format!("test {FILE} --edition 2015")).expect(0, "AC ");
}

#[test]
fn a_packages_binary_selects_its_problem_and_any_other_file_is_loose() {
    let sandbox = Sandbox::sum("");
    sandbox
        .judge("test crates/boj-1/src/main.rs --command 'echo 3'")
        .expect(0, "boj-1\n  AC  small");
    sandbox.write("old/7.rs", SUM);
    sandbox.write("old/judge-data/7/a.in", "1 2");
    sandbox.write("old/judge-data/7/a.out", "3");
    sandbox.judge("test old/7.rs --command 'echo 3'").expect(0, "7\n  AC  a");
    sandbox.judge("test absent.rs").expect(2, "there is no file absent.rs");
    let mut elsewhere = sandbox.command("test ../crates/boj-1/src/main.rs --command 'echo 3'");
    Reply::of(elsewhere.current_dir(sandbox.root.join("old"))).expect(0, "small");
}

#[test]
fn stress_takes_helpers_beside_the_file() {
    let sandbox = folder_with(SUM);
    let stress = format!("stress {FILE} --runs 2 --command 'echo 3' --reference 'echo 3'");
    sandbox.judge(&stress).expect(1, "write 1002 - 터렛-generator.rs");
    sandbox.write("1002 - 터렛-generator.rs", "fn main() { println!(\"1 2\") }");
    sandbox.judge(&stress).expect(0, "2 runs agree");
}

#[test]
fn comments_hold_a_files_settings() {
    let test = |top: &str| {
        folder_with(&format!("{top}\n{SUM}")).judge(&format!("test {FILE} --command 'echo 3.001'"))
    };
    test("// judge: BOJ, where a = 1").expect(1, "WA ");
    test("// judge: compare = 1e-2\r\n//! judge: edition = 2018").expect(0, "AC ");
    test("// judge: compar = 1e-2").expect(1, "unknown field `compar`");
    test("// judge: judge = 'programmers'").expect(1, "`judge new programmers-ID`");
}

#[test]
fn cases_beside_a_file_that_nobody_runs_are_named() {
    let sandbox = folder_with(SUM);
    for file in
        ["b.rs", "b.in", "b.out", "b2.in", "b2.out", "input.txt", "output.txt", "scratch.in"]
    {
        sandbox.write(file, "");
    }
    sandbox.judge(&format!("test {FILE} --command 'echo 3'")).expect(0, "not run: input.txt; move");
    sandbox.judge("test b.rs --command true").expect(0, "not run: b2.in, input.txt; move");
}

#[test]
fn a_local_input_file_never_takes_the_place_of_a_case() {
    let local_first = r#"std::fs::read_to_string("input.txt").or_else(|_| std::io::read_to_string(std::io::stdin()))"#;
    let sandbox =
        folder_with(&SUM.replace("std::io::read_to_string(std::io::stdin())", local_first));
    sandbox.write("input.txt", "40 2");
    sandbox.judge(&format!("test {FILE}")).expect(0, "AC ");
    sandbox.judge(&format!("bundle {FILE}")).expect(0, "1/1");
    assert_eq!(sandbox.judge(&format!("run {FILE} '1002 - 터렛'")).stdout, "3\n");
    // With no input named, it is the user's own run.
    assert_eq!(sandbox.judge(&format!("run {FILE}")).stdout, "42\n");
}

#[test]
fn a_case_beside_a_packages_binary_is_run() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[package]\nname = 'ps'\nedition = '2021'");
    sandbox.write("src/bin/1000.rs", SUM);
    sandbox.write("src/bin/1000.in", "1 2");
    sandbox.write("src/bin/1000.out", "4");
    sandbox.judge("test src/bin/1000.rs").expect(1, "WA  1000");
}

#[test]
fn two_files_of_one_name_are_not_bundled_into_one_folder() {
    let sandbox = Sandbox::empty();
    ["x/a.rs", "y/a.rs"].into_iter().for_each(|file| sandbox.write(file, SUM));
    sandbox.judge("bundle x/a.rs y/a.rs --out-dir out").expect(2, "two problems are named a");
    assert!(!sandbox.has("out"));
    sandbox.judge("bundle x/a.rs x/a.rs --out-dir out").expect(0, "out/a.rs");
}
