//! What a library's author needs: locking any output, rerunning little, and missing nothing.

use crate::sandbox::{Reply, SUM, Sandbox};
use std::fs;

const MAIN: &str = "crates/boj-1/src/main.rs";
const SNAPSHOTS: &str = "crates/boj-1/tests/snapshots";

#[test]
fn an_input_with_no_answer_is_locked_by_its_snapshot() {
    let sandbox = Sandbox::sum("");
    sandbox.judge_with_input("add boj-1 large --no-answer", "40 2\n").expect(0, "large.in.");
    sandbox.write("judge-data/boj-1/generated/1.in", "1 1\n");
    sandbox
        .judge("test")
        .expect(1, "`judge accept boj-1 --case large`")
        .expect(1, "output:\n        42");
    sandbox.judge("accept --case large").expect(0, "large.snap; no answer vouched for it");
    assert_eq!(sandbox.listing(SNAPSHOTS), "large.snap");
    sandbox.judge("accept").expect(0, "generated__1.snap");
    assert_eq!(sandbox.judge("test").expect(0, "OK  large").expect(0, "3 passed").stderr, "");

    sandbox.write(MAIN, SUM.replace("sum::<i64>()", "sum::<i64>() % 10"));
    sandbox.judge("test").expect(1, "WA  large").expect(1, "2 passed, 1 failed");
    sandbox.judge("bundle").expect(1, "expected: 42");
    sandbox.judge("accept").expect(0, "expected: 42\\n\n      found:    2\\n");
    sandbox.write("judge-data/boj-1/crash.in", "x");
    sandbox.judge("accept --case crash").expect(1, "RE ");
    assert!(!sandbox.has(&format!("{SNAPSHOTS}/crash.snap")));
}

#[test]
fn a_large_version_1_snapshot_passes_until_accept_shortens_it() {
    let sandbox = Sandbox::sum("");
    let counting = |extra: &str| {
        format!("fn main() {{ for n in 0..20_000 {{ println!(\"{{n}}{{}}\", {extra}) }} }}")
    };
    sandbox.write(MAIN, counting("\"\""));
    sandbox.write(
        "judge-data/boj-1/small.out",
        String::from_iter((0..20_000).map(|n| format!("{n}\n"))),
    );
    let lines = String::from_iter((0..20_000).map(|n| format!("stdout \"{n}\\n\"\n")));
    let (path, old) = (
        format!("{SNAPSHOTS}/small.snap"),
        format!("---\nsource: crates/judge-testkit/src/cases.rs\n---\nexit 0\n{lines}"),
    );
    sandbox.write(&path, &old);
    sandbox.judge("test --snapshots").expect(0, "1 passed");
    assert_eq!(sandbox.read(&path), old);
    sandbox.judge("accept").expect(0, "the snapshot shorter");
    assert!(sandbox.read(&path).len() < 10_000);
    sandbox.judge("accept").expect(0, "No snapshot has changed");

    sandbox.write(MAIN, counting("if n == 777 { \" \" } else { \"\" }"));
    sandbox.judge("test --snapshots").expect(1, "line 778 differs").expect(1, "0 passed, 1 failed");
}

#[test]
fn standard_error_can_be_left_out() {
    let sandbox = Sandbox::sum("");
    sandbox.write(MAIN, SUM.replace("let text", "eprintln!(\"{}\", std::process::id()); let text"));
    sandbox.judge("accept").expect(0, "Wrote");
    sandbox.judge("test --snapshots").expect(1, "`snapshot = \"stdout\"`");
    sandbox.judge("test --snapshots --snapshot stdout").expect(0, "1 passed");
    sandbox.append("crates/boj-1/Cargo.toml", "snapshot = 'stdout'");
    sandbox.judge("test --snapshots").expect(0, "1 passed");
    sandbox.write(
        &format!("{SNAPSHOTS}/merged.snap"),
        sandbox.read(&format!("{SNAPSHOTS}/small.snap")),
    );
    sandbox.judge("test --snapshots --changed").expect(1, "merged.snap");
}

#[test]
fn cases_that_go_missing_fail_and_keep_their_snapshots() {
    let sandbox = Sandbox::sum("");
    sandbox.write("far/a.in", "1");
    sandbox.write("far/a.out", "1");
    sandbox.write("judge-data/boj-1/tests.zip", "");
    std::os::unix::fs::symlink(
        sandbox.root.join("far"),
        sandbox.root.join("judge-data/boj-1/more"),
    )
    .unwrap();
    sandbox
        .judge("accept")
        .expect(0, "more__a.snap")
        .expect(0, "not part of any case: judge-data/boj-1/tests.zip");
    fs::rename(sandbox.root.join("far"), sandbox.root.join("moved")).unwrap();
    sandbox.judge("test").expect(1, "leads nowhere");
    sandbox.judge("accept").expect(1, "no snapshot is removed");
    fs::remove_file(sandbox.root.join("judge-data/boj-1/more")).unwrap();
    sandbox.judge("test --snapshots").expect(1, "more__a.snap").expect(1, "1 passed, 1 failed");
    sandbox.judge("bundle --snapshots").expect(1, "more__a.snap");
}

