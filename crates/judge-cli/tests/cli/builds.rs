//! What is judged is the code on disk, built as its judge and its settings say.

use crate::sandbox::{Run, SUM, Sandbox};
use insta::allow_duplicates;
use insta_cmd::assert_cmd_snapshot;
use std::thread;

const MAIN: &str = "crates/boj-1/src/main.rs";

fn printing(expression: &str) -> String {
    format!("fn main() {{ println!(\"{{}}\", {expression}) }}")
}

#[test]
fn an_older_file_moved_into_place_is_built() {
    let sandbox = Sandbox::sum("");
    sandbox.write(MAIN, printing("include!(\"../../../far away.rs\")"));
    sandbox.write("far away.rs", "3");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    sandbox.write("far away.rs", "4");
    sandbox.backdate("far away.rs");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          line 1 differs
          expected: 3
          found:    4
          input:
            1 2
          expected output:
          > 3
          output:
          > 4
    0 passed, 1 failed

    ----- stderr -----
    ");
    sandbox.write(MAIN, printing("5"));
    sandbox.backdate(MAIN);
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          line 1 differs
          expected: 3
          found:    5
          input:
            1 2
          expected output:
          > 3
          output:
          > 5
    0 passed, 1 failed

    ----- stderr -----
    ");
}

/// Cargo takes a Git dependency for a downloaded one, like a registry's.
#[test]
fn a_downloaded_crate_is_built_once_for_all_problems_and_outlasts_an_older_file() {
    let (mut sandbox, library) = (Sandbox::sum(""), Sandbox::empty());
    library.write("Cargo.toml", "[package]\nname = 'library'\nedition = '2021'");
    library.write("src/lib.rs", "");
    library.write(
        "build.rs",
        r#"fn main() {
            let log = std::fs::File::options().append(true).open(env!("BUILD_LOG"));
            std::io::Write::write_all(&mut log.unwrap(), b"built").unwrap()
        }"#,
    );
    for arguments in ["init", "add .", "-c user.name=a -c user.email=a commit --no-gpg-sign -m a"] {
        library.program("git", arguments).succeeds();
    }
    let dependency = format!("[dependencies]\nlibrary.git = 'file://{}'", library.root.display());
    for name in ["boj-1", "boj-2"] {
        sandbox.problem(name, &dependency, &format!("extern crate library; {SUM}"));
    }
    sandbox.write("log", "");
    sandbox.set_env("CARGO_HOME", sandbox.root.join("home"));
    sandbox.set_env("BUILD_LOG", sandbox.root.join("log"));
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed
    boj-2
      AC  small [time] [memory]
    1 passed, 0 failed
    2 problems: 2 passed, 0 failed

    ----- stderr -----
    ");
    sandbox.write(MAIN, printing("{ extern crate library; 5 }"));
    sandbox.backdate(MAIN);
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          line 1 differs
          expected: 3
          found:    5
          input:
            1 2
          expected output:
          > 3
          output:
          > 5
    0 passed, 1 failed
    boj-2
      AC  small [time] [memory]
    1 passed, 0 failed
    2 problems: 1 passed, 1 failed
    failed: boj-1

    ----- stderr -----
    ");
    assert_eq!(sandbox.read("log"), "built");
}

