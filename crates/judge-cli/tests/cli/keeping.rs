//! Nothing of the user's is lost, and nothing out of date looks fresh.

use crate::sandbox::{Run, SUM, Sandbox};
use insta::assert_snapshot;
use insta_cmd::assert_cmd_snapshot;
use rstest::rstest;
use std::io::Write;
use std::process::Stdio;

const FILE: &str = "target/submit/boj-1.rs";
const MAIN: &str = "crates/boj-1/src/main.rs";

#[rstest]
fn what_judge_did_not_write_is_kept_once(#[values("mine", "target/submit")] folder: &str) {
    let (sandbox, file) = (Sandbox::sum(""), format!("{folder}/boj-1.rs"));
    let bundle = || sandbox.judge(&format!("bundle --no-verify --out-dir {folder}"));
    sandbox.write(&file, "my own");
    assert_cmd_snapshot!(bundle());
    sandbox.write(MAIN, SUM.replace("i64", "u64"));
    assert_cmd_snapshot!(bundle());
    assert_eq!(sandbox.listing(folder), "boj-1.rs boj-1.rs.old");
    sandbox.append(&file, "// my edit");
    assert_cmd_snapshot!(bundle());
    assert_cmd_snapshot!(bundle());
    assert_eq!(sandbox.listing(folder), "boj-1.rs boj-1.rs.old boj-1.rs.old2");
    assert_eq!(sandbox.read(&format!("{file}.old")), "my own");
    assert!(sandbox.read(&format!("{file}.old2")).ends_with("// my edit"));
}

