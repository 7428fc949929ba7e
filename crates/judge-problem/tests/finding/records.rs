//! What other tools have stored beside a solution.

use crate::tree::{MAIN, Tree};
use rstest::rstest;
use serde_json::json;

fn prob(url: &str, source: &str, input: &str) -> String {
    let tests =
        json!([{"id": 1, "input": input, "output": "3\n"}, {"id": 2, "input": "", "output": ""}]);
    json!({"url": url, "srcPath": source, "tests": tests, "timeLimit": 1500, "memoryLimit": 62.5})
        .to_string()
}

fn contest(suite: &str) -> Tree {
    let tree = Tree::of(&[("src/bin/a.rs", MAIN), ("testcases/a.yml", suite)]);
    let table = "[package.metadata.cargo-compete.bin]\n\
        a = { problem = 'https://atcoder.jp/contests/abc999/tasks/abc999_a' }";
    tree.package(".", "p", table);
    tree
}

#[test]
fn atcoder_cli_gives_each_task_its_link_and_cases() {
    let task = |id: &str, directory| json!({"id": id, "label": id.to_uppercase(), "url": format!("https://atcoder.jp/contests/x/tasks/x_{id}"), "directory": directory});
    let tasks = [
        task("a", json!({"path": "a"})),
        task("b", json!({"path": "b", "testdir": "samples", "submit": "b.rs"})),
        task("c", json!(null)),
    ];
    let document =
        json!({"contest": {"url": "https://atcoder.jp/contests/x"}, "tasks": tasks}).to_string();
    let files = ["a/main.rs", "b/b.rs", "b/gen.rs", "c.rs", "scratch.rs"].map(|file| (file, MAIN));
    let tree = Tree::of(&files);
    tree.write("contest.acc.json", document);
    tree.samples(&["a/tests/sample-1", "b/samples/sample-2"]);
    let rows = ["c []", "scratch []", "main [sample-1]", "b [sample-2]", "gen []"];
    assert_eq!(tree.list(), rows.map(|row| row.replace(" [", " atcoder (atcoder-cli) [")));
    assert!(tree.problem("c").settings.url.unwrap().ends_with("x_c"));
}

#[test]
fn cph_gives_cases_and_limits_under_either_name() {
    let link = "https://codeforces.com/contest/1/problem/A";
    let tree = Tree::of(&[
        ("a.rs", MAIN),
        ("b.rs", MAIN),
        (".cph/a.rs_01.prob", &prob(link, "/elsewhere/a.rs", "1")),
        (".cph/.a.rs_02.prob", &prob(link, "/older/a.rs", "2")),
        (".cph/.b.rs_03.prob", &prob("/elsewhere/b.rs", "/elsewhere/b.rs", "1")),
    ]);
    assert_eq!(tree.list(), ["a codeforces (CPH) [cph1 cph2]", "b default (-) [cph1]"]);
    let limits = tree.problem("a").limits();
    assert_eq!((limits.time.as_millis(), limits.memory_mb), (1500, Some(63)));

    tree.write(".cph/a.rs_04.prob", prob("https://cses.fi/problemset/task/1", "/third/a.rs", "1"));
    assert!(tree.list()[0].contains("CPH has stored different problems for this file"));
    tree.write(
        ".cph/a.rs_04.prob",
        prob("https://cses.fi/problemset/task/1", &format!("{}/a.rs", tree.root.display()), "1"),
    );
    assert_eq!(tree.list()[0], "a cses (CPH) [cph1]");
}

#[test]
fn a_readme_speaks_only_for_a_lone_solution() {
    let readme = "# A+B\n\n[문제 링크](https://www.acmicpc.net/problem/1000) \n";
    let tree = Tree::of(&[
        ("백준/Bronze/1000.\u{2005}A＋B/A＋B.rs", MAIN),
        ("백준/Bronze/1000.\u{2005}A＋B/README.md", readme),
        ("README.md", readme),
        ("a.rs", MAIN),
        ("b.rs", MAIN),
    ]);
    assert_eq!(tree.list(), ["a default (-) []", "b default (-) []", "A＋B boj (README) []"]);
    assert_eq!(tree.names(&["1000"]), ["A＋B"]);
}

#[test]
fn a_suites_patterns_may_have_braces() {
    let tree = contest(
        "type: Batch\nextend:\n- {type: Text, path: ./a, in: '/in/*.{in,txt}', out: '*.{out,ans}'}",
    );
    for file in ["in/1.in", "in/2.txt", "in/deep/3.in", "out/1.out", "2.ans", "4.out"] {
        tree.write(&format!("testcases/a/{file}"), "");
    }
    let cases = tree.problem("a").cases().unwrap().cases;
    let whole: Vec<_> =
        cases.iter().map(|it| (&*it.name, it.input().is_ok() && it.has_answer())).collect();
    assert_eq!(whole, [("1", true), ("2", true), ("4", false)]);
}

#[rstest]
#[case(
    "{{ manifest_dir }}/testcases/{{ problem | kebabcase }}.yml",
    "p atcoder (cargo-compete) [usual]"
)]
#[case("./moved/{{bin_alias}}.yml", "p atcoder (cargo-compete) [moved]")]
fn a_suite_is_read_where_compete_toml_says(#[case] template: &str, #[case] row: &str) {
    let suite = |name: &str| format!("type: Batch\ncases: [{{name: {name}, in: '', out: ''}}]");
    let tree = contest(&suite("usual"));
    tree.write("moved/a.yml", suite("moved"));
    tree.write("compete.toml", format!("test-suite = '{template}'"));
    assert_eq!((tree.list().remove(0), tree.problem("a").notes), (row.into(), vec![]));
}

#[test]
fn a_suite_that_cannot_be_honoured_is_refused() {
    let tree = contest("type: Batch\nmatch: {Checker: {cmd: 'true'}}");
    assert!(tree.list()[0].starts_with("p error: testcases/a.yml has a `Checker`"));
    tree.write("judge.toml", "checker = 'true'");
    assert_eq!(tree.list(), ["p atcoder (cargo-compete) []"]);

    std::fs::remove_file(tree.root.join("testcases/a.yml")).unwrap();
    tree.write("compete.toml", "test-suite = '{{ contest | upcase }}/a.yml'");
    assert!(
        tree.list()[0].starts_with("p error: cannot tell where `test-suite` in compete.toml leads")
    );
}
