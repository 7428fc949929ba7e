//! Snapshots: `judge accept`, and what `test` and `bundle` make of them.

use crate::sandbox::{SUM, Sandbox};

const MAIN: &str = "crates/boj-1/src/main.rs";
const FOLDER: &str = "crates/boj-1/tests/snapshots";

#[test]
fn a_change_of_format_is_a_warning_or_with_the_flag_a_failure() {
    let sandbox = Sandbox::sum("");
    sandbox.judge("test --snapshots").expect(1, "small: it has no snapshot");
    sandbox.judge("accept").expect(0, "Wrote crates/boj-1/tests/snapshots/small.snap");
    assert_eq!(sandbox.judge("test --snapshots").expect(0, "AC ").stderr, "");

    sandbox.write(MAIN, SUM.replace("\"{}\"", "\"{} \""));
    sandbox.judge("test").snapshot("snapshot-changed");
    sandbox.judge("test --snapshots").expect(1, r"found:    3·\n");
    sandbox.judge("bundle --snapshots").expect(1, "does not match its snapshot");
    assert!(!sandbox.has("target/submit/boj-1.rs"));
    sandbox.judge("bundle").expect(0, r"found:    3·\n");
    sandbox.judge("accept").expect(0, "Wrote");
    sandbox.judge("accept").expect(0, "No snapshot has changed");
}

#[test]
fn accept_skips_wrong_answers_and_removes_only_what_a_case_left() {
    let sandbox = Sandbox::sum("");
    let snapshot = |source: &str| format!("---\nsource: {source}\n---\nexit 0\n");
    sandbox.write(&format!("{FOLDER}/gone.snap"), snapshot("../kit/judge-testkit/src/cases.rs"));
    sandbox
        .write(&format!("{FOLDER}/small.snap.new"), snapshot("crates/judge-testkit/src/cases.rs"));
    sandbox.write(&format!("{FOLDER}/other.snap"), snapshot("crates/boj-1/tests/other.rs"));
    for (case, answer) in [("wrong", "4"), ("more/deep", "1")] {
        sandbox.write(&format!("judge-data/boj-1/{case}.in"), "1");
        sandbox.write(&format!("judge-data/boj-1/{case}.out"), answer);
    }
    sandbox.judge("accept").expect(1, "WA  wrong").expect(1, "Removed");
    assert_eq!(sandbox.listing(FOLDER), "more__deep.snap other.snap small.snap");

    sandbox.write("judge-data/boj-1/other.in", "1");
    sandbox.write("judge-data/boj-1/other.out", "1");
    sandbox.judge("accept").expect(1, "is not the snapshot of a case");
}

#[test]
fn each_binary_of_a_package_has_snapshots_of_its_own() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[package]\nname = 'abc'\nedition = '2021'\n");
    for (binary, number) in [("a", "1"), ("b", "2")] {
        sandbox.write(&format!("src/bin/{binary}.rs"), SUM);
        sandbox.write(&format!("judge-data/abc-{binary}/sample.in"), number);
        sandbox.write(&format!("judge-data/abc-{binary}/sample.out"), number);
    }
    sandbox.judge("accept").expect(0, "tests/snapshots/b/sample.snap");
    sandbox.judge("test --snapshots").expect(0, "abc-b");
}
