//! The cases that lie beside a solution, or that a setting names.

use crate::tree::{MAIN, Tree};

#[test]
fn a_case_belongs_to_the_solution_that_it_is_named_after() {
    let tree = Tree::of(&[("1000.rs", MAIN), ("c.rs", MAIN), ("c2.rs", MAIN), ("c3.py", "")]);
    tree.samples(&[
        "1000", "1000_1", "1000-2", "1000.big", "10001", "c1", "c2", "c2_1", "c3", "cat",
    ]);
    tree.write("1000_3.in", "");
    assert_eq!(
        tree.list(),
        [
            "1000 default (-) [1000 1000-2 1000.big 1000_1]",
            "c default (-) [c1]",
            "c2 default (-) [c2 c2_1]"
        ]
    );
    let problem = tree.problem("1000");
    assert_eq!(problem.cases().unwrap().lone_inputs[0].name, "1000_3");
    assert!(tree.shown(&problem.notes[0]).starts_with("not run: 10001.in, cat.in;"));
}

#[test]
fn cases_with_no_name_of_their_own_belong_to_a_lone_solution() {
    let tree = Tree::of(&[("1000.rs", MAIN), ("lib.rs", ""), ("test.py", "")]);
    tree.samples(&["test/sample-1", "test/b/1", "test1", "10001", "1"]);
    assert_eq!(tree.list(), ["1000 default (-) [sample-1 test1]"]);
    let note = tree.shown(&tree.problem("1000").notes[0]);
    assert!(note.starts_with("not run: 1.in, 10001.in, test/b/1.in;"), "{note}");
    tree.write("2000.rs", MAIN);
    assert_eq!(tree.list(), ["1000 default (-) []", "2000 default (-) []"]);
    assert!(tree.shown(&tree.problem("2000").notes[1]).starts_with("not run: test/sample-1.in;"));
}

#[test]
fn an_output_txt_is_an_answer_only_for_swea() {
    let tree = Tree::of(&[("a.rs", MAIN), ("input.txt", "1"), ("output.txt", "2")]);
    assert_eq!(tree.list(), ["a default (-) []"]);
    assert!(tree.shown(&tree.problem("a").notes[0]).starts_with("not run: input.txt;"));
    tree.write("judge.toml", "judge = 'swea'");
    assert_eq!(tree.list(), ["a swea (judge.toml) [input]"]);
}

#[test]
fn a_package_of_one_binary_has_its_test_folder() {
    let tree = Tree::of(&[("src/main.rs", MAIN), ("tests/cases.rs", "")]);
    tree.package(".", "arc100_b", "");
    tree.samples(&["test/sample-1", "tests/sample-1"]);
    assert_eq!(tree.list(), ["arc100_b atcoder (contest's name) [sample-1 sample-1~2]"]);
}

#[test]
fn the_setting_cases_names_folders_or_files_by_id() {
    let mut tree = Tree::of(&[
        ("judge.toml", "cases = 'data/*/{id}'"),
        ("src/a.rs", "// https://boj.kr/1000\nfn main() {}"),
        ("src/b.rs", MAIN),
        ("src/c.rs", "// judge: cases = '../data/{id}-*.in'\nfn main() {}"),
        ("src/d.rs", "// judge: cases = '../data/*/{id}'\nfn main() {}"),
        ("src/e.rs", "// judge: cases = '../date/{id}'\nfn main() {}"),
    ]);
    tree.samples(&[
        "data/x/1000/one",
        "data/x/a/other",
        "data/c-1",
        "data/cc-1",
        "src/judge-data/a/own",
    ]);
    let rows = tree.list();
    assert_eq!(rows[..3], ["a boj (link) [one own]", "b default (-) []", "c default (-) [c-1]"]);
    assert_eq!(rows[3], "d error: fix `cases` in src/d.rs: nothing matches ../data/*/d");
    assert!(rows[4].starts_with("e error: fix `cases` in src/e.rs: cannot open src/../date"));

    tree.overrides.cases = Some(tree.root.join("data/x/a"));
    let cases = tree.problem("a").cases().unwrap().cases;
    assert_eq!(
        cases.iter().map(|it| (&*it.name, &it.snapshot)).collect::<Vec<_>>(),
        [("other", &None)]
    );
}

#[test]
fn a_library_checker_folder_is_understood_whole() {
    let tree = Tree::of(&[
        ("judge.toml", "cases = 'the problems/*/{id}'\ntime-limit-ms = 100"),
        ("sum.rs", "// https://judge.yosupo.jp/problem/aplusb\nfn main() {}"),
    ]);
    let add = |file: &str, text| tree.write(&format!("the problems/sample/aplusb/{file}"), text);
    add("info.toml", "timelimit = 2.5");
    add("sol/correct.rs", MAIN);
    for file in ["checker.cpp", "gen/example.in", "in/example.in", "out/example.out"] {
        add(file, "");
    }
    assert_eq!(
        tree.list(),
        [
            "sum error: the problems/sample/aplusb/checker is not generated yet; run `./generate.py -p aplusb` in that clone"
        ]
    );
    add(&format!("checker{}", std::env::consts::EXE_SUFFIX), "");
    assert_eq!(tree.list(), ["sum library-checker (link) [example]"]);
    let problem = tree.problem("sum");
    assert_eq!(problem.limits().time.as_millis(), 2500);
    assert_eq!(problem.cases().unwrap().notes("sum"), [""; 0]);
    assert_eq!(
        tree.shown(problem.settings.checker.unwrap()),
        "'the problems/sample/aplusb/checker'"
    );
}

#[test]
fn a_pattern_leaves_no_file_out_in_silence() {
    let source = "// judge: cases = 'data/**/*.{in,txt}'\nfn main() {}";
    let tree = Tree::of(&[("a.rs", source), ("data/x/odd.txt", "")]);
    tree.samples(&["data/1", "data/x/2", "data/x/y/3"]);
    assert_eq!(tree.list(), ["a default (-) [1 2 3]"]);
    let notes = tree.problem("a").cases().unwrap().notes("a");
    assert_eq!(tree.shown(notes.concat()), "not part of any case: data/x/odd.txt");
}

#[test]
fn downloads_that_several_binaries_share_are_named() {
    let tree = Tree::of(&["src/main.rs", "src/bin/a.rs", "src/bin/b.rs"].map(|file| (file, MAIN)));
    tree.package(".", "p", "");
    tree.samples(&["test/sample-1", "src/bin/test/sample-2"]);
    let notes = |name| tree.shown(tree.problem(name).notes.concat());
    assert!(notes("p").starts_with("not run: test/sample-1.in;"));
    assert!(notes("a").starts_with("not run: src/bin/test/sample-2.in;"));
}
