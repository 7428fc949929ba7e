//! Only the crates that a program names are built, and a downloaded one once for all folders.

use crate::sandbox::{Run, SUM, Sandbox};
use insta_cmd::assert_cmd_snapshot;
use rstest::rstest;

const MAIN: &str = "crates/boj-1/src/main.rs";

fn printing(expression: &str) -> String {
    format!("fn main() {{ println!(\"{{}}\", {expression}) }}")
}

/// A Git repository, which Cargo downloads from as it does from a registry. It is also the cache
/// and Cargo's home, and its file `log` counts the builds of the library.
fn repository() -> Sandbox {
    let repository = Sandbox::empty();
    repository.write(
        "Cargo.toml",
        "[package]\nname = 'remote-kit'\nedition = '2021'\n[lib]\nname = 'remote'",
    );
    repository.write("src/lib.rs", "pub const ONE: u8 = 1;");
    let log = repository.root.join("log");
    repository.write(
        "build.rs",
        format!(
            "fn main() {{
                let log = std::fs::File::options().create(true).append(true).open({log:?});
                std::io::Write::write_all(&mut log.unwrap(), b\"built\").unwrap()
            }}"
        ),
    );
    for arguments in ["init", "add .", "-c user.name=a -c user.email=a commit --no-gpg-sign -m a"] {
        repository.program("git", arguments).succeeds();
    }
    repository
}

fn contest_with(repository: &Sandbox, main: &str) -> Sandbox {
    let url = format!("file://{}", repository.root.display());
    let mut contest = Sandbox::sum(&format!("[dependencies]\nremote-kit.git = '{url}'"));
    contest.write(MAIN, main);
    contest.set_env("CARGO_HOME", repository.root.join("home"));
    contest.set_env("XDG_CACHE_HOME", repository.root.join("cache"));
    contest
}

#[test]
fn two_folders_share_a_downloaded_crate_and_not_their_own_code() {
    let repository = repository();
    let right = contest_with(&repository, &printing("remote::ONE + 2"));
    let wrong = contest_with(&repository, &printing("dbg!(remote::ONE)"));
    right.judge("test").succeeds();
    assert_cmd_snapshot!(wrong.judge("test --offline"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          line 1 differs
          expected: 3
          found:    1
          input:
            1 2
          expected output:
          > 3
          output:
          > 1
          standard error:
            [crates/boj-1/src/main.rs:1:28] remote::ONE = 1
    0 passed, 1 failed

    ----- stderr -----
    ");
    right.judge("test").succeeds();
    assert_eq!(repository.read("log"), "built");

    std::fs::remove_dir_all(repository.root.join("cache")).unwrap();
    right.judge("test").succeeds();
}

#[test]
fn offline_mode_downloads_nothing() {
    let repository = repository();
    let reply = contest_with(&repository, SUM).judge("test --offline").reply();
    assert!(reply.status == 1 && reply.stderr.contains("offline"), "{reply}");
    assert!(!repository.has("home/git/checkouts"));
}

/// The solution lists `kit`, which lists `unused`, and `unused` does not compile.
fn with_unused_crate() -> Sandbox {
    let listed = "[dependencies]\nunused.path = '../unused'\n";
    let sandbox = Sandbox::sum(&format!("{listed}kit.path = '../kit'\nbase.path = '../base'"));
    sandbox.library("crates/unused", "not Rust");
    sandbox.append(
        "crates/unused/Cargo.toml",
        "[dependencies]\nbase = { path = '../base', features = ['three'] }",
    );
    sandbox.library(
        "crates/base",
        "pub const ANSWER: u8 = if cfg!(feature = \"three\") { 3 } else { 0 };",
    );
    sandbox.append("crates/base/Cargo.toml", "[features]\nthree = []");
    sandbox.library("crates/kit", "#[macro_export] macro_rules! answer { () => { base::ANSWER } } pub const FILE: &str = file!();");
    sandbox.append("crates/kit/Cargo.toml", listed);
    sandbox
}

#[rstest]
#[case::feature_that_the_unused_crate_turns_on("base::ANSWER")]
#[case::named_only_by_a_macro("kit::answer!()")]
#[case::paths_start_at_the_root(
    r#"if [file!(), kit::FILE] == ["crates/boj-1/src/main.rs", "crates/kit/src/lib.rs"] { 3 } else { 0 }"#
)]
fn a_crate_that_is_only_listed_is_not_built(#[case] answer: &str) {
    let sandbox = with_unused_crate();
    sandbox.write(MAIN, printing(answer));
    sandbox.judge("test").succeeds();
}