#[test]
fn changed_reruns_only_the_users_of_an_edited_function() {
    let sandbox = Sandbox::sum("");
    let library = |second: u8| {
        format!(
            "pub fn first() -> u8 {{ 3 }}\n#[inline(never)] pub fn second() -> u8 {{ {second} }}"
        )
    };
    sandbox.write("crates/kit/Cargo.toml", "[package]\nname = 'kit'\nedition = '2021'");
    sandbox.write("crates/kit/src/lib.rs", library(3));
    for (name, function) in [("boj-1", "first"), ("boj-2", "second")] {
        let main = format!("fn main() {{ println!(\"{{}}\", kit::{function}()) }}");
        sandbox.problem(name, "[dependencies]\nkit.path = '../kit'", &main);
    }
    sandbox.judge("test").expect(0, "2 problems: 2 passed, 0 failed\n");
    sandbox.judge("test --changed").expect(0, "0 passed, 0 failed, 2 skipped");
    sandbox.judge("test --changed --snapshots").expect(1, "failed: boj-1, boj-2");
    sandbox.judge("test --changed").expect(0, "2 passed, 0 failed\n");

    sandbox.write("crates/kit/src/lib.rs", library(4));
    for _ in 0..2 {
        sandbox
            .judge("test --changed")
            .expect(1, "0 passed, 1 failed, 1 skipped as unchanged\nfailed: boj-2");
    }
    for (path, text) in [("judge-data/boj-1/small.in", " "), ("judge-data/boj-1/small.out", "\n")] {
        sandbox.append(path, text);
        sandbox.judge("test boj-1 --changed").expect(0, "AC ");
    }
    sandbox.judge("test boj-1 --changed").expect(0, "1 skipped");
    sandbox.judge("test boj-1 --changed --time-limit 5000").expect(0, "AC ");
}

#[test]
fn problems_built_together_get_only_their_own_features() {
    let sandbox = Sandbox::sum("");
    sandbox.write(
        "crates/kit/Cargo.toml",
        "[package]\nname = 'kit'\nedition = '2021'\n[features]\nfour = []",
    );
    sandbox.write(
        "crates/kit/src/lib.rs",
        "pub const N: u8 = if cfg!(feature = \"four\") { 4 } else { 3 };",
    );
    sandbox.write(
        "crates/via/Cargo.toml",
        "[package]\nname = 'via'\n[dependencies]\nkit = { path = '../kit', features = ['four'] }",
    );
    sandbox.write("crates/via/src/lib.rs", "");
    let (kit, main) =
        ("[dependencies]\nkit.path = '../kit'", "fn main() { println!(\"{}\", kit::N) }");
    sandbox.problem("boj-1", kit, main);
    sandbox.problem("boj-2", &format!("{kit}\nvia.path = '../via'"), main);
    sandbox.problem("boj-3", kit, "fn main() { 1 }");
    sandbox.write("judge-data/boj-2/small.out", "4");
    sandbox.judge("test").expect(1, "2 passed, 1 failed\nfailed: boj-3");

    sandbox.write("Cargo.toml", "[workspace]\nmembers = ['crates/*']\nresolver = '1'");
    sandbox.problem("boj-3", &format!("{kit}\n[dev-dependencies]\nvia.path = '../via'"), SUM);
    sandbox.judge("test boj-1 boj-3").expect(0, "2 passed, 0 failed");
}

/// The cap is on `judge` itself, whose threads also reserve address space.
#[test]
#[cfg(target_os = "linux")]
fn a_wrong_long_line_needs_no_copies() {
    let sandbox = Sandbox::sum("");
    sandbox.write("judge-data/boj-1/small.out", "1 ".repeat(15 << 20));
    sandbox.write("wrong", "2 ".repeat(15 << 20));
    let mut capped = sandbox.program("sh", "-c 'ulimit -v 400000; exec \"$@\"' sh");
    capped.args([
        env!("CARGO_BIN_EXE_judge"),
        "test",
        "--cases=judge-data/boj-1",
        "--command=cat wrong",
    ]);
    Reply::of(capped.env("MALLOC_ARENA_MAX", "1")).expect(1, "found:    2·2·");
}

#[test]
fn the_files_own_line_numbers_are_no_change() {
    let sandbox = Sandbox::sum("");
    sandbox.write(MAIN, SUM.replace("let text", "dbg!(1); let text"));
    sandbox.judge("accept").expect(0, "small.snap");
    sandbox.judge("bundle --snapshots").expect(0, "1/1");
    sandbox.write(MAIN, SUM.replace("let text", "dbg!(2); let text"));
    sandbox
        .judge("bundle --snapshots")
        .expect(1, "standard error has changed")
        .expect(1, "main.rs");
}
