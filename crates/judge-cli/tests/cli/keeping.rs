//! Nothing of the user's is lost, and nothing out of date looks fresh.

use crate::sandbox::{Reply, SUM, Sandbox};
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
    bundle().expect(0, "is kept as");
    sandbox.write(MAIN, SUM.replace("i64", "u64"));
    bundle().expect(0, &file);
    assert_eq!(sandbox.listing(folder), "boj-1.rs boj-1.rs.old");
    sandbox.append(&file, "// my edit");
    bundle().expect(0, "boj-1.rs.old2");
    bundle().expect(0, &file);
    assert_eq!(sandbox.listing(folder), "boj-1.rs boj-1.rs.old boj-1.rs.old2");
    assert_eq!(sandbox.read(&format!("{file}.old")), "my own");
    assert!(sandbox.read(&format!("{file}.old2")).ends_with("// my edit"));
}

#[test]
fn a_failure_leaves_the_users_folder_alone() {
    let sandbox = Sandbox::sum("");
    sandbox.write("mine/boj-1.rs", "my own");
    sandbox.write(MAIN, "fn main( {");
    sandbox.judge("bundle --out-dir mine").expect(1, "main.rs:1");
    assert_eq!(sandbox.listing("mine"), "boj-1.rs");
}

#[test]
fn a_fresh_file_goes_only_when_it_fails_a_case() {
    let sandbox = Sandbox::sum("")
        .with_judge("rust.command = 'absent-compiler'\ncpp.command = 'absent-compiler'");
    sandbox.judge("bundle --no-verify").expect(0, FILE);
    sandbox.judge("bundle --judge bjo").expect(2, "did you mean");
    sandbox.judge("bundle").expect(1, "cannot run absent-compiler");
    let mut without_toolchains = sandbox.command("bundle --lang cpp");
    without_toolchains.env("XDG_CACHE_HOME", &sandbox.root).env("RUSTUP_HOME", &sandbox.root);
    Reply::of(&mut without_toolchains).expect(1, "error:");
    assert_eq!(sandbox.listing("target/submit"), "boj-1.rs");

    let sandbox = Sandbox::sum("");
    sandbox.judge("bundle --no-verify").expect(0, FILE);
    sandbox.write("judge-data/boj-1/small.out", "4\n");
    sandbox.judge("bundle").expect(1, "fails a case, and is removed");
    assert_eq!(sandbox.listing("target/submit"), "");
}

#[rstest]
#[case::module("crates/boj-1/src/part.rs", "// edited", "bundle --no-verify boj-2", 0)]
#[case::library("crates/kit/src/lib.rs", "// edited", "test boj-2 --command 'echo 3'", 0)]
#[case::manifest("crates/boj-1/Cargo.toml", "[", "bundle", 1)]
fn a_file_goes_when_any_of_its_sources_changes(
    #[case] source: &str,
    #[case] text: &str,
    #[case] arguments: &str,
    #[case] status: i32,
) {
    let sandbox = Sandbox::sum("[dependencies]\nkit.path = '../kit'");
    sandbox.problem("boj-2", "", SUM);
    sandbox.write("crates/kit/Cargo.toml", "[package]\nname = 'kit'\nedition = '2021'");
    sandbox.write("crates/kit/src/lib.rs", "");
    sandbox.write("crates/boj-1/src/part.rs", "");
    sandbox.append(MAIN, "mod part; use kit as _;");
    sandbox.judge("bundle --no-verify").expect(0, FILE);
    sandbox.write(source, text);
    sandbox.backdate(source);
    sandbox.judge(arguments).expect(status, &format!("no longer matches {source}"));
    assert_eq!(sandbox.listing("target/submit"), "boj-2.rs");
}

#[test]
fn an_unknown_file_in_the_other_language_is_renamed_once_it_is_older_than_the_solution() {
    let (sandbox, other) = (Sandbox::sum(""), "target/submit/boj-1.cpp");
    sandbox.write(other, "from an earlier release");
    sandbox.judge("bundle --no-verify").expect(0, FILE);
    sandbox.backdate(other);
    sandbox.judge("bundle --no-verify").expect(0, FILE);
    assert_eq!(sandbox.listing("target/submit"), "boj-1.cpp.old boj-1.rs");
}

