//! Fetching a judge's compiler. The installers are stand-ins, and so is the Rust 1.0 that they bring.

use crate::sandbox::{Run, Sandbox};
use insta_cmd::assert_cmd_snapshot;
use judge_cargo::Toolchain;
use rstest::rstest;
use std::thread;

const FAILS: &str = "echo 'error: no network' >&2; exit 1";

/// A problem for a judge with Rust 1.0, an empty cache, and the two installers' scripts. `put DIR`
/// installs in those, and the file `log` lists their runs.
fn with_installers(micromamba: &str, rustup: &str) -> Sandbox {
    let mut sandbox = Sandbox::sum("").with_judge("rust.version = '1.0'");
    let (real, root) =
        (Toolchain::for_folder(&sandbox.root).unwrap().rustc(), sandbox.root.clone());
    // It lacks `isqrt`.
    let rustc = format!(
        "#!/bin/sh
        [ $1 = -vV ] && exec echo rustc 1.0.0
        sed -i.old s/isqrt/isqrT/ submission.rs
        exec {real:?} \"$@\""
    );
    sandbox.write("rustc", rustc);
    sandbox.write("log", "");
    let put = format!(
        "put() {{ mkdir -p \"$1/bin\" && install '{}' \"$1/bin\"; }}",
        root.join("rustc").display()
    );
    for (name, script) in [("micromamba", micromamba), ("rustup", rustup)] {
        sandbox.stand_in(
            name,
            &format!("echo {name} >>'{}'\n{put}\n{script}", root.join("log").display()),
        );
    }
    sandbox.set_env("XDG_CACHE_HOME", root.join("cache"));
    sandbox.set_env("JUDGE_FETCH_TOOLCHAINS", "1");
    sandbox
}

fn with_micromamba() -> Sandbox {
    with_installers("while [ \"$1\" != --prefix ]; do shift; done; sleep 0.2; put \"$2\"", FAILS)
}

#[test]
fn a_check_fetches_the_judges_compiler_whose_errors_name_the_users_line() {
    let sandbox = with_micromamba();
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  rustc 1.0.0  1/1  target/submit/boj-1.rs

    ----- stderr -----
    note: fetching Rust 1.0 with micromamba, once. It takes about 800 MB in [sandbox]/cache/judge/toolchains
    ");
    assert!(sandbox.has("cache/judge/toolchains/rust-1.0.0/bin/rustc"));

    sandbox.write("crates/boj-1/src/main.rs", "mod part;\nfn main() { part::run() }");
    sandbox.write(
        "crates/boj-1/src/part.rs",
        "\n".repeat(8) + "pub fn run() { let _ = 9u8.isqrt(); }",
    );
    let reply = sandbox.judge("bundle").reply();
    assert!(reply.stderr.contains("9 | ") && !reply.stderr.contains("3 - "), "{reply}");
    insta::assert_snapshot!(reply, @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: the file does not compile with rustc 1.0.0 (`rustc --edition 2021 -O submission.rs -o submission`), though Cargo builds the solution; that is boj's version, and older than yours, so avoid what it lacks (in a crate's code, by pinning an older release: `cargo add NAME@=VERSION`), or try `--lang cpp`. `bundle --no-verify --stdout` shows the file
    error: [diagnostic]
     --> crates/boj-1/src/part.rs:9
    note: target/submit/boj-1.rs no longer matches crates/boj-1/src/main.rs, and is removed
    ");
    assert_eq!(sandbox.read("log"), "micromamba\n");
}

#[test]
fn rustup_installs_in_our_cache_where_micromamba_fails() {
    let sandbox = with_installers(FAILS, "put \"$RUSTUP_HOME/toolchains/$3-host\"");
    assert_cmd_snapshot!(sandbox.judge("setup"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Rust 1.0.0 is ready: [sandbox]/cache/judge/toolchains/rust-1.0.0/bin/rustc

    ----- stderr -----
    note: fetching Rust 1.0 with micromamba, once. It takes about 800 MB in [sandbox]/cache/judge/toolchains
    note: fetching Rust 1.0 with rustup, once. It takes about 800 MB in [sandbox]/cache/judge/toolchains
    ");
    assert_eq!(sandbox.listing("cache/judge/toolchains"), ".staging.lock rust-1.0.0");
}

#[test]
fn two_runs_at_once_fetch_once() {
    let sandbox = with_micromamba();
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| sandbox.judge("setup 1.0").succeeds());
        }
    });
    assert_eq!(sandbox.read("log"), "micromamba\n");
}

#[test]
fn a_failed_fetch_leaves_no_toolchain_and_the_row_says_so_each_time() {
    let sandbox = with_installers(FAILS, &format!("put \"$RUSTUP_HOME/toolchains/half\"; {FAILS}"));
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  rustc [version], UNCHECKED for 1.0  1/1  target/submit/boj-1.rs

    ----- stderr -----
    note: fetching Rust 1.0 with micromamba, once. It takes about 800 MB in [sandbox]/cache/judge/toolchains
    note: fetching Rust 1.0 with rustup, once. It takes about 800 MB in [sandbox]/cache/judge/toolchains
    note: boj-1 is UNCHECKED for boj, whose Rust 1.0 may lack what [version] accepts. Rust 1.0 is not installed, and fetching it failed (micromamba: no network; rustup: no network); `judge setup 1.0` fetches it
    ");
    assert!(sandbox.judge("bundle").succeeds().stdout.contains("UNCHECKED for 1.0"));
    assert_eq!(sandbox.read("log"), "micromamba\nrustup\n");
    assert!(!sandbox.listing("cache/judge/toolchains").contains("rust"));
}

#[rstest]
#[case::test("test --bundled", "")]
#[case::flag("bundle --offline", "")]
#[case::cargos_setting("bundle", "net.offline = true")]
fn these_fetch_nothing(#[case] arguments: &str, #[case] configuration: &str) {
    let sandbox = with_micromamba();
    sandbox.write(".cargo/config.toml", configuration);
    assert_cmd_snapshot!(sandbox.judge(arguments).env_remove("CARGO_NET_OFFLINE"));
    assert_eq!(sandbox.read("log"), "");
}
