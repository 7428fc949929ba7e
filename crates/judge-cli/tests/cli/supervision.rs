//! Nothing that a judged program starts outlives `judge`.
#![cfg(target_os = "linux")]

use crate::sandbox::Sandbox;
use insta::allow_duplicates;
use insta_cmd::assert_cmd_snapshot;
use rstest::rstest;
use std::path::Path;
use std::process::Command;

/// Leaves one child in its process group and one in a session of its own, then does `ending`.
fn litter(ending: &str) -> Sandbox {
    let sandbox = Sandbox::sum("");
    let script = format!(
        "sleep 600 & echo $! $$ >pids
         setsid sh -c 'echo $$ >>pids; touch ready; exec sleep 600' &
         until [ -e ready ]; do sleep 0.01; done
         {ending}"
    );
    sandbox.write("litter.sh", script);
    sandbox
}

fn assert_all_gone(sandbox: &Sandbox) {
    let pids = sandbox.read("pids");
    let alive = pids.split_whitespace().map(|pid| Path::new("/proc").join(pid).exists());
    assert_eq!(alive.collect::<Vec<_>>(), [false; 3]);
}

#[rstest]
#[case::ends("echo 3")]
#[case::floods("yes")]
fn children_die_with_the_run(#[case] ending: &str) {
    let sandbox = litter(ending);
    assert_cmd_snapshot!(sandbox.judge("test --time-limit 60000 --command 'sh litter.sh'"));
    assert_all_gone(&sandbox);
}

#[rstest]
fn children_die_with_an_interrupted_judge(#[values("INT", "TERM")] signal: &str) {
    let sandbox = litter(&format!("trap '' INT TERM; kill -{signal} $PPID; wait"));
    allow_duplicates! {
        assert_cmd_snapshot!(judge_under_env(&sandbox, "--default-signal"), @"
        success: false
        exit_code: 130
        ----- stdout -----
        boj-1

        ----- stderr -----
        ");
    }
    assert_all_gone(&sandbox);
}

#[test]
fn an_ignored_signal_stays_ignored() {
    assert_cmd_snapshot!(judge_under_env(&litter("kill -HUP $PPID; echo 3"), "--ignore-signal=HUP"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
}

/// What this test run inherited must not decide which signals `judge` sees.
fn judge_under_env(sandbox: &Sandbox, flag: &str) -> Command {
    let mut command = sandbox.program("env", flag);
    command.args([
        env!("CARGO_BIN_EXE_judge"),
        "test",
        "--time-limit=60000",
        "--command=sh litter.sh",
    ]);
    command
}

#[test]
fn a_runaway_allocation_is_stopped() {
    let test =
        "test --time-limit 5000 --memory-limit 20 --command \"sh -c 'tail /dev/zero; true'\"";
    assert_cmd_snapshot!(Sandbox::sum("").judge(test), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      MLE small [time] [memory]
          used more than 20 MB, which counts the stack of a deep or endless recursion
          input:
            1 2
          expected output:
          > 3
          output: (nothing)
    0 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn a_large_input_may_be_ignored() {
    let sandbox = Sandbox::sum("");
    sandbox.write("judge-data/boj-1/small.in", "1 ".repeat(1 << 20));
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo 3'"), @"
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
fn an_interrupted_drawing_is_stopped() {
    let sandbox = litter("kill -TERM $JUDGE; wait");
    sandbox.write(
        "crates/boj-1/examples/explain.rs",
        r#"use std::os::unix::process::{CommandExt, parent_id};
        fn main() { let _ = std::process::Command::new("sh").arg("litter.sh").env("JUDGE", parent_id().to_string()).exec(); }"#,
    );
    assert_cmd_snapshot!(sandbox.judge("explain small"), @"
    success: false
    exit_code: 130
    ----- stdout -----

    ----- stderr -----
    ");
    assert_all_gone(&sandbox);
}

#[test]
fn an_interrupted_compile_leaves_no_folder() {
    let sandbox = Sandbox::sum("")
        .with_judge("rust.command = \"sh -c 'mktemp; kill -TERM $PPID; sleep 600'\"");
    sandbox.write("tmp/mine", "");
    assert_cmd_snapshot!(sandbox.judge("bundle").env("TMPDIR", sandbox.root.join("tmp")), @"
    success: false
    exit_code: 130
    ----- stdout -----

    ----- stderr -----
    ");
    assert_eq!(sandbox.listing("tmp"), "mine");
}

#[test]
fn a_long_step_is_named_in_a_log() {
    let sandbox = Sandbox::sum("");
    let log = std::fs::File::create(sandbox.root.join("log")).unwrap();
    let mut command = sandbox.judge("test --time-limit 60000 --command");
    command.arg(
        "sh -c 'until grep -q \"working: running the cases\" log; do sleep 0.1; done; echo 3'",
    );
    assert_cmd_snapshot!(command.stderr(log), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
}