#[rstest]
fn add_stores_both_files_or_neither(#[values("new", "small --force")] case: &str) {
    let sandbox = Sandbox::sum("");
    sandbox.write("input", "7\n");
    sandbox.write("answer", "7\n".repeat(1 << 20));
    let mut limited = sandbox.program("sh", "-c 'ulimit -f 1000; exec \"$@\"' sh");
    limited.args([env!("CARGO_BIN_EXE_judge"), "add", "boj-1", "--input=input", "--answer=answer"]);
    Reply::of(limited.args(case.split(' '))).expect(1, "cannot write");
    assert_eq!(sandbox.listing("judge-data/boj-1"), "small.in small.out");
    assert_eq!(sandbox.read("judge-data/boj-1/small.in"), "1 2\n");
}

#[rstest]
fn add_spares_a_case_that_appears_while_it_waits(#[values("", "--force")] flag: &str) {
    let sandbox = Sandbox::sum("");
    let mut add = sandbox.command(&format!("add boj-1 late {flag}"));
    let mut add = add.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so `add` is reading by the time this returns.
    let pasted = "1\n".repeat(100_000) + "---\n1\n";
    add.stdin.as_mut().unwrap().write_all(pasted.as_bytes()).unwrap();
    sandbox.write("judge-data/boj-1/late.in", "mine");
    let output = add.wait_with_output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("has appeared meanwhile"));
    assert_eq!(sandbox.read("judge-data/boj-1/late.in"), "mine");
    assert_eq!(sandbox.listing("judge-data/boj-1"), "late.in small.in small.out");
}

#[test]
#[cfg(target_os = "linux")]
fn force_replaces_only_the_case_of_that_very_name() {
    let sandbox = Sandbox::sum("");
    sandbox.judge_with_input("add boj-1 Small --force", "7\n---\n7\n").expect(1, "`small --force`");
    sandbox.write("judge-data/boj-1/Small.in", "mine");
    sandbox.judge_with_input("add boj-1 small --force", "7\n---\n7\n").expect(0, "small.in");
    assert_eq!(sandbox.read("judge-data/boj-1/Small.in"), "mine");
}

#[rstest]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error(
    #[values("test --command 'echo 3'", "list", "bundle --no-verify --stdout")] arguments: &str,
) {
    let full = std::fs::File::create("/dev/full").unwrap();
    Reply::of(Sandbox::sum("").command(arguments).stdout(full))
        .expect(1, "cannot write to standard output");
}

#[test]
fn a_file_follows_its_sources_after_the_workspace_is_moved() {
    let sandbox = Sandbox::sum("");
    sandbox.judge("bundle --no-verify").expect(0, FILE);
    let moved = Sandbox::empty();
    std::fs::rename(&sandbox.root, &moved.root).unwrap();
    moved.judge("test --command 'echo 3'").expect(0, "AC ");
    assert!(moved.has(FILE));
    moved.append(MAIN, "// edited");
    moved.judge("test --command 'echo 3'").expect(0, "no longer matches");
}

#[test]
fn a_file_outlasts_changes_that_are_not_its_own() {
    let sandbox = Sandbox::sum("");
    sandbox.judge("bundle --no-verify").expect(0, FILE);
    sandbox.append("Cargo.toml", "# A comment\n[workspace.dependencies]\nunused = '1'\n");
    sandbox.append("crates/boj-1/Cargo.toml", "# A comment");
    sandbox.judge("new boj-2").expect(0, "Created");
    sandbox.judge("test boj-1").expect(0, "AC ");
    assert!(sandbox.has(FILE));
    sandbox.with_judge("source-limit = 9").judge("test boj-1").expect(0, "no longer matches");
}

