//! Where a problem's judge and settings come from.

use crate::tree::{MAIN, Tree};
use judge_problem::Comparison;
use rstest::rstest;

const CSES: &str = "// https://cses.fi/problemset/task/1068";
const BOJ: &str = "// https://acmicpc.net/problem/1000";

#[test]
fn each_source_of_the_judge_outranks_the_next() {
    let mut tree = Tree::of(&[("src/bin/a/main.rs", MAIN), ("src/bin/b.rs", MAIN)]);
    tree.package(".", "abc001", "");
    let judge = |tree: &Tree| {
        let problem = tree.problem("a");
        format!("{} ({})", problem.judge.name, problem.judge_source.unwrap())
    };
    assert_eq!(judge(&tree), "atcoder (contest's name)");
    for (file, text, expected) in [
        ("src/bin/b.rs", &*format!("{CSES}\n{MAIN}"), "cses (other problems)"),
        ("judge.toml", "judge = 'swea'", "swea (judge.toml)"),
        ("src/bin/a/README.md", "[link](https://qoj.ac/problem/1)", "qoj (README)"),
        ("src/bin/a/main.rs", &format!("{BOJ}\n{MAIN}"), "boj (link)"),
        (
            "src/bin/a/main.rs",
            &format!("{BOJ}\n// judge: Library Checker\n{MAIN}"),
            "library-checker (settings)",
        ),
    ] {
        tree.write(file, text);
        assert_eq!(judge(&tree), expected);
    }
    tree.overrides.judge = Some("kattis".into());
    assert_eq!(judge(&tree), "kattis (--judge)");
}

#[test]
fn neighbours_that_disagree_name_no_judge() {
    let tree = Tree::of(&[
        ("src/bin/a.rs", MAIN),
        ("src/bin/b.rs", &format!("{CSES}\n{MAIN}")),
        ("src/bin/c.rs", &format!("{BOJ}\n{MAIN}")),
    ]);
    tree.package(".", "p", "");
    assert_eq!(tree.list(), ["p-a default (-) []", "p-b cses (link) []", "p-c boj (link) []"]);
}

#[rstest]
#[case("abc300/a.rs", "atcoder")]
#[case("ARC100_B/main.rs", "atcoder")]
#[case("abc300a.rs", "atcoder")]
#[case("abc300/a/main.rs", "atcoder")]
#[case("abc300/a/src/main.rs", "atcoder")]
#[case("abc123/solutions/boj/1000.rs", "default")]
#[case("abc/a.rs", "default")]
#[case("arc1000/search100.rs", "default")]
fn a_contests_name_tells_atcoder(#[case] file: &str, #[case] judge: &str) {
    assert_eq!(Tree::of(&[(file, MAIN)]).problem(&format!("./{file}")).judge.name, judge);
}

#[test]
fn a_link_beside_pasted_library_code_ranks_last() {
    let library =
        "use std::io;\nstruct A;\n/// https://judge.yosupo.jp/problem/unionfind\nstruct B;";
    let tree = Tree::of(&[
        ("a.rs", &format!("{library}\n{BOJ}\n{MAIN}")),
        ("abc001/b.rs", &format!("// Verified: https://judge.yosupo.jp/problem/aplusb\n{MAIN}")),
        ("c.rs", &format!("{library}\n{MAIN}")),
    ]);
    assert_eq!(
        tree.list(),
        ["a boj (link) []", "c library-checker (link) []", "b atcoder (contest's name) []"]
    );
}

#[test]
fn links_to_two_judges_are_refused_unless_one_is_confirmed() {
    let tree = Tree::of(&[("a.rs", &format!("{CSES}\n{BOJ}\n{MAIN}"))]);
    assert!(tree.list()[0].contains("a.rs links to problems of both cses and boj"));
    tree.write("judge.toml", "judge = 'boj'");
    assert_eq!(tree.problem("a").settings.url.unwrap(), "https://acmicpc.net/problem/1000");
}

#[test]
fn the_nearest_judge_toml_wins_key_by_key() {
    let tree = Tree::of(&[
        (
            "judge.toml",
            "\u{feff}judge = 'club'\r\ntime-limit-ms = 500\r\nchecker = 'sh c.sh'\r\n[club]\r\nsource-limit = 9",
        ),
        ("x/judge.toml", "time-limit-ms = 700\nedition = 2018\n[club.rust]\nversion = '1.70'"),
        ("x/a.rs", MAIN),
        ("x/b.rs", "// judge: time-limit-ms = 900\nfn main() {}"),
        ("x/b-checker.rs", MAIN),
    ]);
    let [a, b] = ["a", "b"].map(|name| tree.problem(name));
    assert_eq!([&a, &b].map(|it| it.limits().time.as_millis()), [700, 900]);
    assert_eq!((a.judge.source_limit, &*a.sources.edition), (Some(9), "2018"));
    assert_eq!(a.judge.table(".cpp"), "[club.cpp] in judge.toml");
    assert_eq!((a.folder_of_setting("checker"), b.settings.checker), (&*tree.root, None));
}