#[test]
fn a_compile_error_builds_no_more_crates_and_hides_no_other_problem() {
    let sandbox = with_unused_crate();
    let manifest = sandbox.read("crates/boj-1/Cargo.toml");
    sandbox.problem("boj-2", &manifest[manifest.find("[dependencies]").unwrap()..], SUM);
    sandbox.write(MAIN, printing("missing::ANSWER"));
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-2
      AC  small [time] [memory]
    1 passed, 0 failed
    2 problems: 1 passed, 1 failed
    failed: boj-1

    ----- stderr -----
    error: [diagnostic]
     --> crates/boj-1/src/main.rs:1
    error: boj-1 does not build; fix the errors above
    ");
}

#[test]
fn a_helper_builds_only_the_crates_that_it_names() {
    let sandbox = with_unused_crate();
    sandbox.write("crates/boj-1/examples/checker.rs", "fn main() { assert_eq!(base::ANSWER, 3) }");
    sandbox.judge("test --command 'echo 4'").succeeds();
}

#[test]
fn an_older_file_moved_into_a_library_is_built() {
    let sandbox = with_unused_crate();
    sandbox.write("crates/kit/src/lib.rs", "pub const TEXT: &str = include_str!(\"text\");");
    sandbox.write(MAIN, printing("kit::TEXT"));
    for (text, status) in [("3", 0), ("4", 1)] {
        sandbox.write("crates/kit/src/text", text);
        sandbox.backdate("crates/kit/src/text");
        assert_eq!(sandbox.judge("test").reply().status, status);
    }
}

