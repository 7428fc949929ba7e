//! Which files and targets are problems, and what they are called.

use crate::tree::{MAIN, Tree};
use judge_problem::EntryPoint;
use judge_problem::find::{Finder, Overrides};

const LINKED: &str = "// https://judge.yosupo.jp/problem/aplusb\nfn main() {}";
const LEETCODE: &str = "impl Solution { pub fn two_sum() {} }";

#[test]
fn modules_helpers_and_build_products_are_no_problems() {
    let tree = Tree::of(&[
        ("2/10.rs", MAIN),
        ("2/9.rs", MAIN),
        ("2/9-generator.rs", MAIN),
        ("10/spell-checker.rs", MAIN),
        ("lib/union_find.rs", "pub struct UnionFind; impl_ops!(UnionFind);"),
        ("2/target/submit/9.rs", MAIN),
        (".history/9.rs", MAIN),
        ("build/CACHEDIR.TAG", ""),
        ("build/a.rs", MAIN),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", tree.root.join("2/loop")).unwrap();
    assert_eq!(tree.names(&[]), ["9", "10", "spell-checker"]);
    assert_eq!(tree.names(&["./2"]), ["9", "10"]);
    assert_eq!(tree.names(&["./2/9-generator.rs", "./2/9.rs", "./lib/union_find.rs"]), ["9"]);
    let refusal = tree.select(&["./2/9-generator.rs"]).err().unwrap();
    assert_eq!(refusal, "2/9-generator.rs is a helper of 2/9.rs, so it is not a solution");
    // Its macro may write `main`.
    assert_eq!(tree.names(&["./lib/union_find.rs"]), ["union_find"]);
}

#[test]
fn problems_of_one_name_are_shown_by_path_and_stored_as_before() {
    let tree =
        Tree::of(&[("x/a.rs", MAIN), ("y/a.rs", MAIN), ("y/1000.rs", MAIN), ("11000.rs", MAIN)]);
    assert_eq!(tree.names(&[]), ["11000", "x/a", "1000", "y/a"]);
    let problem = tree.select(&[]).unwrap().remove(1).problem.unwrap();
    let places = [problem.cases_dir, problem.snapshots_dir, problem.target_dir];
    assert_eq!(
        places.map(|it| tree.shown(it.display())),
        ["x/judge-data/a", "x/judge-data/a/snapshots", "x/target"]
    );
    assert_eq!(problem.file_stem, "a");
    assert_eq!(tree.names(&["1000", "./x/a"]), ["1000", "a"]);
    assert_eq!(
        tree.select(&["a"]).err().unwrap(),
        "`a` could be any of x/a, y/a; type more of the name"
    );
}

#[test]
fn a_broken_package_is_reported_and_hides_nothing() {
    let tree = Tree::of(&[("Cargo.toml", "[workspace]\nmembers = ['gone']"), ("old/7.rs", MAIN)]);
    tree.package("abc001", "abc001", "[workspace]");
    tree.package("abc002", "abc002", "[workspace]\n[dependencies]\nx = 1");
    for contest in ["abc001", "abc002"] {
        tree.write(&format!("{contest}/src/bin/a.rs"), MAIN);
    }
    let found = tree.select(&[]).unwrap();
    let rows: Vec<_> = found.iter().map(|it| (tree.shown(&it.name), it.problem.is_ok())).collect();
    let expected =
        [("Cargo.toml", false), ("abc002/Cargo.toml", false), ("abc001", true), ("7", true)];
    assert_eq!(rows, expected.map(|(name, is_ok)| (name.to_owned(), is_ok)));
    assert_eq!(tree.problem("./old/7.rs").name, "7");
    assert!(
        tree.select(&["./abc002/src/bin/a.rs"])
            .err()
            .unwrap()
            .contains("may belong to abc002/Cargo.toml")
    );
}

#[test]
fn a_problem_with_bad_settings_still_has_its_place() {
    let tree = Tree::of(&[("x/a.rs", "// judge: time-limit: 5\nfn main() {}")]);
    let found = tree.select(&[]).unwrap().remove(0);
    assert!(found.problem.is_err());
    assert_eq!((found.root, found.target_dir), (tree.root.join("x"), tree.root.join("x/target")));
}

#[test]
fn a_package_keeps_its_modules_and_fixtures_to_itself() {
    let tree = Tree::of(&[
        ("src/main.rs", MAIN),
        ("src/day1.rs", "pub fn main() {}"),
        ("src/solved/1000.rs", MAIN),
        ("build.rs", MAIN),
        ("tests/fixtures/a.rs", MAIN),
        ("old/2000.rs", MAIN),
    ]);
    tree.package(".", "ps", "");
    assert_eq!(tree.names(&[]), ["ps", "2000", "1000"]);
    assert_eq!(tree.finder().select_one(None, &Overrides::default()).unwrap().name, "ps");
    let below = Finder::in_folder(&tree.root.join("old")).select_one(None, &Overrides::default());
    assert_eq!(below.unwrap().name, "2000");
}

#[test]
fn a_workspace_with_settings_says_which_packages_are_problems() {
    let tree = Tree::of(&[
        ("Cargo.toml", "[workspace]\nmembers = ['crates/*']"),
        ("crates/boj-1/src/main.rs", MAIN),
        ("crates/boj-1/brute.rs", MAIN),
        ("crates/boj-1/examples/slow.rs", LINKED),
        ("crates/tool/src/main.rs", MAIN),
        ("submitted/boj-1.rs", MAIN),
        ("old/7.rs", MAIN),
    ]);
    tree.package("crates/boj-1", "boj-1", "[package.metadata.judge]\njudge = 'boj'");
    tree.package("crates/tool", "tool", "");
    let found = tree.select(&[]).unwrap();
    let needs: Vec<_> =
        found.iter().map(|it| (&*it.name, it.problem.as_ref().unwrap().needs_cases)).collect();
    assert_eq!(needs, [("boj-1", true), ("7", false)]);
    assert!(tree.problem("7").needs_cases);
}

#[test]
fn only_the_examples_that_solve_a_problem_are_problems() {
    let tree = Tree::of(&[
        ("src/lib.rs", ""),
        ("examples/sum.rs", LINKED),
        ("examples/sum-checker.rs", LINKED),
        (
            "examples/other.rs",
            "// competitive-verifier: PROBLEM https://example.org/1\nfn main() {}",
        ),
        ("examples/listed.rs", MAIN),
        ("examples/usage.rs", "// https://docs.rs/kit/latest\nfn main() {}"),
    ]);
    let tables = "[package.metadata.judge]\n[package.metadata.cargo-compete.example]\n\
        listed = { problem = 'https://atcoder.jp/contests/abc001/tasks/abc001_a' }";
    tree.package(".", "kit", tables);
    assert_eq!(
        tree.list(),
        [
            "kit-listed atcoder (cargo-compete) []",
            "kit-other default (-) []",
            "kit-sum library-checker (link) []"
        ]
    );
    let sum = tree.problem("sum");
    assert_eq!((sum.sources.entry_point, sum.examples.len()), (EntryPoint::Example, 1));
    assert_eq!(tree.problem("./examples/usage.rs").sources.entry_point, EntryPoint::Example);

    tree.samples(&["examples/judge-data/sum/old"]);
    assert_eq!(tree.problem("sum").cases().unwrap().cases[0].name, "old");
}

#[test]
fn leetcode_solutions_get_one_line() {
    let tree = Tree::of(&[("1.rs", LEETCODE), ("2.rs", LEETCODE)]);
    let line = "1.rs and 1 more are LeetCode solutions (`impl Solution`, no `main`), and that kind is not supported";
    assert_eq!(tree.select(&[]).err().unwrap(), line);
    assert!(tree.select(&["./1.rs"]).err().unwrap().starts_with("1.rs is a LeetCode solution"));
    tree.write("3.rs", MAIN);
    let finder = tree.finder();
    assert_eq!(finder.select(&[], &Overrides::default()).unwrap().len(), 1);
    assert_eq!(tree.shown(finder.take_notes().concat()), line);
}

#[test]
fn a_loose_file_does_not_take_a_short_name_from_the_workspace() {
    let files = ["src/bin/1000.rs", "src/bin/12000.rs", "old/1000.rs", "old/2000.rs"];
    let tree = Tree::of(&files.map(|file| (file, MAIN)));
    tree.package(".", "ps", "");
    assert_eq!(tree.names(&["1000", "2000"]), ["ps-1000", "2000"]);
}

#[test]
fn a_bundled_copy_in_its_workspace_is_not_a_problem() {
    let files = ["c/src/bin/a.rs", "c/src/bin/b.rs", "c/out/abc1-a.rs", "old/abc1-b.rs"];
    let tree = Tree::of(&files.map(|file| (file, MAIN)));
    tree.package("c", "abc1", "");
    assert_eq!(tree.names(&[]), ["abc1-a", "c/src/bin/b", "old/abc1-b"]);
}