#[test]
fn a_failure_leaves_the_users_folder_alone() {
    let sandbox = Sandbox::sum("");
    sandbox.write("mine/boj-1.rs", "my own");
    sandbox.write(MAIN, "fn main( {");
    assert_cmd_snapshot!(sandbox.judge("bundle --out-dir mine"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: crates/boj-1/src/main.rs:1: an unbalanced bracket or a malformed token; `cargo check` says more
    ");
    assert_eq!(sandbox.listing("mine"), "boj-1.rs");
}

#[test]
fn a_fresh_file_goes_only_when_it_fails_a_case() {
    let sandbox = Sandbox::sum("")
        .with_judge("rust.command = 'absent-compiler'\ncpp.command = 'absent-compiler'");
    sandbox.judge("bundle --no-verify").succeeds();
    assert_cmd_snapshot!(sandbox.judge("bundle --judge bjo"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: no judge is named `bjo`; did you mean `boj`?
    ");
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: cannot run absent-compiler (No such file or directory (os error 2)); install it, or skip the check with --no-verify
    ");
    let mut without_toolchains = sandbox.judge("bundle --lang cpp");
    // The user's own Rust is then reached without rustup.
    let own = judge_cargo::Toolchain::for_folder(&sandbox.root).unwrap().rustc().with_file_name("");
    let path = format!("{}:{}", own.display(), std::env::var("PATH").unwrap());
    without_toolchains.env("XDG_CACHE_HOME", &sandbox.root).env("RUSTUP_HOME", &sandbox.root);
    without_toolchains.env("PATH", path);
    assert_cmd_snapshot!(without_toolchains, @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: a C++ file needs a Rust of its own, with `rust-src`. Rust 1.96.0 is not installed, and JUDGE_FETCH_TOOLCHAINS=0 forbids fetching it; `judge setup cpp` fetches it
    ");
    assert_eq!(sandbox.listing("target/submit"), "boj-1.rs");

    let sandbox = Sandbox::sum("");
    sandbox.judge("bundle --no-verify").succeeds();
    sandbox.write("judge-data/boj-1/small.out", "4\n");
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    note: target/submit/boj-1.rs fails a case, and is removed
    error: boj-1: the solution fails a case; fix it first
      WA  small [time] [memory]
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
    assert_eq!(sandbox.listing("target/submit"), "");
}

#[rstest]
#[case::module("crates/boj-1/src/part.rs", "// edited", "bundle --no-verify boj-2")]
#[case::library("crates/kit/src/lib.rs", "// edited", "test boj-2 --command 'echo 3'")]
#[case::manifest("crates/boj-1/Cargo.toml", "[", "bundle")]
fn a_file_goes_when_any_of_its_sources_changes(
    #[case] source: &str,
    #[case] text: &str,
    #[case] arguments: &str,
) {
    let sandbox = Sandbox::sum("[dependencies]\nkit.path = '../kit'");
    sandbox.problem("boj-2", "", SUM);
    sandbox.library("crates/kit", "");
    sandbox.write("crates/boj-1/src/part.rs", "");
    sandbox.append(MAIN, "mod part; use kit as _;");
    sandbox.judge("bundle --no-verify").succeeds();
    sandbox.write(source, text);
    sandbox.backdate(source);
    assert_cmd_snapshot!(sandbox.judge(arguments));
    assert_eq!(sandbox.listing("target/submit"), "boj-2.rs");
}

#[test]
fn an_unknown_file_in_the_other_language_is_renamed_once_it_is_older_than_the_solution() {
    let (sandbox, other) = (Sandbox::sum(""), "target/submit/boj-1.cpp");
    sandbox.write(other, "from an earlier release");
    assert_cmd_snapshot!(sandbox.judge("bundle --no-verify"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  not compiled  not run  target/submit/boj-1.rs

    ----- stderr -----
    ");
    sandbox.backdate(other);
    assert_cmd_snapshot!(sandbox.judge("bundle --no-verify"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  not compiled  not run  target/submit/boj-1.rs

    ----- stderr -----
    note: target/submit/boj-1.cpp may not match its sources, and is kept as target/submit/boj-1.cpp.old
    ");
    assert_eq!(sandbox.listing("target/submit"), "boj-1.cpp.old boj-1.rs");
}

#[rstest]
fn add_stores_both_files_or_neither(#[values("new", "small --force")] case: &str) {
    let sandbox = Sandbox::sum("");
    sandbox.write("input", "7\n");
    sandbox.write("answer", "7\n".repeat(1 << 20));
    let mut limited = sandbox.program("sh", "-c 'ulimit -f 1000; exec \"$@\"' sh");
    limited.args([env!("CARGO_BIN_EXE_judge"), "add", "boj-1", "--input=input", "--answer=answer"]);
    assert_cmd_snapshot!(limited.args(case.split(' ')));
    assert_eq!(sandbox.listing("judge-data/boj-1"), "small.in small.out");
    assert_eq!(sandbox.read("judge-data/boj-1/small.in"), "1 2\n");
}

#[rstest]
fn add_spares_a_case_that_appears_while_it_waits(#[values("", "--force")] flag: &str) {
    let sandbox = Sandbox::sum("");
    let mut add = sandbox.judge(&format!("add boj-1 late {flag}"));
    let mut add = add.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so `add` is reading by the time this returns.
    let pasted = "1\n".repeat(100_000) + "---\n1\n";
    add.stdin.as_mut().unwrap().write_all(pasted.as_bytes()).unwrap();
    sandbox.write("judge-data/boj-1/late.in", "mine");
    let output = add.wait_with_output().unwrap();
    assert_snapshot!(String::from_utf8(output.stderr).unwrap());
    assert_eq!(sandbox.read("judge-data/boj-1/late.in"), "mine");
    assert_eq!(sandbox.listing("judge-data/boj-1"), "late.in small.in small.out");
}

#[test]
#[cfg(target_os = "linux")]
fn force_replaces_only_the_case_of_that_very_name() {
    let sandbox = Sandbox::sum("");
    assert_cmd_snapshot!(sandbox.judge_with_input("add boj-1 Small --force", "7\n---\n7\n"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1 already has the case small; choose another name, or replace it as `small --force`
    ");
    sandbox.write("judge-data/boj-1/Small.in", "mine");
    assert_cmd_snapshot!(sandbox.judge_with_input("add boj-1 small --force", "7\n---\n7\n"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Saved judge-data/boj-1/small.in and judge-data/boj-1/small.out.
    Run it:              judge test boj-1
    Record its snapshot: judge accept boj-1

    ----- stderr -----
    ");
    assert_eq!(sandbox.read("judge-data/boj-1/Small.in"), "mine");
}

#[rstest]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error(
    #[values("test --command 'echo 3'", "list", "bundle --no-verify --stdout")] arguments: &str,
) {
    let full = std::fs::File::create("/dev/full").unwrap();
    assert_cmd_snapshot!(Sandbox::sum("").judge(arguments).stdout(full));
}

#[test]
fn a_file_follows_its_sources_after_the_workspace_is_moved() {
    let sandbox = Sandbox::sum("");
    sandbox.judge("bundle --no-verify").succeeds();
    let moved = Sandbox::empty();
    std::fs::rename(&sandbox.root, &moved.root).unwrap();
    assert_cmd_snapshot!(moved.judge("test --command 'echo 3'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert!(moved.has(FILE));
    moved.append(MAIN, "// edited");
    assert_cmd_snapshot!(moved.judge("test --command 'echo 3'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    note: target/submit/boj-1.rs no longer matches crates/boj-1/src/main.rs, and is removed
    ");
}

#[test]
fn a_file_outlasts_changes_that_are_not_its_own() {
    let sandbox = Sandbox::sum("");
    sandbox.judge("bundle --no-verify").succeeds();
    sandbox.append("Cargo.toml", "# A comment\n[workspace.dependencies]\nunused = '1'\n");
    sandbox.append("crates/boj-1/Cargo.toml", "# A comment");
    sandbox.judge("new boj-2").succeeds();
    assert_cmd_snapshot!(sandbox.judge("test boj-1"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert!(sandbox.has(FILE));
    assert_cmd_snapshot!(sandbox.with_judge("source-limit = 9").judge("test boj-1"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    note: target/submit/boj-1.rs no longer matches Cargo.toml, and is removed
    ");
}

#[test]
fn a_file_goes_when_an_inlined_crate_is_updated() {
    let (mut sandbox, library) = (Sandbox::sum(""), Sandbox::empty());
    library.write("Cargo.toml", "[package]\nname = 'library'\nedition = '2021'");
    let commit = |number: u8| {
        library.write("src/lib.rs", format!("pub const N: u8 = {number};"));
        for arguments in
            ["init", "add .", "-c user.name=a -c user.email=a commit --no-gpg-sign -m a"]
        {
            library.program("git", arguments).succeeds();
        }
    };
    let dependency = format!("[dependencies]\nlibrary.git = 'file://{}'", library.root.display());
    sandbox.problem("boj-1", &dependency, "fn main() { println!(\"{}\", library::N) }");
    sandbox.set_env("CARGO_HOME", sandbox.root.join("home"));
    commit(3);
    sandbox.judge("bundle --no-verify").succeeds();
    commit(4);
    sandbox.program("cargo", "update").succeeds();
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo 3'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    note: target/submit/boj-1.rs no longer matches Cargo.lock, and is removed
    ");
}

#[rstest]
#[case::interrupted("kill -TERM $PPID; sleep 600", "// edited")]
#[case::edited_meanwhile("echo >>\"$SOURCE\"; rustc submission.rs", "")]
fn an_unfinished_bundle_leaves_no_outdated_file(#[case] compiler: &str, #[case] edit: &str) {
    let sandbox = Sandbox::sum("").with_judge(&format!("rust.command = '''sh -c '{compiler}' '''"));
    sandbox.judge("bundle --no-verify").succeeds();
    sandbox.append(MAIN, edit);
    assert_cmd_snapshot!(sandbox.judge("bundle").env("SOURCE", sandbox.root.join(MAIN)));
    assert!(!sandbox.has(FILE));
}

#[test]
fn a_file_goes_when_test_shows_it_wrong() {
    let sandbox = Sandbox::sum("");
    sandbox.judge("bundle --no-verify").succeeds();
    sandbox.write("judge-data/boj-1/small.out", "4\n");
    assert_cmd_snapshot!(sandbox.judge("test --bundled"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1 (bundled, rustc [version])
      WA  small [time] [memory]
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
    note: boj's Rust version is unknown, and may be older than the [version] that checked the file
    note: target/submit/boj-1.rs fails a case, and is removed
    ");
}

#[test]
fn workspaces_that_share_a_target_folder_keep_their_own_files() {
    let (first, mut second) = (Sandbox::sum(""), Sandbox::sum(""));
    second.write(MAIN, SUM.replace("i64", "u64"));
    second.set_env("CARGO_TARGET_DIR", first.root.join("target"));
    first.judge("bundle --no-verify").succeeds();
    assert_cmd_snapshot!(second.judge("bundle --no-verify"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  not compiled  not run  [sandbox]/target/submit/[sandbox's name]/boj-1.rs

    ----- stderr -----
    note: another workspace has a file of this name in the same target folder, so this one is in a subfolder
    ");
    second.append(MAIN, "// edited");
    assert_cmd_snapshot!(second.judge("test --command 'echo 3'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    note: [sandbox]/target/submit/[sandbox's name]/boj-1.rs no longer matches crates/boj-1/src/main.rs, and is removed
    ");
    assert!(first.read(FILE).contains("i64"));
}

#[test]
fn a_failure_counts_against_a_file_made_with_the_same_flags() {
    let sandbox = Sandbox::sum("");
    sandbox.judge("bundle --no-verify --compare 0.5").succeeds();
    sandbox.write("judge-data/boj-1/small.out", "4\n");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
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
    assert!(sandbox.has(FILE));
    sandbox.write("judge-data/boj-1/small.out", "9\n");
    assert_cmd_snapshot!(sandbox.judge("test --compare 0.5"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          line 1 differs
          expected: 9
          found:    3
          input:
            1 2
          expected output:
          > 9
          output:
          > 3
    0 passed, 1 failed

    ----- stderr -----
    note: target/submit/boj-1.rs fails a case, and is removed
    ");
}
