//! The user's Cargo, pin, profile, target and shell have no say in a verdict or a file.

use crate::sandbox::{Run, SUM, Sandbox};
use insta_cmd::assert_cmd_snapshot;
use judge_cargo::Toolchain;
use rstest::rstest;

const MAIN: &str = "crates/boj-1/src/main.rs";
const FILE: &str = "target/submit/boj-1.rs";

fn printing(expression: &str) -> String {
    format!("fn main() {{ println!(\"{{}}\", {expression}) }}")
}

fn loose(source: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("round/a.rs", source);
    sandbox.write("round/a.in", "1 2");
    sandbox.write("round/a.out", "3");
    sandbox
}

#[test]
fn with_a_build_target_each_file_is_judged_by_its_own_program() {
    let mut sandbox = loose(&printing("maplit::btreeset! {1, 2, 3}.len()"));
    let bundle = "bundle round/a.rs --judge atcoder";
    sandbox.judge(bundle).succeeds();
    sandbox.set_env("CARGO_BUILD_TARGET", "wasm32-unknown-unknown");
    sandbox.write("round/a.rs", printing("maplit::btreeset! {1}.len()"));
    assert_cmd_snapshot!(sandbox.judge(bundle), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: a: the solution fails a case; fix it first
      WA  a [time] [memory]
          line 1 differs
          expected: 3
          found:    1
          input:
            1 2
          expected output:
          > 3
          output:
          > 1
    note: round/target/submit/a.rs no longer matches round/a.rs, and is removed
    ");
}

#[test]
fn the_judges_flags_outweigh_the_profile_and_rustflags() {
    let mut sandbox = Sandbox::sum("");
    sandbox.append(
        "Cargo.toml",
        "[profile.release]\npanic = 'abort'\npackage.boj-1.overflow-checks = true\n",
    );
    sandbox.set_env("RUSTFLAGS", "-Cdebug-assertions=on");
    let wrapping = "std::hint::black_box(255u8) + 4 + u8::from(cfg!(any(debug_assertions, panic = \"abort\")))";
    sandbox.write(MAIN, printing(wrapping));
    sandbox.judge("test").succeeds();
    let sandbox =
        sandbox.with_judge("rust.command = 'rustc -O -C overflow-checks=on {source} -o {binary}'");
    assert!(sandbox.judge("test").reply().stdout.contains("attempt to add with overflow"));
}

#[rstest]
#[case::too_old("echo 'rustc 1.63.0'")]
#[case::not_installed("test \"$RUSTUP_AUTO_INSTALL\" = 0 || touch downloaded; exit 1")]
fn a_pin_that_cannot_serve_gives_way_to_the_default_rust(#[case] pinned: &str) {
    let mut sandbox = Sandbox::sum("");
    let real = Toolchain::for_folder(&sandbox.root).unwrap().rustc();
    sandbox.write("rust-toolchain", "1.63.0");
    // As rustup does, it goes by the folder in which it runs.
    let root = sandbox.root.display();
    let script = format!("case $PWD in '{root}'*) {pinned};; *) exec {real:?} \"$@\";; esac");
    sandbox.stand_in("rustc", &script);
    assert_cmd_snapshot!(sandbox.judge("bundle").env_remove("RUSTC"));
    assert!(!sandbox.has("downloaded"));
    // The pinned Cargo can still read the lock file.
    sandbox.judge("test").env_remove("RUSTC").succeeds();
    assert!(sandbox.read("Cargo.lock").contains("\nversion = 3\n"));
}

#[test]
fn contests_with_equal_pins_get_one_note() {
    let mut sandbox = Sandbox::empty();
    let real = Toolchain::for_folder(&sandbox.root).unwrap().rustc();
    for name in ["abc001", "abc002"] {
        let manifest = format!("[package]\nname = '{name}'\n[workspace]");
        sandbox.write(&format!("{name}/Cargo.toml"), manifest);
        sandbox.write(&format!("{name}/src/main.rs"), SUM);
        sandbox.write(&format!("{name}/rust-toolchain"), "1.63.0");
    }
    let script = format!("test -f rust-toolchain && exit 1; exec {real:?} \"$@\"");
    sandbox.stand_in("rustc", &script);
    let stderr = sandbox.judge("list").env_remove("RUSTC").succeeds().stderr;
    assert_eq!(stderr.matches("is not installed").count(), 1, "{stderr}");
}

#[test]
fn a_nightly_feature_is_refused_though_the_users_rust_takes_it() {
    let sandbox = Sandbox::sum("");
    sandbox.write(MAIN, format!("#![feature(never_type)]{SUM}"));
    assert_cmd_snapshot!(sandbox.judge("bundle").env("RUSTC_BOOTSTRAP", "1"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: the file does not compile with rustc [version] (`rustc --edition 2021 -O submission.rs -o submission`), though Cargo builds the solution; a judge's stable Rust takes no `#![feature]`, so do without it, or try `--lang cpp`. `bundle --no-verify --stdout` shows the file
    error: [diagnostic]
     --> crates/boj-1/src/main.rs:1
    ");
}

#[test]
fn a_compile_errors_path_works_from_where_the_user_stands() {
    let sandbox = loose("fn main() { let _: u8 = \"1\"; }");
    assert_cmd_snapshot!(sandbox.judge("test round/a.rs"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: [diagnostic]
     --> round/a.rs:1
    error: a does not build; fix the errors above. It was built in edition 2021, with the crates of the judge `default`; --edition and --judge choose others. Any other crate needs a package, which `judge new` makes
    ");
}

/// Cargo 1.100 has the new layout. Earlier versions have it behind a switch, or ignore that.
#[rstest]
fn macros_and_build_scripts_work_in_any_layout_and_see_no_variable(
    #[values("false", "true")] is_layout_new: &str,
) {
    let mut sandbox = Sandbox::sum("[dependencies]\nmacros.path = '../macros'");
    sandbox.set_env("RUSTC_BOOTSTRAP", "1");
    sandbox.set_env("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", is_layout_new);
    sandbox.set_env("LOCAL", "private");
    sandbox.library(
        "crates/inner",
        "pub fn local() -> String { std::env::var(\"LOCAL\").unwrap_or_default() }",
    );
    sandbox.library("crates/outer", "pub use inner::*;");
    sandbox.append("crates/outer/Cargo.toml", "[dependencies]\ninner.path = '../inner'");
    sandbox.library(
        "crates/macros",
        "use proc_macro::TokenStream;
        #[proc_macro] pub fn local(_: TokenStream) -> TokenStream {
            format!(\"{:?}\", outer::local()).parse().unwrap()
        }",
    );
    sandbox.append(
        "crates/macros/Cargo.toml",
        "[lib]\nproc-macro = true\n[dependencies]\nouter.path = '../outer'",
    );
    sandbox.write(
        "crates/boj-1/build.rs",
        r#"fn main() {
            let answer = std::fs::read_to_string("../../answer").unwrap();
            println!("cargo:rerun-if-changed=../../answer");
            println!("cargo:rustc-env=ANSWER={answer}{}", option_env!("LOCAL").unwrap_or(""));
        }"#,
    );
    let pieces = r#"[env!("ANSWER"), macros::local!(), option_env!("LOCAL").unwrap_or("")]"#;
    sandbox.write(MAIN, printing(&format!("{pieces}.concat()")));
    sandbox.write("answer", "3");
    sandbox.judge("bundle").succeeds();
    assert!(!sandbox.read(FILE).contains("private"));

    sandbox.write("answer", "4");
    sandbox.backdate("answer");
    sandbox.judge("test --command 'echo 3'").succeeds();
    assert!(!sandbox.has(FILE));
    sandbox.judge("bundle --no-verify").succeeds();
    assert!(sandbox.read(FILE).contains("\"4\""));
}

#[rstest]
fn a_file_with_a_judges_crate_changes_its_edition_in_any_layout(
    #[values("false", "true")] is_layout_new: &str,
) {
    // Edition 2024 refuses this pattern, and only rustc can tell that.
    let count = "1 + itertools::repeat_n(&1, 2).enumerate().filter(|(_, &x)| x > 0).count()";
    let mut sandbox = loose(&printing(count));
    sandbox.set_env("RUSTC_BOOTSTRAP", "1");
    sandbox.set_env("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", is_layout_new);
    let reply = sandbox.judge("bundle round/a.rs --judge atcoder --edition 2021").succeeds();
    assert!(reply.stdout.contains("Rust") && !reply.stderr.contains("warning"), "{reply}");
}

#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn a_cpp_file_holds_no_folder_and_no_variable_of_the_users() {
    let main = r#"macro_rules! here { () => { file!() } }
        fn main() { println!("{}", [here!(), option_env!("LOCAL").unwrap_or("judge")].join(" ")) }"#;
    let sandbox = loose(main);
    sandbox.write("round/a.out", "a.rs judge");
    sandbox.judge("bundle round/a.rs --lang cpp").env("LOCAL", "private").succeeds();
    sandbox.write("round/a.rs", main.replace("LOCAL", "PATH"));
    let reply = sandbox.judge("bundle round/a.rs --lang cpp --no-verify").reply();
    assert!(reply.status == 1 && reply.stderr.contains("belongs to this machine"), "{reply}");
}

#[test]
fn the_judges_cfg_chooses_the_dependencies_and_the_users_does_not() {
    let mut sandbox = Sandbox::sum(
        "[target.'cfg(ONLINE_JUDGE)'.dependencies]\nkit.path = '../kit'\n\
         [target.'cfg(local)'.dependencies]\nkit = { path = '../kit', features = ['local'] }",
    );
    sandbox.set_env("RUSTFLAGS", "--cfg local");
    sandbox.library("crates/kit", r#"pub const ANSWER: u8 = 3 + cfg!(feature = "local") as u8;"#);
    sandbox.append("crates/kit/Cargo.toml", "[features]\nlocal = []");
    sandbox.write(MAIN, printing("kit::ANSWER"));
    sandbox.judge("test --judge codeforces").succeeds();
    sandbox.judge("bundle --judge codeforces").succeeds();
}

#[test]
#[cfg(unix)]
fn cargos_env_table_does_not_reach_a_macro() {
    let sandbox = Sandbox::sum("[dependencies]\nmacros.path = '../macros'");
    sandbox.write(".cargo/config.toml", "[env]\nLOCAL = 'private'\n'a;b' = ''");
    sandbox.library(
        "crates/macros",
        r#"#[proc_macro] pub fn local(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
            format!("{:?}", option_env!("LOCAL").unwrap_or("judge")).parse().unwrap()
        }"#,
    );
    sandbox.append("crates/macros/Cargo.toml", "[lib]\nproc-macro = true");
    sandbox.write(MAIN, printing("macros::local!()"));
    sandbox.judge("bundle --no-verify").succeeds();
    assert!(sandbox.read(FILE).contains("\"judge\""));
}

#[test]
#[cfg(unix)]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn cargos_env_table_does_not_reach_a_cpp_file_of_the_whole_package() {
    // A type's name in the answer rules out the shaken file.
    let pieces = r#"[option_env!("LOCAL").unwrap_or("judge"), std::any::type_name::<S>()]"#;
    let sandbox = Sandbox::sum("");
    sandbox.write(MAIN, format!("struct S; {}", printing(&format!("{pieces}.join(\" \")"))));
    sandbox.write(".cargo/config.toml", "[env]\nLOCAL = 'private'");
    sandbox.judge("bundle --lang cpp --no-verify").succeeds();
    sandbox.program("g++", "target/submit/boj-1.cpp -o program").succeeds();
    assert_eq!(sandbox.program("sh", "-c ./program").succeeds().stdout, "judge boj_1::S\n");
}

#[test]
fn a_thread_overflows_its_stack_whatever_the_users_shell_says() {
    let mut sandbox = loose(
        "fn main() {
            let large = || std::hint::black_box(&[std::hint::black_box(3u8); 16 << 20])[9];
            println!(\"{}\", std::thread::spawn(large).join().unwrap());
        }",
    );
    sandbox.set_env("RUST_MIN_STACK", "268435456");
    for command in ["test", "bundle"] {
        let reply = sandbox.judge(&format!("{command} round/a.rs --judge boj")).reply();
        assert!(reply.status == 1 && reply.to_string().contains("overflowed its stack"), "{reply}");
    }
}