#[test]
fn a_file_goes_when_an_inlined_crate_is_updated() {
    let (sandbox, library) = (Sandbox::sum(""), Sandbox::empty());
    library.write("Cargo.toml", "[package]\nname = 'library'\nedition = '2021'");
    let commit = |number: u8| {
        library.write("src/lib.rs", format!("pub const N: u8 = {number};"));
        for arguments in
            ["init", "add .", "-c user.name=a -c user.email=a commit --no-gpg-sign -m a"]
        {
            Reply::of(&mut library.program("git", arguments)).expect(0, "");
        }
    };
    let dependency = format!("[dependencies]\nlibrary.git = 'file://{}'", library.root.display());
    sandbox.problem("boj-1", &dependency, "fn main() { println!(\"{}\", library::N) }");
    let run = |mut command: std::process::Command| {
        Reply::of(command.env("CARGO_HOME", sandbox.root.join("home")))
    };
    commit(3);
    run(sandbox.command("bundle --no-verify")).expect(0, FILE);
    commit(4);
    run(sandbox.program("cargo", "update")).expect(0, "");
    run(sandbox.command("test --command 'echo 3'")).expect(0, "no longer matches Cargo.lock");
}

#[rstest]
#[case::interrupted("kill -TERM $PPID; sleep 600", "// edited", 130, "")]
#[case::edited_meanwhile(
    "echo >>\"$SOURCE\"; rustc submission.rs",
    "",
    1,
    "changed while the file was being checked"
)]
fn an_unfinished_bundle_leaves_no_outdated_file(
    #[case] compiler: &str,
    #[case] edit: &str,
    #[case] status: i32,
    #[case] text: &str,
) {
    let sandbox = Sandbox::sum("").with_judge(&format!("rust.command = '''sh -c '{compiler}' '''"));
    sandbox.judge("bundle --no-verify").expect(0, FILE);
    sandbox.append(MAIN, edit);
    Reply::of(sandbox.command("bundle").env("SOURCE", sandbox.root.join(MAIN)))
        .expect(status, text);
    assert!(!sandbox.has(FILE));
}

#[test]
fn a_file_goes_when_test_shows_it_wrong() {
    let sandbox = Sandbox::sum("");
    sandbox.judge("bundle --no-verify").expect(0, FILE);
    sandbox.write("judge-data/boj-1/small.out", "4\n");
    sandbox.judge("test --bundled").expect(1, "fails a case, and is removed");
}

#[test]
fn workspaces_that_share_a_target_folder_keep_their_own_files() {
    let (first, second) = (Sandbox::sum(""), Sandbox::sum(""));
    second.write(MAIN, SUM.replace("i64", "u64"));
    let judge = |sandbox: &Sandbox, arguments| {
        Reply::of(sandbox.command(arguments).env("CARGO_TARGET_DIR", first.root.join("target")))
    };
    judge(&first, "bundle --no-verify").expect(0, FILE);
    judge(&second, "bundle --no-verify").expect(0, "another workspace");
    second.append(MAIN, "// edited");
    judge(&second, "test --command 'echo 3'").expect(0, "no longer matches");
    assert!(first.read(FILE).contains("i64"));
}

#[test]
fn a_failure_counts_against_a_file_made_with_the_same_flags() {
    let sandbox = Sandbox::sum("");
    sandbox.judge("bundle --no-verify --compare 0.5").expect(0, FILE);
    sandbox.write("judge-data/boj-1/small.out", "4\n");
    sandbox.judge("test").expect(1, "WA ");
    assert!(sandbox.has(FILE));
    sandbox.write("judge-data/boj-1/small.out", "9\n");
    sandbox.judge("test --compare 0.5").expect(1, "fails a case, and is removed");
}

#[test]
fn a_file_with_a_version_1_record_is_still_known() {
    use std::hash::{DefaultHasher, Hasher};
    let digest = |text: &str| {
        let mut hasher = DefaultHasher::new();
        hasher.write(text.as_bytes());
        hasher.finish()
    };
    let sandbox = Sandbox::sum("");
    let [file, library] =
        [FILE, "library.rs"].map(|path| sandbox.root.join(path).display().to_string());
    let record = serde_json::json!({"digest": digest("old"), "sources": {library: digest("same")}});
    sandbox.write(&format!("target/judge/written/{:016x}.json", digest(&file)), record.to_string());
    sandbox.write(FILE, "old");
    for (text, left) in [("same", "boj-1.rs"), ("edited", "")] {
        sandbox.write("library.rs", text);
        sandbox.judge("test --command 'echo 3'").expect(0, "AC ");
        assert_eq!(sandbox.listing("target/submit"), left);
    }
}
