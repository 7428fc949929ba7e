//! Contests as cargo-compete leaves them.

use crate::sandbox::Sandbox;
use rstest::rstest;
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
    sandbox.judge("list").expect(0, "abc999-a  atcoder  3").expect(0, "abc999-b  atcoder  1");
    sandbox.judge("test b --command 'echo 3.333334'").expect(0, "AC  sample1");
    sandbox.judge("test b --command 'echo 3.33334'").expect(1, "WA  sample1");
    sandbox.judge("test a --command 'echo -5'").expect(1, "AC  case2").expect(1, "WA  large");
    sandbox
        .judge_with_input("add a sample1 --force", "1\n---\n1\n")
        .expect(1, "choose another name");
    sandbox
        .judge("bundle")
        .expect(0, "3/3")
        .expect(0, "1/1")
        .expect(0, "`cargo add proconio@=0.5.0`");
}

#[test]
fn the_judge_table_wins() {
    let sandbox = with_suite(
        "type: Batch\ntimelimit: 1m\ncases:\n- {in: '', out: 'Yes', match: Exact, timelimit: 1m}",
    );
    sandbox.judge("test a --command 'echo Yes'").expect(1, "WA ");
    sandbox.append(
        "Cargo.toml",
        "[package.metadata.judge]\njudge = 'boj'\ncompare = 'any-case'\ntime-limit-ms = 900",
    );
    sandbox.judge("test a --command 'echo YES'").expect(0, "AC ");
    sandbox.judge("test a --command 'sleep 30'").expect(1, "longer than 900 ms");
    sandbox.judge("list").expect(0, "abc999-a  boj");
}

#[rstest]
#[case::time_limit("type: Batch\ntimelimit: 30ms\ncases: [{in: '', out: ''}]", "longer than 30 ms")]
#[case::own_time_limit(
    "type: Batch\ncases: [{in: '', out: '', timelimit: 40ms}]",
    "longer than 40 ms"
)]
#[case::interactive("type: Interactive\ntimelimit: 2s", "is `Interactive`")]
#[case::checker("type: Batch\nmatch:\n  Checker:\n    cmd: 'true'", "has a `Checker`")]
#[case::system_tests("type: Batch\nextend:\n  - type: SystemTestCases", "`SystemTestCases`")]
#[case::bad_match("type: Batch\n\nmatch: Line", "line 3")]
#[case::bad_limit("type: Batch\ntimelimit: soon", "line 2")]
#[case::bad_key("type: Batch\ncases:\n  - in: ''\n    output: ''", "line 4")]
#[case::bad_top_key("type: Batch\nextends: []", "line 2")]
#[case::bad_extension_key("type: Batch\nextend:\n  - type: Text\n    paht: a", "line 4")]
#[case::repeated_key("type: Batch\ntype: Batch", "`type` is not allowed here")]
#[case::bad_yaml("type: Batch\ncases: [\n  }", "line 2")]
fn a_suite_is_honoured_or_says_why_not(#[case] suite: &str, #[case] text: &str) {
    with_suite(suite).judge("test a --command 'sleep 30'").expect(1, text);
}

#[test]
fn a_moved_suite_is_named() {
    let sandbox = example();
    sandbox.write(
        "compete.toml",
        "test-suite = '{{ manifest_dir }}/testcases/{{ bin_alias | kebabcase }}.yml'",
    );
    assert_eq!(sandbox.judge("test b --command 'echo 3.3333333'").expect(0, "AC ").stderr, "");
    sandbox.write("compete.toml", "test-suite = './cases/{{ bin_alias }}.yml'");
    sandbox.judge("test b --command 'echo 3.3333333'").expect(0, "moves the test suites");
}

#[test]
fn a_linked_folder_that_has_moved_fails() {
    let sandbox = example();
    std::os::unix::fs::symlink("moved", sandbox.root.join("testcases/b")).unwrap();
    sandbox.judge("test b --command 'echo 3.3333333'").expect(1, "leads nowhere");
}
