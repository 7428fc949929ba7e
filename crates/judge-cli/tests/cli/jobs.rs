//! Cases that run side by side.

use crate::sandbox::{Run, Sandbox};
use insta_cmd::assert_cmd_snapshot;

/// A folder in which each case is a shell script that must print `ok`.
fn scripts(cases: [&str; 2]) -> Sandbox {
    let sandbox = Sandbox::empty();
    for (name, script) in ["first", "second"].into_iter().zip(cases) {
        sandbox.write(&format!("cases/{name}.in"), script);
        sandbox.write(&format!("cases/{name}.out"), "ok\n");
    }
    sandbox
}

#[test]
fn they_overlap_and_are_still_shown_in_order() {
    let sandbox =
        scripts(["until [ -e done ]; do sleep 0.01; done; echo ok", "echo wrong; touch done"]);
    assert_cmd_snapshot!(sandbox.judge("test --command sh --cases cases --jobs 2"), @"
    success: false
    exit_code: 1
    ----- stdout -----
      AC  first [time] [memory]
      WA  second [time] [memory]
          line 1 differs
          expected: ok
          found:    wrong
          input:
            echo wrong; touch done
          expected output:
          > ok
          output:
          > wrong
    1 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn one_that_times_out_beside_others_is_run_again_alone() {
    let sandbox = scripts(["[ -e tried ] || { touch tried; sleep 600; }; echo ok", "echo ok"]);
    sandbox.judge("test --command sh --cases cases --jobs 2 --time-limit 1000").succeeds();
    std::fs::remove_file(sandbox.root.join("tried")).unwrap();
    assert_cmd_snapshot!(sandbox.judge("test --command sh --cases cases --time-limit 1000"), @"
    success: false
    exit_code: 1
    ----- stdout -----
      TLE first [time] [memory]
          ran longer than 1000 ms
          input:
            [ -e tried ] || { touch tried; sleep 600; }; echo ok
          expected output:
          > ok
          output: (nothing)
      AC  second [time] [memory]
    1 passed, 1 failed

    ----- stderr -----
    ");
}