#[test]
fn an_older_file_that_a_build_script_reads_is_read_again() {
    let sandbox = Sandbox::sum("");
    sandbox.write(
        "crates/boj-1/build.rs",
        r#"fn main() {
            println!("cargo:rerun-if-changed=answer");
            println!("cargo:rustc-env=ANSWER={}", std::fs::read_to_string("answer").unwrap());
        }"#,
    );
    sandbox.write(MAIN, printing("env!(\"ANSWER\")"));
    sandbox.write("crates/boj-1/answer", "3");
    sandbox.backdate("crates/boj-1/answer");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    sandbox.write("crates/boj-1/answer", "4");
    sandbox.backdate("crates/boj-1/answer");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          line 1 differs
          expected: 3
          found:    4
          input:
            1 2
          expected output:
          > 3
          output:
          > 4
    0 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn workspaces_that_share_a_target_folder_share_no_program() {
    let (right, wrong) = (Sandbox::sum(""), Sandbox::sum(""));
    wrong.write(MAIN, printing("4"));
    let shared = right.root.join("shared");
    assert_cmd_snapshot!(right.judge("test").env("CARGO_TARGET_DIR", &shared), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(wrong.judge("test").env("CARGO_TARGET_DIR", &shared), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          line 1 differs
          expected: 3
          found:    4
          input:
            1 2
          expected output:
          > 3
          output:
          > 4
    0 passed, 1 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(right.judge("test").env("CARGO_TARGET_DIR", &shared), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
}

#[test]
fn programs_of_one_name_in_two_packages_stay_apart() {
    let sandbox = Sandbox::sum("");
    for (package, answer) in [("x", "1"), ("y", "2")] {
        sandbox.write(
            &format!("crates/{package}/Cargo.toml"),
            format!("[package]\nname = '{package}'\nedition = '2021'"),
        );
        sandbox.write(&format!("crates/{package}/src/bin/a.rs"), printing(answer));
        let checker = format!(
            "fn main() {{ assert_eq!(std::fs::read(std::env::args().nth(2).unwrap()).unwrap(), b\"{answer}\\n\") }}"
        );
        sandbox.write(&format!("crates/{package}/examples/checker.rs"), checker);
        (0..30).for_each(|case| sandbox.write(&format!("judge-data/{package}/{case}.in"), ""));
    }
    thread::scope(|scope| {
        for arguments in ["test x", "test y", "test x", "test y"] {
            scope.spawn(|| {
                assert!(sandbox.judge(arguments).succeeds().stdout.contains("30 passed"))
            });
        }
    });
}

#[test]
fn features_and_the_packages_own_configuration_apply() {
    let sandbox = Sandbox::sum(
        "features = ['set']\n[features]\ndefault = ['local']\nlocal = []\nset = []\nneeded = []\nasked = []\n\
         [[bin]]\nname = 'boj-1'\nrequired-features = ['needed']",
    );
    sandbox.write("crates/boj-1/.cargo/config.toml", "[env]\nANSWER = '3'");
    let wanted = "cfg!(all(feature = \"set\", feature = \"asked\", not(feature = \"local\")))";
    sandbox.write(MAIN, printing(&format!("if {wanted} {{ env!(\"ANSWER\") }} else {{ \"0\" }}")));
    let test = "test --manifest-path crates/boj-1/Cargo.toml --features asked";
    assert_cmd_snapshot!(sandbox.judge(test), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          line 1 differs
          expected: 3
          found:    0
          input:
            1 2
          expected output:
          > 3
          output:
          > 0
    0 passed, 1 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge(&format!("{test} --no-default-features")), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
}

#[test]
fn the_judges_cfg_names_and_stack_apply_to_libraries_too() {
    let sandbox = Sandbox::sum("");
    let manifest = "crates/boj-1/Cargo.toml";
    sandbox.write(manifest, sandbox.read(manifest).replace("\"boj\"", "\"codeforces\""));
    sandbox.write("crates/boj-1/src/lib.rs", "#[cfg(ONLINE_JUDGE)] pub const ANSWER: u8 = 3;");
    sandbox.write(
        MAIN,
        printing("std::hint::black_box(&[std::hint::black_box(boj_1::ANSWER); 20 << 20])[9]"),
    );
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test").env("RUSTFLAGS", "-Copt-level=0"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
}

#[test]
fn debug_names_an_overflow() {
    let sandbox = Sandbox::sum("");
    sandbox.write(MAIN, SUM.replace("i64", "u8"));
    sandbox.write("judge-data/boj-1/large.in", "200 200\n");
    sandbox.write("judge-data/boj-1/large.out", "400\n");
    assert_cmd_snapshot!(sandbox.judge("test --case large"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  large [time] [memory]
          line 1 differs
          expected: 400
          found:    144
          input:
            200 200
          expected output:
          > 400
          output:
          > 144
    0 passed, 1 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test --case large.in --debug"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      RE  large [time] [memory]
          ended with exit status: 101
          input:
            200 200
          expected output:
          > 400
          output: (nothing)
          standard error:
            
            thread 'main' panicked at [std]:
            attempt to add with overflow
          the last line of your own code: crates/boj-1/src/main.rs:4:78
    0 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn a_debug_print_is_no_change_of_snapshot() {
    let sandbox = Sandbox::sum("");
    sandbox.write(MAIN, printing("if cfg!(debug_assertions) { dbg!(3) } else { 3 }"));
    assert_cmd_snapshot!(sandbox.judge("accept"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed
    Wrote crates/boj-1/tests/snapshots/small.snap

    ----- stderr -----
    ");
    let test = "test --debug --case ./judge-data/boj-1/small.in";
    assert_cmd_snapshot!(sandbox.judge(test), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
}

#[rstest::rstest]
#[case::whole_package("")]
#[case::folder("cargo:rerun-if-changed=data")]
#[case::file("cargo::rerun-if-changed=data/answer")]
fn a_build_scripts_older_input_is_never_shipped_stale(#[case] instruction: &str) {
    let sandbox = Sandbox::sum("");
    sandbox.write(
        "crates/boj-1/build.rs",
        format!(
            r#"fn main() {{ println!("{instruction}\ncargo:rustc-env=ANSWER={{}}", std::fs::read_to_string("data/answer").unwrap()) }}"#
        ),
    );
    sandbox.write(MAIN, printing("env!(\"ANSWER\")"));
    sandbox.write("crates/boj-1/data/answer", "3");
    allow_duplicates! {
        assert_cmd_snapshot!(sandbox.judge("bundle --no-verify"), @"
        success: true
        exit_code: 0
        ----- stdout -----
        problem  judge  language  bytes  compiler  cases  file
        boj-1  boj  Rust 2021  [bytes] / 524,288  not compiled  not run  target/submit/boj-1.rs

        ----- stderr -----
        ");
    }
    sandbox.write("crates/boj-1/data/answer", "4");
    sandbox.backdate("crates/boj-1/data/answer");
    allow_duplicates! {
        assert_cmd_snapshot!(sandbox.judge("test --command 'echo 3'"), @"
        success: true
        exit_code: 0
        ----- stdout -----
        boj-1
          AC  small [time] [memory]
        1 passed, 0 failed

        ----- stderr -----
        note: target/submit/boj-1.rs no longer matches crates/boj-1/data/answer, and is removed
        ");
    }
    allow_duplicates! {
        assert_cmd_snapshot!(sandbox.judge("bundle --no-verify --stdout"), @r#"
        success: true
        exit_code: 0
        ----- stdout -----
        #![allow(warnings)]
        fn main() { println!("{}", "4") }

        ----- stderr -----
        problem  judge  language  bytes  compiler  cases  file
        boj-1  boj  Rust 2021  [bytes] / 524,288  not compiled  not run  (printed)
        "#);
    }
}
