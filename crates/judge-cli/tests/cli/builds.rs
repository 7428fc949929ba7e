//! What is judged is the code on disk, built as its judge and its settings say.

use crate::sandbox::{Reply, SUM, Sandbox};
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
    sandbox.judge("test").expect(0, "AC ");
    for (path, text, found) in
        [("far away.rs", "4".into(), "found:    4"), (MAIN, printing("5"), "found:    5")]
    {
        sandbox.write(path, text);
        sandbox.backdate(path);
        sandbox.judge("test").expect(1, found);
    }
}

/// Cargo takes a Git dependency for a downloaded one, like a registry's.
#[test]
fn a_downloaded_crate_is_built_once_for_all_problems_and_outlasts_an_older_file() {
    let (sandbox, library) = (Sandbox::sum(""), Sandbox::empty());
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
        Reply::of(&mut library.program("git", arguments)).expect(0, "");
    }
    let dependency = format!("[dependencies]\nlibrary.git = 'file://{}'", library.root.display());
    sandbox.problem("boj-1", &dependency, SUM);
    sandbox.problem("boj-2", &dependency, SUM);
    sandbox.write("log", "");
    let test = || {
        let mut command = sandbox.command("test");
        command.env("CARGO_HOME", sandbox.root.join("home"));
        Reply::of(command.env("BUILD_LOG", sandbox.root.join("log")))
    };
    test().expect(0, "AC ");
    sandbox.write(MAIN, printing("5"));
    sandbox.backdate(MAIN);
    test().expect(1, "found:    5");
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
    for (answer, status, text) in [("3", 0, "AC "), ("4", 1, "found:    4")] {
        sandbox.write("crates/boj-1/answer", answer);
        sandbox.backdate("crates/boj-1/answer");
        sandbox.judge("test").expect(status, text);
    }
}

#[test]
fn workspaces_that_share_a_target_folder_share_no_program() {
    let (right, wrong) = (Sandbox::sum(""), Sandbox::sum(""));
    wrong.write(MAIN, printing("4"));
    for (sandbox, status) in [(&right, 0), (&wrong, 1), (&right, 0)] {
        Reply::of(sandbox.command("test").env("CARGO_TARGET_DIR", right.root.join("shared")))
            .expect(status, "passed");
    }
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
            scope.spawn(|| sandbox.judge(arguments).expect(0, "30 passed"));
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
    sandbox.judge(test).expect(1, "found:    0");
    sandbox.judge(&format!("{test} --no-default-features")).expect(0, "AC ");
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
    assert_eq!(sandbox.judge("test").expect(0, "AC ").stderr, "");
    Reply::of(sandbox.command("test").env("RUSTFLAGS", "-Copt-level=0")).expect(0, "AC ");
}

#[test]
fn debug_names_an_overflow() {
    let sandbox = Sandbox::sum("");
    sandbox.write(MAIN, SUM.replace("i64", "u8"));
    sandbox.write("judge-data/boj-1/large.in", "200 200\n");
    sandbox.write("judge-data/boj-1/large.out", "400\n");
    sandbox.judge("test --case large").expect(1, "WA ").expect(1, "0 passed, 1 failed");
    sandbox.judge("test --case large.in --debug").expect(1, "attempt to add with overflow");
}

#[test]
fn a_debug_print_is_no_change_of_snapshot() {
    let sandbox = Sandbox::sum("");
    sandbox.write(MAIN, printing("if cfg!(debug_assertions) { dbg!(3) } else { 3 }"));
    sandbox.judge("accept").expect(0, "Wrote");
    let test = "test --debug --case ./judge-data/boj-1/small.in";
    assert_eq!(sandbox.judge(test).expect(0, "AC ").stderr, "");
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
    sandbox.judge("bundle --no-verify").expect(0, "boj-1.rs");
    sandbox.write("crates/boj-1/data/answer", "4");
    sandbox.backdate("crates/boj-1/data/answer");
    sandbox
        .judge("test --command 'echo 3'")
        .expect(0, "no longer matches crates/boj-1/data/answer");
    sandbox.judge("bundle --no-verify --stdout").expect(0, "\"4\"");
}
