//! The limits that particular judges have.

use crate::sandbox::{Run, SUM, Sandbox};
use insta_cmd::assert_cmd_snapshot;

const MAIN: &str = "crates/boj-1/src/main.rs";

#[test]
#[cfg(target_os = "linux")]
fn algospot_caps_address_space() {
    let sandbox = Sandbox::sum("");
    let thread = "std::thread::Builder::new().stack_size(256 << 20).spawn(|| println!(\"3\"))";
    sandbox.write(MAIN, format!("fn main() {{ {thread}.unwrap().join().unwrap() }}"));
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test --judge algospot"), @r#"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      RE  small [time] [memory]
          ended with exit status: 101
          this judge caps address space at 128 MB, which counts a thread's whole `stack_size` and memory that is never used; ask for less
          input:
            1 2
          expected output:
          > 3
          output: (nothing)
          standard error:
            
            thread 'main' panicked at crates/boj-1/src/main.rs:1:87:
            called `Result::unwrap()` on an `Err` value: Os { code: 11, kind: WouldBlock, message: "Resource temporarily unavailable" }
    0 passed, 1 failed

    ----- stderr -----
    "#);
}

#[test]
fn algospot_times_all_files_together_and_minds_the_last_line() {
    let sandbox = Sandbox::sum("");
    let test = |arguments: &str| sandbox.judge(&format!("test --judge algospot {arguments}"));
    assert_cmd_snapshot!(test("--command 'printf 3\\\\n\\\\n'"), @r#"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          the output ends with an extra empty line, which this judge can take for a wrong answer; remove it. If this problem ignores blanks, pass `--compare tokens`, or set `compare = "tokens"` after `// judge:` in the source, under [package.metadata.judge] or in judge.toml
          input:
            1 2
          expected output:
            3
          output:
            3
    0 passed, 1 failed

    ----- stderr -----
    "#);
    assert_cmd_snapshot!(test("--command 'head -c 17000000 /dev/zero'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      OLE small [time] [memory]
          printed more than 16 MB (`output-limit-mb`, or --output-limit)
          input:
            1 2
    0 passed, 1 failed

    ----- stderr -----
    ");
    for case in 0..10 {
        sandbox.write(&format!("judge-data/boj-1/{case}.in"), "");
        sandbox.write(&format!("judge-data/boj-1/{case}.out"), "3");
    }
    assert_cmd_snapshot!(test("--time-limit 2000 --command \"sh -c 'sleep 0.2; echo 3'\""), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      AC  0 [time] [memory]
      AC  1 [time] [memory]
      AC  2 [time] [memory]
      AC  3 [time] [memory]
      AC  4 [time] [memory]
      AC  5 [time] [memory]
      AC  6 [time] [memory]
      AC  7 [time] [memory]
      AC  8 [time] [memory]
      AC  9 [time] [memory]
      AC  small [time] [memory]
    11 passed, 1 failed

    ----- stderr -----
    error: TLE: the cases take [time] together, and algospot's limit of 2000 ms is for all of its files
    ");
}

#[test]
#[cfg(target_os = "linux")]
fn bojs_stack_is_its_memory_limit_and_an_overflow_names_the_setting() {
    let sandbox = Sandbox::sum("");
    let deep =
        "fn deep(n: u32) { let a = [n; 20]; if n > 0 { deep(n - 1) } std::hint::black_box(&a); }";
    sandbox.write(MAIN, SUM.replace("let text", "deep(500_000); let text") + deep);
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test --stack-limit 8"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      RE  small [time] [memory]
          ended with signal: 6 (SIGABRT)
          the stack overflowed; it is 8 MB, unless a thread has its own `stack_size`. If the judge gives more, set `stack-limit-mb`, or pass --stack-limit
          input:
            1 2
          expected output:
          > 3
          output: (nothing)
          standard error:
            
            thread 'main' has overflowed its stack
            fatal runtime error: stack overflow, aborting
    0 passed, 1 failed

    ----- stderr -----
    ");
    // The program is either stopped for its memory or overflows first, so the details vary.
    let reply = sandbox.judge("test --memory-limit 16").reply();
    assert!(reply.status == 1 && reply.stdout.contains("MLE"), "{reply}");
    assert!(reply.stdout.contains("counts the stack"), "{reply}");
}