#[rstest]
#[case("judge = boj", "fix judge.toml: TOML parse error at line 1")]
#[case("judge = 'bojj'", "fix judge.toml: no judge is named `bojj`; did you mean `boj`?")]
#[case("time-limit = 5", "fix judge.toml: time-limit: unknown field")]
#[case(
    "[boj]\nsource-limt = 1",
    "fix judge.toml: in the table of `boj`: source-limt: unknown field"
)]
#[case("compare = 6", "fix `compare` in judge.toml: a relative error must be at least 0")]
#[case("compare = { relative = 1 }", "fix `compare` in judge.toml: a relative error must be")]
fn a_slip_in_judge_toml_is_named(#[case] text: &str, #[case] complaint: &str) {
    let rows = Tree::of(&[("judge.toml", text), ("a.rs", MAIN)]).list();
    assert!(rows[0].starts_with(&format!("a error: {complaint}")), "{rows:?}");
}

#[test]
fn a_verifiers_marks_give_the_link_and_the_tolerance() {
    let marks = "// verification-helper: PROBLEM https://judge.u-aizu.ac.jp/onlinejudge/description.jsp?id=CGL_1_A\n\
        // verification-helper: ERROR 1e-8";
    let problem = Tree::of(&[("a.rs", &format!("{BOJ}\n{marks}\n{MAIN}"))]).problem("a");
    assert_eq!(problem.judge.name, "aoj");
    assert!(matches!(problem.comparison(), Comparison::Tolerance(1e-8)));
}

#[test]
fn library_checker_lets_the_stack_take_all_memory() {
    let limits =
        Tree::of(&[("a.rs", "// judge: library-checker\nfn main() {}")]).problem("a").limits();
    assert_eq!((limits.stack_mb, limits.memory_mb), (Some(1024), Some(1024)));
}

#[rstest]
#[case("struct Io;\n// LINK\nfn solve() {}\nfn main() {}", "kattis")]
#[case("fn run() {\n// LINK\n}\nfn main() {}", "kattis")]
#[case("fn main() {}\n// LINK", "kattis")]
#[case("/// LINK\nstruct Io;\nfn main() {}", "kattis")]
#[case("use std::io;\n/// LINK\nfn main() {}", "kattis")]
#[case("// Not verified yet\n\n// LINK\nfn main() {}", "kattis")]
#[case("use std::io;\n/// LINK\nstruct Dsu;\nfn main() {}", "boj")]
#[case("// Verified by\n// LINK\nstruct Dsu;\nfn main() {}", "boj")]
#[case("fn main() {}\n// LINK\nfn gcd() {}", "boj")]
fn only_a_link_about_the_solution_outranks_judge_toml(#[case] text: &str, #[case] judge: &str) {
    let text = text.replace("LINK", "https://open.kattis.com/problems/verifythis");
    let tree = Tree::of(&[("judge.toml", "judge = 'boj'"), ("a.rs", &text)]);
    assert_eq!(tree.problem("a").judge.name, judge);
}

#[test]
fn no_judge_is_guessed_for_a_problem_on_another_site() {
    let tree = Tree::of(&[
        ("src/bin/a.rs", &format!("{CSES}\n{MAIN}")),
        ("src/bin/b.rs", "// verification-helper: PROBLEM https://example.org/1\nfn main() {}"),
        ("src/bin/c.rs", "// judge: https://example.org/2\nfn main() {}"),
    ]);
    tree.package(".", "p", "");
    assert_eq!(tree.list(), ["p-a cses (link) []", "p-b default (-) []", "p-c default (-) []"]);
}

#[test]
fn a_link_does_not_make_a_binary_function_style() {
    let link = "// https://school.programmers.co.kr/learn/courses/30/lessons/1";
    let tree = Tree::of(&[("src/bin/a.rs", &format!("{link}\n{MAIN}")), ("src/bin/b.rs", MAIN)]);
    tree.package(".", "p", "");
    assert_eq!(tree.list(), ["p-a default (-) []", "p-b default (-) []"]);
}

#[rstest]
#[case("1", "101", "102")]
#[case("{ tolerance = 1 }", "99", "0")]
#[case("{ absolute = 2 }", "102", "103")]
#[case("{ relative = 0.1 }", "110", "111")]
#[case("{ absolute = 5, relative = 1e-9 }", "95", "94")]
fn an_error_may_be_absolute_or_relative(
    #[case] setting: &str,
    #[case] near: &str,
    #[case] far: &str,
) {
    let tree = Tree::of(&[("judge.toml", &format!("compare = {setting}")), ("a.rs", MAIN)]);
    for comparison in [tree.problem("a").comparison(), setting.parse().unwrap()] {
        let passes = |output: &str| comparison.mismatch(b"100", output.as_bytes()).is_none();
        assert_eq!([near, far].map(passes), [true, false]);
    }
}