#[test]
fn a_program_that_reads_its_packages_folder_gets_the_real_one() {
    let sandbox = Sandbox::sum("[dependencies]\nkit.path = '../kit'");
    sandbox.library("crates/kit", "");
    sandbox.write("crates/boj-1/answer", "3");
    sandbox
        .write(MAIN, printing(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/answer"))"#));
    sandbox.judge("test").succeeds();
}

#[test]
fn a_judges_crate_that_only_a_macro_names_is_found() {
    let sandbox = Sandbox::empty();
    let main = "macro_rules! call { ($krate:ident) => { $krate::btreeset! {1, 2, 3}.len() } }
        fn main() { println!(\"{}\", call!(maplit) * either::Left::<_, usize>(1).into_inner()) }";
    sandbox.write("a.rs", main);
    sandbox.write("a.in", "");
    sandbox.write("a.out", "3");
    sandbox.judge("test a.rs --judge atcoder").succeeds();
    let reply = sandbox.judge("bundle a.rs --judge atcoder").succeeds();
    assert!(!reply.stderr.contains("warning"), "{reply}");
}

#[rstest]
#[case::rust("rust")]
#[ignore = "needs g++ and the toolchain for C++ builds"]
#[case::cpp("cpp")]
fn an_example_has_its_library_and_the_dev_dependencies(#[case] language: &str) {
    let sandbox = Sandbox::empty();
    sandbox.library("kit", "pub const ONE: u8 = 1;");
    sandbox.append(
        "kit/Cargo.toml",
        "[dev-dependencies]\nhelp.path = '../help'\nunused.path = '../unused'",
    );
    sandbox.library("help", "pub const TWO: u8 = 2 * kit::ONE;");
    sandbox.append("help/Cargo.toml", "[dependencies]\nkit.path = '../kit'");
    sandbox.library("unused", "not Rust");
    let link = "// https://www.acmicpc.net/problem/1000\n";
    sandbox.write("kit/examples/sum.rs", link.to_owned() + &printing("kit::ONE + help::TWO"));
    sandbox.write("kit/examples/sum.in", "");
    sandbox.write("kit/examples/sum.out", "3");
    sandbox.judge("test kit/examples/sum.rs").succeeds();
    let reply = sandbox.judge(&format!("bundle kit/examples/sum.rs --lang {language}")).succeeds();
    assert!(reply.stdout.contains("1/1"), "{reply}");
}

#[test]
fn a_check_builds_only_those_of_the_judges_crates_that_live_code_names() {
    let mut sandbox = Sandbox::sum("[dependencies]\nmaplit = '1.0.2'\ntap = '1.0.1'");
    sandbox.set_env("XDG_CACHE_HOME", sandbox.root.join("cache"));
    let unused = "fn unused() { tap::Tap::tap(1, |_| ()); }";
    sandbox.write(MAIN, printing("maplit::btreeset! {1, 2, 3}.len()") + unused);
    sandbox.judge("bundle --judge atcoder").succeeds();
    let built = sandbox.program("find", ". -name '*.rmeta'").succeeds().stdout;
    assert!(built.contains("libmaplit") && !built.contains("libtap"), "{built}");
}

#[rstest]
#[case::built_in_its_own_folder("")]
#[case::built_in_the_cache("extern crate maplit;")]
fn a_backtrace_leads_to_the_users_file(#[case] import: &str) {
    let sandbox = Sandbox::empty();
    let sum = printing("[std::hint::black_box(u8::MAX), 1].iter().sum::<u8>()");
    sandbox.write("round/a.rs", format!("{import}\n{sum}"));
    sandbox.write("round/a.in", "");
    sandbox.write("round/a.out", "256");
    let reply = sandbox.judge("test round/a.rs --debug --judge atcoder").reply();
    assert!(reply.stdout.contains("your own code: round/a.rs:2:"), "{reply}");
}

#[test]
fn a_renamed_crate_is_not_taken_for_a_downloaded_namesake() {
    let repository = repository();
    let contest = contest_with(&repository, &printing("mine::ONE + remote::ONE"));
    contest.library("crates/remote-kit", "pub const ONE: u8 = 2;");
    let renamed = "\nmine = { package = 'remote-kit', path = '../remote-kit' }";
    contest.append("crates/boj-1/Cargo.toml", renamed);
    contest.judge("test").succeeds();
    contest.write(MAIN, printing("mine::ONE + 1"));
    contest.judge("test").succeeds();
}

#[test]
fn a_pre_release_that_is_listed_twice_is_found() {
    let listed = "kit.path = '../kit'";
    let sandbox = Sandbox::sum(&format!("[dependencies]\n{listed}\n[dev-dependencies]\n{listed}"));
    sandbox.library("crates/kit", "pub const ANSWER: u8 = 3;");
    sandbox.append("crates/kit/Cargo.toml", "version = '0.1.0-dev'");
    sandbox.write(MAIN, printing("kit::ANSWER"));
    sandbox.judge("test").succeeds();
}

#[test]
fn a_library_below_cargos_home_is_the_users_own() {
    let mut sandbox = Sandbox::sum("[dependencies]\nkit.path = '../kit'");
    sandbox.set_env("CARGO_HOME", sandbox.root.clone());
    sandbox.library("crates/kit", "pub const ANSWER: u8 = 3;");
    sandbox.write(MAIN, printing("kit::ANSWER"));
    sandbox.judge("test").succeeds();
    sandbox.write("crates/kit/src/lib.rs", "pub const ANSWER: u8 = 4;");
    sandbox.backdate("crates/kit/src/lib.rs");
    assert!(sandbox.judge("test").reply().stdout.contains("found:    4"));
}

#[test]
fn a_lint_does_not_take_an_indirect_crate_for_an_unused_one() {
    let repository = repository();
    let contest = contest_with(&repository, SUM);
    let listed = format!("[dependencies]\nremote-kit.git = 'file://{}'", repository.root.display());
    contest.library("crates/kit", "pub use remote::ONE;");
    contest.append("crates/kit/Cargo.toml", &listed);
    let lint = "[lints.rust]\nunused_crate_dependencies = 'deny'";
    let settings = format!("[dependencies]\nkit.path = '../kit'\n{lint}");
    contest.problem("boj-1", &settings, &printing("kit::ONE + 2"));
    contest.judge("test").succeeds();
}
